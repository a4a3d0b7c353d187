"""How far each true triple is from beating its negatives."""

import math

import torch
from torch import Tensor

from kgembed.methods.neural.scorers import Contrast
from kgembed.methods.neural.settings import TrainerSettings

_NEVER = -1e30
# Smaller shares of a softmax lead to denormal numbers, on which a CPU is many times slower.
_LOWEST_LOGIT = -40.0


def contrast_loss(
    contrast: Contrast, is_answer: Tensor, is_loop: Tensor, nodes: int, settings: TrainerSettings, scale: float
) -> Tensor:
    """Return each triple's loss against its negatives.

    The margin loss is the mean of `max(0, margin + negative - true)` (Bordes et al. 2013). The softmax loss is
    `log(1 + nodes * mean(exp(scale * (negative - true))))`, which estimates the cross-entropy over all nodes.

    Args:
        contrast: The scores of the triples and of their negatives.
        is_answer: Marks the negatives that happen to be the true end.
        is_loop: Marks the triples whose two ends are one node.
        nodes: The number of nodes in the graph.
        settings: The trainer's settings.
        scale: What the scores are multiplied by in the softmax loss.
    """
    leads = (contrast.false - contrast.true).masked_fill_(is_answer, _NEVER)
    if settings.loss == "margin":
        return (leads + settings.margin).relu_().mean(-1, keepdim=True)
    sampled = (scale * leads).clamp_min(_LOWEST_LOGIT).logsumexp(-1, keepdim=True)
    # The negatives stand for all nodes, so this estimates the softmax over the whole graph.
    logits = [torch.zeros_like(sampled), sampled + math.log(nodes / leads.shape[-1])]
    if contrast.loop is not None:
        # A triple's other end is often its strongest rival, and a sample hardly ever holds it.
        logits.append(scale * (contrast.loop - contrast.true).masked_fill_(is_loop, _NEVER))
    return torch.cat(logits, -1).logsumexp(-1, keepdim=True)
