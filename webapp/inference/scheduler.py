"""One scheduler for the sentences of every request.

Each lane is a thread with its own runtime for each model. It keeps a batch going: a sentence
leaves as it finishes and the next takes its place. Short requests have a batch of their own, which
goes first, so they never wait for more than a step of a long job.
"""

import threading
from collections import Counter, deque
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from webapp.inference.batch import Batch
from webapp.inference.interface import BusyError
from webapp.inference.search import Search

# However many short requests there are, one turn in this many goes to long jobs.
LONG_JOB_TURN = 12


class BatchLimits(NamedTuple):
    sentences: int
    source_tokens: int
    """Padding included."""


class Lanes:
    """One model's batch for each lane."""

    def __init__(self, open_batch: Callable[[], Batch], count: int) -> None:
        self._open = open_batch
        self._batches: list[Batch | None] = [open_batch() for _ in range(count)]

    def batch(self, lane: int) -> Batch:
        batch = self._batches[lane] = self._batches[lane] or self._open()
        return batch

    def discard(self, lane: int) -> None:
        self._batches[lane] = None


@dataclass(eq=False)
class Task:
    """Its future ends when its search is done. Cancelling that drops the work."""

    model: Lanes
    search: Search
    future: Future[None] = field(default_factory=Future)


@dataclass
class Queue:
    """The short requests or the long ones."""

    running: list[list[Task]]
    """For each lane."""
    waiting: dict[object, deque[Task]] = field(default_factory=dict)
    """For each job. Jobs take turns, so none waits for another's backlog."""

    def __len__(self) -> int:
        return sum(map(len, self.waiting.values()))

    def admit(self, lane: int, limits: BatchLimits) -> Task | None:
        """Move the next sentence into the lane's batch, if it fits and is not another's share."""
        running = self.running[lane]
        if not self.waiting or len(running) >= limits.sentences:
            return None
        job, tasks = next(iter(self.waiting.items()))
        share = (len(self) + sum(map(len, self.running))) / len(self.running)
        longest = max(len(task.search.source) for task in (*running, tasks[0]))
        too_big = (len(running) + 1) * longest > limits.source_tokens
        if running and (too_big or len(running) >= share):
            return None
        running.append(tasks.popleft())
        del self.waiting[job]
        if tasks:
            self.waiting[job] = tasks
        return running[-1]


class Scheduler:
    def __init__(self, lanes: int, limits: BatchLimits, queue_limit: int) -> None:
        self.lanes = lanes
        self._limits = limits
        self._queue_limit = queue_limit
        self._short, self._long = (Queue([[] for _ in range(lanes)]) for _ in range(2))
        self._changed = threading.Condition()
        self._threads: list[threading.Thread] = []
        self._turns: Counter[int] = Counter()
        self._closed = False

    @property
    def queue_depth(self) -> int:
        with self._changed:
            return len(self._short) + len(self._long)

    def submit(
        self, job: object, tasks: Sequence[Task], *, short: bool, refusable: bool, ahead: bool
    ) -> None:
        """`ahead` puts them before the job's other tasks.

        A queue with any room takes them all, so that no job is refused for its size.
        """
        with self._changed:
            if self._closed:
                raise stopping()
            if refusable and self.queue_depth >= self._queue_limit:
                raise BusyError("the server is busy: try again in a moment")
            queue = self._short if short else self._long
            waiting = queue.waiting.setdefault(job, deque())
            if ahead:
                waiting.extendleft(reversed(tasks))
            else:
                waiting.extend(tasks)
            for lane in range(len(self._threads), self.lanes):
                self._threads.append(threading.Thread(target=self._work, args=[lane], daemon=True))
                self._threads[-1].start()
            self._changed.notify(len(tasks))

    def drop(self, job: object, tasks: Iterable[Task]) -> None:
        with self._changed:
            for queue in (self._short, self._long):
                queue.waiting.pop(job, None)
            for task in tasks:
                task.future.cancel()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            for queue in (self._short, self._long):
                for tasks in (*queue.waiting.values(), *queue.running):
                    settle(tasks, stopping())
                queue.waiting.clear()
            self._changed.notify_all()
        for thread in self._threads:
            thread.join()

    def _work(self, lane: int) -> None:
        while tasks := self._next_turn(lane):
            for model in dict.fromkeys(task.model for task in tasks):
                self._advance(lane, [task for task in tasks if task.model is model])
            # An idle lane must not hold on to the caches of a search that was dropped.
            del tasks

    def _next_turn(self, lane: int) -> list[Task]:
        """A new task to encode, or a batch to step. Nothing means that the scheduler has closed."""
        self._turns[lane] += 1
        queues = [self._short, self._long]
        if self._turns[lane] % LONG_JOB_TURN == 0:
            queues.reverse()
        with self._changed:
            while not self._closed:
                for queue in queues:
                    running = queue.running[lane]
                    for task in [task for task in running if task.future.done()]:
                        task.search.forget()
                        running.remove(task)
                    if admitted := queue.admit(lane, self._limits):
                        return [admitted]
                    if running:
                        return list(running)
                self._changed.wait()
        return []

    def _advance(self, lane: int, tasks: list[Task]) -> None:
        model = tasks[0].model
        try:
            if tasks[0].search.memory is None:
                model.batch(lane).encode(tasks[0].search)
            else:
                model.batch(lane).step([task.search for task in tasks])
        except Exception as error:  # noqa: BLE001 (it is raised again in each request's thread)
            # The runtime may be in any state, so it is replaced.
            model.discard(lane)
            if len(tasks) == 1:
                settle(tasks, error)
                return
            # One at a time, so that only the sentence at fault fails.
            for task in tasks:
                if not task.search.done:
                    self._advance(lane, [task])
        settle(task for task in tasks if task.search.done)


def settle(tasks: Iterable[Task], error: Exception | None = None) -> None:
    for task in tasks:
        with suppress(InvalidStateError):  # it was dropped meanwhile
            if error is None:
                task.future.set_result(None)
            else:
                task.future.set_exception(error)


def stopping() -> BusyError:
    return BusyError("the server is stopping")
