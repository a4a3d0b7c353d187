"""Gathering what a model needs to choose among a wordnet's senses."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from kgembed.graph import Graph
from kgembed.labels import SYNSET
from kgembed.methods.glosses import gloss_language, gloss_mentions, likely_senses, sense_matrix
from kgembed.methods.sense_counts import sense_counts
from kgembed.numerics.arrays import Floats, Ints
from kgembed.numerics.katz import scale_rows
from kgembed.numerics.sparse_rows import SparseRows
from kgembed.semantics.inventory import SenseInventory, collocation_code, part_of_speech_columns
from kgembed.text.tagger import EDGE, Tagger, learn_odds
from kgembed.text.tokens import words_and_marks
from kgembed.text.vocabulary import Vocabulary
from kgembed.text.words import rows_in_language

_WEAKEST_RELATED = 0.15  # a hub's many neighbours say little, and would fill the table


class _Use(NamedTuple):
    """A synset's word, at a position among the tokens of one of its examples."""

    synset: int
    tokens: list[str]
    position: int


def sense_inventory(graph: Graph, uses: Floats) -> SenseInventory:
    """Return the inventory of all of a wordnet's words and synsets, in the graph's order.

    Args:
        graph: The wordnet.
        uses: How common each word is as each part of speech.
    """
    synsets, lang = graph.nodes_of(SYNSET), gloss_language(graph)
    letters = "".join(pos[:1] or "?" for pos in synsets["pos"])
    pos, definitions = part_of_speech_columns(letters), synsets["text"].tolist()
    defining, _ = gloss_mentions(graph)

    rows = rows_in_language({key: row for row, key in enumerate(graph.keys)}, lang, graph.selection.langs)
    vocabulary = Vocabulary(rows, lang, uses.max(axis=1).tolist(), graph.lexicon)
    tagger, examples = (
        Tagger(vocabulary, (graph.lexicon.tags + graph.lexicon.senses / 2).astype(np.float32), {}),
        list(_uses_in_examples(graph, vocabulary)),
    )
    parts = pos.tolist()
    clues = (
        (clue, parts[synset])
        for synset, tokens, position in examples
        for clue in tagger.clues(tokens, position, position + 1)
    )
    openings = ((text.partition(" ")[0].lower(), part) for text, part in zip(definitions, parts, strict=True))
    word, synset, number, count = _distinct_senses(graph, pos)
    return SenseInventory(
        word=word,
        synset=synset,
        number=number,
        count=count,
        letters=letters,
        definitions=definitions,
        aliases=["\n".join(aliases) for aliases in synsets["aliases"]],
        citations=np.asarray(defining.sum(axis=0) @ likely_senses(graph), np.float32),
        defining=SparseRows.of(defining),
        related=SparseRows.of(_related_words(graph)),
        collocations=_collocations(examples, len(letters)),
        lang=lang,
        odds=learn_odds(clues),
        openings=learn_odds(openings),
        encoded=np.zeros((len(letters), 0), np.float16),
    )


def _distinct_senses(graph: Graph, pos: Ints) -> tuple[Ints, Ints, Ints, Floats]:
    """A word may be in a synset twice, as `earth` and `Earth` are."""
    senses = graph.senses
    synset = senses.synset - graph.rows(SYNSET).start
    _, first, inverse = np.unique(
        senses.word.astype(np.int64) * len(pos) + synset, return_index=True, return_inverse=True
    )
    word, synset, number = senses.word[first], synset[first], np.maximum(senses.number[first], 1)
    count = np.zeros(len(first), np.float32)
    np.maximum.at(count, inverse, sense_counts(graph))
    order = np.lexsort((-count, number, pos[synset], word))
    order = order[pos[synset[order]] >= 0]
    return word[order], synset[order], number[order], count[order]


def _related_words(graph: Graph) -> sparse.csr_array:
    """Synsets by words, as in the extended Lesk measure (Banerjee and Pedersen 2003). Only ambiguous words need it."""
    defining, in_examples = gloss_mentions(graph)
    members = sense_matrix(graph, np.ones(len(graph.senses)))
    own = sparse.csr_array(defining + in_examples + members.T > 0, dtype=np.float32)
    span = graph.rows(SYNSET)
    pointers = graph.synset_edges().matrix(len(graph.nodes))[span, span]
    pointers = sparse.csr_array(pointers + pointers.T > 0, dtype=np.float32)
    is_needed = members.T @ (np.diff(members.indptr) > 1) > 0
    pointers = scale_rows(pointers, is_needed / np.sqrt(np.maximum(np.diff(pointers.indptr), 1)))
    related = sparse.csr_array(scale_rows(own, is_needed) + pointers @ own)
    related.data[related.data < _WEAKEST_RELATED] = 0
    related.eliminate_zeros()
    return related.sqrt()


def _uses_in_examples(graph: Graph, vocabulary: Vocabulary) -> Iterator[_Use]:
    members = SparseRows.of(sparse.csr_array(sense_matrix(graph, np.ones(len(graph.senses))).T))
    rows_of_token: dict[str, set[int]] = {}
    for synset, examples in enumerate(graph.nodes_of(SYNSET)["examples"]):
        own = members.columns[members.offsets[synset] : members.offsets[synset + 1]].tolist() if examples else ()
        for tokens in map(words_and_marks, examples):
            for position, token in enumerate(tokens):
                if token not in rows_of_token:
                    rows_of_token[token] = {vocabulary.rows[reading.word] for reading in vocabulary.readings(token)}
                if not rows_of_token[token].isdisjoint(own):
                    yield _Use(synset, tokens, position)


def _collocations(examples: list[_Use], synsets: int) -> SparseRows:
    cells = set()
    for synset, tokens, position in examples:
        before, after = tokens[position - 1] if position else EDGE, "".join(tokens[position + 1 : position + 2]) or EDGE
        cells |= {(synset, collocation_code(f"{before} _")), (synset, collocation_code(f"_ {after}"))}
    rows, columns = np.array(sorted(cells), np.int32).reshape(-1, 2).T
    return SparseRows(np.searchsorted(rows, np.arange(synsets + 1)), columns.copy(), np.ones(len(rows), np.float32))
