"""Blocks as Markdown."""

import re
from typing import Final, final

from mypy_extensions import i64

from unpress.model import blocks as types
from unpress.model.blocks import Block, Grid
from unpress.model.content import Content
from unpress.model.inlines import BOLD, Inline, plain_text
from unpress.runtime.budget import Budget
from unpress.writers.grids import has_merged_cells, has_nested_table
from unpress.writers.html import DEEPEST_HEADING, HtmlTable, HtmlWriter
from unpress.writers.markdown.escaping import escape_line_start, inert_latex, longest_run, note_label
from unpress.writers.markdown.inlines import InlineWriter
from unpress.writers.markdown.tables import PipeTable
from unpress.writers.marks import PAGE_MARKER, marker_comment
from unpress.writers.output import Output
from unpress.writers.presentation import Presentation, comment_lead

NOTHING: Final = "<!-- -->"  # shows nothing, but ends a list or a link definition
TASK_BOXES: Final = {"☐": "[ ] ", "☒": "[x] ", "☑": "[x] "}
OPENING_MARKERS: Final = re.compile(r"(?:<!-- page \d+ -->\s*+)+")
MARKERS_AFTER_BREAK: Final = re.compile(r"(?<!\s)[^\S\n]*+\n\s*+(?:<!-- page \d+ -->\s*+)+")
NOT_IN_LANGUAGE: Final = re.compile(r"[^\w+#.-]")
# A parser without footnotes takes such a note for a link definition, hides it, and links to it unvetted.
LIKE_LINK_DEFINITION: Final = re.compile(r"(?:<[^>\n]*>|\S+)(?= *(?:\n|$)|\s+[\"'(].*[\"')] *(?:\n|$))")


def write_markdown(content: Content, presentation: Presentation, output: Output) -> None:
    blocks = content.blocks
    if presentation.page_markers:
        from unpress.writers.page_markers import with_page_markers

        blocks = with_page_markers(content, presentation, output.budget)
    if MarkdownWriter(presentation, output.budget).write(blocks, output, False):
        output.add("\n")


@final
class MarkdownWriter:
    def __init__(self, presentation: Presentation, budget: Budget) -> None:
        self.presentation = presentation
        self.budget = budget
        self.inlines = InlineWriter(presentation)
        self.last_marker = ""  # of the list item just written, if nothing has followed it

    def blocks(self, blocks: list[Block], in_item: bool = False, ending: str = "") -> str:
        if len(blocks) == 1 and blocks[0].type == types.PARAGRAPH and not ending:  # as in most list items
            self.budget.tick()
            self.last_marker = ""
            return self.paragraph(blocks[0].inlines)
        output = Output(self.budget)
        if self.write(blocks, output, in_item):
            output.add(ending)
        return output.join()

    def write(self, blocks: list[Block], output: Output, in_item: bool) -> bool:
        """Add the blocks to the output, a table row by row. Returns whether anything was added."""
        previous_type = ""
        marker = ""
        for block in blocks:
            self.last_marker = marker
            if block.grid is not None:
                if not block.grid.width:
                    continue
                output.add("\n\n" if previous_type else "")
                self.write_table(block.grid, output)
            else:
                part = "___" if in_item and block.type == types.RULE else self.block(block)  # not "- ---"
                if not part:
                    continue
                if previous_type:
                    # Only these markers may interrupt a paragraph.
                    tight = in_item and block.type == types.LIST and part.startswith(("- ", "1. ", "1) "))
                    output.add("\n" if tight and previous_type == types.PARAGRAPH else "\n\n")
                output.add(part)
            previous_type = block.type
            marker = self.last_marker if block.type == types.LIST else ""
        return bool(previous_type)

    def block(self, block: Block) -> str:
        kind = block.type
        if kind == types.PARAGRAPH and not block.in_figure:
            return self.paragraph(block.inlines)
        if kind == types.HEADING:
            return self.heading(block)
        shown = self.presentation.shown(block)
        if shown is not block:
            return "" if shown is None else self.block(shown)
        if block.grid is not None:
            return self.blocks([block])
        if kind == types.LIST:
            return self.items(block.children)
        if kind == types.CODE_BLOCK:
            return _fenced(plain_text(block.inlines), block.language)
        if kind == types.FORMULA and block.language == "latex":
            latex = inert_latex(plain_text(block.inlines))
            return f"$${latex}$$" if latex else ""
        if kind == types.PAGE_BREAK:
            return "---"
        if kind == PAGE_MARKER:
            return marker_comment(block.label)
        if kind == types.RULE:
            return "***"
        if kind == types.FOOTNOTE:
            return self.footnote(block)
        if kind == types.COMMENT:
            return _quoted(self.blocks(led_by(Inline(comment_lead(block), BOLD), content_of(block))))
        if kind == types.QUOTE:
            return _quoted(self.blocks(content_of(block)))
        return self.blocks(block.children) if block.children else self.paragraph(block.inlines)

    def paragraph(self, inlines: list[Inline]) -> str:
        markdown = self.inlines.write(inlines).strip()
        if self.presentation.page_markers and "<!-- page " in markdown:
            # A line that starts with a comment is raw HTML, in which a backslash escapes nothing.
            markdown = MARKERS_AFTER_BREAK.sub(_before_break, markdown)
            if opening := OPENING_MARKERS.match(markdown):
                return f"{' '.join(opening[0].split())}\n\n{self.lines(markdown[opening.end() :])}".rstrip()
        return self.lines(markdown)

    def lines(self, markdown: str) -> str:
        if "\n" not in markdown:
            return escape_line_start(markdown) if markdown else ""
        lines = [line.strip() for line in markdown.split("\n")]
        return "  \n".join([escape_line_start(line) for line in lines if line])

    def heading(self, heading: Block) -> str:
        text = self.inlines.write(heading.inlines).replace("\n", " ").strip()
        if text.endswith("#") and not text.rstrip("#")[-1:].strip():
            text = text[:-1] + "\\#"
        return f"{'#' * min(max(heading.level, 1), DEEPEST_HEADING)} {text}" if text else ""

    def needs_html(self, grid: Grid) -> bool:
        style = self.presentation.tables
        return style == "html" or (style == "auto" and (has_merged_cells(grid) or has_nested_table(grid)))

    def write_table(self, grid: Grid, output: Output) -> None:
        if self.needs_html(grid):
            HtmlTable(grid, HtmlWriter(self.presentation, self.budget, True)).write(output)
        else:
            PipeTable(grid, self.inlines, self.budget).write(output)

    def items(self, items: list[Block]) -> str:
        previous = self.last_marker
        bullet = "*" if previous == "-" else "-"  # another bullet starts another list
        output = Output(self.budget)
        for item in items:
            label = item.label.strip()
            marker = label if _is_number(label) else bullet
            content = content_of(item)
            box = ""
            if label in TASK_BOXES and content[0].type == types.PARAGRAPH:
                box = TASK_BOXES[label]
            elif label and marker != label:
                content = led_by(Inline(label), content)
            body = box + self.blocks(content, True)
            if not body and marker == bullet:
                continue
            if _would_be_renumbered(previous, marker):
                output.add(f"\n{NOTHING}\n" if output.size else f"{NOTHING}\n")
            output.add(f"{marker} {_indented(body, len(marker) + 1)}".rstrip())
            previous = marker
        self.last_marker = previous
        return output.join("\n")

    def footnote(self, note: Block) -> str:
        if note.label not in self.inlines.cited_notes:  # renderers drop a definition that nothing cites
            return self.blocks(led_by(Inline(note.label), content_of(note)))
        body = self.blocks(content_of(note))
        if content_of(note)[0].type != types.PARAGRAPH or not body:
            body = f"{NOTHING} {NOTHING}\n\n{body}".rstrip()
        elif match := LIKE_LINK_DEFINITION.match(body):
            body = f"{match[0]} {NOTHING}{body[match.end() :]}"
        return f"[^{note_label(note.label)}]: {_indented(body, 4)}"


def _before_break(match: re.Match[str]) -> str:
    return f" {' '.join(match[0].split())}\n"


def content_of(container: Block) -> list[Block]:
    return container.children or [Block(types.PARAGRAPH, container.inlines)]


def led_by(lead: Inline, content: list[Block]) -> list[Block]:
    if content[0].type != types.PARAGRAPH:
        return [Block(types.PARAGRAPH, [lead]), *content]
    inlines = content[0].inlines
    if len(inlines) == 1 and not (lead.style or inlines[0].style or inlines[0].link):
        return [Block(types.PARAGRAPH, [Inline(f"{lead.text} {inlines[0].text}")]), *content[1:]]
    return [Block(types.PARAGRAPH, [lead, Inline(" "), *inlines]), *content[1:]]


def _is_number(label: str) -> bool:
    return 2 <= len(label) <= 10 and label[-1] in ".)" and label.isascii() and label[:-1].isdigit()


def _would_be_renumbered(previous: str, marker: str) -> bool:
    """Whether the marker breaks the count. Renderers count on from a list's first number, whatever follows."""
    if len(marker) < 2 or len(previous) < 2 or marker[-1] != previous[-1]:
        return False
    return int(marker[:-1]) != int(previous[:-1]) + 1


def _indented(text: str, width: i64) -> str:
    if "\n" not in text:
        return text
    indent = " " * width
    first, *rest = text.split("\n")
    return "\n".join([first, *[indent + line if line else line for line in rest]])


def _quoted(text: str) -> str:
    return "\n".join([f"> {line}" if line else ">" for line in text.split("\n")]) if text else ""


def _fenced(code: str, language: str) -> str:
    code = code.strip("\n").rstrip()
    if not code:
        return ""
    fence = "`" * (longest_run(code, "`") + 1) if "```" in code else "```"
    return f"{fence}{NOT_IN_LANGUAGE.sub('', language) if language else ''}\n{code}\n{fence}"
