"""The evidence monitor: which cards show, and in what order."""

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtWidgets import QComboBox, QWidget

from bayesloom.model.node import Node
from bayesloom_app.monitors.card_list import CardList
from bayesloom_app.timeline.step_bar import StepBar
from bayesloom_app.widgets.basics import SearchField, column, label, row
from bayesloom_app.workspace import Workspace

_SCOPES = ("All", "Findings", "Selected", "Moved most", "Pinned")


class MonitorPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.search = SearchField("Filter monitors")
        self.search.setPlaceholderText("Filter")
        self.scope = QComboBox()
        self.scope.setAccessibleName("Which monitors to show")
        self.scope.addItems(_SCOPES)
        self.list = CardList(workspace)
        self._empty = label("No node matches.", "quiet")
        self._empty.setContentsMargins(12, 4, 12, 4)
        controls = row(self.search, self.scope, spacing=6)
        controls.setContentsMargins(8, 4, 8, 0)
        self.steps = StepBar(workspace)
        self.steps.setContentsMargins(8, 0, 8, 0)
        self.setLayout(column(controls, self.steps, self._empty, self.list))
        self.setMinimumWidth(250)
        self.setFocusProxy(self.list)
        document = workspace.document
        for signal in (
            self.search.textChanged,
            self.scope.currentIndexChanged,
            document.changed,
            workspace.live.changed,
        ):
            signal.connect(self._refresh)
        self.scope.currentIndexChanged.connect(self.list.scrollToTop)
        document.selection_changed.connect(self._follow_selection)
        document.replaced.connect(self._start_over)

    def sizeHint(self) -> QSize:
        return QSize(330, 600)

    def show_finding(self, name: str) -> None:
        if self.scope.currentText() == "Moved most":
            self.list.scrollToTop()
        else:
            self.list.bring_into_view(name)

    def _refresh(self) -> None:
        network, live = self._workspace.network, self._workspace.live
        pinned = network.layout.pinned
        others = [node for node in self._in_scope() if node.name not in pinned]
        if self.search.text():
            others = [node for node in others if self.search.matches(f"{node.name} {node.title}")]
        nodes = [*(network[name] for name in sorted(pinned, key=network.index)), *others]
        scrolled = self.list.verticalScrollBar().value()
        sampled = not live.answer.beliefs.exact if live.answer else self.list.cards.sampled
        if self.list.cards.show(nodes, sampled):
            self.list.doItemsLayout()
            self.list.verticalScrollBar().setValue(scrolled)
        self._empty.setVisible(bool(network.nodes) and not nodes)
        self.list.viewport().update()

    def _in_scope(self) -> list[Node]:
        network, scope = self._workspace.network, self.scope.currentText()
        if scope == "Moved most":
            return sorted(network, key=self._movement, reverse=True)
        chosen = {
            "Findings": self._workspace.nodes_with_findings() if scope == "Findings" else (),
            "Selected": set(self._workspace.document.selection.nodes),
            "Pinned": (),
        }
        return [node for node in network if node.name in chosen[scope]] if scope in chosen else list(network)

    def _movement(self, node: Node) -> float:
        now, before = self._workspace.live.belief(node), self._workspace.live.previous_belief(node)
        return 0.0 if now is None or before is None else float(np.abs(now - before).sum())

    def _follow_selection(self) -> None:
        self._refresh()
        self.list.bring_into_view(self._workspace.document.selection.current)

    def _start_over(self) -> None:
        self.search.clear()
        self.list.scrollToTop()
