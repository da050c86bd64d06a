"""Web and mail addresses, which break lines unlike other words."""

from unpress.layout.text.characters import first_word, last_word


def starts_with_address(text: str) -> bool:
    word = first_word(text)
    return "@" in word or _is_web_address(word)


def ends_in_web_address(text: str) -> bool:
    return _is_web_address(last_word(text))


def _is_web_address(word: str) -> bool:
    return word.startswith(("www.", "http:", "https:")) or "://" in word
