"""Train a recurrent model by epochs, with a checkpoint after each."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import keras
import numpy as np
from pydantic import BaseModel, Field
from tqdm import trange

from webapp.inference.runtime import Integers
from webapp.models.recurrent import RecurrentNetwork, recurrent_network
from webapp.training.checkpoints import Checkpoints
from webapp.training.precision import computing_in
from webapp.training.recurrent.datasets import Dataset, Examples
from webapp.training.recurrent.recipe import CharLstmRecipe, RecurrentRecipe

# Keras 3 adds this under the square root. The original's Keras added 1e-7 outside it.
RMSPROP_EPSILON = 1e-14


class Epoch(BaseModel):
    """Accuracy is for each symbol, padding included. That of training is a running mean."""

    loss: float
    accuracy: float
    validation_loss: float
    validation_accuracy: float

    def __str__(self) -> str:
        return (
            f"loss {self.loss:.3f}, accuracy {self.accuracy:.1%}; validation: "
            f"loss {self.validation_loss:.3f}, accuracy {self.validation_accuracy:.1%}"
        )


class History(BaseModel):
    epochs: list[Epoch] = Field(default_factory=list)
    processor_seconds: float = 0.0


class RecurrentTrainer:
    def __init__(
        self, recipe: RecurrentRecipe, data: Dataset, folder: Path, seed: int, precision: str
    ) -> None:
        self.recipe, self.data, self.seed = recipe, data, seed
        keras.utils.set_random_seed(seed)
        with computing_in(precision):
            self.network = recurrent_network(data.config)
        self.optimizer = (
            keras.optimizers.RMSprop(epsilon=RMSPROP_EPSILON, name="rmsprop")
            if isinstance(recipe, CharLstmRecipe)
            else keras.optimizers.Adam(name="adam")
        )
        self.optimizer.build(self.network.trainable_variables)
        self.network.compile(
            self.optimizer, "sparse_categorical_crossentropy", metrics=["accuracy"]
        )
        self.variables = [*self.network.trainable_variables, *self.optimizer.variables]
        folder.mkdir(parents=True, exist_ok=True)
        self.checkpoints = Checkpoints(folder, kept=1)
        self.history = self.checkpoints.restore(self.variables, History) or History()

    @property
    def finished(self) -> bool:
        return len(self.history.epochs) >= self.recipe.epochs

    def train(self, seconds: float) -> None:
        """Go on until the last epoch, or the first that ends after `seconds`."""
        deadline, epochs = time.monotonic() + seconds, self.history.epochs
        training, validation = map(self.data.examples, (self.data.training, self.data.validation))
        while not self.finished:
            started = time.process_time()
            loss, accuracy = means(self.network.train_on_batch, self._epoch_batches(training))
            validated = means(self.network.test_on_batch, batches(validation, 256))
            epochs.append(
                Epoch(
                    loss=loss,
                    accuracy=accuracy,
                    validation_loss=validated[0],
                    validation_accuracy=validated[1],
                )
            )
            self.history.processor_seconds += time.process_time() - started
            self.checkpoints.save(self.variables, len(epochs), self.history)
            print(f"Epoch {len(epochs)}: {epochs[-1]}", file=sys.stderr)
            if time.monotonic() >= deadline:
                break

    def _epoch_batches(self, training: Examples) -> Iterator[Examples]:
        """Sets the learning rate for each."""
        recipe, epoch = self.recipe, len(self.history.epochs)
        order = np.random.default_rng([self.seed, epoch]).permutation(len(training))
        for start in trange(0, len(order), recipe.batch_size, leave=False, disable=None):
            left = 1 - (epoch + start / len(order)) / recipe.epochs
            decay = left / recipe.decay_share if left < recipe.decay_share else 1
            self.optimizer.learning_rate = recipe.learning_rate * decay
            yield training.rows(order[start : start + recipe.batch_size])


def means(step: Callable[..., list[float]], given: Iterable[Examples]) -> tuple[float, float]:
    """The loss and the accuracy over all the batches."""
    results = [(step(batch.inputs, batch.labels), len(batch)) for batch in given]
    measures, sizes = zip(*results, strict=True)
    loss, accuracy = np.average(measures, axis=0, weights=sizes)
    return float(loss), float(accuracy)


def batches(examples: Examples, size: int) -> Iterator[Examples]:
    return (examples.rows(slice(at, at + size)) for at in range(0, len(examples), size))


def likeliest(network: RecurrentNetwork, examples: Examples) -> Integers:
    """The best symbol at each place, given the right ones before it if the network reads them."""
    chances = (network.predict_on_batch(batch.inputs) for batch in batches(examples, 256))
    return np.concatenate([each.argmax(axis=-1) for each in chances]).astype(np.int32)
