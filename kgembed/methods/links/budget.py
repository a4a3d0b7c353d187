"""How much work a run plans for.

Work is counted, never timed, so that the same seed and options give the same model on a busy or a slow machine. Its
unit is a second of two cores that multiply matrices at about 35 GFLOPS each, as those of a modest laptop do.
"""

import math

from kgembed.methods.neural.settings import TrainerSettings

LOOKS_PER_SECOND = 4e7  # at an edge, while following rules
RANKER_UPDATE_SECONDS = 0.03  # of all the ranker's networks
_SECONDS_PER_ROOT_TRIPLE = 0.7
_LONGEST_DEFAULT = 20 * 60


def planned_seconds(triples: int, settings: TrainerSettings) -> float:
    """Return the work for a graph with this many training triples: `minutes`, or else in proportion to their root."""
    if settings.minutes:
        return 60 * settings.minutes
    return min(_SECONDS_PER_ROOT_TRIPLE * math.sqrt(max(triples, 50)), _LONGEST_DEFAULT)


def ranking_seconds(nodes: int, dim: int) -> float:
    """Return the work of ranking both ends of one triple by an embedding."""
    return nodes * (dim * 8e-11 + 5e-9) + 2e-5


def evidence_seconds(nodes: int, dim: int) -> float:
    """Return the work of gathering the evidence on both ends of one triple."""
    return nodes * (dim * 8e-11 + 4e-8) + 2.2e-3
