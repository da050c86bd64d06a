"""From the command's inputs to the files in them, in a fixed order, each with the name that it has in the output.

The files of a lone folder are named from that folder. With several inputs each keeps its own name, as `cp -r` would
have it, and inputs of one name are told apart by the folders above them.
"""

import hashlib
import os
import re
import stat
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, takewhile
from typing import Any, Final
from urllib.parse import unquote

from unpress.batch.storage.folders import WORK_FOLDER
from unpress.batch.storage.locations import failing_as, is_url, is_within, open_store, real, without_passwords
from unpress.batch.storage.objects import StoredObject, objects_matching, objects_under
from unpress.model.errors import InputError, UnpressError, UnsupportedFormatError
from unpress.sources.files import HIDDEN_PREFIXES, is_web_url

WILDCARD_TAIL: Final = re.compile(r"[^/]*\*.*")  # keys often hold brackets, so only a star makes a pattern
UNSAFE_IN_NAME: Final = re.compile(r'[\0\\:*?"<>|]' if os.name == "nt" else r"\0")
HIDDEN: Final = "a hidden file or folder; name it as an input to convert it"
# What stores call the parts of a listing that change with a file's content.
CHECKSUM_KEYS: Final = ("ETag", "etag")
STAMP_KEYS: Final = (*CHECKSUM_KEYS, "generation", "CRC", "mtime", "last_modified", "modify", "time")


@dataclass(frozen=True)
class BatchEntry:
    """One input. `source` may be shown and recorded. `address` is what is opened, and may hold a password."""

    name: str
    source: str
    address: str
    key: str = ""  # the path within the store at `address`
    size: int = 0
    stamp: str = ""  # changes when the file does; empty if that cannot be known
    checksum: str = ""  # if the listing gives one
    folder: str = ""  # the input folder whose listing it comes from
    output: str = ""  # the name of its output file
    problem: UnpressError | None = None


def checksum_of(entry: BatchEntry) -> str:
    """A digest of the content that was listed, which outlasts a `chmod` or a copy. Empty if it cannot be had."""
    if entry.key or not entry.stamp:
        return entry.checksum
    try:
        with open(entry.address, "rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
            return digest if _stamp(os.fstat(file.fileno())) == entry.stamp else ""
    except OSError:
        return ""


def list_entries(inputs: Sequence[str], excluded: Sequence[str]) -> Iterator[BatchEntry]:
    """All locations are absolute. The `excluded` folders are not entered, though an input may lie in one."""
    real_excluded = list(map(real, excluded))
    inputs = list(dict.fromkeys(inputs))
    for location, name in zip(inputs, _input_names(inputs), strict=True):
        prefix = f"{name}/" if len(inputs) > 1 else ""
        if is_web_url(location):
            yield _web_entry(location)
        elif real(location) in real_excluded:
            continue
        elif is_url(location):
            yield from _list_store(location, name, prefix, real_excluded)
        elif not os.path.isdir(location):
            yield _disk_entry(location, name)
        else:
            yield from _walk(location, prefix, real_excluded)


def _input_names(inputs: Sequence[str]) -> list[str]:
    paths = [_parts(_without_pattern(location).replace(os.sep, "/")) or ["root"] for location in inputs]
    namesakes = defaultdict(list)
    for path in paths:
        namesakes[path[-1]].append(path[:-1])
    shared = {name: _shared_depth(folders) for name, folders in namesakes.items()}
    return ["/".join(path[shared[path[-1]] :]) for path in paths]


def _shared_depth(folders: list[list[str]]) -> int:
    return len(list(takewhile(lambda level: len(set(level)) == 1, zip(*folders))))


def _without_pattern(location: str) -> str:
    """A pattern's files are named from the folder before it."""
    shown = without_passwords(location)
    return WILDCARD_TAIL.sub("", shown) if is_url(location) else shown


def _parts(path: str) -> list[str]:
    """The segments of a path, key or URL, changed so that a name made of them stays inside the output folder."""
    parts = path.split("://", 1)[-1].split("/")
    return [UNSAFE_IN_NAME.sub("_", part) if part.strip(".") else "_" * len(part) for part in parts if part]


def _skipped(name: str, source: str, reason: str) -> BatchEntry:
    return BatchEntry(name, source, source, problem=UnsupportedFormatError(reason))


def _walk(root: str, prefix: str, excluded: list[str]) -> Iterator[BatchEntry]:
    folders = [(root, real(root), prefix)]
    while folders:
        folder, real_folder, prefix = folders.pop()
        try:
            names = sorted(os.listdir(folder))
        except OSError as error:
            yield _unreadable(folder, prefix.rstrip("/") or os.path.basename(folder), error)
            continue
        subfolders = []
        for name in names:
            path = os.path.join(folder, name)
            if os.path.join(real_folder, name) in excluded or name.startswith(WORK_FOLDER):
                continue
            if name.startswith(HIDDEN_PREFIXES):
                yield _skipped(prefix + name, path, HIDDEN)
            elif not os.path.isdir(path):
                yield _disk_entry(path, prefix + name, root)
            elif not os.path.islink(path):
                subfolders.append((path, os.path.join(real_folder, name), f"{prefix}{name}/"))
            else:
                yield _skipped(prefix + name, path, "a link to a folder; name it as an input to convert it")
        folders.extend(reversed(subfolders))


def _disk_entry(path: str, name: str, folder: str = "") -> BatchEntry:
    try:
        status = os.stat(path)
    except OSError as error:
        return _unreadable(path, name, error)
    if not stat.S_ISREG(status.st_mode):
        return _skipped(name, path, "not a regular file")
    return BatchEntry(name, path, path, size=status.st_size, stamp=_stamp(status), folder=folder)


def _stamp(status: os.stat_result) -> str:
    """Size and times. The time of change moves even when a program puts the time of modification back."""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def _unreadable(path: str, name: str, error: OSError) -> BatchEntry:
    return BatchEntry(name, path, path, problem=InputError(f"cannot be read: {error.strerror}"))


def _web_entry(url: str) -> BatchEntry:
    """A query may hold a token, so only its digest is shown."""
    source, _, query = without_passwords(url).partition("#")[0].partition("?")
    name = "/".join(_parts(unquote(source + "index" * source.endswith("/")))) or "index"
    if query:
        digest = hashlib.sha256(os.fsencode(query)).hexdigest()[:8]
        name, source = f"{name}-{digest}", f"{source}?[{digest}]"
    return BatchEntry(name, source, url)


def _list_store(url: str, name: str, prefix: str, excluded: list[str]) -> Iterator[BatchEntry]:
    """A listing that fails, even midway, is one failed entry."""
    shown = without_passwords(url)
    try:
        store, root = open_store(url)
        with failing_as(InputError, "cannot list", url):
            if not url.endswith("/") and store.isfile(root):
                yield _store_entry(name, shown, url, root, store.info(root))
            elif found := _unless_empty(objects_under(store, root)):
                entries = _store_entries(found, url, root, shown, prefix, excluded)
                yield from (replace(entry, folder=shown.rstrip("/")) for entry in entries)
            elif pattern := WILDCARD_TAIL.search(root):
                folder = root[: pattern.start()]
                if not (found := _unless_empty(objects_matching(store, folder, pattern[0]))):
                    raise FileNotFoundError
                yield from _store_entries(found, url, folder, _without_pattern(url), prefix, excluded)
            elif not store.isdir(root):
                raise FileNotFoundError
    except InputError as error:
        yield BatchEntry(name, shown, url, problem=error)


def _unless_empty(found: Iterator[StoredObject]) -> Iterator[StoredObject] | None:
    first = next(found, None)
    return None if first is None else chain([first], found)


def _store_entries(
    found: Iterator[StoredObject], url: str, root: str, shown: str, prefix: str, excluded: list[str]
) -> Iterator[BatchEntry]:
    base = shown.rstrip("/")
    inner = [folder for folder in map(without_passwords, excluded) if is_within(folder, base)]
    for key, info in found:
        relative = key.removeprefix(root).lstrip("/")
        source, parts = f"{base}/{relative}", _parts(relative)
        is_file = parts and info["type"] == "file" and not key.endswith("/")
        if not is_file or any(is_within(source, folder) for folder in inner):
            continue
        if any(part.startswith(HIDDEN_PREFIXES) for part in parts):
            yield _skipped(prefix + "/".join(parts), source, HIDDEN)
        else:
            yield _store_entry(prefix + "/".join(parts), source, url, key, info)


def _store_entry(name: str, source: str, url: str, key: str, info: dict[str, Any]) -> BatchEntry:
    marks = [str(info[mark]).strip('"') for mark in STAMP_KEYS if mark in info]
    size = info["size"] or 0
    checksum = marks[0] if info.keys() & CHECKSUM_KEYS else ""
    return BatchEntry(name, source, url, key, size, f"{size} {marks[0]}" if marks else "", checksum)
