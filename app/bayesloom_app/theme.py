"""Colours, fonts and icons, light and dark. Yellow is kept for the best gain."""

import sys
from dataclasses import dataclass, fields
from functools import cache, lru_cache
from string import Template
from typing import Literal

from PySide6.QtCore import QByteArray, QObject, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFont, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from bayesloom.model.findings import FindingKind
from bayesloom.report.value import BEST_TEXT, Role
from bayesloom_app.settings import settings
from bayesloom_resources import FOLDER, icon_path

ThemeChoice = Literal["system", "light", "dark"]


@dataclass(frozen=True)
class Colours:
    window: QColor
    surface: QColor
    canvas: QColor
    border: QColor
    track: QColor
    text: QColor
    muted: QColor
    line: QColor
    accent: QColor
    on_accent: QColor
    wash: QColor
    bar: QColor
    soft: QColor
    fixed: QColor
    target: QColor
    good: QColor
    bad: QColor
    bad_wash: QColor

    @property
    def dark(self) -> bool:
        return self.window.lightness() < 128

    def finding(self, kind: FindingKind) -> QColor:
        if kind in ("hard", "ruled out"):
            return self.accent
        return self.soft if kind == "likelihood" else self.text if kind == "intervention" else self.fixed

    def role_text(self, role: Role | None) -> QColor:
        if role == "best":
            return QColor(BEST_TEXT)
        return {"good": self.good, "bad": self.bad, "quiet": self.muted, None: self.text}[role]


_LIGHT_AND_DARK = {
    "window": ("#F3F4F7", "#1D2129"),
    "surface": ("#FFFFFF", "#282D38"),
    "canvas": ("#FAFBFC", "#16191F"),
    "border": ("#D9DDE5", "#3A4150"),
    "track": ("#ECEFF4", "#343B49"),
    "text": ("#1F2430", "#E6E9EF"),
    "muted": ("#5F697B", "#9CA6B8"),
    "line": ("#8792A5", "#748096"),
    "accent": ("#2F5FD0", "#7BA2FF"),
    "on_accent": ("#FFFFFF", "#10141C"),
    "wash": ("#E4ECFC", "#2C3A58"),
    "bar": ("#8FA6CF", "#6680B3"),
    "soft": ("#0B7A7A", "#4CC9C0"),
    "fixed": ("#7A3FC4", "#BC9AF5"),
    "target": ("#C2410C", "#FB9A5B"),
    "good": ("#12704A", "#5FD3A0"),
    "bad": ("#B4233C", "#FF8A9B"),
    "bad_wash": ("#FCEBEE", "#47262E"),
}
LIGHT, DARK = (
    Colours(**{name: QColor(pair[side]) for name, pair in _LIGHT_AND_DARK.items()}) for side in (0, 1)
)


class Theme(QObject):
    """`theme.colours` is what to paint with now. `changed` asks for icons and caches to be renewed."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.colours = LIGHT
        # Main windows set it on themselves. On the application, it would restyle every widget at each step of
        # being put into a layout, which makes windows and wizards three times slower to build.
        self.style_sheet = ""

    @property
    def choice(self) -> str:
        return str(settings().value("theme", "system"))

    def choose(self, choice: ThemeChoice) -> None:
        settings().setValue("theme", choice)
        self.apply()

    def apply(self) -> None:
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        system_dark = application.styleHints().colorScheme() == Qt.ColorScheme.Dark
        self.colours = DARK if self.choice == "dark" or (self.choice == "system" and system_dark) else LIGHT
        names = {field.name: getattr(self.colours, field.name).name() for field in fields(Colours)}
        sheet = Template((FOLDER / "style.qss").read_text("utf-8"))
        application.setPalette(_palette(self.colours))
        self.style_sheet = sheet.substitute(names, icons=(FOLDER / "icons").as_posix())
        self.changed.emit()


theme = Theme()


def _palette(colours: Colours) -> QPalette:
    palette = QPalette(colours.surface, colours.window)
    role = QPalette.ColorRole
    texts = (role.WindowText, role.Text, role.ButtonText)
    for colour, roles in (
        (colours.text, (*texts, role.ToolTipText, role.HighlightedText)),
        (colours.surface, (role.Base, role.Button, role.ToolTipBase)),
        (colours.window, (role.AlternateBase,)),
        (colours.wash, (role.Highlight,)),
        (colours.accent, (role.Link, role.Accent)),
        (colours.muted, (role.PlaceholderText,)),
    ):
        for each in roles:
            palette.setColor(each, colour)
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, colours.line)
    return palette


def load_fonts() -> None:
    """Fonts need an application, which a script or a subcommand does not have. It needs no display."""
    if QApplication.instance() is None:
        QApplication(["bayesloom", *["-platform", "offscreen"] * (sys.platform not in ("win32", "darwin"))])


@cache
def font(pixels: int, bold: bool = False) -> QFont:
    """The system's font at a size, with figures of equal width."""
    sized = QFont(QApplication.font())
    sized.setPixelSize(pixels)
    sized.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    sized.setFeature(QFont.Tag("tnum"), 1)
    sized.setFeature(QFont.Tag("liga"), 0)  # a search of a PDF would not find "findings" with a joined fi
    # Unhinted text keeps its width at every zoom.
    sized.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return sized


def tinted(colour: QColor, opacity: float) -> QColor:
    see_through = QColor(colour)
    see_through.setAlphaF(opacity)
    return see_through


def mixed(base: QColor, colour: QColor, share: float) -> QColor:
    channels = zip(
        (base.red(), base.green(), base.blue()), (colour.red(), colour.green(), colour.blue()), strict=True
    )
    return QColor(*(round(first + share * (second - first)) for first, second in channels))


def paint_icon(painter: QPainter, name: str, box: QRectF, colour: QColor) -> None:
    _renderer(name, colour.name()).render(painter, box)


def icon(name: str, colour: QColor | None = None) -> QIcon:
    return _icon(name, (colour or theme.colours.text).name())


@cache
def _icon(name: str, colour: str) -> QIcon:
    drawn = QIcon()
    for size in (18, 36, 72):
        pixmap = QPixmap(size, size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            _renderer(name, colour).render(painter)
        drawn.addPixmap(pixmap)
    return drawn


@lru_cache(maxsize=512)
def _renderer(name: str, colour: str) -> QSvgRenderer:
    return QSvgRenderer(QByteArray(icon_path(name).read_bytes().replace(b"currentColor", colour.encode())))
