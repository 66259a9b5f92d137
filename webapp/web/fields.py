"""From a request's body or query string to checked fields."""

import hashlib
import hmac
import json
from typing import Any, TypeVar
from urllib.parse import unquote_to_bytes

from flask import request
from pydantic import ValidationError

from webapp.settings import variable_name
from webapp.web.errors import RequestError
from webapp.web.schemas import DetectRequest, Fields, OptionFields, TranslateRequest
from webapp.web.service import service

Schema = TypeVar("Schema", bound=Fields)


def read_fields(schema: type[Schema], fields: dict[str, Any] | None = None) -> Schema:
    """Check the key, the types and the limits, of the request's own fields unless given others."""
    if fields is None:
        fields = json_fields() if request.is_json else form_fields()
    check_key(fields.get("api_key"))
    try:
        checked = schema.model_validate(fields)
    except ValidationError as error:
        raise RequestError(describe(error, fields)) from None
    check_limits(checked)
    return checked


def read_body() -> bytes:
    body = request.get_data()
    # Werkzeug cuts a body of unstated length at the limit, and objects only to a further read.
    request.stream.read(1)
    return body


def json_fields() -> dict[str, Any]:
    try:
        fields = json.loads(read_body())
    except RecursionError:
        raise RequestError("the JSON is nested too deeply") from None
    except ValueError as error:
        raise RequestError(f"the body is not valid JSON ({error})") from None
    if not isinstance(fields, dict):
        raise RequestError('the JSON should be an object, such as {"q": "Hello", ...}')
    return fields


def form_fields() -> dict[str, Any]:
    """Werkzeug would leave bytes that are not UTF-8 in the text, as percent escapes."""
    is_form = request.mimetype == "application/x-www-form-urlencoded"
    for encoded in (request.query_string, read_body() if is_form else b""):
        try:
            encoded.decode()
            unquote_to_bytes(encoded).decode()
        except UnicodeDecodeError:
            raise RequestError("the fields should be encoded as UTF-8") from None
    return request.values.to_dict()


def describe(error: ValidationError, fields: dict[str, Any]) -> str:
    problem = error.errors()[0]
    name = problem["loc"][0] if problem["loc"] else "a field's name"
    if problem["type"] != "missing":
        reason = problem["msg"].removeprefix("Value error, ").replace("Input", "it", 1)
        return f"{name} is wrong: {reason[0].lower()}{reason[1:]}"
    if not request.is_json and (not fields or any(key.startswith("{") for key in fields)):
        return f"{name} is missing (JSON needs the header Content-Type: application/json)"
    return f"{name} is missing"


def check_key(field: object) -> None:
    keys = service().settings.api_keys
    if not keys:
        return
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    offers = (field, token if scheme.lower() == "bearer" else None)
    given = [digest(offer) for offer in offers if offer and isinstance(offer, str)]
    if not given:
        raise RequestError("this server needs an API key", 403, "key_required")
    # Digests of one length, all compared, so that the time says nothing about any key.
    if not sum(hmac.compare_digest(offer, digest(key)) for offer in given for key in keys):
        raise RequestError("the API key is wrong", 403, "key_required")


def digest(key: str) -> bytes:
    return hashlib.sha256(key.strip().encode("utf-8", "surrogatepass")).digest()


def check_limits(fields: Fields) -> None:
    if isinstance(fields, OptionFields):
        check_limit("max_glossary_terms", len(fields.glossary), "glossary terms")
    if isinstance(fields, TranslateRequest):
        check_limit("max_items", len(fields.texts), "texts")
        check_limit("max_characters", sum(map(len, fields.texts)), "characters")
        check_limit("max_alternatives", fields.alternatives, "alternatives")
    if isinstance(fields, DetectRequest):
        check_limit("max_characters", len(fields.q), "characters")


def check_limit(setting: str, amount: int, unit: str) -> None:
    limit = getattr(service().settings, setting)
    if amount > limit:
        message = f"the request is over the limit of {limit:,} {unit} ({variable_name(setting)})"
        raise RequestError(message, 400, "too_long")
