import pytest

from tests.translation.doubles import Model, result, shown, translate

SPANS = [
    "https://example.org/red-house?page=two&x=(1)",
    "www.example.org/help",
    "example.org/red/house",
    "first.last+tag@mail.example.org",
    r"C:\Program Files\My App\run.exe",
    r"\\server\share\notes",
    "/usr/local/bin",
    "~/.config/app",
    "src/main.py",
    "annual-report.final.docx",
    ".gitignore",
    "`make clean`",
    "``a ` b``",
    "@ana@social.example",
    "#throwback",
    "--dry-run",
    "max_size",
    "print()",
    "Ctrl+Shift+S",
    "GB4477700019",
    "INV-2024-0042",
    "550e8400-e29b-41d4-a716-446655440000",
    "v1.2.3",
    "192.168.0.1",
    "+44 20 7946 0958",
    "(555) 123-4567",
    "12 High Street",
    "%s",
    "%1$s",
    "%(n)d",
    "%.2f",
    "%USERNAME%",
    "{0}",
    "{}",
    "{name}",
    "{{ a.b }}",
    "${x}",
    "{n, plural, one {# file} other {# files}}",
    "[X12X]",
    "*|FNAME|*",
    "<none>",
    ":blob_cat:",
    "👩🏽‍🔧",
    "🇫🇷",
    "1️⃣",
    "🏴󠁧󠁢󠁳󠁣󠁴󠁿",
    "田中",
    "Tromsø",
    "Привет мир",
    "m²",
    "½",
    "mW",
    "iPhone",
    "\ue000",
    "⁇",
]


@pytest.mark.parametrize("span", SPANS)
def test_a_span_comes_back_and_its_sentence_is_translated_whole(span):
    model = Model()
    assert translate(f"Use {span} here, or {span} there.", model) == (
        f"Useo {span} hereo, oro {span} thereo."
    )
    assert len(model.seen) == 1


@pytest.mark.parametrize(
    "text", [*SPANS, "", " \n", "*** --- 12:30 --- ***", "Q-17", "...", "4 < 5"]
)
def test_text_with_nothing_to_translate_never_reaches_the_model(text):
    model = Model()
    assert translate(text, model) == text
    assert model.seen == []


@pytest.mark.parametrize("text", ["this and/or that", "50% off", "a 3-year-old", "see e.g. this"])
def test_ordinary_text_is_not_hidden(text):
    assert shown(text) == [text]


def test_a_full_stop_or_bracket_after_a_link_is_not_part_of_it():
    assert shown("Read it (at https://example.org/a).") == ["Read it (at X1)."]


def test_a_span_that_touches_a_word_touches_its_translation():
    assert (
        translate("Press [X0X]save[X7X] for day%s now") == "Presso [X0X]saveo[X7X] foro dayo%s nowo"
    )


def test_a_stand_in_is_never_one_that_the_text_holds():
    assert shown("Put X1 in {box} now") == ["Put X1 in X2 now"]


def test_a_counter_is_shown_as_a_number():
    assert shown("Delete %d files and {count} folders") == ["Delete 71 files and 83 folders"]


def test_named_placeholders_may_change_places_and_positional_ones_may_not():
    answers = {"Open X1 in X2 now": ["Dans X2 ouvrez X1", "Ouvrez X1 dans X2"]}
    assert translate("Open {a} in {b} now", Model(answers)) == "Dans {b} ouvrez {a}"
    assert translate("Open %s in %r now", Model(answers)) == "Ouvrez %s dans %r"


def test_other_stand_ins_are_tried_when_the_first_are_lost():
    model = Model({"Open X1 now": ["Ouvrez maintenant"], "Open XY now": ["Ouvrez XY vite"]})
    assert translate("Open {a} now", model) == "Ouvrez {a} vite"


def test_the_last_resort_translates_the_pieces_between_spans_and_says_so():
    lost = ["Ouvrez maintenant"]
    translation = result("Open {a} now", Model({"Open X1 now": lost, "Open XY now": lost}))
    assert translation.text == "Openo {a} nowo"
    assert translation.sentences[0].status == "repaired"


def test_an_emoji_that_the_model_loses_is_put_back():
    model = Model({"good work X1 and thanks": ["bon travail et merci"]})
    assert translate("good work 🎉 and thanks", model) == "goodo worko 🎉 ando thankso"


@pytest.mark.parametrize(
    ("text", "translation"),
    [
        ("Type DELETE to confirm", "Typeo DELETE too confirmo"),
        ('Reply "STOP" now', 'Replyo "STOP" nowo'),
        ("Use the code: SPRING.", "Useo theo codeo: SPRING."),
        ("Please reply VERY SOON", "Pleaseo replyo VERYO SOONO"),
    ],
)
def test_a_word_that_the_reader_must_type_is_kept(text, translation):
    assert translate(text) == translation


def test_another_acronym_may_be_translated():
    model = Model({"Enter VAT number": ["Saisir le numéro de TVA"]})
    assert translate("Enter VAT number", model) == "Saisir le numéro de TVA"
