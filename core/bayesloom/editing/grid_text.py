"""A spreadsheet's clipboard text as a block of numbers, and back."""

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from bayesloom.errors import BayesloomError, TooLarge, listing
from bayesloom.model.values import Floats

MAX_GRID_CHARACTERS = 64 * 2**20

_NUMBER = re.compile(r"[+-]?(?:\d[\d.,]*|[.,]\d+)(?:[eE][+-]?\d{1,4})?%?", re.ASCII)
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}%?")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(?:([.,])\d{3})(?:\1\d{3})*(?:(?!\1)[.,]\d*)?%?")
_SPACING = re.compile(r"(?<=\d)[ '’\u00a0\u202f](?=\d{3}(?!\d))|\s+(?=%)")


class InvalidGrid(BayesloomError):
    """Text is no block of numbers, can be read in two ways, or does not fit where it is pasted."""


@dataclass(frozen=True, eq=False)
class Grid:
    """Numbers in rows and columns, and the labels next to them if there were any."""

    numbers: Floats
    column_labels: tuple[str, ...] = ()
    row_labels: tuple[str, ...] = ()

    def upright(self, states: Sequence[str], turned: bool) -> "Grid":
        """With a column for each state. Labels tell which way it lies, and without them `turned` does."""
        known = {state.strip().casefold() for state in states}
        across, down = (
            bool(labels) and len(known.intersection(map(str.casefold, labels))) == len(labels)
            for labels in (self.column_labels, self.row_labels)
        )
        turn = turned if across == down else down
        return Grid(self.numbers.T, self.row_labels, self.column_labels) if turn else self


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
    """Read cells parted by tabs, semicolons, commas or spaces. Titles, labels and empty lines are skipped.

    A number with a percent sign is always divided by 100, and with `percent` every number is. `decimal`,
    the user's own decimal mark, settles only what the text leaves open.
    """
    lines = [(line, cells) for line, cells in enumerate(split_cells(text, decimal), 1) if any(cells)]
    first = next((at for at, (_, cells) in enumerate(lines) if any(map(is_number, cells))), None)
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
    numbers = numbers_in(cells, percent, decimal).reshape(len(rows), -1)
    labels = tuple(label.removeprefix("'") for label in header[:width][left - width :])
    beside = tuple(row[left - 1].removeprefix("'") for row in rows) if left else ()
    return Grid(numbers, labels if len(labels) == width - left and all(labels) else (), beside)


def numbers_in(cells: Iterable[str], percent: bool, decimal: str | None) -> Floats:
    """Cells that are all numbers, with one decimal mark."""
    tidied = list(map(_tidy, cells))
    mark = _decimal_mark(tidied, decimal)
    return np.array([_value(cell, mark, percent) for cell in tidied])


def paste_grid(
    weights: Floats, grid: Grid, row: int = 0, column: int = 0, labels: Sequence[str] = ()
) -> Floats:
    """A draft with a block pasted at a cell. Columns that carry the draft's `labels` go under them."""
    numbers, given = grid.numbers, [label.casefold() for label in grid.column_labels]
    known = [label.strip().casefold() for label in labels]
    if not given and len(numbers) > 1 and [f"{number:g}" for number in numbers[0]] == known:
        if numbers[0].sum() == 1 and row + len(numbers) <= len(weights):
            raise InvalidGrid(
                f"The first row ({listing(labels)}) may be labels. Copy the labels of the rows too."
            )
        numbers, given = numbers[1:], known
    if known and len(given) > len(known) and set(given[-len(known) :]) == set(known):
        numbers, given = numbers[:, -len(known) :], given[-len(known) :]  # the rest are numeric parents
    columns = list(range(column, column + numbers.shape[1]))
    if given and len(set(given) & set(known)) == len(given) and len(set(known)) == len(known):
        columns = [known.index(label) for label in given]
    if row + len(numbers) > len(weights) or max(columns) >= weights.shape[1]:
        raise InvalidGrid(
            f"A block of {len(numbers):,} × {numbers.shape[1]:,} cells does not fit at row {row + 1}, "
            f"column {column + 1} of a table of {len(weights):,} × {weights.shape[1]:,}."
        )
    result = np.array(weights, dtype=np.float64)
    result[row : row + len(numbers), columns] = numbers
    return result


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
    return f"'{label}" if label.lstrip().startswith(("=", "+", "-", "@", "'")) or is_number(label) else label


def split_cells(text: str, decimal: str | None) -> list[list[str]]:
    if len(text) > MAX_GRID_CHARACTERS:
        raise TooLarge(f"Pasted text may have {MAX_GRID_CHARACTERS:,} characters at most.")
    text = text.lstrip("\ufeff")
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
    return next(at for at, column in enumerate(columns) if any(map(is_number, column)))


def _tidy(cell: str) -> str:
    return _SPACING.sub("", cell.strip()).replace("−", "-")


def is_number(cell: str) -> bool:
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
