"""Convert a model's Keras network to LiteRT: a Transformer in int8, a recurrent one in float.

`compiling` runs this as a child process, so that a server never holds TensorFlow.
"""

import os
import sys
import threading
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf

from webapp.inference import graphs
from webapp.inference.runtime import Floats
from webapp.models.layers import Tensor
from webapp.models.transformer import Transformer
from webapp.store.folder import StoredModel
from webapp.store.manifest import ModelError, read_manifest
from webapp.store.network import build_network, build_recurrent_network
from webapp.store.weights import quantize


def convert(network: Transformer, beams: int, folder: Path) -> None:
    """The number of beams is fixed, since XNNPACK takes only reshapes with one open size."""
    for stack in (network.encoder, network.decoder):
        stack.embedding.__dict__["look_up"] = int8_look_up(stack.embedding.table.numpy())
        if (relative := stack.relative) is not None:
            table = relative.table.numpy()[relative.buckets]
            relative.__dict__["look_up"] = partial(gather_floats, table)
    write_graphs(graphs.traced(network, beams), folder, [tf.lite.Optimize.DEFAULT])


def write_graphs(functions: Mapping[str, Any], folder: Path, optimizations: list[Any]) -> None:
    for name, function in functions.items():
        owner = tf.Module()
        owner.captured = list(function.variables)
        converter = tf.lite.TFLiteConverter.from_concrete_functions([function], owner)
        converter.optimizations = optimizations
        (folder / f"{name}.tflite").write_bytes(converter.convert())


def int8_look_up(table: Floats) -> Callable[[Tensor], Tensor]:
    """With a scale for each row, as the weights are stored."""
    whole, scales = quantize(table)
    return lambda rows: tf.cast(tf.gather(whole, rows), tf.float32) * gather_floats(scales, rows)


def gather_floats(table: Floats, rows: Tensor) -> Tensor:
    """As bits, because the converter would round a table of floats with one scale for all."""
    return tf.bitcast(tf.gather(table.view(np.int32), rows), tf.float32)


def exit_with_parent() -> None:
    """The parent holds the other end of standard input, however it ends."""
    os.read(0, 1)
    os._exit(1)


def main(model_folder: Path, output_folder: Path) -> None:
    threading.Thread(target=exit_with_parent, daemon=True).start()
    try:
        model = StoredModel(model_folder, read_manifest(model_folder))
        if model.manifest.is_classic:
            recurrent = build_recurrent_network(model.read())
            write_graphs(graphs.traced_recurrent(recurrent), output_folder, [])
        else:
            convert(build_network(model.read()), model.manifest.decoding.beam_size, output_folder)
    except ModelError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
