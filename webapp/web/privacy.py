"""Keeps users' text and keys out of the logs and off the disk."""

import io
import logging
import traceback
from typing import IO

from flask import Request

# In gunicorn's access log formats: the query string, the referrer and the credentials.
PRIVATE_ATOMS = ("q", "f", "{query_string}e", "{raw_uri}e", "{referer}i", "{authorization}i")


class InMemoryRequest(Request):
    """Werkzeug would spool a large upload to a temporary file."""

    def _get_file_stream(self, *args: object, **kwargs: object) -> IO[bytes]:
        return io.BytesIO()


def guard_logs() -> None:
    """The guards sit in `logging` itself, so they hold however gunicorn is configured."""
    logging.getLogger("gunicorn.access").addFilter(hide_query)
    logging.getLogger("gunicorn.error").addFilter(hide_request)
    logging.getLogger("webapp.web.errors").addFilter(hide_exception_messages)


def hide_query(record: logging.LogRecord) -> bool:
    """One client sends its text and key in the query string."""
    if isinstance(atoms := record.args, dict):
        atoms["r"] = f"{atoms['m']} {atoms['r'].split()[1].partition('?')[0]} {atoms['H']}"
        atoms.update(dict.fromkeys(PRIVATE_ATOMS, "-"))
    return True


def hide_request(record: logging.LogRecord) -> bool:
    """Gunicorn quotes the line or header that it could not read, and the address that failed."""
    message = str(record.msg)
    if message.startswith("Invalid request"):
        record.msg, record.args = "Refused a request that is not valid HTTP", ()
    elif message.startswith("Error handling request"):
        record.msg, record.args = "A request failed", ()
        hide_exception_messages(record)
    return True


def hide_exception_messages(record: logging.LogRecord) -> bool:
    """An exception's message may quote the text. Its type and the lines of code cannot."""
    error = record.exc_info[1] if record.exc_info else None
    reports: dict[int, str] = {}
    while error is not None and id(error) not in reports:
        frames = "".join(traceback.format_tb(error.__traceback__))
        reports[id(error)] = f"{frames}{type(error).__qualname__}"
        error = error.__cause__ or error.__context__
    if reports:
        record.exc_info, record.exc_text = None, "\nwhich followed\n".join(reports.values())
    return True
