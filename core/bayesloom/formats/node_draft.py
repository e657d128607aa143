"""A node as a reader finds it, and the household of node and parents from which its table is made."""

import copy
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from bayesloom.formats.states import StatesDraft
from bayesloom.formats.tables import table_in
from bayesloom.model.definitions.base import Definition
from bayesloom.model.definitions.expression import Expression
from bayesloom.model.definitions.plain import Plain, plain_table
from bayesloom.model.definitions.utility import Utility, UtilityDefinition
from bayesloom.model.definitions.utility_expression import UtilityExpression
from bayesloom.model.findings import Finding
from bayesloom.model.layout import Point
from bayesloom.model.steps import lagged
from bayesloom.model.values import Floats
from bayesloom.model.variable import Variable

Role = Literal[
    "chance", "decision", "utility", "continuous", "function", "instance", "disconnected", "noisy-adder",
    "DeMorgan",
]  # fmt: skip
Stored = Plain | Utility
Read = TypeVar("Read")


@dataclass(eq=False)
class NodeDraft(StatesDraft):
    """`place` and `table_place` are whatever the draft's `line_of` turns into a line.

    `lags` is empty, or has an entry for each parent. `first` has the tables of the first steps, each by the
    step at which it ends.
    """

    place: int = 0
    table_place: int | None = None
    role: Role = "chance"
    parents: list[str] = field(default_factory=list)
    lags: list[int] = field(default_factory=list)
    first: dict[int, "NodeDraft"] = field(default_factory=dict)
    static: bool = False
    compact: bool = False  # its definition needs no dense table
    experience: ArrayLike | None = None
    frozen: ArrayLike | None = None
    finding: Finding | None = None
    cost: float | None = None
    title: str = ""
    unit: str = ""
    description: str = ""
    position: Point | None = None
    colour: str = ""
    bars: bool = False

    def add_first(self, until: int, place: int) -> "NodeDraft":
        self.first[until] = NodeDraft(self.identifier, place=place, role=self.role)
        return self.first[until]

    def earlier(self, lag: int) -> "NodeDraft":
        """The settled node as a parent, some steps before its child."""
        if not lag:
            return self
        stand_in = copy.copy(self)
        stand_in.variable = self.variable.called(lagged(self.variable.name, lag))
        return stand_in


@dataclass
class Household:
    """A node with its parents, once their variables are settled. A file's households share `known`."""

    node: NodeDraft
    parents: list[NodeDraft]
    known: dict[Hashable, Any]

    def __post_init__(self) -> None:
        self.shape = tuple([len(member.states) for member in (*self.parents, self.node)])

    @property
    def parent_variables(self) -> list[Variable]:
        return [parent.variable for parent in self.parents]

    def once(self, wording: Hashable, read: Callable[[], Read]) -> Read:
        """Large networks repeat their parts, so a table with the same wording has often been read already."""
        members = (*self.parents, self.node)
        key = wording, self.shape, self.node.role, *[member.descending for member in members]
        if key not in self.known:
            self.known[key] = read()
        found: Read = self.known[key]
        return found

    def turned(self, entries: Floats) -> Floats:
        """Entries with their axes in the file's order of states, put into ours."""
        members = (*self.parents, self.node)[: entries.ndim]
        axes = [axis for axis, member in enumerate(members) if member.descending]
        return np.flip(entries, tuple(axes)) if axes else entries

    def plain(self, table: Floats) -> Plain:
        return plain_table(self.node.variable, self.turned(table))

    def stored(self, table: Floats) -> Stored:
        """Probabilities, or for a utility its numbers, which have a last axis of length 1."""
        return Utility(self.turned(table)[..., 0]) if self.node.role == "utility" else self.plain(table)

    def read(self, numbers: str) -> Stored:
        return self.once(numbers, lambda: self.stored(table_in(numbers, self.shape, self.node.identifier)))

    def fitted(self, text: str) -> Definition:
        expression = UtilityExpression(text) if self.node.role == "utility" else Expression(text)
        return expression.fitted(self.node.variable, self.parent_variables)

    def distance(self, definition: Definition, stored: Stored) -> float:
        """The largest difference between probabilities, or between utilities as a share of their size."""
        variable, parents = self.node.variable, self.parent_variables
        if isinstance(stored, Plain):
            return float(np.abs(definition.table(variable, parents) - stored.numbers).max())
        values = (
            definition.utilities(variable, parents) if isinstance(definition, UtilityDefinition) else None
        )
        if values is None:
            return np.inf
        size = np.abs(stored.values) + np.median(np.abs(stored.values))
        return float((np.abs(values - stored.values) / np.maximum(size, 1e-9)).max())
