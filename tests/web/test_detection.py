import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from webapp.translation.detection import detect_language
from webapp.translation.languages import language_name


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Please send me the report before the meeting.", "English"),
        ("Où se trouve la gare la plus proche ?", "French"),
        ("¿Dónde está la estación de tren más cercana?", "Spanish"),
        ("WO IST DER NÄCHSTE BAHNHOF, UND WANN FÄHRT DER ZUG?", "German"),
        ("Где находится ближайшая станция?", "Russian"),
        ("请问最近的火车站在哪里？", "Chinese"),
        ("請問最近的火車站在哪裡？我們應該怎麼走？", "Chinese"),
        ("一番近い駅はどこですか。", "Japanese"),
        ("איפה נמצאת תחנת הרכבת הקרובה ביותר?", "Hebrew"),
    ],
)
def test_plain_text(text, language):
    assert language_name(detect_language(text).language) == language


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Chat",
        "Café menu",
        "田中",
        "こんにちは世界",
        "Thanks, 田中太郎さん",
        "Say Здравствуйте, уважаемые коллеги to them.",
        "The sign says 本日は臨時休業とさせていただきます.",
        "I have lived in Tokyo since 1985.",
        "Lorem ipsum dolor sit amet, consectetur adipiscing elit.",
        "12 345,67 € 🎉",
        "Call 田中太郎 now",
        "Łukasz Wójcik, Agnieszka Kowalczyk, Grzegorz Brzęczyszczykiewicz",
        "José María González Rodríguez",
        "https://www.exemple.fr/actualites/les-nouvelles-de-la-semaine",
        "She wrote: « Je voudrais savoir à quelle heure commence la réunion de demain. »"
        " What should I say to her?",
    ],
)
def test_short_unclear_or_mixed_text_is_never_foreign(text):
    found = detect_language(text)
    assert found is None or found.language == "en"


def test_markup_is_not_text():
    html = '<p class="the main text of the page">Où se trouve la gare la plus proche ?</p>'
    assert detect_language(html, html=True).language == "fr"


def test_what_html_marks_as_not_to_translate_does_not_count():
    french = "Je voudrais savoir à quelle heure commence la réunion de demain. " * 3
    assert detect_language(f'<p>Hi <span translate="no">{french}</span></p>', html=True) is None


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text(st.characters()), st.booleans())
def test_any_text_can_be_read(text, html):
    found = detect_language(text, html=html)
    assert found is None or 0 < found.percent <= 100
