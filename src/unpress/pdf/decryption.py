"""Has qpdf write an encrypted file (7.6) out again without its encryption, and with its streams as they are."""

import io
import warnings
from typing import Final

import pikepdf

from unpress.model.context import Context
from unpress.model.errors import DamagedFileError, LimitError, PasswordError
from unpress.pdf.syntax.file import PdfFile

LARGEST_SETTING: Final = 2**32 - 1
MOST_WARNINGS: Final = 10_000
# What qpdf's own objects take
OBJECT_WEIGHT: Final = 2  # nodes
PACKED_BYTES_PER_NODE: Final = 2  # of an object stream


def limit_qpdf(context: Context, most: int = LARGEST_SETTING) -> None:
    """qpdf inflates cross-reference and object streams inside `open`. Its limits hold for the whole process."""
    limits = context.budget.limits
    size = max(min(limits.max_pdf_stream_size, most, LARGEST_SETTING), 1)
    pikepdf.settings.set_qpdf_limits(
        doc_max_warnings=MOST_WARNINGS,
        parser_max_container_size=max(min(limits.max_nodes // OBJECT_WEIGHT, LARGEST_SETTING), 1),
        flate_max_memory=size,
        png_max_memory=size,
        run_length_max_memory=size,
        tiff_max_memory=size,
    )


def decrypt(file: PdfFile, context: Context) -> bytes:
    """A file with an empty user password opens whatever password is given."""
    limits = context.budget.limits
    limit_qpdf(
        context, limits.max_nodes
    )  # here it inflates only objects, which take a node for each byte or two
    # pikepdf's advice on saving is about a copy that nobody sees.
    warnings.filterwarnings("ignore", module=__name__)
    password = context.options.password
    for attempt in dict.fromkeys((password or "", "")):
        try:
            return _rewrite(file, attempt, context)
        except pikepdf.PasswordError:
            continue
        except (pikepdf.PikepdfError, RuntimeError, ValueError) as error:
            if "memory limit" in str(error):
                if limits.max_nodes < limits.max_pdf_stream_size:
                    raise LimitError("max_nodes", limits.max_nodes) from None
                raise LimitError("max_pdf_stream_size", limits.max_pdf_stream_size) from None
            if "encryption filter" in str(error):
                raise PasswordError(
                    "the PDF is encrypted for a certificate or a rights server, not a password"
                ) from None
            raise DamagedFileError(
                "the PDF is encrypted, and too damaged to decrypt, or its objects are past max_nodes"
            ) from None
    if password:
        raise PasswordError("the password is wrong")
    raise PasswordError("the PDF is encrypted; give its password with --password")


def _rewrite(file: PdfFile, password: str, context: Context) -> bytes:
    plain = io.BytesIO()
    with pikepdf.open(io.BytesIO(file.data), password=password, inherit_page_attributes=False) as pdf:
        _weigh_packed_objects(pdf, file.locations.object_streams(), context)
        pdf.save(
            plain,
            compress_streams=False,
            stream_decode_level=pikepdf.StreamDecodeLevel.none,
            object_stream_mode=pikepdf.ObjectStreamMode.disable,
            fix_metadata_version=False,
            progress=lambda _percent: context.budget.check(),
        )
    return plain.getvalue()


def _weigh_packed_objects(pdf: pikepdf.Pdf, numbers: list[int], context: Context) -> None:
    """Saving parses every object stream. One that qpdf cannot inflate would lose its objects in silence."""
    weight = 0
    for number in numbers:
        context.budget.check()
        stream = pdf.get_object(number, 0)
        if not isinstance(stream, pikepdf.Stream):
            continue
        try:
            size = len(stream.read_bytes()) // PACKED_BYTES_PER_NODE
        except (pikepdf.PikepdfError, RuntimeError) as error:
            if "memory limit" in f"{error} {pdf.get_warnings()}":
                raise ValueError("memory limit") from None
            context.warn("unreadable_part", "some of the file's objects are damaged")
            continue
        weight += size
        context.budget.hold_nodes(size)
    context.budget.release_nodes(weight)
