"""Findings as the cells of a spreadsheet: a row for each node, and a column for each time step."""

import csv
import io
from collections.abc import Sequence

from bayesloom.editing.evidence import set_findings
from bayesloom.editing.grid_text import InvalidGrid, is_number
from bayesloom.errors import BayesloomError
from bayesloom.model.findings import Finding, describe_finding
from bayesloom.model.network import Network
from bayesloom.model.node import Node
from bayesloom.model.steps import at_step
from bayesloom.model.variable import Variable
from bayesloom.report.numbers import counted
from bayesloom_app.widgets.numbers import read_finite


def copied_findings(network: Network, nodes: Sequence[Node], steps: range) -> str:
    text = io.StringIO()
    for node in nodes:
        found = (network.findings.get(at_step(node.name, step)) for step in steps)
        cells = [describe_finding(node.variable, finding) if finding else "" for finding in found]
        csv.writer(text, "excel-tab", lineterminator="\n").writerow(cells)
    return text.getvalue()


def with_pasted_findings(network: Network, text: str, nodes: Sequence[Node], steps: range) -> Network:
    """States or numbers from the first of `nodes` and `steps` on. An empty cell retracts.

    One cell fills all of `steps`, and a single column runs along time as a row does.
    """
    try:
        lines = [cells or [""] for cells in csv.reader(io.StringIO(text, newline=None), "excel-tab")]
    except csv.Error as error:
        raise InvalidGrid(f"The text is no block of cells: {error}.") from None
    if not lines:
        raise InvalidGrid("There is no text to paste. Copy some states from a spreadsheet first.")
    if max(map(len, lines)) == 1:
        lines = [[cell for [cell] in lines] * (len(steps) if len(lines) == 1 else 1)]
    needed = steps.start + max(map(len, lines))
    if needed > (network.horizon or 0):
        raise InvalidGrid(f"These findings need a horizon of {needed:,} steps. Lengthen it first.")
    if len(lines) > len(nodes):
        raise InvalidGrid(
            f"The block has {counted(len(lines), 'row')}, with room for {len(nodes):,} from here down. "
            "Rows are nodes, and columns are steps."
        )
    findings: dict[str, Finding] = dict(network.findings)
    for node, cells in zip(nodes, lines, strict=False):
        for step, cell in enumerate(cells, steps.start):
            findings.pop(name := at_step(node.name, step), None)
            try:
                if cell.strip():
                    findings[name] = node.states[_state(node.variable, cell)]
            except BayesloomError as error:
                raise InvalidGrid(f"Nothing was pasted. Step {step:,}: {error}") from None
    return set_findings(network, findings)


def _state(variable: Variable, cell: str) -> int:
    numeric = variable.is_numeric and cell not in variable.states and "," in cell and is_number(cell)
    return variable.index(read_finite(cell) if numeric else cell)
