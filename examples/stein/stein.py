"""Stein's paradox: the mean of one normal vector is estimated better by shrinking the vector towards zero."""

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]


def generate_data(rng: np.random.Generator, p: int, norm: float) -> tuple[Vector, Vector]:
    """Returns the observation x ~ N(theta, I), and theta, which has p entries and the given length."""
    theta = np.full(p, norm / p**0.5)
    return theta + rng.standard_normal(p), theta


def estimate_mle(x: Vector) -> Vector:
    """Returns the maximum likelihood estimate, whose risk is p."""
    return x


def estimate_james_stein(x: Vector) -> Vector:
    """Returns the estimate of James and Stein, whose risk is p - (p - 2)^2 E[1/|x|^2]."""
    return (1 - (len(x) - 2) / float(x @ x)) * x


def estimate_positive_part(x: Vector) -> Vector:
    """Returns the same estimate, but never shrinks past zero."""
    return max(0, 1 - (len(x) - 2) / float(x @ x)) * x


def compute_metrics(estimate: Vector, truth: Vector) -> dict[str, float]:
    """Returns the squared error of the vector, and the signed error of its first entry."""
    return {"loss": ((estimate - truth) ** 2).sum(), "error": estimate[0] - truth[0]}
