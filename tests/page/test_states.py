"""Every way that a translation can fail has words, keeps the text and has a way forward."""

import pytest
from playwright.sync_api import expect

from tests.support.server import run_echo_server

TEXT = "Hello there."
GERMAN = (
    "Die Sitzung des Aufsichtsrats wurde auf nächste Woche verschoben, weil niemand Zeit hatte."
)


def refusal(status, code, **headers):
    return {"status": status, "json": {"error": "the reason", "code": code}, "headers": headers}


def proxy_page(status):
    return {"status": status, "content_type": "text/html", "body": "<h1>Proxy</h1>"}


def answer_once(user, reply):
    def answer(route):
        route.fulfill(**reply) if reply else route.abort()

    user.page.route("**/translate", answer, times=1)


@pytest.fixture(scope="module")
def strict():
    with run_echo_server(api_keys="sesame", max_characters=20) as server:
        yield f"{server.url}/"


def test_the_empty_page_says_what_to_do_and_sends_nothing(wired):
    expect(wired.page.get_by_placeholder("Type or paste your text")).to_be_focused()
    shown = wired.target.evaluate("(target) => getComputedStyle(target, '::before').content")
    assert shown == '"The translation appears here"'
    expect(wired.button("Copy")).to_be_disabled()
    wired.enter(" \n ")
    assert wired.requests() == []


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (None, "cannot be reached"),
        (proxy_page(502), "cannot be reached"),
        (proxy_page(413), "more than the server accepts"),
        (proxy_page(200), "sign-in has expired"),
        (proxy_page(401), "sign-in has expired"),
        (proxy_page(403), "sign-in has expired"),
        ({"status": 401, "json": {"error": "unauthorized"}}, "sign-in has expired"),
        ({"status": 302, "headers": {"Location": "/login"}}, "sign-in has expired"),
        (refusal(500, "internal"), "That did not work: the reason"),
    ],
)
def test_a_failure_is_explained_and_can_be_retried(user, reply, words):
    user.translate("An earlier text.")
    answer_once(user, reply)
    user.enter(TEXT)
    expect(user.notice).to_contain_text(words)
    expect(user.notice.get_by_role("link")).to_have_count(int("sign-in" in words))
    expect(user.source).to_have_value(TEXT)
    expect(user.button("Copy")).to_be_disabled()
    user.button("Try again").click()
    assert user.translation() == "Bonjour there."
    expect(user.notice).to_be_hidden()


@pytest.mark.parametrize(
    ("reply", "words", "seconds"),
    [
        (refusal(503, "starting", **{"Retry-After": "5"}), "is starting", 5),
        (refusal(429, "busy", **{"Retry-After": "1"}), "is busy", 1),
        (proxy_page(429), "is busy", 2),
    ],
)
def test_a_passing_state_is_retried_when_the_server_says(user, reply, words, seconds):
    user.stop_the_clock()
    answer_once(user, reply)
    user.enter(TEXT)
    expect(user.notice).to_contain_text(words)
    user.page.clock.run_for(seconds * 1000 - 50)
    expect(user.target).to_have_attribute("data-state", "halted")
    user.page.clock.run_for(100)
    assert user.translation() == "Bonjour there."


@pytest.mark.parametrize(
    ("last_lines", "words"),
    [([], "cannot be reached"), ([{"error": "it broke", "code": "internal"}], "it broke")],
)
def test_a_broken_stream_is_not_taken_for_the_whole_translation(wired, last_lines, words):
    wired.enter("One. Two.")
    wired.call(0).sentence("One.", "Un.").send(*last_lines, close=True)
    expect(wired.notice).to_contain_text(words)
    expect(wired.button("Copy")).to_be_disabled()


def test_text_that_is_not_english_can_be_translated_anyway(user):
    user.enter(GERMAN)
    expect(user.notice).to_contain_text("does not seem to be in English")
    user.button("Translate anyway").click()
    assert "Aufsichtsrats" in user.translation()


def test_text_over_the_limit_is_kept_and_not_sent(visit, strict):
    user = visit(strict, wired=True)
    user.enter("x" * 21)
    expect(user.notice).to_contain_text("over the limit of 20 characters")
    expect(user.source).to_have_value("x" * 21)
    assert user.requests() == []


def test_the_key_is_asked_for_and_neither_it_nor_the_text_is_kept(visit, strict):
    user = visit(strict)
    urls = []
    user.page.on("request", lambda request: urls.append(request.url))
    prompt = user.page.locator("#key-prompt")
    expect(prompt).to_contain_text("needs an API key")
    user.enter(TEXT)
    user.page.get_by_label("API key").fill("wrong")
    user.button("Use this key").click()
    expect(prompt).to_contain_text("was not accepted")
    user.page.get_by_label("API key").fill("sesame")
    user.page.keyboard.press("Enter")
    assert user.translation() == "Bonjour there."
    expect(prompt).to_be_hidden()

    assert {url for url in urls if "/static/" not in url} == {f"{strict}translate"}
    assert user.page.url == strict
    assert user.page.context.storage_state() == {"cookies": [], "origins": []}
    assert user.page.evaluate("sessionStorage.length") == 0
