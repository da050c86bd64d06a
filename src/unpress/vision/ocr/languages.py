"""Languages, by Tesseract's names for them: which one a reading is in, and which engine has it."""

from collections import Counter
from typing import Final

from unpress.vision.ocr.engine import OcrLine, words_in

ENGLISH: Final = "eng"
FEWEST_STOP_WORDS: Final = 3  # different ones
STOP_WORD_SHARE: Final = 0.04

# Common words without accents, which the English model reads right in any language.
STOP_WORDS: Final = {
    ENGLISH: "the and of to that with for this from are which is in",
    "deu": "der die das und ist nicht von mit den eine auf sich dem werden ein zu sie wir im",
    "fra": "le les des et est une dans pour qui pas sur du au sont nous vous",
    "spa": "el los las del y por con una para es su al como pero",
    "por": "os da das dos em um uma com para ao pelo pela mais seu",
    "ita": "il di che della per non sono gli nel delle anche questo alla",
    "nld": "het een van niet zijn voor op ook wordt aan bij deze naar",
    "swe": "och att som av inte till ett har med det vid",
    "pol": "nie jest na oraz przez jako dla od lub tym w z",
    "tur": "ve bir bu ile olarak olan daha gibi veya kadar",
}
SCRIPT_LANGUAGES: Final = {
    "Han": ("chi_sim", "chi_tra", "jpn"),
    "Japanese": ("jpn", "chi_sim", "chi_tra"),
    "Katakana": ("jpn",),
    "Hiragana": ("jpn",),
    "Korean": ("kor",),
    "Hangul": ("kor",),
    "Cyrillic": ("rus", "ukr", "bul", "srp"),
    "Greek": ("ell",),
    "Arabic": ("ara", "fas", "urd"),
    "Hebrew": ("heb",),
    "Devanagari": ("hin", "mar", "nep"),
    "Thai": ("tha",),
}
_RAPIDOCR_NAMES: Final = """
    afr aze bos cat ces chi_sim chi_tra cym dan deu eng est eus fil fin fra gle glg hrv hun ind isl ita jpn kmr
    lat lav lit ltz mlt mri msa nld nor oci pol por que ron slk slv spa sqi srp_latn swa swe tur uzb
"""
RAPIDOCR_LANGUAGES: Final = frozenset(_RAPIDOCR_NAMES.split())


def guess_language(lines: list[OcrLine]) -> str:
    """The language of Latin text, or English if nothing speaks for another."""
    counts = Counter(word.text.lower() for word in words_in(lines))
    scores = {ENGLISH: STOP_WORD_SHARE * counts.total()}
    for language, listed in STOP_WORDS.items():
        found = [counts[word] for word in listed.split() if word in counts]
        if len(found) >= FEWEST_STOP_WORDS:
            scores[language] = max(scores.get(language, 0.0), sum(found))
    return max(scores, key=scores.__getitem__)
