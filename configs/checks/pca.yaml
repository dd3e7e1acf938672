# The small test case that `eigenlab check --experiment pca` runs.
experiment: pca
sweep: {n: 50, p: 8, d: 3, spectrum: {kind: polynomial, alpha: 2}}
