"""One node's beliefs over the whole horizon. A click or a drag goes to a step."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QHideEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from bayesloom.model.node import Node
from bayesloom.model.values import Floats
from bayesloom.report.numbers import number_text
from bayesloom_app.theme import font, theme, tinted
from bayesloom_app.widgets.text import LEFT, RIGHT, elided
from bayesloom_app.workspace import Workspace

_INKS = ("accent", "target", "soft", "fixed", "bad", "muted", "good", "text")
_STROKES = (Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DotLine)
_DOTS_UP_TO_STEPS = 40


class BeliefChart(QWidget):
    """`lines` has a column for each of `titles`: a state's belief or, for a numeric node, its mean ± sd."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._basis: tuple[object, object] = (None, None)
        self._node: Node | None = None
        self._span = (0.0, 1.0)
        self.lines: Floats | None = None
        self.titles: tuple[str, ...] = ()
        self.last_finding: int | None = None
        self.setAccessibleName("Beliefs over time")
        self.setMinimumSize(240, 110)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_node(self, node: Node | None) -> None:
        live = self._workspace.live
        answer = None if live.pending else live.answer
        if answer is not self._basis[0] or node is not self._basis[1]:
            self._basis, self._node, self.lines = (answer, node), node, None
            if answer and node and live.belief(node) is not None:
                from bayesloom.analysis.timeline import Timeline  # slow, so not before the first paint

                timeline = Timeline(answer.engine.network, answer.beliefs, (node.name,))
                self._take(node, timeline[node.name])
                self.last_finding = timeline.last_finding
        self.update()

    def hideEvent(self, event: QHideEvent) -> None:
        self._basis, self.lines = (None, None), None  # or a closed network's engine would stay in memory

    def _take(self, node: Node, beliefs: Floats) -> None:
        self.lines, self.titles, self._span = beliefs, node.states, (0.0, 1.0)
        if self._by_mean(node):
            points = node.variable.points
            mean, spread = np.array([node.variable.moments(row) for row in beliefs]).T
            self.lines = np.column_stack([mean, mean + spread, mean - spread])
            self.titles = ("mean", "+ sd", "− sd")
            self._span = min(points.min(), self.lines.min()), max(points.max(), self.lines.max())

    @staticmethod
    def _by_mean(node: Node) -> bool:
        return node.variable.is_numeric and len(node.states) > 2

    @property
    def plot(self) -> QRectF:
        return QRectF(self.rect()).adjusted(46, 28, -14, -22)

    def x_of(self, step: float) -> float:
        return self.plot.left() + self.plot.width() * step / max(
            (self._workspace.network.horizon or 1) - 1, 1
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        step = (event.position().x() - self.x_of(0)) / (self.x_of(1) - self.x_of(0))
        self._workspace.document.go_to_time_step(round(step))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.colours.surface)
            painter.setFont(font(11))
            if self._node is None or self.lines is None:
                painter.setPen(theme.colours.muted)
                text = "Updating…" if self._workspace.live.pending else "There are no beliefs to show."
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, text)
                return
            self._paint_axes(painter, self._node, len(self.lines))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_legend(painter, self._node)
            for number, values in enumerate(self.lines.T):
                self._paint_line(painter, self._pen(self._node, number), values)

    def _pen(self, node: Node, number: int) -> QPen:
        if self._by_mean(node):
            return QPen(theme.colours.accent, 1 if number else 1.8, _STROKES[bool(number)])
        ink: QColor = getattr(theme.colours, _INKS[number % len(_INKS)])
        return QPen(ink, 1.8, _STROKES[number // len(_INKS) % len(_STROKES)])

    def _paint_axes(self, painter: QPainter, node: Node, horizon: int) -> None:
        colours, plot, (low, high) = theme.colours, self.plot, self._span
        painter.setPen(colours.muted)
        if self.last_finding != horizon - 1:
            ahead = QRectF(QPointF(self.x_of(self.last_finding or 0), plot.top()), plot.bottomRight())
            painter.fillRect(ahead, tinted(colours.line, 0.13))
            if ahead.width() > 56:
                painter.drawText(ahead.adjusted(0, 2, 0, 0), Qt.AlignmentFlag.AlignHCenter, "forecast")
        for share in (0, 0.5, 1):
            y = plot.bottom() - share * plot.height()
            painter.fillRect(QRectF(plot.left(), y, plot.width(), 1), colours.border)
            text = number_text(low + share * (high - low)) if self._by_mean(node) else f"{share:.0%}"
            painter.drawText(QRectF(0, y - 8, plot.left() - 6, 16), RIGHT, text)
        strides = (first * 10**power for power in range(7) for first in (1, 2, 5))
        stride = next((each for each in strides if self.x_of(each) - plot.left() >= 46), horizon)
        for step in range(0, horizon, stride):
            box = QRectF(self.x_of(step) - 25, plot.bottom() + 3, 50, 16)
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, f"{step:,}")
        now = self.x_of(self._workspace.document.time_step)
        painter.fillRect(QRectF(now - 1, plot.top() - 3, 2, plot.height() + 7), colours.text)

    def _paint_legend(self, painter: QPainter, node: Node) -> None:
        painter.setFont(font(12, bold=True))
        painter.setPen(theme.colours.text)
        name = elided(node.label, self.width() // 3, 12, True)
        x = painter.drawText(QRectF(10, 4, self.width(), 18), LEFT, name).right() + 14
        painter.setFont(font(11))
        for number, title in enumerate(self.titles):
            text = elided(title, 90, 11)
            if x + 30 + painter.fontMetrics().horizontalAdvance(text) > self.width():
                painter.drawText(QRectF(x, 4, 20, 18), LEFT, "…")
                return
            painter.setPen(self._pen(node, number))
            painter.drawLine(QPointF(x, 13), QPointF(x + 12, 13))
            painter.setPen(theme.colours.text)
            x = painter.drawText(QRectF(x + 16, 4, 100, 18), LEFT, text).right() + 10

    def _paint_line(self, painter: QPainter, pen: QPen, values: Floats) -> None:
        """With more steps than pixels, the line is each pixel's average, over a band that keeps the peaks."""
        count, pixels = len(values), int(self.plot.width())
        steps = np.arange(count, dtype=np.float64)
        if count > pixels:
            steps = np.linspace(0, count - 1, pixels, endpoint=False)
            starts = steps.astype(int)
            lows, highs = (
                self._points(steps, end.reduceat(values, starts)) for end in (np.minimum, np.maximum)
            )
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            painter.setPen(QPen(tinted(pen.color(), 0.12), 0))
            painter.drawLines(list(map(QLineF, lows, highs)))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            values = np.add.reduceat(values, starts) / np.diff(starts, append=count)
        if count > pixels / 3:
            pen.setWidth(0)  # a hairline is many times quicker
        line = QPolygonF(self._points(steps, values))
        painter.setPen(pen)
        painter.drawPolyline(line)
        if count <= _DOTS_UP_TO_STEPS:
            painter.setPen(QPen(pen.color(), 2.6 * pen.widthF(), c=Qt.PenCapStyle.RoundCap))
            painter.drawPoints(line)

    def _points(self, steps: Floats, values: Floats) -> list[QPointF]:
        plot, (low, high) = self.plot, self._span
        xs = plot.left() + steps * (self.x_of(1) - plot.left())
        ys = plot.bottom() - (values - low) / (high - low or 1) * plot.height()
        return list(map(QPointF, xs.tolist(), ys.tolist()))
