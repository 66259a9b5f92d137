"""Replies that arrive a line at a time."""

import json
from collections.abc import Generator, Iterator, Mapping
from contextlib import closing
from itertools import chain

from flask import Response, request

from webapp.web.errors import explain
from webapp.web.service import request_scope

NDJSON = "application/x-ndjson"


def wants_stream() -> bool:
    return request.accept_mimetypes.best_match(["application/json", NDJSON]) == NDJSON


def stream_response(lines: Generator[Mapping[str, object], None, None]) -> Response:
    """A failure before the first line gets its own status. A later one becomes the last line.

    After the first line, `lines` runs outside the request's context.
    """
    request_scope().enter_context(closing(lines))
    first = next(lines)
    scope = request_scope().pop_all()

    def body() -> Iterator[str]:
        with scope:
            try:
                for line in chain([first], lines):
                    yield encode(line)
            except Exception as error:  # noqa: BLE001
                yield encode(explain(error).reply)

    # The header stops nginx from holding lines back, however it is configured.
    response = Response(body(), mimetype=NDJSON, headers={"X-Accel-Buffering": "no"})
    response.call_on_close(scope.close)
    return response


def encode(line: Mapping[str, object]) -> str:
    # ASCII, because some clients also split lines at U+2028 and U+0085.
    return json.dumps(line, separators=(",", ":")) + "\n"
