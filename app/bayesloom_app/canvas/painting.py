"""Painting a scene, with less detail the further out the view is."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from bayesloom.drawing.geometry import (
    HEADER_HEIGHT,
    NOTE_PADDING,
    STACK_OFFSET,
    arrowheads,
    curve_points,
    hexagon,
    lag_text,
)
from bayesloom.model.findings import describe_finding
from bayesloom.model.node import Node
from bayesloom.model.values import Floats
from bayesloom_app.canvas.overlay import Overlay
from bayesloom_app.canvas.scene import NOTE_FLAGS, Indices, Scene
from bayesloom_app.document import Selection
from bayesloom_app.monitors.bars import paint_header, paint_marks
from bayesloom_app.monitors.reading import Reading
from bayesloom_app.theme import Colours, font, mixed, tinted
from bayesloom_app.widgets.text import elided

TEXT_FROM_ZOOM = 0.3
_READABLE_FROM_ZOOM = 0.55
_TAGGED_FROM_PIXELS = (20, 7)
_FEW = 150  # nodes or arcs in view that can be painted with care
_INFORMATION_DASHES = (5.0, 4.0)
_CENTRED = Qt.AlignmentFlag.AlignCenter


@dataclass(frozen=True)
class Painting:
    """A scene and all that decides how it looks. `marked` names the nodes with a finding, and the target."""

    scene: Scene
    colours: Colours
    read: Callable[[Node], Reading]
    marked: frozenset[str]
    selection: Selection = field(default_factory=Selection)
    overlay: Overlay = field(default_factory=Overlay)
    hover: tuple[int, int] | None = None  # a node and one of its states

    def paint(
        self, painter: QPainter, zoom: float, nodes: Indices, arcs: Indices, notes: Iterable[int]
    ) -> None:
        detailed = zoom >= TEXT_FROM_ZOOM
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for note in notes:
            self._note(painter, note)
        self._arcs(painter, arcs, zoom)
        selected = set(self.selection.nodes)
        if detailed:
            for node in nodes.tolist():
                self._node(painter, node, self.scene.nodes[node].name in selected)
        else:
            self._boxes(painter, nodes, selected, zoom)
        if zoom < _READABLE_FROM_ZOOM and len(nodes) <= _FEW:
            for node in nodes[(self.scene.sizes[nodes] * zoom >= _TAGGED_FROM_PIXELS).all(axis=1)].tolist():
                self._name_tag(painter, node, zoom)

    def paint_all(self, painter: QPainter, zoom: float) -> None:
        scene = self.scene
        self.paint(
            painter, zoom, np.arange(len(scene.nodes)), np.arange(len(scene.arcs)), range(len(scene.notes))
        )

    def _note(self, painter: QPainter, index: int) -> None:
        box = self.scene.note_boxes[index]
        painter.setPen(QPen(self.colours.accent, 2) if index in self.selection.notes else Qt.PenStyle.NoPen)
        painter.setBrush(self.colours.track)
        painter.drawRoundedRect(box, 4, 4)
        painter.setFont(font(13))
        painter.setPen(self.colours.text)
        inner = box.adjusted(NOTE_PADDING, NOTE_PADDING, -NOTE_PADDING, 0)
        painter.drawText(inner, NOTE_FLAGS, self.scene.notes[index].text)

    def _arcs(self, painter: QPainter, arcs: Indices, zoom: float) -> None:
        scene, overlay, colours = self.scene, self.overlay, self.colours
        detailed = zoom >= TEXT_FROM_ZOOM
        special: dict[int, tuple[str, str]] = {}
        if overlay.arcs or overlay.dashed or overlay.arc_labels or self.selection.arcs:
            wanted = {*overlay.arcs, *overlay.dashed, *overlay.arc_labels, *self.selection.arcs}
            special = {arc: names for arc in arcs.tolist() if (names := scene.arc_names(arc)) in wanted}
        # A hairline is many times quicker to draw than a pen with a width.
        few = len(arcs) <= _FEW
        width = max(1.2, 1 / zoom) if few else 0.0
        ink = colours.line if detailed or few else mixed(colours.canvas, colours.line, 0.55)
        touching = np.isin(scene.arcs[arcs], scene.indices(self.selection.nodes[:50])).any(axis=1)
        plain = ~np.isin(arcs, list(special))
        temporal, informs = scene.links.lags > 0, scene.links.informs
        styles = (4 * temporal[arcs] + 2 * informs[arcs] + touching)[plain]
        for style in sorted(set(styles.tolist())):
            pen = (
                QPen(colours.fixed, 1.5 * width)
                if style & 4
                else QPen(colours.accent if style & 1 else ink, width)
            )
            if style & 2:
                pen.setDashPattern(_INFORMATION_DASHES)
            paint_arcs(painter, scene.paths[arcs[plain][styles == style]], pen, detailed or few)
        for arc, names in special.items():
            weight = overlay.arcs.get(names)
            pen = QPen(colours.fixed if temporal[arc] else ink, max(width, 1.0))
            if weight is not None:
                pen = QPen(
                    tinted(colours.bad if overlay.alarm else colours.accent, 0.45 + 0.55 * weight),
                    0.8 + 4.2 * weight,
                )
            if names in self.selection.arcs:
                pen = QPen(colours.accent, max(pen.widthF(), 2.5 / min(zoom, 1)))
            if names in overlay.dashed:
                pen.setDashPattern([4, 3])
            elif informs[arc]:
                pen.setDashPattern(_INFORMATION_DASHES)
            paint_arcs(painter, scene.paths[arc : arc + 1], pen, detailed)
        for arc, names in special.items():
            if detailed and (text := overlay.arc_labels.get(names)):
                self._arc_label(painter, QPointF(*curve_points(scene.paths[arc : arc + 1], 3)[0, 1]), text)
        for arc in arcs[temporal[arcs]].tolist() if detailed else ():
            self._lag(painter, arc)

    def _lag(self, painter: QPainter, arc: int) -> None:
        scene, colours = self.scene, self.colours
        text, chosen = lag_text(scene.links.lags[arc]), scene.arc_names(arc) in self.selection.arcs
        painter.setFont(font(10, bold=True))
        box = QRectF(0, 0, painter.fontMetrics().horizontalAdvance(text) + 10, 16)
        box.moveCenter(QPointF(*curve_points(scene.paths[arc : arc + 1], 3)[0, 1]))
        painter.setPen(QPen(colours.accent if chosen else colours.fixed, 1))
        painter.setBrush(colours.wash if chosen else colours.surface)
        painter.drawRoundedRect(box, 8, 8)
        painter.drawText(box, _CENTRED, text)

    def _arc_label(self, painter: QPainter, at: QPointF, text: str) -> None:
        painter.setFont(font(11))
        box = QRectF(0, 0, painter.fontMetrics().horizontalAdvance(text) + 8, 16)
        box.moveCenter(at)
        painter.fillRect(box, self.colours.canvas)
        painter.setPen(self.colours.text)
        painter.drawText(box, _CENTRED, text)

    def _fill(self, name: str, plain: QColor) -> QColor:
        colours = self.colours
        if (weight := self.overlay.nodes.get(name)) is not None:
            return mixed(colours.surface, colours.bad if self.overlay.alarm else colours.accent, 0.5 * weight)
        own = self.scene.colours.get(name)
        return mixed(colours.surface, QColor(own), 0.4) if own else plain

    def _node(self, painter: QPainter, index: int, selected: bool) -> None:
        colours, node, box = self.colours, self.scene.nodes[index], self.scene.box(index)
        rows = self.scene.state_rows(index)
        reading = self.read(node) if rows or node.name in self.marked else None
        marked = reading and reading.colour(colours)
        radius = 7 if rows else 11
        if selected:
            painter.setPen(QPen(colours.accent, 1))
            painter.setBrush(tinted(colours.accent, 0.25))
            paint_shape(painter, node, box, radius, 6)
        if self.scene.dynamic and not node.static:
            painter.setPen(QPen(colours.line, 0))
            painter.setBrush(colours.track)
            paint_shape(painter, node, box.translated(STACK_OFFSET, STACK_OFFSET), radius)
        if reading and reading.target:
            painter.setPen(QPen(colours.target, 1.6))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            paint_shape(painter, node, box, radius, 3.5)
        chance, utility = node.role == "chance", node.role == "utility"
        edge = QPen(colours.line, 0) if chance else QPen(colours.good if utility else colours.text, 1.3)
        ground = mixed(colours.surface, colours.good, 0.1) if utility else colours.surface
        painter.setPen(QPen(marked, 1.6) if marked else edge)
        painter.setBrush(ground if rows and not utility else marked or self._fill(node.name, ground))
        paint_shape(painter, node, box, radius)
        if rows and reading:
            header = QRectF(rows.box.left(), box.top(), rows.box.width(), HEADER_HEIGHT)
            if not utility:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(
                    self._fill(node.name, mixed(colours.surface, marked, 0.16) if marked else colours.track)
                )
                paint_shape(painter, node, header.adjusted(2.5, 2.5, -2.5, -2), 5)
            paint_header(painter, header, reading, colours)
            rows.paint(
                painter, reading, colours, self.hover[1] if self.hover and self.hover[0] == index else None
            )
        else:
            self._compact_text(painter, node, box, reading, colours.on_accent if marked else None)

    def _compact_text(
        self, painter: QPainter, node: Node, box: QRectF, reading: Reading | None, ink: QColor | None
    ) -> None:
        inner = box.adjusted(7, 0, -7, 0)
        if reading:
            inner.setLeft(inner.left() + paint_marks(painter, inner, reading, self.colours, ink) - 3)
        painter.setPen(ink or self.colours.text)
        if reading and reading.finding:
            painter.setFont(font(10))
            said = elided(describe_finding(node.variable, reading.finding), int(inner.width()), 10)
            painter.drawText(inner.adjusted(0, 19, 0, -2), _CENTRED, said)
            inner.adjust(0, 2, 0, -15)
        painter.setFont(font(13))
        painter.drawText(inner, _CENTRED, elided(node.label, int(inner.width()), 13))

    def _boxes(self, painter: QPainter, nodes: Indices, selected: set[str], zoom: float) -> None:
        """Plain boxes in one call, and then the few that stand out."""
        scene, colours = self.scene, self.colours
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colours.bar)
        sizes = np.maximum(scene.sizes[nodes], 2 / zoom)
        boxes = [QRectF(*box) for box in np.hstack([scene.centres[nodes] - sizes / 2, sizes]).tolist()]
        if boxes:
            painter.drawRects(boxes)
        for index, box in zip(nodes.tolist(), boxes, strict=True):
            node = scene.nodes[index]
            if node.name in selected:
                painter.fillRect(box.adjusted(-1 / zoom, -1 / zoom, 1 / zoom, 1 / zoom), colours.text)
                painter.fillRect(box, colours.accent)
            if node.name in self.marked:
                grown = box.adjusted(-1 / zoom, -2 / zoom, 1 / zoom, 2 / zoom)
                painter.fillRect(grown, self.read(node).colour(colours) or colours.target)
            elif self.overlay.nodes:
                painter.fillRect(
                    box, mixed(colours.border, colours.accent, self.overlay.nodes.get(node.name, 0))
                )
            elif node.name in scene.colours:
                painter.fillRect(box, QColor(scene.colours[node.name]))

    def _name_tag(self, painter: QPainter, index: int, zoom: float) -> None:
        """A name that keeps its size on the screen, over one that has become too small to read."""
        node, box = self.scene.nodes[index], self.scene.box(index)
        text, bars = elided(node.label, int(box.width() * zoom) + 12, 10), node.name in self.scene.bars
        if text != node.label and not bars and zoom >= TEXT_FROM_ZOOM:
            return
        painter.save()
        over_bars = bars and zoom >= TEXT_FROM_ZOOM
        painter.translate(box.center().x(), box.top() + HEADER_HEIGHT / 2 if over_bars else box.center().y())
        painter.scale(1 / zoom, 1 / zoom)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(font(10))
        width = max(painter.fontMetrics().horizontalAdvance(text) + 6, box.width() * zoom)
        tag = QRectF(-width / 2, -7, width, 14)
        reading = self.read(node) if node.name in self.marked else None
        marked = reading and (reading.colour(self.colours) or self.colours.target)
        painter.setPen(QPen(marked or self.colours.line, 1 if marked else 0))
        painter.setBrush(self._fill(node.name, self.colours.surface))
        painter.drawRoundedRect(tag, 3, 3)
        painter.setPen(marked or self.colours.text)
        painter.drawText(tag, _CENTRED, text)
        painter.restore()


def paint_shape(painter: QPainter, node: Node, box: QRectF, radius: float, grown: float = 0.0) -> None:
    """A chance node is rounded, a decision is a rectangle, and a utility is a hexagon."""
    box = box.adjusted(-grown, -grown, grown, grown)
    if node.role == "utility":
        corners = hexagon(box.center().x(), box.center().y(), box.width(), box.height())
        painter.drawConvexPolygon([QPointF(*corner) for corner in corners])
    elif node.role == "decision":
        painter.drawRect(box)
    else:
        painter.drawRoundedRect(box, radius + grown, radius + grown)


def paint_arcs(painter: QPainter, paths: Floats, pen: QPen, heads: bool) -> None:
    if not len(paths):
        return
    pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    painter.setPen(pen)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    ends = paths.copy()
    corners = arrowheads(paths)
    corners = corners[:, :1] + (corners - corners[:, :1]) * max(1.0, 0.6 + pen.widthF() / 4)
    if heads:
        ends[:, 2] = corners[:, 1:].mean(axis=1)
    bent = np.abs(2 * paths[:, 1] - paths[:, 0] - paths[:, 2]).max(axis=1) > 0.01
    if lines := [QLineF(*line) for line in ends[~bent][:, ::2].reshape(-1, 4).tolist()]:
        painter.drawLines(lines)
    for start, control, end in ends[bent].tolist():
        curve = QPainterPath(QPointF(*start))
        curve.quadTo(*control, *end)
        painter.drawPath(curve)
    if heads:
        painter.setBrush(pen.color())
        painter.setPen(Qt.PenStyle.NoPen)
        for head in corners.tolist():
            painter.drawConvexPolygon([QPointF(*corner) for corner in head])
