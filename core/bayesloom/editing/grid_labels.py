"""Where the numbers of a pasted block belong, going by the states in its labels.

The block is read like a pivot table. Lines of labels stand at its left and on top, and each has the states
of one parent or of the node itself. States may be numbers, so each way of parting labels from numbers is
tried, as the block stands and turned over.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bayesloom.editing.grid_text import InvalidGrid, is_number, numbers_in
from bayesloom.errors import listing
from bayesloom.model.values import Floats

Cells = NDArray[np.object_]
Indices = NDArray[np.intp]

_MOST_TITLE_ROWS = 4


class Axis(NamedTuple):
    name: str
    title: str
    states: tuple[str, ...]

    def positions(self, labels: Sequence[str]) -> list[int]:
        """-1 for a label that is no state."""
        known = {_key(state): at for at, state in enumerate(self.states)}
        known |= {state: at for at, state in enumerate(self.states)}
        places = {label: known.get(label, known.get(_key(label), -1)) for label in set(labels)}
        return [places[label] for label in labels]


class Placed(NamedTuple):
    """The block's numbers as text, with the table's row and column for each."""

    cells: Cells
    rows: Indices
    columns: Indices
    columns_labelled: bool
    headings: int

    def pasted(
        self, table: Floats, column: int = 0, percent: bool = False, decimal: str | None = None
    ) -> Floats:
        width = self.cells.shape[1]
        columns = self.columns + (0 if self.columns_labelled else min(column, table.shape[1] - width))
        result = np.array(table, dtype=np.float64)
        numbers = numbers_in(self.cells.ravel().tolist(), percent, decimal)
        result[self.rows, columns] = numbers.reshape(self.cells.shape)
        return result


class _Line(NamedTuple):
    heading: str
    labels: list[str]
    across: bool


class _OtherSplit(Exception):
    """This is not where the labels end."""


def place_by_labels(
    lines: Sequence[Sequence[str]],
    parents: Sequence[Axis],
    own: Axis,
    turned: bool = False,
    decimal: str | None = None,
) -> Placed | None:
    """None if no label is a parent's state. `own` has the table's columns."""
    width = max((at + 1 for line in lines for at, cell in enumerate(line) if cell), default=0)
    cells = np.array([[*line, *[""] * width][:width] for line in lines if any(line)], dtype=object)
    if not cells.size:
        return None
    if _key(cells[0, -1]) in ("sum", "total") and own.positions([cells[0, -1]]) == [-1] and width > 1:
        cells = cells[:, :-1]
    usual = cells.T if turned else cells
    if usual.shape[1] <= len(own.states) and all(map(is_number, (*usual[0], *usual[:, 0]))):
        return None
    numeric = np.frompyfunc(cache(is_number), 1, 1)(usual).astype(bool)
    found: list[Placed] = []
    faults = []
    for block, flags in ((usual, numeric), (usual.T, numeric.T)):
        if found and usual.shape[1] - found[0].cells.shape[1] > 1:  # several columns of labels leave no doubt
            break
        for top, left in _splits(flags, len(parents)):
            try:
                with suppress(_OtherSplit):
                    found.append(_placed(block, top, left, parents, own, expected=block is usual))
                    break
            except InvalidGrid as fault:
                faults.append(fault)
    if faults and not found:
        raise faults[0]

    def merit(placed: Placed) -> tuple[int, bool]:
        empty = np.zeros((math.prod(len(each.states) for each in parents), len(own.states)))
        sums = placed.pasted(empty, decimal=decimal).sum(axis=1)
        return placed.headings, any(np.allclose(sums[sums > 0], whole, 0.01) for whole in (1, 100))

    return max(found, key=merit) if len(found) > 1 else next(iter(found), None)


def _splits(numeric: NDArray[np.bool_], parents: int) -> Iterator[tuple[int, int]]:
    """Each top left corner from which on all cells are numbers."""
    height, width = numeric.shape
    ends = np.where(numeric, 0, np.arange(1, width + 1)).max(axis=1)
    least = np.maximum.accumulate(ends[::-1])[::-1]
    for top in range(min(height, parents + 1 + _MOST_TITLE_ROWS)):
        yield from ((top, left) for left in range(least[top], min(least[top] + parents + 1, width)))


def _placed(cells: Cells, top: int, left: int, parents: Sequence[Axis], own: Axis, expected: bool) -> Placed:
    """`expected` says that the block lies as the grid does."""
    body = cells[top:, left:]
    lines = [_Line(cells[top - 1, at] if top else "", _filled(cells[top:, at]), False) for at in range(left)]
    lines += [_Line("", _filled(cells[at, left:]), True) for at in range(top)]
    numbered = [line for line in lines if all(map(is_number, line.labels))]
    if any(line.across for line in numbered):
        corner = [_plain(cell) for cell in cells[top - 1, :left]]
        if not corner or any(max(axis.positions(corner)) >= 0 for axis in (*parents, own)):
            raise _OtherSplit  # it is a row of numbers with its labels
    if any(not line.across for line in numbered) and body.shape[1] < len(own.states):
        raise _OtherSplit
    chosen, headings = _lines_of([each for line in lines for each in _parted(line, parents)], parents, own)
    if (not chosen.keys() - {len(parents)} and parents) or any(
        line not in chosen.values() for line in numbered
    ):
        raise _OtherSplit
    if not (expected or headings or len(parents) in chosen or len(own.states) == 1):
        raise _OtherSplit  # the node's own states on top, which a parent shares
    states = []
    for number, axis in enumerate((*parents, own)):
        if (line := chosen.get(number)) is None:
            if axis is not own:
                raise _fault(numbered, f"The labels do not give the state of {axis.title}.")
            if body.shape[1] > len(own.states) > 1 or not chosen:
                raise _OtherSplit
            line = _Line("", list(own.states[: body.shape[1]]), True)
        found = axis.positions(list(map(_plain, line.labels)))
        if -1 in found:
            stray = line.labels[found.index(-1)]
            raise _fault(
                numbered, f"{stray!r} is no state of {axis.title}, which has {listing(axis.states)}."
            )
        states.append(np.broadcast_to(np.reshape(found, (1, -1) if line.across else (-1, 1)), body.shape))
    entries = np.ravel_multi_index(states, [len(axis.states) for axis in (*parents, own)])
    if len(np.unique(entries)) < entries.size:
        raise _fault(numbered, "Two numbers have the same labels.")
    rows, columns = np.divmod(entries, len(own.states))
    return Placed(body, rows, columns, len(parents) in chosen, headings)


def _fault(numbered: Sequence[_Line], text: str) -> Exception:
    """Numbers that fail as labels were no labels."""
    return _OtherSplit() if numbered else InvalidGrid(f"{text} Correct that, or paste the numbers alone.")


def _lines_of(lines: list[_Line], parents: Sequence[Axis], own: Axis) -> tuple[dict[int, _Line], int]:
    """The line for each axis that has one, the node's own being the last, and how many a heading named."""
    chosen: dict[int, _Line] = {}
    for number, parent in enumerate(parents):
        names = _key(parent.name), _key(parent.title)
        if line := next((line for line in lines if _key(_plain(line.heading)) in names), None):
            chosen[number] = lines.pop(lines.index(line))
    headings = len(chosen)
    for number, axis in ((len(parents), own), *enumerate(parents)):
        # The node's own states stand in the last line on top. Else the first line that fits best has it.
        offered = [line for line in reversed(lines) if line.across] if axis is own else lines
        fits = [
            np.mean(np.array(axis.positions(list(map(_plain, set(each.labels))))) >= 0) for each in offered
        ]
        if number not in chosen and any(fits):
            chosen[number] = lines.pop(lines.index(offered[int(np.argmax(fits))]))
    return chosen, headings


def _parted(line: _Line, parents: Sequence[Axis]) -> list[_Line]:
    """Labels such as "A = yes, B = no" as a line for each parent."""

    def state(parent: Axis, label: str) -> str:
        return next((each for each in parent.states if f", {parent.title} = {each}, " in f", {label}, "), "")

    if not all(" = " in label for label in line.labels):
        return [line]
    parts = [
        line._replace(heading=each.name, labels=[state(each, _plain(it)) for it in line.labels])
        for each in parents
    ]
    return [part for part in parts if any(part.labels)] or [line]


def _filled(labels: Sequence[str] | Cells) -> list[str]:
    """Merged cells arrive as one label and then blanks."""
    filled: list[str] = []
    for label in labels:
        filled.append(label or (filled[-1] if filled else ""))
    return filled


def _plain(label: str) -> str:
    return label.removeprefix("'")


def _key(text: str) -> str:
    return " ".join(text.casefold().split())
