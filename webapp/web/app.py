"""Builds the Flask application."""

from flask import Flask
from flask.json.provider import DefaultJSONProvider

from webapp.resources import STATIC, TEMPLATES
from webapp.settings import Settings
from webapp.translation.translator import Translator
from webapp.web import api, documents, monitoring, page, reference
from webapp.web.capacity import Capacity
from webapp.web.errors import error_response
from webapp.web.headers import add_cors_headers, add_security_headers
from webapp.web.privacy import InMemoryRequest, guard_logs
from webapp.web.proxy import behind_proxy
from webapp.web.service import Service, request_scope

BLUEPRINTS = (
    api.blueprint,
    documents.blueprint,
    monitoring.blueprint,
    page.blueprint,
    reference.blueprint,
)


class ReadableJson(DefaultJSONProvider):
    ensure_ascii = False
    sort_keys = False


class Application(Flask):
    json_provider_class = ReadableJson
    request_class = InMemoryRequest


def build_app(settings: Settings, translator: Translator) -> Flask:
    guard_logs()
    app = Application(__name__, static_folder=STATIC, template_folder=TEMPLATES)
    capacity = Capacity(settings.max_concurrent_requests, settings.max_concurrent_characters)
    app.extensions["enface"] = Service(settings, translator, capacity)
    app.config.update(MAX_CONTENT_LENGTH=settings.max_body_bytes, MAX_FORM_MEMORY_SIZE=None)
    # Merging would redirect to an absolute address, which a proxy's prefix is missing from.
    app.url_map.merge_slashes = False

    monitoring.Metrics(app)
    app.before_request(translator.engine.start)
    app.after_request(add_security_headers)
    app.after_request(add_cors_headers)
    app.teardown_request(lambda error: request_scope().close())
    app.register_error_handler(Exception, error_response)
    for blueprint in BLUEPRINTS:
        app.register_blueprint(blueprint)
    app.wsgi_app = behind_proxy(app.wsgi_app, settings)  # type: ignore[assignment]
    return app
