"""Endnotes: a list of notes that counts from one, and a series of raised marks before it that counts likewise."""

from typing import Final, final

from mypy_extensions import i64

from unpress.layout.blocks.drafts import ABSORBED, CITED, FINISHED, IN_FOOTNOTE, DraftBlock
from unpress.layout.document.footnotes import cite, follows_word, make_note
from unpress.layout.text.characters import first_word, skip_digits
from unpress.layout.text.markers import LONGEST_NUMBER, roman_value, skip_roman
from unpress.layout.text.section_names import bare_name
from unpress.model.blocks import FOOTNOTE, HEADING, PARAGRAPH, Block
from unpress.model.inlines import SUPERSCRIPT, Inline
from unpress.runtime.budget import Budget

HEADING_NAMES: Final = frozenset(
    (
        "notes,endnotes,end notes,footnotes,notes and references,references and notes,anmerkungen,endnoten,notas,note,"
        "noten,noter,przypisy,примечания,注,注释,註"
    ).split(",")
)
LARGEST_STEP: Final = 3  # from one number to the next, because a mark may be in a table or a heading
CITED_SHARE: Final = 0.7
MOST_SERIES_TRIED: Final = 4  # for one list; authors' addresses are marked too
MOST_PARAGRAPHS: Final = 12  # of a note


@final
class Series:
    """Numbers that count up from one. `start` and `end` are the indexes of its first and last draft."""

    def __init__(self, start: i64) -> None:
        self.start = start
        self.end = start
        self.last: i64 = 0
        self.marks: dict[str, Inline] = {}  # by label
        self.pages: dict[str, int] = {}  # of the marks
        self.notes: list[int] = []  # indexes
        self.is_named = False  # by a heading

    def takes(self, number: i64, index: i64) -> bool:
        if not self.last < number <= self.last + LARGEST_STEP:
            return False
        self.last = number
        self.end = index
        return True


def link_endnotes(drafts: list[DraftBlock], used_labels: dict[str, Block], budget: Budget) -> None:
    """Make footnotes of the lists of notes, and references of their marks. It runs after headings and joins."""
    drafts = [draft for draft in drafts if not draft.traits & (ABSORBED | FINISHED | CITED)]
    lists = _lists_of_notes(drafts, budget)
    if not lists:
        return
    cited = _series_of_marks(drafts, budget)
    first: i64 = 0
    for notes in lists:
        for index in range(first, min(first + MOST_SERIES_TRIED, i64(len(cited)))):
            if _cites(cited[index], notes, drafts):
                _link(cited[index], notes, drafts, used_labels)
                first = index + 1
                break


def _number(label: str) -> i64:
    """The value of a number, or of a Roman one in small letters, or else 0."""
    length: i64 = len(label)
    if 0 < length <= LONGEST_NUMBER and skip_digits(label, 0) == length and label.isdecimal():
        return int(label)
    return roman_value(label) if skip_roman(label, 0) == length and label.islower() else 0


def _label(draft: DraftBlock) -> str:
    if draft.block.type != PARAGRAPH:
        return draft.block.label
    if draft.note_label or not draft.first_line.startswith(("i", "v", "x")):
        return draft.note_label
    return first_word(draft.first_line)


def _lists_of_notes(drafts: list[DraftBlock], budget: Budget) -> list[Series]:
    """Without a heading, only raised or Roman labels tell notes from a numbered list."""
    lists: list[Series] = []
    level: i64 = 0  # of the heading that names notes, while under it
    is_open = False
    for index in range(i64(len(drafts))):
        budget.tick()
        draft = drafts[index]
        if draft.block.type == HEADING:
            is_open = False
            if _names_notes(draft.text):
                level = draft.block.level
            elif draft.block.level <= level:
                level = 0
            continue
        label = _label(draft)
        number = _number(label) if label else 0
        if number == 1 and (level > 0 or label == "i" or _is_raised(draft)):
            lists.append(Series(index))
            lists[-1].is_named = level > 0
            is_open = True
        is_open = is_open and index - lists[-1].end <= MOST_PARAGRAPHS
        if is_open and lists[-1].takes(number, index):
            lists[-1].notes.append(index)
    return lists


def _names_notes(text: str) -> bool:
    return bare_name(text) in HEADING_NAMES


def _is_raised(note: DraftBlock) -> bool:
    return note.block.type == FOOTNOTE or note.block.inlines[0].style & SUPERSCRIPT != 0


def _series_of_marks(drafts: list[DraftBlock], budget: Budget) -> list[Series]:
    series: list[Series] = []
    for index in range(i64(len(drafts))):
        inlines = drafts[index].block.inlines
        for position in range(1, i64(len(inlines))):
            budget.tick()
            mark = inlines[position]
            if mark.style & SUPERSCRIPT and follows_word(inlines[position - 1].text):
                number = _number(mark.text)
                if number == 1:
                    series.append(Series(index))
                if series and series[-1].takes(number, index):
                    series[-1].marks[mark.text] = mark
                    series[-1].pages[mark.text] = drafts[index].page
    return series


def _cites(marks: Series, notes: Series, drafts: list[DraftBlock]) -> bool:
    if (
        marks.end >= notes.start
        or marks.last > notes.last
        or len(marks.marks) < CITED_SHARE * float(notes.last)
    ):
        return False
    first = drafts[notes.start]
    if _label(first) not in marks.marks:
        return False
    # Addresses under their authors are no notes.
    is_far = first.page > drafts[marks.start].page
    return notes.is_named or "i" in marks.marks or is_far


def _link(marks: Series, notes: Series, drafts: list[DraftBlock], used_labels: dict[str, Block]) -> None:
    for position in range(i64(len(notes.notes))):
        index = notes.notes[position]
        note = drafts[index]
        label = _label(note)
        mark = marks.marks.get(label)
        if mark is None or not make_note(note, label):
            continue
        cite(note, mark, marks.pages[label], used_labels)
        if index < notes.end:
            for later in drafts[index + 1 : notes.notes[position + 1]]:
                if later.block.type == PARAGRAPH and later.page == note.page:
                    later.traits |= IN_FOOTNOTE
