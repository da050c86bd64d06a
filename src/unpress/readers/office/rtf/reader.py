"""RTF: walks the groups, and feeds the text of each story (body, note, header, text box) to its builder."""

import re
from typing import Final, final

from mypy_extensions import i64

from unpress.model.blocks import Block
from unpress.model.colors import UNCERTAIN, WHITE, laid_over, look_alike
from unpress.model.content import Content
from unpress.model.errors import DamagedFileError
from unpress.model.inlines import PAGE_NUMBER, Inline
from unpress.model.symbol_fonts import is_symbol_font
from unpress.readers.office.common.flow import ListMarker
from unpress.readers.office.common.paragraphs import comment_blocks, plain_blocks
from unpress.readers.office.common.parts import Parts
from unpress.readers.office.common.text_style import DELETED, HIDDEN
from unpress.readers.office.rtf import keywords
from unpress.readers.office.rtf.definitions import Definitions
from unpress.readers.office.rtf.encapsulation import encapsulated_html, is_from_html
from unpress.readers.office.rtf.properties import DEFAULT_SIZE, GroupState, RowDefinition, plain_style
from unpress.readers.office.rtf.scanner import CLOSE, END, OPEN, STAR, TEXT, UNICODE, WORD, Scanner
from unpress.readers.office.word.document import WordDocument
from unpress.readers.office.word.story import ParagraphFormat, Story
from unpress.runtime.context import Context
from unpress.sources.code_pages import codec_of_page

CODE_PAGES: Final = {"mac": 10000, "pc": 437, "pca": 850}
FLOATING: Final = re.compile(rb"\\(?:shpinst|do\\|absw|viewbksp1)")  # what could lie behind the text
NUMBERED: Final = re.compile(r"\w[.)]|\d")
UNLISTED: Final = -1  # as the series of the lists that no table defines


def read(data: bytes, context: Context) -> Content:
    if is_from_html(data):
        from unpress.readers.html.reader import read as read_html

        context.charset = "utf-8"
        return read_html(encapsulated_html(data, context).encode("utf-8", "replace"), context)
    scanner = Scanner(data, context.budget)
    while (token := scanner.next()) != OPEN:
        if token == END:
            raise DamagedFileError("the file holds no RTF")
    return RtfReader(scanner, WordDocument(Parts(None, context))).content()


@final
class RtfReader:
    def __init__(self, scanner: Scanner, document: WordDocument) -> None:
        self.scanner = scanner
        self.document = document
        self.definitions = Definitions(scanner)
        self.story = Story(document)
        self.rows = RowDefinition()
        self.last_state = GroupState(plain_style(), ParagraphFormat(), -1)  # of the latest text
        self.settings: set[str] = set()  # such as \titlepg
        self.margins: list[tuple[str, list[Block]]] = []
        self.label: str | None = None  # the paragraph's list number, as saved for readers without lists
        self.author = ""  # of the next comment
        self.anchor = ""
        self.program = ""  # of the OLE object that is being read
        self.equation: Inline | None = None  # that it holds
        self.has_floating: bool | None = None
        self.is_cut_off = False

    def content(self) -> Content:
        state = self.last_state
        self._group(state)
        self._after_the_end(state)
        body = self._finish_story()
        for name, blocks in self.margins:
            needed = "titlepg" if name.endswith("f") else "facingp" if name.endswith("l") else ""
            if not needed or needed in self.settings or self.document.omissions.keep_hidden:
                self.document.add_margin(blocks, name.startswith("header"))
        if self.is_cut_off:
            self.document.parts.context.warn("truncated_file", "the file ends inside a group")
        return self.document.content(body, self.definitions.metadata)

    def _after_the_end(self, state: GroupState) -> None:
        """A brace too many closes the document early. What follows is read if it is still RTF."""
        scanner = self.scanner
        last = scanner.data.rfind(b"\\par", 0, scanner.size)
        is_cut_off = self.is_cut_off
        while scanner.position < last:
            self._group(state)
        self.is_cut_off = is_cut_off

    def _group(self, state: GroupState) -> None:
        """Reads the rest of the open group as running text."""
        scanner = self.scanner
        while True:
            token = scanner.next()
            if token == WORD:
                kind = scanner.keyword.kind
                if kind == keywords.IGNORED_GROUP:
                    scanner.skip_group()
                    return
                if kind != keywords.DESTINATION:
                    self._word(kind, scanner.keyword.name, state)
                elif self._destination(scanner.keyword.name, state):
                    return
            elif token == TEXT:
                self._text(self._decoded(scanner.raw, state), state)
            elif token == OPEN:
                self._group(state.inner())
            elif token == UNICODE:
                self._text(scanner.text, state)
            elif token == STAR:
                if scanner.is_at_unknown_word():
                    scanner.skip_group()
                    return
            elif token == CLOSE or token == END:
                self.is_cut_off = token == END
                return

    def _word(self, kind: i64, name: str, state: GroupState) -> None:
        scanner = self.scanner
        if kind == keywords.RUN:
            state.format_run(name, scanner.number(DEFAULT_SIZE if name == "fs" else 1), self.definitions)
        elif kind == keywords.PARAGRAPH:
            state.format_paragraph(name, scanner.number(0), self.definitions)
        elif kind == keywords.ROW:
            if name == "cellx":
                scanner.budget.hold_nodes(1)
            self.rows.apply(name, scanner.number(1))
        elif kind == keywords.BREAK:
            self._break(name, state)
        elif kind == keywords.CHARACTER:
            self._text(keywords.CHARACTERS[name], state, False)
        elif name == "ansicpg" or name in CODE_PAGES:
            self.definitions.codec = codec_of_page(CODE_PAGES.get(name) or scanner.number(0))
        elif name == "deff":
            self.definitions.default_font = scanner.number(0)
        elif name == "chpgn":
            if self.document.in_margin:
                self.story.text.inlines.append(Inline("#", PAGE_NUMBER))
        else:
            self.settings.add(name)

    def _font(self, state: GroupState) -> tuple[str, str]:
        return self.definitions.font(self.definitions.default_font if state.font < 0 else state.font)

    def _decoded(self, raw: bytes, state: GroupState) -> str:
        if raw.isascii():
            return raw.decode("ascii")
        text = raw.decode(self._font(state)[1], "replace")
        if "\ufffd" in text:
            self.document.omissions.note("undecodable_text", "some text is not valid in its font's code page")
        return text

    def _text(self, text: str, state: GroupState, is_in_font: bool = True) -> None:
        style = state.text_style
        if style.traits & DELETED:
            return
        self.scanner.budget.hold_nodes(1)
        collector = self.story.text
        style.font = self._font(state)[0]
        color = style.color
        collector.background = UNCERTAIN if color < 0 else self._background(state.paragraph, color)
        if is_in_font:
            collector.add_text(text, style)
        else:
            collector.add(text, style)
        self.last_state = state

    def _background(self, paragraph: ParagraphFormat, color: i64) -> i64:
        """The colour behind a paragraph, where text of this colour would blend into it."""
        row = self.rows.format
        if paragraph.depth and (paragraph.depth > 1 or row.is_shaded or not row.cells):
            return UNCERTAIN
        background = laid_over(paragraph.shading, WHITE)
        if not look_alike(color, background):  # as with nearly all text, which spares the search
            return UNCERTAIN
        if self.has_floating is None:
            self.has_floating = FLOATING.search(self.scanner.data) is not None
        return UNCERTAIN if self.has_floating else background

    def _break(self, name: str, state: GroupState) -> None:
        story, format, traits = self.story, state.paragraph, state.text_style.traits
        if name == "row" or name == "nestrow":
            depth = 1 if name == "row" else max(format.depth, 2)
            if story.text.inlines and "".join([inline.text for inline in story.text.inlines]).strip():
                self._break("cell" if name == "row" else "nestcell", state)
            story.end_row(depth, self.rows.format, traits & DELETED != 0)
        elif name == "cell" or name == "nestcell":
            depth = 1 if name == "cell" else max(format.depth, 2)
            if format.depth != depth:
                format = format.copy()
                format.depth = depth
            story.end_cell(format, self._marker(format))
        elif traits & DELETED or format.is_drop_cap or story.text.instructions:
            self.label = None
        elif story.text.inlines or not (traits & HIDDEN or name == "sect"):
            story.end_paragraph(format, self._marker(format))
        else:
            self.label = None

    def _marker(self, format: ParagraphFormat) -> ListMarker | None:
        label, self.label = self.label, None
        instance = self.definitions.list_instance(format.list_id) if format.list_id > 0 else None
        if instance is not None:
            return instance.next(format.list_level)
        if not label:
            return None
        number = label if NUMBERED.search(label) else ""
        return ListMarker(number, format.list_level, UNLISTED - format.indent)

    def _finish_story(self) -> list[Block]:
        if self.story.text.inlines:  # its last paragraph needs no mark
            format = self.last_state.paragraph
            self.story.end_paragraph(format, self._marker(format))
        return self.story.finish()

    def _read_story(self, state: GroupState) -> list[Block]:
        """Reads the rest of the open group as a story of its own."""
        outer = (self.story, self.rows, self.label, self.last_state)
        self.story, self.rows, self.label = Story(self.document), RowDefinition(), None
        self._group(GroupState(plain_style(), ParagraphFormat(), state.font))
        blocks = self._finish_story()
        self.story, self.rows, self.label, self.last_state = outer
        return blocks

    def _destination(self, name: str, state: GroupState) -> bool:
        """Returns whether the rest of the group has been read. If not, it is running text."""
        collector, scanner = self.story.text, self.scanner
        if name == "field":
            collector.begin_field()
            self._group(state)
            collector.end_field(state.text_style)
        elif name == "fldrslt":
            collector.begin_result()
            return False
        elif name == "fldinst" and not collector.instructions:
            scanner.skip_group()
        elif name == "listtext" or name == "pntext":
            self._read_label(state)
        elif name == "pn":
            if "pnlvlblt" in scanner.read_group(name).words and self.label is None:
                self.label = "•"
        elif name == "nesttableprops":
            outer, self.rows = self.rows, RowDefinition()
            self._group(state)
            self.rows = outer
        elif name == "upr":  # the same twice: in a code page, and then in Unicode
            if scanner.next() == OPEN:
                scanner.skip_group()
            return False
        elif name.startswith(("header", "footer")):
            was_in_margin, self.document.in_margin = self.document.in_margin, True
            self.margins.append((name, self._read_story(state)))
            self.document.in_margin = was_in_margin
        elif state.text_style.traits & DELETED:
            scanner.skip_group()
        else:
            return self.definitions.read(name) or self._annotation(name, state) or self._drawing(name, state)
        return True

    def _read_label(self, state: GroupState) -> None:
        group = self.scanner.read_group("listtext")
        font, codec = self.definitions.font(group.words["f"]) if "f" in group.words else self._font(state)
        label = "".join([one.text(codec) for one in [group, *group.children]]).strip()
        self.label = "•" if is_symbol_font(font) else label

    def _annotation(self, name: str, state: GroupState) -> bool:
        """Reads a note, a comment or a piece of one."""
        document = self.document
        if name == "footnote":
            self.settings.discard("ftnalt")
            blocks = self._read_story(state)
            self.story.text.add_note(blocks, "ftnalt" in self.settings, state.text_style)
        elif name == "annotation":
            blocks = self._read_story(state)
            anchor = document.anchors.texts.get(self.anchor, "")
            self.story.comments += comment_blocks(blocks, self.author, anchor)
            self.anchor = ""
        elif name.startswith(("atn", "atrf")):
            text = self.scanner.read_group(name).text(self.definitions.codec).strip()
            if name == "atnauthor":
                self.author = text
            elif name == "atnref":
                self.anchor = text
            elif name == "atrfstart":
                document.anchors.start(text)
            else:
                document.anchors.end(text)
        else:
            return False
        return True

    def _drawing(self, name: str, state: GroupState) -> bool:
        """Reads a picture, a shape, an object, a form field or a piece of one."""
        from unpress.readers.office.rtf import objects

        scanner, parts, collector = self.scanner, self.document.parts, self.story.text
        codec = self.definitions.codec
        if name == "pict":
            collector.add_object(objects.read_picture(scanner, codec, parts), state.text_style)
        elif name == "shp" or name == "shpgrp" or name == "do":
            self._shape(state)
        elif name == "mmath":
            collector.add_object(objects.read_equation(scanner, codec, parts), state.text_style)
        elif name == "formfield":
            text = objects.form_field_text(scanner.read_group(name), codec)
            if collector.fields:
                collector.fields[-1].form_text = text
        elif name == "object":
            self.program, self.equation, parts.embedded.has_last = "", None, False
            return False
        elif name == "objclass":
            self.program = scanner.read_group(name).text(codec).strip()
        elif name == "objdata" and not collector.is_hidden(state.text_style):
            self.equation = objects.embed_object(scanner.read_group(name), self.program, parts)
            if self.equation is not None:
                collector.add_object(self.equation, state.text_style)
        elif name == "result" and self.equation is None:
            count = len(collector.inlines)
            self._group(state)
            for inline in collector.inlines[count:]:
                parts.embedded.note_preview(inline)
        elif name == "objdata" or name == "sp" or name == "result":
            scanner.skip_group()
        else:
            return False
        return True

    def _shape(self, state: GroupState) -> None:
        """A shape's picture stays in its paragraph, and its text follows the paragraph."""
        properties: dict[str, str] = {}
        pictures: list[Inline] = []
        blocks: list[Block] = []
        self._shape_content(state, properties, pictures, blocks)
        blocks += plain_blocks(properties.get("gtextUNICODE", ""))  # WordArt
        is_hidden = properties.get("fHidden", "").strip() == "1"
        omissions = self.document.omissions
        in_hidden_run = state.text_style.traits & HIDDEN != 0
        self.story.floating += omissions.unless_hidden(blocks, is_hidden or in_hidden_run)
        for picture in pictures if not is_hidden or omissions.keep_hidden else []:
            picture.text = picture.text or " ".join(properties.get("wzDescription", "").split())
            self.story.text.add_object(picture, state.text_style)

    def _shape_content(
        self, state: GroupState, properties: dict[str, str], pictures: list[Inline], blocks: list[Block]
    ) -> None:
        from unpress.readers.office.rtf.objects import read_picture

        scanner = self.scanner
        codec = self.definitions.codec
        is_own = True  # the first word of a group names it
        while (token := scanner.next()) != CLOSE and token != END:
            name = scanner.keyword.name if token == WORD else ""
            if token == OPEN:
                self._shape_content(state, properties, pictures, blocks)
            elif name == "sn":
                properties[""] = scanner.read_group(name).text(codec).strip()
                return
            elif name == "sv" and properties.get("") != "pib":
                properties[properties.get("", "")] = scanner.read_group(name).text(codec)
                return
            elif name == "pict":
                pictures.append(read_picture(scanner, codec, self.document.parts))
                return
            elif name == "shptxt" or name == "dptxbxtext":
                blocks += self._read_story(state)
                return
            elif name == "shp" and is_own:  # of a group of shapes
                self._shape(state)
                return
            elif name == "shprslt":
                scanner.skip_group()
                return
            is_own = is_own and token == STAR
