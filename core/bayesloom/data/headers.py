"""Telling a header from a case, by how its cells differ from those below them.

A word over numbers speaks for a header. A number, or a value that recurs below, speaks against one, unless
the numbers are titles: years or dates over other values, or a rising series such as doses beside a word.
"""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from bayesloom.data.column import Column, Positions, folded
from bayesloom.data.dates import looks_like_dates
from bayesloom.data.numbers import parse_numbers
from bayesloom.data.table import DEFAULT_MISSING
from bayesloom.errors import listing
from bayesloom.model.values import Floats

TOP_ROWS = 200
YEAR = r"(?:19|20)\d\d"
MARKERS = {"", *map(folded, DEFAULT_MISSING)}
OVER_MEASURES = 3
"""The votes of a word that stands over numbers or dates."""

Sample = list[list[str]]
"""The cells of a few rows, column by column."""


class Votes(NamedTuple):
    """For the first row being a header, and against. With `doubt`, its numbers read both ways."""

    for_header: int
    against: int
    doubt: bool = False


def sample_of(columns: Sequence[Column], rows: Positions) -> Sample:
    return [column.take(rows[:TOP_ROWS]).cells(0, TOP_ROWS) for column in columns]


def row_text(columns: Sequence[Column], row: int) -> str:
    """The start of a message."""
    cells = (cell[:40] for column in columns for cell in column.cells(row, row + 1) if cell)
    return f"Row {row + 1} ({listing(cells, 4)})"


def is_header(sample: Sample) -> bool | None:
    """None where the first row reads as well one way as the other."""
    rows = list(zip(*sample, strict=True))
    top = [cell for cell in rows[0] if cell]
    if len(top) > 2 and top == list(map(str, range(len(top)))) and len(set(rows[1:])) > 1:
        return True  # a frame's default column names
    if len(set(top)) == len(top) > 1 and rows.count(rows[0]) <= 1 + len(rows) // 5:
        # Files that were joined end to end repeat their header.
        sample = [
            list(cells) for cells in zip(rows[0], *(row for row in rows if row != rows[0]), strict=True)
        ]
    found = votes(sample)
    return None if found.doubt else found.for_header >= found.against


def votes(sample: Sample) -> Votes:
    every = pl.Series(list({cell for cells in sample for cell in cells}), dtype=pl.String)
    parsed = zip(every, parse_numbers(every, ".").tolist(), strict=True)
    numbers = {cell: number for cell, number in parsed if not math.isnan(number)}
    dates = set(every.filter(looks_like_dates(every))).difference(numbers)
    measures = dates.union(numbers)
    for_header = against = 0
    numbered = []
    for top, *cells in sample:
        below = [cell for cell in cells if folded(cell) not in MARKERS]
        if not top or not below:
            continue
        if top in numbers:
            numbered.append([top, *below])
        elif folded(top) in MARKERS or top in below or (top in dates and not dates.isdisjoint(below)):
            against += 1
        elif all(cell in measures for cell in below):
            for_header += OVER_MEASURES
        elif len(set(below)) < len(below) and folded(top) not in map(folded, below):
            for_header += 1
    if numbered and not against:
        beside_word = any(cells[0] not in numbers for cells in sample if any(cells))
        titles = _are_titles(numbered, numbers, beside_word, for_header >= OVER_MEASURES)
        if titles is not False:
            return Votes(for_header + len(numbered), 0, doubt=titles is None)
    return Votes(for_header, against + len(numbered))


def _are_titles(columns: Sample, numbers: dict[str, float], beside_word: bool, backed: bool) -> bool | None:
    """Whether the numbers at the top of these columns name them. `backed` says that another title does."""
    top, second = (np.array([numbers.get(cells[row], np.nan) for cells in columns]) for row in (0, 1))
    steps, below = np.diff(top), [cell for cells in columns for cell in cells[1:]]
    if all(re.fullmatch(YEAR, cells[0]) for cells in columns):
        if len(top) == 1:
            alike = any(500 < numbers.get(cell, 0) < 8000 for cell in below)
            return beside_word and not alike and (backed or None)
        if ((steps > 0).all() or (steps < 0).all()) and np.abs(steps).max() <= 10:
            return backed or 2 * sum(bool(re.fullmatch(YEAR, cell)) for cell in below) < len(below) or None
        return False
    if not beside_word or len(top) < 3 or not (steps > 0).all():
        return False
    return backed or (None if _evenly_rising(top) and not _evenly_rising(second) else False)


def _evenly_rising(numbers: Floats) -> bool:
    return bool(numbers[1] > numbers[0] and np.allclose(np.diff(numbers), numbers[1] - numbers[0]))
