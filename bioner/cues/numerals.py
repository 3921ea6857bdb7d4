"""Read numbers as biographies write them."""

from __future__ import annotations

from bioner.fold import fold

_DIGITS = {
    character: value
    for value, characters in enumerate(
        ["0〇零", "1一壹元", "2二貳兩", "3三叁參", "4四肆", "5五伍", "6六陸", "7七柒", "8八捌", "9九玖"]
    )
    for character in fold(characters)
}
_UNITS = {"十": 10, "拾": 10, "百": 100, "千": 1000}
_TENS = {"廿": 20, "卄": 20, "卅": 30, "卌": 40}

NUMERALS = "〇零一二三四五六七八九十廿卄卅卌百千壹貳叁肆伍陸柒捌玖拾"
NUMBER = f"(?:[0-9]{{1,4}}|元|[{NUMERALS}]{{1,7}}(?:(?<=十)有[一二三四五六七八九])?)"


def parse_number(key: str) -> int | None:
    """The value of 1905, 一九〇五, 卅五, 十有二, 一百零八 or 元; None for anything else."""
    total = digits = 0
    for character in key.replace("有", ""):
        if character in _DIGITS:
            digits = digits * 10 + _DIGITS[character]
        elif character in _UNITS:
            total, digits = total + (digits or 1) * _UNITS[character], 0
        elif character in _TENS:
            total += _TENS[character]
        else:
            return None
    return total + digits or None
