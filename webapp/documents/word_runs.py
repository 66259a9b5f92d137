"""Reads a Word paragraph's runs, links, fields and marks."""

import copy
from dataclasses import dataclass, field
from itertools import accumulate

from docx.oxml.ns import qn
from lxml.etree import _Element as Element

from webapp.documents.inline import (
    Container,
    Fixed,
    Node,
    Range,
    Role,
    Text,
    content_of,
    has_words,
    style_of,
)

NO_BREAK_HYPHEN = "\u2011"


def _tags(names: str) -> frozenset[str]:
    return frozenset(qn(name if ":" in name else f"w:{name}") for name in names.split())


_RUN, _TEXT, _PROPERTIES, _ID = qn("w:r"), qn("w:t"), qn("w:rPr"), qn("w:id")
_UNSEEN = _tags("lang noProof hint")
# Word works these out again. Those that fall inside a word would otherwise split it.
_STALE = _tags("proofErr lastRenderedPageBreak softHyphen")
_BREAKS = _tags("br cr tab ptab")
_WORDLIKE = _tags("t sym object pgNum fldSimple wp:inline m:oMath m:oMathPara")
_OUT_OF_LINE = _tags("txbxContent moveFrom del")
_CONTAINERS = _tags("hyperlink ins moveTo smartTag customXml dir bdo")
_VALUE_CONTROLS = _tags("date dropDownList comboBox picture citation w14:checkbox")
_RANGE_ENDS = {qn(f"w:{n}Start"): qn(f"w:{n}End") for n in ("bookmark", "commentRange", "perm")}
# What these fields show is the author's wording. Any other field shows a computed value.
_WORDED_FIELDS = ("HYPERLINK", "TOC")
_CODE_STYLES = ("code", "codechar", "htmlcode", "sourcecode", "sourcetext", "verbatimchar")
# Deeper ranges are read as two separate marks.
_MAX_RANGE_DEPTH = 8


@dataclass
class _Field:
    """A field is a row of runs: begin, instruction, separator, result, end."""

    begin: int
    separator: int | None = None
    end: int = 0
    instruction: list[str] = field(default_factory=list)
    has_tab: bool = False

    @property
    def worded(self) -> bool:
        code = "".join(self.instruction)
        # LibreOffice can put a whole line of the contents inside its page number's field.
        is_entry = self.has_tab and "PAGEREF" in code
        return self.separator is not None and (is_entry or _is_worded(code))


class RunReader:
    """Reads the paragraphs of one part. A field may stretch over several of them."""

    def __init__(self, root: Element) -> None:
        for run in list(root.iter(_RUN)):
            _split(run)
        self._runs = list(root.iter(_RUN))
        fields = _find_fields(self._runs)
        self._fields = {self._runs[found.begin]: found for found in fields}
        changes = [0] * (len(self._runs) + 1)
        for found in fields:
            changes[found.begin] += 1
            changes[(found.separator if found.worded and found.separator else found.end) + 1] -= 1
        depths = accumulate(changes)
        self._frozen = {run for run, depth in zip(self._runs, depths, strict=False) if depth}

    def nodes(self, parent: Element) -> list[Node]:
        return self._read([child for child in content_of(parent) if child.tag not in _STALE], 0)

    def _read(self, row: list[Element], depth: int) -> list[Node]:
        places: dict[object, int] = {element: index for index, element in enumerate(row)}
        places |= {(element.tag, element.get(_ID)): index for index, element in enumerate(row)}
        nodes: list[Node] = []
        index = 0
        while index < len(row):
            end = self._end_of(row[index], places, depth)
            if end > index:
                # A comment's own mark comes straight after the text that it is about.
                following = row[end + 1 : end + 2]
                extra = sum(e.find(qn("w:commentReference")) is not None for e in following)
                _add(nodes, self._stretch(row[index : end + 1], following[:extra], depth))
                index = end + extra + 1
            else:
                _add(nodes, self._single(row[index]))
                index += 1
        return nodes

    def _end_of(self, element: Element, places: dict[object, int], depth: int) -> int:
        """Where the field or range that starts here ends, if that is in the same row."""
        if depth >= _MAX_RANGE_DEPTH:
            return -1
        if found := self._fields.get(element):
            return places.get(self._runs[found.end], -1)
        if closing := _RANGE_ENDS.get(str(element.tag)):
            return places.get((closing, element.get(_ID)), -1)
        return -1

    def _stretch(self, row: list[Element], extra: list[Element], depth: int) -> Node:
        start = 1
        if found := self._fields.get(row[0]):
            separator = self._runs[found.separator or found.end]
            if not found.worded or separator not in row:
                # A page number has no result until it is laid out. An index entry never has one.
                hidden = "".join(found.instruction).split()[:1] in (["XE"], ["TC"], ["TA"])
                return Fixed(Role.MARK if hidden else Role.WORD, row + extra)
            start = row.index(separator) + 1
        children = self._read(row[start:-1], depth + 1)
        if has_words(children):
            return Range(row[:start], row[-1:] + extra, children)
        return _fixed(row + extra)

    def _single(self, element: Element) -> Node:
        if element in self._frozen:
            return Fixed(Role.MARK, [element])
        if element.tag == _RUN:
            return _read_run(element)
        holder = _holder(element)
        if holder is not None and has_words(children := self.nodes(holder)):
            return Container(element, holder, children)
        return _fixed([element])


def _add(nodes: list[Node], node: Node) -> None:
    last = nodes[-1] if nodes else None
    if isinstance(node, Text) and not node.text:
        return
    # Things side by side stay so, and in order: they may be the parts of one field or command.
    if isinstance(last, Fixed) and isinstance(node, Fixed) and last.role is node.role:
        last.elements += node.elements
    else:
        nodes.append(node)


def _split(run: Element) -> None:
    """Gives each thing in a run a run of its own, which looks the same."""
    properties = run.findall(_PROPERTIES)
    for child in reversed(content_of(run)[1:]):
        single = run.makeelement(_RUN, dict(run.attrib))
        single.extend(copy.deepcopy(properties))
        run.addnext(single)
        single.append(child)


def _find_fields(runs: list[Element]) -> list[_Field]:
    closed: list[_Field] = []
    unclosed: list[_Field] = []
    for index, run in enumerate(runs):
        for child in run.iterchildren(qn("w:fldChar"), qn("w:instrText"), qn("w:tab")):
            kind = child.get(qn("w:fldCharType"))
            if kind == "begin":
                unclosed.append(_Field(index))
            elif unclosed and kind == "separate":
                unclosed[-1].separator = index
            elif unclosed and kind == "end":
                unclosed[-1].end = index
                closed.append(unclosed.pop())
            elif unclosed and child.tag == qn("w:tab"):
                unclosed[-1].has_tab = True
            elif unclosed:
                unclosed[-1].instruction.append(child.text or "")
    return closed


def _is_worded(instruction: str) -> bool:
    return instruction.lstrip().upper().startswith(_WORDED_FIELDS)


def _read_run(run: Element) -> Node:
    style = style_of(run.find(_PROPERTIES), _UNSEEN)
    content = content_of(run)
    if not content or content[0].tag in _STALE:
        return Text("", style)
    if content[0].tag == _TEXT and not is_code(run):
        return Text((content[0].text or "").replace("\n", " "), style)
    if content[0].tag == qn("w:noBreakHyphen"):
        return Text(NO_BREAK_HYPHEN, style)
    if content[0].tag in _BREAKS:
        return Fixed(Role.BREAK, [run])
    return _fixed([run])


def is_code(element: Element) -> bool:
    """Whether a run or paragraph has one of the styles that editors and converters give code."""
    style = element.find(f"*/{qn('w:rStyle' if element.tag == _RUN else 'w:pStyle')}")
    return style is not None and style.get(qn("w:val"), "").lower() in _CODE_STYLES


def _holder(element: Element) -> Element | None:
    """The parent of the runs in it, if it is something whose wording is translated."""
    if element.tag == qn("w:sdt"):
        settings = element.iterfind(f"{qn('w:sdtPr')}/*")
        is_value = any(setting.tag in _VALUE_CONTROLS for setting in settings)
        return None if is_value else element.find(qn("w:sdtContent"))
    is_link = element.tag == qn("w:fldSimple") and _is_worded(element.get(qn("w:instr"), ""))
    return element if is_link or element.tag in _CONTAINERS else None


def _fixed(elements: list[Element]) -> Fixed:
    return Fixed(Role.WORD if any(map(_is_wordlike, elements)) else Role.MARK, elements)


def _is_wordlike(element: Element) -> bool:
    if element.tag in _OUT_OF_LINE:
        return False
    return element.tag in _WORDLIKE or any(map(_is_wordlike, element))
