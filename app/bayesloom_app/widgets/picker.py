"""A list that floats over the window, to choose from by typing: commands, nodes, anything."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QFrame, QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget
from shiboken6 import isValid

from bayesloom_app.theme import theme
from bayesloom_app.widgets.basics import PASSING_FOCUS, SearchField, column, label
from bayesloom_app.widgets.text import RIGHT

_MOST_SHOWN = 200


class Choice(NamedTuple):
    """`obstacle` says why it cannot be chosen now."""

    title: str
    run: Callable[[], object]
    aside: str = ""
    help: str = ""
    obstacle: str | None = None


class Picker(QFrame):
    def __init__(self, parent: QWidget, prompt: str, choices: Sequence[Choice]) -> None:
        super().__init__(parent)
        self._focused_before = parent.focusWidget()
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setProperty("look", "floating")
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._choices = choices
        self._shown: list[Choice] = []
        self.field = SearchField(prompt)
        self.list = QTreeWidget(columnCount=2)
        self.list.setHeaderHidden(True)
        self.list.setRootIsDecorated(False)
        self.list.setUniformRowHeights(True)
        self.list.setAccessibleName("Matches")
        self.list.setFrameShape(QFrame.Shape.NoFrame)
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.setStyleSheet("QTreeView::item { padding: 4px; }")
        self.list.header().setStretchLastSection(False)
        self.list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.list.header().resizeSection(1, 150)
        self._help = label(look="quiet", wrap=True)
        self.setLayout(column(self.field, self.list, self._help, margin=10))
        self.field.textChanged.connect(self._narrow)
        self.field.returnPressed.connect(self._choose)
        self.list.itemClicked.connect(self._choose)
        self.list.currentItemChanged.connect(self._explain)
        self._narrow()
        needed = 96 + len(self._shown) * max(self.list.sizeHintForRow(0), 0)
        self.resize(600, min(max(needed, 160), 380, parent.height() - 90))
        self.move((parent.width() - self.width()) // 2, 70)
        self.setFocusProxy(self.field)
        self.field.installEventFilter(self)
        self.show()
        self.field.setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFocusEvent) and event.lostFocus() and event.reason() not in PASSING_FOCUS:
            self.close()
        pressed = event.key() if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress else 0
        if pressed == Qt.Key.Key_Escape:  # which the field would take, to empty itself
            self._leave()
            return True
        return False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            self.list.keyPressEvent(event)
            event.accept()
        else:
            super().keyPressEvent(event)

    def _narrow(self) -> None:
        typed = self.field.text().strip().casefold()

        def rank(choice: Choice) -> tuple[bool, ...]:
            title = choice.title.casefold()
            elsewhere = not self.field.matches(title)  # only its help has the words
            blocked = bool(choice.obstacle)
            return title != typed, typed not in title, elsewhere, blocked, not title.startswith(typed)

        found = (
            choice
            for choice in self._choices
            if self.field.matches(" ".join((choice.title, choice.aside, choice.help)))
        )
        self._shown = sorted(found, key=rank)[:_MOST_SHOWN]
        self.list.clear()
        for choice in self._shown:
            item = QTreeWidgetItem(self.list, [choice.title, choice.aside])
            item.setForeground(0, theme.colours.line if choice.obstacle else theme.colours.text)
            item.setForeground(1, theme.colours.muted)
            item.setTextAlignment(1, RIGHT)
        self.list.setCurrentIndex(self.list.model().index(0, 0))
        self._explain()

    def _current(self) -> Choice | None:
        index = self.list.currentIndex().row()
        return self._shown[index] if 0 <= index < len(self._shown) else None

    def _explain(self) -> None:
        choice = self._current()
        self._help.setText((choice.obstacle or choice.help) if choice else "Nothing matches.")

    def _choose(self) -> None:
        choice = self._current()
        if choice and not choice.obstacle:
            self._leave()
            # Later, since the choice may open a dialog, under which this list would be deleted mid-event.
            QTimer.singleShot(0, self.window(), choice.run)

    def _leave(self) -> None:
        if self._focused_before and isValid(self._focused_before):
            self._focused_before.setFocus()
        self.close()
