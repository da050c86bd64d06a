"""A content stream as instructions that know their bytes, so that it can be edited and never printed anew."""

import re
from collections.abc import Sequence
from typing import Final, NamedTuple

from pikepdf import Object

from unpress.pdf.content.graphics.inline_images import read_inline_image
from unpress.pdf.content.operators import END_OF_STREAM, INLINE_IMAGE
from unpress.pdf.content.resources import Resources
from unpress.tagging.content.view import EngineView

FIRST_NAME: Final = re.compile(rb"(?:[^/%]++|%[^\r\n]*+)*+(/[^\s\0()<>\[\]{}/%]*+)")


class Instruction(NamedTuple):
    """An operator, and where it lies in the stream together with its operands."""

    operator: bytes
    start: int
    end: int


class InstructionList(NamedTuple):
    """A stream's bytes and its instructions, whose indexes are the ordinals that the engine gives them."""

    data: bytes
    instructions: list[Instruction]

    def first_name(self, instruction: Instruction) -> tuple[bytes, bytes]:
        """The first name among its operands as it is written, with its slash, and the operands after it."""
        end = instruction.end - len(instruction.operator)
        match = FIRST_NAME.match(self.data, instruction.start, end)
        return (match[1], self.data[match.end() : end]) if match else (b"", b"")


def read_content(streams: Sequence[Object], resources: Object, view: EngineView) -> InstructionList:
    data = b"\n".join([view.content(stream) for stream in streams])
    scanner = view.scanner(data)
    instructions: list[Instruction] = []
    named: Resources | None = None
    start = 0
    while (packed := scanner.next()) != END_OF_STREAM:
        view.budget.tick()
        view.budget.hold_nodes(1)
        if packed == INLINE_IMAGE:
            named = named or Resources(view.view(resources))
            read_inline_image(scanner, named)
        # A malformed number counts as an operator.
        instructions += [Instruction(b"", start, start)] * (scanner.ordinal - len(instructions))
        operator = int(packed).to_bytes(6, "big").lstrip(b"\0")
        instructions.append(Instruction(operator, start, scanner.position))
        start = scanner.position
    return InstructionList(data, instructions)
