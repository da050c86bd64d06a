"""Bytes to text: by a byte order mark, a declared label or the `encoding` option, else as UTF-8 or by chardet."""

import codecs
import re
import sys
from collections.abc import Iterator
from typing import Final

from unpress.runtime.context import Context

BYTE_ORDER_MARKS: Final = {
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
# Where Python's codec of that name decodes less than WHATWG Encoding does.
SUPERSETS: Final = {"gbk": "gb18030", "euc_jp": "euc_jis_2004", "iso2022_jp": "iso2022_jp_ext"}
# Mail has charsets that the web has not. Python's other codecs, such as punycode, a document must not choose.
MAIL_CHARSETS: Final = r"utf-|cp\d|iso\d|mac-|koi8|euc_|gb|big5|shift_jis|hz"
SINGLE_BYTE: Final = ("cp125", "iso8859")
LONGEST_LABEL: Final = 64  # Python remembers each that it was asked for
COPIES: Final = 6  # of a whole text, on its way to the output
PIECE_SIZE: Final = 1 << 18  # bytes
# What people's programs save. Rare code pages would win guesses that they do not deserve.
GUESSES: Final = """cp1252 cp1250 iso8859-2 cp1251 koi8-r cp1253 cp1254 cp1255 cp1256 cp1257 cp874 cp932
    euc-jp gb18030 cp949 big5 utf-8 utf-16-le utf-16-be""".split()
SAMPLE_SIZE: Final = 1 << 17
LEAST_CONFIDENCE: Final = 0.15  # chardet's, from 0 to 1; a page of prose gives about 0.4


def decode_text(data: bytes, context: Context) -> str:
    return _decode(data, context, context.charset)[0]


def decode_labelled(data: bytes, context: Context, label: str | None) -> str:
    """For a piece of a document that names its own charset."""
    return _decode(data, context, label)[0]


def as_utf8(data: bytes, context: Context, declared: str) -> bytes:
    """`declared` is the charset that the document names, which `context.charset` outranks."""
    text, was_utf8 = _decode(data, context, context.charset if codec_for(context.charset) else declared)
    return data.removeprefix(codecs.BOM_UTF8) if was_utf8 else text.encode("utf-8", "replace")


def decode_pieces(data: bytes, context: Context) -> Iterator[str]:
    """The text in pieces of whole lines, so that a large file is never one string. The caller holds what it keeps."""
    codec, text = _codec_and_text(data, context, context.charset)
    if text is not None:
        yield text
        return
    decoder = codecs.getincrementaldecoder(codec)("replace")
    pending: list[str] = []  # the start of a line
    pending_size = damaged = 0
    for start in range(0, len(data), PIECE_SIZE):
        context.budget.check()
        is_last = start + PIECE_SIZE >= len(data)
        text = decoder.decode(data[start : start + PIECE_SIZE], is_last)
        damaged += text.count("\ufffd")
        end = len(text) if is_last else max(text.rfind("\n"), text.rfind("\r", 0, -1)) + 1
        if end or is_last:
            yield "".join([*pending, text[:end]])
            pending, pending_size = [], 0
        pending.append(text[end:])
        pending_size += len(text) - end
        context.budget.expect_bytes(pending_size * COPIES * 2)
    if codec.startswith("utf-8") and damaged:  # the file may spell that character itself
        damaged -= data.count("\ufffd".encode())
    _warn_of_damage(damaged, codec, context)


def _decode(data: bytes, context: Context, label: str | None) -> tuple[str, bool]:
    """The text, and whether the bytes were valid UTF-8. The budget holds it by its size in memory."""
    context.budget.hold_bytes(len(data) * COPIES)
    codec, text = _codec_and_text(data, context, label)
    is_intact = True
    if text is None:
        try:
            text = data.decode(codec)
        except UnicodeError:
            text, is_intact = data.decode(codec, "replace"), False
            _warn_of_damage(text.count("\ufffd"), codec, context)
    # One emoji makes every character take four bytes.
    context.budget.hold_bytes(max(0, sys.getsizeof(text) - sys.getsizeof("😀") - len(data)) * COPIES)
    return text, is_intact and codec.startswith("utf-8")


def _codec_and_text(data: bytes, context: Context, label: str | None) -> tuple[str, str | None]:
    """The codec, and the text too if that is short and finding the codec has decoded it."""
    declared = marked_codec(data) or codec_for(label)
    codec = declared or context.options.encoding
    start = 0
    # UTF-8 often bears a server's default label, and legacy text is never valid UTF-8.
    if (codec is None or (declared or "").startswith(SINGLE_BYTE)) and b"\0" not in data[:2]:
        try:
            if len(data) <= PIECE_SIZE:
                return "utf-8", data.decode()
            while start < len(data):
                end = start + PIECE_SIZE
                start += codecs.utf_8_decode(data[start:end], "strict", end >= len(data))[1]
            return "utf-8", None
        except UnicodeDecodeError as error:
            invalid = start + error.start
            start = data.rfind(b"\n", max(0, invalid - SAMPLE_SIZE // 2), invalid) + 1
    if codec is None:
        codec, confidence = guess_codec(data[start & ~1 : (start & ~1) + SAMPLE_SIZE])
        if confidence < LEAST_CONFIDENCE:
            context.warn("guessed_encoding", f"read as {codec}; if letters are wrong, give --encoding")
    return codec, None


def _warn_of_damage(count: int, codec: str, context: Context) -> None:
    if count > 0:
        context.warn("undecodable_text", f"{count} characters are not valid {codec}, and became \ufffd")


def marked_codec(data: bytes) -> str | None:
    """The codec that a byte order mark names."""
    return next((codec for mark, codec in BYTE_ORDER_MARKS.items() if data.startswith(mark)), None)


def guess_codec(sample: bytes) -> tuple[str, float]:
    """The likeliest codec, and chardet's confidence in it."""
    import chardet

    guess = chardet.detect(sample, include_encodings=GUESSES, compat_names=False)
    return codec_for(guess["encoding"]) or "cp1252", guess["confidence"]


def codec_for(label: str | None) -> str | None:
    """Python's codec for a label. None for an unknown one, and for ASCII, which mailers declare whatever they send."""
    label = (label or "")[:LONGEST_LABEL].strip(" \t\"'").lower()
    if label in ("", "us-ascii", "ascii"):
        return None
    import webencodings

    try:
        known = webencodings.lookup(label)
        if known is not None and known.name not in ("replacement", "x-user-defined"):
            return SUPERSETS.get(known.codec_info.name, known.codec_info.name)
        name = codecs.lookup(label.removeprefix("x-")).name
    except (LookupError, ValueError):
        return None
    return name if re.match(MAIL_CHARSETS, name) else None


def charset_of(content_type: str | None) -> str | None:
    match = re.search(r"(?i);\s*charset\s*=\s*[\"']?([\w.:-]+)", content_type) if content_type else None
    return match[1] if match else None
