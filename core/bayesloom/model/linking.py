"""Joining nodes into a graph: every parent is known, no arcs form a cycle, and roles and times agree."""

from collections import Counter
from collections.abc import Iterable, Mapping
from graphlib import CycleError as GraphCycle
from graphlib import TopologicalSorter
from typing import NamedTuple

from bayesloom.errors import CycleError, InvalidNetwork, suggestion
from bayesloom.model.definitions.utility import is_utility
from bayesloom.model.node import Node
from bayesloom.model.steps import MAX_HORIZON, split_lag, split_step
from bayesloom.model.variable import Variable


class Linked(NamedTuple):
    """`nodes` are bound to their parents. `children` and `order` follow the arcs within one time step."""

    nodes: tuple[Node, ...]
    children: dict[str, tuple[str, ...]]
    order: tuple[str, ...]
    plain: bool


def linked(nodes: tuple[Node, ...], dynamic: bool) -> Linked:
    if not all(isinstance(node, Node) for node in nodes):
        raise InvalidNetwork("A network is made from a list of Node values.")
    variables = {node.name: node.variable for node in nodes}
    if len(variables) < len(nodes):
        repeated = Counter(node.name for node in nodes).most_common(1)[0][0]
        raise InvalidNetwork(f"Two nodes are named {repeated!r}.")
    children: dict[str, list[str]] = {name: [] for name in variables}
    plain = not dynamic and all(node.definition.role == "chance" and not node.first for node in nodes)
    same_step = {node.name: node.parents if plain else node.all_parents for node in nodes}
    if dynamic:
        lagged = _lagged_variables(same_step.values(), variables)
        same_step = {name: tuple(p for p in each if p not in lagged) for name, each in same_step.items()}
    for node in nodes:
        for parent in same_step[node.name]:
            if parent not in variables:
                raise InvalidNetwork(
                    f"Node {node.name!r} has the parent {parent!r}, which is no node."
                    + suggestion(parent, variables)
                )
            children[parent].append(node.name)
    try:
        order = tuple(TopologicalSorter(same_step).static_order())
    except GraphCycle as error:
        raise CycleError(error.args[1]) from None
    if plain:
        nodes = tuple(node.bound(tuple(variables[parent] for parent in node.parents)) for node in nodes)
    else:
        by_name = {node.name: node for node in nodes}
        _check_roles({name: by_name[name] for name in order}, dynamic)
        known = variables | lagged if dynamic else variables
        nodes = tuple(node.bound_in_time(known.__getitem__) for node in nodes)
    shown = Counter(node.title or node.name for node in nodes)
    nodes = tuple(node.among(shown[node.title] > 1 and node.title != node.name) for node in nodes)
    return Linked(nodes, {name: tuple(names) for name, names in children.items()}, order, plain)


def _lagged_variables(
    families: Iterable[Iterable[str]], variables: Mapping[str, Variable]
) -> dict[str, Variable]:
    found = {}
    for parent in {parent for parents in families for parent in parents if parent not in variables}:
        source, lag = split_lag(parent)
        if lag > MAX_HORIZON:
            raise InvalidNetwork(f"The lag of {parent!r} is past the limit of {MAX_HORIZON:,} steps.")
        if source in variables:
            found[parent] = variables[source].called(parent)
    return found


def _check_roles(nodes: Mapping[str, Node], dynamic: bool) -> None:
    """`nodes` has parents before their children, and every parent is known."""
    final: dict[str, str] = {}
    for node in nodes.values():
        if dynamic and not split_lag(node.name)[0] == node.name == split_step(node.name)[0]:
            raise InvalidNetwork(
                f"In a dynamic network the name {node.name!r} stands for a time step, so no node can have it."
            )
        if node.first and (node.static or not dynamic):
            raise InvalidNetwork(f"{node.name!r} does not change over time, so it has no first steps.")
        for name in node.all_parents:
            source, lag = split_lag(name) if dynamic else (name, 0)
            parent = nodes[source]
            if node.role == "utility" and parent.role != "utility" and is_utility(parent.variable):
                raise InvalidNetwork(f"The state {parent.states[0]!r} of {source!r} is kept for utilities.")
            if parent.role == "utility" and node.role != "utility":
                raise InvalidNetwork(
                    f"{source!r} is a utility, so it can only lead to other utilities, not to {node.name!r}."
                )
            if lag and (parent.static or node.static):
                still = source if parent.static else node.name
                raise InvalidNetwork(f"{still!r} is static, so it can have no temporal arcs.")
            if dynamic and node.static and (not parent.static or source in final):
                final[node.name] = final.get(source, source)
            elif source in final:
                raise InvalidNetwork(
                    f"The static node {source!r} follows the last step of {final[source]!r}, so it cannot "
                    f"be a parent of {node.name!r} at every step."
                )
