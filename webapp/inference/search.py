"""Beam search for one sentence. `Batch` runs many of them through the network together.

Shapes: W live beams, S source tokens, P cache slots, T target tokens, N tokens offered,
L decoder layers, H heads, D head size.
"""

import math
from collections.abc import Sequence
from operator import attrgetter, itemgetter
from typing import NamedTuple

import numpy as np

from webapp.inference.huge_pages import own_pages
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
        self,
        source: Sequence[int],
        manifest: Manifest,
        options: SearchOptions,
        limit: int,
        copyable: Sequence[int] = (),
    ) -> None:
        tokens = manifest.tokenizer
        self.source = np.array(source, np.int32)
        self.copyable = np.array(copyable, np.int32)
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
        heads, tokens, size = memory.shape
        count = (tokens + self.limit * self.width) * heads * size
        both = np.frombuffer(own_pages(count * memory.itemsize), np.float32, count)
        self.memory = both[: memory.size].reshape(memory.shape)
        self.memory[:] = memory
        self.past = both[memory.size :].reshape(-1, heads, size)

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
        # After a step has emptied the processor's caches, NumPy is slower than this for so few.
        best = np.s_[:, : self.width + 1]
        rows = zip(self.beams, offers[best].tolist(), probabilities[best].tolist(), strict=True)
        possible = [
            (beam.log_probability + math.log(probability), at, token)
            for at, (beam, tokens, chances) in enumerate(rows)
            for token, probability in zip(tokens, chances, strict=True)
            if probability > 0
        ]
        if not possible:
            raise FloatingPointError("the network gave no token a chance")
        return sorted(possible, key=itemgetter(0), reverse=True)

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


def length_limit(source_tokens: int) -> int:
    """Room for a wordy translation, and little for a loop. The count leaves out any prefix."""
    return 2 * source_tokens + 12
