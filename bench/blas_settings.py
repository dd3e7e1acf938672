"""Configure OpenBLAS, which reads its environment variables when NumPy is first imported."""

import os

# Each core has its own process, so further threads would compete for the cores.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
# These variables override the detection of the CPU, and can select slower kernels for the baseline.
os.environ.pop("OPENBLAS_CORETYPE", None)
os.environ.pop("OPENBLAS_L2_SIZE", None)
