"""HTML as passages: the text of each block with its inline tags, and readable attributes."""

import html
import re
from collections.abc import Iterator
from functools import partial

import regex
from turbohtml import TokenType

from webapp.translation.html_parts import INLINE, RAW_TEXT, Part
from webapp.translation.passage import OBJECT, ORDERED_OBJECT, Passage
from webapp.translation.tokens import word_set

LEFT_ALONE = RAW_TEXT | word_set("code kbd listing math pre samp svg tt var")
WORDLIKE = word_set("img input")
READ_BY_PEOPLE = word_set("alt aria-label label placeholder title")

# Only ever applied to one tag, which the tokenizer has delimited.
TAG_NAME = re.compile(r"<[^\t\n\f\r />]*")
ATTRIBUTE = re.compile(
    r"""([^\t\n\f\r />][^\t\n\f\r />=]*+)(?:[\t\n\f\r ]*+=[\t\n\f\r ]*+"""
    r"""(?:"([^"]*+)"|'([^']*+)'|([^\t\n\f\r >]*+)))?"""
)
REFERENCE = re.compile(r"&(?:\w{1,32}|#\d{1,8}|#[xX][0-9a-fA-F]{1,8});")
SOFT_BREAK = re.compile(r"(?<![ \t])[ \t]*+(?:\r\n?|\n)[ \t]*+([\r\n][ \t\r\n]*+)?")
CAPITALISED = regex.compile(r"\s*+\p{Lu}\p{Ll}")
CONTROLS = word_set("a label")

escape_text = partial(html.escape, quote=False)


def html_passages(source: str, parts: list[Part]) -> Iterator[Passage]:
    """An attribute comes before the passage that holds its tag."""
    return _passages(source, parts, 0, len(parts))


def _passages(source: str, parts: list[Part], index: int, end: int) -> Iterator[Passage]:
    passage = Passage(escape_text)
    while index < end:
        part = parts[index]
        is_tag = part.type in (TokenType.START_TAG, TokenType.END_TAG)
        exceptions = list(_exceptions(parts, index)) if refuses_translation(part) else []
        is_block = bool(exceptions) or (is_tag and part.text not in INLINE)
        if is_block or _starts_an_item(parts, index):
            if passage.starts:
                yield passage.finish()
            passage = Passage(escape_text)
        if part.type is TokenType.START_TAG and not refuses_translation(part):
            yield from _attribute_passages(source, part)
        for exception in exceptions:
            yield from _passages(source, parts, *exception)

        if part.last is not None and (part.text in LEFT_ALONE or refuses_translation(part)):
            index = part.last
            if not is_block:
                passage.add_object(OBJECT, part.start, parts[index].end)
        elif not is_block:
            _add(passage, source, part)
        index += 1
    yield passage.finish()


def refuses_translation(tag: Part) -> bool:
    classes = tag.attributes.get("class", "").split()
    return tag.attributes.get("translate", "").lower() == "no" or "notranslate" in classes


def _exceptions(parts: list[Part], index: int) -> Iterator[tuple[int, int]]:
    """The parts of each element with `translate="yes"`, inside one that refuses translation."""
    last = parts[index].last or index
    while index <= last:
        part = parts[index]
        after = (part.last or index) + 1
        is_wanted = part.attributes.get("translate", "").lower() == "yes"
        if is_wanted and not refuses_translation(part):
            yield index, after
            index = after
        else:
            index = after if part.text in LEFT_ALONE else index + 1


def _starts_an_item(parts: list[Part], index: int) -> bool:
    """A row of links, or of elements that only a style sheet sets apart, is not one sentence."""
    tag = parts[index]
    if tag.type is not TokenType.START_TAG or not tag.is_paired or index < 2:
        return False
    is_spaced = parts[index - 1].type is TokenType.TEXT and parts[index - 1].text.isspace()
    before = parts[index - 1 - is_spaced]
    if before.type is not TokenType.END_TAG or (is_spaced and {before.text, tag.text} - CONTROLS):
        return False
    nearby = parts[max(index - 4, 0) : index], parts[index : index + 6]
    left, right = ("".join(p.text for p in side if p.type is TokenType.TEXT) for side in nearby)
    # Mastodon cuts a long address into several spans.
    return bool(CAPITALISED.match(right)) and "/" not in left.rpartition(" ")[2]


def _add(passage: Passage, source: str, part: Part) -> None:
    if part.type is TokenType.TEXT:
        _add_text(passage, part.text, part.start)
    elif part.type is TokenType.CHARACTER_REFERENCE:
        _add_reference(passage, part.text, source, part.start, part.end)
    elif part.is_paired:
        passage.add_tag(part.start, part.end, "close" if part.last is None else "open")
    elif part.type is TokenType.START_TAG and part.text in WORDLIKE:
        passage.add_object(ORDERED_OBJECT, part.start, part.end)
    else:
        passage.add_tag(part.start, part.end, "point")


def _add_text(passage: Passage, text: str, start: int) -> None:
    read = 0
    for line_break in SOFT_BREAK.finditer(text):
        passage.add_text(text[read : line_break.start()], start + read)
        # A blank line ends a sentence, unless it is one that a template left in the middle.
        runs_on = text[line_break.end() : line_break.end() + 1].islower()
        space = "\n" if line_break[1] and not runs_on else " "
        passage.add_substitute(space, start + line_break.start(), start + line_break.end())
        read = line_break.end()
    passage.add_text(text[read:], start + read)


def _add_reference(passage: Passage, text: str, source: str, start: int, end: int) -> None:
    passage.add_substitute(text, start, end)
    if source[end - 1] == ";" and not (text.isascii() and text.isalnum()) and text != " ":
        passage.spellings[text] = source[start:end]


def _attribute_passages(source: str, tag: Part) -> Iterator[Passage]:
    wanted = set(READ_BY_PEOPLE)
    if tag.text == "input" and tag.attributes.get("type") in ("button", "reset", "submit"):
        # With a name, the value is sent to a server, which may depend on it.
        wanted |= set() if "name" in tag.attributes else {"value"}
    if tag.text == "meta" and tag.attributes.get("name") == "description":
        wanted.add("content")
    name = TAG_NAME.match(source, tag.start)
    if name is None or wanted.isdisjoint(tag.attributes):
        return
    for attribute in ATTRIBUTE.finditer(source, name.end(), tag.end):
        if attribute[1].lower() in wanted and (group := attribute.lastindex or 1) > 1:
            passage = Passage(_ATTRIBUTE_ESCAPES[group], is_attribute=True)
            read, end = attribute.span(group)
            for reference in REFERENCE.finditer(source, read, end):
                _add_text(passage, source[read : reference.start()], read)
                _add_reference(passage, html.unescape(reference[0]), source, *reference.span())
                read = reference.end()
            _add_text(passage, source[read:end], read)
            yield passage.finish()


_ATTRIBUTE_ESCAPES = {
    2: lambda text: escape_text(text).replace('"', "&quot;"),
    3: html.escape,
    4: lambda text: re.sub(r"[\s=`]", lambda mark: f"&#{ord(mark[0])};", html.escape(text)),
}
