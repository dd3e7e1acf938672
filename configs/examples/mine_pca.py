"""An example projector estimator for eigenlab: spherical PCA."""

import json
import sys

import numpy as np
from numpy.typing import NDArray


def estimate_basis(sample: NDArray[np.float64], d: int) -> NDArray[np.float64]:
    """Return the p-by-d PCA basis of sample, after scaling each row to unit norm."""
    unit_rows = sample / np.linalg.norm(sample, axis=1, keepdims=True)
    return np.asarray(np.linalg.svd(unit_rows, full_matrices=False)[2][:d].T)


for line in sys.stdin:  # one request for each sample
    request = json.loads(line)
    basis = estimate_basis(np.load(request["X"]), request["d"])
    with open(request["answer"], "w") as file:
        json.dump({"basis": basis.tolist()}, file)
    print("EIGENLAB_DONE", flush=True)
