"""The documents that an agent may open: files under the roots, and URLs if allowed. Each is converted once."""

import asyncio
import os
import time
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Final, NamedTuple

from unpress.batch.pool import Pool
from unpress.conversion import convert_address, convert_source
from unpress.mcp.index import Hit, SearchIndex
from unpress.mcp.passages import PassageDocument
from unpress.model.characters import visible
from unpress.model.errors import InputError, UnpressError
from unpress.model.options import Options
from unpress.readers.detect import check_head
from unpress.readers.formats import is_known_extension
from unpress.sources.files import HIDDEN_PREFIXES, extension_of, is_web_url
from unpress.sources.signatures import HEAD_SIZE

CACHED_CHARACTERS: Final = 64_000_000
CACHED_DOCUMENTS: Final = 256
CACHED_INDEXES: Final = 16
SECONDS_TO_INDEX: Final = 40.0  # then a search answers with what is indexed: clients give up after a minute


class Version(NamedTuple):
    """A resolved path or a URL, with a file's time and size."""

    source: str
    stamp: tuple[int, int] = (0, 0)


class Indexed(NamedTuple):
    """A file that the index has dealt with. `failure` is the code of its error, `loss` of its first lost content."""

    version: Version
    failure: str = ""
    loss: str = ""


@dataclass
class Coverage:
    """What a search of all documents covered. `failed` and `partial` name documents, with a code for the cause."""

    searched: int
    waiting: int
    failed: dict[str, str]
    partial: dict[str, str]


class Library:
    def __init__(self, roots: Sequence[str], allow_urls: bool, pool: Pool) -> None:
        self.allow_urls = allow_urls
        self._roots = [Path(root).resolve() for root in roots]
        self._pool = pool
        self._cache: OrderedDict[Version, asyncio.Task[PassageDocument]] = OrderedDict()
        self._own_indexes: OrderedDict[Version, SearchIndex] = OrderedDict()
        self._index = SearchIndex()  # of all documents
        self._indexed: dict[str, Indexed] = {}  # by source
        self._indexing: asyncio.Future[list[None]] | None = None

    async def open(self, name: str) -> PassageDocument:
        return await self._open(self._version(name))

    async def search_one(self, name: str, query: str, most: int) -> tuple[PassageDocument, int, list[Hit]]:
        """The document, its number of matches and the best. In its own index, its commonest words count little."""
        version = self._version(name)
        document = await self._open(version)
        if (index := self._own_indexes.pop(version, None)) is None:
            index = SearchIndex()
            await asyncio.to_thread(index.put, "", document)
        self._own_indexes[version] = index
        while len(self._own_indexes) > CACHED_INDEXES:
            self._own_indexes.popitem(last=False)
        return document, *await asyncio.to_thread(index.search, query, most)

    async def search_all(self, query: str, most: int) -> tuple[Coverage, int, list[Hit]]:
        """Brings the index up to date with the roots first. That goes on after an answer that could not wait."""
        versions = await asyncio.to_thread(self._versions)
        for source in self._indexed.keys() - versions.keys():
            self._indexed.pop(source, None)
            await asyncio.to_thread(self._index.remove, source)
        deadline = time.monotonic() + SECONDS_TO_INDEX
        for _ in range(2):  # an earlier search may still be at work, on files as they were then
            if self._indexing is None or self._indexing.done():
                stale = iter(self._not_indexed(versions))
                self._indexing = asyncio.gather(*(self._index_each(stale) for _ in range(self._pool.workers)))
            await asyncio.wait([self._indexing], timeout=max(0.0, deadline - time.monotonic()))
        indexed = sorted(self._indexed.items())
        failed = {self.name_of(source): each.failure for source, each in indexed if each.failure}
        partial = {self.name_of(source): each.loss for source, each in indexed if each.loss}
        waiting = len(self._not_indexed(versions))
        coverage = Coverage(len(versions) - waiting - len(failed), waiting, failed, partial)
        return coverage, *await asyncio.to_thread(self._index.search, query, most)

    def resolve(self, name: str) -> Path:
        """The file's real path. A missing file and one outside the roots give one error, so neither can be probed."""
        if "\0" not in name:
            for root in self._roots:
                path = Path(os.path.realpath(root / name))
                if any(_shows(each, path) for each in self._roots) and os.path.isfile(path):
                    return path
        raise InputError(f"no file {name!r} under the roots; list_documents shows what there is")

    def name_of(self, source: str) -> str:
        """The name by which the tools take a path."""
        is_relative = len(self._roots) == 1 and not is_web_url(source)
        return Path(source).relative_to(self._roots[0]).as_posix() if is_relative else source

    def names(self) -> Iterator[str]:
        """Every file that `open` can read, whatever its extension."""
        for root in self._roots:
            for folder, folders, files in os.walk(root):
                folders[:] = sorted(name for name in folders if not name.startswith(HIDDEN_PREFIXES))
                for path in (os.path.join(folder, name) for name in sorted(files)):
                    name = self.name_of(path)
                    # A name with a line break or an invisible character could not be given back.
                    if visible(name) == name and "\n" not in name and self._is_document(path):
                        yield name

    def _is_document(self, path: str) -> bool:
        try:
            resolved = self.resolve(path)
            if not is_known_extension(extension_of(resolved.name)):
                with open(resolved, "rb") as file:
                    check_head(file.read(HEAD_SIZE), resolved.name, self._pool.options)
        except (UnpressError, OSError):
            return False
        return True

    def _version(self, name: str) -> Version:
        if is_web_url(name):
            if not self.allow_urls:
                raise InputError("URLs are off; the server must be started with --allow-urls")
            return Version(name)
        path = self.resolve(name)
        status = path.stat()
        return Version(str(path), (status.st_mtime_ns, status.st_size))

    def _versions(self) -> dict[str, Version]:
        """By source, so a file and a link to it count once."""
        versions = {}
        for name in self.names():
            try:
                version = self._version(name)
            except (InputError, OSError):  # it has just been removed
                continue
            if visible(version.source) == version.source:
                versions[version.source] = version
        return versions

    async def _open(self, version: Version) -> PassageDocument:
        if version not in self._cache:
            self._make_room()
            conversion = self._pool.arun(_convert, version.source, self._pool.options)
            self._cache[version] = asyncio.create_task(conversion)
        self._cache.move_to_end(version)
        try:
            # A call that times out finds the work done on its next try.
            return await asyncio.shield(self._cache[version])
        except Exception:
            self._cache.pop(version, None)
            raise

    def _not_indexed(self, versions: dict[str, Version]) -> list[Version]:
        done = {each.version for each in self._indexed.values()}
        return [version for version in versions.values() if version not in done]

    async def _index_each(self, versions: Iterator[Version]) -> None:
        for version in versions:
            try:
                document = await self._open(version)
                await asyncio.to_thread(self._index.put, version.source, document)
                loss = next((warning.code for warning in document.warnings if warning.lost), "")
                self._indexed[version.source] = Indexed(version, loss=loss)
            except (UnpressError, ValueError) as error:
                await asyncio.to_thread(self._index.remove, version.source)
                self._indexed[version.source] = Indexed(version, getattr(error, "code", UnpressError.code))

    def _make_room(self) -> None:
        finished = [(key, task) for key, task in self._cache.items() if task.done()]
        sizes = [0 if task.exception() else len(task.result().markdown) for _, task in finished]
        held = sum(sizes)
        for (key, _), size in zip(finished, sizes):
            if held > CACHED_CHARACTERS or len(self._cache) >= CACHED_DOCUMENTS:
                del self._cache[key]
                held -= size


def _convert(source: str, options: Options) -> PassageDocument:
    """Runs in a worker."""
    return PassageDocument((convert_address if is_web_url(source) else convert_source)(source, options))


def _shows(root: Path, path: Path) -> bool:
    """Whether a path is under a root and not hidden. Files such as .env and those in .ssh often hold secrets."""
    inside = path.is_relative_to(root)
    return inside and not any(part.startswith(HIDDEN_PREFIXES) for part in path.relative_to(root).parts)
