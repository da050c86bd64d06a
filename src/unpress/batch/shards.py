"""Files of JSON Lines or Parquet with a row for each document.

docs/batches.md gives the format, which later releases must go on reading.
"""

import hashlib
import json
import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import fields
from itertools import chain
from typing import IO, Any, Final

from unpress.batch.folders import Folder
from unpress.model.content import Stats

Row = dict[str, Any]

ROW_VERSION: Final = 1
SHARD_NAME: Final = re.compile(r"part-[0-9a-f]{20}\.(jsonl|parquet)")
CHARACTERS_PER_ROW_GROUP: Final = 8_000_000


def shard_name(names: Iterable[str], kind: str) -> str:
    """From the inputs that were meant for it, so that any worker and any retry agree."""
    digest = hashlib.sha256(b"\0".join(map(os.fsencode, names))).hexdigest()
    return f"part-{digest[:20]}.{kind}"


def row_name(name: str) -> str:
    """Parquet holds only valid UTF-8."""
    return name.encode("utf-8", "backslashreplace").decode()


def write_shard(folder: Folder, name: str, rows: Iterator[Row]) -> bool:
    """Write the rows as they come. With no rows there is no shard, and the answer is False."""
    first = next(rows, None)
    if first is not None:
        with folder.writing(name) as file:
            (_write_parquet if name.endswith(".parquet") else _write_lines)(file, chain([first], rows))
    return first is not None


def keep_rows(folder: Folder, name: str, may_stay: Callable[[str], bool]) -> None:
    """Write a shard again with only the rows of the names that may stay, or remove it if there are none."""
    if not write_shard(folder, name, (row for row in _read(folder, name) if may_stay(row["name"]))):
        folder.remove(name)


def _read(folder: Folder, name: str) -> Iterator[Row]:
    with folder.reading(name) as file:
        if not name.endswith(".parquet"):
            yield from map(json.loads, file)
            return
        import pyarrow.parquet

        table = pyarrow.parquet.ParquetFile(file)
        for group in range(table.num_row_groups):
            yield from table.read_row_group(group).to_pylist()


def _write_lines(file: IO[bytes], rows: Iterable[Row]) -> None:
    for row in rows:
        file.write(json.dumps(row, ensure_ascii=False).encode("utf-8", "replace") + b"\n")


def _write_parquet(file: IO[bytes], rows: Iterable[Row]) -> None:
    import pyarrow.parquet

    schema = _schema()
    with pyarrow.parquet.ParquetWriter(file, schema, compression="zstd") as writer:
        for group in _row_groups(rows):
            writer.write_table(pyarrow.Table.from_pylist(group, schema))


def _row_groups(rows: Iterable[Row]) -> Iterator[list[Row]]:
    group: list[Row] = []
    size = 0
    for row in rows:
        group.append(row)
        size += len(row["content"])
        if size >= CHARACTERS_PER_ROW_GROUP:
            yield group
            group, size = [], 0
    if group:
        yield group


def _schema() -> Any:
    import pyarrow

    text, number = pyarrow.string(), pyarrow.int64()
    warning = {"code": text, "detail": text, "lost": pyarrow.bool_()}
    place = {"page": number, "slide": number, "sheet": text, "part": text}
    return pyarrow.schema(
        {
            "version": number,
            "name": text,
            "source": text,
            "format": text,
            "title": text,
            "content": text,
            "content_format": text,
            "metadata": pyarrow.map_(text, text),
            "stats": pyarrow.struct({declared.name: number for declared in fields(Stats)}),
            "warnings": pyarrow.list_(pyarrow.struct(warning | place)),
        }
    )
