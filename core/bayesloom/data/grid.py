"""Finding the table in a grid of cells: below any title, with or without a header, above any total."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

import numpy as np
from numpy.typing import NDArray

from bayesloom.data.column import Column, Positions, folded
from bayesloom.data.headers import TOP_ROWS, Sample, is_header, row_text, sample_of, votes
from bayesloom.data.merges import Merge
from bayesloom.data.non_cases import holds_means, holds_units, markup_rows
from bayesloom.data.stacked import refuse_table_above, refuse_table_below
from bayesloom.errors import FileError, listing
from bayesloom.model.values import Flags

MAX_COLUMNS = 20_000

_TOTAL = re.compile(r"(grand |sub)?totals?:?|sum:?|summe|gesamt", re.IGNORECASE)


@dataclass(frozen=True)
class Grid:
    """Every row of a source. `lengths` counts each row's cells, where rows can differ in that.

    `merges` is None where the source may have some, but does not tell.
    """

    columns: list[Column]
    lengths: NDArray[np.int32] | None = None
    merges: Sequence[Merge] | None = ()


@dataclass(frozen=True)
class Found:
    content: dict[str, Column]
    rows: NDArray[np.int64]
    header_row: int
    notices: tuple[str, ...]


def top_rows(grid: Grid) -> tuple[tuple[str, ...], ...]:
    return tuple(zip(*(column.cells(0, TOP_ROWS) for column in grid.columns), strict=True))


def check_width(width: int) -> None:
    if width > MAX_COLUMNS:
        raise FileError(f"It has {width:,} columns, and the limit is {MAX_COLUMNS:,}.")


def unique_names(titles: list[str]) -> list[str]:
    names: dict[str, None] = {}
    repeats: Counter[str] = Counter()
    for position, title in enumerate(titles, 1):
        name = base = " ".join(title.split()) or f"Column {position}"
        while name in names:
            repeats[base] += 1
            name = f"{base} ({repeats[base] + 1})"
        names[name] = None
    return list(names)


def find_table(grid: Grid, header_row: int | None) -> Found:
    columns = grid.columns
    filled = np.zeros(len(columns[0]) if columns else 0, np.int32)
    for column in columns:
        filled += column.filled
    if not filled.any():
        raise FileError("It holds no data.")
    if header_row and not (0 < header_row <= len(filled) and filled[header_row - 1]):
        raise FileError(f"Row {header_row} is empty, so it cannot be the header.")
    markup = markup_rows(columns, filled)
    if header_row:
        markup[header_row - 1] = False
    filled[markup] = 0
    used = np.flatnonzero(filled)
    if not len(used):
        raise FileError("It holds no data.")
    sample = sample_of(columns, used)
    if header_row is None:
        header_row = _guessed_header(columns, sample, used, filled)
    first = header_row or int(used[_title_rows(sample, filled[used[:TOP_ROWS]])])
    titles = [column.cells(first - 1, first)[0] if header_row else "" for column in columns]

    place = np.arange(len(filled))
    keep = (filled > 0) & (place >= first)
    notices = _told("above the table", used[used < first - bool(header_row)])
    notices += _told("Markdown or a comment", np.flatnonzero(markup))
    if header_row:
        below = used[used >= first][:TOP_ROWS]
        if len(below) > 1 and holds_units(columns, int(below[0]), below[1:]):
            keep[below[0]] = False
            notices += _told("the columns' units", below[:1])
        repeated = keep & _equal_to_row(columns, first - 1) & (filled > 1)
        keep &= ~repeated
        notices += _told("repeating the header", np.flatnonzero(repeated))
    footer = _footer(columns, np.flatnonzero(keep), filled)
    keep[footer] = False
    notices += _told("a total or a note below the table", np.array(footer))
    rows = np.flatnonzero(keep)
    if not len(rows):
        raise FileError("It has no rows of data below the header.")
    refuse_table_below(columns, titles, rows, filled)
    notices += _told("empty", np.flatnonzero(((filled == 0) & ~markup)[first : rows[-1]]) + first)
    if grid.lengths is not None:
        titles, short = _checked_lengths(grid, titles, rows, header_row)
        notices += short

    columns, merged = _unmerged(grid, titles, keep)
    notices += merged
    kept = [(title, column.take(rows)) for title, column in zip(titles, columns, strict=True)]
    kept = [(title, column.compacted()) for title, column in kept if title or column.filled.any()]
    names = unique_names([title for title, _ in kept])
    pairs = zip(names, kept, strict=True)
    if renamed := [name for name, (title, _) in pairs if title and folded(name) != folded(title)]:
        notices.append(f"Columns that share a name were numbered: {listing(renamed)}.")
    if not header_row:
        notices.append("No row was taken as a header, so the columns are numbered.")
    content = {name: column for name, (_, column) in zip(names, kept, strict=True)}
    return Found(content, rows.astype(np.int64) + 1, header_row, tuple(notices))


def _unmerged(grid: Grid, titles: list[str], keep: Flags) -> tuple[list[Column], list[str]]:
    """A merged cell's value goes to each of its cases. A merged title or note makes no cases."""
    if grid.merges is None:
        gaps = any(0 < column.filled[keep].sum() < keep.sum() for column in grid.columns)
        told = "If cells are merged, all but the first read as missing. Save as .xlsx to have them filled in."
        return grid.columns, [told] * gaps
    codes: dict[int, Positions] = {}
    for place, start, stop in grid.merges:
        if (
            keep[start : start + 1].any()
            and keep[start + 1 : stop].any()
            and grid.columns[place].filled[start]
        ):
            if place not in codes:
                codes[place] = grid.columns[place].codes.copy()
            codes[place][start:stop] = codes[place][start]
    columns = [
        Column(each.values, codes[at]) if at in codes else each for at, each in enumerate(grid.columns)
    ]
    names = listing(titles[place] or f"column {place + 1}" for place in codes)
    return columns, [f"Cells merged over several rows give their value to each row, in {names}."] * bool(
        codes
    )


def _guessed_header(
    columns: list[Column], sample: Sample, used: NDArray[np.intp], filled: NDArray[np.int32]
) -> int:
    start = _comment_rows(sample) or _first_full_row(sample, used[:TOP_ROWS], filled)
    row = int(used[start])
    refuse_table_above(columns, used[:start], row, filled)
    if (found := is_header([cells[start:] for cells in sample])) is None:
        raise FileError(
            f"{row_text(columns, row)} may be the header or a case, as its numbers could be titles. Give the "
            f"header row as {row + 1}, or as 0 for none: in the wizard, with --header-row on the command "
            "line, or with header_row in read_data."
        )
    return row + 1 if found else 0


def _rows_text(positions: NDArray[np.intp]) -> str:
    rest = f" and {len(positions) - 5:,} more" if len(positions) > 5 else ""
    return f"row{'s' * (len(positions) > 1)} {', '.join(str(row + 1) for row in positions[:5])}{rest}"


def _told(why: str, positions: NDArray[np.intp]) -> list[str]:
    return [f"Skipped as {why}: {_rows_text(positions)}."] if len(positions) else []


def _comment_rows(sample: Sample) -> int:
    """How many rows start with a hash above a plain header. Without one, the last of them is the header."""
    count = next((index for index, cell in enumerate(sample[0]) if not re.match("#+ ", cell)), 0)
    if not count:
        return 0
    below = [cells[count:] for cells in sample if any(cells[count:])]
    for_header, against, _ = votes(below)
    return count if not against and for_header >= len(below) and all(cells[0] for cells in below) else 0


def _first_full_row(sample: Sample, used: NDArray[np.intp], filled: NDArray[np.int32]) -> int:
    counts = filled[used]
    usual, most = median(counts[len(counts) // 2 :]), counts.max()
    for index, (row, count) in enumerate(zip(used, counts, strict=True)):
        # A header leaves the cell over row names blank.
        if count == most or (count == most - 1 and not sample[0][index] and any(sample[0])):
            return index
        stands_apart = row + 1 < len(filled) and not filled[row + 1]
        if count > 1 and count >= usual / 2 and not stands_apart and not _heads_groups(sample, index, most):
            return index
    return 0


def _heads_groups(sample: Sample, index: int, most: int) -> bool:
    """Whether the next row is fuller, and a better header."""
    below = [cells[index + 1 :] for cells in sample]
    return sum(bool(cells[0]) for cells in below) == most and len(below[0]) > 2 and not votes(below).against


def _title_rows(sample: Sample, counts: NDArray[np.int32]) -> int:
    """How many rows above a table without a header hold just a phrase."""
    for index, count in enumerate(counts):
        phrase = sample[0][index]
        if count > 1 or counts.max() < 3 or " " not in phrase or sample[0].count(phrase) > 1:
            return index
    return 0


def _equal_to_row(columns: list[Column], row: int) -> Flags:
    same = np.ones(len(columns[0]), bool)
    for column in columns:
        same &= column.codes == column.codes[row]
    return same


def _footer(columns: list[Column], rows: NDArray[np.intp], filled: NDArray[np.int32]) -> list[int]:
    """The last rows, where they hold a total, means or a lone note."""
    footer: list[int] = []
    wide = filled.max() > 1
    for row in rows[:0:-1][:20]:
        lead = next(column for column in columns if column.filled[row])
        text = lead.cells(row, row + 1)[0]
        apart = not filled[max(row - 4, 0) : row].all()
        note = filled[row] == 1 and wide and (len(text.split()) > (1 if apart else 3) or text[0] == "#")
        summary = _TOTAL.fullmatch(text) or holds_means(columns, lead, int(row))
        if lead.counts[lead.codes[row]] > 1 or not (note or summary):
            break
        footer.insert(0, int(row))
    return footer


def _checked_lengths(
    grid: Grid, titles: list[str], rows: NDArray[np.intp], header_row: int
) -> tuple[list[str], list[str]]:
    assert grid.lengths is not None
    lengths = grid.lengths[rows]
    width = int(grid.lengths[header_row - 1] if header_row else np.bincount(lengths).argmax())
    if header_row and (lengths == width + 1).all() and grid.columns[width].filled[rows].any():
        names = grid.columns[0].take(rows)
        if names.counts.max() == 1 and _are_row_names(names):  # R's write.table gives them no title
            return ["", *titles[:-1]], []
    beyond = [row for column in grid.columns[width:] for row in rows[column.filled[rows]][:1]]
    if beyond:
        raise FileError(
            f"Row {min(beyond) + 1} has {grid.lengths[min(beyond)]} cells, but the table has {width} "
            f"column{'s' * (width > 1)}. Put quotes around a value that holds the separator, or choose "
            "another separator or header row."
        )
    if header_row:
        width = max(position for position, title in enumerate(titles, 1) if title)
    short = rows[lengths < width]
    told = f"Too few cells in {_rows_text(short)}: the last columns count as missing there."
    return titles, [told] if len(short) else []


def _are_row_names(column: Column) -> bool:
    numbers = column.spread(column.values.numbers)
    return bool(np.isnan(numbers).all() or (numbers == np.arange(1, len(numbers) + 1)).all())
