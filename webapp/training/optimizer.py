"""Adam with a step for each tensor in proportion to its size."""

from collections.abc import Mapping

import keras
import numpy as np

from webapp.models.layers import Tensor
from webapp.store.folder import ModelContents
from webapp.training.recipe import Schedule

SMALLEST_SCALE = 0.05
TARGET_EMBEDDING = "decoder.embedding/table"


class RelativeAdam(keras.optimizers.Adam):
    """T5's tensors differ in scale by orders of magnitude, so no one step size suits them all."""

    def __init__(self, scales: Mapping[str, Tensor]) -> None:
        super().__init__(name="relative_adam", learning_rate=0.0, beta_2=0.98, epsilon=1e-9)
        self._scale_of = scales.__getitem__

    def update_step(self, gradient: Tensor, variable: Tensor, learning_rate: Tensor) -> None:
        path = self._trainable_variables[self._get_variable_index(variable)].path
        super().update_step(gradient, variable, learning_rate * self._scale_of(path))


def tensor_scales(model: ModelContents, schedule: Schedule) -> dict[str, Tensor]:
    scales: dict[str, Tensor] = {
        name: max(float(np.sqrt(np.mean(np.square(array)))), SMALLEST_SCALE)
        for name, array in model.weights.items()
    }
    if schedule.register_rate:
        starts = model.manifest.tokenizer.start_ids
        rows = np.full(
            (len(model.weights[TARGET_EMBEDDING]), 1), scales[TARGET_EMBEDDING], "float32"
        )
        registers = [token for formality, token in starts.items() if formality != "auto"]
        rows[registers] *= schedule.register_rate / schedule.learning_rate
        scales[TARGET_EMBEDDING] = rows
    return scales


def learning_rate(schedule: Schedule, step: int, progress: float) -> float:
    """A short warm-up, a flat stretch, then a straight fall to zero."""
    warmup = (step + 1) / schedule.warmup_steps
    return schedule.learning_rate * max(
        0.0, min(1.0, warmup, (1 - progress) / schedule.decay_share)
    )
