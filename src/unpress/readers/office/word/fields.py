"""Fields (ECMA-376 17.16). Nothing is evaluated: a field shows the result that was saved with it."""

import re
from typing import Final, final

from unpress.model.symbol_fonts import from_symbol_font, has_private_codes, is_symbol_font

MAX_INSTRUCTION_LENGTH: Final = 8192
CHECK_BOX: Final = 1  # as the type of a form field
UNDEFINED_RESULT: Final = 25
ARGUMENT: Final = re.compile(r'"([^"]*)"?|(\S+)')
SWITCHES_WITH_ARGUMENT: Final = ("\\l", "\\o", "\\t", "\\f", "\\s", "\\*")
RUBY: Final = re.compile(r"\\o\s*\\a\w\s*\(\\s\s*\\up ?\d+\(([^()]*)\)[,;]([^()]*)\)")
EQUATION_SWITCH: Final = re.compile(r"\\[A-Za-z]+ ?-?\d*|\\\*")


def _arguments(instruction: str) -> dict[str, str]:
    """Each switch's argument, and the field's own under the empty name."""
    found: dict[str, str] = {}
    switch = ""
    for quoted, bare in ARGUMENT.findall(instruction)[1:]:
        if bare.startswith("\\"):
            switch = bare.lower() if bare.lower() in SWITCHES_WITH_ARGUMENT else ""
        else:
            found.setdefault(switch, quoted or bare)
            switch = ""
    return found


def counts_pages(instruction: str) -> bool:
    return instruction.strip().partition(" ")[0].upper() in ("PAGE", "NUMPAGES", "SECTIONPAGES")


def is_automatic_number(instruction: str) -> bool:
    """Whether Word counts the field's number each time that it shows it, and saves no result."""
    return instruction.lstrip()[:7].upper() in ("AUTONUM", "LISTNUM")


def link_of(instruction: str) -> str:
    if instruction.lstrip()[:9].upper() != "HYPERLINK":
        return ""
    arguments = _arguments(instruction)
    target, place = arguments.get("", "").replace("\\\\", "\\"), arguments.get("\\l", "")
    return f"{target}#{place}" if target and place else target


@final
class WordField:
    def __init__(self, form_text: str, link: str) -> None:
        self.form_text = form_text  # what a check box or a drop-down list shows
        self.instruction = ""
        self.in_result = False
        self.has_text = False
        self.link = link
        self.is_page_number = False

    def add_instruction(self, text: str) -> None:
        if len(self.instruction) < MAX_INSTRUCTION_LENGTH:
            self.instruction += text[:MAX_INSTRUCTION_LENGTH]

    def drawn_text(self) -> str:
        """The text of a field that has no saved result, because Word draws it from the instruction."""
        if self.form_text:
            return self.form_text
        name, _, rest = self.instruction.strip().partition(" ")
        name = name.upper()
        if name in ("MACROBUTTON", "GOTOBUTTON"):
            return rest.strip().partition(" ")[2]
        if name == "SYMBOL":
            return _symbol(_arguments(self.instruction))
        if name == "EQ":
            ruby = RUBY.search(rest)
            if ruby:
                return f"{ruby[2]}({ruby[1]})"
            return EQUATION_SWITCH.sub("", rest.replace("\\f(", "/(")).strip()
        return ""


def _symbol(arguments: dict[str, str]) -> str:
    try:
        return character(int(arguments.get("", ""), 0), arguments.get("\\f", ""))
    except ValueError:
        return ""


def check_box(is_checked: bool) -> str:
    return "☒" if is_checked else "☐"


def form_text(type: int, result: int, default: int, entries: list[str]) -> str:
    """What a check box or a drop-down list shows in DOC or RTF ([MS-DOC] 2.9.79)."""
    chosen = default if result == UNDEFINED_RESULT else result
    if type == CHECK_BOX:
        return check_box(chosen != 0)
    return entries[chosen] if 0 <= chosen < len(entries) else ""


def character(code: int, font: str) -> str:
    if not 0 < code < 0x110000 or 0xD800 <= code <= 0xDFFF:
        return ""
    is_symbol = is_symbol_font(font) or has_private_codes(chr(code))
    return from_symbol_font(chr(code), font) if is_symbol else chr(code)
