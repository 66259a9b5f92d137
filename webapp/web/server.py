"""How gunicorn runs the application."""

import logging
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from flask import Flask
from gunicorn.app.base import BaseApplication
from gunicorn.arbiter import Arbiter

from webapp.errors import EnfaceError
from webapp.settings import SettingError, Settings
from webapp.web.errors import MAX_REQUEST_LINE

# Free for /health, the page and quick refusals while every place to translate is taken.
SPARE_THREADS = 16


def gunicorn_options(settings: Settings) -> dict[str, Any]:
    """One worker with threads: the models are loaded once and batch across requests."""
    host = f"[{settings.host.strip('[]')}]" if ":" in settings.host else settings.host
    return {
        "bind": f"{host}:{settings.port}",
        "worker_class": "webapp.web.worker.Worker",
        "threads": settings.max_concurrent_requests + SPARE_THREADS,
        "graceful_timeout": settings.shutdown_seconds,
        "limit_request_line": MAX_REQUEST_LINE,
        "accesslog": "-" if settings.access_log else None,
        "access_log_format": '%(h)s %(t)s "%(r)s" %(s)s %(b)s %(M)sms',
        # Gunicorn would believe forwarding headers from any process on this machine.
        "forwarded_allow_ips": "",
        "control_socket_disable": True,
        "on_starting": share_log,
        "when_ready": lambda arbiter: announce(arbiter, settings),
    }


def check_address(settings: Settings) -> None:
    """Gunicorn would take five seconds and a dozen lines to say this."""
    host = settings.host.strip("[]")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, settings.port), family=family).close()
    except OSError as error:
        reason = str(error.strerror).partition(" (")[0]
        raise SettingError(
            f"cannot listen on {host} port {settings.port} ({reason}): change --host or --port"
        ) from None


def share_log(arbiter: Arbiter) -> None:
    ours = logging.getLogger("webapp")
    ours.handlers, ours.propagate = arbiter.log.error_log.handlers, False
    ours.setLevel(arbiter.log.error_log.level)


def announce(arbiter: Arbiter, settings: Settings) -> None:
    for listener in arbiter.LISTENERS:
        print(f"Enface is at {listener}{settings.url_prefix}/", flush=True)


class Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, app: Flask, settings: Settings) -> None:
        self.app = app
        self.options = gunicorn_options(settings)
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.options.items():
            self.cfg.set(name, value)

    def load(self) -> Flask:
        return self.app


@contextmanager
def exit_on_user_error() -> Iterator[None]:
    """End with one line, and a status that stops gunicorn from trying the worker again."""
    try:
        yield
    except EnfaceError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(Arbiter.APP_LOAD_ERROR)
