import multiprocessing
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tests.inference.copier import Control, Copier, store_with
from tests.support.searching import search
from webapp.errors import EnfaceError
from webapp.inference import engine as engine_module
from webapp.inference.compiling import CompileError
from webapp.inference.engine import Engine
from webapp.inference.interface import BusyError, Request
from webapp.inference.scheduler import Scheduler
from webapp.store.manifest import Decoding
from webapp.translation.rounds import MOST_UNREAD, WINDOW


@pytest.fixture
def control(monkeypatch):
    control = Control()
    monkeypatch.setattr(engine_module, "compile_anywhere", lambda model, folder: model.path)
    monkeypatch.setattr(engine_module, "LiteRTRuntime", lambda folder, threads: Copier(control))
    return control


@pytest.fixture
def open_engine(tmp_path, control):
    engines = []

    def open_engine(targets=("fr", "es"), threads=1, **settings):
        engines.append(Engine(store_with(tmp_path, *targets), threads=threads, **settings))
        return engines[-1]

    yield open_engine
    control.go.set()
    for engine in engines:
        engine.close()


@pytest.fixture
def pool():
    with ThreadPoolExecutor(16) as pool:
        yield pool


def texts(engine, sentences, name="en-fr", **options):
    return [found[0].text for found in search(engine.model(name), sentences, **options)]


def numbered(count, start=0):
    return [f"the quick {'fox ' * (number % 7)}{number}" for number in range(start, start + count)]


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)


def hold(engine, control, pool, sentences):
    """Start a job, and stop the only lane at its first sentence."""
    control.go.clear()
    job = pool.submit(texts, engine, sentences)
    assert control.working.wait(60)
    wait_until(lambda: engine.queue_depth == min(len(sentences), 2 * WINDOW) - 1)
    return job


@pytest.mark.parametrize("count", [0, 1, WINDOW, WINDOW + 1, 3 * WINDOW + 5])
def test_results_come_in_the_order_given(open_engine, count):
    assert texts(open_engine(threads=2), numbered(count)) == numbered(count)


def test_concurrent_requests_never_get_each_others_text(open_engine, pool):
    engine = open_engine(threads=3, cached_sentences=0)

    def request(number):
        sentences = numbered([1, 3, 40][number % 3], start=number * 100)
        name, beam_size = ["en-fr", "en-es"][number % 2], [None, 1, 9, None][number % 4]
        return texts(engine, sentences, name, beam_size=beam_size) == sentences

    assert all(pool.map(request, range(48)))


def test_requests_share_a_batch_and_leave_it_as_they_finish(open_engine, control, pool):
    engine = open_engine()
    first = hold(engine, control, pool, ["one two three four one two"])
    others = [pool.submit(texts, engine, [text]) for text in ("one", "one two three")]
    wait_until(lambda: engine.queue_depth == 2)
    control.rows.clear()
    control.go.set()
    for job in (first, *others):
        job.result()
    assert list(dict.fromkeys(control.rows)) == [3, 2, 1]


@pytest.mark.parametrize(
    ("only_avx2", "beam_size", "rows"), [(True, 3, [4, 2]), (True, 4, [6]), (False, 3, [6])]
)
def test_with_avx2_a_step_takes_whole_tiles_of_beams(
    tmp_path, control, monkeypatch, only_avx2, beam_size, rows
):
    monkeypatch.setattr(engine_module, "has_only_avx2", lambda: only_avx2)
    store = store_with(tmp_path, "fr", decoding=Decoding(beam_size=beam_size))
    sentences = [f"the fox {number}" for number in range(6)]
    with closing(Engine(store, threads=1)) as engine:
        assert texts(engine, sentences) == sentences
    _reserving, *steps = control.rows
    assert list(dict.fromkeys(steps)) == rows


def test_sentences_are_batched_by_length(open_engine, control):
    texts(open_engine(), numbered(WINDOW))
    lengths = [len(source) for source in control.encoded]
    assert lengths == sorted(lengths, reverse=True)


@pytest.mark.parametrize(("count", "within"), [(1, 3), (40, 4)])
def test_a_new_request_does_not_wait_for_a_backlog(open_engine, control, pool, count, within):
    engine = open_engine()
    job = hold(engine, control, pool, numbered(200))
    new = [f"le chien saute vite {number}" for number in range(count)]
    request = pool.submit(texts, engine, new)
    wait_until(lambda: engine.queue_depth == 2 * WINDOW - 1 + count)
    control.go.set()
    assert (request.result(), job.result()) == (new, numbered(200))
    tokenizer = engine.store.named("en-fr").tokenizer
    assert any(tokenizer.encode_source(text) in control.encoded[:within] for text in new)


@pytest.mark.parametrize(("first", "is_short"), [(1, True), (40, False)])
def test_a_retry_keeps_its_requests_priority(open_engine, monkeypatch, first, is_short):
    submit, priorities = Scheduler.submit, []

    def watched(self, job, tasks, *, short, **options):
        priorities.append(short)
        submit(self, job, tasks, short=short, **options)

    monkeypatch.setattr(Scheduler, "submit", watched)
    searches = open_engine().model("en-fr").searches("auto")
    searches.start([*map(Request, numbered(first))])
    searches.start([*map(Request, numbered(40, start=100))], are_retries=True)
    assert priorities == [is_short, is_short]


def test_a_retry_goes_ahead_of_its_jobs_backlog(open_engine, control):
    engine = open_engine()
    searches = engine.model("en-fr").searches("auto")
    control.go.clear()
    searches.start([*map(Request, numbered(40))])
    assert control.working.wait(60)
    searches.start([Request("one")], are_retries=True)
    control.go.set()
    assert searches.next_finished()[0] == Request("one")


def test_short_requests_do_not_starve_a_long_job(open_engine, pool):
    engine, finished = open_engine(cached_sentences=0), threading.Event()

    def pester():
        while not finished.is_set():
            texts(engine, numbered(12))

    for _ in range(4):
        pool.submit(pester)
    try:
        assert pool.submit(texts, engine, numbered(40)).result(60) == numbered(40)
    finally:
        finished.set()


def test_closing_the_generator_drops_the_work(open_engine, control):
    engine = open_engine()
    results = search(engine.model("en-fr"), numbered(5000))
    next(results)
    results.close()
    assert engine.queue_depth == 0
    assert texts(engine, ["one"]) == ["one"]
    assert len(control.encoded) <= MOST_UNREAD + 1


def test_a_full_queue_refuses_only_new_work(open_engine, control, pool):
    engine = open_engine(queue_limit=5)
    texts(engine, ["two"])
    admitted = engine.model("en-fr").searches("auto")
    admitted.start([])
    control.working.clear()
    job = hold(engine, control, pool, numbered(300))
    with pytest.raises(BusyError):
        texts(engine, ["one"])
    assert texts(engine, ["two"]) == ["two"]
    admitted.start([Request("three")])
    control.go.set()
    assert (job.result(), admitted.next_finished()[1][0].text) == (numbered(300), "three")
    assert texts(engine, ["one"]) == ["one"]


def test_editing_one_sentence_translates_one_sentence(open_engine, control):
    engine = open_engine()
    model = engine.model("en-fr")
    before = list(search(model, ["one", "two", "one", "three"]))
    after = list(search(model, ["one", "four", "one", "three"]))
    assert len(control.encoded) == 4
    assert after[2:] == before[2:]
    assert after[3][0].alignment == ((0, 5, 0, 5),)


def test_the_cache_tells_models_and_options_apart(open_engine, control):
    engine = open_engine()
    texts(engine, ["one"])
    texts(engine, ["one"], name="en-es")
    texts(engine, ["one"], beam_size=2)
    assert len(control.encoded) == 3


@pytest.mark.parametrize(("capacity", "translated"), [(0, 6), (2, 4), (3, 3)])
def test_the_cache_forgets_the_least_recently_used(open_engine, control, capacity, translated):
    engine = open_engine(cached_sentences=capacity)
    for text in ("one", "two", "one", "three", "one", "two"):
        texts(engine, [text])
    assert len(control.encoded) == translated


def test_a_failure_touches_no_other_request(open_engine, control, pool):
    engine = open_engine()
    control.poison = engine.store.named("en-fr").tokenizer.source.piece_to_id("!")
    beside = hold(engine, control, pool, ["one two three four one two"])
    failing = pool.submit(texts, engine, ["one!"])
    wait_until(lambda: engine.queue_depth == 1)
    control.go.set()
    with pytest.raises(MemoryError):
        failing.result()
    assert beside.result() == ["one two three four one two"]
    assert texts(engine, numbered(60)) == numbered(60)


def test_a_register_that_the_model_lacks_is_named(open_engine):
    with pytest.raises(EnfaceError, match="no informal register"):
        texts(open_engine(), ["one"], formality="informal")


def test_closing_ends_the_requests_that_wait(open_engine, control, pool):
    engine = open_engine()
    job = hold(engine, control, pool, numbered(3))
    pool.submit(engine.close)
    with pytest.raises(BusyError, match="stopping"):
        job.result(60)
    control.go.set()


def test_a_forked_child_gets_threads_of_its_own(open_engine):
    engine = open_engine(threads=2)
    texts(engine, ["one"])

    def child():
        engine.start()
        wait_until(lambda: engine.ready)
        assert texts(engine, numbered(5)) == numbered(5)

    process = multiprocessing.get_context("fork").Process(target=child, daemon=True)
    process.start()
    process.join(60)
    assert process.exitcode == 0


@pytest.mark.parametrize(
    ("targets", "failure"),
    [
        (["fr"], None),
        (["fr", "es"], "en-es is broken"),
        (["es"], "en-es is broken"),
        ([], "no model is installed"),
    ],
)
def test_start_is_ready_if_any_default_loads(open_engine, monkeypatch, targets, failure):
    def compile_french(model, folder):
        if model.name != "en-fr":
            raise CompileError(f"{model.name} is broken")

    monkeypatch.setattr(engine_module, "compile_anywhere", compile_french)
    engine = open_engine(targets)
    assert not engine.ready
    engine.start()
    engine.start()
    wait_until(lambda: engine.failure if failure else engine.ready)
    assert (engine.ready, engine.failure) == ("fr" in targets, failure)


@pytest.mark.parametrize(("seconds", "tries"), [(600, 1), (0, 3)])
def test_a_failed_compilation_is_repeated_only_after_a_while(
    open_engine, monkeypatch, seconds, tries
):
    tried = []

    def fail(model, folder):
        tried.append(model.name)
        raise CompileError("out of memory")

    monkeypatch.setattr(engine_module, "compile_anywhere", fail)
    monkeypatch.setattr(engine_module, "RECOMPILE_SECONDS", seconds)
    engine = open_engine()
    for _ in range(3):
        with pytest.raises(CompileError, match="out of memory"):
            texts(engine, ["one"])
    assert len(tried) == tries
