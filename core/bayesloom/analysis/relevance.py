"""Which nodes can bear on which, judging by the arcs alone?

A hard finding blocks its node. A softer one acts as an observed child: it opens colliders and blocks
nothing. An intervention blocks its node and cuts the arcs into it.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from bayesloom.analysis.context import (
    Model,
    chosen_names,
    engine_for,
    findings_block,
    findings_json,
    network_of,
)
from bayesloom.errors import BayesloomError, listing
from bayesloom.model.findings import Do, Findings, GivenFindings, is_settled
from bayesloom.model.network import Arc, Network
from bayesloom.model.walks import bayes_ball
from bayesloom.progress import quiet
from bayesloom.report.numbers import counted
from bayesloom.report.picture import network_picture
from bayesloom.report.result import Result
from bayesloom.report.value import Column, Paragraph, Report, Role, Section, Table


def reachable(network: Network, findings: Findings, sources: Iterable[str]) -> set[str]:
    """The unblocked nodes that are d-connected to the sources, by Shachter's Bayes ball."""
    blocked = {name for name, finding in findings.items() if is_settled(finding)}

    def parents(name: str) -> tuple[str, ...]:
        return () if isinstance(findings.get(name), Do) else network[name].parents

    return bayes_ball(sources, parents, network.children, blocked, findings) - blocked


def active_arcs(network: Network, findings: Findings, target: str) -> set[Arc]:
    """The arcs along which the findings reach the target.

    Tables are joined to their unobserved members, over the ancestors of the target and the findings. A link
    lies on a path from the target to a finding if it shares a cycle with an added link between the two.
    """
    import networkx as nx

    def place(name: str) -> object:
        return ... if is_settled(findings.get(name)) else name

    graph, waiting = nx.Graph(), list(dict.fromkeys([target, *findings]))
    seen = set(waiting)
    for name in waiting:
        if isinstance(findings.get(name), Do):
            continue
        graph.add_edge((name,), place(name))
        if name in findings and place(name) == name:
            nx.add_path(graph, [name, (name, None, None), ...])
        for parent in network[name].parents:
            nx.add_path(graph, [(name,), (parent, name), place(parent)])
            if parent not in seen:
                seen.add(parent)
                waiting.append(parent)
    nx.add_path(graph, [target, (), ...])
    cycle = max((part for part in nx.biconnected_components(graph) if () in part), key=len)
    return {arc for arc in network.arcs if arc in cycle}


@dataclass(frozen=True)
class DSeparation(Result):
    """Every node but the sources is connected, separated, or itself observed or set."""

    network: Network
    findings: Findings
    sources: tuple[str, ...]
    connected: tuple[str, ...]
    separated: tuple[str, ...]

    def report(self) -> Report:
        network = self.network
        rows = [(network[name].label, "connected") for name in self.connected]
        rows += [(network[name].label, "separated") for name in self.separated]
        roles: dict[int, Role] = dict.fromkeys(range(len(self.connected), len(rows)), "quiet")
        meaning = "A separated node is independent of the chosen ones, whatever the tables hold."
        table = Table(
            (Column("Node", shows_role=True), Column("Relation", "text", meaning, True)), rows, roles
        )
        summary = Paragraph(
            f"From {listing(network[name].label for name in self.sources)}, given the findings: "
            f"{counted(len(self.connected), 'node')} connected, and {len(self.separated):,} separated."
        )
        sections = (
            Section("Analysis context", (findings_block(network, self.findings),)),
            Section("Nodes", (summary, table)),
        )
        return Report(
            "D-Separation", network.name, sections, table, (), network_picture(network, self.findings)
        )

    def to_dict(self) -> dict[str, Any]:
        lists = {part: list(getattr(self, part)) for part in ("sources", "connected", "separated")}
        return {"network": self.network.name, "findings": findings_json(self.findings), **lists}


def d_separation(network: Model, findings: GivenFindings | None, nodes: Iterable[str]) -> DSeparation:
    """Which nodes are d-separated from these. A chosen node's own finding is set aside."""
    model = network_of(network)
    if not model.is_plain:  # else the arcs are enough, and nothing need be compiled
        model = engine_for(network, findings, quiet).network
    sources = tuple(chosen_names(model, nodes))
    if not sources:
        raise BayesloomError("Choose at least one node to measure d-separation from.")
    checked = model.checked(findings or {}).without(sources)
    found = reachable(model, checked, sources)
    others = [name for name in model.names if name not in sources and not is_settled(checked.get(name))]
    connected = tuple(name for name in others if name in found)
    return DSeparation(
        model, checked, sources, connected, tuple(name for name in others if name not in found)
    )
