"""Translating one sentence: check the model's hypotheses, and fall back step by step."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from webapp.inference.interface import Hypothesis, SentenceModel
from webapp.translation.casing import with_source_case
from webapp.translation.clauses import A_CLAUSE, best_cut
from webapp.translation.glossary import with_elision
from webapp.translation.lexicon import Lexicon
from webapp.translation.prompt import PLAIN_STAND_INS, Prompt
from webapp.translation.results import Status
from webapp.translation.rounds import Request, Task, together
from webapp.translation.runaways import is_runaway
from webapp.translation.sentences import trimmed
from webapp.translation.spacing import stripped, with_asides, with_final_stop, with_joints
from webapp.translation.tokens import PROTECTED, Kind, Token, joined

UNSURE_BELOW = 0.6
"""Chosen with benchmarks/text_quality.py."""
RETRY_BEAM = 6


@dataclass
class Outcome:
    tokens: list[Token]
    confidence: float
    status: Status
    alternatives: list[list[Token]] = field(default_factory=list)


def as_typed(tokens: list[Token]) -> list[Token]:
    return [token._replace(text=token.original) for token in tokens]


class SentenceTranslator:
    def __init__(self, model: SentenceModel, lexicon: Lexicon, target_language: str) -> None:
        self._model = model
        self._lexicon = lexicon
        self._target_language = target_language
        self._stand_in_sets = (model.stand_ins,) if model.stand_ins else PLAIN_STAND_INS

    def fits(self, source: list[Token]) -> bool:
        return self._is_usable(self._first_prompt(source))

    def _first_prompt(self, source: list[Token]) -> Prompt:
        return Prompt(source, self._lexicon, self._stand_in_sets[0], strict=False)

    def _is_usable(self, prompt: Prompt) -> bool:
        return prompt.has_enough_stand_ins and self._model.fits(prompt.text)

    def translate(self, source: list[Token], alternatives: int = 0) -> Task[Outcome]:
        outcome = yield from self._whole(source, alternatives)
        if outcome is None:
            outcome = yield from self._by_clauses(source)
        if outcome is None:
            outcome = yield from self._by_pieces(source)
        return outcome

    def _whole(self, source: list[Token], alternatives: int = 0) -> Task[Outcome | None]:
        if not any(token.kind is Kind.WORD for token in source):
            return Outcome(self._polished(as_typed(source), source), 1.0, "ok")
        prompt = self._first_prompt(source)
        if not self._is_usable(prompt):
            return None
        (hypotheses,) = yield [Request(prompt.text)]
        found = self._sound(source, prompt, hypotheses)
        best = next(found, None)
        if best is None:
            prompts = self._retry_prompts(source, prompt)
            answers = yield [Request(each.text, RETRY_BEAM) for each in prompts]
            for prompt, hypotheses in zip(prompts, answers, strict=True):
                found = self._sound(source, prompt, hypotheses)
                if best := next(found, None):
                    break
        if best and alternatives:
            others = list(found)
            if len(_distinct(best, others)) < alternatives and len(hypotheses) < alternatives + 2:
                (hypotheses,) = yield [Request(prompt.text, alternatives + 2)]
                others += self._sound(source, prompt, hypotheses)
            best.alternatives = _distinct(best, others)[:alternatives]
        return best

    def _retry_prompts(self, source: list[Token], first: Prompt) -> list[Prompt]:
        strict = (Prompt(source, self._lexicon, each, strict=True) for each in self._stand_in_sets)
        prompts = {first.text: first}
        for prompt in filter(self._is_usable, strict):
            prompts.setdefault(prompt.text, prompt)
        return list(prompts.values())

    def _sound(
        self, source: list[Token], prompt: Prompt, hypotheses: list[Hypothesis]
    ) -> Iterator[Outcome]:
        for hypothesis in hypotheses:
            target = prompt.read(hypothesis)
            if target is None or is_runaway(prompt.tokens, target):
                continue
            target = with_final_stop(stripped(target), source)
            target = with_joints(with_asides(target, source, prompt.omitted), source)
            confidence = math.exp(min(hypothesis.log_probability, 0.0))
            status: Status = "ok" if confidence >= UNSURE_BELOW else "unsure"
            yield Outcome(self._polished(target, source), confidence, status)

    def _polished(self, target: list[Token], source: list[Token]) -> list[Token]:
        if self._target_language == "fr":
            target = with_elision(target)
        return with_source_case(stripped(target), source, self._target_language)

    def _by_clauses(self, source: list[Token]) -> Task[Outcome | None]:
        """A model that drops half of a sentence seldom drops half of a clause."""
        cut = best_cut(source, weakest=A_CLAUSE)
        if cut is None:
            return None
        clauses = [clause for clause in map(trimmed, (source[:cut], source[cut:])) if clause]
        outcomes = yield from together([self._clause(clause) for clause in clauses])
        return _patched(source, clauses, outcomes)

    def _clause(self, source: list[Token]) -> Task[Outcome]:
        return (yield from self._whole(source)) or (yield from self._by_pieces(source))

    def _by_pieces(self, source: list[Token]) -> Task[Outcome]:
        """The last resort: only the words between the spans and numbers go to the model."""
        runs = groupby(source, lambda token: token.kind in PROTECTED or token.kind is Kind.NUMBER)
        pieces = [_words_only(list(run)) for is_kept, run in runs if not is_kept]
        pieces = [piece for piece in pieces if piece and piece != source]
        outcomes = yield from together([self._whole(piece) for piece in pieces])
        return _patched(source, pieces, outcomes)


def _words_only(tokens: list[Token]) -> list[Token]:
    words = [index for index, token in enumerate(tokens) if token.kind is Kind.WORD]
    if not words:
        return []
    end = words[-1] + 1
    return tokens[words[0] : end + (joined(tokens[end : end + 1]) in (".", "?", "!"))]


def _patched(
    source: list[Token], parts: list[list[Token]], outcomes: "list[Outcome] | list[Outcome | None]"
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
    for outcome in (best, *others):
        by_text.setdefault(joined(outcome.tokens), outcome.tokens)
    return list(by_text.values())[1:]
