"""Word files for the tests. Every firm and letter in them is invented."""

import io
import zipfile
from xml.sax.saxutils import escape, quoteattr

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from PIL import Image

NAMESPACES = (
    nsdecls("w", "r")
    + ' xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
    + ' xmlns:v="urn:schemas-microsoft-com:vml"'
)


def elements(xml):
    return list(parse_xml(f"<w:body {NAMESPACES}>{xml}</w:body>"))


def saved(document) -> bytes:
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def word_file(*blocks, styles="") -> bytes:
    document = docx.Document()
    document.element.body[:0] = elements("".join(blocks))
    document.styles.element.extend(elements(styles))
    return saved(document)


def repacked(data, change) -> bytes:
    """The file with each part put through `change(name, content)`, which returns both."""
    file = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(data)) as old,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name in old.namelist():
            new.writestr(*change(name, old.read(name)))
    return file.getvalue()


def run(text, settings=""):
    return f'<w:r><w:rPr>{settings}</w:rPr><w:t xml:space="preserve">{escape(text)}</w:t></w:r>'


def paragraph(*parts, style="", settings=""):
    """Each part is markup, or else plain words."""
    style = style and f'<w:pStyle w:val="{style}"/>'
    runs = "".join(part if part.startswith(("<w:", "<mc:")) else run(part) for part in parts)
    return f"<w:p><w:pPr>{style}{settings}</w:pPr>{runs}</w:p>"


def edge(kind):
    return f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>'


def code(text):
    return f'<w:r><w:instrText xml:space="preserve">{escape(text)}</w:instrText></w:r>'


def field(*codes, showing):
    return edge("begin") + "".join(map(code, codes)) + edge("separate") + run(showing) + edge("end")


def simple_field(instruction, showing, settings=""):
    return f"<w:fldSimple w:instr={quoteattr(instruction)}>{run(showing, settings)}</w:fldSimple>"


def control(content, settings=""):
    return f"<w:sdt><w:sdtPr>{settings}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"


def cell(*blocks, settings=""):
    return f"<w:tc><w:tcPr>{settings}</w:tcPr>{''.join(blocks)}</w:tc>"


def table(*rows):
    """Each cell is markup, or else plain words."""
    cells = ("".join(c if c.startswith("<w:") else cell(paragraph(c)) for c in r) for r in rows)
    return f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>"


def picture():
    file = io.BytesIO()
    Image.new("RGB", (48, 16), "navy").save(file, "PNG")
    return file


def fund_switch_letter() -> bytes:
    document = docx.Document()
    add = document.add_paragraph
    document.add_picture(picture())
    add("Fund switch", "Title")
    add()._p.extend(elements(field(" MERGEFIELD ", "Client_name ", showing="«Client_name»")))
    add("Dear [First name],")
    add("Thank you for meeting me to review your plan. This letter sets out my advice.")
    add("What we recommend", "Heading 1")
    advice = add("We recommend that you switch the funds in your plan, which is worth ")
    advice.add_run("[Plan value]").bold = True
    advice.add_run(", for a one-off fee of [Switch fee].")
    add("[Reason for the switch]")
    add("Your plan stays with the same provider.", "List Bullet")
    add("Your regular payments carry on as they are.", "List Bullet")
    steps = [
        ("Step", "Who does it"),
        ("Sign and return the switch form", "You"),
        ("Send the instruction to your provider", "We do"),
    ]
    for row, words in zip(document.add_table(len(steps), 2).rows, steps, strict=True):
        row.cells[0].text, row.cells[1].text = words
    add("Important information", "Heading 1")
    add("[Risk warning]")
    add("Yours sincerely,")
    add()._p.extend(elements(simple_field(" MERGEFIELD Adviser_name ", "«Adviser_name»")))
    document.sections[0].footer.paragraphs[0].text = "Larchfield Advice, Mill Lane, Ludlow"
    return saved(document)
