"""LibreTranslate's clients, unmodified, against the bundled models."""

import pytest
from deep_translator import LibreTranslator
from deep_translator.exceptions import AuthorizationException
from libretranslatepy import LibreTranslateAPI
from translate import Translator

from tests.support.server import run_echo_server
from tests.web.asking import BONJOUR, FRENCH, HELLO

TEXT = "The cat is black."


def test_libretranslatepy(server):
    api = LibreTranslateAPI(server)
    assert "chat" in api.translate(TEXT, "en", "fr")
    assert api.detect(FRENCH)[0]["language"] == "fr"
    assert {language["code"] for language in api.languages()} == {"en", "es", "fr"}


@pytest.mark.parametrize("source", ["en", "auto"])
def test_deep_translator(server, source):
    client = LibreTranslator(source, "fr", api_key="ignored", custom_url=f"{server}/")
    assert "chat" in client.translate(TEXT)


@pytest.mark.parametrize("source", ["en", "autodetect"])
def test_translate(server, source):
    client = Translator("fr", source, provider="libre", base_url=server)
    assert "chat" in client.translate(TEXT)


def test_each_sends_its_key():
    with run_echo_server(api_keys="right", url_prefix="/tools/mt") as running:
        url = f"{running.url}/"
        assert LibreTranslateAPI(url, "right").translate(HELLO["q"], "en", "fr") == BONJOUR
        client = Translator("fr", provider="libre", base_url=url, secret_access_key="right")
        assert client.translate(HELLO["q"]) == BONJOUR
        # Past gunicorn's usual limit for an address.
        long = LibreTranslator("en", "fr", "right", custom_url=url).translate("Hello there. " * 500)
        assert long.count(BONJOUR) == 500
        with pytest.raises(AuthorizationException):
            LibreTranslator("en", "fr", "wrong", custom_url=url).translate(HELLO["q"])
