"""Title, author, dates and language: from the information dictionary (14.3.3), or else from XMP (14.3.2)."""

import re
from typing import Final

from unpress.pdf.syntax.filters import decode
from unpress.pdf.syntax.objects import Dictionary
from unpress.pdf.syntax.text_strings import as_line

INFO_KEYS: Final = {
    "title": "Title",
    "author": "Author",
    "subject": "Subject",
    "keywords": "Keywords",
    "creator": "Creator",
    "producer": "Producer",
}
DATE_KEYS: Final = {"created": "CreationDate", "modified": "ModDate"}
XMP_PROPERTIES: Final = {
    "title": b"dc:title",
    "author": b"dc:creator",
    "subject": b"dc:description",
    "keywords": b"pdf:Keywords",
    "language": b"dc:language",
    "created": b"xmp:CreateDate",
    "modified": b"xmp:ModifyDate",
}
DATE: Final = re.compile(r"(?:D:)?(\d{4})(\d\d)?(\d\d)?(\d\d)?(\d\d)?(\d\d)?(?:(Z)|([-+]\d\d)'?(\d\d)?)?")
LONGEST_PROPERTY: Final = 8192


def read_metadata(info: Dictionary, catalog: Dictionary) -> dict[str, str]:
    found = {name: as_line(info.get(key)) for name, key in INFO_KEYS.items()}
    found.update({name: _iso_date(as_line(info.get(key))) for name, key in DATE_KEYS.items()})
    found["language"] = as_line(catalog.get("Lang"))
    packet = decode(catalog.child("Metadata"))
    for name, xmp_name in XMP_PROPERTIES.items():
        if packet and not found[name]:
            found[name] = _xmp_property(packet, xmp_name, name == "author")
    return {name: value for name, value in found.items() if value}


def _iso_date(text: str) -> str:
    """A date of 7.9.4, as precise as it is given. Empty if it is none."""
    date = DATE.match(text)
    if date is None or not ("01" <= (date[2] or "01") <= "12" and "01" <= (date[3] or "01") <= "31"):
        return ""
    day = "-".join([part for part in (date[1], date[2], date[3]) if part])
    if not date[4] or date[4] > "23":
        return day
    zone = date[7] or (f"{date[8]}:{date[9] or '00'}" if date[8] else "")
    return f"{day}T{date[4]}:{date[5] or '00'}:{date[6] or '00'}{zone}"


def _xmp_property(packet: bytes, name: bytes, is_list: bool) -> str:
    """Found by its usual prefix: an XML parser would cost more than the rest of a short document."""
    start = packet.find(name)
    if start < 0:
        return ""
    rest = packet[start + len(name) : start + LONGEST_PROPERTY]
    if rest.startswith(b"="):
        values = rest[2:].split(rest[1:2] or b'"')[:1]
    elif rest.partition(b">")[0].endswith(b"/"):
        return ""
    else:
        values = [piece.partition(b">")[2] for piece in rest.partition(b"</" + name)[0].split(b"<")]
    texts = [" ".join(value.decode("utf-8", "ignore").split()) for value in values if value.strip()]
    text = ", ".join(texts if is_list else texts[:1])
    if "&" not in text:
        return text
    import html

    return html.unescape(text)
