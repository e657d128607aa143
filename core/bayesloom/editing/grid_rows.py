"""Where the rows of a pasted block belong, going by the parents' states in its labels."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bayesloom.errors import BayesloomError, listing

Labels = Sequence[Sequence[str]]


class InvalidLabels(BayesloomError):
    """The labels are meant for this table, but do not tell its rows apart."""


class Parent(NamedTuple):
    name: str
    title: str
    states: tuple[str, ...]

    def is_called(self, heading: str) -> bool:
        return _key(heading) in (_key(self.name), _key(self.title))

    def positions(self, labels: Sequence[str]) -> list[int | None]:
        known = {_key(state): at for at, state in enumerate(self.states)}
        known |= {state: at for at, state in enumerate(self.states)}
        return [known.get(label, known.get(_key(label))) for label in labels]


def labelled_rows(headings: Sequence[str], labels: Labels, parents: Sequence[Parent]) -> list[int] | None:
    """The table's row for each row of labels, or None if they are not about these parents."""
    columns = [_filled_down(column) for column in zip(*labels, strict=True)]
    if not parents or (order := _by_heading(headings, parents) or _by_states(columns, parents)) is None:
        return None
    states = []
    for parent, at in zip(parents, order, strict=True):
        states.append(found := parent.positions(columns[at]))
        if None in found:
            row = found.index(None)
            raise InvalidLabels(
                f"Row {row + 1} is labelled {columns[at][row]!r}, but the states of {parent.title} are "
                f"{listing(parent.states)}. Correct it, or paste the numbers alone."
            )
    rows: list[int] = np.ravel_multi_index(np.array(states), [len(each.states) for each in parents]).tolist()
    firsts: dict[int, int] = {}
    for at, row in enumerate(rows):
        if firsts.setdefault(row, at) != at:
            raise InvalidLabels(f"Rows {firsts[row] + 1} and {at + 1} have the same labels.")
    return rows


def _by_heading(headings: Sequence[str], parents: Sequence[Parent]) -> list[int] | None:
    found = [[at for at, heading in enumerate(headings) if parent.is_called(heading)] for parent in parents]
    order = [each[0] for each in found if len(each) == 1]
    return order if len(set(order)) == len(parents) else None


def _by_states(columns: Labels, parents: Sequence[Parent]) -> list[int] | None:
    """Each parent takes the column with the most of its states, and the first among equals."""
    free, order = list(range(len(columns))), []
    if len(free) != len(parents):
        return None
    for parent in parents:
        fits = [sum(each is not None for each in parent.positions(columns[at])) for at in free]
        if not max(fits):
            return None
        order.append(free.pop(fits.index(max(fits))))
    return order


def _filled_down(column: Sequence[str]) -> list[str]:
    """Merged cells arrive as one label and then blanks."""
    filled: list[str] = []
    for label in column:
        filled.append(label or (filled[-1] if filled else ""))
    return filled


def _key(text: str) -> str:
    return " ".join(text.casefold().split())
