"""Run a converted network, with no TensorFlow."""

import ctypes
import mmap
import os
import re
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from io import FileIO
from pathlib import Path
from typing import Any

from ai_edge_litert.interpreter import Interpreter
from numpy.typing import NDArray

from webapp.inference.runtime import Floats, Integers, Shapes, StepOutputs, encoder_inputs

BANNER = re.compile(
    rb"INFO: Created TensorFlow Lite XNNPACK delegate for CPU\.\n"
    rb"|WARNING: Read-only tensor .* has an unaligned buffer .*\n"
)
LIBC = ctypes.CDLL(None)
OPENING = threading.Lock()
os.register_at_fork(
    before=OPENING.acquire, after_in_parent=OPENING.release, after_in_child=OPENING.release
)


class Graph:
    """One converted function, whose inputs and outputs are used in place."""

    def __init__(self, path: Path, threads: int) -> None:
        with OPENING, without_banner():
            # Only its own mapping: another graph's addresses may be freed and used again.
            others = mappings_of(path)
            self.interpreter = Interpreter(model_path=str(path), num_threads=threads)
            self._mappings = mappings_of(path) - others
            self.interpreter.allocate_tensors()
        self.release_pages()
        signature = self.interpreter.get_signature_runner()
        self._outputs = list(signature.get_output_details())
        details = signature.get_input_details() | signature.get_output_details()
        self.first_shapes = {name: tensor["shape"].tolist() for name, tensor in details.items()}
        self._indices = {name: tensor["index"] for name, tensor in details.items()}
        self._views = {name: self.interpreter.tensor(at) for name, at in self._indices.items()}

    def __getitem__(self, name: str) -> NDArray[Any]:
        view: NDArray[Any] = self._views[name]()
        return view

    def __call__(self, **inputs: NDArray[Any]) -> dict[str, NDArray[Any]]:
        """Run it on inputs of its present shapes, and give copies of the outputs."""
        for name, array in inputs.items():
            self[name][:] = array
        self.interpreter.invoke()
        return {name: self[name].copy() for name in self._outputs}

    def resize(self, shapes: Shapes) -> None:
        for name, shape in shapes.items():
            self.interpreter.resize_tensor_input(self._indices[name], shape)
        self.interpreter.allocate_tensors()

    def release_pages(self) -> None:
        """Give back the file's pages, which return by themselves if they are read again.

        XNNPACK has repacked the matrices, so only a few rows of the embeddings ever will be.
        """
        for start, end in self._mappings:
            LIBC.madvise(ctypes.c_void_p(start), ctypes.c_size_t(end - start), mmap.MADV_DONTNEED)


class LiteRTRuntime:
    def __init__(self, folder: Path, threads: int) -> None:
        self._encoder = Graph(folder / "encode.tflite", threads)
        self._decoder = Graph(folder / "step.tflite", threads)
        self._strips = {
            name: (shape[2], shape[4])
            for name, shape in self._decoder.first_shapes.items()
            if len(shape) == 5
        }
        """How many, and how wide, for each cache that the graph takes in strips."""

    def encode(self, source: Integers) -> Floats:
        inputs = encoder_inputs(source)
        self._encoder.resize({name: array.shape for name, array in inputs.items()})
        for name, array in inputs.items():
            self._encoder[name][:] = array
        self._encoder.interpreter.invoke()
        self._encoder.release_pages()
        memory: Floats = self._encoder["memory"][0]
        return memory

    def resize(self, shapes: Shapes) -> None:
        in_strips = {
            name: (*shapes[name][:2], count, shapes[name][2], width)
            for name, (count, width) in self._strips.items()
        }
        self._decoder.resize({**shapes, **in_strips})

    def input(self, name: str) -> NDArray[Any]:
        view = self._decoder[name]
        return view.swapaxes(2, 3) if name in self._strips else view

    def step(self) -> StepOutputs:
        self._decoder.interpreter.invoke()
        return StepOutputs(*(self._decoder[name] for name in StepOutputs._fields))


def open_graphs(folder: Path) -> dict[str, Graph]:
    return {name: Graph(folder / f"{name}.tflite", threads=1) for name in ("encode", "step")}


@contextmanager
def without_banner() -> Iterator[None]:
    """LiteRT has no switch for these harmless lines. All else on standard error is passed on."""
    reader, writer = os.pipe()
    os.set_blocking(reader, False)
    with FileIO(reader) as held, FileIO(writer, "w"), FileIO(os.dup(2), "w") as real:
        os.dup2(writer, 2)
        try:
            yield
        finally:
            os.dup2(real.fileno(), 2)
            real.write(BANNER.sub(b"", held.read() or b""))


def mappings_of(path: Path) -> set[tuple[int, int]]:
    """Where the file is mapped, read-only, in this process."""
    if sys.platform != "linux":
        return set()
    name = b" " + bytes(path.resolve())
    lines = Path("/proc/self/maps").read_bytes().splitlines()
    ranges = [line.split()[0].split(b"-") for line in lines if line.endswith(name)]
    return {(int(start, 16), int(end, 16)) for start, end in ranges}
