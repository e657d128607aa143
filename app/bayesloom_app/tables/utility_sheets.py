"""A utility node's numbers, and the weights of one that adds up others."""

import math

import numpy as np

from bayesloom.editing.decisions import set_utilities, set_utility_weights
from bayesloom.editing.grid_text import Grid, paste_grid
from bayesloom.model.network import Network
from bayesloom.model.node import Node
from bayesloom.model.values import Floats
from bayesloom_app.tables.desk import Desk
from bayesloom_app.tables.rows import Configurations, Listed, Rows
from bayesloom_app.tables.sheet import Cell, Sheet


class Amounts(Sheet):
    """Numbers of any sign, with bars that start at 0."""

    probabilities = False
    least = -math.inf

    def __init__(self, desk: Desk, node: Node, rows: Rows, columns: tuple[str, ...], numbers: Floats) -> None:
        super().__init__(desk, node, rows, columns, numbers)
        self._low = float(np.nanmin(numbers, initial=0))
        self._span = float(np.nanmax(numbers, initial=0)) - self._low or 1.0

    def text(self, number: float, digits: int = 10) -> str:
        return "–" if math.isnan(number) else f"{number:z.{digits}g}"

    def cells(self, row: int, numbers: Floats, columns: range) -> list[Cell]:
        return [Cell(self.text(numbers[at]), bar=self._bar(numbers[at])) for at in columns]

    def _bar(self, number: float) -> tuple[float, float] | None:
        if not number or math.isnan(number):
            return None
        start, end = (max((each - self._low) / self._span, 0) for each in sorted((0, number)))
        return start, end


class Utilities(Amounts):
    def __init__(self, desk: Desk, node: Node, rows: Configurations, editable: bool = True) -> None:
        numbers = np.zeros(1) if node.utilities is None else node.utilities  # a sum of nothing
        super().__init__(desk, node, rows, (f"Utility ({node.unit})" if node.unit else "Utility",), numbers)
        self.editable = editable

    def hint(self, row: int) -> str:
        return (
            "Type what each case is worth: more is better, and a cost is negative.   Ctrl+V pastes a block."
        )

    def whole_from(self, found: Grid) -> Floats | None:
        """A payoff matrix, with a column for each state of the last parent, or all in one row."""
        if not self.node.parents or found.numbers.size != self.numbers.size:
            return None
        states = self.node.parent_variables[-1].states
        if found.numbers.shape[1] == len(states):
            return paste_grid(self.numbers.reshape(-1, len(states)), found, labels=states).reshape(-1, 1)
        return found.numbers.reshape(-1, 1) if len(found.numbers) == 1 else None

    def _entered(self, network: Network, numbers: Floats) -> Network:
        if not self.editable:
            return super()._entered(network, numbers)
        return set_utilities(network, self.node.name, numbers.ravel())


class UtilityWeights(Amounts):
    def __init__(self, desk: Desk, node: Node, weights: tuple[float, ...]) -> None:
        parents = tuple((desk.workspace.network[name].label,) for name in node.parents)
        super().__init__(desk, node, Listed(("Utility",), parents), ("Weight",), np.array(weights))

    def hint(self, row: int) -> str:
        return f"{self.node.label} is the sum of these utilities, each times its weight."

    def _entered(self, network: Network, numbers: Floats) -> Network:
        return set_utility_weights(network, self.node.name, numbers.ravel())
