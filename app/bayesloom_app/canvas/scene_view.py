"""The document as a picture that pans and zooms, and what lies under a point of it.

It is one painted widget over arrays, not an item per node, so a thousand nodes take a handful of calls.
"""

from collections.abc import Iterable, Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QPainter,
    QPaintEvent,
    QPixmap,
)

from bayesloom.model.layout import Point
from bayesloom.model.network import Network
from bayesloom_app.canvas.drawing import Drawing
from bayesloom_app.canvas.minimap import Minimap
from bayesloom_app.canvas.neighbourhood import followed, neighbourhood
from bayesloom_app.canvas.overlay import Overlay
from bayesloom_app.canvas.painting import TEXT_FROM_ZOOM, Painting
from bayesloom_app.canvas.scene import Indices, Scene
from bayesloom_app.canvas.viewport import Viewport
from bayesloom_app.document import Selection
from bayesloom_app.monitors.reading import Reading
from bayesloom_app.theme import font, theme
from bayesloom_app.workspace import Workspace

_BACKDROP_FROM_NODES = 150
_HINT = """Double-click to add a node, and type its name.
Drag from a node's rim to draw an arc.

States can follow the name:
Weather: sun, rain, snow    or    Age: 0 to 80 step 20"""


class SceneView(Viewport):
    scene_changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.scene = Scene(workspace.network)
        self.drawing = Drawing(self)
        self.overlay = Overlay()
        self.warning: Overlay | None = None  # stands in for the overlay until the next click or change
        self.only: dict[str, Point] | None = None
        self.minimap = Minimap(self)
        self._lifted: tuple[Indices, Indices, Sequence[int]] | None = None
        self._backdrop: QPixmap | None = None
        self._hover: tuple[int, int] | None = None
        self.setAccessibleName("Network canvas")
        self.setMinimumSize(320, 160)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        workspace.document.changed.connect(self._follow)
        workspace.document.replaced.connect(self.show_everything)
        workspace.reveal_requested.connect(self.reveal)
        for signal in (
            workspace.document.selection_changed,
            workspace.document.time_step_changed,
            theme.changed,
            self.view_changed,
        ):
            signal.connect(self.redraw)
        workspace.live.changed.connect(self._show_beliefs)

    def painting(self) -> Painting:
        network, live = self.workspace.network, self.workspace.live
        found = network.findings if network.horizon is None else filter(self.workspace.finding, network.names)
        return Painting(
            self.scene,
            theme.colours,
            lambda node: Reading.of(node, network, live),
            frozenset([*found, network.target or ""]),
            self.workspace.document.selection,
            self.warning or self.overlay,
            self._hover,
        )

    def redraw(self) -> None:
        self._backdrop = None
        self.update()

    def set_overlay(self, overlay: Overlay) -> None:
        self.overlay = overlay
        self.redraw()

    def fit(self, covered: int = 0) -> None:
        self.fit_area(self.scene.bounds(), covered)

    def reveal(self, name: str) -> None:
        if name not in self.scene.index:
            self.show_neighbourhood([name])
        box = self.scene.box(self.scene.index[name])
        if self.zoom < 0.5:
            self.look_at(box.center(), 0.9)
        elif not self.visible_area().contains(box) or self._covered(box):
            self.look_at(box.center())

    def nudge_into_view(self, name: str) -> None:
        """Pan no further than it takes, so that the user's place on the canvas is kept."""
        box, area = self.scene.box(self.scene.index[name]), self.visible_area()
        if not area.contains(box):
            box = box.adjusted(-12, -12, 12, 12)
            across = min(box.left() - area.left(), max(box.right() - area.right(), 0))
            down = min(box.top() - area.top(), max(box.bottom() - area.bottom(), 0))
            self.look_at(self.centre + QPointF(across, down))

    def _covered(self, box: QRectF) -> bool:
        """By something that floats on the canvas, such as the minimap."""
        shown = QRectF(self.to_widget(box.topLeft()), self.to_widget(box.bottomRight()))
        return self.childrenRegion().intersects(shown.toRect())

    def show_neighbourhood(self, names: Iterable[str]) -> None:
        self.only = neighbourhood(self.workspace.network, names)
        self._rebuild()
        self.fit()

    def show_everything(self) -> None:
        self.only = None
        self._rebuild()
        self.fit()

    def item_at(self, point: QPointF) -> Selection:
        if (node := self.scene.node_at(point, 2 / self.zoom)) is not None:
            return Selection((self.scene.nodes[node].name,))
        if (arc := self.scene.arc_at(point, 5 / self.zoom)) is not None:
            return Selection(arcs=(self.scene.arc_names(arc),))
        note = self.scene.note_at(point)
        return Selection(notes=() if note is None else (note,))

    def state_at(self, point: QPointF) -> tuple[int, int] | None:
        node = self.scene.node_at(point) if self.zoom >= TEXT_FROM_ZOOM else None
        rows = None if node is None else self.scene.state_rows(node)
        state = rows.index_at(point) if rows else None
        return None if node is None or state is None else (node, state)

    def lift(self, nodes: Indices, notes: Sequence[int]) -> None:
        """These are about to move. In a large scene the rest is painted once, and kept."""
        if len(self.scene.nodes) >= _BACKDROP_FROM_NODES:
            self._lifted = nodes, np.flatnonzero(np.isin(self.scene.arcs, nodes).any(axis=1)), notes
            self._backdrop = None

    def paintEvent(self, event: QPaintEvent) -> None:
        painting = self.painting()
        with QPainter(self) as painter:
            if self._lifted:
                painter.drawPixmap(0, 0, self._still_part(painting, *self._lifted))
            else:
                painter.fillRect(self.rect(), theme.colours.canvas)
            if not self.scene.nodes and not self.scene.notes and not self.drawing.editor:
                painter.setFont(font(15))
                painter.setPen(theme.colours.muted)
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, _HINT)
            painter.save()
            self.enter_scene(painter)
            painting.paint(painter, self.zoom, *(self._lifted or self._in_view()))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.drawing.paint(painter)
            self._paint_feedback(painter)
            painter.restore()
            if self.scene.dynamic:
                painter.setFont(font(15, bold=True))
                painter.setPen(theme.colours.fixed)
                painter.drawText(14, 26, f"Step {self.workspace.document.time_step:,}")

    def _paint_feedback(self, painter: QPainter) -> None:
        """What the pointer is doing, over the scene."""

    def _in_view(self) -> tuple[Indices, Indices, Sequence[int]]:
        area = self.visible_area().adjusted(-12, -12, 12, 12)
        return self.scene.nodes_in(area), self.scene.arcs_in(area), range(len(self.scene.notes))

    def _still_part(self, painting: Painting, nodes: Indices, arcs: Indices, notes: Sequence[int]) -> QPixmap:
        if self._backdrop is None:
            self._backdrop = QPixmap(self.size() * self.devicePixelRatioF())
            self._backdrop.setDevicePixelRatio(self.devicePixelRatioF())
            self._backdrop.fill(theme.colours.canvas)
            all_nodes, all_arcs, all_notes = self._in_view()
            with QPainter(self._backdrop) as painter:
                self.enter_scene(painter)
                still_notes = set(all_notes).difference(notes)
                painting.paint(
                    painter,
                    self.zoom,
                    np.setdiff1d(all_nodes, nodes),
                    np.setdiff1d(all_arcs, arcs),
                    still_notes,
                )
        return self._backdrop

    def _follow(self, old: Network, new: Network) -> None:
        self.warning = None
        if old.nodes is not new.nodes or old.layout is not new.layout:
            self.only = None if self.only is None else followed(self.only, old, new)
            self._rebuild()
        self.redraw()

    def _show_beliefs(self) -> None:
        if self.scene.bars or self.workspace.network.findings:
            self.redraw()

    def _rebuild(self) -> None:
        self.scene, self._hover, self._fitted = Scene(self.workspace.network, self.only), None, None
        self.scene_changed.emit()
