"""Running many sentences' work through a model in batches.

The work on one sentence is a `Task`: a generator that yields what it wants translated, and is
sent the hypotheses. So repairs read as straight-line code, and still share batches.
"""

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from itertools import islice
from typing import Generic, NamedTuple, TypeVar

from webapp.inference.interface import Hypothesis, SearchOptions, SentenceModel
from webapp.models.config import Formality

WINDOW = 256
"""The most sentences in one call of the model. Cores fall idle between calls."""
RETRY_WAIT = 32
"""A retry waits for this many more sentences, so that their retries share its batches."""


class Request(NamedTuple):
    sentence: str
    beam_size: int | None = None


T = TypeVar("T")
Answers = list[list[Hypothesis]]
Task = Generator[list[Request], Answers, T]


class Running(Generic[T]):
    result: T

    def __init__(self, task: Task[T]) -> None:
        self._task = task
        self.requests: list[Request] = []
        self.answer(None)

    def answer(self, answers: Answers | None) -> None:
        try:
            self.requests = next(self._task) if answers is None else self._task.send(answers)
        except StopIteration as stop:
            self.requests, self.result = [], stop.value


def together(tasks: Sequence[Task[T]]) -> Task[list[T]]:
    return _in_step([Running(task) for task in tasks])


def _in_step(tasks: Sequence[Running[T]]) -> Task[list[T]]:
    while waiting := [task for task in tasks if task.requests]:
        answers = iter((yield [request for task in waiting for request in task.requests]))
        for task in waiting:
            task.answer(list(islice(answers, len(task.requests))))
    return [task.result for task in tasks]


class Rounds:
    """One request's use of a model."""

    def __init__(self, model: SentenceModel, formality: Formality) -> None:
        self._model = model
        self._formality = formality
        self._is_under_way = False

    def run(self, tasks: Iterator[Task[T]]) -> Generator[T, None, None]:
        """Results in order, as they finish. A task first asks for its model's own beam."""
        while window := [Running(task) for task in islice(tasks, WINDOW)]:
            sentences = [request.sentence for task in window for request in task.requests]
            with closing(self._translate(sentences, None)) as answers:
                yield from self._run_window(window, answers)

    def _run_window(
        self, window: list[Running[T]], answers: Iterator[list[Hypothesis]]
    ) -> Iterator[T]:
        held: list[Running[T]] = []
        for task in window:
            if task.requests:
                task.answer(list(islice(answers, len(task.requests))))
            held.append(task)
            if not held[0].requests:
                yield held.pop().result
            elif len(held) > RETRY_WAIT:
                # The model goes on with the rest of the window meanwhile.
                yield from self._finish(held)
                held = []
        yield from self._finish(held)

    def _finish(self, tasks: list[Running[T]]) -> Iterator[T]:
        everything = Running(_in_step(tasks))
        for task in tasks:
            while task.requests:
                everything.answer(self._answers(everything.requests))
            yield task.result

    def _answers(self, requests: list[Request]) -> Answers:
        answers: dict[Request, list[Hypothesis]] = {}
        for beam_size in {request.beam_size for request in requests}:
            alike = list(dict.fromkeys(each for each in requests if each.beam_size == beam_size))
            for start in range(0, len(alike), WINDOW):
                batch = alike[start : start + WINDOW]
                with closing(
                    self._translate([each.sentence for each in batch], beam_size)
                ) as found:
                    answers.update(zip(batch, found, strict=True))
        return [answers[request] for request in requests]

    def _translate(
        self, sentences: list[str], beam_size: int | None
    ) -> Generator[list[Hypothesis], None, None]:
        """A full queue may refuse a request's first call, but none that goes on with it."""
        if sentences:
            options = SearchOptions(self._formality, beam_size, under_way=self._is_under_way)
            self._is_under_way = True
            yield from self._model.translate(sentences, options)
