import errno
import logging
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import pytest
from ai_edge_litert.schema_py_generated import TensorType
from ai_edge_litert.tools.flatbuffer_utils import read_model

from tests.inference.copier import store_with
from tests.support.searching import search
from tests.support.tiny import SENTENCES, tiny_model
from webapp.inference import compiling
from webapp.inference.compiling import CompileError, compile_anywhere, compile_model, compiled_path
from webapp.inference.engine import Engine
from webapp.store.catalog import ModelStore
from webapp.store.folder import open_model


@pytest.fixture
def model(tmp_path):
    return store_with(tmp_path, "fr").named("en-fr")


@pytest.fixture
def conversions(monkeypatch):
    """Stands in for the child process, and lists its runs."""
    runs = []

    def convert(model, output, scratch):
        runs.append(model.name)
        for name in compiling.GRAPH_FILES:
            time.sleep(0.02)
            (output / name).write_bytes(b"a graph")

    monkeypatch.setattr(compiling, "_convert", convert)
    return runs


def test_callers_at_the_same_time_convert_once_and_say_so(model, conversions, tmp_path, caplog):
    caplog.set_level(logging.INFO)
    with ThreadPoolExecutor(4) as pool:
        paths = set(pool.map(lambda _: compile_model(model, tmp_path), range(4)))
    assert paths == {compiled_path(model, tmp_path)}
    assert conversions == ["en-fr"]
    assert "Compiling en-fr" in caplog.text


def test_the_key_follows_what_goes_into_the_graph(model, monkeypatch):
    def changed(**fields):
        return compiled_path(replace(model, manifest=model.manifest.model_copy(update=fields)))

    usual, decoding = compiled_path(model), model.manifest.decoding
    tokenizer = model.manifest.tokenizer
    assert (
        changed(description="New", decoding=decoding.model_copy(update={"length_penalty": 2}))
        == usual
    )
    assert changed(decoding=decoding.model_copy(update={"beam_size": 2})) != usual
    assert changed(tokenizer=tokenizer.model_copy(update={"banned_ids": (0,)})) != usual
    assert changed(checksums=model.manifest.checksums | {"decoder.safetensors": "0"}) != usual
    monkeypatch.setattr(compiling, "converter_version", lambda: "next")
    assert compiled_path(model) != usual


def test_the_converter_gets_the_beam_size_that_names_its_result(model, monkeypatch, tmp_path):
    def convert(model, output, scratch):
        for name in compiling.GRAPH_FILES:
            (output / name).write_text(str(open_model(model.path).manifest.decoding.beam_size))

    monkeypatch.setattr(compiling, "_convert", convert)
    decoding = model.manifest.decoding.model_copy(update={"beam_size": 7})
    wider = replace(model, manifest=model.manifest.model_copy(update={"decoding": decoding}))
    assert (compile_model(wider, tmp_path) / "step.tflite").read_text() == "7"


def test_what_a_killed_conversion_left_is_cleared(model, conversions, tmp_path):
    path = compiled_path(model, tmp_path)
    draft = path.with_name(f".{path.name}abc") / "draft"
    draft.mkdir(parents=True)
    (draft / "encode.tflite").write_bytes(b"half")
    path.with_suffix(".lock").touch()
    assert (compile_model(model, tmp_path) / "encode.tflite").read_bytes() == b"a graph"
    assert not draft.parent.exists()


def test_a_damaged_conversion_is_made_again(model, conversions, tmp_path):
    graph = compile_model(model, tmp_path) / "step.tflite"
    graph.write_bytes(b"a grap")
    compile_model(model, tmp_path)
    assert graph.read_bytes() == b"a graph"


def test_a_warm_cache_needs_no_writing(model, conversions, tmp_path, monkeypatch):
    def refuse(path):
        raise OSError(errno.EROFS, "Read-only file system")

    path = compile_model(model, tmp_path)
    monkeypatch.setattr(compiling, "FileLock", refuse)
    assert compile_anywhere(model, tmp_path) == path


def test_a_cache_that_cannot_be_written_still_serves(model, conversions, tmp_path, caplog):
    blocked = tmp_path / "file"
    blocked.touch()
    with pytest.raises(CompileError, match="cannot be kept in"):
        compile_model(model, blocked)
    assert (compile_anywhere(model, blocked) / "step.tflite").exists()
    assert "compiled at every start" in caplog.text


def test_the_converters_complaint_reaches_the_user(model, tmp_path):
    with pytest.raises(CompileError, match="en-fr cannot be compiled: the weights do not fit"):
        compile_model(model, tmp_path)
    assert [path.suffix for path in (tmp_path / "compiled").iterdir()] == [".lock"]


@pytest.mark.parametrize("for_avx2", [False, True])
def test_a_compiled_marian_scores_as_its_keras_network_does(tmp_path, monkeypatch, for_avx2):
    """The bundled models, which are T5s, have tests of their own."""
    from webapp.inference.convert import convert

    store = ModelStore(tmp_path / "models", tmp_path / "none")
    store.add("tiny", tiny_model(family="marian", activation="gelu", decoder_layers=1, head_dim=32))
    stored = store.named("tiny")
    converted = convert(stored.read(), for_avx2=for_avx2)
    for name, graph in converted.items():
        (tmp_path / f"{name}.tflite").write_bytes(graph)
    (step,) = read_model(tmp_path / "step.tflite").subgraphs
    assert sum(tensor.type == TensorType.INT4 for tensor in step.tensors) == for_avx2

    monkeypatch.setattr("webapp.inference.engine.compile_anywhere", lambda *_: tmp_path)
    best = {}
    for runtime in ("litert", "keras"):
        with closing(Engine(store, runtime=runtime)) as engine:
            results = search(engine.model("tiny"), SENTENCES, beam_size=6)
            best[runtime] = [found[0].log_probability for found in results]
    assert best["litert"] == pytest.approx(best["keras"], rel=0.03, abs=0.005)
