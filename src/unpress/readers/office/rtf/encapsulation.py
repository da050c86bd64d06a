"""The HTML that Outlook wraps in RTF when it saves a message ([MS-OXRTFEX])."""

from typing import Final, final

from mypy_extensions import i64

from unpress.readers.office.rtf.definitions import Definitions
from unpress.readers.office.rtf.keywords import CHARACTERS
from unpress.readers.office.rtf.scanner import CLOSE, END, OPEN, STAR, TEXT, UNICODE, WORD, Scanner
from unpress.runtime.context import Context
from unpress.sources.code_pages import codec_of_page

HEADER_SPAN: Final = 256  # bytes within which the origin is stated
SKIPPED: Final = ("pict", "pntext", "listtext")


def is_from_html(rtf: bytes) -> bool:
    return b"\\fromhtml1" in rtf[:HEADER_SPAN]


def is_from_text(rtf: bytes) -> bool:
    return b"\\fromtext" in rtf[:HEADER_SPAN]


def encapsulated_html(rtf: bytes, context: Context) -> str:
    """The tags in \\htmltag groups, and the text between them that is not there for RTF readers alone (2.2.3.2)."""
    reader = HtmlExtractor(Scanner(rtf, context.budget))
    while reader.scanner.position < reader.scanner.size:
        reader.group(-1, False)
    return "".join(reader.pieces)


@final
class HtmlExtractor:
    def __init__(self, scanner: Scanner) -> None:
        self.scanner = scanner
        self.definitions = Definitions(scanner)
        self.pieces: list[str] = []

    def group(self, font: i64, is_rtf_only: bool) -> None:
        """Reads the rest of the open group. Text in no font, as in a tag, is in the document's code page."""
        scanner = self.scanner
        while (token := scanner.next()) != CLOSE and token != END:
            name = scanner.keyword.name if token == WORD else ""
            if token == OPEN:
                self.group(font, is_rtf_only)
            elif name in SKIPPED or (token == STAR and not self._is_tag()):
                scanner.skip_group()
                return
            elif token == STAR or name == "htmltag":
                font, is_rtf_only = -1, False
            elif name == "htmlrtf":
                is_rtf_only = scanner.number(1) != 0
            elif name == "f":
                font = scanner.number(0)
            elif name == "ansicpg":
                self.definitions.codec = codec_of_page(scanner.number(0))
            elif name and self.definitions.read(name):
                return
            elif not is_rtf_only:
                self._add(token, name, font)

    def _is_tag(self) -> bool:
        start = self.scanner.position
        return self.scanner.data[start : start + 12].lstrip().startswith(b"\\htmltag")

    def _add(self, token: i64, name: str, font: i64) -> None:
        scanner = self.scanner
        scanner.budget.hold_nodes(1)
        if token == TEXT:
            raw = scanner.raw
            self.pieces.append(raw.decode() if raw.isascii() else raw.decode(self._codec(font), "replace"))
        elif token == UNICODE:
            self.pieces.append(scanner.text)
        else:
            self.pieces.append("\n" if name == "par" else CHARACTERS.get(name, ""))

    def _codec(self, font: i64) -> str:
        """Outlook calls its default font Western, whatever the message's code page."""
        codec = self.definitions.font(font)[1]
        return self.definitions.codec if codec in ("cp1252", "latin-1") else codec
