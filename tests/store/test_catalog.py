import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from tests.support.tiny import tiny_model
from webapp.resources import BUNDLED_MODELS
from webapp.store.catalog import ModelStore, UnknownModelError
from webapp.store.folder import open_model, write_model
from webapp.store.manifest import ModelError
from webapp.store.network import build_network


@pytest.fixture(scope="module")
def contents():
    return tiny_model(hidden_dim=64, intermediate_dim=96)


@pytest.fixture
def reopen(tmp_path, contents):
    write_model(tmp_path / "bundled" / "en-fr", contents)
    return lambda: ModelStore(tmp_path / "user", tmp_path / "bundled")


def test_a_saved_model_comes_back_within_int8_rounding(reopen, contents):
    loaded = reopen().named("en-fr").read()

    assert loaded.manifest.architecture == contents.manifest.architecture
    assert loaded.weights.keys() == contents.weights.keys()
    for name, array in contents.weights.items():
        np.testing.assert_allclose(loaded.weights[name], array, atol=np.abs(array).max() / 250)


def test_an_unchanged_half_saves_to_the_same_bytes(reopen):
    store = reopen()
    first = store.named("en-fr")
    loaded = first.read()
    loaded.weights["decoder.embedding/table"] *= 1.5

    before, after = first.manifest.checksums, store.add("again", loaded).manifest.checksums

    assert after["encoder.safetensors"] == before["encoder.safetensors"]
    assert after["decoder.safetensors"] != before["decoder.safetensors"]


def test_adding_a_folder_adds_a_pair(reopen, contents):
    german = replace(contents, manifest=contents.manifest.model_copy(update={"target": "de"}))
    with pytest.raises(UnknownModelError, match=r"no model translates en-de \(.*: en-fr\)"):
        reopen().select("en", "de")

    reopen().add("mine", german)

    assert reopen().select("en", "de").name == "mine"
    with pytest.raises(UnknownModelError, match="mine translates en-de, not en-fr"):
        reopen().select("en", "fr", "mine")


def test_the_default_changes_only_when_chosen_and_falls_back_on_removal(reopen, contents):
    reopen().add("a-first", contents)
    assert reopen().select("en", "fr").name == "en-fr"

    reopen().make_default("a-first")
    assert reopen().select("en", "fr").name == "a-first"

    reopen().remove("a-first")
    reopen().add("a-first", contents)
    assert reopen().select("en", "fr").name == "en-fr"


def edit_manifest(**fields):
    def damage(folder):
        path = folder / "model.json"
        path.write_text(json.dumps(json.loads(path.read_text()) | fields))

    return damage


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: (folder / "model.json").unlink(), "model.json cannot be read"),
        (lambda folder: (folder / "model.json").write_text("{"), "not valid JSON"),
        (lambda folder: (folder / "model.json").write_text("[]"), "wrong at the top level"),
        (lambda folder: (folder / "target.spm").unlink(), "target.spm cannot be read"),
        (lambda folder: (folder / "decoder.safetensors").write_bytes(b"x"), "decoder.* is damaged"),
        (edit_manifest(format_version=2, novelty=1), "format version 2.*upgrade Enface"),
        (edit_manifest(target="French"), "wrong at target"),
        (edit_manifest(checksums={}), "no checksum for source.spm"),
        (edit_manifest(checksums={"../secret": "0"}), "wrong at checksums"),
    ],
)
def test_a_bad_folder_is_named_and_skipped(reopen, tmp_path, caplog, damage, message):
    folder = Path(shutil.copytree(tmp_path / "bundled" / "en-fr", tmp_path / "user" / "broken"))
    damage(folder)

    store = reopen()

    assert list(store.models) == ["en-fr"]
    assert str(folder) in caplog.text
    with pytest.raises(ModelError, match=message):
        open_model(folder)
    store.remove("broken")
    assert not folder.exists()


def test_an_interrupted_write_leaves_no_model(reopen, contents, monkeypatch, tmp_path, caplog):
    seen = []

    def interrupt(path, data):
        seen.append(list(reopen().models))
        raise KeyboardInterrupt

    monkeypatch.setattr(Path, "write_bytes", interrupt)
    with pytest.raises(KeyboardInterrupt):
        reopen().add("half", contents)

    assert seen == [["en-fr"]]
    assert "Skipping" not in caplog.text
    assert list((tmp_path / "user").iterdir()) == []


@pytest.mark.parametrize("name", ["../out", ".hidden", "a/b", "", "en-fr"])
def test_a_name_cannot_leave_the_store_or_replace_a_model(reopen, contents, name):
    with pytest.raises(ModelError, match="name"):
        reopen().add(name, contents)


@pytest.mark.parametrize("name", ["en-fr", "..", "../bundled/en-fr", "."])
def test_only_the_users_own_models_can_be_removed(reopen, name):
    with pytest.raises((ModelError, UnknownModelError)):
        reopen().remove(name)
    assert "en-fr" in reopen().models


def test_weights_that_do_not_fit_are_refused(contents):
    weights = contents.weights | {"decoder.final_norm/scale": np.ones(3, "float32")}
    with pytest.raises(ModelError, match=r"do not fit.*decoder\.final_norm/scale"):
        build_network(replace(contents, weights=weights))


@pytest.mark.parametrize("name", ["en-fr", "en-es"])
def test_a_bundled_model_is_whole_and_small_enough_for_git(name):
    model = open_model(BUNDLED_MODELS / name)
    sizes = [path.stat().st_size for path in model.path.iterdir()]

    assert model.manifest.pair == name
    assert model.manifest.supports_formality
    assert sum(sizes) <= 75e6
    assert max(sizes) <= 50e6


def test_the_bundled_models_serve_when_the_users_folder_cannot_be_reached(reopen, tmp_path, caplog):
    # A closed home fails in the same call, but not for root.
    unreachable = tmp_path / ("x" * 300)
    assert list(ModelStore(unreachable, tmp_path / "bundled").models) == ["en-fr"]
    assert "cannot be read" in caplog.text


def test_a_file_managers_leavings_are_not_read_as_a_default(reopen, tmp_path):
    reopen().make_default("en-fr")
    (tmp_path / "user" / ".defaults" / ".DS_Store").write_bytes(b"\0\0\0\1Bud1\xff")
    assert list(reopen().defaults) == ["en-fr"]
