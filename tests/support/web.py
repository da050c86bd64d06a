"""Builders of small web pages, books, mail, notebooks and text files. `size` repeats their content."""

import base64
import io
import json
import zipfile
from email.message import EmailMessage

PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="
)
PNG_BASE64 = base64.b64encode(PNG).decode()
SECTION = """<h2>Tides</h2><p>The <b>sea</b> rises <a href="/moon">twice</a> a day, and falls
as often, in most places.</p>
<ul><li>Spring<ol start="3"><li>High</li></ol></li><li>Neap</li></ul><p class="off">Unseen</p>
<table><tr><th colspan="2">Port</th></tr><tr><td>Brest</td><td>7.1</td></tr></table>
<pre><code class="language-python">print(1)</code></pre><blockquote>Time and tide</blockquote>
<math><mfrac><mi>a</mi><mn>2</mn></mfrac></math><img src="a.png" alt="Chart"/>"""
NOTES = """## Tides

The **sea** rises [twice](https://example.com/moon) a day, by $h^2$.

- Spring
  1. High
- [x] Neap

| Port | Range |
| --- | --- |
| Brest | 7.1 |

```python
print(1)
```

> Time and <b>tide</b>

"""


def page(body, head=""):
    return f'<!doctype html><html lang="en"><head>{head}</head><body>{body}</body></html>'


def chapter(body, head=""):
    return (
        '<?xml version="1.0" encoding="utf-8"?>\n<html xmlns="http://www.w3.org/1999/xhtml" '
        f'xmlns:epub="http://www.idpf.org/2007/ops"><head><title/>{head}</head><body>{body}</body></html>'
    )


def epub(files, spine=None, metadata=""):
    """`files` maps paths beside the package document to their content, and `spine` lists hrefs."""
    spine = [name for name in files if name.endswith("html")] if spine is None else spine
    items = [
        f'<item id="c{n}" href="{href}" media-type="application/xhtml+xml"/>' for n, href in enumerate(spine)
    ]
    references = "".join(f'<itemref idref="c{n}"/>' for n in range(len(spine)))
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("mimetype", "application/epub+zip", zipfile.ZIP_STORED)
        archive.writestr(
            "META-INF/container.xml",
            '<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container">'
            '<rootfiles><rootfile full-path="book/content.opf"/></rootfiles></container>',
        )
        archive.writestr(
            "book/content.opf",
            '<package xmlns="http://www.idpf.org/2007/opf" xmlns:dc="http://purl.org/dc/elements/1.1/">'
            f"<metadata>{metadata}</metadata><manifest>{''.join(reversed(items))}</manifest>"
            f"<spine>{references}</spine></package>",
        )
        for name, content in files.items():
            archive.writestr(name if name.startswith("META-INF") else f"book/{name}", content)
    return buffer.getvalue()


def mail(text="Hello", html=None, attachments=(), subject="News"):
    """Each attachment is a name, a media type and bytes."""
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = "a@example.com", "b@example.com", subject
    message["Date"] = "Tue, 01 Oct 2024 12:00:00 +0200"
    message.set_content(text)
    if html is not None:
        message.add_alternative(html, subtype="html")
    for name, media_type, data in attachments:
        message.add_attachment(data, *media_type.split("/"), filename=name)
    for number, part in enumerate(message.walk()):
        if part.is_multipart() and part.get_content_maintype() == "multipart":
            part.set_boundary(f"{subject.encode().hex()}-{number}")
    return message.as_bytes()


def code_cell(source, *outputs):
    return {"cell_type": "code", "source": source.splitlines(keepends=True), "outputs": list(outputs)}


def markdown_cell(source, **fields):
    return {"cell_type": "markdown", "source": source, **fields}


def display(forms):
    return {"output_type": "display_data", "data": forms}


def notebook(*cells, language="python"):
    return json.dumps(
        {"cells": cells, "metadata": {"language_info": {"name": language}}, "nbformat": 4}
    ).encode()


def sample_html(size=1):
    head = "<title>Tides</title><style>.off { display: none }</style><script>var a = 1</script>"
    return page(
        f"<nav><a href='/'>Home</a></nav><main>{SECTION * size}</main><footer>End</footer>", head
    ).encode()


def sample_epub(size=1):
    note = '<p>Ebb<a epub:type="noteref" href="#n">1</a></p><aside epub:type="footnote" id="n">Out</aside>'
    files = {"one.xhtml": chapter(SECTION * size), "two.xhtml": chapter(note), "a.png": PNG}
    return epub(files, metadata="<dc:title>Tides</dc:title>")


def sample_csv(size=1):
    return ("Tides\n\nport;range;note\n" + 'Brest;7,1;"two\nlines"\nCádiz;3,2;\n' * size).encode()


def sample_text(size=1):
    return ("The *sea* rises\ntwice a day.\n\nBrest    7.1\nCádiz    3.2\n\n" * size).encode()


def sample_markdown(size=1):
    return f"---\ntitle: Tides\n---\nEbb[^a]\n\n{NOTES * size}[^a]: Out\n".encode()


def sample_mail(size=1):
    return mail("> Tides\nHello", SECTION * size, [("ports.csv", "text/csv", sample_csv(size))], "Marées")


def sample_notebook(size=1):
    outputs = [
        {"output_type": "stream", "text": ["1\n"]},
        {"output_type": "error", "traceback": ["\x1b[31mValueError\x1b[0m"]},
        display({"image/png": PNG_BASE64}),
        display({"text/html": SECTION}),
    ]
    return notebook(*[markdown_cell(NOTES), code_cell("print(1)", *outputs)] * size)


SAMPLES = {
    "html": sample_html,
    "epub": sample_epub,
    "csv": sample_csv,
    "txt": sample_text,
    "md": sample_markdown,
    "eml": sample_mail,
    "ipynb": sample_notebook,
}


def codes(document):
    return [warning.code for warning in document.warnings]
