"""Pairs, models and tone, presets in the address, and the interface's language."""

import pytest
from playwright.sync_api import expect

from tests.support.server import GUNICORN, run_server

NO_STORAGE = """
for (const name of ["localStorage", "sessionStorage"]) {
  Object.defineProperty(window, name, { get() { throw new DOMException("", "SecurityError"); } });
}
"""


@pytest.fixture(scope="module")
def stocked():
    with run_server((*GUNICORN, "tests.page.stores:well_stocked_app()")) as server:
        yield f"{server.url}/"


def test_controls_appear_only_where_they_apply(visit, stocked):
    user = visit(stocked, wired=True)
    model, tone = user.page.get_by_label("Model"), user.page.get_by_label("Tone")
    user.enter("Hello.")
    tone.get_by_label("Informal").check()
    expect(user.button("Swap the languages")).to_be_visible()
    model.select_option("en-fr-legal")
    expect(tone).to_be_hidden()
    user.page.locator("#pair").select_option("en-es")
    expect(model).to_be_hidden()
    expect(user.button("Swap the languages")).to_be_hidden()
    assert [(fields["model"], fields.get("formality")) for fields in user.requests()] == [
        ("en-fr", "formal"),
        ("en-fr", "informal"),
        ("en-fr-legal", None),
        ("en-es", "informal"),
    ]


def test_swapping_moves_a_whole_translation_but_never_part_of_one(visit, stocked):
    user = visit(stocked, wired=True)
    user.enter("One. Two.")
    user.call(0).sentence("One.", "Un.").sentence("Two.", "Deux.").done()
    user.translation()
    user.button("Swap the languages").click()
    expect(user.source).to_have_value("Un. Deux.")
    expect(user.source).to_have_attribute("lang", "fr")

    user.call(1).sentence("Un.", "One.")
    user.shows("One.")
    user.button("Swap the languages").click()
    expect(user.source).to_have_value("Un. Deux.")


def test_choices_are_remembered_and_text_is_not(visit, stocked):
    user = visit(stocked)
    pair = user.page.locator("#pair")
    user.translate("Hello secret.")
    user.page.get_by_label("Informal").check()
    user.page.get_by_label("Model").select_option("en-fr-legal")
    pair.select_option("en-es")
    user.page.reload()
    expect(pair).to_have_value("en-es")
    expect(user.page.get_by_label("Informal")).to_be_checked()
    expect(user.source).to_have_value("")
    assert "secret" not in str(user.page.context.storage_state())

    user.page.goto(f"{stocked}?pair=en-fr")
    expect(pair).to_have_value("en-fr")
    expect(user.page.get_by_label("Model")).to_have_value("en-fr-legal")


def test_embedded_it_is_preset_and_works_without_storage(visit, echo):
    user = visit(f"{echo}/?embed=1&pair=en-es&theme=dark", script=NO_STORAGE, color_scheme="light")
    expect(user.page.get_by_role("banner")).to_have_count(0)
    expect(user.page.locator("html")).to_have_css("color-scheme", "dark")
    expect(user.source).not_to_be_focused()
    assert user.translate("Hello.") == "Hola."

    user.page.locator("#pair").select_option("en-fr")
    user.shows("Bonjour.")
    user.type_terms(["hello", "allô"])
    expect(user.page.get_by_role("dialog")).to_contain_text("Export your terms before you leave")
    user.button("Done").click()
    user.shows("Allô.")


@pytest.mark.parametrize(
    ("locale", "pair", "copy", "count"),
    [
        ("fr-CA", "Anglais → Français", "Copier", "0 / 100\u202f000"),
        ("es-MX", "Inglés → Español", "Copiar", "0 / 100.000"),
        ("de-DE", "English → French", "Copy", "0 / 100,000"),
    ],
)
def test_the_interface_follows_the_browser(visit, echo, locale, pair, copy, count):
    user = visit(f"{echo}/", locale=locale)
    expect(user.page.locator("#pair :checked")).to_have_text(pair)
    expect(user.button(copy)).to_be_visible()
    assert user.page.locator("#count-value").text_content() == count


@pytest.mark.parametrize(("width", "stacked"), [(320, True), (768, False), (1440, False)])
def test_the_panes_are_equal_and_fit_the_screen(visit, stocked, width, stacked):
    user = visit(stocked, viewport={"width": width, "height": 800}, locale="es", wired=True)
    user.enter("One. Two.")
    user.call(0).sentence("One.", "Uno.", "unsure")
    expect(user.button("Detener")).to_be_visible()
    left, right = (pane.bounding_box() for pane in user.page.locator(".pane").all())
    assert (left["x"] == right["x"], left["y"] == right["y"]) == (stacked, not stacked)
    assert (left["width"], left["height"]) == pytest.approx(
        (right["width"], right["height"]), abs=1
    )
    assert user.page.evaluate("document.documentElement.scrollWidth") == width
