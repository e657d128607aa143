"""Where a grid's cells lie. All is in the sheet's rows and columns, however the grid is turned.

Along each axis come some heads and then cells of one size. Heads have negative positions: row -1 holds
the titles, and columns -n to -1 hold the n bands of row labels.
"""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate

from PySide6.QtCore import QPoint, QRect, QSize
from PySide6.QtGui import QFontMetrics

from bayesloom_app.tables.rows import Leaves
from bayesloom_app.tables.sheet import Sheet
from bayesloom_app.theme import font

LINE = 25
PADDING = 7
TEXT_PIXELS = 13
_MOST_PINNED = 0.66
_NARROWEST_BAND = 36


class Axis:
    """The heads stay in place while the cells scroll, unless they would leave the cells too little room."""

    def __init__(self, heads: Sequence[int], count: int, size: int, room: int) -> None:
        self._edges = [0, *accumulate(heads)]
        self.count, self.size, self.room = count, size, room
        self.pinned = self._edges[-1] if self._edges[-1] <= room * _MOST_PINNED else 0
        self.most_offset = max(self._edges[-1] + count * size - room, 0)
        self.offset = 0

    @property
    def heads(self) -> range:
        return range(1 - len(self._edges), 0)

    @property
    def visible(self) -> range:
        first, last = self.nearest(self.pinned), self.nearest(self.room)
        return range(first, last + 1)

    def span(self, at: int) -> tuple[int, int]:
        """Start and length."""
        if at >= 0:
            return self._edges[-1] + at * self.size - self.offset, self.size
        start = self._edges[at - 1]
        return start - (0 if self.pinned else self.offset), self._edges[at] - start

    def at(self, pixel: int) -> int:
        """The head or cell at a pixel. Past the last cell this is `count` or more."""
        pixel = max(pixel if 0 <= pixel < self.pinned else pixel + self.offset, 0)
        if pixel < self._edges[-1]:
            return bisect_right(self._edges, pixel) - len(self._edges)
        return (pixel - self._edges[-1]) // self.size

    def nearest(self, pixel: int) -> int:
        """The cell that lies at a pixel, if need be under the heads or out of view."""
        return min(max((pixel + self.offset - self._edges[-1]) // self.size, 0), self.count - 1)

    def offset_showing(self, at: int) -> int:
        start, length = self.span(at)
        return self.offset + min(start - self.pinned, max(start + length - self.room, 0))


class Frame:
    def __init__(self, sheet: Sheet, size: QSize, transposed: bool) -> None:
        self.transposed = transposed
        rows, columns = sheet.rows, len(sheet.titles)
        bands = range(len(rows.titles))
        if transposed:
            title = min(_width((*rows.titles, *sheet.titles[:200])), size.width() // 3)
            cell = max(130, *(min(_width(rows.band(band)), 170) for band in bands), 0)
            self.rows = Axis([title], len(rows), cell, size.width())
            self.columns = Axis([LINE] * len(bands), columns, LINE, size.height())
            return
        if isinstance(rows, Leaves):
            heads = [min(_width((rows.titles[band], *rows.band(band))) + 12, 240) for band in bands]
        else:
            heads = [min(_width((rows.titles[band], *rows.band(band))), 200) for band in bands]
            heads = _squeezed(heads, size.width())
        share = (size.width() - sum(heads)) // columns
        cell = max(
            min(share, 170),
            100 if sheet.editable else 76,
            min(_width(sheet.extras[:200]), 170),
            min(_width(sheet.titles[:200]), 120),
        )
        self.rows = Axis([LINE + 2], len(rows), LINE, size.height())
        self.columns = Axis(heads, columns, cell, size.width())

    @property
    def across_and_down(self) -> tuple[Axis, Axis]:
        return (self.rows, self.columns) if self.transposed else (self.columns, self.rows)

    def box(self, row: int, column: int) -> QRect:
        return self.turned(self.rows.span(row), self.columns.span(column))

    def turned(self, along_rows: tuple[int, int], along_columns: tuple[int, int]) -> QRect:
        (x, width), (y, height) = (
            (along_rows, along_columns) if self.transposed else (along_columns, along_rows)
        )
        return QRect(x, y, width, height)

    def at(self, point: QPoint) -> tuple[int, int]:
        along_rows, along_columns = self._pixels(point)
        return self.rows.at(along_rows), self.columns.at(along_columns)

    def nearest(self, point: QPoint) -> tuple[int, int]:
        along_rows, along_columns = self._pixels(point)
        return self.rows.nearest(along_rows), self.columns.nearest(along_columns)

    def _pixels(self, point: QPoint) -> tuple[int, int]:
        return (point.x(), point.y()) if self.transposed else (point.y(), point.x())


def _width(texts: Iterable[str]) -> int:
    metrics = QFontMetrics(font(TEXT_PIXELS, bold=True))
    return max((metrics.horizontalAdvance(text[:80]) for text in texts), default=0) + 2 * PADDING + 4


def _squeezed(widths: list[int], room: int) -> list[int]:
    """The widest bands give way first, until all can stay in place."""
    cap = max(widths, default=0)
    while cap > _NARROWEST_BAND and sum(min(width, cap) for width in widths) > room * _MOST_PINNED:
        cap -= 1
    return [min(width, cap) for width in widths]
