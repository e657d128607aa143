"""Codes in digits: 1 and 1.0 are one number, but 1.1 and 1.10, or 01234 and 1234, are two codes."""

import re
from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl

from bayesloom.data.numbers import Decimal, parse_numbers

FEW_NUMBERS = 12

_LEADING_ZEROS = re.compile(r"0\d+([.,]\d+)?")
_TRAILING_ZEROS = re.compile(r"\d+[.,]\d*0")


def code_of(text: str, number: float) -> str:
    """What the spellings of one code share: the number, unless zeros pad it."""
    padded = _LEADING_ZEROS.fullmatch(text) or (number % 1 and _TRAILING_ZEROS.fullmatch(text))
    return text.replace(",", ".") if padded else repr(number + 0.0)


def numbers_among(texts: Sequence[str], decimal: Decimal = ".") -> dict[str, float]:
    numbers = parse_numbers(pl.Series(texts, dtype=pl.String), decimal)
    return {texts[at]: float(numbers[at]) for at in np.flatnonzero(np.isfinite(numbers)).tolist()}


def clashing_codes(numbers: Mapping[str, float]) -> tuple[str, str] | None:
    """Two texts that are one number but two codes. Below 1, as with 0.5 and 0.50, zeros never count."""
    first: dict[float, str] = {}
    for text, number in numbers.items():
        other = first.setdefault(number, text)
        if other != text and abs(number) >= 1 and code_of(other, number) != code_of(text, number):
            return other, text
    return None
