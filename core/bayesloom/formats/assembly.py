"""The one place where a reader's draft becomes a network.

It refuses the kinds of node that it cannot build, settles every variable, asks the reader for each table, and
restores what our own writer kept in `bayesloom_` properties.
"""

import math
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import unquote

from bayesloom.errors import BayesloomError, CycleError, FileError
from bayesloom.formats.draft import Draft
from bayesloom.formats.names import chosen_name
from bayesloom.formats.node_draft import Household, NodeDraft, Stored
from bayesloom.formats.own import OWN_PREFIX, decoded
from bayesloom.formats.tables import counted_numbers
from bayesloom.formats.utilities import remembered
from bayesloom.model.definitions.base import MAX_TABLE_ENTRIES, MAX_TABLE_PARENTS, Definition, table_shape
from bayesloom.model.definitions.decision import Decision
from bayesloom.model.definitions.plain import Unfilled
from bayesloom.model.definitions.utility import UTILITY_STATES, Utility
from bayesloom.model.findings import Finding, checked_finding
from bayesloom.model.layout import Layout, Note, Point
from bayesloom.model.network import Network
from bayesloom.model.node import Node
from bayesloom.model.steps import at_step


class Imported(NamedTuple):
    """A network, and a sentence for each thing in its file that could not be kept as it was."""

    network: Network
    notices: list[str]


def assembled(draft: Draft, define: Callable[[Household], Definition | None]) -> Imported:
    """`define` gives a node's table, or None if the file has none. It is also shown each decision."""
    draft.refuse_other_roles()
    if not draft.nodes:
        raise FileError("The file declares no node.", line=1)
    for node in draft.nodes.values():
        with draft.at(node.place):
            _settle(draft, node)
    households = [
        _household(draft, table) for node in draft.nodes.values() for table in (*node.first.values(), node)
    ]
    _check_size(draft, households)
    built: dict[NodeDraft, Node] = {}
    for number, household in enumerate(households):
        draft.progress("Reading", 0.5 + number / len(households) / 2)
        with draft.at(_table_place(household.node)):
            first = {until: built.pop(early) for until, early in household.node.first.items()}
            built[household.node] = _node(draft, household, define(household), first)
    own = decoded(draft.own)
    try:
        network = Network(
            built.values(),
            own.get("name", chosen_name(draft.name)),
            description=own.get("description", draft.description),
            layout=_layout(draft, own.get("origin")),
            findings=_findings(draft),
            target=draft.target and draft.nodes[draft.target].variable.name,
            costs={node.variable.name: node.cost for node in draft.nodes.values() if node.cost is not None},
            scenarios={name: _scenario(draft, name) for name in draft.scenarios},
            horizon=draft.horizon,
        )
    except CycleError as error:
        node = next(node for node in draft.nodes.values() if node.variable.name == error.cycle[0])
        raise draft.fault(str(error), _table_place(node)) from None
    if draft.decisions_forget and not network.is_plain and not draft.horizon:
        _notice_memory(draft, network)
    return Imported(network, draft.notices)


def _settle(draft: Draft, node: NodeDraft) -> None:
    if node.role == "utility":
        node.states, node.labels, node.kind, node.values = list(UTILITY_STATES), [], None, []
    node.settle(draft.notice)
    for early in node.first.values():
        early.states, early.descending, early.variable = node.states, node.descending, node.variable


def _household(draft: Draft, node: NodeDraft) -> Household:
    parents = [draft.lookup(parent, _table_place(node)) for parent in node.parents]
    if node.lags:
        parents = [parent.earlier(lag) for parent, lag in zip(parents, node.lags, strict=True)]
    if node.role == "decision":  # without the arcs that our writer added
        added = set(map(unquote, decoded(node.own).get("remembers", "").split()))
        parents, node.compact = [parent for parent in parents if parent.identifier not in added], True
    return Household(node, parents, draft.tables)


def _notice_memory(draft: Draft, network: Network) -> None:
    ours = {node.variable.name for node in draft.nodes.values() if f"{OWN_PREFIX}remembers" in node.own}
    for name in remembered(network):
        if name not in ours:
            draft.notice(
                "Here the decisions {} also know every earlier decision and what it knew. A tool that "
                "goes only by the arcs may find a lower expected utility.",
                name,
            )


def _check_size(draft: Draft, households: list[Household]) -> None:
    """A few lines can declare any number of large tables, so they are sized before one is made."""
    room = MAX_TABLE_ENTRIES + draft.size
    for household in households:
        entries = 0 if household.node.compact else math.prod(household.shape)
        room -= entries
        if (
            room < 0
            or entries > MAX_TABLE_ENTRIES
            or (entries and len(household.parents) > MAX_TABLE_PARENTS)
        ):
            with draft.at(_table_place(household.node)):
                table_shape(household.node.variable, household.parent_variables)
                raise FileError(f"Its tables imply more than the limit of {MAX_TABLE_ENTRIES:,} entries.")


def _node(draft: Draft, household: Household, definition: Definition | None, first: dict[int, Node]) -> Node:
    node, variable = household.node, household.node.variable
    if node.role == "decision":
        definition = Decision()
    elif definition is None and node.role == "utility":
        draft.notice("No utilities are stored for {}, so they are 0.", node.identifier)
        definition = Utility()
    elif definition is None:
        draft.notice("No table is stored for {}, so all states are equally likely.", node.identifier)
    own = decoded(node.own)
    if "expression" in own and isinstance(definition, Stored):
        definition = _own_expression(draft, household, own["expression"], definition)
    built = Node(
        variable.name,
        variable.states,
        [parent.variable.name for parent in household.parents],
        definition or Unfilled(),
        experience=node.experience,
        frozen=node.frozen,
        kind=variable.kind,
        values=variable.values,
        title=own.get("title", "" if node.title in (variable.name, node.identifier) else node.title),
        unit=own.get("unit", node.unit),
        description=own.get("description", node.description),
        static=node.static,
        first=first,
    )
    node.variable = built.variable  # the same object, so that the network finds its nodes bound already
    return built.bound(tuple(household.parent_variables))


def _own_expression(draft: Draft, household: Household, text: str, stored: Stored) -> Definition:
    try:
        if household.distance(expression := household.fitted(text), stored) < 1e-6:
            return expression
    except BayesloomError:
        pass
    draft.notice(
        "The table of {} was changed elsewhere, so it replaces the expression.", household.node.identifier
    )
    return stored


def _changes(draft: Draft, node: NodeDraft) -> bool:
    return draft.horizon is not None and not node.static


def _findings(draft: Draft) -> dict[str, Finding]:
    findings = {}
    for node in draft.nodes.values():
        own, name = decoded(node.own), node.variable.name
        seen: dict[str, Finding] = {}
        if finding := node.finding or own.get("observed"):
            seen[at_step(name, 0) if _changes(draft, node) else name] = finding
        for step, _, state in (pair.partition(":") for pair in own.get("timeline", "").split()):
            if _changes(draft, node) and (at := draft.steps(step, "a step", node.place, 0)) < (
                draft.horizon or 0
            ):
                seen[at_step(name, at)] = unquote(state)
            else:
                draft.drop("findings past the last step", node.identifier)
        for key, finding in seen.items():
            with draft.at(node.place):
                given = node.state(finding) if isinstance(finding, str) else finding
                findings[key] = checked_finding(node.variable, given)
    return findings


def _scenario(draft: Draft, name: str) -> dict[str, str]:
    findings = {}
    for (identifier, step), state in draft.scenarios[name].items():
        node = draft.nodes.get(identifier)
        if not node or state not in node.positions:
            draft.drop("findings on unknown nodes or states", f"the case {name!r}")
        elif not _changes(draft, node):
            findings[node.variable.name] = node.state(state)
        elif step is not None and step < (draft.horizon or 0):
            findings[at_step(node.variable.name, step)] = node.state(state)
        else:
            draft.drop("findings outside the time steps", f"the case {name!r}")
    return findings


def _layout(draft: Draft, origin: str | None) -> Layout:
    nodes = draft.nodes.values()
    written = {node.variable.name: node.position for node in nodes if node.position}
    if len(written) > 1 and len(set(written.values())) == 1:
        written = {}  # placeholders, from a tool that does not draw
    top = max((y for _, y in written.values()), default=0) if draft.y_points_up else 0
    left, top = counted_numbers(origin, 2, "the origin").tolist() if origin else (0, top)

    def ours(point: Point) -> Point:
        return point[0] - left, top - point[1] if draft.y_points_up else point[1] - top

    return Layout(
        {name: ours(point) for name, point in written.items()},
        {node.variable.name: node.colour for node in nodes if node.colour},
        frozenset(node.variable.name for node in nodes if node.bars or f"{OWN_PREFIX}bars" in node.own),
        notes=tuple(Note(note.text, ours(note.position)) for note in draft.notes),
    )


def _table_place(node: NodeDraft) -> int:
    return node.place if node.table_place is None else node.table_place
