"""DOC: cuts the text into paragraphs and runs, and feeds each story (body, note, header, text box) to its builder."""

import re
from typing import Final, final

from mypy_extensions import i64

from unpress.model.blocks import Block
from unpress.model.colors import UNCERTAIN, WHITE, laid_over
from unpress.model.content import Content
from unpress.readers.office.binary.properties import read_properties
from unpress.readers.office.common.anchors import MAX_LENGTH
from unpress.readers.office.common.paragraphs import comment_blocks
from unpress.readers.office.common.parts import Parts
from unpress.readers.office.common.text_style import DELETED, HIDDEN
from unpress.readers.office.doc.annotations import Citation, citations, comment_ranges, margins
from unpress.readers.office.doc.drawings import DocDrawings
from unpress.readers.office.doc.file import COMMENTS, ENDNOTES, MAIN, TEXT_BOXES, DocFile
from unpress.readers.office.doc.lists import DocLists
from unpress.readers.office.doc.properties import ParagraphProperties, RunProperties
from unpress.readers.office.doc.styles import DocStyle, DocStyles
from unpress.readers.office.doc.text import DocText
from unpress.readers.office.word.document import WordDocument
from unpress.readers.office.word.story import Story
from unpress.runtime.context import Context
from unpress.sources.containers.ole import Storage, open_compound

# Characters with a meaning of their own
PICTURE: Final = 0x01
CELL_MARK: Final = 0x07
TAB: Final = 0x09
SHAPE: Final = 0x08
PAGE_BREAK: Final = 0x0C  # or the end of a section
PARAGRAPH_MARK: Final = 0x0D
FIELD_BEGIN: Final = 0x13
FIELD_SEPARATOR: Final = 0x14
FIELD_END: Final = 0x15
SYMBOL: Final = 0x28  # in a special run
REPLACEMENTS: Final = {0x0B: "\n", 0x0C: "\n", 0x0E: "\n", 0x1E: "-"}  # breaks, and a non-breaking hyphen
NOT_TEXT: Final = re.compile("\x13[^\x13-\x15]*|[\0-\x08\x14\x15]")  # instructions and marks


def read(data: bytes, context: Context) -> Content:
    return read_document(open_compound(data, context), context)


def read_document(storage: Storage, context: Context) -> Content:
    file = DocFile(storage, context)
    reader = DocReader(file, WordDocument(Parts(None, context)))
    body = reader.body()
    reader.document.in_margin = True
    for start, end, is_header, shows in margins(file):
        if shows or context.options.keep_hidden:
            reader.document.add_margin(reader.story(start, end), is_header)
    reader.loaded_drawings = None  # they refer back to the reader, and would keep the file in memory
    if reader.source.is_repaired:
        context.warn("repaired_file", "the piece table is missing, so the text was read as one piece")
    if reader.source.is_cut_off:
        context.warn("truncated_file", "some of the text lies past the end of the file")
    return reader.document.content(body, read_properties(storage.read("\x05SummaryInformation")))


@final
class DocReader:
    def __init__(self, file: DocFile, document: WordDocument) -> None:
        self.file = file
        self.document = document
        self.budget = file.budget
        self.source = DocText(file)
        self.text = self.source.text
        self.styles = DocStyles(file)
        self.lists = DocLists(file)
        self.citations: dict[int, Citation] = citations(file)
        self.stops: list[int] = sorted(self.citations, reverse=True)  # the marks that are still to come
        self.ranges: dict[str, tuple[int, int]] | None = None
        self.loaded_drawings: DocDrawings | None = None
        self.last_field_end: i64 = self.text.rfind("\x15")
        self.paper: i64 = UNCERTAIN if "\x08" in self.text else WHITE  # a shape may lie behind the text
        self.depth: i64 = 0  # of stories within stories
        self.has_equation = False  # whether the open field's picture is only the preview of one
        self.in_object = False  # or of any OLE object
        self.run_index: i64 = 0

    def drawings(self) -> DocDrawings:
        if self.loaded_drawings is None:
            self.loaded_drawings = DocDrawings(self.file, self.document.parts, self.story)
        return self.loaded_drawings

    def body(self) -> list[Block]:
        starts = self.file.starts
        blocks = self.story(starts[MAIN], starts[MAIN + 1])
        if starts[TEXT_BOXES] < starts[TEXT_BOXES + 1]:
            blocks += self.drawings().unanchored_boxes()
        return blocks

    def story(self, start: i64, end: i64) -> list[Block]:
        self.depth += 1
        self.budget.check_depth(self.depth)
        end = min(end, len(self.text))
        self.budget.hold_bytes(max(end - start, 0))  # a damaged table may name one text again and again
        story = Story(self.document)
        ends = self._paragraph_ends(start, end)
        paragraphs = self._properties(ends)
        backgrounds = self._backgrounds(paragraphs)
        for index, stop in enumerate(ends):
            story.text.background = backgrounds[index]
            self._paragraph(story, start, stop, paragraphs[index])
            start = stop
        self.depth -= 1
        return story.finish()

    def _paragraph_ends(self, start: i64, end: i64) -> list[int]:
        text, stretches = self.text, self.source.paragraphs
        ends: list[int] = []
        for position in range(start, end):
            code: i64 = ord(text[position])
            if code <= PARAGRAPH_MARK and (
                code == PARAGRAPH_MARK
                or code == CELL_MARK
                or (code == PAGE_BREAK and stretches.index_at(position) != stretches.index_at(position + 1))
            ):
                self.budget.hold_nodes(1)
                ends.append(position + 1)
        if start < end and (not ends or ends[-1] < end):
            ends.append(end)
        return ends

    def _properties(self, ends: list[int]) -> list[ParagraphProperties]:
        stretches = self.source.paragraphs
        paragraphs: list[ParagraphProperties] = []
        index = stretches.index_at(ends[0] - 1) if ends else 0
        for end in ends:
            self.budget.tick()
            while stretches.ends[index] < end:
                index += 1
            paragraphs.append(self.styles.paragraph(stretches.changes[index]))
        return paragraphs

    def _backgrounds(self, paragraphs: list[ParagraphProperties]) -> list[int]:
        """The colour behind each paragraph. A row's shading comes at its end, so this goes backwards."""
        backgrounds: list[int] = []
        is_shaded = True
        for paragraph in reversed(paragraphs):
            format, row = paragraph.format, paragraph.row
            if row is not None and format.depth <= 1:
                is_shaded = row.is_shaded
            is_doubtful = self.depth > 1 or format.depth > 1 or (format.depth > 0 and is_shaded)
            backgrounds.append(UNCERTAIN if is_doubtful else laid_over(format.shading, self.paper))
        backgrounds.reverse()
        return backgrounds

    def _paragraph(self, story: Story, start: i64, end: i64, paragraph: ParagraphProperties) -> None:
        self.budget.tick()
        mark: i64 = ord(self.text[end - 1])
        has_mark = mark == PARAGRAPH_MARK or mark == CELL_MARK or mark == PAGE_BREAK
        style = self.styles.style(paragraph.style)
        traits = self._runs(story, start, end, end - 1 if has_mark else end, style)
        format, row = paragraph.format, paragraph.row
        if row is not None:
            story.end_row(format.depth, row, traits & DELETED != 0)
        elif (mark == CELL_MARK and format.depth > 0) or (paragraph.ends_inner_cell and format.depth > 1):
            story.end_cell(format, self.lists.next(paragraph))
        elif traits & DELETED or format.is_drop_cap or story.text.instructions:
            return  # it runs on into the next
        elif story.text.inlines or not (traits & HIDDEN or mark == PAGE_BREAK):
            story.end_paragraph(format, self.lists.next(paragraph))

    def _runs(self, story: Story, start: i64, end: i64, text_end: i64, style: DocStyle) -> i64:
        """Adds a paragraph's text. Returns the traits of its mark."""
        runs = self.source.runs
        index = self.run_index
        if not (runs.ends[index] > start and (index == 0 or runs.ends[index - 1] <= start)):
            index = runs.index_at(start)
        while True:
            self.budget.tick()
            run = self.styles.run(style, runs.changes[index])
            stop: i64 = runs.ends[index]
            if start < text_end:
                self._run(story, start, min(stop, text_end), run)
            if stop >= end:
                self.run_index = index + 1 if stop == end and index + 1 < len(runs.ends) else index
                return run.text_style.traits
            start, index = stop, index + 1

    def _run(self, story: Story, start: i64, end: i64, run: RunProperties) -> None:
        stops = self.stops
        while stops and stops[-1] < end and self.depth == 1 and end <= self.file.starts[MAIN + 1]:
            mark: i64 = stops.pop()
            if mark >= start:
                self._characters(story, start, mark, run)
                self._cite(story, self.citations[mark], run)
                start = mark + 1
        self._characters(story, start, end, run)

    def _characters(self, story: Story, start: i64, end: i64, run: RunProperties) -> None:
        text = self.text
        is_symbol = run.symbol != 0
        for position in range(start, end):
            code: i64 = ord(text[position])
            if (code < 0x20 and code != TAB) or (is_symbol and code == SYMBOL):
                self._add(story, start, position, run)
                self._control(story, code, position, run)
                start = position + 1
        self._add(story, start, end, run)

    def _add(self, story: Story, start: i64, end: i64, run: RunProperties) -> None:
        if start < end and not run.text_style.traits & DELETED:
            self.budget.hold_nodes(1)
            text = self.text[start:end]
            if self.file.has_code_pages:
                text = text.encode("latin-1").decode(self.styles.font_codec(run.font), "replace")
            story.text.add_text(text, run.text_style)

    def _control(self, story: Story, code: i64, position: i64, run: RunProperties) -> None:
        collector, style = story.text, run.text_style
        is_deleted = style.traits & DELETED != 0
        self.budget.tick()
        if code == FIELD_BEGIN:
            if position < self.last_field_end:  # else it would hide all that follows
                collector.begin_field()
        elif code == FIELD_SEPARATOR:
            collector.begin_result()
            if run.is_object and not is_deleted:
                self._object(story, run)
        elif code == FIELD_END:
            self.has_equation = self.in_object = False
            if is_deleted and collector.fields:
                collector.fields[-1].has_text = True  # so that nothing is drawn from its instruction
            collector.end_field(style)
        elif is_deleted:
            return
        elif code == SYMBOL:
            collector.add_symbol(run.symbol, self.styles.font_name(run.symbol_font), style)
        elif code == PICTURE and run.is_special:
            self._picture(story, run)
        elif code == SHAPE and run.is_special:
            images, blocks = self.drawings().floating(position, not collector.is_hidden(style))
            collector.inlines += images
            story.floating += blocks
        elif code in REPLACEMENTS:
            collector.add(REPLACEMENTS[code], style)

    def _object(self, story: Story, run: RunProperties) -> None:
        """The instruction of its field is EMBED and the name of a program."""
        collector = story.text
        if not collector.is_hidden(run.text_style):
            words = collector.fields[-1].instruction.split() if collector.fields else []
            equation = self.drawings().embed(run.location, words[1] if len(words) > 1 else "")
            self.in_object = bool(collector.fields)
            if equation is not None:
                self.has_equation = True
                collector.add_object(equation, run.text_style)

    def _picture(self, story: Story, run: RunProperties) -> None:
        collector = story.text
        if run.is_data:
            if collector.fields and "FORM" in collector.fields[-1].instruction[:20]:
                collector.fields[-1].form_text = self.drawings().form_text(run.location)
        elif self.has_equation or collector.instructions:
            return
        elif run.is_object:
            self._object(story, run)
        elif (image := self.drawings().picture(run.location)) is not None:
            if self.in_object:
                self.document.parts.embedded.note_preview(image)
            collector.add_object(image, run.text_style)

    def _cite(self, story: Story, citation: Citation, run: RunProperties) -> None:
        if run.text_style.traits & DELETED:
            return
        blocks = self.story(citation.start, citation.end)
        if citation.part == COMMENTS:
            story.comments += comment_blocks(blocks, citation.author, self._anchor(citation.bookmark))
        else:
            story.text.add_note(blocks, citation.part == ENDNOTES, run.text_style)

    def _anchor(self, bookmark: str) -> str:
        """The visible text that a comment is about."""
        if self.ranges is None:
            self.ranges = comment_ranges(self.file)
        start, end = self.ranges.get(bookmark, (0, 0))
        runs, pieces = self.source.runs, []
        end = min(end, start + MAX_LENGTH, len(self.text))
        while start < end:
            self.budget.tick()
            index = runs.index_at(start)
            run = self.styles.run(self.styles.base, runs.changes[index])
            if not run.text_style.traits & (HIDDEN | DELETED):
                pieces.append(self.text[start : min(runs.ends[index], end)])
            start = runs.ends[index]
        anchor = " ".join(NOT_TEXT.sub("", "".join(pieces)).split())
        self.budget.hold_bytes(len(anchor))
        return anchor
