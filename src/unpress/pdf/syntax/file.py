"""A PDF file as a store of objects. It keeps no object, so nothing that it gives out forms a cycle with it."""

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from unpress.model.budget import Budget
from unpress.pdf.syntax.locations import (
    FREE,
    Locations,
    ObjectStream,
    read_object_body,
    read_object_header,
    unpack_location,
)
from unpress.pdf.syntax.objects import Dictionary, Reference, Source, Store, as_dictionary, parse
from unpress.pdf.syntax.xref import read_cross_references

if TYPE_CHECKING:
    from unpress.pdf.syntax.recovery import Survey

LONGEST_CHAIN: Final = 8  # of references to references, or of object streams that need others
OFFSET_BITS: Final = 34
ORIGIN_MASK: Final = (1 << 27) - 1
CACHED_BYTES: Final = 1 << 27


@final
class PdfFile(Store):
    def __init__(self, data: bytes, budget: Budget) -> None:
        super().__init__(budget)
        self.data: Final = data
        self.locations = Locations(budget)
        self.survey: Survey | None = None
        self.is_repaired = False  # whether any object was found only by the survey
        self.object_streams: dict[int, ObjectStream] = {}
        self.cached_bytes: i64 = 0
        self.chain: i64 = 0

    def read_trailers(self) -> list[Dictionary]:
        """Newest first, and none if the cross-references are damaged."""
        return read_cross_references(Source(self.data, self, 0), self.locations)

    def rebuild(self) -> list[Dictionary]:
        """Give up the cross-references for a survey of the file, and return the trailers that it found."""
        survey = self.surveyed()
        self.locations = survey.locations
        self.is_repaired = True
        source = Source(self.data, self, 0)
        return [as_dictionary(parse(source, position, 0)[0]) for position in reversed(survey.trailers)]

    def surveyed(self) -> "Survey":
        if self.survey is None:
            from unpress.pdf.syntax.recovery import Survey, survey_file

            self.survey = Survey(Locations(self.budget))
            chain, self.chain = self.chain, 0
            survey_file(Source(self.data, self, 0), self.survey)
            self.chain = chain
            self.object_streams.clear()
        return self.survey

    def load(self, number: i64) -> object:
        self.budget.tick()
        if self.chain >= LONGEST_CHAIN:
            return None
        self.chain += 1
        location = self.locations.get(number)
        found, value = self._read(number, location)
        if not found and location != FREE and number > 0:
            found, value = self._read(number, self.surveyed().locations.get(number))
            self.is_repaired = self.is_repaired or found
        if isinstance(value, Reference):
            value = self.load(value.number)
        self.chain -= 1
        return value

    def _read(self, number: i64, location: i64) -> tuple[bool, object]:
        if location >= 0:
            stated, position = read_object_header(self.data, location)
            if stated != number:
                return False, None
            return True, read_object_body(Source(self.data, self, 0), position)
        if location >= FREE:
            return False, None
        stream_number, index = unpack_location(location)
        stream = self._object_stream(stream_number)
        position = stream.find(number, index)
        if position < 0:
            return False, None
        origin = ((stream_number & ORIGIN_MASK) + 1) << OFFSET_BITS
        return True, parse(Source(stream.data, self, origin), position, 0)[0]

    def _object_stream(self, number: i64) -> ObjectStream:
        stream = self.object_streams.get(number)
        if stream is None:
            stream = ObjectStream(as_dictionary(self.load(number)))
            self.cached_bytes += len(stream.data)
            if self.cached_bytes > CACHED_BYTES:
                self.object_streams.clear()
                self.cached_bytes = len(stream.data)
            self.object_streams[number] = stream
        return stream
