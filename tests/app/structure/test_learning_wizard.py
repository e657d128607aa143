"""The Learning Wizard, through clicks and keys."""

import threading

import numpy as np
import polars as pl
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent

from bayesloom.learning.structure import learner
from bayesloom.model.definitions.tree import Tree
from bayesloom_app.shell.window import MainWindow
from bayesloom_app.tables.tree import TreeEditor
from support.case_wizards import forward, start_wizard, type_into
from support.corpus import shared_path
from support.driver import CTRL, LEFT, PLAIN
from support.structure_wizards import at_newest_window, click_row, hurry, pick, rows, wizard_titled


def learning(user, path, title):
    wizard = start_wizard(user, "Learn from Data", path)
    forward(user, wizard, title)
    return wizard


def finish(user, wizard):
    if wizard.page.title != "Result":
        hurry(user, wizard, "Learn Now", "Result")
    user.press("Open Network", wizard)
    return at_newest_window(user)


def add_rule(user, page, parent, child, kind):
    pick(user, page.source, parent)
    pick(user, page.sink, child)
    user.press(kind, page)


def test_defaults_lead_from_the_first_screen_to_a_fitted_unsaved_network(user, garden, garden_csv):
    user.press("Learn from Data")
    wizard = wizard_titled(user, "Learning Wizard")
    user.answer_file_dialog(garden_csv)
    user.press("Choose a file…", wizard)
    user.settle()
    finish(user, wizard)
    network, cases = user.network, pl.read_csv(garden_csv)
    assert MainWindow.open_windows == [user.window] and user.document.modified and network.name == "garden"
    assert set(map(frozenset, network.arcs)) == set(map(frozenset, garden.arcs))
    assert network.layout.positions.keys() == set(garden.names)
    hose = network["Hose"]
    assert hose.table[hose.states.index("yes")] == pytest.approx((cases["Hose"] == "yes").mean())
    assert hose.counts.sum() == 2000 and not hose.experience.any()
    assert [set(arc) for arc in user.canvas.overlay.dashed] == [{"Cloud", "Rain"}]


def test_a_dropped_file_is_learned_in_a_new_window_and_the_two_are_compared(user, garden, garden_csv):
    user.show(garden)
    user.workspace.set_finding("Wet", "yes")
    before, mime = user.network, QMimeData()
    mime.setUrls([QUrl.fromLocalFile(str(garden_csv))])
    user.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, mime, LEFT, PLAIN))
    other = finish(user, wizard_titled(user, "Learning Wizard"))
    assert other.window is not user.window and user.network is before and other.document.modified
    other.run("Compare Structures")
    other.type("Garden\n")
    assert other.report().result.second is before and other.report().result.class_distance == 0


def test_constraints_are_checked_as_typed_and_kept_by_the_search(user, garden_csv):
    wizard = learning(user, garden_csv, "Constraints")
    page = wizard.page
    add_rule(user, page, "Slip", "Hose", "Require")
    add_rule(user, page, "Hose", "Slip", "Require")
    assert "cycle" in wizard.message.text() and not wizard.next_button.isEnabled()
    click_row(page.rules, "Hose → Slip")
    user.key("Del")
    add_rule(user, page, "Any node", "Hose", "Forbid")
    assert rows(page.rules) == [["Slip → Hose", "required"], ["Any node → Hose", "forbidden"]]
    click_row(page.nodes, "Rain")
    user.type("1")
    click_row(page.nodes, "Cloud")
    click_row(page.nodes, "Wet", CTRL)
    pick(user, page.tier, "2")
    type_into(user, page.limit, "1")
    finish(user, wizard)
    network = user.network
    assert network["Hose"].parents == ("Slip",) and network["Cloud"].parents == ("Rain",)
    assert max(len(node.parents) for node in network) == 1
    assert ("Rain", "Cloud") not in user.window.canvas.overlay.dashed


def test_constraints_on_a_column_that_is_left_out_are_set_aside(user, garden_csv):
    wizard = learning(user, garden_csv, "Constraints")
    add_rule(user, wizard.page, "Slip", "Hose", "Require")
    user.press("Back", wizard)
    click_row(wizard.page.columns, "Slip")
    pick(user, wizard.page.editor.kind, "Ignore")
    forward(user, wizard, "Constraints")
    assert wizard.page.aside.text().endswith("set aside: Slip.")
    forward(user, wizard, "Structure")
    assert wizard.page.status.text().startswith("3 arcs among 4 nodes")


def test_each_method_searches_again_and_shows_only_its_own_settings(user, garden_csv):
    wizard = learning(user, garden_csv, "Structure")
    page, bar = wizard.page, wizard.page.bar
    assert bar.method.count() == 5 and not bar.sample_size.isVisible()
    pick(user, bar.score, "BDeu")
    assert bar.sample_size.isVisible() and "BDeu" in page.status.text()
    pick(user, bar.method, "PC-stable")
    assert bar.significance.isVisible() and not bar.score.isVisible() and len(rows(page.arcs)) == 4
    user.press("Step 2: Columns", wizard)
    pick(user, wizard.page.target, "Wet")
    forward(user, wizard, "Structure")
    pick(user, bar.method, "Naive Bayes")
    assert {row[0] for row in rows(page.arcs)} == {f"Wet → {n}" for n in ("Cloud", "Rain", "Hose", "Slip")}
    assert finish(user, wizard).network.target == "Wet"


def test_a_half_typed_setting_is_searched_with_before_the_wizard_goes_on(user, garden_csv):
    wizard = learning(user, garden_csv, "Structure")
    user.activate(wizard)
    wizard.page.bar.seed.setFocus()
    user.type("7")
    user.key("Ctrl+Return")
    assert wizard.page.title == "Structure" and wizard.page.busy
    user.settle()
    forward(user, wizard, "Prior Knowledge")


def test_stopping_keeps_the_best_so_far_and_holds_the_wizard(user, garden_csv, monkeypatch):
    waiting = threading.Event()

    def endless(scorer, search):
        search.best = ((), (0,), (), (), ())
        waiting.set()
        while True:
            search.progress("Searching", None)
            threading.Event().wait(0.005)

    monkeypatch.setitem(learner._SEARCHES, "order", endless)
    wizard = start_wizard(user, "Learn from Data", garden_csv)
    user.press("Learn Now", wizard)
    user.qtbot.waitUntil(waiting.is_set, timeout=60_000)
    user.press("Stop", wizard)
    user.settle()
    assert wizard.page.title == "Structure" and "best so far" in wizard.message.text()
    assert finish(user, wizard).network.arcs == [("Cloud", "Rain")]


def test_trees_open_in_the_tree_editor_and_prior_knowledge_keeps_a_full_table(user, garden_csv):
    wizard = learning(user, garden_csv, "Structure")
    pick(user, wizard.page.bar.tables, "Trees")
    forward(user, wizard, "Prior Knowledge")
    click_row(wizard.page.nodes, "Hose")
    wizard.page.editor.setFocus()
    user.type("2000\n")
    forward(user, wizard, "Result")
    assert "prior knowledge: Hose." in wizard.page.flagged.text()
    assert ["Wet", "3 leaves"] in rows(wizard.page.nodes)
    finish(user, wizard)
    share = (pl.read_csv(garden_csv)["Hose"] == "yes").mean()
    np.testing.assert_allclose(min(user.network["Hose"].table), (share + 0.5) / 2)
    assert isinstance(user.network["Wet"].definition, Tree)
    user.select("Wet")
    user.key("Return")
    assert user.window.tables.findChild(TreeEditor).isVisible()


def test_the_bootstrap_goes_from_the_wizard_to_the_canvas(user, garden_csv):
    wizard = learning(user, garden_csv, "Structure")
    user.press("Bootstrap the Arcs", wizard)
    user.settle()
    assert [row[1] for row in rows(wizard.page.arcs)] == ["100%"] * 4
    finish(user, wizard)
    assert user.canvas.overlay.arc_labels == dict.fromkeys(user.network.arcs, "100%")
    user.show(user.network.replace(name="Another"))
    assert user.window.overlays.kind is None
    user.run("overlay confidence")
    assert not user.canvas.overlay.arcs and "needs data" in user.canvas.overlay.legend


def test_heat_cold_and_evenings_explain_melbournes_peak_demand(user):
    wizard = learning(user, shared_path("corpus/data/vic_electricity.csv"), "Columns")
    page = wizard.page
    type_into(user, page.editor.time_zone.lineEdit(), "Australia/Melbourne\n")
    user.press("Weekday", wizard)
    user.settle()
    click_row(page.columns, "Holiday")
    pick(user, page.editor.kind, "Ignore")
    pick(user, page.target, "Demand")
    finish(user, wizard)
    network = user.network
    month, hour = "Time month (Melbourne)", "Time hour (Melbourne)"
    assert set(network.names) == {month, hour, "Temperature", "Demand"} and network.target == "Demand"

    user.observe("Demand", network["Demand"].states[-1])
    user.key("Shift+R")
    gains = {(row["node"], row["state"]): row["local_gain"] for row in user.report().result.to_dict()["rows"]}

    def supported(name):
        return {state for state in network[name].states if gains[name, state] > 0}

    assert supported(month) == {"Jan", "Feb", "May", "Jun", "Jul", "Aug"}
    assert supported(hour) == {str(each) for each in range(7, 21)}
    assert max(network[hour].states, key=lambda state: gains[hour, state]) == "18"
    coldest, *between, hottest = network["Temperature"].states
    assert {coldest, hottest} <= supported("Temperature") and between[-1] not in supported("Temperature")


def test_titanic_is_learned_with_defaults_and_validated(user):
    path = shared_path("corpus/data/titanic.csv")
    wizard = start_wizard(user, "Learn from Data", path)
    hurry(user, wizard, "Learn Now", "Result")
    user.press("Validate…", wizard)
    page = wizard_titled(user, "Validation").page
    assert page.result is None and "Choose the target" in page.wizard.message.text()
    pick(user, page.target, "survived")
    held_out = page.result.holdout
    # The column "alive" repeats the target, and the search finds that in every fold.
    assert held_out["network"].accuracy == 1
    assert held_out["majority_class"].accuracy == pytest.approx(549 / 891)
    page.wizard.close()
    assert {"survived", "alive"} in map(set, finish(user, wizard).network.arcs)
