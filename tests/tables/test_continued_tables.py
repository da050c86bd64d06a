from support.tables import drawn, grid_of

from unpress.layout.tables.continuation import join_tables
from unpress.model.blocks import TABLE, Block
from unpress.model.geometry import Location

FIRST = """
    Port       Calls     Tons
    Manila     2,454    6,125
    Cebu       1,138    9,500
"""
MORE = """
    Davao        750    7,807
    Iloilo       212    4,381
    Subic        313      136
"""


def block(picture, number):
    return Block(TABLE, grid=grid_of(drawn(picture, number=number)), locations=[Location(number)])


def test_a_repeated_header_goes_and_each_row_keeps_its_page():
    table = block(FIRST, 1)
    assert join_tables(table, block("    Port       Calls     Tons" + MORE, 2))
    assert [row[0] for row in table.grid.rows] == ["Port", "Manila", "Cebu", "Davao", "Iloilo", "Subic"]
    assert table.grid.row_pages == [1, 1, 1, 2, 2, 2]
    assert [location.page for location in table.locations] == [1, 2]
    assert len(table.grid.cells) == 18


def test_rows_without_a_header_carry_on_under_the_same_columns():
    table = block(FIRST, 1)
    assert join_tables(table, block(MORE, 2))
    assert len(table.grid.rows) == 6


def test_another_header_starts_another_table():
    table = block(FIRST, 1)
    assert not join_tables(table, block("    City       Ships     Crew" + MORE, 2))
    assert len(table.grid.rows) == 3


def test_columns_in_other_places_start_another_table():
    assert not join_tables(block(FIRST, 1), block(MORE.replace("      ", " " * 30), 2))
