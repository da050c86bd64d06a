"""An author's LaTeX from an untrusted file: which characters it shows, if it uses only commands that we know."""

import re
from functools import cache
from typing import Final

from unpress.model.math import latex, symbols

TOKEN: Final = r"(?s)\\(?:begin|end)\{([A-Za-z]{1,12})\*?\}|\\[A-Za-z]+|\\.|."
WRAPPER: Final = (
    r"(?s)(?:LaTeX formula starts)?\s*(?:\\begin\s?\{(?:math|displaymath|equation\*?)\}|\\[(\[]|\$\$?)(.*?)"
    r"(?:\\end\s?\{(?:math|displaymath|equation\*?)\}|\\[)\]]|\$\$?)\s*(?:LaTeX formula ends)?"
)
ENVIRONMENTS: Final = frozenset([*latex.MATRICES.values(), "matrix", "smallmatrix", "aligned", "gathered"])
SHOWING_NOTHING: Final = r"""\frac \dfrac \tfrac \binom \sqrt \left \right \big \Big \bigg \Bigg \bigl \bigr \Bigl \Bigr
    \text \textrm \textbf \textit \mathit \mathscr \operatorname \overset \underset \substack \not \limits \nolimits
    \displaystyle \textstyle \quad \qquad \, \; \: \! \\ \boxed \dots \lvert \rvert \vert \lVert \rVert \Vert \colon"""
SYNONYMS: Final = {
    "\\le": "≤",
    "\\ge": "≥",
    "\\ne": "≠",
    "\\rightarrow": "→",
    "\\land": "∧",
    "\\lor": "∨",
    "\\ ": "",
}


@cache
def _known_commands() -> dict[str, str]:
    """Each with the characters that it shows."""
    tables = (
        symbols.OVER_ACCENTS,
        symbols.UNDER_ACCENTS,
        latex.ALPHABETS,
        latex.WIDE_ACCENTS,
        latex.LONG_ARROWS,
    )
    known = {command: "" for table in tables for command in table.values()}
    known |= dict.fromkeys(SHOWING_NOTHING.split(), "") | {"\\" + name: name for name in symbols.FUNCTIONS}
    return known | {command: sign for sign, command in reversed(symbols.COMMANDS.items())} | SYNONYMS


def unwrapped(source: str) -> str:
    """The LaTeX within delimiters or an environment, or empty if the text has neither."""
    found = re.fullmatch(WRAPPER, source.strip())
    return " ".join(found[1].split()) if found else ""


def shown_characters(source: str) -> str | None:
    """None if it has an unknown command or environment, or if its groups do not balance."""
    shown: list[str] = []
    opened: list[str] = []
    for token in re.finditer(TOKEN, source):
        text = token[0]
        if token[1] and token[1] not in ENVIRONMENTS:
            return None
        if text in ("{", "\\left") or text.startswith("\\begin{"):
            opened.append({"{": "}", "\\left": "\\right"}.get(text) or text.replace("begin", "end"))
        elif text in ("}", "\\right") or token[1]:
            if not opened or opened.pop() != text:
                return None
        elif text in ("$", "%", "#") or (text == "&" and not opened):
            return None
        elif text[0] != "\\":
            shown.append(text)
        elif text in _known_commands():
            shown.append(_known_commands()[text])
        else:
            return None
    return None if opened else "".join(shown)
