# The Python environment of the benchmarks and of the Python checks in .ci/run.
# scipy-stubs is omitted, because version 1.17 would downgrade NumPy to 2.4 and SciPy to 1.17.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.14
  - numpy=2.5
  - scipy=1.18
  - pandas=3.0
  - pandas-stubs=3.0
  - ruff=0.16
  - mypy=1.20
