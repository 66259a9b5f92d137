"""A stored model as the layers above use it: sentences go to the cache, or else the scheduler."""

from collections.abc import Callable, Generator, Hashable, Sequence

from webapp.inference.cache import SentenceCache
from webapp.inference.interface import Hypothesis, SearchOptions
from webapp.inference.scheduler import Lanes, Scheduler, Task
from webapp.inference.sentences import begin, hypotheses
from webapp.store.folder import StoredModel

# A call with no more text than this goes ahead of longer ones.
SHORT_CHARACTERS = 600
# Sentences are sorted by length within a window. At most two of a call's are queued at once.
WINDOW = 48


class ScheduledModel:
    """Made for one request."""

    def __init__(
        self,
        stored: StoredModel,
        load: Callable[[], Lanes],
        scheduler: Scheduler,
        cache: SentenceCache,
    ) -> None:
        self._stored = stored
        self._load = load
        self._scheduler = scheduler
        self._cache = cache
        self._began_long = False

    def can_copy(self, text: str) -> bool:
        tokenizer = self._stored.tokenizer
        return tokenizer.can_read(text) and tokenizer.can_write(text)

    def fits(self, sentence: str) -> bool:
        tokenizer = self._stored.tokenizer
        tokens = len(tokenizer.encode_source(sentence)) - len(tokenizer.prefix_ids)
        return tokens <= self._stored.manifest.decoding.max_source_tokens

    def translate(
        self, sentences: Sequence[str], options: SearchOptions
    ) -> Generator[list[Hypothesis], None, None]:
        job = object()
        short = sum(map(len, sentences)) <= SHORT_CHARACTERS
        if not options.under_way:
            self._began_long = not short
        # A long job's retries join its batches, where they cost far less than in one of their own.
        short &= not self._began_long
        ahead: dict[str, Task | list[Hypothesis]] = {}
        last_use = {sentence: index for index, sentence in enumerate(sentences)}
        queued = 0
        try:
            for index, sentence in enumerate(sentences):
                while queued < min(index + WINDOW + 1, len(sentences)):
                    window = sentences[queued : queued + WINDOW]
                    if tasks := self._look_ahead(window, options, ahead):
                        # Lengths rise and fall by turns, so that they match where windows meet.
                        # The last one falls, which leaves the quickest for the end.
                        falls = (len(sentences) - queued - 1) // WINDOW % 2 == 0
                        tasks.sort(key=lambda task: len(task.search.source), reverse=falls)
                        refusable = not queued and not options.under_way
                        self._scheduler.submit(job, tasks, short=short, refusable=refusable)
                    queued += WINDOW
                found = ahead[sentence]
                if isinstance(found, Task):
                    found = ahead[sentence] = self._collect(sentence, options, found)
                if last_use[sentence] == index:
                    del ahead[sentence]
                yield list(found)
        finally:
            self._scheduler.drop(job, [task for task in ahead.values() if isinstance(task, Task)])

    def _look_ahead(
        self,
        sentences: Sequence[str],
        options: SearchOptions,
        ahead: dict[str, Task | list[Hypothesis]],
    ) -> list[Task]:
        """Note a result or a new task for each sentence, and give the tasks."""
        stored, tasks = self._stored, []
        for sentence in sentences:
            if sentence in ahead:
                continue
            if cached := self._cache.get(self._key(sentence, options)):
                ahead[sentence] = cached
                continue
            search = begin(sentence, stored.manifest, stored.tokenizer, options)
            ahead[sentence] = task = Task(self._load(), search)
            tasks.append(task)
        return tasks

    def _collect(self, sentence: str, options: SearchOptions, task: Task) -> list[Hypothesis]:
        task.future.result()
        found = hypotheses(sentence, self._stored.tokenizer, task.search)
        self._cache.put(self._key(sentence, options), found)
        return found

    def _key(self, sentence: str, options: SearchOptions) -> Hashable:
        return self._stored.name, options.formality, options.beam_size, sentence
