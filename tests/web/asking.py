"""What the web tests send, and how they read a refusal."""

import json
import socket
from http.client import HTTPResponse
from types import SimpleNamespace
from urllib.parse import urlsplit

import requests

HELLO = {"q": "Hello there.", "source": "en", "target": "fr"}
BONJOUR = "Bonjour there."
STREAM = {"Accept": "application/x-ndjson"}
SIGN_ON = ("staff", "open sesame")
FRENCH = "Je voudrais savoir à quelle heure commence la réunion de demain."
GERMAN = "Ich möchte wissen, wann die Besprechung morgen beginnt."
CHUNKED_POST = (
    "POST /translate HTTP/1.1\r\nHost: a\r\n"
    "Content-Type: application/json\r\nTransfer-Encoding: chunked\r\n\r\n"
)


def slow_text(sentences):
    """Takes the echo engine 0.2 s a sentence."""
    return " ".join(
        f"The snail is slowly crossing the road and a field {n}." for n in range(sentences)
    )


def lines(reply):
    assert reply.headers["Content-Type"] == "application/x-ndjson"
    return [json.loads(line) for line in reply.text.splitlines()]


def refusal(reply, status, code="bad_request"):
    """The message, once the shape has been checked. Takes Flask's replies and those of requests."""
    assert reply.status_code == status, reply.text
    assert reply.headers["Content-Type"] == "application/json"
    body = json.loads(reply.text)
    assert body["code"] == code
    return body["error"]


def send_raw(url, sent):
    """For what no well-behaved client library would send."""
    address = urlsplit(url)
    with socket.create_connection((address.hostname, address.port), timeout=60) as connection:
        connection.sendall(sent)
        reply = HTTPResponse(connection)
        reply.begin()
        body = reply.read()
    is_json = reply.headers.get_content_type() == "application/json"
    return SimpleNamespace(status=reply.status, json=json.loads(body) if is_json else None)


def signed_on(secrets):
    session = requests.Session()
    # REQUESTS_CA_BUNDLE would win over `verify`.
    session.trust_env = False
    # A proxy may close a kept connection at any time, and requests would not repeat a POST.
    session.headers["Connection"] = "close"
    session.auth, session.verify = SIGN_ON, str(secrets / "intranet.pem")
    return session
