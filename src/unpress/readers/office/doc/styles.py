"""The fonts and styles of a DOC file ([MS-DOC] 2.9.271), and the properties that they give runs and paragraphs."""

from typing import Final, final

from mypy_extensions import i64

from unpress.model.blocks import CAPTION, CODE_BLOCK, QUOTE
from unpress.model.inlines import BOLD, ITALIC
from unpress.readers.office.binary.numbers import u8, u16, u32, utf16
from unpress.readers.office.common.roles import SUBTITLE, TITLE, heading_level, role_of
from unpress.readers.office.common.text_style import TextStyle
from unpress.readers.office.doc.file import FONTS, STYLES, DocFile
from unpress.readers.office.doc.properties import ParagraphProperties, RunProperties, character_style_of
from unpress.readers.office.word.outline import BODY_TEXT, USUAL_SIZE
from unpress.readers.office.word.story import ParagraphFormat
from unpress.sources.code_pages import WESTERN, codec_of_charset

# By the number of a built-in style, whatever its name in the author's language. 1 to 9 are the headings.
BUILT_IN_ROLES: Final = {
    34: CAPTION,
    62: TITLE,
    74: SUBTITLE,
    84: QUOTE,
    101: CODE_BLOCK,
    180: QUOTE,
    181: QUOTE,
}
PARAGRAPH_STYLE: Final = 1
MAX_STYLE_DEPTH: Final = 16  # of styles based on others
LONG_CHANGES: Final = 0x6646  # sprmPHugePapx: the changes are in the Data stream


@final
class DocStyle:
    def __init__(self, paragraph: ParagraphProperties, run: RunProperties) -> None:
        self.paragraph = paragraph
        self.run = run
        self.run_changes: list[bytes] = []  # of a character style, after those of the styles it is based on
        self.runs: dict[bytes, RunProperties] = {}  # of a paragraph style, by the changes of the run


@final
class DocStyles:
    def __init__(self, file: DocFile) -> None:
        self.file = file
        self.sheet = file.read(STYLES)
        self.places: list[int] = []
        position = 2 + u16(self.sheet, 0)
        for _ in range(min(u16(self.sheet, 2), len(self.sheet) // 2)):
            self.places.append(position)
            position += 2 + u16(self.sheet, position)
        self.codec = WESTERN
        self.font_names: list[str] = []
        self.font_codecs: list[str] = []  # in Word 6
        if file.is_word_6:
            self._read_old_fonts(file.read(FONTS))
        else:
            self._read_fonts(file.read(FONTS))
        plain = TextStyle()
        plain.size = USUAL_SIZE
        font = u16(self.sheet, 14)
        self.base = DocStyle(ParagraphProperties(ParagraphFormat(), 0), RunProperties(plain, font))
        self.styles: dict[int, DocStyle] = {}
        self.paragraphs: dict[bytes, ParagraphProperties] = {}

    def _read_fonts(self, table: bytes) -> None:
        position: i64 = 4
        while position < len(table) and len(self.font_names) < u16(table, 0):
            end = position + 1 + u8(table, position)
            name = utf16(table, position + 40, (end - position - 40) >> 1)
            self.font_names.append(name.partition("\0")[0])
            position = end

    def _read_old_fonts(self, table: bytes) -> None:
        from unpress.readers.office.doc.word_6 import default_codec

        self.codec = default_codec(self.file.main)
        position: i64 = 2
        while position < min(len(table), u16(table, 0)):
            end, charset = position + 1 + u8(table, position), u8(table, position + 4)
            name = table[position + 6 : end].partition(b"\0")[0]
            self.font_names.append(name.decode(self.codec, "replace"))
            self.font_codecs.append(codec_of_charset(charset, self.codec) if charset else self.codec)
            position = end

    def font_name(self, number: i64) -> str:
        return self.font_names[number] if 0 <= number < len(self.font_names) else ""

    def font_codec(self, number: i64) -> str:
        return self.font_codecs[number] if 0 <= number < len(self.font_codecs) else self.codec

    def paragraph(self, changes: bytes) -> ParagraphProperties:
        """The properties of a paragraph, from the number of its style and its own changes."""
        properties = self.paragraphs.get(changes)
        if properties is None:
            own = changes[2:]
            if u16(own, 0) == LONG_CHANGES:
                data, start = self.file.data_stream(), u32(own, 2)
                own = data[start + 2 : start + 2 + u16(data, start)] + own[6:]
            self.file.budget.hold_nodes(2 + len(own) // 20)  # a row's cells take the most
            properties = self._paragraph(u16(changes, 0), own)
            if properties.style != u16(changes, 0):  # a fast save gave it another style
                properties = self._paragraph(properties.style, own)
            self.paragraphs[changes] = properties
        return properties

    def _paragraph(self, number: i64, changes: bytes) -> ParagraphProperties:
        style = self.style(number).paragraph
        properties = style.derive(number)
        properties.format.has_indent = False
        properties.apply(changes)
        if style.format.has_indent and properties.format.list_id == style.format.list_id:
            properties.format.has_indent = True
        return properties

    def run(self, paragraph: DocStyle, changes: bytes) -> RunProperties:
        run = paragraph.runs.get(changes)
        if run is None:
            self.file.budget.hold_nodes(2)
            run = paragraph.run.copy()
            number = character_style_of(changes)
            if number >= 0:
                for inherited in self.style(number).run_changes:
                    run.apply(inherited)
                    self.file.budget.tick()
            run.apply(changes)
            run.text_style.font = self.font_name(run.font)
            run.text_style = run.text_style.for_script()
            paragraph.runs[changes] = run
        return run

    def style(self, number: i64, depth: i64 = 0) -> DocStyle:
        style = self.styles.get(number)
        if style is not None:
            return style
        if not 0 <= number < len(self.places) or depth > MAX_STYLE_DEPTH:
            return self.base
        start = self.places[number] + 2
        definition = self.sheet[start : start + u16(self.sheet, start - 2)]
        base = self.style(u16(definition, 2) >> 4, depth + 1) if definition else self.base
        style = self.styles[number] = self._derived(base, definition)
        return style

    def _derived(self, base: DocStyle, definition: bytes) -> DocStyle:
        style = DocStyle(base.paragraph.derive(0), base.run.copy())
        position = u16(self.sheet, 4)
        if self.file.is_word_6:
            end = position + 1 + u8(definition, position)
            name, position = definition[position + 1 : end].decode(self.codec, "replace"), end + 1
        else:
            length = u16(definition, position)
            name, position = utf16(definition, position + 2, length), position + 4 + 2 * length
        position += position & 1
        if u16(definition, 2) & 0xF == PARAGRAPH_STYLE:
            end = position + 2 + u16(definition, position)
            style.paragraph.apply(self.file.upgraded(definition[position + 4 : end]))
            position = end + (end & 1)
        changes = self.file.upgraded(definition[position + 2 : position + 2 + u16(definition, position)])
        style.run.apply(changes)
        style.run_changes = base.run_changes[-MAX_STYLE_DEPTH:] + [changes]
        _name_style(style.paragraph.format, u16(definition, 0) & 0xFFF, name.partition(",")[0])
        style.paragraph.format.style_emphasis = style.run.text_style.traits & (BOLD | ITALIC)
        return style


def _name_style(format: ParagraphFormat, built_in: i64, name: str) -> None:
    level = built_in if 1 <= built_in <= BODY_TEXT else heading_level(name)
    if level:
        format.outline_level = level - 1
    elif name.lower() == "toc heading":
        format.outline_level = BODY_TEXT
    format.role = BUILT_IN_ROLES.get(built_in) or role_of(name) or format.role
