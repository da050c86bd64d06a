"""A message's body as blocks: HTML with the pictures and style sheets that it carries, or plain text."""

import re
from collections.abc import Callable
from itertools import groupby
from typing import TYPE_CHECKING, Final, NamedTuple
from urllib.parse import unquote

from unpress.model.blocks import QUOTE, Block
from unpress.readers.text.plain import literal_blocks, unix_lines
from unpress.runtime.budget import Budget
from unpress.runtime.context import Context
from unpress.sources.text import decode_labelled

if TYPE_CHECKING:
    from unpress.readers.html.css.rules import Sheet

CONTENT_ID: Final = re.compile(rb"cid:([^\s\"'>)]+)")
DEEPEST_QUOTE: Final = 12


class Resource(NamedTuple):
    media_type: str
    load: Callable[[], bytes]


class HtmlBodies:
    """Reads one message's HTML. `shown` gathers the content ids that it refers to."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.resources: dict[str, Resource] = {}  # by the address that HTML knows them by
        self.shown: set[str] = set()
        self.sheets: dict[str, Sheet] = {}

    def read(self, data: bytes, charset: str) -> list[Block]:
        from unpress.readers.html.css.rules import linked_sheets
        from unpress.readers.html.origin import Origin
        from unpress.readers.html.reader import read_markup, utf8_markup

        self.context.charset = charset
        text = utf8_markup(data, self.context)
        self.shown.update(map(unquote, (found[1] for found in CONTENT_ID.finditer(text))))
        css = [sheet for address in linked_sheets(text) if (sheet := self._sheet(address)) is not None]
        return read_markup(text, Origin(self.context, find_image=self._image), css=css).blocks

    def _sheet(self, address: str) -> "Sheet | None":
        """A saved web page carries its style sheets as parts."""
        from unpress.readers.html.css.rules import Sheet

        found = self.resources.get(address)
        if found is not None and found.media_type == "text/css" and address not in self.sheets:
            text = decode_labelled(found.load(), self.context, "latin1")
            self.sheets[address] = Sheet(text, self.context.budget)
        return self.sheets.get(address)

    def _image(self, address: str) -> tuple[bytes, str] | None:
        found = self.resources.get(address) or self.resources.get(unquote(address))
        return (found.load(), found.media_type.partition("/")[2]) if found and address else None


def plain_body(text: str, budget: Budget, joint: str | None = None) -> list[Block]:
    text = unix_lines(text)
    budget.hold_nodes(text.count("\n"))
    return _quoted_text(text.split("\n"), joint, budget, 0)


def _quoted_text(lines: list[str], joint: str | None, budget: Budget, depth: int) -> list[Block]:
    """Lines that start with ">" are a quote. In flowed text (RFC 3676), `joint` replaces a soft line break."""
    blocks: list[Block] = []
    for is_quote, group in groupby(lines, lambda line: depth < DEEPEST_QUOTE and line.startswith(">")):
        budget.tick()
        if is_quote:
            inner = [line[1:].removeprefix(" ") for line in group]
            budget.hold_blocks(1)
            budget.hold_nodes(len(inner))
            budget.hold_bytes(sum(map(len, inner)))
            blocks.append(Block(QUOTE, children=_quoted_text(inner, joint, budget, depth + 1)))
        elif joint is None:
            blocks += literal_blocks("\n".join(group), budget)
        else:
            text = "\n".join([line.removeprefix(" ") if line != "-- " else "--" for line in group])
            blocks += literal_blocks(re.sub(r" \n(?!\n)", joint, text), budget)
    return blocks
