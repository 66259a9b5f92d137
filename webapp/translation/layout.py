"""Plain text as passages: what lies between them is layout, and is copied."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import regex

from webapp.translation.lexicon import Lexicon
from webapp.translation.markdown import find_marks
from webapp.translation.names import is_signature
from webapp.translation.passage import Passage

_END = r"\n-\r\x85\u2028\u2029"
_BULLET = (
    r"[-*+•◦▪▫‣⁃·●○■□–—☐☑☒\uf0b7]|\#{1,6}|\[[ xX]\]|o(?=\t|\ \ )"
    r"|\(?(?:\d{1,3}(?:\.\d{1,3}){0,4}|[A-Za-z]|[ivx]{2,5}|[IVX]{2,5})[.)]"
    r"|\d{1,2}(?:\.\d{1,2}){1,4}(?=\h+\p{Lu})"
)
LINE = regex.compile(
    rf"(?P<margin>[\h\ufeff>]*+)(?P<bullet>(?:(?:{_BULLET})\h++)*+)"
    rf"(?P<body>(?:\h*+[^{_END}\h]++)*+)\h*+(?:\r\n|[{_END}]|\Z)".replace(r"\h", r"[\t\p{Zs}]"),
    regex.VERSION1,
)
FENCE = regex.compile(r"(```|~~~)[`~]*+[^`~]*+")
LINK_DEFINITION = regex.compile(r"\[[^\]^]++\]: ++(?=\S*[/.#]\w)\S++(?: \"[^\"]*+\")?")
FIRST_WORD = regex.compile(r"\W{0,2}(\w*)")
COLUMNS = regex.compile(r"\t|\||   ")
LABEL = regex.compile(r"\p{Lu}[\w-]{0,20}:(?: |$)")
SENTENCE_END = regex.compile(r"[.?!…](?: |$|[\"'”’)])")
DANGLING = regex.compile(
    r"(?:,|\b(?:the|an?|of|to|and|or|in|on|at|for|with|by|from|that|is|are|was|our|your))$"
)
SPLIT_WORD = regex.compile(r"(?<=(\p{L}{2,40})[-\u00ad])")
LETTERS = regex.compile(r"\p{L}{0,40}")
# A line outside these widths was ended by its writer, not by a program.
NARROWEST, WIDEST = 28, 160


class Line(NamedTuple):
    start: int
    body: str
    margin: str
    bullet: str

    @property
    def end(self) -> int:
        return self.start + len(self.body)

    @property
    def width(self) -> int:
        return len(self.margin) + len(self.bullet) + len(self.body)


def text_passages(source: str, lexicon: Lexicon) -> Iterator[Passage]:
    previous = ""
    for block in _blocks(_prose_lines(source)):
        for lines in _paragraphs(block, lexicon):
            body = lines[0].body
            if len(lines) > 1 or not (
                is_signature(previous, body, lexicon) or LINK_DEFINITION.fullmatch(body)
            ):
                yield _passage(source, lines, lexicon)
            previous = lines[-1].body


def _prose_lines(source: str) -> list[Line]:
    """Every line, with those of fenced code as blank ones."""
    lines: list[Line] = []
    fence, opened_at = "", 0
    for match in LINE.finditer(source):
        lines.append(Line(match.start("body"), match["body"], match["margin"], match["bullet"]))
        if not (found := FENCE.fullmatch(match["body"])):
            continue
        if not fence:
            fence, opened_at = found[1], len(lines) - 1
        elif found[1] == fence:
            fence = ""
            lines[opened_at:] = [lines[-1]._replace(body="")]
    return lines


def _blocks(lines: list[Line]) -> Iterator[list[Line]]:
    """Runs of lines that no blank line, bullet or change of quoting separates."""
    block: list[Line] = []
    for line in lines:
        if block and (
            not line.body
            or line.bullet
            or "#" in block[-1].bullet
            or line.margin.count(">") != block[-1].margin.count(">")
        ):
            yield block
            block = []
        if line.body:
            block.append(line)
    if block:
        yield block


def _paragraphs(block: list[Line], lexicon: Lexicon) -> Iterator[list[Line]]:
    widest = max((line.width for line in block if line.width <= WIDEST), default=0)
    full = [_is_full(line, following, widest) for line, following in pairwise(block)]
    is_prose = block[0].body[0].isupper() or any(SENTENCE_END.search(x.body) for x in block)
    runs_on = is_prose and any(
        is_full and following.body[0].islower()
        for is_full, following in zip(full, block[1:], strict=True)
    )
    paragraph = [block[0]]
    for is_full, (line, following) in zip(full, pairwise(block), strict=True):
        if is_full and _continues(line, following, runs_on, lexicon):
            paragraph.append(following)
        else:
            yield paragraph
            paragraph = [following]
    yield paragraph


def _is_full(line: Line, following: Line, widest: int) -> bool:
    """Whether the line may have ended only because the next word did not fit."""
    if not NARROWEST <= line.width <= WIDEST or line.body.endswith(":"):
        return False
    if COLUMNS.search(line.body) or COLUMNS.search(following.body) or LABEL.match(following.body):
        return False
    # In a proportional font, full lines differ in length.
    return line.width + len(following.body.partition(" ")[0]) >= 0.75 * widest


def _continues(line: Line, following: Line, runs_on: bool, lexicon: Lexicon) -> bool:
    """The same lengths could be a list of long items, so it takes some sign of running text."""
    first_word = FIRST_WORD.match(following.body)
    assert first_word
    word = first_word[1]
    if word[:1].islower():
        return runs_on or bool(DANGLING.search(line.body))
    if line.width < 45 or not word:
        return False
    if DANGLING.search(line.body):
        return True
    if line.body.isupper() and word.istitle() and not following.body.isupper():
        return False
    could_go_on = not word.istitle() or word == "I" or lexicon.is_name(word)
    return runs_on or (could_go_on and bool(SENTENCE_END.search(following.body)))


def _passage(source: str, lines: list[Line], lexicon: Lexicon) -> Passage:
    # The same length as the source, so that offsets carry over.
    origin = lines[0].start
    flat = "".join(a.body.ljust(b.start - a.start) for a, b in pairwise(lines)) + lines[-1].body
    marks = [(origin + start, origin + end, role) for start, end, role in find_marks(flat)]
    joints = [(line.end, following.start, None) for line, following in pairwise(lines)]

    passage, read = Passage(), origin
    for start, end, role in sorted([*marks, *joints], key=lambda cut: cut[0]):
        if start < read:
            continue
        if role:
            passage.add_text(source[read:start], read)
            passage.add_tag(start, end, role)
        elif split := SPLIT_WORD.match(source, start):
            is_one_word = lexicon.is_common(split[1].lower() + _first_letters(source, end))
            passage.add_text(source[read : start - is_one_word], read)
            passage.line_breaks.append((len(passage.starts), source[start:end]))
        else:
            passage.add_text(source[read:start], read)
            passage.line_breaks.append((len(passage.starts), source[start:end]))
            passage.add_substitute(" ", start, end)
        read = end
    passage.add_text(source[read : lines[-1].end], read)
    return passage.finish()


def _first_letters(source: str, start: int) -> str:
    letters = LETTERS.match(source, start)
    return letters[0] if letters else ""
