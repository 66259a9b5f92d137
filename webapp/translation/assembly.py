"""Writing translated sentences back among the layout and markup of their source."""

import re
from bisect import bisect_left
from dataclasses import dataclass
from itertools import accumulate

from webapp.inference.interface import Link
from webapp.translation.passage import OBJECT, ORDERED_OBJECT, Passage
from webapp.translation.placement import place_tags, sentence_tags
from webapp.translation.repair import Outcome
from webapp.translation.results import Sentence
from webapp.translation.spacing import with_spaces, with_unbreakable_marks
from webapp.translation.tokens import PROTECTED, Kind, Token, joined

OBJECTS = re.compile(f"[{OBJECT}{ORDERED_OBJECT}]")


@dataclass
class SourceSentence:
    passage: Passage
    tokens: list[Token]

    def __post_init__(self) -> None:
        passage = self.passage
        self.first, self.last = self.tokens[0].start, self.tokens[-1].end
        self.tags = sentence_tags(passage.tags, self.first, self.last)
        self.start = min([passage.starts[self.first], *(tag.start for tag in self.tags[:1])])
        self.end = max([passage.ends[self.last - 1], *(tag.end for tag in self.tags[-1:])])
        breaks = passage.line_breaks
        self.line_breaks = breaks[
            bisect_left(breaks, (self.first + 1,)) : bisect_left(breaks, (self.last,))
        ]


class Assembly:
    """The translation of one text, written from left to right."""

    def __init__(self, source: str, *, is_html: bool) -> None:
        self.source = source
        self.read = 0
        self._is_html = is_html
        self._written = 0
        self._attributes: list[tuple[int, int, str]] = []

    def add(self, sentence: SourceSentence, outcome: Outcome) -> tuple[str, Sentence | None]:
        """The next stretch of the translation. An attribute waits until its tag is written."""
        text, links = self._render(sentence, outcome.tokens)
        if sentence.passage.is_attribute:
            self._attributes.append((sentence.start, sentence.end, text))
            return "", None
        gap = self._copy(self.read, sentence.start)
        if not gap and self.read and self.source[self.read - 1] in "。？！" and text[:1].isascii():
            gap = " "
        start = self._written + len(gap)
        self.read, self._written = sentence.end, start + len(text)
        return gap + text, Sentence(
            (sentence.start, sentence.end),
            (start, self._written),
            outcome.confidence,
            outcome.status,
            tuple(Link(a, b, start + c, start + d) for a, b, c, d in links),
            tuple(self._render(sentence, tokens)[0] for tokens in outcome.alternatives),
        )

    def rest(self) -> str:
        return self._copy(self.read, len(self.source))

    def _copy(self, start: int, end: int) -> str:
        parts: list[str] = []
        first, last = (bisect_left(self._attributes, (edge,)) for edge in (start, end))
        for value_start, value_end, text in self._attributes[first:last]:
            parts += self.source[start:value_start], text
            start = value_end
        return "".join(parts) + self.source[start:end]

    def _render(self, sentence: SourceSentence, target: list[Token]) -> tuple[str, list[Link]]:
        passage = sentence.passage
        if joined(target) == passage.text[sentence.first : sentence.last]:
            return self._unchanged(sentence)
        target = with_spaces(target, sentence.tokens, sentence.line_breaks)
        if self._is_html:
            target = with_unbreakable_marks(target)
        characters = [each for token in target for each in self._spell(token, passage)]
        # After a stray "<" or "&" in the source, a letter could start a tag or a reference.
        is_exposed = self._is_html and self.source.endswith(("<", "&"), 0, sentence.start)
        first = next((index for index, each in enumerate(characters) if each), None)
        if is_exposed and first is not None and len(characters[first]) == 1:
            characters[first] = f"&#{ord(characters[first])};"
        markup = [""] * (len(characters) + 1)
        for offset, tag in place_tags(sentence.tags, sentence.first, sentence.last, target):
            markup[offset] += self._copy(tag.start, tag.end)
        parts = [part for pair in zip(markup, [*characters, ""], strict=True) for part in pair]
        ends = list(accumulate(map(len, parts)))
        links, index = [], 0
        for token in target:
            after = index + len(token.text)
            if token.end and token.kind is not Kind.SPACE and any(characters[index:after]):
                source = passage.starts[token.start], passage.ends[token.end - 1]
                links.append(Link(*source, ends[2 * index], ends[2 * after - 1]))
            index = after
        return "".join(parts), links

    def _unchanged(self, sentence: SourceSentence) -> tuple[str, list[Link]]:
        text = self._copy(sentence.start, sentence.end)
        if len(text) != sentence.end - sentence.start:
            return text, []
        starts, ends = sentence.passage.starts, sentence.passage.ends
        spans = [(starts[t.start], ends[t.end - 1]) for t in sentence.tokens if t.text != " "]
        return text, [Link(a, b, a - sentence.start, b - sentence.start) for a, b in spans]

    def _spell(self, token: Token, passage: Passage) -> list[str]:
        """Each character as it is to be written."""
        if not self._is_html:
            return list(token.text)
        characters = [passage.spellings.get(each) or passage.escape(each) for each in token.text]
        if passage.objects and token.kind in PROTECTED and token.kind is not Kind.TERM:
            written = OBJECTS.finditer(token.text)
            read = OBJECTS.finditer(passage.text, token.start, token.end)
            for place, origin in zip(written, map(re.Match.start, read), strict=True):
                if origin in passage.objects:
                    characters[place.start()] = ""
        return characters
