"""What the sheets of a workbook package share, whether its parts are XML or binary."""

from typing import final

from unpress.model.budget import Budget
from unpress.readers.sheets.number_format import CellStyles
from unpress.sources.weights import BYTES_PER_NODE, TEXT_COPIES, text_weight


@final
class SheetEntry:
    def __init__(self, name: str, relationship: str, hidden: bool) -> None:
        self.name = name
        self.relationship = relationship
        self.hidden = hidden


@final
class Book:
    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.sheets: list[SheetEntry] = []
        self.strings: list[str] = []
        self.styles = CellStyles(budget)

    def add_string(self, text: str) -> None:
        self.budget.hold_nodes(1 + text_weight(text) // TEXT_COPIES // BYTES_PER_NODE)
        self.strings.append(text)
