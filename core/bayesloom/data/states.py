"""Which state of a variable each text of a column means."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import pairwise

import numpy as np
import polars as pl

from bayesloom.data.cases import MISSING, Codes
from bayesloom.data.column import Values, folded
from bayesloom.data.dates import MONTH_NAMES, PART_STATES, WEEKDAY_NAMES
from bayesloom.data.numbers import parse_numbers
from bayesloom.data.numerals import clashing_codes, code_of, numbers_among
from bayesloom.data.table import Data
from bayesloom.errors import TooLarge
from bayesloom.model.values import Floats
from bayesloom.model.variable import Variable, number_label

UNMATCHED = -2
MAX_STATES = np.iinfo(np.int16).max

_TRUTHS = (("true", "yes", "y", "t"), ("false", "no", "n", "f"))


def spelling(text: str) -> str:
    """What two texts share if they differ only in case, spaces, underscores, quotes or a last full stop."""
    plain = folded(unicodedata.normalize("NFKC", text).replace("_", " "))
    if plain.endswith(".") and plain[-3:-1].isalpha():
        plain = plain[:-1]
    return (plain[1:-1] if len(plain) > 2 and plain[0] == plain[-1] == "'" else plain) or text


def state_codes(variable: Variable, data: Data, name: str, corrections: Mapping[str, str | None]) -> Codes:
    """For each distinct text of the column: its state, MISSING or UNMATCHED."""
    if len(variable) > MAX_STATES:
        raise TooLarge(f"Node {variable.name!r} has more than the {MAX_STATES:,} states that cases can hold.")
    values = data.column(name).values
    own = (
        {} if variable.is_numeric or not np.isfinite(values.numbers).any() else numbers_among(variable.states)
    )
    coded = clashing_codes(own) is not None
    codes = _by_code(variable, own, values) if coded else number_codes(variable, values.numbers)
    codes[data.absent(name, numeric=variable.is_numeric)] = MISSING

    corrected = {
        str(value).strip(): MISSING if state is None else variable.index(state)
        for value, state in corrections.items()
    }
    exact = {state.strip(): code for code, state in enumerate(variable.states)} | corrected
    loose = _by_spelling(variable) | {spelling(value): code for value, code in corrected.items()}
    aliases = dict(_aliases(variable, data.reading.format, values.declared))
    # A long column of measurements has no names to look up.
    named = values.words
    if len(named) < len(values.texts):
        spelled = np.flatnonzero(values.texts.is_in(list(exact)).to_numpy())
        named = named | dict(zip(spelled.tolist(), values.texts.gather(spelled), strict=True))
    for position, text in named.items():
        if text in exact:
            codes[position] = exact[text]
        elif (key := spelling(text)) in loose:
            codes[position] = loose[key]
        elif codes[position] == UNMATCHED:
            codes[position] = aliases.get(re.sub(r"\s", "", key), UNMATCHED)
    if coded or not corrected:
        return codes
    mapped = parse_numbers(pl.Series(list(corrected), dtype=pl.String), values.decimal)
    for number, code in zip(mapped, corrected.values(), strict=True):
        codes[values.numbers == number] = code
    return codes


def number_codes(variable: Variable, numbers: Floats) -> Codes:
    """The interval that holds each number, or the state that stands for it or is spelled as it."""
    codes = np.full(len(numbers), UNMATCHED, np.int16)
    if variable.kind == "interval":
        inside = (numbers >= variable.values[0]) & (numbers <= variable.values[-1])
        codes[inside] = np.searchsorted(variable.values[1:-1], numbers[inside], side="right")
    elif np.isfinite(numbers).any():
        own = np.array(variable.values or parse_numbers(pl.Series(variable.states), "."))
        distinct, first, repeats = np.unique(own, return_index=True, return_counts=True)
        nearest = np.minimum(np.searchsorted(distinct, numbers), len(distinct) - 1)
        same = (distinct[nearest] == numbers) & (repeats[nearest] == 1)
        codes[same] = first[nearest[same]]
    return codes


def _by_code(variable: Variable, own: Mapping[str, float], values: Values) -> Codes:
    """Among states such as 1.1 and 1.10, the code 1.20 is not the state 1.2."""
    states = {code_of(state, number): variable.index(state) for state, number in own.items()}
    pairs = zip(values.texts, values.numbers.tolist(), strict=True)
    return np.array([states.get(code_of(text, number), UNMATCHED) for text, number in pairs], np.int16)


def _by_spelling(variable: Variable) -> dict[str, int]:
    keys = [spelling(state) for state in variable.states]
    repeats = Counter(keys)
    return {key: code for code, key in enumerate(keys) if repeats[key] == 1}


def _aliases(variable: Variable, form: str, declared: tuple[str, ...]) -> Iterator[tuple[str, int]]:
    """Other names for states, without spaces and in lower case."""
    states = _by_spelling(variable)
    sides = [[code for key, code in states.items() if key in words] for words in _TRUTHS]
    if len(variable) == 2 and all(sides):
        yield from ((word, side[0]) for words, side in zip(_TRUTHS, sides, strict=True) for word in words)
    if states.keys() == {"0", "1"}:
        yield from (("true", states["1"]), ("false", states["0"]))
    if variable.kind == "interval":
        for code, bounds in enumerate(pairwise(variable.values)):
            yield from ((link.join(map(number_label, bounds)), code) for link in ("-", "–", "to"))
    if form in ("netica", "hugin"):
        yield from ((f"#{code}", code) for code in range(len(variable)))
    for name in (*MONTH_NAMES, *WEEKDAY_NAMES):
        short, full = name[:3].lower(), name.lower()
        yield from ((one, states[other]) for one, other in ((short, full), (full, short)) if other in states)
    if declared == PART_STATES["month"]:
        months = number_codes(variable, np.arange(1.0, 13)).tolist()
        if min(months) >= 0:
            yield from zip(map(str.lower, declared), months, strict=True)
