"""Run the Keras network itself, in float, on whatever device Keras uses."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import keras
import numpy as np
from numpy.typing import NDArray

from webapp.inference import graphs
from webapp.inference.recurrent import Function
from webapp.inference.runtime import (
    INTEGER_INPUTS,
    Floats,
    Integers,
    Shapes,
    StepOutputs,
    encoder_inputs,
)
from webapp.models.recurrent import RecurrentNetwork
from webapp.models.transformer import Transformer
from webapp.store.manifest import Manifest


class KerasRuntime:
    def __init__(self, network: Transformer, manifest: Manifest) -> None:
        output_layer = partial(graphs.exact_offers, network.decoder, manifest)
        self._inputs: dict[str, NDArray[Any]] = {}
        self._functions: dict[str, Callable[..., graphs.Tensors]]
        if keras.backend.backend() == "tensorflow":
            self._functions = graphs.traced(network, output_layer, manifest.decoding.beam_size)
        else:
            self._functions = {
                "encode": partial(graphs.encode, network),
                "step": partial(graphs.step, network, output_layer),
            }

    def encode(self, source: Integers) -> Floats:
        memory: Floats = self._run("encode", encoder_inputs(source))["memory"][0]
        return memory

    def resize(self, shapes: Shapes) -> None:
        self._inputs = {
            name: np.empty(shape, np.int32 if name in INTEGER_INPUTS else np.float32)
            for name, shape in shapes.items()
        }

    def input(self, name: str) -> NDArray[Any]:
        return self._inputs[name]

    def step(self) -> StepOutputs:
        return StepOutputs(**self._run("step", self._inputs))

    def _run(self, function: str, inputs: dict[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
        return on_arrays(self._functions[function], **inputs)


def on_arrays(
    function: Callable[..., graphs.Tensors], **inputs: NDArray[Any]
) -> dict[str, NDArray[Any]]:
    outputs = function(**{name: keras.ops.convert_to_tensor(it) for name, it in inputs.items()})
    return {name: np.array(keras.ops.convert_to_numpy(it)) for name, it in outputs.items()}


def recurrent_functions(network: RecurrentNetwork) -> dict[str, Function]:
    can_trace = keras.backend.backend() == "tensorflow"
    functions = (graphs.traced_recurrent if can_trace else graphs.recurrent_functions)(network)
    return {name: partial(on_arrays, function) for name, function in functions.items()}


def limit_threads(count: int) -> None:
    """TensorFlow takes this only before it first runs, and else keeps the threads that it has."""
    if keras.backend.backend() == "tensorflow":
        import tensorflow as tf

        with suppress(RuntimeError):
            tf.config.threading.set_intra_op_parallelism_threads(count)
