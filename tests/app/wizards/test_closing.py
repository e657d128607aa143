import gc
import threading
import weakref

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QApplication

from bayesloom_app.wizards.frame import Wizard
from support.case_wizards import start_wizard


def test_a_closed_wizard_lets_go_of_its_data(user, qapp, qtbot):
    user.press("Two dice")
    user.settle()
    user.run("em learning wizard")
    wizard = user.window.findChild(Wizard)
    data = weakref.ref(wizard.pages[0].choice.data)
    gc.freeze()  # as after any import
    wizard.close()
    del wizard
    for _ in range(2):
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    assert data() is not None
    qapp.applicationStateChanged.emit(Qt.ApplicationState.ApplicationInactive)
    qtbot.waitUntil(lambda: data() is None, timeout=30_000)


def test_half_typed_markers_count_before_the_page_is_left(user):
    user.press("Two dice")
    user.settle()
    wizard = start_wizard(user, "em learning wizard")
    wizard.page.missing.setFocus()
    wizard.page.missing.selectAll()
    user.type("6")
    wizard.go_to(1)
    for _ in range(3):
        user.settle()
    assert wizard.page.title == "Columns" and wizard.page.choice.data.missing == ("6",)


def test_work_that_outlives_its_page_is_not_delivered(user):
    user.run("learn from data")
    wizard, heard, gate = user.window.findChild(Wizard), [], threading.Event()
    wizard.close()
    wizard.pages[0].run("Late", lambda _: gate.wait(20), heard.append)
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gate.set()
    user.settle()
    assert heard == []
