"""Convert a model's Keras network to LiteRT: a Transformer in int8, a recurrent one in float.

`compiling` runs this as a child process, so that a server never holds TensorFlow.
"""

import math
import os
import sys
import threading
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

import tensorflow as tf

from webapp.inference import graphs
from webapp.inference.int4 import with_matrix_in_int4
from webapp.inference.processor import has_only_avx2
from webapp.inference.shortlist import Shortlist
from webapp.inference.tables import Int8Table, gather_floats
from webapp.models.layers import Tensor
from webapp.store.folder import ModelContents, StoredModel
from webapp.store.manifest import ModelError, read_manifest
from webapp.store.network import build_network, build_recurrent_network

# The width of XNNPACK's float kernel.
AVX2_COLUMNS = 16


def convert(model: ModelContents, *, for_avx2: bool) -> dict[str, bytes]:
    """The number of beams is fixed, since XNNPACK takes only reshapes with one open size.

    A graph runs on any processor: `for_avx2` only suits it to those kernels.
    """
    network, manifest = build_network(model), model.manifest
    for stack in (network.encoder, network.decoder):
        stack.embedding.__dict__["look_up"] = Int8Table(stack.embedding.table.numpy()).look_up
        if (relative := stack.relative) is not None:
            table = relative.table.numpy()[relative.buckets]
            relative.__dict__["look_up"] = partial(gather_floats, table)
    strip = math.gcd(AVX2_COLUMNS, network.config.head_dim) if for_avx2 else None
    if for_avx2:
        for attention in (*network.decoder.self_attention, *network.decoder.cross_attention):
            attention.__dict__.update(score_cached=score_with_keys_first, mix_cached=mix_strips)
    shortlist = Shortlist(network.decoder, manifest, model.tokenizer.copy_only.ids)
    functions = graphs.traced(network, shortlist, manifest.decoding.beam_size, strip)
    converted = to_litert(functions, [tf.lite.Optimize.DEFAULT])
    if for_avx2:
        converted["step"] = with_matrix_in_int4(converted["step"], shortlist.rough_matrix)
    return converted


def score_with_keys_first(queries: Tensor, keys: Tensor, bias: Tensor) -> Tensor:
    """XNNPACK repacks a product's right side at every step, so the few queries go there.

    With the bias added in between, the converter cannot turn the product round again.
    """
    swap = tf.linalg.matrix_transpose
    return swap(tf.matmul(keys, queries, transpose_b=True) + swap(bias) * tf.ones(queries.shape[2]))


def mix_strips(weights: Tensor, values: Tensor) -> Tensor:
    """Values in strips as wide as its kernel are repacked in the order that they lie in memory."""
    _, heads, strips, _, width = values.shape
    mixed = tf.transpose(tf.matmul(tf.expand_dims(weights, 2), values), (0, 1, 3, 2, 4))
    return tf.reshape(mixed, (-1, heads, weights.shape[2], strips * width))


def to_litert(functions: Mapping[str, Any], optimizations: list[Any]) -> dict[str, bytes]:
    converted = {}
    for name, function in functions.items():
        owner = tf.Module()
        owner.captured = list(function.variables)
        converter = tf.lite.TFLiteConverter.from_concrete_functions([function], owner)
        converter.optimizations = optimizations
        converted[name] = converter.convert()
    return converted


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
            converted = to_litert(graphs.traced_recurrent(recurrent), [])
        else:
            converted = convert(model.read(), for_avx2=has_only_avx2())
    except ModelError as error:
        sys.exit(str(error))
    for name, graph in converted.items():
        (output_folder / f"{name}.tflite").write_bytes(graph)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
