"""The models of a store, loaded as they are needed and served by one scheduler."""

import logging
import math
import os
import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Literal

from webapp.inference.batch import Batch
from webapp.inference.cache import SentenceCache
from webapp.inference.compiling import CompileError, compile_anywhere
from webapp.inference.cores import usable_cores
from webapp.inference.huge_pages import use_huge_pages
from webapp.inference.interface import SentenceModel
from webapp.inference.litert_runtime import LiteRTRuntime, open_graphs
from webapp.inference.model import ScheduledModel
from webapp.inference.processor import has_only_avx2
from webapp.inference.recurrent import Function, RecurrentModel
from webapp.inference.scheduler import BatchLimits, Lanes, Scheduler
from webapp.store.catalog import ModelStore
from webapp.store.folder import StoredModel

RuntimeName = Literal["litert", "keras"]

# Each lane holds a copy of the weights, so further cores go to threads within a lane.
MOST_LANES = 4
# In int8 a core gains little from more sentences, and they would cost memory and delay.
LIMITS = {"litert": BatchLimits(8, 320), "keras": BatchLimits(32, 2048)}
# A row's cache slots and source tokens together, for each source token of a full batch.
CACHE_RATIO = 3
# XNNPACK's AVX2 kernel takes as long for one beam as for this many.
AVX2_TILE = 4
# Each try takes a minute, and the requests that wait for it keep the other pairs' requests out.
RECOMPILE_SECONDS = 600

logger = logging.getLogger(__name__)


@dataclass
class Process:
    """All that holds a thread or a lock, neither of which survives a fork."""

    scheduler: Scheduler
    cache: SentenceCache
    loaded: dict[str, Lanes] = field(default_factory=dict)
    recurrent: dict[str, RecurrentModel] = field(default_factory=dict)
    loading: dict[str, threading.Lock] = field(default_factory=dict)
    not_compiled: dict[str, tuple[float, str]] = field(default_factory=dict)
    """When to try again, and why it failed."""
    started: threading.Lock = field(default_factory=threading.Lock)
    ready: bool = False
    problems: dict[str, str] = field(default_factory=dict)

    @property
    def loaded_names(self) -> set[str]:
        return {*self.loaded, *self.recurrent}


class Engine:
    def __init__(
        self,
        store: ModelStore,
        *,
        runtime: RuntimeName = "litert",
        cache_folder: Path | None = None,
        threads: int | None = None,
        queue_limit: int = 4000,
        cached_sentences: int = 2000,
    ) -> None:
        self.store = store
        self._runtime = runtime
        self._cache_folder = cache_folder
        self._threads = threads
        self._queue_limit = queue_limit
        self._cached_sentences = cached_sentences
        self._processes: dict[int, Process] = {}

    @property
    def ready(self) -> bool:
        """Whether the default models are loaded. One that fails does not hold up the others."""
        return self._process.ready

    @property
    def failure(self) -> str | None:
        """Why some default model is not loaded, once all have been tried."""
        if not self.store.models:
            return "no model is installed"
        process = self._process
        left = (why for name, why in process.problems.items() if name not in process.loaded_names)
        return "; ".join(left) or None

    @property
    def queue_depth(self) -> int:
        return self._process.scheduler.queue_depth

    def model(self, name: str) -> SentenceModel:
        stored, process = self.store.named(name), self._process
        if stored.manifest.is_classic:
            return self._load_recurrent(stored)
        return ScheduledModel(stored, partial(self._load, stored), process.scheduler, process.cache)

    def start(self) -> None:
        """Load the default models in the background, once in each process."""
        if self._process.started.acquire(blocking=False):
            threading.Thread(target=self._load_defaults, daemon=True).start()

    def close(self) -> None:
        self._process.scheduler.close()
        self._process.loaded.clear()
        self._process.recurrent.clear()

    @property
    def _process(self) -> Process:
        pid = os.getpid()
        if pid not in self._processes:
            lanes = 1 if self._runtime == "keras" else min(self._cores(), MOST_LANES)
            scheduler = Scheduler(lanes, LIMITS[self._runtime], self._queue_limit)
            cache = SentenceCache(self._cached_sentences)
            self._processes.setdefault(pid, Process(scheduler, cache))
        return self._processes[pid]

    def _cores(self) -> int:
        return self._threads or usable_cores()

    def _load_defaults(self) -> None:
        process, problems = self._process, {}
        for stored in self.store.defaults.values():
            try:
                (self._load_recurrent if stored.manifest.is_classic else self._load)(stored)
            except Exception as error:
                logger.exception("The model %s cannot be loaded", stored.name)
                problems[stored.name] = str(error)
        process.ready = bool(process.loaded_names)
        process.problems = problems

    def _load(self, stored: StoredModel) -> Lanes:
        process = self._process
        with process.loading.setdefault(stored.name, threading.Lock()):
            if stored.name not in process.loaded:
                open_lanes = self._open_keras if self._runtime == "keras" else self._open_compiled
                process.loaded[stored.name] = open_lanes(stored)
            return process.loaded[stored.name]

    def _load_recurrent(self, stored: StoredModel) -> RecurrentModel:
        process = self._process
        with process.loading.setdefault(stored.name, threading.Lock()):
            if stored.name not in process.recurrent:
                process.recurrent[stored.name] = RecurrentModel(stored, self._functions(stored))
            return process.recurrent[stored.name]

    def _functions(self, stored: StoredModel) -> Mapping[str, Function]:
        if self._runtime == "litert":
            return open_graphs(self._compile(stored))
        from webapp.inference.keras_runtime import limit_threads, recurrent_functions
        from webapp.store.network import build_recurrent_network

        limit_threads(self._cores())
        return recurrent_functions(build_recurrent_network(stored.read()))

    def _compile(self, stored: StoredModel) -> Path:
        not_compiled = self._process.not_compiled
        next_try, reason = not_compiled.get(stored.name, (-math.inf, ""))
        if time.monotonic() < next_try:
            raise CompileError(reason)
        try:
            return compile_anywhere(stored, self._cache_folder)
        except CompileError as error:
            not_compiled[stored.name] = time.monotonic() + RECOMPILE_SECONDS, str(error)
            raise

    def _open_compiled(self, stored: StoredModel) -> Lanes:
        folder = self._compile(stored)
        lanes = self._process.scheduler.lanes
        threads = max(1, self._cores() // lanes)
        limits, manifest = LIMITS["litert"], stored.manifest
        tile = AVX2_TILE if has_only_avx2() else 1

        def open_batch() -> Batch:
            runtime = LiteRTRuntime(folder, threads)
            batch = Batch(runtime, manifest, CACHE_RATIO * limits.source_tokens, tile)
            longest = len(stored.tokenizer.encode_source("")) + manifest.decoding.max_source_tokens
            batch.reserve(limits.sentences, longest)
            return batch

        opened = Lanes(open_batch, lanes)
        use_huge_pages()
        return opened

    def _open_keras(self, stored: StoredModel) -> Lanes:
        from webapp.inference.keras_runtime import KerasRuntime, limit_threads
        from webapp.store.network import build_network

        limit_threads(self._cores())
        network, manifest = build_network(stored.read()), stored.manifest
        return Lanes(lambda: Batch(KerasRuntime(network, manifest), manifest), 1)
