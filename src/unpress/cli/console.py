"""What the command prints: UTF-8 on standard output in any locale, and one-line messages on standard error."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, BinaryIO, NoReturn

from unpress.model.characters import visible
from unpress.model.errors import InputError, OutputError
from unpress.model.warnings import ConversionWarning
from unpress.sources.files import atomic_file, is_same_file

if TYPE_CHECKING:
    from tqdm import tqdm


def standard_input() -> BinaryIO:
    if sys.stdin is None:
        raise InputError("standard input is closed")
    return sys.stdin.buffer


def standard_output() -> BinaryIO:
    if sys.stdout is None:
        raise OutputError("standard output is closed; name a file with -o")
    return sys.stdout.buffer


def report(message: str) -> None:
    print(" ".join(visible(message).splitlines()), file=sys.stderr)


def report_warnings(warnings: Iterable[ConversionWarning]) -> None:
    for warning in warnings:
        report(f"warning[{warning.code}]: {warning}")


def refuse_to_overwrite(source: str, output: str | None) -> None:
    if output is not None and output != "-":
        reads_it = is_same_file(source, output)
        if source == "-" and os.path.isfile(output):
            reads_it = os.path.samestat(os.fstat(standard_input().fileno()), os.stat(output))
        if reads_it:
            raise OutputError(f"{output} is the input; choose another name for the output")


def emit(text: str, output: str | None) -> None:
    with opened_output(output) as file:
        file.write(text.encode())


@contextmanager
def opened_output(output: str | None) -> Iterator[BinaryIO]:
    """The named file, which gets all of the output or none, or else standard output."""
    if output is not None and output != "-":
        with atomic_file(output) as file:
            yield file
        return
    stream = standard_output()
    try:
        yield stream
        stream.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())  # or Python tries again at exit
        if not isinstance(error, BrokenPipeError):
            raise OutputError(f"cannot write to standard output: {error.strerror}") from None


class ProgressBar:
    """Drawn only on a terminal, from the first call on. tqdm is slow to import, so elsewhere it is left alone."""

    def __init__(self, unit: str) -> None:
        self._unit = unit
        self._bar: tqdm[NoReturn] | None = None

    def __call__(self, done: int, total: int) -> None:
        if self._bar is None and sys.stderr.isatty():
            from tqdm import tqdm

            self._bar = tqdm(total=total, unit=self._unit, leave=False, miniters=1, smoothing=0.05)
        if self._bar is not None:
            self._bar.update(done - self._bar.n)
        if done >= total:
            self.close()

    def advance(self, count: int) -> None:
        if self._bar is not None:
            self._bar.update(count)

    def clear(self) -> None:
        if self._bar is not None:
            self._bar.clear()

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None
