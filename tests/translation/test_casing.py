import pytest

from tests.translation.doubles import Model, shown, translate


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        ("KEEP THIS DOOR CLOSED", "Keep this door closed"),
        ("DON'T CALL JOHN ON MONDAY, I SAID", "Don't call John on Monday, I said"),
        ("Change Your Password Before Monday", "Change your password before Monday"),
        ("A Meeting with Sarah Green in Paris", "A meeting with Sarah Green in Paris"),
        ("Do NOT touch, it is VERY HOT.", "Do not touch, it is very hot."),
        ("Ask IT or the WHO for a PDF and a PIN.", "Ask IT or the WHO for a PDF and a PIN."),
        ("NASA", "NASA"),
        ("VISIT US IN THE US ON 12 MAY", "Visit us in the US on 12 May"),
        ("I don’t like the “cafe\u0301”…", 'I don\'t like the "café"...'),
        ("the of\ufb01ce is clo\u00adsed", "the office is closed"),
    ],
)
def test_the_model_reads_ordinary_text(text, sentence):
    assert shown(text) == [sentence]


@pytest.mark.parametrize(
    ("text", "translation"),
    [
        ("KEEP THIS DOOR CLOSED", "KEEPO THISO DOORO CLOSEDO"),
        ("DRAWS 5 mW, SEE https://example.org/a", "DRAWSO 5 mW, SEEO https://example.org/a"),
        ("WARNING: do NOT touch", "WARNINGO: doo NOTO toucho"),
    ],
)
def test_capitals_come_back_as_capitals(text, translation):
    assert translate(text) == translation


def test_units_and_acronyms_keep_their_case():
    model = Model({"The NASA pump draws 5 mW.": ["La pompe de la Nasa tire 5 Mw."]})
    assert translate("The NASA pump draws 5 mW.", model) == "La pompe de la NASA tire 5 mW."


def test_the_first_letter_and_the_final_stop_follow_the_source():
    model = Model({"a coat": ["Un manteau."], "It rains.": ["il pleut"]})
    assert translate("a coat\nIt rains.", model) == "un manteau\nIl pleut."
