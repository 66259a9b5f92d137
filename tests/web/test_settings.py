import socket
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.support.server import GUNICORN
from webapp.cli.serve import serve
from webapp.resources import ROOT
from webapp.settings import SettingError, Settings, flag_name, variable_name


def test_the_defaults_are_closed():
    settings = Settings.from_environment()
    assert (settings.host, settings.port) == ("127.0.0.1", 8000)
    assert (settings.trusted_proxies, settings.cors_origins, settings.frame_ancestors) == (
        0,
        (),
        (),
    )


def test_flags_override_variables_and_empty_variables_are_unset(monkeypatch):
    variables = {
        "port": "9000",
        "threads": "",
        "max_items": " 7 ",
        "url_prefix": "tools/mt/",
        "model_store": "~/models",
        "frame_ancestors": "https://a.example.com/ http://b.example.com:8080,",
    }
    for name, value in variables.items():
        monkeypatch.setenv(variable_name(name), value)
    settings = Settings.from_environment({"port": "9001"})
    assert (settings.port, settings.threads, settings.max_items) == (9001, None, 7)
    assert settings.url_prefix == "/tools/mt"
    assert settings.model_store == Path.home() / "models"
    assert settings.frame_ancestors == ("https://a.example.com", "http://b.example.com:8080")


@pytest.mark.parametrize(
    ("variable", "value", "cause"),
    [
        ("ENFACE_PORT", "eighty", "integer"),
        ("ENFACE_PORT", "70000", "65535"),
        ("ENFACE_MAX_CHARACTERS", "0", "greater than 0"),
        ("ENFACE_TRUSTED_PROXIES", "10.0.0.1", "integer"),
        ("ENFACE_RUNTIME", "onnx", "litert"),
        ("ENFACE_URL_PREFIX", "https://example.com/mt", "not a path"),
        ("ENFACE_URL_PREFIX", "/a/../b", "not a path"),
        ("ENFACE_FRAME_ANCESTORS", "portal.example.com", "not an origin"),
        ("ENFACE_FRAME_ANCESTORS", "https://a.example.com;sandbox", "not an origin"),
        ("ENFACE_CORS_ORIGINS", "https://example.com/page", "not an origin"),
        ("ENFACE_GLOSSARY_FOLDER", "no/such/folder", "no folder"),
        ("ENFACE_MODEL_STORE", __file__, "not a folder"),
        ("ENFACE_CACHE_FOLDER", "x" * 300, "cannot be reached"),
        ("ENFACE_API_KEYS", "", "holds no key"),
        ("ENFACE_API_KEYS", " , ", "holds no key"),
        ("ENFACE_API_KEY", "secret", "ENFACE_API_KEYS"),
    ],
)
def test_a_wrong_variable_is_named(monkeypatch, variable, value, cause):
    monkeypatch.setenv(variable, value)
    with pytest.raises(SettingError, match=f"^{variable} .*{cause}") as raised:
        Settings.from_environment()
    assert "secret" not in str(raised.value)


def test_the_variables_that_kubernetes_adds_are_ignored(monkeypatch):
    monkeypatch.setenv("ENFACE_PORT", "tcp://10.0.0.1:80")
    monkeypatch.setenv("ENFACE_PORT_80_TCP_ADDR", "10.0.0.1")
    monkeypatch.setenv("ENFACE_SERVICE_HOST", "10.0.0.1")
    assert Settings.from_environment().port == 8000


@pytest.mark.parametrize(
    "command",
    [
        (*GUNICORN, "wsgi:app"),
        (sys.executable, "-c", "from webapp.cli import main; main()", "serve"),
    ],
    ids=["gunicorn", "serve"],
)
def test_a_wrong_setting_stops_the_start_with_one_line(monkeypatch, command):
    monkeypatch.setenv("ENFACE_MAX_ITEMS", "lots")
    ended = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=120)
    assert ended.returncode != 0
    (line,) = ended.stderr.splitlines()
    assert "ENFACE_MAX_ITEMS" in line


def test_every_setting_but_the_keys_is_a_flag():
    shown = CliRunner().invoke(serve, ["--help"]).output
    assert [name for name in Settings.model_fields if flag_name(name) not in shown] == ["api_keys"]
    assert "--port is wrong" in str(CliRunner().invoke(serve, ["--port", "x"]).exception)


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        error = CliRunner().invoke(serve, ["--port", port]).exception
    assert f"port {port} (Address already in use)" in str(error)


def test_keys_are_not_printed():
    assert "secret" not in repr(Settings(api_keys="secret"))


def table_row(name, field):
    default = field.default
    if field.default_factory:
        shown = "see below"
    elif isinstance(default, bool):
        shown = str(default).lower()
    else:
        shown = "unset" if default in (None, "", ()) else default
    return f"| `{variable_name(name)}` | {shown} | {field.description} |"


def test_the_documented_table_is_the_table_of_settings():
    text = (ROOT / "docs/settings.md").read_text("utf-8")
    documented = [line for line in text.splitlines() if line.startswith("| `ENFACE_")]
    assert documented == [table_row(*item) for item in Settings.model_fields.items()]
