"""Content as HTML. The Markdown writer borrows its tables, so no blank line is ever written."""

from typing import Final, final

from unpress.model import blocks as types
from unpress.model.blocks import Block, Cell, Grid
from unpress.model.content import Content
from unpress.model.inlines import CODE, IMAGE, MATH, NOTE, Inline, plain_text
from unpress.runtime.budget import Budget
from unpress.writers.grids import RowReader, covered_places, own_columns
from unpress.writers.markdown.escaping import inert_latex
from unpress.writers.marks import LEAF, LINK, MARKER, TAGS, MarkNode, marker_comment, nest
from unpress.writers.output import Output
from unpress.writers.presentation import Presentation, comment_lead

DEEPEST_HEADING: Final = 6
CONTAINER_TAGS: Final = {types.QUOTE: "blockquote", types.PAGE_HEADER: "header", types.PAGE_FOOTER: "footer"}


def write_html(content: Content, presentation: Presentation, output: Output) -> None:
    language = content.metadata.get("language")
    writer = HtmlWriter(presentation, output.budget)
    output.add("<!DOCTYPE html>\n")
    output.add(f'<html lang="{attribute(language)}">\n' if language else "<html>\n")
    output.add(
        f'<head>\n<meta charset="utf-8">\n<title>{escape(content.title or "")}</title>\n</head>\n<body>\n'
    )
    for block in content.blocks:
        if block.grid is not None:
            HtmlTable(block.grid, writer).write(output)
            output.add("\n")
        elif part := writer.block(block):
            output.add(part + "\n")
    output.add("</body>\n</html>\n")


def escape(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def attribute(text: str) -> str:
    return escape(text).replace('"', "&quot;").replace("\n", " ")


def _lines(text: str) -> str:
    return escape(text).replace("\n", "<br>")


@final
class HtmlWriter:
    def __init__(self, presentation: Presentation, budget: Budget, in_markdown: bool = False) -> None:
        self.in_markdown = in_markdown  # where formulas stand between dollars, as all its others do
        self.presentation = presentation
        self.budget = budget

    def blocks(self, blocks: list[Block]) -> str:
        """The content of an item or cell, where a lone paragraph needs no tag."""
        if len(blocks) == 1 and blocks[0].type == types.PARAGRAPH:
            return self.inlines(blocks[0].inlines)
        return "".join([self.block(block) for block in blocks])

    def block(self, block: Block) -> str:
        self.budget.tick()
        kind = block.type
        shown = self.presentation.shown(block)
        if shown is not block:
            return "" if shown is None else self.block(shown)
        if block.grid is not None:
            return self.table(block.grid)
        if kind == types.RULE or kind == types.PAGE_BREAK:
            return "<hr>"
        if kind == types.LIST:
            return self.items(block.children)
        if kind == types.CODE_BLOCK:
            language = f' class="language-{attribute(block.language)}"' if block.language else ""
            code = escape(plain_text(block.inlines)).replace("\n", "&#10;")
            return f"<pre><code{language}>{code}</code></pre>"
        if kind == types.FORMULA and block.language == "latex":
            if self.in_markdown:
                return self.inlines([Inline(plain_text(block.inlines), MATH)])
            return f'<p class="math">\\[{_lines(plain_text(block.inlines))}\\]</p>'
        body = self.blocks(block.children) if block.children else self.inlines(block.inlines)
        if not body:
            return ""
        if kind == types.FOOTNOTE:
            mark = f"<sup>{_lines(block.label)}</sup>"
            return f'<aside id="note-{attribute(block.label)}">{mark} {body}</aside>'
        if kind == types.COMMENT:
            return f"<aside><strong>{_lines(comment_lead(block))}</strong> {body}</aside>"
        level = min(block.level, DEEPEST_HEADING)
        tag = f"h{level}" if kind == types.HEADING else CONTAINER_TAGS.get(kind, "p")
        return f"<{tag}>{body}</{tag}>"

    def items(self, items: list[Block]) -> str:
        numbered = all(item.label[:-1].isdecimal() and item.label[-1] in ".)" for item in items)
        parts = []
        for item in items:
            body = self.blocks(item.children)
            if numbered:
                parts.append(f'<li value="{item.label[:-1]}">{body}</li>')
            else:
                parts.append(f"<li>{_lines(item.label)} {body}</li>" if item.label else f"<li>{body}</li>")
        tag = "ol" if numbered else "ul"
        return f"<{tag}>{''.join(parts)}</{tag}>"

    def table(self, grid: Grid) -> str:
        output = Output(self.budget)
        HtmlTable(grid, self).write(output)
        return output.join()

    def cell(self, text: str, cell: Cell | None, in_header: bool, alignment: str) -> str:
        tag = "th" if in_header or (cell is not None and cell.header) else "td"
        spans = f' align="{attribute(alignment)}"' if alignment else ""
        if cell is None:
            return f"<{tag}{spans}>{_lines(text)}</{tag}>"
        spans += f' rowspan="{cell.row_span}"' if cell.row_span > 1 else ""
        spans += f' colspan="{cell.col_span}"' if cell.col_span > 1 else ""
        return f"<{tag}{spans}>{_lines(text) if cell.blocks is None else self.blocks(cell.blocks)}</{tag}>"

    def inlines(self, inlines: list[Inline]) -> str:
        return self.nodes(nest(inlines)).strip()

    def nodes(self, nodes: list[MarkNode]) -> str:
        return "".join([self.leaf(node.inline) if node.mark == LEAF else self.marked(node) for node in nodes])

    def marked(self, node: MarkNode) -> str:
        inner = self.nodes(node.children or [])
        if node.mark == LINK:
            return f'<a href="{attribute(node.inline.link)}">{inner}</a>'
        return f"<{TAGS[node.mark]}>{inner}</{TAGS[node.mark]}>"

    def leaf(self, inline: Inline) -> str:
        if inline.style & IMAGE:
            target = self.presentation.image_target(inline)
            source = f' src="{attribute(target)}"' if target else ""
            return f'<img{source} alt="{attribute(inline.text)}">'
        text = _lines(inline.text)
        if inline.style & MARKER:
            return marker_comment(inline.text)
        if inline.style & NOTE:
            return f'<sup><a href="#note-{attribute(inline.text)}">{text}</a></sup>'
        if inline.style & MATH:
            if self.in_markdown:
                return f"${escape(inert_latex(inline.text))}$"
            return f'<span class="math">\\({text}\\)</span>'
        return f"<code>{text}</code>" if inline.style & CODE else text


@final
class HtmlTable:
    """A grid as an HTML table, with each row on a line of its own."""

    def __init__(self, grid: Grid, writer: HtmlWriter) -> None:
        self.grid = grid
        self.writer = writer
        self.reader = RowReader(grid)
        self.covering = covered_places(grid)

    def write(self, output: Output) -> None:
        output.add("<table>\n")
        for row in range(self.grid.height):
            output.add(self.line(row) + "\n")
        output.add("</table>")

    def line(self, row: int) -> str:
        grid, texts = self.grid, self.reader.texts(row)
        cells = [
            self.writer.cell(
                texts[column],
                grid.cells.get((row, column)),
                row < grid.header_rows,
                grid.alignments[column] if grid.alignments else "",
            )
            for column in own_columns(grid, row, len(texts), self.covering.get(row))
        ]
        return f"<tr>{''.join(cells)}</tr>"
