"""Text that looks like markup, put in every place of a real file, renders as that text and as nothing else."""

import csv
import io
import random
from collections import Counter
from html import escape

import pytest
from markdown_it import MarkdownIt
from mdit_py_plugins.footnote import footnote_plugin
from selectolax.lexbor import LexborHTMLParser
from support import office, web
from support.office import (
    cell,
    line,
    odf_cell,
    odf_frame,
    odf_list,
    odf_row,
    odf_table,
    paragraph,
    run,
    shape,
)

import unpress

PIECES = r"""<script> </td> </table> <img/src=x/onerror=a> <!-- --> <b> </title> </code> </pre>
    ![a](b) [a](javascript:b) [a]:b [^1] [ ] ( ) <http://a.b> <a@b.c> &lt; &#60; &
    * ** _ ` ``` ~~ # > - + 1. --- | \ " ' $ = ! x é""".split()
ROUNDS = 15
SITE = "https://example.com/"
RENDERER = MarkdownIt("commonmark").enable(["table", "strikethrough"]).use(footnote_plugin)
RENDERER.validateLink = lambda _: True
MATH = "<m:oMath><m:r><m:t>{0}</m:t></m:r><m:r><m:rPr><m:nor/></m:rPr><m:t>{0}</m:t></m:r></m:oMath>"


def word(text, formula):
    quoted = escape(text)
    marks = '<w:r><w:footnoteReference w:id="1"/><w:commentReference w:id="1"/></w:r>'
    picture = f'<w:r><w:drawing><wp:docPr descr="{quoted}"/><a:blip r:link="web"/></w:drawing></w:r>'
    body = "".join(
        paragraph(run(text), style) for style in ("", "Title", "Heading1", "Code", "Quote", "Caption")
    )
    body += paragraph(f'<w:hyperlink r:id="web">{run(text, "<w:b/>")}</w:hyperlink>{marks}') + paragraph(
        picture
    )
    body += (
        office.item(run(text)) + office.table([cell(paragraph(run(text))), "a"], ["b", "c"]) + paragraph("d")
    )
    body += office.table([cell(paragraph(run(text)), '<w:gridSpan w:val="2"/>')], ["b", "c"])
    body += paragraph(MATH.format(escape(formula))) + paragraph(run("e ") + MATH.format(escape(formula)))
    return office.docx(
        body + '<w:sectPr><w:headerReference r:id="top"/></w:sectPr>',
        {"web": ("hyperlink", SITE + formula), "top": ("header", "top.xml")},
        {"word/top.xml": office.xml("w:hdr", paragraph(run(text)))},
        numbering=office.numbering(1, office.level(0, "decimal", f"%1{quoted}")),
        footnotes=f'<w:footnote w:id="1">{paragraph(run(text))}</w:footnote>',
        comments=f'<w:comment w:id="1" w:author="{quoted}">{paragraph(run(text))}</w:comment>',
    )


def slides(text, formula):
    chart = "<p:graphicFrame>" + office.graphic('<c:chart r:id="c"/>') + "</p:graphicFrame>"
    return office.pptx(
        office.title(line(text))
        + shape(line(text), placeholder='idx="1"')
        + shape("", attributes=f'descr="{escape(text)}"')
        + shape(f"<a:p>{MATH.format(escape(formula))}</a:p>")
        + chart,
        links={"c": ("chart", "../c.xml"), "n": ("notesSlide", "../n.xml")},
        parts={
            "ppt/c.xml": office.chart(text, [escape(text)], {escape(text): [1]}),
            "ppt/n.xml": office.slide(shape(line(text))),
        },
    )


def rows(text):
    return [[text], [], [text, "a"], [text, 1], ["b", 2]]


def workbook(text, formula):
    link = '<hyperlinks><hyperlink ref="A4" r:id="web"/></hyperlinks>'
    return office.xlsx(
        {text: office.sheet_data(rows(text)) + link}, links={"web": ("hyperlink", SITE + formula)}
    )


def odf_text(text, formula):
    text, formula = escape(text), escape(formula)
    plain = f"<text:p>{text}</text:p>"
    note = f"<text:note-citation>{formula}</text:note-citation><text:note-body>{plain}</text:note-body>"
    picture = (
        f'<draw:frame><draw:image xlink:href="{SITE}{formula}"/><svg:desc>{text}</svg:desc></draw:frame>'
    )
    math = f'<draw:frame><draw:object><math:math alttext="{formula}"/></draw:object></draw:frame>'
    link = f'<text:a xlink:href="{SITE}{formula}">{text}</text:a>'
    body = f"<text:h>{text}</text:h>{plain}<text:p>{link}<text:note>{note}</text:note></text:p>"
    body += f"<text:p>{picture}</text:p><text:p>a {math}</text:p>"
    return body + odf_list(plain) + odf_table(odf_row(odf_cell(text), "a"), odf_row("b", "c"))


def page(text, formula):
    text, formula = escape(text), escape(formula)
    return (
        f'<h1>{text}</h1><p>{text}</p><p>a <code>{text}</code></p><p><a href="{SITE}{formula}"><i>{text}</i></a></p>'
        f'<pre data-lang="x{formula}">{text}</pre><img src="{SITE}{formula}" alt="{text}"/><ol><li>{text}</li></ol>'
        f"<table><tr><th>{text}</th><th>a</th></tr><tr><td><code>{text}</code></td><td>b</td></tr></table>"
        f'<table><tr><th colspan="2">{text}</th></tr>'
        f'<tr><td><math alttext="{formula}"></math></td><td>b</td></tr></table>'
        f'<blockquote>{text}</blockquote><p>a <math alttext="{formula}"></math></p>'
        f'<math display="block" alttext="{formula}"></math>'
    )


def separated(text, _):
    output = io.StringIO()
    csv.writer(output, quoting=csv.QUOTE_ALL).writerows([[text], [], ["a", "b"], [text, "c"], ["d", "e"]])
    return output.getvalue().encode()


def notebook(text, formula):
    outputs = [{"output_type": "stream", "text": text}, web.display({"text/latex": f"\\[{formula}\\]"})]
    heading = {"cell_type": "heading", "source": text}
    return web.notebook(heading, web.code_cell(text, *outputs), language="x" + formula)


def message(text, formula):
    name = "a" + formula.replace("/", "").replace("\\", "")
    return web.mail("a " + text, attachments=[(name, "text/csv", b"a,b")], subject=text)


# `formula` goes where text is rewritten, as into LaTeX or an address, and so is not looked for.
BUILDERS = {
    "docx": word,
    "pptx": slides,
    "xlsx": workbook,
    "xlsb": lambda text, _: office.xlsb(rows(text)),
    "xls": lambda text, _: office.xls(rows(text)),
    "odt": lambda *texts: office.odt(odf_text(*texts)),
    "odp": lambda *texts: office.odp(odf_frame(odf_text(*texts))),
    "ods": lambda text, _: office.opendocument(
        "spreadsheet",
        odf_table(
            odf_row(odf_cell(escape(text)), "a"), odf_row("b", "c"), attributes=f'table:name="{escape(text)}"'
        ),
    ),
    "html": lambda text, formula: web.page(page(text, formula), f"<title>{escape(text)}</title>").encode(),
    "epub": lambda text, formula: web.epub({"a.xhtml": web.chapter(page(text, formula))}),
    "md": lambda text, _: "\n\n".join(
        mark + "".join(f"&#{ord(one)};" for one in text) for mark in ("", "# ", "- ")
    ).encode(),
    "csv": separated,
    "txt": lambda text, _: f"{text}\n\na\n{text}\n\na\n    {text}".encode(),
    "eml": message,
    "ipynb": notebook,
}


def rendered(name, text, formula):
    """For Markdown and for HTML: how often each element and attribute is there, and all the text."""
    document = unpress.convert(
        BUILDERS[name](text, formula), file_name=f"a.{name}", keep_headers=True, keep_comments=True
    )
    for html in (RENDERER.render(document.markdown), document.to_html()):
        parser = LexborHTMLParser(html)
        nodes = parser.css("*")
        targets = [node.attributes.get(one) for node in nodes for one in ("href", "src")]
        assert all(target.startswith((SITE, "#")) for target in targets if target), html
        descriptions = [node.attributes.get("alt") or "" for node in nodes]
        yield (
            Counter((node.tag, *node.attributes) for node in nodes),
            " ".join([parser.root.text(), *descriptions]),
            html,
        )


@pytest.mark.parametrize("name", BUILDERS)
def test_text_in_any_place_of_a_file_stays_text(name):
    generator = random.Random(name)
    expected = list(rendered(name, "Z", "x"))
    for _ in range(ROUNDS):
        text, formula = (generator.choice(["", " "]).join(generator.choices(PIECES, k=4)) for _ in range(2))
        # To a renderer that knows no math, LaTeX's own stars and underscores are emphasis, which does no harm.
        formula = formula.translate(dict.fromkeys(b"*_~", "x"))
        for (elements, shown, html), (usual, plain, _) in zip(rendered(name, text, formula), expected):
            assert elements == usual, (text, formula, html)
            assert " ".join(shown.split()).count(text) >= plain.count("Z"), (text, html)
