"""What a `Translator` takes and gives. Offsets count Unicode code points."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from webapp.inference.interface import Link
from webapp.models.config import Formality

Status = Literal["ok", "unsure", "repaired", "untranslated"]


@dataclass(frozen=True)
class Options:
    source: str
    target: str
    model: str | None = None
    format: Literal["text", "html"] = "text"
    formality: Formality | None = None
    """None is formal where the model knows registers, and the model's own choice elsewhere."""
    glossary: Mapping[str, str] = field(default_factory=dict)
    alternatives: int = 0


@dataclass(frozen=True)
class Sentence:
    """Its spans and links are offsets in the whole source text and the whole translation."""

    source: tuple[int, int]
    target: tuple[int, int]
    confidence: float
    """From 0 to 1."""
    status: Status
    alignment: tuple[Link, ...] = ()
    alternatives: tuple[str, ...] = ()
    """Other texts that could stand in the `target` span."""


@dataclass(frozen=True)
class Chunk:
    """The next stretch of a translation. An item's chunks, joined, are its whole translation."""

    index: int
    """Which of the texts it belongs to. Items come in order, each with at least one chunk."""
    text: str
    sentences: tuple[Sentence, ...]
    progress: float
    """The share of the whole request that is done, from 0 to 1."""


@dataclass(frozen=True)
class Translation:
    text: str
    sentences: tuple[Sentence, ...] = ()
    alternatives: tuple[str, ...] = ()
    """Other translations of the whole text, without `text` or repeats."""
