from itertools import count

from support.tables import drawn, found, grid_of, numbered, rows_of, run_at, spans_of

from unpress.model.page import ARTIFACT, FIELD, Tag


def tagged(picture, rows):
    """`rows` has a word for each run: its role, with its column span after a colon, or "+" to stay in the cell."""
    page = drawn(picture)
    order = count()
    table = Tag("Table", None, next(order))
    runs = iter(page.runs)
    for roles in rows:
        row = Tag("TR", table, next(order))
        for word in roles.split():
            if word != "+":
                role, _, span = word.partition(":")
                cell = Tag(role, row, next(order))
                cell.col_span = int(span or 1)
            next(runs).tag = Tag("P", cell, next(order))
    return page


def test_tags_give_cells_that_alignment_would_not():
    page = tagged("Name   Given  name\nByron      Ada", ["TH TH +", "TD TD"])
    assert rows_of(page) == ["Name|Given name", "Byron|Ada"]


def test_tags_give_spans_and_headers():
    grid = grid_of(tagged("Fleet\nShips   12\nBoats   40", ["TH:2", "TH TD", "TH TD"]))
    assert spans_of(grid) == {(0, 0): (1, 2)}
    assert grid.header_rows == 1
    assert grid.cells[1, 0].header


def test_a_cell_without_text_does_not_shift_the_next():
    page = tagged("Day    In    Out\nMon          7\nTue    5     2", ["TH TH TH", "TD TD", "TD TD TD"])
    assert rows_of(page)[1] == "Mon||7"


def test_a_tagged_table_of_one_column_stays_text():
    assert found(tagged("First\nSecond", ["TD", "TD"])) == ([], ["First", "Second"])


def test_a_huge_span_stays_inside_the_grid():
    grid = grid_of(tagged("Fleet\nShips   12\nBoats   40", ["TH:2000000000", "TD TD", "TD TD"]))
    assert spans_of(grid) == {(0, 0): (1, 2)}


def test_a_title_and_a_note_tagged_as_rows_are_left_out():
    page = tagged("Fleet\nShips   12\nBoats   40\nNote: rounded", ["TD", "TD TD", "TD TD", "TD"])
    (grid,), rest = found(page)
    assert (len(grid.rows), rest) == (2, ["Fleet", "Note: rounded"])


def test_tags_that_put_two_columns_in_one_give_way_to_the_page():
    picture = """
                  Debit     Credit
        Rent        500
        Fees                    80
        Wages       900
    """
    assert rows_of(tagged(picture, ["TH TH", "TD TD", "TD TD", "TD TD"]))[1:3] == ["Rent|500|", "Fees||80"]


def test_a_repeated_header_that_is_an_artifact_stays_with_its_table():
    page = tagged("Ships    12\nBoats    40\nRafts     7", ["TD TD"] * 3)
    header = [run_at("Kind", 50, 47), run_at("Count", 80, 47)]
    for run in header:
        run.flags = ARTIFACT
    page.runs[:0] = header
    assert rows_of(numbered(page)) == ["Kind|Count", "Ships|12", "Boats|40", "Rafts|7"]


def test_the_values_of_fields_stay_in_a_tagged_table():
    page = tagged(
        "Day    Port     Calls\nMon    Cebu\nTue    Davao\nWed    Subic", ["TH TH TH", *["TD TD"] * 3]
    )
    for row, calls in enumerate("574"):
        page.runs.append(run_at(calls, 130.0, page.runs[3 + 2 * row].baseline))
        page.runs[-1].flags |= FIELD
    assert rows_of(numbered(page))[1:] == ["Mon|Cebu|5", "Tue|Davao|7", "Wed|Subic|4"]
