"""What a file holds, whatever its name says."""

import re

from webapp.documents.document import DocumentError
from webapp.errors import EnfaceError
from webapp.translation import tables

ZIP = b"PK\x03\x04"
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_SIGNATURES = {
    b"%PDF-": "a PDF file",
    b"{\\rtf": "an RTF file",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    _COMPOUND_FILE: "an old Office file (.doc, .ppt or .xls)",
}
# An archive holds its members' names as plain bytes.
_ARCHIVE_MARKS = {
    b"word/document": "a Word document (.docx)",
    b"ppt/presentation": "a PowerPoint presentation (.pptx)",
    b"xl/workbook": "an Excel workbook",
    b"application/vnd.oasis.opendocument": "an OpenDocument file",
}


def describe(data: bytes) -> str | None:
    """The kind of binary file that this is, if it is a well-known one."""
    if data.startswith(_COMPOUND_FILE) and "EncryptedPackage".encode("utf-16-le") in data:
        raise password_protected()
    if data.startswith(ZIP):
        kinds = (kind for mark, kind in _ARCHIVE_MARKS.items() if mark in data)
        return next(kinds, "a ZIP archive")
    return next((kind for start, kind in _SIGNATURES.items() if data.startswith(start)), None)


def password_protected() -> DocumentError:
    return DocumentError("the file is password-protected: save a copy without the password")


def misnamed(actual: str, expected: str) -> DocumentError:
    return DocumentError(f"the file is misnamed: it is {actual}, not {expected}")


def decode(data: bytes) -> str:
    if actual := describe(data):
        raise misnamed(actual, "text")
    try:
        return tables.decode(data)
    except EnfaceError as error:
        raise DocumentError(str(error)) from None


def split_line_end(text: str) -> tuple[str, str]:
    """The text with "\\n" for every line end, and the line end that it came with."""
    first = re.search(r"\r\n?|\n", text)
    return re.sub(r"\r\n?", "\n", text), first[0] if first else "\n"
