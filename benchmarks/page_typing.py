"""What a keystroke costs the browser with a long text in the page, against a bare textarea.

Start the server, then: python benchmarks/page_typing.py [--url http://127.0.0.1:8000/]
Times are CPU time of Chromium's main thread, so other load on the machine matters little.
"""

import shutil
import statistics
from collections.abc import Callable
from functools import partial

import click
from playwright.sync_api import Page, expect, sync_playwright

PARAGRAPH = (
    "Our office will be closed on Friday while the heating is repaired. Please take your laptop "
    "home on Thursday evening. The weekly meeting will take place online at the usual time.\n\n"
)
TYPED = "We will send the agenda to everyone before the end of the day."
NEXT_FRAME = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
BARE = '<textarea style="width: 600px; height: 600px; font: 19px/1.6 system-ui"></textarea>'


def cpu_timer(page: Page) -> Callable[[Callable[[], object]], float]:
    """Gives a function that runs an action and says how many milliseconds it took to draw."""
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def used() -> float:
        metrics = session.send("Performance.getMetrics")["metrics"]
        return next(1000 * each["value"] for each in metrics if each["name"] == "TaskDuration")

    def measure(action: Callable[[], object]) -> float:
        start = used()
        action()
        page.evaluate(NEXT_FRAME)
        return used() - start

    return measure


def report_typing(name: str, page: Page) -> None:
    measure = cpu_timer(page)
    page.locator("textarea").press("Control+End")
    times = [measure(partial(page.keyboard.press, key)) for key in TYPED]
    click.echo(f"{name}: median {statistics.median(times):.1f} ms a key, worst {max(times):.1f} ms")


@click.command()
@click.option("--url", default="http://127.0.0.1:8000/", show_default=True)
@click.option("--characters", default=50_000, show_default=True)
def main(url: str, characters: int) -> None:
    text = (PARAGRAPH * (characters // len(PARAGRAPH) + 1))[:characters].rpartition("\n\n")[
        0
    ] + "\n\n"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        bare = browser.new_page()
        bare.set_content(BARE)
        bare.locator("textarea").evaluate("(area, text) => (area.value = text)", text)
        report_typing("Bare textarea", bare)

        page = browser.new_page()
        page.goto(url)
        size = page.evaluate(
            "performance.getEntries().reduce((sum, entry) => sum + (entry.decodedBodySize ?? 0), 0)"
        )
        click.echo(f"Page: {size / 1000:.1f} KB uncompressed")

        def translate() -> None:
            page.keyboard.press("Control+Enter")
            expect(page.locator("#target")).to_have_attribute("data-state", "done", timeout=600_000)

        page.locator("textarea").evaluate("(area, text) => (area.value = text)", text)
        measure = cpu_timer(page)
        click.echo(f"Showing the whole translation: {measure(translate):.0f} ms")
        report_typing("Page", page)
        click.echo(f"Showing the translation of an edit: {measure(translate):.0f} ms")


if __name__ == "__main__":
    main()
