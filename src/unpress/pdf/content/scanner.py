"""Splits a content stream into operators and their operands (7.8.2), building no object for either."""

from typing import Final, final

from librt.strings import BytesWriter
from librt.vecs import extend, vec
from mypy_extensions import i64

from unpress.pdf.content.operators import CHARACTER_SPACING, END_OF_STREAM, WORD_SPACING
from unpress.pdf.content.plane import Matrix
from unpress.pdf.syntax.objects import EMPTY, Dictionary, Source, scan_dictionary
from unpress.pdf.syntax.tokens import (
    CLOSE_ARRAY,
    LESS,
    NINE,
    OPEN_ARRAY,
    OPEN_STRING,
    PERCENT,
    POINT,
    SLASH,
    SPACE,
    ZERO,
    byte_at,
    is_digit,
    is_regular,
    read_hex,
    read_key,
    read_literal,
    read_number,
    skip_line,
    skip_regular,
    starts_number,
)
from unpress.runtime.budget import Budget

KEPT_NUMBERS: Final = 8  # the last ones count, if an operator has too many
OPERATOR_MASK: Final = (1 << 48) - 1
# Words that are operands
TRUE: Final = 0x74727565
FALSE: Final = 0x66616C7365
NULL: Final = 0x6E756C6C


@final
class Scanner:
    """After `next`, the attributes hold that operator's operands.

    `codes` has the bytes of all its strings. `shifts` has the numbers in its array, and `shift_places` says how
    many bytes of `codes` precede each. `ordinal` counts operators from 0, as qpdf does.
    """

    def __init__(self, source: Source) -> None:
        self.source: Final = source
        self.budget: Final[Budget] = source.store.budget
        self.position: i64 = 0
        self.ordinal: i64 = -1
        self.numbers = vec[float]([0.0] * KEPT_NUMBERS)
        self.count: i64 = 0
        self.name: i64 = 0
        self.previous_name: i64 = 0
        self.name_count: i64 = 0
        self.dictionary: Dictionary = EMPTY
        self.codes: Final = BytesWriter()
        self.shift_places = vec[i64]([0] * 32)
        self.shifts = vec[float]([0.0] * 32)
        self.shift_count: i64 = 0

    def last(self, back: i64) -> float:
        """The last number if `back` is 1, the one before it if 2, and so on."""
        return self.numbers[(self.count - back) & (KEPT_NUMBERS - 1)]

    def matrix(self) -> Matrix:
        return (self.last(6), self.last(5), self.last(4), self.last(3), self.last(2), self.last(1))

    def next(self) -> i64:
        data = self.source.data
        end: i64 = len(data)
        position = self.position
        in_array = False
        self.count = self.name_count = self.shift_count = 0
        if len(self.codes):
            self.codes.truncate(0)
        while position < end:
            byte: i64 = data[position]
            if byte <= SPACE:
                position += 1
            elif starts_number(byte):
                if byte < ZERO and _has_odd_signs(data, position):
                    self.ordinal += 1
                number, position = read_number(data, position)
                if in_array:
                    self._add_shift(number)
                else:
                    self.numbers[self.count & (KEPT_NUMBERS - 1)] = number
                    self.count += 1
                byte = byte_at(data, position)
                if byte == SPACE:
                    position += 1
                elif byte <= NINE and is_regular(byte):
                    # A malformed number, which qpdf takes for an operator
                    position = skip_regular(data, position)
                    self.ordinal += 1
            elif byte == OPEN_STRING:
                position = read_literal(data, position + 1, self.codes)
            elif is_regular(byte):
                operator: i64 = 0
                while is_regular(byte):
                    operator = (operator << 8 | byte) & OPERATOR_MASK
                    position += 1
                    byte = byte_at(data, position)
                if in_array and _is_stray(operator):
                    continue
                if operator != TRUE and operator != FALSE and operator != NULL:
                    self.position = position
                    self.ordinal += 1
                    return operator
            elif byte == OPEN_ARRAY or byte == CLOSE_ARRAY:
                in_array = byte == OPEN_ARRAY
                position += 1
            else:
                position = self._read_other(data, position, byte)
        self.position = position
        return END_OF_STREAM

    def _read_other(self, data: bytes, position: i64, byte: i64) -> i64:
        self.budget.tick()
        if byte == SLASH:
            self.previous_name = self.name
            self.name, position = read_key(data, position + 1)
            self.name_count += 1
            self.dictionary = EMPTY
        elif byte == LESS and byte_at(data, position + 1) == LESS:
            self.dictionary, end = scan_dictionary(self.source, position + 2)
            position = end if end < len(data) else position + 2  # left open, its entries are operands
        elif byte == LESS:
            position = read_hex(data, position + 1, self.codes)
        else:
            position = skip_line(data, position) if byte == PERCENT else position + 1
        return position

    def _add_shift(self, amount: float) -> None:
        count = self.shift_count
        place: i64 = len(self.codes)
        if count and self.shift_places[count - 1] == place:
            self.shifts[count - 1] += amount
            return
        if count == len(self.shifts):
            self.source.store.weigh(count >> 2)
            self.shift_places = extend(self.shift_places, vec[i64]([0] * count))
            self.shifts = extend(self.shifts, vec[float]([0.0] * count))
        self.shift_places[count] = place
        self.shifts[count] = amount
        self.shift_count = count + 1


def _is_stray(operator: i64) -> bool:
    """Some producers set the spacing in the middle of an array of strings, where viewers pass over it."""
    return operator == CHARACTER_SPACING or operator == WORD_SPACING


def _has_odd_signs(data: bytes, position: i64) -> bool:
    """Whether what starts with a sign or a point is a malformed number, such as "--4" or a lone point."""
    following = byte_at(data, position + 1)
    if is_digit(following):
        return False
    return following != POINT or data[position] == POINT or not is_digit(byte_at(data, position + 2))
