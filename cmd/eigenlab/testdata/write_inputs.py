"""Writes seeded random graphs and tables with NetworkX, SciPy, pandas and R, and lists them in files.json."""

import json
import subprocess
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
import scipy.io
import scipy.sparse

Writers = dict[str, Callable[[str], object]]
SELF_DESCRIBING = ("graphml", "gexf", "gml", "net", "npz", "mtx", "zip", "xlsx", "npy")


def write_with_r(frame: Any, function: str, path: str) -> None:  # noqa: ANN401
    """Writes frame again with a function of R."""
    frame.to_csv("source.csv", index=False)
    subprocess.run(["Rscript", "-e", f'{function}(read.csv("source.csv"), "{path}")'], check=True)


def write_zip(graph: Any, path: str) -> None:  # noqa: ANN401
    """Writes a zip archive of one GraphML file."""
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("graph.graphml", "\n".join(nx.generate_graphml(graph)))


def list_graph_writers(graph: Any) -> Writers:  # noqa: ANN401
    """Returns the writer of graph for each file extension."""
    edges = nx.to_pandas_edgelist(graph)
    sparse = scipy.sparse.csr_matrix(nx.to_numpy_array(graph))
    return {
        "graphml": lambda path: nx.write_graphml(graph, path),
        "gexf": lambda path: nx.write_gexf(graph, path),
        "gml": lambda path: nx.write_gml(graph, path),
        "net": lambda path: nx.write_pajek(graph, path),
        "zip": lambda path: write_zip(graph, path),
        "edgelist": lambda path: nx.write_edgelist(graph, path),
        "weighted.txt": lambda path: nx.write_weighted_edgelist(graph, path),
        "adjacency.txt": lambda path: nx.write_adjlist(graph, path),
        "multiline.txt": lambda path: nx.write_multiline_adjlist(graph, path),
        "csr.npz": lambda path: scipy.sparse.save_npz(path, sparse),
        "csc.npz": lambda path: scipy.sparse.save_npz(path, sparse.tocsc()),
        "coo.npz": lambda path: scipy.sparse.save_npz(path, sparse.tocoo()),
        "mtx": lambda path: scipy.io.mmwrite(path, sparse),
        "edges.csv": edges.to_csv,
        "edges.xlsx": edges.to_excel,
        "unnamed.csv": lambda path: pd.DataFrame(list(graph.edges)).to_csv(path, index=False),
        "matrix.csv": nx.to_pandas_adjacency(graph).to_csv,
        "r.csv": lambda path: write_with_r(edges, "write.csv", path),
        "r.txt": lambda path: write_with_r(edges, "write.table", path),
    }


def list_table_writers(frame: Any) -> Writers:  # noqa: ANN401
    """Returns the writer of frame for each file extension."""
    values = frame.select_dtypes("number").to_numpy()
    return {
        "csv": frame.to_csv,
        "xlsx": frame.to_excel,
        "npy": lambda path: np.save(path, values),
        "half.npy": lambda path: np.save(path, values.astype(np.float16)),
        "npz": lambda path: np.savez(path, values),
        "sparse.npz": lambda path: scipy.sparse.save_npz(path, scipy.sparse.csr_matrix(values)),
        "mtx": lambda path: scipy.io.mmwrite(path, values),
        "txt": lambda path: np.savetxt(path, values),
        "unnamed.csv": pd.DataFrame(values).to_csv,
        "r.csv": lambda path: write_with_r(frame, "write.csv2", path),
        "r.txt": lambda path: write_with_r(frame, "write.table", path),
    }


def main() -> None:
    """Writes the files in the working directory."""
    files = []
    for seed, name_format in enumerate(["{}", "n{}", "Zoé {}", "({0}, {0})"]):
        rng = np.random.default_rng(seed)
        graph = nx.connected_watts_strogatz_graph(int(rng.integers(8, 40)), 4, 0.4, seed=seed)
        graph = nx.relabel_nodes(graph, name_format.format)
        if seed % 2:
            nx.set_edge_attributes(graph, {edge: float(rng.uniform(1, 2)) for edge in graph.edges}, "weight")
        radius = np.linalg.eigvalsh(nx.to_numpy_array(graph, weight=None))[-1]
        values = rng.integers(-999, 999, (int(rng.integers(10, 40)), 3 + seed)) / 16  # exact in half precision
        frame = pd.DataFrame(values, columns=[f"x{j}" for j in range(values.shape[1])])
        frame["visit"] = pd.date_range("2024-01-01", periods=len(frame))
        variances = np.linalg.eigvalsh(np.cov(values.T, bias=True))[::-1].tolist()
        for command, writers, expected in [
            (
                "spectrum",
                list_graph_writers(graph),
                {"nodes": len(graph), "edges": graph.size(), "eigenvalues": [radius]},
            ),
            ("pca", list_table_writers(frame), {"rows": len(values), "columns": 3 + seed, "eigenvalues": variances}),
        ]:
            for extension, write in writers.items():
                if " " in name_format and extension == "adjacency.txt":
                    continue  # The file is identical to that of another graph, whose names have no spaces.
                name = f"{command}{seed}.{extension}"
                write(name)
                is_self_describing = extension.endswith(SELF_DESCRIBING)
                files.append(
                    {"command": command, "name": name, "self_describing": is_self_describing, "expected": expected}
                )
    Path("files.json").write_text(json.dumps(files))


main()
