"""The EM Learning Wizard, through clicks and keys."""

import threading

import numpy as np
import pytest

import bayesloom as bl
from bayesloom.data.writing import write_data
from bayesloom.editing.tables import set_table
from bayesloom.learning import em
from bayesloom.learning.simulation import simulate
from bayesloom_app.reports.body import ReportBody
from support.case_wizards import forward, start_wizard, type_into


@pytest.fixture
def dice(user):
    user.press("Two dice")
    user.settle()
    return user


def shown_rows(wizard):
    return list(wizard.page.table.content.rows.table.text_rows())


def test_the_two_dice_walk_through(dice):
    before, wizard = dice.network, start_wizard(dice, "EM Learning")
    forward(dice, wizard, "Prior Knowledge")
    assert wizard.page.lacking.text().endswith("not learned: Blue die, Total.")
    forward(dice, wizard, "Result")
    assert shown_rows(wizard)[5] == ["6", "1,000", "500", "0.1667", "0.5000", "0.3333", ""]

    dice.press("Step 3: Prior Knowledge", wizard)
    wizard.page.editor.setFocus()
    dice.type("0\n")
    forward(dice, wizard, "Result")
    assert shown_rows(wizard)[5][-2] == "0.5000" and dice.network is before

    dice.press("Finish", wizard)
    assert dice.belief("Red")[5] == pytest.approx(1 / 2) and dice.belief("Blue")[5] == pytest.approx(1 / 6)
    assert dice.network["Blue"].experience is None and dice.notice() == "Learned 1 table from 1,000 cases."
    dice.activate(dice.window)
    dice.key("Ctrl+Z")
    assert dice.network is before


def test_nothing_is_learned_until_experience_is_created_and_zeros_can_be_smoothed(clinic, tmp_path):
    (tmp_path / "cases.csv").write_text("smoke,lung,tub,either\nyes,no,no,no\nyes,no,no,no\nyes,yes,no,no\n")
    clinic.workspace.edit("Finding", lambda net: net.replace(findings={"xray": "yes"}))
    wizard = start_wizard(clinic, "EM Learning", tmp_path / "cases.csv")
    forward(clinic, wizard, "Prior Knowledge")
    assert not wizard.next_button.isEnabled() and "Nothing would be learned" in wizard.message.text()
    clinic.press("Create Experience Tables", wizard)
    forward(clinic, wizard, "Result")
    page = wizard.page
    assert "No data, so the prior is kept" in page.flagged.text() and "came out 0" in page.flagged.text()
    page.nodes.selectRow(clinic.network.index("lung"))
    assert list(page.table.content.headings.values()) == ["Smoker = yes", "Smoker = no"]
    assert shown_rows(wizard)[-1][-1] == "no data: prior kept"
    clinic.press("Smooth the zeros", wizard)
    clinic.answer_file_dialog(tmp_path / "report.html")
    clinic.press("Export Report…", wizard)
    clinic.settle()
    assert "smoothed" in (tmp_path / "report.html").read_text("utf-8")
    clinic.press("Finish", wizard)
    np.testing.assert_allclose(clinic.network["smoke"].table, [0.8, 0.2])
    assert clinic.network.findings == {"xray": "yes"}


@pytest.mark.parametrize("button", ["Create Experience Table", "Create Experience Tables", None])
def test_the_typed_experience_is_used_however_the_table_is_created(dice, button):
    wizard = start_wizard(dice, "EM Learning")
    forward(dice, wizard, "Prior Knowledge")
    page = wizard.page
    page.nodes.selectRow(1)
    page.count.setFocus()
    page.count.selectAll()
    dice.type("12.5")
    if button:
        dice.press(button, wizard)
    else:
        dice.type("\n")
    assert page.scratch.network["Blue"].experience == 12.5


def test_enter_presses_the_focused_button_and_the_editor_keeps_its_own_keys(dice):
    wizard = start_wizard(dice, "EM Learning")
    wizard.next_button.setFocus()
    dice.type("\n")
    dice.settle()
    dice.key("Ctrl+Return")
    dice.settle()
    wizard.page.editor.setFocus()
    dice.key("Ctrl+Return")
    assert wizard.page.title == "Prior Knowledge" and wizard.page.editor.name == "Blue"


def test_the_focus_stays_on_the_page_when_its_button_is_disabled(dice):
    wizard = start_wizard(dice, "EM Learning")
    forward(dice, wizard, "Columns")
    wizard.back_button.setFocus()
    dice.type("\n\n")
    assert wizard.isVisible() and wizard.page.title == "Data" and wizard.page.hasFocus()


def test_impossible_cases_are_named_by_row(dice, tmp_path):
    (tmp_path / "throws.csv").write_text("Red,Blue,Total\n1,1,2\n1,1,7\n2,,3\n")
    wizard = start_wizard(dice, "EM Learning", tmp_path / "throws.csv")
    dice.press("Skip to Result", wizard)
    dice.qtbot.waitUntil(lambda: wizard.page.title == "Result", timeout=60_000)
    assert "the case in row 3" in wizard.page.notices.text()


def test_the_curve_grows_while_em_runs_and_cancel_stops_it(clinic, tmp_path, monkeypatch):
    write_data(simulate(clinic.network, 300, missing=0.3), tmp_path / "cases.csv")
    released, penalty, calls = threading.Event(), em.Dirichlet.penalty, []

    def held(model, tables):
        calls.append(len(calls) < 1 or released.wait(30))
        return penalty(model, tables)

    monkeypatch.setattr(em.Dirichlet, "penalty", held)
    wizard = start_wizard(clinic, "EM Learning", tmp_path / "cases.csv")
    forward(clinic, wizard, "Prior Knowledge")
    clinic.press("Create Experience Tables", wizard)
    clinic.press("Next", wizard)
    page = wizard.page
    clinic.qtbot.waitUntil(lambda: bool(page.curve.lines), timeout=60_000)
    clinic.press("Cancel", page)
    released.set()
    clinic.settle()
    assert not wizard.next_button.isEnabled() and page.status.text() == "Nothing was learned."

    type_into(clinic, page.restarts, "2")
    assert len(page.curve.lines) == 3 and "best of 3 starts" in page.status.text()
    forward(clinic, wizard, "Result")
    wizard.page.tabs.setCurrentIndex(1)
    clinic.press("Check Robustness", wizard)
    clinic.settle()
    assert len(wizard.page.findChild(ReportBody).main.view.rows.order) == 8


def test_edits_made_meanwhile_in_the_window_are_never_overwritten(dice):
    wizard = start_wizard(dice, "EM Learning")
    forward(dice, wizard, "Prior Knowledge")
    wizard.page.editor.setFocus()
    dice.type("500\n")
    forward(dice, wizard, "Result")
    dice.workspace.edit("Edit", lambda network: set_table(network, "Blue", [1, 1, 1, 1, 1, 5]))
    dice.press("Finish", wizard)
    assert "edited meanwhile" in wizard.message.text() and dice.network["Red"].counts is None
    dice.press("Step 3: Prior Knowledge", wizard)
    forward(dice, wizard, "Result")
    dice.press("Finish", wizard)
    assert dice.network["Blue"].table[5] == 0.5 and dice.network["Red"].table[5] == pytest.approx(7 / 18)


def test_closing_offers_to_keep_the_changed_priors(dice):
    wizard = start_wizard(dice, "EM Learning")
    forward(dice, wizard, "Prior Knowledge")
    dice.press("Create Experience Tables", wizard)
    dice.press("Close", wizard)
    assert dice.network["Blue"].experience is None
    dice.press("Keep Them")
    assert dice.network["Blue"].experience == 0 and dice.network["Red"].counts is None


def test_earlier_counts_can_be_accepted_on_the_way(dice):
    learned = dice.network["Red"].replace(counts=[0, 0, 0, 0, 0, 1000])
    dice.show(bl.Network([learned, *dice.network.nodes[1:]], "Two dice"))
    wizard = start_wizard(dice, "EM Learning")
    forward(dice, wizard, "Prior Knowledge")
    dice.press("Accept as Prior", wizard.page.holding.parent())
    forward(dice, wizard, "Result")
    assert shown_rows(wizard)[5][1:3] == ["2,000", "500"]


def test_tab_goes_from_the_priors_nodes_through_their_editor_to_the_buttons(dice):
    wizard = start_wizard(dice, "EM Learning")
    width = wizard.width()
    forward(dice, wizard, "Prior Knowledge")
    assert wizard.width() == width and wizard.page.editor.isVisible()
    dice.key("Tab")
    assert wizard.page.editor.isAncestorOf(wizard.focusWidget())
    wizard.back_button.setFocus()
    dice.key("Shift+Tab")
    dice.key("Shift+Tab")
    assert wizard.page.editor.isAncestorOf(wizard.focusWidget())
