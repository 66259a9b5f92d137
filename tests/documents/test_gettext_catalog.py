import difflib

import polib
import pytest

from tests.documents.support import IDENTITY, opened, rewritten, shout, translated
from tests.documents.text_samples import CATALOG
from webapp.documents.document import DocumentError


def filled(text, target="fr"):
    return polib.pofile(rewritten("a.po", text.encode(), shout, target).decode())


def with_header(**fields):
    lines = "".join(f'"{name.replace("_", "-")}: {value}\\n"\n' for name, value in fields.items())
    return f'msgid ""\nmsgstr ""\n{lines}\n'


PLURAL = 'msgid "one"\nmsgid_plural "many"\nmsgstr[0] "{}"\nmsgstr[1] ""\n'


def test_real_model_fills_empty_entries(translator):
    catalog = polib.pofile(translated(translator, "a.pot", CATALOG.encode()).decode())
    greeting, basket, books, door, old = catalog
    assert greeting.msgstr.startswith("Bon")
    assert greeting.msgstr.count("%(name)s") == 1
    assert greeting.flags == ["fuzzy", "python-format"]
    assert (basket.msgstr, basket.fuzzy) == ("Mon panier à moi", False)
    one, many = books.msgstr_plural.values()
    assert ("%d" in one, "livre" in one, "livres" in one) == (True, True, False)
    assert ("%d" in many, "livres" in many, books.fuzzy) == (True, True, True)
    assert (door.msgstr[:8], door.msgstr[-1], door.fuzzy) == ("La porte", "\n", True)
    assert (old.obsolete, old.msgstr) == (True, "Vieux")
    assert catalog.metadata["Language"] == "fr"


def test_identity_touches_only_the_header_the_flags_and_the_empty_lines():
    result = translated(IDENTITY, "a.po", CATALOG.encode()).decode()
    changes = difflib.ndiff(CATALOG.splitlines(), result.splitlines())
    assert [line[2:] for line in changes if line.startswith("+")] == [
        '"Language: fr\\n"',
        '"Content-Type: text/plain; charset=UTF-8\\n"',
        '"Plural-Forms: nplurals=2; plural=(n > 1);\\n"',
        "#, fuzzy, python-format",
        'msgstr "Good morning, %(name)s!"',
        "#, fuzzy, c-format",
        'msgstr[0] "You have %d new book."',
        'msgstr[1] "You have %d new books."',
        "#, fuzzy",
        'msgstr "The door is open.\\n"',
    ]
    assert result.count("\n") == CATALOG.count("\n") + 1
    assert translated(IDENTITY, "a.po", result.encode()).decode() == result


def test_missing_header_is_added():
    catalog = filled('msgid "say \\"hi\\"\\n\\tnow"\nmsgstr ""', "es")
    assert catalog.metadata["Plural-Forms"] == "nplurals=2; plural=(n != 1);"
    assert [(entry.msgstr, entry.fuzzy) for entry in catalog] == [('SAY "HI"\n\tNOW', True)]


def test_own_region_and_plural_rule_are_kept():
    rule = "nplurals=3; plural=n<2 ? 0 : n%1000000 ? 2 : 1;"
    catalog = filled(with_header(Language="fr_CA", Plural_Forms=rule) + PLURAL.format("un"))
    assert (catalog.metadata["Language"], catalog.metadata["Plural-Forms"]) == ("fr_CA", rule)
    assert catalog[0].msgstr_plural == {0: "un", 1: "MANY", 2: "MANY"}


def test_flags_of_an_obsolete_entry_are_not_taken_for_the_next_one():
    old = '#, c-format\n#~ msgid "a"\n#~ msgstr "b"\n\n'
    catalog = filled(f'{with_header()}{old}msgid "new"\nmsgstr ""\n')
    assert [entry.flags for entry in catalog] == [["c-format"], ["fuzzy"]]


def test_languages_are_not_mixed():
    text = with_header(Language="de") + 'msgid "yes"\nmsgstr "ja"\n'
    with pytest.raises(DocumentError, match="another language"):
        opened("a.po", text.encode())


def test_syntax_error_names_its_line():
    with pytest.raises(DocumentError, match=r"syntax error at line 3$"):
        opened("a.po", b'msgid "a"\nmsgstr ""\nmsgsrt "secret"\n')


@pytest.mark.parametrize("separator", ["\u2028", "\u2029", "\x85"])
def test_only_a_line_feed_ends_a_line(separator):
    text = f'msgid "one{separator}two"\nmsgstr ""\n'
    assert f'msgstr "ONE{separator}TWO"' in rewritten("a.po", text.encode(), shout).decode()


def test_content_is_never_taken_for_a_path(tmp_path):
    other = tmp_path / "other.po"
    other.write_text(CATALOG, encoding="utf-8")
    with pytest.raises(DocumentError, match="syntax error at line 1"):
        opened("a.po", bytes(other))


@pytest.mark.parametrize(
    ("source", "passage", "translation", "expected"),
    [
        ("&File", "File", "Fichier", "&Fichier"),
        ("E&xit", "Exit", "Quitter", "&Quitter"),
        ("_Save %s", "Save %s", "%s : enregistrer", "%s : enregi_strer"),
        ("Save &As...", "Save As...", "Guardar como...", "Gu&ardar como..."),
        *[
            (s, s, "x", "x")
            for s in ("R&D", "Tea & milk", "A &amp; B", "Set user_name", "?a=1&b=2")
        ],
    ],
)
def test_access_keys(source, passage, translation, expected):
    document = opened("a.po", f'msgid "{source}"\nmsgstr ""\n'.encode())
    assert document.passages == [passage]
    assert polib.pofile(document.save([translation], "en").decode())[0].msgstr == expected


@pytest.mark.parametrize(
    ("with_one", "expected"),
    [("1 livre de %2$s", "%1$d livre de %2$s"), ("Un livre de %2$s", "%1$d livres de %2$s")],
)
def test_singular_agrees_with_one_but_never_loses_its_placeholder(with_one, expected):
    text = 'msgid "%1$d book by %2$s"\nmsgid_plural "%1$d books"\nmsgstr[0] ""\nmsgstr[1] "x"\n'
    document = opened("a.po", text.encode())
    assert document.passages == ["%1$d book by %2$s", "1 book by %2$s"]
    result = document.save(["%1$d livres de %2$s", with_one], "en")
    assert polib.pofile(result.decode())[0].msgstr_plural == {0: expected, 1: "x"}
