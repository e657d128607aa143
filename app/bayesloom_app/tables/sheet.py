"""A sheet is a node's numbers as a grid shows them, and the way back into the network.

Typed rows are weights. Each entry goes into the network at once, scaled, so beliefs are live and a save
holds it. The sheet goes on showing the row as it was typed, so that the next entry is weighed against
what the user sees.
"""

import math
from collections.abc import Hashable
from typing import Literal, NamedTuple

import numpy as np

from bayesloom.editing.grid_labels import Axis, Placed, place_by_labels
from bayesloom.editing.grid_text import Grid, InvalidGrid, split_cells
from bayesloom.editing.tables import set_table
from bayesloom.model.network import Network
from bayesloom.model.node import Node
from bayesloom.model.values import Flags, Floats
from bayesloom.report.numbers import counted
from bayesloom_app.tables.desk import Desk, Draft
from bayesloom_app.tables.rows import Configurations, Rows

_SUM_TOLERANCE = 1e-9


def share_text(share: float, percent: bool, digits: int) -> str:
    """To some significant digits, and to more where it would pass for 1."""
    if float(f"{share:.{digits}g}") == 1 and abs(share - 1) > 1e-14:
        digits = min(2 - math.floor(math.log10(abs(share - 1))), 15)
    return f"{share * 100:.{max(digits, 3)}g}%" if percent else f"{share:.{digits}g}"


class Cell(NamedTuple):
    """`bar` runs between two shares of the cell's width."""

    text: str = ""
    aside: str = ""
    bar: tuple[float, float] | None = None
    tone: Literal["text", "muted", "target", "good", "bad"] = "text"
    icon: str = ""


class Sheet:
    """`numbers` fills the first columns. `extras` are the titles of further ones, which take no typing."""

    editable = True
    probabilities = True
    least = 0.0
    extras: tuple[str, ...] = ()

    def __init__(self, desk: Desk, node: Node, rows: Rows, columns: tuple[str, ...], numbers: Floats) -> None:
        self.desk, self.node, self.rows, self.columns = desk, node, rows, columns
        self.numbers = numbers.reshape(len(rows), len(columns))
        self.key = (type(self), node.name, rows, node.states, columns)

    @property
    def titles(self) -> tuple[str, ...]:
        return self.columns + self.extras

    def placed(self, text: str, turned: bool, decimal: str) -> Placed | None:
        """Where a pasted block goes, if its labels say so."""
        if not isinstance(rows := self.rows, Configurations):
            return None
        parents = list(map(Axis, self.node.parents, rows.titles, rows.states))
        own = Axis(self.node.name, self.node.label, self.columns)
        return place_by_labels(split_cells(text, decimal), parents, own, turned, decimal)

    @property
    def percent(self) -> bool:
        return self.probabilities and self.desk.percent

    def text(self, number: float, digits: int = 5) -> str:
        return share_text(number, self.percent, digits)

    def cells(self, row: int, numbers: Floats, columns: range) -> list[Cell]:
        """Some cells of a row that holds `numbers`, which may include one that is still being typed."""
        return [Cell(self.text(numbers[column]), bar=(0, numbers[column])) for column in columns]

    def hint(self, row: int) -> str:
        return ""

    def warning(self) -> str:
        """What is shown, but is not in the network."""
        return ""

    def press(self, rows: range, column: int | None) -> None:
        """A click in a column, or (None) the Space key."""

    def whole_from(self, found: Grid) -> Floats | None:
        """All the numbers, if a pasted block holds them in another shape than the sheet's."""
        return None

    def revert(self) -> None:
        """Give up what `warning` is about."""

    def put(self, title: str, numbers: Floats, merge: Hashable = None) -> None:
        if (numbers < self.least).any():
            raise InvalidGrid(f"{self.text(numbers.min())} is negative, and no entry may be.")
        workspace = self.desk.workspace
        network = self._entered(workspace.network, numbers)
        workspace.document.apply(f"{title} in {self.node.label}", network, merge)

    def _entered(self, network: Network, numbers: Floats) -> Network:
        raise InvalidGrid("These numbers follow from those at the left, so they cannot be typed.")


class Generated(Sheet):
    editable = False

    def __init__(self, desk: Desk, node: Node, rows: Rows) -> None:
        super().__init__(desk, node, rows, node.states, node.table)


class Weights(Sheet):
    """Rows that are distributions over the node's states."""

    extras = ("Sum",)

    def __init__(self, desk: Desk, node: Node, rows: Rows, stored: Floats) -> None:
        super().__init__(desk, node, rows, node.states, stored)
        self._stored = self.numbers
        self._empty = np.empty(0, dtype=np.intp)
        draft = desk.drafts.pop(node.name, None)
        if draft and draft.key == self.key:
            self._keep(draft.over(self._stored), self._stored)

    def cells(self, row: int, numbers: Floats, columns: range) -> list[Cell]:
        total = sum(numbers.tolist())
        whole = abs(total - 1) <= _SUM_TOLERANCE
        used = numbers / total if total else self._stored[row]
        sum_cell = (
            Cell(self.text(1), tone="muted")
            if whole
            else Cell(self.text(total), tone="target" if total else "bad")
        )
        return [
            Cell(self.text(numbers[at]), "" if whole else f"→ {self.text(used[at], 3)}", (0, used[at]))
            if at < len(numbers)
            else sum_cell
            for at in columns
        ]

    def hint(self, row: int) -> str:
        total = sum(self.numbers[row].tolist())
        if abs(total - 1) > _SUM_TOLERANCE:
            return (
                f"This row sums to {self.text(total)}, so it counts as weights: the arrows show what "
                "they are scaled to. Normalise writes those numbers in."
            )
        return "Type, then Tab or Enter.   = completes the row.   Ctrl+Enter goes to the next node."

    def warning(self) -> str:
        if not len(self._empty):
            return ""
        place = self.rows.describe(int(self._empty[0]))
        return (
            f"{self.node.label} has {counted(len(self._empty), 'row')} of zeros{place and f' ({place})'}, "
            "where the network keeps the numbers that the arrows show. Type a weight, or press Escape."
        )

    def revert(self) -> None:
        self._keep(self._usable(self.numbers), self._stored)

    def _entered(self, network: Network, numbers: Floats) -> Network:
        network, stored = self._store(network, self._usable(numbers))
        self._keep(numbers, stored.reshape(numbers.shape))
        return network

    def _store(self, network: Network, rows: Floats) -> tuple[Network, Floats]:
        """The network with these weights, and the distributions that it holds for them."""
        raise NotImplementedError

    def _usable(self, numbers: Floats) -> Floats:
        empty = _empty_rows(numbers)
        return np.where(empty[:, None], self._stored, numbers) if empty.any() else numbers

    def _keep(self, typed: Floats, stored: Floats) -> None:
        self.numbers, self._stored = typed, stored
        self._empty = np.flatnonzero(_empty_rows(typed))
        if np.array_equal(typed, stored):
            self.desk.drafts.pop(self.node.name, None)
        else:
            self.desk.drafts[self.node.name] = Draft(self.key, typed, stored)


class PlainTable(Weights):
    def __init__(self, desk: Desk, node: Node) -> None:
        super().__init__(desk, node, Configurations.of(desk.workspace.network, node), node.prior)

    def _store(self, network: Network, rows: Floats) -> tuple[Network, Floats]:
        network = set_table(network, self.node.name, rows)
        return network, network[self.node.name].prior


def _empty_rows(weights: Floats) -> Flags:
    return np.asarray(np.einsum("ij->i", weights) == 0)  # several times quicker than `any` on short rows
