"""Web and mail addresses, which break lines and take fonts unlike other words."""

from unpress.layout.text.characters import first_word, last_word


def starts_with_address(text: str) -> bool:
    return _is_address(first_word(text))


def ends_in_address(text: str) -> bool:
    return _is_address(last_word(text))


def _is_address(word: str) -> bool:
    return word.startswith(("www.", "http")) or "://" in word or ("@" in word[1:] and "." in word)
