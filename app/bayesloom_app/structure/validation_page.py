"""The Validation page: how well a target is predicted on cases that learning has not seen."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QCheckBox

from bayesloom.analysis.validation import SMOOTHING, validate
from bayesloom.analysis.validation_report import Validation
from bayesloom.editing.evidence import set_target
from bayesloom.errors import listing
from bayesloom.learning.scoring import without
from bayesloom.learning.structure.settings import Options
from bayesloom.model.network import Network
from bayesloom_app.reports.body import ReportBody
from bayesloom_app.structure.study import Study
from bayesloom_app.widgets.basics import literal
from bayesloom_app.widgets.fields import amount_field, whole_field
from bayesloom_app.wizards.choice import DataChoice
from bayesloom_app.wizards.giveaways import plans_without
from bayesloom_app.wizards.parts import Choice, captioned
from bayesloom_app.wizards.report_page import Analysis, ReportPage

_TESTS: dict[str, dict[str, float]] = {
    **{f"{folds} folds": {"folds": folds} for folds in (5, 10, 3, 2)},
    **{f"Hold out {share}%": {"holdout": share / 100} for share in (20, 30, 50)},
}
_EVERYTHING, _TABLES, _NOTHING = "Everything", "The tables", "Nothing"


class ValidationPage(ReportPage[Validation]):
    """With `choice`, the open network is tested on its cases. `study` is how a network was learned."""

    title = "Validation"
    hint = "The target is predicted for held-out cases, by the network and by two simple rivals."
    working = "Validating"

    def __init__(self, study: Study | None, choice: DataChoice | None = None) -> None:
        super().__init__()
        self._study, self._choice = study, choice
        self._network = Network()
        self._target: str | None = None
        self._state: str | None = None
        self.target = Choice("Target", self._choose_target)
        self.target.setPlaceholderText("Choose…")
        self.state = Choice("State in the charts", self._choose_state)
        self.test = Choice("Test by", self.start, _TESTS.items())
        self.relearn = Choice("Learn again in each fold", self._choose_depth)
        self.smoothing = amount_field("Smoothing", SMOOTHING)
        self.seed = whole_field("Seed", study.options["seed"] if study else 0)
        for field in (self.smoothing, self.seed):
            field.setFixedWidth(84)
            field.valueChanged.connect(self.start)
        fields = self.target, self.state, self.test, self.relearn, self.smoothing, self.seed
        boxes = [captioned(field.accessibleName(), field) for field in fields]
        self._giveaways: list[str] = []
        self.leave_out = QCheckBox()
        self.leave_out.clicked.connect(self.start)
        self.lay_out(*boxes, below=(self.leave_out,))
        boxes[3].setVisible(choice is not None)

    @property
    def _source(self) -> DataChoice:
        source = self._choice or (self._study and self._study.choice)
        assert source
        return source

    @property
    def stem(self) -> str:
        return f"{self._source.path.stem} validation"

    def enter(self) -> None:
        study, choice = self._study, self._choice
        depths = [_EVERYTHING]
        if choice is None:
            assert study
            self._network = study.network
        else:
            self._network = self.workspace.network
            same = study and study.made(self._network) and _same_table(study.choice, choice)
            depths = [*depths * bool(same), _TABLES, _NOTHING]
        self.relearn.offer((depth, depth) for depth in depths)
        self._offer_targets()
        super().enter()
        self.target.setFocus()

    def analysis(self) -> Analysis[Validation] | str:
        if self._target is None:
            return "Choose the target: the variable to predict."
        options: dict[str, Any] = {
            "state": self._state,
            "smoothing": self.smoothing.value(),
            "seed": self.seed.value(),
            **_TESTS[self.test.currentText()],
        }
        depth, gone = self.relearn.currentText(), self._giveaways * self.leave_out.isChecked()
        if depth == _EVERYTHING:
            assert self._study
            data, plans = self._study.choice.data, self._study.choice.plans
            options = {**_unconstrained(self._study.options, set(gone)), **options}
            work = partial(validate, data, self._target, plans=plans | plans_without(plans, gone), **options)
        else:
            assert self._source.cases is not None
            cases, refit = without(self._source.cases, gone), depth == _TABLES
            work = partial(validate, cases, self._target, network=self._network, refit=refit, **options)
        return lambda progress: work(progress=progress)

    def finish(self, result: Validation, body: ReportBody) -> None:
        self.state.show_value(result.state)
        body.setSizes([432, 528])
        told = [f"On {self._source.path.name}."]
        if self.leave_out.isChecked():
            told.append(f"The test leaves out {listing(self._giveaways)}; the network itself is unchanged.")
        else:
            self._offer_to_leave_out(list(result.giveaways))
        if self.relearn.currentText() != _NOTHING:
            told.append("Prior knowledge is not used.")
        self.told.setText(" ".join(told))
        super().finish(result, body)

    def _offer_to_leave_out(self, names: list[str]) -> None:
        self._giveaways = names
        self.leave_out.setChecked(False)
        self.leave_out.setText(f"Leave out what gives the target away: {literal(listing(names), 60)}")
        self.leave_out.setVisible(bool(names))

    def _offer_targets(self) -> None:
        network = self._network
        if self._study and self.relearn.currentText() == _EVERYTHING:
            names = [name for name in network.names if name in self._study.choice.plans]
        else:
            assert self._choice and self._choice.cases is not None
            names = [name for name in self._choice.cases.names if name in network]
        self.target.offer((network[name].label, name) for name in names)
        self._set_target(next((name for name in (self._target, network.target) if name in names), None))

    def _set_target(self, name: str | None) -> None:
        self._target, self._state = name, None
        self.target.show_value(name)
        self._offer_to_leave_out([])
        self.state.offer((state, state) for state in (self._network[name].states if name else ()))
        self.state.show_value(None)

    def _choose_target(self, name: str) -> None:
        self._set_target(name)
        if self._choice and self.workspace.network.target is None and name in self.workspace.network:
            self.workspace.edit("Set Target", lambda network: set_target(network, name))
        self.start()

    def _choose_state(self, state: str) -> None:
        self._state = state
        self.start()

    def _choose_depth(self, _: str) -> None:
        self._offer_targets()
        self.start()


def _unconstrained(options: Options, gone: set[str]) -> Options:
    """Without the constraints on these variables."""
    return options | Options(
        required=[arc for arc in options.get("required", ()) if gone.isdisjoint(arc)],
        forbidden=[arc for arc in options.get("forbidden", ()) if gone.isdisjoint(arc)],
        tiers=[[name for name in tier if name not in gone] for tier in options.get("tiers", ())],
    )


def _same_table(first: DataChoice, second: DataChoice) -> bool:
    assert first.data is not None and second.data is not None
    return first.data.reading == second.data.reading and len(first.data) == len(second.data)
