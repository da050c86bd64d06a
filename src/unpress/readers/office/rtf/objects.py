"""What RTF holds besides text: pictures, OLE objects, form fields and equations."""

import binascii
from functools import partial
from xml.sax.saxutils import escape, quoteattr

from mypy_extensions import i64

from unpress.model.inlines import Inline
from unpress.readers.office.binary.numbers import u32
from unpress.readers.office.binary.pictures import bitmap_file
from unpress.readers.office.common.paragraphs import equation_inline
from unpress.readers.office.common.parts import Parts
from unpress.readers.office.rtf.scanner import CLOSE, END, OPEN, STAR, TEXT, WORD, Group, Scanner
from unpress.readers.office.word.document import TWIPS_PER_POINT
from unpress.readers.office.word.fields import form_text
from unpress.sources.containers.xml import parse_xml

EXTENSIONS = {"pngblip": "png", "jpegblip": "jpg", "emfblip": "emf", "wmetafile": "wmf", "dibitmap": "bmp"}
EMBEDDED = 2  # as the format of an OLE 1 object
NOT_HEXADECIMAL = bytes(set(range(256)) - set(b"0123456789abcdefABCDEF"))
MATH_NAMESPACE = "http://schemas.openxmlformats.org/officeDocument/2006/math"


def data_of(group: Group) -> bytes:
    """The bytes of a picture or an object, which are in hexadecimal or follow \\bin."""
    pieces = [piece for piece in group.pieces if isinstance(piece, bytes)]
    if group.is_binary:
        return max(pieces, key=len)
    digits = b"".join(pieces).translate(None, NOT_HEXADECIMAL)
    return binascii.a2b_hex(digits[: len(digits) & ~1])


def shape_properties(holder: Group, codec: str) -> dict[str, str]:
    return {one.child("sn").text(codec).strip(): one.child("sv").text(codec) for one in holder.all("sp")}


def read_picture(scanner: Scanner, codec: str, parts: Parts, description: str = "") -> Inline:
    """The picture whose group is open. Its data is passed over now, and read only if it is wanted."""
    start = scanner.position
    words: dict[str, int] = {}
    while (token := _next_before_data(scanner)) not in (CLOSE, END):
        if token == WORD:
            words[scanner.keyword.name] = scanner.number(1)
        elif token == OPEN:
            description = shape_properties(scanner.read_group(), codec).get("wzDescription") or description
        elif token != STAR:
            scanner.skip_group()
            break
    extension = next((EXTENSIONS[name] for name in EXTENSIONS if name in words), "")
    width, height = max(words.get("picwgoal", 0), 1), max(words.get("pichgoal", 0), 1)
    left, top, right, bottom = [words.get("piccrop" + side, 0) for side in "ltrb"]
    size = (
        max(width - left - right - 1, 0) * words.get("picscalex", 100) / 100 / TWIPS_PER_POINT,
        max(height - top - bottom - 1, 0) * words.get("picscaley", 100) / 100 / TWIPS_PER_POINT,
    )
    load = partial(_picture_file, scanner, start, scanner.position, extension)
    crop = (left / width, top / height, right / width, bottom / height)
    return parts.inline_image(load, f"picture at {start}", description, size, crop)


def _next_before_data(scanner: Scanner) -> i64:
    """The next token, but TEXT without copying it."""
    while scanner.position < scanner.size and scanner.data[scanner.position] <= ord(" "):
        scanner.position += 1
    return scanner.next() if scanner.data[scanner.position] in b"\\{}\0" else TEXT


def _picture_file(scanner: Scanner, start: int, end: int, extension: str) -> tuple[bytes, str]:
    data = data_of(Scanner(scanner.data[start:end], scanner.budget).read_group())
    return bitmap_file(data) if extension == "bmp" else data, extension


def embed_object(group: Group, program: str, parts: Parts) -> Inline | None:
    """Takes the native data of an OLE 1 object ([MS-OLEDS] 2.2.5), which follows three strings."""
    data = data_of(group)
    position: i64 = 8
    for _ in range(3):
        position += 4 + u32(data, position)
    if u32(data, 4) != EMBEDDED:
        parts.embedded.leave_out(program)
        return None
    return parts.embedded.add(data[position + 4 : position + 4 + u32(data, position)], "", program)


def form_field_text(form: Group, codec: str) -> str:
    form = form.children[0] if form.children and not form.words.get("fftype") else form
    entries = [entry.text(codec) for entry in form.all("ffl")]
    words = form.words
    return form_text(words.get("fftype", 0), words.get("ffres", 0), words.get("ffdefres", 0), entries)


def read_equation(scanner: Scanner, codec: str, parts: Parts) -> Inline:
    """RTF writes each element of Office Math as a group, whose word is its name after an "m"."""
    from unpress.readers.math.omml import latex_of_omml

    scanner.keeps_unknown = True
    group = scanner.read_group("mmath")
    scanner.keeps_unknown = False
    markup = f'<m:oMath xmlns:m="{MATH_NAMESPACE}">{_math_content(group, codec)}</m:oMath>'
    root = parse_xml(markup.encode("utf-8", "replace"), parts.context, "an equation")
    return equation_inline(latex_of_omml(root, parts.omissions, lambda run: False))


def _math_content(holder: Group, codec: str) -> str:
    pieces = []
    for group in holder.children:
        tag, text = group.name[1:], group.text(codec)
        if "mr" in group.words:
            pieces.append(f"<m:r><m:t>{escape(text)}</m:t></m:r>{_math_content(group, codec)}")
        elif not group.name.startswith("m") or tag.startswith("oMath"):
            pieces.append(_math_content(group, codec))
        elif tag.isalpha() and tag != "mathPict":
            value = f" m:val={quoteattr(text.strip())}" if text.strip() or tag.endswith("Chr") else ""
            pieces.append(f"<m:{tag}{value}>{_math_content(group, codec)}</m:{tag}>")
    return "".join(pieces)
