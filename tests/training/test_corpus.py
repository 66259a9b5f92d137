import gzip
import io
import zipfile

import pytest

from webapp.errors import EnfaceError
from webapp.training.corpus import Pair, corpus_files, read_corpus

PAIRS = [
    Pair(
        "Thank you for your order, which left our warehouse today.",
        "Merci pour votre commande, qui a quitté notre entrepôt aujourd'hui.",
    ),
    Pair(
        'Press "Start" and wait for the green light.',
        "Appuyez sur « Démarrer » et attendez le voyant vert.",
    ),
    Pair(
        "The meeting is on Monday; please bring the report.",
        "La réunion a lieu lundi ; merci d'apporter le rapport.",
    ),
]
CREDIT = "CC-BY 2.0 (France) Attribution: tatoeba.org #1 & #2"
TSV = "".join(f"{source}\t{target}\n" for source, target in PAIRS)


def table(rows, delimiter=",", end="\n"):
    def cell(text):
        return '"{}"'.format(text.replace('"', '""')) if {delimiter, '"'} & set(text) else text

    return "".join(delimiter.join(map(cell, row)) + end for row in rows)


def zipped(**files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return data.getvalue()


def tmx(pairs, source="en-US", target="FR_ca"):
    units = "".join(
        f'<tu><tuv xml:lang="{target}"><seg>{pair.target}</seg></tuv>'
        f'<tuv xml:lang="{source}"><seg><bpt i="1">&lt;b></bpt>{pair.source}<ept i="1"/></seg>'
        "</tuv></tu>"
        for pair in pairs
    )
    return f'<?xml version="1.0" encoding="UTF-16"?>\n<tmx version="1.4"><body>{units}</body></tmx>'


def read(tmp_path, data):
    path = tmp_path / "pairs"
    path.write_bytes(data.encode() if isinstance(data, str) else data)
    return read_corpus(path, "en", "fr")


SAVED = {
    "tsv": TSV,
    "tsv from a spreadsheet": table(PAIRS, "\t", "\r\n").encode("utf-16"),
    "gzip": gzip.compress(TSV.encode()),
    "manythings": zipped(**{"_about.txt": "About", "fra.txt": TSV.replace("\n", f"\t{CREDIT}\n")}),
    "csv": table(PAIRS),
    "header and mark": table([("en-US", "fr-FR"), *PAIRS], end="\r\n").encode("utf-8-sig"),
    "semicolons in 1252": table([("Anglais", "Français"), *PAIRS], ";").encode("cp1252"),
    "blank rows": table([("", ""), PAIRS[0], (), ("", ""), *PAIRS[1:]]),
    "title above the header": table([("Our memory", ""), (), ("English", "French"), *PAIRS]),
    "roles as header": table([("Source", "Target"), *PAIRS]),
    "roles with languages": table([("Target (fr-CA)", "Source (en)"), *(p[::-1] for p in PAIRS)]),
    "roles in French": table([("Source", "Traduction"), *PAIRS]),
    "columns swapped": table([pair[::-1] for pair in PAIRS]),
    "more columns": table(
        [("id", "French (Canada)", "source_en"), *(("7", *p[::-1]) for p in PAIRS)]
    ),
    "tmx": tmx(PAIRS).encode("utf-16"),
}


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_gives_the_same_pairs(tmp_path, name):
    corpus = read(tmp_path, SAVED[name])
    assert corpus.pairs == PAIRS
    assert not corpus.skipped


def test_quotes_in_plain_tsv_are_text(tmp_path):
    spoken = [Pair('"Ready?" "Yes."', "« Prêt ? » « Oui. »"), Pair('"Wait, he said.', '"Attends.')]
    text = "".join(f"{source}\t{target}\n" for source, target in spoken) + TSV
    assert read(tmp_path, text).pairs == spoken + PAIRS


def test_skipped_rows_are_counted_by_reason(tmp_path):
    rows = "en,fr\nHello,Bonjour\nAlone,\nLonely\n,Seul\nYes, please,Oui\n"
    corpus = read(tmp_path, rows)
    assert corpus.pairs == [Pair("Hello", "Bonjour")]
    assert corpus.skipped == {
        "has no fr text": 2,
        "has no en text": 1,
        "has more columns than the other rows": 1,
    }


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("\n\n", "empty"),
        ("one\ntwo\n", "one column"),
        ("cat,chat\n", "cannot tell which column is en and which is fr"),
        (table([(source, source) for source, _ in PAIRS]), "they look like: en, en"),
        (b"caf\xe9 \x81 x,y\n", "unknown encoding"),
        (TSV.replace('"', "”").encode() + b"caf\xe9\tcaf\xe9\n", "unknown encoding"),
        ("en,fr\n", "no row has both"),
        (tmx(PAIRS, target="de"), "its languages are: de, en"),
        (tmx(PAIRS)[:-9], "not well-formed"),
        ('<!DOCTYPE tmx [<!ENTITY a "b">]><tmx/>', "entities"),
        (gzip.compress(TSV.encode())[:-20], "cannot read"),
        (zipped(a=TSV, b=TSV), "this holds 2"),
        (zipped(**{"[Content_Types].xml": ""}), "save it as CSV"),
    ],
    ids=lambda value: value if len(value) < 30 and isinstance(value, str) else "",
)
def test_an_unusable_file_gets_its_cause(tmp_path, data, message):
    with pytest.raises(EnfaceError, match=message):
        read(tmp_path, data)


def test_headings_may_be_in_the_pairs_own_languages(tmp_path):
    (tmp_path / "pairs").write_text("Deutsch;Englisch\nKatze;cat\n", "utf-8")
    assert read_corpus(tmp_path / "pairs", "en", "de").pairs == [Pair("cat", "Katze")]


def test_a_corpus_is_never_dropped_for_another_of_its_name(tmp_path):
    first, second = tmp_path / "mail.2024.tsv", tmp_path / "mail.2025.tsv"
    first.touch()
    assert corpus_files([tmp_path, first]) == {"mail": first}
    second.touch()
    with pytest.raises(EnfaceError, match="both named mail"):
        corpus_files([tmp_path])


def test_one_stray_tab_does_not_hide_which_column_is_which(tmp_path):
    corpus = read(
        tmp_path, TSV + "Wait for the green light\tbefore you open the door.\tAttendez.\n"
    )
    assert corpus.pairs == PAIRS
    assert corpus.skipped == {"has more columns than the other rows": 1}
