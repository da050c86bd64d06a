"""Checks the chunks of every document in a folder: none is over its budget, and no text is lost or out of order.

Chunks and the whole Markdown are both rendered by markdown-it-py, and their letters and digits compared. With
`--tokenizer NAME` (`pip install "tokenizers>=1"`), the default estimate is also compared with that model's count.
"""

import argparse
import re
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

import unpress

# Without the rule for lists, an item's number counts as text.
GFM = (
    MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"]).disable(["list", "code"])
)


def characters(markdown: str) -> str:
    return re.sub(r"[\W_]+", "", LexborHTMLParser(GFM.render(markdown)).text())


def fault_of(document: unpress.Document, chunks: list[unpress.Chunk], max_tokens: int) -> str:
    """Chunks may add to the text, as a repeated header does, so it must be a subsequence of theirs."""
    if any(chunk.tokens > max_tokens for chunk in chunks):
        return "a chunk is over its budget"
    expected = characters(document.markdown)
    found = iter("".join(characters(chunk.text) for chunk in chunks))
    for index, character in enumerate(expected):
        if character not in found:
            return f"text is lost at or before {expected[index : index + 40]!r}"
    return ""


def load_tokenizer(name: str) -> Callable[[str], int]:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_pretrained(name).compile()
    return lambda text: len(tokenizer.encode(text, add_special_tokens=False, padding=None, truncation=None))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--max-tokens", type=int, default=512)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take only every Nth file")
    parser.add_argument("--tokenizer", action="append", default=[], metavar="NAME", help="on Hugging Face")
    arguments = parser.parse_args()
    counters = {name: load_tokenizer(name) for name in arguments.tokenizer}
    counts: dict[str, list[tuple[int, int]]] = {name: [] for name in counters}
    documents = total = faults = 0
    seconds = 0.0
    for path in sorted(filter(Path.is_file, arguments.folder.rglob("*")))[:: arguments.every]:
        try:
            document = unpress.convert(path, ocr="off")
        except unpress.UnpressError:
            continue
        start = time.process_time()
        chunks = document.chunks(arguments.max_tokens)
        seconds += time.process_time() - start
        documents, total = documents + 1, total + len(chunks)
        if fault := fault_of(document, chunks, arguments.max_tokens):
            faults += 1
            print(f"{path}: {fault}")
        for name, count in counters.items():
            counts[name] += [(count(chunk.text), chunk.tokens) for chunk in chunks]
    if not total:
        parser.error("no document there has any text")
    print(f"{documents} documents, {total} chunks in {seconds:.1f} s of CPU; {faults} documents with a fault")
    for name, pairs in counts.items():
        ratio = median(real / estimate for real, estimate in pairs)
        over = sum(real > arguments.max_tokens for real, _ in pairs)
        print(
            f"{name}: median {ratio:.2f} of the estimate; {over} chunks over the budget, the largest {max(pairs)[0]}"
        )
    sys.exit(faults > 0)


if __name__ == "__main__":
    main()
