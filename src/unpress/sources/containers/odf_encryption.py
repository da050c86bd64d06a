"""Decrypts an OpenDocument package (OpenDocument 1.3 part 2, 3.4), and LibreOffice's whole-package form."""

import base64
import hashlib
import io
import zipfile
from typing import Final

from cryptography.exceptions import InvalidTag, UnsupportedAlgorithm
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.kdf.argon2 import Argon2id

from unpress.model.errors import DamagedFileError, UnsupportedFormatError
from unpress.runtime.context import Context
from unpress.sources.containers.encryption import password_error
from unpress.sources.containers.xml_element import MISSING, Element
from unpress.sources.containers.zip import UNKNOWN, Archive, Inflater

WHOLE_PACKAGE: Final = "encrypted-package"
CHECKED_SIZE: Final = 1024
NONCE_SIZE: Final = 12
# A key's derivation cannot be interrupted, so its cost has bounds, well above what applications ask for.
MAX_ITERATIONS: Final = 2_000_000
MAX_ARGON_KIB: Final = 256 * 1024
MAX_ARGON_PASSES: Final = 12


def decrypt_opendocument(archive: Archive, manifest: Element, context: Context) -> bytes:
    """The same package, in the clear."""
    encryptions = {
        one.get("manifest:full-path"): one.child("manifest:encryption-data") for one in manifest.children
    }
    if not context.options.password:
        raise password_error(context)
    if WHOLE_PACKAGE in encryptions:
        return _entry(archive, WHOLE_PACKAGE, encryptions[WHOLE_PACKAGE], context)
    package = io.BytesIO()
    with zipfile.ZipFile(package, "w") as writer:
        for name in {zipfile.ZipInfo(name[:1024]).filename for name in archive.names()}:
            if archive.has(name) and not name.startswith("META-INF/"):
                context.budget.expect_bytes(2 * package.tell())
                data = _entry(archive, name, encryptions.get(name, MISSING), context)
                writer.writestr(zipfile.ZipInfo(name), data)
    return package.getvalue()


def _entry(archive: Archive, name: str, encryption: Element, context: Context) -> bytes:
    data = archive.read(name)
    if encryption is MISSING:
        return data
    try:
        packed = _decipher(data, encryption, _key(encryption, context.options.password or ""))
        checksum = base64.b64decode(encryption.get("manifest:checksum"))
    except InvalidTag:
        raise password_error(context) from None
    except (ValueError, OverflowError, IndexError, UnsupportedAlgorithm) as error:
        raise DamagedFileError("the file is encrypted in an unknown way, or is damaged") from error
    if checksum and checksum != _digest(encryption.get("manifest:checksum-type"), packed[:CHECKED_SIZE]):
        raise password_error(context)
    return Inflater(name, memoryview(packed), UNKNOWN, context).rest()


def _digest(algorithm: str, data: bytes) -> bytes:
    return hashlib.new("sha256" if "sha256" in algorithm.lower() else "sha1", data).digest()


def _key(encryption: Element, password: str) -> bytes:
    generation = encryption.child("manifest:start-key-generation").get("manifest:start-key-generation-name")
    start = _digest(generation, password.encode())
    derivation = encryption.child("manifest:key-derivation")
    salt = base64.b64decode(derivation.get("manifest:salt"))
    size = min(derivation.integer("manifest:key-size", 16), 64)
    iterations = derivation.integer("manifest:iteration-count")
    passes, memory, lanes = (
        derivation.integer(f"loext:argon2-{name}") for name in ("iterations", "memory", "lanes")
    )
    if iterations > MAX_ITERATIONS or passes > MAX_ARGON_PASSES or memory > MAX_ARGON_KIB or lanes > 64:
        raise UnsupportedFormatError("the file's key would take too long to derive; save an unprotected copy")
    if passes:
        argon = Argon2id(salt=salt, length=size, iterations=passes, lanes=lanes, memory_cost=memory)
        return argon.derive(start)
    return hashlib.pbkdf2_hmac("sha1", start, salt, iterations, size)


def _decipher(data: bytes, encryption: Element, key: bytes) -> bytes:
    algorithm = encryption.child("manifest:algorithm")
    name = algorithm.get("manifest:algorithm-name").lower()
    vector = base64.b64decode(algorithm.get("manifest:initialisation-vector"))
    if name.endswith("-gcm"):
        return AESGCM(key).decrypt(data[:NONCE_SIZE], data[NONCE_SIZE:], None)
    if name.endswith("-cbc"):
        padded = Cipher(algorithms.AES(key), modes.CBC(vector)).decryptor().update(data)
        return padded[: -padded[-1]]
    raise UnsupportedFormatError(
        "the file has the Blowfish encryption of ODF 1.1; save it again in LibreOffice"
    )
