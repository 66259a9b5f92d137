"""Word documents (.docx)."""

import copy
import io
import re
from collections.abc import Iterator, Sequence

import docx
from docx.opc.constants import CONTENT_TYPE
from docx.opc.part import PartFactory, XmlPart
from docx.oxml.ns import qn
from docx.oxml.parser import OxmlElement
from lxml.etree import _Element as Element

from webapp.documents.document import DocumentError, Limits, Markup
from webapp.documents.inline import Passage, Style, has_words
from webapp.documents.package import check_formatting, opening, proofing_language
from webapp.documents.word_runs import NO_BREAK_HYPHEN, RunReader, is_code

_STORIES = (
    CONTENT_TYPE.WML_DOCUMENT_MAIN,
    CONTENT_TYPE.WML_HEADER,
    CONTENT_TYPE.WML_FOOTER,
    CONTENT_TYPE.WML_FOOTNOTES,
    CONTENT_TYPE.WML_ENDNOTES,
)
# python-docx keeps notes as bytes, unless it is told that they are XML.
PartFactory.part_type_for.setdefault(CONTENT_TYPE.WML_FOOTNOTES, XmlPart)
PartFactory.part_type_for.setdefault(CONTENT_TYPE.WML_ENDNOTES, XmlPart)

_AFTER_LANGUAGE = {
    qn(f"w:{name}") for name in ("eastAsianLayout", "specVanish", "oMath", "rPrChange")
}
_WORD_NAMESPACE = qn("w:r").removesuffix("r")


class WordDocument:
    markup: Markup = "html"

    def __init__(self, data: bytes, target: str, limits: Limits) -> None:
        with opening(data, limits, folder="word/", kind="a Word document (.docx)"):
            self._document = _open(data)
        self._language = proofing_language(target)
        stories = [
            part.element
            for part in self._document.part.package.iter_parts()
            if isinstance(part, XmlPart) and part.content_type in _STORIES
        ]
        check_formatting((p for story in stories for p in story.iter(qn("w:p"))), limits)
        self._passages = [passage for story in stories for passage in _passages(story)]
        self.passages = [passage.html for passage in self._passages]

    def save(self, translations: Sequence[str], source: str) -> bytes:
        for passage, translation in zip(self._passages, translations, strict=True):
            if translation != passage.html:
                _unbind(passage.paragraph)
            passage.replace(translation, _make_run)
            for run in passage.paragraph.iter(qn("w:r")):
                if run.find(qn("w:t")) is not None:
                    _set_language(run, self._language)
        output = io.BytesIO()
        self._document.save(output)
        return output.getvalue()


def _open(data: bytes) -> "docx.document.Document":
    try:
        return docx.Document(io.BytesIO(data))
    except ValueError as error:
        if "not a Word file" in str(error):
            raise DocumentError(
                "the file is misnamed: it is a Word template or has macros, so save it as .docx"
            ) from None
        raise


def _passages(story: Element) -> Iterator[Passage]:
    """Those of tables and text boxes too."""
    reader = RunReader(story)
    for paragraph in story.iter(qn("w:p")):
        if not is_code(paragraph) and has_words(nodes := reader.nodes(paragraph)):
            yield Passage(paragraph, nodes)


def _make_run(text: str, style: Style) -> Element:
    run: Element = OxmlElement("w:r")
    if style.properties is not None:
        run.append(copy.deepcopy(style.properties))
    for piece in filter(None, re.split(f"({NO_BREAK_HYPHEN})", text)):
        if piece == NO_BREAK_HYPHEN:
            run.append(OxmlElement("w:noBreakHyphen"))
        else:
            run.append(OxmlElement("w:t", {qn("xml:space"): "preserve"}))
            run[-1].text = piece
    return run


def _set_language(run: Element, language: str) -> None:
    properties = run.find(qn("w:rPr"))
    if properties is None:
        run.insert(0, properties := OxmlElement("w:rPr"))
    element = properties.find(qn("w:lang"))
    if element is None:
        # The schema fixes the order of properties, and extensions come last.
        earlier = [
            child
            for child in properties
            if str(child.tag).startswith(_WORD_NAMESPACE) and child.tag not in _AFTER_LANGUAGE
        ]
        properties.insert(len(earlier), element := OxmlElement("w:lang"))
    element.set(qn("w:val"), language)


def _unbind(paragraph: Element) -> None:
    """Word refills a bound control, such as a cover's title, with the English when it opens."""
    for control in [*paragraph.iterancestors(qn("w:sdt")), *paragraph.iter(qn("w:sdt"))]:
        if control.find(f"{qn('w:sdtPr')}/{qn('w:date')}") is None:
            for binding in control.findall(f"{qn('w:sdtPr')}/{{*}}dataBinding"):
                control[0].remove(binding)
