"""Running text lifted out of its layout or markup, with what is needed to put it back."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

OBJECT = "\ufffc"
"""Stands in a passage for markup that takes a word's place, such as inline code."""
ORDERED_OBJECT = "\ufff9"
"""Likewise, for things that must stay in their order, such as pictures and form fields."""


@dataclass
class Tag:
    """Markup between two characters. Opening and closing tags are properly nested."""

    position: int
    """The offset in the passage of the character that follows it."""
    start: int
    end: int
    role: Literal["open", "close", "point"] = "point"


@dataclass
class Passage:
    escape: Callable[[str], str] = str
    """Makes text safe to write where the passage stood."""
    is_attribute: bool = False
    text: str = ""
    starts: list[int] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)
    """With `starts`, the span of the source that each character came from."""
    tags: list[Tag] = field(default_factory=list)
    objects: set[int] = field(default_factory=set)
    line_breaks: list[tuple[int, str]] = field(default_factory=list)
    """Where hard-wrapped lines were joined, and what was between them."""
    spellings: dict[str, str] = field(default_factory=dict)
    """Characters that the source wrote as references, such as `&quot;`."""
    _parts: list[str] = field(default_factory=list)

    def add_text(self, text: str, start: int) -> None:
        self._parts.append(text)
        self.starts += range(start, start + len(text))
        self.ends += range(start + 1, start + len(text) + 1)

    def add_substitute(self, text: str, start: int, end: int) -> None:
        self._parts.append(text)
        self.starts += [start] * len(text)
        self.ends += [end] * len(text)

    def add_object(self, character: str, start: int, end: int) -> None:
        """Its markup is written as a tag, which keeps it in its parent wherever its word goes."""
        self.objects.add(len(self.starts))
        self.add_tag(start, end, "open")
        self.add_substitute(character, start, end)
        self.add_tag(end, end, "close")

    def add_tag(self, start: int, end: int, role: Literal["open", "close", "point"]) -> None:
        self.tags.append(Tag(len(self.starts), start, end, role))

    def finish(self) -> "Passage":
        self.text = "".join(self._parts)
        self._parts.clear()
        return self
