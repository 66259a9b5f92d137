"""What every format offers, and the limits that they share."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from webapp.errors import EnfaceError

MEGABYTE = 1024 * 1024

Markup = Literal["text", "html"]


class DocumentError(EnfaceError):
    """A file that cannot be translated. The message names the cause, and never quotes the file."""


class TooLargeError(DocumentError):
    """A file past one of the limits."""


@dataclass(frozen=True)
class Limits:
    file_bytes: int = 20 * MEGABYTE
    unpacked_bytes: int = 200 * MEGABYTE
    characters: int = 1_000_000

    def check_file(self, size: int) -> None:
        if size > self.file_bytes:
            raise TooLargeError(f"the file is over the limit of {_megabytes(self.file_bytes)}")

    def check_unpacked(self, size: int) -> None:
        if size > self.unpacked_bytes:
            limit = _megabytes(self.unpacked_bytes)
            raise TooLargeError(f"unpacked, the file is over the limit of {limit}")

    def check_characters(self, count: int) -> None:
        if count > self.characters:
            raise TooLargeError(f"the file is over the limit of {self.characters:,} characters")


def _megabytes(size: int) -> str:
    return f"{size / MEGABYTE:.4g} MB"


class Document(Protocol):
    """An opened file, made from its bytes, the target language and the limits."""

    @property
    def markup(self) -> Markup:
        """How the passages, and their translations, are written."""

    @property
    def passages(self) -> Sequence[str]: ...

    def save(self, translations: Sequence[str], source: str) -> bytes:
        """The file with a translation in place of each passage. It is called once."""
