"""The training loop. It keeps to Keras's own API, so any back end and device can run it."""

import sys
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from typing import NoReturn

import numpy as np
from tqdm import tqdm

from webapp.store.folder import ModelContents
from webapp.store.network import build_network
from webapp.training.batches import BatchShape, draw_batch
from webapp.training.checkpoints import Checkpoints, Measurement, Progress
from webapp.training.corpus import Pair
from webapp.training.dev import DevScorer
from webapp.training.mixture import Mixture
from webapp.training.objective import Objective, share_cores
from webapp.training.optimizer import RelativeAdam, learning_rate, tensor_scales
from webapp.training.precision import computing_in
from webapp.training.recipe import Schedule


@dataclass(frozen=True)
class Budget:
    started: float
    seconds: float
    ends_the_run: bool

    @property
    def used(self) -> float:
        return (time.monotonic() - self.started) / self.seconds


class Trainer:
    """Trains the decoder. The encoder is frozen: it reads English already, and costs a third."""

    def __init__(
        self,
        start: ModelContents,
        mixture: Mixture,
        schedule: Schedule,
        folder: Path,
        seed: int,
        precision: str = "float32",
    ) -> None:
        self.start, self.mixture, self.schedule, self.seed = start, mixture, schedule, seed
        self.shape = BatchShape.suiting(mixture, schedule)
        parts = share_cores(schedule.rows)
        with computing_in(precision):
            self.network = build_network(start)
        self.network.encoder.trainable = False
        self.optimizer = RelativeAdam(tensor_scales(start, schedule))
        self.optimizer.build(self.network.trainable_variables)
        self.objective = Objective(self.network, self.optimizer, parts, schedule.label_smoothing)

        self.variables = [*self.network.trainable_variables, *self.optimizer.variables]
        self.checkpoints = Checkpoints(folder, schedule.averaged_checkpoints)
        self.progress = self.checkpoints.restore(self.variables, Progress) or Progress()
        mixture.drawn = self.progress.drawn = mixture.drawn | self.progress.drawn

    @property
    def finished(self) -> bool:
        return self.progress.target_tokens >= self.schedule.target_tokens

    def train(
        self, dev: Mapping[str, Sequence[Pair]], seconds: float, finish_in_time: bool = False
    ) -> None:
        """Go on until the schedule ends or `seconds` have passed.

        With `finish_in_time`, the rate falls to zero by then, for a run that will not be resumed.
        """
        budget = Budget(time.monotonic(), seconds, finish_in_time)
        scorer = DevScorer(self.objective, self.start, self.shape, dev)
        progress = self.progress
        with tqdm(
            total=self.schedule.target_tokens,
            initial=progress.target_tokens,
            unit=" tokens",
            unit_scale=True,
            smoothing=0.05,
        ) as bar:
            while not self.finished:
                loss = self._train_stretch(bar, budget)
                measured = Measurement(
                    target_tokens=progress.target_tokens,
                    loss=loss,
                    dev_losses=scorer.losses(),
                    dev_chrf=scorer.chrf(),
                )
                progress.history.append(measured)
                self.checkpoints.save(self.variables, progress.step, progress)
                bar.write(str(measured), sys.stderr)
                if budget.used >= 1:
                    break

    def result(self) -> ModelContents:
        return replace(self.start, weights=self.checkpoints.averaged(self.start.weights))

    def _train_stretch(self, bar: "tqdm[NoReturn]", budget: Budget) -> float:
        """Train up to the next checkpoint, and give the mean loss."""
        progress, losses = self.progress, []
        started, processor_started = time.monotonic(), time.process_time()
        while True:
            batch = draw_batch(self.mixture, self.shape, Random(f"{self.seed} {progress.step}"))
            done = progress.target_tokens / self.schedule.target_tokens
            if budget.ends_the_run:
                done = max(done, budget.used)
            self.optimizer.learning_rate = learning_rate(self.schedule, progress.step, done)
            losses.append(self.objective.learn(batch))
            progress.step += 1
            progress.target_tokens += batch.target_tokens
            bar.set_postfix(loss=f"{np.mean(losses[-20:]):.3f}", refresh=False)
            bar.update(batch.target_tokens)
            due = progress.step % self.schedule.checkpoint_steps == 0
            if due or self.finished or budget.used >= 1:
                progress.seconds += time.monotonic() - started
                progress.processor_seconds += time.process_time() - processor_started
                return float(np.mean(losses))
