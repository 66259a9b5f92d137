"""The ZIP archive of XML parts that a Word or PowerPoint file is."""

import copy
import io
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from xml.parsers import expat

from babel.core import get_global
from lxml.etree import _Element as Element

from webapp.documents.contents import ZIP, describe, misnamed, password_protected
from webapp.documents.document import MEGABYTE, DocumentError, Limits, TooLargeError

# Bytes alone do not bound the work: an empty element of six bytes takes over a hundred in memory.
MAX_PARTS = 20_000
ELEMENTS_PER_CHARACTER = 3
MIN_ELEMENTS = 100_000

_ENCRYPTED = 0x1


@contextmanager
def opening(data: bytes, limits: Limits, *, folder: str, kind: str) -> Iterator[None]:
    """Checks the archive before a library unpacks it, and explains the library's failures."""
    if not data.startswith(ZIP):
        if actual := describe(data):
            raise misnamed(actual, kind)
        raise DocumentError(f"the file is misnamed or damaged: it is not {kind}")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            _check_directory(archive, limits)
            if not any(name.startswith(folder) for name in archive.namelist()):
                raise misnamed(describe(data) or "a ZIP archive", kind)
            census = _Census(limits)
            for member in archive.infolist():
                census.read(member.filename, _blocks(archive, member))
        yield
    except DocumentError:
        raise
    # A damaged file can raise nearly anything in these libraries, with its text in the message.
    except Exception:  # noqa: BLE001
        raise DocumentError(f"the file is damaged: it cannot be read as {kind}") from None


def check_formatting(paragraphs: Iterable[Element], limits: Limits) -> None:
    """Any piece of a paragraph may get a copy of its bulkiest formatting, which must fit too."""
    size = 0
    for paragraph in paragraphs:
        pieces = sum(max(1, len(run) - 1) for run in paragraph.iter("{*}r"))
        size += pieces * max(map(_bulk, paragraph.iter("{*}rPr")), default=0)
        limits.check_unpacked(size)


def _bulk(properties: Element) -> int:
    """Roughly its bytes as XML."""
    return sum(
        10
        + len(element.text or "")
        + len(element.tail or "")
        + sum(5 + len(v) for v in element.values())
        for element in properties.iter()
    )


def proofing_language(language: str) -> str:
    """Office wants a region, as in "fr-FR"."""
    likely = get_global("likely_subtags").get(language)
    return f"{language}-{likely.rpartition('_')[2]}" if likely else language


def _check_directory(archive: zipfile.ZipFile, limits: Limits) -> None:
    members = archive.infolist()
    limits.check_unpacked(sum(member.file_size for member in members))
    if len(members) > MAX_PARTS:
        raise TooLargeError(f"the file is over the limit of {MAX_PARTS:,} parts")
    if any(member.flag_bits & _ENCRYPTED for member in members):
        raise password_protected()
    # Office uses no other method, and zipfile cannot bound the output of the others.
    if any(m.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in members):
        raise zipfile.BadZipFile


def _blocks(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[bytes]:
    """Asks for one byte more than the stated size, to catch a member that understates it."""
    probe = copy.copy(member)
    probe.file_size += 1
    size = 0
    with archive.open(probe) as stream:
        while block := stream.read(MEGABYTE):
            size += len(block)
            yield block
    if size != member.file_size:
        raise zipfile.BadZipFile


class _Census:
    """Counts elements and text as they stream past, so that a refusal needs no tree."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._max_elements = max(MIN_ELEMENTS, ELEMENTS_PER_CHARACTER * limits.characters)
        self._elements = self._characters = 0
        self._in_text = False

    def read(self, name: str, blocks: Iterator[bytes]) -> None:
        parser = expat.ParserCreate()
        parser.StartDoctypeDeclHandler = self._doctype
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._text
        is_xml = name.lower().endswith((".xml", ".rels"))
        for block in blocks:
            if is_xml:
                parser.Parse(block)

    def _doctype(self, *_: object) -> None:
        raise DocumentError(
            "the file declares an XML document type or entities, which Office files never do"
        )

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        self._in_text = name.endswith(":t") or name == "t"
        self._elements += 1
        if self._elements > self._max_elements:
            limit = f"{self._max_elements:,} XML elements"
            raise TooLargeError(f"the file is over the limit of {limit}")
        if name == "Relationship" and "//purl.oclc.org/ooxml/" in attributes.get("Type", ""):
            raise DocumentError(
                "the file is in Strict Open XML, which is not supported: "
                "save it as an ordinary Word document or PowerPoint presentation"
            )

    def _end(self, name: str) -> None:
        self._in_text = False

    def _text(self, text: str) -> None:
        if self._in_text:
            self._characters += len(text)
            self._limits.check_characters(self._characters)
