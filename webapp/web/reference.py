"""The OpenAPI document, and a page that shows it to people."""

import json
from typing import NamedTuple

from flask import Blueprint, render_template
from markupsafe import Markup

from webapp.web.openapi import Json, openapi_document

BOUNDS = {
    "maximum": "at most {:,}",
    "maxLength": "at most {:,} characters",
    "maxItems": "at most {:,} items",
    "maxProperties": "at most {:,} entries",
}

blueprint = Blueprint("reference", __name__)


class Row(NamedTuple):
    name: str
    kind: Markup
    required: bool
    description: str


@blueprint.get("/openapi.json")
def document() -> Json:
    return openapi_document()


@blueprint.get("/reference")
def page() -> str:
    found = openapi_document()
    schemas = found["components"]["schemas"]
    return render_template(
        "reference.html",
        document=found,
        replies={
            name: schema
            for name, schema in schemas.items()
            if "api_key" not in schema.get("properties", {})
        },
        rows=lambda schema: rows(schema, schemas),
        type_name=type_name,
        with_code=with_code,
    )


def rows(schema: Json, schemas: Json) -> list[Row]:
    """An object's fields, the required ones first."""
    if "$ref" in schema:
        return rows(schemas[schema_name(schema)], schemas)
    found = [row for part in schema.get("allOf", ()) for row in rows(part, schemas)]
    for name, field in schema.get("properties", {}).items():
        required = name in schema.get("required", ())
        found.append(Row(name, type_name(field), required, field.get("description", "")))
    return sorted(found, key=lambda row: not row.required)


def schema_name(reference: Json) -> str:
    return str(reference["$ref"].rpartition("/")[2])


def type_name(schema: Json) -> Markup:
    if "$ref" in schema:
        return Markup('<a href="#{0}">{0}</a>').format(schema_name(schema))
    if choices := schema.get("anyOf") or schema.get("oneOf"):
        return Markup(" or ").join(type_name(each) for each in choices if each != {"type": "null"})
    if values := schema.get("enum") or ("const" in schema and [schema["const"]]):
        return with_code(", ".join(f"`{json.dumps(value)}`" for value in values))
    if "prefixItems" in schema:
        return Markup("[{}]").format(Markup(", ").join(map(type_name, schema["prefixItems"])))
    kind = "file" if schema.get("format") == "binary" else schema.get("type", "")
    name = Markup.escape(kind[0] if isinstance(kind, list) else kind)
    if "items" in schema:
        name = Markup("list of {}").format(type_name(schema["items"]))
    bounds = (f" ({words.format(schema[key])})" for key, words in BOUNDS.items() if key in schema)
    return name + "".join(bounds)


def with_code(text: str) -> Markup:
    """Backticks are the only Markdown that the descriptions use."""
    return Markup().join(
        Markup("<code>{}</code>").format(part) if index % 2 else part
        for index, part in enumerate(text.split("`"))
    )
