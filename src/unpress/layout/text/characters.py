"""Classes of characters, by code point, so that compiled code makes no string for a character."""

from typing import Final

from librt.strings import isalpha, isdigit, tolower, toupper
from mypy_extensions import i32, i64

SPACE: Final = 0x20
COMMA: Final = 0x2C
HYPHEN: Final = 0x2D
PERIOD: Final = 0x2E
COLON: Final = 0x3A
SEMICOLON: Final = 0x3B
SOFT_HYPHEN: Final = 0xAD
SHORTEST_WORD: Final = 3  # letters; fewer may be a variable, a unit or a label
FEWEST_CAPITALS: Final = 4  # in text that is set in capitals; fewer may be an acronym


def code_at(text: str, index: i64) -> i32:
    """The code point at `index`, or 0 outside the text."""
    length: i64 = len(text)
    if index < 0 or index >= length:
        return 0
    code: i32 = ord(text[index])
    return code


def first_code(text: str) -> i32:
    return code_at(text, 0)


def last_code(text: str) -> i32:
    length: i64 = len(text)
    return code_at(text, length - 1)


# Each test below decides the common characters itself, which is many times faster than the Unicode tables.


def is_digit(code: i32) -> bool:
    return 0x30 <= code <= 0x39 or (code >= 0x660 and isdigit(code))


def is_letter(code: i32) -> bool:
    if code < 0x80:
        return 0x61 <= code | 0x20 <= 0x7A
    return isalpha(code)


def is_letter_or_digit(code: i32) -> bool:
    return is_letter(code) or is_digit(code)


def _has_case_tables(code: i32) -> bool:
    return 0x100 <= code < 0x590 or 0x1E00 <= code < 0x2000


def is_lower(code: i32) -> bool:
    if code < 0x100:
        return 0x61 <= code <= 0x7A or (code >= 0xDF and code != ord("÷"))
    return 0x430 <= code < 0x460 or (_has_case_tables(code) and toupper(code) != code)


def is_upper(code: i32) -> bool:
    if code < 0x100:
        return 0x41 <= code <= 0x5A or (0xC0 <= code < 0xDF and code != ord("×"))
    return 0x400 <= code < 0x430 or (_has_case_tables(code) and tolower(code) != code)


def _is_closer(code: i32) -> bool:
    if code < 0x80:
        return code == ord('"') or code == ord("'") or code == ord(")") or code == ord("]")
    return (
        0x2018 <= code <= 0x201D
        or code == ord("«")
        or code == ord("»")
        or code == ord("」")
        or code == ord("）")
    )


def final_mark(text: str) -> i32:
    """The last character, apart from closing quotes and brackets."""
    index: i64 = len(text) - 1
    while index > 0 and _is_closer(code_at(text, index)):
        index -= 1
    return code_at(text, index)


def is_full_stop(code: i32) -> bool:
    return code == PERIOD or code == ord("。") or code == ord("．") or code == ord("।")


def ends_sentence(text: str) -> bool:
    code = final_mark(text)
    if is_full_stop(code) or code == COLON or code == ord("!") or code == ord("?"):
        return True
    return code == ord("！") or code == ord("：") or code == ord("？") or code == 0x61F


def count_letters(text: str) -> i64:
    count: i64 = 0
    for index in range(i64(len(text))):
        if is_letter(code_at(text, index)):
            count += 1
    return count


def is_capitals(text: str) -> bool:
    capitals: i64 = 0
    for index in range(i64(len(text))):
        code = code_at(text, index)
        if is_lower(code):
            return False
        if is_upper(code):
            capitals += 1
    return capitals >= FEWEST_CAPITALS


def skip_digits(text: str, start: i64) -> i64:
    end = start
    while is_digit(code_at(text, end)):
        end += 1
    return end


def word_end(text: str, start: i64) -> i64:
    length: i64 = len(text)
    end = start
    while end < length and code_at(text, end) != SPACE:
        end += 1
    return end


def word_start(text: str, end: i64) -> i64:
    start = end
    while start > 0 and code_at(text, start - 1) != SPACE:
        start -= 1
    return start


def last_word_start(text: str) -> i64:
    return word_start(text, len(text))


def last_word(text: str) -> str:
    return text[last_word_start(text) :]


def first_word(text: str) -> str:
    return text[: word_end(text, 0)]


def comparable(text: str) -> str:
    """The letters and digits alone, in lower case."""
    return "".join([character for character in text.casefold() if character.isalnum()])
