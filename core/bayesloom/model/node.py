"""A node: a variable, its parents, and how its table is defined."""

import copy
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bayesloom.errors import InvalidNetwork
from bayesloom.model.definitions.base import Definition, Family, Role, table_shape
from bayesloom.model.definitions.plain import Plain, Unfilled, plain_table, scaled_rows
from bayesloom.model.definitions.utility import UtilityDefinition
from bayesloom.model.node_checks import amounts_of, in_every_row, parent_names, per_row, utility_states
from bayesloom.model.steps import MAX_HORIZON, split_lag
from bayesloom.model.values import Flags, Floats, read_only
from bayesloom.model.variable import Kind, Variable, make_variable


class FirstSteps(NamedTuple):
    """Before step `until`, a node of a dynamic network has the parents and table of this namesake."""

    until: int
    node: "Node"


GivenFirstSteps = Mapping[int, "Node"] | Iterable[tuple[int, "Node"]]


class NodeChanges(TypedDict, total=False):
    name: str
    states: Iterable[object] | None
    parents: Iterable[str]
    table: ArrayLike | Definition | None
    experience: ArrayLike | None
    frozen: ArrayLike | None
    counts: ArrayLike | None
    kind: Kind | None
    values: Iterable[float] | None
    title: str
    unit: str
    description: str
    static: bool
    first: GivenFirstSteps


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Node:
    """One node of a network. It never changes; `replace` makes another.

    `table` takes numbers (an axis per parent, the node's last) or a definition; None is uniform.
    `experience` and `frozen` take an entry per parent configuration, or one that fills every row.
    `counts`, shaped like the table, is what was learned from data; it is kept apart from the prior.
    A network hands out its nodes *bound* to their parents' variables, which a defined table needs.

    A `Decision` or a utility as the table gives the node that role. In a dynamic network a parent may be
    lagged, as in "Rain[t-1]"; a `static` node has one value for all time; and `first` gives the tables of
    the first steps, each by the step at which it ends.
    """

    variable: Variable
    parents: tuple[str, ...]
    definition: Definition
    experience: Floats | None
    frozen: Flags | None
    counts: Floats | None
    title: str
    unit: str
    description: str
    static: bool
    first: tuple[FirstSteps, ...]
    _parent_variables: tuple[Variable, ...] | None
    _has_namesake: bool = False

    def __init__(
        self,
        name: str,
        states: Iterable[object] | None = None,
        parents: Iterable[str] = (),
        table: ArrayLike | Definition | None = None,
        *,
        experience: ArrayLike | None = None,
        frozen: ArrayLike | None = None,
        counts: ArrayLike | None = None,
        kind: Kind | None = None,
        values: Iterable[float] | None = None,
        title: str = "",
        unit: str = "",
        description: str = "",
        static: bool = False,
        first: GivenFirstSteps = (),
    ) -> None:
        if isinstance(table, Definition) and table.role != "chance":
            if experience is not None or (frozen is not None and np.any(frozen)):
                raise InvalidNetwork(f"{name!r} is a {table.role}, so it has no probabilities to learn.")
            if table.role == "utility":
                states = utility_states(name, states, kind)
        variable = make_variable(name, states, kind, values)
        if table is None:
            table = Unfilled()
        if counts is not None and experience is None:
            raise InvalidNetwork(f"Node {name!r} has learned counts, so it needs experience to weigh them.")
        flags = per_row(name, "frozen rows", frozen, np.bool_)
        vars(self).update(
            variable=variable,
            parents=parent_names(name, parents),
            definition=table if isinstance(table, Definition) else plain_table(variable, table),
            experience=amounts_of(name, "experience", experience),
            counts=amounts_of(name, "counts", counts),
            frozen=flags if flags is not None and flags.any() else None,
            title=str(title),
            unit=str(unit),
            description=str(description),
            static=bool(static),
            first=_first_steps(name, first) if first else (),
            _parent_variables=None,
        )

    @property
    def name(self) -> str:
        return self.variable.name

    @property
    def states(self) -> tuple[str, ...]:
        return self.variable.states

    @property
    def kind(self) -> Kind:
        return self.variable.kind

    @property
    def values(self) -> tuple[float, ...]:
        return self.variable.values

    @property
    def label(self) -> str:
        """What people read: the title, or else the name. Both, where the title would not tell it apart."""
        return f"{self.title} ({self.name})" if self._has_namesake else self.title or self.name

    def among(self, namesakes: bool) -> "Node":
        """The node in a network where others have its title, or none. It is itself if that is not new."""
        if namesakes == self._has_namesake:
            return self
        node = copy.copy(self)
        vars(node)["_has_namesake"] = namesakes
        return node

    @property
    def role(self) -> Role:
        return self.definition.role

    @cached_property
    def utilities(self) -> Floats | None:
        """A utility node's numbers, with an axis per parent. None if it combines other utilities."""
        if isinstance(self.definition, UtilityDefinition):
            return self.definition.utilities(self.variable, self.parent_variables)
        return None

    @property
    def all_parents(self) -> tuple[str, ...]:
        """The parents at any time step."""
        if not self.first:
            return self.parents
        return tuple(dict.fromkeys(sum((early.node.parents for early in self.first), self.parents)))

    @cached_property
    def reach(self) -> int:
        """The longest lag among the parents."""
        return max((split_lag(parent)[1] for parent in self.parents), default=0)

    @property
    def tables(self) -> list[tuple[int, "Node"]]:
        """Each table with the step from which it applies: those of the first steps, and then the node."""
        starts = [0, *(early.until for early in self.first)]
        return list(zip(starts, [*(early.node for early in self.first), self], strict=True))

    def at(self, step: int) -> "Node":
        """The node whose parents and table apply at a time step."""
        return next((early.node for early in self.first if step < early.until), self)

    def called(self, name: str, title: str) -> "Node":
        """The same parents and table under another name, without the first steps. It costs nothing."""
        node = copy.copy(self)
        vars(node).pop("families", None)
        vars(node).update(variable=self.variable.called(name), title=title, first=())
        return node

    @property
    def parent_variables(self) -> tuple[Variable, ...]:
        if self._parent_variables is None and self.parents:
            raise InvalidNetwork(f"Node {self.name!r} depends on its parents: take it from a network.")
        return self._parent_variables or ()

    @cached_property
    def table(self) -> Floats:
        """The table in use: read-only, with an axis per parent in order and the node's last.

        It is the prior, with any learned counts weighed in by the experience.
        """
        if self.counts is None or self.experience is None:
            return self.prior
        seen = self.counts.any(axis=-1, keepdims=True)
        weights = self.experience[..., None] * self.prior + self.counts
        return read_only(scaled_rows(np.where(seen, weights, self.prior)))

    @cached_property
    def prior(self) -> Floats:
        """The table that the definition gives."""
        if isinstance(self.definition, Plain):
            return self.definition.numbers
        table_shape(self.variable, self.parent_variables)
        return read_only(np.ascontiguousarray(self.definition.table(self.variable, self.parent_variables)))

    @cached_property
    def families(self) -> list[Family]:
        """The node as the engine takes it: its table, or the chain of small tables that equals it."""
        compact = self.counts is None and self.definition.compact(self.variable, self.parent_variables)
        return compact or [Family(self.name, self.parents, self.table)]

    def accepted(self) -> "Node":
        """The node with what it has learned folded into its prior and experience, ready for more data."""
        if self.counts is None or self.experience is None:
            return self
        experience = self.experience + self.counts.sum(axis=-1)
        return self.replace(table=self.table, experience=experience, counts=None).bound(self.parent_variables)

    def replace(self, **changes: Unpack[NodeChanges]) -> "Node":
        """A copy with other values for some of the constructor's arguments."""
        current: NodeChanges = {
            "name": self.name,
            "states": self.states,
            "parents": self.parents,
            "table": self.definition,
            "experience": self.experience,
            "frozen": self.frozen,
            "counts": self.counts,
            "kind": self.kind,
            "values": self.values,
            "title": self.title,
            "unit": self.unit,
            "description": self.description,
            "static": self.static,
            "first": self.first,
        }
        return Node(**(current | changes))

    def bound(self, parents: tuple[Variable, ...]) -> "Node":
        """This node, checked against its parents' variables. It is itself if nothing is new."""
        if self._parent_variables == parents:
            return self
        if self.counts is not None and self.counts.shape != (shape := table_shape(self.variable, parents)):
            raise InvalidNetwork(
                f"The counts of node {self.name!r} have shape {self.counts.shape}, but need {shape}."
            )
        node = copy.copy(self)
        for derived in ("table", "prior", "families", "utilities"):
            vars(node).pop(derived, None)
        vars(node).update(
            definition=self.definition.fitted(self.variable, parents),
            experience=in_every_row(self.variable, parents, "experience", self.experience),
            frozen=in_every_row(self.variable, parents, "frozen rows", self.frozen),
            _parent_variables=parents,
        )
        return node

    def bound_in_time(self, variable_of: Callable[[str], Variable]) -> "Node":
        """Bound, and with the tables of its first steps bound too."""
        node = self.bound(tuple(map(variable_of, self.parents)))
        first = tuple(FirstSteps(until, early.bound_in_time(variable_of)) for until, early in self.first)
        if any((early.variable, early.role) != (self.variable, self.role) for _, early in first):
            raise InvalidNetwork(
                f"The first steps of {self.name!r} need the node's own name, states and role."
            )
        if any(new.node is not old.node for new, old in zip(first, self.first, strict=True)):
            node = copy.copy(node)
            vars(node)["first"] = first
        return node

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Node)
            and (self.variable, self.parents, self.title, self.unit, self.description)
            == (other.variable, other.parents, other.title, other.unit, other.description)
            and (self.definition, self.static, self.first) == (other.definition, other.static, other.first)
            and _same_entries(self.experience, other.experience)
            and _same_entries(self.frozen, other.frozen)
            and _same_entries(self.counts, other.counts)
        )

    def __copy__(self) -> "Node":
        node = object.__new__(Node)
        vars(node).update(vars(self))
        return node

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Arrays come out of a pickle writable."""
        for name, value in state.items():
            vars(self)[name] = read_only(value) if isinstance(value, np.ndarray) else value

    def __hash__(self) -> int:
        return hash((self.variable, self.parents))

    def __repr__(self) -> str:
        parents = f", parents={list(self.parents)}" if self.parents else ""
        return f"Node({self.name!r}, {list(self.states)}{parents})"


def _first_steps(name: str, given: GivenFirstSteps) -> tuple[FirstSteps, ...]:
    first = []
    for until, node in dict(given).items():
        if (
            type(until) is not int
            or not 1 <= until <= MAX_HORIZON
            or not isinstance(node, Node)
            or node.first
        ):
            raise InvalidNetwork(
                f"The first steps of {name!r} are given as {{until: Node}}, where `until` is a step from 1 "
                f"to {MAX_HORIZON:,} and the node has no first steps itself."
            )
        if node.title or node.unit or node.description or node.static:
            node = node.replace(title="", unit="", description="", static=False)
        first.append(FirstSteps(until, node))
    return tuple(sorted(first, key=lambda early: early.until))


def _same_entries(first: NDArray[Any] | None, second: NDArray[Any] | None) -> bool:
    return first is second if first is None or second is None else np.array_equal(first, second)
