"""The Experience pane: how many cases each row of the prior is worth, and which rows learning must leave."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QDoubleSpinBox, QStackedWidget

from bayesloom.editing.experience import (
    can_have_experience,
    create_experience,
    credible_interval,
    delete_experience,
    freeze_rows,
    reset_experience,
    set_experience,
)
from bayesloom.editing.rebuild import Names
from bayesloom.model.network import Network
from bayesloom.model.node import Node
from bayesloom.model.values import Floats
from bayesloom_app.tables.controls import action, menu_action, tool_bar
from bayesloom_app.tables.desk import Desk
from bayesloom_app.tables.grid import Grid
from bayesloom_app.tables.operations import Operations
from bayesloom_app.tables.rows import Configurations
from bayesloom_app.tables.sheet import Cell, Sheet, share_text
from bayesloom_app.widgets.basics import button, column, holder, label, row, tooltip
from bayesloom_app.widgets.fields import amount_field

_FROZEN = 1


class Counts(Sheet):
    probabilities = False

    def __init__(self, desk: Desk, node: Node, counts: Floats) -> None:
        super().__init__(desk, node, Configurations.of(desk.workspace.network, node), ("Experience",), counts)
        self.extras = ("Learning", *(f"P({state}), 95%" for state in node.states))

    def frozen(self, row: int) -> bool:
        return self.node.frozen is not None and bool(self.node.frozen.flat[row])

    def text(self, number: float, digits: int = 10) -> str:
        return f"{number:.{digits}g}"

    def cells(self, row: int, numbers: Floats, columns: range) -> list[Cell]:
        frozen, count = self.frozen(row), numbers[0]
        prior = self.node.prior.reshape(len(self.rows), -1)[row]

        def cell(column: int) -> Cell:
            if column == 0:
                return Cell(self.text(count), tone="muted" if frozen else "text")
            if column == _FROZEN:
                return Cell("frozen", icon="lock") if frozen else Cell("free", tone="muted", icon="unlock")
            chance = prior[column - 2]
            if not frozen and not count:
                return Cell("data decide", tone="muted")
            low, high = (chance, chance) if frozen else map(float, credible_interval(chance, count))
            return Cell(self._range(low, high), bar=(low, high))

        return list(map(cell, columns))

    def hint(self, row: int) -> str:
        count = self.numbers[row, 0]
        if self.frozen(row):
            return "This row is frozen: learning leaves it as it is. Space or a click on the lock frees it."
        if not count:
            return "With 0, the data alone decide this row. Space or a click on the lock freezes it."
        return (
            f"This row's prior is worth {self.text(count)} cases: as many real ones would move it halfway. "
            "The ranges hold 95% of its belief about each probability."
        )

    def press(self, rows: range, column: int | None) -> None:
        if column in (None, _FROZEN):
            frozen = not self.frozen(rows[0])
            self.desk.line.edit(
                "Freeze Rows" if frozen else "Unfreeze Rows",
                lambda network: freeze_rows(network, self.node.name, rows, frozen),
            )

    def _range(self, low: float, high: float) -> str:
        return " – ".join(dict.fromkeys(share_text(end, self.desk.percent, 3) for end in (low, high)))

    def _entered(self, network: Network, numbers: Floats) -> Network:
        return set_experience(network, self.node.name, np.ravel(numbers))


class ExperiencePane(QStackedWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk, self._name = desk, ""
        self.grid = Grid(desk, "Experience table")
        operations = Operations(self.grid)
        self.cases = amount_field("Count", 0, "New: ", " cases", most=1e12)
        self.cases.setToolTip(tooltip("The count that Create and Reset put in every row."))
        self.cases.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
        self.cases.setFixedWidth(124)
        self._create, create = self._one_or_all("Create", "Let learning change a node.", create_experience)
        self._reset, reset = self._one_or_all("Reset", "Put the count in every row.", reset_experience)
        self._delete, delete = self._one_or_all(
            "Delete", "Keep learning away from a node.", lambda net, names, _: delete_experience(net, names)
        )
        self._freeze = action(
            self, "Freeze", self._toggle_frozen, "Keep learning away from the selected rows, or not. (Space)"
        )
        self._fill = operations.fill_down
        operations.more = [self._freeze]
        self.tools = tool_bar(self.cases, create, reset, delete, None, self._freeze, self._fill)
        self.statement, self._reason = label(look="strong", wrap=True), label(look="quiet", wrap=True)
        for text in (self.statement, self._reason):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._offer = button("Create Experience Table", self._create.trigger, primary=True)
        self._absent = holder(column(None, self.statement, self._reason, row(None, self._offer, None), None))
        self.addWidget(self._absent)
        self.addWidget(self.grid)
        self.grid.moved.connect(self._name_freeze)

    def show_node(self, node: Node) -> None:
        self._name, counts, possible = node.name, node.experience, can_have_experience(node)
        for each in (self._reset, self._delete, self._freeze, self._fill):
            each.setEnabled(counts is not None)
        self._create.setEnabled(counts is None and possible)
        if counts is None:
            self.statement.setText(f"{node.label} has no experience table, so learning never changes it.")
            self._reason.setText(
                "Experience says how many cases each row of the prior is worth. With 0, data alone decide."
                if possible
                else "It has too many parent configurations to hold a count for each."
            )
            self._offer.setVisible(possible)
            self._desk.line.say("")
        else:
            self.grid.show_sheet(Counts(self._desk, node, counts))
            self._name_freeze()
        page = self._absent if counts is None else self.grid
        self.setFocusProxy(self._offer if counts is None else self.grid)
        self.setCurrentWidget(page)

    def finish_typing(self) -> bool:
        return self.grid.finish_typing()

    def forget(self) -> None:
        self.grid.cancel_typing()

    def _one_or_all(
        self, verb: str, help: str, change: Callable[[Network, Names, float], Network]
    ) -> tuple[QAction, QAction]:
        def run(everywhere: bool) -> None:
            names = None if everywhere else self._name
            self.cases.interpretText()
            count = self.cases.value()
            if self.finish_typing():
                self._desk.line.edit(f"{verb} Experience", lambda network: change(network, names, count))

        one = action(self, "For This Node", partial(run, False))
        return one, menu_action(self, verb, help, [one, action(self, "For All Nodes", partial(run, True))])

    def _toggle_frozen(self) -> None:
        if self.finish_typing():
            self.grid.sheet.press(self.grid.selected.rows, None)

    def _name_freeze(self) -> None:
        sheet = self.grid.sheet
        frozen = isinstance(sheet, Counts) and sheet.frozen(self.grid.selected.rows[0])
        self._freeze.setText("Unfreeze" if frozen else "Freeze")
