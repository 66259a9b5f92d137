import subprocess
import sys

import pytest
import requests
import schemathesis
from pydantic import TypeAdapter

from tests.support.echo import echo_app
from tests.web.asking import FRENCH, HELLO, STREAM
from webapp.web.schemas import ChunkLine, DoneLine

CHECKS = (
    "not_a_server_error,status_code_conformance,content_type_conformance,"
    "response_schema_conformance,unsupported_method"
)


def test_schemathesis_finds_no_500_and_no_reply_outside_the_schema(replica, tmp_path):
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{replica.url}/openapi.json"]
    options = f"--url {replica.url} --checks {CHECKS} --max-examples 25 --seed 1 --no-color"
    phases = ["--phases", "examples,coverage,fuzzing", "--suppress-health-check", "all"]
    ran = subprocess.run(
        [*command, *options.split(), *phases], cwd=tmp_path, capture_output=True, text=True
    )
    assert ran.returncode == 0, ran.stdout + ran.stderr


@pytest.mark.parametrize("q", ["Hello, my black cat.", ["Hello, my black cat.", FRENCH, ""]])
def test_the_fullest_real_reply_fits_the_schema(server, q):
    """Random fields seldom make a request that succeeds."""
    operation = schemathesis.openapi.from_url(f"{server}/openapi.json")["/translate"]["POST"]
    fields = HELLO | {"q": q, "source": "auto", "details": True, "alternatives": 2}
    reply = requests.post(f"{server}/translate", json=fields)
    assert set(reply.json()) == {"translatedText", "detectedLanguage", "alternatives", "sentences"}
    operation.validate_response(reply)
    line = TypeAdapter(ChunkLine | DoneLine)
    for text in requests.post(f"{server}/translate", json=fields, headers=STREAM).iter_lines():
        line.validate_json(text, strict=True, extra="forbid")


def test_the_document_states_this_servers_limits():
    client = echo_app(max_characters=1234, max_items=56).test_client()
    schemas = client.get("/openapi.json").json["components"]["schemas"]
    text, texts = schemas["TranslateRequest"]["properties"]["q"]["oneOf"]
    assert (text["maxLength"], texts["maxItems"]) == (1234, 56)
    assert "at most 1,234 characters" in client.get("/reference").text


def test_the_reference_shows_every_route_and_field(client):
    document, page = client.get("/openapi.json").json, client.get("/reference").text
    assert set(document["paths"]) >= {"/translate", "/detect", "/documents", "/health", "/models"}
    for path in document["paths"]:
        assert f"{path}</h2>" in page
    for schema in document["components"]["schemas"].values():
        for name in schema["properties"]:
            assert f"<code>{name}</code>" in page
