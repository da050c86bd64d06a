"""What the first or last word of a line is: a bullet, an enumerator, a section number or a page number."""

from typing import Final

from mypy_extensions import i32, i64

from unpress.layout.text.characters import (
    HYPHEN,
    PERIOD,
    SPACE,
    code_at,
    first_code,
    is_digit,
    is_letter,
    is_lower,
    is_upper,
    last_code,
    skip_digits,
)
from unpress.model.characters import is_unspaced

# Kinds of list marker
NO_MARKER: Final = 0
BULLET: Final = 1
DASH: Final = 2  # a bullet that may also be punctuation
CHECK_BOX: Final = 3  # or a tick or cross, which means more than a bullet does
ENUMERATOR: Final = 4

LONGEST_NUMBER: Final = 3  # digits of an enumerator or of a part of a section number; years are longer
LONGEST_PAGE_NUMBER: Final = 4  # digits
LONGEST_ROMAN: Final = 6  # letters
LONGEST_LABEL: Final = 12  # characters
PAGE_WORDS: Final = tuple(
    "page seite pagina página sida side sivu strona sayfa страница slide folie pág pag pg str стр".split()
)
ROMAN_DIGITS: Final = {"i": 1, "v": 5, "x": 10, "l": 50}
HIRAGANA: Final = 0x3041
KATAKANA: Final = 0x30A1
LAST_KANA: Final = 0x30F3
OPENING_BRACKET: Final = 0x28
CLOSING_BRACKET: Final = 0x29


def _is_bullet(code: i32) -> bool:
    if code < 0x2022:
        return code == ord("·")
    return (
        code == ord("•")
        or code == ord("‣")
        or code == ord("⁃")
        or code == ord("∙")
        or 0x25A0 <= code <= 0x25FF  # geometric shapes
        or 0x2605 <= code <= 0x2606
        or 0x2660 <= code <= 0x2667
        or 0x2719 <= code <= 0x2767  # dingbats
        or 0x2794 <= code <= 0x27BF
        or 0x2B1B <= code <= 0x2B2A
        or code == ord("・")
        or 0xF020 <= code <= 0xF0FF  # Symbol and Wingdings, as Word maps them
    )


def _is_dash(code: i32) -> bool:
    return (
        code == ord("»")
        or code == ord("›")
        or code == HYPHEN
        or code == ord("*")
        or 0x2010 <= code <= 0x2014
        or code == ord("−")
        or code == ord("∗")
    )


def is_kana(code: i32) -> bool:
    return HIRAGANA <= code <= LAST_KANA


def _is_roman_digit(code: i32) -> bool:
    lower = code | 0x20
    return lower == ord("i") or lower == ord("v") or lower == ord("x") or lower == ord("l")


def skip_roman(text: str, start: i64) -> i64:
    end = start
    case = code_at(text, start) & 0x20
    while _is_roman_digit(code_at(text, end)) and code_at(text, end) & 0x20 == case:
        end += 1
        if end - start > LONGEST_ROMAN:
            return start
    return end


def roman_value(word: str) -> int:
    values = [ROMAN_DIGITS[letter] for letter in word]
    return sum([-value if value < following else value for value, following in zip(values, [*values[1:], 0])])


def _skip_counter(text: str, start: i64) -> i64:
    """Past "12", "iv", or one letter, which may be kana, Hebrew or Arabic."""
    end = start
    while end - start <= LONGEST_NUMBER and is_digit(code_at(text, end)):
        end += 1
    if end > start:
        return end if end - start <= LONGEST_NUMBER else start
    end = skip_roman(text, start)
    code = code_at(text, start)
    is_letter_counter = is_lower(code) or is_upper(code) or is_kana(code) or 0x5D0 <= code <= 0x64A
    return start + 1 if end == start and is_letter_counter else end


def _enumerator_end(text: str) -> i64:
    first = first_code(text)
    if 0x2460 <= first <= 0x249B:  # circled and bracketed numbers
        return 1
    if (
        KATAKANA <= first <= LAST_KANA
        and code_at(text, 1) == SPACE
        and not text.startswith(" ", len("ア イ"))
    ):
        if is_unspaced(code_at(text, 2)) or is_upper(code_at(text, 2)):
            return 1
    opened = first == OPENING_BRACKET or first == ord("（")
    start: i64 = 1 if opened else 0
    end = _skip_counter(text, start)
    if end == start:
        return 0
    closer = code_at(text, end)
    if closer == ord("）") or (not opened and (closer == ord("、") or closer == ord("．"))):
        return end + 1
    if closer != CLOSING_BRACKET and (opened or closer != PERIOD):
        return 0
    following = code_at(text, end + 1)
    if following == SPACE or following == 0 or is_unspaced(following):
        return end + 1
    if following == CLOSING_BRACKET and closer == PERIOD and is_digit(first):  # "1.) Buy salt"
        return end + 2 if code_at(text, end + 2) == SPACE else 0
    is_crowded = is_digit(first) and is_upper(following) and is_letter(code_at(text, end + 2))  # "1.Buy salt"
    return end + 1 if is_crowded else 0


def typed_marker_length(text: str) -> i64:
    """The length of the "-" or "3-" in "-salt", "3-salt" and "3- salt", which only a series shows to be markers."""
    end = skip_digits(text, 0)
    if end > LONGEST_NUMBER or code_at(text, end) != HYPHEN:
        return 0
    following = code_at(text, end + 1)
    return end + 1 if is_letter(code_at(text, end + 2) if following == SPACE else following) else 0


def marker_kind(text: str) -> i64:
    """The kind of list marker that `text` is, or begins with."""
    first = first_code(text)
    if 0x2610 <= first <= 0x2612 or 0x2713 <= first <= 0x2718 or first == ord("□") or first == ord("◻"):
        return CHECK_BOX
    if _is_bullet(first):
        return NO_MARKER if _is_bullet(code_at(text, 1)) else BULLET
    if _is_dash(first):
        return (
            DASH if len(text) == 1 or (code_at(text, 1) == SPACE and code_at(text, 2) != first) else NO_MARKER
        )
    return ENUMERATOR if _enumerator_end(text) else NO_MARKER


def marker_length(text: str, kind: i64) -> i64:
    return _enumerator_end(text) if kind == ENUMERATOR else 1


def _skip_section_number(text: str) -> i64:
    """Past "6", "6.8.", "A.1", "IV." or "B.", whatever follows."""
    end = skip_digits(text, 0)
    if end > LONGEST_NUMBER:
        return 0
    if end == 0:
        end = _skip_counter(text, 0) if is_upper(first_code(text)) else 0
        if end == 0 or code_at(text, end) != PERIOD:
            return 0
    while code_at(text, end) == PERIOD:
        part_end = skip_digits(text, end + 1)
        if part_end == end + 1:
            return part_end
        if part_end - end - 1 > LONGEST_NUMBER:
            return 0
        end = part_end
    return end


def offers_choices(text: str) -> bool:
    """Whether a line has a second mark like its first, as "○ yes ● no" has, so that neither is a bullet."""
    if first_code(text) < 0x25A0:
        return False
    for index in range(2, i64(len(text))):
        code = code_at(text, index)
        if 0x25A0 <= code <= 0x25CF or 0x2610 <= code <= 0x2612 or code == ord("√") or code == ord("✓"):
            return True
    return False


def section_number_end(text: str) -> i64:
    """The length of the section number that `text` is, or begins with; 0 if there is none."""
    end = _skip_section_number(text)
    following = code_at(text, end)
    return end if following == SPACE or following == 0 or is_unspaced(following) else 0


def section_depth(text: str) -> i64:
    """1 for "6 Results", 2 for "6.8 Out of Tolerance" and "A.1 Proofs"; 0 without a number."""
    end = section_number_end(text)
    if end == 0:
        return 0
    depth: i64 = 1
    for index in range(end - 1):
        if code_at(text, index) == PERIOD:
            depth += 1
    return depth - 1 if depth == 2 and text[:end].endswith(".0") else depth


def is_page_number(text: str, start: i64) -> bool:
    """Whether `text`, from `start` on, is "12", "xiv", "3-12" or "A-1"."""
    length: i64 = len(text)
    if start >= length:
        return False
    if skip_roman(text, start) == length:
        return True
    end = _skip_counter(text, start)
    digits = end + 1 if end > start and code_at(text, end) == HYPHEN else start
    return digits < length <= digits + LONGEST_PAGE_NUMBER and skip_digits(text, digits) == length


def is_equation_number(text: str) -> bool:
    """Whether `text` is like "(3)", "(3.12a)" or "(A.1)"."""
    length: i64 = len(text)
    if length > LONGEST_LABEL or first_code(text) != OPENING_BRACKET or last_code(text) != CLOSING_BRACKET:
        return False
    return is_digit(code_at(text, length - 2)) or (
        is_digit(code_at(text, 1)) and is_letter(code_at(text, length - 2))
    )


def is_label(text: str) -> bool:
    """Whether `text` is a marker or a number alone, which belongs with the words to its right."""
    length: i64 = len(text)
    if length > LONGEST_LABEL:
        return False
    kind = marker_kind(text)
    if kind != NO_MARKER and marker_length(text, kind) == length:
        return True
    if first_code(text) == ord("[") and last_code(text) == ord("]"):
        return True
    return section_number_end(text) == length or (length == 1 and is_letter(first_code(text)))
