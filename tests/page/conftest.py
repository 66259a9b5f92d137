import pytest

from tests.page.visit import Visit
from tests.support.server import run_echo_server


@pytest.fixture(scope="package")
def echo():
    """The real server with a model-free engine, for tests of the page's own behaviour."""
    with run_echo_server() as server:
        yield server.url


@pytest.fixture
def visit(browser):
    """Opens an address in a new profile. A script error or a breach of the CSP fails the test."""
    visits = []

    def open_page(url, *, wired=False, script=None, **context_options):
        visits.append(Visit(browser.new_context(**{"locale": "en-GB"} | context_options)))
        return visits[-1].open(url, wired=wired, script=script)

    yield open_page
    for finished in visits:
        finished.page.context.close()
    assert [error for finished in visits for error in finished.errors] == []


@pytest.fixture
def user(visit, echo):
    return visit(f"{echo}/")


@pytest.fixture
def wired(visit, echo):
    """A visit in which the test writes the replies, line by line."""
    return visit(f"{echo}/", wired=True)
