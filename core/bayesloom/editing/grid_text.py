"""A spreadsheet's clipboard text as a block of numbers, and back."""

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from bayesloom.editing.grid_rows import Parent, labelled_rows
from bayesloom.errors import BayesloomError, TooLarge, listing
from bayesloom.model.values import Floats
from bayesloom.model.variable import number_label

MAX_GRID_CHARACTERS = 64 * 2**20

_NUMBER = re.compile(r"[+-]?(?:\d[\d.,]*|[.,]\d+)(?:[eE][+-]?\d{1,4})?%?", re.ASCII)
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}%?")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(?:([.,])\d{3})(?:\1\d{3})*(?:(?!\1)[.,]\d*)?%?")
_SPACING = re.compile(r"(?<=\d)[ '’\u00a0\u202f](?=\d{3}(?!\d))|\s+(?=%)")


class InvalidGrid(BayesloomError):
    """Text is no block of numbers, can be read in two ways, or does not fit where it is pasted."""


@dataclass(frozen=True, eq=False)
class Grid:
    """Numbers in rows and columns, and their labels if there were any. `corner` heads the labels of rows."""

    numbers: Floats
    column_labels: tuple[str, ...] = ()
    row_labels: tuple[tuple[str, ...], ...] = ()
    corner: tuple[str, ...] = ()

    def transposed(self) -> "Grid":
        """Columns headed like "A = yes, B = no" become rows with a label for each of A and B."""
        columns = tuple(labels[-1] for labels in self.row_labels if labels)
        tests = [[test.partition(" = ") for test in label.split(", ")] for label in self.column_labels]
        corners = {tuple(name for name, equals, _ in row if equals) for row in tests}
        if len(corners) == 1 and all(equals for row in tests for _, equals, _ in row):
            return Grid(self.numbers.T, columns, tuple(tuple(t[2] for t in row) for row in tests), *corners)
        return Grid(self.numbers.T, columns, tuple((label,) for label in self.column_labels))


def parse_number(text: str, *, percent: bool = False, decimal: str | None = None) -> float:
    """One typed cell. A comma is a decimal mark here, and a fraction such as 1/6 is allowed."""
    top, slash, bottom = (_tidy(part) for part in text.partition("/"))
    parts = [top, bottom] if slash else [top]
    if not all(map(_NUMBER.fullmatch, parts)):
        raise InvalidGrid(f"{text.strip()!r} is not a number.")
    mark = _decimal_mark(parts, decimal)
    if not slash:
        return _value(top, mark, percent)
    if not (divisor := _value(bottom, mark, False)):
        raise InvalidGrid(f"{text.strip()!r} divides by 0.")
    return _value(top, mark, False) / divisor


def parse_grid(text: str, *, percent: bool = False, decimal: str | None = None) -> Grid:
    """Read cells parted by tabs, semicolons, commas or spaces. Titles and empty lines are skipped.

    A number with a percent sign is always divided by 100, and with `percent` every number is. `decimal`,
    the user's own decimal mark, settles only what the text leaves open.
    """
    if len(text) > MAX_GRID_CHARACTERS:
        raise TooLarge(f"Pasted text may have {MAX_GRID_CHARACTERS:,} characters at most.")
    lines = [
        (line, cells) for line, cells in enumerate(_split(text.lstrip("\ufeff"), decimal), 1) if any(cells)
    ]
    first = next((at for at, (_, cells) in enumerate(lines) if any(map(_is_number, cells))), None)
    if first is None:
        raise InvalidGrid("The text holds no row of numbers.")
    header, body = lines[first - 1][1] if first else [], lines[first:]
    width = max(at for _, cells in body for at, cell in enumerate(cells) if cell) + 1
    rows = [(cells + [""] * width)[:width] for _, cells in body]
    left = _label_columns(rows)
    if not header and len(rows) > 1 and left and not any(rows[0][:left]) and any(rows[1][:left]):
        header, rows, body = rows[0], rows[1:], body[1:]  # numbers under an empty corner are labels
    cells = [_tidy(cell) for row in rows for cell in row[left:]]
    for at, cell in enumerate(cells):
        if not _NUMBER.fullmatch(cell):
            row, column = divmod(at, width - left)
            fault = f"{cell!r} is not a number" if cell else "the cell is empty"
            raise InvalidGrid(f"Line {body[row][0]}, column {left + column + 1}: {fault}.")
    mark = _decimal_mark(cells, decimal)
    numbers = np.array([_value(cell, mark, percent) for cell in cells]).reshape(len(rows), -1)
    labels = _plain(header[:width][left - width :])
    return Grid(
        numbers,
        labels if len(labels) == width - left and all(labels) else (),
        tuple(_plain(row[:left]) for row in rows),
        _plain(header[:left]) if len(header) >= width else (),
    )


def paste_grid(
    weights: Floats,
    grid: Grid,
    row: int = 0,
    column: int = 0,
    labels: Sequence[str] = (),
    parents: Sequence[Parent] = (),
) -> Floats:
    """A draft with a block pasted at a cell.

    Columns that carry the draft's `labels` go under them. So too for rows and its `parents`' states.
    """
    grid = _with_numeric_labels(grid, labels, fits=row + len(grid.numbers) <= len(weights))
    numbers, given = grid.numbers, [label.casefold() for label in grid.column_labels]
    known = [label.strip().casefold() for label in labels]
    columns = list(range(column, column + numbers.shape[1]))
    if given and len(set(given) & set(known)) == len(given) and len(set(known)) == len(known):
        columns = [known.index(label) for label in given]
    rows = labelled_rows(grid.corner, grid.row_labels, parents) or list(range(row, row + len(numbers)))
    if max(rows) >= len(weights) or max(columns) >= weights.shape[1]:
        raise InvalidGrid(
            f"A block of {len(numbers):,} × {numbers.shape[1]:,} cells does not fit at row {row + 1}, "
            f"column {column + 1} of a table of {len(weights):,} × {weights.shape[1]:,}."
        )
    result = np.array(weights, dtype=np.float64)
    result[np.ix_(rows, columns)] = numbers
    return result


def _with_numeric_labels(grid: Grid, labels: Sequence[str], fits: bool) -> Grid:
    """States that are numbers were read as a row of numbers, and such parents' states as columns."""
    known, numbers = [label.strip().casefold() for label in labels], grid.numbers
    if not grid.column_labels and len(numbers) > 1 and [f"{number:g}" for number in numbers[0]] == known:
        if numbers[0].sum() == 1 and fits:
            raise InvalidGrid(
                f"The first row ({listing(labels)}) may be labels. Copy the labels of the rows too."
            )
        return Grid(numbers[1:], tuple(labels), grid.row_labels[1:], *grid.row_labels[:1])
    extra = len(grid.column_labels) - len(known)
    if not known or extra <= 0 or {label.casefold() for label in grid.column_labels[extra:]} != set(known):
        return grid
    texts = grid.row_labels or ((),) * len(numbers)
    return Grid(
        numbers[:, extra:],
        grid.column_labels[extra:],
        tuple(
            (*own, *map(number_label, more))
            for own, more in zip(texts, numbers[:, :extra].tolist(), strict=True)
        ),
        (*grid.corner, *grid.column_labels[:extra]),
    )


def format_grid(
    numbers: Floats,
    *,
    percent: bool = False,
    decimal: str = ".",
    column_labels: Sequence[str] = (),
    row_labels: Sequence[Sequence[str]] = (),
    corner: Sequence[str] = (),
) -> str:
    """Tab-separated text that a spreadsheet pastes as numbers, with all their digits."""

    def spelled(number: float) -> str:
        return (f"{number * 100:.15g}%" if percent else repr(number).removesuffix(".0")).replace(".", decimal)

    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    if column_labels:
        corner = corner or [""] * len(row_labels[0] if row_labels else ())
        writer.writerow(map(_inert, (*corner, *column_labels)))
    for at, row in enumerate(np.atleast_2d(numbers).tolist()):
        writer.writerow([*map(_inert, row_labels[at] if row_labels else ()), *map(spelled, row)])
    return text.getvalue()


def _inert(label: str) -> str:
    """A label that no spreadsheet takes for a formula, and that is not read back as a number."""
    return f"'{label}" if label.lstrip().startswith(("=", "+", "-", "@", "'")) or _is_number(label) else label


def _plain(labels: Sequence[str]) -> tuple[str, ...]:
    return tuple(label.removeprefix("'") for label in labels)


def _split(text: str, decimal: str | None) -> list[list[str]]:
    separator = (
        "\t" if "\t" in text else ";" if ";" in text else "," if _commas_separate(text, decimal) else ""
    )
    if not separator:
        return [re.sub(r"\s+%", "%", line).split() for line in text.splitlines()]
    try:
        rows = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
        return [[cell.strip() for cell in row] for row in rows]
    except csv.Error as error:
        raise InvalidGrid(f"The text is no block of cells: {error}.") from None


def _commas_separate(text: str, decimal: str | None) -> bool:
    lines = [line.strip() for line in text.splitlines() if re.search(r'\d\s*%?[",\s]*$', line)]
    words = [word for line in lines for word in line.split() if "," in word]
    if not words:
        return False
    if not all(re.fullmatch(r"[+-]?\d+,\d+(?:[eE][+-]?\d+)?%?", word) for word in words):
        return True
    if decimal == "," or not all(re.fullmatch(r"\d+,\d+", line) for line in lines):
        return False
    # One comma on each line: a column of decimals, or two columns of whole numbers.
    if all(line.startswith("0,") for line in lines) and set(lines) != {"0,1"}:
        return False
    raise InvalidGrid(
        f"{lines[0]!r} may be one number or two. Part cells by tabs or semicolons, or use a point."
    )


def _label_columns(rows: Sequence[Sequence[str]]) -> int:
    """How many columns at the left hold no number."""
    columns = zip(*rows, strict=True)
    return next(at for at, column in enumerate(columns) if any(map(_is_number, column)))


def _tidy(cell: str) -> str:
    return _SPACING.sub("", cell.strip()).replace("−", "-")


def _is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(_tidy(cell)) is not None


def _decimal_mark(cells: Iterable[str], decimal: str | None) -> str:
    """The mark that the cells show to be decimal. "1,234" shows nothing by itself."""
    shown: dict[str, str] = {}
    doubtful = ""
    for cell in cells:
        marks = [character for character in cell if character in ".,"]
        if _MAYBE_THOUSANDS.fullmatch(cell):
            doubtful = cell if "," in cell or not doubtful else doubtful
        elif marks:
            last = marks[-1]
            shown.setdefault(last if marks.count(last) == 1 else ".,".replace(last, ""), cell)
    if len(shown) > 1:
        raise InvalidGrid(
            f"Decimal points and decimal commas are mixed, as in {shown['.']} and {shown[',']}."
        )
    if shown or not doubtful:
        return next(iter(shown), ".")
    if decimal is None and "," in doubtful:
        raise InvalidGrid(
            f"The comma in {doubtful} may mark decimals or thousands. Write it with a point or without."
        )
    return decimal or "."


def _value(cell: str, mark: str, percent: bool) -> float:
    grouping = ".,".replace(mark, "")
    if cell.count(mark) > 1 or (grouping in cell and not _GROUPED.fullmatch(cell)):
        raise InvalidGrid(f"{cell!r} is not a number.")
    digits, _, exponent = cell.rstrip("%").replace(grouping, "").replace(mark, ".").lower().partition("e")
    # Shifting the exponent, where dividing would round, reads 7.3% as exactly 0.073.
    value = float(f"{digits}e{int(exponent or 0) - 2 * (percent or cell.endswith('%'))}")
    if not math.isfinite(value):
        raise InvalidGrid(f"{cell!r} is too large a number.")
    return value
