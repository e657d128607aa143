"""A surface that pans and zooms."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QNativeGestureEvent, QPainter, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

MIN_ZOOM, MAX_ZOOM = 0.005, 4.0
_FIT_MARGIN = 28
_FIT_TOP, _FIT_BOTTOM = 16, 48  # controls float along the bottom


class Viewport(QWidget):
    """`centre` is the canvas point in the middle of the widget. A fitted view stays so until it is moved."""

    view_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.zoom = 1.0
        self.centre = QPointF()
        self._fitted: QRectF | None = None

    def to_scene(self, point: QPointF) -> QPointF:
        return self.centre + (point - QRectF(self.rect()).center()) / self.zoom

    def to_widget(self, point: QPointF) -> QPointF:
        return QRectF(self.rect()).center() + (point - self.centre) * self.zoom

    def visible_area(self) -> QRectF:
        return QRectF(self.to_scene(QPointF()), self.to_scene(QPointF(self.width(), self.height())))

    def enter_scene(self, painter: QPainter) -> None:
        painter.translate(self.to_widget(QPointF()))
        painter.scale(self.zoom, self.zoom)

    def look_at(self, centre: QPointF, zoom: float | None = None) -> None:
        self.centre, self.zoom, self._fitted = centre, min(max(zoom or self.zoom, MIN_ZOOM), MAX_ZOOM), None
        self.view_changed.emit()
        self.update()

    def zoom_by(self, factor: float, around: QPointF | None = None) -> None:
        zoom = min(max(self.zoom * factor, MIN_ZOOM), MAX_ZOOM)
        anchor = self.centre if around is None else self.to_scene(around)
        self.look_at(anchor + (self.centre - anchor) * (self.zoom / zoom), zoom)

    def fit_area(self, area: QRectF, covered: int = 0) -> None:
        """`covered` is how many pixels at the top lie under something."""
        top = _FIT_TOP + covered
        across = max(self.width() - 2 * _FIT_MARGIN, 1) / max(area.width(), 1)
        down = max(self.height() - top - _FIT_BOTTOM, 1) / max(area.height(), 1)
        zoom = max(min(across, down, 1.0), MIN_ZOOM)
        self.look_at(area.center() + QPointF(0, (_FIT_BOTTOM - top) / 2 / zoom), zoom)
        self._fitted = area

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._fitted is not None and not self._fitted.isEmpty():
            self.fit_area(self._fitted)
        self.view_changed.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        # Two fingers on a touchpad scroll in phases; a mouse wheel does not.
        touchpad = event.phase() != Qt.ScrollPhase.NoScrollPhase
        if touchpad and not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.look_at(self.centre - QPointF(event.pixelDelta()) / self.zoom)
        elif event.angleDelta().x() or event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.look_at(
                self.centre - QPointF(event.angleDelta().x() + event.angleDelta().y(), 0) / self.zoom
            )
        else:
            self.zoom_by(1.2 ** (event.angleDelta().y() / 120), event.position())

    def event(self, event: QEvent) -> bool:
        if (
            isinstance(event, QNativeGestureEvent)
            and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
        ):
            self.zoom_by(1 + event.value(), event.position())
            return True
        return super().event(event)
