"""Translating files from the page."""

import base64

import docx
from playwright.sync_api import expect

from tests.support.nginx import run_nginx


def choose(user, name, data):
    with user.page.expect_file_chooser() as chooser:
        user.button("Translate a file").click()
    chooser.value.set_files({"name": name, "mimeType": "application/octet-stream", "buffer": data})


def test_a_document_goes_up_and_comes_back_through_nginx(visit, server, tmp_path):
    document = docx.Document()
    document.add_heading("My family", 1)
    document.add_paragraph("My brother works in a hospital.")
    document.save(tmp_path / "original.docx")

    with run_nginx(server) as proxy:
        user = visit(f"{proxy.url}/")
        urls = []
        user.page.on("request", lambda request: urls.append(request.url))
        with user.page.expect_download() as download:
            choose(user, "Résumé.DOCX", (tmp_path / "original.docx").read_bytes())
        download.value.save_as(tmp_path / "translated.docx")

    assert [url for url in urls if "/static/" not in url] == [f"{proxy.url}/documents"]
    assert download.value.suggested_filename.lower() == "résumé.fr.docx"
    heading, paragraph = docx.Document(tmp_path / "translated.docx").paragraphs
    assert heading.style.name == "Heading 1"
    assert "famille" in heading.text
    assert "hôpital" in paragraph.text


def test_a_dropped_file_is_translated_with_the_pages_choices(user):
    user.page.locator("#pair").select_option("en-es")
    dragged = user.page.evaluate_handle("""() => {
      const transfer = new DataTransfer();
      transfer.items.add(new File(["Hello there."], "note.txt"));
      return transfer;
    }""")
    user.source.dispatch_event("dragover", {"dataTransfer": dragged})
    expect(user.page.get_by_text("Drop to translate")).to_be_visible()
    with user.page.expect_download() as download:
        user.source.dispatch_event("drop", {"dataTransfer": dragged})
    assert download.value.suggested_filename == "note.es.txt"
    assert download.value.path().read_text("utf-8-sig") == "Hola there."
    expect(user.page.get_by_text("Drop to translate")).to_be_hidden()


def test_progress_is_shown_and_cancelling_starts_the_next_file(wired):
    choose(wired, "first.txt", b"One.")
    choose(wired, "<b>second.txt", b"Two.")
    wired.call(0).send({"progress": 0.25})
    expect(wired.page.locator("#files progress").first).to_have_js_property("value", 0.25)
    assert len(wired.requests()) == 1

    wired.button("Cancel").first.click()
    assert wired.call(0).aborted
    wired.call(0).send(close=True)
    pieces = [{"data": base64.b64encode(piece).decode()} for piece in (b"\xff\x00", b"Deux")]
    end = {"done": True, "name": "<b>second.fr.txt", "untranslated": 2}
    with wired.page.expect_download() as download:
        wired.call(1).send(*pieces, end, close=True)
    assert download.value.path().read_bytes() == b"\xff\x00Deux"
    row = wired.page.locator("#files li")
    expect(row).to_contain_text("<b>second.fr.txt")
    expect(row).to_contain_text("2 sentences")
    expect(row.get_by_role("link", name="Download")).to_be_visible()


def test_a_file_that_would_be_refused_is_not_uploaded(wired, tmp_path):
    large = tmp_path / "large.txt"
    with large.open("wb") as file:
        file.truncate(20 * 1024 * 1024 + 1)
    choose(wired, "scan.pdf", b"%PDF")
    wired.page.locator("#file").set_input_files(large)
    expect(wired.page.locator("#files li")).to_contain_text([".docx .pptx", "limit of 20 MB"])
    assert wired.requests() == []


def test_the_servers_reason_for_refusing_is_shown(user):
    choose(user, "empty.docx", b"")
    expect(user.page.locator("#files [role=status]")).to_contain_text("empty")
