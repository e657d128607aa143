"""What do I hand over? The whole model and some analyses of it, as one report."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice, product
from typing import Any

from bayesloom.analysis.context import Model, compiled, findings_json, sampling_notices
from bayesloom.analysis.inquiry import finding_text
from bayesloom.analysis.node_facts import PLAIN, definition_text, own_numbers
from bayesloom.errors import listing
from bayesloom.inference.beliefs import Beliefs
from bayesloom.model.definitions.base import entry_count
from bayesloom.model.definitions.noisy import NoisyMax
from bayesloom.model.network import Network
from bayesloom.model.node import Node
from bayesloom.progress import Progress, quiet
from bayesloom.report.numbers import counted, percent
from bayesloom.report.picture import network_picture
from bayesloom.report.result import Result
from bayesloom.report.value import Block, Cell, Column, Fact, Facts, Paragraph, Report, Section, Table

MOST_ROWS = 256
MOST_ANALYSIS_ROWS = 100


@dataclass(frozen=True)
class Dossier(Result):
    network: Network
    prior: Beliefs = field(repr=False)
    analyses: tuple[Result, ...]

    def report(self) -> Report:
        network = self.network
        entries = sum(entry_count(node.variable, node.parent_variables) for node in network)
        facts = [
            Fact("Nodes", len(network), "count"),
            Fact("Arcs", len(network.arcs) + len(network.temporal_arcs), "count"),
        ]
        facts.append(Fact("Table entries", min(entries, 10**300), "number"))
        if network.horizon:
            facts.append(Fact("Time steps", network.horizon, "count"))
        if outlook := self.prior.outlook:
            facts.append(Fact("Expected utility", outlook.expected_utility, "number", "With no findings."))
        if network.target:
            facts.append(Fact("Target", network[network.target].label))
        picture = network_picture(network, None, network.target)
        overview: list[Block] = [
            *[Paragraph(network.description)] * bool(network.description),
            Facts(tuple(facts)),
            *map(Paragraph, self._basis),
        ]
        if len(network) and not picture:
            overview.append(
                Paragraph("The network is too large for a picture that a page could show.", "quiet")
            )
        rows = [
            (node.label, ", ".join(network[name].label for name in node.parents), self._prior_text(node))
            for node in network
        ]
        table = Table((Column("Node"), Column("Parents"), Column("Beliefs with no findings")), rows)
        parts = [analysis.report() for analysis in self.analyses]
        order = [*["the scenarios"] * bool(network.scenarios), *(part.title for part in parts)]
        if order:
            overview.append(
                Paragraph(f"What follows: {'; '.join(order)}; and every node with its table.", "quiet")
            )
        sections = [Section("Overview", tuple(overview))]
        if network.scenarios:
            said = [
                (name, "; ".join(finding_text(network, *item) for item in findings.items()) or "no findings")
                for name, findings in network.scenarios.items()
            ]
            sections.append(Section("Scenarios", (Table((Column("Scenario"), Column("Findings")), said),)))
        notices, context = list(sampling_notices(self.prior)), None
        for part in parts:
            notices += (type(notice)(f"{part.title}: {notice}") for notice in part.notices)
            for section in part.sections:
                if section.title == "Analysis context":  # said again only where it changes
                    if section == context:
                        continue
                    context = section
                title = part.title if section.title == part.title else f"{part.title}: {section.title}"
                sections.append(
                    Section(title, tuple(b for block in section.blocks for b in _abridged(block)))
                )
        sections.append(Section("Nodes", (table,)))
        sections += [Section(f"Node: {node.label}", tuple(_node_blocks(network, node))) for node in network]
        return Report("Model Dossier", network.name, tuple(sections), table, tuple(notices), picture)

    @property
    def _basis(self) -> list[str]:
        """What the beliefs and analyses are worked out on, where that is not the network as drawn."""
        network, said = self.network, []
        if any(node.role == "decision" for node in network):
            said.append(
                "Tables and utilities are listed as they were written. Beliefs and analyses take each open "
                "decision to follow its best policy."
            )
        if network.horizon:
            said.append(
                f"Beliefs and analyses are those of the network unrolled over "
                f"{counted(network.horizon, 'time step')}. The list of nodes gives the beliefs at the last."
            )
        return said

    def _prior_text(self, node: Node) -> str:
        pairs = zip(node.states, self._prior(node), strict=False)
        return (
            ", ".join(f"{state} {percent(belief)}" for state, belief in pairs)
            if node.role == "chance"
            else f"({node.role})"
        )

    def _prior(self, node: Node) -> list[float]:
        return self.prior[self.network.instances(node.name)[-1]].tolist() if node.role == "chance" else []

    def to_dict(self) -> dict[str, Any]:
        network = self.network
        nodes = {
            node.name: {
                "title": node.title,
                "description": node.description,
                "states": list(node.states),
                "parents": list(node.parents),
                "table": None if (numbers := own_numbers(node)) is None else numbers.tolist(),
                "experience": None if node.experience is None else node.experience.tolist(),
                "prior": self._prior(node),
            }
            for node in network
        }
        return {
            "network": network.name,
            "description": network.description,
            "exact": self.prior.exact,
            "basis": self._basis,
            "expected_utility": self.prior.outlook and self.prior.outlook.expected_utility,
            "nodes": nodes,
            "scenarios": {name: findings_json(findings) for name, findings in network.scenarios.items()},
            "analyses": [analysis.to_dict() for analysis in self.analyses],
        }


def dossier(network: Model, analyses: Iterable[Result] = (), *, progress: Progress = quiet) -> Dossier:
    """The picture, the scenarios, these results, and then every node with its table and experience."""
    engine = compiled(network, progress)
    return Dossier(engine.network, engine.query({}, progress), tuple(analyses))


def _abridged(block: Block) -> Iterator[Block]:
    if isinstance(block, Table) and len(block.rows) > MOST_ANALYSIS_ROWS:
        rows, hypotheses = block.rows[:MOST_ANALYSIS_ROWS], block.hypotheses[:MOST_ANALYSIS_ROWS]
        yield replace(block, rows=rows, hypotheses=hypotheses)
        yield Paragraph(
            f"The first {len(rows)} of {len(block.rows):,} rows. Its own report has the rest.", "quiet"
        )
    else:
        yield block


def _node_blocks(network: Network, node: Node) -> Iterator[Block]:
    if node.description:
        yield Paragraph(node.description)
    notes = [f"Named {node.name}."] * (node.label != node.name) + [f"In {node.unit}."] * bool(node.unit)
    if notes:
        yield Paragraph(" ".join(notes), "quiet")
    for step, table in node.tables:
        if node.first:
            yield Paragraph(f"From step {step}:")
        yield from _table_blocks(network, table)


def _gate_table(network: Network, node: Node, gate: NoisyMax) -> Table:
    rows: list[tuple[Cell, ...]] = [("Leak", "", *gate.leak)]
    for parent, effect in zip(node.parent_variables, gate.effects, strict=True):
        rows += [
            (network[parent.name].label, state, *row)
            for state, row in zip(parent.states, effect, strict=True)
        ]
    effects = (Column(state, "probability") for state in node.states)
    return Table((Column("Cause"), Column("In state"), *effects), rows, grouped=True)


def _table_blocks(network: Network, node: Node) -> Iterator[Block]:
    if node.role == "decision":
        known = f", made knowing {listing((network[name].label for name in node.parents), 40)}" * bool(
            node.parents
        )
        yield Paragraph(f"It is a decision between {listing(node.states, 40)}{known}.", "quiet")
    elif (definition := definition_text(node)) != PLAIN:
        yield Paragraph(f"It is {definition}.", "quiet")
    if isinstance(node.definition, NoisyMax):
        yield _gate_table(network, node, node.definition)
    if (numbers := own_numbers(node)) is None:
        if node.role == "chance":
            yield Paragraph("Its full table is too large to list.", "quiet")
        return
    rows = numbers.reshape(-1, len(node.states))
    if len(rows) > MOST_ROWS:
        yield Paragraph(f"The first {MOST_ROWS} of {counted(len(rows), 'row')} are listed.", "quiet")
    columns = [Column(network[parent].label) for parent in node.parents]
    columns += (
        [Column(state, "probability") for state in node.states]
        if node.role == "chance"
        else [Column("Utility", "number")]
    )
    given = islice(product(*(parent.states for parent in node.parent_variables)), MOST_ROWS)
    cells: list[list[Cell]] = [[*states, *row.tolist()] for states, row in zip(given, rows, strict=False)]
    extras: list[tuple[Column, Any]] = [
        (Column("Experience", "number"), node.experience),
        (Column("Cases learned", "number"), None if node.counts is None else node.counts.sum(axis=-1)),
        (Column("Frozen"), None if node.frozen is None else node.frozen.astype(int).choose(["no", "yes"])),
    ]
    for column, values in extras:
        if values is not None:
            columns.append(column)
            for row, value in zip(cells, values.ravel()[:MOST_ROWS].tolist(), strict=True):
                row.append(value)
    yield Table(tuple(columns), list(map(tuple, cells)))
