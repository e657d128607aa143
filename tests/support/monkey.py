"""A seeded user who clicks, types, runs commands and cancels at random. It touches only its own folder."""

import random
import shutil
import time
from collections import deque

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QMenu,
    QMessageBox,
    QPlainTextEdit,
    QWidget,
)
from shiboken6 import isValid

from bayesloom_app.commands.table import COMMANDS
from bayesloom_resources import EXAMPLES, FOLDER
from support.driver import CTRL, LEFT, PLAIN, SHIFT

LEAVING = {"close", "quit", "new-window"}
WORDS = ("0.5", "80", "0", "-3", "1e999", "", "Rain", "lung", "a: x, y, z", "<b>&", "normal(1, 2)", "3,5")
KEYS = (
    "Return",
    "Return",
    "Esc",
    "Tab",
    "Del",
    "Down",
    "Up",
    "Right",
    "Space",
    "F2",
    "Ctrl+Z",
    "Ctrl+C",
    "Ctrl+V",
    "Ctrl+A",
)
MOST_NODES, MOST_WINDOWS = 40, 3


class StayOpen(QObject):
    """The palette can reach Close and Quit too, and the run would end with its window."""

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Close:
            event.ignore()
        return event.type() == QEvent.Type.Close


class Monkey:
    def __init__(self, user, folder, seed):
        self.user, self.folder, self.random = user, folder, random.Random(seed)
        self.log, self.slowest = deque(maxlen=6), (0.0, [])
        self.steps, self.after_step = 0, lambda: None
        for source in (FOLDER / "examples").iterdir():
            shutil.copy(source, folder)
        (folder / "broken.bif").write_text("variable A {")
        self.moves = {
            self.command: 22,
            self.click_canvas: 12,
            self.drag_canvas: 8,
            self.select_nodes: 10,
            self.click_monitor: 8,
            self.use_control: 24,
            self.type_word: 7,
            self.press_key: 8,
            self.cancel: 1,
        }

    def run(self, steps):
        timer = QTimer(interval=2)
        timer.timeout.connect(self.answer_what_is_open)
        timer.start()
        self.user.window.installEventFilter(guard := StayOpen())
        self.user.window.files.open_example(self.random.choice(EXAMPLES))
        self.user.settle()
        for _ in range(steps):
            [move] = self.random.choices(list(self.moves), list(self.moves.values()))
            self.log.append(move.__name__)
            began, self.steps = time.perf_counter(), self.steps + 1
            move()
            QApplication.processEvents()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            self.keep_within_bounds()
            self.slowest = max(self.slowest, (time.perf_counter() - began, list(self.log)))
            self.after_step()
        self.cancel()
        self.user.settle()
        timer.stop()
        self.user.window.removeEventFilter(guard)

    def other_windows(self):
        others = (each for each in QApplication.topLevelWidgets() if each.isVisible())
        return sorted((each for each in others if each is not self.user.window), key=QWidget.windowTitle)

    def keep_within_bounds(self):
        if len(others := self.other_windows()) > MOST_WINDOWS:
            self.random.choice(others).close()
        if len(self.user.network) > MOST_NODES:
            self.user.document.reset(type(self.user.network)())
        if len(self.user.workspace.jobs.running) > 3:
            self.cancel()
            self.user.settle()

    def answer_what_is_open(self):
        dialog, popup = QApplication.activeModalWidget(), QApplication.activePopupWidget()
        if isinstance(popup, QMenu):
            actions = [each for each in popup.actions() if each.isEnabled() and not each.menu()]
            popup.close()
            if actions:
                QTimer.singleShot(0, popup, self.random.choice(actions).trigger)
        elif popup:
            popup.close()
        elif isinstance(dialog, QFileDialog):
            self.choose_file(dialog)
        elif isinstance(dialog, QMessageBox):
            self.random.choice(dialog.buttons()).click()
        elif dialog:
            dialog.close()

    def choose_file(self, dialog):
        if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            path = self.folder / f"written{self.steps}"
        else:
            fitting = [
                each
                for each in sorted(self.folder.iterdir())
                if f"*{each.suffix}" in dialog.selectedNameFilter()
            ]
            path = self.random.choice([*fitting, self.folder / "broken.bif"])
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.done(self.random.random() < 0.85)

    def point(self, widget):
        return QPoint(
            self.random.randrange(max(widget.width(), 1)), self.random.randrange(max(widget.height(), 1))
        )

    def canvas_point(self):
        names = list(self.user.canvas.scene.index)
        if not names or self.random.random() < 0.3:
            return self.point(self.user.canvas)
        name = self.random.choice(names)
        return self.random.choice(
            [self.user.header(name), self.user.rim(name), self.user.on_canvas(self.user.box(name).center())]
        )

    def click(self, widget, point):
        button = self.random.choices([LEFT, Qt.MouseButton.RightButton], [12, 1])[0]
        QTest.mouseClick(widget, button, self.random.choices([PLAIN, SHIFT, CTRL], [8, 1, 1])[0], point)
        if self.random.random() < 0.2 and isValid(widget):
            QTest.mouseDClick(widget, LEFT, PLAIN, point)

    def command(self):
        window = self.user.window
        usable = [each for each in COMMANDS if each.id not in LEAVING and each.obstacle(window) is None]
        command = self.random.choice(usable)
        self.log.append(command.id)
        window.commands.by_id[command.id].trigger()

    def click_canvas(self):
        self.click(self.user.canvas, self.canvas_point())

    def drag_canvas(self):
        self.user.drag(self.user.canvas, self.canvas_point(), self.canvas_point())

    def select_nodes(self):
        names = self.user.network.names
        self.user.document.select_nodes(
            self.random.sample(names, min(len(names), self.random.choice([1, 1, 1, 2, 3])))
        )

    def click_monitor(self):
        monitors = self.user.monitors
        if self.random.random() < 0.2:
            self.user.drag(monitors, self.point(monitors), self.point(monitors))
        else:
            self.click(monitors, self.point(monitors))

    def use_control(self):
        window = self.random.choice([self.user.window, *self.other_windows()])
        kinds = (QAbstractButton, QAbstractItemView, QComboBox, QLineEdit, QPlainTextEdit)
        # Not findChildren, after which PySide keeps a wrapper of every child for as long as the window lives.
        controls = [
            each
            for each in QApplication.allWidgets()
            if isinstance(each, kinds) and window.isAncestorOf(each) and each.isVisible() and each.isEnabled()
        ]
        controls.sort(key=lambda each: each.mapTo(window, QPoint()).toTuple())
        if not controls:
            return
        control = self.random.choice(controls)
        self.log.append(f"{type(control).__name__} {control.accessibleName()}")
        window.activateWindow()
        control.setFocus()
        if isinstance(control, QComboBox):
            QTest.keyClick(control, self.random.choice([Qt.Key.Key_Down, Qt.Key.Key_Up]))
        elif isinstance(control, QAbstractItemView):
            self.click(control.viewport(), self.point(control.viewport()) / self.random.choice([1, 3]))
        elif isinstance(control, QAbstractButton):
            control.click()
        else:
            self.type_word()

    def type_word(self):
        for character in self.random.choice(WORDS):
            if widget := QApplication.focusWidget():
                QTest.keyClick(widget, character)
        if self.random.random() < 0.7:
            self.press_key("Return")

    def press_key(self, keys=None):
        if QApplication.focusWidget():
            self.user.key(keys or self.random.choice(KEYS))

    def cancel(self):
        for job in (*self.user.workspace.jobs.running, *self.user.workspace.live.jobs.running):
            job.cancel()
