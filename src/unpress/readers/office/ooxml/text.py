"""DrawingML text (ECMA-376 21.1): paragraphs, bullets and automatic numbers, and tables of such text."""

from collections.abc import Callable
from typing import Final, final

from mypy_extensions import i64

from unpress.model.blocks import Block
from unpress.model.inlines import BOLD, ITALIC, STRIKE, SUBSCRIPT, SUPERSCRIPT, Inline, plain_text
from unpress.readers.grid_builder import TableBuilder
from unpress.readers.office.common.omissions import Omissions
from unpress.readers.office.common.paragraphs import equation_inline
from unpress.readers.office.common.slide_text import SlideText, run_inline
from unpress.readers.office.ooxml.package import Part, alternative
from unpress.sources.containers.xml_element import MISSING, Element

LEVELS: Final = 9
TINY_SIZE: Final = 100  # hundredths of a point
USUAL_SIZE: Final = 1800  # hundredths of a point
WHOLE: Final = 100_000  # as a percentage
FILLS: Final = frozenset(["a:noFill", "a:solidFill", "a:gradFill", "a:blipFill", "a:pattFill", "a:grpFill"])
LEVEL_TAGS: Final = [f"a:lvl{level + 1}pPr" for level in range(LEVELS)]
BULLET_TAGS: Final = frozenset(["a:buNone", "a:buChar", "a:buAutoNum", "a:buBlip"])


def math_inline(element: Element, omissions: Omissions, hides: Callable[[Element], bool]) -> Inline:
    from unpress.readers.math.omml import latex_of_omml

    return equation_inline(latex_of_omml(element, omissions, hides))


def click_link(properties: Element, part: Part) -> str:
    return part.link(properties.child("a:hlinkClick").get("r:id"))


def fill_in(properties: Element) -> Element:
    for child in properties.children:
        if child.tag in FILLS:
            return child
    return MISSING


@final
class TextReader:
    def __init__(self, part: Part) -> None:
        self.part = part
        self.omissions = part.omissions
        self.slide_number = 0
        self.blends_in: Callable[[Element], bool] | None = None  # whether a fill is the colour behind it
        # What the runs of the present paragraph inherit
        self.defaults = MISSING
        self.size: i64 = USUAL_SIZE
        self.scale: i64 = WHOLE

    def body(self, body: Element, inherited: list[Element], link: str = "") -> list[Block]:
        """`inherited` holds the list styles of the layout and the master, nearest first."""
        styles = [body.child("a:lstStyle"), *inherited]
        self.scale = _font_scale(body)
        styled_level: i64 = -1
        text = SlideText(self.part.budget)
        for paragraph in body.children:
            if paragraph.tag != "a:p":
                continue
            properties = paragraph.child("a:pPr")
            level = min(max(properties.integer("lvl"), 0), LEVELS - 1)
            if level != styled_level:
                self._inherit(styles, level)
                styled_level = level
            inlines: list[Inline] = []
            self._runs(paragraph, inlines, link)
            if inlines:
                bullet = _bullet(properties, styles, level)
                scheme = bullet.get("type", "arabicPeriod") if bullet.tag == "a:buAutoNum" else ""
                is_item = bullet is not MISSING and bullet.tag != "a:buNone"
                text.add(inlines, level, is_item, scheme, bullet.integer("startAt", 1))
        return text.flow.finish()

    def line(self, body: Element) -> str:
        """The bare text of a chart's title or label. There, a paragraph's own defaults count."""
        inlines: list[Inline] = []
        for paragraph in body.all("a:p"):
            self.defaults = paragraph.child("a:pPr").child("a:defRPr")
            self.size = self.defaults.integer("sz", USUAL_SIZE)
            self._runs(paragraph, inlines, "")
            inlines.append(Inline(" "))
        return " ".join(plain_text(inlines).split())

    def _inherit(self, styles: list[Element], level: i64) -> None:
        """Sets what runs at this level inherit. Only the shape's own list style gives a certain colour."""
        self.defaults = styles[0].child(LEVEL_TAGS[level]).child("a:defRPr")
        for style in styles:
            self.size = style.child(LEVEL_TAGS[level]).child("a:defRPr").integer("sz")
            if self.size:
                return
        self.size = USUAL_SIZE

    def _runs(self, holder: Element, inlines: list[Inline], link: str) -> None:
        for child in holder.children:
            self.part.budget.tick()
            tag = child.tag
            if tag == "a:r" or tag == "a:fld":
                inlines.append(self._run(child, link))
            elif tag == "a:br":
                inlines.append(Inline("\n"))
            elif tag == "m:oMath":
                inlines.append(math_inline(child, self.omissions, self._hides))
            elif tag == "mc:AlternateContent":
                self._runs(alternative(child), inlines, link)
            elif tag == "a:t":
                inlines.append(self._run(Element("a:r", child.scope, child.start, [child]), link))
            elif tag != "a:pPr" and tag != "a:endParaRPr":
                self._runs(child, inlines, link)

    def _run(self, run: Element, link: str) -> Inline:
        text = run.child("a:t").text
        if run.tag == "a:fld" and self.slide_number and run.get("type") == "slidenum":
            text = str(self.slide_number)
        if "_x000" in text:  # how some libraries write a line break
            text = text.replace("_x000B_", "\n").replace("_x000D_", "\n")
        properties = run.child("a:rPr")
        if self._is_invisible(properties):
            self.omissions.hide(text)
            return Inline(" ")
        if not properties.children:
            return Inline(text, _emphasis(properties), link)
        font = properties.child("a:latin").get("typeface")
        symbol_font = properties.child("a:sym").get("typeface", "Symbol")
        link = click_link(properties, self.part) or link
        return run_inline(text, _emphasis(properties), link, font, symbol_font)

    def _hides(self, run: Element) -> bool:
        return self._is_invisible(run.child("a:rPr"))

    def _is_invisible(self, properties: Element) -> bool:
        """Letters too small to read, or with no fill that shows, nor an outline or effect that would."""
        if self.omissions.keep_hidden:
            return False
        size = properties.integer("sz", self.size)
        if size > 0 and float(size) * float(self.scale) <= TINY_SIZE * WHOLE:
            return True
        fill = fill_in(properties)
        fill = fill_in(self.defaults) if fill is MISSING else fill
        if fill is MISSING or _has_effect(properties) or _has_effect(self.defaults):
            return False
        if fill.tag != "a:solidFill":
            return fill.tag == "a:noFill"
        if fill.find("a:alpha").integer("val", 1) == 0:
            return True
        blends_in = self.blends_in
        if blends_in is None or _is_marked(properties) or _is_marked(self.defaults):
            return False
        return blends_in(fill)

    def table(self, table: Element) -> list[Block]:
        builder = TableBuilder(self.part.budget)
        for row, line in enumerate(table.all("a:tr")):
            for column, cell in enumerate(line.all("a:tc")):
                is_covered = cell.flag("hMerge") or cell.flag("vMerge")
                blocks = self.omissions.unless_hidden(self.body(cell.child("a:txBody"), []), is_covered)
                if blocks or not is_covered:
                    builder.add(row, column, cell.integer("rowSpan", 1), cell.integer("gridSpan", 1), blocks)
        return builder.finish(1)


def _font_scale(body: Element) -> i64:
    fitting = body.child("a:bodyPr").child("a:normAutofit")
    scale = fitting.integer("fontScale")
    return WHOLE if scale <= 0 else scale * 1000 if "%" in fitting.get("fontScale") else scale


def _has_effect(properties: Element) -> bool:
    outline = properties.child("a:ln")
    is_outlined = bool(outline.children) and outline.child("a:noFill") is MISSING
    return is_outlined or bool(properties.child("a:effectLst").children)


def _is_marked(properties: Element) -> bool:
    """Whether the run is highlighted or a link, which takes the theme's colour in place of its own."""
    return properties.child("a:highlight") is not MISSING or properties.child("a:hlinkClick") is not MISSING


def _emphasis(properties: Element) -> i64:
    style: i64 = 0
    if properties.flag("b"):
        style |= BOLD
    if properties.flag("i"):
        style |= ITALIC
    if properties.get("strike", "noStrike") != "noStrike":
        style |= STRIKE
    shift = properties.integer("baseline")
    if shift:
        style |= SUPERSCRIPT if shift > 0 else SUBSCRIPT
    return style


def _bullet(properties: Element, styles: list[Element], level: i64) -> Element:
    for index in range(len(styles) + 1):
        holder = styles[index - 1].child(LEVEL_TAGS[level]) if index else properties
        for child in holder.children:
            if child.tag in BULLET_TAGS:
                return child
    return MISSING
