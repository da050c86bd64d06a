"""ZIP, tar and gzip: each member under its name. Nothing is unpacked to disk, and no link is followed."""

import gzip
import io
import posixpath
import tarfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from typing import Final

from unpress.model.content import Content, Stats
from unpress.model.errors import DamagedFileError, PasswordError, UnsupportedFormatError
from unpress.readers.attachments import Attachment, section_blocks
from unpress.runtime.context import Context
from unpress.sources.containers.zip import DEFLATED, ENCRYPTED, STORED, Archive, Entry
from unpress.sources.signatures import TAR_BLOCK, is_tar

STEP: Final = 1 << 20  # bytes inflated between two charges
GZIP_HAS_EXTRA: Final = 4  # RFC 1952, 2.3.1
GZIP_HAS_NAME: Final = 8
# What file managers leave behind: none of it is the user's.
LITTER: Final = (".ds_store", "thumbs.db", "desktop.ini")
LITTER_PREFIXES: Final = ("._", "~$")


def read_zip(data: bytes, context: Context) -> Content:
    return _content(_zip_members(Archive(data, context), context), context)


def read_tar(data: bytes, context: Context) -> Content:
    return _content(_tar_members(data, context), context)


def read_gzip(data: bytes, context: Context) -> Content:
    inner = _inflated(gzip.GzipFile(fileobj=io.BytesIO(data)), "", context)
    if not inner and context.warnings:
        raise DamagedFileError("the gzip file is cut off or damaged, and nothing survives in it")
    if is_tar(inner):
        return read_tar(inner, context)
    return _content([Attachment(_gzip_name(data, context), "", inner)], context)


def _content(members: Iterable[Attachment], context: Context) -> Content:
    stats = Stats(attachments=0)

    def counted() -> Iterator[Attachment]:
        for stats.attachments, member in enumerate(members, 1):
            yield member

    return Content(section_blocks(counted(), context, label="", level=1), stats=stats)


def _is_document(name: str) -> bool:
    base = posixpath.basename(name).lower()
    return bool(base) and base not in LITTER and not base.startswith(LITTER_PREFIXES)


def _tidy_name(name: str) -> str:
    return name.replace("\\", "/").removeprefix("./")


def _inflated(stream: io.BufferedIOBase, name: str, context: Context) -> bytes:
    """As much of the stream as survives, charged as it comes."""
    budget, whole = context.budget, io.BytesIO()
    try:
        while piece := stream.read1(STEP):
            budget.check()
            budget.charge_inflated(len(piece), whole.tell() + len(piece))
            budget.hold_bytes(len(piece))
            whole.write(piece)
    except (EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile, tarfile.TarError):
        context.warn("truncated_file", "the packed data is cut off or damaged", part=name or None)
    return whole.getvalue()


def _zip_members(archive: Archive, context: Context) -> Iterator[Attachment]:
    for entry in archive.members:
        name = _tidy_name(entry.name)
        if not _is_document(name):
            continue
        try:
            is_encrypted = entry.flags & ENCRYPTED
            data = _decrypted(archive, entry, context) if is_encrypted else archive.read_entry(entry)
        except (DamagedFileError, PasswordError, UnsupportedFormatError) as error:
            locked = (each.flags & ENCRYPTED or not each.size for each in archive.members)
            if isinstance(error, PasswordError) and all(locked):
                raise
            context.warn("unreadable_attachment", error.detail, part=name)
            continue
        context.budget.charge_entries(-1)  # the directory has counted it, and its conversion will
        yield Attachment(name, "", data)


def _decrypted(archive: Archive, entry: Entry, context: Context) -> bytes:
    """By ZIP's own cipher, which the standard library has."""
    password = context.options.password
    if entry.method not in (STORED, DEFLATED):
        raise UnsupportedFormatError("the member is encrypted with AES; unpack the archive first")
    if not password:
        raise PasswordError("the archive is encrypted; give its password with --password")
    info = zipfile.ZipInfo()
    info.compress_type, info.flag_bits = entry.method, entry.flags
    info.compress_size, info.file_size, info.CRC = entry.packed_size, entry.size, entry.checksum
    info._raw_time = entry.time  # type: ignore[attr-defined]  # what the password is checked against, in a stream
    try:
        stream = zipfile.ZipExtFile(io.BytesIO(archive.packed(entry)), "r", info, password.encode())
    except RuntimeError:
        raise PasswordError("the password is wrong") from None
    except IndexError:
        raise DamagedFileError("the member is cut off") from None
    return _inflated(stream, entry.name, context)


def _tar_members(data: bytes, context: Context) -> Iterator[Attachment]:
    end = 0
    try:
        archive = tarfile.TarFile(fileobj=io.BytesIO(data), encoding="utf-8", errors="replace")
        while (member := archive.next()) is not None:
            if archive.offset <= end:  # a negative size leads backwards
                break
            end = archive.offset
            name = _tidy_name(member.name)
            stream = archive.extractfile(member) if member.isreg() and _is_document(name) else None
            if isinstance(stream, io.BufferedIOBase):
                yield Attachment(name, "", _inflated(stream, name, context))
                continue
            context.budget.charge_entries(1)
            if member.issym() or member.islnk():
                context.warn("unreadable_attachment", "a link, which is not followed", part=name)
    except (tarfile.TarError, ValueError, OverflowError, IndexError):
        if not end:
            raise DamagedFileError("the tar archive is damaged") from None
    if data[end : end + TAR_BLOCK].strip(b"\0") or end > len(data):
        context.warn("truncated_file", "the archive is cut off or damaged, and its later members are missing")


def _gzip_name(data: bytes, context: Context) -> str:
    """The outer name without ".gz", as gunzip gives it; else the name that the header keeps."""
    outer = posixpath.basename(_tidy_name(context.file_name or ""))
    if outer.lower().endswith(".gz") and len(outer) > len(".gz"):
        return outer[: -len(".gz")]
    if len(data) > 12 and data[3] & GZIP_HAS_NAME:
        start = 12 + int.from_bytes(data[10:12], "little") if data[3] & GZIP_HAS_EXTRA else 10
        return data[start : start + 1024].partition(b"\0")[0].decode("utf-8", "replace") or "unnamed"
    return "unnamed"
