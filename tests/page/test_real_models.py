"""The whole product: Chromium, gunicorn and the bundled models."""

import re

from playwright.sync_api import expect

PARAGRAPH = "My brother works in a hospital. He has a red car and two children."


def test_a_paragraph_is_read_in_french_then_spanish(visit, server):
    user = visit(f"{server}/")
    user.source.press_sequentially(PARAGRAPH)
    expect(user.target).to_contain_text(re.compile("frère.*hôpital.*voiture rouge.*enfants"))
    expect(user.target).to_have_attribute("lang", "fr")

    user.page.get_by_label("Languages", exact=True).select_option(label="English → Spanish")
    expect(user.target).to_contain_text(re.compile("hermano.*hospital.*roj[oa].*(hijos|niños)"))
    expect(user.target).to_have_attribute("lang", "es")
    expect(user.source).to_have_value(PARAGRAPH)


def test_a_word_lights_the_word_that_it_came_from(visit, server):
    user = visit(f"{server}/")
    user.translate(f"🎉 {PARAGRAPH}")
    user.point_at("target", "rouge")
    assert user.lit_words() == {"red", "rouge"}
    assert user.lit_sentences()[0] == "He has a red car and two children."


def test_an_alternative_replaces_its_sentence(visit, server):
    user = visit(f"{server}/")
    user.translate("We should postpone the meeting until next week.")
    user.sentences.click()
    other = user.page.get_by_role("menuitemradio", checked=False).first
    wording = other.text_content()
    other.click()
    assert "semaine" in wording
    user.shows(wording)


def test_a_new_term_changes_the_translation(visit, server):
    user = visit(f"{server}/")
    assert "rapport" in user.translate("Can you send me the report?")
    user.type_terms(["report", "compte rendu"])
    user.button("Done").click()
    expect(user.target).to_contain_text("compte rendu")


def test_the_form_translates_without_javascript(visit, server):
    user = visit(f"{server}/", java_script_enabled=False)
    user.source.fill("\nMy brother works in a hospital.\n\nThank you.")
    user.button("Translate").click()
    expect(user.target).to_contain_text(re.compile("frère.*hôpital.*\n\n.*[Mm]erci"))
    expect(user.source).to_have_value("\nMy brother works in a hospital.\n\nThank you.")
    assert user.page.url == f"{server}/"
    expect(user.page.get_by_role("button")).to_have_count(1)


def test_a_classic_model_is_labelled_and_can_be_chosen(visit, server):
    user = visit(f"{server}/?pair=en-es")
    label = "en-es-word-rnn (small classic model, for short phrases)"
    user.page.get_by_label("Model", exact=True).select_option(label=label)
    expect(user.page.get_by_role("radiogroup")).to_be_hidden()
    user.source.fill("I like cats.")
    expect(user.target).to_have_text("Me gustan los gatos.", timeout=120_000)
