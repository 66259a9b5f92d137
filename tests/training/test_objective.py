import numpy as np
import pytest

from webapp.training.batches import Batch

RANDOM = np.random.default_rng(0)
TOKENS, LABELS = RANDOM.integers(7, size=(2, 5, 4), dtype=np.int32)
WEIGHTS = (RANDOM.random((5, 4)) < 0.7).astype(np.float32)
TABLE = RANDOM.normal(size=(7, 7)).astype(np.float32)


@pytest.mark.parametrize(("parts", "smoothing"), [(1, 0.0), (2, 0.1), (3, 0.0)])
def test_the_loss_and_its_gradient_are_those_of_cross_entropy(parts, smoothing):
    import keras

    from webapp.training.objective import Objective

    class Bigrams(keras.Model):
        def __init__(self):
            super().__init__()
            self.table = self.add_weight(shape=TABLE.shape, initializer="zeros")
            self.table.assign(TABLE)

        def call(self, batch):
            return keras.ops.take(self.table, batch["tokens"], axis=0)

    network = Bigrams()
    loss = Objective(network, keras.optimizers.SGD(1.0), parts, smoothing).learn(
        Batch({"tokens": TOKENS}, LABELS, WEIGHTS)
    )

    chances = np.exp(TABLE[TOKENS]) / np.exp(TABLE[TOKENS]).sum(axis=-1, keepdims=True)
    wanted, shares = np.eye(7)[LABELS], (WEIGHTS / WEIGHTS.sum())[..., None]
    gradient = np.zeros_like(TABLE)
    np.add.at(gradient, TOKENS, (chances - wanted * (1 - smoothing) - smoothing / 7) * shares)
    assert loss == pytest.approx(-(np.log(chances) * wanted * shares).sum(), rel=1e-5)
    np.testing.assert_allclose(network.table.numpy(), TABLE - gradient, atol=1e-6)
