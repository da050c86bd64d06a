"""The XOR obfuscation of Word 95 and of weakly protected Word 97 files ([MS-OFFCRYPTO] 2.3.7.4 to 2.3.7.6)."""

from msoffcrypto.method.xor_obfuscation import DocumentXOR

from unpress.runtime.context import Context
from unpress.sources.containers.encryption import password_error

KEY_SIZE = 16


class XorKey:
    """Raises PasswordError unless the password fits the four bytes of the verifier."""

    def __init__(self, verifier: bytes, context: Context) -> None:
        self.budget = context.budget
        password = bytes(ord(sign) & 0xFF or ord(sign) >> 8 & 0xFF for sign in context.options.password or "")
        password = password[: KEY_SIZE - 1]
        digest = int.from_bytes(verifier[:2], "little")
        if not password or not DocumentXOR.verifypw(password.decode("latin-1"), digest):
            raise password_error(context)
        padded = (password + bytes(DocumentXOR.pad_array))[:KEY_SIZE]
        mixed = [byte ^ verifier[2 + index % 2] for index, byte in enumerate(padded)]
        self.key = [(byte >> 1 | byte << 7) & 0xFF for byte in mixed]

    def decrypt_stream(self, data: bytes) -> bytes:
        """Word leaves two bytes unchanged: zero, and the one that equals the key."""
        self.budget.hold_bytes(len(data))
        plain = bytearray(data)
        for offset, key in enumerate(self.key):
            table = bytes(byte and (byte ^ key or byte) for byte in range(256))
            plain[offset::KEY_SIZE] = data[offset::KEY_SIZE].translate(table)
        return bytes(plain)
