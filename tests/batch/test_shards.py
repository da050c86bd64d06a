import json
import os
from pathlib import Path

import pyarrow.parquet
import pytest
from support.batch import command, make_tree, records

FILES = {f"{number}.txt": f"text {number}" for number in range(5)}


@pytest.fixture(params=["jsonl", "parquet"])
def kind(request):
    return request.param


def run(kind, *words):
    return command("in", "-o", "out", "--shards", kind, "--shard-size", 2, "--workers", 1, *words)


def rows(path):
    if path.suffix == ".parquet":
        return pyarrow.parquet.read_table(path).to_pylist()
    return list(map(json.loads, path.read_bytes().splitlines()))


def contents():
    return sorted(row["content"].strip() for path in Path("out").glob("part-*") for row in rows(path))


def test_each_converted_document_is_one_row_and_its_record_names_the_shard(kind, faulty_workers):
    make_tree("in", {**FILES, "1.txt": "!crash", "2.txt": "!warn"})
    assert run(kind) == 1
    assert contents() == ["!warn", "text 0", "text 3", "text 4"]
    warned, _ = rows(Path("out", records("out")["2.txt"]["output"]))
    assert (warned["version"], warned["name"], warned["format"]) == (1, "2.txt", "text")
    assert (warned["stats"]["paragraphs"], warned["warnings"][0]["page"]) == (1, 2)


def test_a_changed_file_replaces_its_row_and_its_neighbour_is_not_converted_again(kind, capsys):
    make_tree("in", FILES)
    run(kind)
    make_tree("in", {"0.txt": "changed", "00.txt": "added"})
    run(kind)
    assert contents() == ["added", "changed", "text 1", "text 2", "text 3", "text 4"]
    assert "2 converted, 4 unchanged" in capsys.readouterr().err


def test_shards_without_records_lose_only_the_rows_that_are_written_again():
    make_tree("in", FILES)
    run("jsonl")
    os.remove("out/_unpress.jsonl")
    os.remove("in/0.txt")
    run("jsonl", "--shard-size", 3)
    assert contents() == sorted(FILES.values())


def test_the_folder_opens_as_one_parquet_data_set():
    make_tree("in", FILES)
    run("parquet", "-f", "text")
    assert pyarrow.parquet.read_table("out")["content_format"].to_pylist() == ["text"] * 5
