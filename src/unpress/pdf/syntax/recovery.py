"""Finds the objects of a file whose cross-references are wrong or missing, by looking at all of it."""

import re
from typing import Final, final

from mypy_extensions import i64

from unpress.pdf.syntax.locations import Locations, ObjectStream, packed_location, read_object_body
from unpress.pdf.syntax.objects import Dictionary, Source, as_dictionary, parse
from unpress.pdf.syntax.tokens import SPACE, byte_at, has_word, is_digit, read_unsigned, skip_blanks

LANDMARK: Final = re.compile(rb"obj|trailer")
KIND_KEYS: Final = ("Type", "Subtype", "Length1", "N")
LONGEST_HEADER: Final = 48


@final
class ObjectScan:
    """What a scan found. The lists hold object numbers, or positions of trailers, in the order of the file."""

    def __init__(self, locations: Locations) -> None:
        self.locations = locations
        self.trailers: list[int] = []
        self.catalogs: list[int] = []
        self.pages: list[int] = []
        self.encryption: list[int] = []
        self.plain_streams: list[int] = []  # of no stated kind, as content streams are

    def note(self, number: i64, dictionary: Dictionary) -> None:
        if dictionary.is_name("Type", "Catalog"):
            self.catalogs.append(number)
        elif dictionary.is_name("Type", "Page"):
            self.pages.append(number)
        elif dictionary.is_name("Filter", "Standard") and dictionary.has("O"):
            self.encryption.append(number)
        elif dictionary.stream_start >= 0 and not any(dictionary.has(key) for key in KIND_KEYS):
            self.plain_streams.append(number)


def survey_file(source: Source, survey: ObjectScan) -> None:
    """Of two objects with one number, the later wins, as it does in an incremental update."""
    data = source.data
    budget = source.store.budget
    position: i64 = 0
    while landmark := LANDMARK.search(data, position):
        budget.tick()
        start: i64 = landmark.start()
        position = skip_blanks(data, landmark.end())
        if has_word(data, start, b"trailer"):
            source.store.weigh(1)
            survey.trailers.append(position)
            continue
        header = _header_start(data, start)
        if header < 0:
            continue
        number, _ = read_unsigned(data, header)
        survey.locations.put(number, header)
        if has_word(data, position, b"<<"):
            source.owner = header
            position = _survey_dictionary(source, survey, number, position)


def _header_start(data: bytes, keyword: i64) -> i64:
    """Where the two numbers before `obj` start, or -1."""
    position = keyword
    earliest = max(keyword - LONGEST_HEADER, 0)
    for _ in range(2):
        while position > earliest and byte_at(data, position - 1) <= SPACE:
            position -= 1
        if not is_digit(byte_at(data, position - 1)):
            return -1
        while position > earliest and is_digit(byte_at(data, position - 1)):
            position -= 1
    return position


def _survey_dictionary(source: Source, survey: ObjectScan, number: i64, position: i64) -> i64:
    """Return where to look on: past a stream's data, which may be a whole PDF of its own."""
    dictionary = as_dictionary(read_object_body(source, position)[0])
    survey.note(number, dictionary)
    if dictionary.stream_start < 0:
        return position
    if dictionary.is_name("Type", "XRef"):
        survey.trailers.append(position)
    elif dictionary.is_name("Type", "ObjStm"):
        packed = ObjectStream(dictionary)
        inner = Source(packed.data, source.store, 0)
        for index in range(len(packed.numbers)):
            source.store.budget.tick()
            survey.locations.put(packed.numbers[index], packed_location(number, index))
            start = skip_blanks(packed.data, packed.offsets[index])
            if has_word(packed.data, start, b"<<"):
                survey.note(packed.numbers[index], as_dictionary(parse(inner, start, 0)[0]))
    end = dictionary.stream_start + max(dictionary.integer("Length"), 0)
    return (
        end if has_word(source.data, skip_blanks(source.data, end), b"endstream") else dictionary.stream_start
    )
