from support.tables import drawn, found, grid_of, numbered, rows_of, run_at, shape, spans_of

from unpress.model.page import FILL, LINE, OBLIQUE, RIGHT_TO_LEFT, SPACE_AFTER, UPWARD, Page, Typeface

GRID = """
    +--------+-------+
    | Port   | Calls |
    +--------+-------+
    | Manila | 2454  |
    +--------+-------+
    | Cebu   | 1138  |
    +--------+-------+
"""
GRID_ROWS = ["Port|Calls", "Manila|2454", "Cebu|1138"]
SCORES = """
----------------------
Model       Score
----------------------
Small       73.7
Large       78.2
----------------------
"""


def test_a_grid_gives_its_cells_and_a_header():
    assert rows_of(GRID) == GRID_ROWS
    assert grid_of(GRID).header_rows == 1


def test_a_cell_has_the_box_between_its_rules():
    assert grid_of(GRID).cells[1, 0].bbox[1:] == (68.0, 97.5, 84.0)


def test_doubled_rules_add_no_rows_or_columns():
    page = drawn(GRID)
    page.shapes += [shape(LINE, s.left + 2, s.top + 2, s.right + 2, s.bottom + 2) for s in page.shapes]
    assert rows_of(page) == GRID_ROWS


def test_dashed_rules_are_made_whole():
    page = drawn(GRID)
    levels = [s for s in page.shapes if s.right - s.left > 10]
    page.shapes = [s for s in page.shapes if s not in levels]
    page.shapes += [shape(LINE, x, s.top, x + 2, s.bottom) for s in levels for x in range(52, 138, 4)]
    assert rows_of(page) == GRID_ROWS


def test_shaded_cells_need_no_rules():
    page = Page(1, 612.0, 792.0)
    for row, texts in enumerate([("Term", "Meaning"), ("Tuition", "The cost"), ("Board", "Meals")]):
        for column, text in enumerate(texts):
            left, top = 50 + 101 * column, 50 + 31 * row
            page.shapes.append(shape(FILL, left, top, left + 100, top + 30, color=0xCCDDEE))
            page.runs.append(run_at(text, left + 4 + 9 * row, top + 18))
    assert rows_of(numbered(page)) == ["Term|Meaning", "Tuition|The cost", "Board|Meals"]


def test_missing_rules_merge_cells():
    grid = grid_of("""
        +--------+---------------+
        | Group  | Students      |
        |        +-------+-------+
        |        | Male  | Other |
        +--------+-------+-------+
        | Arts   | 38    | 672   |
        |        +-------+-------+
        |        | 58    | 113   |
        +--------+-------+-------+
    """)
    assert spans_of(grid) == {(0, 0): (2, 1), (0, 1): (1, 2), (2, 0): (2, 1)}
    assert grid.header_rows == 2


def test_the_lines_of_a_ruled_cell_stay_together():
    assert rows_of("""
        +----------+-------------+
        | Reagents | Supplies    |
        +----------+-------------+
        | Buffer   | Tube rack   |
        | Water    | Pipette     |
        +----------+-------------+
        | Stain    | Marker      |
        +----------+-------------+
    """) == ["Reagents|Supplies", "Buffer Water|Tube rack Pipette", "Stain|Marker"]


def test_numbers_under_numbers_are_rows_without_a_rule_between_them():
    assert rows_of("""
        +---------+------+
        | Country | Fund |
        +---------+------+
        | Malta   | 0.28 |
        | Poland  | 22   |
        | Cyprus  | 0.21 |
        +---------+------+
    """) == ["Country|Fund", "Malta|0.28", "Poland|22", "Cyprus|0.21"]


def test_a_run_is_cut_where_a_rule_passes_between_its_words():
    page = drawn(GRID)
    page.runs[2:4] = [run_at("Manilas 2454", 60, page.runs[2].baseline)]
    assert rows_of(page)[1] == "Manilas|2454"


def test_the_blank_rows_of_a_worksheet_are_kept():
    assert rows_of("""
        +-------+------+
        | Trial | Mass |
        +-------+------+
        |       |      |
        +-------+------+
        |       |      |
        +-------+------+
    """) == ["Trial|Mass", "|", "|"]


def test_a_caption_and_notes_inside_the_frame_are_left_out():
    (grid,), rest = found(
        drawn("""
        +------------------+
        | Table 4: Ports   |
        +--------+---------+
        | Port   | Calls   |
        +--------+---------+
        | Manila | 2454    |
        +--------+---------+
        | Source: Customs  |
        +------------------+
    """)
    )
    assert grid.rows == [["Port", "Calls"], ["Manila", "2454"]]
    assert rest == ["Table 4: Ports", "Source: Customs"]


def test_short_rules_show_which_columns_a_heading_covers():
    grid = grid_of("""
        ----------------------------------------------
                      Public               Private
               ---------------------    --------------
        Year   Low     Mid      High    Low       High
        ----------------------------------------------
        1996   5,150   3,740   1,400    4,560    3,270
        1997   5,200   3,780   1,420    4,610    3,300
        ----------------------------------------------
    """)
    assert spans_of(grid) == {(0, 0): (2, 1), (0, 1): (1, 3), (0, 4): (1, 2)}
    assert grid.rows[:2] == [
        ["Year", "Public", "", "", "Private", ""],
        ["", "Low", "Mid", "High", "Low", "High"],
    ]


def test_a_caption_parts_two_tables_of_one_width():
    grids, rest = found(drawn(f"{SCORES}Table 2: More scores{SCORES}"))
    assert [len(grid.rows) for grid in grids] == [3, 3]
    assert rest == ["Table 2: More scores"]


def test_tables_side_by_side_stay_apart():
    grids, _ = found(
        drawn("""
        ----------------------    ----------------------
        Model            Score    City             Calls
        ----------------------    ----------------------
        Small             73.7    Cebu              1138
        Large             78.2    Davao              750
        ----------------------    ----------------------
    """)
    )
    assert [grid.rows[1] for grid in grids] == [["Small", "73.7"], ["Cebu", "1138"]]


def test_a_striped_table_has_its_unshaded_first_and_last_rows():
    assert rows_of("""
        Item          Price
        Kite          20.00   #
        Flyer         40.00
        Glider        15.00   #
        Gift           0.00
    """) == ["Item|Price", "Kite|20.00", "Flyer|40.00", "Glider|15.00", "Gift|0.00"]


def test_boxed_lines_are_a_table_of_one_column():
    rule = "+-----------+"
    lines = [rule, *(f"| {word:10}|\n{rule}" for word in ["Skill", "Reading", "Writing", "Counting"])]
    assert rows_of("\n".join(lines)) == ["Skill", "Reading", "Writing", "Counting"]


def test_a_right_to_left_table_starts_with_its_rightmost_column():
    page = drawn(GRID)
    for run, word in zip(page.runs, ["א", "ב", "ג", None, "ד", None]):
        if word:
            run.text, run.flags = word, RIGHT_TO_LEFT
    assert rows_of(page) == ["ב|א", "2454|ג", "1138|ד"]


def test_a_turned_heading_is_a_cell_and_leaves_its_own_frame():
    page = drawn(GRID)
    del page.runs[1]
    heading = run_at("No", page.height - 65, 115)
    stamp = run_at("Draft", page.height - 400, 20)
    heading.turn = stamp.turn = UPWARD
    others = [[heading, stamp]]
    (grid,), rest = found(page, others)
    assert grid.rows[0] == ["Port", "No"]
    assert (rest, others) == ([], [[stamp]])


def test_a_label_beside_the_middle_of_a_ruled_group_spans_its_rows():
    grid = grid_of("""
        ----------------------------
        Dataset    Method     Score
        ----------------------------
                   Base        83.5
        Maths      Voting      84.0
                   Ours        84.6
        ----------------------------
    """)
    assert spans_of(grid) == {(1, 0): (3, 1)}


def test_a_title_between_numbers_and_headings_parts_two_tables():
    grids, rest = found(drawn(f"{SCORES}More{SCORES}"))
    assert ([len(grid.rows) for grid in grids], rest) == ([3, 3], ["More"])


def test_text_that_runs_over_a_rule_does_not_take_the_next_cell():
    page = drawn("""
        +------------+--------------+
        | Command    | Meaning      |
        +------------+--------------+
        | ssh -v host| Say more     |
        +------------+--------------+
        | ssh -q     | Say less     |
        +------------+--------------+
    """)
    page.runs[2:4] = [
        run_at("ssh -v host", 64.0, page.runs[2].baseline),
        run_at("Say more", 123.5, page.runs[2].baseline),
    ]
    assert grid_of(numbered(page)).rows[1] == ["ssh -v host", "Say more"]


def test_one_row_is_a_table_only_under_a_ruled_header():
    def tables(*lines):
        page = drawn("\n".join(lines))
        for run in page.runs[:2]:
            run.face = Typeface("Bold", bold=True)
        return [grid.rows for grid in found(page)[0]]

    header, row = "Directory     Description", "opt           Settings for extras"
    assert tables(header, "-" * 34, "~", row) == [
        [["Directory", "Description"], ["opt", "Settings for extras"]]
    ]
    assert tables(header, "~", "~", row) == []


def test_a_running_header_with_a_rule_is_no_header_of_the_table_under_it():
    page = drawn("\n".join(["Review      Page 7", "-" * 22, "~", "~", "~", SCORES.strip()]))
    grids, rest = found(page)
    assert [grid.rows for grid in grids] == [[["Model", "Score"], ["Small", "73.7"], ["Large", "78.2"]]]
    assert rest == ["Review", "Page 7"]


def test_the_text_above_and_below_a_table_is_no_second_table_around_it():
    page = drawn("""
        Year            Form     Office
        Name            Code     Number
        +--------+-------+
        | Port   | Calls |
        +--------+-------+
        | Manila | 2454  |
        +--------+-------+
        Town            Zip      County
    """)
    page.shapes += [shape(LINE, 40, y, 220, y) for y in (48, 62, 124)]
    assert [grid.rows for grid in found(page)[0]] == [[["Port", "Calls"], ["Manila", "2454"]]]


def test_a_cell_is_read_by_rows_whatever_the_order_of_its_runs():
    page = drawn("""
        +------------+-------+
        | Cause      | Days  |
        +------------+-------+
        | Late ship- | 4     |
        | ment       |       |
        +------------+-------+
        | Storm      | 2     |
        +------------+-------+
    """)
    page.runs.reverse()
    assert rows_of(numbered(page))[1] == "Late shipment|4"


def test_the_space_between_two_tables_of_one_width_is_no_row():
    grids, _ = found(drawn(SCORES + "\n\n" + SCORES.lstrip("\n")))
    assert [len(grid.rows) for grid in grids] == [3, 3]


def test_a_title_that_is_centred_between_rules_spans_the_table():
    grid = grid_of("""
        ----------------------------
        Model       Size       Score
        ----------------------------
                  Old runs
        ----------------------------
        Small        1.2        73.7
        Large        8.5        78.2
        ----------------------------
    """)
    assert spans_of(grid) == {(1, 0): (1, 3)}


def test_headings_just_above_a_closed_frame_are_its_header():
    assert (
        rows_of("""
          Port     Calls
        +--------+-------+
        | Manila | 2454  |
        +--------+-------+
        | Cebu   | 1138  |
        +--------+-------+
    """)
        == GRID_ROWS
    )


def test_a_ruled_header_belongs_to_the_rows_that_start_well_below_it():
    assert rows_of("""
        ----------------------------
        Port        Calls       Tons
        ----------------------------


        Manila      2,454      6,125
        Cebu        1,138      9,500
        Davao         750        655
    """)[:2] == ["Port|Calls|Tons", "Manila|2,454|6,125"]


def test_labels_and_values_above_a_table_are_not_its_first_row():
    grids, _ = found(
        drawn("""
        ----------------------------
        Due:        In June
        Account:    Birch
        Project:    Docks

        ----------------------------
        Port        Calls       Tons
        ----------------------------
        Manila      2,454      6,125
        Cebu        1,138      9,500
        ----------------------------
    """)
    )
    assert [grid.rows[0] for grid in grids] == [["Due:", "In June"], ["Port", "Calls", "Tons"]]


def test_copies_of_a_slanted_watermark_stay_out_of_the_cells():
    page = drawn(GRID)
    stamps = [run_at("DRAFT", left, 80) for left in (55, 80, 105)]
    for stamp in stamps:
        stamp.flags = OBLIQUE
    (grid,), _ = found(page, [stamps])
    assert ["|".join(row) for row in grid.rows] == GRID_ROWS
    assert len(stamps) == 3


def test_the_blank_columns_of_a_form_stay():
    rule = "+----+--------------------+------+----------+"
    rows = [f"| {n}  | {text:19}|      |          |" for n, text in enumerate(["Ropes", "Sails", "Pumps"], 1)]
    assert rows_of(f"\n{rule}\n".join(["", *rows, ""])) == ["1|Ropes||", "2|Sails||", "3|Pumps||"]


def test_brackets_under_a_heading_make_no_columns():
    assert rows_of("""
        +------------+------------+
        |  Current   |   Length   |
        |  (     )   |  (     )   |
        +------------+------------+
        |            |            |
        +------------+------------+
        |            |            |
        +------------+------------+
    """) == ["Current ( )|Length ( )", "|", "|"]


def test_headings_above_the_last_columns_of_a_frame_are_its_header():
    rule = "+-----+--------------+-------+-------+"
    rows = ["| A.1 | Buying       |  yes  |       |", "| A.2 | Storing      |       |  no   |"]
    picture = "                        Yes     No" + f"\n{rule}\n".join(["", *rows, ""])
    assert rows_of(picture)[0] == "||Yes|No"


def test_a_title_with_spaced_letters_above_a_frame_is_no_header():
    rule = "+--------+---------------------------+"
    rows = [f"| {name:7}|                           |" for name in ("Name", "Port", "Flag", "Crew")]
    assert rows_of("               S   H   I   P" + f"\n{rule}\n".join(["", *rows, ""]))[0] == "Name|"


def narrow_cells(amount, rest, draws_spaces=True):
    rule = "+-------------+--------+"
    rows = ["|Port         |Fees    |", "|Manila and   |1,250   |\n|Cebu         |        |"]
    rows += [f"|Davao        |{amount:8}|\n|             |{rest:8}|", "|Subic        |3,500   |"]
    page = drawn(f"\n{rule}\n".join(["", *rows, ""]))
    for run in page.runs:
        run.flags |= SPACE_AFTER if draws_spaces and run.text == "Manila and" else 0
    return rows_of(page)[2]


def test_a_number_that_is_too_long_for_its_cell_is_one_number():
    assert narrow_cells("1,169,92", "3") == "Davao|1,169,923"


def test_two_numbers_in_a_cell_stay_apart_if_the_first_had_room_or_no_space_is_ever_drawn():
    assert narrow_cells("169,92", "3") == "Davao|169,92 3"
    assert narrow_cells("1,169,92", "3", draws_spaces=False) == "Davao|1,169,92 3"


def test_a_cell_keeps_the_hyphen_of_a_compound_that_its_page_has():
    rule = "+--------+-----------------+"
    rows = ["| Port   | Ships           |", "| Cebu   | Only the ocean- |\n|        | going ones      |"]
    rows.append("| Davao  | No ocean-going  |")
    assert rows_of(f"\n{rule}\n".join(["", *rows, ""]))[1] == "Cebu|Only the ocean-going ones"


def test_a_lone_total_between_the_last_two_rules_is_a_row():
    invoice = """
        ------------------------------
        Item        Count       Amount
        ------------------------------
        Rope        2           345.00
        Sail        1           500.00
        ------------------------------
        ~
                                845.00
        ~
        ~
        ------------------------------
    """
    assert rows_of(invoice)[-1] == "||845.00"
