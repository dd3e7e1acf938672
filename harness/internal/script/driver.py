"""Calls the functions of a user's Python script for eigenlab. See request.go for the protocol.

Usage: driver.py SCRATCH_DIRECTORY SCRIPT MODE. It runs on Python 3.9 and later.
"""

from __future__ import annotations

import copy
import importlib.machinery
import importlib.util
import itertools
import json
import math
import os
import random
import sys
import warnings
from collections.abc import Callable, Iterator
from time import perf_counter
from types import ModuleType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import numpy as np

Json = dict[str, Any]
Value = Any  # an array, or a value of the script, whose type is unknown
Function = Callable[..., Any]

DONE_MARKER = b"EIGENLAB_DONE\n"
SEED_WORD_COUNT = 4
IMMUTABLE_TYPES = frozenset([int, float, bool, str, type(None)])
MAX_TRACEBACK_DEPTH = 12


class ScriptError(Exception):
    """A function of the script has returned a value of the wrong form."""


def load_script(path: str) -> ModuleType:
    """Imports NumPy and the script, whose directory becomes the first entry of the module search path."""
    global np
    import numpy as np
    import numpy.random.bit_generator

    np.random.bit_generator.ISpawnableSeedSequence.register(ReplicateSeed)
    sys.path[0] = os.path.dirname(path)
    loader = importlib.machinery.SourceFileLoader("eigenlab_script", path)
    module = ModuleType(loader.name)
    module.__file__ = path
    sys.modules[loader.name] = module
    # The source is compiled here, because cached bytecode can be older than a quick edit.
    exec(compile(loader.get_data(path), path, "exec", dont_inherit=True), module.__dict__)
    return module


class ReplicateSeed:
    """A seed sequence whose state eigenlab has already hashed. NumPy's own takes longer than a simple replicate."""

    def __init__(self, words: Value) -> None:  # noqa: D107
        self.words = words
        self.parent: np.random.SeedSequence | None = None

    def generate_state(self, count: int, dtype: Value = "uint32") -> Value:
        """Returns count words of the given type."""
        if count == SEED_WORD_COUNT and dtype is np.uint64:
            return self.words
        return np.random.SeedSequence(self.words.tolist()).generate_state(count, dtype)

    def spawn(self, count: int) -> list[np.random.SeedSequence]:
        """Returns count new independent sequences."""
        self.parent = self.parent or np.random.SeedSequence(self.words.tolist())
        return self.parent.spawn(count)


def copy_value(value: Value) -> Value:
    """Returns a copy that shares no mutable state with value."""
    kind = type(value)
    if kind is np.ndarray and not value.dtype.hasobject:
        return value.copy("K")
    if kind in IMMUTABLE_TYPES:
        return value
    if kind is tuple:
        return tuple(map(copy_value, value))
    return copy.deepcopy(value)


def list_parameters(function: Function) -> tuple[list[Json], bool]:
    """Returns the named parameters of function, and whether it accepts other keywords."""
    import inspect

    parameters = inspect.signature(function).parameters.values()
    named = [p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    is_variadic = any(p.kind == p.VAR_KEYWORD for p in parameters)
    return [{"name": p.name, "required": p.default is p.empty} for p in named], is_variadic


class BoundFunction:
    """A function of the script, with the arguments that it takes by name."""

    def __init__(self, module: ModuleType, call: Json, cell: Json, positional_count: int) -> None:  # noqa: D107
        self.function: Function = getattr(module, call["function"])
        parameters, self.is_variadic = list_parameters(self.function)
        self.names = [parameter["name"] for parameter in parameters][positional_count:]
        self.takes_rng = "rng" in self.names
        self.arguments = {name: value for name, value in cell.items() if name in self.names} | call["arguments"]
        self.has_mutable_arguments = any(type(value) not in IMMUTABLE_TYPES for value in self.arguments.values())

    def build_arguments(self, seed: Value, seeds_globals: bool) -> Json:
        """Returns the keyword arguments of one call, and seeds the global generators if they are in use."""
        arguments: Json = copy.deepcopy(self.arguments) if self.has_mutable_arguments else self.arguments
        if seeds_globals:
            np.random.seed(seed.view(np.uint32))
            random.seed(int(seed[0]))
        if self.takes_rng:
            sequence: Any = ReplicateSeed(seed)
            return {**arguments, "rng": np.random.Generator(np.random.PCG64(sequence))}
        return arguments


class Response:
    """The header and the numbers of the response to one request."""

    def __init__(self, is_debugging: bool) -> None:  # noqa: D107
        self.is_debugging = is_debugging
        self.index = 0  # of the current call
        self.header: Json = {"errors": [], "warnings": [], "layouts": [], "layout_indices": []}
        self.layout_indices: dict[tuple[Any, ...], int] = {}
        self.numbers: list[float] = []
        self.arrays: list[bytes] = []

    def add_error(self, error: BaseException) -> None:
        """Records error, with the frames of the user's code, as the failure of the current call."""
        import traceback

        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename != __file__]
        lines = traceback.format_list(frames[-MAX_TRACEBACK_DEPTH:])
        message = "".join(traceback.format_exception_only(type(error), error)).strip()
        if isinstance(error, ScriptError):
            message = str(error)
        elif frames:
            message += "\nTraceback (most recent call last):\n" + "".join(lines).rstrip()
        self.header["errors"].append({"index": self.index, "message": message, "retry": isinstance(error, MemoryError)})
        if self.is_debugging:
            import pdb

            print(message)
            pdb.post_mortem(error.__traceback__)

    def add_warning(self, message: Warning | str, category: type[Warning], file: str, line: int, *_: Value) -> None:
        """Replaces warnings.showwarning."""
        text = f"{file}:{line}: {category.__name__}: {message}"
        self.header["warnings"].append({"index": self.index, "message": text})

    def add_message(self, arrays: dict[str, Any]) -> None:
        """Appends the arrays that the current call has returned."""
        layout = tuple([(name, array.shape) for name, array in arrays.items()])
        if layout not in self.layout_indices:
            self.layout_indices[layout] = len(self.layout_indices)
            self.header["layouts"].append([{"name": name, "shape": shape} for name, shape in layout])
        self.header["layout_indices"].append(self.layout_indices[layout])
        self.arrays += [array.tobytes() for array in arrays.values()]


def convert_array(name: str, value: Value) -> Value:
    """Returns value as an array of doubles."""
    if type(value) is np.ndarray and value.dtype == np.float64:
        return value
    array = np.asarray(value.toarray() if hasattr(value, "toarray") else value)
    if array.dtype.kind not in "biuf":
        raise ScriptError(f"{name} must consist of real numbers, but has the type {array.dtype}")
    return array.astype(np.float64, copy=False)


def require_mapping(function: str, value: Value) -> Value:
    """Returns value if it maps names to values."""
    if not hasattr(value, "items"):
        raise ScriptError(f"{function} must return a dict, but returned a value of the type {type(value).__name__}")
    return value


def convert_metric(name: str, value: Value) -> float:
    """Returns the value of a metric, or NaN if it is None."""
    if value is None:
        return math.nan
    array = convert_array(f"the metric {name}", value)
    if array.size != 1:
        raise ScriptError(f"the metric {name} must be one number, but has the shape {array.shape}")
    if not math.isfinite(array.item()):
        raise ScriptError(f"the metric {name} is {array.item()}")
    return float(array.item())


def flatten_arrays(name: str, value: Value) -> Iterator[tuple[str, Any]]:
    """Yields the numeric parts of value, with their names."""
    if isinstance(value, (dict, tuple)):
        for key, part in value.items() if isinstance(value, dict) else enumerate(value):
            yield from flatten_arrays(f"{name}_{key}", part)
        return
    try:
        yield name, convert_array(name, value)
    except (ScriptError, ValueError):
        return


def simulate_replicates(
    module: ModuleType, request: Json, data: bytes, response: Response, seeds_globals: bool
) -> None:
    """Runs every method on each replicate. Each call adds its seconds and its metrics to the response."""
    cell = request["cell"]
    generator = BoundFunction(module, {"function": "generate_data", "arguments": {}}, cell, 0)
    if generator.is_variadic:
        generator = BoundFunction(module, {"function": "generate_data", "arguments": cell}, cell, 0)
    methods = [BoundFunction(module, call, cell, 1) for call in request["calls"]]
    scorers = [
        BoundFunction(module, {"function": "compute_metrics", "arguments": {}}, cell | call["arguments"], 2)
        for call in request["calls"]
    ]
    names = request["metrics"]
    rejects_other_metrics = request["rejects_other_metrics"]
    is_probing, is_dumping = request["action"] == "probe", request["action"] == "dump"
    failed_row = [0.0] * (1 + len(names))
    numbers = response.numbers
    isfinite = math.isfinite
    all_seeds = np.frombuffer(data, np.uint64).reshape(request["count"], 2 + len(methods), SEED_WORD_COUNT)
    for replicate, seeds in enumerate(all_seeds):
        response.index = replicate * len(methods)
        try:
            draw = generator.function(**generator.build_arguments(seeds[0], seeds_globals))
            if not isinstance(draw, (tuple, list)) or len(draw) != 2:
                raise ScriptError("generate_data must return two values: the observation and the truth")
        except (Exception, SystemExit) as error:
            for _ in methods:
                response.add_error(error)
                numbers += failed_row
                response.index += 1
            continue
        observation, truth = draw
        arrays: Json = {}
        for m, method in enumerate(methods):
            scorer = scorers[m]
            try:
                arguments = method.build_arguments(seeds[2 + m], seeds_globals)
                private_observation = copy_value(observation)
                start = perf_counter()
                estimate = method.function(private_observation, **arguments)
                row = [perf_counter() - start]
                if is_dumping:
                    arrays.update(flatten_arrays("estimate", estimate))
                scores = scorer.function(estimate, copy_value(truth), **scorer.build_arguments(seeds[1], seeds_globals))
                if type(scores) is not dict:
                    scores = dict(require_mapping("compute_metrics", scores).items())
                for name in names:
                    value = scores.get(name)
                    row.append(value if isinstance(value, float) and isfinite(value) else convert_metric(name, value))
                if is_probing:
                    response.header.setdefault("metrics", []).extend(map(str, scores))
                if rejects_other_metrics and list(scores) != names and not scores.keys() <= set(names):
                    raise ScriptError(request["other_metric_message"] + min(scores.keys() - set(names)))
                numbers += row
            except (Exception, SystemExit) as error:
                response.add_error(error)
                numbers += failed_row
            response.index += 1
        if is_dumping:
            arrays.update(flatten_arrays("observation", observation))
            arrays.update(flatten_arrays("truth", truth))
            response.add_message(arrays)


def read_messages(request: Json, data: bytes, offset: int) -> Iterator[Json]:
    """Yields the arrays of each call. A scalar is a Python number."""
    for layout_index, run in itertools.groupby(request["layout_indices"]):
        layout = request["layouts"][layout_index]
        record = np.dtype([(f["name"], "u1" if f["type"] == "byte" else "f8", tuple(f["shape"])) for f in layout])
        records = np.frombuffer(data, record, len(list(run)), offset)
        offset += records.nbytes
        names = [field["name"] for field in layout]
        for values in zip(*[convert_column(records[field["name"]], field["type"]) for field in layout]):
            yield dict(zip(names, values))


def convert_column(column: Value, kind: str) -> Value:
    """Returns an iterable over the values that one field has in several calls."""
    if kind == "byte":  # A product of two matrices of bytes would overflow.
        return (array.astype(np.float64) for array in column)
    column = column.astype(np.int64 if kind == "integer" else np.float64)
    return column.tolist() if column.ndim == 1 else column


def add_aliases(arrays: Json, prefix: str) -> Json:
    """Returns arrays, with those whose names start with prefix also under their names without it."""
    return arrays | {name[len(prefix) :]: array for name, array in arrays.items() if name.startswith(prefix)}


def apply_function(module: ModuleType, request: Json, data: bytes, response: Response, seeds_globals: bool) -> None:
    """Calls a method, a perturbation or a metric of a built-in experiment on each message."""
    action, (call,) = request["action"], request["calls"]
    bound = BoundFunction(module, call, request["cell"], 2 if action == "score" else 0)
    seeds = np.frombuffer(data, np.uint64, request["count"] * SEED_WORD_COUNT).reshape(-1, SEED_WORD_COUNT)
    for response.index, message in enumerate(read_messages(request, data, seeds.nbytes)):
        arguments = bound.build_arguments(seeds[response.index], seeds_globals)
        if action != "score":
            fields = message if bound.is_variadic else {name: message[name] for name in bound.names if name in message}
            arguments = {**arguments, **fields}
        if action == "perturb" and bound.names and bound.names[0] not in arguments:
            arguments[bound.names[0]] = message
        start = perf_counter()
        try:
            if action == "score":
                result = bound.function(add_aliases(message, "estimate_"), add_aliases(message, "true_"), **arguments)
                scores = require_mapping(call["function"], result)
                result = {
                    name: convert_metric(name, scores[name])
                    for name in request["metrics"]
                    if scores.get(name) is not None
                }
                if not scores.keys() >= set(request["metrics"]):
                    raise ScriptError(f"compute_metrics must return {request['metrics']}, but returned {list(scores)}")
            else:
                result = bound.function(**arguments)
            if action == "perturb" and not hasattr(result, "items"):
                data_name = max(message, key=lambda name: np.size(message[name]))
                result = message if result is None else {data_name: result}
            seconds = perf_counter() - start
            items = require_mapping(call["function"], result).items()
            response.add_message({name: convert_array(name, value) for name, value in items if value is not None})
            response.numbers.append(seconds)
        except (Exception, SystemExit) as error:
            response.add_error(error)
            response.add_message({})
            response.numbers.append(0.0)


def describe_script(module: ModuleType, path: str) -> list[Json]:
    """Returns the name, line and parameters of each function, with a package that it imports but that is missing."""
    import ast

    with open(path, "rb") as file:
        definitions = {node.name: node for node in ast.parse(file.read()).body if isinstance(node, ast.FunctionDef)}
    functions = []
    for name, function in vars(module).items():
        if (
            not callable(function)
            or name not in definitions
            and not name.startswith(("estimate_", "generate_", "compute_", "perturb_"))
        ):
            continue
        parameters, is_variadic = list_parameters(function)
        description = {"name": name, "parameters": parameters, "variadic": is_variadic}
        is_imported = getattr(function, "__module__", None) != module.__name__
        description["installed"] = is_imported and "-packages" in getattr(
            sys.modules.get(function.__module__), "__file__", ""
        )
        if name in definitions:
            description["line"] = definitions[name].lineno
            for node in definitions[name].body:
                packages = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
                packages += [node.module] if isinstance(node, ast.ImportFrom) and node.module else []
                for package in packages:
                    if importlib.util.find_spec(package.partition(".")[0]) is None:
                        description["load_error"] = {"line": node.lineno, "message": f"No module named {package!r}"}
        functions.append(description)
    return functions


def describe_load_error(error: BaseException, path: str) -> Json:
    """Returns the line of the script that caused error, and its message."""
    import traceback

    if isinstance(error, SyntaxError) and error.filename == path:
        return {"line": error.lineno or 0, "message": f"{type(error).__name__}: {error.msg}"}
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == path]
    return {"line": lines[-1] if lines else 0, "message": f"{type(error).__name__}: {error}"}


def list_software() -> dict[str, str]:
    """Returns the versions of Python and of the installed packages that are loaded."""
    versions = {"Python": sys.version.split()[0]}
    for name, module in list(sys.modules.items()):
        if "." not in name and name[0] != "_" and "-packages" in (getattr(module, "__file__", None) or ""):
            versions[name] = str(getattr(module, "__version__", "unknown"))
    return versions


def get_global_states() -> tuple[object, ...]:
    """Returns the states of the generators behind the functions of numpy.random and random."""
    state: Any = np.random.get_state()
    return (state[1].tobytes(), *state[2:], random.getstate())


class Driver:
    """Answers the requests of one worker."""

    def __init__(self, scratch_directory: str, path: str, is_debugging: bool) -> None:  # noqa: D107
        self.scratch_directory = scratch_directory
        self.path = path
        self.is_debugging = is_debugging
        self.module: ModuleType | None = None
        self.load_error: Json | None = None
        self.seeds_globals = False
        self.module_count = 0
        try:
            self.module = load_script(path)
        except (Exception, SystemExit) as error:
            self.load_error = describe_load_error(error, path)

    def compute_response(self, request: Json, data: bytes) -> Response:
        """Performs a request. Seeding the global generators is slow, so it starts only once a batch has used them."""
        response = Response(self.is_debugging)
        if self.module is None:
            response.header["load_error"] = self.load_error
            return response
        if request["action"] == "describe":
            response.header["functions"] = describe_script(self.module, self.path)
            return response
        perform = simulate_replicates if request["action"] in ("simulate", "probe", "dump") else apply_function
        warnings.showwarning = response.add_warning  # type: ignore[assignment]
        seeds_globals = self.seeds_globals or request["count"] == 1
        states = None if seeds_globals else get_global_states()
        perform(self.module, request, data, response, seeds_globals)
        if not seeds_globals and get_global_states() != states:
            self.seeds_globals = True
            return self.compute_response(request, data)
        return response

    def answer_request(self) -> None:
        """Reads the request's files, and writes those of the response."""
        with open(os.path.join(self.scratch_directory, "request.txt"), encoding="utf-8") as file:
            request = json.load(file)
        with open(os.path.join(self.scratch_directory, "request.bin"), "rb") as data_file:
            response = self.compute_response(request, data_file.read())
        if len(sys.modules) != self.module_count:
            self.module_count = len(sys.modules)
            response.header["software"] = list_software()
        with open(os.path.join(self.scratch_directory, "response.bin"), "wb") as output:
            if response.numbers:
                output.write(np.array(response.numbers, np.float64).tobytes())
            output.write(b"".join(response.arrays))
        with open(os.path.join(self.scratch_directory, "response.json"), "w", encoding="utf-8") as file:
            file.write(json.dumps(response.header))


def main() -> None:
    """Answers one request in the modes replay and debug, and otherwise one for each line of standard input."""
    scratch_directory, path, mode = sys.argv[1:]
    sys.argv = [path]
    if mode != "serve":
        Driver(scratch_directory, path, mode == "debug").answer_request()
        return
    # The script gets neither the requests on standard input nor a debugger, which would wait for input.
    requests = os.fdopen(os.dup(sys.stdin.fileno()), "rb", buffering=0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())
    os.environ["PYTHONBREAKPOINT"] = "0"
    marker_descriptor = os.dup(sys.stdout.fileno())
    driver = Driver(scratch_directory, path, is_debugging=False)
    while requests.read(1):
        driver.answer_request()
        os.write(marker_descriptor, DONE_MARKER)


if __name__ == "__main__":
    main()
