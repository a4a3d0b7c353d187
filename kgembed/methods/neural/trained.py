"""A saved `sme` or `kge` model, ready to score links again."""

import torch

from kgembed.methods.neural.scorers import scorer_for
from kgembed.model import Model
from kgembed.numerics.arrays import Floats, Ints


class TrainedScorer:
    """Scores links with a model's own interaction. `relations` holds the vector of each relation that it knows."""

    def __init__(self, model: Model) -> None:
        self.scorer = scorer_for(model.settings)
        self.scorer.load_state_dict({name: torch.tensor(model.parameters[name]) for name in self.scorer.state_dict()})
        self.nodes = torch.from_numpy(model.vectors.matrix)
        names, vectors = model.parameters["relation_names"].tolist(), torch.tensor(model.parameters["relations"])
        self.relations = dict(zip(names, vectors, strict=True))

    @torch.no_grad()
    def __call__(self, known: Ints, relation: str, wanted: str) -> Floats:
        """Return a row for each known node: the score of every node as the `wanted` end, head or tail."""
        ends, r = self.nodes[torch.tensor(known).long()][:, None], self.relations[relation][None, None]
        scores = self.scorer.compare(self.scorer.query(ends, r, wanted), self.nodes[None])
        # `compare` leaves out a constant for each query, which the interaction itself gives for one candidate.
        first = self.nodes[:1].expand_as(ends)
        exact = self.scorer(ends, r, first) if wanted == "tail" else self.scorer(first, r, ends)
        found: Floats = scores.add_(exact - scores[:, :1]).numpy()
        return found
