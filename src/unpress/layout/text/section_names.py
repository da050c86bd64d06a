"""The usual names of sections, and the words that number chapters."""

from typing import Final

from mypy_extensions import i64

from unpress.layout.text.characters import (
    code_at,
    first_code,
    first_word,
    is_lower,
    is_upper,
    skip_digits,
    word_end,
)
from unpress.layout.text.markers import LONGEST_NUMBER, section_number_end, skip_roman

USUAL_NAMES: Final = frozenset(
    (
        "abstract,summary,executive summary,introduction,background,related work,methods,methodology,"
        "materials and methods,results,discussion,results and discussion,conclusion,conclusions,limitations,"
        "acknowledgements,acknowledgments,acknowledgement,acknowledgment,references,bibliography,appendix,contents,"
        "table of contents,list of tables,list of figures,"
        "preface,foreword,index,glossary,zusammenfassung,einleitung,inhalt,inhaltsverzeichnis,"
        "literatur,literaturverzeichnis,vorwort,résumé,références,bibliographie,sommaire,remerciements,resumen,"
        "introducción,conclusiones,referencias,bibliografía,resumo,introdução,referências,introduzione,"
        "аннотация,введение,заключение,литература,содержание,摘要,引言,目录,结论,参考文献,目次,概要,はじめに"
    ).split(",")
)
PART_WORDS: Final = frozenset(["part", "book", "teil", "partie", "parte", "часть"])
CHAPTER_WORDS: Final = frozenset(
    (
        "chapter appendix annex section article unit lesson kapitel anhang chapitre annexe capítulo capitolo "
        "anexo глава"
    ).split()
)
NUMBER_WORDS: Final = tuple(
    "one two three four five six seven eight nine ten eleven twelve thir fif twenty".split()
)
STATEMENT_WORDS: Final = frozenset(
    (
        "theorem lemma corollary proposition definition remark example proof note warning caution tip "
        "satz korollar bemerkung beispiel beweis hinweis théorème lemme définition remarque exemple preuve teorema"
    ).split()
)
LONGEST_NAME: Final = 30  # characters
LONGEST_LABEL_WORD: Final = 12
ORDINAL_SIGN: Final = 0x7B2C  # 第, as in 第3章
DIVISION_SIGNS: Final = "章部編编篇节節"


def bare_name(text: str) -> str:
    """A short heading in lower case, without its number and punctuation. Empty for a long one."""
    return text[section_number_end(text) :].strip(" :.").lower() if len(text) < LONGEST_NAME else ""


def is_usual_name(text: str) -> bool:
    return bare_name(text) in USUAL_NAMES


def is_statement_label(text: str) -> bool:
    """True of "Theorem 3 (Euler)" and "Proof:", which label a paragraph rather than head a section."""
    end = word_end(text, 0)
    if end > LONGEST_LABEL_WORD:
        return False
    alone = end == len(text) or skip_digits(text, end + 1) > end + 1
    return alone and text[:end].rstrip(".:").lower() in STATEMENT_WORDS


def is_named_number(text: str) -> bool:
    """Whether it opens like "Step 2.", "Item 7:" or "Note 3 -", and has more words."""
    start = word_end(text, 0) + 1
    end = skip_digits(text, start)
    if (
        not 0 < end - start <= LONGEST_NUMBER
        or not is_upper(first_code(text))
        or not text[: start - 1].isalpha()
    ):
        return False
    return text[end : end + 2] in (". ", ": ", " -", " –") and is_upper(first_code(text[end + 2 :].lstrip()))


def is_chapter_word(text: str) -> bool:
    return len(text) <= LONGEST_LABEL_WORD and text.lower() in CHAPTER_WORDS


def is_part(text: str) -> bool:
    return first_word(text).lower() in PART_WORDS and division_label_end(text) > 0


def division_label_end(text: str) -> i64:
    """The length of "Chapter 3", "PART II:" or "第3章" at the start of `text`, or 0."""
    if first_code(text) == ORDINAL_SIGN:
        for index in range(2, min(i64(len(text)), 2 * LONGEST_NUMBER + 1)):
            if text[index] in DIVISION_SIGNS:
                return index + 1
        return 0
    name_end = word_end(text, 0)
    if (
        name_end > LONGEST_LABEL_WORD
        or not is_upper(first_code(text))
        or is_lower(code_at(text, name_end + 1))
    ):
        return 0
    name = text[:name_end].lower()
    if name not in CHAPTER_WORDS and name not in PART_WORDS:
        return 0
    start = name_end + 1
    end = word_end(text, start)
    number = text[start:end].rstrip(".:")
    length: i64 = len(number)
    counted = (
        skip_digits(number, 0) > 0
        or skip_roman(number, 0) == length
        or number.lower().startswith(NUMBER_WORDS)
    )
    return end if length > 0 and (counted or (length == 1 and is_upper(code_at(text, start)))) else 0
