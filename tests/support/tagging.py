"""Small PDFs with an embedded font, to be tagged, and ways to read what tagging wrote."""

import io
from functools import cache

import pikepdf
import pypdfium2
from fontTools.agl import UV2AGL
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from pikepdf import Array, Dictionary, Name

import unpress

CHARACTERS = {**{code: chr(code) for code in range(32, 127)}, 0x95: "•"}
OPEN_FILES = []  # pikepdf's objects die with their file
PROSE = "The survey ran for three whole years and it reached every valley of the province"


def width_of(character):
    return 300 if character in " .,:il" else 800 if character in "mwMW" else 550


def text_width(text, size=10):
    return sum(map(width_of, text)) * size / 1000


def _draw(pen, character):
    if character != " ":
        right, top = width_of(character) - 60, 300 + ord(character) % 16 * 25
        pen.moveTo((40, 0))
        for point in ((40, top), (right, top), (right, 0)):
            pen.lineTo(point)
        pen.closePath()
    return pen


@cache
def font_program(kind="truetype", without=""):
    """Each glyph is a box of its own height."""
    names = {
        ".notdef": "?",
        **{UV2AGL[ord(each)]: each for each in CHARACTERS.values() if each not in without},
    }
    builder = FontBuilder(1000, isTTF=kind == "truetype")
    builder.setupGlyphOrder(list(names))
    builder.setupCharacterMap({ord(each): name for name, each in names.items() if name != ".notdef"})
    if kind == "truetype":
        builder.setupGlyf({name: _draw(TTGlyphPen(None), each).glyph() for name, each in names.items()})
    else:
        pens = {name: _draw(T2CharStringPen(width_of(each), None), each) for name, each in names.items()}
        builder.setupCFF("Boxes", {}, {name: pen.getCharString() for name, pen in pens.items()}, {})
    builder.setupHorizontalMetrics({name: (width_of(each), 40) for name, each in names.items()})
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupPost()
    if kind != "truetype":
        return builder.font["CFF "].compile(builder.font)
    output = io.BytesIO()
    builder.save(output)
    return output.getvalue()


def show(text, x, y, size=10, font="F"):
    escaped = text.replace("(", r"\(").replace(")", r"\)")
    return f"BT /{font} {size} Tf {x} {y} Td ({escaped}) Tj ET\n"


def prose(y, lines=3):
    return "".join(show(PROSE + "." * (line == lines - 1), 72, y - 12 * line) for line in range(lines))


def picture(x, y, width=200, height=100):
    return f"q {width} 0 0 {height} {x} {y} cm /Picture Do Q\n"


def table(rows, top):
    """A ruled table, each row of which is one instruction. A cell that is None merges with the one to its left."""
    content = ""
    for number, row in enumerate(rows):
        y = top - 20 * number
        cells = "".join(f"({each or ''}){text_width(each or '') * 100 - 10000:.0f}" for each in row)
        content += f"BT /F 10 Tf 76 {y - 14} Td [{cells}] TJ ET\n"
        for column, each in enumerate(row):
            if each is not None:
                span = 2 if row[column + 1 : column + 2] == [None] else 1
                content += f"{72 + 100 * column} {y - 20} {100 * span} 20 re S\n"
    return content


class Builder:
    """All its pages and forms share `resources`, which hold the font /F and the image /Picture."""

    def __init__(self, title="A survey"):
        self.pdf = pikepdf.new()
        if title:
            self.pdf.docinfo.Title = title
        image = self.pdf.make_stream(
            bytes(range(0, 256, 16)),
            Subtype=Name.Image,
            Width=4,
            Height=4,
            BitsPerComponent=8,
            ColorSpace=Name.DeviceGray,
        )
        self.font = self.embedded_font()
        self.resources = self.pdf.make_indirect(
            Dictionary(Font=Dictionary(F=self.font), XObject=Dictionary(Picture=image))
        )

    def descriptor(self, kind="truetype", without=""):
        descriptor = Dictionary(
            Type=Name.FontDescriptor, FontName=Name("/ABCDEF+Boxes"), Flags=32, FontBBox=[0, -200, 1000, 800],
            ItalicAngle=0, Ascent=800, Descent=-200, CapHeight=700, StemV=80,
        )  # fmt: skip
        if kind == "truetype":
            descriptor.FontFile2 = self.pdf.make_stream(font_program(kind, without))
        else:
            descriptor.FontFile3 = self.pdf.make_stream(font_program(kind, without), Subtype=Name.Type1C)
        return self.pdf.make_indirect(descriptor)

    def embedded_font(self, kind="truetype", without=""):
        font = Dictionary(
            Type=Name.Font, Subtype=Name.TrueType if kind == "truetype" else Name.Type1, BaseFont=Name("/ABCDEF+Boxes"),
            Encoding=Name.WinAnsiEncoding, FirstChar=32, LastChar=0x95, FontDescriptor=self.descriptor(kind, without),
            Widths=[width_of(CHARACTERS.get(code, "?")) for code in range(32, 0x96)],
        )  # fmt: skip
        return self.pdf.make_indirect(font)

    def composite_font(self):
        """Its codes are indices of glyphs, as `glyph_codes` gives them, and it has no ToUnicode map."""
        descendant = Dictionary(
            Type=Name.Font, Subtype=Name.CIDFontType2, BaseFont=Name("/ABCDEF+Boxes"), FontDescriptor=self.descriptor(),
            CIDSystemInfo=Dictionary(Registry="Adobe", Ordering="Identity", Supplement=0),
            W=[1, [width_of(each) for each in CHARACTERS.values()]],
        )  # fmt: skip
        font = Dictionary(
            Type=Name.Font, Subtype=Name.Type0, BaseFont=descendant.BaseFont, Encoding=Name("/Identity-H"),
            DescendantFonts=[self.pdf.make_indirect(descendant)],
        )  # fmt: skip
        return self.pdf.make_indirect(font)

    def page(self, content, annotations=(), **entries):
        page = self.pdf.add_blank_page().obj
        page.Contents = self.pdf.make_stream(
            content if isinstance(content, bytes) else content.encode("cp1252")
        )
        page.Resources = self.resources
        if annotations:
            page.Annots = Array(annotations)
        for key, value in entries.items():
            page[f"/{key}"] = value
        return self

    def form(self, name, content):
        self.resources.XObject[f"/{name}"] = self.pdf.make_stream(
            content.encode("cp1252"), Subtype=Name.Form, BBox=[0, 0, 612, 792], Resources=self.resources
        )
        return self

    def annotation(self, subtype, rectangle, **entries):
        return self.pdf.make_indirect(
            Dictionary(Type=Name.Annot, Subtype=Name(f"/{subtype}"), Rect=rectangle, **entries)
        )

    def link(self, rectangle, address="https://example.com/"):
        return self.annotation("Link", rectangle, Border=[0, 0, 0], A=Dictionary(S=Name.URI, URI=address))

    def field(self, name, rectangle, kind="Tx", **entries):
        field = self.annotation("Widget", rectangle, FT=Name(f"/{kind}"), T=name, **entries)
        if "/AcroForm" not in self.pdf.Root:
            self.pdf.Root.AcroForm = Dictionary(Fields=[])
        self.pdf.Root.AcroForm.Fields.append(field)
        return field

    def data(self, **settings):
        output = io.BytesIO()
        self.pdf.save(output, **settings)
        return output.getvalue()


def glyph_codes(text):
    return "<" + "".join(f"{ord(each) - 31:04x}" for each in text) + ">"


def report_builder():
    """Three pages with most kinds of block, and a running header and footer."""
    builder = Builder()
    items = ["1. Count the herds in the spring", "2. Weigh the wool in the summer", "3. Sell the lambs"]
    bodies = [
        show("A survey", 72, 700, 24) + prose(660) + show("Methods", 72, 590, 16) + prose(565)
        + "".join(show(item, 90, 510 - 14 * number) for number, item in enumerate(items)) + prose(450),
        show("Results", 72, 700, 16) + prose(675) + show("Table 1: Herds by valley", 72, 620)
        + table([["Valley", "Sheep", "Goats"], ["North", "120", "14"], ["South", "96", "31"]], 610) + prose(520),
        prose(700) + picture(72, 540) + show("Figure 1: The valleys from the air", 72, 520) + prose(480),
    ]  # fmt: skip
    for number, body in enumerate(bodies, 1):
        links = [builder.link([72 + text_width("The "), 657, 72 + text_width("The survey"), 669])] * (
            number == 1
        )
        builder.page(
            show("Annual report of the office", 72, 760, 9) + body + show(str(number), 300, 30, 9), links
        )
    return builder


class Tagged:
    """The outcome of tagging a builder's PDF, or bytes."""

    def __init__(self, source, language="en", **settings):
        self.original = source if isinstance(source, bytes) else source.data()
        output = io.BytesIO()
        self.report = unpress.tag(self.original, output, language=language, **settings)
        self.data = output.getvalue()
        self.password = settings.get("password")
        self.pdf = pikepdf.open(io.BytesIO(self.data), password=self.password or "")
        OPEN_FILES.append(self.pdf)
        self.codes = [finding.code for finding in self.report.findings]

    def looks_as_before(self):
        return pixels(self.original, self.password) == pixels(self.data, self.password)

    def has_identifier(self):
        return b"<pdfuaid:part>1<" in self.pdf.Root.Metadata.read_bytes()

    def elements(self, role, node=None):
        node = node or self.pdf.Root.StructTreeRoot.K
        inner = [each for kid in node.K if _is_element(kid) for each in self.elements(role, kid)]
        return [node] * (f"/{role}" == node.S) + inner

    def texts(self, role):
        return [self.text(element) for element in self.elements(role)]

    def text(self, element):
        """What a screen reader would find there, for fonts whose codes are Windows-1252."""
        pieces = []
        for kid in element.K:
            if isinstance(kid, int):
                pieces.append(marked_texts(element.Pg)[kid])
            elif _is_element(kid):
                pieces.append(self.text(kid))
            elif "/MCID" in kid:
                pieces.append(marked_texts(kid.get("/Stm") or kid.Pg)[kid.MCID])
        return " ".join(" ".join(pieces).split())

    def outline(self, node=None):
        """Such as "L(LI(Lbl LBody(P)))"."""
        kids = [kid for kid in (node or self.pdf.Root.StructTreeRoot.K).K if _is_element(kid)]
        return " ".join(
            str(kid.S)[1:] + (f"({inner})" if (inner := self.outline(kid)) else "") for kid in kids
        )

    def artifacts(self, page):
        return marked_texts(self.pdf.pages[page].obj).get("artifact", "")


def _is_element(kid):
    return isinstance(kid, Dictionary) and "/S" in kid


def marked_texts(holder):
    """By id, or "artifact". Checks on the way that marks nest with q and BT, and that no id comes twice."""
    texts, open_pairs = {}, []
    for operands, operator in pikepdf.parse_content_stream(holder):
        operator = str(operator)
        if operator in ("BMC", "BDC"):
            identifier = operands[-1].get("/MCID") if isinstance(operands[-1], Dictionary) else None
            assert identifier not in texts
            key = "artifact" if operands[0] == "/Artifact" else identifier
            open_pairs.append(("EMC", key))
            if key is not None:
                texts.setdefault(key, "")
        elif operator in ("q", "BT"):
            open_pairs.append(("Q" if operator == "q" else "ET", None))
        elif operator in ("EMC", "Q", "ET"):
            assert open_pairs.pop()[0] == operator
        elif operator in ("Tj", "TJ", "'", '"'):
            strings = operands[0] if operator == "TJ" else operands[-1:]
            for key in [key for _, key in open_pairs if key is not None]:
                texts[key] += "".join(
                    bytes(each).decode("cp1252") for each in strings if isinstance(each, pikepdf.String)
                )
    assert not open_pairs
    return texts


def pixels(data, password=None):
    with pypdfium2.PdfDocument(data, password=password) as pdf:
        return [bytes(page.render(scale=1).buffer) for page in pdf]
