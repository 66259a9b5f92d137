import io
import re

import pptx

from tests.documents import office_samples as sample
from tests.documents.office_samples import members
from tests.documents.support import (
    IDENTITY,
    lines,
    local,
    outline,
    part,
    rewritten,
    shout,
    skeleton,
    translated,
)

DECK = sample.presentation()
PAGES = ("ppt/slides/slide1.xml", "ppt/slides/slide2.xml", "ppt/notesSlides/notesSlide1.xml")


def test_real_model_translates_shapes_groups_tables_and_notes(translator):
    result = translated(translator, "deck.pptx", DECK)

    first, second = pptx.Presentation(io.BytesIO(result)).slides
    assert "bureau" in first.shapes.title.text
    car, book, thanks = first.placeholders[1].text_frame.paragraphs
    assert "voiture rouge" in car.text
    assert [run.text for run in car.runs if run.font.bold] == ["rouge"]
    (link,) = [run for run in book.runs if run.hyperlink.address == sample.WEBSITE]
    assert "livre" in link.text
    assert "équipe" in thanks.text.split("\v")[1].lower()
    assert "fenêtre" in first.notes_slide.notes_text_frame.text
    _, table, group, *_ = second.shapes
    assert "Allemagne" in table.table.cell(1, 0).text
    assert table.table.cell(1, 1).text == "1,250.50"
    assert "porte" in group.shapes[0].shapes[0].text
    for name in PAGES:
        assert skeleton(part(result, name)) == skeleton(part(DECK, name))


def test_identity_changes_no_text_or_formatting():
    result = translated(IDENTITY, "deck.pptx", DECK)
    for name in PAGES:
        assert outline(part(result, name)) == outline(part(DECK, name))


def test_rebuilt_paragraphs_differ_only_in_their_words():
    result = rewritten("deck.pptx", DECK, shout)
    for name in PAGES:
        assert outline(part(result, name), str.upper) == outline(part(DECK, name), str.upper)
        assert not re.search("[a-z]", "".join(lines(part(result, name))))
    before, after = members(DECK), members(result)
    assert before.keys() == after.keys()
    assert {name for name in before if before[name] != after[name]} == set(PAGES)


def test_proofing_language_is_set_and_old_spelling_marks_go():
    root = part(rewritten("deck.pptx", DECK, shout, "es"), PAGES[0])
    runs = list(root.iter("{*}r"))
    assert {(local(r[0]), r[0].get("lang"), r[0].get("err")) for r in runs} == {
        ("rPr", "es-ES", None)
    }
