"""How do the beliefs differ between named sets of findings?"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from bayesloom.analysis.context import Model, chosen_names, compiled, findings_json, sampling_notices
from bayesloom.analysis.posteriors import Posteriors
from bayesloom.editing.evidence import recall_scenario
from bayesloom.errors import ImpossibleEvidence, InvalidFinding, listing
from bayesloom.inference.beliefs import Beliefs
from bayesloom.inference.decisions.induction import PrematureFinding
from bayesloom.model.findings import Findings, GivenFindings, describe_finding
from bayesloom.model.network import Network
from bayesloom.progress import Progress, quiet
from bayesloom.report.result import Result
from bayesloom.report.value import Cell, Column, Paragraph, Report, Section, Table


@dataclass(frozen=True)
class ScenarioComparison(Result):
    """`beliefs` holds the scenarios that are possible, and `refusals` says why the others are not."""

    network: Network
    names: tuple[str, ...]
    scenarios: Mapping[str, Findings]
    prior: Beliefs
    beliefs: Mapping[str, Beliefs]
    refusals: Mapping[str, str]

    def report(self) -> Report:
        network, table = self.network, self._belief_table()
        findings = [
            (scenario, network[name].label, describe_finding(network[name].variable, finding))
            for scenario, entered in self.scenarios.items()
            for name, finding in entered.items()
        ]
        chances: list[tuple[Cell, ...]] = [
            (name, each.log2_probability, 0.0 - each.log2_probability, *_worth(each))
            for name, each in self.beliefs.items()
        ]
        chance_columns = (
            Column("Scenario"),
            Column("P(E)", "log2 probability", "The probability of the scenario's findings together."),
            Column("Log-loss", "bits", "How surprising they are, in bits: −log2 P(E)."),
            *[Column("Expected utility", "number", "With each open decision made in the best way.")]
            * len(_worth(self.prior)),
        )
        sections = (
            *self._target_section(),
            Section(
                "Scenarios",
                (
                    Table(chance_columns, chances),
                    *(Paragraph(f"{name}: {why}", "bad") for name, why in self.refusals.items()),
                ),
            ),
            Section(
                "Findings",
                (Table((Column("Scenario"), Column("Node"), Column("Finding")), findings, grouped=True),),
            ),
            Section("Beliefs", (table,)),
        )
        return Report(
            "Scenario Comparison",
            network.name,
            sections,
            table,
            (*sampling_notices(self.prior, *self.beliefs.values()), *self._left_out),
        )

    @property
    def _left_out(self) -> list[str]:
        saved = self.network.scenarios
        others = [name for name in saved if name not in self.scenarios]
        chosen_from_saved = all(saved.get(name) == findings for name, findings in self.scenarios.items())
        return [f"Not in this comparison: {listing(others)}."] if others and chosen_from_saved else []

    def _target_section(self) -> list[Section]:
        if self.network.target is None:
            return []
        name = self.network.instances(self.network.target)[-1]
        node = self.network[name]
        columns = (Column("Scenario"), *(Column(state, "percent") for state in node.states))
        rows = [
            (title, *each[name].tolist())
            for title, each in (("No findings", self.prior), *self.beliefs.items())
        ]
        return [Section(f"The target: {node.label}", (Table(columns, rows),))]

    def _belief_table(self) -> Table:
        # The quotation marks keep a scenario called "Node" or "Range" apart from the fixed columns.
        columns = (
            Column("Node"),
            Column("State"),
            Column("No findings", "probability"),
            *(Column(f"“{name}”", "probability") for name in self.beliefs),
            Column("Range", "probability", "The highest belief in any scenario minus the lowest."),
        )
        rows: list[tuple[Cell, ...]] = []
        for name in self.names:
            node = self.network[name]
            by_state = zip(
                node.states,
                *(each[name].tolist() for each in (self.prior, *self.beliefs.values())),
                strict=True,
            )
            rows += [
                (
                    node.label,
                    state,
                    prior,
                    *shares,
                    round(max(shares, default=0) - min(shares, default=0), 14),
                )
                for state, prior, *shares in by_state
            ]
        return Table(columns, rows, grouped=True)

    def to_dict(self) -> dict[str, Any]:
        scenarios = {
            name: Posteriors(self.beliefs[name], self.names).to_dict()
            if name in self.beliefs
            else {"findings": findings_json(findings), "impossible": self.refusals[name]}
            for name, findings in self.scenarios.items()
        }
        return {"network": self.network.name, "scenarios": scenarios}


def _worth(beliefs: Beliefs) -> list[float]:
    return [beliefs.outlook.expected_utility] if beliefs.outlook else []


def compare_scenarios(
    network: Model,
    scenarios: Mapping[str, GivenFindings] | Iterable[str] | None = None,
    nodes: Iterable[str] | None = None,
    *,
    progress: Progress = quiet,
) -> ScenarioComparison:
    """Beliefs under scenarios given as findings by name, or as names of saved ones. None is all saved."""
    engine = compiled(network, progress)
    model = engine.network
    if isinstance(scenarios, Mapping):
        chosen = {name: model.checked(findings) for name, findings in scenarios.items()}
    else:
        saved = (
            [scenarios]
            if isinstance(scenarios, str)
            else list(model.scenarios if scenarios is None else scenarios)
        )
        if not all(isinstance(name, str) for name in saved):
            raise InvalidFinding("Scenarios need names, as in {'Wet day': {'Rain': 'yes'}}.")
        chosen = {name: recall_scenario(model, name).findings for name in saved}
    if not chosen:
        raise InvalidFinding("There are no scenarios to compare. Save some sets of findings first.")
    prior = engine.query({}, progress)
    names = tuple(chosen_names(prior.network, nodes))
    beliefs, refusals = {}, {}
    for number, (name, findings) in enumerate(chosen.items()):
        progress("Comparing scenarios", number / len(chosen))
        try:
            beliefs[name] = engine.query(findings, progress)
        except (ImpossibleEvidence, PrematureFinding) as error:
            refusals[name] = str(error)
    return ScenarioComparison(model, names, chosen, prior, beliefs, refusals)
