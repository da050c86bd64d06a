"""JSON, JSON Lines and XML, each as a listing in its own language, which chunks cut between its records."""

import re
import sys
from typing import Final

from unpress.model.blocks import CODE_BLOCK, Block
from unpress.model.content import Content
from unpress.readers.text.plain import line_pieces, lines_block
from unpress.runtime.context import Context
from unpress.sources.text import codec_for

SHORT: Final = 100  # characters, fewer than the bytes of a string's own header
LISTING_COPIES: Final = 4  # of one long listing, on its way to the output
DECLARED_ENCODING: Final = re.compile(rb"""<\?xml[^>]{0,60}?encoding\s*=\s*["'](?!(?i:utf-?16))([\w.-]+)""")


def read(data: bytes, context: Context) -> Content:
    budget = context.budget
    if not codec_for(context.charset) and (declared := DECLARED_ENCODING.match(data)):
        context.charset = declared[1].decode()
    pieces: list[str] = []
    for piece in line_pieces(data, context):
        budget.hold_bytes(sys.getsizeof(piece))
        pieces.append(piece)
    if context.format != "jsonl":  # a record may go on from one piece into the next
        # One emoji makes every character take four bytes.
        widths = [sys.getsizeof(piece) // len(piece) for piece in pieces if len(piece) > SHORT]
        budget.hold_bytes(LISTING_COPIES * max(widths, default=1) * sum(map(len, pieces)))
        pieces = ["".join(pieces)]
    blocks: list[Block] = []
    line = 1
    for piece in pieces:
        if piece and not piece.isspace():
            blocks.append(lines_block(CODE_BLOCK, piece.rstrip(), line, budget))
            blocks[-1].language = context.format
        line += piece.count("\n")
    return Content(blocks)
