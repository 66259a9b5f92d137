"""A stored model as the layers above use it: sentences go to the cache, or else the scheduler."""

from collections import deque
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from queue import SimpleQueue

from webapp.inference.cache import SentenceCache
from webapp.inference.interface import Finished, Request, SearchOptions
from webapp.inference.scheduler import Lanes, Scheduler, Task
from webapp.inference.sentences import begin, hypotheses
from webapp.models.config import Formality
from webapp.store.folder import StoredModel

# A job with no more text than this goes ahead of longer ones.
SHORT_CHARACTERS = 600


@dataclass(frozen=True)
class ScheduledModel:
    stored: StoredModel
    load: Callable[[], Lanes]
    scheduler: Scheduler
    cache: SentenceCache

    def can_copy(self, text: str) -> bool:
        tokenizer = self.stored.tokenizer
        return tokenizer.can_read(text) and tokenizer.can_write(text)

    def fits(self, sentence: str) -> bool:
        tokenizer = self.stored.tokenizer
        tokens = len(tokenizer.encode_source(sentence)) - len(tokenizer.prefix_ids)
        return tokens <= self.stored.manifest.decoding.max_source_tokens

    def searches(self, formality: Formality) -> "ScheduledSearches":
        return ScheduledSearches(self, formality)


class ScheduledSearches:
    def __init__(self, model: ScheduledModel, formality: Formality) -> None:
        self._model = model
        self._formality = formality
        self._is_admitted = False
        self._characters = 0
        self._cached: deque[Finished] = deque()
        self._unread: dict[Future[None], tuple[Request, Task]] = {}
        self._done: SimpleQueue[Future[None]] = SimpleQueue()

    def start(self, requests: Sequence[Request], *, are_retries: bool = False) -> None:
        if not are_retries:
            self._characters += sum(len(request.sentence) for request in requests)
        tasks = []
        for request in requests:
            if cached := self._model.cache.get(self._key(request)):
                self._cached.append((request, cached))
            else:
                tasks.append(self._task(request))
        if tasks:
            # Neighbours then need little padding, and the quickest are left for the end.
            tasks.sort(key=lambda task: len(task.search.source), reverse=True)
            self._model.scheduler.submit(
                self,
                tasks,
                short=self._characters <= SHORT_CHARACTERS,
                refusable=not self._is_admitted,
                ahead=are_retries,
            )
        self._is_admitted = True

    def next_finished(self) -> Finished:
        if self._cached:
            return self._cached.popleft()
        request, task = self._unread.pop(self._done.get())
        task.future.result()
        found = hypotheses(request.sentence, self._model.stored.tokenizer, task.search)
        self._model.cache.put(self._key(request), found)
        return request, found

    def close(self) -> None:
        self._model.scheduler.drop(self, [task for _, task in self._unread.values()])
        self._unread.clear()

    def _task(self, request: Request) -> Task:
        stored, options = self._model.stored, SearchOptions(self._formality, request.beam_size)
        search = begin(request.sentence, stored.manifest, stored.tokenizer, options)
        task = Task(self._model.load(), search)
        self._unread[task.future] = request, task
        task.future.add_done_callback(self._done.put)
        return task

    def _key(self, request: Request) -> Hashable:
        return self._model.stored.name, self._formality, request
