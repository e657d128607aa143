"""Editing a node's states, its kind and the numbers that its states stand for."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from bayesloom.editing.rebuild import unused_name
from bayesloom.editing.restating import matched_states, restate
from bayesloom.errors import InvalidNetwork, listing
from bayesloom.model.network import Network
from bayesloom.model.state_change import StateChange
from bayesloom.model.variable import Kind, Variable, interval_label, make_variable, number_label

PRESETS: tuple[tuple[str, ...], ...] = (
    ("yes", "no"),
    ("true", "false"),
    ("present", "absent"),
    ("on", "off"),
    ("positive", "negative"),
    ("low", "high"),
    ("low", "medium", "high"),
    ("none", "mild", "moderate", "severe"),
    ("very low", "low", "medium", "high", "very high"),
)


def add_state(
    network: Network,
    name: str,
    state: str | None = None,
    index: int | None = None,
    value: float | None = None,
) -> Network:
    """Add a state, by default at the end and with a made-up name. A boolean node becomes labelled.

    On a numbered node `value` is the state's number. On an interval node it is one more bound, which splits
    an interval or extends the range; without it the range grows at the end, or at the start for index 0.
    """
    old = network[name].variable
    at = len(old) if index is None else _position(old, index, len(old))
    if old.kind == "interval":
        return _add_interval(network, old, state, _next_bound(old, at) if value is None else value)
    values = list(old.values)
    if old.kind == "numbered":
        if value is None:
            spelled = _spelled(name, [state]) if state else ()
            highest = sorted(values)[-2:]
            value = spelled[0] if spelled else highest[-1] + (highest[-1] - highest[0] or 1)
        values.insert(at, value)
    if state is None:
        state = unused_name(number_label(values[at]) if values else f"state{len(old) + 1}", old.states)
    states = (*old.states[:at], state, *old.states[at:])
    new = make_variable(name, states, "numbered" if values else "labelled", values)
    return restate(network, StateChange.from_sources(old, new, [*range(at), None, *range(at, len(old))]))


def rename_state(network: Network, name: str, old: str, new: str) -> Network:
    """A numbered state that is named by its number takes the number that its new name spells."""
    variable = network[name].variable
    at = variable.index(old)
    states, values = list(variable.states), list(variable.values)
    if variable.kind == "numbered" and _spelled(name, [states[at]]) == (values[at],):
        values[at] = (*_spelled(name, [new]), values[at])[0]
    states[at] = new
    return _in_place(network, make_variable(name, states, variable.kind, values))


def reorder_states(network: Network, name: str, order: Iterable[str]) -> Network:
    """List the states in another order. No belief changes."""
    old = network[name].variable
    sources = [old.index(state) for state in order]
    if sorted(sources) != list(range(len(old))):
        raise InvalidNetwork(f"The new order must list each state of {name!r} once: {listing(old.states)}.")
    if old.kind == "interval" and sources != sorted(sources):
        raise InvalidNetwork(f"The intervals of {name!r} always run from low to high.")
    return network if sources == sorted(sources) else _keep(network, old, sources)


def move_state(network: Network, name: str, state: str, index: int) -> Network:
    variable = network[name].variable
    order = list(variable.states)
    order.insert(_position(variable, index, len(variable) - 1), order.pop(variable.index(state)))
    return reorder_states(network, name, order)


def remove_state(network: Network, name: str, state: str) -> Network:
    """The other states share its probability in proportion. An interval joins its neighbour instead."""
    old = network[name].variable
    at = old.index(state)
    if len(old) == 1:
        raise InvalidNetwork(f"{state!r} is the only state of {name!r}, and a node needs at least one.")
    if old.kind == "interval":
        return set_values(
            network, name, [bound for edge, bound in enumerate(old.values) if edge != max(at, 1)]
        )
    return _keep(network, old, [index for index in range(len(old)) if index != at])


def set_states(network: Network, name: str, states: Iterable[str]) -> Network:
    """Give a whole list of states, such as a preset. States pair with the old by name, the rest in order."""
    old = network[name].variable
    new = make_variable(name, states, None, None)
    if new.states == old.states:
        return network
    change = matched_states(old, new)
    sources = [source for source in change.sources if source is not None]
    if not new.is_numeric and len(new) == len(old) and (old.kind != "interval" or sources == sorted(sources)):
        values = tuple(old.values[source] for source in sources) if old.kind == "numbered" else old.values
        change = replace(change, new=replace(new, kind=old.kind, values=values))
    return restate(network, change)


def set_kind(network: Network, name: str, kind: Kind, values: Iterable[float] | None = None) -> Network:
    """Make a node labelled, boolean, numbered or interval.

    Without `values`, numbers follow from the old ones or from the states' names, or else count from 0.
    A node of other than two states becomes boolean with the states true and false.
    """
    old = network[name].variable
    if kind == old.kind:
        return network if values is None else set_values(network, name, values)
    if kind == "boolean" and len(old) != 2:
        return restate(network, matched_states(old, make_variable(name, None, kind, None)))
    if values is None:
        values = _default_values(old, kind)
    new = make_variable(name, None if kind in ("numbered", "interval") else old.states, kind, values)
    if len(new) != len(old):
        return restate(network, matched_states(old, new))
    return _in_place(network, _with_own_names(old, new))


def set_values(network: Network, name: str, values: Iterable[float]) -> Network:
    """Set the numbers of a numbered node, or the bounds of an interval node.

    With as many states as before, each keeps its rows. Otherwise numbers keep theirs by value, and
    intervals are recut in proportion to their overlap.
    """
    old = network[name].variable
    if not old.is_numeric:
        raise InvalidNetwork(f"Node {name!r} is {old.kind}. Make it numbered or interval to give it numbers.")
    new = make_variable(name, None, old.kind, values)
    if len(new) == len(old):
        return _in_place(network, _with_own_names(old, new))
    known = dict(zip(_spans(old), old.states, strict=True))
    new = replace(new, states=tuple(map(known.get, _spans(new), new.states)))
    if old.kind == "interval":
        return restate(network, StateChange.from_bounds(old, new))
    return restate(network, StateChange.from_sources(old, new, list(map(old.index_of_number, new.values))))


def _in_place(network: Network, new: Variable) -> Network:
    return restate(network, StateChange.from_sources(network[new.name].variable, new, range(len(new))))


def _keep(network: Network, old: Variable, sources: Sequence[int]) -> Network:
    kind: Kind = "labelled" if old.kind == "boolean" and len(sources) != 2 else old.kind
    values = tuple(old.values[source] for source in sources) if old.values else ()
    new = Variable(old.name, tuple(old.states[source] for source in sources), kind, values)
    return restate(network, StateChange.from_sources(old, new, sources))


def _spans(variable: Variable) -> list[tuple[float, ...]]:
    return list(pairwise(variable.values) if variable.kind == "interval" else zip(variable.values))


def _with_own_names(old: Variable, new: Variable) -> Variable:
    """`new` with the names that someone chose for the old states. Names that only spelled numbers go."""
    if not new.is_numeric:
        return new
    automatic = {interval_label(*span) for span in _spans(old)} if old.kind == "interval" else set()
    states = tuple(
        generated if state in automatic or _spelled(old.name, [state]) else state
        for state, generated in zip(old.states, new.states, strict=True)
    )
    return replace(new, states=states) if len(set(states)) == len(states) else new


def _spelled(name: str, states: Sequence[str]) -> tuple[float, ...]:
    """The numbers that states' names spell, or nothing unless all do."""
    return make_variable(name, states, None, None).values


def _default_values(old: Variable, kind: Kind) -> Sequence[float]:
    points = tuple(old.points) if old.is_numeric else _spelled(old.name, old.states)
    if kind == "numbered":
        return points or range(len(old))
    if kind != "interval":
        return ()
    if len(points) < 2 or list(points) != sorted(points):
        return range(len(old) + 1)
    inner = [(low + high) / 2 for low, high in pairwise(points)]
    first = 2 * points[0] - inner[0]
    return [
        max(first, 0) if points[0] >= 0 else first,
        *inner,
        2 * points[-1] - inner[-1],
    ]  # no negative amounts


def _next_bound(old: Variable, at: int) -> float:
    bounds = old.finite_bounds.tolist()
    if 0 < at < len(old):
        return float(old.points[at])
    end, inner = (0, 1) if at == 0 else (-1, -2)
    return float(bounds[end] if math.isinf(old.values[end]) else 2 * bounds[end] - bounds[inner])


def _add_interval(network: Network, old: Variable, state: str | None, bound: float) -> Network:
    if bound in old.values:
        raise InvalidNetwork(f"Node {old.name!r} already has a bound at {number_label(bound)}.")
    bounds = sorted([*old.values, bound])
    network = set_values(network, old.name, bounds)
    added = network[old.name].states[min(bounds.index(bound), len(old))]
    return network if state is None else rename_state(network, old.name, added, state)


def _position(variable: Variable, index: int, last: int) -> int:
    if not 0 <= index <= last:
        raise InvalidNetwork(f"A state of {variable.name!r} can go at positions 0 to {last}, not {index}.")
    return index
