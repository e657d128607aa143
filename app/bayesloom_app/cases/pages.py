"""The last pages of the wizards that score and impute a table of cases."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from bayesloom.data.writing import DATA_FORMATS, write_data
from bayesloom.progress import Progress
from bayesloom_app.reports.body import ReportBody
from bayesloom_app.widgets.basics import SearchField, column
from bayesloom_app.widgets.fields import whole_field
from bayesloom_app.widgets.file_dialogs import ask_to_save
from bayesloom_app.wizards.choice import DataChoice
from bayesloom_app.wizards.frame import Page
from bayesloom_app.wizards.parts import Choice, captioned
from bayesloom_app.wizards.report_page import Analysis, ReportPage

if TYPE_CHECKING:
    import polars

    from bayesloom.analysis.case_scores import Scores
    from bayesloom.analysis.imputation import Imputation, Method

_METHODS: "dict[str, Method]" = {"The most likely state": "likeliest", "A random draw": "sample"}


def _save(
    page: Page, stem: str, table: "Callable[[], polars.DataFrame]", proceed: Callable[[], None]
) -> None:
    def saved(_: None) -> None:
        page.workspace.tell(f"Saved {path}.")
        proceed()

    if path := ask_to_save(page, "Save Cases", stem, DATA_FORMATS):
        page.run(f"Saving {path.name}", lambda progress: write_data(table(), path, progress), saved)


class PredictPage(Page):
    title = "Predict"
    hint = "Tick any nodes to predict from the rest of each case. With none, the cases are only scored."

    def __init__(self) -> None:
        super().__init__()
        self.list, self.search = QListWidget(), SearchField("Filter nodes")
        self.list.setAccessibleName("Nodes to predict")
        self.list.setProperty("bare", True)
        self.search.textChanged.connect(self._filter)
        self.setLayout(column(self.search, self.list))

    @property
    def _items(self) -> list[QListWidgetItem]:
        return [self.list.item(position) for position in range(self.list.count())]

    @property
    def chosen(self) -> list[str]:
        ticked = (item for item in self._items if item.checkState() == Qt.CheckState.Checked)
        return [item.data(Qt.ItemDataRole.UserRole) for item in ticked]

    def enter(self) -> None:
        network = self.workspace.network
        chosen = self.chosen if self.list.count() else [network.target]
        self.list.clear()
        for node in network:
            item = QListWidgetItem(node.label, self.list)
            item.setData(Qt.ItemDataRole.UserRole, node.name)
            item.setCheckState(Qt.CheckState.Checked if node.name in chosen else Qt.CheckState.Unchecked)
        self._filter()
        self.list.setFocus()

    def _filter(self) -> None:
        for item in self._items:
            item.setHidden(not self.search.matches(item.text()))


class ScorePage(ReportPage["Scores"]):
    """`show_case` gets the position of a case that the user wants to see on the monitors."""

    title = "Scores"
    hint = "A gain below 0 marks a case whose values conflict. Double-click a case to see it on the monitors."
    next_text = "Save Scores…"
    working = "Scoring"

    def __init__(self, choice: DataChoice, predict: PredictPage, show_case: Callable[[int], object]) -> None:
        super().__init__()
        self._choice, self._predict, self._show_case = choice, predict, show_case
        self.lay_out()

    @property
    def stem(self) -> str:
        return f"{self._choice.path.stem} scores"

    def analysis(self) -> "Analysis[Scores]":
        network, nodes = self.workspace.network, self._predict.chosen
        data, mapping = self._choice.data, self._choice.mapping

        def work(progress: Progress) -> "Scores":
            from bayesloom.analysis.case_scores import score

            return score(network, data, nodes, mapping=mapping, progress=progress)

        return work

    def finish(self, result: "Scores", body: ReportBody) -> None:
        assert body.main
        view = body.main.view
        view.doubleClicked.connect(lambda index: self._show_case(view.rows.order[index.row()]))
        view.setFocus()
        body.setSizes([400 if self._predict.chosen else 300, 560])
        super().finish(result, body)

    def leave(self, proceed: Callable[[], None]) -> None:
        assert self.result
        _save(self, f"{self._choice.path.stem} scored", self.result.beside_data, proceed)


class ImputePage(ReportPage["Imputation"]):
    title = "Impute"
    hint = "Each missing cell is filled in from the rest of its case. Random draws keep the data's spread."
    next_text = "Save Filled Data…"
    working = "Imputing"

    def __init__(self, choice: DataChoice) -> None:
        super().__init__()
        self._choice = choice
        self.method = Choice("Fill with", self.start, _METHODS.items())
        self.method.setMinimumContentsLength(20)
        self.seed = whole_field("Seed", 0)
        self.seed.valueChanged.connect(self.start)
        self.lay_out(captioned("Fill with", self.method), captioned("Seed", self.seed))

    @property
    def stem(self) -> str:
        return f"{self._choice.path.stem} imputed cells"

    def enter(self) -> None:
        super().enter()
        self.method.setFocus()

    def analysis(self) -> "Analysis[Imputation]":
        network, data, mapping = self.workspace.network, self._choice.data, self._choice.mapping
        method, seed = _METHODS[self.method.currentText()], self.seed.value()
        self.seed.setEnabled(method == "sample")

        def work(progress: Progress) -> "Imputation":
            from bayesloom.analysis.imputation import impute

            return impute(network, data, method=method, seed=seed, mapping=mapping, progress=progress)

        return work

    def leave(self, proceed: Callable[[], None]) -> None:
        assert self.result
        _save(self, f"{self._choice.path.stem} filled", self.result.to_frame, proceed)
