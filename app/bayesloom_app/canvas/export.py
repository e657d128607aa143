"""The canvas as a PNG, SVG or PDF picture: all of it, in the light theme, with nothing selected."""

import math
from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF, QSizeF
from PySide6.QtGui import QFontMetricsF, QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from bayesloom.model.network import Network
from bayesloom_app.canvas.painting import Painting
from bayesloom_app.canvas.scene import Scene
from bayesloom_app.document import Selection
from bayesloom_app.monitors.reading import Reading
from bayesloom_app.theme import LIGHT, font, load_fonts

if TYPE_CHECKING:
    from bayesloom.inference.beliefs import Beliefs

_MAX_PIXELS, _MAX_SIDE = 60e6, 30_000
_MAX_PAGE_POINTS = 14_000  # PDF readers stop at 200 inches


def for_export(painting: Painting) -> Painting:
    """A painting that no longer reads the live document, so that another thread may paint it."""
    readings = {node.name: painting.read(node) for node in painting.scene.nodes}
    return replace(
        painting, read=lambda node: readings[node.name], colours=LIGHT, selection=Selection(), hover=None
    )


def render_picture(network: Network, beliefs: "Beliefs", step: int, suffix: str) -> bytes:
    """The canvas that a window would show, without the window."""
    load_fonts()
    readings = {}
    for node in network:
        names = network.instances(node.name)
        readings[node.name] = Reading.under(node, names[min(step, len(names) - 1)], network, beliefs)
    marked = frozenset(name for name, reading in readings.items() if reading.finding or reading.target)
    painting = Painting(Scene(network), LIGHT, lambda node: readings[node.name], marked)
    return picture_bytes(painting, network.name, suffix)


def picture_bytes(painting: Painting, title: str, suffix: str) -> bytes:
    area = painting.scene.bounds().adjusted(-20, -20, 20, 20)
    if caution := _caution(painting):
        area.adjust(0, 0, max(QFontMetricsF(font(12)).horizontalAdvance(caution) + 40 - area.width(), 0), 16)
    longest = max(area.width(), area.height())
    content = QBuffer()
    content.open(QBuffer.OpenModeFlag.WriteOnly)
    if suffix == ".png":
        scale = min(2.0, math.sqrt(_MAX_PIXELS / area.width() / area.height()), _MAX_SIDE / longest)
        image = QImage((area.size() * scale).toSize(), QImage.Format.Format_RGB32)
        _paint(painting, image, area, scale)
        image.save(content, "PNG")  # type: ignore[call-overload]  # the stub asks for bytes, the binding for str
    elif suffix == ".svg":
        drawing = QSvgGenerator()
        drawing.setOutputDevice(content)
        drawing.setTitle(title)
        drawing.setDescription("A Bayesian network")
        drawing.setResolution(96)
        drawing.setSize(area.size().toSize())
        drawing.setViewBox(QRectF(0, 0, area.width(), area.height()))
        _paint(painting, drawing, area, 1.0)
    else:
        scale = min(1.0, _MAX_PAGE_POINTS / longest)
        page = QPdfWriter(content)
        page.setResolution(96)
        size = QSizeF(area.size() * scale * 0.75)
        page.setPageSize(QPageSize(size, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch))
        page.setPageMargins(QMarginsF())
        _paint(painting, page, area, scale)
    return bytes(content.data().data())


def _paint(painting: Painting, device: QPaintDevice, area: QRectF, scale: float) -> None:
    with QPainter(device) as painter:
        painter.scale(scale, scale)
        painter.translate(-area.topLeft())
        painter.fillRect(area.adjusted(-2, -2, 2, 2), LIGHT.surface)
        painting.paint_all(painter, 1.0)
        painter.setFont(font(12))
        painter.setPen(LIGHT.bad)
        painter.drawText(area.bottomLeft() + QPointF(20, -12), _caution(painting))


def _caution(painting: Painting) -> str:
    shown = (painting.read(node) for node in painting.scene.nodes if node.name in painting.scene.bars)
    errors = [reading.error for reading in shown if reading.error is not None]
    return f"Approximate: sampled, with a standard error of up to {max(errors):.2%}." if errors else ""
