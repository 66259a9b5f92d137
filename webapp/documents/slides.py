"""PowerPoint presentations (.pptx)."""

import copy
import io
from collections.abc import Iterator, Sequence

import pptx
from lxml.etree import _Element as Element
from pptx.oxml.ns import qn
from pptx.oxml.xmlchemy import OxmlElement

from webapp.documents.document import Limits, Markup
from webapp.documents.inline import (
    Fixed,
    Node,
    Passage,
    Role,
    Style,
    Text,
    content_of,
    has_words,
    style_of,
)
from webapp.documents.package import check_formatting, opening, proofing_language

_UNSEEN = frozenset({"lang", "altLang", "dirty", "err", "noProof", "smtClean", "smtId"})


class Presentation:
    markup: Markup = "html"

    def __init__(self, data: bytes, target: str, limits: Limits) -> None:
        with opening(data, limits, folder="ppt/", kind="a PowerPoint presentation (.pptx)"):
            self._presentation = pptx.Presentation(io.BytesIO(data))
            paragraphs = list(self._paragraphs())
        check_formatting(paragraphs, limits)
        self._language = proofing_language(target)
        self._passages = [
            Passage(paragraph, nodes)
            for paragraph in paragraphs
            if has_words(nodes := [_read(child) for child in content_of(paragraph)])
        ]
        self.passages = [passage.html for passage in self._passages]

    def save(self, translations: Sequence[str], source: str) -> bytes:
        for passage, translation in zip(self._passages, translations, strict=True):
            passage.replace(translation, _make_run)
            for run in passage.paragraph.iterchildren(qn("a:r")):
                _set_language(run, self._language)
        output = io.BytesIO()
        self._presentation.save(output)
        return output.getvalue()

    def _paragraphs(self) -> Iterator[Element]:
        """Those of shapes, groups and tables alike."""
        for slide in self._presentation.slides:
            yield from slide.element.iter(qn("a:p"))
            if slide.has_notes_slide:
                yield from slide.notes_slide.element.iter(qn("a:p"))


def _read(element: Element) -> Node:
    if element.tag == qn("a:r"):
        # A link is one of a run's properties here, so it follows its words as bold does.
        text = (element.findtext(qn("a:t")) or "").replace("\n", " ")
        return Text(text, style_of(element.find(qn("a:rPr")), _UNSEEN))
    return Fixed(Role.BREAK if element.tag == qn("a:br") else Role.WORD, [element])


def _make_run(text: str, style: Style) -> Element:
    run: Element = OxmlElement("a:r")
    if style.properties is not None:
        run.append(copy.deepcopy(style.properties))
    run.append(OxmlElement("a:t"))
    run[-1].text = text
    return run


def _set_language(run: Element, language: str) -> None:
    properties = run.find(qn("a:rPr"))
    if properties is None:
        run.insert(0, properties := OxmlElement("a:rPr"))
    properties.set("lang", language)
    # It would underline the new words as misspelt.
    properties.attrib.pop("err", "")
