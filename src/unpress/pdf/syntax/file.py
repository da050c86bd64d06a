"""A PDF file as a store of objects. Nothing that it keeps refers back to it, so it is in no cycle."""

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from unpress.pdf.syntax.locations import (
    FREE,
    Locations,
    ObjectStream,
    read_object_body,
    read_object_header,
    unpack_location,
)
from unpress.pdf.syntax.objects import EMPTY, Dictionary, Source, as_dictionary, parse
from unpress.pdf.syntax.store import FIRST_WINDOW, WINDOW_GROWTH, Reference, Store
from unpress.pdf.syntax.tokens import read_unsigned, skip_blanks
from unpress.pdf.syntax.xref import read_cross_references
from unpress.runtime.budget import BYTES_PER_NODE, Budget
from unpress.runtime.large_file import LargeFile

if TYPE_CHECKING:
    from unpress.pdf.cipher import Cipher
    from unpress.pdf.syntax.recovery import ObjectScan

LONGEST_CHAIN: Final = 8  # of references to references, or of object streams that need others
TAIL_SIZE: Final = 1 << 16  # bytes at the end of a large file, in which its last trailer is looked for
LOOKAHEAD: Final = 64  # bytes past an object that show that it has ended; also the longest header
OFFSET_BITS: Final = 34
ORIGIN_MASK: Final = (1 << 27) - 1
CACHED_BYTES: Final = 1 << 27
LEAST_CACHED_WEIGHT: Final = 24  # of a dictionary, such as the resources that all pages share
NODES_PER_CHARGE: Final = 4096


@final
class PdfFile(Store):
    """With a `large_file`, `data` is empty and each object is read as it is needed, until a repair needs all."""

    def __init__(self, data: bytes, budget: Budget, large_file: LargeFile | None = None) -> None:
        super().__init__(budget)
        self.data = data
        self.large_file = large_file
        self.locations = Locations(budget)
        self.survey: ObjectScan | None = None
        self.cipher: Cipher | None = None
        self.is_repaired = False  # whether any object was found only by the survey
        self.object_streams: dict[int, ObjectStream] = {}
        self.cached_bytes: i64 = 0
        self.chain: i64 = 0
        self.last_stream: ObjectStream | None = None
        self.last_stream_number: i64 = -1
        self.long_dictionaries: dict[int, Dictionary] = {}
        self.weight: i64 = 0  # of all that was ever built from the file
        self.charged: i64 = 0

    def weigh(self, nodes: i64) -> None:
        self.weight += nodes
        if self.weight - self.charged >= NODES_PER_CHARGE:
            self.budget.check()
            self.budget.hold_nodes(self.weight - self.charged)
            self.charged = self.weight

    def read(self, offset: i64, size: i64) -> bytes:
        return (
            self.data[offset : offset + size]
            if self.large_file is None
            else self.large_file.read(offset, size)
        )

    def tail(self) -> bytes:
        file = self.large_file
        return self.data if file is None else file.read(max(file.size - TAIL_SIZE, 0), TAIL_SIZE)

    def unlock(self, cipher: "Cipher") -> None:
        """Start deciphering. An earlier scan is dropped, since it could not see into object streams."""
        self.cipher = cipher
        self.survey = None
        self.forget()

    def decipher(self, owner: i64, data: bytes, stream: object) -> bytes:
        if self.cipher is None:
            return data
        self.budget.check()
        header, position = (self.data, owner) if self.data else (self.read(owner, LOOKAHEAD), i64(0))
        number, position = read_unsigned(header, skip_blanks(header, position))
        generation, _ = read_unsigned(header, skip_blanks(header, position))
        if isinstance(stream, Dictionary):
            return self.cipher.stream(stream, data, number, generation)
        return self.cipher.string(data, number, generation)

    def forget(self) -> None:
        self.object_streams.clear()
        self.long_dictionaries.clear()
        self.last_stream = None
        self.cached_bytes = 0

    def read_trailers(self) -> list[Dictionary]:
        """The trailers, newest first. There are none if the cross-references are damaged."""
        return read_cross_references(Source(self.data, self, 0), self.tail(), self.locations)

    def rebuild(self) -> list[Dictionary]:
        """Give up the cross-references for a survey of the file, and return the trailers that it found."""
        survey = self.surveyed()
        self.locations = survey.locations
        self.forget()
        self.is_repaired = True
        source = Source(self.data, self, 0)
        return [as_dictionary(parse(source, position, 0)[0]) for position in reversed(survey.trailers)]

    def surveyed(self) -> "ObjectScan":
        if self.survey is None:
            from unpress.pdf.syntax.recovery import ObjectScan, survey_file

            if self.large_file is not None:
                self.data, self.large_file = self.large_file.read(0, self.large_file.size), None
            self.survey = ObjectScan(Locations(self.budget))
            chain, self.chain = self.chain, 0
            held = self.budget.nodes
            survey_file(Source(self.data, self, 0), self.survey)
            self.budget.release_nodes(self.budget.nodes - held)
            self.chain = chain
            self.forget()
        return self.survey

    def load(self, number: i64) -> object:
        self.budget.tick()
        if self.chain >= LONGEST_CHAIN:
            return None
        if self.long_dictionaries and (known := self.long_dictionaries.get(number)) is not None:
            self.weigh(1)
            return known.within(self)
        self.chain += 1
        weight = self.weight
        location = self.locations.get(number)
        found, value = self._read(number, location)
        if not found and location != FREE and number > 0:
            found, value = self._read(number, self.surveyed().locations.get(number))
            self.is_repaired = self.is_repaired or found
        if isinstance(value, Reference):
            value = self.load(value.number)
        elif self.weight - weight >= LEAST_CACHED_WEIGHT and isinstance(value, Dictionary):
            self.long_dictionaries[number] = value.within(EMPTY.source.store)
        self.chain -= 1
        return value

    def _read(self, number: i64, location: i64) -> tuple[bool, object]:
        if location > 0 and self.large_file is not None:
            return self._read_from_large_file(number, location)
        if location >= 0:
            stated, position = read_object_header(self.data, location)
            if stated != number:
                return False, None
            source = Source(self.data, self, 0)
            if self.cipher is not None:
                source.owner = location
            return True, read_object_body(source, position)[0]
        if location >= FREE:
            return False, None
        stream_number, index = unpack_location(location)
        stream = self._object_stream(stream_number)
        position = stream.find(number, index)
        if position < 0:
            return False, None
        origin = ((stream_number & ORIGIN_MASK) + 1) << OFFSET_BITS
        return True, parse(Source(stream.data, self, origin), position, 0)[0]

    def _read_from_large_file(self, number: i64, offset: i64) -> tuple[bool, object]:
        size: i64 = FIRST_WINDOW
        while True:
            source = Source(self.read(offset, size), self, offset)
            stated, position = read_object_header(source.data, 0)
            if stated != number:
                return False, None
            if self.cipher is not None:
                source.owner = offset
            value, end = read_object_body(source, position)
            if end + LOOKAHEAD <= size or len(source.data) < size:
                return True, value
            size *= WINDOW_GROWTH

    def _object_stream(self, number: i64) -> ObjectStream:
        if number == self.last_stream_number and self.last_stream is not None:
            return self.last_stream
        stream = self.object_streams.get(number)
        if stream is None:
            stream = ObjectStream(as_dictionary(self.load(number)))
            size: i64 = len(stream.data) + BYTES_PER_NODE * len(stream.numbers)
            if self.cached_bytes + size > CACHED_BYTES:
                self.forget()
            self.cached_bytes += size
            self.object_streams[number] = stream
            self.weigh(i64(len(stream.data)) // BYTES_PER_NODE)  # each object from it keeps all of it
        self.last_stream, self.last_stream_number = stream, number
        return stream
