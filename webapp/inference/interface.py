"""What the layers above see of a model. They never learn its architecture or runtime."""

from collections.abc import Generator, Sequence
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
    under_way: bool = False
    """These sentences go on with a request that has been let in, so they are never refused."""


class SentenceModel(Protocol):
    def can_copy(self, text: str) -> bool:
        """Whether it can both read and write every character."""

    def fits(self, sentence: str) -> bool:
        """Whether the sentence is short enough to translate whole."""

    def translate(
        self, sentences: Sequence[str], options: SearchOptions
    ) -> Generator[list[Hypothesis], None, None]:
        """Each sentence's hypotheses, best first, in the order given and as they finish.

        Closing the generator drops the work that is left. May raise `BusyError` before the first.
        """
