"""The tokens that files, content streams and CMaps share (7.2, 7.3).

Each function takes a position in the bytes and returns the one after what it read. None of them fails.
"""

from typing import Final

from librt.strings import BytesWriter, StringWriter
from mypy_extensions import i32, i64, u8

LINE_FEED: Final = 10
RETURN: Final = 13
SPACE: Final = 32
HASH: Final = 35
PERCENT: Final = 37
OPEN_STRING: Final = 40
CLOSE_STRING: Final = 41
PLUS: Final = 43
MINUS: Final = 45
POINT: Final = 46
SLASH: Final = 47
ZERO: Final = 48
NINE: Final = 57
LESS: Final = 60
GREATER: Final = 62
LETTER_R: Final = 82
OPEN_ARRAY: Final = 91
BACKSLASH: Final = 92
CLOSE_ARRAY: Final = 93
LETTER_E: Final = 101
OPEN_BRACE: Final = 123
CLOSE_BRACE: Final = 125

# A bit for each byte below ">" that is neither blank nor a delimiter.
LOW_REGULAR: Final = 0x2FFF7CDE00000000
NUMBER_STARTS: Final = 0x3FF680000000000  # digits, signs and the point
HEX_DIGITS: Final = 0x7E0000007E03FF  # a bit for each byte from "0" on
LAST_HEX_DIGIT: Final = 102
KEY_MASK: Final = (1 << 54) - 1
KEY_FACTOR: Final = 257
LARGEST_MANTISSA: Final = 10**14
ESCAPED: Final = b"nrtbf"
UNESCAPED: Final = b"\n\r\t\b\f"


def is_regular(byte: i64) -> bool:
    if byte > GREATER:
        return byte | 32 != OPEN_BRACE and byte | 32 != CLOSE_BRACE  # the bit folds brackets onto braces
    return (LOW_REGULAR >> byte) & 1 != 0


def is_digit(byte: i64) -> bool:
    return ZERO <= byte <= NINE


def starts_number(byte: i64) -> bool:
    return byte <= NINE and (NUMBER_STARTS >> byte) & 1 != 0


def byte_at(data: bytes, position: i64) -> i64:
    """Zero, which is a blank, outside the data."""
    if position < 0 or position >= len(data):  # mypyc would box a chained comparison with len()
        return 0
    byte: i64 = data[position]
    return byte


def has_word(data: bytes, position: i64, word: bytes) -> bool:
    index: i64 = 0
    while index < len(word):
        if byte_at(data, position + index) != word[index]:
            return False
        index += 1
    return True


def hex_value(byte: i64) -> i64:
    """-1 for what is no digit. Digits and letters take one path, because no processor predicts which comes."""
    if byte < ZERO or byte > LAST_HEX_DIGIT or (HEX_DIGITS >> (byte - ZERO)) & 1 == 0:
        return -1
    return (byte & 15) + (byte >> 6) * 9


def skip_line(data: bytes, position: i64) -> i64:
    while position < len(data) and data[position] != LINE_FEED and data[position] != RETURN:
        position += 1
    return position


def skip_blanks(data: bytes, position: i64) -> i64:
    """Comments count as blanks."""
    while position < len(data):
        byte: i64 = data[position]
        if byte <= SPACE:
            position += 1
        elif byte == PERCENT:
            position = skip_line(data, position)
        else:
            break
    return position


def skip_regular(data: bytes, position: i64) -> i64:
    while position < len(data) and is_regular(data[position]):
        position += 1
    return position


def read_unsigned(data: bytes, position: i64) -> tuple[i64, i64]:
    """The digits at `position`, or -1 if there are none."""
    start = position
    value: i64 = 0
    while position < len(data):
        byte: i64 = data[position]
        if byte < ZERO or byte > NINE:
            break
        if value < LARGEST_MANTISSA:
            value = value * 10 + byte - ZERO
        position += 1
    if position == start:
        value = -1
    return value, position


def read_number(data: bytes, position: i64) -> tuple[float, i64]:
    """Like viewers, it takes a doubled sign as one, and a sign or point alone as zero."""
    byte = byte_at(data, position)
    sign = 1.0
    while byte == MINUS or byte == PLUS:
        if byte == MINUS:
            sign = -1.0
        position += 1
        byte = byte_at(data, position)
    mantissa: i64 = 0
    while is_digit(byte):
        if mantissa < LARGEST_MANTISSA:
            mantissa = mantissa * 10 + byte - ZERO
        position += 1
        byte = byte_at(data, position)
    if byte != POINT:
        return sign * float(mantissa), position
    position += 1
    byte = byte_at(data, position)
    divisor = sign
    while is_digit(byte):
        if mantissa < LARGEST_MANTISSA:
            mantissa = mantissa * 10 + byte - ZERO
            divisor *= 10.0
        position += 1
        byte = byte_at(data, position)
    return float(mantissa) / divisor, position


def read_reference(data: bytes, position: i64) -> tuple[i64, i64]:
    """The number in "12 0 R", or -1 if something else stands there."""
    if not is_digit(byte_at(data, position)):
        return -1, position
    number, end = read_unsigned(data, position)
    generation, end = read_unsigned(data, skip_blanks(data, end))
    end = skip_blanks(data, end)
    if generation < 0 or byte_at(data, end) != LETTER_R:
        return -1, position
    return number, end + 1


def _read_name_byte(data: bytes, position: i64) -> tuple[i64, i64]:
    high = hex_value(byte_at(data, position + 1))
    low = hex_value(byte_at(data, position + 2))
    if data[position] == HASH and high >= 0 and low >= 0:
        return high * 16 + low, position + 3
    return data[position], position + 1


def read_key(data: bytes, position: i64) -> tuple[i64, i64]:
    """The name that starts after its slash, as the hash by which dictionaries know it."""
    key: i64 = 0
    while position < len(data):
        byte: i64 = data[position]
        if not is_regular(byte):
            break
        if byte == HASH:
            byte, position = _read_name_byte(data, position)
        else:
            position += 1
        key = (key * KEY_FACTOR + byte) & KEY_MASK
    return key, position


def key_of(name: str) -> i64:
    key: i64 = 0
    index: i64 = 0
    while index < len(name):
        key = (key * KEY_FACTOR + ord(name[index])) & KEY_MASK
        index += 1
    return key


def keys_of(*names: str) -> frozenset[int]:
    return frozenset([int(key_of(name)) for name in names])


def read_name(data: bytes, position: i64) -> tuple[str, i64]:
    """The name that starts after its slash, with a character for each byte."""
    name = StringWriter()
    while position < len(data) and is_regular(data[position]):
        byte: i64 = data[position]
        if byte == HASH:
            byte, position = _read_name_byte(data, position)
        else:
            position += 1
        name.append(i32(byte))
    return name.getvalue(), position


def skip_literal(data: bytes, position: i64) -> i64:
    depth: i64 = 1
    while position < len(data):
        byte: i64 = data[position]
        position += 1
        if byte == BACKSLASH:
            position += 1
        elif byte == OPEN_STRING:
            depth += 1
        elif byte == CLOSE_STRING:
            depth -= 1
            if depth == 0:
                break
    return position


def read_literal(data: bytes, position: i64, out: BytesWriter) -> i64:
    """Append the string that starts after its opening parenthesis."""
    depth: i64 = 1
    while position < len(data):
        byte: i64 = data[position]
        position += 1
        if byte == CLOSE_STRING:
            depth -= 1
            if depth == 0:
                break
        elif byte == BACKSLASH:
            position = _read_escape(data, position, out)
            continue
        elif byte == OPEN_STRING:
            depth += 1
        out.append(u8(byte))
    return position


def _read_escape(data: bytes, position: i64, out: BytesWriter) -> i64:
    byte = byte_at(data, position)
    if byte >> 3 == ZERO >> 3:
        value: i64 = 0
        end = position + 3
        while position < end and byte_at(data, position) >> 3 == ZERO >> 3:
            value = value * 8 + data[position] - ZERO
            position += 1
        out.append(u8(value & 255))
        return position
    if byte == RETURN:
        return position + (2 if byte_at(data, position + 1) == LINE_FEED else 1)
    if byte != LINE_FEED:
        for index in range(len(ESCAPED)):
            if byte == ESCAPED[index]:
                byte = UNESCAPED[index]
        out.append(u8(byte))
    return position + 1


def read_hex(data: bytes, position: i64, out: BytesWriter) -> i64:
    """Append the string that starts after its opening angle bracket."""
    while position + 1 < len(data):  # whole bytes, as nearly all strings have them
        high, low = hex_value(data[position]), hex_value(data[position + 1])
        if high | low < 0:
            break
        out.append(u8(high * 16 + low))
        position += 2
    high = -1
    while position < len(data):
        byte: i64 = data[position]
        position += 1
        if byte == GREATER:
            break
        digit = hex_value(byte)
        if digit < 0:
            continue
        if high < 0:
            high = digit
        else:
            out.append(u8(high * 16 + digit))
            high = -1
    if high >= 0:
        out.append(u8(high * 16))
    return position
