"""Made-up graphs whose missing links can be worked out from the rest."""

import numpy as np

from kgembed import Graph

QUICK = {"dim": 16, "device": "cpu"}


def club_rows():
    """Members who all know each other and belong to their club. Some acquaintances are held out, one way only."""
    random, rows = np.random.default_rng(0), []
    for club in range(8):
        names = [f"{club}{member}" for member in "abcdef"]
        rows += [(name, "member_of", f"club{club}", 1.0, "train") for name in names]
        for first in names:
            for second in [name for name in names if name != first]:
                split = random.choice(["train", "valid", "test"], p=[0.6, 0.1, 0.3]) if first < second else "train"
                rows.append((first, "knows", second, 1.0, str(split)))
    return rows


def clubs():
    return Graph.from_triples(club_rows())


def clubs_without_splits():
    return Graph.from_triples(row[:3] for row in club_rows())


def write_triples(path, rows):
    path.write_text("".join("\t".join(row[:3]) + "\n" for row in rows))
    return path


def named(keys, edges):
    return {(keys[h], edges.relations[r], keys[t]) for h, r, t in zip(*edges.columns[:3], strict=True)}
