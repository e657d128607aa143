"""What if we act?

Seeing a driver in some state also tells about its causes, and setting it does not. Where the two give the
target different beliefs, the observed association is confounded.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from bayesloom.analysis.context import Model, engine_for, sampling_notices
from bayesloom.analysis.inquiry import Hypothesis, context_json, context_section, require_open
from bayesloom.errors import BayesloomError, ImpossibleEvidence
from bayesloom.inference.beliefs import Beliefs
from bayesloom.model.findings import Do, Finding, GivenFindings
from bayesloom.model.values import Floats
from bayesloom.progress import Progress, quiet
from bayesloom.report.charts import BarChart, Bars
from bayesloom.report.numbers import number_text
from bayesloom.report.result import Result
from bayesloom.report.value import Cell, Column, Fact, Facts, Paragraph, Report, Section, Table

_CHARTED = 20

Outcomes = Mapping[str, Floats | None]
"""The target's beliefs for each state of the driver, or None where the findings rule that out."""


@dataclass(frozen=True, eq=False)
class InterventionEffects(Result):
    driver: str
    hypothesis: Hypothesis
    observed: Outcomes
    intervened: Outcomes
    beliefs: Beliefs = field(repr=False)

    def report(self) -> Report:
        network, target, asked = self.beliefs.network, self.hypothesis.node, str(self.hypothesis)
        driver, now = network[self.driver].label, self.hypothesis.belief(self.beliefs)
        columns = (
            Column("Driver's state"),
            Column("Target's state"),
            Column("Observed", "probability", f"The belief if {driver} is seen in that state."),
            Column("Set", "probability", f"The belief if {driver} is put in that state."),
            Column("Difference", "decimal", "Observed minus set: the part that is not the driver's doing."),
        )
        rows: list[tuple[Cell, ...]] = []
        gaps = [0.0]
        for state, seen in self.observed.items():
            done = self.intervened[state]
            for at, outcome in enumerate(target.states):
                cells = ["impossible" if each is None else float(each[at]) for each in (seen, done)]
                gap = None if seen is None or done is None else round(float(seen[at] - done[at]), 13)
                gaps.append(abs(gap or 0))
                rows.append((state, outcome, *cells, "" if gap is None else gap))
        table = Table(columns, rows, grouped=True)
        verdict = Paragraph(
            f"Observing {driver} and setting it differ by up to {number_text(max(gaps))} in a belief."
            if max(gaps)
            else f"Observing {driver} and setting it have the same effect on {target.label}."
        )
        facts = Facts(
            (Fact(f"{asked} with {driver} unknown", now, "probability", "The other findings stay."),)
        )
        sections = [
            Section("Summary", (facts, verdict, self._chart())),
            Section(f"Effect on {target.label}", (table,)),
        ]
        if target.variable.has_mean:
            heads = Column("Driver's state"), Column("Observed", "number"), Column("Set", "number")
            means = [
                (state, self._mean(seen), self._mean(self.intervened[state]))
                for state, seen in self.observed.items()
            ]
            sections.append(Section(f"Mean of {target.label}", (Table(heads, means),)))
        sections.append(context_section(self.beliefs))
        return Report(
            "Observing and Intervening", network.name, tuple(sections), table, sampling_notices(self.beliefs)
        )

    def _mean(self, belief: Floats | None) -> Cell:
        return "impossible" if belief is None else self.hypothesis.node.variable.moments(belief)[0]

    def _chart(self) -> BarChart:
        states, driver = list(self.observed)[:_CHARTED], self.beliefs.network[self.driver].label

        def bars(name: str, outcomes: Outcomes) -> Bars:
            beliefs = (outcomes[state] for state in states)
            return Bars(
                name, [0.0 if each is None else float(each[self.hypothesis.index]) for each in beliefs]
            )

        return BarChart(
            caption=f"By the state of {driver}. The line is the belief while that is unknown.",
            x_label=str(self.hypothesis),
            labels=[state + " (cannot be observed)" * (self.observed[state] is None) for state in states],
            series=[bars("Observed", self.observed), bars("Set", self.intervened)],
            reference=self.hypothesis.belief(self.beliefs),
        )

    def to_dict(self) -> dict[str, Any]:
        target = self.hypothesis.node

        def spelled(outcomes: Outcomes) -> dict[str, Any]:
            return {
                state: None if belief is None else dict(zip(target.states, belief.tolist(), strict=True))
                for state, belief in outcomes.items()
            }

        figures = {"observed": spelled(self.observed), "intervened": spelled(self.intervened)}
        return context_json(self.beliefs) | {"driver": self.driver, "target": target.name, **figures}


def intervention_effects(
    network: Model,
    findings: GivenFindings | None,
    target: str,
    driver: str,
    state: object = None,
    *,
    progress: Progress = quiet,
) -> InterventionEffects:
    """The target's beliefs with each state of the driver observed, and set. Its own finding is set aside.

    `state` is the target's state that the chart shows.
    """
    engine = engine_for(network, findings, progress)
    model = engine.network
    hypothesis, states = Hypothesis.of(model, target, state), model[driver].states
    if driver == target:
        raise BayesloomError(f"{driver!r} is the target. Choose another node to act on.")
    beliefs = engine.query(model.checked(findings or {}).without([driver]), progress)
    require_open(model, beliefs.findings, target)

    def outcome(finding: Finding) -> Floats | None:
        progress("Trying each state", None)
        try:
            return engine.query(beliefs.frozen | {driver: finding}, progress)[target]
        except ImpossibleEvidence:
            return None

    observed = {each: outcome(each) for each in states}
    return InterventionEffects(
        driver, hypothesis, observed, {each: outcome(Do(each)) for each in states}, beliefs
    )
