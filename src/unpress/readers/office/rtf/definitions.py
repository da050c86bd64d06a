"""The tables at the start of an RTF file: fonts, colours, styles, lists, and the document's properties."""

from typing import Final, final

from mypy_extensions import i64

from unpress.model.colors import UNCERTAIN
from unpress.model.inlines import BOLD, ITALIC
from unpress.readers.office.common.roles import heading_level, role_of
from unpress.readers.office.rtf.scanner import CLOSE, END, OPEN, TEXT, UNICODE, WORD, Group, Scanner
from unpress.readers.office.word.numbering import (
    LEVELS,
    Counters,
    ListInstance,
    ListLevel,
    format_of,
    pattern_of,
)
from unpress.readers.office.word.outline import BODY_TEXT
from unpress.readers.office.word.story import ParagraphFormat
from unpress.sources.code_pages import WESTERN, codec_of_charset, codec_of_page

PROPERTIES: Final = {
    "title": "title",
    "author": "author",
    "subject": "subject",
    "keywords": "keywords",
    "doccomm": "description",
}
TIMES: Final = {"creatim": "created", "revtim": "modified"}
TIME_WORDS: Final = ["yr", "mo", "dy", "hr", "min"]
LAZY_TABLES: Final = ("stylesheet", "listtable", "listoverridetable")  # long, and often of no use
MAX_STYLE_DEPTH: Final = 16  # of styles based on others
MAX_NAME_LENGTH: Final = 255


@final
class FontEntry:
    def __init__(self) -> None:
        self.name = b""
        self.is_named = False
        self.charset: i64 = -1
        self.code_page: i64 = 0
        self.resolved: tuple[str, str] | None = None


@final
class Definitions:
    def __init__(self, scanner: Scanner) -> None:
        self.scanner = scanner
        self.codec = WESTERN
        self.default_font: i64 = 0
        self.fonts: dict[int, FontEntry] = {}
        self.colors: list[int] = []
        self.unread: dict[str, tuple[int, int]] = {}  # the start and end of each such table
        self.style_groups: dict[int, Group] = {}
        self.styles: dict[int, ParagraphFormat] = {}
        self.list_groups: dict[int, Group] = {}  # by \listid
        self.override_groups: dict[int, Group] = {}  # by \ls
        self.counters: Counters = {}
        self.lists: dict[int, ListInstance] = {}
        self.metadata: dict[str, str] = {}

    def read(self, name: str) -> bool:
        """Reads the rest of the open group, if `name` is that of a table."""
        if name == "fonttbl":
            self._read_fonts()
        elif name == "colortbl":
            self._read_colors()
        elif name in LAZY_TABLES:
            start = self.scanner.position
            self.scanner.skip_group()
            self.unread[name] = (start, self.scanner.position)
        elif name == "info":
            self._read_properties(self.scanner.read_group(name))
        else:
            return False
        return True

    def _entries(self, name: str) -> list[Group]:
        """The entries of a table that was passed over, the first time that they are asked for."""
        if name not in self.unread:
            return []
        start, end = self.unread.pop(name)
        return Scanner(self.scanner.data[start:end], self.scanner.budget).read_group(name).children

    def _read_fonts(self) -> None:
        """An entry need not have braces of its own."""
        scanner = self.scanner
        font = FontEntry()
        depth: i64 = 1
        while depth:
            token = scanner.next()
            if token == OPEN:
                depth += 1
            elif token == CLOSE or token == END:
                depth -= 1
            elif token == WORD and scanner.keyword.name == "f":
                scanner.budget.hold_nodes(1)
                font = self.fonts[scanner.number(0)] = FontEntry()
            elif token == WORD and scanner.keyword.name == "fcharset":
                font.charset = scanner.number(0)
            elif token == WORD and scanner.keyword.name == "cpg":
                font.code_page = scanner.number(0)
            elif token == TEXT and not font.is_named:
                font.name = (font.name + scanner.raw)[:MAX_NAME_LENGTH]
                font.is_named = b";" in scanner.raw
            elif token != WORD and token != TEXT and token != UNICODE and depth > 1:
                scanner.skip_group()
                depth -= 1

    def _read_colors(self) -> None:
        """An entry with no components is the automatic colour."""
        scanner = self.scanner
        color: i64 = UNCERTAIN
        self.colors = []
        while (token := scanner.next()) != CLOSE and token != END:
            name = scanner.keyword.name
            if token == WORD and name in ("red", "green", "blue"):
                shift: i64 = 16 if name == "red" else 8 if name == "green" else 0
                color = max(color, 0) | (scanner.number(0) & 0xFF) << shift
            elif token == OPEN:
                scanner.skip_group()
            elif token == TEXT:
                for _ in range(scanner.raw.count(b";")):
                    scanner.budget.hold_nodes(1)
                    self.colors.append(color)
                    color = UNCERTAIN

    def _read_properties(self, info: Group) -> None:
        for group in info.children:
            if group.name in PROPERTIES:
                self.metadata[PROPERTIES[group.name]] = group.text(self.codec)
            elif group.name in TIMES and group.words.get("yr", 0) > 0:
                year, month, day, hour, minute = [group.words.get(word, 0) for word in TIME_WORDS]
                self.metadata[TIMES[group.name]] = f"{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:00"

    def font(self, number: i64) -> tuple[str, str]:
        """A font's name, and the codec of its text."""
        font = self.fonts.get(number)
        if font is None:
            return "", self.codec
        if font.resolved is None:
            codec = codec_of_charset(font.charset, self.codec)
            if font.code_page:
                codec = codec_of_page(font.code_page, codec)
            elif self.codec == "utf-8" and not font.charset:
                codec = self.codec
            font.resolved = (font.name.partition(b";")[0].decode(codec, "replace").strip(), codec)
        return font.resolved

    def color(self, index: i64) -> i64:
        return self.colors[index] if 0 <= index < len(self.colors) else UNCERTAIN

    def style(self, number: i64, depth: i64 = 0) -> ParagraphFormat:
        """What a paragraph style means. Its formatting is not needed: RTF repeats that in each paragraph."""
        style = self.styles.get(number)
        if style is not None:
            return style
        for entry in self._entries("stylesheet"):
            if entry.pieces and entry.name not in ("cs", "ds", "ts"):
                self.style_groups[entry.words.get("s", 0)] = entry
        group = self.style_groups.get(number)
        if group is None or depth > MAX_STYLE_DEPTH:
            return ParagraphFormat()
        words = group.words
        base = self.style(words["sbasedon"], depth + 1) if "sbasedon" in words else ParagraphFormat()
        style = self.styles[number] = ParagraphFormat()
        name = group.text(self.codec).partition(";")[0].partition(",")[0].strip()
        level = heading_level(name)
        inherited = BODY_TEXT if name.lower() == "toc heading" else base.outline_level
        style.outline_level = level - 1 if level else words.get("outlinelevel", inherited)
        style.role = role_of(name) or base.role
        style.style_emphasis = (BOLD if words.get("b") else 0) | (ITALIC if words.get("i") else 0)
        return style

    def list_instance(self, number: i64) -> ListInstance | None:
        for entry in self._entries("listtable"):
            self.list_groups[entry.words.get("listid", 0)] = entry
        for entry in self._entries("listoverridetable"):
            self.override_groups[entry.words.get("ls", 0)] = entry
        instance = self.lists.get(number)
        override = self.override_groups.get(number)
        if instance is not None or override is None:
            return instance
        series = override.words.get("listid", 0)
        if series not in self.list_groups:
            return None
        self.scanner.budget.hold_nodes(LEVELS + len(self.list_groups[series].children))
        groups = self.list_groups[series].all("listlevel")[:LEVELS]
        changes = override.all("lfolevel")[: len(groups)]
        for index, change in enumerate(changes):
            if change.child("listlevel").name:
                groups[index] = change.child("listlevel")
        levels = [self._level(group, index) for index, group in enumerate(groups)]
        instance = self.lists[number] = ListInstance(series, self.counters, levels)
        for index, change in enumerate(changes):
            if "listoverridestartat" in change.words:
                instance.restart(index, change.words.get("levelstartat", levels[index].start))
        return instance

    def _level(self, group: Group, index: i64) -> ListLevel:
        """The label's template has its length before it, and a semicolon after it."""
        words = group.words
        text = group.child("leveltext").text(self.font(words["f"])[1] if "f" in words else self.codec)
        self.scanner.budget.hold_bytes(len(text))  # any number of lists may share a level
        template = text[1:].removesuffix(";")[: ord(text[0])] if text else ""
        format = format_of(words.get("levelnfc", 0))
        restarts_after = 0 if words.get("levelnorestart") else index
        level = ListLevel(format, words.get("levelstartat", 1), pattern_of(template), restarts_after)
        level.is_legal = bool(words.get("levellegal"))
        level.is_hidden = bool(words.get("v"))
        level.indent = words.get("li", 0)
        return level
