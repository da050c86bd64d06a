"""A message as MAPI properties ([MS-OXPROPS]), which both MSG and winmail.dat hold, to Content."""

import re
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from functools import partial
from typing import Final

from unpress.model.blocks import Block
from unpress.model.content import Content
from unpress.model.errors import DamagedFileError
from unpress.readers.attachments import Attachment
from unpress.readers.formats import FORMATS
from unpress.readers.mail.bodies import HtmlBodies, Resource, plain_body
from unpress.readers.mail.message import message_content
from unpress.readers.mail.parts import Part
from unpress.readers.mail.reader import body_and_attachments
from unpress.readers.mail.rtf_body import unpacked_rtf
from unpress.readers.office.rtf.encapsulation import encapsulated_html, is_from_html, is_from_text
from unpress.runtime.context import Context
from unpress.sources.code_pages import codec_of_page
from unpress.sources.files import extension_of
from unpress.sources.text import decode_labelled

# Property types ([MS-OXCDATA] 2.11.1)
OBJECT: Final = 0x000D
STRING_8: Final = 0x001E
STRING: Final = 0x001F
TIME: Final = 0x0040
BINARY: Final = 0x0102

# Of a message
MESSAGE_CLASS: Final = 0x001A
SUBJECT: Final = 0x0037
SUBMIT_TIME: Final = 0x0039
DELIVERY_TIME: Final = 0x0E06
TRANSPORT_HEADERS: Final = 0x007D
BODY: Final = 0x1000
RTF_BODY: Final = 0x1009
HTML_BODY: Final = 0x1013
MESSAGE_ID: Final = 0x1035
INTERNET_CODE_PAGE: Final = 0x3FDE
LOCALE: Final = 0x3FF1
MESSAGE_CODE_PAGE: Final = 0x3FFD
# A name, then its addresses, the SMTP one first
AUTHOR: Final = (0x0042, 0x5D02, 0x0065)
SENDER: Final = (0x0C1A, 0x5D01, 0x0C1F)
RECIPIENT: Final = (0x3001, 0x39FE, 0x3003)
RECIPIENT_TYPE: Final = 0x0C15
# For each line, the type of its recipients, and the property that has only their names
RECIPIENT_LINES: Final = {"To": (1, 0x0E04), "Cc": (2, 0x0E03), "Bcc": (3, 0x0E02)}
# Of an attachment
ATTACHMENT_DATA: Final = 0x3701
FILE_NAME: Final = 0x3704
NAMES: Final = (0x3707, FILE_NAME, 0x3001)
PATHS: Final = (0x370D, 0x3708)
MEDIA_TYPE: Final = 0x370E
CONTENT_ID: Final = 0x3712

FIRST_NAMED_ID: Final = 0x8000  # from here on, each file has its own ids
NAMED: Final = 0x10000  # added to the long id of a named property, to keep it apart from the tagged ones
MEETING: Final = {"Start": NAMED + 0x820D, "End": NAMED + 0x820E, "Location": NAMED + 0x8208}
# What Outlook's form shows beside the body, by the start of the message class
FORM_LINES: Final = {
    "ipm.appointment": MEETING,
    "ipm.schedule.meeting": MEETING,
    "ipm.task": {"Start": NAMED + 0x8104, "Due": NAMED + 0x8105, "Owner": NAMED + 0x811F},
    "ipm.contact": {
        "Company": 0x3A16, "Department": 0x3A18, "Job title": 0x3A17, "Email": NAMED + 0x8083,
        "Email 2": NAMED + 0x8093, "Email 3": NAMED + 0x80A3, "Business phone": 0x3A08, "Home phone": 0x3A09,
        "Mobile phone": 0x3A1C, "Fax": 0x3A24, "Business address": NAMED + 0x801B,
        "Home address": NAMED + 0x801A, "Web page": 0x3A51,
    },
}  # fmt: skip
# Primary language ids ([MS-LCID]), but for English, which is also the setting of many who write in other scripts
WESTERN_LANGUAGES: Final = (0x03, 0x06, 0x07, 0x0A, 0x0B, 0x0C, 0x0F, 0x10, 0x13, 0x14, 0x16, 0x1D)
ANSI_CODE_PAGES: Final = {
    28591: 1252,
    28592: 1250,
    20866: 1251,
    21866: 1251,
    50220: 932,
    51932: 932,
    51949: 949,
}
NO_TIME: Final = 4500  # Outlook writes "none" as a day in this year or the next
PICTURE_TYPES: Final = {"png": "image/png", "jpg": "image/jpeg", "jpeg": "image/jpeg", "gif": "image/gif"}


@dataclass
class MapiObject:
    """A message, a recipient or an attachment. `values` has each property's type and bytes, by its id."""

    values: dict[int, tuple[int, bytes]] = field(default_factory=dict)
    recipients: "list[MapiObject]" = field(default_factory=list)
    attachments: "list[MapiObject]" = field(default_factory=list)
    embedded: "MapiObject | None" = None  # the message that an attachment holds

    def data(self, key: int) -> bytes:
        return self.values.get(key, (0, b""))[1]

    def number(self, key: int) -> int:
        return int.from_bytes(self.data(key)[:4], "little")


def read_message(message: MapiObject, context: Context) -> Content:
    return _Reader(message, context).content()


class _Reader:
    def __init__(self, message: MapiObject, context: Context) -> None:
        self.message = message
        self.context = context
        self.html_charset = codec_of_page(message.number(INTERNET_CODE_PAGE), "")
        self.charset = codec_of_page(_ansi_code_page(message), "")
        self.html = HtmlBodies(context)

    def content(self) -> Content:
        sources = self.message.attachments
        if len(sources) == 1 and self._line(sources[0], MEDIA_TYPE) == "multipart/signed":
            # A signed message keeps its MIME form, body and all, as its one attachment ([MS-OXOSMIME] 2.1.1).
            root = Part(memoryview(sources[0].data(ATTACHMENT_DATA)), self.context, 0)
            return message_content(self._headers(), *body_and_attachments(root, self.context), self.context)
        attachments = [(self._text(each, CONTENT_ID).strip("<>"), self._attachment(each)) for each in sources]
        for content_id, attachment in attachments:
            kind = attachment.media_type or PICTURE_TYPES.get(extension_of(attachment.name), "")
            self.html.resources["cid:" + content_id] = Resource(kind, partial(bytes, attachment.data))
        body = self._body()
        listed = [attachment for content_id, attachment in attachments if not self._is_shown(content_id)]
        return message_content(self._headers(), body, listed, self.context)

    def _is_shown(self, content_id: str) -> bool:
        """Whether an attachment is a picture in the body."""
        is_picture = self.html.resources["cid:" + content_id].media_type.startswith("image/")
        return is_picture and content_id in self.html.shown

    def _text(self, owner: MapiObject, *keys: int) -> str:
        """The first of these properties that has a value."""
        for key in keys:
            kind, data = owner.values.get(key, (0, b""))
            if kind == STRING:
                text = data.decode("utf-16-le", "replace").rstrip("\0")
            elif kind == STRING_8:
                text = decode_labelled(data.rstrip(b"\0"), self.context, self.charset)
            else:
                text = _time(data) if kind == TIME else ""
            if text.strip():
                return text
        return ""

    def _line(self, owner: MapiObject, *keys: int) -> str:
        return " ".join(self._text(owner, *keys).split())

    def _person(self, owner: MapiObject, keys: tuple[int, int, int]) -> str:
        """Exchange's own addresses, which have no "@", mean nothing to a reader."""
        name, *addresses = [self._line(owner, key) for key in keys]
        address = next((each for each in addresses if "@" in each), "")
        name = name.removesuffix(f"<{address}>").strip("' ")
        name = "" if name == address else name
        return f"{name} <{address}>" if name and address else name or address

    def _headers(self) -> dict[str, str]:
        message = self.message
        transport = self._text(message, TRANSPORT_HEADERS).encode("utf-8", "replace")
        sent = Part(memoryview(transport), self.context, 0)
        author = self._person(message, AUTHOR) or self._person(message, SENDER)
        headers = {
            "Subject": self._line(message, SUBJECT),
            "From": author if "@" in author else sent.header("from") or author,
        }
        for line, (kind, names) in RECIPIENT_LINES.items():
            recipients = [each for each in message.recipients if each.number(RECIPIENT_TYPE) & 3 == kind]
            people = [self._person(each, RECIPIENT) for each in recipients]
            headers[line] = ", ".join(filter(None, people)) or self._line(message, names)
        headers["Date"] = sent.header("date") or self._line(message, SUBMIT_TIME, DELIVERY_TIME)
        headers["Message-ID"] = self._line(message, MESSAGE_ID)
        message_class = self._line(message, MESSAGE_CLASS).lower()
        for start, lines in FORM_LINES.items():
            if message_class.startswith(start):
                headers |= {name: self._line(message, key) for name, key in lines.items()}
        return headers

    def _body(self) -> list[Block]:
        """The richest form that has content, which is what Outlook shows."""
        kind, html = self.message.values.get(HTML_BODY, (0, b""))
        if kind == STRING:
            blocks = self.html.read(self._text(self.message, HTML_BODY).encode("utf-8", "replace"), "utf-8")
        else:
            blocks = self.html.read(html.rstrip(b"\0"), self.html_charset) if html else []
        return blocks or self._rtf_body() or plain_body(self._text(self.message, BODY), self.context.budget)

    def _rtf_body(self) -> list[Block]:
        packed, has_plain = self.message.data(RTF_BODY), bool(self.message.data(BODY))
        if not packed:
            return []
        try:
            rtf = unpacked_rtf(packed, self.context.budget)
            if is_from_html(rtf):
                html = encapsulated_html(rtf, self.context)
                return self.html.read(html.encode("utf-8", "replace"), "utf-8")
            if is_from_text(rtf) and has_plain:
                return []
            return FORMATS["rtf"].read(rtf, self.context).blocks
        except DamagedFileError as error:
            self.context.warn("repaired_file" if has_plain else "unreadable_part", error.detail)
            return []

    def _attachment(self, source: MapiObject) -> Attachment:
        if source.embedded is not None:
            name = self._line(source, *NAMES) or self._line(source.embedded, SUBJECT) or "forwarded message"
            return Attachment(name, "application/vnd.ms-outlook", b"", partial(read_message, source.embedded))
        name = re.split(r"[/\\]", self._line(source, *NAMES))[-1] or "unnamed"
        if ATTACHMENT_DATA not in source.values:
            path = self._line(source, *PATHS)
            detail = f"only a link to {path}" if path else "an embedded object of a kind that is not read"
            self.context.warn("unreadable_attachment", detail, part=name)
        return Attachment(name, self._line(source, MEDIA_TYPE), source.data(ATTACHMENT_DATA))


def _ansi_code_page(message: MapiObject) -> int:
    """That of the strings of 8 bits. The internet code page may be one for transfer only, such as UTF-8."""
    internet, language = message.number(INTERNET_CODE_PAGE), message.number(LOCALE) & 0x3FF
    if stated := message.number(MESSAGE_CODE_PAGE):
        return stated
    if language in WESTERN_LANGUAGES:
        return 1252
    return ANSI_CODE_PAGES.get(internet, internet if 874 <= internet <= 1258 else 0)


def _time(data: bytes) -> str:
    """From tenths of a microsecond since 1601, in UTC."""
    ticks = int.from_bytes(data[:8], "little")
    try:
        time = datetime(1601, 1, 1, tzinfo=UTC) + timedelta(microseconds=ticks // 10)
    except OverflowError:
        return ""
    return format_datetime(time) if 1601 < time.year < NO_TIME else ""
