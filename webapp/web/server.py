"""How gunicorn runs the application."""

import json
import logging
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
from typing import Any

from flask import Flask
from gunicorn.app.base import BaseApplication
from gunicorn.arbiter import Arbiter
from gunicorn.http.errors import LimitRequestHeaders, LimitRequestLine, ParseException
from gunicorn.workers.gthread import ThreadWorker

from webapp.errors import EnfaceError
from webapp.settings import Settings
from webapp.web.errors import RequestError, explain
from webapp.web.service import service_of

# Free for /health, the page and quick refusals while every place to translate is taken.
SPARE_THREADS = 16
# The most that gunicorn allows, short of no limit at all.
MAX_REQUEST_LINE = 8190


def gunicorn_options(settings: Settings) -> dict[str, Any]:
    """One worker with threads: the models are loaded once and batch across requests."""
    host = f"[{settings.host.strip('[]')}]" if ":" in settings.host else settings.host
    return {
        "bind": f"{host}:{settings.port}",
        "worker_class": f"{__name__}.Worker",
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


def share_log(arbiter: Arbiter) -> None:
    ours = logging.getLogger("webapp")
    ours.handlers, ours.propagate = arbiter.log.error_log.handlers, False
    ours.setLevel(arbiter.log.error_log.level)


def announce(arbiter: Arbiter, settings: Settings) -> None:
    for listener in arbiter.LISTENERS:
        print(f"Enface is at {listener}{settings.url_prefix}/", flush=True)


class Worker(ThreadWorker):  # type: ignore[misc]
    def run(self) -> None:
        # Threads do not survive a fork, so the models load here even with --preload.
        engine = service_of(self.wsgi).translator.engine
        engine.start()
        try:
            super().run()
        finally:
            engine.close()

    def handle_error(
        self, req: object, client: socket.socket, addr: object, exc: Exception
    ) -> None:
        """A request that never reaches Flask gets the JSON shape too, in place of HTML."""
        refusal = explain_unreadable(exc, self.cfg.limit_request_line)
        body = json.dumps(refusal.reply)
        with suppress(OSError):
            client.sendall(
                f"HTTP/1.1 {refusal.status} {HTTPStatus(refusal.status).phrase}\r\n"
                "Connection: close\r\nContent-Type: application/json\r\n"
                f"Content-Length: {len(body)}\r\n\r\n{body}".encode()
            )


def explain_unreadable(error: Exception, line_limit: int) -> RequestError:
    if isinstance(error, LimitRequestLine):
        message = f"the address is over the limit of {line_limit:,} bytes: send text in the body"
        return RequestError(message, 414, "too_long")
    if isinstance(error, LimitRequestHeaders):
        return RequestError("the headers are too many or too long", 431, "too_long")
    if isinstance(error, ParseException | OSError):
        return RequestError("the request is not valid HTTP")
    return explain(error)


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
