"""Jupyter notebooks, versions 3 and 4: cells in order, each output in its most readable form."""

import binascii
import io
import json
import re
from typing import Any, Final
from urllib.parse import unquote

from unpress.model.blocks import CODE_BLOCK, FIGURE, FORMULA, HEADING, PARAGRAPH, Block, text_block
from unpress.model.content import Content
from unpress.model.errors import DamagedFileError
from unpress.model.inlines import EXTRACTED, IMAGE, Inline
from unpress.readers.html.convert.notes import Notes
from unpress.readers.html.origin import Origin
from unpress.readers.html.reader import read_markup
from unpress.readers.text.markdown import read_markdown
from unpress.readers.text.plain import without_terminal_codes
from unpress.runtime.context import Context
from unpress.sources.json_text import nesting_of
from unpress.sources.text import decode_labelled

Json = dict[str, Any]
IMAGE_TYPES: Final = ("image/png", "image/jpeg", "image/gif", "image/webp", "image/svg+xml")
VERSION_3_TYPES: Final = {
    "text": "text/plain",
    "html": "text/html",
    "latex": "text/latex",
    "markdown": "text/markdown",
    "png": "image/png",
    "jpeg": "image/jpeg",
    "svg": "image/svg+xml",
}
OUTPUT_IMAGE: Final = "Output image"
CELL_MAGIC: Final = re.compile(r"%%(bash|sh|sql|html|javascript|js|latex|markdown|perl|ruby|R)\b")
PLACEHOLDER: Final = re.compile(r"<IPython\.[\w.]+ object>")  # the plain form of what only a browser shows
DRAWING_PLACE: Final = re.compile(r"<(?:div|iframe|canvas|svg|video|audio|embed|object)\b")
DRAWN_TYPE: Final = re.compile(r"plotly|vega|widget-view|_exec\.v|geo\+json|/pdf")
BACKSPACES: Final = re.compile("([^\b]*)(\b*)")
ONE_FORMULA: Final = re.compile(r"\$\$?(?:\\displaystyle)?([^$]+)\$\$?|\\\[(.+)\\\]|(\\begin\{.+)", re.DOTALL)


def read(data: bytes, context: Context) -> Content:
    notebook = _object(_parse(data, context))
    sheets = [_object(sheet).get("cells") for sheet in _list(notebook.get("worksheets"))]
    if not isinstance(notebook.get("cells"), list) and not sheets:
        raise DamagedFileError("this JSON is not a notebook: it has no cells")
    about = _object(notebook.get("metadata"))
    language = _text(_object(about.get("language_info")).get("name"))
    language = language or _text(_object(about.get("kernelspec")).get("language"))
    blocks: list[Block] = []
    notes = Notes()  # one set, so that two cells' footnotes never share a label
    for cells in sheets or [notebook["cells"]]:
        for cell in _list(cells):
            context.budget.tick()
            context.budget.hold_blocks(1)
            blocks += _cell(_object(cell), language, notes, context)
    authors = [_text(_object(author).get("name")) for author in _list(about.get("authors"))]
    metadata = {"title": _text(about.get("title")), "author": ", ".join(filter(None, authors))}
    heading = next((block.text for block in blocks if block.type == HEADING and block.level == 1), None)
    return Content(blocks, metadata["title"] or heading, metadata)


def _parse(data: bytes, context: Context) -> object:
    nodes = data.count(b"{") + data.count(b"[") + data.count(b",") // 2  # what JSON will allocate
    context.budget.hold_nodes(nodes)
    text = decode_labelled(data, context, "utf-8")
    context.budget.check_depth(nesting_of(text, context.budget))
    try:
        return json.loads(text, strict=False)
    except ValueError as error:
        raise DamagedFileError(f"the notebook is not valid JSON: {error}") from None


def _object(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def _list(value: object) -> list[object]:
    return value if isinstance(value, list) else []


def _text(value: object) -> str:
    """The format splits a text into a list of lines, or not."""
    if isinstance(value, str):
        return value
    return "".join([line for line in _list(value) if isinstance(line, str)])


def _code(text: str, language: str = "") -> list[Block]:
    return [Block(CODE_BLOCK, [Inline(text.strip("\n").rstrip())], language=language)] if text.strip() else []


def _cell(cell: Json, language: str, notes: Notes, context: Context) -> list[Block]:
    kind, source = cell.get("cell_type"), _text(cell.get("source") or cell.get("input"))
    if kind == "markdown":
        attachments = _object(cell.get("attachments"))

        def find_image(address: str) -> tuple[bytes, str] | None:
            return _image(_object(attachments.get(unquote(address.removeprefix("attachment:")))))

        return read_markdown(source, Origin(context, notes=notes, find_image=find_image)).blocks
    if kind == "heading":
        level = cell.get("level")
        return [text_block(HEADING, source, level if isinstance(level, int) and 1 <= level <= 6 else 1)]
    if kind != "code":
        return _code(source)
    magic = CELL_MAGIC.match(source)
    blocks = _code(source, magic[1].lower() if magic else language or _text(cell.get("language")))
    stream: list[str] = []  # a kernel cuts printed text wherever it flushes
    for output in map(_object, _list(cell.get("outputs"))):
        context.budget.tick()
        if output.get("output_type") == "stream":
            stream.append(_text(output.get("text")))
        else:
            blocks += _printed("".join(stream), context) + _output(output, context)
            context.budget.hold_blocks(1)
            stream.clear()
    return blocks + _printed("".join(stream), context)


def _printed(text: str, context: Context) -> list[Block]:
    """As a terminal shows it: no colour codes, and only the last state of a progress bar."""
    text = without_terminal_codes(text, context.budget)
    if "\r" in text or "\b" in text:
        context.budget.hold_nodes(text.count("\n"))
        text = "\n".join([_erased(line).rstrip("\r").rpartition("\r")[2] for line in text.split("\n")])
    return _code(text, "text")


def _erased(line: str) -> str:
    """Each backspace takes back the character before it, as in Jupyter."""
    if "\b" not in line:
        return line
    kept = io.StringIO(newline="")
    for found in BACKSPACES.finditer(line):
        kept.write(found[1])
        kept.seek(max(0, kept.tell() - len(found[2])))
    return kept.getvalue()[: kept.tell()]


def _output(output: Json, context: Context) -> list[Block]:
    if output.get("output_type") in ("error", "pyerr"):
        traceback = "\n".join([_text(line) for line in _list(output.get("traceback"))])
        return _printed(traceback or f"{_text(output.get('ename'))}: {_text(output.get('evalue'))}", context)
    forms = _object(output.get("data")) or {
        VERSION_3_TYPES[key]: output[key] for key in VERSION_3_TYPES if key in output
    }
    plain = _text(forms.get("text/plain"))
    blocks: list[Block] = []
    if "text/markdown" in forms:
        blocks = read_markdown(_text(forms["text/markdown"]), Origin(context)).blocks
    if not blocks and "text/latex" in forms:
        if formula := ONE_FORMULA.fullmatch(_text(forms["text/latex"]).strip()):
            if "{tabular}" not in formula[0]:
                blocks = [Block(FORMULA, [Inline("".join(formula.groups("")).strip())], language="latex")]
    if not blocks and any(media_type in forms for media_type in IMAGE_TYPES):
        blocks = [_figure(forms, context)]
    if not blocks and "text/html" in forms:
        html = _text(forms["text/html"])
        blocks = read_markup(html, Origin(context)).blocks
        if not blocks and '<img src="data:' in html:  # how interactive Matplotlib saves a plot
            blocks = [Block(FIGURE, [Inline(OUTPUT_IMAGE, IMAGE)])]
    if not blocks and "application/json" in forms:
        blocks = _code(json.dumps(forms["application/json"], ensure_ascii=False), "json")
    if not blocks and not plain and "text/latex" in forms:
        blocks = [text_block(PARAGRAPH, _text(forms["text/latex"]))]
    if not blocks and (unshown := _unshown_type(forms, plain)):
        context.warn("unsupported_content", f"an output of type {unshown} was left out")
    return blocks or _printed("" if PLACEHOLDER.fullmatch(plain) else plain, context)


def _unshown_type(forms: Json, plain: str) -> str:
    """The type of an output that only a browser draws, such as Plotly's chart or a widget; else empty.

    A script alone, which sets a library up, shows nothing. Nor does HTML without a place to draw in.
    """
    for form in forms:
        if form == "text/html":
            if DRAWING_PLACE.search(_text(forms[form])):
                return form
        elif form != "text/plain" and "javascript" not in form and not form.endswith("_load.v0+json"):
            if not plain or PLACEHOLDER.fullmatch(plain) or DRAWN_TYPE.search(form):
                return form
    return ""


def _image(forms: Json) -> tuple[bytes, str] | None:
    for media_type in IMAGE_TYPES:
        if text := _text(forms.get(media_type)):
            try:
                data = text.encode() if "<" in text else binascii.a2b_base64(text)
            except ValueError:
                return None
            return data, media_type.partition("/")[2]
    return None


def _figure(forms: Json, context: Context) -> Block:
    image = Inline(OUTPUT_IMAGE, IMAGE)
    context.add_picture(image, f"output {len(context.pictures)}", lambda: (_image(forms) or (b"",))[0])
    if context.wants_images:
        if found := _image(forms):
            image.style, image.source = IMAGE | EXTRACTED, context.add_image(*found)
        else:
            context.warn("unreadable_image", "an output's image is damaged")
    return Block(FIGURE, [image])
