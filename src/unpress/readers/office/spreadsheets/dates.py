"""Writes a serial number as a date, a time or a duration, in the 1900 or the 1904 system."""

from typing import Final, final

from mypy_extensions import i64

from unpress.readers.office.spreadsheets.format_codes import DATE, ELAPSED, LITERAL, MERIDIEM, Section, Token

SECONDS_PER_DAY: Final = 86400
LAST_DAY: Final = 2958465  # 9999-12-31
DAYS_1900_TO_1904: Final = 1462
FALSE_LEAP_DAY: Final = 60  # Lotus 1-2-3 gave 1900 a 29 February, and Excel keeps it
DAYS_FROM_MARCH_OF_YEAR_0: Final = 693899  # to day 0
BUDDHIST_ERA: Final = 543
MINUTE: Final = "minute"
SUBSECOND: Final = "subsecond"
ENGLISH: Final = 9
NAMES: Final = {  # by Windows language: the months, then the days from Sunday
    ENGLISH: "January February March April May June July August September October November December "
    "Sunday Monday Tuesday Wednesday Thursday Friday Saturday",
    7: "Januar Februar März April Mai Juni Juli August September Oktober November Dezember "
    "Sonntag Montag Dienstag Mittwoch Donnerstag Freitag Samstag",
    10: "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre "
    "domingo lunes martes miércoles jueves viernes sábado",
    12: "janvier février mars avril mai juin juillet août septembre octobre novembre décembre "
    "dimanche lundi mardi mercredi jeudi vendredi samedi",
    16: "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre "
    "domenica lunedì martedì mercoledì giovedì venerdì sabato",
    19: "januari februari maart april mei juni juli augustus september oktober november december "
    "zondag maandag dinsdag woensdag donderdag vrijdag zaterdag",
    22: "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro "
    "domingo segunda-feira terça-feira quarta-feira quinta-feira sexta-feira sábado",
}
CHINESE: Final = 4
TWO_DIGITS: Final = [f"{number:02}" for number in range(100)]


def _calendar_date(day: i64) -> tuple[i64, i64, i64]:
    """The year, month and day. Years are counted from March, so that a leap day is a year's last."""
    if day == 0:
        return 1900, 1, 0
    if day == FALSE_LEAP_DAY:
        return 1900, 2, 29
    days = day + DAYS_FROM_MARCH_OF_YEAR_0 + (1 if 0 < day < FALSE_LEAP_DAY else 0)
    century = (4 * days + 3) // 146097
    days -= century * 146097 // 4
    year = (4 * days + 3) // 1461
    days -= year * 1461 // 4
    month = (5 * days + 2) // 153
    day_of_month = days - (153 * month + 2) // 5 + 1
    year += century * 100
    return (year, month + 3, day_of_month) if month < 10 else (year + 1, month - 9, day_of_month)


def serial_of(text: str, from_1904: bool) -> float:
    """The serial number of an ISO 8601 date or time, as Strict files store them. Raises ValueError."""
    from datetime import datetime, timedelta

    is_time = "-" not in text[:5]
    moment = datetime.fromisoformat("1899-12-30T" + text.lstrip("T") if is_time else text)
    days: float = (moment.replace(tzinfo=None) - datetime(1899, 12, 30)) / timedelta(days=1)
    if from_1904 and not is_time:
        return days - DAYS_1900_TO_1904
    return days - 1 if 2 <= days <= FALSE_LEAP_DAY else days


def _padded(number: i64, width: i64) -> str:
    return TWO_DIGITS[number] if width > 1 and number < 100 else str(number)


@final
class DatePattern:
    def __init__(self, section: Section, from_1904: bool) -> None:
        self.offset: i64 = DAYS_1900_TO_1904 if from_1904 else 0
        self.language = section.language
        self.names = NAMES.get(section.language, NAMES[ENGLISH]).split()
        self.twelve_hours = section.has(MERIDIEM)
        self.is_duration = section.has(ELAPSED)
        self.ticks_per_second: i64 = 1
        self.tokens = self._with_subseconds(section.tokens)
        self._mark_minutes()
        self.has_date = any(token.kind == DATE and token.text[0] not in "hs" for token in self.tokens)

    def _with_subseconds(self, tokens: list[Token]) -> list[Token]:
        result: list[Token] = []
        for token in tokens:
            if token.is_sign("0") and result and (result[-1].is_sign(".") or result[-1].kind == SUBSECOND):
                if result[-1].kind != SUBSECOND:
                    result.append(Token(SUBSECOND, ""))
                if len(result[-1].text) < 3:
                    result[-1].text += "0"
                    self.ticks_per_second = max(self.ticks_per_second, int("1" + result[-1].text))
            else:
                result.append(token)
        return result

    def _mark_minutes(self) -> None:
        """The code "m" means minutes after hours or before seconds, and the month elsewhere."""
        parts = [token for token in self.tokens if token.kind in (DATE, ELAPSED)]
        for index, token in enumerate(parts):
            if token.kind == DATE and token.text in ("m", "mm"):
                after_hours = index > 0 and parts[index - 1].text[0] == "h"
                if after_hours or (index + 1 < len(parts) and parts[index + 1].text[0] == "s"):
                    token.kind = MINUTE

    def covers(self, value: float) -> bool:
        """Whether Excel can show the value as a date. If not, it fills the cell with number signs."""
        if self.has_date:
            return 0 <= value + float(self.offset) < LAST_DAY + 1
        return abs(value) < LAST_DAY

    def iso(self, value: float) -> str:
        seconds = i64(int(value * SECONDS_PER_DAY + 0.5))
        day, second = seconds // SECONDS_PER_DAY, seconds % SECONDS_PER_DAY
        time = ""
        if second or not (day or self.has_date):
            time = f"{TWO_DIGITS[second // 3600]}:{TWO_DIGITS[second // 60 % 60]}:{TWO_DIGITS[second % 60]}"
        if time and not day and not (self.offset and self.has_date):
            return time
        year, month, day = _calendar_date(day + self.offset)
        date = f"{year}-{TWO_DIGITS[month]}-{TWO_DIGITS[day]}"
        return f"{date}T{time}" if time else date

    def write(self, value: float) -> str:
        sign = "-" if value < 0 and not self.has_date else ""
        value = value + float(self.offset) if self.has_date else abs(value)
        ticks = i64(int(value * SECONDS_PER_DAY * float(self.ticks_per_second) + 0.5))
        seconds = ticks // self.ticks_per_second
        pieces = [sign]
        for token in self.tokens:
            if token.kind == LITERAL:
                pieces.append(token.text)
            elif token.kind == SUBSECOND:
                pieces.append(str(ticks % self.ticks_per_second).zfill(len(token.text)))
            else:
                pieces.append(self._part(token, seconds))
        return "".join(pieces)

    def _part(self, token: Token, seconds: i64) -> str:
        width = len(token.text)
        letter = token.text[0]
        hour = seconds // 3600 % 24
        if token.kind == MINUTE:
            return _padded(seconds // 60 % 60, width)
        if token.kind == ELAPSED:
            return _padded(seconds // (3600 if letter == "h" else 60 if letter == "m" else 1), width)
        if token.kind == MERIDIEM:
            return (token.text.upper() if width > 3 else token.text).split("/")[0 if hour < 12 else 1]
        if token.kind != DATE:
            return token.text
        if letter == "h":
            return _padded((hour + 11) % 12 + 1 if self.twelve_hours else hour, width)
        if letter == "s":
            return _padded(seconds % 60, width)
        return self._date_part(token.text, seconds // SECONDS_PER_DAY)

    def _date_part(self, code: str, days: i64) -> str:
        year, month, day = _calendar_date(days)
        letter, width = code[0], len(code)
        weekday = (days + 6) % 7
        if letter == "m":
            name = self.names[month - 1]
            if width == 5:
                return name[0]
            return _padded(month, width) if width < 3 else name[:3] if width == 3 else name
        if letter == "d":
            name = self.names[12 + weekday]
            return _padded(day, width) if width < 3 else name[:3] if width == 3 else name
        if letter == "a":
            if self.language == CHINESE:
                return ("星期" if width > 3 else "") + "日一二三四五六"[weekday]
            return "日月火水木金土"[weekday] + ("曜日" if width > 3 else "")
        if letter == "g" or code in ("b1", "b2"):  # an era or a calendar: the year stays Gregorian
            return ""
        year += BUDDHIST_ERA if letter == "b" else 0
        return TWO_DIGITS[year % 100] if width <= 2 and letter != "e" else str(year)
