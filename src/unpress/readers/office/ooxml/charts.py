"""A chart part (ECMA-376 21.2, and the 2014 chart types) as its titles and the data that it has cached."""

import math
from typing import Final, final

from unpress.model.blocks import CAPTION, Block
from unpress.readers.office.common.charts import Points, Series, series_tables
from unpress.readers.office.common.paragraphs import plain_blocks
from unpress.readers.office.ooxml.package import Part
from unpress.readers.office.ooxml.text import TextReader
from unpress.readers.office.spreadsheets.number_format import NumberFormat, nodes_of
from unpress.sources.containers.xml_element import MISSING, Element

AXES: Final = ("c:catAx", "c:dateAx", "c:valAx", "c:serAx", "cx:axis")


def chart_blocks(part: Part) -> list[Block]:
    root = part.xml()
    reader = ChartPartReader(part, root)
    if root.tag == "cx:chartSpace":
        chart = root.child("cx:chart")
        title, plot = chart.child("cx:title"), chart.child("cx:plotArea")
        series = reader.extended_series(plot)
    else:
        chart = root.child("c:chart")
        title, plot = chart.child("c:title"), chart.child("c:plotArea")
        series = [reader.series(one) for group in plot.children for one in group.all("c:ser")]
    blocks = plain_blocks(reader.text(title), CAPTION)
    names = [column.name for one in series for column in one.columns if column.name]
    for axis in plot.children:
        name = reader.text(axis.child(axis.tag.partition(":")[0] + ":title")) if axis.tag in AXES else ""
        if axis.tag in AXES[:2] and series and series[0].labels and not series[0].labels[-1].name:
            series[0].labels[-1].name = name
        else:
            blocks += plain_blocks(name)
    tables = series_tables(series, part.budget)
    if series and not tables and not part.name.startswith("xl/"):  # a workbook has the data in its sheets
        part.omissions.note("missing_value", "a chart has no saved data")
    for label in plot.descendants("c:dLbl") + plot.descendants("c:trendlineLbl"):
        if label.find("a:fld") is MISSING:  # a field only repeats the data
            tables += plain_blocks(reader.text(label))
    return blocks + (tables or plain_blocks(", ".join(names)))


@final
class ChartPartReader:
    def __init__(self, part: Part, root: Element) -> None:
        self.budget = part.budget
        self.root = root
        self.lines = TextReader(part)
        self.from_1904 = root.child("c:date1904").is_on("val")
        self.formats: dict[str, NumberFormat] = {}

    def text(self, holder: Element) -> str:
        """The text of a title, a label or a series' name, whether typed in or cached from cells."""
        prefix = holder.tag.partition(":")[0]
        source = holder.child(prefix + ":tx")
        cached = " ".join([value.text for value in source.descendants(prefix + ":v")])
        return self.lines.line(source.child(prefix + ":rich")) or cached.strip()

    def series(self, series: Element) -> Series:
        labels: list[Points] = []
        columns: list[Points] = []
        for child in series.children:
            if child.tag in ("c:cat", "c:xVal"):
                labels = self._levels(child)
            elif child.tag in ("c:val", "c:yVal", "c:bubbleSize"):
                columns += self._levels(child)
        columns = columns or [Points()]
        columns[0].name = self.text(series)
        return Series(labels, columns)

    def _levels(self, source: Element) -> list[Points]:
        cache = source.children[0] if source.children else MISSING
        for child in cache.children:
            if child.tag.endswith("Cache"):
                cache = child
        code = cache.child("c:formatCode").text if cache.tag.startswith("c:num") else None
        levels: list[Points] = []
        for level in cache.all("c:lvl")[::-1] or [cache]:
            points = Points()
            for point in level.all("c:pt"):
                self._add(points, point, point.child("c:v").text, code)
            levels += [points] if points.texts else []
        return levels

    def extended_series(self, plot: Element) -> list[Series]:
        sources = {data.get("id"): data for data in self.root.child("cx:chartData").all("cx:data")}
        found: list[Series] = []
        for series in plot.descendants("cx:series"):
            one = Series([], [])
            for dimension in sources.get(series.child("cx:dataId").get("val"), MISSING).children:
                for level in dimension.all("cx:lvl")[::-1]:
                    points = Points()
                    code = level.get("formatCode") if dimension.tag == "cx:numDim" else None
                    for point in level.all("cx:pt"):
                        self._add(points, point, point.text, code)
                    self.budget.hold_blocks(1)  # many series may name one set of data
                    (one.labels if dimension.get("type") in ("cat", "x") else one.columns).append(points)
            if one.columns:
                one.columns[0].name = self.text(series)
                found.append(one)
        return found

    def _add(self, points: Points, point: Element, text: str, code: str | None) -> None:
        """`code` is None where the points are text."""
        self.budget.tick()
        self.budget.hold_nodes(1)
        index = int(point.integer("idx"))
        points.texts[index] = text.strip()
        if code is None:
            return
        try:
            value = float(text)
        except ValueError:  # such as #N/A
            return
        if math.isfinite(value):
            code = point.get("formatCode", code)
            if code not in self.formats:
                self.budget.hold_nodes(nodes_of(code))
                self.formats[code] = NumberFormat(code, self.from_1904)
            points.texts[index] = self.formats[code].show(value) or text
            points.values[index] = self.formats[code].raw(value)
