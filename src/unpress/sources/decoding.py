"""Bytes to text: by a byte order mark, a declared charset, the `encoding` option, UTF-8, or a guess."""

import codecs
import re
from typing import Final

from unpress.model.context import Context

BYTE_ORDER_MARKS: Final = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# WHATWG Encoding, section 4.2: these labels mean the larger Windows encodings.
SUPERSETS: Final = {
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "tis-620": "cp874",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "big5": "cp950",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
}
SINGLE_BYTE: Final = ("cp125", "iso8859")
LABELS: Final = {"windows-874": "cp874", "windows-31j": "cp932", "iso-8859-8-i": "iso8859-8"}
# Python has codecs that are no charsets, such as punycode and unicode_escape, which a document must not choose.
CHARSETS: Final = re.compile(r"utf-|cp\d|iso\d|mac-|koi8|euc_|gb|big5|shift_jis|tis-")
# Read as Windows-1252, these are a word without ASCII letters, a sign within a word, or no character at all.
NOT_WESTERN: Final = re.compile(rb"[\x80-\xff]{4}|[a-z][\x9f\xb3\xb9\xbf][a-z]|[\0\x81\x83\x8d-\x90\x9d]")
# What people's programs save. Rare code pages would win guesses that they do not deserve.
GUESSES: Final = [
    *("cp1252", "cp1250", "cp1251", "cp932", "gb18030", "cp949", "cp950", "euc_jp", "cp1253", "cp1255"),
    *("cp1256", "cp874", "koi8_r", "mac_roman", "utf_16_le", "utf_16_be", "utf_8"),
]


def decode_text(data: bytes, context: Context) -> str:
    return _decode(data, context, context.charset)[0]


def decode_labelled(data: bytes, context: Context, label: str | None) -> str:
    """For a piece of a document that names its own charset."""
    return _decode(data, context, label)[0]


def as_utf8(data: bytes, context: Context, declared: str) -> bytes:
    """`declared` is the charset that the document names, which `context.charset` outranks."""
    text, was_utf8 = _decode(data, context, codec_for(context.charset) or declared)
    return data.removeprefix(codecs.BOM_UTF8) if was_utf8 else text.encode("utf-8", "replace")


def _decode(data: bytes, context: Context, label: str | None) -> tuple[str, bool]:
    """The text, and whether the bytes were valid UTF-8."""
    codec = next((codec for mark, codec in BYTE_ORDER_MARKS if data.startswith(mark)), None)
    codec = codec or codec_for(label)
    may_be_utf8 = codec.startswith(SINGLE_BYTE) if codec else not context.options.encoding
    if may_be_utf8 and b"\0" not in data[:1024]:
        try:
            return (
                data.decode(),
                True,
            )  # UTF-8 often bears a default label, and legacy text is never valid UTF-8
        except UnicodeDecodeError:
            text = data.decode("utf-8", "ignore")
            intact = len(text) - len(text.encode("ascii", "ignore"))
            if intact > len(data) - len(text.encode()) + 1:  # cut off, or with a stray byte
                codec = codec or "utf-8"
    codec = codec or context.options.encoding or _guess(data, context)
    try:
        return data.decode(codec), codec.startswith("utf-8")
    except UnicodeError:
        text = data.decode(codec, "replace")
    count = text.count("\ufffd")
    context.warn("undecodable_text", f"{count} characters are not valid {codec}, and became \ufffd")
    return text, False


def codec_for(label: str | None) -> str | None:
    """None for an unknown label, and for ASCII, which mail programs declare whatever they send."""
    label = (label or "").strip(" \t\"'").lower().removeprefix("x-")
    try:
        name = codecs.lookup(LABELS.get(label, label)).name
    except (LookupError, ValueError):
        return None
    return SUPERSETS.get(name, name) if CHARSETS.match(name) else None


def _guess(data: bytes, context: Context) -> str:
    """The library tells scripts apart well, but Latin code pages by chance: it reads "£" as "Ł"."""
    if NOT_WESTERN.search(data):
        from charset_normalizer import from_bytes

        matches = from_bytes(data, cp_isolation=GUESSES, preemptive_behaviour=False)
        best = matches.best()
        codec = best.encoding if best else "cp1252"
        is_sure = len(matches) == 1 or codec.startswith("utf")
    else:
        codec = "cp1252"
        is_sure = data.decode("cp1252", "replace") == data.decode("cp1250", "replace")
    if not is_sure:
        context.warn("guessed_encoding", f"read as {codec}; if letters are wrong, give --encoding")
    return codec
