"""Whether there is a model ready for this request, and room for it."""

import socket
import time

from flask import request

from webapp.translation.translator import Translator
from webapp.web.errors import RequestError
from webapp.web.service import request_scope, service

# Long enough to load compiled models, and within the 10 seconds that the hastiest client allows.
START_WAIT_SECONDS = 5.0
# nginx's status for it, which only the logs and metrics see.
CLIENT_CLOSED_REQUEST = 499


def admit(characters: int = 0) -> Translator:
    """The translator, with a place held for this request until its reply is complete."""
    shared = service()
    request_scope().enter_context(shared.capacity.place(characters))

    engine = shared.translator.engine
    deadline = time.monotonic() + START_WAIT_SECONDS
    while not engine.ready and engine.failure is None and time.monotonic() < deadline:
        time.sleep(0.05)
    # One model that cannot be loaded does not stop the others.
    if not engine.ready:
        check_ready()
    return shared.translator


def check_client() -> None:
    """Raises once the client has hung up. Only a stream would find out by itself."""
    connection = request.environ.get("gunicorn.socket")
    if connection is None:
        return
    try:
        # Below any TLS layer, which cannot peek.
        gone = not socket.socket.recv(connection, 1, socket.MSG_PEEK | socket.MSG_DONTWAIT)
    except OSError as error:
        gone = not isinstance(error, BlockingIOError)
    if gone:
        raise RequestError("the client hung up", CLIENT_CLOSED_REQUEST)


def check_ready() -> None:
    engine = service().translator.engine
    if engine.failure is not None:
        raise RequestError(f"a model cannot be loaded: {engine.failure}", 503, "unavailable")
    if not engine.ready:
        message = "the models are still loading, which takes a minute or two the first time"
        raise RequestError(message, 503, "starting")
