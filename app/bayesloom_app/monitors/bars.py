"""A node's beliefs as a header and a row per state. The canvas and the monitors both paint with this."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from bayesloom.model.findings import (
    Distribution,
    Do,
    Likelihood,
    RuledOut,
)
from bayesloom.model.node import Node
from bayesloom_app.monitors.reading import Reading, finding_icon
from bayesloom_app.theme import Colours, font, paint_icon, tinted
from bayesloom_app.widgets.text import LEFT, RIGHT, elided

_PADDING, _FIGURE_WIDTH, _GLYPH = 9.0, 50.0, 14.0
_OPTION_EXTRA = 26.0  # for the mark of the best option, and figures longer than a percentage
_VISIBLE_MOVE = 0.0005


@lru_cache(maxsize=2048)
def _names_width(states: tuple[str, ...]) -> float:
    metrics = QFontMetricsF(font(12))
    return max(metrics.horizontalAdvance(state) for state in states) + 2


def paint_marks(
    painter: QPainter,
    box: QRectF,
    reading: Reading,
    colours: Colours,
    ink: QColor | None = None,
    with_role: bool = False,
) -> float:
    """The glyphs of the target and the finding, from the left of a box. Returns the width that they took."""
    marks = [("target", colours.target)] * reading.target
    if with_role and reading.node.role != "chance":
        marks.append((reading.node.role, colours.muted))
    if reading.finding and (colour := reading.colour(colours)):
        marks.append(("warning" if reading.clashing else finding_icon(reading.finding), colour))
    for number, (name, colour) in enumerate(marks):
        at = QRectF(box.left() + number * (_GLYPH + 3), box.center().y() - _GLYPH / 2, _GLYPH, _GLYPH)
        paint_icon(painter, name, at, ink or colour)
    return len(marks) * (_GLYPH + 3) + 2 * bool(marks)


def paint_header(
    painter: QPainter, box: QRectF, reading: Reading, colours: Colours, with_role: bool = False
) -> None:
    inner = box.adjusted(_PADDING, 1, -_PADDING, 0)
    inner.setLeft(inner.left() + paint_marks(painter, inner, reading, colours, with_role=with_role))
    if reading.step is not None:
        painter.setFont(font(11))
        painter.setPen(colours.fixed)
        inner.setRight(painter.drawText(inner, RIGHT, f"t={reading.step}").left() - 4)
    painter.setFont(font(13, bold=True))
    painter.setPen(colours.text)
    painter.drawText(inner, LEFT, elided(reading.node.label, int(inner.width()), 13, True))


def _paint_whisker(painter: QPainter, start: float, end: float, middle: float, ink: QColor) -> None:
    if end - start >= 0.5:
        painter.fillRect(QRectF(start, middle - 0.6, end - start, 1.2), ink)
        for x in (start, end):
            painter.fillRect(QRectF(x - 0.6, middle - 3, 1.2, 6), ink)


@dataclass(frozen=True)
class StateRows:
    """Where the rows of one node lie. `aside` is room on the right for how far each belief moved."""

    node: Node
    box: QRectF
    aside: float = 0.0

    @property
    def height(self) -> float:
        return self.box.height() / len(self.node.states)

    def row(self, index: int) -> QRectF:
        return QRectF(self.box.left(), self.box.top() + index * self.height, self.box.width(), self.height)

    def index_at(self, point: QPointF) -> int | None:
        if not self.box.contains(point) or self.node.role == "utility":
            return None
        return min(int((point.y() - self.box.top()) / self.height), len(self.node.states) - 1)

    @property
    def track(self) -> tuple[float, float]:
        """The left end and the length of the bars."""
        room = self.box.width() - 2 * _PADDING - _FIGURE_WIDTH - self.aside
        room -= _OPTION_EXTRA * (self.node.role == "decision")
        names = min(max(_names_width(self.node.states), room * 0.3), room - max(34, room * 0.3)) + 6
        return self.box.left() + _PADDING + names, room - names

    def share_at(self, x: float) -> float:
        left, length = self.track
        return min(max((x - left) / length, 0.0), 1.0)

    def paint(self, painter: QPainter, reading: Reading, colours: Colours, hover: int | None = None) -> None:
        if self.node.role == "utility":
            self._paint_worth(painter, reading, colours)
            return
        left, length = self.track
        finding = reading.finding
        chosen = finding.state if isinstance(finding, Do) else finding
        ruled_out = finding.states if isinstance(finding, RuledOut) else ()
        marked = reading.colour(colours)
        fill = tinted(marked or colours.bar, 0.3 if reading.stale else 1.0)
        names_width = left - self.box.left() - _PADDING - 5
        painter.setFont(font(12))
        for index, state in enumerate(self.node.states):
            row = self.row(index)
            middle = row.center().y()
            if index == hover or state == chosen:
                painter.fillRect(row.adjusted(1, 0, -1, 0), tinted(marked or colours.accent, 0.12))
            painter.setPen(colours.muted if state in ruled_out else colours.text)
            name_box = QRectF(row.left() + _PADDING, row.top(), names_width + 4, row.height())
            painter.drawText(name_box, LEFT, elided(state, int(names_width), 12))
            if state in ruled_out:
                painter.drawLine(QPointF(name_box.left(), middle), QPointF(left + length, middle))
            else:
                painter.fillRect(QRectF(left, middle - 4.5, length, 9), colours.track)
            figure_box = QRectF(left + length, row.top(), 0, row.height())
            figure_box.setRight(row.right() - _PADDING - self.aside)
            if reading.options is not None:
                self._paint_option(painter, figure_box, reading, index, colours)
                continue
            if reading.belief is None or reading.stale:
                painter.setPen(colours.line)
            painter.drawText(figure_box, RIGHT, reading.figure(index))
            if reading.belief is not None and (share := float(reading.belief[index])) > 0:
                painter.fillRect(QRectF(left, middle - 4.5, max(share * length, 1.0), 9), fill)
            if reading.interval and state not in ruled_out:
                start, end = (left + float(bound[index]) * length for bound in reading.interval)
                _paint_whisker(painter, start, end, middle, colours.text)
            if isinstance(finding, Likelihood | Distribution) and marked:
                painter.setPen(QPen(marked, 1.5))
                painter.setBrush(colours.surface)
                painter.drawEllipse(QPointF(left + finding.weights[index] * length, middle), 4, 4)
        if self.aside and reading.options is None:
            self._paint_moves(painter, reading, colours)

    def _paint_worth(self, painter: QPainter, reading: Reading, colours: Colours) -> None:
        inner = self.box.adjusted(_PADDING, 0, -_PADDING, 0)
        painter.setFont(font(12))
        painter.setPen(colours.text)
        inner.setRight(painter.drawText(inner, RIGHT, reading.figure(0)).left() - 6)
        painter.setPen(colours.muted)
        caption = f"expected, in {self.node.unit}" if self.node.unit else "expected"
        if self.node.unit and painter.fontMetrics().horizontalAdvance(caption) > inner.width():
            caption = f"in {self.node.unit}"
        painter.drawText(inner, LEFT, elided(caption, int(inner.width()), 12))

    def _paint_option(
        self, painter: QPainter, figure_box: QRectF, reading: Reading, index: int, colours: Colours
    ) -> None:
        """An expected utility, with a bar that runs left or right from 0."""
        assert reading.options is not None
        (left, length), middle, value = self.track, figure_box.center().y(), reading.options[index]
        best = index in reading.best and not reading.stale
        painter.setPen(colours.good if best else colours.line if math.isnan(value) else colours.text)
        text = reading.figure(index)
        if painter.fontMetrics().horizontalAdvance(text) > figure_box.width() - _GLYPH - 4:
            text = f"{value:.3g}".replace("e+0", "e").replace("e+", "e")
        taken = painter.drawText(figure_box, RIGHT, text)
        if best:
            paint_icon(painter, "best", QRectF(taken.left() - _GLYPH - 1, middle - 6, 12, 12), colours.good)
        if not math.isnan(value):
            low, high = np.nanmin(reading.options, initial=0), np.nanmax(reading.options, initial=0)
            start, end = (left + length * (each - low) / (high - low or 1) for each in sorted((0, value)))
            ink = reading.colour(colours) if not reading.best else None
            fill = tinted(colours.good if best else ink or colours.bar, 0.3 if reading.stale else 1.0)
            painter.fillRect(QRectF(start, middle - 4.5, max(end - start, 1.0), 9), fill)
            if low < 0:
                painter.fillRect(
                    QRectF(left - length * low / (high - low) - 0.75, middle - 8, 1.5, 16), colours.text
                )

    def _paint_moves(self, painter: QPainter, reading: Reading, colours: Colours) -> None:
        """A tick where each belief was, and the change in percentage points."""
        if reading.belief is None or reading.previous is None or reading.stale:
            return
        left, length = self.track
        painter.setFont(font(10))
        painter.setPen(colours.muted)
        for index, (now, before) in enumerate(
            zip(reading.belief.tolist(), reading.previous.tolist(), strict=True)
        ):
            if abs(now - before) >= _VISIBLE_MOVE:
                row = self.row(index)
                painter.fillRect(
                    QRectF(left + before * length - 0.75, row.center().y() - 7, 1.5, 14), colours.muted
                )
                points = abs(now - before) * 100
                text = f"{'▲' if now > before else '▼'}{points:.{0 if points >= 9.95 else 1}f}"
                painter.drawText(row.adjusted(0, 0, -_PADDING, 0), RIGHT, text)
