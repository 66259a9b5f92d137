"""What every view shares."""

from contextlib import ExitStack
from dataclasses import dataclass

from flask import Flask, current_app, g

from webapp.settings import Settings
from webapp.translation.translator import Translator
from webapp.web.capacity import Capacity


@dataclass(frozen=True)
class Service:
    settings: Settings
    translator: Translator
    capacity: Capacity


def service_of(app: Flask) -> Service:
    found: Service = app.extensions["enface"]
    return found


def service() -> Service:
    return service_of(current_app)


def request_scope() -> ExitStack:
    """Closed when the reply is complete, which for a stream is after the view has returned."""
    scope: ExitStack = g.setdefault("scope", ExitStack())
    return scope
