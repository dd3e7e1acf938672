"""The timing and reporting functions that the benchmarks have in common."""

import csv
import json
import os
import subprocess
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

CORE_COUNT = os.process_cpu_count() or 1
RUN_COUNT = 3


class Measurement(NamedTuple):
    """The two times of one workload, and whether the two results agree."""

    baseline_seconds: float
    eigenlab_seconds: float
    results_match: bool


def measure_min_time[T](compute_result: Callable[[], T]) -> tuple[float, T]:
    """Return the minimum time of RUN_COUNT calls, and the last result."""
    times = []
    for _ in range(RUN_COUNT):
        start = perf_counter()
        result = compute_result()
        times.append(perf_counter() - start)
    return min(times), result


def run_sweep(program: str, config: Mapping[str, object], metric: str) -> dict[str, str]:
    """Run config with eigenlab in a temporary directory, and return the first row of summary.csv for metric."""
    with tempfile.TemporaryDirectory() as directory:
        config_path = Path(directory, "config.yaml")
        config_path.write_text(json.dumps(config))
        output_directory = Path(directory, "out")
        command = [program, "run", str(config_path), "--out", str(output_directory), "--no-figures"]
        subprocess.run(command, check=True, capture_output=True)
        with (output_directory / "summary.csv").open() as summary_file:
            return next(row for row in csv.DictReader(summary_file) if row["metric"] == metric)


def print_measurement(workload_name: str, measurement: Measurement) -> None:
    """Print the two times and their ratio on one line."""
    times = f"baseline {measurement.baseline_seconds:6.2f} s  eigenlab {measurement.eigenlab_seconds:6.2f} s"
    ratio = measurement.baseline_seconds / measurement.eigenlab_seconds
    warning = "" if measurement.results_match else "  RESULTS DIFFER"
    print(f"{workload_name:16} {times}  ratio {ratio:5.2f}{warning}", flush=True)
