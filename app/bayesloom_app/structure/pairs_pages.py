"""The pages of a paired-comparison study: criterion and cues, the report, and questions about one pair."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QHeaderView, QTreeWidget, QTreeWidgetItem

from bayesloom.analysis.pairs import compare_pairs
from bayesloom.analysis.pairs_answer import PairAnswer
from bayesloom.analysis.pairs_objects import Objects, objects_in
from bayesloom.analysis.pairs_result import PairedComparison
from bayesloom.data.plans import default_plans
from bayesloom.data.table import Data
from bayesloom.errors import BayesloomError
from bayesloom.model.network import Network
from bayesloom.progress import Progress
from bayesloom.report.numbers import counted
from bayesloom_app.reports.body import ReportBody
from bayesloom_app.widgets.basics import button, column, label, row
from bayesloom_app.widgets.fields import whole_field
from bayesloom_app.wizards.choice import DataChoice
from bayesloom_app.wizards.frame import Page
from bayesloom_app.wizards.parts import Choice, TypedChoice, captioned, stretching
from bayesloom_app.wizards.report_page import Analysis, ReportPage

_TICKED, _UNTICKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


@dataclass
class Pairing:
    """`CuesPage` sets the arguments of `compare_pairs`, and `PairsPage` its result."""

    choice: DataChoice = field(default_factory=DataChoice)
    arguments: dict[str, Any] = field(default_factory=dict)
    result: PairedComparison | None = None


def _first_number(data: Data, progress: Progress) -> str | None:
    plans = default_plans(data, progress=progress)
    return next((name for name, plan in plans.items() if plan.kind == "number"), None)


class CuesPage(Page):
    title = "Cues"
    hint = "Each row is an object. Which of two has the higher criterion is to be told from their cues."

    def __init__(self, pairing: Pairing) -> None:
        super().__init__()
        self._pairing = pairing
        self._data: Data | None = None
        self._criterion: str | None = None
        self._names: str | None = None
        self._cues: list[str] | None = None  # None until the user ticks: every column that can be one
        self._objects: Objects | None = None
        self.criterion = Choice("Criterion", self._choose_criterion)
        self.names = Choice("Objects are named by", self._choose_names)
        self.repeats = whole_field("Hold-out splits", 30, most=10_000)
        self.share = whole_field("Objects to learn from", 50, least=1, most=99)
        self.share.setSuffix("%")
        self.seed = whole_field("Seed", 0)
        self.curve = QCheckBox("Draw a learning curve")
        self.curve.setChecked(True)
        self.cues = QTreeWidget()
        self.cues.setRootIsDecorated(False)
        self.cues.setAccessibleName("Cues")
        self.cues.setHeaderLabels(["Use as a cue", "Digit in a profile", "1 means"])
        self.cues.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.cues.setStyleSheet("QTreeView::item { padding: 4px; }")
        self.cues.itemChanged.connect(self._choose_cues)
        self.summary, self.notices = label(look="strong"), label(look="quiet", wrap=True)
        fields = self.criterion, self.names, self.repeats, self.share, self.seed
        top = row(*(captioned(each.accessibleName(), each) for each in fields), None, spacing=12)
        page = column(top, self.cues, row(self.summary, None, self.curve), self.notices, spacing=12)
        self.setLayout(stretching(page, self.cues))

    def enter(self) -> None:
        data = self._pairing.choice.data
        assert data is not None
        if data is not self._data or self._criterion is None:
            self._data, self._names, self._criterion, self._objects = data, None, None, None
            self.criterion.offer((name, name) for name in data.columns)
            self.names.offer([("Automatic", None), *((name, name) for name in data.columns)])
            self.cues.clear()
            self.run("Looking at the columns", partial(_first_number, data), self._choose_criterion)
        elif self._objects is None:
            self._survey()
        self.criterion.setFocus()

    def blocked(self) -> str | None:
        if self._criterion is None:
            return "Choose the criterion: a column of numbers."
        return None if self._objects else "Choose a criterion and cues that can be used."

    def leave(self, proceed: Callable[[], None]) -> None:
        assert self._objects
        self._pairing.arguments = {
            "data": self._data,
            "criterion": self._criterion,
            "cues": self._cues,
            "names": self._names,
            "repeats": self.repeats.value(),
            "train_share": self.share.value() / 100,
            "curve": self.curve.isChecked(),
            "seed": self.seed.value(),
        }
        proceed()

    @property
    def _items(self) -> list[QTreeWidgetItem]:
        return self.cues.findItems("", Qt.MatchFlag.MatchContains)

    def _choose_criterion(self, name: str | None) -> None:
        assert self._data is not None
        self._criterion, self._cues = name, None
        self.criterion.show_value(name)
        self.cues.clear()
        with QSignalBlocker(self.cues):
            for other in self._data.columns:
                if other != name:
                    QTreeWidgetItem(self.cues, [other]).setCheckState(0, _UNTICKED)
        self._survey()

    def _choose_names(self, name: str | None) -> None:
        self._names = name
        self._survey()

    def _choose_cues(self) -> None:
        self._cues = [item.text(0) for item in self._items if item.checkState(0) == _TICKED]
        self._survey()

    def _survey(self) -> None:
        data, criterion, cues, names = self._data, self._criterion, self._cues, self._names
        assert data is not None
        self._objects = None
        self.summary.clear()
        self.notices.clear()
        if criterion is not None:
            self.run("Looking at the cues", lambda _: objects_in(data, criterion, cues, names), self._show)
        self.changed.emit()

    def _show(self, objects: Objects) -> None:
        self._objects, meanings = objects, objects.meanings
        digits = {name: digit for digit, name in enumerate(objects.cues)}
        for item in self._items:
            digit = digits.get(item.text(0))
            with QSignalBlocker(self.cues):
                item.setCheckState(0, _UNTICKED if digit is None else _TICKED)
                item.setText(1, "" if digit is None else str(digit + 1))
                item.setText(2, "" if digit is None else meanings[digit])
        self.summary.setText(f"{counted(len(objects), 'object')}, {counted(len(objects.cues), 'cue')}")
        self.notices.setText(" ".join(objects.notices))
        self.changed.emit()


class PairsPage(ReportPage[PairedComparison]):
    title = "Study"
    hint = "Seven methods, on the objects that they learned from and on objects that they have not seen."
    next_text = "Ask About a Pair"
    working = "Comparing the methods"

    def __init__(self, pairing: Pairing, show: Callable[[Network], object]) -> None:
        super().__init__()
        self._pairing, self._show = pairing, show
        self._arguments: dict[str, Any] = {}
        plain = button("Open Network", lambda: self._open(trees=False))
        self.lay_out(actions=(plain, button("Open Network with Trees", lambda: self._open(trees=True))))

    def enter(self) -> None:
        if self.result is None or self._arguments != self._pairing.arguments:
            super().enter()

    def analysis(self) -> Analysis[PairedComparison]:
        arguments = self._arguments = self._pairing.arguments
        return lambda progress: compare_pairs(**arguments, progress=progress)

    def finish(self, result: PairedComparison, body: ReportBody) -> None:
        assert body.main
        self._pairing.result = result
        self.slot.fill(body.as_tabs("Methods", "Learning curve, cues and tree"))
        self.told.setText(" ".join(result.notices)[:400])  # in full on the second tab
        body.main.view.setFocus()
        super().finish(result, body)

    def _open(self, trees: bool) -> None:
        assert self.result
        network = self.result.network_with_trees if trees else self.result.network
        self._show(network.replace(target=self.result.outcome))


class AskPage(ReportPage[PairAnswer]):
    title = "Ask"
    hint = "Choose two objects, or type cue profiles: a digit for each cue, 1 where the object has it."
    next_text = "Done"
    working = "Asking each method"

    def __init__(self, pairing: Pairing, show: Callable[[Network], object]) -> None:
        super().__init__()
        self._pairing, self._show = pairing, show
        self._objects: Objects | None = None
        self._asked: list[str] = []
        self.sides = TypedChoice("A", 24), TypedChoice("B", 24)
        for side in self.sides:
            side.entered.connect(self._ask)
        fields = (part for side in self.sides for part in (label(side.accessibleName(), "strong"), side))
        self.lay_out(*fields, button("Swap", self._swap), actions=(button("Show on Canvas", self._open),))

    def enter(self) -> None:
        assert self._pairing.result
        objects = self._pairing.result.objects
        if objects is not self._objects:
            self._objects = objects
            for start, side in enumerate(self.sides):
                side.clear()
                side.addItems(objects.names)
                side.setCurrentIndex(start)
        super().enter()
        self.sides[0].setFocus()

    def analysis(self) -> Analysis[PairAnswer] | str:
        study, self._asked = self._pairing.result, self._typed
        assert study
        first, second = self._asked
        return (lambda _: study.answer(first, second)) if first and second else "Give both A and B."

    def refuse(self, error: BayesloomError) -> None:
        super().refuse(error)
        self.again.hide()  # the same question would be refused again

    def finish(self, result: PairAnswer, body: ReportBody) -> None:
        assert self._objects
        self.told.setText(f"A profile's digits are, in order: {', '.join(self._objects.cues)}.")
        super().finish(result, body)

    @property
    def _typed(self) -> list[str]:
        return [side.currentText().strip() for side in self.sides]

    def _ask(self) -> None:
        if self.isVisible() and self._typed != self._asked:
            self.start()

    def _swap(self) -> None:
        for side, text in zip(self.sides, reversed(self._typed), strict=True):
            side.setEditText(text)
        self._ask()

    def _open(self) -> None:
        study = self._pairing.result
        assert study and self.result
        self._show(study.network_with_trees.replace(target=study.outcome, findings=self.result.findings))
