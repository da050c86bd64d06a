"""Random models, written and parsed back, have the same structure, text, styles and links."""

import random
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt
from mdit_py_plugins.footnote import footnote_plugin
from selectolax.lexbor import LexborHTMLParser
from support.models import document_of, paragraph, random_blocks, random_text

from unpress.model import blocks as types
from unpress.model import inlines as styles
from unpress.model.blocks import Block
from unpress.model.inlines import Inline

GFM = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
GFM.validateLink = lambda url: True  # as careless as a renderer can be
STYLES = {
    "strong": styles.BOLD,
    "em": styles.ITALIC,
    "s": styles.STRIKE,
    "del": styles.STRIKE,
    "code": styles.CODE,
    "sup": styles.SUPERSCRIPT,
}
INLINE_TAGS = {*STYLES, "a", "br", "-text"}


def letters(inlines):
    """Each visible character with its style and link, and one None for each stretch of white space."""
    found = [None]
    for inline in inlines:
        for character in inline.text:
            if not character.isspace():
                found.append((character, inline.style, unquote(inline.link)))
            elif found[-1] is not None:
                found.append(None)
    return found[1:-1] if found[-1] is None else found[1:]


def shape_of_model(block):
    if block.grid is not None:
        rich = {place: cell.blocks[0].inlines for place, cell in block.grid.cells.items()}
        rows = enumerate(block.grid.rows)
        return "table", [
            [letters(rich.get((r, c), [Inline(t)])) for c, t in enumerate(row)] for r, row in rows
        ]
    if block.type == types.LIST:
        return "list", [
            (each.label, [shape_of_model(child) for child in each.children]) for each in block.children
        ]
    if block.type == types.QUOTE:
        return "blockquote", [shape_of_model(child) for child in block.children]
    if block.type == types.CODE_BLOCK:
        return "pre", block.text.split()
    if block.type == types.RULE:
        return "hr", None
    return (f"h{block.level}" if block.type == types.HEADING else "p"), letters(block.inlines)


def inlines_of_html(nodes, style=0, link=""):
    for node in nodes:
        assert node.tag in INLINE_TAGS
        if node.tag in ("-text", "br"):
            yield Inline(node.text() or " ", style, link)
        else:
            inner_link = node.attributes["href"] if node.tag == "a" else link
            yield from inlines_of_html(
                node.iter(include_text=True), style | STYLES.get(node.tag, 0), inner_link
            )


def shapes_of_html(parent):
    shapes, loose = [], []
    for node in [*parent.iter(include_text=True), None]:
        if node is not None and node.tag in INLINE_TAGS:
            loose.append(node)
            continue
        if text := letters(inlines_of_html(loose)):
            shapes.append(("p", text))
        loose = []
        if node is not None and node.tag != "-comment":
            shapes.append(shape_of_html(node))
    return shapes


def shape_of_html(node):
    if node.tag == "table":
        cells = [
            [letters(inlines_of_html(c.iter(include_text=True))) for c in row.iter()]
            for row in node.css("tr")
        ]
        return "table", cells
    if node.tag in ("ul", "ol"):
        items = list(enumerate(node.iter(), int(node.attributes.get("start", 1))))
        labels = [
            f"{li.attributes.get('value', number)}." if node.tag == "ol" else "" for number, li in items
        ]
        return "list", [(label, shapes_of_html(li)) for label, (_, li) in zip(labels, items)]
    if node.tag == "blockquote":
        return node.tag, shapes_of_html(node)
    if node.tag in ("pre", "hr"):
        return node.tag, node.text().split() or None
    return node.tag, letters(inlines_of_html(node.iter(include_text=True)))


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("output", ["pipe", "html tables", "html"])
def test_a_random_model_is_parsed_back_as_it_was(seed, output):
    generator = random.Random(seed)
    for _ in range(40):
        document = document_of(random_blocks(generator), tables="pipe" if output == "pipe" else "html")
        html = document.to_html() if output == "html" else GFM.render(document.markdown)
        found = shapes_of_html(LexborHTMLParser(html if output == "html" else f"<body>{html}").body)
        assert found == [shape_of_model(block) for block in document.blocks], document.markdown


def hostile_text(generator):
    payload = generator.choice(
        ["<script>", "[a](javascript:b)", "<javascript:b>", "javascript:b", "<img src=x>"]
    )
    return (
        generator.choice(["", random_text(generator)])
        + payload
        + generator.choice(["", random_text(generator)])
    )


@pytest.mark.parametrize("footnotes", [False, True])
def test_text_in_any_odd_place_makes_no_script_image_or_link(footnotes):
    generator = random.Random(1)
    parser = GFM
    if footnotes:
        parser = MarkdownIt("commonmark").enable("table").use(footnote_plugin, inline=False)
        parser.validateLink = lambda url: True
    for _ in range(300):
        texts = [hostile_text(generator) for _ in range(14)]
        label = generator.choice(["1", texts[0]])
        blocks = [
            paragraph(
                Inline(label, styles.NOTE),
                texts[1],
                Inline(texts[2], styles.MATH),
                Inline(texts[3], styles.CODE),
            ),
            Block(types.FOOTNOTE, children=[paragraph(texts[4])], label=label),
            Block(types.FIGURE, [Inline(texts[5], styles.IMAGE, source="a.png")]),
            Block(types.FORMULA, [Inline(texts[6])], language="latex"),
            Block(types.CODE_BLOCK, [Inline(texts[7])], language=texts[8]),
            Block(types.COMMENT, [Inline(texts[9])], author=texts[10], anchor=texts[11]),
            Block(
                types.LIST,
                children=[Block(types.LIST_ITEM, children=[paragraph(texts[12])], label=texts[13])],
            ),
        ]
        document = document_of(blocks, keep_comments=True)
        document.title = texts[0]
        for html in (parser.render(document.markdown), document.to_html()):
            tree = LexborHTMLParser(html)
            assert not tree.css("script"), document.markdown
            assert [image.attributes["src"] for image in tree.css("img")] == ["a.png"], document.markdown
            assert all(link.attributes["href"].startswith("#") for link in tree.css("a")), document.markdown
