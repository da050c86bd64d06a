"""The default count of tokens: an estimate that errs on the high side, with no tokenizer to load."""

from typing import Final

from mypy_extensions import i64

LETTERS_PER_TOKEN: Final = 4


def estimate_tokens(text: str) -> int:
    """One token for every four ASCII letters that a word starts, and one for each other ASCII character.

    A lone space is free. Beyond ASCII, a character costs one token less than its bytes in UTF-8.
    """
    tokens: i64 = 0
    letters: i64 = 0
    previous: i64 = 0
    for character in text:
        code: i64 = ord(character)
        if ord("a") <= code <= ord("z") or ord("A") <= code <= ord("Z"):
            if letters % LETTERS_PER_TOKEN == 0:
                tokens += 1
            letters += 1
        else:
            letters = 0
            if code >= 0x800:
                tokens += 3 if code > 0xFFFF else 2
            elif code != ord(" ") or previous == code:
                tokens += 1
        previous = code
    return tokens
