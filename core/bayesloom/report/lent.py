"""Renderers that take Qt. This library never imports it, so the application lends them as entry points."""

from collections.abc import Callable
from importlib.metadata import entry_points
from pathlib import Path
from typing import Literal

from bayesloom.disk import StrPath
from bayesloom.errors import FileError, listing

PICTURE_FORMATS = {".png": "PNG image", ".svg": "SVG drawing", ".pdf": "PDF document"}


def lent_renderer(name: Literal["pdf", "picture"]) -> Callable[..., bytes]:
    renderer: Callable[..., bytes] = entry_points(group="bayesloom.renderers")[name].load()
    return renderer


def picture_suffix(path: StrPath) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in PICTURE_FORMATS:
        raise FileError(f"A picture's name must end in one of {listing(PICTURE_FORMATS)}.", str(path))
    return suffix
