"""Gives `gunicorn wsgi:app` the options of `enface serve`. Gunicorn's flags override them."""

from webapp.settings import Settings
from webapp.web.server import exit_on_user_error, gunicorn_options

with exit_on_user_error():
    globals().update(gunicorn_options(Settings.from_environment()))
