"""Rows that their own text shows to be no cases: Markdown, comments, units under a header, and means."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from bayesloom.data.categories import on_scale_with
from bayesloom.data.column import Column, folded
from bayesloom.data.table import DEFAULT_MISSING
from bayesloom.model.values import Flags

_UNIT = (
    r"(?:[kMGhdcmµμun]?(?:m|g|s|l|L|Pa|Wh?|J|V|A|N|Hz|mol|bar|t|S|I?U)|(?:°|º|deg) ?[CFK]?|[CFK%‰$€£]|mmHg"
    r"|(?i:sec|min|h|hr|hour|d|day|week|month|y|yr|year|degree|ha|ft|in|lb|mph|knot|bpm|pp[mb]|kcal)s?|USD|EUR|GBP)"
    r"(?:\^?-?[1-3]|[²³])?"
)
_MEAN = re.compile(r"(overall |grand )?(average|mean|avg\.?|mittelwert|durchschnitt)s?:?", re.IGNORECASE)
_UNITS = re.compile(rf"\([^,]+\)|\[[^,]+\]|(?:1/)?{_UNIT}(?:[/·* ]{_UNIT}){{0,3}}")


def markup_rows(columns: Sequence[Column], filled: NDArray[np.int32]) -> Flags:
    """Code fences and the prose around a pair of them, rules of dashes, lone comments and DOS's end mark."""
    lone = filled == 1
    marked = lone & _matching(columns[0], r"^(```|~~~)\w*$")
    if len(fences := np.flatnonzero(marked)) == 2 and filled[fences[0] + 1 : fences[1]].any():
        marked[: fences[0]] = marked[fences[1] :] = True
    marked |= lone & _matching(columns[0], r"^\x1a$|^#+ \S+ " if filled.max() > 1 else r"^\x1a$")
    rule = r"^:?-{3,}:?$"
    if any(_matching(column, rule).any() for column in columns[:2]):
        marked |= sum(_matching(column, rule).astype(np.int32) for column in columns) == filled
    return np.asarray(marked & (filled > 0))


def holds_units(columns: Sequence[Column], row: int, later: NDArray[np.intp]) -> bool:
    """Whether each cell of the row is a unit that its column has only there, and one stands over numbers."""
    measured, only_dashes = False, True
    for column in columns:
        if not column.filled[row] or (text := column.cells(row, row + 1)[0]) == "-":
            continue
        only_dashes = False
        if not _UNITS.fullmatch(text) or column.counts[column.codes[row]] > 1:
            return False
        numbers = column.values.numbers
        if np.isfinite(numbers[column.codes[row]]):  # an accountant's (5)
            return False
        below = column.codes[later[column.filled[later]]]
        measured |= 2 * int(np.isfinite(numbers[below]).sum()) > len(below)
    return measured or only_dashes


def holds_means(columns: Sequence[Column], lead: Column, row: int) -> bool:
    """Whether the row is a label such as Average beside numbers. Under Good and Poor, that is a rating."""
    if not _MEAN.fullmatch(label := lead.cells(row, row + 1)[0]):
        return False
    if not on_scale_with(folded(label)).isdisjoint(map(folded, lead.values.words.values())):
        return False
    figures = [
        np.isfinite(column.values.numbers[column.codes[row]])
        for column in columns
        if column is not lead and not column.values.among([*DEFAULT_MISSING, "-"])[column.codes[row]]
    ]
    return bool(figures) and all(figures)


def _matching(column: Column, pattern: str) -> Flags:
    return column.spread(column.texts.str.contains(pattern).to_numpy())
