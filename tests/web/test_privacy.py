"""Users' text and keys reach no log, metric or file."""

import io
import tempfile

import pytest
import requests

from tests.support.apache import run_apache
from tests.support.nginx import run_nginx
from tests.support.server import run_echo_server
from tests.web.asking import CHUNKED_POST, HELLO, STREAM, send_raw, signed_on

MARKER = "zebrafish"
KEY = f"key-{MARKER}"
TEXTS = (f"Hello {MARKER}.", f"We explode the {MARKER}.", f"An overload of {MARKER}.")


def plant_everywhere(session, url):
    """By every encoding, in requests that succeed and in those that fail in every way."""
    statuses = set()
    good = [HELLO | {"q": text, "api_key": KEY} for text in TEXTS]
    bad = [good[0] | wrong for wrong in ({"api_key": MARKER}, {"target": MARKER})]
    for fields in good + bad:
        encodings = (
            {"json": fields},
            {"json": fields, "headers": STREAM | {"Referer": f"{url}/?q={MARKER}"}},
            {"data": fields},
            {"params": fields},
            {"data": fields, "files": {"file": (f"{MARKER}.txt", fields["q"])}},
        )
        for how in encodings:
            for path in ("translate", "detect", "documents", ""):
                statuses.add(session.post(f"{url}/{path}", **how).status_code)
    session.get(f"{url}/translate", params=good[0])
    session.post(f"{url}/nothing", params=good[0])
    session.post(f"{url}/translate", params={"q": MARKER * 2000})
    session.post(f"{url}/translate", params=good[0], auth=("staff", "wrong"))
    bearer = {"Authorization": f"Bearer {KEY}"}
    session.post(f"{url}/translate", json=HELLO, headers=bearer, auth=lambda request: request)
    return statuses


def plant_in_broken_http(url):
    for sent in (
        f"POST /translate?q=a {MARKER} HTTP/1.1\r\n\r\n",
        f"POST /translate?q={MARKER} HTTP/1.1\r\nBearer {KEY}\r\n\r\n",
        f"{CHUNKED_POST}{MARKER}\r\n",
    ):
        assert send_raw(url, sent.encode()).status == 400


def assert_clean(*texts):
    for text in texts:
        assert MARKER not in text.lower()


@pytest.mark.parametrize(
    "flags",
    [(), ("--config", "/dev/null", "--threads", "2")],
    ids=["our options", "gunicorn's own defaults"],
)
def test_gunicorn_at_its_most_talkative(flags):
    talkative = ("--log-level", "debug", "--access-logfile", "-", *flags)
    with run_echo_server(*talkative, api_keys=KEY) as running, requests.Session() as session:
        assert plant_everywhere(session, running.url) >= {200, 400, 403, 429, 500}
        plant_in_broken_http(running.url)
        metrics = session.get(f"{running.url}/metrics").text
        running.wait_for(lambda: "GET /metrics" in running.log)
        assert "RuntimeError" in running.log
        assert_clean(running.log, metrics)


@pytest.mark.parametrize("run_proxy", [run_nginx, run_apache])
def test_the_proxies(run_proxy, secrets):
    with (
        run_echo_server(api_keys=KEY, trusted_proxies=1, access_log=True) as running,
        run_proxy(running.url, secrets=secrets) as proxy,
        signed_on(secrets) as session,
    ):
        assert plant_everywhere(session, proxy.url) >= {200, 400, 403, 429, 500}
        plain = session.post(proxy.plain_url, params={"q": MARKER}, allow_redirects=False)
        assert plain.headers["Location"] == "https://intranet.example.com/tools/mt/"
        running.kill()
        late = session.post(f"{proxy.url}/translate", params={"q": MARKER, "api_key": KEY})
        assert late.status_code in (502, 503)
        proxy.wait_for(lambda: f'" {late.status_code} ' in proxy.log)
        assert_clean(running.log, proxy.log)


def test_an_upload_is_not_spooled(client, monkeypatch, tmp_path):
    body = (
        b'--cut\r\nContent-Disposition: form-data; name="file"; filename="a.txt"\r\n\r\n'
        + b"." * 1_000_000
        + b"\r\n--cut--\r\n"
    )
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))
    reply = client.post(
        "/translate",
        query_string=HELLO,
        input_stream=io.BytesIO(body),
        content_type="multipart/form-data; boundary=cut",
    )
    assert reply.status_code == 200
