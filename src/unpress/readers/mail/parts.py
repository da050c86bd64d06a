"""Splits a MIME message into parts, within the limits, and decodes their headers and bodies.

The standard parser reads the headers. It would hold a whole message as lines, and recurse without a bound, so
bodies are cut at their boundaries here (RFC 2046, 5.1.1).
"""

import binascii
import re
from email.errors import HeaderParseError
from email.header import decode_header
from email.parser import HeaderParser
from email.utils import unquote
from typing import Final
from urllib.parse import unquote_to_bytes

from unpress.readers.attachments import LONGEST_NAME
from unpress.runtime.context import Context
from unpress.sources.text import decode_labelled

HEADERS: Final = re.compile(
    rb"(?:From [^\n]*\n)?((?:[!-9;-~]++[ \t]*+:[^\n]*+\n?(?:[ \t][^\n]*+\n?)*+)*+)(?:\r?\n)?"
)
PARAMETER: Final = re.compile(r""";\s*+([\w-]++)(?:\*(\d{1,4}))?(\*)?\s*+=\s*+("(?:[^"\\]|\\.)*+"|[^;]*+)""")
# RFC 5322, 3.2.2. Careless mailers do not quote a name such as `scan (2).pdf`, which holds no comment.
COMMENT_OR_STRING: Final = re.compile(
    r"""("(?:[^"\\]|\\.)*+"?)|\((?:[^()\\]|\\.|\((?:[^()\\]|\\.)*+\))*+\)(?![^;"()]{0,80}\.\w{1,5}\s*(?:;|$))"""
)
LANGUAGE: Final = re.compile(r"(=\?[^?*\s]++)\*[\w-]*+(?=\?)")  # RFC 2231, 5
ENCODED_WORD: Final = r"=\?[^?\s]++\?[bBqQ]\?[^?]*+\?="
ENCODED_WORDS: Final = re.compile(rf"{ENCODED_WORD}(?:\s*+{ENCODED_WORD}){{0,255}}")
SHORT_WORD: Final = 6  # bytes; headers are split into words
BASE64_RUN: Final = re.compile(rb"[^=]+")
NOT_BASE64: Final = bytes(
    set(range(256)) - set(b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=")
)


class Part:
    def __init__(
        self, data: memoryview, context: Context, depth: int, default_type: str = "text/plain"
    ) -> None:
        context.budget.check_depth(depth)
        context.budget.check()
        self.context = context
        head = HEADERS.match(data)
        assert head is not None  # the pattern matches nothing, too
        context.budget.hold_nodes(1 + len(head[0]) // SHORT_WORD + head[1].count(b"\n"))
        self.headers = HeaderParser().parsestr(decode_labelled(head[1], context, None))
        self.body = data[head.end() :]
        media_type = self.structured("content-type").partition(";")[0].strip().lower()
        self.type = media_type if "/" in media_type else default_type
        self.children: list[Part] = []
        if self.type.startswith("multipart/"):
            inner_type = "message/rfc822" if self.type == "multipart/digest" else "text/plain"
            for piece in self._pieces():
                self.children.append(Part(piece, context, depth + 1, inner_type))
            self.type = self.type if self.children else "text/plain"

    def _pieces(self) -> list[memoryview]:
        boundary = self.parameter("content-type", "boundary").encode("utf-8", "replace")
        delimiter = re.compile(b"--" + re.escape(boundary[:200]) + rb"(--)?[ \t]*+(?:\r?\n|\Z)")
        pieces, start = [], -1
        for line in delimiter.finditer(self.body):
            self.context.budget.tick()
            if not boundary or (line.start() and self.body[line.start() - 1] != ord("\n")):
                continue
            if start >= 0:
                self.context.budget.hold_blocks(2)
                ending = 2 if self.body[line.start() - 2] == ord("\r") else 1
                pieces.append(self.body[start : line.start() - ending])
            if line[1]:
                return pieces
            start = line.end()
        if start >= 0 and bytes(self.body[start : start + 80]).strip():
            self.context.warn("truncated_file", "the message ends in the middle of a part")
            pieces.append(self.body[start:])
        return pieces

    def raw(self, name: str) -> str:
        return " ".join(str(self.headers.get(name, "")).split())

    def structured(self, name: str) -> str:
        """A header of tokens and parameters, without its comments."""
        value = self.raw(name)
        return COMMENT_OR_STRING.sub(lambda found: found[1] or "", value).strip() if "(" in value else value

    @property
    def content_id(self) -> str:
        return self.structured("content-id").strip("<>")

    def header(self, name: str) -> str:
        """Every header so named, decoded."""
        values = [" ".join(str(value).split()) for value in self.headers.get_all(name, [])]
        return ", ".join([self._decoded(value) for value in values if value])

    def _decoded(self, text: str) -> str:
        return ENCODED_WORDS.sub(self._decode_words, text)

    def _decode_words(self, words: re.Match[str]) -> str:
        self.context.budget.check()
        try:
            pieces = decode_header(LANGUAGE.sub(r"\1", words[0]))
        except HeaderParseError:
            return words[0]
        return "".join(
            text if isinstance(text, str) else decode_labelled(text, self.context, charset)
            for text, charset in pieces
        )

    def parameter(self, header: str, name: str) -> str:
        """With RFC 2231's continuations and charset, and the encoded words that mail programs use instead."""
        found = [each for each in PARAMETER.findall(self.structured(header)) if each[0].lower() == name]
        extended = [each for each in found if each[1] or each[2]]  # they outrank the fallback beside them
        sections = {
            int(number or 0): (star, unquote(value.strip())) for _, number, star, value in extended or found
        }
        pieces = [sections[number] for number in sorted(sections)]
        text = "".join([value for _, value in pieces])
        if any(star for star, _ in pieces):
            charset = ""
            if pieces[0][0] and pieces[0][1].count("'") >= 2:
                charset, _, first = pieces[0][1].split("'", 2)
                pieces[0] = ("*", first)
            data = b"".join([unquote_to_bytes(value) if star else value.encode() for star, value in pieces])
            return decode_labelled(data, self.context, charset)
        return text if name == "boundary" else self._decoded(text)

    @property
    def file_name(self) -> str:
        name = self.parameter("content-disposition", "filename") or self.parameter("content-type", "name")
        return re.split(r"[/\\]", name)[-1][-LONGEST_NAME:]

    def data(self) -> bytes:
        budget = self.context.budget
        budget.hold_bytes(3 * len(self.body))  # as cut out, as cleaned and as decoded
        encoding = self.structured("content-transfer-encoding").lower()
        if encoding.startswith("quoted-printable"):
            return binascii.a2b_qp(self.body)
        if not encoding.startswith("base64"):
            return bytes(self.body)
        decoded = bytearray()
        for found in BASE64_RUN.finditer(bytes(self.body).translate(None, NOT_BASE64)):  # some pad every line
            budget.tick()
            run = found[0]
            decoded += binascii.a2b_base64(run[: len(run) - (len(run) % 4 == 1)] + b"==")
        return bytes(decoded)
