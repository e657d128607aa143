"""The sensitivity result in words, tables and a tornado chart."""

from typing import TYPE_CHECKING

import numpy as np

from bayesloom.analysis.inquiry import context_section
from bayesloom.errors import listing
from bayesloom.model.network import Network
from bayesloom.report.charts import BarChart, Bars
from bayesloom.report.numbers import number_text
from bayesloom.report.value import Block, Caution, Column, Fact, Facts, Paragraph, Report, Section, Table

if TYPE_CHECKING:
    from bayesloom.analysis.sensitivity import Entry, Sensitivity

MOST_LISTED = 500
_CHARTED = 10


def sensitivity_report(result: "Sensitivity") -> Report:
    network, entries = result.beliefs.network, result.entries(MOST_LISTED)
    asked, spread = str(result.hypothesis), f"{result.spread * 100:g}%"
    columns = (
        Column("Entry"),
        Column("Value", "probability"),
        Column("Derivative", "decimal", f"The change in {asked} per unit of change in the entry."),
        Column("Lowered", "probability", f"{asked} with the entry {spread} lower."),
        Column("Raised", "probability", f"{asked} with the entry {spread} higher."),
    )
    table = Table(columns, [(_text(network, entry), *entry[4:]) for entry in entries])
    method = (
        f"Each entry moves by {spread} of its distance from the nearer of 0 and 1, and the rest of its row "
        "follows in proportion. A row of two states is listed once."
    )
    if result.entry_count > len(entries):
        method += f" These are the first {len(entries):,} of {result.entry_count:,}; the JSON has them all."
    summary: list[Block] = [Facts((Fact(asked, result.probability, "probability", "Given the findings."),))]
    if shown := [entry for entry in entries[:_CHARTED] if entry.low != entry.high]:
        start = [result.probability] * len(shown)
        lowered, raised = [entry.low for entry in shown], [entry.high for entry in shown]
        summary.append(
            BarChart(
                caption=f"The entries that move {asked} most.",
                x_label=asked,
                labels=[_brief(network, entry) for entry in shown],
                series=[Bars("Entry raised", raised, start), Bars("Entry lowered", lowered, start)],
                reference=result.probability,
                overlaid=True,
            )
        )
    elif not entries:
        summary.append(Paragraph("No entry of these tables bears on it."))
    sections = [Section("Sensitivity", tuple(summary))]
    if result.wanted is not None:
        sections.insert(0, Section(f"Reaching {asked} = {result.wanted:g}", _changes(result, result.wanted)))
    if nodes := [(network[name].label, swing) for name, swing in result.influence.items() if swing]:
        swing = Column("Widest swing", "decimal", f"The most that one of its entries moves {asked}.")
        sections.append(Section("Nodes by influence", (Table((Column("Node"), swing), nodes),)))
    sections += [
        Section("Table entries", (Paragraph(method, "quiet"), table)),
        context_section(result.beliefs),
    ]
    skipped = [network[name].label for name in result.names if name not in result.derivatives]
    notices = (Caution(f"Left out, as too large to write as full tables: {listing(skipped)}."),) * bool(
        skipped
    )
    return Report("Sensitivity", network.name, tuple(sections), table, notices)


def _changes(result: "Sensitivity", wanted: float) -> tuple[Block, ...]:
    if abs(wanted - result.probability) < 1e-12:
        return (Paragraph("The belief is there already.", "good"),)
    network, changes = result.beliefs.network, result.changes(wanted)
    if not changes:
        return (Paragraph("No change to a single entry reaches it.", "bad"),)
    rows = [(_text(network, entry), entry.value, new, new - entry.value) for entry, new in changes]
    columns = (
        Column("Entry"),
        Column("From", "probability"),
        Column("To", "probability"),
        Column("By", "decimal"),
    )
    text, old, new, _ = rows[0]
    best = Paragraph(
        f"The smallest change takes {text} from {number_text(old)} to {number_text(new)}.", "good"
    )
    return best, Table(columns, rows)


def _brief(network: Network, entry: "Entry") -> str:
    """Where the whole would be cut short on a chart, the parents' states are what tells rows apart."""
    return text if len(text := _text(network, entry)) <= 38 else _text(network, entry, with_parents=False)


def _text(network: Network, entry: "Entry", with_parents: bool = True) -> str:
    node = network[entry.node]
    parents = node.parent_variables
    states = np.unravel_index(entry.row, tuple(map(len, parents))) if parents else ()
    given = ", ".join(
        f"{network[parent.name].label} = " * with_parents + parent.states[at]
        for parent, at in zip(parents, states, strict=True)
    )
    return f"{node.label} = {entry.state}" + (f" | {given}" if given else "")
