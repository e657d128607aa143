"""What does the network make of each case in a table?

A case's log-loss and information gain are those of all its values, entered as findings. The chosen nodes are
predicted from the other values: their own are hidden, all together, and then compared with the prediction.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from bayesloom.analysis.case_table import FrameRows, as_given, matched
from bayesloom.analysis.context import NEGLIGIBLE, chosen_names
from bayesloom.data.cases import MISSING, Cases, Codes
from bayesloom.data.counting import case_weights
from bayesloom.data.grid import unique_names
from bayesloom.data.matching import GivenMapping
from bayesloom.data.reading import Data, DataSource
from bayesloom.inference.engine import compile
from bayesloom.inference.factors import log2
from bayesloom.learning.fit_result import rows_text
from bayesloom.learning.scoring import batch_posteriors, log2_probabilities, without
from bayesloom.model.network import Network, check_network
from bayesloom.model.values import Floats
from bayesloom.progress import Progress, quiet
from bayesloom.report.result import Result
from bayesloom.report.value import (
    Block,
    Caution,
    Column,
    Fact,
    Facts,
    Paragraph,
    Report,
    Role,
    Section,
    Table,
)

_CONFLICTS_SHOWN = 10
_CASE_COLUMNS = (
    Column("Row", "count"),
    Column("Log-loss", "bits", "How surprising the case is: −log2 of the probability of all its values."),
    Column("Information gain", "bits", "Below 0, the case's values conflict with each other.", True),
)


@dataclass(frozen=True, eq=False, repr=False)
class Scores(Result):
    """Arrays have an entry for each case. An impossible case has a log-loss of ∞ and a gain of −∞.

    `posteriors` are [case, state], and NaN where the other values are impossible. `node_log_loss` is
    −log2 of the posterior of the case's own state, and NaN where it has none.
    """

    network: Network
    data: Data
    cases: Cases
    log_loss: Floats
    information_gain: Floats
    posteriors: Mapping[str, Floats]
    node_log_loss: Mapping[str, Floats]
    remarks: tuple[str, ...]

    @property
    def impossible(self) -> list[int]:
        rows: list[int] = self.cases.rows[np.isinf(self.log_loss)].tolist()
        return rows

    def most_likely(self, name: str) -> Codes:
        """The position of each case's most likely state, or MISSING where there is no posterior."""
        rows = self.posteriors[name]
        return np.where(np.isnan(rows[:, 0]), MISSING, rows.argmax(axis=1)).astype(np.int16)

    def accuracy(self, name: str) -> float:
        """The share of the cases that have a value for the node in which it is the most likely one."""
        right = self.most_likely(name) == _actual(self.cases, name)
        return self._mean(np.where(np.isnan(self.node_log_loss[name]), np.nan, right))

    def _mean(self, values: Floats) -> float:
        weights = case_weights(self.cases)
        known = ~np.isnan(values) & (weights > 0)
        return float(np.average(values[known], weights=weights[known])) if known.any() else np.nan

    @cached_property
    def _columns(self) -> list[tuple[Column, pl.Series]]:
        arrays = (self.cases.rows, self.log_loss, self.information_gain)
        columns = list(zip(_CASE_COLUMNS, map(pl.Series, arrays), strict=True))
        for name, rows in self.posteriors.items():
            node = self.network[name]
            states = pl.Series([None, *node.states])
            columns.append((Column(f"{node.label}: most likely"), states.gather(self.most_likely(name) + 1)))
            if name in self.cases.names:
                columns.append(
                    (Column(f"{node.label}: actual"), states.gather(_actual(self.cases, name) + 1))
                )
                losses = pl.Series(self.node_log_loss[name], nan_to_null=True)
                columns.append((Column(f"{node.label}: log-loss", "bits"), losses))
            columns += [
                (Column(f"P({node.label} = {state})", "probability"), pl.Series(beliefs, nan_to_null=True))
                for state, beliefs in zip(node.states, rows.T, strict=True)
            ]
        return columns

    def to_frame(self) -> pl.DataFrame:
        titles = unique_names([column.title for column, _ in self._columns])
        return pl.DataFrame({title: cells for title, (_, cells) in zip(titles, self._columns, strict=True)})

    def beside_data(self) -> pl.DataFrame:
        """The source's own columns, followed by the scores."""
        source, scores = as_given(self.data, self.data.to_frame(typed=False)), self.to_frame().drop("Row")
        scores.columns = unique_names([*source.columns, *scores.columns])[source.width :]
        return source.hstack(scores)

    def report(self) -> Report:
        frame, gains = self.to_frame(), self.information_gain
        conflicting = np.flatnonzero(gains < -NEGLIGIBLE)
        roles: dict[int, Role] = dict.fromkeys(conflicting.tolist(), "bad")
        table = Table(tuple(column for column, _ in self._columns), FrameRows(frame), roles)
        facts = Facts(
            (
                Fact("Cases", len(self.cases), "count"),
                Fact("Mean log-loss", self._mean(self.log_loss), "bits"),
                Fact("Mean information gain", self._mean(gains), "bits"),
                Fact("Cases in conflict", len(conflicting), "count", "Their information gain is below 0."),
            )
        )
        sections = [Section("Summary", (facts,))]
        if self.posteriors:
            sections.append(Section("Predictions", self._predictions()))
        if len(conflicting):
            worst = conflicting[np.argsort(gains[conflicting], kind="stable")[:_CONFLICTS_SHOWN]]
            shown = Table(_CASE_COLUMNS, frame[worst, :3].rows(), dict.fromkeys(range(len(worst)), "bad"))
            sections.append(Section("Most in conflict", (shown,)))
        sections.append(Section("Cases", (table,)))
        return Report("Case scores", self.network.name, tuple(sections), table, self.notices)

    def _predictions(self) -> tuple[Block, ...]:
        columns = (
            Column("Node"),
            Column("Cases with a value", "count"),
            Column("Right", "percent", "How often the most likely state is the case's own."),
            Column("Mean log-loss", "bits"),
        )
        rows = [
            (
                self.network[name].label,
                int((~np.isnan(losses)).sum()),
                self.accuracy(name),
                self._mean(losses),
            )
            for name, losses in self.node_log_loss.items()
        ]
        note = Paragraph("Each case's own values of these nodes were hidden to predict them.", "quiet")
        return Table(columns, rows), note

    @property
    def notices(self) -> tuple[str, ...]:
        impossible = [
            Caution(f"Impossible under the network: {rows_text(rows)}.") for rows in [self.impossible] if rows
        ]
        return (*self.cases.notices, *self.remarks, *impossible)

    def to_dict(self) -> dict[str, Any]:
        def node_json(name: str) -> dict[str, Any]:
            states = [*self.network[name].states, None]
            return {
                "states": states[:-1],
                "accuracy": self.accuracy(name),
                "mean_log_loss": self._mean(self.node_log_loss[name]),
                "most_likely": [states[state] for state in self.most_likely(name)],
                "posteriors": self.posteriors[name].tolist(),
                "log_loss": self.node_log_loss[name].tolist(),
            }

        return {
            "network": self.network.name,
            "mean_log_loss": self._mean(self.log_loss),
            "impossible_rows": self.impossible,
            "notices": list(self.notices),
            "rows": self.cases.rows.tolist(),
            "log_loss": self.log_loss.tolist(),
            "information_gain": self.information_gain.tolist(),
            "nodes": {name: node_json(name) for name in self.posteriors},
        }


def score(
    network: Network,
    data: DataSource | Cases,
    nodes: Iterable[str] | None = None,
    *,
    mapping: GivenMapping = None,
    progress: Progress = quiet,
) -> Scores:
    """Score every case, and predict `nodes` (by default the network's target, if it has one)."""
    check_network(network)
    names = chosen_names(network, filter(None, [network.target]) if nodes is None else nodes)
    found = matched(network, data, mapping, progress)
    cases = found.cases()
    logs = log2_probabilities(network, cases, progress=progress)
    prior, straw = compile(network, progress=progress).query(progress=progress), np.zeros(len(cases))
    for name, codes in zip(cases.names, cases.codes, strict=True):
        straw += np.append(prior.log2(name), 0.0)[codes]
    gains = logs - np.where(np.isinf(logs), 0.0, straw)
    posteriors: dict[str, Floats] = {}
    losses = {}
    if names:
        posteriors, of_rest = batch_posteriors(network, without(cases, names), names, progress=progress)
    for name, rows in posteriors.items():
        actual = _actual(cases, name)
        losses[name] = np.where(actual == MISSING, np.nan, 0.0 - log2(rows[np.arange(len(rows)), actual]))
        # A posterior too small for a float still has a finite log-loss.
        if len(faint := np.flatnonzero(losses[name] > 900)):
            own = without(cases.take(faint), set(names) - {name})
            losses[name][faint] = of_rest[faint] - log2_probabilities(network, own, progress=progress)
    remarks = (
        () if prior.exact else (Caution("Approximate: the information gains rest on sampled prior beliefs."),)
    )
    return Scores(network, found.data, cases, 0.0 - logs, gains, posteriors, losses, remarks)


def _actual(cases: Cases, name: str) -> Codes:
    if name in cases.names:
        return np.asarray(cases.codes[cases.names.index(name)])
    return np.full(len(cases), MISSING, np.int16)
