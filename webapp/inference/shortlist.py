"""The compiled output layer: a rough product finds the likeliest tokens, and they are scored again.

Shapes: B rows, K beams in a row, C hidden size, N tokens offered.
"""

import math

import numpy as np
import tensorflow as tf

from webapp.inference.graphs import Offers, ban_bias, offer_count
from webapp.inference.tables import gather_floats, int8_look_up
from webapp.models.layers import HIDDEN, Tensor
from webapp.models.transformer import Decoder
from webapp.store.manifest import Manifest

# LiteRT's top-k is slow, so it is given only the best score of each group of tokens.
MOST_GROUPS = 1024


class Shortlist:
    """Its `rough_matrix` may be rounded as far as int4."""

    def __init__(self, decoder: Decoder, manifest: Manifest) -> None:
        matrix = decoder.output_matrix().numpy()
        self._size = len(matrix)
        bias = np.zeros(self._size, np.float32)
        if decoder.output_bias is not None:
            bias = decoder.output_bias.numpy()
        self._count = offer_count(manifest)
        self._group_size = math.ceil(self._size / max(MOST_GROUPS, 2 * self._count))
        self._groups = math.ceil(self._size / self._group_size)
        padding = (0, self._groups * self._group_size - self._size)
        self._bias = np.pad(bias + ban_bias(manifest), padding, constant_values=HIDDEN)
        self._look_up = int8_look_up(matrix)
        # What all rows share, and T5's few outsize columns, would use up the levels of int4.
        self._mean = matrix.mean(axis=0)
        self._spread = np.maximum(matrix.std(axis=0), 1e-30)
        self.rough_matrix = np.pad((matrix - self._mean) / self._spread, (padding, (0, 0)))
        banned = sorted(set(manifest.tokenizer.banned_ids))
        self._banned_matrix, self._banned_bias = self.rough_matrix[banned], bias[banned]

    def __call__(self, state: Tensor) -> Offers:
        """From [B, K, C]. It works on [BK, ...], since LiteRT would copy to reshape the scores."""
        shape = (-1, state.shape[1], self._count)
        # Scaled before the reshape, or the converter would fold the spread back into the matrix.
        scaled, state = (tf.reshape(it, (-1, it.shape[2])) for it in (state * self._spread, state))
        rough = tf.matmul(scaled, self.rough_matrix, transpose_b=True) + self._bias
        group_peaks = tf.reduce_max(tf.reshape(rough, (-1, self._group_size, self._groups)), axis=1)
        shares, tokens = self._likeliest(tf.nn.softmax(rough), group_peaks)

        # Weights are relative to that of the best rough score.
        peak = largest(group_peaks)
        rows = self._look_up(tf.minimum(tokens, self._size - 1))
        logits = tf.reduce_sum(rows * tf.expand_dims(state, 1), axis=-1)
        logits += gather_floats(self._bias, tokens) - total(state * self._mean)
        weights = tf.exp(logits - peak)
        rest = tf.nn.relu(1 - total(shares)) / largest(shares)
        if self._banned_bias.size:
            # They keep their share, so a model that wants to write one is seen to be unsure.
            banned = tf.matmul(scaled, self._banned_matrix, transpose_b=True) + self._banned_bias
            rest += total(tf.exp(banned - peak))
        probabilities = weights / (total(weights) + rest)
        return Offers(tf.reshape(tokens, shape), tf.reshape(probabilities, shape))

    def _likeliest(self, shares: Tensor, group_peaks: Tensor) -> tuple[Tensor, Tensor]:
        """The N largest shares and their tokens, which must lie in the N best groups."""
        _, groups = tf.math.top_k(group_peaks, self._count)
        members = tf.expand_dims(groups, -1) + tf.range(self._group_size) * self._groups
        members = tf.reshape(members, (-1, self._count * self._group_size))
        best, places = tf.math.top_k(tf.gather(shares, members, batch_dims=1), self._count)
        return best, tf.gather(members, places, batch_dims=1)


def largest(values: Tensor) -> Tensor:
    return tf.reduce_max(values, axis=-1, keepdims=True)


def total(values: Tensor) -> Tensor:
    return tf.reduce_sum(values, axis=-1, keepdims=True)
