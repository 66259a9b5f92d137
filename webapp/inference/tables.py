"""Tables that a compiled graph reads by row, in forms that the converter leaves as they are."""

import numpy as np
import tensorflow as tf

from webapp.inference.runtime import Floats
from webapp.models.layers import Tensor
from webapp.store.weights import quantize


class Int8Table:
    """With a scale for each row, as the weights are stored."""

    def __init__(self, table: Floats) -> None:
        self._whole, self._scales = quantize(table)

    def look_up(self, rows: Tensor) -> Tensor:
        return self.whole_rows(rows) * self.scales(rows)

    def whole_rows(self, rows: Tensor) -> Tensor:
        return tf.cast(tf.gather(self._whole, rows), tf.float32)

    def scales(self, rows: Tensor) -> Tensor:
        return gather_floats(self._scales, rows)


def gather_floats(table: Floats, rows: Tensor) -> Tensor:
    """As bits, because the converter would round a table of floats with one scale for all."""
    return tf.bitcast(tf.gather(table.view(np.int32), rows), tf.float32)
