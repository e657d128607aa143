"""Saving when something else has written the file meanwhile."""

import pytest

import bayesloom as bl
from bayesloom_app.shell.recovery import Slot
from bayesloom_app.shell.stamps import stamp_of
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


def test_closing_over_a_changed_file_stays_open_and_both_versions_can_be_kept(user, path):
    bl.save(bl.load(path).replace(name="Theirs"), path)
    user.observe("smoke", "yes")
    user.answer_question("Save")
    user.window.close()
    user.settle()
    assert user.window.isVisible() and user.document.modified
    user.answer_file_dialog(ours := path.with_stem("ours"))
    user.press("Save As…")
    user.settle()
    assert bl.load(path).name == "Theirs" and bl.load(ours).findings == {"smoke": "yes"}


def test_their_version_opens_beside_ours(user, path, qtbot):
    bl.save(bl.load(path).replace(name="Theirs"), path)
    user.observe("smoke", "yes")
    save(user)
    user.press("Open It")
    qtbot.waitUntil(lambda: MainWindow.open_windows[-1].network.name == "Theirs", timeout=30_000)
    assert user.network.findings == {"smoke": "yes"}


def test_reopening_a_file_after_saving_it_shows_what_was_saved(user, path):
    user.observe("smoke", "yes")
    user.answer_question("Save")
    user.window.files.open(path)
    for _ in range(3):
        user.settle()
    assert user.network.findings == bl.load(path).findings == {"smoke": "yes"}
    assert user.document.undo_title is None


@pytest.mark.parametrize("changed", [False, True])
def test_recovered_work_knows_which_version_it_began_from(user, path, home, changed):
    work, known = bl.load(path).replace(name="Ours"), stamp_of(path)
    if changed:
        bl.save(work.replace(name="Their own"), path)
    slot = Slot(home / "recovery" / "crashed.bloom")
    slot.write(work, path.name, path, known)
    slot.release()
    user.window.files.offer_recovery()
    user.press("Recover")
    user.settle()
    save(user)
    assert bl.load(path).name == ("Their own" if changed else "Ours")
