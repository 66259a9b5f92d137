"""The glossary editor."""

import csv

import pytest
from playwright.sync_api import expect

TRICKY = [
    ["=1+1", "@SUM(A1)"],
    ["+33", "-moins"],
    ["'em", 'dit "oui", puis; non'],
    ["__proto__", "<b>été</b>"],
]


def open_glossary(user):
    user.page.locator("#glossary-open").click()


def rows(user):
    cells = user.page.locator("#glossary-terms input").evaluate_all(
        "(all) => all.map((i) => i.value)"
    )
    return [row for row in map(list, zip(cells[::2], cells[1::2], strict=True)) if any(row)]


def import_file(user, data):
    with user.page.expect_file_chooser() as chooser:
        user.button("Import CSV").click()
    chooser.value.set_files({"name": "terms.csv", "mimeType": "text/csv", "buffer": data})


def test_terms_are_kept_by_pair_and_sent_with_the_text(wired):
    wired.type_terms(
        ["tenant", "locataire"], ["lease", "bail"], ["Tenant ", "preneur"], ["half", ""]
    )
    expect(wired.page.get_by_role("dialog")).to_contain_text("“Tenant” is listed twice")
    wired.page.reload()
    wired.enter("The tenant.")
    assert wired.call(0).fields["glossary"] == {"Tenant": "preneur", "lease": "bail"}

    open_glossary(wired)
    wired.button("Remove this term").nth(1).click()
    wired.page.keyboard.press("Escape")
    assert wired.call(1).fields["glossary"] == {"Tenant": "preneur"}

    wired.page.locator("#pair").select_option("en-es")
    assert wired.call(2).fields["glossary"] == {}


def test_an_export_is_safe_in_a_spreadsheet_and_imports_unchanged(visit, echo, user):
    user.type_terms(*TRICKY)
    with user.page.expect_download() as download:
        user.button("Export CSV").click()
    assert download.value.suggested_filename == "glossary.en-fr.csv"
    data = download.value.path().read_bytes()
    header, *exported = csv.reader(data.decode("utf-8-sig").splitlines())
    assert header == ["en", "fr"]
    assert len(exported) == len(TRICKY)
    assert not [cell for row in exported for cell in row if cell[0] in "=+-@"]

    colleague = visit(f"{echo}/")
    open_glossary(colleague)
    import_file(colleague, data)
    expect(colleague.page.get_by_role("dialog")).to_contain_text("4 terms imported.")
    assert rows(colleague) == TRICKY


@pytest.mark.parametrize(
    "data",
    [
        "English;French\r\nsummer;été\r\n;\r\n".encode("cp1252"),
        "summer\tété\r\n".encode("utf-16"),
        "English,Spanish,French\nsummer,verano,été\n".encode(),
    ],
    ids=["french-excel", "unicode-text", "several-languages"],
)
def test_a_spreadsheets_file_is_added_to_the_terms(user, data):
    user.type_terms(["lease", "bail"])
    import_file(user, data)
    expect(user.page.get_by_role("dialog")).to_contain_text("1 term imported.")
    assert rows(user) == [["lease", "bail"], ["summer", "été"]]


def test_a_file_that_cannot_be_imported_changes_nothing(user):
    user.type_terms(["lease", "bail"])
    import_file(user, "".join(f"word{n},mot{n}\n" for n in range(1000)).encode())
    expect(user.page.get_by_role("dialog")).to_contain_text("at most 1,000 terms")
    assert rows(user) == [["lease", "bail"]]
