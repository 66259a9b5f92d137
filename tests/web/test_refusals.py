import json

import pytest

from tests.support.echo import echo_app
from tests.web.asking import BONJOUR, HELLO, STREAM, refusal
from webapp.web import admission


def post_json(client, fields, path="/translate"):
    return client.post(path, data=json.dumps(fields), content_type="application/json")


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"q": None}, "q is missing"),
        ({"source": ""}, "source is missing"),
        ({"target": None}, "target is missing"),
        ({"q": 7}, "q is wrong"),
        ({"q": {"a": "b"}}, "q is wrong"),
        ({"q": ["a", None]}, "q is wrong"),
        ({"q": [["a"]]}, "q is wrong"),
        ({"q": "a\ud800"}, "surrogate"),
        ({"q": ["a", "\udfff"]}, "surrogate"),
        ({"source": ["en"]}, "source is wrong"),
        ({"source": "xx"}, "'xx' is not a language"),
        ({"source": "\ud800"}, "source is wrong"),
        ({"target": "auto"}, "'auto' is not a language"),
        ({"source": "fr", "target": "es"}, "no model translates fr-es"),
        ({"model": "best"}, "no model is named 'best'"),
        ({"model": "best", "source": "auto"}, "no model is named 'best'"),
        ({"model": "\ud800"}, "model is wrong"),
        ({"model": "en-es"}, "translates en-es, not en-fr"),
        ({"format": "pdf"}, "format is wrong"),
        ({"formality": "rude"}, "formality is wrong"),
        ({"alternatives": -1}, "alternatives is wrong"),
        ({"alternatives": "many"}, "alternatives is wrong"),
        ({"alternatives": True}, "alternatives is wrong"),
        ({"alternatives": float("inf")}, "alternatives is wrong"),
        ({"details": "perhaps"}, "details is wrong"),
        ({"glossary": ["a"]}, "glossary is wrong"),
        ({"glossary": "[" * 100_000}, "glossary is wrong"),
        ({"glossary": {"a": 1}}, "glossary is wrong"),
        ({"glossary": {"\ud800": "a"}}, "glossary is wrong"),
        ({"glossary": {"a": "\ud800"}}, "glossary is wrong"),
        ({"glossary": {"a": "b" * 201}}, "200 characters"),
    ],
    ids=lambda value: ascii(value)[:40],
)
def test_a_wrong_field_is_named(client, fields, cause):
    assert cause in refusal(post_json(client, HELLO | fields), 400)


@pytest.mark.parametrize("path", ["/translate", "/detect"])
@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"", "not valid JSON"),
        (b'{"q": "a",}', "not valid JSON"),
        (b'{"q": "caf\xe9"}', "not valid JSON"),
        (b'{"q": ' + b"9" * 5000 + b"}", "not valid JSON"),
        (b"[" * 500_000, "nested too deeply"),
        (b'["a"]', "should be an object"),
        (b"null", "should be an object"),
        (b'{"\\ud800": 1}', "is missing"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_broken_json(client, path, body, cause):
    assert cause in refusal(client.post(path, data=body, content_type="application/json"), 400)


@pytest.mark.parametrize("content_type", ["application/x-www-form-urlencoded", "text/plain", None])
def test_json_without_its_content_type(client, content_type):
    reply = client.post("/translate", data=json.dumps(HELLO), content_type=content_type)
    assert "Content-Type: application/json" in refusal(reply, 400)


@pytest.mark.parametrize("text", [b"caf%E9", b"caf\xe9"])
@pytest.mark.parametrize("place", ["form", "query"])
def test_fields_that_are_not_utf8_are_not_garbled(client, text, place):
    fields = b"source=en&target=fr&q=" + text
    how = (
        {"data": fields, "content_type": "application/x-www-form-urlencoded"}
        if place == "form"
        else {"environ_overrides": {"QUERY_STRING": fields.decode("latin-1")}}
    )
    assert "UTF-8" in refusal(client.post("/translate", **how), 400)


@pytest.mark.parametrize(
    "path", ["/nothing", "/translate/", "/static/../wsgi.py", "/static//a/%00"]
)
def test_unknown_paths(client, path):
    refusal(client.get(path), 404, "not_found")


def test_unknown_methods(client):
    reply = client.get("/translate")
    assert "POST" in refusal(reply, 405)
    assert "POST" in reply.allow


def terms(count):
    return {f"term{number}": "mot" for number in range(count)}


@pytest.mark.parametrize(
    ("name", "at_limit", "over", "cause"),
    [
        ("q", " " * 100_000, " " * 100_001, "100,000 characters"),
        ("q", [" " * 50_000] * 2, [" " * 50_000, " " * 50_001], "100,000 characters"),
        ("q", [""] * 1000, [""] * 1001, "1,000 texts"),
        ("alternatives", 5, 6, "5 alternatives"),
        ("glossary", terms(1000), terms(1001), "1,000 glossary terms"),
    ],
    ids=["characters", "characters in all", "items", "alternatives", "terms"],
)
def test_default_limits(client, name, at_limit, over, cause):
    assert post_json(client, HELLO | {name: at_limit}).status_code == 200
    assert cause in refusal(post_json(client, HELLO | {name: over}), 400, "too_long")


def test_the_longest_text_fits_the_body_limit_however_it_is_escaped(client):
    text = "🎉" * 100_000
    assert post_json(client, HELLO | {"q": text, "target": "en"}).json["translatedText"] == text
    assert client.post("/translate", data=HELLO | {"q": text, "target": "en"}).status_code == 200


def test_html_depth_limit(client):
    fields = HELLO | {"format": "html"}
    assert post_json(client, fields | {"q": "<div>" * 200 + "Hello"}).status_code == 200
    reply = post_json(client, fields | {"q": "<div>" * 201 + "Hello"})
    assert "200" in refusal(reply, 400, "too_long")


def test_limits_can_be_changed():
    client = echo_app(max_characters=5, max_body_bytes=100).test_client()
    assert "ENFACE_MAX_CHARACTERS" in refusal(post_json(client, HELLO), 400, "too_long")
    refusal(post_json(client, HELLO, "/detect"), 400, "too_long")
    reply = client.post("/translate", data="[" * 101, content_type="application/json")
    assert "100 bytes" in refusal(reply, 413, "too_long")


def test_a_full_queue_gives_429(client):
    reply = post_json(client, HELLO | {"q": "An overload."})
    refusal(reply, 429, "busy")
    assert int(reply.headers["Retry-After"]) > 0


def test_a_stream_holds_its_place_until_it_is_closed():
    client = echo_app(max_concurrent_requests=1).test_client()
    stream = client.post("/translate", json=HELLO, headers=STREAM)
    refusal(post_json(client, HELLO), 429, "busy")
    assert client.get("/health").status_code == 200
    stream.close()
    refusal(post_json(client, HELLO | {"q": "We explode."}), 500, "internal")
    assert post_json(client, HELLO).json == {"translatedText": BONJOUR}


def test_long_texts_share_a_budget_that_short_ones_are_spared():
    client = echo_app(max_concurrent_characters=9000).test_client()
    long, longer = (HELLO | {"q": "Hello there.".ljust(size)} for size in (4000, 10_000))
    streams = [client.post("/translate", json=long, headers=STREAM) for _ in range(2)]
    assert [stream.status_code for stream in streams] == [200, 200]
    refusal(post_json(client, long), 429, "busy")
    assert post_json(client, HELLO).json == {"translatedText": BONJOUR}
    for stream in streams:
        stream.close()
    assert post_json(client, longer).status_code == 200


def test_until_the_models_are_ready(client, engine, monkeypatch):
    monkeypatch.setattr(admission, "START_WAIT_SECONDS", 0)
    engine.ready = False
    for reply in (client.get("/health"), post_json(client, HELLO)):
        refusal(reply, 503, "starting")
        assert int(reply.headers["Retry-After"]) > 0
    assert client.get("/languages").status_code == 200
    engine.ready = True
    assert client.get("/health").json == {"status": "ok"}


def test_one_failed_model_fails_health_and_leaves_the_others_serving(client, engine):
    engine.failure = "en-es is broken"
    assert "en-es is broken" in refusal(client.get("/health"), 503, "unavailable")
    reply = client.post("/translate", json={"q": "Hello", "source": "en", "target": "fr"})
    assert reply.status_code == 200


def test_health_says_why_the_models_will_never_be_ready(client, engine):
    engine.ready, engine.failure = False, "the disk is full"
    assert "the disk is full" in refusal(client.get("/health"), 503, "unavailable")
