"""Real gunicorn, with no proxy."""

import json
import signal
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest
import requests
from prometheus_client.parser import text_string_to_metric_families

from tests.support.server import GUNICORN, START_SECONDS, is_listening, run_echo_server, run_server
from tests.web.asking import BONJOUR, CHUNKED_POST, HELLO, STREAM, refusal, send_raw, slow_text

CAT = {"q": "The cat is black.", "source": "en", "target": "fr"}
# Python tells the hook of every connection and look-up, in forked workers too.
SERVE_AND_REPORT_CONNECTIONS = """
import sys
from webapp.cli import main

def report(event, arguments):
    if event in ("socket.connect", "socket.sendto") and arguments[0].family.name != "AF_UNIX":
        print("REACHED OUT", arguments, flush=True)
    if event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"):
        print("REACHED OUT", arguments, flush=True)

sys.addaudithook(report)
main()
"""


def test_the_bundled_models_translate(server):
    def translate(target):
        return requests.post(f"{server}/translate", json=CAT | {"target": target}).json()

    assert "chat" in translate("fr")["translatedText"]
    assert "gato" in translate("es")["translatedText"]
    assert requests.get(f"{server}/languages").json()[0]["targets"] == ["es", "fr"]


def test_serve_works_from_any_folder_and_makes_no_connection(tmp_path):
    command = (sys.executable, "-c", SERVE_AND_REPORT_CONNECTIONS, "serve", "--port", "0")
    with run_server(command, cwd=tmp_path) as running:
        reply = requests.post(f"{running.url}/translate", json=CAT | {"source": "auto"})
        assert "chat" in reply.json()["translatedText"]
        assert requests.get(running.url).ok
        assert f"Enface is at {running.url}/\n" in running.log
        running.process.send_signal(signal.SIGINT)
        assert running.process.wait(60) == 0
        assert "REACHED OUT" not in running.log
        assert "Traceback" not in running.log


@pytest.mark.parametrize("flags", [(), ("--preload",)], ids=["plain", "preload"])
def test_two_workers(flags):
    def workers_that_translated():
        # One connection, so that one worker answers both.
        with requests.Session() as session:
            reply = session.post(f"{running.url}/translate", json=CAT)
            if reply.ok:
                assert "chat" in reply.json()["translatedText"]
                counted = samples(session, running.url, "enface_requests_total")
                workers.update(each.labels["worker"] for each in counted if is_translation(each))
        return len(workers) == 2

    workers = set()
    with run_server((*GUNICORN, "-w", "2", *flags, "wsgi:app")) as running:
        running.wait_for(workers_that_translated, START_SECONDS)


def samples(session, url, name):
    families = text_string_to_metric_families(session.get(f"{url}/metrics").text)
    return [each for family in families for each in family.samples if each.name == name]


def is_translation(sample):
    return sample.labels["route"] == "/translate" and sample.labels.get("status", "200") == "200"


def test_metrics():
    with run_echo_server() as running, requests.Session() as session:
        for fields in (HELLO, HELLO, {}):
            session.post(f"{running.url}/translate", json=fields)
        session.post(f"{running.url}/translate", json=HELLO | {"q": slow_text(2)}, headers=STREAM)
        session.get(f"{running.url}/what-a-client-chose")

        def values(name):
            found = samples(session, running.url, name)
            return {(s.labels.get("route"), s.labels.get("status")): s.value for s in found}

        counts = values("enface_requests_total")
        assert (counts["/translate", "200"], counts["/translate", "400"]) == (3, 1)
        assert counts["other", "404"] == 1
        assert values("enface_request_seconds_count")["/translate", None] == 4
        assert values("enface_request_seconds_sum")["/translate", None] >= 0.4
        assert values("enface_queue_depth") == {(None, None): 0}


def test_sigterm_finishes_the_requests_in_flight():
    with run_echo_server() as running:
        fields = HELLO | {"q": slow_text(5)}
        reply = requests.post(f"{running.url}/translate", json=fields, headers=STREAM, stream=True)
        running.process.send_signal(signal.SIGTERM)
        *chunks, last = map(json.loads, reply.iter_lines())
        assert "".join(chunk["text"] for chunk in chunks).count("slowly") == 5
        assert last == {"done": True}
        assert running.process.wait(60) == 0


def test_a_stopping_server_refuses_connections_rather_than_keep_them_waiting():
    with run_echo_server() as running:
        fields = HELLO | {"q": slow_text(1000)}
        with requests.post(f"{running.url}/translate", json=fields, headers=STREAM, stream=True):
            running.process.send_signal(signal.SIGTERM)
            running.wait_for(lambda: not is_listening(urlsplit(running.url).port), seconds=30)


def test_a_stalled_client_is_let_go():
    with run_echo_server(client_timeout_seconds=1) as running:
        assert send_raw(running.url, f"{CHUNKED_POST}9\r\n{{".encode()).status == 400


def test_overload_is_refused_and_passes():
    with run_echo_server(max_concurrent_requests=2) as running, ThreadPoolExecutor(30) as pool:
        url, long = f"{running.url}/translate", HELLO | {"q": slow_text(1000)}
        held = [requests.post(url, json=long, headers=STREAM, stream=True) for _ in range(2)]
        for reply in pool.map(lambda _: requests.post(url, json=HELLO), range(60)):
            refusal(reply, 429, "busy")
            assert reply.headers["Retry-After"] == "1"
        assert requests.get(f"{running.url}/health").ok
        for reply in held:
            reply.close()
        running.wait_for(lambda: requests.post(url, json=HELLO).ok, seconds=60)


def test_work_stops_when_the_client_gives_up_on_a_whole_reply():
    with run_echo_server(max_concurrent_requests=1) as running:
        url = f"{running.url}/translate"
        with pytest.raises(requests.Timeout):
            requests.post(url, json=HELLO | {"q": slow_text(1000)}, timeout=0.5)
        running.wait_for(lambda: requests.post(url, json=HELLO).ok, seconds=60)


@pytest.mark.parametrize(
    ("sent", "status"),
    [
        (b"hello\r\n\r\n", 400),
        (b"get /health HTTP/1.1\r\nHost: a\r\n\r\n", 400),
        (b"GET /health HTTP/1.1\r\nHost: a\r\nA: " + b"a" * 9000 + b"\r\n\r\n", 431),
        (b"POST /translate?q=" + b"a" * 9000 + b" HTTP/1.1\r\nHost: a\r\n\r\n", 414),
        (f"{CHUNKED_POST}zz\r\n".encode(), 400),
        (b"POST /translate HTTP/1.1\r\nHost: a\r\nContent-Length: 99999999999\r\n\r\n", 413),
        (b"GET /health HTTP/1.1\r\nHost: a\r\nSCRIPT_NAME: /b\r\n\r\n", 200),
    ],
    ids=lambda value: str(value)[:30],
)
def test_what_never_reaches_a_view_has_the_error_shape_too(replica, sent, status):
    reply = send_raw(replica.url, sent)
    assert reply.status == status
    assert ("error" in reply.json) == (status != 200)
    assert requests.post(f"{replica.url}/translate", json=HELLO).json() == {
        "translatedText": BONJOUR
    }


@pytest.mark.parametrize("content_type", ["application/json", "application/x-www-form-urlencoded"])
def test_a_body_of_unstated_length_is_capped_not_cut(content_type):
    start = json.dumps(HELLO) if "json" in content_type else "source=en&target=fr&q=Hello"
    with run_echo_server(max_body_bytes=1000) as running:

        def post(size):
            body = iter([start.ljust(size).encode()])
            headers = {"Content-Type": content_type}
            return requests.post(f"{running.url}/translate", data=body, headers=headers)

        assert post(999).ok
        assert "1,000 bytes" in refusal(post(1001), 413, "too_long")


def test_headers_and_body_leave_together(replica):
    address = urlsplit(replica.url)
    for _ in range(20):
        with socket.create_connection((address.hostname, address.port)) as connection:
            connection.sendall(b"GET /health HTTP/1.1\r\nHost: a\r\n\r\n")
            assert connection.recv(65536).endswith(b'{"status":"ok"}\n')
