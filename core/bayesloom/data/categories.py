"""A column's distinct values as the states of a fresh variable, in the order that people expect."""

import math
import re
from collections.abc import Sequence

import numpy as np

from bayesloom.data.dates import MONTH_NAMES, WEEKDAY_NAMES
from bayesloom.data.numerals import clashing_codes, code_of, numbers_among
from bayesloom.data.states import spelling
from bayesloom.data.table import Data, InvalidData
from bayesloom.errors import listing
from bayesloom.model.variable import Variable, number_label

MAX_CATEGORIES = 5000

_SCALES = [
    scale.split(",")
    for scale in (
        "none,zero,very low,lowest,low,lo,lower,below average,med,medium,mid,middle,moderate,normal,average,"
        "above average,elevated,high,hi,higher,upper,very high,highest,extreme,critical",
        "no,none,absent,normal,minimal,slight,light,minor,mild,moderate,marked,major,heavy,serious,severe,"
        "very severe,critical,fatal",
        "none,tiny,very small,small,short,med,medium,average,big,large,tall,long,very large,huge",
        "xs,s,m,l,xl,xxl",
        "very poor,very bad,poor,bad,fair,ok,average,good,very good,great,excellent",
        "never,rarely,seldom,occasionally,sometimes,often,frequently,usually,always",
        "strongly disagree,disagree,somewhat disagree,neutral,somewhat agree,agree,strongly agree",
        "very dissatisfied,dissatisfied,neutral,satisfied,very satisfied",
        "freezing,cold,cool,mild,warm,hot",
        "infant,child,teen,adolescent,young,adult,middle aged,middle-aged,old,senior,elderly",
        "none,weak,slow,medium,moderate,strong,fast",
        "first,second,third,fourth,fifth,sixth",
        "spring,summer,autumn,fall,winter",
        "morning,noon,afternoon,evening,night",
        *(",".join(f"{name},{name[:3]}" for name in names).lower() for names in (MONTH_NAMES, WEEKDAY_NAMES)),
    )
]
_RANGE = re.compile(
    r"(<|≤|=<|under|below|less than|up to|lt|>|≥|=>|over|above|more than|gt|ge)?[= -]*?(-?\d+\.?\d*)"
)
_BELOW = ("<", "≤", "=<", "under", "below", "less than", "up to", "lt")

_Natural = tuple[list[tuple[float, str]], str]


def _naturally(state: str) -> _Natural:
    pieces = re.findall(r"(\d+)|(\D+)", spelling(state))
    return [(float(digits or math.inf), letters) for digits, letters in pieces], state


def on_scale_with(word: str) -> set[str]:
    """The other words of the known scales that have this one."""
    return {other for scale in _SCALES if word in scale for other in scale} - {word}


def in_order(states: Sequence[str]) -> list[str]:
    """By a known scale of words, or as ranges such as <5, 5-9 and 10+, or alphabetically with 2 before 10."""
    keys = {state: spelling(state) for state in states}
    for scale in _SCALES:
        if all(key in scale for key in keys.values()):
            return sorted(states, key=lambda state: scale.index(keys[state]))

    def place(state: str) -> tuple[float, int, _Natural]:
        found = _RANGE.match(keys[state])
        if not found:
            return math.inf, 0, _naturally(state)
        return float(found[2]), 0 if not found[1] else -1 if found[1] in _BELOW else 1, _naturally(state)

    return sorted(states, key=place)


def category_variable(data: Data, name: str, states: Sequence[str] = ()) -> tuple[Variable | None, list[str]]:
    """The variable, or None if the column is empty, and what the user should know. `states` come first."""
    column = data.column(name)
    listed = list(dict.fromkeys(states or column.values.declared))
    held = column.counts > 0
    present = held & ~data.absent(name, numeric=True)
    numbers = column.values.numbers[present]
    numeric = not listed and np.isfinite(numbers).all()
    if not numeric:
        present = held & ~data.absent(name)
    if present.sum() > MAX_CATEGORIES:
        raise InvalidData(
            f"Column {name!r} has {present.sum():,} different values, and a category may have "
            f"{MAX_CATEGORIES:,}. Ignore it, or cut it into intervals."
        )
    by_use = np.flatnonzero(present)[np.argsort(-column.counts[present], kind="stable")]
    texts = list(dict.fromkeys([*listed, *(column.texts[at] for at in by_use.tolist())]))
    numerals = numbers_among(texts, column.values.decimal)
    clash = clashing_codes(numerals)
    keys = {text: code_of(text, number) if clash else repr(number + 0.0) for text, number in numerals.items()}
    spellings: dict[str, list[str]] = {}
    for text in texts:
        spellings.setdefault(keys.get(text) or spelling(text), []).append(text)
    # In genotypes, AA, Aa and aa are three things.
    case_counts = any(re.fullmatch(r"(\D)\1", key) and len(alike) > 1 for key, alike in spellings.items())
    found, merged = [], []
    for alike in spellings.values():
        kept = alike if case_counts else [text for text in alike if text in listed] or alike[:1]
        found += [text for text in kept if text not in listed]
        merged += [f"{text!r} as {kept[0]!r}" for text in alike if text not in kept]
    notices = [f"Column {name!r} spells values in several ways. Read {listing(merged, 4)}."] if merged else []
    if clash:
        told = f"Column {name!r} holds codes, so {clash[0]!r} and {clash[1]!r} are different states."
        return Variable(name, (*listed, *sorted(found, key=_naturally))), [told, *notices]
    if numeric:
        values = tuple(np.unique(numbers + 0.0).tolist())
        labels = tuple(map(number_label, values))
        labels = labels if len(set(labels)) == len(labels) else tuple(map(repr, values))
        return (Variable(name, labels, "numbered", values) if values else None), notices
    return Variable(name, (*listed, *in_order(found))), notices
