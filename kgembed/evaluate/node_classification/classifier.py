"""One-against-rest logistic regression, and the measures of its predictions."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from kgembed.numerics.arrays import Array, Floats

_MOST_ITERATIONS = 200


def class_scores(training: Floats, classes: Array, test: Floats) -> Array:
    """Return each test row's score for each class.

    This is scikit-learn's `OneVsRestClassifier(LogisticRegression(C=1))`. All classes are fitted in one run, on
    whitened vectors, which takes a small part of the time.

    Args:
        training: The vectors to learn from.
        classes: For each of those, whether it is in each class.
        test: The vectors to score.
    """
    centre = training.mean(axis=0)
    strengths, axes = np.linalg.eigh(((training - centre).T @ (training - centre)).astype(np.float64))
    design = np.column_stack([(training - centre) @ axes, np.ones(len(training))]).astype(np.float32)
    penalty = np.append(np.ones(len(axes)), 0)[:, None]
    shares = (classes.sum(axis=0) + 0.5) / (len(classes) + 1)
    # The loss's curvature at the start. Dividing by its root lets the optimiser take steps of one size.
    curvature = np.outer(np.append(np.maximum(strengths, 0), len(training)), shares * (1 - shares)) + penalty
    scale = 1 / np.sqrt(curvature)
    targets = classes.astype(np.float32)

    def loss_and_gradient(flat: Array) -> tuple[float, Array]:
        weights = flat.reshape(scale.shape) * scale
        logits = design @ weights.astype(np.float32)
        losses = np.maximum(logits, 0) + np.log1p(np.exp(-np.abs(logits))) - targets * logits
        gradient = design.T @ (expit(logits) - targets) + penalty * weights
        return losses.sum(dtype=np.float64) + (penalty * weights**2).sum() / 2, (gradient * scale).ravel()

    start = np.zeros(scale.shape)
    start[-1] = np.log(shares / (1 - shares)) / scale[-1]
    options = {"maxiter": _MOST_ITERATIONS, "ftol": 1e-7}
    weights = minimize(loss_and_gradient, start.ravel(), jac=True, method="L-BFGS-B", options=options).x
    weights = weights.reshape(scale.shape) * scale
    return np.asarray((test - centre) @ axes @ weights[:-1] + weights[-1])


def best_classes(scores: Array, counts: Array) -> Array:
    """Return a mask of each row's best-scoring classes, as many as `counts` says that it has."""
    ranks = np.argsort(np.argsort(-scores, axis=1, kind="stable"), axis=1)
    return np.asarray(ranks < counts[:, None])


def measures(predicted: Array, true: Array) -> dict[str, float]:
    """Return `micro_f1`, `macro_f1` over the classes that occur in either mask, and `accuracy` of whole rows."""
    hits, sizes = (predicted & true).sum(axis=0), predicted.sum(axis=0) + true.sum(axis=0)
    return {
        "micro_f1": float(2 * hits.sum() / sizes.sum()),
        "macro_f1": float(np.mean(2 * hits[sizes > 0] / sizes[sizes > 0])),
        "accuracy": float((predicted == true).all(axis=1).mean()),
    }
