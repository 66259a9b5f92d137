"""Tables that a compiled graph reads by row, in forms that the converter leaves as they are."""

from collections.abc import Callable

import numpy as np
import tensorflow as tf

from webapp.inference.runtime import Floats
from webapp.models.layers import Tensor
from webapp.store.weights import quantize


def int8_look_up(table: Floats) -> Callable[[Tensor], Tensor]:
    """With a scale for each row, as the weights are stored."""
    whole, scales = quantize(table)
    return lambda rows: tf.cast(tf.gather(whole, rows), tf.float32) * gather_floats(scales, rows)


def gather_floats(table: Floats, rows: Tensor) -> Tensor:
    """As bits, because the converter would round a table of floats with one scale for all."""
    return tf.bitcast(tf.gather(table.view(np.int32), rows), tf.float32)
