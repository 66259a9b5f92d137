"""Gunicorn's threaded worker, with the models' lifetime and our error shape."""

import io
import json
import socket
import struct
from contextlib import suppress
from http import HTTPStatus
from types import SimpleNamespace
from typing import Any

from gunicorn.http import wsgi
from gunicorn.workers.gthread import TConn, ThreadWorker

from webapp.web.errors import explain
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

    def enqueue_req(self, conn: TConn) -> None:
        """Gunicorn would wait for a stalled client for ever, holding a thread and a place."""
        timeval = struct.pack("ll", service_of(self.wsgi).settings.client_timeout_seconds, 0)
        with suppress(OSError):
            for option in (socket.SO_RCVTIMEO, socket.SO_SNDTIMEO):
                conn.sock.setsockopt(socket.SOL_SOCKET, option, timeval)
        super().enqueue_req(conn)

    def set_accept_enabled(self, enabled: bool) -> None:
        """A stopping worker closes the port at once, so that a proxy turns to another replica."""
        super().set_accept_enabled(enabled)
        if not enabled and not self.alive:
            for listener in self.sockets:
                listener.close()

    def handle_error(
        self, req: object, client: socket.socket, addr: object, exc: Exception
    ) -> None:
        """A request that never reaches Flask gets the JSON shape too, in place of HTML."""
        refusal = explain(exc)
        body = json.dumps(refusal.reply)
        with suppress(OSError):
            client.sendall(
                f"HTTP/1.1 {refusal.status} {HTTPStatus(refusal.status).phrase}\r\n"
                "Connection: close\r\nContent-Type: application/json\r\n"
                f"Content-Length: {len(body)}\r\n\r\n{body}".encode()
            )
