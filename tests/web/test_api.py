import io

import pytest

from tests.support.echo import EchoEngine, echo_app
from tests.web.asking import BONJOUR, FRENCH, GERMAN, HELLO, STREAM, lines, refusal


def translate(client, **fields):
    reply = client.post("/translate", json=HELLO | fields)
    assert reply.status_code == 200, reply.text
    return reply.json


@pytest.mark.parametrize(
    "how",
    [
        {"json": HELLO},
        {"data": HELLO},
        {"data": HELLO, "content_type": "multipart/form-data"},
        {"query_string": HELLO},
        {"query_string": {"target": "fr"}, "data": {"q": HELLO["q"], "source": "en"}},
    ],
)
def test_fields_come_by_every_encoding(client, how):
    assert client.post("/translate", **how).json == {"translatedText": BONJOUR}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_json_as_windows_saves_it(client, encoding):
    body = '{"q": "Hello café", "source": "en", "target": "fr"}'.encode(encoding)
    reply = client.post("/translate", data=io.BytesIO(body), content_type="application/json")
    assert reply.json == {"translatedText": "Bonjour café"}


@pytest.mark.parametrize(
    "fields",
    [
        {"source": "EN", "target": "Fr"},
        {"source": "en_GB", "target": "fr-CA"},
        {"format": None, "alternatives": None, "model": None, "glossary": None, "api_key": None},
        {"format": "", "alternatives": "", "formality": "", "details": ""},
        {"alternatives": "0", "unknown": {"a": 1}, "api_key": ["anything"]},
        {"model": "en-fr"},
    ],
)
def test_what_clients_add_changes_nothing(client, fields):
    assert translate(client, **fields) == {"translatedText": BONJOUR}


def test_a_list_gives_a_list(client):
    reply = translate(client, q=["Hello there.", "", "It is good.\n\nHello."], target="es")
    assert reply == {"translatedText": ["Hola there.", "", "It est good.\n\nHola."]}
    assert translate(client, q=[]) == {"translatedText": []}
    assert translate(client, q="") == {"translatedText": ""}


def test_the_same_language_gives_the_text_back(client, engine):
    assert translate(client, target="en")["translatedText"] == HELLO["q"]
    assert translate(client, q=FRENCH, source="fr")["translatedText"] == FRENCH
    assert engine.translated == []


def test_alternatives_match_the_shape_of_q(client):
    assert translate(client, alternatives="1")["alternatives"] == ["Salut there."]
    reply = translate(client, q=["Hello there.", "It is good."], alternatives=5)
    assert reply["alternatives"] == [["Salut there.", "Coucou there."], []]


def test_details_count_code_points_in_the_whole_text(client):
    text = "Hello 🎉 friends. It is good."
    reply = translate(client, q=text, details=True)
    assert [text[slice(*each["source"])] for each in reply["sentences"]] == [
        "Hello 🎉 friends.",
        "It is good.",
    ]
    assert reply["translatedText"][slice(*reply["sentences"][1]["target"])] == "It est good."
    assert translate(client, q=[text], details=True)["sentences"] == [reply["sentences"]]


def test_html_stays_escaped(client):
    reply = translate(client, q="<p>Hello &lt;script&gt; friends.</p>", format="html")
    assert reply["translatedText"] == "<p>Bonjour &lt;script&gt; friends.</p>"


def test_a_form_carries_the_glossary_as_json(client):
    fields = HELLO | {"q": "Hello tenant.", "glossary": '{"tenant": "preneur"}'}
    assert "preneur" in client.post("/translate", data=fields).json["translatedText"]


def test_languages_and_models_follow_the_store():
    client = echo_app(EchoEngine(["en-fr", "en-es", "de-en"])).test_client()
    assert client.get("/languages").json == [
        {"code": "de", "name": "German", "targets": ["en"]},
        {"code": "en", "name": "English", "targets": ["es", "fr"]},
        {"code": "es", "name": "Spanish", "targets": []},
        {"code": "fr", "name": "French", "targets": []},
    ]
    assert [(each["name"], each["default"]) for each in client.get("/models").json] == [
        ("de-en", True),
        ("en-es", True),
        ("en-fr", True),
    ]


def test_auto_reports_the_language_in_the_shape_of_q(client):
    assert translate(client, source="auto")["detectedLanguage"]["language"] == "en"
    reply = translate(client, q=["Hello, and is the meeting at nine today?", FRENCH], source="auto")
    assert [each["language"] for each in reply["detectedLanguage"]] == ["en", "fr"]
    assert reply["translatedText"] == ["Bonjour, et est le meeting at nine today?", FRENCH]


def test_auto_chooses_among_installed_sources():
    client = echo_app(EchoEngine(["en-fr", "de-fr"])).test_client()
    reply = translate(client, q=[GERMAN, "Ja"], source="auto")
    assert [each["language"] for each in reply["detectedLanguage"]] == ["de", "de"]


@pytest.mark.parametrize("source", ["auto", "en"])
def test_text_plainly_in_another_language_is_refused(client, source):
    reply = client.post("/translate", json=HELLO | {"q": GERMAN, "source": source})
    assert "German" in refusal(reply, 400, "wrong_language")
    assert reply.json["language"] == "de"
    assert translate(client, q=GERMAN, source=source, check_language=False)["translatedText"]


def test_one_foreign_string_does_not_fail_an_english_batch(client):
    batch = ["The meeting starts at nine in the morning.", FRENCH, "Please save your changes."]
    assert len(translate(client, q=batch)["translatedText"]) == 3


def test_detect(client):
    (found,) = client.post("/detect", data={"q": FRENCH}).json
    assert found["language"] == "fr"
    assert 50 < found["confidence"] <= 100
    assert client.post("/detect", json={"q": "OK"}).json == [{"confidence": 0, "language": "en"}]


@pytest.mark.parametrize("source", ["en", "auto"])
def test_a_stream_joins_to_the_whole_reply(client, source):
    texts = ["Hello there. It is good.\n", "", FRENCH, "Hello again, and thank you for the letter."]
    fields = HELLO | {"q": texts, "source": source, "details": True}
    whole = client.post("/translate", json=fields).json
    *chunks, last = lines(client.post("/translate", json=fields, headers=STREAM))
    assert last == {"done": True}
    for index in range(len(texts)):
        own = [chunk for chunk in chunks if chunk["index"] == index]
        assert "".join(chunk["text"] for chunk in own) == whole["translatedText"][index]
        assert [each for chunk in own for each in chunk["sentences"]] == whole["sentences"][index]
    progress = [chunk["progress"] for chunk in chunks]
    assert progress == sorted(progress)
    assert progress[-1] == 1


def test_a_stream_is_refused_with_a_status_before_it_starts(client):
    reply = client.post("/translate", json=HELLO | {"q": "An overload."}, headers=STREAM)
    refusal(reply, 429, "busy")


def test_a_failure_ends_its_stream_and_spares_the_next_request(client):
    fields = HELLO | {"q": "Hello there. Now we explode."}
    first, *_, last = lines(client.post("/translate", json=fields, headers=STREAM))
    assert first["text"].strip() == BONJOUR
    assert last["code"] == "internal"
    assert "explode" not in refusal(client.post("/translate", json=fields), 500, "internal")
    assert translate(client) == {"translatedText": BONJOUR}
