"""Has qpdf write an encrypted file (7.6) out again without its encryption, and with its streams as they are."""

import io
import warnings
from typing import Final

import pikepdf

from unpress.model.context import Context
from unpress.model.errors import DamagedFileError, LimitError, PasswordError

LARGEST_SETTING: Final = 2**32 - 1
MOST_WARNINGS: Final = 10_000


def limit_qpdf(context: Context) -> None:
    """qpdf inflates cross-reference and object streams inside `open`. Its limits hold for the whole process."""
    size = min(max(context.budget.limits.max_pdf_stream_size, 1), LARGEST_SETTING)
    pikepdf.settings.set_qpdf_limits(
        doc_max_warnings=MOST_WARNINGS,
        flate_max_memory=size,
        png_max_memory=size,
        run_length_max_memory=size,
        tiff_max_memory=size,
    )


def decrypt(data: bytes, context: Context) -> bytes:
    """A file with an empty user password opens whatever password is given."""
    limit_qpdf(context)
    warnings.filterwarnings(
        "ignore", module=__name__
    )  # pikepdf's advice on saving is about a copy that nobody sees
    password = context.options.password
    for attempt in dict.fromkeys((password or "", "")):
        try:
            return _rewrite(data, attempt, context)
        except pikepdf.PasswordError:
            continue
        except (pikepdf.PikepdfError, RuntimeError, ValueError) as error:
            if "memory limit" in str(error):
                raise LimitError("max_pdf_stream_size", context.budget.limits.max_pdf_stream_size) from None
            if "encryption filter" in str(error):
                raise PasswordError(
                    "the PDF is encrypted for a certificate or a rights server, not a password"
                ) from None
            raise DamagedFileError("the PDF is encrypted, and too damaged to decrypt") from None
    if password:
        raise PasswordError("the password is wrong")
    raise PasswordError("the PDF is encrypted; give its password with --password")


def _rewrite(data: bytes, password: str, context: Context) -> bytes:
    plain = io.BytesIO()
    with pikepdf.open(io.BytesIO(data), password=password, inherit_page_attributes=False) as pdf:
        context.budget.check()
        pdf.save(
            plain,
            compress_streams=False,
            stream_decode_level=pikepdf.StreamDecodeLevel.none,
            object_stream_mode=pikepdf.ObjectStreamMode.disable,
            fix_metadata_version=False,
            progress=lambda _percent: context.budget.check(),
        )
    return plain.getvalue()
