"""Learns a pay from pairwise comparisons: the Bradley-Terry model, allowing for some random ratings."""

import math
from collections.abc import Sequence

import numpy as np

from wiresnake.game.common.jit import Floats

RIDGE = 0.1  # The penalty on the weights is half of this, times the sum of their squares.
SLIPS = 0.1  # The share of ratings that are taken to be coin tosses. Without it, one slip can outweigh many ratings.
_MOST_STEPS = 500
_TOLERANCE = 1e-7


def fit(differences: Sequence[Sequence[float]], measures: int) -> Floats:
    """Return a weight for each measure, fitted to the ratings by Newton's method with a ridge penalty.

    Each row of `differences` is the preferred clip's counts minus the other clip's. A deliberate rating makes
    that choice with probability sigmoid(weights . difference), and the rest are random. Each iteration weights
    the ratings by how likely each is to be deliberate.
    """
    rows = np.array(differences, float).reshape(-1, measures)
    weights = np.zeros(measures)

    for _ in range(_MOST_STEPS):
        agreement = _sigmoid(rows @ weights)
        meant = (1 - SLIPS) * agreement / _with_slips(agreement)

        gradient = rows.T @ (meant * (1 - agreement)) - RIDGE * weights
        curvature = (rows.T * (meant * agreement * (1 - agreement))) @ rows + RIDGE * np.eye(measures)
        step = np.linalg.solve(curvature, gradient)

        while _loss(rows, weights + step) > _loss(rows, weights):  # A full step can overshoot.
            step /= 2
        weights += step
        if np.abs(step).max() < _TOLERANCE:
            break
    return weights


def are_noise(earlier: Sequence[Sequence[float]], later: Sequence[Sequence[float]], measures: int) -> bool:
    """Whether the `later` ratings are better explained as coin tosses than by any pay that also fits the `earlier`.

    Fitted as if they were meant, coin tosses would teach that nothing in their clips matters.
    """

    def least_loss(differences: Sequence[Sequence[float]]) -> float:
        return _loss(np.array(differences, float).reshape(-1, measures), fit(differences, measures))

    return least_loss(earlier) + len(later) * math.log(2) < least_loss([*earlier, *later])


def _sigmoid(values: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(values / 2))


def _with_slips(agreement: Floats) -> Floats:
    """Return each rating's probability if a share `SLIPS` of ratings are coin tosses.

    `agreement` is its probability if none is.
    """
    return np.asarray(SLIPS / 2 + (1 - SLIPS) * agreement)


def _loss(rows: Floats, weights: Floats) -> float:
    surprise = -np.log(_with_slips(_sigmoid(rows @ weights))).sum()
    return float(surprise + RIDGE / 2 * weights @ weights)
