"""The estimators of De Castro and Duchemin (2020) in NumPy and SciPy.

Spectra are those of A/n. Norms of functions use the distribution of <X, Y> for independent uniform points X and Y, so
that ||p||^2 = sum_l d_l p_l^2. Indices start at 0.
"""

from collections.abc import Callable, Sequence
from math import comb
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import linkage
from scipy.linalg import eigh
from scipy.sparse.linalg import eigsh
from scipy.special import beta, ndtr, roots_legendre

type Array = NDArray[Any]

KAPPA_GRID = np.logspace(-5, -1, 1000)
QUADRATURE_ORDER = 400
# Lanczos is faster than the dense solver above this size, for a window this close to either end of the spectrum.
MIN_LANCZOS_SIZE = 200
MAX_LANCZOS_COUNT = 30


class Clustering(NamedTuple):
    """The result of SCCHEi at one resolution R."""

    coefficients: Array  # the mean eigenvalue of each degree's cluster
    variance: float  # I_R of Definition 1


def draw_jumps(rng: np.random.Generator, count: int) -> Array:
    """Draw from the density 3|r|(1 - |r|) of equation (10)."""
    return np.asarray(rng.beta(2, 2, count) * rng.choice([-1.0, 1.0], count))


def sample_positions(rng: np.random.Generator, jumps: Array, d: int) -> Array:
    """Return len(jumps) + 1 unit vectors of R^d whose consecutive inner products are jumps."""
    points = rng.standard_normal((len(jumps) + 1, d))
    points[0] /= np.linalg.norm(points[0])
    for previous, point, jump in zip(points, points[1:], jumps, strict=False):
        point -= (point @ previous) * previous
        point *= np.sqrt((1 - jump * jump) / (point @ point))
        point += jump * previous
        point /= np.sqrt(point @ point)  # prevents the accumulation of rounding error
    return points


def sample_adjacency(rng: np.random.Generator, points: Array, envelope: Callable[[Array], Array]) -> Array:
    """Return a symmetric 0/1 matrix with a zero diagonal, whose entries have the means envelope(<X_i, X_j>)."""
    n = len(points)
    is_edge = rng.random((n, n)) < envelope(points @ points.T)
    upper = np.triu(is_edge, 1)
    return np.asarray(upper | upper.T, dtype=np.float64)


def compute_multiplicities(d: int, resolution: int) -> Array:
    """Return the dimensions d_0, ..., d_R of the spaces of spherical harmonics on S^(d-1)."""
    return np.array([comb(k + d - 1, d - 1) - comb(k + d - 3, d - 1) for k in range(resolution + 1)])


def evaluate_zonal_polynomials(d: int, resolution: int, t: Array) -> Array:
    """Return the matrix whose row k is G_k(t)/G_k(1), for the Gegenbauer polynomials G_k."""
    values = np.ones((resolution + 1, *t.shape))
    values[1:2] = t
    for k in range(1, resolution):
        values[k + 1] = ((2 * k + d - 2) * t * values[k] - k * values[k - 1]) / (k + d - 2)
    return values


def build_quadrature(d: int, breakpoints: Sequence[float]) -> tuple[Array, Array]:
    """Return nodes and weights for E g(<X, Y>), by Gauss-Legendre rules in the angle between the breakpoints."""
    limits = np.arccos([1.0, *sorted(breakpoints, reverse=True), -1.0])
    nodes, weights = roots_legendre(QUADRATURE_ORDER)
    half_widths = np.diff(limits)[:, None] / 2
    angles = limits[:-1, None] + half_widths * (nodes + 1)
    scaled_weights = half_widths * weights * np.sin(angles) ** (d - 2) / beta(0.5, (d - 1) / 2)
    return np.cos(angles).ravel(), scaled_weights.ravel()


def evaluate_envelope(coefficients: Array, d: int, t: Array) -> Array:
    """Evaluate the series of equation (14), without clipping."""
    resolution = len(coefficients) - 1
    weighted = coefficients * compute_multiplicities(d, resolution)
    return np.tensordot(weighted, evaluate_zonal_polynomials(d, resolution, t), 1)


def compute_spectrum(adjacency: Array) -> Array:
    """Return all eigenvalues of A/n, by decreasing magnitude."""
    eigenvalues = np.linalg.eigvalsh(adjacency) / len(adjacency)
    return np.asarray(eigenvalues[np.argsort(-np.abs(eigenvalues), kind="stable")])


def build_cluster_tree(values: Array) -> tuple[Array, Array, Array]:
    """Return (leaves, starts, ends) of the complete-linkage tree, where node v contains leaves[starts[v]:ends[v]].

    The nodes are ordered so that the one whose parent was merged last comes first, and then the older one.
    """
    count = len(values)
    merges = linkage(values[:, None], "complete") if count > 1 else np.empty((0, 4))
    sizes = [1] * count + merges[:, 3].astype(int).tolist()
    starts = [0] * (2 * count - 1)
    parents = [2 * count] * (2 * count - 1)
    children = merges[::-1, :2].astype(int).tolist()
    for node, (left, right) in zip(range(2 * count - 2, count - 1, -1), children, strict=True):
        starts[left] = starts[node]
        starts[right] = starts[node] + sizes[left]
        parents[left] = parents[right] = node
    order = np.argsort(-np.array(parents), kind="stable")
    return np.argsort(starts[:count]), np.array(starts)[order], np.add(starts, sizes)[order]


def run_scchei(eigenvalues: Array, d: int, resolution: int) -> Clustering:
    """Run Algorithm 1 on eigenvalues, which are sorted by decreasing magnitude."""
    multiplicities = compute_multiplicities(d, resolution)
    count = int(multiplicities.sum())
    leaves, starts, ends = build_cluster_tree(eigenvalues[:count])
    is_unassigned = np.ones(count, bool)
    clusters: dict[int, Array] = {}
    for requires_exact_size in (True, False):  # the root is always large enough, so two passes assign every degree
        for degree in [k for k in range(resolution + 1) if k not in clusters]:
            cumulative = np.concatenate(([0], np.cumsum(is_unassigned[leaves])))
            excess = cumulative[ends] - cumulative[starts] - multiplicities[degree]
            node = np.argmin(np.where(excess >= 0, excess, count))
            if excess[node] == 0 or not requires_exact_size:
                members = leaves[starts[node] : ends[node]]
                clusters[degree] = np.sort(members[is_unassigned[members]])[: multiplicities[degree]]
                is_unassigned[clusters[degree]] = False
    coefficients = np.array([eigenvalues[clusters[k]].mean() for k in range(resolution + 1)])
    within = sum(((eigenvalues[members] - coefficients[k]) ** 2).sum() for k, members in clusters.items())
    return Clustering(coefficients, float(within + eigenvalues[count:] @ eigenvalues[count:]) / len(eigenvalues))


def select_clustering(eigenvalues: Array, d: int) -> Clustering:
    """Return the clustering that minimises I_R + 2 kappa_0 size_R / n, which is the slope heuristic.

    kappa_0 is the last grid point before the first largest decrease of the selected size.
    """
    n = len(eigenvalues)
    max_resolution = 0
    while compute_multiplicities(d, max_resolution + 1).sum() <= n:
        max_resolution += 1
    clusterings = [run_scchei(eigenvalues, d, resolution) for resolution in range(max_resolution + 1)]
    sizes = np.cumsum(compute_multiplicities(d, max_resolution))
    variances = np.array([clustering.variance for clustering in clusterings])
    path = sizes[np.argmin(variances + KAPPA_GRID[:, None] * sizes / n, axis=1)]
    kappa0 = KAPPA_GRID[np.argmax(-np.diff(path))]
    return clusterings[int(np.argmin(variances + 2 * kappa0 * sizes / n))]


def find_heic_window(decreasing: Array, d: int) -> int:
    """Return the start of the d consecutive values that are furthest from all others, excluding index 0."""
    steps = np.append(-np.diff(decreasing), np.inf)
    return int(np.argmax(np.minimum(steps[:-d], steps[d:]))) + 1


def compute_heic_vectors(adjacency: Array, eigenvalues: Array, d: int) -> Array:
    """Return the n x d orthonormal eigenvectors of the window of the repaired Algorithm 2."""
    n = len(adjacency)
    start = find_heic_window(np.sort(eigenvalues)[::-1], d)
    if n <= MIN_LANCZOS_SIZE or min(start + d, n - start) > MAX_LANCZOS_COUNT:
        return np.asarray(eigh(adjacency, subset_by_index=(n - start - d, n - start - 1))[1])
    start_vector = np.random.default_rng(0).standard_normal(n)
    if start + d <= MAX_LANCZOS_COUNT:
        return np.asarray(eigsh(adjacency, start + d, which="LA", v0=start_vector)[1][:, :d])
    return np.asarray(eigsh(adjacency, n - start, which="SA", v0=start_vector)[1][:, -d:])


def estimate_jumps(vectors: Array) -> Array:
    """Return (n/d) <v_i, v_(i+1)> for the rows v_i of vectors. The values may be outside [-1, 1]."""
    return np.asarray(vectors.shape[0] / vectors.shape[1] * np.einsum("ij,ij->i", vectors[:-1], vectors[1:]))


def estimate_latitude(jumps: Array, t: Array) -> Array:
    """Return the Gaussian kernel density estimate with the bandwidth n^(-1/3), scaled to unit mass on [-1, 1]."""
    bandwidth = (len(jumps) + 1) ** (-1 / 3)
    mass = (ndtr((1 - jumps) / bandwidth) - ndtr((-1 - jumps) / bandwidth)).sum()
    kernel_sums = np.exp(-0.5 * ((t[:, None] - jumps) / bandwidth) ** 2).sum(1)
    return np.asarray(kernel_sums / (mass * bandwidth * np.sqrt(2 * np.pi)))
