"""The bounds of a Type 1 or Type 2 charstring (Adobe's Type 1 Font Format, and Technical Note 5177)."""

from collections.abc import Callable
from typing import Final, final

from mypy_extensions import i64

from unpress.model.boxes import nowhere, union
from unpress.model.geometry import Box
from unpress.pdf.fonts.programs.binary import read_long, read_short
from unpress.pdf.syntax.tokens import byte_at

# Operators
VMOVETO: Final = 4
RLINETO: Final = 5
HLINETO: Final = 6
VLINETO: Final = 7
RRCURVETO: Final = 8
CALLSUBR: Final = 10
RETURN: Final = 11
ESCAPE: Final = 12
HSBW: Final = 13
ENDCHAR: Final = 14
HINTMASK: Final = 19
CNTRMASK: Final = 20
RMOVETO: Final = 21
HMOVETO: Final = 22
RCURVELINE: Final = 24
RLINECURVE: Final = 25
VVCURVETO: Final = 26
HHCURVETO: Final = 27
SHORTINT: Final = 28
CALLGSUBR: Final = 29
VHCURVETO: Final = 30
HVCURVETO: Final = 31
STEMS: Final = (1, 3, 18, 23)
# After ESCAPE
DIV: Final = 12
CALLOTHERSUBR: Final = 16
POP: Final = 17
HFLEX: Final = 34
FLEX: Final = 35
HFLEX1: Final = 36
FLEX1: Final = 37

MOST_STEPS: Final = 4096  # numbers and operators for one glyph
DEEPEST_CALL: Final = 10

# Gives the charstring that a call names, or nothing, from its operand and whether the call is global.
Subroutines = Callable[[int, bool], bytes]


def charstring_box(code: bytes, subroutines: Subroutines, is_type1: bool) -> Box:
    """In glyph space. Only the ends of curves count, since fonts put a point at each extreme."""
    pen = _Pen(subroutines, is_type1)
    pen.run(code, 0)
    return pen.box


@final
class _Pen:
    def __init__(self, subroutines: Subroutines, is_type1: bool) -> None:
        self.subroutines = subroutines
        self.is_type1 = is_type1
        self.stack: list[float] = []
        self.x = 0.0
        self.y = 0.0
        self.box: Box = nowhere()
        self.stems: i64 = 0
        self.steps_left: i64 = MOST_STEPS

    def run(self, code: bytes, depth: i64) -> None:
        position: i64 = 0
        while position < len(code) and self.steps_left > 0:
            self.steps_left -= 1
            byte = byte_at(code, position)
            position += 1
            if byte >= 32 or byte == SHORTINT:
                position = self._push(code, byte, position)
            elif byte == CALLSUBR or byte == CALLGSUBR:
                if self.stack and depth < DEEPEST_CALL:
                    self.run(self.subroutines(int(self.stack.pop()), byte == CALLGSUBR), depth + 1)
            elif byte == RETURN:
                return
            elif byte == ENDCHAR:
                self.steps_left = 0
            elif byte == ESCAPE:
                self._escape(byte_at(code, position))
                position += 1
            else:
                if byte in STEMS or byte == HINTMASK or byte == CNTRMASK:
                    self.stems += len(self.stack) // 2
                    position += 0 if byte in STEMS else (self.stems + 7) // 8
                elif self.stack:
                    self._draw(byte, self.stack)
                self.stack = []

    def _push(self, code: bytes, byte: i64, position: i64) -> i64:
        if byte == SHORTINT:
            self.stack.append(float((read_short(code, position) ^ 0x8000) - 0x8000))
            return position + 2
        if byte == 255:
            value = float((read_long(code, position) ^ 0x80000000) - 0x80000000)
            self.stack.append(value if self.is_type1 else value / 65536.0)
            return position + 4
        if byte <= 246:
            self.stack.append(float(byte - 139))
            return position
        size = ((byte - 247) & 3) * 256 + byte_at(code, position) + 108
        self.stack.append(float(size if byte <= 250 else -size))
        return position + 1

    def _escape(self, operator: i64) -> None:
        stack = self.stack
        if operator == DIV and len(stack) >= 2:
            divisor = stack.pop()
            stack[-1] /= divisor if abs(divisor) >= 1.0 else 1.0
        elif operator == CALLOTHERSUBR:
            del stack[-2:]  # its arguments stay, for POP to give back
        elif operator != POP:
            if operator == FLEX:
                self._reach(sum(stack[0:12:2], 0.0), sum(stack[1:12:2], 0.0))
            elif operator == HFLEX and len(stack) == 7:
                self._reach(sum(stack, 0.0) - stack[2], 0.0)
            elif operator == HFLEX1 and len(stack) == 9:
                self._reach(sum(stack, 0.0) - stack[1] - stack[3] - stack[7], 0.0)
            elif operator == FLEX1 and len(stack) == 11:
                across, up = sum(stack[0:10:2], 0.0), sum(stack[1:10:2], 0.0)
                is_horizontal = abs(across) > abs(up)
                self._reach(
                    across + stack[10] if is_horizontal else 0.0, 0.0 if is_horizontal else up + stack[10]
                )
            self.stack = []

    def _draw(self, operator: i64, operands: list[float]) -> None:
        if operator == HSBW:
            self.x = operands[0]
        elif operator == RMOVETO and len(operands) >= 2:
            self.x += operands[-2]
            self.y += operands[-1]
        elif operator == HMOVETO:
            self.x += operands[-1]
        elif operator == VMOVETO:
            self.y += operands[-1]
        elif operator == HLINETO or operator == VLINETO:
            for index, length in enumerate(operands):
                is_horizontal = (index % 2 == 0) == (operator == HLINETO)
                self._reach(length if is_horizontal else 0.0, 0.0 if is_horizontal else length)
        elif operator == RLINETO or operator == RLINECURVE:
            self._segments(operands, 2)
        elif operator == RRCURVETO or operator == RCURVELINE:
            self._segments(operands, 6)
        elif VVCURVETO <= operator <= HVCURVETO:
            self._curves_along_axes(operator, operands)

    def _segments(self, operands: list[float], count: int) -> None:
        for start in range(0, len(operands), count):
            self._reach(
                sum(operands[start : start + count : 2], 0.0),
                sum(operands[start + 1 : start + count : 2], 0.0),
            )

    def _curves_along_axes(self, operator: i64, operands: list[float]) -> None:
        alternates = operator >= VHCURVETO
        is_horizontal = operator == HHCURVETO or operator == HVCURVETO
        odd = len(operands) % 2
        for start in range(0 if alternates else odd, len(operands) - 3, 4):
            first, x, y, last = operands[start], operands[start + 1], operands[start + 2], operands[start + 3]
            if alternates:
                along, aside = first + (operands[-1] if start + 5 == len(operands) else 0.0), last
            else:
                along, aside = first + last, operands[0] if start == 1 else 0.0
            self._reach(x + (along if is_horizontal else aside), y + (aside if is_horizontal else along))
            is_horizontal = is_horizontal != alternates

    def _reach(self, across: float, up: float) -> None:
        self.box = union(self.box, (self.x, self.y, self.x, self.y))
        self.x += across
        self.y += up
        self.box = union(self.box, (self.x, self.y, self.x, self.y))
