"""A report and a presentation, with what Office puts into real ones."""

import io
import zipfile

import docx
import pptx
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Cm
from PIL import Image
from pptx.dml.color import RGBColor

NAMESPACES = (
    f"{nsdecls('w', 'r', 'wp', 'a', 'm')} "
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" '
    'xmlns:wps="http://schemas.microsoft.com/office/word/2010/wordprocessingShape" '
    'xmlns:v="urn:schemas-microsoft-com:vml"'
)
WEBSITE = "https://example.com/help?a=1&b=2"
BOLD, ITALIC = "<w:b/>", "<w:i/>"
LINK = '<w:color w:val="0563C1"/><w:u w:val="single"/>'
RAISED = '<w:vertAlign w:val="superscript"/>'
CHANGE = 'w:author="Editor" w:date="2024-01-01T00:00:00Z"'


def run(text, properties=""):
    return raw_run(f'<w:t xml:space="preserve">{text}</w:t>', properties)


def raw_run(content, properties=""):
    return f"<w:r>{properties and f'<w:rPr>{properties}</w:rPr>'}{content}</w:r>"


def field_mark(kind):
    return raw_run(f'<w:fldChar w:fldCharType="{kind}"/>')


def field_start(instruction):
    code = raw_run(f'<w:instrText xml:space="preserve"> {instruction} </w:instrText>')
    return field_mark("begin") + code + field_mark("separate")


def field(instruction, result):
    return field_start(instruction) + result + field_mark("end")


def bookmark(number, name, content):
    start = f'<w:bookmarkStart w:id="{number}" w:name="{name}"/>'
    return f'{start}{content}<w:bookmarkEnd w:id="{number}"/>'


def text_box(text):
    """Word writes it twice: once as a shape, and once for older readers."""
    content = f"<w:txbxContent><w:p>{run(text)}</w:p></w:txbxContent>"
    return raw_run(
        '<mc:AlternateContent><mc:Choice Requires="wps"><w:drawing>'
        '<wp:anchor simplePos="0" relativeHeight="1" behindDoc="0" locked="0" layoutInCell="1" '
        'allowOverlap="1" distL="114300"><wp:simplePos x="0" y="0"/>'
        '<wp:positionH relativeFrom="margin"><wp:align>right</wp:align></wp:positionH>'
        '<wp:positionV relativeFrom="paragraph"><wp:posOffset>0</wp:posOffset></wp:positionV>'
        '<wp:extent cx="1600000" cy="600000"/><wp:wrapSquare wrapText="bothSides"/>'
        '<wp:docPr id="90" name="Text Box 1"/><a:graphic><a:graphicData '
        'uri="http://schemas.microsoft.com/office/word/2010/wordprocessingShape"><wps:wsp>'
        '<wps:cNvSpPr txBox="1"/><wps:spPr><a:prstGeom prst="rect"/>'
        '<a:solidFill><a:srgbClr val="FFF2CC"/></a:solidFill></wps:spPr>'
        f"<wps:txbx>{content}</wps:txbx><wps:bodyPr/></wps:wsp></a:graphicData></a:graphic>"
        "</wp:anchor></w:drawing></mc:Choice><mc:Fallback><w:pict>"
        f"<v:shape><v:textbox>{content}</v:textbox></v:shape></w:pict></mc:Fallback>"
        "</mc:AlternateContent>"
    )


def fill(paragraph, *content):
    paragraph._p.extend(parse_xml(f"<w:p {NAMESPACES}>{''.join(content)}</w:p>"))
    return paragraph


def saved(document):
    output = io.BytesIO()
    document.save(output)
    return output.getvalue()


def picture():
    output = io.BytesIO()
    Image.linear_gradient("L").resize((120, 40)).save(output, "PNG")
    output.seek(0)
    return output


def paragraphs(*contents):
    """A document with one paragraph for each string of XML."""
    document = docx.Document()
    for content in contents:
        fill(document.add_paragraph(), content)
    return saved(document)


def report():
    document = docx.Document()
    add = document.add_paragraph
    section = document.sections[0]
    section.header.paragraphs[0].text = "Annual report of the company"
    fill(section.footer.paragraphs[0], run("This is page "), field("PAGE", run("1")), run("."))

    document.add_heading("The new office", 0)
    entry = run("Our results") + raw_run("<w:tab/>") + field(r"PAGEREF _Toc1 \h", run("1"))
    fill(add(), field_start(r"TOC \o \h"), f'<w:hyperlink w:anchor="_Toc1">{entry}</w:hyperlink>')
    fill(add(), field_mark("end"))
    fill(document.add_heading(level=1), bookmark(1, "_Toc1", run("Our results")))
    fill(
        add(),
        run("We bou", '<w:lang w:val="en-GB"/>'),
        bookmark(2, "_GoBack", ""),
        '<w:proofErr w:type="spellStart"/>',
        run("ght a "),
        run("r", BOLD),
        run("ed", BOLD + "<w:noProof/>"),
        raw_run('<w:lastRenderedPageBreak/><w:t xml:space="preserve"> car for the </w:t>'),
        run("children", ITALIC),
        run("."),
        raw_run('<w:footnoteReference w:id="1"/>', RAISED),
        run(" It was very expensive."),
    )
    website = document.part.relate_to(WEBSITE, RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
    fill(
        add(),
        run("Please read "),
        f'<w:hyperlink r:id="{website}">{run("the book", LINK)}</w:hyperlink>',
        run(" before the meeting, or write to "),
        field('HYPERLINK "mailto:help@example.com"', run("our team", LINK)),
        run("."),
    )
    fill(
        add(),
        text_box("The door is open."),
        run("The shop closes on "),
        f'<w:del w:id="7" {CHANGE}>{raw_run("<w:delText>Friday</w:delText>")}</w:del>',
        f'<w:ins w:id="8" {CHANGE}>{run("Monday")}</w:ins>',
        run(". It was checked by "),
        field("AUTHOR", run("Black Water")),
        run(" last week."),
    )
    commented = add("I like the ")
    document.add_comment(commented.add_run("green"), "Check the colour.", author="Editor")
    commented.add_run(" house.")
    add("Close the window.", style="List Number")
    add("Wash your hands.", style="List Number")

    table = document.add_table(2, 2, "Light Grid Accent 1")
    for cell, text in zip(table._cells, ["Country", "Price", "Germany", "1,250.50"], strict=True):
        cell.text = text
    add().add_run().add_picture(picture(), width=Cm(5))
    fill(add(style="Caption"), run("Figure "), field("SEQ Figure", run("1")), run(": The garden"))
    add("Thank you very much,\nThe team")

    note = raw_run("<w:footnoteRef/>", RAISED) + run(" The price includes all taxes.")
    notes = f'<w:footnotes {NAMESPACES}><w:footnote w:id="1"><w:p>{note}</w:p></w:footnote></w:footnotes>'  # noqa: E501
    name, package = PackURI("/word/footnotes.xml"), document.part.package
    part = Part(name, CONTENT_TYPE.WML_FOOTNOTES, notes.encode(), package)
    document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    return saved(document)


def presentation():
    deck = pptx.Presentation()
    first = deck.slides.add_slide(deck.slide_layouts[1])
    first.shapes.title.text = "The new office"
    body = first.placeholders[1].text_frame
    for text in ("We bou", "ght a ", "red", " car for the children."):
        piece = body.paragraphs[0].add_run()
        piece.text = text
        if text == "red":
            piece.font.bold, piece.font.color.rgb = True, RGBColor(200, 0, 0)
    body.paragraphs[0].runs[0]._r.get_or_add_rPr().attrib.update({"lang": "en-US", "err": "1"})
    body.paragraphs[0]._p.get_or_add_endParaRPr()
    second = body.add_paragraph()
    second.level = 1
    for text in ("Please read ", "the book", " before the meeting."):
        second.add_run().text = text
    second.runs[1].hyperlink.address = WEBSITE
    body.add_paragraph().text = "Thank you very much,\vThe team"
    first.notes_slide.notes_text_frame.text = "Speak slowly and close the window."

    slide = deck.slides.add_slide(deck.slide_layouts[5])
    slide.shapes.title.text = "Our results"
    table = slide.shapes.add_table(2, 2, Cm(2), Cm(4), Cm(14), Cm(3)).table
    texts = ["Country", "Price", "Germany", "1,250.50"]
    for cell, text in zip(table.iter_cells(), texts, strict=True):
        cell.text = text
    group = slide.shapes.add_group_shape().shapes.add_group_shape()
    group.shapes.add_shape(1, Cm(2), Cm(9), Cm(8), Cm(2)).text = "The door is open."
    slide.shapes.add_picture(picture(), Cm(12), Cm(9), Cm(6))
    frame = slide.shapes.add_textbox(Cm(2), Cm(16), Cm(10), Cm(1)).text_frame
    frame.text = "This is page "
    number = '<a:fld {} id="{{B6F15528-21DE-4FAA-801E-634DDDAF4B2B}}" type="slidenum"><a:t>2</a:t></a:fld>'  # noqa: E501
    frame.paragraphs[0]._p.append(pptx.oxml.parse_xml(number.format(nsdecls("a"))))
    return saved(deck)


def members(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(files):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return output.getvalue()


def edited(data, name, edit):
    files = members(data)
    return zipped(files | {name: edit(files[name])})
