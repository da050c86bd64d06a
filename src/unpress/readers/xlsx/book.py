"""What the sheets of a workbook package share, whether its parts are XML or binary."""

from typing import final

from unpress.model.budget import Budget
from unpress.readers.sheets.strings import Strings
from unpress.readers.sheets.styles import CellStyles


@final
class SheetEntry:
    def __init__(self, name: str, relationship: str, hidden: bool) -> None:
        self.name = name
        self.relationship = relationship
        self.hidden = hidden


@final
class Book:
    def __init__(self, budget: Budget) -> None:
        self.sheets: list[SheetEntry] = []
        self.styles = CellStyles(budget)
        self.strings = Strings(self.styles)
