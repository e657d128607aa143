"""The choice of method, with only those settings that the method reads."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from bayesloom.learning.structure.settings import METHODS, SCORES, TARGET_METHODS, Method, Options, Settings
from bayesloom_app.widgets.basics import row, tooltip
from bayesloom_app.widgets.fields import amount_field, whole_field
from bayesloom_app.wizards.parts import Choice, captioned

_SCORED = ("order", "greedy", "tabu", "markov_blanket")
_RESTARTED = ("order", "markov_blanket")


class SearchBar(QWidget):
    changed = Signal()

    def __init__(self, given: Options | None = None) -> None:
        super().__init__()
        start = Settings(target="", **(given or Options()))
        self._method = start.method
        self.method = Choice("Method", self._choose)
        self.method.setMinimumContentsLength(22)
        self.score = Choice("Score", self._change, [(title, key) for key, title in SCORES.items()])
        self.score.setMinimumContentsLength(5)
        self.score.show_value(start.score)
        self.tables = Choice("Tables", self._change, [("Full", False), ("Trees", True)])
        self.tables.setMinimumContentsLength(5)
        self.tables.setToolTip(tooltip("Trees share rows, so that few cases can support more parents."))
        self.tables.show_value(start.trees)
        self.sample_size = amount_field("Equivalent sample size", start.equivalent_sample_size, least=0.0001)
        self.significance = amount_field("Significance level", start.significance, least=0.0001, most=0.9999)
        self.significance.setSingleStep(0.01)
        self.restarts = whole_field("Restarts", start.restarts, most=1000)
        self.seed = whole_field("Seed", start.seed)
        numbers = self.sample_size, self.significance, self.restarts, self.seed
        for field in numbers:
            field.setFixedWidth(130 if field in numbers[:2] else 84)
            field.valueChanged.connect(self._change)
        fields = self.method, self.tables, self.score, *numbers
        self._boxes: dict[QWidget, QWidget] = {
            each: captioned(each.accessibleName(), each) for each in fields
        }
        self.setLayout(row(*self._boxes.values(), spacing=12))
        self._show()

    def offer(self, targeted: bool) -> None:
        """The methods for a target are offered only when there is one."""
        usable = [key for key in METHODS if targeted or key not in TARGET_METHODS]
        self._method = self._method if self._method in usable else Settings.method
        self.method.offer((METHODS[key], key) for key in usable)
        self.method.show_value(self._method)
        self.method.setToolTip(tooltip("" if targeted else "With a target, three more methods are offered."))
        self._show()

    @property
    def options(self) -> Options:
        trees = self.tables.currentIndex() == 1
        scored = self._method in _SCORED and not trees
        return Options(
            method=self._method,
            score=list(SCORES)[self.score.currentIndex()] if scored else Settings.score,
            trees=trees,
            equivalent_sample_size=self.sample_size.value(),
            significance=self.significance.value(),
            restarts=self.restarts.value(),
            seed=self.seed.value(),
        )

    def _choose(self, method: Method) -> None:
        self._method = method
        self._change()

    def _change(self, *_: object) -> None:
        self._show()
        self.changed.emit()

    def _show(self) -> None:
        options = self.options
        for field, read in (
            (self.score, self._method in _SCORED and not options["trees"]),
            (self.sample_size, options["score"] == "bdeu"),
            (self.significance, self._method == "pc"),
            (self.restarts, self._method in _RESTARTED),
        ):
            self._boxes[field].setVisible(read)
