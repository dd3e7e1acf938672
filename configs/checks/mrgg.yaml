# The small test case that `eigenlab check` runs.
experiment: mrgg
sweep: {n: 100, d: 3, envelope: heaviside, latitude: beta-mixture}
