"""The Result page: prior, data and learned side by side, what deserves a look, and the robustness check."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QTabWidget, QWidget

from bayesloom.errors import BayesloomError
from bayesloom.learning.fit_report import flag_sentences
from bayesloom.learning.fit_result import Fit
from bayesloom.model.network import Network
from bayesloom.model.node import Node
from bayesloom.progress import Progress
from bayesloom.report.numbers import counted
from bayesloom.report.result import Result
from bayesloom.report.value import Caution
from bayesloom_app.widgets.basics import IconButton, button, column, holder, label, restyle, row
from bayesloom_app.widgets.fields import amount_field, banner
from bayesloom_app.wizards.comparison import Comparison
from bayesloom_app.wizards.frame import Page
from bayesloom_app.wizards.learning import Learning
from bayesloom_app.wizards.parts import Cell, CellTable
from bayesloom_app.wizards.report_pane import Slot, ask_to_export, show_result


class ResultPage(Page):
    """On Finish, `take` gets the learned network. It may refuse it with a `BayesloomError`.

    `controls` stand beside the summary. A subclass may give its own `note`, `view` and `exported`.
    """

    title = "Result"
    hint = "Each learned row lies between its prior and the data, weighed by experience and count."

    def __init__(self, learning: Learning, take: Callable[[Network], object], *controls: QWidget) -> None:
        super().__init__()
        self._learning, self._take = learning, take
        self._plain: Fit | None = None
        self.fit: Fit
        self.summary, self.notices, self.flagged = label(look="strong"), label(wrap=True), label(wrap=True)
        self.notices.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.smooth = QCheckBox("Smooth the zeros")
        self.amount = amount_field("Smoothing", 1, "Add ", " to each", least=0.0001)
        self.smooth.toggled.connect(self.show_fit)
        self.amount.valueChanged.connect(self.show_fit)
        self.flags = banner(self.flagged, self.smooth, self.amount)
        self.nodes = CellTable("Nodes", stretch=0)
        self.nodes.setFixedWidth(250)
        self.nodes.picked.connect(self._show_node)
        self.table, self.robustness = Slot(), Slot()
        tables = row(self.nodes, self.table, spacing=12)
        tables.setContentsMargins(0, 8, 0, 0)
        tables.setStretch(1, 1)
        self.tabs = QTabWidget()
        self.tabs.addTab(holder(tables), "Tables")
        self.tabs.addTab(self.robustness, "Robustness")
        export = IconButton("export", "Export Report…", self._export, labelled=True)
        top = row(self.summary, None, *controls, export)
        page = column(top, self.notices, self.flags, self.tabs, spacing=6)
        page.setStretchFactor(self.tabs, 1)
        self.setLayout(page)

    def enter(self) -> None:
        if self._plain is not self._learning.fit:
            self._plain = self._learning.fit
            self.show_fit()
            self._offer_check()
        self.nodes.setFocus()

    def leave(self, proceed: Callable[[], None]) -> None:
        try:
            self._take(self.fit.network)
        except BayesloomError as error:
            self.refuse(error)
        else:
            proceed()

    def show_fit(self) -> None:
        plain = self._plain
        assert plain
        fit = self.fit = plain.smoothed(self.amount.value()) if self.smooth.isChecked() else plain
        tables, cases = counted(len(fit.network), "table"), counted(fit.cases, "case")
        self.summary.setText(f"{len(fit.counts):,} of {tables} learned from {cases}")
        self.notices.setText(" ".join(plain.notices))
        self.notices.setVisible(bool(plain.notices))
        cautioned = any(isinstance(notice, Caution) for notice in plain.notices)
        restyle(self.notices, "look", "bad" if fit.impossible or not fit.converged or cautioned else "quiet")
        self.flagged.setText(" ".join([*flag_sentences(fit), *fit.remarks[len(plain.remarks) :]]))
        self.flags.setVisible(bool(self.flagged.text()))
        for control in (self.smooth, self.amount):
            control.setVisible(bool(plain.zeros))
        self.amount.setEnabled(self.smooth.isChecked())
        self.show_nodes()

    def show_nodes(self) -> None:
        fit = self.fit
        self.nodes.fill(("Node", "Note"), [[Cell(node.label), self.note(node.name)] for node in fit.network])
        if self.nodes.current < 0:
            self.nodes.selectRow(fit.network.index(next(iter(fit.counts), fit.network.names[0])))
        self._show_node()

    def note(self, name: str) -> Cell:
        if name not in self.fit.counts:
            return Cell("not learned", "quiet")
        if name in self.fit.zeros:
            return Cell("zeros", "bad", strong=True)
        if empty := self.fit.rows_without_data.get(name):
            return Cell(counted(len(empty), "empty row"))
        return Cell("smoothed" if name in self.fit.smoothed_rows else "", "quiet")

    def _show_node(self) -> None:
        self.table.fill(self.view(self.fit.network.nodes[max(self.nodes.current, 0)]))

    def view(self, node: Node) -> QWidget:
        if node.name not in self.fit.counts:
            return _centred(f"{node.label} is not learned: {self.fit.not_learned[node.name]}.")
        return Comparison(self.fit, node.name)

    def _offer_check(self) -> None:
        if self.fit.method == "counting":
            self.robustness.fill(_centred("These tables were counted, so they cannot depend on a start."))
        else:
            text = (
                "EM climbs from the prior. Rerun it from random tables, to see which results depend on that."
            )
            self.robustness.fill(_centred(text, button("Check Robustness", self._check, primary=True)))

    def _check(self) -> None:
        network, cases, options = self._learning.prior, self._learning.cases, self._learning.options

        def check(progress: Progress) -> Result:
            from bayesloom.learning.robustness import robustness

            given = {name: options[name] for name in ("max_iterations", "seed")}
            return robustness(network, cases, **given, progress=progress)

        self.tabs.setFocus()
        show_result(
            self, self.robustness, "Checking robustness", check, lambda _, body: body.setSizes([340, 620])
        )

    def exported(self) -> Result:
        return self.fit

    def _export(self) -> None:
        stem = f"{self.fit.network.name} learned tables".strip()
        ask_to_export(
            self, self.exported(), stem, lambda path: self.summary.setText(f"Exported to {path.name}.")
        )


def _centred(text: str, *controls: QWidget) -> QWidget:
    words = label(text, "quiet", wrap=True)
    words.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return holder(column(None, words, row(None, *controls, None), None))
