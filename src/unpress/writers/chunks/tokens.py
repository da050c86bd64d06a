"""How chunks are measured: by the caller's tokenizer, or by an estimate that errs on the high side."""

import time
from collections.abc import Callable
from typing import Final, final

from mypy_extensions import i64

from unpress.runtime.budget import Budget

LONGEST_TOKEN: Final = 64  # characters; spares a tokenizer the text that plainly cannot fit
# Costs are in eighths of a token. They were set against cl100k, o200k, GPT-2's and BERT's vocabularies, all of which
# hold whole English words and break up the rest.
TOKEN: Final = 8
RARE_PAIR: Final = 12  # a letter that seldom follows the one before it in English
LATE_LETTER: Final = 5  # any other letter that is a capital, or comes after LONG_WORD of them
LONG_WORD: Final = 7
SPACE_BEFORE_DIGIT: Final = 4  # which some tokenizers never join to it
ACCENTED: Final = 24  # a Latin letter or sign past ASCII, which also cuts its word in three
TWO_BYTES: Final = 12  # Greek, Cyrillic, Hebrew, Arabic
THREE_BYTES: Final = 18  # Chinese, Japanese, the scripts of India, and most signs
SYLLABLE: Final = 24  # Korean
FOUR_BYTES: Final = 32
COMMON_PAIRS: Final = """
    ab ac ad ag ai al am an ap ar as at au av ay be bi bl bo bu by ca ce ch ci ck cl co cr ct cu da de di do ds
    du ea eb ec ed ee ef ei el em en ep er es et ev ex ey fa fe fi fo fr ge gh gi gr ha he hi ho ht ia ib ic id
    ie if ig il im in io ir is it iv ka ke la ld le li ll lo lt lu ly ma me mi mo mp mu na nc nd ne nf ng ni no
    ns nt oc od of ol om on oo op or os ot ou ov ow pa pe pi pl po pr pt qu ra rc rd re ri rm ro rs rt ry sa sc
    se sh si so sp ss st su ta td te th ti to tr ts tu ty ua uc ue ui ul um un up ur us ut va ve vi wa we wh wi wo
"""
LOWER_CASE: Final = 0x20
IS_COMMON: Final = bytes(chr(96 + (key >> 5)) + chr(96 + (key & 31)) in COMMON_PAIRS for key in range(1024))


def estimate_tokens(text: str) -> int:
    return (cost_of(text) + TOKEN - 1) // TOKEN


def cost_of(text: str) -> i64:
    """A token for each word, digit, mark and newline, and more for words that do not look English."""
    cost: i64 = 0
    letters: i64 = 0  # of the word so far
    previous: i64 = 0
    for index in range(i64(len(text))):
        code: i64 = ord(text[index])
        if code >= 0x80:
            letters = 0
            cost += _cost_past_ascii(code)
        elif ord("a") <= code | LOWER_CASE <= ord("z"):
            if not letters or (previous & LOWER_CASE and not code & LOWER_CASE):
                cost += TOKEN
            elif not IS_COMMON[(previous & 31) << 5 | code & 31]:
                cost += RARE_PAIR
            elif letters >= LONG_WORD or not code & LOWER_CASE:
                cost += LATE_LETTER
            letters += 1
        else:
            letters = 0
            if code != ord(" ") or previous == code:
                cost += TOKEN
            if previous == ord(" ") and ord("0") <= code <= ord("9"):
                cost += SPACE_BEFORE_DIGIT
        previous = code
    return cost


def _cost_past_ascii(code: i64) -> i64:
    if code < 0x800:
        return ACCENTED if code < 0x370 else TWO_BYTES
    if code > 0xFFFF:
        return FOUR_BYTES
    return SYLLABLE if 0xAC00 <= code <= 0xD7A3 else THREE_BYTES


@final
class TokenCounter:
    def __init__(self, count_tokens: Callable[[str], int] | None, budget: Budget) -> None:
        self.count_tokens = count_tokens
        self.budget = budget
        self.last_text = ""  # a chunk is counted when it is tried, and again when it is finished
        self.last_count = -1

    def count(self, text: str) -> int:
        if self.last_count < 0 or text != self.last_text:
            count_tokens = self.count_tokens
            if count_tokens is None:
                self.last_count = estimate_tokens(text)
            else:
                start = time.monotonic()
                self.last_count = int(count_tokens(text))
                self.budget.exempt(time.monotonic() - start)
            self.last_text = text
        return self.last_count

    def fits(self, text: str, tokens: int) -> bool:
        self.budget.tick()
        return len(text) <= tokens * LONGEST_TOKEN and self.count(text) <= tokens
