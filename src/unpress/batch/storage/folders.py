"""The folder that a batch writes to, on disk or in a store. A file appears in it whole or not at all.

While a run lasts, the folder holds a work folder: unfinished files, the journal, and a marker by which
a worker on another machine knows that it sees the same folder.
"""

import os
import shutil
import sqlite3
import sys
import tempfile
import weakref
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from functools import cached_property
from typing import Any, BinaryIO, Final

from unpress.batch.storage.locations import failing_as, is_url, open_store, without_passwords
from unpress.batch.storage.objects import objects_under
from unpress.model.errors import OutputError

WORK_FOLDER: Final = ".unpress-work"
MARKER: Final = "running"
USUAL_MAX_NAME_BYTES: Final = 255


class Folder(ABC):
    """Names are relative, with forward slashes."""

    def __init__(self, root: str, work: str) -> None:
        self.root = root
        self.work = work

    @abstractmethod
    def location(self, name: str) -> str: ...

    @abstractmethod
    def size(self, name: str) -> int | None:
        """None if there is no such file."""

    @abstractmethod
    def names(self, subfolder: str = "") -> list[str]: ...

    @abstractmethod
    def reading(self, name: str) -> AbstractContextManager[BinaryIO]: ...

    @abstractmethod
    def writing(self, name: str) -> AbstractContextManager[BinaryIO]: ...

    @abstractmethod
    def remove(self, name: str) -> None: ...

    @abstractmethod
    def move(self, name: str, new_name: str) -> None: ...

    @abstractmethod
    def exists(self, name: str) -> bool: ...

    @abstractmethod
    def remove_work(self) -> None: ...

    def write(self, name: str, data: bytes) -> None:
        with self.writing(name) as file:
            file.write(data)

    def ignores_case(self) -> bool:
        return False

    def max_name_bytes(self) -> int:
        """The longest part of a path. A store takes more, but its files are often copied to a disk."""
        return USUAL_MAX_NAME_BYTES

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Hold the folder for a run."""
        self.write(f"{self.work}/{MARKER}", b"")
        yield

    def require_shared(self) -> None:
        if not self.exists(f"{self.work}/{MARKER}"):
            raise OutputError(
                f"the worker does not see {without_passwords(self.root)}; "
                "give a folder or a URL that all machines share"
            )

    def _failing(self, action: str, name: str = "") -> AbstractContextManager[None]:
        """Turns a failure into an OutputError that names the file, or else the folder."""
        return failing_as(OutputError, f"cannot {action}", self.location(name) if name else self.root)


def open_folder(root: str, work: str = WORK_FOLDER) -> Folder:
    return (StoreFolder if is_url(root) else DiskFolder)(root, work)


class DiskFolder(Folder):
    def location(self, name: str) -> str:
        return os.path.join(self.root, *name.split("/"))

    def size(self, name: str) -> int | None:
        try:
            return os.path.getsize(self.location(name))
        except OSError:
            return None

    def names(self, subfolder: str = "") -> list[str]:
        with self._failing("list"):
            return sorted(os.listdir(self.location(subfolder)))

    @contextmanager
    def reading(self, name: str) -> Iterator[BinaryIO]:
        with self._failing("read", name), open(self.location(name), "rb") as file:
            yield file

    @contextmanager
    def writing(self, name: str) -> Iterator[BinaryIO]:
        path = self.location(name)
        unfinished = self.location(f"{self.work}/{os.urandom(8).hex()}.part")
        with self._failing("write", name):
            try:
                with open(unfinished, "xb") as file:
                    yield file
                os.makedirs(os.path.dirname(path), exist_ok=True)
                os.replace(unfinished, path)
            except BaseException:
                with suppress(OSError):
                    os.remove(unfinished)
                raise

    def append(self, name: str, data: bytes) -> None:
        with self._failing("write", name), open(self.location(name), "ab") as file:
            file.write(data)

    def remove(self, name: str) -> None:
        with self._failing("remove", name):
            os.remove(self.location(name))

    def move(self, name: str, new_name: str) -> None:
        with self._failing("move", name):
            os.renames(self.location(name), self.location(new_name))

    def max_name_bytes(self) -> int:
        limit = -1 if sys.platform == "win32" else os.pathconf(self.root, "PC_NAME_MAX")
        return min(limit, USUAL_MAX_NAME_BYTES) if limit > 0 else USUAL_MAX_NAME_BYTES

    def exists(self, name: str) -> bool:
        return os.path.exists(self.location(name))

    def remove_work(self) -> None:
        shutil.rmtree(self.location(self.work), ignore_errors=True)

    def ignores_case(self) -> bool:
        return self.size(f"{self.work}/{MARKER.upper()}") is not None

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """On POSIX a second run is refused. The lock ends with this process, however it ends."""
        with ExitStack() as stack:
            with self._failing("write to the folder"):
                os.makedirs(self.location(self.work), exist_ok=True)
                if sys.platform != "win32":
                    descriptor = os.open(self.location(self.work), os.O_RDONLY)
                    stack.callback(os.close, descriptor)
                    _lock(descriptor, self.root)
            stack.enter_context(super().in_use())
            yield


def _lock(descriptor: int, root: str) -> None:
    import fcntl

    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise OutputError(
            f"another run is writing to {root}; wait for it, or choose another folder"
        ) from None
    except OSError:  # NFS cannot lock a folder
        return


class StoreFolder(Folder):
    def location(self, name: str) -> str:
        return f"{self.root.rstrip('/')}/{name}"

    def size(self, name: str) -> int | None:
        """The size at the first call, which lists the whole folder to save a request for each file."""
        path = ascii(self._path(name))
        found = self._sizes.execute("SELECT size FROM sizes WHERE path = ?", (path,)).fetchone()
        return None if found is None else int(found[0])

    def names(self, subfolder: str = "") -> list[str]:
        with self._failing("list"):
            paths = self._store.ls(self._path(subfolder), detail=False)
        return sorted(path.rpartition("/")[2] for path in paths)

    @contextmanager
    def reading(self, name: str) -> Iterator[BinaryIO]:
        with self._failing("read", name), self._store.open(self._path(name), "rb") as file:
            yield file

    @contextmanager
    def writing(self, name: str) -> Iterator[BinaryIO]:
        """A local file that is uploaded when it is whole. Closing one of fsspec's would publish half a file."""
        with self._failing("write", name), tempfile.TemporaryDirectory() as local:
            path = os.path.join(local, "output")
            with open(path, "wb") as file:
                yield file
            self._upload(name, lambda target: self._store.put_file(path, target))

    def write(self, name: str, data: bytes) -> None:
        self._upload(name, lambda target: self._store.pipe_file(target, data))

    def move(self, name: str, new_name: str) -> None:
        with self.writing(new_name) as new, self.reading(name) as old:  # fsspec's `mv` expands brackets
            shutil.copyfileobj(old, new)
        self.remove(name)

    def _upload(self, name: str, send: Callable[[str], object]) -> None:
        with self._failing("write", name):
            try:
                send(self._path(name))
            except FileNotFoundError:  # a store with real folders, such as SFTP
                if not self._store.exists(self._path("").partition("/")[0] or "/"):
                    raise  # a missing bucket is more likely a typing mistake than a wish for one
                self._store.makedirs(self._path(name).rpartition("/")[0], exist_ok=True)
                send(self._path(name))

    def remove(self, name: str) -> None:
        with self._failing("remove", name):
            self._store.rm_file(self._path(name))

    def exists(self, name: str) -> bool:
        with self._failing("read"):
            return bool(self._store.exists(self._path(name)))

    def remove_work(self) -> None:
        for name in self.names(self.work):
            self.remove(f"{self.work}/{name}")

    @cached_property
    def _sizes(self) -> sqlite3.Connection:
        """Every object's size, in a temporary file, so that memory does not grow with the outputs."""
        database = sqlite3.connect("")
        weakref.finalize(self, database.close)
        database.execute("CREATE TABLE sizes (path TEXT PRIMARY KEY, size INTEGER)")
        with self._failing("list"):
            sizes = ((ascii(path), info["size"]) for path, info in objects_under(self._store, self._path("")))
            database.executemany("INSERT OR REPLACE INTO sizes VALUES (?, ?)", sizes)
        return database

    @property
    def _store(self) -> Any:
        return open_store(self.root)[0]

    def _path(self, name: str) -> str:
        return f"{open_store(self.root)[1].rstrip('/')}/{name}"
