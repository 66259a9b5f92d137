import io
from pathlib import Path

import docx
import pytest
from click.testing import CliRunner

from tests.documents import office_samples as sample
from tests.support.echo import EchoEngine
from webapp import create_app
from webapp.cli import main, translating
from webapp.translation.translator import Translator


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(translating, "open_translator", lambda settings: Translator(EchoEngine()))


def translate(*arguments, stdin=None, to="fr"):
    return CliRunner().invoke(main, ["translate", "--to", to, *arguments], input=stdin)


def files(**contents):
    for name, content in contents.items():
        Path(name.replace("_", ".")).write_bytes(content)


@pytest.mark.parametrize("fields", [{}, {"formality": "informal"}, {"format": "html"}])
def test_real_model_gives_what_the_api_gives(translator, monkeypatch, fields):
    monkeypatch.setattr(translating, "open_translator", lambda settings: translator)
    monkeypatch.setattr(translator.engine, "close", lambda: None)
    text = "Do you like the <b>red</b> car?\r\n\r\n  Thank you."
    flags = [f"--{name}={value}" for name, value in fields.items()]
    printed = translate(*flags, stdin=text.encode()).stdout_bytes.decode()
    assert "voiture" in printed

    client = create_app(translator=translator).test_client()
    reply = client.post("/translate", json={"q": text, "source": "en", "target": "fr"} | fields)
    assert printed == reply.json["translatedText"]


@pytest.mark.parametrize(
    "text",
    [
        "Hello",
        "Hello.",
        "Hello, it costs 3.50",
        "Hello from example.com",
        "Hello and/or " * 999,
        "",
    ],
    ids=range(6),
)
def test_argument_is_text(text):
    expected = text.replace("Hello", "Bonjour").replace("and", "et")
    assert translate(text).stdout == expected + "\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "windows-1252"])
def test_standard_input_keeps_its_line_ends(encoding):
    result = translate(stdin="Hello café\r\n\r\n\tHello\rHello".encode(encoding), to="ES-mx")
    assert result.stdout_bytes == "Hola café\r\n\r\n\tHola\rHola".encode()


@pytest.mark.parametrize(
    "name",
    ["reprot.docx", "report.dcox", "My report.docx", "My report.dcox", "docs/report", "a.PO"],
)
def test_mistyped_name_is_not_translated_as_text(name):
    result = translate(name)
    assert (result.exit_code, result.stdout) == (2, "")
    assert f"there is no file {name!r}" in result.stderr
    assert translate("--text", name).exit_code == 0


def test_glossary_file():
    files(terms_csv="en;es;fr\r\ntenant;inquilino;preneur à bail\r\n".encode("windows-1252"))
    assert translate("--glossary", "terms.csv", "Hello tenant").stdout == "Bonjour preneur à bail\n"


GERMAN = "Wir haben gestern ein rotes Auto gekauft, weil das alte nicht mehr gefahren ist."


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--to", "xx", "Hello"], "'xx' is not a language here"),
        (["--model", "none", "Hello"], "none"),
        ([GERMAN], "seems to be in German"),
        (["Hello", "world"], "--text"),
        (["a.txt", "c.txt"], "there is no file 'c.txt'"),
        (["a.txt", "b.txt", "-o", "out.txt"], "folder"),
        (["a.txt", "-o", "missing/out.txt"], "cannot be written"),
        (["a.txt", "--format", "html"], "--format is for text"),
        (["./"], "is a folder"),
    ],
)
def test_mistake_is_named(arguments, cause):
    files(a_txt=b"Hello", b_txt=b"Hello")
    result = translate(*arguments)
    assert (result.exit_code > 0, result.stdout) == (True, "")
    assert cause in result.stderr


def test_file_is_written_beside_the_original():
    Path("in").mkdir()
    Path("in/été.DOCX").write_bytes(sample.paragraphs(sample.run("Hello")))
    written = Path(translate("in/été.DOCX").stdout.strip())
    assert written == Path("in/été.fr.DOCX")
    assert docx.Document(io.BytesIO(written.read_bytes())).paragraphs[0].text == "Bonjour"


@pytest.mark.parametrize(
    "arguments", [["a.txt"], ["a.txt", "-o", "a.fr.txt"], ["Hello", "-o", "a.fr.txt"]]
)
def test_nothing_is_overwritten_unless_asked(arguments):
    files(a_txt=b"Hello\n", a_fr_txt=b"Mine")
    result = translate(*arguments)
    assert (result.exit_code, Path("a.fr.txt").read_bytes()) == (1, b"Mine")
    assert "a.fr.txt exists" in result.stderr
    assert translate(*arguments, "--overwrite").exit_code == 0
    assert Path("a.fr.txt").read_bytes() == b"Bonjour\n"


def test_output_may_be_standard_output():
    files(a_txt=b"Hello\r\n")
    assert translate("a.txt", "-o", "-").stdout_bytes == b"Bonjour\r\n"


def test_bad_files_do_not_stop_the_others():
    files(a_txt=b"Hello", b_docx=b"Hello", c_html=b"<div>" * 201, d_txt=b"Hello")
    result = translate("a.txt", "b.docx", "c.html", "d.txt", "-o", "out/")
    assert result.exit_code == 1
    assert "b.docx: the file is misnamed" in result.stderr
    assert "c.html: the HTML is nested" in result.stderr
    assert sorted(path.name for path in Path("out").iterdir()) == ["a.fr.txt", "d.fr.txt"]


def test_one_translation_never_replaces_another():
    files(a_txt=b"Hello one", a_en_txt=b"Hello two")
    assert translate("a.txt", "a.en.txt", "--overwrite").exit_code == 1
    assert Path("a.fr.txt").read_bytes() == b"Bonjour one"
