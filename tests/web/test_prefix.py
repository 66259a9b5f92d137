import pytest
import requests

from tests.support.echo import echo_app
from tests.support.server import run_echo_server
from tests.web.asking import BONJOUR, HELLO, refusal

FORGED = {
    "X-Forwarded-For": "203.0.113.9",
    "X-Forwarded-Proto": "https",
    "X-Forwarded-Ssl": "off",
    "X-Forwarded-Host": "forged.example",
    "X-Forwarded-Prefix": "/forged",
    "Forwarded": "for=203.0.113.9;host=forged.example",
    "SCRIPT_NAME": "/forged",
}


@pytest.fixture
def prefixed():
    return echo_app(url_prefix="/tools/mt").test_client()


def test_under_a_prefix_only_probes_answer_outside_it(prefixed):
    assert prefixed.post("/tools/mt/translate", json=HELLO).json == {"translatedText": BONJOUR}
    assert prefixed.get("/tools/mt/openapi.json").json["servers"] == [{"url": "/tools/mt"}]
    for path in ("/health", "/metrics", "/tools/mt/health"):
        assert prefixed.get(path).status_code == 200
    for path in ("/translate", "/", "/tools/mtranslate"):
        assert "/tools/mt/" in refusal(prefixed.post(path, json=HELLO), 404, "not_found")


def test_the_one_redirect_is_relative_and_drops_text_and_keys(prefixed):
    assert prefixed.get("/tools/mt").location == "mt/"
    assert prefixed.get("/tools/mt?pair=en-es&q=Hello&api_key=k").location == "mt/?pair=en-es"


@pytest.mark.parametrize("path", ["/tools/mt//languages", "/tools/mt/static//icon.svg"])
def test_doubled_slashes_are_not_redirected(prefixed, path):
    with prefixed.get(path) as reply:
        assert reply.location is None


def test_forged_forwarding_headers_change_nothing():
    with run_echo_server(access_log=True) as running:
        for path in ("/", "/reference", "/openapi.json", "/nothing"):
            plain = requests.get(running.url + path)
            forged = requests.get(running.url + path, headers=FORGED)
            assert (forged.status_code, forged.text) == (plain.status_code, plain.text)
        running.wait_for(lambda: running.log.count("/nothing") == 2)
        assert "203.0.113.9" not in running.log


def test_only_the_trusted_hops_are_believed():
    forwarded = {"X-Forwarded-For": "203.0.113.9, 192.0.2.1", "X-Forwarded-Prefix": "/forged, /mt"}
    with run_echo_server(access_log=True, trusted_proxies=1) as running:
        document = requests.get(f"{running.url}/openapi.json", headers=forwarded).json()
        assert document["servers"] == [{"url": "/mt"}]
        running.wait_for(lambda: "192.0.2.1 " in running.log)
        assert "203.0.113.9" not in running.log
