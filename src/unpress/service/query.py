"""What a request may ask for in its query string. Nothing in it can name a path, a URL, a backend or a higher limit."""

import re
from collections.abc import Iterable
from dataclasses import Field, fields, replace
from typing import Any, Final

from unpress.document import DEFAULT_MAX_TOKENS
from unpress.model.limits import Limits
from unpress.model.options import Options, option
from unpress.model.quick_dataclasses import dataclass
from unpress.service.errors import RequestError

# An option that is not named here is the operator's alone.
REQUEST_OPTIONS: Final = frozenset(
    """pages page_breaks page_markers password keep_headers keep_hidden keep_comments tables formulas layout
    main_content include exclude encoding ocr ocr_language strict file_name content_type
    overlap min_tokens count_context""".split()
)
TESSERACT_LANGUAGES: Final = re.compile(r"\w+(\+\w+)*", re.ASCII)  # Tesseract makes a file name of each
BOOLEANS: Final = {"": True, "true": True, "1": True, "false": False, "0": False}


@dataclass(frozen=True, kw_only=True)
class Wanted:
    """What the answer holds beside the Markdown."""

    blocks: bool = option(False, "add the `blocks` and `pages` of the JSON output")
    chunks: bool = option(False, "add `chunks`")
    html: bool = option(False, "add the document as `html`")
    text: bool = option(False, "add the document as plain `text`")
    max_tokens: int = option(DEFAULT_MAX_TOKENS, "the size of a chunk", parse=int)


PARAMETERS: Final[dict[str, Field[Any]]] = {
    declared.name: declared
    for declared in (*fields(Wanted), *fields(Options), *fields(Limits))
    if declared.name in REQUEST_OPTIONS or declared not in fields(Options)
}
LIMIT_NAMES: Final = frozenset(limit.name for limit in fields(Limits))
WANTED_NAMES: Final = frozenset(declared.name for declared in fields(Wanted))


def parse_query(query: Iterable[tuple[str, str]], defaults: Options) -> tuple[Options, Wanted]:
    given: dict[str, Any] = {}
    for name, text in query:
        if name not in PARAMETERS:
            if any(name == declared.name for declared in fields(Options)):
                raise RequestError(f"{name!r} is set by whoever runs the server")
            raise RequestError(f"{name[:40]!r} is no option; /openapi.json lists them")
        value = _parse(PARAMETERS[name], text)
        given[name] = (*given.get(name, ()), value) if PARAMETERS[name].metadata.get("many") else value
    limits = {name: given.pop(name) for name in LIMIT_NAMES & given.keys()}
    wanted = Wanted(**{name: given.pop(name) for name in WANTED_NAMES & given.keys()})
    _check(given, limits, wanted, defaults)
    try:
        if limits:
            given["limits"] = replace(defaults.limits, **limits)
        return replace(defaults, **given) if given else defaults, wanted
    except (ValueError, TypeError) as error:
        raise RequestError(str(error)) from None


def value_type(declared: Field[Any]) -> type:
    if declared.name in LIMIT_NAMES:
        return float if declared.type is float else int
    parse: type = bool if declared.type is bool else declared.metadata.get("parse", str)
    return parse


def _parse(declared: Field[Any], text: str) -> object:
    kind = value_type(declared)
    try:
        if declared.name == "ocr_language":
            return text.replace(" ", "+")  # a + that was not escaped arrives as a space
        return BOOLEANS[text.lower()] if kind is bool else kind(text)
    except (KeyError, ValueError):
        expected = "true or false" if kind is bool else "a number"
        raise RequestError(f"{declared.name} must be {expected}") from None


def _check(given: dict[str, Any], limits: dict[str, float], wanted: Wanted, defaults: Options) -> None:
    for name, value in limits.items():
        if (allowed := getattr(defaults.limits, name)) is not None and value > allowed:
            raise RequestError(f"{name} can be lowered, but not raised above the server's {allowed:g}")
    if wanted.max_tokens < 1:
        raise RequestError("max_tokens must be at least 1")
    if defaults.ocr == "off" and given.get("ocr", "off") != "off":
        raise RequestError("OCR is off on this server")
    if not TESSERACT_LANGUAGES.fullmatch(given.get("ocr_language", "eng")):
        raise RequestError("ocr_language takes names of languages, such as eng+deu")
    if re.search(r"[/\\]", given.get("file_name", "")):
        raise RequestError(
            "file_name is a name such as report.csv, not a path; send the file itself as the body"
        )
