"""Gathers the files that a document or presentation embeds, to be converted like a mail's attachments."""

from typing import TYPE_CHECKING, Final, final

from unpress.model.blocks import Block
from unpress.model.inlines import Inline
from unpress.readers.office.common.omissions import Omissions

if TYPE_CHECKING:
    from unpress.readers.attachments import Attachment
    from unpress.sources.containers.ole import Storage

SHEET_FORMATS: Final = ("xlsx", "xlsb", "xls", "ods")  # whose readers give no sections for embedded files


@final
class EmbeddedFiles:
    """`program` is the name of what made an object, such as "Excel.Sheet.8", or empty."""

    def __init__(self, omissions: Omissions) -> None:
        self.omissions = omissions
        self.files: list[Attachment] = []
        self.has_last = False  # whether the latest object gave a file

    def add(self, data: bytes, name: str, program: str) -> Inline | None:
        """Takes a file, or an OLE object in a compound file. An equation is returned, to stand in its place."""
        from unpress.readers.office.binary.objects import unwrap_file

        return self._keep(unwrap_file(data, name, self._stem(), self.omissions.context), program)

    def add_storage(self, storage: "Storage", program: str) -> Inline | None:
        """The same, for an OLE object within the document's own compound file."""
        from unpress.readers.office.binary.objects import unwrap_storage

        return self._keep(unwrap_storage(storage, self._stem(), self.omissions.context), program)

    def _stem(self) -> str:
        return f"object {len(self.files) + 1}"

    def _keep(self, found: "Attachment | Inline | None", program: str) -> Inline | None:
        if isinstance(found, Inline):
            return found
        if found is None or self.omissions.context.format in SHEET_FORMATS:
            self.leave_out(program)
        else:
            self.files.append(found)
            self.has_last = True
        return None

    def note_preview(self, image: Inline) -> Inline:
        """Takes the picture that stands for the latest object. It needs no OCR if the object itself is read."""
        if self.has_last:
            self.omissions.context.pictures.pop(image, None)
        return image

    def leave_out(self, program: str) -> None:
        self.has_last = False
        self.omissions.unsupported(f"an embedded object ({program})" if program else "an embedded object")

    def unless_hidden(self, blocks: list[Block], hidden: bool, earlier_files: int) -> list[Block]:
        """A shape's blocks. A hidden one loses its files too; `earlier_files` is their count before it was read."""
        if hidden and not self.omissions.keep_hidden:
            del self.files[earlier_files:]
        return self.omissions.unless_hidden(blocks, hidden)

    def take_blocks(self, level: int = 2, note_prefix: str = "") -> list[Block]:
        """A section for each file, under a heading of this level. The prefix keeps their notes' labels unique."""
        if not self.files:
            return []
        from unpress.readers.attachments import prefix_notes, section_blocks

        files, self.files = self.files, []
        blocks = section_blocks(files, self.omissions.context, "Embedded file: ", level)
        prefix_notes(blocks, note_prefix)
        return blocks
