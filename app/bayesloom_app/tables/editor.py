"""The table editor: a variable chooser that follows the selection, over the panes for the node's role."""

from functools import partial
from typing import Literal

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from bayesloom.model.network import Network
from bayesloom_app.tables.controls import action
from bayesloom_app.tables.desk import Desk
from bayesloom_app.tables.experience import ExperiencePane
from bayesloom_app.tables.policy import PolicyPane
from bayesloom_app.tables.prior import PriorPane
from bayesloom_app.tables.steps import StepTables
from bayesloom_app.tables.utility import UtilityPane
from bayesloom_app.widgets.basics import IconButton, column, holder, label, row
from bayesloom_app.widgets.choosers import Chooser
from bayesloom_app.workspace import Workspace

Pane = PriorPane | ExperiencePane | UtilityPane | PolicyPane


class TableEditor(QWidget):
    """It needs only a workspace, and does no work while it is out of view."""

    escaped = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._listed: list[str] = []
        self.name: str | None = None
        self.desk = desk = Desk(workspace, self)
        self.prior, self.experience = PriorPane(desk), ExperiencePane(desk)
        self.utility, self.policy = UtilityPane(desk), PolicyPane(desk)
        self._panes: tuple[Pane, ...] = (self.prior, self.experience, self.utility, self.policy)
        self.steps = StepTables(desk)
        self.steps.about_to_change.connect(lambda: self.pane.finish_typing())
        self.steps.changed.connect(self._refresh)
        self.chooser = Chooser("Variable")
        self.chooser.setMinimumContentsLength(13)
        self.chooser.setSizeAdjustPolicy(Chooser.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.chooser.activated.connect(lambda at: self.show_node(workspace.network.names[at]))
        self.tabs = QTabBar(usesScrollButtons=False)
        self._pages, self._tools = QStackedWidget(), QStackedWidget()
        self.tabs.addTab("Prior")
        self.tabs.addTab("Experience")
        for pane in self._panes:
            self._pages.addWidget(pane)
            self._tools.addWidget(pane.tools)
        self.tabs.currentChanged.connect(self._change_pane)
        top = row(self.chooser, *self._step_buttons(), self.steps, self.tabs, self._tools, spacing=2)
        top.setStretchFactor(self._tools, 1)
        body = column(top, self._pages, desk.line, spacing=4)
        body.setStretchFactor(self._pages, 1)
        self._body = holder(body)
        self._body.hide()
        self._nothing = label("Add a node, and its table appears here.", "quiet")
        self._nothing.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(column(self._body, self._nothing))
        self.setContentsMargins(8, 2, 8, 4)
        document = workspace.document
        document.changed.connect(self._follow_edit)
        document.replaced.connect(self._start_over)
        document.selection_changed.connect(self._follow_selection)
        desk.changed.connect(self._refresh)
        self._start_over()

    @property
    def pane(self) -> Pane:
        return self._panes[self._pages.currentIndex()]

    def show_node(self, name: str) -> None:
        """Select a node, and so show its tables."""
        if self.pane.finish_typing():
            self._workspace.reveal(name)
        self._show_choice()

    def show_pane(self, pane: Literal["prior", "experience"]) -> None:
        self.tabs.setCurrentIndex(int(pane == "experience"))

    def unentered(self) -> dict[str, str]:
        """What was typed but cannot go into the network, and so into no file, for each node."""
        network, grid = self._workspace.network, self.pane.grid
        found = {name: "a row of zeros" for name, draft in self.desk.drafts.items() if draft.has_empty_row}
        for pane in (self.prior, self.utility):
            found |= dict.fromkeys(pane.expression.unentered(), "an expression that gives no table")
        if grid and grid.typing and grid.field.isModified() and grid.field.text().strip():
            found[grid.sheet.node.name] = "an entry that was refused"
        return {name: what for name, what in found.items() if network.resolves(name)}

    def sizeHint(self) -> QSize:
        return QSize(900, 250 if self.screen().availableSize().height() > 800 else 196)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        if self.pane.grid:
            self.pane.grid.finish_typing()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.escaped.emit()
        super().keyPressEvent(event)

    def _step_buttons(self) -> list[IconButton]:
        buttons = []
        for icon, title, step, keys in (
            ("up", "Previous Node", -1, "Ctrl+Shift+Return Ctrl+Shift+Enter Ctrl+PgUp"),
            ("down", "Next Node", 1, "Ctrl+Return Ctrl+Enter Ctrl+PgDown"),
        ):
            go = action(self, title, partial(self._step, step), keys=keys)
            buttons.append(IconButton(icon, title, go.trigger))
            buttons[-1].setToolTip(go.toolTip())
        return buttons

    def _step(self, step: int) -> None:
        network = self._workspace.network
        if self.name is not None:
            self.show_node(network.names[(network.index(self.name) + step) % len(network)])
            self.setFocus()

    def _change_pane(self, at: int) -> None:
        self.pane.finish_typing()
        self._turn_to(self._panes[at])
        self._refresh()

    def _turn_to(self, pane: Pane) -> None:
        self._pages.setCurrentWidget(pane)
        self._tools.setCurrentWidget(pane.tools)

    def _follow_edit(self, old: Network, new: Network) -> None:
        if old.nodes is not new.nodes:
            if self.name is not None and self.name not in new:
                # A renamed node keeps its place, and a deleted one passes it on.
                self.name = new.names[min(old.index(self.name), len(new) - 1)] if len(new) else None
            self._refresh()

    def _follow_selection(self) -> None:
        chosen = self._workspace.document.selection.current
        if chosen is not None and chosen != self.name:
            self.pane.finish_typing()
            self.name = chosen
            self._refresh()

    def _start_over(self) -> None:
        self.desk.drafts.clear()
        for pane in self._panes:
            pane.forget()
        self.name = self._workspace.document.selection.current
        self._refresh()

    def _refresh(self) -> None:
        network = self._workspace.network
        if self.name is None and len(network):
            self.name = network.names[0]
        if not self.isVisible():
            return
        if self.name is not None:
            self._show_choice()
            node = network[self.name]
            self.tabs.setVisible(node.role == "chance")
            by_role: dict[str, Pane] = {"utility": self.utility, "decision": self.policy}
            pane = by_role.get(node.role, self._panes[self.tabs.currentIndex()])
            if pane is not self.pane:
                if self.pane.grid:
                    self.pane.grid.cancel_typing()  # its node has another role now
                self._turn_to(pane)
            pane.show_node(self.steps.table_of(node))
        self.setFocusProxy(self._nothing if self.name is None else self.pane)
        self._nothing.setVisible(self.name is None)
        self._body.setVisible(self.name is not None)

    def _show_choice(self) -> None:
        network = self._workspace.network
        if (listed := [node.label for node in network]) != self._listed:
            self._listed = listed
            self.chooser.clear()
            self.chooser.addItems(listed)
        if self.name is not None:
            self.chooser.setCurrentIndex(network.index(self.name))
