import io
import re

import docx
import pytest
from docx.oxml.ns import qn
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.documents import office_samples as sample
from tests.documents.office_samples import BOLD, field, field_mark, field_start, members, run
from tests.documents.support import (
    IDENTITY,
    has,
    lines,
    local,
    opened,
    outline,
    part,
    rewritten,
    shout,
    skeleton,
    text_where,
    translated,
)

REPORT = sample.report()
BODY = "word/document.xml"
STORIES = (BODY, "word/header1.xml", "word/footer1.xml", "word/footnotes.xml")


def body(content, translation):
    return part(rewritten("a.docx", sample.paragraphs(content), [translation]), BODY)


def order(root):
    """The first paragraph's leaves: text as itself, and all else by name."""
    leaves = (e for e in next(root.iter("{*}p")).iter() if not len(e))
    return [
        e.text if local(e) == "t" else e.get(qn("w:fldCharType"), local(e))
        for e in leaves
        if local(e.getparent()) != "rPr"
    ]


def test_real_model_translates_every_story_and_formatting_follows(translator):
    result = translated(translator, "report.docx", REPORT)

    root = part(result, BODY)
    text = "\n".join(lines(root)).lower()
    for word in ("voiture rouge", "résultats", "fenêtre", "allemagne", "jardin", "merci"):
        assert word in text
    assert text.count("porte") == 2
    assert "black water" in text
    assert "1,250.50" in text
    assert "rapport" in lines(part(result, "word/header1.xml"))[0].lower()
    assert "This" not in lines(part(result, "word/footer1.xml"))[0]
    assert "prix" in lines(part(result, "word/footnotes.xml"))[0]

    assert text_where(root, has("{*}rPr/{*}b")) == ["rouge"]
    assert "enfants" in text_where(root, has("{*}rPr/{*}i"))[0]
    links = text_where(root, has("{*}rPr/{*}u"))
    assert ["livre" in links[0], "équipe" in links[1]] == [True, True]
    document = docx.Document(io.BytesIO(result))
    (link,) = [link for p in document.paragraphs for link in p.hyperlinks if link.address]
    assert (link.address, link.text.strip()) == (sample.WEBSITE, links[0])
    for name in STORIES:
        assert skeleton(part(result, name)) == skeleton(part(REPORT, name))


def test_identity_changes_no_text_or_formatting():
    result = translated(IDENTITY, "report.docx", REPORT)
    for name in STORIES:
        assert outline(part(result, name)) == outline(part(REPORT, name))


def test_rebuilt_paragraphs_differ_only_in_their_words():
    result = rewritten("report.docx", REPORT, shout)
    for name in STORIES:
        assert outline(part(result, name), str.upper) == outline(part(REPORT, name), str.upper)
        assert not re.search("[a-z]", "".join(lines(part(result, name))).replace("Black Water", ""))


def test_all_other_parts_keep_their_bytes():
    before, after = members(REPORT), members(rewritten("report.docx", REPORT, shout))
    assert before.keys() == after.keys()
    assert {name for name in before if before[name] != after[name]} == set(STORIES)


def test_runs_that_look_alike_are_one_stretch():
    content = run("Hel", BOLD) + run("lo", BOLD + '<w:lang w:val="en-GB"/>') + run(" my dear world")
    document = opened("a.docx", sample.paragraphs(content))
    assert document.passages == ['<span id="1">Hello</span> my dear world']


@pytest.mark.parametrize(("target", "tag"), [("fr", "fr-FR"), ("es", "es-ES"), ("zz", "zz")])
def test_proofing_language_is_set_in_schema_order(target, tag):
    change = f'<w:rPrChange w:id="1" {sample.CHANGE}><w:rPr/></w:rPrChange>'
    data = sample.paragraphs(run("Plain ") + run("changed", BOLD + change))
    root = part(rewritten("a.docx", data, str, target), BODY)
    assert [e.get(qn("w:val")) for e in root.iter("{*}lang")] == [tag, tag]
    assert list(map(local, root.findall(".//{*}r/{*}rPr")[1])) == ["b", "lang", "rPrChange"]


def test_bookmark_and_link_field_move_with_their_words():
    content = sample.bookmark(1, "colour", run("red")) + run(" ")
    content += field('HYPERLINK "https://example.com"', run("car"))
    root = body(content, '<span id="2">voiture</span> <span id="1">rouge</span>')
    assert order(root) == [
        *["begin", "instrText", "separate", "voiture", "end", " "],
        *["bookmarkStart", "rouge", "bookmarkEnd"],
    ]


def test_deleted_word_stays_after_its_space():
    deleted = (
        f'<w:del w:id="1" {sample.CHANGE}>{sample.raw_run("<w:delText>a</w:delText>")}</w:del>'
    )
    root = body(run("Closed ") + deleted + run("today"), 'Fermé<span id="1"></span> ce jour')
    assert order(root) == ["Fermé ", "delText", "ce jour"]


def test_computed_field_over_several_paragraphs_is_left_alone():
    data = sample.paragraphs(
        run("See ") + field_start("BIBLIOGRAPHY") + run("First Book"),
        run("Second Book"),
        run("Third Book") + field_mark("end") + run(" and more"),
    )
    root = part(rewritten("a.docx", data, shout), BODY)
    assert lines(root) == ["SEE First Book", "Second Book", "Third Book AND MORE"]


def test_contents_entry_as_libreoffice_saves_it():
    entry = sample.raw_run("<w:t>Results</w:t><w:tab/><w:t>iv</w:t>")
    data = sample.paragraphs(field("PAGEREF a", entry), run("See ") + field("PAGEREF a", run("iv")))
    assert opened("a.docx", data).passages == [
        '<span id="2">Results<br id="1">iv</span>',
        'See <img id="1">',
    ]


def test_code_is_left_alone():
    code = '<w:rStyle w:val="VerbatimChar"/>'
    data = sample.paragraphs(
        run("Run ") + run("git ", code) + run("status", code) + run(" now"),
        '<w:pPr><w:pStyle w:val="SourceCode"/></w:pPr>' + run("make test"),
    )
    assert opened("a.docx", data).passages == ['Run <img id="1"> now']
    assert lines(part(rewritten("a.docx", data, shout), BODY)) == [
        "RUN git status NOW",
        "make test",
    ]


def test_field_and_text_in_a_single_run():
    code = '<w:fldChar w:fldCharType="begin"/><w:instrText>PAGE</w:instrText>'
    content = sample.raw_run(f'<w:t>Page</w:t>{code}<w:fldChar w:fldCharType="end"/>', BOLD)
    assert order(body(content, '<img id="1">e page')) == ["begin", "instrText", "end", "e page"]


def test_content_controls():
    def control(setting, text):
        binding = '<w:dataBinding w:xpath="/a" w:storeItemID="1"/>'
        return f"<w:sdt><w:sdtPr>{binding}{setting}</w:sdtPr><w:sdtContent>{run(text)}</w:sdtContent></w:sdt>"  # noqa: E501

    data = sample.paragraphs(control("<w:text/>", "Title") + control("<w:date/>", " May"))
    root = part(rewritten("a.docx", data, shout), BODY)
    assert lines(root) == ["TITLE May"]
    assert [list(map(local, e)) for e in root.iter("{*}sdtPr")] == [
        ["text"],
        ["dataBinding", "date"],
    ]


def test_hyphens_and_markup_characters_stay_text():
    content = sample.raw_run(
        "<w:t>e</w:t><w:noBreakHyphen/><w:t>mail &lt;b&gt; &amp;amp; trans</w:t>"
        "<w:softHyphen/><w:t>late</w:t>"
    )
    (passage,) = opened("a.docx", sample.paragraphs(content)).passages
    assert passage == "e\u2011mail &lt;b&gt; &amp;amp; translate"
    assert order(body(content, passage + "\x01!")) == [
        "e",
        "noBreakHyphen",
        "mail <b> &amp; translate!",
    ]


def test_a_heading_may_have_hundreds_of_bookmarks():
    content = run("Our results")
    for number in range(300):
        content = sample.bookmark(number, f"_Toc{number}", content)
    data = sample.paragraphs(content)
    assert outline(part(translated(IDENTITY, "a.docx", data), BODY)) == outline(part(data, BODY))


MIXED = sample.paragraphs(
    run("one ")
    + f'<w:hyperlink w:anchor="a">{run("two")}{run("three", BOLD)}</w:hyperlink>'
    + field("PAGE", run("1"))
    + sample.bookmark(1, "b", run("four"))
    + sample.raw_run("<w:tab/>")
    + run("five")
)
PIECES = ["word", "</span>", '<img id="3">', '<br id="5">', "<b>"]
PIECES += [f'<span id="{number}">' for number in range(1, 8)]


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12))
def test_nothing_is_lost_whatever_the_tags_do(pieces):
    root = part(rewritten("a.docx", MIXED, ["".join(pieces)]), BODY)
    found = order(root)
    assert "".join(lines(root)).count("word") == pieces.count("word")
    assert root.find(".//{*}hyperlink") is not None
    assert found.count("tab") == 1
    for names in (["bookmarkStart", "bookmarkEnd"], ["begin", "instrText", "separate", "1", "end"]):
        assert [name for name in found if name in names] == names
