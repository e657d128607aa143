"""How sure is this belief?

Whole sets of tables are drawn (see `doubt`), the beliefs are worked out exactly for each, and the interval
is the central range of those beliefs.
"""

import os
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any

import numpy as np

from bayesloom.analysis.context import Model, chosen_names, engine_for, findings_block, network_of
from bayesloom.analysis.doubt import Doubt, sources
from bayesloom.analysis.inquiry import Weighted, circuit_for, context_json, require_exact, require_in_range
from bayesloom.arguments import check_between, seeded
from bayesloom.editing.experience import is_learnable
from bayesloom.errors import BayesloomError, TooLarge
from bayesloom.inference.beliefs import Beliefs
from bayesloom.inference.derivatives import Circuit
from bayesloom.inference.engine import Engine
from bayesloom.inference.factors import Evidence, Solution, log2
from bayesloom.inference.targets import Target, fit
from bayesloom.model.findings import Distribution, GivenFindings, Mean, is_settled
from bayesloom.model.values import Floats
from bayesloom.progress import Progress, quiet
from bayesloom.report.charts import BarChart, Bars
from bayesloom.report.numbers import counted
from bayesloom.report.result import Result
from bayesloom.report.value import Column, Paragraph, Report, Section, Table

FEWEST_DRAWS, MOST_DRAWS = 100, 100_000
_USUAL_DRAWS, _WORK = 2000, 4e8
_WORK_TO_DRAW = 10  # a table entry, in visits to a clique entry
_MOST_KEPT = 2**27
_MOST_THREADS = 8
_WORTH_A_THREAD, _MOST_AT_ONCE = 200_000, 200_000_000  # clique entries
_CHARTED = 12


@dataclass(frozen=True, eq=False)
class CredibleIntervals(Result):
    """`low` and `high` hold an array in state order for each node that is not observed or set."""

    low: Mapping[str, Floats]
    high: Mapping[str, Floats]
    level: float
    draws: int
    beliefs: Beliefs = field(repr=False)
    known_tables: int = field(repr=False)

    def report(self) -> Report:
        network, level = self.beliefs.network, f"{self.level * 100:g}%"
        rows = [
            (network[name].label, state, belief, low, high, round(high - low, 14))
            for name in self.low
            for state, belief, low, high in zip(
                network[name].states,
                *(each[name].tolist() for each in (self.beliefs, self.low, self.high)),
                strict=True,
            )
        ]
        figures = (Column(title, "probability") for title in ("Belief", "Low", "High", "Width"))
        hypotheses = [(name, state) for name in self.low for state in network[name].states]
        table = Table((Column("Node"), Column("State"), *figures), rows, hypotheses=hypotheses, grouped=True)
        widest: dict[str, Any] = {}
        for (name, _), row in sorted(
            zip(hypotheses, rows, strict=True), key=lambda pair: -round(pair[1][-1], 9)
        ):
            widest.setdefault(name, row)
        shown = [row for row in widest.values() if row[-1] > 1e-12][:_CHARTED]
        beliefs, lows, highs = ([row[column] for row in shown] for column in (2, 3, 4))
        chart = BarChart(
            caption=f"The least certain beliefs, one for each node, with their {level} intervals.",
            x_label="Probability",
            labels=[f"{row[0]} = {row[1]}" for row in shown],
            series=[Bars("Belief", beliefs, low=lows, high=highs)],
        )
        known = self.known_tables
        method = f"Estimated from {self.draws:,} sets of tables, drawn as their experience allows."
        if known:
            method += f" Taken as known, being frozen or without experience: {counted(known, 'table')}."
        sections = (
            Section("Summary", (Paragraph(method), *[chart] * bool(shown))),
            Section(f"{level} credible intervals", (table,)),
            Section("Analysis context", (findings_block(network, self.beliefs.findings),)),
        )
        return Report("Credible Intervals", network.name, sections, table)

    def to_dict(self) -> dict[str, Any]:
        intervals = {
            name: {
                state: {
                    "belief": float(self.beliefs[name][at]),
                    "low": float(low[at]),
                    "high": float(self.high[name][at]),
                }
                for at, state in enumerate(self.beliefs.network[name].states)
            }
            for name, low in self.low.items()
        }
        figures = {"exact": False, "level": self.level, "draws": self.draws, "intervals": intervals}
        return context_json(self.beliefs) | figures


class _Solver:
    """Solves with one set of tables. With `asked`, only for those variables and what bears on them."""

    def __init__(
        self, circuit: Circuit, cut: frozenset[int], asked: list[int] | None, tables: Floats
    ) -> None:
        self.factors, self._circuit, self._cut, self._tables = circuit.factors, circuit, cut, tables
        self._everything = asked is None
        self._asked = {variable: np.ones(self.factors.sizes[variable]) for variable in asked or ()}

    def solve(self, evidence: Evidence, progress: Progress) -> Solution | None:
        weights = self._asked | {variable: np.exp2(logs) for variable, logs in evidence.items()}
        found = self._circuit.gradient(
            weights, self._cut, everything=self._everything, tables=self._tables, by_entry=False
        )
        beliefs = found.by_weight[: self.factors.starts[-1]].copy()
        for variable, given in weights.items():
            beliefs[self.factors.span(variable)] *= given
        return Solution(found.log2_unit, beliefs) if found.possible else None

    def log2_probability(self, evidence: Evidence, progress: Progress) -> float:
        solution = self.solve(evidence, progress)
        return solution.log2_probability if solution else -np.inf


def credible_intervals(
    network: Model,
    findings: GivenFindings | None = None,
    nodes: Iterable[str] | None = None,
    *,
    level: float = 0.95,
    draws: int | None = None,
    seed: int = 0,
    progress: Progress = quiet,
) -> CredibleIntervals:
    """The central range of each belief. `draws` defaults to 2,000, or down to 200 on a large network."""
    check_between("The level of an interval", level, 1)
    engine = engine_for(network, findings, progress)
    model, names = engine.network, chosen_names(engine.network, nodes)
    written = network_of(network)
    tables = {id(table): table for table, _ in sources(written, model)}.values()
    if not any(map(is_learnable, tables)):
        raise BayesloomError(
            "No table says how many cases it rests on, so there is nothing to doubt. Give some nodes "
            "experience, or learn their tables from data."
        )
    require_exact(engine, "A credible interval")
    work = engine.size.entries + _WORK_TO_DRAW * sum(table.size for table in engine.factors.tables)
    draws = min(max(int(_WORK / work) // 100 * 100, 200), _USUAL_DRAWS) if draws is None else draws
    most = min(MOST_DRAWS, max(_MOST_KEPT // engine.factors.starts[-1], _USUAL_DRAWS))
    if not isinstance(draws, Integral) or not FEWEST_DRAWS <= draws <= most:
        raise BayesloomError(f"Ask for {FEWEST_DRAWS} to {most:,} draws, not {draws!r}.")
    beliefs = engine.query(findings, progress)
    weights, cut = Weighted.of(model, beliefs.frozen)
    circuit = circuit_for(engine, progress)
    evidence = {variable: log2(given) for variable, given in weights.items()}
    targets = {
        model.index(name): Target.of(model[name].variable, finding)
        for name, finding in beliefs.findings.items()
        if isinstance(finding, Distribution | Mean)
    }
    asked = None if len(names) == len(model) else [*map(model.index, names), *targets]
    require_in_range(
        _Solver(circuit, cut, asked, circuit.tables).log2_probability(evidence, progress), beliefs
    )

    def beliefs_with(tables: Floats) -> Floats:
        solver = _Solver(circuit, cut, asked, tables)
        fitted = fit(solver, evidence, targets, quiet) if targets else None
        solution = (fitted and fitted.solution) if targets else solver.solve(evidence, quiet)
        if not solution:
            raise TooLarge(
                "The tables rest on so few cases that some which they allow all but rule out these findings. "
                "Give them more experience, or enter distributions and means as likelihoods."
            )
        return solution.beliefs

    doubt, random = Doubt(written, model, circuit), seeded(seed)
    drawn, threads = np.empty((draws, engine.factors.starts[-1])), _threads(engine)
    with ThreadPoolExecutor(threads) as pool:
        for first in range(0, draws, threads):
            progress("Drawing tables", first / draws)
            batch = (doubt.drawn_tables(random) for _ in range(min(threads, draws - first)))
            drawn[first : first + threads] = list((pool.map if threads > 1 else map)(beliefs_with, batch))
    low, high = np.quantile(drawn, [(1 - level) / 2, (1 + level) / 2], axis=0).clip(0, 1)
    low[beliefs.flat == 0], high[beliefs.flat == 1] = 0, 1  # an unseen state may be impossible after all
    spans = {n: engine.factors.span(model.index(n)) for n in names if not is_settled(beliefs.findings.get(n))}
    return CredibleIntervals(
        {name: low[span] for name, span in spans.items()},
        {name: high[span] for name, span in spans.items()},
        level,
        draws,
        beliefs,
        sum(not is_learnable(table) for table in tables),
    )


def _threads(engine: Engine) -> int:
    """Tables are drawn in turn and only solved side by side, so no result depends on this number."""
    if engine.size.entries < _WORTH_A_THREAD:
        return 1
    return max(min(os.cpu_count() or 1, _MOST_THREADS, _MOST_AT_ONCE // engine.size.entries), 1)
