"""A report's table on screen: it sorts, filters and copies."""

import math
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QKeyEvent, QKeySequence, QPainter, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from bayesloom.report.csv import delimited
from bayesloom.report.value import BEST_FILL, Cell, Role, Table, cell_number, cell_text
from bayesloom_app.theme import font, theme
from bayesloom_app.widgets.basics import tooltip
from bayesloom_app.widgets.items import ROOT, Index
from bayesloom_app.widgets.text import LEFT, RIGHT, elided

_ROW_HEIGHT, _PADDING = 25, 8
_MEASURED_CELLS = 1200
_NARROWEST_TEXT = 160


class ReportModel(QAbstractTableModel):
    """`order` lists the table's rows that pass the filter, as sorted."""

    def __init__(self, table: Table) -> None:
        super().__init__()
        self.table = table
        self.order = list(range(len(table.rows)))
        self._sorting = (-1, Qt.SortOrder.AscendingOrder)
        self._wanted: Callable[[int], bool] = lambda _: True

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.order)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.table.columns)

    def text(self, row: int, column: int) -> str:
        return cell_text(self.table.rows[self.order[row]][column], self.table.columns[column].kind)

    def role(self, row: int, column: int) -> Role | None:
        return self.table.roles.get(self.order[row]) if self.table.columns[column].shows_role else None

    def continues_group(self, row: int) -> bool:
        rows = self.table.rows
        return self.table.grouped and row > 0 and rows[self.order[row]][0] == rows[self.order[row - 1]][0]

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            return self.text(index.row(), index.column())
        if role == Qt.ItemDataRole.ToolTipRole:
            cell = self.table.rows[self.order[index.row()]][index.column()]
            return (
                None
                if cell is None
                else tooltip(str(cell_number(cell, self.table.columns[index.column()].kind)))
            )
        if role == Qt.ItemDataRole.AccessibleDescriptionRole:
            return self.role(index.row(), index.column())
        return None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return None
        column = self.table.columns[section]
        if role == Qt.ItemDataRole.DisplayRole:
            return _in_two_lines(column.title)
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return LEFT if column.kind == "text" else RIGHT
        return tooltip(column.explanation) if role == Qt.ItemDataRole.ToolTipRole else None

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._sorting = column, order
        self._arrange()

    def keep_only(self, wanted: Callable[[int], bool]) -> None:
        self._wanted = wanted
        self._arrange()

    def _arrange(self) -> None:
        column, direction = self._sorting
        order = list(filter(self._wanted, range(len(self.table.rows))))
        if 0 <= column < len(self.table.columns):
            numeric = self.table.columns[column].kind != "text"
            keys = {row: _sort_key(self.table.rows[row][column], numeric) for row in order}
            known = [row for row in order if keys[row] is not None]
            known.sort(key=lambda row: keys[row], reverse=direction == Qt.SortOrder.DescendingOrder)
            order = known + [row for row in order if keys[row] is None]
        self.beginResetModel()
        self.order = order
        self.endResetModel()


class _CellPainter(QStyledItemDelegate):
    """Paints directly, so that the yellow survives selection and a long table scrolls quickly."""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        model, colours, box = index.model(), theme.colours, option.rect
        assert isinstance(model, ReportModel)
        row, column = index.row(), index.column()
        role, continues = model.role(row, column), model.continues_group(row)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(box, colours.wash)
        if role == "best":
            painter.fillRect(box.adjusted(0, 1, 0, 0), QColor(BEST_FILL))
        if row and not continues:
            painter.fillRect(box.left(), box.top(), box.width(), 1, colours.border)
        bold = role in ("best", "good", "bad")
        painter.setFont(font(13, bold))
        painter.setPen(colours.role_text("quiet" if continues and column == 0 else role))
        inner = box.adjusted(_PADDING, 0, -_PADDING, 0)
        side = LEFT if model.table.columns[column].kind == "text" else RIGHT
        text = model.text(row, column)
        # Long identifiers differ at their ends.
        painter.drawText(inner, side, elided(text, inner.width() + 2, 13, bold, middle=" " not in text))


class ReportTable(QTableView):
    """With `rows_shown` it takes the height of at most that many rows; without, all the room it gets."""

    hypothesis_chosen = Signal(str, str)

    def __init__(self, table: Table, name: str, rows_shown: int | None = None) -> None:
        super().__init__()
        self.rows = ReportModel(table)
        self.rows.setParent(self)
        self.setModel(self.rows)
        self.setItemDelegate(_CellPainter(self))
        self.setAccessibleName(name)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(_ROW_HEIGHT)
        header = self.horizontalHeader()
        header.setFont(font(12))
        header.setHighlightSections(False)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorClearable(True)
        self.setSortingEnabled(True)
        self._widths = [self._natural_width(column) for column in range(len(table.columns))]
        self._rows_shown = rows_shown
        self.doubleClicked.connect(self._choose)

    def sizeHint(self) -> QSize:
        return QSize(min(sum(self._widths) + 16, 900), super().sizeHint().height())

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self._rows_shown:  # only now has the header its window's style
            rows = min(len(self.rows.table.rows), self._rows_shown)
            self.setFixedHeight(self.horizontalHeader().sizeHint().height() + _ROW_HEIGHT * rows + 14)

    def copy(self) -> None:
        """The selected rows, or all that are shown, with full numbers and the header."""
        table, order = self.rows.table, self.rows.order
        selection = self.selectionModel().selection()
        spans = [selection.at(number) for number in range(selection.count())]
        selected = sorted({row for span in spans for row in range(span.top(), span.bottom() + 1)})
        cells = list(table.number_rows())
        lines: list[list[Cell]] = [[column.title for column in table.columns]]
        lines += [cells[order[row]] for row in selected or range(len(order))]
        QApplication.clipboard().setText(delimited(lines, "\t").replace("\r\n", "\n"))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._choose(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        room, columns = self.viewport().width(), self.rows.table.columns
        # A lack of room is made up by the widest columns of text, and spare room is shared by all.
        for cap in range(max(*self._widths, _NARROWEST_TEXT), _NARROWEST_TEXT - 4, -4):
            widths = [
                min(width, cap) if column.kind == "text" else width
                for width, column in zip(self._widths, columns, strict=True)
            ]
            if sum(widths) <= room:
                break
        for index, width in enumerate(widths):
            self.setColumnWidth(index, max(width * room // sum(widths), width))

    def _natural_width(self, column: int) -> int:
        count = len(self.rows.order)
        rows = range(0, count, count * self.rows.columnCount() // _MEASURED_CELLS + 1)
        strong = self.rows.table.columns[column].shows_role
        metrics = QFontMetrics(font(13, strong))
        cells = max(map(metrics.horizontalAdvance, {self.rows.text(row, column) for row in rows}), default=0)
        title = QFontMetrics(font(12)).size(0, _in_two_lines(self.rows.table.columns[column].title)).width()
        return min(max(cells, title + 4), 440) + 2 * _PADDING + 2

    def _choose(self, index: QModelIndex) -> None:
        if index.isValid() and self.rows.table.hypotheses:
            self.hypothesis_chosen.emit(*self.rows.table.hypotheses[self.rows.order[index.row()]])


def _in_two_lines(title: str) -> str:
    spaces = [index for index, character in enumerate(title) if character == " "]
    if len(title) <= 14 or not spaces:
        return title
    middle = min(spaces, key=lambda index: abs(index - len(title) / 2))
    return f"{title[:middle]}\n{title[middle + 1 :]}"


def _sort_key(cell: Cell, numeric: bool) -> Any:
    """None for a cell that sorts last either way."""
    if not numeric:
        return str(cell).casefold()
    return None if cell is None or isinstance(cell, str) or math.isnan(cell) else cell
