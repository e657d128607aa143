"""The canvas with its dockable panels, whose places are remembered."""

from collections.abc import Mapping

from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtWidgets import QDockWidget, QMainWindow, QTabBar, QTabWidget, QWidget

from bayesloom_app.settings import settings
from bayesloom_app.widgets.basics import IconButton, holder, label, row

PANELS = {
    "nodes": "Nodes",
    "monitors": "Monitors",
    "scenarios": "Scenarios",
    "guide": "Guide",
    "table": "Table",
    "properties": "Properties",
    "observe-next": "Observe Next",
    "checks": "Checks",
    "timeline": "Timeline",
}

_Area = Qt.DockWidgetArea
_TAB_GROUPS = (
    (_Area.LeftDockWidgetArea, ("nodes", "properties", "scenarios", "guide")),
    (_Area.RightDockWidgetArea, ("monitors",)),
    (_Area.RightDockWidgetArea, ("observe-next", "checks")),
    (_Area.BottomDockWidgetArea, ("table", "timeline")),
)
_HIDDEN_AT_FIRST = ("guide", "table", "timeline", "observe-next", "checks")


class Panels(QMainWindow):
    def __init__(self, canvas: QWidget, panels: Mapping[str, QWidget]) -> None:
        super().__init__()
        self.setWindowFlags(Qt.WindowType.Widget)
        self.setCentralWidget(canvas)
        self.setTabPosition(_Area.AllDockWidgetAreas, QTabWidget.TabPosition.South)
        self.setCorner(Qt.Corner.BottomRightCorner, _Area.RightDockWidgetArea)
        self.docks: dict[str, QDockWidget] = {}
        for area, names in _TAB_GROUPS:
            for name in names:
                dock = self.docks[name] = QDockWidget(PANELS[name], self)
                dock.setObjectName(name)
                dock.setTitleBarWidget(_title_bar(dock))
                dock.setWidget(panels[name])
                self.addDockWidget(area, dock)
                if name != names[0]:
                    self.tabifyDockWidget(self.docks[names[0]], dock)
        for name in _HIDDEN_AT_FIRST:
            self.docks[name].hide()
        for _, names in _TAB_GROUPS:
            self.docks[names[0]].raise_()
        self._at_first = self.saveState()
        self._hide_tab_bars()

    def put_guide_away(self) -> None:
        if not self.docks["guide"].isHidden():
            self.docks["guide"].hide()
            self.docks["nodes"].raise_()

    def restore(self) -> None:
        if isinstance(state := settings().value("panels"), QByteArray):
            self._hide_tab_bars()
            self.restoreState(state)

    def remember(self) -> None:
        settings().setValue("panels", self.saveState())

    def reset(self) -> None:
        self._hide_tab_bars()
        self.restoreState(self._at_first)
        sides = [self.docks["nodes"], self.docks["monitors"]]
        self.resizeDocks(sides, [dock.sizeHint().width() for dock in sides], Qt.Orientation.Horizontal)

    def _hide_tab_bars(self) -> None:
        """Qt shows those that it uses again, but would leave the others lying over the panels."""
        for bar in self.findChildren(QTabBar, options=Qt.FindChildOption.FindDirectChildrenOnly):
            bar.hide()


def _title_bar(dock: QDockWidget) -> QWidget:
    """Qt's own has buttons too small to hit."""
    close = IconButton("close", f"Close {dock.windowTitle()}", dock.close)
    close.setIconSize(QSize(13, 13))
    close.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    line = row(label(dock.windowTitle(), "strong"), None, close)
    line.setContentsMargins(10, 2, 3, 0)
    return holder(line)
