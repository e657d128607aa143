"""A wizard: pages in a modeless window, with the steps at the side and Back and Next below."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from PySide6.QtCore import QPoint, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QAbstractSpinBox, QFrame, QLineEdit, QPushButton, QStackedWidget, QWidget

from bayesloom.errors import BayesloomError, Cancelled
from bayesloom.progress import Progress
from bayesloom_app.jobs import Job
from bayesloom_app.widgets.activity import Activity
from bayesloom_app.widgets.basics import button, column, label, restyle, row
from bayesloom_app.wizards.parts import ZoneChoice
from bayesloom_app.wizards.steps import Steps
from bayesloom_app.workspace import Workspace

_Result = TypeVar("_Result")
_TITLE_BAR = 30


class Page(QWidget):
    """One step. Subclasses set the texts, override what they need, and emit `changed` to be asked again.

    `wizard` is set before the first `enter`.
    """

    title = ""
    hint = ""
    next_text: str | None = None  # by default Next, or Finish on the last page
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.wizard: Wizard
        self.error: BayesloomError | None = None
        self.job: Job | None = None

    @property
    def workspace(self) -> Workspace:
        return self.wizard.workspace

    @property
    def busy(self) -> bool:
        return self.job in self.workspace.jobs.running

    def enter(self) -> None:
        """The user has come from the page before, where anything may have changed. Not called after Back."""

    def blocked(self) -> str | None:
        """Why the user cannot go on yet. Running work blocks by itself."""
        return None

    def leave(self, proceed: Callable[[], None]) -> None:
        """Next was pressed. Call `proceed`, now or when some work is done. On the last page it closes."""
        proceed()

    def run(
        self, title: str, work: Callable[[Progress], _Result], on_done: Callable[[_Result], object]
    ) -> None:
        """Work in the background, in place of any that this page has running. A refusal goes to `refuse`."""
        self.stop()
        self.error = None
        self.job = self.workspace.jobs.start(title, work, on_done, self.refuse, owner=self)
        self.changed.emit()

    def stop(self) -> None:
        if self.job:
            self.job.abandon()
        self.job = None

    def refuse(self, error: BayesloomError) -> None:
        """Show an error, which may be `Cancelled`, until the next `run` or Next."""
        self.error = error
        self.changed.emit()


class _PageActivity(Activity):
    def __init__(self, wizard: "Wizard") -> None:
        super().__init__([wizard.workspace.jobs])
        self._wizard = wizard
        for page in wizard.pages:
            page.changed.connect(self._watch)

    def _busy(self) -> list[Job]:
        return [job for job in super()._busy() if job is self._wizard.page.job]


class Wizard(QWidget):
    """`shortcut` names a button that goes through the remaining pages as they stand, up to the last one.

    It stops at a page that blocks or refuses. Call `show` to start.
    """

    finished = Signal()

    def __init__(
        self,
        parent: QWidget,
        workspace: Workspace,
        title: str,
        pages: Sequence[Page],
        shortcut: str | None = None,
    ) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self.workspace, self.pages = workspace, tuple(pages)
        self._aim: int | None = None  # the page that the wizard is hurrying to
        self._shortcut = shortcut
        self._stack = QStackedWidget()
        self._later = QTimer(self, singleShot=True, interval=0)  # after a finished job's callback has run
        self._later.timeout.connect(self._advance)
        for page in pages:
            page.wizard = self
            page.changed.connect(self._refresh)
            self._stack.addWidget(page)
        self.steps = Steps(title, [page.title for page in pages])
        self.steps.chosen.connect(self.go_to)
        self._title, self._hint = label(look="title"), label(look="quiet", wrap=True)
        self.message = label(wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.activity = _PageActivity(self)
        self.back_button = button("Back", self.back)
        self.next_button = button("Next", self.next, primary=True)
        self.next_button.setMinimumWidth(96)
        self.shortcut_button = button(shortcut or "", lambda: self.go_to(len(self.pages) - 1))
        self._lay_out()
        self.resize(self.screen().availableSize().boundedTo(QSize(1180, 680)))
        for keys, action in (
            ("Alt+Left", self.back),
            ("Alt+Right", self.next),
            ("Ctrl+W", self.close),
        ):
            QShortcut(QKeySequence(keys), self).activated.connect(action)
        workspace.jobs.changed.connect(self._refresh)
        workspace.document.replaced.connect(self._halt)
        self._enter(0)
        if self.focusWidget() is None:
            self.page.setFocus()

    def _lay_out(self) -> None:
        body = column(column(self._title, self._hint, spacing=2), self._stack, spacing=12)
        body.setContentsMargins(20, 14, 20, 12)
        body.setStretch(1, 1)
        buttons = button("Close", self.close), self.back_button, self.shortcut_button, self.next_button
        for each in buttons:
            each.setParent(self)  # first in Tab's round, so they also follow what a page adds later
        footer = row(self.message, self.activity, *buttons)
        footer.setContentsMargins(20, 10, 20, 12)
        footer.setStretch(0, 1)
        rule = QFrame()
        rule.setFixedHeight(1)
        rule.setProperty("look", "card")
        right = column(body, rule, footer, spacing=0)
        right.setStretch(0, 1)
        self.setLayout(row(self.steps, right, spacing=0))

    def show_beside(self, guide: QWidget) -> None:
        """Leave a walk-through on the left in sight, if one is open and the screen has the room."""
        screen, left = self.screen().availableGeometry(), guide.mapToGlobal(QPoint(guide.width(), 0)).x()
        room = screen.right() - left - 4
        if not guide.visibleRegion().isEmpty() and room >= self.minimumSizeHint().width():
            self.resize(min(self.width(), room), self.height())
            self.move(left, screen.top() + max(screen.height() - self.height() - _TITLE_BAR, 0) // 2)
        self.show()

    @property
    def position(self) -> int:
        return max(self._stack.currentIndex(), 0)

    @property
    def page(self) -> Page:
        return self.pages[self.position]

    def next(self) -> None:
        page = self.page
        for field in page.findChildren(QAbstractSpinBox):
            field.interpretText()  # a half-typed number may start the page's work again
        for box in page.findChildren(QLineEdit):
            if box.isModified():
                box.editingFinished.emit()  # or it would end only as the page goes, too late for the next
        for zone in page.findChildren(ZoneChoice):
            zone.take_typed()
        if not page.busy and not page.blocked():
            page.error = None
            page.leave(lambda: self._proceed(page))
            self._refresh()

    def back(self) -> None:
        self.go_to(max(self.position - 1, 0))

    def go_to(self, position: int) -> None:
        """Return to an earlier page at once, or go forward through every page between."""
        if position < self.position:
            self.page.stop()
            self._aim = None
            self._stack.setCurrentIndex(position)
        elif position > self.position:
            self._aim, self.page.error = position, self.page.error if self.page.blocked() else None
        self._refresh()

    def _proceed(self, page: Page) -> None:
        if page is self.pages[-1]:
            self.finished.emit()
            self.close()
        elif page is self.page:
            self._enter(self.position + 1)

    def _enter(self, position: int) -> None:
        self._stack.setCurrentIndex(position)
        self.page.error = None
        self.page.enter()
        self._refresh()

    def _halt(self) -> None:
        self._aim = None

    def _advance(self) -> None:
        page = self.page
        if self._aim is not None and not page.busy:
            if self.position >= self._aim or page.error or page.blocked():
                self._aim = None
            else:
                self.next()
        self._show_state()

    def _refresh(self) -> None:
        self._show_state()
        self._later.start()

    def _show_state(self) -> None:
        page, remaining = self.page, len(self.pages) - 1 - self.position
        reason = None if page.busy else page.blocked()
        self._title.setText(page.title)
        self._hint.setText(page.hint)
        self.steps.set_current(self.position)
        self.message.setText(str(page.error or reason or ""))
        restyle(
            self.message, "look", "bad" if page.error and not isinstance(page.error, Cancelled) else "quiet"
        )
        self._enable(self.back_button, self.position > 0)
        self.next_button.setText(page.next_text or ("Next" if remaining else "Finish"))
        self._enable(self.next_button, not page.busy and not reason)
        self._enable(self.shortcut_button, not reason and self._aim is None and remaining > 1)
        self.shortcut_button.setVisible(bool(self._shortcut) and remaining > 1)

    def _enable(self, control: QPushButton, enabled: bool) -> None:
        """Left to Qt, the focus could pass to Close, which a second Enter would press."""
        if not enabled and control.hasFocus():
            self.page.setFocus()
        control.setEnabled(enabled)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Ctrl+Enter is no shortcut, which would cancel out that of a table editor on the page."""
        entered, focused = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter), self.focusWidget()
        if entered and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.next()
        elif entered and isinstance(focused, QPushButton):
            focused.click()
        else:
            super().keyPressEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        self._aim = None
        for page in self.pages:
            page.stop()
        super().closeEvent(event)
