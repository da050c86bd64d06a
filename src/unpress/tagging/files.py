"""Opening the PDF that is to be tagged, refusing one that should not be, and saving it."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import pikepdf
from pikepdf import Dictionary, ObjectStreamMode, Pdf

from unpress.model.budget import Budget
from unpress.model.context import Context
from unpress.model.errors import TaggingError
from unpress.pdf.decryption import limit_qpdf
from unpress.tagging import objects
from unpress.tagging.report import TagReport


@contextmanager
def opened(data: bytes, context: Context) -> Iterator[Pdf]:
    """Call once the engine has opened it, so that the password is right or not needed."""
    limit_qpdf(context)
    try:
        pdf = pikepdf.open(io.BytesIO(data), password=context.options.password or "")
    except pikepdf.PasswordError:
        pdf = pikepdf.open(io.BytesIO(data))
    with pdf:
        yield pdf


def admit(pdf: Pdf, force: bool, budget: Budget, report: TagReport) -> None:
    catalog = pdf.Root
    if _is_signed(pdf, budget):
        if not force:
            raise TaggingError("the PDF is signed, and tagging breaks its signature; --force tags it anyway")
        objects.remove(catalog, "/Perms")
        report.add("broken_signature", "the file's signature is no longer valid")
    if objects.items(catalog.get("/StructTreeRoot"), "/K") and not force:
        raise TaggingError("the PDF is already tagged; --force replaces its tags")
    objects.remove(catalog, "/StructTreeRoot")


def _is_signed(pdf: Pdf, budget: Budget) -> bool:
    """A signature field with a value (12.7.4.5), or a signature that grants rights (12.8.4)."""
    waiting = objects.items(pdf.Root.get("/AcroForm"), "/Fields")
    waiting += [annotation for page in pdf.pages for annotation in objects.items(page.obj, "/Annots")]
    seen: set[tuple[int, int]] = set()
    while waiting:
        budget.tick()
        field = waiting.pop()
        if not isinstance(field, Dictionary) or (field.is_indirect and field.objgen in seen):
            continue
        seen.add(field.objgen)
        if "/ByteRange" in objects.child(field, "/V"):
            return True
        waiting += objects.items(field, "/Kids")
    return len(objects.child(pdf.Root, "/Perms").keys()) > 0


def saved(pdf: Pdf, may_pack: bool, budget: Budget) -> bytes:
    """`may_pack` allows object streams, which PDF/A-1 does not. PDF/UA-1 knows no version after 1.7."""
    output = io.BytesIO()
    with warnings.catch_warnings(
        action="ignore", category=pikepdf.PageCopyWarning
    ):  # of fields that were stray before
        pdf.save(
            output,
            force_version=("1.7", 8 if pdf.is_encrypted else 0) if pdf.pdf_version > "1.7" else "",
            min_version="1.5" if may_pack else "1.4",
            object_stream_mode=ObjectStreamMode.generate if may_pack else ObjectStreamMode.disable,
            fix_metadata_version=False,
            encryption=pdf.is_encrypted,
            deterministic_id=not pdf.is_encrypted,
            progress=lambda _percent: budget.check(),
        )
    return output.getvalue()
