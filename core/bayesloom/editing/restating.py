"""Carrying tables, experience and findings through a change of a node's states."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from bayesloom.editing.rebuild import carried_findings, carried_rows, in_every_table, with_nodes
from bayesloom.errors import InvalidFinding
from bayesloom.model.definitions.base import table_shape
from bayesloom.model.expectation import Expectation
from bayesloom.model.findings import Distribution, Do, Finding, Likelihood, Mean, RuledOut, checked_finding
from bayesloom.model.network import Network
from bayesloom.model.node import Node
from bayesloom.model.state_change import StateChange
from bayesloom.model.variable import Variable


def restate(network: Network, change: StateChange) -> Network:
    """A new state starts at probability 0. The probability of a removed one is shared in proportion.

    Learned counts follow their states, and those of a removed state go with it.
    """
    node = network.nodes[network.index(change.old.name)]
    if change.new == change.old:
        return network
    return follow_states(network, _own(node, change), change)


def _own(node: Node, change: StateChange) -> Node:
    new = change.new
    table = node.definition.restated(node.variable, node.parent_variables, change)
    if table is None:
        table_shape(new, node.parent_variables)
    return node.replace(
        states=new.states,
        kind=new.kind,
        values=new.values,
        table=table or change.moved(node.prior, 1 / len(new)),
        counts=None if node.counts is None else node.counts @ change.spread,
    )


def follow_states(network: Network, node: Node, change: StateChange) -> Network:
    """Put in a node that has new states, and bring its children and its findings into line."""

    def carry(findings: Mapping[str, Finding]) -> Mapping[str, Finding]:
        pairs = (
            (name, _finding(seen, change) if network.owner(name) == node.name else seen)
            for name, seen in findings.items()
        )
        return {name: seen for name, seen in pairs if seen is not None}

    def followed(table: Node, parents: tuple[Variable, ...]) -> Node:
        for axis, parent in enumerate(parents):
            if network.owner(parent.name) == node.name:
                lagged = StateChange(parent, change.new.called(parent.name), change.overlap)
                table = _child(table.bound(parents), lagged)
                parents = (*parents[:axis], lagged.new, *parents[axis + 1 :])
        return table

    def own(table: Node) -> Node:
        parents = tuple(network[parent].variable for parent in table.parents)
        return followed(
            _own(table.bound(parents), change) if table.variable == change.old else table, parents
        )

    names = {
        *network.children(node.name),
        *(child for parent, child, _ in network.temporal_arcs if parent == node.name),
    }
    children = [
        in_every_table(network[name], lambda table: followed(table, table.parent_variables))
        for name in names - {node.name}
    ]
    changes = carried_findings(network, carry)
    changes["expectations"] = list(_expectations(network, change))
    return with_nodes(network, [in_every_table(node, own), *children], **changes)


def _expectations(network: Network, change: StateChange) -> Iterator[Expectation]:
    """An expectation of a state that is split, merged or removed no longer says what was meant."""
    for expected in network.expectations:
        if network.owner(expected.node) != change.old.name:
            yield expected
            continue
        heirs = change.heirs(expected.state)
        if len(heirs) == 1 and np.count_nonzero(change.overlap[:, change.new.positions[heirs[0]]]) == 1:
            yield replace(expected, state=heirs[0])


def matched_states(old: Variable, new: Variable) -> StateChange:
    """Pair states by name, and the rest in order. Intervals that differ in number pair by overlap."""
    if old.kind == new.kind == "interval" and len(old) != len(new):
        return StateChange.from_bounds(old, new)
    sources = [old.positions.get(state) for state in new.states]
    free = [index for index in range(len(old)) if index not in sources]
    for same_spelling in (True, False):
        for index, state in enumerate(new.states):
            fits = (at for at in free if not same_spelling or old.states[at].casefold() == state.casefold())
            if sources[index] is None and (source := next(fits, None)) is not None:
                sources[index] = source
                free.remove(source)
    return StateChange.from_sources(old, new, sources)


def _child(child: Node, change: StateChange) -> Node:
    """Rows for a new state of the parent are uniform, with no experience and no counts."""
    axis = child.parents.index(change.old.name)
    definition = child.definition.restated(child.variable, child.parent_variables, change)
    if definition is None:
        parents = [change.new if parent == change.old else parent for parent in child.parent_variables]
        table_shape(child.variable, parents)
    changes = carried_rows(child, lambda rows: change.blended(rows, axis, 0))
    changes["table"] = definition or change.blended(child.prior, axis, 1 / len(child.states))
    return child.replace(**changes)


def _finding(finding: Finding, change: StateChange) -> Finding | None:
    """The finding in terms of the new states, or None if nothing is left of it."""
    try:
        return checked_finding(change.new, _reworded(finding, change))
    except InvalidFinding:
        return None


def _reworded(finding: Finding, change: StateChange) -> Finding | None:
    states = change.new.states
    if isinstance(finding, str | Do) and _cut_off(
        finding if isinstance(finding, str) else finding.state, change
    ):
        return None
    match finding:
        case Mean():
            return finding
        case Do():
            heirs = change.heirs(finding.state)
            return Do(heirs[0]) if len(heirs) == 1 else None
        case Likelihood():
            weights = np.array(finding.weights)
            return Likelihood(change.blended(weights, 0, weights.mean()))
        case Distribution():
            return Distribution(change.moved(np.array(finding.weights), 0))
        case RuledOut():
            allowed = np.array([float(state not in finding.states) for state in change.old.states])
            left = change.blended(allowed, 0, 1)
            return RuledOut(np.array(states, dtype=object)[left == 0]) if left.any() else None
    heirs = change.heirs(finding)
    if len(heirs) > 1:
        return RuledOut(state for state in states if state not in heirs)
    return heirs[0] if heirs else None


def _cut_off(state: str, change: StateChange) -> bool:
    """Whether an interval reaches past the range that is left. With as many as before, they merely move."""
    old, new = change.old, change.new
    if not old.kind == new.kind == "interval" or len(old) == len(new):
        return False
    at = old.positions[state]
    return old.values[at] < new.values[0] or old.values[at + 1] > new.values[-1]
