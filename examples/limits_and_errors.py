"""What an upload handler does: tight limits, one error type, and warnings that say what is missing."""

from pathlib import Path

import unpress

LIMITS = unpress.Limits(max_input_size=20_000, timeout=10)


def handle(name: str, upload: bytes) -> None:
    try:
        document = unpress.convert(upload, file_name=name, limits=LIMITS)
    except unpress.LimitError as error:
        print(f"{name} is past {error.limit}")
    except unpress.UnpressError as error:
        print(f"[{error.code}] {error}")
    else:
        for warning in document.warnings:
            print(f"{name}: [{warning.code}] {warning} (content lost: {warning.lost})")


handle("sample.pdf", Path(__file__).with_name("sample.pdf").read_bytes())
handle("big.txt", b"word " * 10_000)
handle("program.bin", bytes(range(256)))
