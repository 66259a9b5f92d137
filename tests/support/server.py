"""Real server processes on loopback, with their output kept for tests to read."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import requests

from webapp.resources import ROOT
from webapp.settings import variable_name

GUNICORN = (sys.executable, "-m", "gunicorn", "--bind", "127.0.0.1:0")
# On a new machine each model is compiled first, which takes about a minute on two idle cores.
START_SECONDS = 900


def require(program):
    """The program's path."""
    path = shutil.which(program) or shutil.which(program, path="/usr/sbin:/usr/local/sbin")
    return path or missing(program)


def missing(name):
    """Skips the test, except in CI, where it fails."""
    stop = pytest.fail if os.environ.get("CI", "").lower() == "true" else pytest.skip
    stop(f"{name} is not installed")


def free_ports(count):
    with ExitStack() as stack:
        held = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [listener.getsockname()[1] for listener in held]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@dataclass
class Running:
    process: subprocess.Popen
    log_file: Path
    url: str = ""
    """With no slash at the end."""
    plain_url: str = ""
    """Where a proxy takes plain http, only to redirect it."""

    @property
    def log(self):
        return self.log_file.read_text("utf-8", errors="replace")

    def wait_for(self, condition, seconds=120):
        deadline = time.monotonic() + seconds
        while not (result := condition()):
            assert self.process.poll() is None, f"the process ended:\n{self.log}"
            assert time.monotonic() < deadline, f"still waiting after {seconds} s:\n{self.log}"
            time.sleep(0.05)
        return result

    def kill(self):
        """As a crash would, with its children."""
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        deadline = time.monotonic() + 10
        while self.url and is_listening(urlsplit(self.url).port) and time.monotonic() < deadline:
            time.sleep(0.01)


@contextmanager
def run_process(command, environment=None, cwd=ROOT):
    with tempfile.NamedTemporaryFile(suffix=".log") as log:
        process = subprocess.Popen(
            command,
            cwd=cwd,
            env=os.environ | (environment or {}),
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
        running = Running(process, Path(log.name))
        try:
            yield running
        finally:
            running.kill()


@contextmanager
def run_server(command=(*GUNICORN, "wsgi:app"), *, wait=True, cwd=ROOT, **settings):
    """Gunicorn with the given settings, such as `api_keys="secret"`, once it can translate."""
    environment = {variable_name(name): str(value) for name, value in settings.items()}
    with run_process(command, environment, cwd) as server:
        address = server.wait_for(lambda: re.search(r"Listening at: (\S+)", server.log))
        server.url = address[1] + settings.get("url_prefix", "")
        if wait:
            server.wait_for(lambda: is_healthy(server.url), START_SECONDS)
        yield server


def run_echo_server(*arguments, **settings):
    """The same server around `EchoEngine`, for tests that need no real translation."""
    return run_server((*GUNICORN, *arguments, "tests.support.echo:echo_app()"), **settings)


def is_healthy(url):
    reply = requests.get(f"{url}/health", timeout=120)
    assert reply.ok or reply.json()["code"] == "starting", reply.text
    return reply.ok
