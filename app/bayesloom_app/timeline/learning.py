"""The wizard that learns a dynamic network's tables from sequences."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QWidget

from bayesloom.data.table import Data
from bayesloom.errors import BayesloomError
from bayesloom.learning.fit_report import flag_sentences
from bayesloom.learning.fit_result import Fit
from bayesloom.learning.sequence_cases import over_steps, wide_length
from bayesloom.model.network import Network
from bayesloom.report.numbers import counted
from bayesloom_app.reports.body import ReportBody
from bayesloom_app.widgets.basics import column, holder, label, row
from bayesloom_app.wizards.choice import DataChoice
from bayesloom_app.wizards.data_page import DataPage
from bayesloom_app.wizards.frame import Page, Wizard
from bayesloom_app.wizards.learn_page import LearnPage
from bayesloom_app.wizards.learning import Learning
from bayesloom_app.wizards.match_page import MatchPage
from bayesloom_app.wizards.parts import Choice, captioned, stretching
from bayesloom_app.wizards.prior_page import PriorPage
from bayesloom_app.wizards.report_pane import Slot, show_result
from bayesloom_app.workspace import Workspace

_WITHOUT = {"sequence": "None: all rows are one sequence", "step": "None: the rows are in order"}


class SequencesPage(Page):
    title = "Sequences"
    hint = "Each row is one time step of one sequence, such as a month of one pump."

    def __init__(self, choice: DataChoice) -> None:
        super().__init__()
        self._choice = choice
        self._offered: object = None
        self.columns: dict[str, str | None] = dict.fromkeys(_WITHOUT)
        self.choosers = {
            role: Choice(f"{role.title()} column", partial(self._choose, role)) for role in _WITHOUT
        }
        for chooser in self.choosers.values():
            chooser.setMinimumWidth(260)
        fields = (
            captioned("The column that tells sequences apart", self.choosers["sequence"]),
            captioned("The column that numbers the steps", self.choosers["step"]),
        )
        remark = "Each sequence starts at its earliest row. A step without a row counts as unobserved."
        self.length = 0  # of a wide table's sequences
        self.unrolled: Network | None = None  # over that many steps
        self._long = holder(column(row(*fields, None, spacing=16), label(remark, "quiet", wrap=True)))
        self._wide = label(wrap=True)
        self.setLayout(column(self._long, self._wide, None))

    def enter(self) -> None:
        data = self._choice.data
        assert data is not None
        if data.columns == self._offered:
            return
        self._offered, self.length = data.columns, wide_length(self.workspace.network, data)
        self.hint = "Each row is a whole sequence." if self.length else SequencesPage.hint
        self._wide.setText(
            f"The titles of the columns number {counted(self.length, 'step')}, so there is nothing to choose."
        )
        self._wide.setVisible(bool(self.length))
        self._long.setVisible(not self.length)
        nodes = {name.casefold() for name in self.workspace.network.names}
        for role, chooser in self.choosers.items():
            # Learning takes a column of the usual name unless it is given another, so "None" would be untrue.
            usual = self.columns[role] = None if role in nodes or self.length else data.find(role)
            chooser.offer(
                [*[(_WITHOUT[role], None)] * (usual is None), *((name, name) for name in data.columns)]
            )
            chooser.show_value(usual)

    def blocked(self) -> str | None:
        same = self.columns["step"] is not None and self.columns["step"] == self.columns["sequence"]
        return "Choose two different columns." if same else None

    def leave(self, proceed: Callable[[], None]) -> None:
        def take(unrolled: Network | None) -> None:
            self.unrolled = unrolled
            proceed()

        if self.length:
            self.run("Unrolling", partial(over_steps, self.workspace.network, self.length), take)
        else:
            take(None)

    def _choose(self, role: str, name: str | None) -> None:
        self.columns[role] = name
        self.changed.emit()


class MatchSequencesPage(MatchPage):
    def __init__(self, choice: DataChoice, sequences: SequencesPage) -> None:
        super().__init__(choice)
        self._sequences = sequences

    def network(self) -> Network:
        return self._sequences.unrolled or super().network()

    def other_use(self, name: str) -> str | None:
        roles = {column: f"The {role}" for role, column in self._sequences.columns.items()}
        return roles.get(name) or super().other_use(name)


def _fit_sequences(network: Network, data: Data, **options: Any) -> Fit:
    from bayesloom.learning.sequences import fit_sequences  # its compiler is slow to import

    return fit_sequences(network, data, **options)


class LearnSequencesPage(LearnPage):
    def __init__(self, learning: Learning, sequences: SequencesPage) -> None:
        super().__init__(learning)
        self._sequences = sequences

    def fitting(self) -> "partial[Fit]":
        choice, columns = self._learning.choice, self._sequences.columns
        assert choice.data is not None
        matched = {
            name: node for name, node in choice.mapping.columns.items() if name not in columns.values()
        }
        mapping = replace(choice.mapping, columns=matched)
        return partial(_fit_sequences, self._learning.prior, choice.data, mapping=mapping, **columns)


class LearnedPage(Page):
    title = "Result"
    hint = "Each table is learned once, from all the steps that use it. Finish puts them in the network."

    def __init__(self, learning: Learning) -> None:
        super().__init__()
        self._learning = learning
        self._report, self._told = Slot(), label(look="quiet", wrap=True)
        self.setLayout(stretching(column(self._told, self._report), self._report))

    def enter(self) -> None:
        fit = self._learning.fit
        assert fit
        self._report.fill(QWidget())
        self._told.setText(" ".join([*fit.notices, *flag_sentences(fit)]))
        show_result(self, self._report, "Reporting", lambda _: fit, self._show)

    def _show(self, fit: Fit, body: ReportBody) -> None:
        self._report.fill(body.as_tabs("Tables", "Summary"))

    def leave(self, proceed: Callable[[], None]) -> None:
        workspace, fit = self.workspace, self._learning.fit
        assert fit
        if workspace.network.nodes != self._learning.basis.nodes:
            self.refuse(BayesloomError("The network has been edited meanwhile. Go back, and learn again."))
        elif workspace.edit("Learn Tables", lambda network: network.replace(nodes=fit.network.nodes)):
            text = f"Learned {counted(len(fit.counts), 'table')} from {counted(fit.cases, 'sequence')}."
            workspace.tell_with_undo(text)
            proceed()


def sequence_wizard(parent: QWidget, workspace: Workspace, path: Path | None) -> Wizard:
    choice = DataChoice()
    learning, sequences = Learning(choice, lambda: workspace.network), SequencesPage(choice)
    pages = DataPage(choice, path), sequences, MatchSequencesPage(choice, sequences), PriorPage(learning)
    last = LearnSequencesPage(learning, sequences), LearnedPage(learning)
    wizard = Wizard(parent, workspace, "Learn from Sequences", (*pages, *last))
    workspace.document.replaced.connect(wizard.close)
    return wizard
