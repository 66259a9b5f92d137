import json
import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.support.checkpoint import write_t5_checkpoint
from tests.support.command import enface, enface_process


@pytest.fixture(autouse=True)
def store(tmp_path, monkeypatch):
    monkeypatch.setenv("ENFACE_MODEL_STORE", str(tmp_path / "store"))
    return tmp_path / "store"


@pytest.fixture
def checkpoint(tmp_path):
    return write_t5_checkpoint(tmp_path / "small")


def listed():
    return {line.split()[0]: line for line in enface("models", "list").stdout.splitlines()[1:]}


def defaults():
    column = enface("models", "list").stdout.index("DEFAULT")
    return {name for name, line in listed().items() if line[column:].startswith("yes")}


def test_list_shows_pair_size_and_default():
    assert re.match(r"en-es +en-es +\d\d MB +yes", listed()["en-es"])
    assert re.match(r"en-fr +en-fr +\d\d MB +yes", listed()["en-fr"])


def test_pull_default_and_remove(checkpoint):
    assert "as the default for en-fr" in enface("models", "pull", checkpoint, "--default").stdout
    assert defaults() == {"small", "en-es"}
    assert str(checkpoint.parent) not in listed()["small"]

    enface("models", "default", "en-fr")
    assert defaults() == {"en-fr", "en-es"}

    enface("models", "remove", "small")
    assert set(listed()) == {"en-fr", "en-es", "en-fr-char-lstm", "en-es-word-rnn"}


def with_settings(**changes):
    def damage(folder):
        path = folder / "config.json"
        settings = json.loads(path.read_text()) | changes
        path.write_text(json.dumps({key: value for key, value in settings.items() if value}))

    return damage


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: (folder / "config.json").unlink(), "has no config.json"),
        (lambda folder: (folder / "model.safetensors").unlink(), "has neither model.safetensors"),
        (lambda folder: (folder / "model.safetensors").write_text("lfs"), "cannot be read"),
        (lambda folder: (folder / "spiece.model").write_text("lfs"), "damaged SentencePiece"),
        (with_settings(model_type="bert"), "is a bert model"),
        (with_settings(d_model=None), "lacks 'd_model'"),
        (with_settings(num_layers=2), "lacks 'encoder.block.1"),
        (with_settings(feed_forward_proj="tanh"), "unsupported activation"),
    ],
)
def test_a_bad_checkpoint_gets_its_cause_and_adds_nothing(checkpoint, store, damage, message):
    damage(checkpoint)
    result = enface("models", "pull", checkpoint)

    assert result.exit_code == 1
    assert message in result.stderr
    assert not store.exists()


@pytest.fixture
def refusing_server():
    """Stands for a hub or a proxy that refuses everything, and records what it was asked."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def refuse(self):
            asked.append(self.path)
            self.send_error(403)

        do_HEAD = do_GET = do_CONNECT = refuse  # noqa: N815

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"127.0.0.1:{server.server_port}", asked
        server.shutdown()


@pytest.mark.parametrize("through_proxy", [False, True])
def test_an_unreachable_hub_is_one_line_with_the_way_round(
    refusing_server, store, tmp_path, through_proxy
):
    address, asked = refusing_server
    environment = {"HF_ENDPOINT": f"http://{address}", "HF_HOME": str(tmp_path / "hub")}
    if through_proxy:
        environment |= dict.fromkeys(("HTTPS_PROXY", "https_proxy"), f"http://{address}")
        environment |= {"HF_ENDPOINT": f"https://{address}", "no_proxy": "", "NO_PROXY": ""}

    result = enface_process("models", "pull", "someone/model", **environment)

    assert set(asked) == {address if through_proxy else "/someone/model/resolve/main/config.json"}
    assert result.returncode == 1
    [_, line] = result.stderr.splitlines()
    assert re.search("hub cannot be reached.*copy that folder here", line)
    assert not store.exists()
