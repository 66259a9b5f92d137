"""The files in deploy/, run by the real nginx, Apache and systemd's checker."""

import json
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urljoin

import pytest
import requests

from tests.support.apache import run_apache
from tests.support.nginx import run_nginx
from tests.support.server import require, run_echo_server
from tests.web.asking import BONJOUR, HELLO, STREAM, refusal, signed_on, slow_text
from tests.web.test_prefix import FORGED
from webapp.resources import ROOT

PROXIES = {"nginx": run_nginx, "apache": run_apache}
NO_RATE_LIMIT = {"rate=30r/s": "rate=100000r/s"}


@pytest.fixture(scope="module")
def trusting():
    with run_echo_server(trusted_proxies=1, access_log=True) as running:
        yield running


@pytest.fixture(scope="module", params=PROXIES)
def proxy(request, trusting, secrets):
    with PROXIES[request.param](trusting.url, secrets=secrets) as running:
        yield running


@pytest.fixture
def staff(secrets):
    with signed_on(secrets) as session:
        yield session


def test_it_translates_for_those_who_are_signed_on(proxy, staff):
    url = f"{proxy.url}/translate"
    assert staff.post(url, json=HELLO).json() == {"translatedText": BONJOUR}
    assert staff.post(url, json=HELLO, auth=("staff", "wrong")).status_code == 401
    assert staff.get(f"{proxy.url}/", auth=("", "")).status_code == 401
    assert staff.get(f"{proxy.url}/metrics").status_code == 404
    refusal(staff.get(f"{proxy.url}/nothing"), 404, "not_found")


def test_the_redirect_keeps_https_and_the_prefix(proxy, staff):
    reply = staff.get(f"{proxy.url}?pair=en-es", allow_redirects=False)
    assert urljoin(reply.url, reply.headers["Location"]) == f"{proxy.url}/?pair=en-es"
    assert "Location" not in staff.post(proxy.url, params=HELLO, allow_redirects=False).headers


def test_forged_headers_do_not_get_past_it(proxy, staff, trusting):
    document = staff.get(f"{proxy.url}/openapi.json", headers=FORGED).json()
    assert document["servers"] == [{"url": "/tools/mt"}]
    trusting.wait_for(lambda: "openapi.json" in trusting.log)
    assert FORGED["X-Forwarded-For"] not in trusting.log


def test_the_first_sentence_arrives_long_before_the_last(proxy, staff):
    fields = HELLO | {"q": slow_text(1000)}
    with staff.post(
        f"{proxy.url}/translate", json=fields, headers=STREAM, stream=True, timeout=3
    ) as reply:
        first = json.loads(next(reply.iter_lines(chunk_size=None)))
    assert "slowly" in first["text"]


def test_large_bodies_pass_without_a_temporary_file(proxy, staff):
    text = "🎉" * 100_000
    reply = staff.post(f"{proxy.url}/translate", json=HELLO | {"q": text, "target": "en"})
    assert reply.json() == {"translatedText": text}
    files = {"file": ("a.txt", "Hello there."), "ballast": ("b.txt", bytes(4_000_000))}
    assert staff.post(f"{proxy.url}/documents", data=HELLO, files=files).text == BONJOUR


@pytest.mark.parametrize("name", PROXIES)
def test_the_rate_limit(name, trusting, secrets, staff):
    lower = {"rate=30r/s": "rate=1r/m", "burst=120": "burst=3"}
    if name == "apache":
        lower = {"@gt 1800": "@gt 3"}
    with PROXIES[name](trusting.url, secrets=secrets, edits=lower) as running:
        replies = [staff.post(f"{running.url}/translate", json=HELLO) for _ in range(9)]
    assert replies[0].ok
    refused, *_ = (reply for reply in replies if not reply.ok)
    assert (refused.status_code, refused.json()["code"]) == (429, "busy")
    assert int(refused.headers["Retry-After"]) > 0


def test_nginx_refuses_in_the_same_shape(replica):
    with run_nginx(replica.url) as nginx:
        url = f"{nginx.url}/translate"
        refusal(requests.post(url, data=b" " * 3_000_000), 413, "too_long")
        refusal(requests.post(url, params={"q": "a" * 9000}), 414, "too_long")


def test_a_stream_outlasts_the_timeout_of_nginx(replica):
    with run_nginx(
        replica.url, edits={"proxy_read_timeout 300s": "proxy_read_timeout 2s"}
    ) as nginx:
        fields = HELLO | {"q": slow_text(13)}
        reply = requests.post(f"{nginx.url}/translate", json=fields, headers=STREAM)
    assert reply.text.endswith('{"done":true}\n')


def test_killing_one_of_two_replicas_loses_no_request(replica):
    answered = threading.Semaphore(0)

    def client(number):
        for turn in range(8):
            text = f"Hello {'slowly' if turn % 2 else 'there'} {number} {turn}."
            reply = requests.post(f"{nginx.url}/translate", json=HELLO | {"q": text})
            answered.release()
            assert reply.json() == {"translatedText": text.replace("Hello", "Bonjour")}

    with (
        run_echo_server() as doomed,
        run_nginx(replica.url, doomed.url, edits=NO_RATE_LIMIT) as nginx,
        ThreadPoolExecutor(16) as pool,
    ):
        clients = [pool.submit(client, number) for number in range(16)]
        for _ in range(40):
            assert answered.acquire(timeout=60)
        doomed.kill()
        for finished in clients:
            finished.result()
        assert '"502, 200"' in nginx.log


def test_apache_passes_over_a_replica_that_is_down(replica, secrets, staff):
    with (
        run_echo_server() as doomed,
        run_apache(doomed.url, replica.url, secrets=secrets) as apache,
    ):
        doomed.kill()
        assert all(staff.post(f"{apache.url}/translate", json=HELLO).ok for _ in range(4))


def test_systemd_accepts_the_unit(tmp_path):
    checker = require("systemd-analyze")
    unit = (ROOT / "deploy/enface@.service").read_text("utf-8")
    instance = tmp_path / "enface@8001.service"
    instance.write_text(unit.replace("/opt/enface/bin/enface", sys.executable), "utf-8")
    checked = subprocess.run([checker, "verify", instance], capture_output=True, text=True)
    assert checked.returncode == 0, checked.stderr
    assert instance.name not in checked.stderr
