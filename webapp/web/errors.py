"""Every failure, in the one JSON shape."""

import logging

from flask import Response, jsonify, request
from gunicorn.http.errors import LimitRequestHeaders, LimitRequestLine, ParseException
from werkzeug.exceptions import HTTPException, MethodNotAllowed, NotFound, RequestEntityTooLarge

from webapp.errors import EnfaceError
from webapp.inference.compiling import CompileError
from webapp.inference.interface import BusyError
from webapp.translation.html_parts import TooDeepError
from webapp.web.schemas import ErrorCode, ErrorReply

# The most that gunicorn allows, short of no limit at all.
MAX_REQUEST_LINE = 8190
RETRY_SECONDS: dict[ErrorCode, int] = {"busy": 1, "starting": 5}

logger = logging.getLogger(__name__)


class RequestError(EnfaceError):
    """A refusal with its HTTP status. A plain `EnfaceError` is a 400."""

    def __init__(self, message: str, status: int = 400, code: ErrorCode = "bad_request") -> None:
        super().__init__(message)
        self.status = status
        self.code = code

    @property
    def reply(self) -> ErrorReply:
        return {"error": str(self), "code": self.code}

    @property
    def headers(self) -> dict[str, str]:
        seconds = RETRY_SECONDS.get(self.code)
        return {"Retry-After": str(seconds)} if seconds else {}


def explain(error: Exception) -> RequestError:
    """What the client is told of an exception. One that is our own fault is logged."""
    match error:
        case RequestError():
            return error
        case BusyError():
            return RequestError(str(error), 429, "busy")
        case TooDeepError():
            return RequestError(str(error), 400, "too_long")
        case CompileError():
            return RequestError(str(error), 503, "unavailable")
        case EnfaceError():
            return RequestError(str(error))
        case HTTPException():
            return explain_http(error)
        case LimitRequestLine():
            message = f"the address is over the limit of {MAX_REQUEST_LINE:,} bytes"
            return RequestError(f"{message}: send text in the body", 414, "too_long")
        case LimitRequestHeaders():
            return RequestError("the headers are too many or too long", 431, "too_long")
        case ParseException():
            return RequestError("the request is not valid HTTP")
    logger.error("A request failed", exc_info=error)
    return RequestError("the server failed on this request", 500, "internal")


def explain_http(error: HTTPException) -> RequestError:
    match error:
        case NotFound():
            return RequestError("there is nothing at this address", 404, "not_found")
        case MethodNotAllowed():
            methods = ", ".join(sorted(error.valid_methods or ()))
            return RequestError(f"this address takes only {methods}", 405)
        case RequestEntityTooLarge():
            limit = f"{request.max_content_length:,} bytes or {request.max_form_parts:,} form parts"
            return RequestError(f"the request is over the limit of {limit}", 413, "too_long")
    return RequestError(error.description or error.name, error.code or 400)


def error_response(error: Exception) -> Response:
    refusal = explain(error)
    response = jsonify(refusal.reply)
    response.status_code = refusal.status
    response.headers.update(refusal.headers)
    if isinstance(error, MethodNotAllowed):
        response.allow.update(error.valid_methods or ())
    return response
