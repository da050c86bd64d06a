"""Lends pikepdf's objects to our own engine, so that its fonts and its bounded filters serve here too."""

import io
import re
from typing import Final

from pikepdf import Array, Object, Pdf, Stream

from unpress.model.errors import DamagedFileError
from unpress.pdf.content.scanner import Scanner
from unpress.pdf.syntax.file import PdfFile
from unpress.pdf.syntax.filters import decode
from unpress.pdf.syntax.objects import Dictionary, Source, as_dictionary, parse
from unpress.runtime.budget import Budget
from unpress.tagging import objects

REFERENCE: Final = re.compile(rb"\b(\d{1,9}) (\d{1,4}) R\b")
FIRST_ORIGIN: Final = 1 << 40  # past any place in a file, so that no two dictionaries have one identity


class EngineView:
    """The engine's reading of a copy of the file, as it was when the view was made."""

    def __init__(self, pdf: Pdf, budget: Budget) -> None:
        self.budget = budget
        self.file = PdfFile(_plain_copy(pdf, budget), budget)
        self.file.read_trailers()
        self.origin = FIRST_ORIGIN

    def view(self, value: Object) -> Dictionary:
        if value.is_indirect:
            return as_dictionary(self.file.load(value.objgen[0]))
        data = value.unparse()
        self.origin += len(data)
        return as_dictionary(parse(Source(data, self.file, self.origin - len(data)), 0, 0)[0])

    def data(self, stream: Object) -> bytes:
        return decode(self.view(stream))

    def scanner(self, content: bytes) -> Scanner:
        return Scanner(Source(content, self.file, 0))

    def content(self, stream: Object) -> bytes:
        view = self.view(stream)
        data = decode(view)
        if view.is_damaged or view.stream_start < 0:
            raise DamagedFileError("a page's content is damaged, so tagging could change how it looks")
        return data


def _plain_copy(pdf: Pdf, budget: Budget) -> bytes:
    """The file decrypted, repaired and without images. Saving it with qpdf would renumber its objects."""
    copy = io.BytesIO()
    copy.write(b"%PDF-1.7\n")
    index: list[bytes] = []
    every = {each.objgen: each for each in pdf.objects if isinstance(each, Object)}
    numbers: set[tuple[int, int]] = set()  # pikepdf gives numbers and booleans without their object number

    def write(number: int, body: bytes) -> None:
        budget.tick()
        index.append(b"%d 1\n%010d 00000 n \n" % (number, copy.tell()))
        copy.write(b"%d 0 obj\n%b\nendobj\n" % (number, body))

    for (number, _), each in every.items():
        if objects.name(each, "/Subtype") != "Image":
            entries = (each.stream_dict if isinstance(each, Stream) else each).unparse(resolved=True)
            numbers.update((int(found[1]), int(found[2])) for found in REFERENCE.finditer(entries))
            write(number, _with_data(entries, each.read_raw_bytes()) if isinstance(each, Stream) else entries)
    for number, generation in sorted(numbers - every.keys()):
        write(number, Array([pdf.get_object(number, generation)]).unparse()[1:-1])
    copy.write(
        b"xref\n%btrailer<</Size %d>>\nstartxref\n%d\n%%%%EOF" % (b"".join(index), len(index), copy.tell())
    )
    return copy.getvalue()


def _with_data(entries: bytes, raw: bytes) -> bytes:
    return b"%b/Length %d>>stream\n%b\nendstream" % (entries.removesuffix(b">>"), len(raw), raw)
