"""Where each indirect object stands, and how one is read from there (7.3.10, 7.5.7)."""

from typing import Final, final

from librt.vecs import append, extend, vec
from mypy_extensions import i64

from unpress.pdf.syntax.filters import decode
from unpress.pdf.syntax.objects import Dictionary, Source, parse
from unpress.pdf.syntax.tokens import LINE_FEED, RETURN, SPACE, byte_at, has_word, read_unsigned, skip_blanks
from unpress.runtime.budget import Budget

# A location is one of these, or an offset in the file, or what `packed_location` gives.
UNKNOWN: Final = -1
FREE: Final = -2
INDEX_BITS: Final = 24
INDEX_MASK: Final = (1 << INDEX_BITS) - 1
LARGEST_NUMBER: Final = (1 << 31) - 1
DENSE_NUMBERS: Final = 1 << 20


def packed_location(stream_number: i64, index: i64) -> i64:
    """The location of an object in an object stream."""
    return FREE - 1 - ((stream_number & LARGEST_NUMBER) << INDEX_BITS | index & INDEX_MASK)


def unpack_location(location: i64) -> tuple[i64, i64]:
    packed = FREE - 1 - location
    return packed >> INDEX_BITS, packed & INDEX_MASK


@final
class Locations:
    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.dense = vec[i64]()
        self.sparse: dict[int, int] = {}

    def get(self, number: i64) -> i64:
        if number >= 0 and number < len(self.dense):
            return self.dense[number]
        return self.sparse.get(number, UNKNOWN) if number >= DENSE_NUMBERS else UNKNOWN

    def put(self, number: i64, location: i64) -> None:
        if number >= DENSE_NUMBERS:
            self.budget.hold_nodes(1)
            self.sparse[number] = location
        elif number >= 0:
            if number >= len(self.dense):
                size = min(max(number + 1, 2 * len(self.dense)), DENSE_NUMBERS)
                self.dense = extend(self.dense, vec[i64]([UNKNOWN] * (size - len(self.dense))))
            self.dense[number] = location

    def put_older(self, number: i64, location: i64) -> None:
        """Set a location unless there is one: sections are read from the newest to the oldest."""
        self.budget.tick()
        if self.get(number) == UNKNOWN:
            self.put(number, location)


def read_object_header(data: bytes, position: i64) -> tuple[i64, i64]:
    """The number in "12 0 obj", or -1, and where the object's value starts."""
    number, position = read_unsigned(data, skip_blanks(data, position))
    generation, position = read_unsigned(data, skip_blanks(data, position))
    position = skip_blanks(data, position)
    if generation < 0 or not has_word(data, position, b"obj"):
        return -1, position
    return number, skip_blanks(data, position + 3)


def read_object_body(source: Source, position: i64) -> tuple[object, i64]:
    """The object, and where it ends. A stream ends where its data starts."""
    value, position = parse(source, position, 0)
    if isinstance(value, Dictionary):
        data = source.data
        position = skip_blanks(data, position)
        if has_word(data, position, b"stream"):
            position = value.stream_start = _skip_line_end(data, position + 6)
    return value, position


def _skip_line_end(data: bytes, start: i64) -> i64:
    position = start
    while byte_at(data, position) == SPACE:
        position += 1
    if byte_at(data, position) == RETURN:
        return position + (2 if byte_at(data, position + 1) == LINE_FEED else 1)
    return position + 1 if byte_at(data, position) == LINE_FEED else start


@final
class ObjectStream:
    def __init__(self, stream: Dictionary) -> None:
        data = decode(stream)
        numbers = vec[i64]()
        offsets = vec[i64]()
        first = max(stream.integer("First"), 0)
        position: i64 = 0
        for _ in range(stream.integer("N")):
            stream.source.store.weigh(1)
            number, position = read_unsigned(data, skip_blanks(data, position))
            offset, position = read_unsigned(data, skip_blanks(data, position))
            if offset < 0 or first + offset >= len(data):
                break
            numbers = append(numbers, number)
            offsets = append(offsets, first + offset)
        self.data = data
        self.numbers = numbers
        self.offsets = offsets
        self.by_number: dict[int, int] | None = None

    def find(self, number: i64, index: i64) -> i64:
        """The position of the object, or -1. `index` is only a hint, which some producers get wrong."""
        if index >= len(self.numbers) or self.numbers[index] != number:
            if self.by_number is None:
                self.by_number = {self.numbers[at]: at for at in range(len(self.numbers))}
            index = self.by_number.get(number, -1)
        return skip_blanks(self.data, self.offsets[index]) if index >= 0 else -1
