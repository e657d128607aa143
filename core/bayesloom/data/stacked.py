"""Noticing a second table in a grid, so that its header and cases do not pass for cases of the first.

Its header is a row of different names, none of which its column has held before. A rare case can look like
that too, so more must speak for it: titles of the first header, words over numbers, or columns whose values
all change. Below an empty row, less is enough.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from bayesloom.data.column import Column, folded
from bayesloom.data.headers import MARKERS, OVER_MEASURES, YEAR, Sample, row_text, sample_of, votes
from bayesloom.errors import FileError

Rows = NDArray[np.intp]

_NAME = rf"^(?:[^\d<>≤≥]*\pL.*|{YEAR}|)$"
_NO_NAMES = (MARKERS - {""}) | {"unknown", "missing", "none", "n.d.", "nd", "n.a.", "refused", "trace"}
_MOST_SUSPECTS = 50
_LEAST_ROWS_ABOVE = 5  # fewer pass for a preamble of keys and values


def refuse_table_above(
    columns: Sequence[Column], above: Rows, header: int, filled: NDArray[np.int32]
) -> None:
    """`above` holds the rows that would be skipped as titles."""
    wide = above[filled[above] > 1]
    if len(wide) >= _LEAST_ROWS_ABOVE:
        for_header, against, _ = votes(sample_of(columns, wide))
        if for_header >= OVER_MEASURES and not against:
            raise _refusal(columns, header, "")


def refuse_table_below(
    columns: Sequence[Column], titles: Sequence[str], rows: Rows, filled: NDArray[np.int32]
) -> None:
    """`rows` are those that would be read as cases."""
    rows = rows[filled[rows] > 1]
    if not len(suspects := _new_names(columns, rows)):
        return
    apart = np.append(False, np.diff(np.cumsum(filled == 0)[rows]) > 0)
    if apart.sum() > max(len(rows) / 2, 2):
        apart[:] = False  # the whole file is double-spaced
    gaps = np.append(np.flatnonzero(apart), len(rows))
    for at in suspects[np.argsort(~apart[suspects], kind="stable")][:_MOST_SUSPECTS]:
        block = sample_of(columns, rows[at : gaps[np.searchsorted(gaps, at, side="right")]])
        if _starts_table(block, sample_of(columns, rows[:at]), set(titles), apart[at]):
            way_on = " If it is a case, delete the empty rows above it." if apart[at] else ""
            raise _refusal(columns, rows[at], way_on)


def _new_names(columns: Sequence[Column], rows: Rows) -> Rows:
    """The positions in `rows` at which every filled cell is a name that is new to its column."""
    suspects = np.arange(1, len(rows) - 1)
    for column in sorted(columns, key=lambda column: len(column.texts)):
        if not len(suspects):
            break
        codes, firsts = column.codes[rows], np.full(len(column.texts), len(rows))
        np.minimum.at(firsts, codes, np.arange(len(rows)))
        suspects = suspects[(firsts[codes[suspects]] == suspects) | ~column.filled[rows[suspects]]]
        suspects = suspects[column.texts.gather(codes[suspects]).str.contains(_NAME).to_numpy()]
    return suspects


def _starts_table(block: Sample, before: Sample, titles: set[str], apart: bool) -> bool:
    names = [cells[0] for cells in block if cells[0]]
    if len(set(names)) < len(names) or not _NO_NAMES.isdisjoint(map(folded, names)):
        return False
    worded = [cells for cells in block if cells[0] and not cells[0].isdecimal()]
    for_header, against, _ = votes(worded)
    if against or len(block[0]) < 2:
        return False
    shared = len(titles.intersection(names))
    changed = all(set(old).isdisjoint(set(new) - MARKERS) for old, new in zip(before, block, strict=True))
    if apart:
        return shared > 0 or for_header >= OVER_MEASURES or (changed and for_header > 0)
    return (
        shared > 1
        or for_header + 2 * shared >= OVER_MEASURES * min(len(names), 3)
        or (changed and for_header > OVER_MEASURES)
    )


def _refusal(columns: Sequence[Column], row: int, way_on: str) -> FileError:
    return FileError(
        f"{row_text(columns, row)} looks like the header of a second table. Put each table in a file or "
        f"sheet of its own, or choose the header row of the last one.{way_on}"
    )
