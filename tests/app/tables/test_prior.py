import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import QLocale, QPoint
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import bayesloom as bl
from bayesloom.editing.arcs import reorder_parents
from bayesloom.editing.states import remove_state
from bayesloom_app.tables.editor import TableEditor
from bayesloom_app.workspace import Workspace
from support.driver import SHIFT

DYSP = [[0.9, 0.1], [0.8, 0.2], [0.7, 0.3], [0.1, 0.9]]


def test_the_chest_clinic_from_an_empty_canvas_by_mouse_and_keyboard(user, hands, tmp_path):
    user.key("Ctrl+N")
    user.settle()
    assert hands.editor.isVisible()
    assert user.canvas.height() >= 340
    for name, x in (("asia", 90), ("smoke", 480)):
        user.double_click(user.canvas, QPoint(x, 40))
        user.type(name + "\n")
        assert user.canvas.hasFocus()  # the Enter that ends a name opens no table
    for parent, child, x, y in (
        ("asia", "tub", 90, 130),
        ("smoke", "lung", 330, 130),
        ("smoke", "bronc", 580, 130),
        ("lung", "either", 240, 215),
        ("either", "xray", 90, 305),
        ("bronc", "dysp", 450, 305),
    ):
        user.drag(user.canvas, user.rim(parent), QPoint(x, y))
        user.type(child + "\n")
    for parent, child in (("tub", "either"), ("either", "dysp")):
        user.drag(user.canvas, user.rim(parent), user.header(child))
    user.double_click(user.canvas, user.header("asia"))
    for table in ("1=", "50=", "5=1=", "10=1=", "60=30=", "100=100=100=0=", "98\t2\n5\n95\n"):
        user.type(table)
        user.key("Ctrl+Return")
    user.type("90=80=70=10\t90")  # the last cell is still open
    user.answer_file_dialog(tmp_path / "clinic.bloom")
    user.key("Ctrl+S")
    user.settle()
    user.activate(user.window)
    user.key("Ctrl+N")
    assert not user.network.nodes
    user.open(tmp_path / "clinic.bloom")
    # Lauritzen and Spiegelhalter's marginals.
    published = {"tub": 0.0104, "lung": 0.055, "bronc": 0.45, "either": 0.0648, "xray": 0.1103, "dysp": 0.436}
    assert {name: user.belief(name)[0] for name in published} == pytest.approx(published, abs=5e-5)


def test_typed_rows_are_weights_and_stay_as_typed(clinic, hands):
    hands.open("dysp")
    clinic.type("3\t1")
    assert hands.shown(0) == ["3% → 75%", "1% → 25%", "4%"]
    clinic.type("\n")
    assert_allclose(hands.rows("dysp")[0], [0.75, 0.25])
    assert clinic.belief("dysp")[0] < 0.435
    hands.open("xray")
    hands.open("dysp")
    assert hands.shown(0) == ["3% → 75%", "1% → 25%", "4%"]
    clinic.press("Normalise")
    assert hands.shown(0) == ["75%", "25%", "100%"]


def test_a_table_can_be_typed_column_by_column(clinic, hands):
    hands.open("xray")
    for text, key in (("60", "Down"), ("25,0", "Right"), ("75", "Up"), ("40", "Return")):
        clinic.type(text)
        clinic.key(key)
    assert_allclose(hands.rows("xray"), [[0.6, 0.4], [0.25, 0.75]])


def test_a_row_is_one_step_to_undo_and_undo_shows_the_old_numbers(clinic, hands):
    hands.open("dysp")
    clinic.type("3\t1\t1/3=")
    assert_allclose(hands.rows("dysp")[1], [1 / 3, 2 / 3])
    clinic.key("Ctrl+Z")
    assert hands.shown(1) == ["80%", "20%", "100%"]
    assert hands.shown(0)[0] == "3% → 75%"
    clinic.key("Ctrl+Z")
    assert hands.shown(0) == ["90%", "10%", "100%"]
    assert not clinic.document.modified


def test_an_open_cell_is_kept_on_moving_away_on_saving_and_on_closing(clinic, hands, tmp_path):
    hands.open("smoke")
    clinic.type("150")
    clinic.select("asia")
    assert_allclose(hands.rows("smoke"), [[0.75, 0.25]])
    clinic.document.mark_saved(clinic.network, tmp_path / "a.bloom")
    hands.open("asia")
    clinic.type("9")
    clinic.key("Ctrl+S")
    clinic.settle()
    assert_allclose(bl.load(tmp_path / "a.bloom")["asia"].table, [9 / 108, 99 / 108])
    clinic.type("9")  # typing goes on in the same cell
    clinic.answer_question("Cancel")
    assert not clinic.window.close()
    assert_allclose(hands.rows("asia"), [[0.5, 0.5]])


@pytest.mark.parametrize(
    ("typed", "cause"), [("1x\n", "not a number"), ("-4\n", "negative"), ("1/0\n", "by 0")]
)
def test_a_bad_entry_is_refused_in_place(clinic, hands, typed, cause):
    hands.open("dysp")
    clinic.type(typed)
    assert cause in hands.message
    assert hands.grid.typing
    assert hands.grid.current == (0, 0)
    clinic.select("asia")
    assert cause in clinic.notice()
    assert not clinic.document.modified


def test_a_row_of_zeros_is_flagged_and_escape_gives_it_up(clinic, hands):
    hands.open("either")
    clinic.type("0\t")
    assert hands.shown(0) == ["0% → 100%", "0% → 0%", "0%"]
    assert "row of zeros" in hands.message
    clinic.window.finish_typing()
    assert "row of zeros" in clinic.notice()
    clinic.key("Escape")
    assert hands.shown(0) == ["100%", "0%", "100%"]
    clinic.key("Escape")
    assert clinic.canvas.hasFocus()


def test_complete_and_fill_down(clinic, hands):
    hands.open("dysp")
    clinic.type("120=")
    assert "cannot be completed" in hands.message
    clinic.type("40\t")
    clinic.press("Complete Row")
    hands.click(0, -1)
    hands.click(2, -1, SHIFT)
    clinic.key("Ctrl+D")
    assert_allclose(hands.rows("dysp"), [[0.4, 0.6]] * 3 + [[0.1, 0.9]])


def test_fractions_and_transposition(clinic, hands):
    hands.open("dysp")
    clinic.press("%")
    clinic.press("Transpose")
    assert hands.point(1, 0).x() > hands.point(0, 0).x()
    hands.click(1, 0)
    clinic.type("25")
    QTest.keyClick(hands.grid.field, "%", SHIFT)
    clinic.type("=")
    assert hands.shown(1) == ["0.25", "0.75", "1"]
    hands.paste("0.5\t0.4\n0.5\t0.6")
    assert_allclose(hands.rows("dysp")[1:], [[0.25, 0.75], [0.5, 0.5], [0.4, 0.6]])
    clinic.key("Ctrl+A")
    clinic.key("Ctrl+C")
    clinic.settle()
    assert QApplication.clipboard().text().startswith("0.9\t0.25\t0.5\t0.4\n")


def test_parents_are_reordered_by_dragging_or_by_menu(clinic, hands):
    hands.open("dysp")
    before, belief = clinic.network["dysp"], clinic.belief("dysp")
    clinic.drag(hands.grid.viewport(), hands.point(-1, -2), hands.point(-1, -1))
    clinic.settle()
    assert clinic.network["dysp"].parents == before.parents[::-1]
    assert_allclose(clinic.belief("dysp"), belief)
    QApplication.sendEvent(
        hands.grid, QContextMenuEvent(QContextMenuEvent.Reason.Keyboard, QPoint(), QPoint())
    )
    hands.pick("Make First Parent", "Bronchitis")
    clinic.settle()
    assert clinic.network["dysp"] == before


@pytest.mark.parametrize(
    "text",
    [
        "0.2\t0.8\r\n0.35\t0.65\r\n",
        "0,2\t0,8\n0,35\t0,65",
        "20\t80\n35\t65",
        "20%;80%\n35%;65%",
        "Either\tno\tyes\nyes\t0.8\t0.2\nno\t0.65\t0.35",
    ],
)
def test_pasting_from_a_spreadsheet(clinic, hands, text):
    hands.open("xray")
    hands.click(1, 1)
    hands.paste(text)
    assert [hands.shown(0), hands.shown(1)] == [["20%", "80%", "100%"], ["35%", "65%", "100%"]]


def test_a_block_that_does_not_fit_changes_nothing(clinic, hands):
    hands.open("xray")
    hands.paste("1\t2\t3\n4\t5\t6")
    assert "does not fit" in hands.message
    assert not clinic.document.modified


def test_copy_uses_the_locale_and_comes_back_the_same(clinic, hands):
    hands.open("dysp")
    QLocale.setDefault(QLocale("de_DE"))
    try:
        clinic.press("%")
        hands.click(0, 0)
        clinic.key("Ctrl+Shift+C")
        clinic.settle()
    finally:
        QLocale.setDefault(QLocale.system())
    text = QApplication.clipboard().text()
    assert text.splitlines()[:2] == ["Bronchitis\tTB or cancer\tyes\tno", "yes\tyes\t0,9\t0,1"]
    hands.open("either")
    hands.paste(text)
    assert_allclose(hands.rows("either"), DYSP)


@pytest.mark.parametrize("transposed", [False, True])
def test_a_copied_table_comes_back_after_its_parents_were_reordered(clinic, hands, transposed):
    hands.open("dysp")
    if transposed:
        clinic.press("Transpose")
    before = clinic.belief("dysp")
    hands.click(0, 0)
    clinic.key("Ctrl+Shift+C")
    clinic.settle()
    text = QApplication.clipboard().text()
    clinic.workspace.edit("Reorder", lambda net: reorder_parents(net, "dysp", ["either", "bronc"]))
    hands.menu("Reset", "This Table")
    hands.click(0, 0)
    hands.paste(text)
    assert_allclose(clinic.belief("dysp"), before)


@pytest.mark.parametrize("transposed", [False, True])
@pytest.mark.parametrize("text", ["low\t0.4\t0.9\nHigh\t0.6\t0.1", "low\tHigh\n0.4\t0.6\n0.9\t0.1"])
def test_the_nodes_own_states_say_which_way_a_block_lies(clinic, hands, text, transposed):
    clinic.show(bl.Network([bl.Node("Rain", ["yes", "no"]), bl.Node("River", ["high", "low"], ["Rain"])]))
    hands.open("River")
    if transposed:
        clinic.press("Transpose")
    hands.click(0, 0)
    hands.paste(text)
    assert_allclose(hands.rows("River"), [[0.6, 0.4], [0.1, 0.9]])


def test_a_menu_left_open_while_a_file_opens_changes_nothing(clinic, hands):
    hands.open("dysp")
    clinic.press("Reset", hands.editor)
    clinic.document.reset(bl.Network())
    hands.pick("This Table")
    clinic.settle()
    assert not clinic.document.modified


def test_reset_and_randomise_one_table_or_all(clinic, hands):
    hands.open("dysp")
    hands.menu("Reset", "This Table")
    assert (hands.rows("dysp") == 0.5).all()
    assert hands.rows("asia")[0, 0] == 0.01
    hands.menu("Randomise", "All Tables")
    drawn = hands.rows("asia")[0, 0]
    clinic.run("Randomise All Priors")
    assert len({0.01, drawn, hands.rows("asia")[0, 0]}) == 3
    clinic.run("Reset All Priors")
    assert all((node.prior == 0.5).all() for node in clinic.network)
    clinic.press("Undo", clinic.window.notices)
    assert hands.rows("asia")[0, 0] != 0.5


def test_the_chooser_and_the_selection_follow_each_other(clinic, hands):
    assert not hands.editor.isVisible()
    hands.open("tub")
    assert hands.editor.chooser.currentText() == "Tuberculosis"
    hands.choose(hands.editor.chooser, "Smoker")
    assert clinic.document.selection.nodes == ("smoke",)
    clinic.canvas.setFocus()
    clinic.key("Ctrl+A")
    clinic.key("Del")
    clinic.settle()
    assert not hands.editor.chooser.isVisible()
    clinic.key("Ctrl+Z")
    assert hands.grid.isVisible()


def test_the_last_row_of_a_million_entries(user, hands):
    parents = [bl.Node(f"P{at}", list("abcdefghij")) for at in range(5)]
    user.show(bl.Network([*parents, bl.Node("X", list("abcdefghij"), [node.name for node in parents])]))
    hands.open("X")
    user.key("Ctrl+End")
    user.type("55=")
    assert hands.grid.viewport().rect().contains(hands.point(99_999, 0))
    assert hands.grid.sheet.rows.labels(99_999) == ("j",) * 5
    assert_allclose(hands.rows("X")[-1], [0.05] * 9 + [0.55])
    assert np.ptp(hands.rows("X")[:-1]) == 0


def test_experience(clinic, hands):
    hands.open("xray")
    clinic.run("Edit Experience")
    clinic.activate(clinic.window)
    pane = hands.editor.experience
    assert pane.statement.isVisible()
    assert "learning never changes it" in pane.statement.text()
    clinic.press("Create Experience Table")
    clinic.settle()
    clinic.type("100\n-1\n")
    assert "negative" in hands.message
    clinic.key("Escape")
    hands.click(1, 1)
    clinic.settle()
    node = clinic.network["xray"]
    assert (node.experience.tolist(), node.frozen.tolist()) == ([100, 0], [False, True])
    assert hands.shown(0)[2] == "94.5% – 99.8%"  # the quantiles of Beta(98, 2)
    assert hands.shown(1) == ["0", "frozen", "5%", "95%"]
    clinic.press("Unfreeze")
    clinic.settle()
    assert clinic.network["xray"].frozen is None
    pane.cases.setValue(12)
    hands.menu("Create", "For All Nodes")
    assert clinic.network["xray"].experience.tolist() == [100, 0]
    assert clinic.network["asia"].experience == 12
    hands.menu("Reset", "For This Node")
    assert clinic.network["xray"].experience.tolist() == [12, 12]
    hands.menu("Delete", "For This Node")
    assert [node.name for node in clinic.network if node.experience is None] == ["xray"]
    clinic.run("Delete All Experience")
    assert all(node.experience is None for node in clinic.network)


def test_the_experience_pane_follows_a_change_of_states(clinic, hands):
    clinic.run("Create All Experience")
    clinic.select("smoke")
    clinic.window.edit_table("experience")
    clinic.workspace.edit("Remove", lambda network: remove_state(network, "smoke", "no"))
    clinic.settle()
    assert hands.grid.frame.columns.count == len(hands.shown(0)) == 3


def test_a_learned_node_shows_its_prior_beside_the_table_in_use(user, hands):
    user.show(bl.Network([bl.Node("Coin", ["heads", "tails"], experience=10, counts=[9, 1])]))
    hands.open("Coin")
    preview = hands.editor.prior.preview
    assert (hands.shown(0)[0], hands.shown(0, preview.grid)[0]) == ("50%", "70%")
    user.type("10=")
    user.settle()
    assert (hands.shown(0)[0], hands.shown(0, preview.grid)[0]) == ("10%", "50%")
    assert "10 learned cases" in preview.caption.text()


def test_the_editor_needs_only_a_workspace(clinic):
    scratch = Workspace()
    scratch.document.reset(clinic.network)
    editor = TableEditor(scratch)
    editor.show()
    clinic.activate(editor)
    editor.show_node("smoke")
    editor.setFocus()
    clinic.type("30=")
    editor.close()
    scratch.close()
    editor.deleteLater()
    assert_allclose(scratch.network["smoke"].prior, [0.3, 0.7])
    assert not clinic.document.modified
