"""The vectors of an `sme` or `kge` model, ready to score links."""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor

from kgembed.methods.neural.scorers import scorer_for
from kgembed.numerics.arrays import Array, Floats, Ints
from kgembed.numerics.edges import End, other_end


class TrainedScorer:
    """Scores links with a model's own interaction.

    Args:
        settings: The model's settings.
        nodes: Its vectors.
        parameters: Its parameters.

    Attributes:
        relations: The code of each relation that it knows.
    """

    def __init__(self, settings: Mapping[str, Any], nodes: Floats, parameters: Mapping[str, Array]) -> None:
        self.scorer = scorer_for(settings)
        self.scorer.load_state_dict({name: torch.tensor(parameters[name]) for name in self.scorer.state_dict()})
        self.nodes = torch.from_numpy(nodes)
        self.relations = {name: code for code, name in enumerate(parameters["relation_names"].tolist())}
        self._forward = torch.tensor(parameters["relations"])
        self._reciprocals = torch.tensor(parameters["reciprocals"]) if "reciprocals" in parameters else None

    @torch.no_grad()
    def __call__(self, known: Ints, relation: str, wanted: End) -> Floats:
        """Return a row for each known node: the score of every node as the `wanted` end."""
        ends, (r, place) = self._vectors(known)[:, None], self._asking(relation, wanted)
        scores = self.scorer.compare(self.scorer.query(ends, r, place), self.nodes[None])
        # `compare` leaves out a constant for each query, which the interaction itself gives for one candidate.
        first = self.nodes[:1].expand_as(ends)
        exact = self.scorer(ends, r, first) if place == "tail" else self.scorer(first, r, ends)
        found: Floats = scores.add_(exact - scores[:, :1]).numpy()
        return found

    @torch.no_grad()
    def from_other_end(self, known: Ints, relation: str, wanted: End, candidates: Ints) -> Floats:
        """Return each known node's score as the answer to its row of `candidates`, which reciprocals make differ."""
        r, place = self._asking(relation, other_end(wanted))
        queries = self.scorer.query(self._vectors(known)[:, None], r, other_end(place))
        found: Floats = self.scorer.compare(queries, self._vectors(candidates)).numpy()
        return found

    def _asking(self, relation: str, wanted: End) -> tuple[Tensor, End]:
        """The relation's vector that asks for this end, and the place of that end in the interaction."""
        if wanted == "head" and self._reciprocals is not None:
            return self._reciprocals[self.relations[relation]][None, None], "tail"
        return self._forward[self.relations[relation]][None, None], wanted

    def _vectors(self, rows: Ints) -> Tensor:
        return torch.nn.functional.embedding(torch.tensor(rows).long(), self.nodes)
