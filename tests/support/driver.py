"""A user at the window: real clicks and keys, and waiting for what they start."""

from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QDialogButtonBox,
    QFileDialog,
    QLineEdit,
    QListView,
    QMessageBox,
)

from bayesloom_app.reports.window import ReportWindow

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
SHIFT, CTRL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier


class Driver:
    def __init__(self, qtbot, window):
        self.qtbot, self.window = qtbot, window
        self.workspace, self.canvas = window.workspace, window.canvas
        self.document = window.workspace.document
        window.show()
        self.activate(window)

    @property
    def network(self):
        return self.document.network

    def activate(self, widget):
        widget.activateWindow()
        self.qtbot.waitUntil(widget.isActiveWindow)

    def settle(self):
        """Wait until no background work is left."""
        pools = (self.workspace.disk, self.workspace.jobs, self.workspace.live.jobs)
        QApplication.processEvents()
        self.qtbot.waitUntil(lambda: not any(pool.running for pool in pools), timeout=180_000)
        QApplication.processEvents()

    def show(self, network):
        self.document.reset(network)
        self.settle()

    def open(self, path):
        self.answer_file_dialog(path)
        self.key("Ctrl+O")
        self.settle()

    def belief(self, name):
        self.settle()
        return self.workspace.live.answer.beliefs[name]

    def notice(self, topic="message"):
        card = self.window.notices.cards.get(topic)
        return card.notice.text if card else None

    # Keys and buttons

    def key(self, keys):
        QTest.keySequence(QApplication.focusWidget() or QApplication.activeWindow(), keys)

    def type(self, text):
        """Type into whatever has the focus. A newline is Enter, and a tab is Tab."""
        special = {"\n": Qt.Key.Key_Return, "\t": Qt.Key.Key_Tab}
        for character in text:
            widget = QApplication.focusWidget()
            assert widget, "nothing has the focus"
            if character in special:
                QTest.keyClick(widget, special[character])
                QApplication.processEvents()
            else:
                QTest.keyClick(widget, character, SHIFT if character.isupper() else PLAIN)

    def press(self, text, within=None):
        """Click the visible button that has this text."""
        QApplication.processEvents()
        buttons = (within or self.window).findChildren(QAbstractButton)
        [found] = [b for b in buttons if b.isVisible() and text in (b.text(), b.accessibleName())]
        QTest.mouseClick(found, LEFT, pos=QPoint(8, found.height() // 2))

    def run(self, typed):
        """Run a command through the palette."""
        self.activate(self.window)
        self.key("Ctrl+K")
        self.type(typed + "\n")
        self.settle()

    def drag(self, widget, start, end, button=LEFT, modifier=PLAIN):
        QTest.mousePress(widget, button, modifier, start)
        for share in (0.3, 0.6, 1.0):
            QTest.mouseMove(widget, start + (end - start) * share)
            QApplication.processEvents()
        QTest.mouseRelease(widget, button, modifier, end)

    def double_click(self, widget, point):
        """The events as a window system sends them: the first click is a click too."""
        QTest.mouseClick(widget, LEFT, PLAIN, point)
        QTest.mouseDClick(widget, LEFT, PLAIN, point)
        QTest.mouseRelease(widget, LEFT, PLAIN, point)

    # Modal dialogs, answered once they are up

    def when_modal(self, kind, answer):
        timer = QTimer(self.window, interval=5)

        def look():
            if isinstance(dialog := QApplication.activeModalWidget(), kind):
                timer.stop()
                answer(dialog)

        timer.timeout.connect(look)
        timer.start()

    def answer_file_dialog(self, path):
        def answer(dialog):
            field = dialog.findChild(QLineEdit, "fileNameEdit")
            field.setCompleter(None)
            field.setFocus()  # the dialog leaves the name alone only while it is being typed
            dialog.findChild(QListView, "listView").clearSelection()  # as real typing does
            field.setText(str(path))
            buttons = dialog.findChild(QDialogButtonBox)
            [accept] = [
                each
                for each in buttons.buttons()
                if buttons.buttonRole(each) == buttons.ButtonRole.AcceptRole
            ]
            QTest.mouseClick(accept, LEFT)

        self.when_modal(QFileDialog, answer)

    def answer_question(self, name):
        button = getattr(QMessageBox.StandardButton, name)
        self.when_modal(QMessageBox, lambda box: QTest.mouseClick(box.button(button), LEFT))

    # The canvas

    def on_canvas(self, point):
        return self.canvas.to_widget(point).toPoint()

    def box(self, name):
        return self.canvas.scene.box(self.canvas.scene.index[name])

    def header(self, name):
        return self.on_canvas(QPointF(self.box(name).center().x(), self.box(name).top() + 14))

    def rim(self, name):
        return self.on_canvas(QPointF(self.box(name).center().x(), self.box(name).bottom() + 3))

    def bar(self, name, state):
        rows = self.canvas.scene.state_rows(self.canvas.scene.index[name])
        return self.on_canvas(rows.row(self.network[name].states.index(state)).center())

    def select(self, *names):
        for number, name in enumerate(names):
            QTest.mouseClick(self.canvas, LEFT, CTRL if number else PLAIN, self.header(name))

    # The monitors

    @property
    def monitors(self):
        return self.window.monitors.list.viewport()

    def card(self, name):
        cards = self.window.monitors.list
        cards.bring_into_view(name)
        return cards.card(cards.cards.row_of(name))

    def monitor_point(self, name, state, share=0.5):
        rows = self.card(name).rows
        left, length = rows.track
        return QPointF(
            left + share * length, rows.row(self.network[name].states.index(state)).center().y()
        ).toPoint()

    def observe(self, name, state, modifier=PLAIN):
        QTest.mouseClick(self.monitors, LEFT, modifier, self.monitor_point(name, state))
        self.settle()

    # Reports

    def report(self):
        self.settle()
        shown = [each for each in self.window.findChildren(ReportWindow) if each.isVisible()]
        return shown[-1] if shown else None
