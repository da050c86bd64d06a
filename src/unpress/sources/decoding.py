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
LABELS: Final = {"windows-874": "cp874", "windows-31j": "cp932", "iso-8859-8-i": "iso8859-8"}
# Python has codecs that are no charsets, such as punycode and unicode_escape, which a document must not choose.
CHARSETS: Final = re.compile(r"utf-|cp\d|iso\d|mac-|koi8|euc_|gb|big5|shift_jis|tis-")
# What people's programs save, likeliest first. Rare code pages would win guesses that they do not deserve.
GUESSES: Final = (
    *("cp1252", "cp1250", "cp1251", "cp932", "gb18030", "cp949", "cp950", "euc_jp", "cp1254", "cp1253"),
    *("cp1255", "cp1256", "cp1257", "cp874", "koi8_r", "mac_roman", "utf_16_le", "utf_16_be", "utf_8"),
)


def decode_text(data: bytes, context: Context, declared: str | None = None) -> str:
    """`declared` is the charset that the document names, which `context.charset` outranks."""
    return decode_labelled(data, context, codec_for(context.charset) or declared)


def decode_labelled(data: bytes, context: Context, label: str | None) -> str:
    codec = next((codec for mark, codec in BYTE_ORDER_MARKS if data.startswith(mark)), None)
    codec = codec or codec_for(label)
    if codec in (None, "cp1252") and (codec or not context.options.encoding) and b"\0" not in data[:1024]:
        try:
            return data.decode()  # servers call UTF-8 Latin-1 by default, and Latin-1 is never valid UTF-8
        except UnicodeDecodeError:
            pass
    codec = codec or context.options.encoding or _guess(data, context)
    try:
        return data.decode(codec)
    except UnicodeError:
        text = data.decode(codec, "replace")
    count = text.count("\ufffd")
    context.warn("undecodable_text", f"{count} characters are not valid {codec}, and became \ufffd")
    return text


def codec_for(label: str | None) -> str | None:
    """None for an unknown label, and for ASCII, which mail programs declare whatever they send."""
    label = (label or "").strip(" \t\"'").lower().removeprefix("x-")
    try:
        name = codecs.lookup(LABELS.get(label, label)).name
    except (LookupError, ValueError):
        return None
    return SUPERSETS.get(name, name) if CHARSETS.match(name) else None


def _guess(data: bytes, context: Context) -> str:
    from charset_normalizer import CharsetMatch, from_bytes

    def likeliest(match: CharsetMatch) -> str:
        return min(match.could_be_from_charset, key=GUESSES.index)

    def doubt(match: CharsetMatch) -> float:
        return match.chaos - match.coherence / 10 + GUESSES.index(likeliest(match)) / 500

    matches = sorted(from_bytes(data, cp_isolation=list(GUESSES), preemptive_behaviour=False), key=doubt)
    codec = likeliest(matches[0]) if matches else GUESSES[0]
    if len(matches) != 1 and not codec.startswith("utf"):
        context.warn("guessed_encoding", f"read as {codec}; if letters are wrong, give --encoding")
    return codec
