"""Mail (RFC 5322 and MIME): the headers, one body of the alternatives, and the attachments, converted."""

import re
from itertools import chain
from typing import Final

from unpress.model.blocks import Block
from unpress.model.content import Content
from unpress.readers.attachments import Attachment, prefix_notes
from unpress.readers.mail.bodies import HtmlBodies, Resource, plain_body
from unpress.readers.mail.message import HEADERS, message_content
from unpress.readers.mail.parts import Part
from unpress.runtime.context import Context
from unpress.sources.text import decode_labelled

# Delivery reports are lines of text.
PLAIN_TYPES: Final = (
    "text/plain",
    "message/delivery-status",
    "message/disposition-notification",
    "text/rfc822-headers",
)
SIGNATURES: Final = (
    "application/pgp-signature",
    "application/pkcs7-signature",
    "application/x-pkcs7-signature",
)
REPEATS: Final = ("text/x-amp-html", "text/watch-html", "text/enriched")  # further forms of the same body
# RFC 4155: a mailbox opens each message with its sender and the time.
ENVELOPE: Final = re.compile(rb"\n\r?\n(?=From \S{1,320} [^\n]{0,40}\d\d:\d\d[^\n]{0,40}\n[\w-]{1,80}:)")
ESCAPED_FROM: Final = re.compile(rb"\n>(?=>*+From )")  # a mailbox adds one ">" to such a line


def read(data: bytes, context: Context) -> Content:
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):  # saved by an editor, whatever its parts declare
        data = re.sub(rb"(?i)charset=", b"was=", decode_labelled(data, context, None).encode())
    data = data.removeprefix(b"\xef\xbb\xbf").lstrip()
    is_mailbox = data.startswith(b"From ")
    breaks = ENVELOPE.finditer(data) if is_mailbox else iter(())
    content, start = None, 0
    for number, end in enumerate(chain((found.end() for found in breaks), [len(data)]), 1):
        source = memoryview(data)[start:end]
        if is_mailbox and ESCAPED_FROM.search(source):
            source = memoryview(ESCAPED_FROM.sub(b"\n", source))
        message = _message(Part(source, context, 0), context)
        start = end
        if content is None:
            content = message
        else:
            context.budget.hold_blocks(3)
            prefix_notes(message.blocks, f"m{number}-")
            content.blocks += message.blocks
            content.stats.attachments = (content.stats.attachments or 0) + (message.stats.attachments or 0)
    return content or Content()


def _message(root: Part, context: Context) -> Content:
    headers = {name: root.header(name) for name in HEADERS}
    return message_content(headers, *body_and_attachments(root, context), context)


def body_and_attachments(root: Part, context: Context) -> tuple[list[Block], list[Attachment]]:
    message = Message(root, context)
    body = message.body(root)
    return body, [_attachment(part) for part in message.attachments]


def _attachment(part: Part) -> Attachment:
    name = part.file_name or ("forwarded message" if part.type == "message/rfc822" else "unnamed")
    charset = part.parameter("content-type", "charset")
    return Attachment(name, f"{part.type}; charset={charset}" if charset else part.type, part.data())


def _leaves(part: Part) -> list[Part]:
    return [leaf for child in part.children for leaf in _leaves(child)] if part.children else [part]


def _is_body(part: Part) -> bool:
    is_attached = part.structured("content-disposition").lower().startswith("attachment") or part.file_name
    return (part.type in PLAIN_TYPES or part.type == "text/html") and not is_attached


class Message:
    def __init__(self, root: Part, context: Context) -> None:
        self.context = context
        self.attachments: list[Part] = []
        self.html = HtmlBodies(context)
        for part in _leaves(root):
            for address in ("cid:" + part.content_id, part.raw("content-location")):
                self.html.resources[address] = Resource(part.type, part.data)

    def body(self, part: Part) -> list[Block]:
        """Also gathers the attachments."""
        if part.type == "multipart/alternative":
            return self._best_alternative(part)
        blocks: list[Block] = []
        for child in part.children:
            is_resource = part.type == "multipart/related" and child is not part.children[0]
            if not (is_resource and (child.type == "text/css" or self._is_shown(child))):
                blocks += self.body(child)
        if _is_body(part):
            return self._text(part)
        if not part.children and part.type not in SIGNATURES:
            self.attachments.append(part)
        return blocks

    def _is_shown(self, part: Part) -> bool:
        is_named = part.content_id in self.html.shown or bool(part.raw("content-location"))
        return is_named and part.type.startswith("image/")

    def _best_alternative(self, part: Part) -> list[Block]:
        """The last HTML, which is what mail programs show, unless it is empty."""
        blocks: list[Block] = []
        latest_first = part.children[::-1]
        for child in sorted(latest_first, key=lambda child: child.type == "text/plain"):
            if not blocks and (child.children or _is_body(child)):
                blocks = self.body(child)
            else:
                others = [leaf for leaf in _leaves(child) if not _is_body(leaf)]
                self.attachments += [leaf for leaf in others if leaf.type not in REPEATS]
        return blocks

    def _text(self, part: Part) -> list[Block]:
        charset = part.parameter("content-type", "charset")
        if part.type == "text/html":
            return self.html.read(part.data(), charset)
        joint = None
        if part.parameter("content-type", "format").lower() == "flowed":
            joint = "" if part.parameter("content-type", "delsp").lower() == "yes" else " "
        return plain_body(decode_labelled(part.data(), self.context, charset), self.context.budget, joint)
