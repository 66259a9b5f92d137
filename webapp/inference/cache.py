"""Recent sentences, so that editing one sentence of a text translates one sentence."""

import threading
from array import array
from collections import OrderedDict
from collections.abc import Hashable, Sequence
from dataclasses import replace
from itertools import chain

from webapp.inference.interface import Hypothesis, Link


class SentenceCache:
    """The least recently used go first. Links are packed: as tuples they take ten times as much."""

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._entries: OrderedDict[Hashable, list[tuple[Hypothesis, array[int]]]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> list[Hypothesis] | None:
        with self._lock:
            if key not in self._entries:
                return None
            self._entries.move_to_end(key)
            entry = self._entries[key]
        return [replace(hypothesis, alignment=unpack(links)) for hypothesis, links in entry]

    def put(self, key: Hashable, hypotheses: Sequence[Hypothesis]) -> None:
        entry = [
            (replace(hypothesis, alignment=()), array("I", chain(*hypothesis.alignment)))
            for hypothesis in hypotheses
        ]
        with self._lock:
            self._entries[key] = entry
            if len(self._entries) > self._capacity:
                self._entries.popitem(last=False)


def unpack(offsets: "array[int]") -> tuple[Link, ...]:
    return tuple(Link(*offsets[at : at + 4]) for at in range(0, len(offsets), 4))
