"""NLTK reading what `ingest wordnet` loads. Usage: FOLDER. Prints the seconds, without the import."""

import sys
import time
import warnings
from pathlib import Path

import nltk
from nltk.corpus.reader.wordnet import WordNetCorpusReader

SYNSET_RELATIONS = """hypernyms instance_hypernyms hyponyms instance_hyponyms member_holonyms substance_holonyms
part_holonyms member_meronyms substance_meronyms part_meronyms topic_domains in_topic_domains region_domains
in_region_domains usage_domains in_usage_domains attributes entailments causes also_sees verb_groups similar_tos"""


class Reader(WordNetCorpusReader):
    def map_wn(self, version="wordnet"):
        """Mapping to NLTK's own copy is no part of reading, and needs that copy."""


warnings.simplefilter("ignore")
nltk.data.path.append(str(Path(sys.argv[1]).parent))
started = time.perf_counter()
for synset in Reader(sys.argv[1], None).all_synsets():
    read = [synset.definition(), synset.examples(), *(getattr(synset, name)() for name in SYNSET_RELATIONS.split())]
    for lemma in synset.lemmas():
        read += [lemma.count(), lemma.antonyms(), lemma.derivationally_related_forms(), lemma.pertainyms()]
print(time.perf_counter() - started)
