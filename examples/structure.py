"""A document's counts, blocks and cells, and the box of each word."""

import json
from pathlib import Path

import unpress

document = unpress.convert(Path(__file__).with_name("sample.pdf"), layout=True)
print(document.format, document.stats.pages, "page,", document.stats.tables, "table")

for block in document.blocks:
    place = block.locations[0]
    print(f"{block.type:10} page {place.page} {block.text[:40]!r}")
    if block.grid is not None:
        header, *rows = block.grid.rows
        print([dict(zip(header, row)) for row in rows])

first_span = json.loads(document.to_json())["pages"][0]["spans"][0]
for word in first_span["words"]:
    print(word["text"], word["bbox"], first_span["font"])
