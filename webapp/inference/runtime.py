"""What search needs from a runtime: a network's `encode` and `step`, on NumPy arrays.

Shapes: B rows, K beams in a row, S source tokens, P cache slots, L decoder layers, H heads,
D head size, N tokens offered. An axis of 2LH holds each layer's keys and then its values.
`Transformer.step` explains the inputs, but for `copyable`: the copy-only tokens that each row's
sentence spells, padded with the size of the vocabulary.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float32]
Integers: TypeAlias = NDArray[np.int32]
Shapes: TypeAlias = Mapping[str, tuple[int, ...]]

INTEGER_INPUTS = ("source", "token", "tokens", "positions", "distances", "copyable")


class StepOutputs(NamedTuple):
    offers: Integers  # each beam's likeliest next tokens, best first, [B, K, N]
    probabilities: Floats  # [B, K, N]
    written: Floats  # [B, 2LH, K, D]
    attention: Floats  # that of the aligning layers' heads together, [B, K, S]


class Runtime(Protocol):
    """For one thread at a time. Its arrays are borrowed: let go of them before the next call."""

    def encode(self, source: Integers) -> Floats:
        """One sentence's tokens, [S], to its memory, [2LH, S, D]."""

    def resize(self, shapes: Shapes) -> None:
        """Give the step's inputs these shapes and undefined contents."""

    def input(self, name: str) -> NDArray[Any]:
        """An input to write into. It keeps its contents from step to step.

        A cache's last axis, D, may come as two.
        """

    def step(self) -> StepOutputs: ...


def encoder_inputs(source: Integers) -> dict[str, Integers]:
    return {"source": source[None], "positions": np.arange(len(source), dtype=np.int32)[None]}
