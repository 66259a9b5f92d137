"""A network's `encode` and `step` as functions of named tensors, which both runtimes run."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from keras import ops

from webapp.inference.alignment import aligning_layers
from webapp.inference.runtime import INTEGER_INPUTS, Floats
from webapp.models.layers import HIDDEN, KeysValues, Tensor, as_float
from webapp.models.recurrent import CharLstm, RecurrentNetwork
from webapp.models.transformer import Decoder, Transformer
from webapp.store.manifest import Manifest

Tensors = dict[str, Tensor]
Shape = tuple[int | None, ...]

FEWEST_OFFERS = 16


class Offers(NamedTuple):
    """Each beam's likeliest next tokens, best first, [B, K, N]. A banned one has no probability."""

    tokens: Tensor
    probabilities: Tensor


OutputLayer = Callable[[Tensor, Tensor], Offers]


def offer_count(manifest: Manifest) -> int:
    wanted = max(FEWEST_OFFERS, 2 * manifest.decoding.beam_size)
    return min(wanted, manifest.require_transformer().target_vocabulary_size)


def ban_bias(manifest: Manifest) -> Floats:
    bias = np.zeros(manifest.require_transformer().target_vocabulary_size, np.float32)
    bias[list(manifest.tokenizer.banned_ids)] = HIDDEN
    return bias


def exact_offers(decoder: Decoder, manifest: Manifest, state: Tensor, _copyable: Tensor) -> Offers:
    """From the whole vocabulary."""
    scores = ops.log_softmax(decoder.logits(state)) + ban_bias(manifest)
    best, tokens = ops.top_k(scores, offer_count(manifest))
    return Offers(tokens, ops.exp(best))


def encode(network: Transformer, **inputs: Tensor) -> Tensors:
    memory = network.encode(inputs["source"], inputs["positions"])
    return {"memory": join_heads(chain(*memory))}


def step(network: Transformer, output_layer: OutputLayer, **inputs: Tensor) -> Tensors:
    def pairs(name: str) -> list[KeysValues]:
        layers = range(network.config.decoder_layers)
        return [(inputs[f"{name}_{2 * at}"], inputs[f"{name}_{2 * at + 1}"]) for at in layers]

    state, written, attention = network.step(
        inputs["tokens"],
        inputs["positions"],
        pairs("past"),
        inputs["visible"],
        inputs["distances"],
        pairs("memory"),
        inputs["source_mask"],
    )
    offers = output_layer(state, inputs["copyable"])
    return {
        "offers": offers.tokens,
        "probabilities": offers.probabilities,
        "written": join_heads(chain(*written)),
        "attention": ops.sum(join_heads(attention[: aligning_layers(network.config)]), axis=1),
    }


def join_heads(tensors: Iterable[Tensor]) -> Tensor:
    return as_float(ops.concatenate(list(tensors), axis=1))


def trace(function: Callable[..., Tensors], **shapes: Shape) -> Any:
    import tensorflow as tf

    specs = {
        name: tf.TensorSpec(shape, "int32" if name in INTEGER_INPUTS else "float32", name)
        for name, shape in shapes.items()
    }
    graph = tf.function(lambda **inputs: function(**inputs), autograph=False)
    return graph.get_concrete_function(**specs)


def traced(
    network: Transformer, output_layer: OutputLayer, beams: int, strip: int | None = None
) -> dict[str, Any]:
    """Both as TensorFlow graphs, which serve every length and batch size.

    With a `strip`, W, cached values are [B, H, D / W, P, W], for a network that expects that.
    """
    config = network.config
    keys = (None, config.num_heads, None, config.head_dim)
    values = (None, config.num_heads, config.head_dim // strip, None, strip) if strip else keys
    caches = {
        f"{name}_{index}": values if index % 2 else keys
        for name in ("past", "memory")
        for index in range(2 * config.decoder_layers)
    }
    return {
        "encode": trace(partial(encode, network), source=(1, None), positions=(1, None)),
        "step": trace(
            partial(step, network, output_layer),
            tokens=(None, beams),
            positions=(None, 1),
            visible=(None, beams, None),
            distances=(None, 1, None),
            source_mask=(None, None),
            copyable=(None, None),
            **caches,
        ),
    }


def recurrent_functions(network: RecurrentNetwork) -> dict[str, Callable[..., Tensors]]:
    return {"encode": lambda source: {"state": network.encode(source)}, "step": network.step}


def traced_recurrent(network: RecurrentNetwork) -> dict[str, Any]:
    """For one sentence at a time."""
    functions = recurrent_functions(network)
    token = {"token": (1,)} if isinstance(network, CharLstm) else {}
    return {
        "encode": trace(functions["encode"], source=(1, network.config.source_length)),
        "step": trace(functions["step"], state=(1, network.state_size), **token),
    }
