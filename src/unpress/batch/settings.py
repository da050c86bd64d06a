"""All that a run asks for, apart from its inputs. It travels to every worker."""

import hashlib
import os
import posixpath
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Final

from unpress.batch.storage.folders import WORK_FOLDER, Folder, open_folder
from unpress.batch.storage.locations import is_url
from unpress.document import DEFAULT_MAX_TOKENS, OUTPUT_FORMATS
from unpress.model.options import Options
from unpress.sources.files import seen_from

# These cannot change a finished output, or are checked in freshness.py. The password must not be recorded,
# even as a digest that could be guessed at.
UNRECORDED_OPTIONS: Final = frozenset(
    ["workers", "progress", "limits", "strict", "allow_private_hosts", "password", "image_dir"]
)


@dataclass(frozen=True, kw_only=True)
class Settings:
    """`output` and `images` are absolute locations. `shards` is "jsonl", "parquet", or None for a file each."""

    output: str
    options: Options
    images: str | None = None
    output_format: str = "markdown"
    max_tokens: int = DEFAULT_MAX_TOKENS
    shards: str | None = None
    chunk_rows: bool = False  # whether a shard's row is a chunk, or else a document

    @property
    def extension(self) -> str:
        return "" if self.shards else OUTPUT_FORMATS[self.output_format]

    @cached_property
    def digest(self) -> str:
        """A digest of every setting that can change a finished output."""
        names = [declared.name for declared in fields(Options) if declared.name not in UNRECORDED_OPTIONS]
        options = {name: getattr(self.options, name) for name in names}
        max_tokens = self.max_tokens if self.output_format == "chunks" else None
        output = (self.output_format, max_tokens, self.shards, self.chunk_rows)
        return _digest((options, self.image_link("any"), output))

    def image_link(self, name: str) -> str | None:
        """The relative path to the images from the output of this name, or from any shard."""
        if self.images is None:
            return None
        output = open_folder(self.output).location("shard" if self.shards else name)
        if is_url(output):
            return posixpath.relpath(f"/{self.images}", posixpath.dirname(f"/{output}"))
        return seen_from(output, self.images)

    def image_folder(self) -> Folder | None:
        """The folder for images, if any. Several runs may share it, so each has its own work folder there."""
        work = f"{WORK_FOLDER}-{_digest(self.output)}"
        return None if self.images is None else open_folder(self.images, work)


def _digest(value: object) -> str:
    return hashlib.sha256(os.fsencode(repr(value))).hexdigest()[:16]
