"""What the server sends, before any script runs."""

import re
from string import Formatter

import pytest
from bs4 import BeautifulSoup

from tests.support.echo import EchoEngine, echo_app
from webapp.resources import STATIC, TEMPLATES
from webapp.web.page_words import MESSAGES


def parse(response):
    return BeautifulSoup(response.text, "html.parser")


def post(settings=None, **form):
    response = echo_app(**settings or {}).test_client().post("/", data={"pair": "en-fr"} | form)
    return response, parse(response)


def test_everything_is_relative_and_local_and_under_100_kb():
    client = echo_app().test_client()
    response = client.get("/", headers={"Accept-Language": "fr"})
    page = parse(response)
    links = {tag.get("href") or tag["src"] for tag in page.select("[href], [src]")}
    assert not [link for link in links if re.match(r"/|\w+:|\.\.", link)]
    assert not page.select("script:not([src]), style, [style]")

    assets = [client.get(link, buffered=True) for link in links if link.startswith("static/")]
    assert {asset.status_code for asset in assets} == {200}
    assert sum(len(part.data) for part in (response, *assets)) < 100_000


def test_posted_markup_stays_text():
    markup = "</textarea></div><script>alert(1)</script> Hello"
    response, page = post(q=markup)
    assert page.select_one("#source").text.strip() == markup
    assert page.select_one("#target").text == markup.replace("Hello", "Bonjour")
    assert not page.select("main script")
    assert response.headers["Cache-Control"] == "no-store"


def test_a_change_of_pair_overrides_the_old_pairs_model():
    _, page = post(q="Hello", pair="en-es", model="en-fr", formality="informal")
    assert page.select_one("#target").text == "Hola"
    assert page.select_one("#pair [selected]")["value"] == "en-es"
    assert page.select_one("[name=formality][checked]")["value"] == "informal"


@pytest.mark.parametrize(
    ("settings", "form", "status", "words"),
    [
        ({"max_characters": 5}, {"q": "Hello there"}, 400, "limit of 5 characters"),
        ({"api_keys": "sesame"}, {"q": "Hello"}, 403, "needs an API key"),
        ({"api_keys": "sesame"}, {"q": "Hello", "api_key": "guess"}, 403, "not accepted"),
        ({}, {"q": "An overload"}, 429, "Try again in a moment"),
        ({}, {"q": "It will explode"}, 500, "did not work"),
    ],
)
def test_a_refusal_gives_the_text_back_with_the_reason(settings, form, status, words):
    response, page = post(settings, **form)
    assert response.status_code == status
    assert words in page.select_one("#notice").text
    assert page.select_one("#source").text.strip() == form["q"]
    assert page.select_one("#target").text == ""


def test_the_form_takes_a_key_and_does_not_send_it_back():
    response, page = post({"api_keys": "sesame"}, q="Hello", api_key="sesame")
    assert page.select_one("#target").text == "Bonjour"
    assert "sesame" not in response.text


def test_unknown_presets_are_ignored():
    response = echo_app().test_client().get('/?pair=xx-yy&theme="><i>&q=Hello')
    page = parse(response)
    assert not page.html.has_attr("data-theme")
    assert page.select_one("#pair [selected]")["value"] == "en-fr"
    assert "Hello" not in response.text


def test_an_empty_store_is_explained():
    response = echo_app(EchoEngine(pairs=())).test_client().get("/")
    assert "No model is installed" in parse(response).main.text


@pytest.mark.parametrize(
    ("header", "language"),
    [("fr-CA,en;q=0.8", "fr"), ("de,es;q=0.9,en;q=0.8", "es"), ("fr;q=0", "en"), ("", "en")],
)
def test_the_language_is_the_browsers_first_that_we_have(header, language):
    response = echo_app().test_client().get("/", headers={"Accept-Language": header})
    assert parse(response).html["lang"] == language
    assert "Accept-Language" in response.vary


@pytest.mark.parametrize("language", ["fr", "es"])
def test_every_message_is_in_every_language_with_the_same_slots(language):
    def slots(messages):
        return {
            name: {slot for _, slot, _, _ in Formatter().parse(message) if slot}
            for name, message in messages.items()
        }

    assert slots(MESSAGES[language]) == slots(MESSAGES["en"])


def test_every_message_that_is_asked_for_exists():
    sources = [*STATIC.glob("page/*.js"), *TEMPLATES.glob("page/*.html")]
    code = "".join(path.read_text("utf-8") for path in sources)
    asked = set(re.findall(r"""(?:say|new Problem)\(["'](\w+)["']""", code))
    assert len(asked) > 40
    assert asked <= set(MESSAGES["en"])
