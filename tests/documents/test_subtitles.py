import pytest
import srt

from tests.documents.support import IDENTITY, opened, rewritten, shout, translated
from tests.documents.text_samples import SUBTITLES
from webapp.documents.document import DocumentError

CUE = "1\n00:00:01,000 --> 00:00:02,000\n"


def test_real_model_keeps_numbers_times_and_speakers(translator):
    cues = list(srt.parse(translated(translator, "a.srt", SUBTITLES.encode()).decode()))
    assert [(cue.index, cue.start, cue.end, cue.proprietary) for cue in cues] == [
        (cue.index, cue.start, cue.end, cue.proprietary) for cue in srt.parse(SUBTITLES)
    ]
    car, dog, door, bread = (cue.content for cue in cues)
    assert "voiture rouge" in car.replace("\n", " ")
    assert [len(line) <= 42 for line in car.split("\n")] == [True, True]
    assert [line[:2] for line in dog.split("\n")] == ["- ", "- "]
    assert "chien" in dog
    assert door.startswith("{\\an8}<i>La porte")
    assert door.endswith("</i>")
    assert "pain" in bread.lower()
    assert '<font color="#ffff00">' in bread


def test_identity_changes_nothing():
    assert translated(IDENTITY, "a.srt", SUBTITLES.encode()).decode() == SUBTITLES


def test_lines_of_a_cue_are_one_passage():
    assert opened("a.srt", f"{CUE}If a < b\n<I>we win</I>".encode()).passages == [
        "If a &lt; b <I>we win</I>"
    ]


@pytest.mark.parametrize(
    ("translation", "expected"),
    [
        ("Oui &amp; non.", "Oui & non."),
        (
            "Nous avons acheté une voiture rouge pour les enfants.",
            "Nous avons acheté une voiture\nrouge pour les enfants.",
        ),
        (
            'Où est donc ce <font color="red" face="a b">chien ?</font> Il est dans le jardin.',
            'Où est donc ce <font color="red" face="a b">chien ?</font>\nIl est dans le jardin.',
        ),
        ("x" * 50 + " !", "x" * 50 + " !"),
    ],
)
def test_translation_is_wrapped_evenly(translation, expected):
    result = rewritten("a.srt", f"{CUE}One\ntwo\n".encode(), [translation])
    assert result.decode() == f"{CUE}{expected}\n\n"


@pytest.mark.parametrize(
    "untidy",
    [
        "\n\n" + SUBTITLES.replace("\n\n", "\n\n\n\n"),
        SUBTITLES.replace("\n", " \t\n"),
        SUBTITLES.replace("\n\n", "\n"),
        SUBTITLES.rstrip(),
        SUBTITLES.replace(",000", ".000"),
    ],
)
def test_untidy_file_gives_the_same_result(untidy):
    assert rewritten("a.srt", untidy.encode(), shout) == rewritten(
        "a.srt", SUBTITLES.encode(), shout
    )


def test_cue_without_text_is_kept():
    text = f"{CUE}\n\n2\n00:00:03,000 --> 00:00:04,000\nHi\n\n"
    assert rewritten("a.srt", text.encode(), shout).decode() == text.replace("Hi", "HI")


def test_broken_times_are_not_translated_as_text():
    with pytest.raises(DocumentError, match="times of cue 2"):
        opened("a.srt", SUBTITLES.replace("00:00:04,500", "4,500").encode())
