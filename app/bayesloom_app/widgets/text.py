"""Painted text: where it sits in its box, and cut to fit."""

from functools import lru_cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetricsF

from bayesloom_app.theme import font

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


@lru_cache(maxsize=8192)
def elided(text: str, width: int, pixels: int, bold: bool = False, middle: bool = False) -> str:
    place = Qt.TextElideMode.ElideMiddle if middle else Qt.TextElideMode.ElideRight
    return QFontMetricsF(font(pixels, bold)).elidedText(" ".join(text.split()), place, width)
