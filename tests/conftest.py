"""Fixtures for every area. Heavy imports wait until a test asks for them."""

import os
import time

import pytest


@pytest.fixture(scope="session", autouse=True)
def own_settings(tmp_path_factory):
    """Hide the developer's settings and models. Compiled models are slow to make, so are shared."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("ENFACE_")]:
            patch.delenv(name)
        for name in ("GUNICORN_CMD_ARGS", "WEB_CONCURRENCY"):
            patch.delenv(name, raising=False)
        patch.setenv("ENFACE_MODEL_STORE", str(tmp_path_factory.mktemp("model_store")))
        patch.setenv("no_proxy", ",".join(["127.0.0.1,localhost", os.environ.get("no_proxy", "")]))
        yield


@pytest.fixture(scope="session")
def translator():
    """The bundled models, in this process."""
    from webapp.assembly import open_translator
    from webapp.settings import Settings

    translator = open_translator(Settings.from_environment())
    # The API refuses requests until every default model is compiled and loaded.
    translator.engine.start()
    while not translator.engine.ready:
        assert translator.engine.failure is None
        time.sleep(0.05)
    yield translator
    translator.engine.close()


@pytest.fixture(scope="session")
def server():
    """The address of `gunicorn wsgi:app` with the bundled models, with no slash at the end."""
    from tests.support.server import run_server

    with run_server() as running:
        yield running.url


@pytest.fixture(scope="session")
def browser():
    from tests.support.browser import open_browser

    with open_browser() as chromium:
        yield chromium
