"""HTML as a flat list of parts that cover the source, with each tag paired to its partner.

A tree would lose the source's own spelling, which is what everything untranslated is copied from.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import turbohtml
from turbohtml import TokenType

from webapp.errors import EnfaceError
from webapp.translation.tokens import word_set

VOID = word_set("area base br col embed hr img input link meta param source track wbr")
INLINE = word_set(
    "a abbr acronym b bdi bdo big cite code data del dfn em font i img input ins kbd label mark "
    "math nobr output q s samp small span strike strong sub sup svg time tt u var wbr"
)
RAW_TEXT = word_set("iframe noembed noframes noscript plaintext script style textarea xmp")
# Elements whose end tag may be left out, and the start tags that then end them.
ENDED_BY = {
    "p": word_set(
        "address article aside blockquote dd div dl dt fieldset figure footer form h1 h2 h3 h4 h5 "
        "h6 header hr li main nav ol p pre section table td th tr ul"
    ),
    "li": word_set("li"),
    "option": word_set("option optgroup"),
    "tr": word_set("tr tbody tfoot"),
    "head": word_set("body"),
    **dict.fromkeys(("dd", "dt"), word_set("dd dt")),
    **dict.fromkeys(("td", "th"), word_set("td th tr tbody tfoot")),
    **dict.fromkeys(("thead", "tbody"), word_set("tbody tfoot")),
}
LINE_END = re.compile(r"\r\n?|\n")


class TooDeepError(EnfaceError):
    """Elements are nested past the limit."""


@dataclass(slots=True)
class Part:
    type: TokenType
    start: int
    end: int
    text: str = ""
    """The tag's name, or the text with its references resolved."""
    attributes: dict[str, str] = field(default_factory=dict)
    is_paired: bool = False
    last: int | None = None
    """For a start tag, the index of its element's last part."""


def html_parts(source: str, max_depth: int) -> list[Part]:
    parts = list(_tokens(source))
    opened: list[Part] = []
    for index, part in enumerate(parts):
        if part.type is TokenType.END_TAG:
            _close(opened, part, index)
        elif part.type is TokenType.START_TAG:
            _close_implied(opened, part.text, index)
            if part.last is None:
                opened.append(part)
            else:
                part.last = index
            if len(opened) > max_depth:
                raise TooDeepError(f"the HTML is nested more than {max_depth} elements deep")
    for part in opened:
        part.last = len(parts) - 1
    return parts


def _close(opened: list[Part], end_tag: Part, index: int) -> None:
    if any(part.text == end_tag.text for part in reversed(opened)):
        while (part := opened.pop()).text != end_tag.text:
            part.last = index - 1
        part.last = index
        part.is_paired = end_tag.is_paired = True


def _close_implied(opened: list[Part], name: str, index: int) -> None:
    if name in INLINE:
        return
    for depth in reversed(range(len(opened))):
        if name in ENDED_BY.get(opened[depth].text, ()):
            for part in opened[depth:]:
                part.last = index - 1
            del opened[depth:]
        elif opened[depth].text not in INLINE:
            return


def _tokens(source: str) -> Iterator[Part]:
    line_starts = [0, *(line_end.end() for line_end in LINE_END.finditer(source))]
    for token in turbohtml.tokenize(source, capture_source=True, resolve_references=False):
        start = line_starts[token.line - 1] + token.col
        spelling = token.source or token.data or ""
        end = _end_of(spelling, source, start)
        if token.type is TokenType.TEXT:
            yield from _texts(source, start, end)
            continue
        part = Part(token.type, start, end, token.tag or token.data or "", dict(token.attrs or ()))
        if token.type is TokenType.START_TAG and (
            part.text in VOID or (token.self_closing and part.text not in RAW_TEXT)
        ):
            part.last = 0
        yield part


def _end_of(spelling: str, source: str, start: int) -> int:
    """The tokenizer gives every line end as "\\n", and drops "</>"."""
    if source.startswith(spelling, start) and not spelling.endswith("<"):
        return start + len(spelling)
    end = start
    for index, character in enumerate(spelling):
        while source.startswith("</>", end) and not spelling.startswith("</>", index):
            end += 3
        end += 2 if character == "\n" and source.startswith("\r\n", end) else 1
    return min(end, len(source))


def _texts(source: str, start: int, end: int) -> Iterator[Part]:
    for index, text in enumerate(source[start:end].split("</>")):
        if index:
            yield Part(TokenType.COMMENT, start - 3, start)
        yield Part(TokenType.TEXT, start, start + len(text), text)
        start += len(text) + 3
