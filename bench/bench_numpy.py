"""Time eigenlab and NumPy/SciPy on the same work.

The baseline uses one process for each core, and its time excludes the start of Python. eigenlab is timed as a complete
process. Each time is the minimum of three runs. The exit status is 1 if the two results of a workload differ.
"""

import blas_settings  # noqa: F401 (must precede the import of NumPy)

# isort: split
import argparse
import json
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from multiprocessing import Pool
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.linalg.blas import dsymv
from scipy.sparse import coo_array
from scipy.sparse.linalg import LinearOperator, eigsh

import mrgg_baseline as mrgg
import pca_baseline as pca
import positions_baseline as positions
from measurement import CORE_COUNT, Measurement, measure_min_time, print_measurement, run_sweep
from mrgg_baseline import Array

SWEEP_SEED = 1
SOLVER_TOLERANCE = 1e-8
LATITUDE_GRID = np.linspace(-1, 1, 201)
# Two means agree if they differ by at most this many standard errors plus this fraction of the mean.
MAX_STANDARD_ERRORS = 5
MEAN_TOLERANCE = 0.01
SPECTRUM_WORKLOAD = "sparse-spectrum"
EIGENVALUE_COUNT = 16
EIGENVALUE_TOLERANCE = 1e-6

# Each envelope has a Python function and the equivalent value in an eigenlab config.
ENVELOPES: dict[str, tuple[Callable[[Array], Array], object]] = {
    "heaviside": (lambda t: t >= 0, "heaviside"),
    "sine": (lambda t: 0.5 + 0.5 * np.sin(np.pi * t / 2), {"formula": "0.5 + 0.5*sin(pi*t/2)"}),
}


@dataclass(frozen=True)
class GraphWorkload:
    """Samples a graph, estimates its envelope and latitude, and scores the envelope."""

    replicate_count: int
    n: int
    d: int
    envelope: str
    method: str
    resolution: int | None = None
    metric = "envelope_l2"

    def build_config(self) -> dict[str, object]:
        """Return the equivalent eigenlab config."""
        method: dict[str, object] = {"kind": self.method}
        if self.resolution is not None:
            method["resolution"] = self.resolution
        sweep = {"n": self.n, "d": self.d, "envelope": ENVELOPES[self.envelope][1], "latitude": "beta-mixture"}
        return {"experiment": "mrgg", "sweep": sweep, "methods": [method], "metrics": [self.metric, "latitude_l2"]}

    def run_replicates(self, seed: int, count: int) -> Array:
        """Return the metric on count replicates."""
        rng = np.random.default_rng(seed)
        envelope = ENVELOPES[self.envelope][0]
        t, weights = mrgg.build_quadrature(self.d, [0.0])
        errors = []
        for _ in range(count):
            jumps = mrgg.draw_jumps(rng, self.n - 1)
            points = mrgg.sample_positions(rng, jumps, self.d)
            adjacency = mrgg.sample_adjacency(rng, points, envelope)
            estimate = self.estimate_envelope(adjacency, t)
            residuals = np.clip(estimate, 0, 1) - envelope(t)
            errors.append(np.sqrt(weights @ residuals**2))
        return np.array(errors)

    def estimate_envelope(self, adjacency: Array, t: Array) -> Array:
        """Return the estimated envelope at t. The latitude is estimated too, because eigenlab's time includes it."""
        if self.method == "positions":
            estimate = positions.estimate_model(adjacency, self.d)
            positions.estimate_latitude(estimate.jumps)
            return np.asarray(np.interp(t, positions.BIN_CENTRES, estimate.envelope))
        if self.resolution is None:
            eigenvalues = mrgg.compute_spectrum(adjacency)
            clustering = mrgg.select_clustering(eigenvalues, self.d)
            vectors = mrgg.compute_heic_vectors(adjacency, eigenvalues, self.d)
        else:
            operator = LinearOperator(adjacency.shape, lambda v: dsymv(1 / self.n, adjacency.T, v), dtype=float)
            count = int(mrgg.compute_multiplicities(self.d, self.resolution).sum())
            eigenvalues, vectors = eigsh(operator, count, tol=SOLVER_TOLERANCE)
            magnitude_order = np.argsort(-np.abs(eigenvalues))
            clustering = mrgg.run_scchei(eigenvalues[magnitude_order], self.d, self.resolution)
            start = mrgg.find_heic_window(eigenvalues[::-1], self.d)
            vectors = vectors[:, ::-1][:, start : start + self.d]
        jumps = mrgg.estimate_jumps(vectors)
        mrgg.estimate_latitude(jumps, LATITUDE_GRID)
        return mrgg.evaluate_envelope(clustering.coefficients, self.d, t)


@dataclass(frozen=True)
class PCAWorkload:
    """Draws a sample covariance, and computes the excess risk of its d leading directions."""

    replicate_count: int
    n: int
    p: int
    d: int
    spectrum: str
    parameter: float  # the gap of a spiked spectrum, or the alpha of a decaying one
    metric = "excess_risk"

    def build_config(self) -> dict[str, object]:
        """Return the equivalent eigenlab config."""
        parameter_name = "gap" if self.spectrum == "spiked" else "alpha"
        spectrum = {"kind": self.spectrum, parameter_name: self.parameter}
        sweep = {"n": self.n, "p": self.p, "d": self.d, "spectrum": spectrum}
        return {"experiment": "pca", "sweep": sweep, "metrics": [self.metric]}

    def run_replicates(self, seed: int, count: int) -> Array:
        """Return the metric on count replicates, by the fastest accurate algorithm."""
        rng = np.random.default_rng(seed)
        j = np.arange(1.0, self.p + 1)
        if self.spectrum == "exponential":
            return pca.simulate_graded(rng, np.exp(-self.parameter * j), self.n, self.d, count)
        eigenvalues = 1 + self.parameter * (j <= self.d) if self.spectrum == "spiked" else j**-self.parameter
        simulate_risks = pca.simulate_dual if self.n < self.p else pca.simulate_batched
        return simulate_risks(rng, eigenvalues, self.n, self.d, count)


SWEEP_WORKLOADS: dict[str, GraphWorkload | PCAWorkload] = {
    "mrgg-small": GraphWorkload(replicate_count=300, n=250, d=3, envelope="heaviside", method="paper"),
    "mrgg-adaptive": GraphWorkload(replicate_count=16, n=1500, d=3, envelope="heaviside", method="paper"),
    "mrgg-large": GraphWorkload(replicate_count=4, n=6000, d=3, envelope="heaviside", method="paper", resolution=5),
    "mrgg-positions": GraphWorkload(replicate_count=8, n=1500, d=3, envelope="sine", method="positions"),
    "pca-spiked": PCAWorkload(replicate_count=40000, n=500, p=40, d=15, spectrum="spiked", parameter=0.5),
    "pca-graded": PCAWorkload(replicate_count=6000, n=1000, p=80, d=30, spectrum="exponential", parameter=1),
    "pca-wide": PCAWorkload(replicate_count=300, n=1000, p=400, d=10, spectrum="polynomial", parameter=2),
    "pca-high-rank": PCAWorkload(replicate_count=600, n=200, p=400, d=150, spectrum="polynomial", parameter=1),
}


def measure_sweep(workload: GraphWorkload | PCAWorkload, program: str) -> Measurement:
    """Time the replicates of a workload."""
    count = workload.replicate_count
    shards = [(seed, len(range(seed, count, CORE_COUNT))) for seed in range(min(CORE_COUNT, count))]
    with Pool(CORE_COUNT) as pool:
        baseline_seconds, shard_values = measure_min_time(lambda: pool.starmap(workload.run_replicates, shards))
    values = np.concatenate(shard_values)
    config = workload.build_config() | {"seed": SWEEP_SEED, "replicates": count}
    eigenlab_seconds, row = measure_min_time(lambda: run_sweep(program, config, workload.metric))
    difference = float(row["mean"]) - values.mean()
    standard_error = np.hypot(float(row["se"]), values.std(ddof=1) / np.sqrt(count))
    tolerance = MAX_STANDARD_ERRORS * standard_error + MEAN_TOLERANCE * values.mean()
    # eigenlab's positions method refines the baseline's, so its error may be lower.
    may_be_lower = isinstance(workload, GraphWorkload) and workload.method == "positions"
    means_match = (difference if may_be_lower else abs(difference)) <= tolerance
    counts_match = int(row["replicates"]) == count
    return Measurement(baseline_seconds, eigenlab_seconds, bool(means_match) and counts_match)


def measure_spectrum(edge_list: Path, program: str) -> Measurement:
    """Time reading an edge list of integers, and computing the leading eigenvalues of its adjacency matrix."""

    def run_baseline() -> Array:
        edges = pd.read_csv(edge_list, sep=r"\s+", header=None, dtype=np.int32)
        sources, targets = edges.to_numpy().T
        rows = np.concatenate([sources, targets])
        columns = np.concatenate([targets, sources])
        adjacency = coo_array((np.ones(len(rows)), (rows, columns))).tocsr()
        adjacency.data[:] = 1  # an edge may be listed in both directions
        return np.sort(eigsh(adjacency, EIGENVALUE_COUNT, tol=SOLVER_TOLERANCE, return_eigenvectors=False))

    baseline_seconds, expected = measure_min_time(run_baseline)
    command = [program, "spectrum", str(edge_list), "--top", str(EIGENVALUE_COUNT), "--json"]
    eigenlab_seconds, output = measure_min_time(lambda: subprocess.run(command, check=True, capture_output=True).stdout)
    actual = np.sort(json.loads(output)["eigenvalues"])
    return Measurement(baseline_seconds, eigenlab_seconds, np.allclose(actual, expected, rtol=EIGENVALUE_TOLERANCE))


def main() -> int:
    """Run the selected workloads, and print one line for each."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", required=True, help="the eigenlab executable")
    parser.add_argument("--edge-list", type=Path, help=f"the graph of the workload {SPECTRUM_WORKLOAD}")
    parser.add_argument("workloads", nargs="*", choices=[*SWEEP_WORKLOADS, SPECTRUM_WORKLOAD], help="default: all")
    args = parser.parse_args()
    if SPECTRUM_WORKLOAD in args.workloads and not args.edge_list:
        parser.error(f"{SPECTRUM_WORKLOAD} requires --edge-list")
    default_workloads = [*SWEEP_WORKLOADS, SPECTRUM_WORKLOAD] if args.edge_list else SWEEP_WORKLOADS
    all_match = True
    for name in args.workloads or default_workloads:
        if name == SPECTRUM_WORKLOAD:
            measurement = measure_spectrum(args.edge_list, args.program)
        else:
            measurement = measure_sweep(SWEEP_WORKLOADS[name], args.program)
        print_measurement(name, measurement)
        all_match = all_match and measurement.results_match
    return 0 if all_match else 1


if __name__ == "__main__":
    sys.exit(main())
