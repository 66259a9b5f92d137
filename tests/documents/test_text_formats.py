"""Plain text and web pages, and how every text format is decoded."""

import codecs

import pytest
from bs4 import BeautifulSoup

from tests.documents.support import IDENTITY, opened, rewritten, shout, translated
from tests.documents.text_samples import CATALOG, LETTER, PAGE, SUBTITLES
from webapp.translation.results import Options

SAMPLES = {"a.txt": LETTER, "a.html": PAGE, "a.srt": SUBTITLES, "a.po": CATALOG}
ENCODINGS = [
    (b"", "utf-8"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (b"", "windows-1252"),
]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("name", SAMPLES)
def test_any_encoding_gives_utf8_with_the_same_line_ends(name, line_end):
    expected = rewritten(name, SAMPLES[name].encode(), shout).decode().replace("\n", line_end)
    assert "é" in expected
    for mark, encoding in ENCODINGS:
        data = mark + SAMPLES[name].replace("\n", line_end).encode(encoding)
        assert rewritten(name.upper(), data, shout) == expected.encode()


def test_real_model_translates_plain_text_as_the_api_does(translator):
    letter = LETTER.replace("\n", "\r\n")
    result = translated(translator, "a.txt", letter.encode("windows-1252")).decode()
    assert result == translator.translate([letter], Options("en", "fr"))[0].text
    assert "amis" in result.lower()
    assert [line[:4] for line in result.split("\r\n")[1:]] == ["", "  - ", "  - ", "", "Merc", ""]


def test_real_model_translates_a_page(translator):
    result = translated(translator, "a.html", PAGE.encode("windows-1252")).decode()
    page, original = BeautifulSoup(result, "html.parser"), BeautifulSoup(PAGE, "html.parser")
    assert [tag.name for tag in page.find_all()] == [tag.name for tag in original.find_all()]
    assert (page.html["lang"], page.meta["content"]) == ("fr", "text/html; charset=utf-8")
    assert "bureau" in page.title.text
    assert page.b.text == "rouge"
    assert "livre" in page.a.text
    assert page.a["href"] == original.a["href"]
    assert "jardin" in page.img["alt"].lower()
    assert (page.pre, page.script, page.style) == (original.pre, original.script, original.style)


def test_identity_changes_nothing_but_the_declarations():
    assert translated(IDENTITY, "a.txt", LETTER.encode()).decode() == LETTER
    expected = PAGE.replace("en-GB", "fr").replace("windows-1252", "utf-8")
    assert translated(IDENTITY, "a.html", PAGE.encode()).decode() == expected


META = '<meta charset="utf-8"/>'


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("<p>Hi", f'<html lang="fr">{META}<p>Hi'),
        ("<!doctype html><p>Hi", f'<!doctype html><html lang="fr">{META}<p>Hi'),
        ("<HTML><HEAD></HEAD>Hi", f'<html lang="fr"><HEAD>{META}</HEAD>Hi'),
        ("<html dir=ltr><meta charset=latin1>", '<html dir="ltr" lang="fr"><meta charset="utf-8">'),
        ("<![<![>Hi", f'<html lang="fr">{META}<![<![>Hi'),
        ("<!-- <html> -->\n<html>Hi", f'<!-- <html> -->\n<html lang="fr">{META}Hi'),
        (
            '<?xml version="1.0" encoding="ISO-8859-1"?><html xml:lang="en">Hi',
            f'<?xml version="1.0" encoding="UTF-8"?><html xml:lang="fr" lang="fr">{META}Hi',
        ),
        (
            "<html><body lang=EN-US><i lang=de>Ja</i><q translate=no><b lang=en>Yes</b></q>",
            f'<html lang="fr">{META}<body lang="fr"><i lang=de>Ja</i>'
            "<q translate=no><b lang=en>Yes</b></q>",
        ),
    ],
)
def test_page_declares_its_language_and_encoding(page, expected):
    assert rewritten("a.htm", page.encode(), str).decode() == expected


def test_embedded_pictures_do_not_count_as_characters():
    page = f'<img src="data:image/png;base64,{"A" * 1_100_000}">Hello'
    assert opened("a.html", page.encode()).passages == [page]
