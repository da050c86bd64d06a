"""The flags that follow from Options and Limits, and the way back from parsed flags to Options."""

import argparse
import re
from collections.abc import Collection, Mapping
from typing import Any, Final, Literal, NoReturn, get_args, get_origin

from unpress.document import OUTPUT_FORMATS
from unpress.model.errors import OptionError
from unpress.model.limits import Limits
from unpress.model.options import Options
from unpress.model.quick_dataclasses import Field, fields
from unpress.readers.formats import BINARY_EXTENSIONS
from unpress.sources.files import extension_of

IN_BYTES: Final = ("_size", "_memory")
UNITS: Final = {"": 1, "k": 1 << 10, "m": 1 << 20, "g": 1 << 30}
FORMATS_BY_EXTENSION: Final = {"htm": "html"} | {ending[1:]: name for name, ending in OUTPUT_FORMATS.items()}


class UsageError(OptionError):
    """The command line is wrong: status 2."""


class Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, usage: str, description: str, epilog: str = "") -> None:
        super().__init__(prog, usage, description, epilog, formatter_class=_Formatter, allow_abbrev=False)

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see {self.prog} --help)")


class _Formatter(argparse.RawDescriptionHelpFormatter):
    def __init__(self, prog: str) -> None:
        # With no width given, argparse imports shutil and its compressors for every flag that it checks.
        super().__init__(prog, max_help_position=32, width=100)


def flag_of(option: "Field[Any]") -> str | None:
    flag: str | None = option.metadata.get("flag", "")
    return "--" + option.name.replace("_", "-") if flag == "" else flag


def add_option_flags(
    parser: Parser, without: Collection[str] = (), limits: Mapping[str, int] | None = None
) -> None:
    """`without` names options that get no flag, and `limits` holds defaults to use in place of the library's."""
    group = parser.add_argument_group("conversion")
    for option in fields(Options):
        flag = flag_of(option)
        if flag is not None and option.name not in without:
            group.add_argument(flag, dest=option.name, default=None, **_argument(option))
    group = parser.add_argument_group("limits (a size may end in K, M or G)")
    for limit in fields(Limits):
        parse, metavar = (float, "SECONDS") if limit.type is float else (int, "N")
        if limit.name.endswith(IN_BYTES):
            parse, metavar = size, "SIZE"  # type: ignore[assignment]
        default = (limits or {}).get(limit.name, limit.default)
        meaning = limit.metadata["help"] + (
            "" if default is None else f" (default: {shown_limit(limit, default)})"
        )
        group.add_argument(flag_of(limit) or "", type=parse, default=default, metavar=metavar, help=meaning)


def _argument(option: "Field[Any]") -> dict[str, Any]:
    meaning = option.metadata["help"]
    if option.type is bool:
        return {"action": "store_true", "help": meaning}
    if get_origin(option.type) is Literal:
        return {"choices": get_args(option.type), "help": f"{meaning} (default: {option.default})"}
    return {
        "action": "append" if option.metadata.get("many") else "store",
        "type": option.metadata.get("parse", str),
        "metavar": option.metadata["metavar"],
        "help": meaning,
    }


def shown_limit(limit: "Field[Any]", value: Any) -> str:
    if limit.name.endswith(IN_BYTES):
        return f"{value >> 30} GiB" if value % UNITS["g"] == 0 else f"{value >> 20} MiB"
    return f"{value:g} s" if limit.type is float else f"{value:,}"


def size(text: str) -> int:
    match = re.fullmatch(r"(\d+(?:\.\d+)?) ?(?:([kmg])i?)?b?", text.strip().lower())
    if match is None:
        raise ValueError(text)
    return int(float(match[1]) * UNITS[match[2] or ""])


def options_from(arguments: argparse.Namespace) -> Options:
    given = {name: value for name, value in vars(arguments).items() if value is not None}
    try:
        limits = Limits(**{limit.name: given[limit.name] for limit in fields(Limits) if limit.name in given})
        return Options(
            limits=limits, **{each.name: given[each.name] for each in fields(Options) if each.name in given}
        )
    except ValueError as error:
        raise UsageError(str(error)) from None


def implied_format(output: str | None) -> str | None:
    return FORMATS_BY_EXTENSION.get(extension_of(output))


def format_from(arguments: argparse.Namespace) -> str:
    """The format of one output. An output such as b.docx is refused: it may be an input, named by mistake."""
    if arguments.format is None and (extension := extension_of(arguments.output)) in BINARY_EXTENSIONS:
        endings = ", ".join(OUTPUT_FORMATS.values())
        raise UsageError(f"unpress does not write {extension.upper()}; end -o's name in one of {endings}")
    return arguments.format or implied_format(arguments.output) or "markdown"
