"""The OpenAPI document, made from the views and the schemas that validate their requests."""

import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any, TypeVar

from flask import current_app, request
from pydantic import TypeAdapter

from webapp.settings import Settings
from webapp.web.schemas import ErrorReply, Fields
from webapp.web.service import service
from webapp.web.streaming import NDJSON

Json = dict[str, Any]
View = TypeVar("View", bound=Callable[..., Any])

REFUSALS = {
    400: "A field is missing, wrong or over a limit, or the text is in another language.",
    403: "The API key is missing or wrong.",
    413: "The body is over its limit.",
    429: "The server is busy. `Retry-After` says when to try again.",
    503: "The models are still loading, or cannot be loaded.",
}


@dataclass(frozen=True)
class Operation:
    request: type[Fields] | None
    reply: Any
    lines: Any
    upload: bool
    refusals: tuple[int, ...]

    @property
    def types(self) -> list[Any]:
        reply = None if isinstance(self.reply, str) else self.reply
        return [kind for kind in (self.request, reply, self.lines) if kind]


OPERATIONS: dict[Callable[..., Any], Operation] = {}


def documented(
    *,
    reply: Any,
    request: type[Fields] | None = None,
    lines: Any = None,
    upload: bool = False,
    refusals: tuple[int, ...] = (),
) -> Callable[[View], View]:
    """List a view in the document, under its docstring.

    `reply` is the type of a JSON reply, or else a media type. `lines` is the type of a streamed
    line. With `upload`, the request is a multipart form that also has a `file`.
    """

    def register(view: View) -> View:
        OPERATIONS[view] = Operation(
            request,
            reply,
            lines and lines | ErrorReply,
            upload,
            tuple(REFUSALS) if request else refusals,
        )
        return view

    return register


def openapi_document() -> Json:
    settings = service().settings
    routes = list(documented_routes())
    kinds = [ErrorReply, *(kind for *_, operation in routes for kind in operation.types)]
    found, shared = TypeAdapter.json_schemas(
        [(kind, "validation", TypeAdapter(kind)) for kind in kinds],
        ref_template="#/components/schemas/{model}",
    )
    schemas = {kind: schema for (kind, _), schema in found.items()}
    for schema in shared["$defs"].values():
        add_limits(schema.get("properties", {}), settings)

    paths: Json = {}
    for path, method, view, operation in routes:
        summary, _, description = (inspect.getdoc(view) or "").partition("\n\n")
        name = f"{method}_{path.strip('/')}"
        entry: Json = {"operationId": name, "summary": summary, "description": description}
        if operation.request:
            entry["requestBody"] = request_body(schemas[operation.request], operation.upload)
            entry["security"] = [{}, {"bearer": []}]
        paths.setdefault(path, {})[method] = entry | {"responses": responses(operation, schemas)}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Enface", "version": version("enface")},
        # "." is wherever the document was fetched from, which is right behind any proxy.
        "servers": [{"url": request.script_root or "."}],
        "paths": paths,
        "components": {
            "schemas": shared["$defs"],
            "securitySchemes": {"bearer": {"type": "http", "scheme": "bearer"}},
        },
    }


def documented_routes() -> Iterator[tuple[str, str, Callable[..., Any], Operation]]:
    for rule in current_app.url_map.iter_rules():
        view = current_app.view_functions[rule.endpoint]
        if view in OPERATIONS:
            for method in sorted((rule.methods or set()) - {"HEAD", "OPTIONS"}):
                yield rule.rule, method.lower(), view, OPERATIONS[view]


def add_limits(properties: Json, settings: Settings) -> None:
    """The limits are settings, so the classes cannot state them."""
    if "api_key" not in properties:
        return
    if "glossary" in properties:
        properties["glossary"]["maxProperties"] = settings.max_glossary_terms
    if "alternatives" in properties:
        properties["alternatives"]["maximum"] = settings.max_alternatives
    if "q" in properties:
        for choice in properties["q"].get("oneOf", [properties["q"]]):
            if choice["type"] == "array":
                choice["maxItems"] = settings.max_items
            else:
                choice["maxLength"] = settings.max_characters


def request_body(schema: Json, upload: bool) -> Json:
    media_types = ["application/json", "application/x-www-form-urlencoded"]
    if upload:
        file = {"type": "string", "format": "binary", "description": "The document."}
        with_file = {"type": "object", "properties": {"file": file}, "required": ["file"]}
        schema, media_types = {"allOf": [with_file, schema]}, ["multipart/form-data"]
    return {"required": True, "content": {name: {"schema": schema} for name in media_types}}


def responses(operation: Operation, schemas: dict[Any, Json]) -> Json:
    content: Json = (
        {operation.reply: {}}
        if isinstance(operation.reply, str)
        else {"application/json": {"schema": schemas[operation.reply]}}
    )
    if operation.lines:
        content[NDJSON] = {"schema": schemas[operation.lines]}
    error = {"application/json": {"schema": schemas[ErrorReply]}}
    return {"200": {"description": "Success.", "content": content}} | {
        str(status): {"description": REFUSALS[status], "content": error}
        for status in operation.refusals
    }
