"""A chart's substream ([MS-XLS] 2.1.7.20.1): its titles, and the data that it caches at its end."""

import math
from typing import Final, final

from mypy_extensions import i64

from unpress.model.blocks import Block
from unpress.readers.office.common.charts import Points, Series, series_tables
from unpress.readers.office.common.paragraphs import held, plain_blocks
from unpress.readers.office.spreadsheets.xls.book import BiffBook
from unpress.readers.office.spreadsheets.xls.records import END, BiffRecords

NUMBER: Final = 0x203
LABEL: Final = 0x204
SERIES: Final = 0x1003
SERIES_TEXT: Final = 0x100D
TEXT: Final = 0x1025
CACHE: Final = 0x1065
VALUES: Final = 1
CATEGORIES: Final = 2


@final
class ChartReader:
    def __init__(self, records: BiffRecords, book: BiffBook) -> None:
        self.records = records
        self.book = book
        self.series: list[Series] = []
        self.cache: i64 = 0

    def read(self) -> list[Block]:
        records = self.records
        blocks: list[Block] = []
        in_series = False
        while records.next() and records.type != END:
            if records.type == SERIES or records.type == TEXT:
                in_series = records.type == SERIES
                if in_series:
                    records.budget.hold_nodes(8)
                    self.series.append(Series([Points()], [Points()]))
            elif records.type == SERIES_TEXT:
                records.skip(2)
                if in_series:
                    self.series[-1].columns[0].name = records.string(1)
                else:
                    blocks += held(plain_blocks(records.string(1)), records.budget)
            elif records.type == CACHE:
                self.cache = records.integer(2)
            elif records.type == NUMBER or records.type == LABEL:
                self._point()
        for series in self.series:
            series.labels = [level for level in series.labels if level.texts]
        tables = series_tables([series for series in self.series if series.columns[0].texts], records.budget)
        names = [series.columns[0].name for series in self.series if series.columns[0].name]
        return blocks + (tables or plain_blocks(", ".join(names)))

    def _point(self) -> None:
        records = self.records
        index, number = records.integer(2), records.integer(2)
        format = self.book.styles.at(records.integer(2)).format
        if number >= len(self.series) or self.cache not in (VALUES, CATEGORIES):
            return
        records.budget.hold_nodes(2)
        points = (self.series[number].columns if self.cache == VALUES else self.series[number].labels)[0]
        if records.type == LABEL:
            points.texts[index] = records.string(2)
        elif math.isfinite(value := records.real()):
            points.texts[index], points.values[index] = format.show(value), format.raw(value)
