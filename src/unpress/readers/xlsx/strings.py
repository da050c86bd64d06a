"""The text of a shared or inline string (ECMA-376 18.4), without its phonetic guide."""

import re
from typing import Final

from unpress.sources.xml_element import Element

ESCAPE: Final = re.compile(r"_x([0-9A-Fa-f]{4})_")
RAISABLE: Final = "0123456789+-"
SHIFTED: Final = {
    "superscript": str.maketrans(RAISABLE, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻"),
    "subscript": str.maketrans(RAISABLE, "₀₁₂₃₄₅₆₇₈₉₊₋"),
}


def _character(match: re.Match[str]) -> str:
    return chr(int(match[1], 16))


def unescaped(text: str) -> str:
    if "_x" not in text:
        return text
    text = ESCAPE.sub(_character, text).replace("\r\n", "\n").replace("\r", "\n")
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def string_of(item: Element) -> str:
    if len(item.children) == 1 and item.children[0].tag == "x:t":
        return unescaped(item.children[0].text)
    pieces: list[str] = []
    for child in item.children:
        if child.tag == "x:t":
            pieces.append(child.text)
        elif child.tag == "x:r":
            text = unescaped(child.child("x:t").text)
            shift = child.child("x:rPr").child("x:vertAlign").get("val")
            pieces.append(text.translate(SHIFTED[shift]) if shift in SHIFTED else text)  # 10³ is not 103
    return unescaped("".join(pieces)) if item.child("x:t").text else "".join(pieces)
