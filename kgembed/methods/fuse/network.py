"""The synset network that fuse walks on, and the profile that a walk leaves: where it spends its time."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from kgembed.graph import Graph
from kgembed.labels import SYNSET, WORD
from kgembed.methods.fuse.recipe import Recipe
from kgembed.methods.glosses import gloss_mentions, informativeness, likely_senses, sense_matrix
from kgembed.methods.sense_counts import sense_counts
from kgembed.numerics import svd
from kgembed.numerics.arrays import Array, Floats
from kgembed.numerics.edges import Edges
from kgembed.numerics.katz import katz_rows, root_profile, rows_to_sum_one, scale_rows
from kgembed.text.base_forms import find_word
from kgembed.text.words import split_key, word_key

# Threshold and entries of a walk's push. Landmarks are compared with each other, and need the finer one.
FINE = (1e-5, 2000)
COARSE = (6e-5, 800)
_TYPICAL_DEFINITION_WORDS = 6
_INFLECTION_WEIGHT = 1000.0  # beside it, an inflected form's few associations hardly count


@dataclass(frozen=True)
class Network:
    """A wordnet as matrices. Unless one says otherwise, its words and its synsets are each counted from zero."""

    graph: Graph
    recipe: Recipe

    @cached_property
    def senses(self) -> sparse.csr_array:
        """Words by synsets: where each word's walk starts."""
        senses = self.graph.senses
        return sense_matrix(self.graph, (sense_counts(self.graph) + 1.0) ** 0.7 / np.sqrt(senses.number))

    @cached_property
    def steps(self) -> sparse.csr_array:
        """Synsets by synsets: the chance of each step, along a pointer, a gloss or to another sense of a word."""
        recipe, likely = self.recipe, likely_senses(self.graph)
        defining, in_examples = gloss_mentions(self.graph)
        lengths = np.maximum(np.diff(defining.indptr), 1) / _TYPICAL_DEFINITION_WORDS
        words = recipe.definitions * scale_rows(defining, lengths**-0.5) + recipe.examples * in_examples
        glosses = sparse.csr_array(words * informativeness(defining) ** 2) @ likely
        other_senses = recipe.other_senses * rows_to_sum_one(self.senses.T > 0) @ likely
        links = sparse.csr_array(self._weighted_pointers() + glosses + recipe.backwards * glosses.T + other_senses)
        links.eliminate_zeros()
        return rows_to_sum_one(links)

    @cached_property
    def word_links(self) -> sparse.csr_array:
        """Nodes by nodes: what places a node that a space lacks. These are senses, associations and inflections."""
        graph, size = self.graph, len(self.graph.nodes)
        inflections = np.array(list(_inflections(graph)), np.int32).reshape(-1, 2)
        heads = np.concatenate([inflections[:, 0], graph.senses.word])
        tails = np.concatenate([inflections[:, 1], graph.senses.synset])
        weights = np.repeat(np.array([_INFLECTION_WEIGHT, 1], np.float32), [len(inflections), len(graph.senses)])
        lexical = sparse.csr_array((weights, (heads, tails)), (size, size))
        return sparse.csr_array(lexical + graph.word_edges().matrix(size))

    def is_isolated(self) -> Array:
        """Return a mask of the nodes that no chain of pointers, glosses, senses and associations ties to two words.

        Such a node is a word on its own, or one of that word's synsets, so nothing says where it lies.
        """
        graph, words = self.graph, self.graph.count(WORD)
        steps = sparse.block_diag([sparse.csr_array((words, words), dtype=np.float32), self.steps], format="csr")
        links = steps + self._edges.matrix(len(graph.nodes)) + self.word_links
        count, component = connected_components(links, connection="weak")
        words_in_component = np.bincount(component[graph.rows(WORD)], minlength=count)
        return np.asarray(words_in_component[component] < 2)

    def pointers(self, *relations: str) -> sparse.csr_array:
        """Return synsets by synsets, with a 1 where one of these relations leads from one to the other."""
        edges, synsets = self._edges, self.graph.rows(SYNSET)
        links = edges.where(edges.of_type(relations)).matrix(len(self.graph.nodes))[synsets, synsets]
        return sparse.csr_array((links > 0).astype(np.float32))

    def profiles(self, starts: sparse.csr_array, precision: tuple[float, int]) -> Iterator[sparse.csr_array]:
        """Return blocks of profiles, one row for each row of `starts`. The precision is `FINE` or `COARSE`."""
        threshold, entries = precision
        return katz_rows(
            self.steps, starts, decay=self.recipe.decay, threshold=threshold, entries=entries, finish=root_profile
        )

    def project(self, maps: list[Floats]) -> list[Floats]:
        """Return, for each map, every node's profile times that map. A word outside the wordnet gets zeros."""
        sizes = np.diff(self.senses.indptr)
        ambiguous, unambiguous = np.flatnonzero(sizes > 1), np.flatnonzero(sizes == 1)
        synsets = self.senses.shape[1]
        starts = sparse.vstack([self.senses[ambiguous], sparse.eye_array(synsets)], format="csr")
        found = svd.project(self.profiles(starts, COARSE), np.hstack(maps))
        # A word with one sense has that synset's profile.
        source = np.zeros(len(self.graph.nodes), np.int64)
        source[ambiguous] = np.arange(len(ambiguous))
        source[unambiguous] = len(ambiguous) + self.senses.indices[self.senses.indptr[unambiguous]]
        source[self.graph.rows(SYNSET)] = len(ambiguous) + np.arange(synsets)
        spaces = [part[source] for part in np.split(found, len(maps), axis=1)]
        for space in spaces:
            space[np.flatnonzero(sizes == 0)] = 0
        return spaces

    @cached_property
    def _edges(self) -> Edges:
        return self.graph.synset_edges()

    def _weighted_pointers(self) -> sparse.csr_array:
        weights = self.recipe.pointer_weights
        links = self.pointers(*(name for name in self._edges.relations if name not in weights))
        stated = self.pointers(*self._edges.relations)
        for name, weight in weights.items():
            links = links.maximum(weight * self.pointers(name))
        # A pointer that the source states one way only, such as a pertainym, can be walked back as well.
        return sparse.csr_array(links + links.T - links.T * stated)


def _inflections(graph: Graph) -> Iterator[tuple[int, int]]:
    """The row of each word that the wordnet lacks but that inflects one of its words, and the row of that word."""
    keys, langs, lexicon = graph.keys_of(WORD), graph.selection.langs, graph.lexicon
    in_wordnet = np.unique(graph.senses.word)
    row_of = {keys[row]: row for row in in_wordnet.tolist()}

    def parts_of_speech(lang: str, name: str) -> str | None:
        row = row_of.get(word_key(name, lang, langs))
        return None if row is None else lexicon.parts_of_speech(row)

    for row in np.setdiff1d(np.arange(len(keys)), in_wordnet).tolist():
        name, lang = split_key(keys[row], langs)
        irregular = lexicon.irregular.get(name, ()) if lang == "en" else ()
        base = find_word(name, lang, partial(parts_of_speech, lang), irregular)
        if base is not None:
            yield row, row_of[word_key(base, lang, langs)]
