"""Weights as safetensors files, with matrices in int8 and one scale a row."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load, load_file, save

Weights: TypeAlias = dict[str, NDArray[np.float32]]

SUFFIX = ".safetensors"
ROW_SCALES = ":row_scales"
HALVES = ("encoder", "decoder")
# Smaller matrices, such as T5's position biases, cost little and are sensitive to rounding.
SMALLEST_QUANTIZED = 4096


def quantize(matrix: NDArray[np.float32]) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    scales = np.maximum(np.abs(matrix).max(axis=1, keepdims=True) / np.float32(127), 1e-30)
    # With its low bits clear, 127 times a scale is exact: frozen weights save to the same bytes.
    scales = (scales.view(np.uint32) & np.uint32(0xFFFFFF00)).view(np.float32)
    return np.rint(matrix / scales).astype(np.int8), scales


def weight_files(weights: Mapping[str, NDArray[np.float32]]) -> dict[str, bytes]:
    """A file for each half, so that version control keeps an unchanged half once."""
    files = {}
    for half in HALVES:
        tensors: dict[str, NDArray[np.generic]] = {}
        for name, array in weights.items():
            if not name.startswith(half):
                continue
            tensors[name] = array = np.ascontiguousarray(array, np.float32)
            if array.ndim == 2 and array.size >= SMALLEST_QUANTIZED:
                tensors[name], tensors[name + ROW_SCALES] = quantize(array)
        files[half + SUFFIX] = save(tensors)
    return files


def read_weights(paths: Iterable[Path]) -> Weights:
    return _as_floats({name: array for path in paths for name, array in load_file(path).items()})


def as_stored(weights: Weights) -> Weights:
    """Rounded as they will be read back."""
    files = weight_files(weights).values()
    return _as_floats({name: array for file in files for name, array in load(file).items()})


def _as_floats(tensors: Mapping[str, NDArray[Any]]) -> Weights:
    return {
        name: array.astype(np.float32) * tensors.get(name + ROW_SCALES, np.float32(1))
        for name, array in tensors.items()
        if not name.endswith(ROW_SCALES)
    }
