"""Run a converted network in int8, with no TensorFlow."""

from pathlib import Path
from typing import Any

from ai_edge_litert.interpreter import Interpreter
from numpy.typing import NDArray

from webapp.inference.runtime import Floats, Integers, Shapes, StepOutputs, encoder_inputs


class Graph:
    """One converted function, whose inputs and outputs are used in place."""

    def __init__(self, path: Path, threads: int) -> None:
        self.interpreter = Interpreter(model_path=str(path), num_threads=threads)
        self.interpreter.allocate_tensors()
        signature = self.interpreter.get_signature_runner()
        details = signature.get_input_details() | signature.get_output_details()
        self._indices = {name: tensor["index"] for name, tensor in details.items()}
        self._views = {name: self.interpreter.tensor(at) for name, at in self._indices.items()}

    def __getitem__(self, name: str) -> NDArray[Any]:
        view: NDArray[Any] = self._views[name]()
        return view

    def resize(self, shapes: Shapes) -> None:
        for name, shape in shapes.items():
            self.interpreter.resize_tensor_input(self._indices[name], shape)
        self.interpreter.allocate_tensors()


class LiteRTRuntime:
    def __init__(self, folder: Path, threads: int) -> None:
        self._encoder = Graph(folder / "encode.tflite", threads)
        self._decoder = Graph(folder / "step.tflite", threads)

    def encode(self, source: Integers) -> Floats:
        inputs = encoder_inputs(source)
        self._encoder.resize({name: array.shape for name, array in inputs.items()})
        for name, array in inputs.items():
            self._encoder[name][:] = array
        self._encoder.interpreter.invoke()
        memory: Floats = self._encoder["memory"][0].copy()
        return memory

    def resize(self, shapes: Shapes) -> None:
        self._decoder.resize(shapes)

    def input(self, name: str) -> NDArray[Any]:
        return self._decoder[name]

    def step(self) -> StepOutputs:
        self._decoder.interpreter.invoke()
        return StepOutputs(*(self._decoder[name] for name in StepOutputs._fields))
