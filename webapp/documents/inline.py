"""An Office paragraph as a line of HTML, and back.

The translator moves HTML's inline tags with their words. So each formatting, link and object gets
a numbered tag, and the paragraph's XML is rebuilt in the order in which the tags come back.
"""

import copy
import html
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum
from html.parser import HTMLParser

from lxml.etree import _Element as Element

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Style:
    """A run's formatting. Runs that look alike have equal keys, wherever an editor split them."""

    key: object = ()
    properties: Element | None = field(default=None, compare=False)


@dataclass
class Text:
    text: str
    style: Style


class Role(Enum):
    WORD = '<img id="{}">'
    """Part of the sentence, such as a field's value or a formula."""
    MARK = '<span id="{}"></span>'
    """Attached to a place, such as a footnote mark or a floating picture."""
    BREAK = '<br id="{}">'


_MARK = Role.MARK.value.format(r"\d+")


@dataclass(eq=False)
class Fixed:
    """Elements that move with the sentence, but are never changed."""

    role: Role
    elements: list[Element]


@dataclass(eq=False)
class Container:
    """An element around runs, such as a link. `holder` is their parent: itself or its child."""

    element: Element
    holder: Element
    children: list["Node"]


@dataclass(eq=False)
class Range:
    """Runs between sibling elements that open and close something, such as a bookmark."""

    opening: list[Element]
    closing: list[Element]
    children: list["Node"]


Node = Text | Fixed | Container | Range
MakeRun = Callable[[str, Style], Element]


def style_of(properties: Element | None, unseen: frozenset[str]) -> Style:
    """`unseen` names the attributes and children that do not change how a run looks."""
    if properties is None:
        return Style()
    seen = [properties]
    seen += [inner for child in properties if child.tag not in unseen for inner in child.iter()]
    key = [(e.tag, tuple(sorted(i for i in e.items() if i[0] not in unseen))) for e in seen]
    return Style(() if key == [(properties.tag, ())] else tuple(key), properties)


def has_words(nodes: Sequence[Node]) -> bool:
    return any(character.isalpha() for text in _texts(nodes) for character in text.text)


def content_of(parent: Element) -> list[Element]:
    """Its children, but for its own properties: Office names those elements "...Pr"."""
    return [child for child in parent if not str(child.tag).endswith("Pr")]


def _replace_content(parent: Element, content: list[Element]) -> None:
    for child in content_of(parent):
        parent.remove(child)
    # The one kind of properties that follows the content.
    last = parent.findall("{*}endParaRPr")
    for child in [*content, *last]:
        parent.append(child)


def _is_wording(node: Node) -> bool:
    return not isinstance(node, Fixed) or node.role is Role.WORD


def _fixed_elements(nodes: Sequence[Node]) -> list[Element]:
    return [element for node in nodes if isinstance(node, Fixed) for element in node.elements]


def _texts(nodes: Sequence[Node]) -> Iterator[Text]:
    for node in nodes:
        if isinstance(node, Text):
            yield node
        elif not isinstance(node, Fixed):
            yield from _texts(node.children)


def _commonest(texts: Iterator[Text], default: Style) -> Style:
    lengths: Counter[Style] = Counter()
    for text in texts:
        lengths[text.style] += len(text.text)
    return max(lengths, key=lengths.__getitem__, default=default)


@dataclass(frozen=True)
class Tag:
    """What a numbered tag stands for, and the style of the bare text in it."""

    node: Fixed | Container | Range | None
    style: Style


class Passage:
    """One paragraph, whose content has been read into `nodes`."""

    def __init__(self, paragraph: Element, nodes: Sequence[Node]) -> None:
        self.paragraph = paragraph
        # What stands before the first word or after the last has no reason to move.
        words = [index for index, node in enumerate(nodes) if _is_wording(node)]
        self._before = _fixed_elements(nodes[: words[0]])
        self._after = _fixed_elements(nodes[words[-1] + 1 :])
        self._tags: dict[str, Tag] = {}
        default = _commonest(_texts(nodes), Style())
        self._style, self.html = self._write(nodes[words[0] : words[-1] + 1], default)

    def replace(self, translation: str, make_run: MakeRun) -> None:
        if translation != self.html:
            content = _Builder(self._tags, self._style, make_run).build(self._respaced(translation))
            _replace_content(self.paragraph, [*self._before, *content, *self._after])

    def _respaced(self, translation: str) -> str:
        """A mark comes back against the word before it, even if there was a space between."""
        spaced = set(re.findall(rf" ({_MARK})", self.html))
        return re.sub(
            rf"(?<! )({_MARK}) ", lambda m: f" {m[1]}" if m[1] in spaced else m[0], translation
        )

    def _write(self, nodes: Sequence[Node], outer: Style) -> tuple[Style, str]:
        base = _commonest((node for node in nodes if isinstance(node, Text)), outer)
        pieces, current = [], base
        for node in nodes:
            style = node.style if isinstance(node, Text) else base
            if style != current:
                pieces.append("" if current == base else "</span>")
                pieces.append("" if style == base else f'<span id="{self._number(None, style)}">')
                current = style
            if isinstance(node, Text):
                pieces.append(html.escape(node.text, quote=False))
            elif isinstance(node, Fixed):
                pieces.append(node.role.value.format(self._number(node, base)))
            else:
                inner_style, inner = self._write(node.children, base)
                pieces.append(f'<span id="{self._number(node, inner_style)}">{inner}</span>')
        return base, "".join(pieces) + ("" if current == base else "</span>")

    def _number(self, node: Fixed | Container | Range | None, style: Style) -> str:
        number = str(len(self._tags) + 1)
        self._tags[number] = Tag(node, style)
        return number


class _Builder(HTMLParser):
    """Makes the XML for a translation, in which a tag may come back in parts, or not at all."""

    def __init__(self, tags: dict[str, Tag], style: Style, make_run: MakeRun) -> None:
        super().__init__()
        self._tags, self._make_run = tags, make_run
        self._open: list[tuple[Tag, list[Element]]] = [(Tag(None, style), [])]
        self._placed: set[Fixed | Container | Range] = set()

    def build(self, translation: str) -> list[Element]:
        for node in (tag.node for tag in self._tags.values()):
            if isinstance(node, Container):
                _replace_content(node.holder, [])
        self.feed(translation)
        self.close()
        while len(self._open) > 1:
            self.handle_endtag("span")
        for number, tag in self._tags.items():
            if tag.node is not None and tag.node not in self._placed:
                self.handle_startendtag("span", [("id", number)])
        return self._open[0][1]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        outer, content = self._open[-1]
        meaning = self._tags.get(dict(attrs).get("id") or "", Tag(None, outer.style))
        if isinstance(meaning.node, Fixed) and meaning.node not in self._placed:
            self._placed.add(meaning.node)
            content += meaning.node.elements
        if tag == "span":
            self._open.append((meaning, []))

    def handle_endtag(self, tag: str) -> None:
        if tag != "span" or len(self._open) == 1:
            return
        meaning, content = self._open.pop()
        node = meaning.node
        if isinstance(node, Container):
            content = [self._fill(node, content)]
        elif isinstance(node, Range):
            # An element stays where it was last put, so a range in parts closes after the last.
            content = [*([] if node in self._placed else node.opening), *content, *node.closing]
        if node is not None:
            self._placed.add(node)
        self._open[-1][1].extend(content)

    def handle_data(self, data: str) -> None:
        meaning, content = self._open[-1]
        content.append(self._make_run(_NOT_IN_XML.sub("", data), meaning.style))

    def _fill(self, node: Container, content: list[Element]) -> Element:
        element, holder = node.element, node.holder
        if node in self._placed:
            element = copy.deepcopy(element)
            holder = element if holder is node.element else element[node.element.index(holder)]
        _replace_content(holder, content)
        return element
