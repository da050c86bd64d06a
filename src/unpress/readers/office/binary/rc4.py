"""The RC4 encryption of DOC and PPT files ([MS-OFFCRYPTO] 2.3.5, 2.3.6), by msoffcrypto-tool's ciphers.

Its whole-file classes would parse the file before our limits apply, and write it to a temporary file.
"""

import io

from msoffcrypto.method.rc4 import DocumentRC4
from msoffcrypto.method.rc4_cryptoapi import DocumentRC4CryptoAPI

from unpress.model.errors import DamagedFileError
from unpress.readers.office.binary.numbers import u16, u32
from unpress.runtime.budget import Budget
from unpress.runtime.context import Context
from unpress.sources.containers.encryption import password_error

BLOCK_SIZE = 512
KEY_SIZES = range(40, 129, 8)  # bits
# PowerPoint encrypts a presentation that is only write-protected with this password.
DEFAULT_PASSWORD = "/01Hannes Ruescher/01"


class Rc4Key:
    """Raises PasswordError unless the password fits the encryption header."""

    def __init__(self, header: bytes, context: Context) -> None:
        self.budget = context.budget
        self.is_plain_rc4 = (u16(header, 0), u16(header, 2)) == (1, 1)
        self.key_size = int(u32(header, 28)) or KEY_SIZES[0]
        if self.is_plain_rc4:
            self.salt, verifier, digest = header[4:20], header[20:36], header[36:52]
        elif u16(header, 2) == 2 and self.key_size in KEY_SIZES:
            rest = header[12 + u32(header, 8) :]
            self.salt, verifier, digest = rest[4:20], rest[20:36], rest[40:60]
        else:
            raise DamagedFileError("the file is encrypted in an unknown way, or is damaged")
        for self.password in filter(None, (context.options.password, DEFAULT_PASSWORD)):
            if self._fits(verifier, digest):
                return
        raise password_error(context)

    def _fits(self, verifier: bytes, digest: bytes) -> bool:
        if self.is_plain_rc4:
            return bool(DocumentRC4.verifypw(self.password, self.salt, verifier, digest))
        return bool(DocumentRC4CryptoAPI.verifypw(self.password, self.salt, self.key_size, verifier, digest))

    def decrypt_stream(self, data: bytes) -> bytes:
        """A stream of a DOC file, which has a new key for each block."""
        stream = _CheckedStream(data, self.budget)
        if self.is_plain_rc4:
            return bytes(DocumentRC4.decrypt(self.password, self.salt, stream, BLOCK_SIZE).read())
        return bytes(DocumentRC4CryptoAPI.decrypt(self.password, self.salt, self.key_size, stream).read())

    def decrypt_object(self, data: bytes, number: int) -> bytes:
        """A persist object of a PPT file, which has one key by its number."""
        stream, size = _CheckedStream(data, self.budget), len(data) + 1
        plain = DocumentRC4CryptoAPI.decrypt(self.password, self.salt, self.key_size, stream, size, number)
        return bytes(plain.read())


class _CheckedStream(io.BytesIO):
    """Charges the budget for the library's copy, and lets the timeout interrupt it between blocks."""

    def __init__(self, data: bytes, budget: Budget) -> None:
        budget.hold_bytes(len(data))
        super().__init__(data)
        self.budget = budget

    def read(self, size: int | None = -1, /) -> bytes:
        self.budget.check()
        return super().read(size)
