"""The Columns page where there is no network yet: what each column becomes."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from bayesloom.analysis.validation_giveaways import giveaways
from bayesloom.data.cases import Cases
from bayesloom.data.encoding import encode
from bayesloom.data.plans import ColumnPlan, default_plans
from bayesloom.data.table import Data
from bayesloom.errors import listing
from bayesloom.progress import Progress
from bayesloom.report.numbers import counted
from bayesloom_app.widgets.basics import button, column, label, row, tooltip
from bayesloom_app.widgets.fields import banner
from bayesloom_app.wizards.choice import DataChoice
from bayesloom_app.wizards.frame import Page
from bayesloom_app.wizards.giveaways import plans_without
from bayesloom_app.wizards.parts import Cell, CellTable, Choice, card
from bayesloom_app.wizards.plan_editor import KIND_NAMES, Outcome, PlanEditor, try_plan

_Tried = dict[str, tuple[object, Outcome]]
"""For each column, all that its outcome depends on, and the outcome."""


def _try_plans(
    data: Data, given: dict[str, ColumnPlan], target: str | None, before: _Tried, progress: Progress
) -> tuple[dict[str, ColumnPlan], _Tried, list[str]]:
    plans = default_plans(data, given, target, progress=progress)
    weight = next((name for name, plan in plans.items() if plan.kind == "weight"), None)
    tried: _Tried = {}
    for position, (name, plan) in enumerate(plans.items()):
        progress("Looking at the columns", position / len(plans))
        guide = target if plan.kind == "number" and plan.method == "supervised" else None
        needed = {name: plan} | ({guide: plans[guide]} if guide else {})
        table = data.with_weight(weight if plan.kind == "number" else None)
        basis = needed, guide, table.weight
        fresh = name not in before or before[name][0] != basis
        tried[name] = (basis, try_plan(table, name, needed, guide)) if fresh else before[name]
    return plans, tried, _giveaways(data, weight, [outcome for _, outcome in tried.values()], target)


def _giveaways(data: Data, weight: str | None, outcomes: list[Outcome], target: str | None) -> list[str]:
    variables = tuple(variable for outcome in outcomes for variable in outcome.variables)
    names = [variable.name for variable in variables]
    if target not in names or any(outcome.problem for outcome in outcomes):
        return []
    codes = np.stack([each for outcome in outcomes for each in outcome.codes])
    cases = Cases(variables, codes, data.with_weight(weight).weights(), data.rows)
    return list(giveaways(cases, names.index(target)))


class PlanPage(Page):
    title = "Columns"
    hint = (
        "Each column becomes a node. Numbers are cut into intervals, and dates give month, weekday and hour."
    )

    def __init__(self, choice: DataChoice) -> None:
        super().__init__()
        self.choice = choice
        self._data: Data | None = None
        self._edited: dict[str, ColumnPlan] = {}
        self._plans: dict[str, ColumnPlan] = {}
        self._target = choice.target
        self._tried: _Tried = {}
        self._current = False  # whether what was tried is the present plans
        self._cases: Cases | None = None
        self.columns = CellTable("Columns", stretch=2)
        self.columns.picked.connect(self._show_column)
        self.target = Choice("Target", self._choose_target)
        self.target.setMinimumContentsLength(18)
        self.target.setToolTip(tooltip("The variable to predict, if there is one."))
        self.summary = label(look="quiet")
        self.editor = PlanEditor()
        self.editor.edited.connect(self._edit)
        self.editor.setEnabled(False)
        left = column(row(label("Target", "quiet"), self.target, None, self.summary), self.columns)
        panes = row(left, card(column(self.editor)), spacing=12)
        panes.setStretch(0, 1)
        panes.setStretch(1, 1)
        self._giveaways: list[str] = []
        self.warning = label(wrap=True)
        self._banner = banner(self.warning, button("Leave Out", self._leave_out), look="error")
        self._banner.hide()
        page = column(self._banner, panes)
        page.setStretch(1, 1)
        self.setLayout(page)

    def enter(self) -> None:
        data = self.choice.data
        assert data is not None
        if data is not self._data:
            self._edited = {name: plan for name, plan in self._edited.items() if name in data.columns}
            self._target = data.find(self._target) if self._target else None
            self._data, self._plans, self._tried, self._current = data, {}, {}, False
            self.columns.fill((), ())
            self._banner.hide()
            self.editor.setEnabled(False)
        if not self._current:
            self._try()
        self.columns.setFocus()

    def blocked(self) -> str | None:
        if not self._current:
            return "The columns have not been looked at. Go back, or change a choice."
        if troubled := [name for name, (_, outcome) in self._tried.items() if outcome.problem]:
            return f"Settle what to do with {listing(troubled, 3)}."
        if not any(outcome.variables for _, outcome in self._tried.values()):
            return "Use at least one column."
        return None

    def leave(self, proceed: Callable[[], None]) -> None:
        def take(cases: Cases) -> None:
            self._cases = self.choice.cases = cases
            self.choice.plans, self.choice.target = plans, target
            proceed()

        data, plans, target = self._data, dict(self._plans), self._target
        if self._cases is None:
            self.run("Encoding", lambda progress: encode(data, plans, target, progress=progress), take)
        else:
            take(self._cases)

    @property
    def _column(self) -> str:
        return list(self._plans)[max(self.columns.current, 0)]

    def _edit(self, plan: ColumnPlan) -> None:
        name = self._column
        if plan.kind == "weight":
            self._edited |= {
                other: replace(its, kind="ignore")
                for other, its in self._plans.items()
                if its.kind == "weight"
            }
        if name == self._target and plan.kind not in ("category", "number"):
            self._target = None
        self._edited[name] = plan
        self._try()

    def _choose_target(self, target: str | None) -> None:
        self._target = target
        self._try()

    def _leave_out(self) -> None:
        self._edited |= plans_without(self._plans, self._giveaways)
        self.columns.setFocus()
        self._try()

    def _try(self) -> None:
        assert self._data is not None
        self._current, self._cases = False, None
        work = partial(_try_plans, self._data, self._plans | self._edited, self._target, self._tried)
        self.run("Looking at the columns", work, self._show)

    def _show(self, result: tuple[dict[str, ColumnPlan], _Tried, list[str]]) -> None:
        (self._plans, self._tried, self._giveaways), self._current = result, True
        self._banner.setVisible(bool(self._giveaways))
        self.warning.setText(
            f"The target is given away by {listing(f'“{name}”' for name in self._giveaways)}. "
            f"Leave out what you would not know when predicting {self._target}."
        )
        outcomes = {name: outcome for name, (_, outcome) in self._tried.items()}
        rows = [self._row(name, plan, outcomes[name]) for name, plan in self._plans.items()]
        self.columns.fill(("Column", "Use as", "Becomes"), rows)
        self.summary.setText(counted(sum(len(outcome.variables) for outcome in outcomes.values()), "node"))
        usable = (name for name, plan in self._plans.items() if plan.kind in ("category", "number"))
        self.target.offer([("None", None), *((name, name) for name in usable)])
        self.target.show_value(self._target)
        self.editor.setEnabled(True)
        if self.columns.current < 0:
            troubled = (position for position, outcome in enumerate(outcomes.values()) if outcome.problem)
            self.columns.selectRow(next(troubled, 0))
        self._show_column()

    def _row(self, name: str, plan: ColumnPlan, outcome: Outcome) -> list[Cell]:
        if plan.kind == "ignore":
            return [Cell(text, "quiet") for text in (name, "Ignore", plan.reason)]
        becomes = Cell("")
        if outcome.problem:
            becomes = Cell("Needs a decision", "bad", strong=True)
        elif plan.kind == "date":
            unzoned = "; choose a time zone" if outcome.has_offsets else ""
            zone = f" in {plan.time_zone}" if plan.time_zone else unzoned
            becomes = Cell(listing(plan.parts or ()) + zone)
        elif outcome.variables:
            states = outcome.variables[0].states
            noun = "interval" if plan.kind == "number" else "state"
            becomes = Cell(f"{counted(len(states), noun)}: {listing(states, 12)}")
        return [Cell(name, strong=name == self._target), Cell(KIND_NAMES[plan.kind]), becomes]

    def _show_column(self) -> None:
        if self._plans:
            name = self._column
            plan = self._plans[name] if self._current else self._edited.get(name, self._plans[name])
            self.editor.show_plan(name, plan, self._tried[name][1])
