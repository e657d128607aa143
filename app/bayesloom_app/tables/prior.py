"""The Prior pane: a node's numbers, or the editor of their definition beside the table that it generates."""

import random
from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QSplitter, QStackedWidget, QWidget

from bayesloom.editing.rebuild import Names
from bayesloom.editing.tables import randomise_tables, reset_tables, to_noisy, to_plain, to_tree
from bayesloom.model.definitions.expression import Expression
from bayesloom.model.definitions.noisy import NoisyMax
from bayesloom.model.definitions.plain import Unfilled
from bayesloom.model.definitions.tree import Tree
from bayesloom.model.network import Network
from bayesloom.model.node import Node
from bayesloom_app.tables.controls import action, menu_action, toggle, tool_bar
from bayesloom_app.tables.desk import Desk
from bayesloom_app.tables.expression import ExpressionEditor
from bayesloom_app.tables.gate import GateEditor
from bayesloom_app.tables.grid import Grid
from bayesloom_app.tables.operations import Operations
from bayesloom_app.tables.preview import Preview
from bayesloom_app.tables.sheet import PlainTable, Weights
from bayesloom_app.tables.tree import TreeEditor
from bayesloom_app.theme import icon, theme
from bayesloom_app.widgets.basics import column, tooltip
from bayesloom_app.widgets.choosers import Chooser

NUMBERS, EXPRESSION, GATE, TREE = range(4)
_EDITOR_PERCENT = {NUMBERS: 55, EXPRESSION: 50, GATE: 60, TREE: 72}
_ONE_COLUMN_PERCENT = 42
_CONVERSIONS = {NUMBERS: to_plain, GATE: to_noisy, TREE: to_tree}


def randomise_afresh(network: Network, names: Names = None) -> Network:
    return randomise_tables(network, names, random.getrandbits(32))


class NumberEditor(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.grid = Grid(desk, "Prior table")
        self.operations = Operations(self.grid)
        self.setLayout(column(self.grid))
        self.setFocusProxy(self.grid)

    def show_node(self, node: Node) -> None:
        self.grid.show_sheet(PlainTable(self.grid.desk, node))


class PriorPane(QSplitter):
    _node: Node

    def __init__(self, desk: Desk) -> None:
        super().__init__(childrenCollapsible=False)
        self._desk = desk
        self.numbers, self.expression = NumberEditor(desk), ExpressionEditor(desk)
        self.gate, self.tree = GateEditor(desk), TreeEditor(desk)
        self._gridded = (self.numbers, self.gate, self.tree)
        self._editors = (self.numbers, self.expression, self.gate, self.tree)
        self._pages = QStackedWidget()
        self._pages.addWidget(QWidget())  # until there is a node
        for editor in self._editors:
            self._pages.addWidget(editor)
        self.preview = Preview(desk)
        self.addWidget(self._pages)
        self.addWidget(self.preview)
        self.preview.hide()
        self._previewed: int | None = None
        self._pages.setContentsMargins(0, 0, 6, 0)
        self.kind = Chooser("Defined by")
        self.kind.setToolTip(tooltip("How this table is defined."))
        self.kind.addItems(["Numbers", "Expression", "Noisy-MAX", "Tree"])
        self.kind.activated.connect(self._switch)
        self._row_actions = {name: self._relay(name) for name in ("normalise", "complete", "fill_down")}
        self._transpose = toggle(
            self, "Transpose", desk.transposed, desk.transpose, "Transpose: put the node's states in rows."
        )
        theme.changed.connect(self._draw_icon)
        self._draw_icon()
        self.tools = tool_bar(
            self.kind,
            toggle(self, "%", desk.percent, desk.show_percent, "Show percentages, or fractions."),
            self._transpose,
            None,
            *self._row_actions.values(),
            None,
            self._one_or_all("Reset", "Make all states equally likely in the prior.", reset_tables),
            self._one_or_all("Randomise", "Draw each row at random.", randomise_afresh),
        )

    @property
    def grid(self) -> Grid | None:
        """The grid that is typed in now."""
        return next((each.grid for each in self._gridded if each is self._pages.currentWidget()), None)

    def show_node(self, node: Node) -> None:
        self._node = node
        kind = self._kind_of(node)
        editor = self._editors[kind]
        self.kind.setItemText(GATE, "Noisy-OR" if len(node.states) == 2 else "Noisy-MAX")
        self.kind.setCurrentIndex(kind)
        editor.show_node(node)
        if editor is not self._pages.currentWidget():
            if self.grid:
                self.grid.cancel_typing()
            self._pages.setCurrentWidget(editor)
            editor.show_node(node)  # now in view, it says what it has to
        self.setFocusProxy(editor)
        self._show_preview(kind)
        grid = self.grid
        for name, relay in self._row_actions.items():
            relay.setEnabled(grid is not None and (name == "fill_down" or isinstance(grid.sheet, Weights)))

    def finish_typing(self) -> bool:
        if self.grid:
            return self.grid.finish_typing()
        self.expression.finish_typing()
        return True

    def forget(self) -> None:
        self.expression.forget()
        for editor in self._gridded:
            editor.grid.cancel_typing()

    def _show_preview(self, kind: int) -> None:
        """Plain numbers need none, until learning has made the table in use differ from them."""
        percent = (
            _ONE_COLUMN_PERCENT if kind == GATE and len(self._node.states) == 2 else _EDITOR_PERCENT[kind]
        )
        wanted = percent if kind != NUMBERS or self._node.counts is not None else None
        if wanted != self._previewed:
            self._previewed = wanted
            self.preview.setVisible(wanted is not None)
            self.setSizes([100 * percent, 100 * (100 - percent)])
        if wanted is not None:
            self.preview.show_node(self._node)

    def _draw_icon(self) -> None:
        self._transpose.setIcon(icon("transpose"))

    def _kind_of(self, node: Node) -> int:
        if self.expression.waiting_on(node.name) or isinstance(node.definition, Expression):
            return EXPRESSION
        return (
            GATE
            if isinstance(node.definition, NoisyMax)
            else TREE
            if isinstance(node.definition, Tree)
            else NUMBERS
        )

    def _switch(self, kind: int) -> None:
        title = self.kind.itemText(kind)
        if self.finish_typing() and kind != self._kind_of(self._node):
            name = self._node.name
            self.expression.abandon(name)
            if kind == EXPRESSION:
                self.expression.begin(self._node)
            self.show_node(self._node)
            if kind != self._kind_of(self._node):
                self._desk.line.edit(
                    f"Switch to {title}",
                    lambda network: _CONVERSIONS[kind](network, name),
                    partial(self._tell_loss, name),
                )
            self.setFocus()
        self.kind.setCurrentIndex(self._kind_of(self._node))

    def _tell_loss(self, name: str, before: Network) -> None:
        workspace = self._desk.workspace
        node = workspace.network[name]
        if isinstance(node.definition, NoisyMax) and not isinstance(before[name].definition, Unfilled):
            text = f"A noisy gate cannot hold every table, so rows of {node.label} may have changed."
            workspace.tell_with_undo(text)

    def _relay(self, name: str) -> QAction:
        """A button for one of the operations of whichever grid is in view."""

        def run() -> None:
            for editor in self._gridded:
                if editor.grid is self.grid:
                    getattr(editor.operations, name).trigger()

        model = getattr(self.numbers.operations, name)
        relay = action(self, model.text(), run)
        relay.setToolTip(model.toolTip())
        return relay

    def _one_or_all(self, verb: str, help: str, change: Callable[[Network, Names], Network]) -> QAction:
        def run(title: str, everywhere: bool) -> None:
            if not self.isVisible():  # a file finished opening under the menu
                return
            names = None if everywhere else self._node.name
            if self.grid:
                self.grid.cancel_typing()
            for name in self._desk.workspace.network.names if everywhere else [self._node.name]:
                self.expression.abandon(name)
                self._desk.drafts.pop(name, None)
            self.show_node(self._node)
            self._desk.line.edit(f"{verb} {title}", lambda network: change(network, names))

        scopes = {"This Table": False, "All Tables": True}
        choices = [action(self, title, partial(run, title, scope)) for title, scope in scopes.items()]
        return menu_action(self, verb, help, choices)
