"""What the first bytes of a file say: whether it is text, and the formats whose signature is more than a prefix."""

import re
from typing import Final

from unpress.sources.text import guess_codec, marked_codec

HEAD_SIZE: Final = 8192
PDF_HEADER_SPAN: Final = 1024  # bytes within which viewers look for "%PDF-", and for "%%EOF" from the end
TAR_BLOCK: Final = 512
BITMAP_HEADER_SIZES: Final = (12, 16, 40, 52, 56, 64, 108, 124)
HEIF_BRANDS: Final = (b"heic", b"heix", b"hevc", b"heim", b"heis", b"mif1", b"msf1")
CONTROLS: Final = bytes([*range(8), *range(14, 26), *range(28, 32)])  # not tabs, line ends, Ctrl-Z or escape
MOST_CONTROLS: Final = 0.02  # share of the bytes of a text
LONGEST_UNBROKEN: Final = 2048  # bytes of a text in a legacy encoding that have no space or line end

# These are compiled when first used, which a PDF never does.
PDF_WITHOUT_HEADER: Final = rb"(?:%[^\r\n]*+\s++)*+\d+ \d+ obj\s*<<"
HTML_START: Final = (
    r"(?is)\s*+(?:<\?xml[^>]*>\s*+|<!--(?>.*?-->)\s*+)*+"
    r"<(?:!doctype\s+html|html|head|body|meta|title|script|style|div|table|section|article|main|h[1-6]|p|ul|ol)[\s>]"
)
XML_ROOT: Final = r"(?s)\s*+(?:<\?(?>.*?\?>)\s*+|<!--(?>.*?-->)\s*+|<!DOCTYPE[^>]*+>\s*+)*+(<[\w:][^>]*+)"
MAIL_HEADERS: Final = r"(?:From .*\n)?(?:[!-9;-~]+:.*\n(?:[ \t].*\n)*)+"
MAIL_FIELDS: Final = r"(?im)^(from|to|subject|date|received|message-id|mime-version|return-path):"
REFUSALS: Final = {
    rb"%!PS|\xc5\xd0\xd3\xc6": "PostScript is not supported; convert it to PDF, for example with `ps2pdf`",
    rb"Rar!\x1a\x07|7z\xbc\xaf|\xfd7zXZ\0|BZh[1-9]1AY|\x28\xb5\x2f\xfd|MSCF\0": (
        "this is an archive, but not ZIP, tar or gzip; unpack it first"
    ),
    rb"(?:RIFF|RIFX|RF64)....(?:WAVE|AVI )|FORM....AIF|\.snd\0|ID3[\2-\4]\0|OggS\0|fLaC\0|\0...ftyp": (
        "this is sound, video or other binary data that unpress does not read"
    ),
    rb"P[4-6]\s+(?:#[^\n]*\n)*\d+\s+\d+\s": "this is a binary Netpbm image; save it as PNG",
    rb"!BDN": "this is an Outlook mailbox (PST); export its messages, for example with `readpst`",
}


def refusal_for(data: bytes) -> str | None:
    """The message for a format that is known and not read."""
    return next((message for start, message in REFUSALS.items() if re.match(start, data[:256], re.S)), None)


def is_text(data: bytes, is_labelled: bool) -> bool:
    """A stray zero byte is forgiven in UTF-8, and in a file that `is_labelled` as text by its name or type."""
    head = data[:HEAD_SIZE]
    if marked_codec(head) in ("utf-16", "utf-32"):
        return bytes(5) not in head
    controls = len(head) - len(head.translate(None, CONTROLS))
    are_strays = controls <= 2 and head.isascii() and len(head) > 4 * controls  # in a very short text
    if controls > MOST_CONTROLS * len(head) and not are_strays:
        return b"\0" in head and _is_unmarked_utf16(head)
    if is_labelled or "\ufffd" not in head.decode("utf-8", "replace")[:-1]:
        return True
    return b"\0" not in head and max(map(len, head.split())) <= LONGEST_UNBROKEN


def _is_unmarked_utf16(head: bytes) -> bool:
    codec = guess_codec(head)[0]
    return codec.startswith("utf-16") and "".join(head.decode(codec, "ignore").split()).isprintable()


def is_pdf_after_junk(data: bytes) -> bool:
    """A PDF behind a few stray bytes or HTTP headers, as against a text that quotes one."""
    start = data.find(b"%PDF-", 0, PDF_HEADER_SPAN)
    if start < 0:
        return re.match(PDF_WITHOUT_HEADER, data[:HEAD_SIZE]) is not None
    before = data[:start]
    if len(before.split()) <= 1 and re.match(rb"%PDF-\d\.\d[ \t]*[\r\n]", data[start : start + 16]):
        return True
    if not data[-PDF_HEADER_SPAN:].rstrip(b"\0\t\n\r ").endswith(b"%%EOF"):
        return False
    follows_prose = re.search(rb"\w \w+ \w", before) and not before.startswith(b"HTTP/")
    return not follows_prose or not is_text(data[start:], False)


def is_tar(data: bytes) -> bool:
    """By the checksum of the first header, since the oldest kind has no signature."""
    stated = data[148:156].strip(b"\0 ")
    if len(data) < TAR_BLOCK or not stated or stated.strip(b"01234567") or b"\0" not in data[:257]:
        return False
    return int(stated, 8) == sum(data[:148]) + 8 * ord(" ") + sum(data[156:TAR_BLOCK])


def is_bitmap(data: bytes) -> bool:
    header_size = int.from_bytes(data[14:18], "little")
    return data[:2] == b"BM" and len(data) > 18 and header_size in BITMAP_HEADER_SIZES


def is_webp(data: bytes) -> bool:
    return data[:4] == b"RIFF" and data[8:12] == b"WEBP"


def is_heif(data: bytes) -> bool:
    return data[4:8] == b"ftyp" and data[8:12] in HEIF_BRANDS and data[:1] == b"\0"


def _head_text(data: bytes) -> str:
    head = data[:HEAD_SIZE]
    return head.decode(marked_codec(head) or "utf-8", "replace")


def is_html(data: bytes) -> bool:
    return re.match(HTML_START, _head_text(data)) is not None


def xml_root(data: bytes) -> str:
    """The start tag of an XML file's root, with its attributes; empty for anything else."""
    found = re.match(XML_ROOT, _head_text(data))
    return found[1] if found else ""


def is_flat_opendocument(kind: str, data: bytes) -> bool:
    root = xml_root(data)
    return root.startswith("<office:document") and f"application/vnd.oasis.opendocument.{kind}" in root


def is_excel_xml(data: bytes) -> bool:
    root = xml_root(data)
    return "Workbook" in root[:40] and "urn:schemas-microsoft-com:office:spreadsheet" in root


def is_xml(data: bytes) -> bool:
    return _head_text(data).startswith("<?xml ")


def is_json(data: bytes) -> bool:
    starts = re.match(r'\s*(?:\[\s*)*\{\s*"[^"\n]*"\s*:', _head_text(data))
    return starts is not None and data[-HEAD_SIZE:].rstrip(b"\0\t\n\r ").endswith((b"}", b"]"))


def is_word_xml(data: bytes) -> bool:
    """Word 2003 XML, or the flat package that later versions save as "Word XML Document"."""
    root = xml_root(data)
    is_flat_package = root.startswith("<pkg:package") and b'pkg:name="/word/document' in data
    return is_flat_package or ("wordDocument" in root[:40] and "office/word/2003/wordml" in root)


def is_rtf(data: bytes) -> bool:
    return data[:16].removeprefix(b"\xef\xbb\xbf").lstrip().startswith(b"{\\rtf")


def is_notebook(data: bytes) -> bool:
    if not _head_text(data).lstrip().startswith("{"):
        return False
    return data.find(b'"nbformat"') >= 0 and (data.find(b'"cells"') >= 0 or data.find(b'"worksheets"') >= 0)


def is_mail(data: bytes) -> bool:
    headers = re.match(MAIL_HEADERS, _head_text(data))
    return headers is not None and len({field.lower() for field in re.findall(MAIL_FIELDS, headers[0])}) >= 3
