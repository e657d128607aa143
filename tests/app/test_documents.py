"""Opening, saving, undoing, and never losing work."""

import errno
import os
import subprocess
import sys
import textwrap
import time

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

import bayesloom as bl
from bayesloom_app.commands.table import COMMANDS
from bayesloom_app.document import Document
from bayesloom_app.launch import report_unexpected
from bayesloom_app.shell.window import MainWindow
from bayesloom_resources import EXAMPLES
from support.driver import LEFT, PLAIN, Driver
from support.random_edits import edits, garden


@pytest.fixture
def saved(clinic, tmp_path):
    clinic.answer_file_dialog(tmp_path / "clinic")
    clinic.key("Ctrl+S")
    clinic.settle()
    clinic.activate(clinic.window)
    return tmp_path / "clinic.bloom"


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.stem)
def test_each_example_opens_from_the_first_screen_with_its_guide(user, example):
    user.press(example.title)
    user.settle()
    assert user.workspace.live.error is None
    assert user.network.nodes
    assert user.document.path is None
    assert example.title in user.window.guide.toPlainText()


def test_a_broken_file_gives_line_and_cause_and_leaves_the_document_alone(clinic, tmp_path):
    clinic.observe("smoke", "yes")
    before = clinic.network
    (tmp_path / "bad.bif").write_text(
        "variable A {\n type discrete [2] {a, b};\n}\nprobability (A) {\n table 0.7, 0.1;\n}"
    )
    clinic.open(tmp_path / "bad.bif")
    assert "line 5" in clinic.notice()
    assert "sum to 0.8" in clinic.notice()
    assert clinic.network is before


def test_what_is_saved_comes_back_from_the_recent_files(clinic, saved, qtbot):
    clinic.observe("smoke", "yes")
    assert clinic.window.isWindowModified()
    clinic.key("Ctrl+S")
    clinic.settle()
    assert not clinic.window.isWindowModified()
    other = Driver(qtbot, MainWindow())
    other.press("clinic.bloom")
    other.settle()
    assert other.network == clinic.network


def test_a_dropped_file_opens(user):
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(EXAMPLES[1].network_path)])
    arguments = Qt.DropAction.CopyAction, content, LEFT, PLAIN
    QApplication.sendEvent(user.window, QDragEnterEvent(QPointF(9, 9), *arguments))
    QApplication.sendEvent(user.window, QDropEvent(QPointF(user.window.rect().center()), *arguments))
    user.settle()
    assert user.network.name == "City energy"


@pytest.mark.parametrize(
    ("answer", "stays", "written"),
    [("Cancel", True, False), ("Discard", False, False), ("Save", False, True)],
)
def test_closing_asks_about_unsaved_work(clinic, saved, qtbot, answer, stays, written):
    clinic.observe("smoke", "yes")
    clinic.answer_question(answer)
    clinic.key("Ctrl+W")
    qtbot.waitUntil(lambda: bool(MainWindow.open_windows) == stays)
    assert bool(bl.load(saved).findings) == written


def test_a_full_disk_gives_a_message_and_keeps_both_file_and_document(clinic, saved, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    before = saved.read_bytes()
    clinic.observe("smoke", "yes")
    monkeypatch.setattr(os, "fsync", full)
    clinic.answer_question("Save")
    clinic.key("Ctrl+W")
    clinic.settle()
    assert "No space left" in clinic.notice()
    assert clinic.window.isVisible()
    assert clinic.document.modified
    assert saved.read_bytes() == before
    assert not list(saved.parent.glob(".*"))


def test_a_read_only_file_is_not_written_over(clinic, saved, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)  # permissions do not bind a test run as root
    clinic.observe("smoke", "yes")
    clinic.key("Ctrl+S")
    clinic.settle()
    assert "read-only" in clinic.notice()
    assert clinic.document.modified


def killed_when_ready(script, *arguments):
    command = [sys.executable, "-c", textwrap.dedent(script), *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline() == "ready\n"
        process.kill()


def test_a_kill_during_a_save_leaves_the_old_file_whole(tmp_path):
    path = tmp_path / "model.bloom"
    bl.save(garden(), path)
    before = path.read_bytes()
    script = """
        import os, sys, time, bayesloom as bl
        os.fsync = lambda _: (print("ready", flush=True), time.sleep(60))
        bl.save(bl.Network([bl.Node("Other", ["a", "b"])]), sys.argv[1])
    """
    killed_when_ready(script, path)
    assert path.read_bytes() == before


def test_after_a_kill_the_next_start_offers_unsaved_edits_back(user, home, tmp_path):
    path = tmp_path / "model.bloom"
    bl.save(garden(), path)
    script = """
        import sys, pathlib, bayesloom as bl
        from PySide6.QtCore import QTimer
        from PySide6.QtWidgets import QApplication
        from bayesloom_app.shell.window import MainWindow
        application, window, path = QApplication(), MainWindow(), pathlib.Path(sys.argv[1])
        window.files.open(path)
        window.workspace.disk.hurry(window.workspace.disk.running[0], None)
        window.workspace.edit("Describe", lambda network: network.replace(description="Hours of work"))
        timer = QTimer(interval=20)
        home = pathlib.Path(sys.argv[2])
        timer.timeout.connect(lambda: any(home.rglob("*.bloom")) and print("ready", flush=True))
        timer.start()
        application.exec()
    """
    killed_when_ready(script, path, home)
    user.window.files.offer_recovery()
    user.press("Recover")
    user.settle()
    assert (user.network.description, user.document.path, user.document.modified) == (
        "Hours of work",
        path,
        True,
    )
    user.key("Ctrl+S")
    user.settle()
    assert bl.load(path).description == "Hours of work"
    assert not list((home / "recovery").iterdir())


def test_the_work_of_a_running_window_is_not_offered_to_another(clinic, home, qtbot):
    clinic.observe("smoke", "yes")
    qtbot.waitUntil(lambda: any(home.rglob("*.bloom")))
    other = MainWindow()
    other.files.offer_recovery()
    assert not other.notices.cards


def test_an_unexpected_error_keeps_the_document_and_names_the_log(clinic, home):
    before = clinic.network
    report_unexpected(ValueError, ValueError("made-up fault"), None)
    assert str(home / "errors.log") in clinic.notice("fault")
    assert "made-up fault" in (home / "errors.log").read_text("utf-8")
    assert clinic.network is before


def test_no_two_commands_share_an_id_or_a_key():
    keys = [key for command in COMMANDS for key in command.shortcut.split()]
    assert len(set(keys)) == len(keys)
    assert len({command.id for command in COMMANDS}) == len(COMMANDS)


def test_random_edits_undos_and_redos(prepared, tmp_path):
    class Editing(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.document = Document()
            self.document.reset(garden())
            self.past, self.future = [self.document.network], []

        @rule(data=st.data())
        def edit(self, data):
            try:
                edited = data.draw(edits(self.document.network))(self.document.network)
            except bl.BayesloomError:
                return
            if edited is not self.document.network:
                self.document.apply("Edit", edited)
                self.past.append(self.document.network)
                self.future.clear()

        @rule()
        def undo(self):
            self.document.undo()
            if len(self.past) > 1:
                self.future.append(self.past.pop())

        @rule()
        def redo(self):
            self.document.redo()
            if self.future:
                self.past.append(self.future.pop())

        @invariant()
        def is_valid_and_survives_saving(self):
            assert self.document.network is self.past[-1]
            bl.save(self.document.network.replace(name="Garden"), tmp_path / "step.bloom")
            assert bl.load(tmp_path / "step.bloom") == self.document.network.replace(name="Garden")

        def teardown(self):
            while self.document.undo_title:
                self.document.undo()
            assert self.document.network is self.past[0]
            assert not self.document.modified

    run_state_machine_as_test(Editing, settings=settings(max_examples=12, stateful_step_count=25))


def test_a_slow_save_does_not_lend_its_path_to_the_next_document(clinic, saved, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: time.sleep(0.3))
    clinic.observe("smoke", "yes")
    clinic.key("Ctrl+S")
    clinic.key("Ctrl+N")
    clinic.settle()
    assert (len(clinic.network), clinic.document.path) == (0, None)
    assert bl.load(saved).findings == {"smoke": "yes"}
