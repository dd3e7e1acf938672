"""The method `positions` of docs/estimators.md in NumPy and SciPy."""

from typing import NamedTuple

import numpy as np
from scipy.interpolate import BSpline
from scipy.sparse.linalg import eigsh
from scipy.special import expit

from mrgg_baseline import Array

BIN_COUNT = 2048
BIN_CENTRES = (np.arange(BIN_COUNT) + 0.5) * 2 / BIN_COUNT - 1
SEGMENT_COUNT = 24
BASIS_SIZE = SEGMENT_COUNT + 3
SPLINE = BSpline(np.arange(-3, SEGMENT_COUNT + 4) * 2 / SEGMENT_COUNT - 1, np.eye(BASIS_SIZE), 3)
BASIS = SPLINE(BIN_CENTRES)
BASIS_DERIVATIVE = SPLINE(BIN_CENTRES, 1)
SECOND_DIFFERENCES = np.diff(np.eye(BASIS_SIZE), 2, axis=0)
ROUGHNESS = SECOND_DIFFERENCES.T @ SECOND_DIFFERENCES
PENALTY_WEIGHTS = 10.0 ** np.arange(5, -2, -1)
RIDGE = 1e-7  # keeps the logit finite for an exact threshold graph

MAX_NEWTON_STEPS = 50
MAX_STEP_HALVINGS = 30
OBJECTIVE_TOLERANCE = 1e-6
MIN_OBJECTIVE_DECREASE = 1e-2

SCORING_STEP_COUNT = 10
DAMPING = 0.7
MAX_STEP_LENGTH = 0.3

START_TOLERANCE = 1e-3
MAX_SCORED_NODES = 500
COARSE_BIN_COUNT = 32

LATITUDE_BIN_COUNT = 200
LATITUDE_BANDWIDTHS = np.geomspace(0.03, 1, 20)
LEVERAGE_INFLATION = 1.4  # counteracts the tendency of cross-validation to undersmooth


class Estimate(NamedTuple):
    """The envelope at BIN_CENTRES, and the inner products of consecutive points."""

    envelope: Array
    jumps: Array


def normalise_rows(points: Array) -> Array:
    """Scale each row to unit length."""
    return np.asarray(points / np.maximum(np.linalg.norm(points, axis=1, keepdims=True), np.finfo(float).tiny))


def bin_pairs(adjacency: Array, inner_products: Array) -> tuple[Array, Array, Array]:
    """Return the bin of every inner product, and the numbers of pairs i < j and of edges in each bin."""
    bins = np.clip(((inner_products + 1) * (BIN_COUNT / 2)).astype(np.intp), 0, BIN_COUNT - 1)
    pair_counts = np.bincount(bins.ravel(), minlength=BIN_COUNT) - np.bincount(bins.diagonal(), minlength=BIN_COUNT)
    return bins, pair_counts / 2, np.bincount(bins.ravel(), adjacency.ravel(), BIN_COUNT) / 2


def fit_spline(pair_counts: Array, edge_counts: Array) -> Array:
    """Return the coefficients of a logistic P-spline, by damped Newton steps. AIC selects the penalty weight."""

    def compute_deviance(theta: Array) -> float:
        logits = BASIS @ theta
        return 2 * float(pair_counts @ np.logaddexp(0, logits) - edge_counts @ logits)

    theta = np.zeros(BASIS_SIZE)
    candidates = []
    for weight in PENALTY_WEIGHTS:
        penalty = weight * ROUGHNESS + RIDGE * np.eye(BASIS_SIZE)
        objective = compute_deviance(theta) + theta @ penalty @ theta
        for _ in range(MAX_NEWTON_STEPS):
            p = expit(BASIS @ theta)
            information = (BASIS.T * (pair_counts * p * (1 - p))) @ BASIS
            step = np.linalg.solve(information + penalty, BASIS.T @ (edge_counts - pair_counts * p) - penalty @ theta)
            for _ in range(MAX_STEP_HALVINGS):
                new_objective = compute_deviance(theta + step) + (theta + step) @ penalty @ (theta + step)
                if new_objective <= objective + OBJECTIVE_TOLERANCE:
                    break
                step /= 2
            theta = theta + step
            decrease = objective - new_objective
            objective = new_objective
            if decrease < MIN_OBJECTIVE_DECREASE:
                break
        degrees_of_freedom = np.trace(np.linalg.solve(information + penalty, information))
        candidates.append((compute_deviance(theta) + 2 * degrees_of_freedom, theta))
    return min(candidates, key=lambda candidate: candidate[0])[1]


def compute_initial_positions(adjacency: Array, d: int) -> Array:
    """Return the row-normalised window of d eigenvectors whose inner products predict the edges best."""
    n = len(adjacency)
    count = min(n - 2, 2 * d + d * (d + 1) // 2 + 2)  # the harmonics of degrees 0, 1 and 2, and a few more
    scale = np.maximum(adjacency.sum(1), 1) ** -0.5  # compensates for an uneven density of points
    start_vector = np.random.default_rng(0).standard_normal(n)
    values, vectors = eigsh(adjacency * scale * scale[:, None], count, which="LM", tol=START_TOLERANCE, v0=start_vector)
    vectors = vectors[:, np.argsort(-values)]
    nodes = np.unique(np.linspace(0, n - 1, min(n, MAX_SCORED_NODES)).astype(int))
    submatrix = adjacency[np.ix_(nodes, nodes)]

    def score_window(points: Array) -> float:
        _, pair_counts, edge_counts = bin_pairs(submatrix, points[nodes] @ points[nodes].T)
        pair_counts = pair_counts.reshape(COARSE_BIN_COUNT, -1).sum(1)
        edge_counts = edge_counts.reshape(COARSE_BIN_COUNT, -1).sum(1)
        return float((edge_counts**2 / np.maximum(pair_counts, 1)).sum())

    return max((normalise_rows(vectors[:, start : start + d]) for start in range(1, count - d + 1)), key=score_window)


def update_positions(adjacency: Array, points: Array, bins: Array, theta: Array) -> tuple[Array, Array]:
    """Take one Fisher scoring step for all nodes.

    Return the new points, and the change of each inner product that a full step would make because of its own A_ij.
    """
    n, d = points.shape
    p = expit(BASIS @ theta)
    slope = BASIS_DERIVATIVE @ theta
    scores = (adjacency - p[bins]) * slope[bins]
    weights = (p * (1 - p) * slope**2)[bins]
    np.fill_diagonal(scores, 0)
    np.fill_diagonal(weights, 0)
    outer = (points[:, :, None] * points[:, None, :]).reshape(n, -1)
    tangent = np.eye(d) - outer.reshape(n, d, d)
    information = tangent @ (weights @ outer).reshape(n, d, d) @ tangent + d * np.eye(d)
    covariance = tangent @ np.linalg.inv(information) @ tangent
    step = DAMPING * np.einsum("iab,ib->ia", covariance, scores @ points)
    step /= np.maximum(1, np.linalg.norm(step, axis=1, keepdims=True) / MAX_STEP_LENGTH)
    flat = covariance.reshape(n, -1)
    return normalise_rows(points + step), scores * (np.hstack([flat, outer]) @ np.hstack([outer, flat]).T)


def estimate_model(adjacency: Array, d: int) -> Estimate:
    """Estimate the envelope and the jumps from a symmetric 0/1 matrix."""
    points = compute_initial_positions(adjacency, d)
    correction: Array | float = 0.0  # removes the influence of each edge on its own inner product
    for step in range(SCORING_STEP_COUNT + 1):
        bins, pair_counts, edge_counts = bin_pairs(adjacency, points @ points.T - correction)
        theta = fit_spline(pair_counts, edge_counts)
        if step < SCORING_STEP_COUNT:
            points, influence = update_positions(adjacency, points, bins, theta)
            correction = influence if step == 0 else DAMPING * influence + (1 - DAMPING) * correction
    return Estimate(expit(BASIS @ theta), np.einsum("ij,ij->i", points[:-1], points[1:]))


def estimate_latitude(jumps: Array) -> Array:
    """Return a local linear density estimate on [-1, 1], with the bandwidth of least-squares cross-validation."""
    n = len(jumps)
    width = 2 / LATITUDE_BIN_COUNT
    centres = (np.arange(LATITUDE_BIN_COUNT) + 0.5) * width - 1
    counts = np.histogram(np.clip(jumps, -1, 1), LATITUDE_BIN_COUNT, (-1, 1))[0]
    offsets = centres - centres[:, None]
    candidates = []
    for bandwidth in LATITUDE_BANDWIDTHS:
        kernel = np.exp(-0.5 * (offsets / bandwidth) ** 2)
        s0, s1, s2 = ((kernel * offsets**power).sum(1, keepdims=True) for power in range(3))
        smoother = kernel * (s2 - s1 * offsets) / ((s0 * s2 - s1**2) * width)
        density = smoother @ counts / n
        leave_one_out = (n * density - LEVERAGE_INFLATION * smoother.diagonal()) / (n - 1)
        candidates.append((width * density @ density - 2 * counts @ leave_one_out / n, density))
    density = np.maximum(min(candidates, key=lambda candidate: candidate[0])[1], 0)
    return np.asarray(density / (density.sum() * width))
