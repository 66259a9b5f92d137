"""Giving a translation its source's spacing, final stop and line breaks."""

from itertools import pairwise

from webapp.translation.sentences import STOPS
from webapp.translation.tokens import PROTECTED, SPACE, Kind, Token

SOLID = PROTECTED | {Kind.WORD, Kind.NUMBER}
SPACED_MARKS = frozenset("?!:;»%")


def stripped(tokens: list[Token]) -> list[Token]:
    solid = [index for index, token in enumerate(tokens) if token.kind is not Kind.SPACE]
    return tokens[solid[0] : solid[-1] + 1] if solid else []


def with_final_stop(target: list[Token], source: list[Token]) -> list[Token]:
    """A label gains no full stop, and a sentence loses none."""
    if not target:
        return target
    last = source[-1]
    has_stop = any(token.text in STOPS for token in source[-3:]) and last.kind is Kind.MARK
    if target[-1].text == "." and target[-1].kind is Kind.MARK:
        if not has_stop or _ends_in_own_stop(target[:-1]):
            return stripped(target[:-1])
    elif last.text == "." and _ends_in_own_stop(target):
        return target
    is_final = last.kind is Kind.MARK and (last.text in STOPS or last.text in (":", ";"))
    if is_final and last.text.isascii() and target[-1].kind is not Kind.MARK:
        return [*target, last]
    if last.text == "..." and target[-1].text == ".":
        return [*target[:-1], last]
    return target


def _ends_in_own_stop(tokens: list[Token]) -> bool:
    """The stop of "8 p.m." ends a sentence too."""
    return bool(tokens) and tokens[-1].kind is Kind.NUMBER and tokens[-1].text.endswith(".")


def with_asides(target: list[Token], source: list[Token], asides: list[Token]) -> list[Token]:
    """Each goes after the translation of what it followed."""
    result = list(target)
    is_spaced = {b.start for a, b in pairwise(source) if a.kind is Kind.SPACE}
    for aside in asides:
        before = [(t.end, index) for index, t in enumerate(result) if 0 < t.end <= aside.start]
        if before:
            place = max(before)[1] + 1
        else:
            place = (
                len(result) * (aside.start - source[0].start) // (source[-1].end - source[0].start)
            )
        while 0 < place < len(result) and _is_inside_word(result, place):
            place += 1
        written = aside._replace(text=aside.original)
        result[place:place] = [SPACE, written] if aside.start in is_spaced else [written]
    return result


def _is_inside_word(tokens: list[Token], place: int) -> bool:
    return tokens[place].text in ("'", "-") or tokens[place - 1].text in ("'", "-")


def with_joints(target: list[Token], source: list[Token]) -> list[Token]:
    """A span that touched a word, as in `file%s`, touches one again. One that did not, does not."""
    touching = [(a, b) for a, b in pairwise(source) if a.kind in SOLID and b.kind in SOLID]
    joined_left = {b.start for _, b in touching if b.kind in PROTECTED}
    joined_right = {a.start for a, _ in touching if a.kind in PROTECTED}

    after_space = {b.start for a, b in pairwise(source) if a.kind is Kind.SPACE}

    def should_touch(left: Token, right: Token) -> bool:
        return (left.kind in PROTECTED and left.start in joined_right and right.kind in SOLID) or (
            right.kind in PROTECTED and right.start in joined_left and left.kind in SOLID
        )

    result: list[Token] = []
    for token in target:
        last = result[-1] if result else SPACE
        if last.kind is Kind.SPACE and len(result) > 1 and should_touch(result[-2], token):
            result.pop()
        elif {last.kind, token.kind} <= SOLID and {last.kind, token.kind} & PROTECTED:
            result += [] if should_touch(last, token) else [SPACE]
        elif last.kind is Kind.WORD and token.kind is Kind.NUMBER and token.start in after_space:
            result += [SPACE] if last.text.isascii() else []
        result.append(token)
    return result


def with_spaces(
    target: list[Token], source: list[Token], line_breaks: list[tuple[int, str]]
) -> list[Token]:
    """Line breaks and runs of spaces go as far through the translation as they were before."""
    result = _with_no_break_spaces(target, source)
    runs = [(t.start, t.original) for t in source if t.kind is Kind.SPACE and "  " in t.original]
    gaps = sorted({**dict(runs), **dict(line_breaks)}.items())
    if not gaps:
        return result
    places: list[tuple[int, int]] = []
    written = 0
    for index, token in enumerate(result):
        if token.kind is Kind.SPACE and token.text == " " and _may_break(result, index):
            places.append((index, written))
        written += len(token.text)
    scale = written / (source[-1].end - source[0].start)
    gaps = gaps[: len(places)]
    for order, (position, spelling) in enumerate(gaps):
        ideal = (position - source[0].start) * scale
        free = places[: len(places) - (len(gaps) - order - 1)]
        chosen = min(range(len(free)), key=lambda choice: abs(free[choice][1] - ideal))
        result[free[chosen][0]] = Token(Kind.SPACE, spelling)
        places = places[chosen + 1 :]
    return result


def with_unbreakable_marks(target: list[Token]) -> list[Token]:
    """French sets some marks off with a space. Text that will be wrapped must not break there."""
    result = list(target)
    for index in range(1, len(target) - 1):
        is_bound = target[index - 1].text == "«" or target[index + 1].text in SPACED_MARKS
        if target[index].text == " " and is_bound:
            result[index] = Token(Kind.SPACE, "\u00a0")
    return result


def _may_break(tokens: list[Token], index: int) -> bool:
    after = tokens[index + 1].text if index + 1 < len(tokens) else ""
    return tokens[index - 1].text != "«" and after not in {*SPACED_MARKS, "", "-"}


def _with_no_break_spaces(target: list[Token], source: list[Token]) -> list[Token]:
    """They are kept where both neighbours came through unchanged, as in "10 kg"."""
    kept = {
        (before.original, after.original): space.original
        for before, space, after in zip(source, source[1:], source[2:], strict=False)
        if space.kind is Kind.SPACE and space.original.strip(" ")
    }
    result = list(target)
    for index in range(1, len(target) - 1) if kept else ():
        spelling = kept.get((target[index - 1].text, target[index + 1].text))
        if spelling and target[index].kind is Kind.SPACE:
            result[index] = Token(Kind.SPACE, spelling)
    return result
