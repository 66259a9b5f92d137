import pytest

from tests.support.echo import echo_app
from tests.web.asking import HELLO, STREAM, refusal

PORTAL = "https://portal.example.com"


@pytest.fixture
def locked(engine):
    return echo_app(engine, api_keys="first, clé-2").test_client()


@pytest.mark.parametrize(
    "how",
    [
        {"json": HELLO | {"api_key": "first"}},
        {"data": HELLO | {"api_key": "clé-2"}},
        {"query_string": HELLO | {"api_key": "first"}},
        {"json": HELLO, "headers": {"Authorization": "bearer first"}},
        {"json": HELLO | {"api_key": "first"}, "headers": {"Authorization": "Bearer sign-on"}},
    ],
)
def test_a_key_opens_the_api(locked, how):
    assert locked.post("/translate", **how).status_code == 200


@pytest.mark.parametrize("key", [None, "", " ", "firs", "first1", "first, clé-2", ["first"], True])
@pytest.mark.parametrize("path", ["/translate", "/detect"])
def test_nothing_else_does(locked, path, key):
    refusal(locked.post(path, json=HELLO | {"api_key": key}), 403, "key_required")


def test_no_route_translates_without_a_key(locked, engine):
    for rule in locked.application.url_map.iter_rules():
        for headers in ({}, STREAM):
            locked.post(rule.rule, data=HELLO, headers=headers)
            locked.get(rule.rule, query_string=HELLO, headers=headers)
    assert engine.translated == []
    for path in ("/health", "/languages", "/models", "/openapi.json"):
        assert locked.get(path).status_code == 200


@pytest.mark.parametrize("path", ["/", "/reference", "/languages", "/nothing", "/static/icon.svg"])
def test_every_reply_has_the_strict_policy(client, path):
    with client.get(path) as reply:
        policy = reply.content_security_policy
        assert (policy.default_src, policy.script_src) == ("'none'", "'self'")
        assert policy.frame_ancestors == "'self'"
        assert reply.headers["X-Content-Type-Options"] == "nosniff"
        assert "Set-Cookie" not in reply.headers


def test_a_translation_is_never_cached(client):
    assert client.post("/translate", json=HELLO).cache_control.no_store


def test_cors_is_off_by_default(client):
    reply = client.options("/translate", headers={"Origin": PORTAL})
    assert not [name for name, _ in reply.headers if name.startswith("Access-Control")]


@pytest.mark.parametrize(
    ("listed", "origin", "allowed"),
    [
        (PORTAL, PORTAL, PORTAL),
        ("HTTPS://Portal.example.com:443/", PORTAL, PORTAL),
        (PORTAL, "http://portal.example.com", None),
        (PORTAL, PORTAL + ".example.org", None),
        (PORTAL, "null", None),
        ("https://*.example.com", PORTAL, PORTAL),
        ("https://*.example.com", "https://notexample.com", None),
        ("*", PORTAL, "*"),
    ],
)
def test_cors_for_listed_origins(listed, origin, allowed):
    client = echo_app(cors_origins=listed).test_client()
    headers = {"Origin": origin}
    for reply in (client.options("/translate", headers=headers), client.get("/x", headers=headers)):
        assert reply.access_control_allow_origin == allowed
        assert reply.access_control_allow_credentials == (allowed == origin)
        assert "Origin" in reply.vary
