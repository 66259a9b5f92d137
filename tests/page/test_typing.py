"""When the page translates, and what it does with the replies."""

import random

import pytest
import requests
from playwright.sync_api import expect


def test_typing_is_translated_once_after_a_pause(wired):
    wired.stop_the_clock()
    for letter in "Hello.":
        wired.source.press(letter)
        wired.page.clock.run_for(100)
    assert wired.requests() == []
    wired.page.clock.run_for(400)
    assert [fields["q"] for fields in wired.requests()] == ["Hello."]


def test_paste_and_control_enter_do_not_wait(wired):
    wired.stop_the_clock()
    wired.source.fill("One.")
    for keys in ("Control+Enter", "Control+a", "Control+c", "End", "Control+v"):
        wired.source.press(keys)
    assert [fields["q"] for fields in wired.requests()] == ["One.", "One.One."]


def test_nothing_is_sent_during_composition(wired):
    wired.stop_the_clock()
    wired.source.press_sequentially("Caf")
    keyboard = wired.page.context.new_cdp_session(wired.page)
    keyboard.send("Input.imeSetComposition", {"text": "´", "selectionStart": 1, "selectionEnd": 1})
    wired.page.clock.run_for(5000)
    assert wired.requests() == []
    keyboard.send("Input.insertText", {"text": "é"})
    wired.page.clock.run_for(400)
    assert [fields["q"] for fields in wired.requests()] == ["Café"]


def test_an_older_reply_never_overwrites_a_newer_one(wired):
    wired.enter("Old.")
    wired.enter("New.")
    wired.call(1).shout()
    wired.shows("NEW.")
    wired.call(0).shout()
    wired.page.wait_for_timeout(100)
    assert wired.call(0).aborted
    assert wired.translation() == "NEW."


def test_a_reply_does_not_refill_a_cleared_pane(wired):
    wired.enter("Old.")
    wired.button("Clear").click()
    wired.call(0).shout()
    wired.page.wait_for_timeout(100)
    wired.shows("")
    expect(wired.source).to_be_focused()
    wired.source.press("Control+z")
    expect(wired.source).to_have_value("Old.")


def test_unchanged_sentences_are_not_touched(wired):
    wired.enter("One. Two. Three.")
    wired.call(0).shout()
    wired.translation()
    wired.target.evaluate("""(target) => {
      window.removed = [];
      new MutationObserver((records) => {
        for (const { removedNodes } of records) removed.push(...removedNodes);
      }).observe(target, { childList: true, subtree: true });
    }""")
    wired.enter("One. Deux. Three.")
    call = wired.call(1).sentence("One.", "ONE.")
    wired.shows("ONE. TWO. THREE.")
    call.sentence("Deux.", "DEUX.")
    wired.shows("ONE. DEUX. THREE.")
    call.shout()
    wired.translation()
    assert "".join(wired.page.evaluate("removed.map((node) => node.textContent)")).strip() == "TWO."


def test_only_the_changed_paragraph_is_sent_again(wired):
    wired.enter("One.\n\nTwo. Too.\n\nThree.\n")
    wired.call(0).shout()
    wired.translation()
    wired.enter("One.\n\nTwo. Also.\n\nThree.\n")
    assert wired.call(1).fields["q"] == "\n\nTwo. Also."
    wired.call(1).shout()
    wired.shows("ONE.\n\nTWO. ALSO.\n\nTHREE.\n")


def test_any_run_of_edits_ends_in_the_translation_of_the_whole_text(user, echo):
    chance = random.Random(8)
    pieces = [
        "Hello there. ",
        "\n\n",
        "\n\n",
        "\n",
        "🎉 ",
        "- ",
        "Fine. ",
        "\n```\n",
        "Hello.\n\nFine.",
    ]
    parts = ["Start. "]
    for _ in range(40):
        start = chance.randint(0, len(parts))
        parts[start : start + chance.randint(0, 2)] = chance.choices(pieces, k=chance.randint(0, 4))
        text = "".join(parts)
        user.enter(text)
        fields = {"q": text, "source": "en", "target": "fr"}
        whole = requests.post(f"{echo}/translate", json=fields, timeout=30).json()["translatedText"]
        user.shows(whole if text.strip() else "")
        expect(user.target).to_have_attribute("aria-busy", "false")


def test_long_text_fills_in_and_can_be_stopped_and_continued(wired):
    wired.enter("One.\n\nTwo.\n\nSix.\n\nTen. End.")
    call = wired.call(0).sentence("One.", "ONE.").sentence("Two.", "TWO.")
    wired.shows("ONE.\n\nTWO.")
    expect(wired.page.locator("#progress")).to_have_js_property("value", 10 / 27)

    wired.button("Stop").click()
    assert call.aborted
    expect(wired.notice).to_contain_text("The rest of the text is not translated")
    wired.shows("ONE.\n\nTWO.")

    wired.page.keyboard.press("Enter")
    assert "One." not in wired.call(1).fields["q"]
    wired.call(1).shout()
    assert wired.translation() == "ONE.\n\nTWO.\n\nSIX.\n\nTEN. END."
    expect(wired.notice).to_be_hidden()
    expect(wired.button("Stop")).to_be_hidden()


def test_markup_stays_text(user):
    markup = '<img src=x onerror="alert(1)"> </textarea><script>alert(2)</script> &amp; <b>x</b>'
    assert user.translate(markup) == markup
    user.source.hover()
    user.sentences.first.click()
    expect(user.page.locator("#alternatives-state")).to_contain_text("no other way")
    expect(user.page.locator("main img, main script, main b")).to_have_count(0)


def test_the_count_is_of_code_points(user):
    user.source.fill("🎉🎉\r\n" + "a" * 1000)
    expect(user.page.locator("#count-value")).to_have_text("1,003 / 100,000")


@pytest.mark.parametrize("script", [None, "delete Navigator.prototype.clipboard"])
def test_copy_works_with_and_without_the_clipboard_of_https(visit, echo, script):
    user = visit(f"{echo}/", script=script)
    text = user.translate(f"Hello {bool(script)}.\n\n  Fine.")
    user.button("Copy").click()
    expect(user.button("Copied")).to_be_focused()
    user.source.fill("")
    user.source.press("Control+v")
    expect(user.source).to_have_value(text)


def test_the_panes_scroll_together(user):
    user.translate("\n".join(f"Hello number {number}." for number in range(80)))
    user.source.press("Control+End")
    expect(user.sentences.last).to_be_in_viewport()
    user.target.hover()
    user.page.mouse.wheel(0, -10_000)
    expect(user.source).to_have_js_property("scrollTop", 0)
