"""Headless Chromium, from the system's own package."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from tests.support.server import require

OTHER_NAMES = ("chromium-browser", "google-chrome")


@contextmanager
def open_browser():
    name = next(filter(shutil.which, ("chromium", *OTHER_NAMES)), "chromium")
    path = require(name)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)
        yield browser
        browser.close()
