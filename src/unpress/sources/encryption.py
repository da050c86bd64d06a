"""Decrypts Microsoft Office files with msoffcrypto-tool."""

import io
import re
from typing import Final

import msoffcrypto
from msoffcrypto.exceptions import InvalidKeyError

from unpress.model.context import Context
from unpress.model.errors import FATAL, DamagedFileError, PasswordError, UnsupportedFormatError
from unpress.sources.compound import CompoundFile

# Excel encrypts a workbook that is only write-protected with this password, and tries it before it asks.
DEFAULT_PASSWORD: Final = "VelvetSweatshop"
SPIN_COUNT: Final = re.compile(rb"""spinCount\s*=\s*["']([^"']*)""")
MAX_SPIN_COUNT: Final = 10_000_000  # [MS-OFFCRYPTO] 2.3.4.10


def password_error(context: Context) -> PasswordError:
    if not context.options.password:
        return PasswordError("the file is encrypted; give its password with --password")
    return PasswordError("the password is wrong")


def decrypt_package(data: bytes, compound: CompoundFile, context: Context) -> bytes:
    """The ZIP package inside an encrypted OOXML file."""
    info = compound.read("EncryptionInfo")
    if not info:
        raise UnsupportedFormatError("the file is under rights management; save an unprotected copy")
    spins = SPIN_COUNT.findall(info)
    if b"<!DOCTYPE" in info or not all(
        n.isdigit() and len(n) < 9 and int(n) <= MAX_SPIN_COUNT for n in spins
    ):
        raise DamagedFileError("the file's encryption header is damaged")
    return decrypt(data, context, verify_password=True)


def decrypt(data: bytes, context: Context, **key_options: bool) -> bytes:
    for password in filter(None, (context.options.password, DEFAULT_PASSWORD)):
        context.budget.check()
        plain = io.BytesIO()
        try:
            file = msoffcrypto.OfficeFile(io.BytesIO(data))
            file.load_key(password=password, **key_options)
            file.decrypt(plain)
        except InvalidKeyError:
            continue
        except FATAL:
            raise
        except Exception as error:  # the library raises whatever its parsing runs into
            raise DamagedFileError("the file is encrypted in an unknown way, or is damaged") from error
        return plain.getvalue()
    raise password_error(context)
