"""Reading pikepdf's objects, which may be of any type in a damaged file, and lending them to our own engine."""

from decimal import Decimal
from typing import Final

from pikepdf import Array, Dictionary, Name, Object, Pdf, Stream, String

from unpress.model.budget import Budget
from unpress.model.errors import DamagedFileError
from unpress.pdf.syntax import objects as engine
from unpress.pdf.syntax.filters import decode
from unpress.pdf.syntax.locations import read_object_body
from unpress.pdf.syntax.tokens import read_name

OFFSET_BITS: Final = 32
LONGEST_ANCESTRY: Final = 64


def entry(holder: object, key: str) -> object:
    return holder.get(key) if isinstance(holder, Dictionary | Stream) else None


def child(holder: object, key: str) -> Object:
    """The dictionary or stream there, or else an empty dictionary that belongs to nothing."""
    value = entry(holder, key)
    return value if isinstance(value, Dictionary | Stream) else Dictionary()


def own_child(holder: Object, key: str) -> Object:
    """The dictionary there, which is made if there is none."""
    if not isinstance(holder.get(key), Dictionary):
        holder[key] = Dictionary()
    return holder[key]


def items(holder: object, key: str) -> list[Object]:
    """Any value but an array counts as an array of one."""
    value = entry(holder, key)
    if isinstance(value, Array):
        return list(value)
    return [value] if isinstance(value, Object) else []


def numbers(holder: object, key: str) -> list[float]:
    return [float(item) for item in items(holder, key) if isinstance(item, int | Decimal | float)]


def integer(holder: object, key: str) -> int:
    value = entry(holder, key)
    return value if isinstance(value, int) else 0


def name(holder: object, key: str) -> str:
    value = entry(holder, key)
    return spelling(value) if isinstance(value, Name) else ""


def spelling(name: Object) -> str:
    """Without its slash. A name may hold any bytes."""
    return read_name(name.unparse(), 1)[0]


def text(holder: object, key: str) -> str:
    value = entry(holder, key)
    if not isinstance(value, String):
        return ""
    try:
        return " ".join(str(value).replace("\0", "").split())
    except UnicodeDecodeError:
        return ""


def ancestry(node: object) -> list[Object]:
    """A page or field, and those that it inherits from."""
    line: list[Object] = []
    while isinstance(node, Dictionary) and len(line) < LONGEST_ANCESTRY:
        line.append(node)
        node = node.get("/Parent")
    return line


def remove(holder: Object, *keys: str) -> None:
    for key in keys:
        if key in holder:
            del holder[key]


class EngineView(engine.Store):
    """The file as the engine reads it, so that its fonts and its bounded filters serve here too."""

    def __init__(self, pdf: Pdf, budget: Budget) -> None:
        super().__init__(budget)
        self.objects = {each.objgen[0]: each for each in pdf.objects if isinstance(each, Object)}
        self.pdf = pdf
        self.views = 0

    def load(self, number: int) -> object:
        self.budget.tick()
        found = self.objects.get(number)
        if found is None:  # pikepdf gives a number as Python's own
            found = self.pdf.get_object(number, 0)
            return float(found) if isinstance(found, Decimal) else found if isinstance(found, int) else None
        return self._parsed(found)

    def view(self, value: Object) -> engine.Dictionary:
        return engine.as_dictionary(self._parsed(value))

    def data(self, stream: Object) -> bytes:
        return decode(self.view(stream))

    def content(self, stream: Object) -> bytes:
        view = self.view(stream)
        data = decode(view)
        if view.is_damaged:
            raise DamagedFileError("a page's content is damaged, so tagging could change how it looks")
        return data

    def _parsed(self, value: Object) -> object:
        if isinstance(value, Stream):
            raw = value.read_raw_bytes()
            entries = value.stream_dict.unparse(resolved=True).removesuffix(b">>")
            data = b"%b/Length %d>>stream\n%b\nendstream" % (entries, len(raw), raw)
        else:
            data = value.unparse(resolved=True)
        self.views += 1
        return read_object_body(engine.Source(data, self, self.views << OFFSET_BITS), 0)
