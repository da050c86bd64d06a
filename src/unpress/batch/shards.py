"""Files of JSON Lines or Parquet with a row for each document, or for each chunk.

docs/batches.md gives the format, which later releases must go on reading.
"""

import hashlib
import json
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import fields
from itertools import chain
from typing import IO, Any, Final, TypeVar

from unpress.batch.storage.folders import Folder
from unpress.model.content import Stats
from unpress.writers.json import ENCODER

Row = dict[str, Any]
Item = TypeVar("Item")

ROW_VERSION: Final = 1
SHARD_NAME: Final = re.compile(r"part-[0-9a-f]{20}\.(jsonl|parquet)")
CHARACTERS_PER_ROW_GROUP: Final = 8_000_000
MAX_ROWS_PER_GROUP: Final = 10_000


def is_shard(output: str | None) -> bool:
    return output is not None and SHARD_NAME.fullmatch(output) is not None


def in_groups(
    items: Iterable[Item], count: int, size_of: Callable[[Item], int], full_size: int
) -> Iterator[list[Item]]:
    """Consecutive groups. Each ends once it has `count` items, or their sizes add up to `full_size`."""
    group: list[Item] = []
    size = 0
    for item in items:
        group.append(item)
        size += size_of(item)
        if len(group) >= count or size >= full_size:
            yield group
            group, size = [], 0
    if group:
        yield group


def shard_name(names: Iterable[str], kind: str, chunk_rows: bool) -> str:
    """A digest of the names of its inputs, so that any worker and any retry agree on it."""
    digest = hashlib.sha256(b"\0".join(map(os.fsencode, names)) + b"\0\0" * chunk_rows).hexdigest()
    return f"part-{digest[:20]}.{kind}"


def row_name(name: str) -> str:
    """The name as valid UTF-8, which is all that Parquet holds."""
    return name.encode("utf-8", "backslashreplace").decode()


def relabelled(row: Row, name: str, source: str) -> Row:
    """The row of an input that now has this name and source."""
    name, source = row_name(name), row_name(source)
    if row["source"] != source and row.get("content_format") == "chunks":
        lines = row["content"].split("\n")[:-1]
        row = {**row, "content": "".join(chunk_with_source(line, source) for line in lines)}
    return {**row, "name": name, "source": source}


def chunk_with_source(line: str, source: str) -> str:
    return ENCODER.encode({**json.loads(line), "source": row_name(source)}) + "\n"


def write_shard(folder: Folder, name: str, rows: Iterator[Row]) -> int | None:
    """Writes the rows as they come, and returns the shard's size. With no rows it writes nothing."""
    if (first := next(rows, None)) is None:
        return None
    with folder.writing(name) as file:
        if name.endswith(".parquet"):
            _write_parquet(file, chain([first], rows), _schema(chunk_rows="content" not in first))
        else:
            _write_lines(file, chain([first], rows))
        return file.tell()


def read_rows(folder: Folder, name: str) -> Iterator[Row]:
    """All that can be read: a shard that was cut short has its whole lines, or in Parquet no row."""
    with folder.reading(name) as file:
        if not name.endswith(".parquet"):
            for line in file:
                with suppress(ValueError):
                    yield json.loads(line)
            return
        import pyarrow.parquet

        try:
            table = pyarrow.parquet.ParquetFile(file)
        except pyarrow.ArrowInvalid:
            return
        for group in range(table.num_row_groups):
            yield from table.read_row_group(group).to_pylist()


def _write_lines(file: IO[bytes], rows: Iterable[Row]) -> None:
    for row in rows:
        if isinstance(pieces := row.get("content"), Iterator):
            columns = {name: value for name, value in row.items() if name != "content"}
            file.write(_encoded(columns)[:-1] + b', "content": "')
            file.writelines(_encoded(piece)[1:-1] for piece in pieces)
            file.write(b'"}\n')
        else:
            file.write(_encoded(row) + b"\n")


def _encoded(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False).encode("utf-8", "replace")


def _write_parquet(file: IO[bytes], rows: Iterable[Row], schema: Any) -> None:
    import pyarrow.parquet

    with pyarrow.parquet.ParquetWriter(file, schema, compression="zstd") as writer:
        for group in in_groups(rows, MAX_ROWS_PER_GROUP, _text_length, CHARACTERS_PER_ROW_GROUP):
            writer.write_table(pyarrow.Table.from_pylist(group, schema))


def _text_length(row: Row) -> int:
    return len(row["content"] if "content" in row else row["text"])


def _schema(chunk_rows: bool) -> Any:
    import pyarrow

    text, number, list_of, struct = pyarrow.string(), pyarrow.int64(), pyarrow.list_, pyarrow.struct
    place = {"page": number, "slide": number, "sheet": text, "part": text}
    location = place | {"bbox": list_of(pyarrow.float64()), "range": text, "lines": list_of(number)}
    chunk = {
        "id": text,
        "index": number,
        "text": text,
        "text_with_context": text,
        "tokens": number,
        "heading_path": list_of(text),
        "pages": list_of(number),
        "locations": list_of(struct(location)),
        "blocks": list_of(number),
    }
    return pyarrow.schema(
        {
            "version": number,
            "name": text,
            "source": text,
            "format": text,
            "title": text,
            **(chunk if chunk_rows else {"content": text, "content_format": text}),
            "metadata": pyarrow.map_(text, text),
            "stats": struct({declared.name: number for declared in fields(Stats)}),
            "warnings": list_of(struct({"code": text, "detail": text, "lost": pyarrow.bool_()} | place)),
        }
    )
