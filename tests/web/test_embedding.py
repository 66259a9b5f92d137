"""Chromium, through nginx under a prefix, and in the frames of other sites."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.support.nginx import PREFIX, run_nginx
from tests.support.server import run_echo_server, run_server
from tests.web.asking import BONJOUR, HELLO

PATIENCE = 60_000
CALL_THE_API = """([url, fields]) => fetch(url, {
    method: "POST", headers: {"Content-Type": "application/json"}, body: JSON.stringify(fields),
}).then((reply) => reply.json(), () => "blocked")"""


class EmptyPage(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()

    def log_message(self, *arguments):
        pass


@contextmanager
def run_portal():
    """To a browser, localhost is another site than 127.0.0.1."""
    with ThreadingHTTPServer(("127.0.0.1", 0), EmptyPage) as portal:
        threading.Thread(target=portal.serve_forever, args=[0.05]).start()
        try:
            yield f"http://localhost:{portal.server_port}"
        finally:
            portal.shutdown()


@pytest.fixture
def page(browser):
    with browser.new_context(locale="en") as context:
        context.set_default_timeout(PATIENCE)
        yield context.new_page()


@pytest.fixture(scope="module")
def portals():
    """A listed origin, an unlisted one, and the address of Enface behind nginx."""
    with (
        run_portal() as listed,
        run_portal() as unlisted,
        run_echo_server(frame_ancestors=listed, cors_origins=listed) as running,
        run_nginx(running.url) as nginx,
    ):
        yield listed, unlisted, nginx.url


def translate_under_the_prefix(page, url):
    replies, faults = [], []
    page.on("response", lambda reply: replies.append((reply.url, reply.status)))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.goto(f"{url}?pair=en-fr")
    page.locator("#source").fill("The cat is black.")
    expect(page.locator("#target")).to_contain_text("chat", timeout=PATIENCE)
    for name in ("./", "reference"):
        page.goto(f"{url}/{name}")
        addresses = page.evaluate(
            "[...document.querySelectorAll('[href], [src], form')]"
            ".map((e) => e.href ?? e.src ?? e.action).filter((a) => typeof a === 'string')"
        )
        assert [each for each in addresses if not each.startswith(f"{url}/")] == []
    redirect, *others = replies
    assert redirect[1] == 308
    assert [each for each in others if not each[0].startswith(f"{url}/") or each[1] >= 400] == []
    assert faults == []


def test_behind_a_proxy_that_strips_the_prefix(page, server):
    with run_nginx(server) as nginx:
        translate_under_the_prefix(page, nginx.url)


def test_behind_a_proxy_that_keeps_the_prefix(page):
    with run_server(url_prefix=PREFIX) as running, run_nginx(running.url, strip=False) as nginx:
        translate_under_the_prefix(page, nginx.url)


def show_in_frame(page, portal, address):
    page.goto(portal)
    page.set_content(f'<iframe width="900" height="500" src="{address}"></iframe>')
    return page.frame_locator("iframe")


def test_a_listed_site_frames_it_with_storage_blocked(page, portals):
    listed, _, url = portals
    page.add_init_script(
        """for (const name of ["localStorage", "sessionStorage", "indexedDB"]) {
            Object.defineProperty(window, name, {
                get() { throw new DOMException("Access is denied", "SecurityError"); },
            });
        }"""
    )
    frame = show_in_frame(page, listed, f"{url}/?embed=1&pair=en-es&theme=dark")
    frame.locator("#source").fill("Hello there.")
    expect(frame.locator("#target")).to_have_text("Hola there.", timeout=PATIENCE)
    expect(frame.locator("html")).to_have_attribute("data-theme", "dark")
    expect(frame.locator("header")).to_have_count(0)
    assert page.context.cookies() == []


def test_an_unlisted_site_cannot_frame_it(page, portals):
    _, unlisted, url = portals
    with page.expect_console_message(lambda message: "frame-ancestors" in message.text):
        frame = show_in_frame(page, unlisted, f"{url}/?embed=1")
    expect(frame.locator("#source")).to_have_count(0)


def test_only_a_listed_site_can_call_the_api(page, portals):
    listed, unlisted, url = portals
    for portal, expected in ((listed, {"translatedText": BONJOUR}), (unlisted, "blocked")):
        page.goto(portal)
        assert page.evaluate(CALL_THE_API, [f"{url}/translate", HELLO]) == expected
