"""Turning columns into fresh variables. Fitting sees one table; the result applies to any other."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from bayesloom.data.cases import MISSING, Cases, Codes
from bayesloom.data.categories import category_variable
from bayesloom.data.dates import PART_STATES, DatePart
from bayesloom.data.discretising import cut_points, interval_variable
from bayesloom.data.plans import ColumnPlan, Plans, default_plans
from bayesloom.data.reading import DataSource, as_data
from bayesloom.data.states import UNMATCHED, state_codes
from bayesloom.data.table import Data, InvalidData
from bayesloom.errors import listing
from bayesloom.model.variable import Variable, make_variable
from bayesloom.progress import Progress, quiet

__all__ = ["ColumnPlan", "Encoding", "Plans", "default_plans", "encode", "fit_encoding"]


@dataclass(frozen=True, eq=False)
class Encoding:
    """Variables, each named after its column or after one of `parts`. `target` is a variable's name."""

    variables: tuple[Variable, ...]
    plans: Mapping[str, ColumnPlan]
    parts: tuple[DatePart, ...]
    weight: str | None
    target: str | None
    notices: tuple[str, ...]

    def apply(self, data: DataSource, *, progress: Progress = quiet) -> Cases:
        """Cases in these variables. A category that fitting never saw counts as missing, with a notice."""
        table = _blanked(as_data(data, progress), self.plans).with_weight(self.weight).with_parts(self.parts)
        codes = np.empty((len(self.variables), len(table)), np.int16)
        notices = [*table.notices, *self.notices]
        for position, variable in enumerate(self.variables):
            progress("Encoding", position / len(self.variables))
            codes[position], unseen = _encoded(variable, table)
            notices += unseen
        return Cases(self.variables, codes, table.weights(), table.rows, tuple(notices))


def fit_encoding(
    data: DataSource, plans: Plans | None = None, target: str | None = None, *, progress: Progress = quiet
) -> Encoding:
    """Choose states and cut points from these rows alone. Columns without a plan get their default."""
    table = as_data(data, progress)
    every = default_plans(table, plans, target, progress=progress)
    weights = [name for name, plan in every.items() if plan.kind == "weight"]
    if len(weights) > 1:
        raise InvalidData(f"Only one column can give the case weights, not {listing(weights)}.")
    table = _blanked(table, every).with_weight(weights[0] if weights else None)
    notices = [f"Column {name!r} gives the case weights." for name in weights]

    wanted: dict[str, ColumnPlan] = {}
    parts: list[DatePart] = []
    for name, plan in every.items():
        if plan.kind in ("category", "number"):
            wanted[name] = plan
        elif plan.kind == "date":
            own = date_parts(table, name, plan)
            parts += own
            wanted |= {part.name: ColumnPlan("date", parts=(part.part,)) for part in own}
            notices += _number_notices(table, name) + _zone_notices(table, name, plan)
        elif plan.reason:
            notices.append(f"Column {name!r} is left out: {plan.reason}.")
    if clash := [part.name for part in parts if part.name in table.columns]:
        raise InvalidData(f"The table has a column {clash[0]!r} already. Leave that part of the date out.")
    table = table.with_parts(parts)

    target = None if target is None else table.named(target)
    classes = None if target is None else _classes(table, target, wanted.get(target))
    variables = []
    for position, (name, plan) in enumerate(wanted.items()):
        progress("Choosing states", position / len(wanted))
        variable, told = fit_variable(table, name, plan, None if name == target else classes, name == target)
        notices += told if variable else [f"Column {name!r} is left out: it is empty."]
        variables += [variable] if variable else []
    if not variables:
        raise InvalidData(" ".join(["No column is left to learn from.", *notices[:5]]))
    return Encoding(tuple(variables), every, tuple(parts), table.weight, target, tuple(notices))


def encode(
    data: DataSource | Cases,
    plans: Plans | None = None,
    target: str | None = None,
    *,
    progress: Progress = quiet,
) -> Cases:
    """Fit an encoding and apply it to the same rows. Ready cases pass through."""
    if isinstance(data, Cases):
        return data
    table = as_data(data, progress)
    return fit_encoding(table, plans, target, progress=progress).apply(table, progress=progress)


def date_parts(data: Data, name: str, plan: ColumnPlan) -> list[DatePart]:
    """A zone that would change nothing stays out of the parts' names."""
    stamps = data.stamps(name)
    moves = stamps.has_times and stamps.has_dates and (stamps.has_offsets or plan.recorded_in)
    zones = (plan.time_zone, plan.recorded_in) if moves and plan.time_zone else (None, None)
    return [DatePart(name, part, *zones) for part in dict.fromkeys(plan.parts or ())]


def fit_variable(
    data: Data, name: str, plan: ColumnPlan, classes: Codes | None = None, is_target: bool = False
) -> tuple[Variable | None, list[str]]:
    """One column's variable, or None if it is empty, and what the user should know."""
    if plan.kind == "number":
        numbers, cuts = data.numbers(name), plan.cuts
        if cuts is None:
            if np.isnan(numbers).all():
                return None, []
            method = "quantiles" if is_target and plan.method == "supervised" else plan.method
            cuts = cut_points(numbers, method, plan.bins, weights=data.weights(), classes=classes)
        return interval_variable(name, cuts), []
    if plan.kind == "date" and plan.parts and plan.parts[0] in PART_STATES:
        return make_variable(name, PART_STATES[plan.parts[0]], None, None), []
    return category_variable(data, name, plan.states)


def _blanked(data: Data, plans: Mapping[str, ColumnPlan]) -> Data:
    content = dict(data.content)
    for name in (name for name, plan in plans.items() if plan.missing and plan.kind != "ignore"):
        column = data.column(name)
        kept = column.texts.clone().scatter(np.flatnonzero(column.values.among(plans[name].missing)), "")
        content[data.named(name)] = column.respelled(kept)
    return replace(data, content=content)


def _classes(data: Data, target: str, plan: ColumnPlan | None) -> Codes:
    if plan is None:
        raise InvalidData(f"The target {target!r} must be a category, a number or one part of a date.")
    variable, _ = fit_variable(data, target, plan, is_target=True)
    if variable is None:
        raise InvalidData(f"The target {target!r} has no values.")
    return _encoded(variable, data)[0]


def _encoded(variable: Variable, data: Data) -> tuple[Codes, list[str]]:
    column = data.column(variable.name)
    codes = state_codes(variable, data, variable.name, {})
    unseen = (codes == UNMATCHED) & (column.counts > 0)
    told = []
    if unseen.any():
        told.append(
            f"Column {variable.name!r} has values that were not seen in fitting, which count as missing: "
            f"{listing(column.texts.filter(unseen), 4)}."
        )
    return column.spread(np.maximum(codes, MISSING)), told


def _number_notices(data: Data, name: str) -> list[str]:
    stamps, column = data.stamps(name), data.column(name)
    read = np.flatnonzero(stamps.valid & (column.counts > 0))
    if not stamps.from_numbers or not len(read):
        return []
    first = int(read[0])
    return [
        f"The numbers in column {name!r} were read as dates: {column.texts[first]} as {stamps.day(first)}. "
        "If they are amounts, make the column a number (--kind on the command line)."
    ]


def _zone_notices(data: Data, name: str, plan: ColumnPlan) -> list[str]:
    stamps = data.stamps(name)
    if stamps.has_offsets and not plan.time_zone:
        return [f"The times in column {name!r} are used as written. Choose a time zone to get local hours."]
    if stamps.has_times and plan.time_zone and not stamps.has_offsets and not plan.recorded_in:
        return [f"The times in column {name!r} name no zone, so they are taken to be local already."]
    return []
