"""The main window. It joins the parts, which otherwise know only the workspace."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Literal

from PySide6.QtCore import QByteArray, QEvent, QObject, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QStackedWidget

from bayesloom.model.network import Network
from bayesloom_app.analyses.checks import ChecksPanel
from bayesloom_app.analyses.chooser import OverlayChooser
from bayesloom_app.analyses.observe_next import ObserveNextPanel
from bayesloom_app.analyses.whiskers import Whiskers
from bayesloom_app.canvas.view import Canvas
from bayesloom_app.commands import table
from bayesloom_app.commands.actions import Actions
from bayesloom_app.commands.structure import open_wizard
from bayesloom_app.document import Selection
from bayesloom_app.inspector.panel import Inspector
from bayesloom_app.monitors.panel import MonitorPanel
from bayesloom_app.monitors.scenarios import ScenarioPanel
from bayesloom_app.monitors.soft_editor import SoftEvidenceEditor
from bayesloom_app.settings import settings
from bayesloom_app.shell.context_menu import show_menu, show_node_menu
from bayesloom_app.shell.files import Files
from bayesloom_app.shell.guide import Guide
from bayesloom_app.shell.node_list import NodeList
from bayesloom_app.shell.panels import Panels
from bayesloom_app.shell.status import StatusBar
from bayesloom_app.shell.welcome import Welcome
from bayesloom_app.tables.editor import TableEditor
from bayesloom_app.theme import theme
from bayesloom_app.timeline.panel import TimelinePanel
from bayesloom_app.widgets.notices import NoticeStack
from bayesloom_app.workspace import Notice, Workspace
from bayesloom_resources import Example

if TYPE_CHECKING:
    from bayesloom_app.reports.window import Analysis, ReportWindow


class MainWindow(QMainWindow):
    open_windows: ClassVar[list["MainWindow"]] = []
    workspace: Workspace
    files: Files
    canvas: Canvas
    panels: Panels
    commands: Actions
    whiskers: Whiskers

    def __init__(self) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setAcceptDrops(True)
        self.editing = False
        self._may_close = False
        self.workspace = workspace = Workspace(self)
        self.files = Files(self)
        self.canvas = Canvas(workspace)
        self.monitors = MonitorPanel(workspace)
        self.node_list = NodeList(workspace)
        self.scenarios = ScenarioPanel(workspace, lambda: self.commands.by_id["compare-scenarios"].trigger())
        self.guide = Guide()
        self.tables = TableEditor(workspace)
        self.inspector = Inspector(workspace)
        self.timeline = TimelinePanel(workspace, lambda command: self.commands.by_id[command].trigger())
        self.overlays = OverlayChooser(self.canvas)
        self.whiskers = Whiskers(workspace)
        self.observe_next = ObserveNextPanel(workspace)
        self.checks = ChecksPanel(workspace, lambda: self.show_panel("checks"))
        self.panels = Panels(
            self.canvas,
            {
                "nodes": self.node_list,
                "monitors": self.monitors,
                "scenarios": self.scenarios,
                "guide": self.guide,
                "table": self.tables,
                "timeline": self.timeline,
                "properties": self.inspector,
                "observe-next": self.observe_next,
                "checks": self.checks,
            },
        )
        self.commands = Actions(self, [self.canvas, self.node_list.view])
        self.commands.lend_evidence_keys(self.monitors.list, self.observe_next.view, self.scenarios.list)
        self.panels.addToolBar(self.commands.toolbar())
        self.status = StatusBar(workspace)
        self.setStatusBar(self.status)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.panels)
        self.setCentralWidget(self._pages)
        self.notices = NoticeStack(self._pages)
        self.welcome: Welcome | None = None
        self._show_welcome()
        self._restyle()
        self._connect()
        self.resize(self.screen().availableSize().boundedTo(QSize(1400, 880)))
        if isinstance(geometry := settings().value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        self._show_title()
        self.commands.refresh()
        self.open_windows.append(self)

    @property
    def network(self) -> Network:
        return self.workspace.network

    @property
    def selection(self) -> Selection:
        return self.workspace.document.selection

    def show_panel(self, name: str) -> None:
        dock = self.panels.docks[name]
        dock.show()
        dock.raise_()
        dock.widget().setFocus()

    def show_guide(self, example: Example) -> None:
        self.guide.show_page(example.guide_path)
        self.show_panel("guide")
        self.panels.resizeDocks([self.panels.docks["guide"]], [290], Qt.Orientation.Horizontal)
        self.canvas.setFocus()

    def show_report(self, title: str, analysis: "Analysis", restrictable: bool = True) -> "ReportWindow":
        """Open a report, or bring the open one of that title up to date."""
        from bayesloom_app.reports.window import ReportWindow  # its renderers are slow to import

        showing = (each for each in self.findChildren(ReportWindow) if each.isVisible())
        report = next((each for each in showing if each.windowTitle() == title), None)
        report = report or ReportWindow(self, self.workspace, title, analysis, restrictable)
        report.analysis = analysis
        report.refresh()
        report.show()
        report.raise_()
        report.activateWindow()
        return report

    def edit_table(self, pane: Literal["prior", "experience"] = "prior") -> None:
        """Show the selected node's table, ready for typing."""
        self.tables.show_pane(pane)
        self.show_panel("table")
        if name := self.selection.current:
            QTimer.singleShot(0, self, lambda: self._keep_in_view(name))  # once the canvas has made room

    def edit_soft_finding(self, name: str, typed: str = "") -> None:
        SoftEvidenceEditor(self, self.workspace, name, typed)

    def finish_typing(self) -> None:
        """Have a half-typed name or cell kept, as if the user had clicked elsewhere."""
        if (focused := QApplication.focusWidget()) and self.isAncestorOf(focused):
            focused.clearFocus()
            focused.setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # Not a shortcut, which would take Enter from others. One passed on by a field is not spontaneous.
        pressed = event.type() == QEvent.Type.KeyPress and event.spontaneous()
        if pressed and isinstance(event, QKeyEvent) and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.commands.by_id["edit-table"].trigger()
            return True
        return False

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        from bayesloom.data.reading import DATA_SUFFIXES  # slow, so not before the first paint

        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        tables = [path for path in paths if path.suffix.lower() in DATA_SUFFIXES]
        for path in tables:
            open_wizard("learn_from_data", self, path)
        for number, path in enumerate(path for path in paths if path not in tables):
            window = MainWindow() if number else self
            window.show()
            window.files.open(path)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._may_close:
            self.files.when_safe(self._allow_closing)
        event.setAccepted(self._may_close)
        if self._may_close and self in self.open_windows:
            self.open_windows.remove(self)
            settings().setValue("geometry", self.saveGeometry())
            if self.editing:
                self.panels.put_guide_away()
                self.panels.remember()
            self.workspace.close()
            self.files.close()

    def _keep_in_view(self, name: str) -> None:
        if name in self.network:
            self.canvas.reveal(name)

    def _allow_closing(self) -> None:
        self._may_close = True
        self.close()  # for when a save has ended after the close event

    def _connect(self) -> None:
        workspace, document = self.workspace, self.workspace.document
        workspace.noticed.connect(self.notices.post)
        workspace.withdrawn.connect(self.notices.withdraw)
        document.replaced.connect(self._show_document)
        document.changed.connect(self._show_title)
        document.saved.connect(self._show_title)
        theme.changed.connect(self._restyle)
        theme.changed.connect(self._show_welcome)
        self.canvas.scene_changed.connect(self._explain_neighbourhood)
        self.canvas.menu_requested.connect(partial(show_menu, self))
        self.canvas.installEventFilter(self)
        self.canvas.open_requested.connect(lambda: self.edit_table())
        for panel in (self.tables, self.inspector):
            panel.escaped.connect(self.canvas.setFocus)
        self.monitors.list.menu_requested.connect(partial(show_node_menu, self))
        self.monitors.list.editor_requested.connect(self.edit_soft_finding)
        self.timeline.grid.editor_requested.connect(self.edit_soft_finding)
        self.timeline.wanted.connect(self._offer_timeline)
        view = self.node_list.view
        view.customContextMenuRequested.connect(lambda point: show_menu(self, view.mapToGlobal(point)))

    def _restyle(self) -> None:
        self.setStyleSheet(theme.style_sheet)

    def _show_welcome(self) -> None:
        if self.welcome:
            self._pages.removeWidget(self.welcome)
            self.welcome.deleteLater()
            self.welcome = None
        if not self.editing:
            icons = {command.id: command.icon for command in table.COMMANDS}
            self.welcome = Welcome(
                self.files, [(self.commands.by_id[each], icons[each]) for each in table.WELCOME]
            )
            self._pages.setCurrentIndex(self._pages.addWidget(self.welcome))
            self.notices.raise_()

    def _show_document(self) -> None:
        if not self.editing:
            self.editing = True
            self._show_welcome()
            self.panels.restore()
            self.notices.float_over(self.canvas)
        self.panels.put_guide_away()
        if not self.network.nodes:
            self.panels.docks["table"].show()
        self._offer_timeline(self.network.horizon is not None)
        self.canvas.setFocus()
        self._show_title()
        self.commands.refresh()

    def _offer_timeline(self, wanted: bool) -> None:
        dock = self.panels.docks["timeline"]
        dock.setVisible(wanted)
        if wanted:
            dock.raise_()

    def _show_title(self) -> None:
        document = self.workspace.document
        name = document.title.replace("[*]", "[*][*]")
        self.setWindowTitle(f"{name}[*] – Bayesloom" if self.editing else "Bayesloom[*]")
        self.setWindowModified(document.modified)

    def _explain_neighbourhood(self) -> None:
        if self.canvas.only is None:
            self.notices.withdraw("neighbourhood")
        else:
            text = f"Showing {len(self.canvas.only):,} of {len(self.network):,} nodes."
            self.notices.post(
                Notice(text, False, [("Show All", self.canvas.show_everything)], "neighbourhood")
            )
