"""One encoder-decoder for T5 and Marian: `call` trains, `encode` and `step` decode.

Shapes: B sentences, K beams, S source tokens, T target tokens, P cache slots, H heads,
D head size, C hidden size, V target vocabulary.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import keras
from keras import ops

from webapp.models.config import TransformerConfig
from webapp.models.layers import (
    Attention,
    Block,
    Embedding,
    FeedForward,
    KeysValues,
    Norm,
    RelativePositions,
    Slots,
    Tensor,
    as_float,
    mask_to_bias,
    project,
)


class Step(NamedTuple):
    state: Tensor  # what `Decoder.logits` reads, [B, K, C]
    written: list[KeysValues]  # for each layer, [B, H, K, D]
    attention: list[Tensor]  # over the source, for each layer, [B, H, K, S]


class Stack(Block):
    """What the encoder and the decoder have in common."""

    def __init__(self, name: str, config: TransformerConfig, rows: int, depth: int) -> None:
        super().__init__(name)
        self.config = config
        self.embedding = Embedding(f"{name}.embedding", rows, config)
        self.self_attention = [
            Attention(f"{name}.{index}.self_attention", config) for index in range(depth)
        ]
        self.feed_forward = [
            FeedForward(f"{name}.{index}.feed_forward", config) for index in range(depth)
        ]
        self.relative = self.final_norm = None
        if config.family == "t5":
            self.relative = RelativePositions(f"{name}.positions", config, name == "encoder")
            self.final_norm = Norm(f"{name}.final_norm", config)

    def attention_bias(self, visible: Tensor, distances: Tensor) -> Tensor:
        return mask_to_bias(ops.expand_dims(visible, 1)) + self.position_bias(distances)

    def position_bias(self, distances: Tensor) -> Tensor:
        return ops.zeros(()) if self.relative is None else self.relative(distances)

    def finish(self, hidden: Tensor) -> Tensor:
        return hidden if self.final_norm is None else self.final_norm(hidden)


class Encoder(Stack):
    def __init__(self, config: TransformerConfig) -> None:
        super().__init__("encoder", config, config.source_vocabulary_size, config.encoder_layers)

    def call(self, tokens: Tensor, positions: Tensor, bias: Tensor) -> Tensor:
        hidden = self.embedding(tokens, positions)
        for attention, feed_forward in zip(self.self_attention, self.feed_forward, strict=True):
            hidden = feed_forward(attention(hidden, bias)[0])
        return ops.cast(self.finish(hidden), self.compute_dtype)


class Decoder(Stack):
    def __init__(self, config: TransformerConfig) -> None:
        rows, depth = config.target_vocabulary_size, config.decoder_layers
        super().__init__("decoder", config, rows, depth)
        self.cross_attention = [
            Attention(f"decoder.{index}.cross_attention", config) for index in range(depth)
        ]
        self.output_kernel = self.output_bias = None
        if not config.tied_output:
            self.output_kernel = self.parameter("output_kernel", (rows, config.hidden_dim))
        if config.family == "marian":
            self.output_bias = self.parameter("output_bias", (rows,))

    def memory(self, encoded: Tensor) -> list[KeysValues]:
        return [attention.keys_values(encoded) for attention in self.cross_attention]

    def finish(self, hidden: Tensor) -> Tensor:
        state = super().finish(hidden)
        is_scaled = self.config.tied_output and self.config.family == "t5"
        return state * self.config.hidden_dim**-0.5 if is_scaled else state

    def output_matrix(self) -> Tensor:
        return self.embedding.table if self.output_kernel is None else self.output_kernel

    def logits(self, state: Tensor) -> Tensor:
        logits = as_float(project(state, self.output_matrix(), self.compute_dtype))
        return logits if self.output_bias is None else logits + self.output_bias


class Transformer(keras.Model):
    """Its weights start at zero: they always come from a model folder or a checkpoint."""

    def __init__(self, config: TransformerConfig) -> None:
        super().__init__(name="transformer", autocast=False)
        self.config = config
        self.encoder = Encoder(config)
        self.decoder = Decoder(config)
        self.built = True

    def call(self, batch: Mapping[str, Tensor]) -> Tensor:
        """Teacher-forced logits, [B, T, V], for rows that each hold several sentences.

        `source` and `target` hold tokens, `*_positions` each token's place in its sentence, and
        `*_segments` the number of its sentence in the row (0 for padding).
        """
        decoder = self.decoder
        source_segments, target_segments = batch["source_segments"], batch["target_segments"]
        source_bias = self.encoder.attention_bias(
            same(source_segments, source_segments), distances_within(batch["source"])
        )
        encoded = self.encoder(batch["source"], batch["source_positions"], source_bias)
        distances = distances_within(batch["target"])
        visible = ops.logical_and(same(target_segments, target_segments), distances <= 0)
        self_bias = decoder.attention_bias(visible, distances)
        cross_bias = mask_to_bias(ops.expand_dims(same(target_segments, source_segments), 1))

        hidden = decoder.embedding(batch["target"], batch["target_positions"])
        for index, memory in enumerate(decoder.memory(encoded)):
            hidden, _ = decoder.self_attention[index](hidden, self_bias)
            hidden, _ = decoder.cross_attention[index](hidden, cross_bias, memory)
            hidden = decoder.feed_forward[index](hidden)
        return decoder.logits(decoder.finish(hidden))

    def encode(self, source: Tensor, positions: Tensor) -> list[KeysValues]:
        """One sentence's tokens, [1, S], to each decoder layer's keys and values, [1, H, S, D].

        A sentence has enough rows to keep a core busy, and alone it needs no padding.
        """
        distances = ops.expand_dims(positions, 1) - ops.expand_dims(positions, 2)
        bias = self.encoder.position_bias(distances)
        return self.decoder.memory(self.encoder(source, positions, bias))

    def step(
        self,
        tokens: Tensor,
        positions: Tensor,
        past: Sequence[KeysValues],
        visible: Tensor,
        distances: Tensor,
        memory: Sequence[KeysValues],
        source_mask: Tensor,
    ) -> Step:
        """Decode one token, [B, K], for every beam, at `positions`, [B, 1].

        A sentence's beams share its `memory` and its cache, `past`, [B, H, P, D]. `visible`,
        [B, K, P], picks each beam's own ancestors there, so the cache is never reordered.
        `distances`, [B, 1, P], says how far back each slot lies (negative).
        """
        decoder = self.decoder
        seen = ops.max(ops.expand_dims(as_float(visible), -1), axis=1, keepdims=True)
        past_slots = Slots(decoder.attention_bias(visible, distances), seen)
        own_bias = decoder.position_bias(ops.zeros((1, 1, 1), "int32"))
        source_mask = ops.expand_dims(as_float(source_mask), 1)
        source_slots = Slots(
            mask_to_bias(ops.expand_dims(source_mask, 1)), ops.expand_dims(source_mask, -1)
        )
        hidden = decoder.embedding(tokens, positions)
        written, attention = [], []
        for index in range(self.config.decoder_layers):
            inward, across = decoder.self_attention[index], decoder.cross_attention[index]
            hidden, new = inward.step(hidden, past[index], past_slots, own_bias)
            hidden, weights = across.step_across(hidden, memory[index], source_slots)
            hidden = decoder.feed_forward[index](hidden)
            written.append(new)
            attention.append(weights)
        return Step(decoder.finish(hidden), written, attention)

    def named_weights(self) -> dict[str, Tensor]:
        return {variable.path: variable for variable in self.weights}


def distances_within(tokens: Tensor) -> Tensor:
    places = ops.arange(ops.shape(tokens)[1], dtype="int32")
    return places[None, None, :] - places[None, :, None]


def same(query_segments: Tensor, key_segments: Tensor) -> Tensor:
    return ops.equal(query_segments[:, :, None], key_segments[:, None, :])
