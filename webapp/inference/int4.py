"""Put one matrix of a converted graph in int4, which the converter cannot be asked to do."""

from typing import Any

import numpy as np
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.tools import flatbuffer_utils
from numpy.typing import NDArray

from webapp.inference.runtime import Floats

LARGEST = 7
# With so few levels it pays to clip a row's extremes. These shares of the largest are tried.
CLIPS = (1.0, 0.9, 0.8, 0.7, 0.6, 0.5)


def with_matrix_in_int4(graph: bytes, matrix: Floats) -> bytes:
    """Found by its values: one that the converter has merged with a factor must stay as it is."""
    model = flatbuffer_utils.read_model_from_bytearray(graph)
    (main,) = model.subgraphs
    for tensor in main.tensors:
        buffer = model.buffers[tensor.buffer]
        if holds(tensor, buffer.data, matrix):
            whole, scales = to_int4(matrix)
            nibbles = whole.view(np.uint8).ravel() & 0xF
            buffer.data = nibbles[::2] | nibbles[1::2] << 4
            tensor.type = schema.TensorType.INT4
            tensor.quantization.scale = scales.ravel()
    return bytes(flatbuffer_utils.convert_object_to_bytearray(model))


def holds(tensor: Any, stored: NDArray[np.uint8] | None, matrix: Floats) -> bool:
    if stored is None or tensor.type != schema.TensorType.INT8:
        return False
    if tuple(tensor.shape) != matrix.shape or tensor.quantization.scale is None:
        return False
    scales = tensor.quantization.scale[:, None]
    errors = stored.view(np.int8).reshape(matrix.shape) * scales - matrix
    return len(scales) == len(matrix) and bool((np.abs(errors) <= scales).all())


def to_int4(matrix: Floats) -> tuple[NDArray[np.int8], Floats]:
    """With the scale for each row that loses least."""

    def rounded(scales: Floats) -> NDArray[np.int8]:
        return np.array(np.rint(matrix / scales).clip(-LARGEST - 1, LARGEST), np.int8)

    widest = np.maximum(np.abs(matrix).max(axis=1, keepdims=True) / LARGEST, 1e-30)
    tried = [widest * clip for clip in CLIPS]
    losses = [np.square(rounded(it) * it - matrix).sum(axis=1, keepdims=True) for it in tried]
    scales = np.choose(np.argmin(losses, axis=0), tried)
    return rounded(scales), scales
