"""The entry point for `gunicorn wsgi:app`, which takes its options from gunicorn.conf.py."""

from webapp import create_app
from webapp.web.server import exit_on_user_error

with exit_on_user_error():
    app = create_app()
