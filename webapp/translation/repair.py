"""Translating one sentence: check the model's hypotheses, and fall back step by step."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from webapp.inference.interface import Hypothesis, SentenceModel
from webapp.translation.casing import with_source_case
from webapp.translation.clauses import A_CLAUSE, best_cut
from webapp.translation.detection import detect_language
from webapp.translation.glossary import with_elision
from webapp.translation.lexicon import Lexicon
from webapp.translation.magnitudes import changes_magnitude
from webapp.translation.numbers import has_figures_for_words
from webapp.translation.prompt import Prompt
from webapp.translation.results import Status
from webapp.translation.rounds import Task, ask, together
from webapp.translation.runaways import is_runaway, may_have_dropped_words
from webapp.translation.sentences import trimmed
from webapp.translation.spacing import stripped, with_asides, with_final_stop, with_joints
from webapp.translation.stand_ins import STAND_IN_SETS
from webapp.translation.tokens import PROTECTED, Kind, Token, joined

RETRY_BEAM = 5
MOST_WORDS_FOR_RETRY_BEAM = 20
"""A longer sentence's hypotheses share nearly all their words, and so their faults."""


@dataclass
class Outcome:
    tokens: list[Token]
    confidence: float
    status: Status
    alternatives: list[list[Token]] = field(default_factory=list)
    is_doubtful: bool = False
    """It passed the checks, but may lack words, have figures for them, or misstate an amount."""


def as_typed(tokens: list[Token]) -> list[Token]:
    return [token._replace(text=token.original) for token in tokens]


class SentenceTranslator:
    def __init__(
        self, model: SentenceModel, lexicon: Lexicon, target_language: str, unsure_below: float
    ) -> None:
        self._unsure_below = unsure_below
        self._model = model
        self._lexicon = lexicon
        self._target_language = target_language

    def fits(self, source: list[Token]) -> bool:
        return self._is_usable(self._first_prompt(source))

    def _first_prompt(self, source: list[Token]) -> Prompt:
        return Prompt(source, self._lexicon, STAND_IN_SETS[0])

    def _is_usable(self, prompt: Prompt) -> bool:
        return prompt.has_enough_stand_ins and self._model.fits(prompt.text)

    def translate(self, source: list[Token], alternatives: int = 0) -> Task[Outcome]:
        whole = yield from self._whole(source, alternatives)
        if whole and not whole.is_doubtful:
            return whole
        if clauses := _clauses(source):
            # A model that drops half of a sentence seldom drops half of a clause.
            tasks = [self._whole(each) if whole else self._clause(each) for each in clauses]
            outcomes = yield from together(tasks)
            if not whole or all(each and not each.is_doubtful for each in outcomes):
                return _patched(source, clauses, outcomes)
        return whole or (yield from self._by_pieces(source))

    def _whole(self, source: list[Token], alternatives: int = 0) -> Task[Outcome | None]:
        if not any(token.kind is Kind.WORD for token in source):
            return Outcome(self._polished(as_typed(source), source), 1.0, "ok")
        prompt = self._first_prompt(source)
        if not self._is_usable(prompt):
            return None
        doubtful: list[Outcome] = []
        first = yield from ask(prompt.text)
        for attempt, beam_size in self._attempts(source, prompt, first):
            is_retry = attempt is not prompt or beam_size is not None
            hypotheses = (yield from ask(attempt.text, beam_size)) if is_retry else first
            found = self._sound(source, attempt, hypotheses)
            for best in found:
                if not best.is_doubtful:
                    if alternatives:
                        wider = yield from ask(attempt.text, alternatives + 2)
                        others = [*found, *self._sound(source, attempt, wider)]
                        best.alternatives = _distinct(best, others)[:alternatives]
                    return best
                doubtful.append(best)
            if doubtful and (is_retry or not _retry_beam(source)):
                break
            if not doubtful and self._is_translated(source):
                return Outcome(as_typed(source), 0.0, "untranslated")
        if not doubtful:
            return None
        doubtful[0].alternatives = _distinct(doubtful[0], doubtful)[:alternatives]
        return doubtful[0]

    def _is_translated(self, source: list[Token]) -> bool:
        """A model rightly copies a quotation in the target language. Retries would only bend it."""
        detected = detect_language(joined(as_typed(source)))
        return detected is not None and detected.language == self._target_language

    def _attempts(
        self, source: list[Token], first: Prompt, hypotheses: list[Hypothesis]
    ) -> Iterator[tuple[Prompt, int | None]]:
        """A wider beam, then stand-ins for what was lost, then for all that could be."""
        yield first, None
        if beam_size := _retry_beam(source):
            yield first, beam_size
        lost = first.lost_in(hypotheses[0]) if hypotheses else set()
        everything = {token.start for token in source}
        sets = STAND_IN_SETS
        tried = {first.text}
        for stand_ins, withheld in [(sets[0], lost), *((each, everything) for each in sets)]:
            prompt = Prompt(source, self._lexicon, stand_ins, withheld)
            if prompt.text not in tried and self._is_usable(prompt):
                tried.add(prompt.text)
                yield prompt, beam_size

    def _sound(
        self, source: list[Token], prompt: Prompt, hypotheses: list[Hypothesis]
    ) -> Iterator[Outcome]:
        for hypothesis in hypotheses:
            target = prompt.read(hypothesis)
            if target is None or is_runaway(prompt.tokens, target):
                continue
            is_doubtful = may_have_dropped_words(prompt.tokens, target)
            is_doubtful |= has_figures_for_words(source, target)
            pair = self._lexicon.language, self._target_language
            is_doubtful |= changes_magnitude(source, target, pair)
            target = with_final_stop(stripped(target), source)
            target = with_joints(with_asides(target, source, prompt.omitted), source)
            confidence = math.exp(min(hypothesis.log_probability, 0.0))
            status: Status = "unsure" if is_doubtful or confidence < self._unsure_below else "ok"
            yield Outcome(self._polished(target, source), confidence, status, [], is_doubtful)

    def _polished(self, target: list[Token], source: list[Token]) -> list[Token]:
        if self._target_language == "fr":
            target = with_elision(target)
        return with_source_case(stripped(target), source, self._lexicon, self._target_language)

    def _clause(self, source: list[Token]) -> Task[Outcome | None]:
        return (yield from self._whole(source)) or (yield from self._by_pieces(source))

    def _by_pieces(self, source: list[Token]) -> Task[Outcome]:
        """The last resort: only the words between the spans and numbers go to the model."""
        runs = groupby(source, _is_kept)
        pieces = [_words_only(list(run)) for is_kept, run in runs if not is_kept]
        pieces = [piece for piece in pieces if piece and piece != source]
        outcomes = yield from together([self._whole(piece) for piece in pieces])
        return _patched(source, pieces, outcomes)


def _retry_beam(source: list[Token]) -> int | None:
    words = sum(token.kind is Kind.WORD for token in source)
    return RETRY_BEAM if words <= MOST_WORDS_FOR_RETRY_BEAM else None


def _clauses(source: list[Token]) -> list[list[Token]]:
    cut = best_cut(source, weakest=A_CLAUSE)
    return (
        [clause for clause in map(trimmed, (source[:cut], source[cut:])) if clause] if cut else []
    )


def _is_kept(token: Token) -> bool:
    return token.kind in PROTECTED or token.kind is Kind.NUMBER or token.text in ("(", ")")


def _words_only(tokens: list[Token]) -> list[Token]:
    words = [index for index, token in enumerate(tokens) if token.kind is Kind.WORD]
    if not words:
        return []
    end = words[-1] + 1
    return tokens[words[0] : end + (joined(tokens[end : end + 1]) in (".", "?", "!"))]


def _patched(
    source: list[Token], parts: list[list[Token]], outcomes: Sequence[Outcome | None]
) -> Outcome:
    """The source, with each part that could be translated replaced by its translation."""
    places = {token.start: index for index, token in enumerate(source)}
    tokens: list[Token] = []
    confidences: list[float] = []
    read = 0
    for part, outcome in zip(parts, outcomes, strict=True):
        if outcome is None or outcome.status == "untranslated":
            confidences.append(0.0)
            continue
        start = places[part[0].start]
        tokens += as_typed(source[read:start]) + outcome.tokens
        read = start + len(part)
        confidences.append(outcome.confidence)
    tokens += as_typed(source[read:])
    status: Status = "repaired" if read else "untranslated"
    return Outcome(tokens, min(confidences, default=0.0), status)


def _distinct(best: Outcome, others: list[Outcome]) -> list[list[Token]]:
    by_text: dict[str, list[Token]] = {}
    for outcome in (
        best,
        *(other for other in others if best.is_doubtful or not other.is_doubtful),
    ):
        by_text.setdefault(joined(outcome.tokens), outcome.tokens)
    return list(by_text.values())[1:]
