"""What each part of fuse adds, on the development splits alone: Spearman x 100 on MEN, on nouns and on SimVerb."""

from dataclasses import replace

import kgembed
from kgembed.methods import fuse

# A change to the last step needs no new space.
LAST_STEP = {
    "no pull towards hypernyms": {"hypernyms": ()},
    "no pull towards other relatives": {"hyponyms": 0.0, "derivations": 0.0, "mentions": 0.0},
    "no antonym push": {"antonyms": 0.0},
}
WORDNET = {
    "no definitions or examples": {"definitions": 0.0, "examples": 0.0},
    "no examples": {"examples": 0.0},
    "all pointers but antonyms weigh 1, no links between a word's senses": {
        "pointer_weights": {"antonym": 0.0},
        "other_senses": 0.0,
    },
    "no gradient steps": {"refinements": 0},
    "3,000 landmarks": {"landmarks": 3000},
}
WITH_SWOW = {"no backward associations": {"backward_associations": 0.0}}


def run(bench):
    ablate(bench, "WordNet", bench.wordnet, WORDNET)
    if bench.swow:
        ablate(bench, "WordNet + SWOW", bench.db.export("wordnet,swow"), WITH_SWOW)


def ablate(bench, title, graph, changes):
    settings, lookup = fuse.Settings(), kgembed.train(graph, "random", dim=1)

    def report(name, change, space=None):
        network = fuse.Network(graph, replace(fuse.recipe_for(graph, "balanced"), **change))
        space = fuse.relatedness_space(network, settings) if space is None else space
        model = replace(lookup, spaces=fuse.finish(network, space, settings).spaces)
        scores = kgembed.evaluate.similarity(model, bench.data / "similarity" / "tuning", embed=False)
        bench.report(f"{title}: {name}", " / ".join(f"{100 * score.value:.1f}" for score in scores))
        return space

    whole = report("all of it", {})
    for name, change in LAST_STEP.items():
        report(name, change, whole)
    for name, change in changes.items():
        report(name, change)
