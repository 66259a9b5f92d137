"""axe-core, from `npm ci`, over every view of the page in both themes."""

import os

import pytest
from playwright.sync_api import expect

from webapp.resources import ROOT

AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
AUDIT = """async () => {
  const { violations } = await axe.run({ rules: { "target-size": { enabled: true } } });
  return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`));
}"""


@pytest.fixture(scope="module")
def axe():
    if not AXE.exists():
        stop = pytest.fail if os.environ.get("CI", "").lower() == "true" else pytest.skip
        stop("axe-core is not installed: run `npm ci`")
    return AXE.read_text("utf-8")


@pytest.mark.parametrize(
    ("theme", "query", "width"),
    [("light", "", 1280), ("dark", "", 1280), ("light", "?embed=1", 360)],
)
def test_axe_finds_no_violation(axe, visit, echo, theme, query, width):
    size = {"width": width, "height": 800}
    options = {"color_scheme": theme, "viewport": size, "reduced_motion": "reduce"}
    user = visit(f"{echo}/{query}", wired=True, script=axe, **options)
    assert user.page.evaluate(AUDIT) == [], "empty"

    user.enter("One. Two. Three.")
    call = user.call(0).sentence("One.", "Un.").sentence("Two.", "Deux.", "unsure")
    files = [{"name": name, "mimeType": "text/plain", "buffer": b"Hi"} for name in ("a.txt", "b.x")]
    user.page.locator("#file").set_input_files(files)
    expect(user.button("Stop")).to_be_visible()
    assert user.page.evaluate(AUDIT) == [], "working"

    call.send(close=True)
    expect(user.notice).to_be_visible()
    user.page.locator("#key-prompt").evaluate("(prompt) => (prompt.hidden = false)")
    assert user.page.evaluate(AUDIT) == [], "halted"

    user.sentences.last.click()
    user.call(2).send({"translatedText": "Deux.", "alternatives": ["Et deux."]}, close=True)
    expect(user.page.get_by_role("menu")).to_be_visible()
    assert user.page.evaluate(AUDIT) == [], "alternatives"

    user.page.keyboard.press("Escape")
    user.type_terms(["lease", "bail"], ["lease", "location"])
    assert user.page.evaluate(AUDIT) == [], "glossary"


@pytest.mark.parametrize(("motion", "moving"), [("no-preference", 1), ("reduce", 0)])
def test_reduced_motion_stills_the_progress_bar(visit, echo, motion, moving):
    user = visit(f"{echo}/", wired=True, reduced_motion=motion)
    user.enter("One.")
    expect(user.button("Stop")).to_be_visible()
    assert user.page.locator("#progress").evaluate("(bar) => bar.getAnimations().length") == moving


def test_every_tab_stop_shows_its_focus(user):
    user.translate("Hello. Fine.")
    user.page.get_by_role("link", name="API").focus()
    stops = []
    for _ in range(8):
        user.page.keyboard.press("Tab")
        stops.append(
            user.page.evaluate("""() => {
              const focused = document.activeElement;
              const around = [focused, focused.nextElementSibling, focused.closest(".pane")];
              const ringed = around.some((e) => e && getComputedStyle(e).outlineStyle === "solid");
              return ringed && (focused.id || focused.value || focused.textContent);
            }""")
        )
    assert stops == [
        *("pair", "formal", "glossary-open", "file-choose"),
        *("clear", "source", "Bonjour.", "copy"),
    ]
