"""Pack several sentences into each row, so that every batch has one shape and little padding.

One shape means one compilation on JAX or a GPU, and a batch can mix short and long sentences.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from webapp.errors import EnfaceError
from webapp.training.mixture import Example, Mixture
from webapp.training.recipe import Schedule

FULL_ENOUGH = 0.98
MOST_MISSES = 1000


class Batch(NamedTuple):
    inputs: dict[str, NDArray[np.int32]]
    labels: NDArray[np.int32]
    label_weights: NDArray[np.float32]

    @property
    def target_tokens(self) -> int:
        return int(np.count_nonzero(self.label_weights))


@dataclass(frozen=True)
class BatchShape:
    rows: int
    source_tokens: int
    target_tokens: int

    @classmethod
    def suiting(cls, mixture: Mixture, schedule: Schedule) -> "BatchShape":
        """Source rows as much longer than target rows as the sentences are."""
        sample = list(islice(examples(mixture, Random(0), schedule.row_tokens), 2000))
        mixture.drawn = dict.fromkeys(mixture.drawn, 0)
        ratio = sum(len(each.source) for each in sample) / sum(len(each.target) for each in sample)
        return cls(
            schedule.rows, 8 * round(schedule.row_tokens * ratio / 8 + 0.5), schedule.row_tokens
        )

    def fullness(self, row: Iterable[Example]) -> float:
        """The share of a row that these examples take, on the side where they take more."""
        row = list(row)
        return max(
            sum(len(example.source) for example in row) / self.source_tokens,
            sum(len(example.target) for example in row) / self.target_tokens,
        )


def examples(mixture: Mixture, random: Random, longest: int) -> Iterator[Example]:
    misses = 0
    while misses < MOST_MISSES:
        example = mixture.draw(random)
        if example and len(example.target) <= longest:
            misses = 0
            yield example
        else:
            misses += 1
    raise EnfaceError("the training pairs are all too long, or in letters that the model lacks")


def draw_batch(mixture: Mixture, shape: BatchShape, random: Random) -> Batch:
    drawn: list[Example] = []
    for example in examples(mixture, random, shape.target_tokens):
        drawn.append(example)
        if shape.fullness(drawn) >= shape.rows * FULL_ENOUGH:
            break
    return pack(drawn, shape)[0]


def pack_all(remaining: list[Example], shape: BatchShape) -> Iterator[Batch]:
    remaining = [example for example in remaining if shape.fullness([example]) <= 1]
    while remaining:
        batch, remaining = pack(remaining, shape)
        yield batch


def pack(candidates: list[Example], shape: BatchShape) -> tuple[Batch, list[Example]]:
    """Longest first, each into the emptiest row. Also gives the examples that found no room."""
    rows: list[list[Example]] = [[] for _ in range(shape.rows)]
    left_out: list[Example] = []
    for example in sorted(candidates, key=lambda example: -shape.fullness([example])):
        row = min(rows, key=lambda row: shape.fullness([*row, example]))
        (row if shape.fullness([*row, example]) <= 1 else left_out).append(example)

    def padded(values: list[list[list[int]]], width: int) -> NDArray[np.int32]:
        flat = [[value for sentence in row for value in sentence] for row in values]
        return np.array([row + [0] * (width - len(row)) for row in flat], np.int32)

    inputs = {}
    for side, width, tokens in (
        ("source", shape.source_tokens, [[each.source for each in row] for row in rows]),
        (
            "target",
            shape.target_tokens,
            [[[each.start, *each.target[:-1]] for each in row] for row in rows],
        ),
    ):
        positions = [[list(range(len(ids))) for ids in row] for row in tokens]
        segments = [[[number] * len(ids) for number, ids in enumerate(row, 1)] for row in tokens]
        inputs[side] = padded(tokens, width)
        inputs[f"{side}_positions"] = padded(positions, width)
        inputs[f"{side}_segments"] = padded(segments, width)
    labels = padded([[each.target for each in row] for row in rows], shape.target_tokens)
    return Batch(inputs, labels, (inputs["target_segments"] > 0).astype(np.float32)), left_out
