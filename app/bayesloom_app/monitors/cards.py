"""The monitors as a list of painted cards, one for each node."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractListModel, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QListView, QStyledItemDelegate, QStyleOptionViewItem

from bayesloom.model.node import Node
from bayesloom_app.monitors.bars import StateRows, paint_header
from bayesloom_app.monitors.reading import Reading
from bayesloom_app.theme import font, paint_icon, theme, tinted
from bayesloom_app.widgets.basics import tooltip
from bayesloom_app.widgets.items import ROOT, Index
from bayesloom_app.widgets.text import LEFT, elided
from bayesloom_app.workspace import Workspace

_HEADER, _ROW, _FOOT, _GAP, _BUTTON = 30, 21, 6, 7, 22
BUTTONS = {"pin": "Pin to the top", "sliders": "Enter a soft finding", "close": "Retract the finding"}


class CardModel(QAbstractListModel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.workspace = workspace
        self.nodes: Sequence[Node] = ()
        self.sampled = False

    def show(self, nodes: Sequence[Node], sampled: bool) -> bool:
        """Returns whether the cards had to be laid out again."""
        same = sampled == self.sampled and len(nodes) == len(self.nodes)
        if same and all(
            a is b or (a.variable, a.role) == (b.variable, b.role)
            for a, b in zip(nodes, self.nodes, strict=True)
        ):
            self.nodes = nodes
            return False
        self.beginResetModel()
        self.nodes, self.sampled = nodes, sampled
        self.endResetModel()
        return True

    def reading(self, row: int) -> Reading:
        return Reading.of(self.nodes[row], self.workspace.network, self.workspace.live)

    def row_of(self, name: str | None) -> int | None:
        return next((row for row, node in enumerate(self.nodes) if node.name == name), None)

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.nodes)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.AccessibleTextRole:
            return self.reading(index.row()).description
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip(self.reading(index.row()).description)
        return self.nodes[index.row()].label if role == Qt.ItemDataRole.DisplayRole else None


class Card:
    """Where the parts of one card lie."""

    def __init__(self, node: Node, cell: QRectF) -> None:
        self.node = node
        self.box = cell.adjusted(8.5, 0.5, -4.5, -_GAP - 0.5)
        self.header = QRectF(self.box.left(), self.box.top(), self.box.width(), _HEADER)
        rows = QRectF(self.box.left(), self.header.bottom(), self.box.width(), _ROW * len(node.states))
        self.rows = StateRows(node, rows, aside=34 if node.role == "chance" else 0)

    def button(self, name: str) -> QRectF:
        right = self.header.right() - 4 - _BUTTON * list(BUTTONS).index(name)
        return QRectF(right - _BUTTON, self.header.center().y() - _BUTTON / 2, _BUTTON, _BUTTON)


class CardDelegate(QStyledItemDelegate):
    """`hover` and `cursor` are the (card, state) under the pointer and the keyboard."""

    def __init__(self, view: QListView, model: CardModel) -> None:
        super().__init__(view)
        self._view, self._model = view, model
        self.hover: tuple[int, int | None] | None = None
        self.cursor: tuple[int, int] | None = None

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        node = self._model.nodes[index.row()]
        summary = 18 * (node.variable.has_mean or node.role == "decision" or self._model.sampled)
        return QSize(200, _HEADER + _ROW * len(node.states) + summary + _FOOT + _GAP)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours, row, workspace = theme.colours, index.row(), self._model.workspace
        reading = self._model.reading(row)
        name, layout = reading.node.name, workspace.network.layout
        card = Card(reading.node, QRectF(option.rect))
        marked = reading.colour(colours)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(marked or (colours.target if reading.target else colours.border), 1))
        painter.setBrush(colours.surface)
        painter.drawRoundedRect(card.box, 7, 7)
        selected = name in workspace.document.selection.nodes
        if selected or name in layout.colours:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colours.wash if selected else tinted(QColor(layout.colours[name]), 0.3))
            painter.drawRoundedRect(card.header.adjusted(2, 2, -2, -2), 5, 5)
        hovered = self.hover is not None and self.hover[0] == row
        buttons = {
            "pin": hovered or name in layout.pinned,
            "sliders": hovered and reading.node.role == "chance",
            "close": hovered and marked,
        }
        taken = max((number + 1 for number, shown in enumerate(buttons.values()) if shown), default=0)
        paint_header(
            painter, card.header.adjusted(0, 0, -_BUTTON * taken, 0), reading, colours, with_role=True
        )
        for button in (button for button, shown in buttons.items() if shown):
            ink = colours.accent if button == "pin" and name in layout.pinned else colours.muted
            paint_icon(painter, button, card.button(button).adjusted(3, 3, -3, -3), ink)
        card.rows.paint(painter, reading, colours, self.hover[1] if self.hover and hovered else None)
        if summary := reading.summary:
            line = QRectF(card.box.left() + 9, card.rows.box.bottom(), card.box.width() - 14, 20)
            painter.setFont(font(11))
            painter.setPen(colours.muted)
            painter.drawText(line, LEFT, elided(summary, int(line.width()), 11))
        if self.cursor and self.cursor[0] == row and self._view.hasFocus():
            painter.setPen(QPen(colours.accent, 1.2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(card.rows.row(self.cursor[1]).adjusted(2, 0.5, -2, -0.5), 4, 4)
        painter.restore()
