"""Enface, a self-hosted translator."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from flask import Flask

    from webapp.settings import Settings
    from webapp.translation.translator import Translator


def create_app(
    settings: "Settings | None" = None, translator: "Translator | None" = None
) -> "Flask":
    """The WSGI application. It starts no thread and loads no model, so it is safe to fork."""
    # Imported here, so that commands which serve nothing do not pay for Flask.
    from webapp.assembly import open_translator
    from webapp.settings import Settings
    from webapp.web.app import build_app

    settings = settings or Settings.from_environment()
    return build_app(settings, translator or open_translator(settings))
