"""The network: an immutable value that is checked once, on the way in."""

import copy
import math
import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from numbers import Real
from typing import TypedDict, Unpack

from bayesloom.errors import InvalidFinding, InvalidNetwork, UnknownName, suggestion
from bayesloom.model.expectation import Expectation
from bayesloom.model.findings import Finding, GivenFindings, checked_finding
from bayesloom.model.layout import Layout
from bayesloom.model.linking import linked
from bayesloom.model.node import Node
from bayesloom.model.roles import check_finding, check_horizon
from bayesloom.model.steps import at_step, split_lag, split_step
from bayesloom.model.values import FrozenMap

Arc = tuple[str, str]
"""(parent, child)"""


class NetworkChanges(TypedDict, total=False):
    nodes: Iterable[Node]
    name: str
    description: str
    layout: Layout
    findings: GivenFindings
    target: str | None
    scenarios: Mapping[str, GivenFindings]
    expectations: Iterable[Expectation]
    costs: Mapping[str, float]
    horizon: int | None


@dataclass(frozen=True, init=False, repr=False)
class Network:
    """Nodes, and beside them all else that a file or a window keeps about them.

    Only `nodes` and `horizon` bear on inference. `findings`, `target` and `scenarios` were saved with the
    network; no query uses them unless they are passed to it. `replace` shares whatever it leaves alone,
    so `old.nodes is new.nodes` tells at once that the model is the same. `costs` says what it takes to
    observe a node. Expectations and costs go with the node, state or scenario that they are about.

    A `horizon` makes it dynamic, over the steps 0 to horizon − 1. Findings then name a step, as in "Rain[3]".
    Such a name, like a lagged parent's, is not `in` the network, but looking it up gives a node.
    """

    nodes: tuple[Node, ...]
    name: str
    description: str
    layout: Layout
    findings: FrozenMap[Finding]
    target: str | None
    scenarios: FrozenMap[FrozenMap[Finding]]
    expectations: tuple[Expectation, ...]
    costs: FrozenMap[float]
    horizon: int | None

    def __init__(
        self,
        nodes: Iterable[Node] = (),
        name: str = "",
        *,
        description: str = "",
        layout: Layout | None = None,
        findings: GivenFindings | None = None,
        target: str | None = None,
        scenarios: Mapping[str, GivenFindings] | None = None,
        expectations: Iterable[Expectation] = (),
        costs: Mapping[str, float] | None = None,
        horizon: int | None = None,
    ) -> None:
        self._positions: dict[str, int]
        self._children: dict[str, tuple[str, ...]]
        self._order: tuple[str, ...]
        self._plain: bool
        self._take(
            nodes=nodes,
            name=name,
            description=description,
            layout=layout or Layout(),
            findings=findings or {},
            target=target,
            scenarios=scenarios or {},
            expectations=expectations,
            costs=costs or {},
            horizon=horizon,
        )

    def replace(self, **changes: Unpack[NetworkChanges]) -> "Network":
        """A copy with other values for some of the constructor's arguments."""
        if unknown := changes.keys() - NetworkChanges.__annotations__.keys():
            raise TypeError(f"A network has no {unknown.pop()!r} to replace.")
        network = copy.copy(self)
        network._take(**changes)
        return network

    def _take(self, **changes: Unpack[NetworkChanges]) -> None:
        new_nodes = "nodes" in changes or "horizon" in changes
        known = None if new_nodes else self.findings
        vars(self).update(changes)
        if new_nodes:
            check_horizon(self.horizon)
            given = tuple(self.nodes) if isinstance(self.nodes, Iterable) else (self.nodes,)
            nodes, children, order, plain = linked(given, self.horizon is not None)
            positions = {name: position for position, name in enumerate(children)}
            vars(self).update(
                nodes=nodes, _positions=positions, _children=children, _order=order, _plain=plain
            )
        if not isinstance(self.layout, Layout):
            raise InvalidNetwork(f"A network's layout is a Layout, not a {type(self.layout).__name__}.")
        if (new_nodes or "layout" in changes) and (strays := self.layout.names - self._positions.keys()):
            raise InvalidNetwork(f"The layout places {min(strays)!r}, which is no node.")
        if new_nodes or "findings" in changes:
            # Of thousands of findings along a timeline, one click changes one.
            fresh = self.findings
            if known and isinstance(fresh, Mapping):
                fresh = FrozenMap(
                    (key, new) for key, new in fresh.items() if key not in known or known[key] is not new
                )
            checked = self.checked(fresh)
            vars(self)["findings"] = FrozenMap({**self.findings, **checked})
        if new_nodes or "scenarios" in changes:
            if not all(isinstance(name, str) and name.strip() for name in self.scenarios):
                raise InvalidNetwork("A scenario needs a name.")
            vars(self)["scenarios"] = FrozenMap(
                (name, self.checked(findings)) for name, findings in self.scenarios.items()
            )
        if self.target is not None:
            self.index(self.target)
        if "expectations" in changes:
            vars(self)["expectations"] = tuple(
                dict.fromkeys(map(self._checked_expectation, self.expectations))
            )
        elif new_nodes or "scenarios" in changes:
            vars(self)["expectations"] = tuple(filter(self._can_test, self.expectations))
        if "costs" in changes:
            vars(self)["costs"] = self.checked_costs(self.costs)
        elif new_nodes:
            vars(self)["costs"] = self.costs.without(name for name in self.costs if not self.resolves(name))

    def _checked_expectation(self, expected: Expectation) -> Expectation:
        if not isinstance(expected, Expectation):
            raise InvalidNetwork("Expectations are a list of Expectation values.")
        if expected.scenario is not None and expected.scenario not in self.scenarios:
            raise UnknownName(f"{expected} is expected under {expected.scenario!r}, which is no scenario.")
        node = self[expected.node]
        return replace(expected, state=node.states[node.variable.index(expected.state)])

    def _can_test(self, expected: Expectation) -> bool:
        known = expected.scenario is None or expected.scenario in self.scenarios
        return known and self.resolves(expected.node) and expected.state in self[expected.node].states

    def checked_costs(self, costs: Mapping[str, float]) -> FrozenMap[float]:
        for name, cost in costs.items():
            if not isinstance(cost, Real) or not 0 < cost < math.inf:
                raise InvalidNetwork(
                    f"The cost of observing {name!r} must be a number above 0, not {cost!r}."
                )
        return FrozenMap((self[name].name, float(cost)) for name, cost in costs.items())

    def checked(self, findings: GivenFindings) -> FrozenMap[Finding]:
        """Findings with every node and state known to this network, or a refusal."""
        if not isinstance(findings, Mapping):
            raise InvalidFinding("Findings are a mapping from node names, such as {'Rain': 'yes'}.")
        checked = {name: checked_finding(self[name].variable, finding) for name, finding in findings.items()}
        for name in () if self._plain else checked:
            node = self[self.owner(name)]
            if self.horizon is not None and not node.static and split_step(name)[1] is None:
                raise InvalidFinding(
                    f"{node.name!r} changes over time, so a finding needs a step: from "
                    f"{at_step(node.name, 0)} to {at_step(node.name, self.horizon - 1)}."
                )
            check_finding(node, checked[name])
        return FrozenMap(checked)

    @property
    def is_plain(self) -> bool:
        """Whether it has only chance nodes, and no time steps."""
        return self._plain

    def owner(self, name: str) -> str:
        """The node that a name is about: "Rain" for "Rain", "Rain[3]" and "Rain[t-1]"."""
        if self.horizon is None or name in self._positions:
            return name
        source, lag = split_lag(name)
        return source if lag else split_step(name)[0]

    def resolves(self, name: str) -> bool:
        """Whether looking the name up gives a node."""
        owner = self.owner(name)
        if owner == name or owner not in self:
            return owner in self
        return not self[owner].static and (split_step(name)[1] or 0) < (self.horizon or 0)

    def instances(self, name: str) -> list[str]:
        """The names under which a node takes findings and has beliefs: one for each step, or just its own."""
        if self[name].static or self.horizon is None or name not in self:
            return [name]
        return [at_step(name, step) for step in range(self.horizon)]

    def _in_time(self, name: str) -> Node:
        """At a step, the node with the table that applies then. At a lag, a stand-in without a table."""
        node = self.nodes[self.index(self.owner(name) if isinstance(name, str) else name)]
        if not self.resolves(name):
            steps = (
                "is static, so it has no steps"
                if node.static
                else f"has steps 0 to {(self.horizon or 1) - 1}"
            )
            raise UnknownName(f"There is no {name!r}: {node.name!r} {steps}.")
        step, title = split_step(name)[1], node.title and node.title + name[len(node.name) :]
        if step is not None:
            return node.at(step).called(name, title)
        return Node(name, node.states, kind=node.kind, values=node.values, title=title, unit=node.unit)

    def index(self, name: str) -> int:
        """The position of a node in `nodes`."""
        try:
            return self._positions[name]
        except (KeyError, TypeError):
            raise UnknownName(f"There is no node {name!r}.{suggestion(name, self._positions)}") from None

    def children(self, name: str) -> tuple[str, ...]:
        return self._children[self.nodes[self.index(name)].name]

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self._positions)

    @property
    def order(self) -> tuple[str, ...]:
        """The names, with every parent before its children."""
        return self._order

    @property
    def arcs(self) -> list[Arc]:
        """(parent, child) pairs, within one time step."""
        known = self._positions
        return [(parent, node.name) for node in self.nodes for parent in node.all_parents if parent in known]

    @property
    def temporal_arcs(self) -> list[tuple[str, str, int]]:
        """(parent, child, lag) triples."""
        pairs = ((split_lag(p), node.name) for node in self.nodes for p in node.all_parents if p not in self)
        return [(parent, child, lag) for (parent, lag), child in pairs]

    def __getitem__(self, name: str) -> Node:
        position = self._positions.get(name) if isinstance(name, str) else None
        return self._in_time(name) if position is None else self.nodes[position]

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and name in self._positions

    def __iter__(self) -> Iterator[Node]:
        return iter(self.nodes)

    def __len__(self) -> int:
        return len(self.nodes)

    def __hash__(self) -> int:
        return hash((self.name, self.nodes))

    def __repr__(self) -> str:
        return f"<Network {self.name!r}: {len(self)} nodes, {len(self.arcs)} arcs>"

    def _repr_html_(self) -> str:
        from bayesloom.notebook import network_html

        return network_html(self)


def check_network(given: object) -> None:
    """Refuse what scripts pass for a network by mistake: its path, a result that holds it, or the data."""
    if isinstance(given, Network):
        return
    hint = " Read a file with load." if isinstance(given, str | os.PathLike) else ""
    if isinstance(getattr(given, "network", None), Network):
        hint = " Pass its .network."
    raise InvalidNetwork(f"A Network is needed here, not a {type(given).__name__}.{hint}")
