"""The compiled output layer: a rough product finds the likeliest tokens, and they are scored again.

Copy-only tokens are left out of that product, and scored only for a sentence that spells them.
Shapes: B rows, K beams in a row, C hidden size, N tokens offered, Y copyable tokens.
"""

import math
from collections.abc import Sequence

import numpy as np
import tensorflow as tf

from webapp.inference.graphs import Offers, ban_bias, offer_count
from webapp.inference.tables import Int8Table, gather_floats
from webapp.models.layers import HIDDEN, Tensor
from webapp.models.transformer import Decoder
from webapp.store.manifest import Manifest


class Shortlist:
    """Its `rough_matrix` may be rounded as far as int4."""

    def __init__(self, decoder: Decoder, manifest: Manifest, copy_only: Sequence[int]) -> None:
        matrix = decoder.output_matrix().numpy()
        self._padding = len(matrix)
        bias = np.zeros(len(matrix), np.float32)
        if decoder.output_bias is not None:
            bias = decoder.output_bias.numpy()
        self._table = Int8Table(matrix)
        self._bias = np.pad(bias + ban_bias(manifest), (0, 1), constant_values=HIDDEN)
        self._copies = bool(copy_only)
        self._count = offer_count(manifest)

        free = np.setdiff1d(np.arange(len(matrix)), copy_only).astype(np.int32)
        # LiteRT's top-k is slow, so it is given only the best score of each group of tokens.
        self._group_size = math.ceil(math.sqrt(len(free) / (2 * self._count)))
        self._groups = max(self._count, math.ceil(len(free) / self._group_size))
        spare = (0, self._groups * self._group_size - len(free))
        self._tokens = np.pad(free, spare, constant_values=self._padding)
        # What all rows share, and T5's few outsize columns, would use up the levels of int4.
        self._mean = matrix[free].mean(axis=0)
        self._spread = np.maximum(matrix[free].std(axis=0), 1e-30)
        standard = (matrix - self._mean) / self._spread
        self.rough_matrix = np.pad(standard[free], (spare, (0, 0)))
        banned = sorted(set(manifest.tokenizer.banned_ids))
        self._banned_matrix, self._banned_bias = standard[banned], bias[banned]

    def __call__(self, beams: Tensor, copyable: Tensor) -> Offers:
        """From [B, K, C] and [B, Y]. It works on [BK, ...], since LiteRT copies to reshape."""
        # Scaled before the reshape, or the converter would fold the spread back into the matrix.
        scaled, state = (tf.reshape(it, (-1, it.shape[2])) for it in (beams * self._spread, beams))
        rough = tf.matmul(scaled, self.rough_matrix, transpose_b=True) + self._bias[self._tokens]
        group_peaks = tf.reduce_max(tf.reshape(rough, (-1, self._group_size, self._groups)), axis=1)
        shares, tokens = self._likeliest(tf.nn.softmax(rough), group_peaks)

        logits = tf.reshape(self._logits(tokens, tf.expand_dims(state, 1)), (-1, self._count))
        if self._copies:
            copy_logits, copy_tokens = self._likeliest_copies(beams, copyable)
            logits = tf.concat([logits, copy_logits], axis=-1)
            tokens = tf.concat([tokens, copy_tokens], axis=-1)
        logits -= total(state * self._mean)

        rough_peak = largest(group_peaks)
        peak = tf.maximum(rough_peak, largest(logits))
        weights = tf.exp(logits - peak)
        rest = tf.nn.relu(1 - total(shares)) / largest(shares) * tf.exp(rough_peak - peak)
        if self._banned_bias.size:
            # They keep their share, so a model that wants to write one is seen to be unsure.
            banned = tf.matmul(scaled, self._banned_matrix, transpose_b=True) + self._banned_bias
            rest += total(tf.exp(banned - peak))
        best, places = tf.math.top_k(weights / (total(weights) + rest), self._count)
        tokens, shape = tf.gather(tokens, places, batch_dims=1), (-1, beams.shape[1], self._count)
        return Offers(tf.reshape(tokens, shape), tf.reshape(best, shape))

    def _likeliest(self, shares: Tensor, group_peaks: Tensor) -> tuple[Tensor, Tensor]:
        """The N largest shares and their tokens, which must lie in the N best groups."""
        _, groups = tf.math.top_k(group_peaks, self._count)
        members = tf.expand_dims(groups, -1) + tf.range(self._group_size) * self._groups
        members = tf.reshape(members, (-1, self._count * self._group_size))
        best, places = tf.math.top_k(tf.gather(shares, members, batch_dims=1), self._count)
        return best, tf.gather(self._tokens, tf.gather(members, places, batch_dims=1))

    def _likeliest_copies(self, beams: Tensor, copyable: Tensor) -> tuple[Tensor, Tensor]:
        """Logits and tokens, as many for each beam as there are beams. Y is at least that."""
        width = beams.shape[1]
        logits = tf.linalg.matrix_transpose(self._logits(copyable, beams))
        best, places = tf.math.top_k(logits, width)
        tokens = tf.gather(copyable, places, batch_dims=1)
        return tf.reshape(best, (-1, width)), tf.reshape(tokens, (-1, width))

    def _logits(self, tokens: Tensor, states: Tensor) -> Tensor:
        """In float, from [B, Y] and [B, K, C] to [B, Y, K]."""
        rows = tf.minimum(tokens, self._padding - 1)
        products = tf.matmul(self._table.whole_rows(rows), states, transpose_b=True)
        bias = gather_floats(self._bias[:, None], tokens)
        return products * self._table.scales(rows) + bias


def largest(values: Tensor) -> Tensor:
    return tf.reduce_max(values, axis=-1, keepdims=True)


def total(values: Tensor) -> Tensor:
    return tf.reduce_sum(values, axis=-1, keepdims=True)
