"""Drawing the part of a sheet that is in view. The cost does not depend on the size of the sheet."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QPoint, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPen

from bayesloom.model.values import Floats
from bayesloom_app.tables.fitting import rounded_to_fit
from bayesloom_app.tables.frame import PADDING, TEXT_PIXELS, Axis, Frame
from bayesloom_app.tables.rows import Leaves
from bayesloom_app.tables.sheet import Cell, Sheet
from bayesloom_app.theme import font, paint_icon, theme, tinted
from bayesloom_app.widgets.text import LEFT, RIGHT


class Block(NamedTuple):
    rows: range
    columns: range


class SheetPainter:
    def __init__(self, painter: QPainter, sheet: Sheet, frame: Frame, selected: Block) -> None:
        self._painter, self._sheet, self._frame, self._selected = painter, sheet, frame, selected
        self._colours = theme.colours

    def paint(self, numbers_in: Callable[[int], Floats], cursor: tuple[int, int] | None) -> None:
        frame, painter = self._frame, self._painter
        columns = frame.columns.visible
        self._clip(scrolling_rows=True, scrolling_columns=True)
        for row in frame.rows.visible:
            for column, cell in zip(columns, self._sheet.cells(row, numbers_in(row), columns), strict=True):
                self._cell(row, column, cell)
        if cursor:
            painter.setPen(QPen(self._colours.accent, 2))
            painter.drawRect(frame.box(*cursor).adjusted(1, 1, -1, -1))
        self._clip(scrolling_rows=True, scrolling_columns=False)
        rows = self._sheet.rows
        for row in frame.rows.visible:
            if isinstance(rows, Leaves):
                self._branches(rows, row)
            else:
                self._labels(row)
        self._clip(scrolling_rows=False, scrolling_columns=True)
        for column in columns:
            self._title(column, self._sheet.titles[column], column < len(self._sheet.columns))
        self._clip(scrolling_rows=False, scrolling_columns=False)
        for column in frame.columns.heads:
            self._title(column, rows.titles[column], False)

    def mark_band(self, band: int) -> None:
        """Show where a dragged parent will go."""
        place = self._frame.turned((0, self._frame.rows.room), self._frame.columns.span(band))
        self._painter.fillRect(place, tinted(self._colours.accent, 0.25))

    def _clip(self, scrolling_rows: bool, scrolling_columns: bool) -> None:
        def part(axis: Axis, scrolling: bool) -> tuple[int, int]:
            return axis.pinned if scrolling else 0, axis.room

        frame = self._frame
        self._painter.setClipRect(
            frame.turned(part(frame.rows, scrolling_rows), part(frame.columns, scrolling_columns))
        )

    def _cell(self, row: int, column: int, cell: Cell) -> None:
        painter, colours, box = self._painter, self._colours, self._frame.box(row, column)
        selected = row in self._selected.rows and column in self._selected.columns
        self._ground(box, colours.wash if selected else colours.surface, colours.track)
        if cell.bar:
            low, high = (min(share, 1) * (box.width() - 5) for share in cell.bar)
            bar = QRectF(box.left() + 2 + low, box.top() + 3, max(high - low, high > 0), box.height() - 7)
            painter.fillRect(bar, tinted(colours.bar, 0.38))
        tone = getattr(colours, cell.tone)
        if cell.icon:
            paint_icon(painter, cell.icon, QRectF(box.right() - 24, box.center().y() - 8, 16, 16), tone)
        if cell.aside:
            used = self._figure(box.adjusted(20, 0, 0, 0), cell.aside, colours.muted, RIGHT, 11)
            self._figure(box.adjusted(-3, 0, -used - 3, 0), cell.text, tone, RIGHT)
        else:
            self._figure(box.adjusted(0, 0, -22 * bool(cell.icon), 0), cell.text, tone, RIGHT)

    def _figure(
        self, box: QRect, text: str, colour: QColor, side: Qt.AlignmentFlag, pixels: int = TEXT_PIXELS
    ) -> int:
        metrics, room = QFontMetrics(font(pixels)), _inside(box).width()
        shown = rounded_to_fit(
            text, lambda it: metrics.horizontalAdvance(it) < room, self._sheet.probabilities
        )
        return self._text(box, shown, colour, side, pixels)

    def _labels(self, row: int) -> None:
        """A label that only repeats the one above is faint, so that groups of rows stand out."""
        rows, colours = self._sheet.rows, self._colours
        labels, above = rows.labels(row), rows.labels(row - 1) if row else ()
        selected = row in self._selected.rows
        for band, column in enumerate(self._frame.columns.heads):
            box = self._frame.box(row, column)
            self._ground(box, colours.wash if selected else colours.window, colours.border)
            repeats = labels[: band + 1] == above[: band + 1] and not selected
            side = RIGHT if self._frame.transposed else LEFT
            self._text(box, labels[band], colours.line if repeats else colours.text, side)

    def _branches(self, leaves: Leaves, row: int) -> None:
        """This leaf's slice of the tree: a trunk for each split above, and the branches that start here."""
        painter, colours, way = self._painter, self._colours, leaves.ways[row]
        boxes = [self._frame.box(row, column) for column in self._frame.columns.heads]
        whole = boxes[0].united(boxes[-1])
        painter.fillRect(whole, colours.wash if row in self._selected.rows else colours.window)
        middle, end = whole.center().y(), whole.left()
        if not way:
            self._text(whole, "Always", colours.text, LEFT)
        for depth, (step, box) in enumerate(zip(way, boxes, strict=False)):
            starts = not any(later.branch for later in way[depth + 1 :])
            trunk = box.left() + 10
            painter.setPen(colours.line)
            if starts or not step.last:
                top = middle if starts and not step.branch else box.top()
                painter.drawLine(trunk, top, trunk, middle if step.last else box.bottom())
            if starts:
                painter.drawLine(end if depth and not step.branch else trunk, middle, trunk + 10, middle)
                if not step.branch:
                    painter.fillRect(trunk - 3, middle - 3, 7, 7, colours.accent)
                room = box.adjusted(16, 0, 0, 0)
                end = room.left() + self._text(room, leaves.labels(row)[depth], colours.text, LEFT) + 12
        if way:
            painter.setPen(QPen(colours.line, 1, Qt.PenStyle.DotLine))
            painter.drawLine(QPoint(end, middle), QPoint(whole.right(), middle))

    def _title(self, column: int, text: str, is_state: bool) -> None:
        box, colours = self._frame.box(-1, column), self._colours
        self._ground(box, colours.window, colours.border)
        side = LEFT if column < 0 or self._frame.transposed else RIGHT
        self._text(box, text, colours.text if is_state else colours.muted, side, bold=True)

    def _ground(self, box: QRect, fill: QColor, edge: QColor) -> None:
        self._painter.fillRect(box, edge)
        self._painter.fillRect(box.adjusted(0, 0, -1, -1), fill)

    def _text(
        self,
        box: QRect,
        text: str,
        colour: QColor,
        side: Qt.AlignmentFlag,
        pixels: int = TEXT_PIXELS,
        bold: bool = False,
    ) -> int:
        """Returns the width that the text took."""
        painter = self._painter
        painter.setFont(font(pixels, bold))
        painter.setPen(colour)
        room = _inside(box)
        shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, room.width())
        return painter.drawText(room, int(side) | Qt.TextFlag.TextSingleLine, shown).width()


def _inside(box: QRect) -> QRect:
    padding = PADDING if box.width() > 44 else 2
    return box.adjusted(padding, 0, -padding, -1)
