"""What belongs in a table's missing cells?"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, get_args

import numpy as np
import polars as pl

from bayesloom.analysis.case_table import FrameRows, as_given, matched
from bayesloom.arguments import seeded
from bayesloom.data.cases import MISSING, Cases
from bayesloom.data.column import Values
from bayesloom.data.frames import as_texts, from_texts
from bayesloom.data.matching import GivenMapping, Match
from bayesloom.data.reading import DataSource, as_data
from bayesloom.data.states import number_codes, state_codes
from bayesloom.errors import BayesloomError, listing
from bayesloom.learning.fit_result import rows_text
from bayesloom.learning.scoring import likeliest_completion, sampled_completion
from bayesloom.model.network import Network
from bayesloom.model.values import Floats
from bayesloom.model.variable import Variable, number_label
from bayesloom.progress import Progress, quiet
from bayesloom.report.result import Result
from bayesloom.report.value import Caution, Column, Fact, Facts, Report, Section, Table

Method = Literal["likeliest", "sample"]

METHODS: dict[Method, str] = {
    "likeliest": "The most likely state",
    "sample": "A random draw from the posterior",
}


@dataclass(frozen=True, eq=False, repr=False)
class Imputation(Result):
    """`cases` are the `given` ones, filled in. Only the likeliest states have `probabilities`."""

    source: Match
    given: Cases
    cases: Cases
    method: Method
    probabilities: Floats | None

    @property
    def impossible(self) -> list[int]:
        """The rows that keep their gaps, because the values that they do have cannot occur together."""
        rows: list[int] = self.cases.rows[(self.cases.codes == MISSING).any(axis=0)].tolist()
        return rows

    @property
    def notices(self) -> tuple[str, ...]:
        rows = self.impossible
        text = Caution(f"Not filled in, as impossible under the network: {rows_text(rows)}.")
        return (*self.given.notices, *[text] * bool(rows))

    @cached_property
    def filled_cells(self) -> pl.DataFrame:
        """A line for each cell that was filled in."""
        cases, variables = np.nonzero((self.given.codes != self.cases.codes).T)
        starts = np.cumsum([0, *map(len, self.cases.variables)])
        states = pl.Series([state for variable in self.cases.variables for state in variable.states])
        columns = {
            "Row": pl.Series(self.cases.rows[cases]),
            "Column": pl.Series([self.source.columns[name] for name in self.cases.names]).gather(variables),
            "State": states.gather(starts[variables] + self.cases.codes[variables, cases]),
        }
        if self.probabilities is not None:
            columns["Probability"] = pl.Series(self.probabilities[variables, cases])
        return pl.DataFrame(columns)

    def to_frame(self) -> pl.DataFrame:
        """The source's table with its gaps filled. Every other cell and column is as it was."""
        frame = self.source.data.to_frame(typed=False)
        for name, before, after in zip(self.cases.names, self.given.codes, self.cases.codes, strict=True):
            if len(gaps := np.flatnonzero(before != after)):
                filling = pl.Series(self._spellings(name)).gather(after[gaps])
                frame = frame.with_columns(frame[self.source.columns[name]].clone().scatter(gaps, filling))
        return as_given(self.source.data, frame)

    def _spellings(self, name: str) -> list[str]:
        """Each state as its column most often spells it. Among numbers, an interval is its middle."""
        variable, codes = self.source.network[name].variable, self.source.codes[name]
        column = self.source.data.column(self.source.columns[name])
        dtype = column.values.dtype
        if variable.kind == "interval" and not np.isnan(column.values.numbers[codes > MISSING]).any():
            points = _whole_points(variable) if dtype is not None and dtype.is_integer() else variable.points
            return [number_label(point).replace(".", column.values.decimal) for point in points]
        spellings = list(variable.states)
        if unseen := _possible_texts(variable, column.values):
            offered = as_data(pl.DataFrame({"texts": unseen}))
            for text, code in zip(unseen, state_codes(variable, offered, "texts", {}).tolist(), strict=True):
                if code > MISSING:
                    spellings[code] = text
        for text in np.argsort(column.counts, kind="stable").tolist():
            if codes[text] > MISSING and np.isnan(column.values.numbers[text]) | (
                variable.kind != "interval"
            ):
                spellings[codes[text]] = column.texts[text]
        return spellings

    def report(self) -> Report:
        cells = self.filled_cells
        columns = (
            Column("Row", "count"),
            Column("Column"),
            Column("State"),
            Column("Probability", "probability", "Of that state, given the case's other values."),
        )
        table = Table(columns[: cells.width], FrameRows(cells))
        facts = (
            Fact("Cases", len(self.cases), "count"),
            Fact("Cells filled in", cells.height, "count"),
            Fact("Filled with", METHODS[self.method]),
        )
        tally = cells.group_by("Column", maintain_order=True).len().rows()
        by_column = Table((Column("Column"), Column("Cells filled in", "count")), tally)
        sections = (Section("Summary", (Facts(facts), by_column)), Section("Cells filled in", (table,)))
        return Report("Imputed cells", self.source.network.name, sections, table, self.notices)

    def to_dict(self) -> dict[str, Any]:
        return {
            "network": self.source.network.name,
            "method": self.method,
            "impossible_rows": self.impossible,
            "notices": list(self.notices),
            "cells": self.filled_cells.rename(str.lower).to_dicts(),
        }


def _whole_points(variable: Variable) -> Floats:
    """A whole number at the middle of each interval that holds one."""
    points = variable.points
    for whole in (np.ceil(variable.points), np.floor(variable.points)):
        points = np.where(number_codes(variable, whole) == np.arange(len(variable)), whole, points)
    return points


def _possible_texts(variable: Variable, values: Values) -> list[str]:
    """Different texts that suit a column's type, for the states that none of its cells shows."""
    dtype = from_texts(values.texts.replace("", None), values.dtype).dtype
    if dtype == pl.Boolean:
        return ["true", "false"]
    if dtype.is_numeric() and variable.kind == "numbered":
        return as_texts(pl.Series(variable.values)).to_list()
    return list(values.declared)


def impute(
    network: Network,
    data: DataSource | Cases,
    *,
    method: Method = "likeliest",
    seed: int = 0,
    mapping: GivenMapping = None,
    progress: Progress = quiet,
) -> Imputation:
    """Fill each missing cell from the rest of its case. Drawing at random keeps the spread of the data."""
    if method not in METHODS:
        raise BayesloomError(f"The method is one of {listing(get_args(Method))}, not {method!r}.")
    source = matched(network, data, mapping, progress)
    given = source.cases()
    if method == "sample":
        filled = sampled_completion(network, given, seed=seeded(seed), progress=progress)
        return Imputation(source, given, filled, method, None)
    filled, probabilities = likeliest_completion(network, given, progress=progress)
    return Imputation(source, given, filled, method, probabilities)
