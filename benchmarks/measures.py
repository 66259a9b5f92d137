"""Each measure gives one or two rows of the table."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from itertools import cycle, islice
from random import Random
from statistics import mean, median
from typing import NamedTuple

from benchmarks import contenders
from benchmarks.contenders import Server, Translate, serving
from webapp.inference.cores import usable_cores
from webapp.inference.engine import Engine
from webapp.training.evaluation import score

SAME_WEIGHTS, OVER_HTTP = "same weights and beam", "bundled French over HTTP"
SHORT_REQUEST = "Could you send me the report before Friday?"


class Row(NamedTuple):
    measure: str
    figures: str
    result: str
    target: str
    met: bool


@dataclass(frozen=True)
class Workload:
    english: Sequence[str]
    french: Sequence[str]
    scale: float

    def count(self, full: int) -> int:
        return max(2, round(full * self.scale))

    def sentences(self, full: int) -> list[str]:
        """Spread over the whole file, so that no one article sets their length."""
        count = min(self.count(full), len(self.english))
        return [self.english[index * len(self.english) // count] for index in range(count)]

    def of_length(self, characters: int) -> list[str]:
        chosen, left = [], self.count(characters)
        for sentence in cycle(self.english):
            if left <= 0:
                break
            chosen.append(sentence)
            left -= len(sentence) + 2
        return chosen


def seconds(function: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - started


def words(sentences: Sequence[str]) -> int:
    return sum(len(sentence.split()) for sentence in sentences)


@contextmanager
def rivals() -> Iterator[tuple[dict[str, Translate], dict[str, Translate]]]:
    """Our two, and CTranslate2 with its threads in one worker or one to a worker, all warm."""
    cores, model = usable_cores(), contenders.t5_small()
    with ExitStack() as stack:
        engine = stack.enter_context(closing(Engine(contenders.store(), cached_sentences=0)))
        ours = {
            SAME_WEIGHTS: contenders.engine_with(model, engine),
            OVER_HTTP: stack.enter_context(serving()).translate,
        }
        theirs = {
            f"{workers} x {threads} threads": contenders.ctranslate2_with(workers, threads)
            for workers, threads in ((1, cores), (cores, 1))
        }
        for translate in (ours | theirs).values():
            translate([SHORT_REQUEST])
        yield ours, theirs


def alternate(
    runners: Mapping[str, Translate], rounds: Sequence[Sequence[Sequence[str]]]
) -> dict[str, list[float]]:
    """Seconds for each call. In each round, every runner makes all of that round's calls."""
    times: dict[str, list[float]] = {name: [] for name in runners}
    for calls in rounds:
        for name, translate in runners.items():
            time.sleep(0.25)  # for the last runner's threads to stop spinning
            times[name] += [seconds(translate, sentences) for sentences in calls]
    return times


def latency(work: Workload) -> Iterator[Row]:
    calls = [[sentence] for sentence in work.sentences(60)]
    with rivals() as (ours, theirs):
        times = alternate(ours | theirs, [calls[at::4] for at in range(4)])
    taken = {name: median(each) * 1000 for name, each in times.items()}
    rival = min(theirs, key=taken.__getitem__)
    for name, target in ((SAME_WEIGHTS, 1.3), (OVER_HTTP, 1.5)):
        figures = f"{taken[name]:.0f} ms; CTranslate2 {taken[rival]:.0f} ms ({rival})"
        yield at_least(f"One sentence, {name}", figures, taken[rival] / taken[name], target)


def bulk(work: Workload) -> Iterator[Row]:
    sentences = work.sentences(300)
    with rivals() as (ours, theirs):
        times = alternate(ours | theirs, [[sentences[at::2]] for at in (0, 1, 0, 1)])
    rate = {name: 2 * words(sentences) / sum(each) for name, each in times.items()}
    rival = max(theirs, key=rate.__getitem__)
    for name, target in ((SAME_WEIGHTS, 0.9), (OVER_HTTP, 1.0)):
        figures = f"{rate[name]:.0f} words/s; CTranslate2 {rate[rival]:.0f} ({rival})"
        yield at_least(f"Bulk, {name}", figures, rate[name] / rate[rival], target)


def long_job(work: Workload) -> Iterator[Row]:
    """The long job is timed alone too, against the mean of its own tenths."""
    sentences = work.of_length(50_000)
    with serving() as server, ThreadPoolExecutor(1) as pool:
        idle = median(seconds(server.text, SHORT_REQUEST) for _ in range(15))
        job, during = pool.submit(server.translate, sentences), []
        while not during or not job.done():
            during.append(seconds(server.text, SHORT_REQUEST))
            time.sleep(0.3)
        job.result()
        whole = seconds(server.translate, sentences)
        tenth = mean(seconds(server.translate, sentences[at::10]) for at in range(10))
    busy = median(during)
    figures = f"{busy * 1000:.0f} ms (worst {max(during) * 1000:.0f}); idle {idle * 1000:.0f} ms"
    size = f"{work.count(50_000):,}"
    yield at_most(f"A short request during a {size}-character job", figures, busy / idle, 5)
    figures = f"{whole:.1f} s for {size} characters; {tenth:.2f} s for a tenth"
    yield at_most("Ten times the text", figures, whole / tenth, 11)


def clients(work: Workload) -> Iterator[Row]:
    def rate(count: int, sentences: list[str]) -> float:
        with ThreadPoolExecutor(count) as pool:
            return words(sentences) / seconds(list, pool.map(server.text, sentences))

    with serving() as server:
        sentences = work.sentences(80)
        one, many = rate(1, sentences), rate(16, sentences * 3)
    yield at_least("16 clients at once", f"{many:.0f} words/s; one client {one:.0f}", many / one, 2)


def quality(work: Workload) -> Iterator[Row]:
    sentences = work.sentences(300)
    reference = dict(zip(work.english, work.french, strict=True))
    references = [reference[sentence] for sentence in sentences]
    bleu = {}
    for runtime in ("litert", "keras"):
        with closing(Engine(contenders.store(), runtime=runtime)) as engine:
            translate = contenders.engine_with(engine.store.named("en-fr"), engine)
            bleu[runtime] = score(translate(sentences), references).bleu
    loss = bleu["keras"] - bleu["litert"]
    figures = f"{bleu['litert']:.2f}; float {bleu['keras']:.2f} ({len(sentences)} sentences)"
    yield Row(
        "Loss against the float Keras model", figures, f"{loss:.2f} BLEU", "≤ 0.4", loss <= 0.4
    )


def memory(work: Workload) -> Iterator[Row]:
    def send(seed: int) -> None:
        """Mostly phrases, as when people type, with some sentences and paragraphs."""
        random = Random(seed)
        sentences = random.choices(work.english, k=5 if random.random() < 0.01 else 1)
        parts = " ".join(sentences).split()
        if len(sentences) == 1 and random.random() < 0.93:
            parts = islice(parts, at := random.randrange(len(parts)), at + random.randint(1, 5))
        target, formality = random.choice(["fr", "es"]), random.choice(["formal", "informal"])
        server.text(" ".join(parts), target, formality=formality, details=random.random() < 0.5)

    warm_up, count = work.count(250), work.count(5000)
    with serving(sentence_cache=True) as server, ThreadPoolExecutor(8) as pool:
        loaded = megabytes(server)
        list(pool.map(send, range(warm_up)))
        before = megabytes(server)
        list(pool.map(send, range(warm_up, warm_up + count)))
        after = megabytes(server)
    figures = f"{loaded:.0f} MB at the start, {before:.0f} MB after {warm_up} requests"
    yield Row("Memory with both pairs", figures, f"{after:.0f} MB at the end", "< 700", after < 700)
    growth = (after / before - 1) * 100
    measure = f"Growth over the next {count:,} requests"
    yield Row(measure, f"{after - before:.0f} MB", f"{growth:.1f}%", "< 5%", growth < 5)


def megabytes(server: Server) -> float:
    return sum(process.memory_info().rss for process in server.processes()) / 1e6


def start(_: Workload) -> Iterator[Row]:
    def import_tensorflow() -> None:
        subprocess.run([sys.executable, "-c", "import tensorflow"], check=True, capture_output=True)

    ours, theirs, imported = [], [], False
    for _ in range(3):
        started = time.perf_counter()
        with serving() as server:
            ours.append(time.perf_counter() - started)
            paths = [it.path for process in server.processes() for it in process.memory_maps()]
            imported |= any("/tensorflow/" in path for path in paths)
        theirs.append(seconds(import_tensorflow))
    figures = f"{median(ours):.1f} s to a translation; importing TensorFlow {median(theirs):.1f} s"
    ratio = median(ours) / median(theirs)
    result = f"{ratio:.2f} times, {'with' if imported else 'no'} TensorFlow"
    yield Row("Start with a warm cache", figures, result, "< 1, none", ratio < 1 and not imported)


def at_least(measure: str, figures: str, ratio: float, target: float) -> Row:
    return Row(measure, figures, f"{ratio:.2f} times the speed", f"≥ {target}", ratio >= target)


def at_most(measure: str, figures: str, ratio: float, target: float) -> Row:
    return Row(measure, figures, f"{ratio:.2f} times the time", f"≤ {target}", ratio <= target)


MEASURES = {
    measure.__name__: measure
    for measure in (latency, bulk, long_job, clients, quality, memory, start)
}
