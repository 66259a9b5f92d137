"""What a browser is told it may do: the content policy, framing, CORS and caching."""

from fnmatch import fnmatchcase

from flask import Response, request

from webapp.web.service import service

CONTENT_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'self'"
)


def add_security_headers(response: Response) -> Response:
    ancestors = service().settings.frame_ancestors
    response.headers["Content-Security-Policy"] = " ".join((CONTENT_POLICY, *ancestors))
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Referrer-Policy"] = "no-referrer"
    # A reply may hold someone's text, which no browser or proxy should write to its disk.
    response.headers.setdefault("Cache-Control", "no-store")
    return response


def add_cors_headers(response: Response) -> Response:
    listed = service().settings.cors_origins
    if not listed:
        return response
    response.vary.add("Origin")
    origin = request.origin
    if not origin or not any(matches(origin, pattern) for pattern in listed):
        return response
    if "*" in listed:
        response.access_control_allow_origin = "*"
    else:
        # A named portal may send the cookie of the proxy's sign-on.
        response.access_control_allow_origin = origin
        response.access_control_allow_credentials = True
    response.headers["Access-Control-Expose-Headers"] = "Content-Disposition, Retry-After"
    if request.method == "OPTIONS":
        response.headers["Access-Control-Allow-Methods"] = "GET, POST"
        response.headers["Access-Control-Allow-Headers"] = "Authorization, Content-Type"
        response.access_control_max_age = 3600
    return response


def matches(origin: str, pattern: str) -> bool:
    return origin == pattern or ("*" in pattern and fnmatchcase(origin, pattern))
