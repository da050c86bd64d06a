"""Writes docs/reference.md from the declarations of options, limits, warnings and errors."""

from dataclasses import fields
from pathlib import Path
from typing import Literal, get_args, get_origin

from unpress.cli.flags import flag_of, shown_limit
from unpress.model import errors
from unpress.model.limits import Limits
from unpress.model.options import Options
from unpress.model.warnings import CODES

PAGE = """\
# Options, limits, warnings and errors

<!-- Written by scripts/make_reference.py. -->

## Options

{options}

## Limits

Pass `limits=unpress.Limits(timeout=10)`, or a flag such as `--timeout 10` or `--max-input-size 20M`. Past a limit comes
a `LimitError` whose `limit` names it. A document and its attachments share one budget.

{limits}

## Warnings

A warning has a `code`, a `detail`, a location (`page`, `slide`, `sheet` or `part`), and `lost`, which says whether
visible content is missing. `strict` turns a warning with `lost` into an error.

{warnings}

## Errors

Every failure is an `unpress.UnpressError`, with a stable `code`. A wrong argument is a `ValueError` or `TypeError`.

{errors}
"""


def table(header: str, rows: list[tuple[str, ...]]) -> str:
    names = header.split(", ")
    return "\n".join(f"| {' | '.join(row)} |" for row in [names, ["---"] * len(names), *rows])


def sentence(text: str) -> str:
    return text if text.startswith("auto") else text[0].upper() + text[1:]


def option_rows() -> list[tuple[str, ...]]:
    rows = []
    for option in fields(Options):
        choices = get_args(option.type) if get_origin(option.type) is Literal else ()
        value = "\\|".join(choices) or option.metadata["metavar"]
        flag = f"`{f'{flag_of(option)} {value}'.strip()}`" if flag_of(option) else ""
        default = "`Limits()`" if option.name == "limits" else f"`{option.default!r}`"
        rows.append((f"`{option.name}`", flag, default, sentence(option.metadata["help"])))
    return rows


def reference() -> str:
    limits = [
        (
            f"`{limit.name}`",
            "None" if limit.default is None else shown_limit(limit, limit.default),
            sentence(limit.metadata["help"]),
        )
        for limit in fields(Limits)
    ]
    warnings = [(f"`{code}`", "yes" if lost else "no", meaning) for code, (lost, meaning) in CODES.items()]
    kinds = [
        kind
        for kind in vars(errors).values()
        if isinstance(kind, type) and issubclass(kind, errors.UnpressError)
    ]
    failures = [
        (f"`{kind.__name__}`", f"`{kind.code}`", kind.__doc__ or "")
        for kind in kinds
        if kind is not errors.CancelledError
    ]
    return PAGE.format(
        options=table("Keyword, Flag, Default, Meaning", option_rows()),
        limits=table("Limit, Default, Meaning", limits),
        warnings=table("Code, Lost, Meaning", warnings),
        errors=table("Class, Code, Meaning", failures),
    )


if __name__ == "__main__":
    (Path(__file__).parents[1] / "docs/reference.md").write_text(reference(), "utf-8")
