"""Running many sentences' work through a model in batches.

The work on one sentence is a `Task`: a generator that yields what it wants translated, and is
sent the hypotheses. So repairs read as straight-line code, and still share batches.
"""

from collections import deque
from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from itertools import islice
from typing import Any, Generic, TypeVar

from webapp.inference.interface import Hypothesis, Request, Searches

WINDOW = 48
"""Sentences are started this many at a time, and the model orders them by length."""
MOST_UNREAD = 5 * WINDOW
"""How far a job may run on while an earlier sentence is still being tried."""

T = TypeVar("T")
Answers = list[list[Hypothesis]]
Task = Generator[list[Request], Answers, T]


class Running(Generic[T]):
    result: T

    def __init__(self, task: Task[T]) -> None:
        self._task = task
        self.requests: list[Request] = []
        self.found: dict[Request, list[Hypothesis]] = {}
        self.answer(None)

    def answer(self, answers: Answers | None) -> None:
        self.found = {}
        try:
            self.requests = next(self._task) if answers is None else self._task.send(answers)
        except StopIteration as stop:
            self.requests, self.result = [], stop.value


def ask(sentence: str, beam_size: int | None = None) -> Task[list[Hypothesis]]:
    (hypotheses,) = yield [Request(sentence, beam_size)]
    return hypotheses


def together(tasks: Sequence[Task[T]]) -> Task[list[T]]:
    running = [Running(task) for task in tasks]
    while waiting := [task for task in running if task.requests]:
        answers = iter((yield [request for task in waiting for request in task.requests]))
        for task in waiting:
            task.answer(list(islice(answers, len(task.requests))))
    return [task.result for task in running]


class Rounds:
    """Each task goes on as soon as its own answers are in, so no core waits for a retry."""

    def __init__(self, searches: Searches) -> None:
        self._searches = searches
        self._askers: dict[Request, list[Running[Any]]] = {}

    def run(self, tasks: Iterable[Task[T]]) -> Generator[T, None, None]:
        """Results in order, as they finish. Closing it drops the work that is left."""
        coming = map(Running, tasks)
        unread: deque[Running[T]] = deque()
        with closing(self._searches):
            while True:
                has_room = len(self._askers) <= WINDOW and len(unread) + WINDOW <= MOST_UNREAD
                if has_room and (window := list(islice(coming, WINDOW))):
                    unread += window
                    self._searches.start(self._new_requests(window))
                elif not unread:
                    return
                elif unread[0].requests:
                    self._deliver(*self._searches.next_finished())
                else:
                    yield unread.popleft().result

    def _new_requests(self, tasks: list[Running[T]]) -> list[Request]:
        new = []
        for task in tasks:
            for request in dict.fromkeys(task.requests):
                if request not in self._askers:
                    new.append(request)
                self._askers.setdefault(request, []).append(task)
        return new

    def _deliver(self, request: Request, hypotheses: list[Hypothesis]) -> None:
        answered = []
        for task in self._askers.pop(request):
            task.found[request] = hypotheses
            if all(each in task.found for each in task.requests):
                task.answer([task.found[each] for each in task.requests])
                answered.append(task)
        if retries := self._new_requests(answered):
            self._searches.start(retries, are_retries=True)
