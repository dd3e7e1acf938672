"""Compare the latent points that `eigenlab fit` estimates with the geographic coordinates of a graph's nodes.

Two scores are printed: the Spearman correlation of all pairwise distances, and the mean fraction of a node's ten
nearest neighbours that are also among its ten nearest in the fit. Nothing is timed.
"""

import argparse
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import spearmanr

from mrgg_baseline import Array

POSITION_COLUMNS = ["x1", "x2", "x3"]
NEIGHBOUR_COUNT = 10


def fit_positions(program: str, edge_list: Path) -> pd.DataFrame:
    """Return eigenlab's estimate of each node's unit vector in R^3, indexed by node in increasing order."""
    dimension = len(POSITION_COLUMNS)
    with tempfile.TemporaryDirectory() as output_directory:
        command = [program, "fit", str(edge_list), "--dim", str(dimension), "--out", output_directory]
        subprocess.run(command, check=True, capture_output=True)
        positions = pd.read_csv(Path(output_directory, "positions.csv"), index_col="node")
    return positions[POSITION_COLUMNS].sort_index()


def convert_to_unit_vectors(coordinates: pd.DataFrame) -> Array:
    """Return the points of the unit sphere at the columns latitude and longitude, which are in degrees."""
    latitude = np.radians(coordinates["latitude"].to_numpy())
    longitude = np.radians(coordinates["longitude"].to_numpy())
    radius = np.cos(latitude)
    return np.column_stack([radius * np.cos(longitude), radius * np.sin(longitude), np.sin(latitude)])


def compute_distance_correlation(estimated_points: Array, true_points: Array) -> float:
    """Return the Spearman correlation of the inner products, which equals that of the distances."""
    pairs = np.triu_indices(len(true_points), 1)
    estimated_products = (estimated_points @ estimated_points.T)[pairs]
    true_products = (true_points @ true_points.T)[pairs]
    return float(spearmanr(estimated_products, true_products).statistic)


def find_nearest_neighbours(points: Array) -> Array:
    """Return, for each point, the indices of the NEIGHBOUR_COUNT nearest other points."""
    inner_products = points @ points.T
    np.fill_diagonal(inner_products, -np.inf)
    return np.argsort(-inner_products, axis=1)[:, :NEIGHBOUR_COUNT]


def compute_neighbour_recall(estimated_points: Array, true_points: Array) -> float:
    """Return the mean fraction of the true nearest neighbours that are also estimated nearest neighbours."""
    estimated_neighbours = find_nearest_neighbours(estimated_points)
    true_neighbours = find_nearest_neighbours(true_points)
    matches = estimated_neighbours[:, :, None] == true_neighbours[:, None, :]
    return float(matches.any(axis=2).mean())


def main() -> None:
    """Fit the graph, and print the two scores."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", required=True, help="the eigenlab executable")
    parser.add_argument("--edge-list", required=True, type=Path, help="the graph")
    parser.add_argument("--coordinates", required=True, type=Path, help="a CSV file of node, latitude and longitude")
    args = parser.parse_args()
    coordinates = pd.read_csv(args.coordinates, index_col="node")
    positions = fit_positions(args.program, args.edge_list)
    missing_nodes = positions.index.difference(coordinates.index)
    if not missing_nodes.empty:
        parser.error(f"--coordinates {args.coordinates} has no row for node {missing_nodes[0]}")
    estimated_points = positions.to_numpy()
    true_points = convert_to_unit_vectors(coordinates.loc[positions.index])
    correlation = compute_distance_correlation(estimated_points, true_points)
    recall = compute_neighbour_recall(estimated_points, true_points)
    print(f"distance correlation {correlation:.2f}  neighbour recall {recall:.3f}")


if __name__ == "__main__":
    main()
