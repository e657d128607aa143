"""A report in a window of its own. It says when the document has moved on, and refreshes on request."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QCloseEvent, QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QCheckBox, QMenu, QToolButton, QWidget

from bayesloom.analysis.script import Call, python_script
from bayesloom.errors import BayesloomError
from bayesloom.model.network import Network
from bayesloom.progress import Progress
from bayesloom.report.export import REPORT_FORMATS, export_report
from bayesloom.report.result import Result
from bayesloom.report.value import Report
from bayesloom_app.jobs import Latest
from bayesloom_app.reports.body import ReportBody
from bayesloom_app.reports.options import Option, OptionBar
from bayesloom_app.theme import theme
from bayesloom_app.widgets.activity import Activity
from bayesloom_app.widgets.basics import IconButton, column, holder, label, row
from bayesloom_app.widgets.file_dialogs import ask_to_save
from bayesloom_app.widgets.notices import NoticeCard
from bayesloom_app.workspace import Notice, Workspace

if TYPE_CHECKING:
    from bayesloom.inference.engine import Engine

_ASKED_ABOUT = ("findings", "target", "scenarios", "expectations", "costs")


@dataclass(frozen=True)
class Question:
    """What an analysis is asked about: a snapshot, and the selected nodes if they restrict it.

    `chosen` is the latest selection that had any nodes, and `options` holds the values in the option bar.
    """

    network: Network
    engine: "Engine"
    nodes: tuple[str, ...] | None
    progress: Progress
    chosen: tuple[str, ...]
    options: Mapping[str, Any]
    step: int  # of a dynamic network: the one that the window shows


Analysis = Callable[[Question], Result | Call]
"""A `Call` is run by the window, which can then offer it as a script too."""


class WithOptions:
    """An analysis that has a bar of options."""

    def __init__(self, analysis: Analysis, *options: Option) -> None:
        self._analysis, self.options = analysis, options

    def __call__(self, question: Question) -> Result | Call:
        return self._analysis(question)


class ReportWindow(QWidget):
    def __init__(
        self, parent: QWidget, workspace: Workspace, title: str, analysis: Analysis, restrictable: bool
    ) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self._workspace, self._title, self.analysis, self._restrictable = (
            workspace,
            title,
            analysis,
            restrictable,
        )
        self.result: Result | None = None
        self.report: Report | None = None
        self.body: ReportBody | None = None
        self.notice: NoticeCard | None = None
        self._basis: Network | None = None
        self._job = Latest(workspace.jobs, self)
        self._call: Call | None = None
        self._chosen: tuple[str, ...] = ()
        self._subject = label(look="quiet")
        self.options = OptionBar(analysis.options if isinstance(analysis, WithOptions) else ())
        self.options.changed.connect(self.refresh)
        self.script_button = IconButton("copy", "Copy as Python", self.copy_script, labelled=True)
        self.script_button.hide()
        self.selected_only = QCheckBox("Selected nodes only")
        self.selected_only.setChecked(True)
        self.selected_only.clicked.connect(self.refresh)
        self.export_button = self._export_button()
        self.refresh_button = IconButton("refresh", "Refresh", self.refresh, labelled=True)
        heading = label(title, "title"), self._subject
        controls = (
            Activity([workspace.disk, workspace.jobs]),
            self.selected_only,
            self.refresh_button,
            self.script_button,
            self.export_button,
        )
        self._notices = column()
        top = column(row(*heading, None, *controls, spacing=12), self.options, self._notices)
        top.setContentsMargins(14, 12, 14, 0)
        self._content: QWidget = QWidget()
        self._column = column(top, self._content, spacing=0)
        self._column.setStretch(1, 1)
        self.setLayout(self._column)
        self.options.setVisible(bool(self.options.fields))
        self.resize(self.screen().availableSize().boundedTo(QSize(1220, 680)))
        for keys, action in (
            ("F5", self.refresh),
            ("Shift+R", self.refresh),
            ("Ctrl+W", self.close),
            ("Ctrl+E", self.export_button.showMenu),
        ):
            QShortcut(QKeySequence(keys), self).activated.connect(action)
        self.setFocus()  # until there is a table to take it
        workspace.document.changed.connect(self._check_currency)
        workspace.document.replaced.connect(self.close)

    @property
    def stale(self) -> bool:
        then, now = self._basis, self._workspace.network
        return then is not None and (
            then.nodes is not now.nodes
            or any(getattr(then, part) != getattr(now, part) for part in _ASKED_ABOUT)
        )

    def refresh(self) -> None:
        workspace = self._workspace
        network, selected = workspace.network, workspace.document.selection.nodes
        # A selection of observed nodes alone would leave no rows; it is what remains of entering findings.
        restricting = self._restrictable and not set(selected) <= network.findings.keys()
        nodes = selected if restricting and self.selected_only.isChecked() else None
        self.selected_only.setVisible(restricting)
        analysis, chosen, step = self.analysis, selected or self._chosen, workspace.document.time_step
        self._chosen = chosen
        self._job.abandon()
        try:
            options = self.options.values(network, selected)
        except BayesloomError as error:
            self._fail(network, error)
            return

        def work(progress: Progress) -> tuple[Result, Report, Call | None]:
            engine = workspace.live.engine_for(network, progress)
            answer = analysis(Question(network, engine, nodes, progress, chosen, options, step))
            result = answer.run(engine, progress) if isinstance(answer, Call) else answer
            report = result.report()
            for figure in report.figures:
                figure.svg(theme.colours.dark)  # drawn here, and only shown on the GUI thread
            return result, report, answer if isinstance(answer, Call) else None

        self._job.start(self._title, work, partial(self._show, network), partial(self._fail, network))

    def export(self, suffix: str) -> None:
        report = self.report
        if report is None:
            return
        stem = f"{report.network_name} {report.title.lower()}".strip()
        if path := ask_to_save(self, "Export Report", stem, {suffix: REPORT_FORMATS[suffix]}):
            self._workspace.disk.start(
                f"Exporting {path.name}",
                partial(export_report, report, path),
                lambda _: self._tell_if_open(Notice(f"Exported to {path}.")),
                lambda error: self._tell_if_open(Notice(str(error), error=True)),
            )

    def copy_script(self) -> None:
        def copy(script: str) -> None:
            QApplication.clipboard().setText(script)
            self._tell_if_open(Notice("Copied a Python script that makes this report."))

        if self._basis is not None and self._call:
            write = partial(python_script, self._basis, self._call, self._workspace.document.path)
            self._workspace.jobs.start("Writing the script", lambda _: write(), copy)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() != Qt.Key.Key_Escape:
            super().keyPressEvent(event)
        elif self.body and self.body.main and self.body.main.search.text():
            self.body.main.search.clear()
        else:
            self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        self._job.abandon()
        self.report = None

    def _export_button(self) -> QToolButton:
        made = IconButton("export", "Export", labelled=True)
        menu = QMenu(made)
        for suffix, name in REPORT_FORMATS.items():
            menu.addAction(f"{name} ({suffix})…", partial(self.export, suffix))
        made.setMenu(menu)
        made.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        made.setEnabled(False)
        return made

    def _show(self, basis: Network, outcome: tuple[Result, Report, Call | None]) -> None:
        (self.result, self.report, self._call), before = outcome, self.body
        self.body = ReportBody(self.report)
        self.body.hypothesis_chosen.connect(self._enter)
        if before and before.main and self.body.main:
            self.body.main.continue_from(before.main)
            self.body.setSizes(before.sizes())
        self._fill(basis, self.body)
        if self.body.main and not self.options.isAncestorOf(self.focusWidget()):
            self.body.main.view.setFocus()

    def _fail(self, basis: Network, error: BayesloomError) -> None:
        self.result = self.report = self.body = self._call = None
        self._fill(
            basis, holder(column(NoticeCard(Notice(str(error), error=True), closable=False), None, margin=14))
        )

    def _fill(self, basis: Network, content: QWidget) -> None:
        self._basis = basis
        self._column.replaceWidget(self._content, content)
        self._content.hide()
        self._content.deleteLater()
        self._content = content
        content.show()
        self._subject.setText(basis.name[:60])
        self.export_button.setEnabled(self.report is not None)
        self.script_button.setVisible(self._call is not None)
        self._check_currency()

    def _check_currency(self) -> None:
        what = "evidence" if self._basis and self._basis.nodes is self._workspace.network.nodes else "network"
        text = f"The {what} has changed since this report was made."
        self._tell(Notice(text, actions=[("Refresh", self.refresh)]) if self.stale else None)

    def _tell_if_open(self, notice: Notice) -> None:
        if self.report is None or self.stale:
            self._workspace.tell(notice)
        else:
            self._tell(notice)

    def _tell(self, notice: Notice | None) -> None:
        if self.notice and notice and self.notice.notice.text == notice.text:
            return
        if self.notice:
            self.notice.hide()
            self.notice.deleteLater()
        self.notice = NoticeCard(notice, closable=False) if notice else None
        if self.notice:
            self._notices.addWidget(self.notice)

    def _enter(self, name: str, state: str) -> None:
        network = self._workspace.network
        if network.resolves(name) and state in network[name].states:
            self._workspace.set_finding(name, state)
        else:
            self._tell(
                Notice(f"{name}: {state} is no longer in the network.", True, [("Refresh", self.refresh)])
            )
