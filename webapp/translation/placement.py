"""Moving inline tags with their words.

Every element comes back once, round one unbroken stretch, and inside the same parent.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from webapp.translation.passage import Tag
from webapp.translation.tokens import PROTECTED, Kind, Token

STRAY_COST = 0.6
"""The cost of taking in a word from outside an element, where one of its own is worth 1."""
WEIGHTS = {Kind.MARK: 0.4} | dict.fromkeys(PROTECTED, 4.0)
"""Where a protected span came from is certain, and a word's origin only likely."""


@dataclass
class Element:
    """Without one of its tags, it runs on into the sentence before or after. A point has one."""

    start: int
    end: int
    open: Tag | None = None
    close: Tag | None = None
    children: list["Element"] = field(default_factory=list)

    @property
    def is_continued(self) -> bool:
        return self.open is None

    @property
    def continues(self) -> bool:
        return self.close is None and self.open is not None and self.open.role == "open"


def sentence_tags(tags: Sequence[Tag], start: int, end: int) -> Sequence[Tag]:
    """Those inside the sentence, and those at its edges whose partners are inside it."""
    first = bisect_right(tags, start, key=lambda tag: tag.position)
    last = bisect_left(tags, end, key=lambda tag: tag.position)
    unopened = unclosed = 0
    for tag in tags[first:last]:
        if tag.role == "close" and not unclosed:
            unopened += 1
        else:
            unclosed += {"open": 1, "close": -1, "point": 0}[tag.role]
    index = first
    while unopened and index and tags[index - 1].position == start:
        index -= 1
        unopened += {"open": -1, "close": 1, "point": 0}[tags[index].role]
        first = index if tags[index].role == "open" else first
    index = last
    while unclosed and index < len(tags) and tags[index].position == end:
        unclosed += {"open": 1, "close": -1, "point": 0}[tags[index].role]
        last = index + 1 if tags[index].role == "close" else last
        index += 1
    return tags[first:last]


def place_tags(
    tags: Sequence[Tag], start: int, end: int, target: list[Token]
) -> list[tuple[int, Tag]]:
    """The tags in their new order, each with its offset in the translation."""
    if not tags:
        return []
    placer = Placer(target)
    return list(placer.inside(_tree(tags, start, end), 0, len(placer.origins)))


def _tree(tags: Sequence[Tag], start: int, end: int) -> Element:
    stack = [Element(start, end)]
    for tag in tags:
        if tag.role != "close":
            element = Element(tag.position, end if tag.role == "open" else tag.position, tag)
            stack[-1].children.append(element)
            stack += [element] if tag.role == "open" else []
        elif len(stack) > 1:
            element = stack.pop()
            element.end, element.close = tag.position, tag
        else:
            stack[0].children = [Element(start, tag.position, None, tag, stack[0].children)]
    return stack[0]


class Placer:
    def __init__(self, target: list[Token]) -> None:
        # For each character of the translation: its origin (or -1), and its share of a word.
        self.origins: list[int] = []
        self.weights: list[float] = []
        self.text = "".join(token.text for token in target)
        self.numbers = [(token.start, token.end) for token in target if token.kind is Kind.NUMBER]
        for token in target:
            size, span = len(token.text), token.end - token.start
            if not span or token.kind is Kind.SPACE:
                self.origins += [-1] * size
            elif token.kind is Kind.NUMBER:
                self.origins += (token.start + min(index, span - 1) for index in range(size))
            elif token.kind in PROTECTED and 1 < size < span:
                # An object at either end of a respelt word must still be found.
                self.origins += (token.start + i * (span - 1) // (size - 1) for i in range(size))
            else:
                self.origins += (token.start + index * span // size for index in range(size))
            self.weights += [WEIGHTS.get(token.kind, 1.0) / max(size, 1)] * size
        self.by_origin = sorted((origin, i) for i, origin in enumerate(self.origins) if origin >= 0)

    def inside(self, parent: Element, low: int, high: int) -> Iterator[tuple[int, Tag]]:
        taken = bytearray(high - low)
        spans: dict[int, tuple[int, int]] = {}
        # The shortest choose first, since a long element can spare a word.
        for order, child in sorted(enumerate(parent.children), key=lambda c: c[1].end - c[1].start):
            if child.end > child.start or child.is_continued or child.continues:
                start, end = spans[order] = self._span(child, parent, low, high, taken)
                taken[start - low : end - low] = (
                    b"\1" + b"\2" * (end - start - 1) if end > start else b""
                )
        earliest = low
        for order, child in enumerate(parent.children):
            if order not in spans:
                earliest = max(earliest, min(self._point(child.start), high))
                spans[order] = earliest, earliest

        def rank(order: int) -> tuple[int, tuple[int, int], int]:
            child = parent.children[order]
            return child.continues - child.is_continued, spans[order], order

        last = parent.children[-1] if parent.children else parent
        limit = (
            spans[len(parent.children) - 1][0] if last is not parent and last.continues else high
        )
        written = low
        for order in sorted(spans, key=rank):
            child, (start, end) = parent.children[order], spans[order]
            if start == end:
                start = end = max(written, min(start, limit))
            if child.open:
                yield start, child.open
            if child.children:
                yield from self.inside(child, start, end)
            if child.close:
                yield end, child.close
            written = end

    def _span(
        self, child: Element, parent: Element, low: int, high: int, taken: bytearray
    ) -> tuple[int, int]:
        if (child.start, child.end) == (parent.start, parent.end):
            return low, high
        first, last = (bisect_left(self.by_origin, (edge, 0)) for edge in (child.start, child.end))
        own = [i for _, i in self.by_origin[first:last] if low <= i < high and not taken[i - low]]
        if child.is_continued:
            return low, self._reach(
                child, range(low, max(own, default=low - 1) + 1), low, taken
            ) + low
        if child.continues:
            backwards = range(high - 1, min(own, default=high) - 1, -1)
            return high - self._reach(child, backwards, low, taken), high
        if own:
            return self._whole_words(*self._best_stretch(child, own, low, taken), child, low, taken)
        return self._nearest_word(child, low, high, taken)

    def _worth(self, element: Element, index: int) -> float:
        origin = self.origins[index]
        if origin < 0:
            return 0.0
        return self.weights[index] * (1 if element.start <= origin < element.end else -STRAY_COST)

    def _reach(self, element: Element, indexes: range, low: int, taken: bytearray) -> int:
        """How many characters from the sentence's edge are best taken."""
        best, best_worth, worth = 0, -1.0, 0.0
        for count, index in enumerate(indexes, start=1):
            if taken[index - low]:
                break
            worth += (gain := self._worth(element, index))
            if gain > 0 and worth > best_worth:
                best, best_worth = count, worth
        return best

    def _best_stretch(
        self, element: Element, own: list[int], low: int, taken: bytearray
    ) -> tuple[int, int]:
        best, best_worth = (own[0], own[0] + 1), 0.0
        start, worth = 0, 0.0
        for index in range(min(own), max(own) + 1):
            gain = self._worth(element, index)
            if taken[index - low]:
                worth = 0.0
                continue
            if worth <= 0:
                start, worth = index, 0.0
            worth += gain
            if worth > best_worth + 1e-9:
                best, best_worth = (start, index + 1), worth
        return best

    def _whole_words(
        self, start: int, end: int, element: Element, low: int, taken: bytearray
    ) -> tuple[int, int]:
        """An element does not end between "l" and its apostrophe."""
        is_elided = self.text[end : end + 1] == "'" and self.text[end + 1 : end + 2].isalpha()
        return start, end + (is_elided and end - low < len(taken) and not taken[end - low])

    def _nearest_word(
        self, element: Element, low: int, high: int, taken: bytearray
    ) -> tuple[int, int]:
        """No word is known to come from it, but an empty link could not be clicked."""
        start = max(low, min(self._point(element.start), high))
        # The raised "th" of "7th" may well come to nothing.
        if any(first < element.start and element.end <= last for first, last in self.numbers):
            return start, start
        while start < high and self.text[start] == " ":
            start += 1
        end = start
        while end < high and self.text[end].isalnum() and not taken[end - low]:
            end += 1
        return start, end

    def _point(self, position: int) -> int:
        """Just after the translation of what came before."""
        before = bisect_left(self.by_origin, (position, 0))
        return self.by_origin[before - 1][1] + 1 if before else 0
