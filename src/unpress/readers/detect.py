"""The format of an input. A binary signature outranks any label; for text, the media type and the name decide."""

from typing import Final

from unpress.model.errors import DamagedFileError, InputError, UnsupportedFormatError
from unpress.model.options import Options
from unpress.readers.formats import (
    BINARY_EXTENSIONS,
    BUILT_IN,
    BY_EXTENSION,
    BY_MEDIA_TYPE,
    FORMATS,
    Format,
    registered_formats,
)
from unpress.runtime.budget import Budget
from unpress.runtime.context import Context
from unpress.sources.files import extension_of
from unpress.sources.signatures import HEAD_SIZE, is_pdf_after_junk, is_text, refusal_for, xml_root

CONTAINER_SIGNATURES: Final = (b"PK\x03\x04", b"PK\x05\x06", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1")
ARCHIVES: Final = ("zip", "tar", "gz")  # another package's format may be packed in one
SHEETS: Final = ("xls", "xlsx", "xlsb", "ods")
SEPARATORS: Final = (b"\t", b",", b";")


def detect(
    data: bytes, file_name: str | None, content_type: str | None, context: Context
) -> tuple[Format, bytes]:
    """The format, and the bytes to read, which differ from `data` if it was an encrypted container."""
    if not data:
        raise InputError("the file is empty")
    media_type = (content_type or "").partition(";")[0].strip().lower()
    extension = "pdf" if media_type == "application/pdf" else extension_of(file_name)
    try:
        format, data = _our_format(data, extension, media_type, context)
    except (UnsupportedFormatError, DamagedFileError):
        if registered := _registered_format(data, extension, media_type):
            return registered, data
        raise
    is_claimed = BY_EXTENSION.get(extension) is format
    if not is_claimed and (format.is_text or format.name in ARCHIVES):
        return _registered_format(data, extension, media_type) or format, data
    return format, data


def check_head(head: bytes, file_name: str, options: Options) -> None:
    """Raises what `detect` would, judging by a file's start. ZIP and OLE files pass: only the whole tells."""
    if not head.startswith(CONTAINER_SIGNATURES):
        detect(head, file_name, None, Context(options, Budget(options.limits)))


def _our_format(data: bytes, extension: str, media_type: str, context: Context) -> tuple[Format, bytes]:
    if not data.startswith(CONTAINER_SIGNATURES):
        signed = next((each for each in BUILT_IN if not each.is_text and each.has_signature(data)), None)
        return signed or _unsigned_format(data, extension, media_type), data
    from unpress.sources.containers.identify import open_container

    name, data = open_container(data, context)
    if name not in FORMATS:
        raise UnsupportedFormatError(f"this is a {name.upper()} file, which unpress does not read")
    return FORMATS[name], data


def _registered_format(data: bytes, extension: str, media_type: str) -> Format | None:
    formats = registered_formats()
    signed = (each for each in formats if each.has_signature(data))
    named = (each for each in formats if extension in each.extensions or media_type in each.media_types)
    return next(signed, None) or next(named, None)


def _unsigned_format(data: bytes, extension: str, media_type: str) -> Format:
    if refusal := refusal_for(data):
        raise UnsupportedFormatError(refusal)
    # Servers and mail programs call anything text/plain, so no format claims that type.
    labels = (BY_MEDIA_TYPE.get(media_type), BY_EXTENSION.get(extension))
    label = next((each for each in labels if each is not None and each.is_text), None)
    if label is not None:
        _require_text(data, extension, is_labelled=True)
        return _carried_format(label, data)
    if extension == "pdf" and b"%PDF-" in data[:HEAD_SIZE]:
        return FORMATS["pdf"]
    sniffed = next((each for each in BUILT_IN if each.is_text and each.has_signature(data)), None)
    if sniffed is None and is_pdf_after_junk(data):
        return FORMATS["pdf"]
    _require_text(data, extension, is_labelled=sniffed is not None)
    if extension in BINARY_EXTENSIONS:
        return sniffed or _misnamed_text(data[:HEAD_SIZE], extension)
    return sniffed if sniffed is not None and media_type != "text/plain" else FORMATS["text"]


def _require_text(data: bytes, extension: str, is_labelled: bool) -> None:
    if not is_text(data, is_labelled=is_labelled):
        if extension in BINARY_EXTENSIONS:
            raise DamagedFileError(f"this is not a {extension.upper()} file, or its start is damaged")
        raise UnsupportedFormatError("this is binary data in no format that unpress reads")


def _carried_format(label: Format, data: bytes) -> Format:
    """A file that is labelled as JSON may be a notebook, and one labelled as XML may be XHTML."""
    if label.name == "json" and FORMATS["ipynb"].has_signature(data):
        return FORMATS["ipynb"]
    if label.name == "xml" and FORMATS["html"].has_signature(data) and "html" in xml_root(data)[:8]:
        return FORMATS["html"]
    return label


def _misnamed_text(head: bytes, extension: str) -> Format:
    """Web applications export delimited text under a spreadsheet's extension, and plain text under Word's."""
    claimed = BY_EXTENSION[extension].name
    if claimed in SHEETS and not head.lstrip().startswith(b"<") and any(each in head for each in SEPARATORS):
        return FORMATS["csv"]
    if claimed in ("doc", "rtf"):
        return FORMATS["text"]
    raise DamagedFileError(f"this is text, not a {extension.upper()} file; rename it to .txt to read it")
