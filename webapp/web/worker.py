"""Gunicorn's threaded worker, with the models' lifetime and our error shape."""

import io
import json
import socket
from contextlib import suppress
from http import HTTPStatus
from types import SimpleNamespace
from typing import Any

from gunicorn.http import wsgi
from gunicorn.http.errors import LimitRequestHeaders, LimitRequestLine, ParseException
from gunicorn.workers.gthread import ThreadWorker

from webapp.web.errors import RequestError, explain
from webapp.web.service import service_of


class WholeResponse(wsgi.Response):  # type: ignore[misc]
    """Sends the headers and the body in one write.

    A proxy cannot try another replica once it has seen headers, so a crash between two writes
    would lose the request.
    """

    sock: Any

    def write(self, arg: bytes) -> None:
        client, held = self.sock, io.BytesIO()
        self.sock = SimpleNamespace(sendall=held.write)
        try:
            super().write(arg)
        finally:
            self.sock = client
        client.sendall(held.getvalue())


class Worker(ThreadWorker):  # type: ignore[misc]
    def run(self) -> None:
        wsgi.Response = WholeResponse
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
