"""Seeded damage to a file of any format.

ZIP parts and PDF objects are changed and packed again, so that the damage gets past checksums and offsets.
"""

import io
import re
import zipfile
import zlib

import pikepdf

NUMBERS = (
    b"0 -1 1 2 7 64 255 256 65535 65536 1048577 2147483647 -2147483649 4294967296 9223372036854775808 "
    b"0.00001 -.5 1e308 1e999 NaN INF x".split() + [b"", b"9" * 40, b"9" * 5000, "²".encode(), "٣".encode()]
)  # fmt: skip
WORDS = [
    b"\0\0\0\0",
    b"\xff\xff\xff\xff",
    b"\xff\xff\xff\x7f",
    b"\0\0\0\x80",
    b"\xff\xff",
    b"\1\0",
    b"\0\xd8",
]
VALUES = [
    b"null",
    b"[]",
    b"<<>>",
    b"()",
    b"/A",
    b"true",
    b"1 0 R",
    b"3 0 R",
    b"[[]]",
    b"-1",
    b"<FEFF>",
    b"[/A 1 ()]",
]
NUMBER = re.compile(rb"-?\d+(?:\.\d+)?")
NAME = re.compile(rb"[A-Za-z][\w*]*")
ATTRIBUTE = re.compile(rb'(?<==")[^"<]*(?=")')
WHOLE_ATTRIBUTE = re.compile(rb' [\w:-]+="[^"<]*"')
ELEMENT = re.compile(rb"<[\w:]+[^<>]*/>|<([\w:]+)[^<>]*>.{0,2000}?</\1>", re.S)
ELEMENT_NAME = re.compile(rb"(?<=<)[\w:]+(?=[^<>]*/>)")
PDF_VALUE = re.compile(rb"\d+ \d+ R|\[[^\[\]]*\]|\([^()]*\)|<[0-9a-fA-F]+>|/\w+|-?[\d.]+")


def _pick(pattern, data, random):
    return pattern.search(data, random.randrange(len(data) + 1)) or pattern.search(data)


def _replace(pattern, data, random, choices=()):
    """Put one of `choices`, or else another match, in the place of a match."""
    match = _pick(pattern, data, random)
    if match is None:
        return _damage_bytes(data, random)
    new = random.choice(choices) if choices else _pick(pattern, data, random)[0]
    return data[: match.start()] + new + data[match.end() :]


def _damage_bytes(data, random):
    start = random.randrange(len(data) + 1)
    end = start + random.choice([1, 2, 8, 64, 1000])
    match random.randrange(10):
        case 0:
            return data[:start] + data[end:]
        case 1:
            return data[:start] + data[start:end] * random.choice([2, 3, 300]) + data[end:]
        case 2:
            return data[:start]
        case 3 | 4 | 5:
            word = random.choice(WORDS)
            return data[:start] + word + data[start + len(word) :]
    return data[:start] + random.randbytes(1) + data[start + 1 :]


def _damage_markup(data, random):
    """These keep XML well-formed, so that they reach the readers and not only the parser."""
    match random.randrange(7):
        case 0 | 1:
            return _replace(ATTRIBUTE, data, random, NUMBERS)
        case 2:
            return _replace(ATTRIBUTE, data, random)
        case 3:
            return _replace(WHOLE_ATTRIBUTE, data, random, [b""])
        case 4:
            return _replace(ELEMENT_NAME, data, random)
        case 5:
            return _replace(ELEMENT, data, random, [b""])
    return _replace(ELEMENT, data, random)


def damage(data, random):
    is_markup = data[:200].lstrip(b"\xef\xbb\xbf \r\n").startswith(b"<") and not data.startswith(b"<<")
    is_binary = b"\0" in data[:1000]
    for _ in range(random.choice([1, 1, 2, 4, 12])):
        kind = random.random()
        if is_binary or kind < (0.03 if is_markup else 0.25):
            data = _damage_bytes(data, random)
        elif is_markup and kind < 0.8:
            data = _damage_markup(data, random)
        elif is_markup or kind < 0.55:
            data = _replace(NUMBER, data, random, NUMBERS)
        elif kind < 0.7:
            data = _replace(NAME, data, random)
        else:
            data = _replace(PDF_VALUE, data, random, random.choice([VALUES, ()]))
    return data


class Mutator:
    """Takes a file apart once, and then gives any number of damaged copies."""

    def __init__(self, data):
        self.data = data
        self.parts, self.pack = {}, None
        try:
            if data.startswith(b"PK"):
                self.parts, self.pack = _unzipped(data), _zipped
            elif data.startswith(b"%PDF"):
                self.parts, self.pack = _pdf_parts(data), _pdf_of
        except (zipfile.BadZipFile, pikepdf.PikepdfError, zlib.error, NotImplementedError, RuntimeError):
            pass  # a seed that is damaged already is mutated as it is
        self.names = [name for name, part in self.parts.items() if part]
        self.weights = [min(len(self.parts[name]), 20_000) ** 0.5 for name in self.names]

    def mutate(self, random):
        if not self.names or random.random() < 0.15:
            return damage(self.data, random)
        parts = dict(self.parts)
        for name in random.choices(self.names, self.weights, k=random.choice([1, 1, 2, 5])):
            parts[name] = damage(parts[name], random) if random.random() < 0.97 else b""
        return self.pack(parts)


def _unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def _zipped(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, part in parts.items():
            method = zipfile.ZIP_DEFLATED if 100 < len(part) < 5000 else zipfile.ZIP_STORED
            archive.writestr(zipfile.ZipInfo(name), part, method)
    return file.getvalue()


def _pdf_parts(data):
    """Each object's source and each stream's plain bytes, by number; 0 is the trailer."""
    with pikepdf.open(io.BytesIO(data)) as source:
        clean = io.BytesIO()
        source.save(clean, compress_streams=False, stream_decode_level=pikepdf.StreamDecodeLevel.generalized,
                    object_stream_mode=pikepdf.ObjectStreamMode.disable, deterministic_id=True)  # fmt: skip
    text = clean.getvalue()
    parts = {(0, "object"): text[text.rindex(b"trailer") + 7 : text.rindex(b"startxref")]}
    for match in re.finditer(rb"(?s)\n(\d+) 0 obj\n(.*?)(?:\nstream\n(.*?)endstream)?\nendobj(?=\n)", text):
        parts[int(match[1]), "object"] = re.sub(rb"/Length \d+", b"", match[2])
        if match[3] is not None:
            parts[int(match[1]), "stream"] = match[3]
    return parts


def _pdf_of(parts):
    file = bytearray(b"%PDF-1.7\n")
    table = [b"0 1\n0000000000 65535 f \n"]
    for (number, kind), part in parts.items():
        if number and kind == "object":
            table.append(b"%d 1\n%010d 00000 n \n" % (number, len(file)))
            if (stream := parts.get((number, "stream"))) is not None:
                part = b"<< /Length %d %s\nstream\n%s\nendstream" % (len(stream), part[2:], stream)
            file += b"%d 0 obj\n%s\nendobj\n" % (number, part)
    return bytes(file) + b"xref\n%strailer%sstartxref\n%d\n%%%%EOF\n" % (
        b"".join(table),
        parts[0, "object"],
        len(file),
    )
