"""What does the network believe, given the findings?"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from bayesloom.analysis.context import (
    Model,
    chosen_names,
    engine_for,
    evidence_section,
    findings_json,
    sampling_json,
    sampling_notices,
)
from bayesloom.errors import listing
from bayesloom.inference.beliefs import Beliefs
from bayesloom.model.findings import GivenFindings
from bayesloom.progress import Progress, quiet
from bayesloom.report.picture import network_picture
from bayesloom.report.result import Result
from bayesloom.report.value import Cell, Column, Paragraph, Report, Section, Table


@dataclass(frozen=True)
class Posteriors(Result):
    beliefs: Beliefs
    names: tuple[str, ...]

    @property
    def moments(self) -> dict[str, tuple[float, float]]:
        """Mean and standard deviation of each numeric node."""
        variables = (self.beliefs.network[name].variable for name in self.names)
        return {each.name: each.moments(self.beliefs[each.name]) for each in variables if each.has_mean}

    def report(self) -> Report:
        beliefs, network = self.beliefs, self.beliefs.network
        columns = [
            Column("Node"),
            Column("State"),
            Column("Belief", "probability", "The probability given the findings."),
        ]
        if not beliefs.exact:
            columns.append(Column("Standard error", "probability"))
        hypotheses = [(name, state) for name in self.names for state in network[name].states]
        rows: list[tuple[Cell, ...]] = [
            (network[name].label, *cells)[: len(columns)]
            for name in self.names
            for cells in zip(
                network[name].states, beliefs[name].tolist(), beliefs.error(name).tolist(), strict=True
            )
        ]
        table = Table(tuple(columns), rows, hypotheses=hypotheses, grouped=True)
        sections = [evidence_section(beliefs), Section("Beliefs", (table,))]
        if moments := self.moments:
            heads = (
                Column("Node"),
                Column("Mean", "number"),
                Column("Standard deviation", "number"),
                Column("Unit"),
            )
            figures = [(network[name].label, *pair, network[name].unit) for name, pair in moments.items()]
            rough = [
                network[name].label
                for name in moments
                if network[name].variable.has_rough_mean(beliefs[name])
            ]
            doubt = Paragraph(
                f"Rough for {listing(rough)}: an open interval is taken to be as wide as its neighbour.",
                "bad",
            )
            sections.append(Section("Numeric nodes", (Table(heads, figures), *[doubt] * bool(rough))))
        picture = network_picture(network, beliefs.findings)
        return Report("Beliefs", network.name, tuple(sections), table, sampling_notices(beliefs), picture)

    def to_dict(self) -> dict[str, Any]:
        beliefs, network = self.beliefs, self.beliefs.network
        return {
            "network": network.name,
            "findings": findings_json(beliefs.findings),
            "log2_probability": beliefs.log2_probability,
            "log_loss": 0.0 - beliefs.log2_probability,
            **sampling_json(beliefs),
            "beliefs": {
                name: dict(zip(network[name].states, beliefs[name].tolist(), strict=True))
                for name in self.names
            },
            "moments": {name: {"mean": mean, "sd": sd} for name, (mean, sd) in self.moments.items()},
        }


def posteriors(
    network: Model,
    findings: GivenFindings | None = None,
    nodes: Iterable[str] | None = None,
    *,
    progress: Progress = quiet,
) -> Posteriors:
    """Beliefs as a result that prints and exports."""
    engine = engine_for(network, findings, progress)
    names = tuple(chosen_names(engine.network, nodes))
    return Posteriors(engine.query(findings, progress), names)
