"""The loss of a batch, worked out in parts that run side by side.

TensorFlow spreads one small operation badly over a few cores, so each core takes some rows.
"""

from collections.abc import Callable, Mapping
from contextlib import suppress

import keras
from keras import ops

from webapp.inference.cores import usable_cores
from webapp.models.layers import Tensor
from webapp.training.batches import Batch

# With fewer, reading the weights costs a core more than multiplying by them.
FEWEST_ROWS = 3


class Objective(keras.Model):
    """Its output is the loss. `network` gives logits, [B, T, V]."""

    def __init__(
        self, network: keras.Model, optimizer: keras.Optimizer, parts: int, smoothing: float = 0.0
    ) -> None:
        super().__init__(autocast=False)
        self.network, self.parts, self.smoothing = network, parts, smoothing
        self.built = True
        self.compile(optimizer=optimizer, loss=lambda _, loss: loss)

    def call(self, batch: Mapping[str, Tensor]) -> Tensor:
        shares = batch["weights"] / ops.sum(batch["weights"])
        loss = 0.0
        for start in range(self.parts):
            rows = slice(start, None, self.parts)
            part = {name: tensor[rows] for name, tensor in batch.items()}
            loss += cross_entropy(self.network(part), part["labels"], shares[rows], self.smoothing)
        return ops.reshape(loss, (1,))

    def learn(self, batch: Batch) -> float:
        return self._run(self.train_on_batch, batch)

    def measure(self, batch: Batch) -> float:
        return self._run(self.test_on_batch, batch)

    def _run(self, step: Callable[..., float], batch: Batch) -> float:
        inputs = batch.inputs | {"labels": batch.labels, "weights": batch.label_weights}
        return float(step(inputs, batch.label_weights[:, 0]))


def cross_entropy(logits: Tensor, labels: Tensor, shares: Tensor, smoothing: float) -> Tensor:
    """With its gradient written out, which on a CPU takes a third of the time of Keras's own.

    Only the gradient is smoothed, so that the losses of all runs can be compared.
    """

    @ops.custom_gradient  # type: ignore[untyped-decorator]
    def loss(
        logits: Tensor, labels: Tensor, shares: Tensor
    ) -> tuple[Tensor, Callable[..., Tensor]]:
        chances = ops.softmax(logits)
        right = ops.take_along_axis(chances, labels[..., None], axis=-1)[..., 0]

        def gradient(*arguments: Tensor, upstream: Tensor = None) -> Tensor:
            upstream = arguments[0] if upstream is None else upstream
            choices = logits.shape[-1]
            wanted = ops.one_hot(labels, choices, dtype="float32")
            wanted = wanted * (1 - smoothing) + smoothing / choices
            return (chances - wanted) * (upstream * shares)[..., None], None, None

        return -ops.sum(ops.log(ops.maximum(right, 1e-30)) * shares), gradient

    return loss(logits, labels, shares)


def share_cores(rows: int) -> int:
    """The number of parts for a batch. TensorFlow takes its threads only before it first runs."""
    if keras.backend.backend() != "tensorflow":
        return 1
    import tensorflow as tf

    cores = usable_cores()
    if tf.config.list_physical_devices("GPU") or cores * FEWEST_ROWS > rows:
        return 1
    with suppress(RuntimeError):
        tf.config.threading.set_inter_op_parallelism_threads(cores)
        tf.config.threading.set_intra_op_parallelism_threads(1)
    return cores
