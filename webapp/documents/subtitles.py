"""SubRip subtitles (.srt)."""

import html
import re
from collections.abc import Sequence

import srt

from webapp.documents.contents import decode, split_line_end
from webapp.documents.document import DocumentError, Limits, Markup

LINE_LENGTH = 42
"""The usual limit in broadcasters' subtitling guides."""

_TAG = re.compile(r"(</?(?:[bius]|font)(?:\s[^<>]*)?>)", re.IGNORECASE)
_PLACEMENT = re.compile(r"(?:\{\\[^{}]*\})*")
_SPEAKER = re.compile(r"(?:<[^<>]*>)*(?:[-–—]|>>|[A-Z][A-Z ]+:)")
# A word with its tags, and with the marks that must not start or end a line.
_WORD = re.compile(r"(?:[-–—«] )?(?:<font [^<>]*>|[^ ])+(?: [?!:;»][^ ]*)*", re.IGNORECASE)


class Subtitles:
    markup: Markup = "html"

    def __init__(self, data: bytes, target: str, limits: Limits) -> None:
        text, self._line_end = split_line_end(decode(data))
        limits.check_characters(len(text))
        self._cues = _parse(text)
        self._turns = [_turns(cue.content) for cue in self._cues]
        self.passages = [_to_html(lines) for turns in self._turns for lines in turns]

    def save(self, translations: Sequence[str], source: str) -> bytes:
        results = zip(self.passages, translations, strict=True)
        for number, (cue, turns) in enumerate(zip(self._cues, self._turns, strict=True), 1):
            lines = []
            for original in turns:
                passage, translation = next(results)
                same = translation == passage
                lines += original if same else _wrap(_from_html(translation), len(original))
            cue.content = _placement(cue.content) + "\n".join(lines)
            cue.index = number if cue.index is None else cue.index
        text: str = srt.compose(self._cues, reindex=False)
        return text.replace("\n", self._line_end).encode()


def _parse(text: str) -> list[srt.Subtitle]:
    if text.startswith("WEBVTT"):
        raise DocumentError("the file is misnamed: it is WebVTT, not SubRip subtitles")
    # Stray white space hides a cue's number from the parser.
    tidy = "\n".join(" ".join(filter(None, line.strip().split(" "))) for line in text.split("\n"))
    tidy = re.sub(r"\n{3,}", "\n\n", tidy).strip()
    # The parser's time grows with the cube of such a run.
    if re.search(r"\d{30}|\s{30}", tidy):
        raise DocumentError("the file is damaged: it has 30 digits or tabs in a row")
    try:
        cues = list(srt.parse(tidy))
    except (srt.SRTParseError, srt.TimestampParseError, OverflowError, ValueError):
        raise DocumentError(
            "the file is not SubRip subtitles: each cue starts with a number, "
            "then times such as 00:00:01,000 --> 00:00:03,500"
        ) from None
    for number, cue in enumerate(cues, 1):
        # The parser takes a cue with broken times for more text of the one before.
        if re.search(r"\d ?-+> ?\d|\n\n\d+\n", cue.content):
            raise DocumentError(f"the file is damaged: the times of cue {number + 1} are wrong")
    return cues


def _placement(content: str) -> str:
    codes = _PLACEMENT.match(content)
    return codes[0] if codes else ""


def _turns(content: str) -> list[list[str]]:
    """A cue's lines, grouped by speaker: each speaker keeps a line of their own."""
    turns: list[list[str]] = []
    for line in filter(None, content.removeprefix(_placement(content)).split("\n")):
        if not turns or _SPEAKER.match(line):
            turns.append([])
        turns[-1].append(line)
    return turns


def _to_html(lines: list[str]) -> str:
    """Subtitles have a few tags, but no escapes: any other "<" or "&" is text."""
    pieces = _TAG.split(" ".join(lines))
    return "".join(p if i % 2 else html.escape(p, quote=False) for i, p in enumerate(pieces))


def _from_html(text: str) -> str:
    return "".join(p if i % 2 else html.unescape(p) for i, p in enumerate(_TAG.split(text)))


def _wrap(text: str, lines_before: int) -> list[str]:
    """Lines of even length: as few as fit, but two where there were two and it is not short."""
    words = _WORD.findall(text)
    widths = [len(_TAG.sub("", word)) for word in words]
    count = len(_line_starts(widths, LINE_LENGTH))
    if lines_before > 1 and sum(widths) + len(widths) > LINE_LENGTH * 2 // 3:
        count = max(count, 2)
    layouts = (_line_starts(widths, width) for width in range(1, LINE_LENGTH + 1))
    starts = next(starts for starts in layouts if len(starts) <= count)
    return [" ".join(words[a:b]) for a, b in zip(starts, [*starts[1:], None], strict=True)]


def _line_starts(widths: list[int], limit: int) -> list[int]:
    starts, used = [0], 0
    for index, width in enumerate(widths):
        if used and used + width > limit:
            starts.append(index)
            used = 0
        used += width + 1
    return starts
