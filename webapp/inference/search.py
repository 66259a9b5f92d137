"""Beam search for one sentence. `Batch` runs many of them through the network together.

Shapes: W live beams, S source tokens, P cache slots, T target tokens, N tokens offered,
L decoder layers, H heads, D head size.
"""

import math
import mmap
from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from webapp.inference.interface import SearchOptions
from webapp.inference.runtime import Floats, Integers
from webapp.store.manifest import Manifest

NO_CACHE = np.empty((0, 0, 0), np.float32)


class Beam(NamedTuple):
    """A hypothesis, as its last token and the hypothesis that this extends."""

    log_probability: float
    token: int
    parent: "Beam | None" = None
    attention: Floats | None = None
    """Where the parent looked as it chose this token."""
    slots: int = 0
    """A bit for each cache slot that holds an ancestor."""


class Candidate(NamedTuple):
    score: float
    log_probability: float
    tokens: list[int]
    """The last is the end token, unless the length limit cut it off."""
    finished: bool
    attention: Floats  # [T, S], in the step that chose each token


class Search:
    def __init__(
        self, source: Sequence[int], manifest: Manifest, options: SearchOptions, limit: int
    ) -> None:
        tokens = manifest.tokenizer
        self.source = np.array(source, np.int32)
        self.width = options.beam_size or manifest.decoding.beam_size
        self.limit = limit
        self.beams = [Beam(0.0, tokens.start_ids[options.formality])]
        self.length = 0
        self.done = False
        self.memory: Floats | None = None  # [2LH, S, D]
        self.past: Floats = NO_CACHE  # [P, 2LH, D]
        self.slot_positions: list[int] = []
        self._end_id = tokens.end_id
        self._length_penalty = manifest.decoding.length_penalty
        self._wanted = options.beam_size or 1
        self._finished: list[Candidate] = []

    @property
    def candidates(self) -> list[Candidate]:
        """Best first. Any that ended beats any that ran on to the limit."""
        cut_off = self.beams if self.length == self.limit else []
        return [*self._finished, *map(self._candidate, cut_off)][: self.width]

    def remember_source(self, memory: Floats) -> None:
        heads, _, size = memory.shape
        self.memory = own_pages(memory.shape)
        self.memory[:] = memory
        self.past = own_pages((self.limit * self.width, heads, size))

    def advance(
        self, offers: Integers, probabilities: Floats, written: Floats, attention: Floats
    ) -> list[int]:
        """Extend the beams by a token, and return the cache slots that were written.

        Takes each live beam's part of a step's outputs: [W, N] twice, [W, 2LH, D] and [W, S].
        """
        self.length += 1
        survivors: list[tuple[float, int, int]] = []
        for rank, (total, parent, token) in enumerate(self._continuations(offers, probabilities)):
            if token != self._end_id:
                survivors.append((total, parent, token))
                if len(survivors) == self.width:
                    break
            elif rank < self.width:
                ended = Beam(total, token, self.beams[parent], attention[parent])
                self._finished.append(self._candidate(ended))
                self._finished.sort(key=attrgetter("score"), reverse=True)

        slots = self._remember(sorted({parent for _, parent, _ in survivors}), written)
        self.beams = [
            Beam(total, token, self.beams[at], attention[at], self.beams[at].slots | 1 << slots[at])
            for total, at, token in survivors
        ]
        self.done = not self.beams or self.length == self.limit or self._is_settled()
        if self.done:
            self.forget()
            return []
        return list(slots.values())

    def forget(self) -> None:
        """Free the caches, which take megabytes."""
        self.memory, self.past = None, NO_CACHE

    def _continuations(
        self, offers: Integers, probabilities: Floats
    ) -> list[tuple[float, int, int]]:
        """As (total, beam, token), best first: enough to fill the beam even if each beam ends."""
        with np.errstate(divide="ignore"):
            totals = np.log(probabilities, dtype=np.float64)
        totals += [[beam.log_probability] for beam in self.beams]
        best = (-totals).argsort(axis=None, kind="stable")[: 2 * self.width]
        rows = best // offers.shape[1]
        found = zip(
            totals.take(best).tolist(), rows.tolist(), offers.take(best).tolist(), strict=True
        )
        if not (possible := [it for it in found if it[0] > -math.inf]):
            raise FloatingPointError("the network gave no token a chance")
        return possible

    def _remember(self, parents: list[int], written: Floats) -> dict[int, int]:
        """Cache the keys and values of the beams that go on, in slots that none of them needs."""
        taken = 0
        for parent in parents:
            taken |= self.beams[parent].slots
        slots = {}
        for parent in parents:
            slots[parent] = slot = (~taken & (taken + 1)).bit_length() - 1
            taken |= 1 << slot
            self.past[slot] = written[parent]
            self.slot_positions[slot : slot + 1] = [self.length - 1]
        return slots

    def _is_settled(self) -> bool:
        if len(self._finished) < self._wanted:
            return False
        return self._finished[self._wanted - 1].score >= self._score(self.beams[0])

    def _score(self, beam: Beam) -> float:
        return beam.log_probability / math.pow(self.length, self._length_penalty)

    def _candidate(self, last: Beam) -> Candidate:
        tokens, attention, beam = [], [], last
        while beam.parent is not None:
            tokens.append(beam.token)
            attention.append(beam.attention)
            beam = beam.parent
        return Candidate(
            self._score(last),
            last.log_probability,
            tokens[::-1],
            last.token == self._end_id,
            np.array(attention[::-1], np.float32),
        )


def own_pages(shape: tuple[int, ...]) -> Floats:
    """Memory that costs only as it is written and goes back whole, where a heap would fragment."""
    pages = mmap.mmap(-1, math.prod(shape) * 4, flags=mmap.MAP_PRIVATE)
    return np.frombuffer(pages, np.float32).reshape(shape)


def length_limit(source_tokens: int) -> int:
    """Room for a wordy translation, and little for a loop. The count leaves out any prefix."""
    return 2 * source_tokens + 12
