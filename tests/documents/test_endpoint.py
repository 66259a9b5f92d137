import base64
import io
import json
import logging
import random
import tempfile

import docx
import pytest
from werkzeug.http import parse_options_header

from tests.documents import office_samples as sample
from tests.support.echo import EchoEngine, echo_app

NDJSON = {"Accept": "application/x-ndjson"}
LONG = "".join(f"Hello number {number}.\n" for number in range(400)).encode()


def post(app, name="a.txt", data=b"Hello", headers=None, **fields):
    form = {"source": "en", "target": "fr", "file": (io.BytesIO(data), name)} | fields
    return app.test_client().post("/documents", data=form, headers=headers)


def post_raw(app, disposition, data=b"Hello"):
    """The test client would tidy the name, and spool a large body itself."""
    body = b'--x\r\nContent-Disposition: form-data; name="file"; ' + disposition.encode()
    return app.test_client().post(
        "/documents?source=en&target=fr",
        data=body + b"\r\n\r\n" + data + b"\r\n--x--\r\n",
        content_type="multipart/form-data; boundary=x",
    )


def lines(response):
    return [json.loads(line) for line in response.text.splitlines()]


@pytest.fixture(scope="module")
def app():
    return echo_app()


def test_reply_is_the_translated_file(app):
    response = post(app, "Résumé été.DOCX", sample.paragraphs(sample.run("Hello")), target="ES")
    assert docx.Document(io.BytesIO(response.data)).paragraphs[0].text == "Hola"
    assert response.mimetype.endswith("wordprocessingml.document")
    kind, options = parse_options_header(response.headers["Content-Disposition"])
    assert (kind, options["filename"]) == ("attachment", "Résumé été.es.DOCX")


def test_stream_gives_progress_and_then_the_same_file(app):
    data = LONG + b"-" * 100_000
    *steps, last = lines(post(app, data=data, headers=NDJSON))
    progress = [step["progress"] for step in steps if "progress" in step]
    assert (progress[0], progress[-1], progress) == (0, 1, sorted(set(progress)))
    assert len(progress) > 100
    parts = [base64.b64decode(step["data"]) for step in steps[len(progress) :]]
    assert len(parts) > 1
    assert b"".join(parts) == post(app, data=data).data == data.replace(b"Hello", b"Bonjour")
    type_ = "text/plain; charset=utf-8"
    assert last == {"done": True, "name": "a.fr.txt", "type": type_, "untranslated": 0}


def test_glossary_applies_and_cannot_add_markup(app):
    data = sample.paragraphs(sample.run("Hello tenant"))
    response = post(app, "a.docx", data, glossary=json.dumps({"tenant": "<w:br/>&"}))
    assert docx.Document(io.BytesIO(response.data)).paragraphs[0].text == "Bonjour <w:br/>&"


def test_language_is_detected_and_checked(app):
    german = b"Wir haben gestern ein rotes Auto gekauft, weil das alte nicht mehr gefahren ist."
    assert post(app, source="auto").text == "Bonjour"
    assert post(app, data=german).json["code"] == "wrong_language"
    assert post(app, data=german, check_language="false").status_code == 200


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"file": "Hello"}, "file is missing"),
        ({"name": ""}, "file is missing"),
        ({"file": [(io.BytesIO(b"a"), "a.txt"), (io.BytesIO(b"b"), "b.txt")]}, "one file"),
        ({"target": ""}, "target is missing"),
        ({"target": "../x"}, "target is wrong"),
        ({"name": "a.po", "data": b'msgid "a"\nmsgstr ""', "target": "../x"}, "target is wrong"),
        ({"model": "none"}, "none"),
        ({"formality": "rude"}, "formality is wrong"),
        ({"glossary": "{"}, "glossary is wrong"),
        ({"name": "a.pdf"}, "not supported"),
        ({"name": "a.docx"}, "damaged"),
        ({"data": b""}, "empty"),
    ],
)
def test_bad_request_is_refused_before_the_stream(app, fields, cause):
    response = post(app, headers=NDJSON, **fields)
    assert (response.status_code, response.json["code"]) == (400, "bad_request")
    assert cause in response.json["error"]


@pytest.mark.parametrize(
    ("setting", "name", "data", "limit"),
    [
        ({"max_upload_bytes": 2**19}, "a.txt", b"a" * (2**19 + 1), "0.5 MB"),
        ({"max_upload_bytes": 2**19}, "a.txt", b"a" * 2**21, "0.5 MB"),
        ({"max_unpacked_bytes": 2**19}, "a.docx", sample.report(), "0.5 MB"),
        ({"max_document_characters": 4}, "a.txt", b"Hello", "4 characters"),
    ],
    ids=["file", "body", "unpacked", "characters"],
)
def test_limits_are_settings(setting, name, data, limit):
    response = post_raw(echo_app(**setting), f'filename="{name}"', data)
    assert (response.status_code, response.json["code"]) == (413, "too_long")
    assert limit in response.json["error"]


def test_deep_page_is_refused_before_the_stream(app):
    response = post(app, "a.html", b"<div>" * 201, NDJSON)
    assert (response.status_code, response.json["code"]) == (400, "too_long")


def test_key_is_needed():
    app = echo_app(api_keys="k")
    assert post(app).status_code == post(app, api_key="wrong").status_code == 403
    assert post(app, api_key="k").text == "Bonjour"
    assert post(app, headers={"Authorization": "Bearer k"}).text == "Bonjour"


@pytest.mark.parametrize(
    ("disposition", "expected"),
    [
        ("filename*=UTF-8''a%0D%0ASet-Cookie%3A%20b.txt", "aSet-Cookie: b.fr.txt"),
        ("filename*=UTF-8''a%22%3B%20x%3D%22.txt", 'a"; x=".fr.txt'),
        ("filename*=UTF-8''a%E2%80%AEexe.txt", "aexe.fr.txt"),
        ("filename*=UTF-8''C%3A%5Cme%5Ca.txt", "a.fr.txt"),
        ('filename="../../a.txt"', "a.fr.txt"),
        ('filename="報告.txt"', "報告.fr.txt"),
        (f'filename="{"a" * 5000}.txt"', "a" * 196 + ".fr.txt"),
    ],
    ids=range(7),
)
def test_name_stays_text_in_the_header(app, disposition, expected):
    header = post_raw(app, disposition).headers["Content-Disposition"]
    assert header.isascii()
    assert parse_options_header(header) == ("attachment", {"filename": expected})


def test_large_upload_stays_off_the_disk(app, monkeypatch, tmp_path):
    noise = random.Random(0).randbytes(3 * 2**20)
    data = sample.zipped(sample.members(sample.report()) | {"word/media/noise.png": noise})
    # Any temporary file would now fail.
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))
    assert post_raw(app, 'filename="a.docx"', data).status_code == 200


def test_failure_ends_the_stream_and_logs_no_text(app, caplog):
    with caplog.at_level(logging.DEBUG):
        *_, last = lines(post(app, "marker.txt", b"Hello.\n\nNow explode marker.", NDJSON))
    assert last["code"] == "internal"
    assert "A request failed" in caplog.text
    assert "marker" not in caplog.text


def test_cancelling_drops_the_work_and_frees_the_place():
    engine = EchoEngine()
    app = echo_app(engine, max_concurrent_documents=1)
    first = post(app, data=LONG, headers=NDJSON)
    stream = first.iter_encoded()
    assert [json.loads(next(stream))["progress"] > 0 for _ in range(2)] == [False, True]

    refused = post(app)
    assert (refused.status_code, refused.headers["Retry-After"]) == (429, "1")
    text = app.test_client().post("/translate", json={"q": "Hello", "source": "en", "target": "fr"})
    assert text.json["translatedText"] == "Bonjour"

    first.close()
    assert post(app).text == "Bonjour"
    assert len(engine.translated) < 200
