"""The training loop. It keeps to Keras's own API, so any back end and device can run it."""

import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from random import Random

import keras
import numpy as np
from tqdm import tqdm

from webapp.store.folder import ModelContents
from webapp.store.network import build_network
from webapp.training.batches import Batch, BatchShape, draw_batch, pack_all
from webapp.training.checkpoints import Checkpoints, Measurement, Progress
from webapp.training.corpus import Pair
from webapp.training.mixture import Mixture, encode_pair
from webapp.training.optimizer import RelativeAdam, learning_rate, tensor_scales
from webapp.training.recipe import Schedule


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
        usual_policy = keras.config.dtype_policy()
        keras.config.set_dtype_policy(precision)
        try:
            self.network = build_network(start)
        finally:
            keras.config.set_dtype_policy(usual_policy)
        self.network.encoder.trainable = False
        self.optimizer = RelativeAdam(tensor_scales(start.weights))
        self.optimizer.build(self.network.trainable_variables)
        loss = keras.losses.SparseCategoricalCrossentropy(
            from_logits=True, reduction="mean_with_sample_weight"
        )
        self.network.compile(optimizer=self.optimizer, loss=loss)

        self.variables = [*self.network.trainable_variables, *self.optimizer.variables]
        self.checkpoints = Checkpoints(folder, schedule.averaged_checkpoints)
        self.progress = self.checkpoints.restore(self.variables) or Progress(drawn=mixture.drawn)
        mixture.drawn = self.progress.drawn

    @property
    def finished(self) -> bool:
        return self.progress.target_tokens >= self.schedule.target_tokens

    def train(self, dev: Mapping[str, Sequence[Pair]], deadline: float) -> None:
        """Go on until the schedule ends or `time.monotonic()` passes the deadline."""
        dev_batches = {name: self._batches(pairs) for name, pairs in dev.items()}
        progress = self.progress
        with tqdm(
            total=self.schedule.target_tokens,
            initial=progress.target_tokens,
            unit=" tokens",
            unit_scale=True,
            smoothing=0.05,
        ) as bar:
            while not self.finished:
                loss = self._train_stretch(bar, deadline)
                dev_losses = {name: self._loss(batches) for name, batches in dev_batches.items()}
                progress.history.append(
                    Measurement(
                        target_tokens=progress.target_tokens, loss=loss, dev_losses=dev_losses
                    )
                )
                self.checkpoints.save(self.variables, progress)
                scores = "".join(f", dev {name} {value:.3f}" for name, value in dev_losses.items())
                bar.write(f"{progress.target_tokens:,} tokens: loss {loss:.3f}{scores}", bar.fp)
                if time.monotonic() > deadline:
                    break

    def _train_stretch(self, bar: tqdm, deadline: float) -> float:
        """Train up to the next checkpoint, and give the mean loss."""
        progress, losses = self.progress, []
        started, processor_started = time.monotonic(), time.process_time()
        while True:
            batch = draw_batch(self.mixture, self.shape, Random(f"{self.seed} {progress.step}"))
            done = progress.target_tokens / self.schedule.target_tokens
            self.optimizer.learning_rate = learning_rate(self.schedule, progress.step, done)
            self.network.reset_metrics()
            losses.append(float(self.network.train_on_batch(*batch)))
            progress.step += 1
            progress.target_tokens += batch.target_tokens
            bar.set_postfix(loss=f"{np.mean(losses[-20:]):.3f}", refresh=False)
            bar.update(batch.target_tokens)
            due = progress.step % self.schedule.checkpoint_steps == 0
            if due or self.finished or time.monotonic() > deadline:
                progress.seconds += time.monotonic() - started
                progress.processor_seconds += time.process_time() - processor_started
                return float(np.mean(losses))

    def _batches(self, pairs: Sequence[Pair]) -> list[Batch]:
        encoded = (encode_pair(self.start.tokenizer, pair) for pair in pairs)
        return list(pack_all([example for example in encoded if example], self.shape))

    def _loss(self, batches: Sequence[Batch]) -> float:
        """Cross-entropy for each target token."""
        losses = []
        for batch in batches:
            self.network.reset_metrics()
            losses.append(self.network.test_on_batch(*batch))
        return float(np.average(losses, weights=[batch.target_tokens for batch in batches]))
