import io
import random
import zipfile

import pytest

from tests.documents import office_samples as sample
from tests.documents.office_samples import edited, zipped
from tests.documents.support import shout
from tests.documents.text_samples import CATALOG, PAGE, SUBTITLES
from webapp.documents.document import MEGABYTE, DocumentError, Limits, TooLargeError
from webapp.documents.formats import format_of, translated_name
from webapp.documents.job import DocumentJob

WORD = sample.paragraphs(sample.run("Hello"))
DECK = sample.presentation()
BODY = "word/document.xml"
COMPOUND = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(504)
ENCRYPTED = COMPOUND + "EncryptedPackage".encode("utf-16-le")


def replaced(name, old, new):
    return edited(WORD, name, lambda content: content.replace(old, new))


def with_directory_entry(**changes):
    output = io.BytesIO(WORD)
    with zipfile.ZipFile(output, "a") as archive:
        archive.writestr("word/media/a.bin", bytes(1000), zipfile.ZIP_DEFLATED)
        for name, value in changes.items():
            setattr(archive.filelist[-1], name, value)
    return output.getvalue()


STRICT = b"purl.oclc.org/ooxml/officeDocument"
CASES = [
    ("a.pdf", b"%PDF-1.7", r"\.pdf files are not supported \(the formats are \.docx, "),
    ("a.DOC", COMPOUND, r"save it as \.docx"),
    ("README", b"Hello", "no extension"),
    ("a.docx", b"", "is empty"),
    ("a.txt", b"\xef\xbb\xbf", "no text"),
    ("a.txt", b" \r\n", "no text"),
    ("a.srt", b"\n", "no text"),
    ("a.docx", sample.paragraphs(sample.run("123")), "no text"),
    ("a.docx", ENCRYPTED, "password-protected"),
    ("a.pptx", ENCRYPTED, "password-protected"),
    ("a.docx", with_directory_entry(flag_bits=1), "password-protected"),
    ("a.docx", COMPOUND, "misnamed: it is an old Office file"),
    ("a.docx", b"%PDF-1.7", "misnamed: it is a PDF file, not a Word document"),
    ("a.docx", DECK, "misnamed: it is a PowerPoint presentation"),
    ("a.pptx", WORD, "misnamed: it is a Word document"),
    ("a.docx", zipped({"xl/workbook.xml": "<a/>"}), "misnamed: it is an Excel workbook"),
    ("a.docx", b"Hello", "misnamed or damaged"),
    ("a.docx", replaced("[Content_Types].xml", b"document.main", b"template.main"), "template"),
    ("a.txt", WORD, "misnamed: it is a Word document"),
    ("a.html", b"\x89PNG\r\n", "misnamed: it is a picture"),
    ("a.txt", bytes(range(256)), "not text"),
    ("a.txt", b"caf\xe9 \x81 x", "unknown encoding"),
    ("a.txt", "".encode("utf-16"), "no text"),
    ("a.srt", b"WEBVTT\n\n", "misnamed: it is WebVTT"),
    ("a.srt", b"Hello", "not SubRip subtitles"),
    ("a.srt", b"1" * 100_000, "30 digits"),
    ("a.po", b"<html>", "not a gettext catalogue"),
    ("a.po", b'msgid "a"\n', "damaged"),
    ("a.docx", WORD[:-200], "damaged"),
    ("a.pptx", DECK[:5000] + bytes(50) + DECK[5050:], "damaged"),
    ("a.docx", replaced(BODY, b"</w:body>", b""), "damaged"),
    ("a.docx", with_directory_entry(file_size=10), "damaged"),
    (
        "a.docx",
        replaced("_rels/.rels", b"schemas.openxmlformats.org/officeDocument/2006", STRICT),
        "Strict Open XML",
    ),
]


@pytest.mark.parametrize(("name", "data", "cause"), CASES, ids=[case[2] for case in CASES])
def test_refusal_names_the_cause(name, data, cause):
    with pytest.raises(DocumentError, match=cause):
        DocumentJob(name, data, "fr", Limits())


@pytest.mark.parametrize(
    ("name", "data", "limit"),
    [
        ("a.txt", lambda: bytes(20 * MEGABYTE + 1), "20 MB"),
        ("a.docx", lambda: with_directory_entry(file_size=200 * MEGABYTE), "200 MB"),
        ("a.docx", lambda: replaced(BODY, b"Hello", b"a" * 1_000_001), "1,000,000 characters"),
        *[
            (name, lambda: b"a" * 1_000_001, "1,000,000 characters")
            for name in ("a.txt", "a.html", "a.srt", "a.po")
        ],
    ],
)
def test_default_limits(name, data, limit):
    with pytest.raises(TooLargeError, match=f"over the limit of {limit}"):
        DocumentJob(name, data(), "fr", Limits())


def test_limit_itself_is_allowed():
    assert DocumentJob("a.docx", WORD, "fr", Limits(len(WORD), characters=5)).text == "Hello"


def test_formatting_that_would_multiply_is_refused():
    data = sample.paragraphs(sample.raw_run("<w:t>a</w:t><w:tab/>" * 4000, "<w:b/>" * 4000))
    with pytest.raises(TooLargeError, match="200 MB"):
        DocumentJob("a.docx", data, "fr", Limits())


def test_endless_empty_elements_are_refused():
    data = replaced(BODY, b"<w:body>", b"<w:body>" + b"<w:p/>" * 100_000)
    with pytest.raises(TooLargeError, match="XML elements"):
        DocumentJob("a.docx", data, "fr", Limits(characters=1000))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize(
    ("name", "data", "member"),
    [("a.docx", WORD, BODY), ("a.pptx", DECK, "ppt/slides/slide1.xml")],
    ids=["docx", "pptx"],
)
def test_entities_are_refused(tmp_path, name, data, member, encoding):
    outside = tmp_path / "outside.txt"
    outside.write_text("private")

    def add_entities(content):
        root = content.decode().partition("?>")[2].replace("Hello", "&a;&b;")
        doctype = f'<!DOCTYPE d [<!ENTITY a SYSTEM "{outside.as_uri()}"><!ENTITY b "many">]>'
        return (doctype + root).encode(encoding)

    with pytest.raises(DocumentError, match="entities"):
        DocumentJob(name, edited(data, member, add_entities), "fr", Limits())


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.srt", SUBTITLES), ("a.po", CATALOG), ("a.html", PAGE)],
    ids=lambda v: v[:6],
)
def test_mangled_text_file_is_translated_or_refused(name, text):
    chance, saved = random.Random(0), 0
    for _ in range(300):
        start, other = chance.randrange(len(text)), chance.randrange(len(text))
        mangled = text[:start] + text[other : other + 9] + text[start + chance.randrange(30) :]
        try:
            document = format_of(name).open(mangled.encode(), "fr", Limits())
        except DocumentError:
            continue
        saved += bool(document.save(list(map(shout, document.passages)), "en"))
    assert saved > 20


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("report.docx", "report.fr.docx"),
        ("Résumé v1.2.DOCX", "Résumé v1.2.fr.DOCX"),
        ("film.en.srt", "film.fr.srt"),
        ("messages.pot", "messages.fr.po"),
    ],
)
def test_translated_name(name, expected):
    assert translated_name(name, "en", "fr") == expected
