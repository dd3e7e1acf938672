"""An example envelope estimator for eigenlab."""

import json
import sys

import numpy as np
from numpy.typing import NDArray


def estimate_envelope(
    adjacency: NDArray[np.float64], d: int, bin_count: int, rng: np.random.Generator
) -> dict[str, NDArray[np.float64]]:
    """Embed the nodes on the sphere in R^d, and average adjacency by inner product.

    Use rng for any random numbers that your method needs.
    """
    vectors = np.linalg.eigh(adjacency)[1][:, -d - 1 : -1]
    norms = np.linalg.norm(vectors, axis=1, keepdims=True)
    positions = vectors / np.maximum(norms, 1e-12)
    pairs = np.triu_indices(len(positions), 1)
    inner_products = np.clip((positions @ positions.T)[pairs], -1, 1)
    pair_counts, bin_edges = np.histogram(inner_products, bin_count, (-1, 1))
    edge_counts = np.histogram(inner_products, bin_edges, weights=adjacency[pairs])[0]
    return {
        "t": (bin_edges[:-1] + bin_edges[1:]) / 2,
        "envelope": edge_counts / np.maximum(pair_counts, 1),
        "positions": positions,
    }


for line in sys.stdin:  # one request for each graph
    request = json.loads(line)
    response = estimate_envelope(
        np.load(request["adjacency"]).astype(float),
        request["d"],
        request["params"].get("bins", 20),
        np.random.default_rng(request["seed"]),
    )
    response["envelope"] /= request["sparsity"]
    with open(request["answer"], "w") as file:
        json.dump({key: value.tolist() for key, value in response.items()}, file)
    print("EIGENLAB_DONE", flush=True)
