"""What a frame holds besides text: a picture, a formula or a chart."""

import math
from functools import partial

from unpress.model.blocks import CAPTION, PARAGRAPH, Block
from unpress.model.content import Content
from unpress.model.inlines import Inline
from unpress.model.pictures import UNCROPPED
from unpress.readers.office.common.charts import Points, Series, series_tables
from unpress.readers.office.common.paragraphs import equation_inline, held, plain_blocks
from unpress.readers.office.common.parts import Parts, base64_data, linked_image, resolve
from unpress.readers.office.odf.boxes import points_of
from unpress.readers.office.odf.styles import OdfStyles
from unpress.readers.office.spreadsheets.number_format import raw_number
from unpress.readers.office.spreadsheets.numbers import general
from unpress.runtime.context import Context
from unpress.sources.containers.xml_element import MISSING, Element
from unpress.sources.containers.zip import Archive


def number_in(element: Element) -> float | None:
    try:
        value = float(element.get("office:value"))
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def main_child(frame: Element) -> Element:
    """The first of a frame's children, which are renderings of one thing from best to worst (10.4.2)."""
    for child in frame.children:
        if child.tag.startswith(("draw:", "table:", "loext:table")):
            return child
    return MISSING


def embedded_root(holder: Element, parts: Parts) -> Element:
    """The root of a draw:object's content."""
    if holder.children and not holder.get("xlink:href"):
        return holder.children[-1]
    name = resolve(parts, "", holder.get("xlink:href") + "/content.xml")
    budget = parts.budget
    if name in parts.objects:
        root, nodes = parts.objects[name]
        if holder is not parts.last_holder:  # it is parsed once, but walked at each use
            budget.hold_nodes(nodes)
    else:
        before = budget.nodes
        root = parts.xml(name) if name != "content.xml" else MISSING
        parts.objects[name] = (root, budget.nodes - before)
    parts.last_holder = holder
    return root


def frame_inlines(frame: Element, parts: Parts, styles: OdfStyles, link: str) -> list[Inline]:
    """The picture or formula, or nothing if the frame holds something else."""
    content = main_child(frame)
    if content.tag == "draw:image":
        return [picture(frame, parts, styles, link)]
    root = embedded_root(content, parts) if content.tag == "draw:object" else MISSING
    if root.local != "math":
        return []
    from unpress.readers.math.mathml import mathml_to_latex

    latex = mathml_to_latex(root, parts.budget)
    parts.budget.charge_text(len(latex))
    return [equation_inline(latex)]


def picture(frame: Element, parts: Parts, styles: OdfStyles, link: str) -> Inline:
    image = frame.child("draw:image")
    description = frame.child("svg:desc").text.strip() or frame.child("svg:title").text
    target = image.get("xlink:href")
    size = (points_of(frame.get("svg:width")), points_of(frame.get("svg:height")))
    if ":" in target or target.startswith("../"):
        inline = linked_image(target.removeprefix("../"), description)
    elif target:
        inline = parts.image(resolve(parts, "", target), description, size, UNCROPPED)
    else:
        name = f"inline picture {parts.inline_pictures}"
        parts.inline_pictures += 1
        inline = parts.inline_image(partial(_own_data, image), name, description, size, UNCROPPED)
    style = styles.element("graphic", frame.get("draw:style-name")).child("style:graphic-properties")
    lengths = style.get("fo:clip").removeprefix("rect(").replace(",", " ").split()
    offered = parts.context.pictures.get(inline)
    if len(lengths) == 4 and offered is not None:
        top, right, bottom, left = [points_of(length) for length in lengths]
        crop = (left, top, right, bottom)
        parts.context.pictures[inline] = offered._replace(crop=crop, is_crop_in_points=True)
    inline.link = link
    return inline


def _own_data(image: Element) -> tuple[bytes, str]:
    """The bytes that a draw:image holds itself, as in a flat file, and their extension."""
    media_type = image.get("draw:mime-type") or image.get("loext:mime-type")
    return base64_data(image.child("office:binary-data")), media_type.rpartition("/")[2]


def read_chart(data: bytes, context: Context) -> Content:
    """A chart that is a package of its own."""
    parts = Parts(Archive(data, context), context)
    root = parts.xml("content.xml")
    styles = OdfStyles([root.child("office:automatic-styles")], parts.budget)
    blocks = chart_blocks(root.child("office:body").find("chart:chart"), styles, parts)
    parts.omissions.report()
    return Content(blocks)


def chart_blocks(chart: Element, styles: OdfStyles, parts: Parts) -> list[Block]:
    """The titles, and the chart's own copy of its data."""

    def titled(title: Element, type: str) -> list[Block]:
        is_faint = styles.style("chart", title.get("chart:style-name")).text_style.is_faint()
        return parts.omissions.unless_hidden(plain_blocks(title.all_text(), type), is_faint)

    blocks = titled(chart.child("chart:title"), CAPTION)
    for title in [chart.child("chart:subtitle"), *chart.child("chart:plot-area").descendants("chart:title")]:
        blocks += titled(title, PARAGRAPH)
    columns: list[Points] = []
    for index, row in enumerate(chart.child("table:table").descendants("table:table-row")):
        for position, cell in enumerate(row.children):
            parts.budget.tick()
            if position == len(columns):
                parts.budget.hold_blocks(1)
                columns.append(Points())
            text = " ".join([line.all_text() for line in cell.all("text:p")])
            value = number_in(cell)
            if not index:
                columns[position].name = text
            elif value is not None:
                columns[position].texts[index] = general(value)
                columns[position].values[index] = raw_number(value)
            elif cell.get("office:value") != "NaN":
                columns[position].texts[index] = text
    return held(blocks, parts.budget) + series_tables([Series([], columns)], parts.budget)
