"""Writes a number by the digit placeholders of a format's section: fixed, scientific or as a fraction."""

import math
from typing import Final, final

from mypy_extensions import i64

from unpress.readers.office.spreadsheets.format_codes import EXPONENT, GENERAL, LITERAL, SIGN, Token

PLACEHOLDERS: Final = "0#?"
PRECISION: Final = 15  # the digits that spreadsheets calculate with
NOISE_DIGITS: Final = 3  # this many zeros or nines before the sixteenth digit mark a binary rounding error
EXACT_INTEGERS: Final = 2.0**53
SAFE_PRODUCT: Final = 1e12  # below this, a float has digits to spare for rounding
NUDGE: Final = 1 + 4e-16  # 1.005 is stored a little low, and rounds up all the same
POWERS: Final = [10.0**power for power in range(13)]
MAX_DENOMINATOR_DIGITS: Final = 7


def general(value: float) -> str:
    """The number in the General format: every digit, but without the error of binary fractions (0.1 + 0.2 is 0.3)."""
    if -EXACT_INTEGERS < value < EXACT_INTEGERS and value == math.floor(value):
        return str(int(value))
    text = repr(value)
    if len(text) > PRECISION:
        rounded = repr(float(f"{value:.14e}"))
        digits = rounded.partition("e")[0].replace(".", "").strip("-0")
        if digits.isdigit() and len(digits) <= PRECISION - NOISE_DIGITS:
            text = rounded
    if "e" not in text:
        return text.removesuffix(".0")
    mantissa, _, exponent = text.partition("e")
    power = int(exponent)
    digits = mantissa.lstrip("-").replace(".", "")
    sign = "-" if value < 0 else ""
    if -10 < power < 0:
        return sign + "0." + "0" * (-power - 1) + digits
    return sign + digits.ljust(power + 1, "0") if 0 < power < 21 else text.upper()


def scaled(value: float, places: i64) -> int:
    """A value that is not negative, times ten to `places`, rounded half up."""
    if 0 <= places < len(POWERS):
        product = value * POWERS[places]
        if product < SAFE_PRODUCT:
            return int(product * NUDGE + 0.5)
    if value < EXACT_INTEGERS and value == math.floor(value):
        digits, shift = int(value), int(places)
    else:
        mantissa, _, exponent = f"{value:.14e}".partition("e")
        digits, shift = int(mantissa.replace(".", "")), int(exponent) - (PRECISION - 1) + int(places)
    unit = int("1" + "0" * abs(shift))
    return digits * unit if shift >= 0 else (digits + unit // 2) // unit


def _grouped(digits: str) -> str:
    if len(digits) <= 3:
        return digits
    end = (len(digits) - 1) % 3 + 1
    text = digits[:end]
    while end < len(digits):
        text += "," + digits[end : end + 3]
        end += 3
    return text


def _text(tokens: list[Token]) -> str:
    return "".join([token.text for token in tokens])


@final
class Field:
    """A run of placeholders, and the literals before, among and after them."""

    def __init__(self, tokens: list[Token]) -> None:
        self.signs = ""
        self.literals = [""]  # one before each placeholder, and one after the last
        for token in tokens:
            if token.is_sign(PLACEHOLDERS):
                self.signs += token.text
                self.literals.append("")
            else:
                self.literals[-1] += token.text
        self.size: i64 = len(self.signs)
        self.before = self.literals[0]
        self.after = self.literals[-1] if self.signs else ""
        self.unbroken = not "".join(self.literals[1:-1])
        self.least_whole: i64 = self.signs.count("0")
        self.least_decimals: i64 = self.signs.rfind("0") + 1

    def whole(self, digits: str, grouped: bool = False) -> str:
        if self.least_whole and len(digits) < self.size:
            digits = "0" * self.signs[: self.size - len(digits)].count("0") + digits
        if self.unbroken:
            return self.before + (_grouped(digits) if grouped else digits) + self.after
        text = self.after
        for index in range(self.size - 1, 0, -1):
            text = self.literals[index] + digits[-1:] + text
            digits = digits[:-1]
        return self.before + digits + text

    def decimals(self, digits: str) -> str:
        if self.least_decimals < self.size:
            digits = digits.rstrip("0").ljust(self.least_decimals, "0")
        if self.unbroken:
            return self.before + digits + self.after
        return "".join([literal + digits[index : index + 1] for index, literal in enumerate(self.literals)])


@final
class NumberPattern:
    def __init__(self, tokens: list[Token]) -> None:
        self.grouped = False
        self.shift: i64 = 0  # in powers of ten, from percent signs and trailing commas
        tokens = self._without_commas(tokens)
        self.around_general: list[str] = []
        self.exponent_sign = ""
        self.exponent = self.numerator = self.denominator = Field([])
        self.fixed_denominator = 0
        for index, token in enumerate(tokens):
            if token.kind == GENERAL or token.is_sign("@"):
                self.around_general = [_text(tokens[:index]), _text(tokens[index + 1 :])]
            elif token.kind == EXPONENT:
                self.exponent_sign = token.text
                self.exponent = Field(tokens[index + 1 :])
                tokens = tokens[:index]
                break
            elif token.is_sign("/") and self._read_fraction(tokens, index):
                tokens = tokens[: self._numerator_start(tokens, index)]
                break
        points = [index for index, token in enumerate(tokens) if token.is_sign(".")]
        self.has_point = bool(points)
        self.integer = Field(tokens[: points[0]] if points else tokens)
        self.fraction = Field(tokens[points[0] + 1 :] if points else [])
        self.shows_digits = bool(self.integer.size or self.fraction.size or self.numerator.size)
        self.rounded_to_zero = False  # of the value written last

    def _without_commas(self, tokens: list[Token]) -> list[Token]:
        kept: list[Token] = []
        for index, token in enumerate(tokens):
            if token.is_sign(",") and kept and kept[-1].is_sign("0#?."):
                if index + 1 < len(tokens) and tokens[index + 1].is_sign(PLACEHOLDERS):
                    self.grouped = True
                else:
                    self.shift -= 3
            else:
                self.shift += 2 if token.is_sign("%") else 0
                kept.append(token)
        return kept

    def _numerator_start(self, tokens: list[Token], slash: int) -> int:
        start = slash
        while start > 0 and not tokens[start - 1].is_sign(PLACEHOLDERS):
            start -= 1
        while start > 0 and tokens[start - 1].is_sign(PLACEHOLDERS):
            start -= 1
        return start

    def _read_fraction(self, tokens: list[Token], slash: int) -> bool:
        numerator = Field(tokens[self._numerator_start(tokens, slash) : slash])
        rest = tokens[slash + 1 :]
        digits = "".join([token.text for token in rest if token.is_sign("0123456789")])
        fixed = int(digits) if digits and digits[0] != "0" else 0
        if fixed:
            rest = [Token(LITERAL, token.text) if token.kind == SIGN else token for token in rest]
        denominator = Field(rest)
        if not numerator.size or not (fixed or denominator.size):
            return False
        self.numerator, self.denominator, self.fixed_denominator = numerator, denominator, fixed
        return True

    def write(self, value: float) -> str:
        """The text for a value that is finite and not negative."""
        self.rounded_to_zero = False
        if self.around_general:
            return general(value).join(self.around_general)
        if self.numerator.size:
            return self._as_fraction(value)
        if self.exponent_sign:
            return self._scientific(value)
        if not self.shows_digits:
            return self.integer.before + ("." + self.fraction.before if self.has_point else "")
        return self._fixed(scaled(value, self.fraction.size + self.shift))

    def _fixed(self, number: int) -> str:
        self.rounded_to_zero = number == 0
        digits = str(number) if number else ""
        if not self.has_point:
            return self.integer.whole(digits, self.grouped)
        if len(digits) < self.fraction.size:
            digits = digits.zfill(self.fraction.size)
        point = len(digits) - self.fraction.size
        return self.integer.whole(digits[:point], self.grouped) + "." + self.fraction.decimals(digits[point:])

    def _scientific(self, value: float) -> str:
        step = max(int(self.integer.size), 1)  # ##0.0E+0 keeps the exponent a multiple of three
        power = int(f"{value:.14e}".partition("e")[2]) + (0 if self.integer.size or not value else 1)
        power -= power % step
        number = scaled(value, self.fraction.size - power)
        if len(str(number)) > self.fraction.size + self.integer.size:
            power += step
            number = scaled(value, self.fraction.size - power)
        sign = "-" if power < 0 else "+" if self.exponent_sign[1] == "+" else ""
        exponent = self.exponent.whole(str(abs(power)))
        return self._fixed(number) + self.exponent_sign[0] + sign + exponent

    def _as_fraction(self, value: float) -> str:
        from fractions import Fraction

        whole = int(value) if self.integer.size else 0
        rest = Fraction(value) - whole
        if self.fixed_denominator:
            denominator = self.fixed_denominator
            numerator = int(rest * denominator + Fraction(1, 2))
        else:
            largest = int("9" * min(int(self.denominator.size), MAX_DENOMINATOR_DIGITS))
            nearest = rest.limit_denominator(largest)
            numerator, denominator = nearest.numerator, nearest.denominator
        if self.integer.size and numerator == denominator:
            whole, numerator = whole + 1, 0
        self.rounded_to_zero = not whole and not numerator
        if self.integer.size and not numerator and not self.numerator.least_whole:
            text = self.integer.whole(str(whole), self.grouped)
            return text.removesuffix(self.integer.after) + self.denominator.after
        text = self.integer.whole(str(whole) if whole else "", self.grouped)
        if self.integer.size and not whole and not self.integer.least_whole:
            text = text.removesuffix(self.integer.after)
        below = self.denominator.whole("" if self.fixed_denominator else str(denominator))
        return text + self.numerator.whole(str(numerator)) + "/" + below
