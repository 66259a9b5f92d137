"""Life behind a proxy: the sub-path and the forwarding headers."""

import json
from collections.abc import Iterable
from urllib.parse import parse_qsl, urlencode
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug import Response
from werkzeug.middleware.proxy_fix import ProxyFix
from werkzeug.utils import redirect

from webapp.settings import Settings
from webapp.web.errors import RequestError

# Probes go straight to a replica, and need not know the prefix.
OUTSIDE_PREFIX = ("/health", "/metrics")
PRIVATE_FIELDS = ("q", "api_key", "glossary")


def behind_proxy(app: WSGIApplication, settings: Settings) -> WSGIApplication:
    if settings.url_prefix:
        app = under_prefix(app, settings.url_prefix)
    if hops := settings.trusted_proxies:
        app = ProxyFix(app, x_for=hops, x_proto=hops, x_host=hops, x_prefix=hops)
    return app


def under_prefix(app: WSGIApplication, prefix: str) -> WSGIApplication:
    def mounted(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        path = environ.get("PATH_INFO", "")
        if path.startswith(prefix + "/"):
            environ["SCRIPT_NAME"], environ["PATH_INFO"] = prefix, path.removeprefix(prefix)
        elif path == prefix:
            return add_slash(prefix, environ.get("QUERY_STRING", ""))(environ, start_response)
        elif path not in OUTSIDE_PREFIX:
            error = RequestError(f"Enface is served under {prefix}/", 404, "not_found")
            outside = Response(json.dumps(error.reply), error.status, mimetype="application/json")
            return outside(environ, start_response)
        return app(environ, start_response)

    return mounted


def add_slash(prefix: str, query: str) -> Response:
    """The page's links need the slash. A relative address keeps the browser's scheme and host."""
    folder = prefix.rpartition("/")[2]
    presets = urlencode([pair for pair in parse_qsl(query) if pair[0] not in PRIVATE_FIELDS])
    return redirect(f"{folder}/?{presets}" if presets else f"{folder}/", 308)
