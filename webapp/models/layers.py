"""The Transformer's building blocks.

Shapes: B sentences, Q queries, S keys, H heads, D head size, C hidden size. A layer's name is its
full dotted path, which makes a variable's path its key in the weights file. Matrix products run in
the compute type; the residual stream, norms and softmax stay in float32.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, TypeAlias

import keras
import numpy as np
from keras import ops

from webapp.models.config import TransformerConfig

Tensor: TypeAlias = Any
KeysValues: TypeAlias = tuple[Tensor, Tensor]

HIDDEN = -1e9

ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "relu": ops.relu,
    "gelu": partial(ops.gelu, approximate=False),
    "gelu_tanh": partial(ops.gelu, approximate=True),
    "swish": ops.silu,
}


def as_float(tensor: Tensor) -> Tensor:
    return ops.cast(tensor, "float32")


def mask_to_bias(visible: Tensor) -> Tensor:
    return (1.0 - as_float(visible)) * HIDDEN


def leading_shape(tensor: Tensor) -> tuple[Any, Any]:
    """B and Q for a reshape, as constants where a compiled graph leaves just one of them open."""
    sentences, queries = tensor.shape[:2]
    if queries is None and sentences is not None:
        return sentences, -1
    return -1, ops.shape(tensor)[1]


def project(inputs: Tensor, kernel: Tensor, compute_dtype: str) -> Tensor:
    """[B, Q, in] by [out, in], as one flat product: its gradient is far cheaper than a batch's."""
    outputs, width = kernel.shape
    rows = ops.cast(ops.reshape(inputs, (-1, width)), compute_dtype)
    product = ops.einsum("ni,oi->no", rows, ops.cast(kernel, compute_dtype))
    return ops.reshape(product, (*leading_shape(inputs), outputs))


class Slots(NamedTuple):
    """The keys that a decoding step attends to."""

    bias: Tensor  # [B, H, Q, S]
    used: Tensor  # [B, 1, S, 1], 0 for padding

    def total(self, weights: Tensor) -> Tensor:
        """A product adds in order, where softmax's own sum rounds differently for each length.

        Int8 magnifies that last bit, and a sentence's wording would depend on its batch.
        """
        return ops.matmul(weights, self.used)


class Block(keras.Layer):
    """A layer that makes its weights at once and does its own casting."""

    def __init__(self, name: str) -> None:
        super().__init__(name=name, autocast=False)
        self.built = True

    def parameter(self, name: str, shape: tuple[int, ...], initializer: str = "zeros") -> Tensor:
        return self.add_weight(name=name, shape=shape, initializer=initializer, autocast=False)


class Linear(Block):
    def __init__(self, name: str, inputs: int, outputs: int, use_bias: bool) -> None:
        super().__init__(name)
        self.kernel = self.parameter("kernel", (outputs, inputs))
        self.bias = self.parameter("bias", (outputs,)) if use_bias else None

    def call(self, inputs: Tensor) -> Tensor:
        outputs = project(inputs, self.kernel, self.compute_dtype)
        return outputs if self.bias is None else outputs + ops.cast(self.bias, self.compute_dtype)


class Embedding(Block):
    def __init__(self, name: str, rows: int, config: TransformerConfig) -> None:
        super().__init__(name)
        self.config = config
        self.table = self.parameter("table", (rows, config.hidden_dim))

    def look_up(self, tokens: Tensor) -> Tensor:
        return ops.take(self.table, tokens, axis=0)

    def call(self, tokens: Tensor, positions: Tensor) -> Tensor:
        vectors = self.look_up(tokens) * self.config.embedding_scale
        if self.config.family == "t5":
            return vectors
        half = self.config.hidden_dim // 2
        frequencies = (10000.0 ** (-np.arange(half) / half)).astype("float32")
        angles = ops.expand_dims(as_float(positions), -1) * frequencies
        return vectors + ops.concatenate([ops.sin(angles), ops.cos(angles)], axis=-1)


class Norm(Block):
    """RMS norm for T5, layer norm for Marian."""

    def __init__(self, name: str, config: TransformerConfig) -> None:
        super().__init__(name)
        self.epsilon = config.norm_epsilon
        self.scale = self.parameter("scale", (config.hidden_dim,), "ones")
        centred = config.family == "marian"
        self.bias = self.parameter("bias", (config.hidden_dim,)) if centred else None

    def call(self, hidden: Tensor) -> Tensor:
        if self.bias is not None:
            hidden = hidden - ops.mean(hidden, axis=-1, keepdims=True)
        variance = ops.mean(hidden * hidden, axis=-1, keepdims=True)
        hidden = hidden * ops.rsqrt(variance + self.epsilon) * self.scale
        return hidden if self.bias is None else hidden + self.bias


class RelativePositions(Block):
    """T5's attention bias: a learnt value for each head and bucket of distances."""

    def __init__(self, name: str, config: TransformerConfig, bidirectional: bool) -> None:
        super().__init__(name)
        self.reach = config.relative_max_distance
        self.table = self.parameter("table", (config.relative_buckets, config.num_heads))
        self.buckets = distance_buckets(config.relative_buckets, self.reach, bidirectional)

    def call(self, distances: Tensor) -> Tensor:
        """Key position less query position, [B, Q, S], to a bias [B, H, Q, S]."""
        rows = ops.clip(distances, -self.reach, self.reach) + self.reach
        return ops.transpose(self.look_up(rows), (0, 3, 1, 2))

    def look_up(self, rows: Tensor) -> Tensor:
        return ops.take(ops.take(self.table, self.buckets, axis=0), rows, axis=0)


def distance_buckets(count: int, reach: int, bidirectional: bool) -> Tensor:
    """The bucket of each distance from -reach to reach: exact when near, logarithmic when far."""
    signed = np.arange(-reach, reach + 1)
    if bidirectional:
        count //= 2
        side, distance = (signed > 0) * count, np.abs(signed)
    else:
        side, distance = np.zeros_like(signed), np.maximum(-signed, 0)
    exact = count // 2
    ratio = np.log(np.maximum(distance, exact) / exact) / np.log(reach / exact)
    far = np.minimum(exact + (ratio * (count - exact) + 1e-9).astype(int), count - 1)
    return (side + np.where(distance < exact, distance, far)).astype("int32")


class Residual(Block):
    """A sublayer whose norm comes before it (T5) or after the residual sum (Marian)."""

    def __init__(self, name: str, config: TransformerConfig) -> None:
        super().__init__(name)
        self.config = config
        self.norm = Norm(f"{name}.norm", config)

    def linear(self, name: str, inputs: int, outputs: int) -> Linear:
        return Linear(f"{self.name}.{name}", inputs, outputs, self.config.family == "marian")

    def enter(self, hidden: Tensor) -> Tensor:
        inputs = self.norm(hidden) if self.config.family == "t5" else hidden
        return ops.cast(inputs, self.compute_dtype)

    def leave(self, hidden: Tensor, update: Tensor) -> Tensor:
        hidden = hidden + as_float(update)
        return hidden if self.config.family == "t5" else self.norm(hidden)


class FeedForward(Residual):
    def __init__(self, name: str, config: TransformerConfig) -> None:
        super().__init__(name, config)
        narrow, wide = config.hidden_dim, config.intermediate_dim
        self.expand = self.linear("expand", narrow, wide)
        self.gate = self.linear("gate", narrow, wide) if config.gated else None
        self.contract = self.linear("contract", wide, narrow)

    def call(self, hidden: Tensor) -> Tensor:
        inputs = self.enter(hidden)
        wide = ACTIVATIONS[self.config.activation](self.expand(inputs))
        if self.gate is not None:
            wide = wide * self.gate(inputs)
        return self.leave(hidden, self.contract(wide))


class Attention(Residual):
    def __init__(self, name: str, config: TransformerConfig) -> None:
        super().__init__(name, config)
        self.inner_dim = config.num_heads * config.head_dim
        self.query = self.linear("query", config.hidden_dim, self.inner_dim)
        self.key = self.linear("key", config.hidden_dim, self.inner_dim)
        self.value = self.linear("value", config.hidden_dim, self.inner_dim)
        self.merge = self.linear("merge", self.inner_dim, config.hidden_dim)

    def keys_values(self, inputs: Tensor) -> KeysValues:
        return self._split_heads(self.key(inputs)), self._split_heads(self.value(inputs))

    def call(
        self, hidden: Tensor, bias: Tensor, memory: KeysValues | None = None
    ) -> tuple[Tensor, Tensor]:
        """Attend to `memory`, or to `hidden` itself. Also gives the weights, [B, H, Q, S]."""
        inputs = self.enter(hidden)
        keys, values = memory or self.keys_values(inputs)
        scores = ops.einsum("bhqd,bhsd->bhqs", self._queries(inputs), keys)
        weights = ops.softmax(as_float(scores) + bias)
        context = ops.matmul(ops.cast(weights, self.compute_dtype), values)
        return self._finish(hidden, context), weights

    def step(
        self, hidden: Tensor, past: KeysValues, slots: Slots, own_bias: Tensor
    ) -> tuple[Tensor, KeysValues]:
        """Each query attends to the past and to itself.

        The new key and value are scored apart and returned, so the cache is never copied.
        """
        inputs = self.enter(hidden)
        queries = self._queries(inputs)
        keys, values = self.keys_values(inputs)
        scores = self.score_cached(queries, past[0], slots.bias)
        own_score = ops.sum(queries * keys, axis=-1, keepdims=True) + own_bias
        peak = ops.maximum(ops.max(scores, axis=-1, keepdims=True), own_score)
        weights, own_weight = ops.exp(scores - peak), ops.exp(own_score - peak)
        context = self.mix_cached(weights, past[1]) + own_weight * values
        context = context / (slots.total(weights) + own_weight)
        return self._finish(hidden, context), (keys, values)

    def step_across(
        self, hidden: Tensor, memory: KeysValues, slots: Slots
    ) -> tuple[Tensor, Tensor]:
        """As `call` with a memory, but the same to the last bit however much padding there is."""
        queries = self._queries(self.enter(hidden))
        scores = self.score_cached(queries, memory[0], slots.bias)
        weights = ops.exp(scores - ops.max(scores, axis=-1, keepdims=True))
        weights = weights / slots.total(weights)
        return self._finish(hidden, self.mix_cached(weights, memory[1])), weights

    def score_cached(self, queries: Tensor, keys: Tensor, bias: Tensor) -> Tensor:
        return ops.einsum("bhqd,bhsd->bhqs", queries, keys) + bias

    def mix_cached(self, weights: Tensor, values: Tensor) -> Tensor:
        return ops.matmul(weights, values)

    def _queries(self, inputs: Tensor) -> Tensor:
        queries = self._split_heads(self.query(inputs))
        # T5 folds this scale into its weights.
        return queries if self.config.family == "t5" else queries * self.config.head_dim**-0.5

    def _split_heads(self, flat: Tensor) -> Tensor:
        shape = (*leading_shape(flat), self.config.num_heads, self.config.head_dim)
        return ops.transpose(ops.reshape(flat, shape), (0, 2, 1, 3))

    def _finish(self, hidden: Tensor, context: Tensor) -> Tensor:
        shape = (*leading_shape(hidden), self.inner_dim)
        flat = ops.reshape(ops.transpose(context, (0, 2, 1, 3)), shape)
        return self.leave(hidden, self.merge(flat))
