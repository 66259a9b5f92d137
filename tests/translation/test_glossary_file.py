import pytest

from tests.translation.doubles import Model, translator_for
from webapp.errors import EnfaceError
from webapp.translation.glossary_file import parse_glossary
from webapp.translation.results import Options

TERMS = {"tenant": "preneur", "buyer": "acquéreur"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        "tenant,preneur\nbuyer,acquéreur",
        "en;fr\r\ntenant;preneur\r\n;\r\nbuyer;acquéreur\r\n",
        "English\tFrench\rtenant\tpreneur\rbuyer\tacquéreur\r",
        'sep=;\n"tenant";"preneur"\n buyer ; acquéreur ;;\n',
        "Our terms, 2025\n\nSource term,Translation,Note\ntenant,preneur,legal\nbuyer,acquéreur,",
        "ID,Français,Spanish,English\n1,preneur,inquilino,tenant\n2,acquéreur,comprador,buyer",
        ",tenant,preneur\n,pending,\n,buyer,acquéreur\n,tenant,preneur",
        'tenant,preneur,"one note,\nof two lines"\nbuyer,acquéreur\n',
    ],
)
def test_files_as_spreadsheets_save_them(text, encoding):
    assert parse_glossary(text.encode(encoding), "en", "fr") == TERMS


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("", {}),
        ('5" nail\tclou de 5"\n"big\tgros', {'5" nail': 'clou de 5"', '"big': "gros"}),
        (
            "one, two;un, deux\nyes, sir;oui, monsieur",
            {"one, two": "un, deux", "yes, sir": "oui, monsieur"},
        ),
        ("en,fr\n'=sum,'=somme\n''tis,c'est", {"=sum": "=somme", "'tis": "c'est"}),
        ("English,anglais\nSpanish,espagnol", {"English": "anglais", "Spanish": "espagnol"}),
        (
            "dog,chien\nsource,source\nterm,terme",
            {"dog": "chien", "source": "source", "term": "terme"},
        ),
        ("term loan,prêt à terme\nword,mot", {"term loan": "prêt à terme", "word": "mot"}),
        ("log in to,se connecter\nit is,es ist", {"log in to": "se connecter", "it is": "es ist"}),
    ],
)
def test_terms_are_not_taken_for_headings_or_delimiters(text, terms):
    assert parse_glossary(text.encode(), "en", "fr") == terms


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"tenant\nbuyer\n", "two columns"),
        (b"PK\3\4\0\0", "CSV or TSV"),
        (b"a,b\ntenant,preneur\nTenant,locataire\n", "rows 2 and 3"),
        (b'a,b\ntenant,"preneur\nbuyer,acheteur\n', "stray quotation mark"),
        (b"en,es\ntenant,inquilino\n", "language fr"),
    ],
)
def test_a_file_that_cannot_be_understood_is_refused_with_the_cause(data, cause):
    with pytest.raises(EnfaceError, match=cause):
        parse_glossary(data, "en", "fr")


def test_a_site_glossary_serves_its_pair_yields_to_the_request_and_is_read_again(tmp_path):
    path = tmp_path / "en-fr.TSV"
    path.write_text("tenant\tpreneur\n")
    translator = translator_for(Model(), glossary_folder=tmp_path)

    def translate(target, **options):
        return translator.translate(["tenant"], Options("en", target, **options))[0].text

    assert (translate("fr"), translate("es")) == ("preneur", "tenanto")
    assert translate("fr", glossary={"Tenant": "occupant"}) == "occupant"
    path.write_text("tenant\tlocataire\n")
    assert translate("fr") == "locataire"


def test_a_wrong_site_glossary_is_named_at_start_up(tmp_path):
    (tmp_path / "en-fr.csv").write_text("tenant\n")
    with pytest.raises(EnfaceError, match=r"en-fr\.csv"):
        translator_for(Model(), glossary_folder=tmp_path)
