"""Highlighting, alternatives and marks."""

import pytest
from playwright.sync_api import expect

# Characters outside the BMP come before every word, on both sides and in different numbers.
ENGLISH = "🎉🎉 Hi. A 🚗 red car.\nIt is late."
FRENCH = "🎉🎉 Salut 👋👋👋. Une voiture 🚗 rouge.\nIl est tard."


@pytest.fixture
def checked(wired):
    wired.enter(ENGLISH)
    call = wired.call(0).sentence("Hi.", "Salut 👋👋👋.")
    words = [("car", "voiture"), ("red", "rouge")]
    call.sentence("A 🚗 red car.", "Une voiture 🚗 rouge.", "unsure", words)
    call.sentence("It is late.", "Il est tard.", "repaired").done()
    assert wired.translation() == FRENCH
    return wired


@pytest.mark.parametrize(("pane", "word"), [("target", "rouge"), ("source", "red")])
def test_pointing_lights_the_partner_sentence_and_word(checked, pane, word):
    checked.point_at(pane, word)
    assert checked.lit_sentences() == ["A 🚗 red car.", "Une voiture 🚗 rouge."]
    assert checked.lit_words() == {"red", "rouge"}
    checked.page.mouse.move(0, 0)
    assert (checked.lit_sentences(), checked.lit_words()) == ([], set())


def test_the_caret_lights_its_word(checked):
    for key in ("Control+Home", "End", "ArrowLeft", "ArrowLeft"):
        checked.source.press(key)
    assert checked.lit_words() == {"car", "voiture"}


def test_the_backdrop_wraps_as_the_textarea_does(user):
    user.translate("\tHello  there, well-known  " * 150 + "x" * 300 + "\n\n")
    user.source.hover()
    heights = user.page.locator("#source, #backdrop").evaluate_all(
        "(panes) => panes.map((pane) => [pane.clientWidth, pane.scrollHeight, pane.scrollTop])"
    )
    assert heights[0] == heights[1]


def test_edited_text_is_not_lit_with_old_offsets(checked):
    checked.stop_the_clock()
    checked.source.fill("Well. " + ENGLISH)
    checked.point_at("target", "rouge")
    assert checked.lit_sentences() == ["Une voiture 🚗 rouge."]
    assert checked.lit_words() == set()


def test_doubtful_sentences_are_marked_counted_and_explained(checked):
    expect(checked.target.locator("[data-doubt]")).to_have_text(
        ["Une voiture 🚗 rouge.", "Il est tard."]
    )
    expect(checked.page.locator("#announcer")).to_have_text(
        "Translation ready. 2 sentences to check"
    )
    for reason in ("unsure of this sentence", "translated in pieces", "unsure of this sentence"):
        checked.button("2 sentences to check").click()
        expect(checked.page.get_by_role("dialog")).to_contain_text(reason)
        checked.page.keyboard.press("Escape")


def test_a_picked_alternative_survives_edits_elsewhere(user):
    user.translate("Hello Ann. Hello Bob. Hello Bob.")
    user.sentences.nth(1).click()
    user.page.get_by_role("menuitemradio", name="Salut Bob.").click()
    user.shows("Bonjour Ann. Salut Bob. Bonjour Bob.")

    edited = user.translate("Fine. Hello Amy. Hello Bob. Hello Bob. More.")
    assert edited == "Fine. Bonjour Amy. Salut Bob. Bonjour Bob. More."

    user.page.locator("#pair").select_option("en-es")
    user.shows("Fine. Hola Amy. Hola Bob. Hola Bob. More.")


def test_sentences_and_alternatives_work_by_keyboard(user):
    user.translate("Hello Ann. Hello Bob.")
    press = user.page.keyboard.press
    press("Tab")
    press("ArrowRight")
    assert user.lit_sentences() == ["Hello Bob.", "Bonjour Bob."]
    press("Enter")
    expect(user.page.get_by_role("menuitemradio", checked=True)).to_be_focused()
    press("ArrowDown")
    press("Enter")
    user.shows("Bonjour Ann. Salut Bob.")
    expect(user.sentences.nth(1)).to_be_focused()
    press("Tab")
    expect(user.button("Copy")).to_be_focused()


def test_a_hard_wrapped_sentence_is_asked_about_as_one_line(wired):
    wired.enter("> It is\n> late.")
    wired.call(0).sentence("It is\n> late.", "Il est\n> tard.").done()
    wired.sentences.click()
    assert wired.call(1).fields["q"] == "It is late."
    reply = {"translatedText": "Il est tard.", "alternatives": ["C’est tard."]}
    wired.call(1).send(reply, close=True)
    expect(wired.page.get_by_role("menuitemradio")).to_have_text(["Il est > tard.", "C’est tard."])


def test_selecting_words_opens_no_alternatives(checked):
    checked.point_at("target", "Une")
    checked.page.mouse.down()
    checked.point_at("target", "rouge")
    checked.page.mouse.up()
    assert "voiture" in checked.page.evaluate("String(getSelection())")
    expect(checked.page.get_by_role("dialog")).to_be_hidden()
