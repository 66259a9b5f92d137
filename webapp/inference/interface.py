"""What the layers above see of a model. They never learn its architecture or runtime."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from webapp.errors import EnfaceError
from webapp.models.config import Formality


class BusyError(EnfaceError):
    """The queue is full. The same request may succeed a little later."""


class Link(NamedTuple):
    """A target word and the source word it came from, as offsets in characters."""

    source_start: int
    source_end: int
    target_start: int
    target_end: int


@dataclass(frozen=True)
class Hypothesis:
    text: str
    log_probability: float
    """The mean for each token."""
    finished: bool = True
    """False when the length limit cut it off."""
    alignment: tuple[Link, ...] = ()
    """One link for each target word or punctuation mark, in order."""


@dataclass(frozen=True)
class SearchOptions:
    formality: Formality = "auto"
    beam_size: int | None = None
    """A search gives up to this many hypotheses.

    None is the model's own setting, and stops once a finished one leads, often with no other.
    """


class Request(NamedTuple):
    sentence: str
    beam_size: int | None = None
    """As in `SearchOptions`."""


Finished = tuple[Request, list[Hypothesis]]
"""The best hypothesis comes first."""


class Searches(Protocol):
    """One job's use of a model, from one thread."""

    def start(self, requests: Sequence[Request], *, are_retries: bool = False) -> None:
        """Retries go ahead of the job's other work. Only the first call may raise `BusyError`."""

    def next_finished(self) -> Finished:
        """Wait for any one that was started."""

    def close(self) -> None:
        """Drop the work that is left."""


class SentenceModel(Protocol):
    def can_copy(self, text: str) -> bool:
        """Whether it can both read and write every character."""

    def fits(self, sentence: str) -> bool:
        """Whether the sentence is short enough to translate whole."""

    def searches(self, formality: Formality) -> Searches: ...


class InTurn:
    """The searches of a model with no queue: each is done when it is waited for."""

    def __init__(self, search: Callable[[Request], list[Hypothesis]]) -> None:
        self._search = search
        self._waiting: deque[Request] = deque()

    def start(self, requests: Sequence[Request], *, are_retries: bool = False) -> None:
        (self._waiting.extendleft if are_retries else self._waiting.extend)(requests)

    def next_finished(self) -> Finished:
        request = self._waiting.popleft()
        return request, self._search(request)

    def close(self) -> None:
        self._waiting.clear()
