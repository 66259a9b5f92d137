"""What every view shares."""

import threading
from contextlib import ExitStack
from dataclasses import dataclass, field

from flask import Flask, current_app, g

from webapp.settings import Settings
from webapp.translation.translator import Translator


@dataclass
class Service:
    settings: Settings
    translator: Translator
    places: threading.Semaphore = field(init=False)
    """A request holds one while it translates."""

    def __post_init__(self) -> None:
        self.places = threading.Semaphore(self.settings.max_concurrent_requests)


def service_of(app: Flask) -> Service:
    found: Service = app.extensions["enface"]
    return found


def service() -> Service:
    return service_of(current_app)


def request_scope() -> ExitStack:
    """Closed when the reply is complete, which for a stream is after the view has returned."""
    scope: ExitStack = g.setdefault("scope", ExitStack())
    return scope
