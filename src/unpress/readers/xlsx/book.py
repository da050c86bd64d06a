"""What the sheets of a workbook package share, whether its parts are XML or binary."""

from typing import final

from unpress.readers.sheets.number_format import CellStyles


@final
class SheetEntry:
    def __init__(self, name: str, relationship: str, hidden: bool) -> None:
        self.name = name
        self.relationship = relationship
        self.hidden = hidden


@final
class Book:
    def __init__(self) -> None:
        self.sheets: list[SheetEntry] = []
        self.strings: list[str] = []
        self.styles = CellStyles()
