"""Saving when something else has written the file meanwhile."""

import pytest

import bayesloom as bl
from bayesloom_app.shell.window import MainWindow
from bayesloom_resources import EXAMPLES


@pytest.fixture
def path(user, tmp_path):
    path = tmp_path / "clinic.bloom"
    bl.save(bl.load(EXAMPLES[0].network_path), path)
    user.open(path)
    user.activate(user.window)
    return path


def save(user):
    user.key("Ctrl+S")
    user.settle()


def test_a_windows_own_saves_are_no_changes(user, path):
    for state in ("yes", "no"):
        user.observe("smoke", state)
        save(user)
        assert bl.load(path).findings == {"smoke": state} and user.notice() is None


def test_another_programs_work_is_not_written_over_unasked(user, path):
    theirs = bl.load(path).replace(name="Theirs")
    bl.save(theirs, path)
    user.observe("smoke", "yes")
    save(user)
    assert bl.load(path) == theirs and user.document.modified
    assert user.notice() == "Not saved. clinic.bloom has been changed outside this window."
    user.press("Overwrite")
    user.settle()
    assert bl.load(path).findings == {"smoke": "yes"} and not user.document.modified


def test_their_version_opens_beside_ours(user, path, qtbot):
    bl.save(bl.load(path).replace(name="Theirs"), path)
    user.observe("smoke", "yes")
    save(user)
    user.press("Open It")
    qtbot.waitUntil(lambda: MainWindow.open_windows[-1].network.name == "Theirs", timeout=30_000)
    assert user.network.findings == {"smoke": "yes"}
