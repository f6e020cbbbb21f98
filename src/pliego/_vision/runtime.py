"""Running a network on ONNX Runtime: on which device, and from a graph that is built once."""

import hashlib
import logging
import os
import sys
import threading
from collections.abc import Mapping
from contextlib import redirect_stdout, suppress
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from numpy.typing import NDArray

from pliego._arrays import Floats
from pliego._disk import whole_file
from pliego._progress import Progress, Step, silent
from pliego._vision.weights import Weights, loading

# Its builds report to their maker unless this is set before the import.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime

onnxruntime.disable_telemetry_events()
onnxruntime.set_default_logger_severity(4)  # failures arrive as exceptions

_CPU, _CUDA, _APPLE = "CPUExecutionProvider", "CUDAExecutionProvider", "CoreMLExecutionProvider"
_OPTIONS = {_APPLE: {"ModelFormat": "MLProgram"}}
_FOR_APPLE = ("encoders.picture", "encoders.sight")  # Core ML needs inputs of a fixed size
_LEVELS = onnxruntime.GraphOptimizationLevel
_RECIPE = ("graph.py", "bert.py", "encoders.py", "decoder.py", "merging.py")
_BUILDING = threading.Lock()  # a build takes several hundred megabytes

_log = logging.getLogger(__name__)


class Network:
    """One graph, loaded on first use. A call keeps to its thread, and many may run at once.

    `builder` is a function of this package, by name: only a first build needs it imported.
    """

    def __init__(self, weights: Weights, builder: str, *, gpu: bool, exact: bool = False) -> None:
        self._weights, self._builder, self._gpu, self._exact = weights, builder, gpu, exact
        self._session: Any = None
        self._lock = threading.Lock()

    def __call__(self, inputs: Mapping[str, NDArray[Any]]) -> list[Floats]:
        return list(self.load().run(None, inputs))

    def shape(self, name: str) -> list[int]:
        return next(list(each.shape) for each in self.load().get_inputs() if each.name == name)

    def load(self, progress: Progress = silent) -> Any:
        with self._lock:
            if self._session is None:
                with loading(self._weights.file.parent):
                    self._session = self._on_gpu(progress) or self._open(_CPU, progress)
            return self._session

    def _on_gpu(self, progress: Progress) -> Any:
        wanted = (_CUDA, _APPLE) if self._builder in _FOR_APPLE else (_CUDA,)
        for provider in wanted if self._gpu else ():
            if _works(provider):
                try:
                    return self._open(provider, progress)
                except Exception as error:  # drivers fail in many ways, and the processor remains
                    _log.warning("The GPU cannot run %s: %s", self._builder, error)
        return None

    def _open(self, provider: str, progress: Progress) -> Any:
        """Optimising takes longer than the rest of loading, so eight-bit graphs are stored so."""
        eight_bit = provider == _CPU and not self._exact
        path = self._path(eight_bit)
        stored = partial(_session, str(path), provider, optimise=not eight_bit)
        with suppress(Exception):  # it is missing or damaged
            return stored()
        with _BUILDING:
            progress(Step("compile", 0, 1))
            graph: Any = self._build(eight_bit)
            with suppress(Exception):  # without a cache, each start takes some seconds longer
                _store(graph, path, optimised=eight_bit)
                graph = None  # a session would keep the bytes
            progress(Step("compile", 1, 1))
            return stored() if graph is None else _session(graph, provider, optimise=True)

    def _build(self, eight_bit: bool) -> bytes:
        from pliego._vision.graph import Graph

        module, function = self._builder.split(".")
        build = getattr(import_module(f"{__package__}.{module}"), function)
        return bytes(build(Graph(self._weights, eight_bit)))

    def _path(self, eight_bit: bool) -> Path:
        """Other weights, other code for the graph or another runtime make another name."""
        from huggingface_hub.constants import HF_ASSETS_CACHE

        file = self._weights.file
        status = file.stat()
        code = b"".join(Path(__file__).with_name(name).read_bytes() for name in _RECIPE)
        stamp = f"{status.st_size} {status.st_mtime_ns} {onnxruntime.__version__}"
        model = _digest(os.fsencode(file.absolute()))
        version = _digest(code + stamp.encode())
        name = f"{self._builder}-{'int8' if eight_bit else 'float32'}-{version}.onnx"
        return Path(HF_ASSETS_CACHE, "pliego", model, name)


def _store(graph: bytes, path: Path, *, optimised: bool) -> None:
    for outdated in path.parent.glob(f"{path.stem.rpartition('-')[0]}-*"):
        outdated.unlink()
    with whole_file(path, durable=True) as stream:
        stream.write(_optimised(graph, path.parent) if optimised else graph)


def _optimised(graph: bytes, folder: Path) -> bytes:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.graph_optimization_level = _LEVELS.ORT_ENABLE_EXTENDED  # the same on any processor
    with TemporaryDirectory(dir=folder) as scratch:
        options.optimized_model_filepath = str(file := Path(scratch, "graph.onnx"))
        onnxruntime.InferenceSession(graph, options, [_CPU], enable_fallback=False)
        return file.read_bytes()


def _session(graph: str | bytes, provider: str, *, optimise: bool) -> Any:
    options = onnxruntime.SessionOptions()
    if not optimise:
        options.graph_optimization_level = _LEVELS.ORT_DISABLE_ALL
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False
    providers = dict.fromkeys((provider, _CPU))
    return onnxruntime.InferenceSession(
        graph,
        options,
        [(name, _OPTIONS.get(name, {})) for name in providers],
        enable_fallback=False,
    )


@cache
def _works(provider: str) -> bool:
    """A provider can be installed and still lack its driver or its card."""
    if provider not in onnxruntime.get_available_providers():
        return False
    from onnxruntime.datasets import get_example

    with suppress(Exception), redirect_stdout(sys.stderr):  # it reports with print
        if provider == _CUDA:
            onnxruntime.preload_dlls()
        trial = _session(get_example("sigmoid.onnx"), provider, optimise=True)
        if provider in trial.get_providers():
            return True
    _log.warning("%s is installed but does not start. The processor does its work.", provider)
    return False


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]
