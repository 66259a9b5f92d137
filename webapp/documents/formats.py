"""The formats on offer, by extension."""

from collections.abc import Callable
from dataclasses import dataclass

from webapp.documents.document import Document, DocumentError, Limits
from webapp.documents.gettext_catalog import Catalog
from webapp.documents.plain import PlainText
from webapp.documents.slides import Presentation
from webapp.documents.subtitles import Subtitles
from webapp.documents.webpage import WebPage
from webapp.documents.word import WordDocument

_OFFICE = "application/vnd.openxmlformats-officedocument"


@dataclass(frozen=True)
class Format:
    open: Callable[[bytes, str, Limits], Document]
    media_type: str
    becomes: str | None = None
    """The translation's extension, where it is not the original's."""


FORMATS = {
    ".docx": Format(WordDocument, f"{_OFFICE}.wordprocessingml.document"),
    ".pptx": Format(Presentation, f"{_OFFICE}.presentationml.presentation"),
    ".html": Format(WebPage, "text/html; charset=utf-8"),
    ".htm": Format(WebPage, "text/html; charset=utf-8"),
    ".txt": Format(PlainText, "text/plain; charset=utf-8"),
    ".srt": Format(Subtitles, "application/x-subrip; charset=utf-8"),
    ".po": Format(Catalog, "text/x-gettext-translation; charset=utf-8"),
    ".pot": Format(Catalog, "text/x-gettext-translation; charset=utf-8", becomes=".po"),
}
EXTENSIONS = tuple(FORMATS)
_NEWER = {".doc": ".docx", ".odt": ".docx", ".rtf": ".docx", ".ppt": ".pptx", ".odp": ".pptx"}


def format_of(name: str) -> Format:
    extension = _split(name)[1].lower()
    if extension in FORMATS:
        return FORMATS[extension]
    if extension in _NEWER:
        raise DocumentError(f"{extension} files are not supported: save it as {_NEWER[extension]}")
    named = extension[1:].isalnum() and len(extension) <= 8
    kind = f"{extension} files are" if named else "a file with no extension is"
    raise DocumentError(f"{kind} not supported (the formats are {', '.join(EXTENSIONS)})")


def translated_name(name: str, source: str, target: str) -> str:
    """Both report.docx and report.en.docx give report.fr.docx."""
    stem, extension = _split(name)
    stem = stem.removesuffix(f".{source}")
    return f"{stem}.{target}{format_of(name).becomes or extension}"


def _split(name: str) -> tuple[str, str]:
    stem, dot, extension = name.rpartition(".")
    return (stem, dot + extension) if dot else (name, "")
