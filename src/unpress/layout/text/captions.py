"""Whether a text begins as a caption does: with a word for a figure or table, and a number."""

from typing import Final

from mypy_extensions import i64

from unpress.layout.text.characters import (
    COMMA,
    HYPHEN,
    PERIOD,
    SPACE,
    code_at,
    is_digit,
    is_letter,
    is_letter_or_digit,
    is_lower,
    is_upper,
)
from unpress.layout.text.markers import HIRAGANA, KATAKANA, skip_roman
from unpress.model.characters import is_unspaced

CAPTION_NAMES: Final = frozenset(
    (
        "figure fig table tab chart diagram exhibit plate map graph scheme listing algorithm photo illustration image "
        "abbildung abb tabelle tableau figura tabla tabela tabella cuadro gráfico quadro figuur tabel figur tabell "
        "rysunek rys gambar hình bảng şekil tablo рис рисунок таблица 图 圖 図 表 그림 표 شكل جدول איור טבלה"
    ).split()
)
LONGEST_CAPTION_NAME: Final = 12  # letters
LONGEST_CAPTION_NUMBER: Final = 10  # characters


def is_caption_start(text: str) -> bool:
    """True of "Figure 3: Results" and "Table 2 Costs", but not of "Figure 3 shows"."""
    name_end: i64 = 0
    while name_end <= LONGEST_CAPTION_NAME and is_letter(code_at(text, name_end)):
        name_end += 1
    if name_end == 0 or name_end > LONGEST_CAPTION_NAME:
        return False
    start = name_end + 1 if code_at(text, name_end) == PERIOD else name_end
    if code_at(text, start) == SPACE:
        start += 1
    end = _skip_number(text, start)
    return end > start and not _goes_on_sentence(text, end) and text[:name_end].lower() in CAPTION_NAMES


def _goes_on_sentence(text: str, index: i64) -> bool:
    code = code_at(text, index)
    if code == SPACE:
        code = code_at(text, index + 1)
    elif is_unspaced(code):
        return code != ord("：")
    return is_lower(code) or code == COMMA or code == ord(")") or HIRAGANA <= code < KATAKANA


def is_caption_label(text: str) -> bool:
    """Whether `text` is just the name and the number."""
    return (
        len(text) <= LONGEST_CAPTION_NAME + LONGEST_CAPTION_NUMBER
        and is_caption_start(text)
        and text.count(" ") <= 1
    )


def labels_subfigures(line: str) -> bool:
    return line.startswith("(a) ") and " (b)" in line


def _skip_number(text: str, start: i64) -> i64:
    """Past "3", "4.2b", "A-1" or "IV"."""
    end = start
    has_digit = False
    while end < start + LONGEST_CAPTION_NUMBER:
        code = code_at(text, end)
        joins = (code == PERIOD or code == HYPHEN or code == ord("–")) and is_digit(code_at(text, end + 1))
        if not (joins or (code < 0x80 and is_letter_or_digit(code))):
            break
        has_digit = has_digit or is_digit(code)
        end += 1
    if has_digit or (is_upper(code_at(text, start)) and (end == start + 1 or skip_roman(text, start) == end)):
        return end
    return start
