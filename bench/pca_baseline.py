"""The excess risk of PCA, equation (2.3) of Reiss and Wahl, simulated in NumPy and SciPy.

The data are Gaussian with the covariance diag(eigenvalues), where the eigenvalues decrease, and S = X'X/n.
"""

import numpy as np
from scipy.linalg import svd

from mrgg_baseline import Array

BATCH_ENTRY_COUNT = 2**18  # a batch of this many entries fits in the cache


def draw_bartlett_factors(rng: np.random.Generator, n: int, p: int, count: int) -> Array:
    """Return count lower trapezoidal p x min(n, p) matrices L, where L L' has the distribution Wishart(n, I)."""
    rank = min(n, p)
    factors = np.zeros((count, p, rank))
    rows, columns = np.tril_indices(p, -1, rank)
    diagonal = np.arange(rank)
    factors[:, rows, columns] = rng.standard_normal((count, len(rows)))
    factors[:, diagonal, diagonal] = np.sqrt(rng.chisquare(float(n) - diagonal, (count, rank)))
    return factors


def compute_excess_risk(eigenvalues: Array, overlaps: Array, d: int) -> Array:
    """Return the excess risk as the sum of the non-negative terms of Lemma 2.5.

    overlaps[..., j, k] is the squared coordinate j of the sample eigenvector k.
    """
    leading = ((eigenvalues[:d] - eigenvalues[d]) * overlaps[..., :d, d:].sum(-1)).sum(-1)
    trailing = ((eigenvalues[d] - eigenvalues[d:]) * overlaps[..., d:, :d].sum(-1)).sum(-1)
    return np.asarray(leading + trailing)


def simulate_batched(rng: np.random.Generator, eigenvalues: Array, n: int, d: int, count: int) -> Array:
    """Return count excess risks, from batched eigendecompositions of S."""
    p = len(eigenvalues)
    batch_size = max(1, BATCH_ENTRY_COUNT // (p * p))
    scale = np.sqrt(np.outer(eigenvalues, eigenvalues)) / n
    risks = []
    for start in range(0, count, batch_size):
        factors = draw_bartlett_factors(rng, n, p, min(batch_size, count - start))
        vectors = np.linalg.eigh(factors @ factors.swapaxes(1, 2) * scale)[1]
        risks.append(compute_excess_risk(eigenvalues, vectors[..., ::-1] ** 2, d))
    return np.concatenate(risks)


def simulate_graded(rng: np.random.Generator, eigenvalues: Array, n: int, d: int, count: int) -> Array:
    """Return count excess risks, from the SVD of a factor of S, which stays accurate if lambda_d/lambda_1 < 1e-8."""
    row_scales = np.sqrt(eigenvalues / n)[:, None]
    risks = []
    for _ in range(count):
        factor = row_scales * draw_bartlett_factors(rng, n, len(eigenvalues), 1)[0]
        vectors = svd(factor, full_matrices=False, lapack_driver="gesvd")[0]
        risks.append(compute_excess_risk(eigenvalues, vectors**2, d))
    return np.array(risks)


def simulate_dual(rng: np.random.Generator, eigenvalues: Array, n: int, d: int, count: int) -> Array:
    """Return count excess risks, from the n x n Gram matrix of the sample, which is faster if n < p."""
    risks = []
    for _ in range(count):
        sample = rng.standard_normal((n, len(eigenvalues))) * np.sqrt(eigenvalues)
        values, vectors = np.linalg.eigh(sample @ sample.T)
        basis = sample.T @ vectors[:, -d:] / np.sqrt(values[-d:])
        risks.append(eigenvalues[:d].sum() - eigenvalues @ (basis**2).sum(axis=1))
    return np.array(risks)
