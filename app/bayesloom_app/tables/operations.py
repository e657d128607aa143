"""What can be done to a grid's selection: the clipboard, whole rows, and the order of the parents."""

from collections.abc import Callable
from functools import partial
from itertools import product
from typing import TypeVar

import numpy as np
from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QMenu

from bayesloom.editing import grid_text
from bayesloom.editing.arcs import reorder_parents
from bayesloom.editing.tables import complete_rows, fill_down, normalise_rows
from bayesloom.model.definitions.plain import ROW_SUM_TOLERANCE
from bayesloom.model.values import Floats
from bayesloom.report.numbers import counted
from bayesloom_app.tables.controls import action
from bayesloom_app.tables.grid import Grid
from bayesloom_app.tables.painting import Block
from bayesloom_app.tables.rows import Configurations
from bayesloom_app.tables.sheet import Sheet, Weights
from bayesloom_app.widgets.basics import literal
from bayesloom_app.widgets.numbers import decimal_mark

_Result = TypeVar("_Result")


class Operations(QObject):
    def __init__(self, grid: Grid) -> None:
        super().__init__(grid)
        self.grid, self._desk = grid, grid.desk
        self.more: list[QAction] = []  # what its pane adds to the context menu
        self._reading = [
            self._action("Copy", self._copy, keys="Ctrl+C"),
            self._action("Copy Table with Labels", partial(self._copy, whole=True), keys="Ctrl+Shift+C"),
            self._action("Select All", grid.select_all, keys="Ctrl+A"),
        ]
        self.fill_down = self._action(
            "Fill Down", self._fill_down, "Copy the first selected row into the others.", "Ctrl+D"
        )
        self._writing = [
            self._action("Paste", self._paste, keys="Ctrl+V"),
            self._action("Set to 0", self._clear, keys="Del"),
            self.fill_down,
        ]
        self.normalise = self._action(
            "Normalise", self._normalise, "Replace typed weights by what they are scaled to.", "Ctrl+Shift+L"
        )
        self.complete = self._action(
            "Complete Row", self._complete, "The selected cells share what the others leave over. (=)"
        )
        grid.completion_requested.connect(self._complete_and_go_on)
        grid.parent_dragged.connect(self._move_parent)
        grid.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        grid.customContextMenuRequested.connect(self._show_menu)

    def _action(self, title: str, run: Callable[[], object], help: str = "", keys: str = "") -> QAction:
        return action(self.grid, title, lambda: self.grid.finish_typing() and run(), help, keys)

    @property
    def _block(self) -> Block:
        """The selected numbers. A selection beside them stands for its whole rows."""
        (rows, columns), width = self.grid.selected, len(self.grid.sheet.columns)
        return Block(rows, range(columns.start, min(columns.stop, width)) or range(width))

    def _show_menu(self, point: QPoint) -> None:
        sheet, menu = self.grid.sheet, QMenu(self.grid)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for group in (
            self.more,
            self._reading,
            self._writing if sheet.editable else [],
            [self.normalise, self.complete] if isinstance(sheet, Weights) else [],
        ):
            menu.addActions(group)
            menu.addSeparator()
        if isinstance(sheet.rows, Configurations) and len(titles := sheet.rows.titles) > 1:
            for heading, end in (("Make First Parent", 0), ("Make Last Parent", len(titles) - 1)):
                parents = menu.addMenu(heading)
                for at, title in enumerate(titles):
                    parents.addAction(literal(title), partial(self._move_parent, at, end)).setEnabled(
                        at != end
                    )
        menu.popup(self.grid.viewport().mapToGlobal(point))

    def _move_parent(self, start: int, end: int) -> None:
        node = self.grid.sheet.node
        order = list(node.parents)
        order.insert(end, order.pop(start))
        self._desk.line.edit("Reorder Parents", lambda network: reorder_parents(network, node.name, order))

    def _normalise(self) -> None:
        rows = self._block.rows
        self.grid.change("Normalise", partial(normalise_rows, rows=rows if len(rows) > 1 else None))

    def _complete(self) -> None:
        self._share_rest(self._block)

    def _complete_and_go_on(self, typed: bool) -> None:
        """After a typed number the cells that follow it share the rest; after the last, those before it."""
        grid = self.grid
        column, width = grid.current[1], len(grid.sheet.columns)
        rows, columns = self._block
        if typed:
            columns = range(column + 1, width) or range(column)
        if not isinstance(grid.sheet, Weights) or self._share_rest(Block(rows, columns)):
            grid.go(rows.stop, 0)

    def _share_rest(self, block: Block) -> bool:
        step = self.grid.row_step(block.rows[0]) if len(block.rows) == 1 else None
        return self.grid.change("Complete Row", lambda numbers: complete_rows(numbers, product(*block)), step)

    def _fill_down(self) -> None:
        """With one row selected, it is filled from the row above, as in a spreadsheet."""
        rows, columns = self._block
        if len(rows) == 1:
            rows = range(max(rows[0] - 1, 0), rows.stop)
            columns = columns if len(columns) > 1 else range(len(self.grid.sheet.columns))
        self.grid.change("Fill Down", partial(fill_down, rows=rows, columns=columns))

    def _clear(self) -> None:
        self.grid.change("Set to 0", partial(_tiled, self._block, np.zeros((1, 1))))

    def _copy(self, whole: bool = False) -> None:
        sheet, turned = self.grid.sheet, self.grid.frame.transposed
        numbers = sheet.numbers if whole else sheet.numbers[_slices(self._block)]
        write = partial(
            grid_text.format_grid,
            numbers.T if turned else numbers,
            percent=sheet.percent,
            decimal=decimal_mark(),
        )

        def text() -> str:
            rows = range(len(sheet.rows))
            if whole and turned:
                titles = [sheet.rows.describe(row) or sheet.node.label for row in rows]
                return write(column_labels=titles, row_labels=[[title] for title in sheet.columns])
            if whole:
                labels = list(map(sheet.rows.labels, rows))
                return write(column_labels=sheet.columns, row_labels=labels, corner=sheet.rows.titles)
            return write()

        def finish(text: str) -> None:
            QApplication.clipboard().setText(text)
            self._desk.line.say(f"Copied {counted(numbers.size, 'number')}.")

        self._in_background("Copying", text, finish)

    def _paste(self) -> None:
        sheet, block, turned = self.grid.sheet, self._block, self.grid.frame.transposed
        text, decimal = QApplication.clipboard().text(), decimal_mark()

        def read(percent: bool) -> grid_text.Grid:
            return grid_text.parse_grid(text, percent=percent, decimal=decimal).upright(sheet.columns, turned)

        def parse() -> Callable[[Floats], Floats]:
            if placed := sheet.placed(text, turned, decimal):
                alone = placed.pasted(np.full(sheet.numbers.shape, np.nan), block.columns[0], decimal=decimal)
                percent = _in_percent(sheet, alone[np.unique(placed.rows)])
                return partial(placed.pasted, column=block.columns[0], percent=percent, decimal=decimal)
            found = read(percent=False)
            return partial(
                _pasted, block, read(percent=True) if _in_percent(sheet, found.numbers) else found, sheet
            )

        def finish(paste: Callable[[Floats], Floats]) -> None:
            if self.grid.sheet.key == sheet.key and self.grid.isVisible():
                self.grid.change("Paste", paste)
            else:
                self._desk.line.refuse(f"Nothing was pasted: the table of {sheet.node.label} was left first.")

        self._in_background("Pasting", parse, finish)

    def _in_background(
        self, title: str, work: Callable[[], _Result], then: Callable[[_Result], None]
    ) -> None:
        jobs = self._desk.workspace.jobs
        jobs.hurry(jobs.start(title, lambda _: work(), then, self._desk.line.refuse), 0.05)


def _slices(block: Block) -> tuple[slice, ...]:
    return tuple(slice(side.start, side.stop) for side in block)


def _tiled(block: Block, tile: Floats, numbers: Floats) -> Floats:
    changed = numbers.copy()
    changed[_slices(block)] = tile
    return changed


def _in_percent(sheet: Sheet, rows: Floats) -> bool:
    """Whole rows that sum to 1 are fractions, however this grid shows them."""
    whole = rows.shape[1] == len(sheet.columns) > 1
    return sheet.percent and not (whole and np.allclose(rows.sum(axis=1), 1, rtol=0, atol=ROW_SUM_TOLERANCE))


def _pasted(block: Block, found: grid_text.Grid, sheet: Sheet, numbers: Floats) -> Floats:
    """One number or one row fills the selection. Whole rows, and whole tables, go where they fit."""
    (height, width), labels = found.numbers.shape, sheet.columns
    if (whole := sheet.whole_from(found)) is not None:
        return whole
    if found.numbers.size == 1:
        return _tiled(block, found.numbers, numbers)
    if height == 1:
        found = grid_text.Grid(found.numbers.repeat(len(block.rows), axis=0), found.column_labels)
    row = 0 if height >= len(numbers) else block.rows[0]
    return grid_text.paste_grid(numbers, found, row, 0 if width >= len(labels) else block.columns[0], labels)
