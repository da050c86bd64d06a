"""Documents of a legal but unusual shape. Each function builds the pages of one, with about `count` runs and shapes."""

import math

from support.pages import BOLD, MATH, MONO, Sheet

from unpress.model.page import DRAWING, FIELD, FILL, LINE, OBLIQUE, RIGHT_TO_LEFT, Bookmark, Tag

PROSE = "some words of a line in a column of prose"
SHAPES = {}


def shape(build):
    """A shape gives a page or a list of them."""

    def pages(count):
        built = build(count)
        return built if isinstance(built, list) else [built]

    SHAPES[build.__name__] = pages
    return build


def bookmarks_of(sheets):
    """One for each bold run."""
    return [
        Bookmark(run.text, 1, sheet.page.number)
        for sheet in sheets
        for run in sheet.page.runs
        if run.face is BOLD
    ]


def cells(count, columns, sheet=None, left=0, top=0):
    sheet = sheet or Sheet()
    for index in range(count):
        row, column = divmod(index, columns)
        sheet.put(str(index) if row and column else "Name", left + 50 * column + 4, top + 14 * row + 10)
    return sheet


def ruled(sheet, rows, columns, left=0, top=0):
    for row in range(rows + 1):
        sheet.shape(LINE, left, top + 14 * row, left + 50 * columns, top + 14 * row)
    for column in range(columns + 1):
        sheet.shape(LINE, left + 50 * column, top, left + 50 * column, top + 14 * rows)
    return sheet


def boxed_cells(count, columns):
    """Each cell draws its own rules."""
    sheet = cells(count, columns)
    for index in range(count):
        x, y = 50 * (index % columns), 14 * (index // columns)
        sheet.shape(LINE, x, y, x + 50, y).shape(LINE, x, y, x, y + 14)
    return sheet


def scattered(count, place):
    """`place` gives the text, left and baseline of each run."""
    sheet = Sheet()
    for index in range(count):
        sheet.put(*place(index))
    return sheet


# Tables


@shape
def tall_table(count):
    return cells(count, 4)


@shape
def wide_table(count):
    return cells(count, count // 40)


@shape
def widest_table(count):
    return cells(count, count // 4)


@shape
def square_grid(count):
    return boxed_cells(count, math.isqrt(count))


@shape
def tall_grid(count):
    return boxed_cells(count, 40)


@shape
def wide_grid(count):
    return boxed_cells(count, count // 40)


@shape
def shaded_cells(count):
    sheet = cells(count, 100)
    for index in range(count):
        x, y = 50 * (index % 100), 14 * (index // 100)
        sheet.shape(FILL, x + 0.5, y + 0.5, x + 49.5, y + 13.5)
    return sheet


@shape
def cells_on_one_spot(count):
    sheet = scattered(count, lambda index: ("12", 50 * (index % 2), 12 * (index % 3)))
    for _ in range(count):
        sheet.shape(FILL, 0, 0, 90, 40)
    return sheet


@shape
def stairs(count):
    return scattered(count, lambda index: ("12", 3 * index + 60 * (index % 2), 12 * (index // 2)))


@shape
def rules_of_all_lengths(count):
    sheet = cells(count, 4)
    for index in range(count // 40):
        sheet.shape(LINE, 0, 28 * index, 200 + 5 * (index % 99), 28 * index)
    return sheet


@shape
def small_tables(count):
    sheet = scattered(
        count,
        lambda index: (("Ab", "99999")[index % 2], 60 * (index % 2), 12 * (index // 2) + 60 * (index // 6)),
    )
    for index in range(count):
        sheet.shape(DRAWING, -50, index, -40, index + 9)
    return sheet


@shape
def typed_rules(count):
    sheet = Sheet()
    for index in range(count // 40):
        cells(40, 4, sheet, top=200 * index).put("-" * 36, 4, 200 * index + 152)
    return sheet


@shape
def grids_side_by_side(count):
    sheet = Sheet()
    for index in range(count // 200):
        ruled(cells(200, 2, sheet, 130 * index), 100, 2, 130 * index)
    sheet.page.shapes = [rule for rule in sheet.page.shapes if rule.top in (0, 14) or rule.top == 1400]
    return sheet


@shape
def empty_grid(count):
    side = count // 40
    return ruled(cells(side, side), side, side)


@shape
def nested_frames(count):
    sheet = scattered(count, lambda index: ("word", 30 * (index % 50), 12 * (index // 50)))
    for index in range(1, count // 100):
        left, right, top, bottom = -9 * index, 1500 + 9 * index, -40 * index, count + 40 * index
        for y in (top, top + 8, top + 16, bottom - 8, bottom):
            sheet.shape(LINE, left, y, left + 4 if top < y < bottom else right, y)
            sheet.shape(LINE, left - 4, y, left + 2, y)
        sheet.shape(LINE, left, top, left, bottom).shape(LINE, right, top, right, bottom)
    return sheet


@shape
def wide_row_over_short_ones(count):
    return cells(count // 2, 2, cells(count // 2, count // 2), top=14)


@shape
def wide_grid_over_short_rows(count):
    side = count // 40
    sheet = cells(count, 2, cells(3 * side, side), top=42)
    for y in (0, 14, 42):
        sheet.shape(LINE, 0, y, 50 * side, y)
    return sheet


@shape
def headings_over_columns(count):
    columns = count // 40 * 2
    sheet = Sheet()
    for index in range(columns // 2):
        sheet.put("Group heading", 100 * index + 60, 10)
        sheet.shape(LINE, 100 * index + 54, 14, 100 * index + 140, 14)
    return cells(20 * (columns + 1), columns + 1, sheet, top=16)


@shape
def signs_after_a_figure(count):
    sheet = cells(12, 3)
    for index in range(count):
        sheet.put("%", 122 + 12 * index, 52)
    return sheet


@shape
def forms(count):
    sheet = Sheet()
    for index in range(count // 6):
        y, number = 14 * index + 200 * (index // 3), str(index % 90 + 1)
        sheet.put(number, 50, y), sheet.put("Wages and tips", 80, y), sheet.put(number, 400, y)
        if index % 3 == 2:
            cells(6, 2, sheet, top=y + 60)
    for run in sheet.page.runs.copy():
        if run.left == 400:
            sheet.put("1,000", 450, run.baseline, flags=FIELD)
    return sheet


@shape
def tagged_cells(count):
    sheet = cells(count, 4)
    table = Tag("Table")
    rows = [Tag("TR", table) for _ in range(count // 4)]
    for index, run in enumerate(sheet.page.runs):
        run.tag = Tag("TD", rows[index // 4], index)
    return sheet


@shape
def table_over_all_pages(count):
    return [ruled(cells(20, 4, Sheet(page + 1), top=300), 5, 4, top=300) for page in range(count // 20)]


@shape
def row_over_all_pages(count):
    sheets = []
    for page in range(count // 20):
        sheet = ruled(cells(2, 2, Sheet(page + 1), top=300), 1, 2, top=300)
        ruled(sheet, 0, 2, top=560)
        for x in (0, 50, 100):
            sheet.shape(LINE, x, 314, x, 560)
        if page == 0:
            sheet.put("Label", 4, 324)
        for row in range(20):
            sheet.put("a b c of", 54, 324 + 12 * row)
        sheets.append(sheet)
    return sheets


# Lines and their order


@shape
def columns_of_prose(count):
    return scattered(count, lambda index: (PROSE, 250 * (index % 50), 12 * (index // 50)))


@shape
def thousands_of_columns(count):
    sheet = scattered(
        count, lambda index: (PROSE, 250 * (index // 8), 12 * (index % 8) + 40 * (index % 8 // 4))
    )
    sheet.page.runs[:] = [
        sheet.page.runs[index ^ 2 if index % 8 in (1, 3) else index] for index in range(count)
    ]
    for index in range(count // 8):
        sheet.shape(LINE, 250 * index, 60, 250 * index + 0.01, 60)
    return sheet


@shape
def one_paragraph(count):
    return scattered(count, lambda index: (PROSE + "-", 50, 12 * index))


@shape
def one_line(count):
    return scattered(count, lambda index: ("word", 25 * index, 100))


@shape
def one_run(count):
    return scattered(1, lambda _: (" ".join([PROSE] * count), 50, 100))


@shape
def one_line_from_the_right(count):
    sheet = Sheet()
    for index in range(count):
        sheet.put("(אבג) 12", 45 * index, 100, face=(BOLD, MONO)[index % 2], flags=RIGHT_TO_LEFT)
    return sheet


@shape
def overlapping_blocks(count):
    return scattered(count, lambda index: (PROSE, 37 * index % 500, 53 * index % 700, 5 + index % 7))


@shape
def slanted_words(count):
    sheet = scattered(count, lambda index: ("word", 37 * index % 500, 53 * index % 700))
    for run in sheet.page.runs:
        run.flags = OBLIQUE
    return sheet


@shape
def underlined_words_in_a_row(count):
    sheet = Sheet()
    for index in range(count // 4):
        sheet.put("A heading", 250 * index, 100, 14), sheet.put(PROSE, 250 * index, 120)
        sheet.put(PROSE, 250 * index, 132), sheet.shape(LINE, 250 * index, 102, 250 * index + 63, 102)
    return sheet


@shape
def long_number_over_numbered_lines(count):
    sheet = scattered(1, lambda _: ("1" * 10 * count + " a", 50, 0))
    for index in range(1, count):
        sheet.put(f"{index % 9}.{'1' * (index % 2)} {PROSE}", 50, 12 * index)
    return sheet


@shape
def one_formula(count):
    sheet = Sheet().line(PROSE)
    for index in range(count // 3):
        sheet.put("x=y", 100 + 20 * index, 195, face=MATH), sheet.put("z", 100 + 20 * index, 207, face=MATH)
        sheet.shape(LINE, 100 + 20 * index, 198, 115 + 20 * index, 198)
    return sheet


@shape
def form_fields(count):
    sheet = scattered(count // 2, lambda index: ("Label:", 100 * (index % 500), 14 * (index // 500)))
    for run in sheet.page.runs.copy():
        sheet.put("value", run.left + 40, run.baseline, flags=FIELD)
    return sheet


@shape
def pictures_with_labels(count):
    sheet = scattered(count // 2, lambda index: ("label", 40 * (index % 50), 40 * (index // 50) + 20))
    for run in sheet.page.runs:
        sheet.picture(run.left, run.baseline - 20, run.left + 30, run.baseline + 10)
    return sheet


@shape
def tiles_of_one_figure(count):
    sheet, figure = Sheet(), Tag("Figure")
    figure.alt = "tile " * (count // 10)
    for index in range(count):
        sheet.picture(
            30 * (index % 50), 30 * (index // 50), 30 * (index % 50 + 1), 30 * (index // 50 + 1)
        ).tag = figure
    return sheet


@shape
def drawings(count):
    sheet = Sheet().line(PROSE)
    for index in range(count):
        x, y = 60 * (index // 3 % 50), 60 * (index // 150)
        sheet.shape(DRAWING, x, y, x + 45, y + 45)
    return sheet


# The whole document


@shape
def list_levels(count):
    return scattered(count, lambda index: ("• an item", 50 + 15 * index, 12 * index))


@shape
def headings_of_all_sizes(count):
    sheet = Sheet()
    for index in range(count // 2):
        sheet.heading(f"Heading {index}", 12 + index % 1000 / 20).line(PROSE)
    return sheet


@shape
def footnotes(count):
    sheet = Sheet(height=12 * count)
    for index in range(count // 2):
        sheet.put(PROSE + f" words.{index % 999 + 1} and" * (index % 7 == 0), 50, 12 * index)
    for index in range(count // 2):
        sheet.put(f"{index % 999 + 1} A note.", 50, 6 * count + 12 * index, 8)
    return sheet


@shape
def endnotes(count):
    text, notes = Sheet(1).at(300), Sheet(2).at(300).heading("Notes")
    for index in range(count // 3):
        text.line(PROSE + ".").put(str(index % 99 + 1), 260, text.y - 16, 7)
        notes.paragraph(f"{index % 99 + 1}. A note.")
    return [text, notes]


@shape
def struck_quotations(count):
    sheet = Sheet()
    for _ in range(count // 6):
        sheet.line(f"{PROSE} {PROSE}").line(PROSE + ":").skip(8).shape(
            LINE, 80, sheet.y - 3, 130, sheet.y - 3
        )
        sheet.line(PROSE, left=80, size=9).line(PROSE + ".", left=80, size=9).skip(8)
    return sheet


@shape
def paragraph_over_all_pages(count):
    sheets = [Sheet(page + 1) for page in range(count // 10)]
    for sheet in sheets:
        sheet.put("The running header", 50, 30), sheet.put(str(sheet.page.number), 300, 780)
        for _ in range(8):
            sheet.line(PROSE + " and bro-")
    return sheets


@shape
def list_over_all_pages(count):
    sheets = [Sheet(page + 1) for page in range(count // 10)]
    for sheet in sheets:
        for index in range(10):
            sheet.line(f"• {PROSE}", left=50 + 15 * (index % 3))
    return sheets


@shape
def listing_over_all_pages(count):
    sheets = [Sheet(page + 1).at(300) for page in range(count // 10)]
    for sheet in sheets:
        for index in range(10):
            sheet.line("x[i] = f(y);", left=50 + 10 * (index % 3), face=MONO)
    return sheets
