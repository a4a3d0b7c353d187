"""Every parser of ours, on damaged copies of a good file: it reads the file or raises a `KgembedError`.

The damage is seeded. KGEMBED_FUZZ_SECONDS runs each parser for that long, in place of a fixed number of rounds.
"""

import gzip
import itertools
import os
import random
import re
import shutil
import time
import zipfile
from contextlib import suppress

import pytest
from evaluation_fixtures import on_circle, write
from study_fixtures import PAIRS, STUDY
from test_loaders import LMF, PARTICIPANTS, STRENGTHS, joined

import kgembed
from kgembed import KgembedError, store
from kgembed.corpora.corpus import read_corpus
from kgembed.evaluate.query_expansion.collections import read_collection
from kgembed.evaluate.reference_lexicons.lists import read_lists
from kgembed.evaluate.sentence_tasks.sets import read_tasks
from kgembed.evaluate.substitution.sets import read_answers, read_gold
from kgembed.evaluate.word_pairs.sets import pair_sets
from kgembed.source import read_source
from kgembed.study.plan import Plan
from kgembed.vector_files import write_vectors
from kgembed.word_lists import read_words

ROUNDS = 150
PIECES = [
    *(piece.encode() for piece in [*'\t\n\r,;|"#.-<>=[]{}é²\u2028\ufeff\x00', '""', "::"]),
    *(b" ", b"0", b"-1", b"1e999", b"nan", b"null", b"9" * 12, b"9" * 5000, b"1,5", b"\xff", b"a" * 3000, b" " * 3000),
]
QRELS = "1 0 d1 1\n1 0 d2 0\n"
CONLLU = "# text\n1\tDogs\tdog\tNOUN\t_\t_\t2\tnsubj\t_\t_\n2\tbark\tbark\tVERB\t_\t_\t0\troot\t_\t_\n\n"
# A parser, and its files by name. One file is given to it as itself, and several as their folder.
PARSERS = {
    "strengths": (lambda path: read_source("swow", path), {"a.csv": joined(STRENGTHS)}),
    "participants": (lambda path: read_source("swow", path), {"a.csv": PARTICIPANTS}),
    "triples": (
        lambda path: read_source("triples", path),
        {"train.csv": "head,relation,tail,weight\na,r,b,1\nb,s,c,2.5\n", "test.txt": "a\tr\tc\nb\tr\ta\n"},
    ),
    "omw": (
        lambda path: read_source("wordnet", path),
        {"a.tab": "# Name\tdan\turl\tCC0\n02084071-n\tdan:lemma\thund\n02084071-n\tdan:def\t0\tet dyr\n"},
    ),
    "lmf": (lambda path: read_source("wordnet", path), {"a.xml": LMF}),
    "princeton": (lambda path: read_source("wordnet", path), {}),
    "archives": (lambda path: read_source("wordnet", path), {}),
    "text vectors": (kgembed.load_model, {"a.txt": "2 3\ndog 1 0.5 -2e-3\ncat 0 1 2\n"}),
    "binary vectors": (kgembed.load_model, {}),
    "pairs": (lambda path: (pair_sets(path), read_words(path)), {"a.tsv": "word1\tword2\tscore\n" + PAIRS}),
    "lexicon": (read_lists, {"a.csv": "word,synonyms\ndog,hound,pooch\ncat: puss, 3\n"}),
    "lexsub": (
        lambda path: (read_gold(path / "gold"), read_answers(path / "a.oot")),
        {"gold": "bright.a 1 :: clever 3;smart 1;\nbar.n.v 2 :: ban 2;\n", "a.oot": "bright.a 1 ::: clever;smart\n"},
    ),
    "trec": (
        read_collection,
        {
            "docs": "<DOC>\n<DOCNO>d1</DOCNO>\ndogs &amp; cats</DOC>",
            "topics": "<top>\n<num>1</num><title>dog</title></top>",
            "qrels": QRELS,
        },
    ),
    "smart": (
        read_collection,
        {"all": ".I 1\n.T\ndogs\n.I 2\n.W\ncats\n", "qry": ".I 01\n.W\ndog\n", "rel": "1 2 0 0\n"},
    ),
    "beir": (
        read_collection,
        {
            "corpus.jsonl": '{"_id": "d1", "title": "a", "text": "dogs"}\n',
            "queries.jsonl": '{"_id": "1", "text": "dog"}\n',
            "qrels/test.tsv": "query-id\tcorpus-id\tscore\n1\td1\t1\n",
        },
    ),
    "glue": (read_tasks, dict.fromkeys(("train.tsv", "dev.tsv"), "sentence\tlabel\n" + "a good one\t1\nbad\t0\n" * 4)),
    "corpus": (lambda path: read_corpus(path, "da"), {"a.txt": CONLLU * 2, "b.txt": "Dogs\tNNS\t2\nbark\tVB\t0\n"}),
    "study": (Plan.read, {"a.toml": STUDY}),
}


def samples(name, folder, mini_folder):
    """The parser's good inputs."""
    if name == "princeton":
        return [shutil.copytree(mini_folder, folder / "wordnet")]
    if name == "archives":
        with zipfile.ZipFile(folder / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("dict/a.xml", LMF)
        (folder / "a.xml.gz").write_bytes(gzip.compress(LMF.encode(), mtime=0))
        return [folder / "a.zip", folder / "a.xml.gz", folder / shutil.make_archive(folder / "a", "tar", mini_folder)]
    if name == "binary vectors":
        model, paths = (
            on_circle({"dog": 0, "cat": 20}, name="fuzzed"),
            [folder / f"a.{s}" for s in ("bin", "npz", "parquet")],
        )
        for path in paths:
            write_vectors(model.vectors, path)
        return [*paths, folder / shutil.move(store.save_model(model), folder)]
    files = [write(folder / file, text) for file, text in PARSERS[name][1].items()]
    return files if len(files) == 1 else [folder]


def damaged(content, chance):
    for _ in range(chance.choice((1, 1, 2, 5))):
        parts = re.split(chance.choice((rb"(\n)", rb"(\W)", rb"(?s)(.)")), content)
        here, there = chance.randrange(len(parts)), chance.randrange(len(parts))
        changes = (b"", chance.choice(PIECES), parts[here] + chance.choice(PIECES), parts[there], parts[here] * 2)
        parts[here] = chance.choice((*changes, chance.randbytes(min(len(parts[here]), 2))))
        content = b"".join(parts[: here + 1] if chance.random() < 0.1 else parts)
    return content


@pytest.mark.parametrize("name", PARSERS)
def test_damage_is_read_or_refused(name, tmp_path, mini_folder):
    read, inputs = PARSERS[name][0], samples(name, tmp_path, mini_folder)
    assert all(read(path) for path in inputs)
    seconds = float(os.environ.get("KGEMBED_FUZZ_SECONDS", 0))
    end = time.monotonic() + seconds
    for seed in itertools.takewhile(lambda seed: seed < ROUNDS or time.monotonic() < end, itertools.count()):
        chance = random.Random(seed)
        path = chance.choice(inputs)
        file = chance.choice(sorted(each for each in path.rglob("*") if each.is_file())) if path.is_dir() else path
        good = file.read_bytes()
        file.write_bytes(damaged(good, chance))
        try:
            with suppress(KgembedError):
                read(path)
        except Exception as error:
            error.add_note(f"seed {seed}, {file.name}: {file.read_bytes()[:500]!r}")
            raise
        file.write_bytes(good)
