import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

import bayesloom as bl
from bayesloom.editing.experience import create_experience
from bayesloom.editing.nodes import remove_nodes
from bayesloom.editing.tables import set_table
from bayesloom.model.expectation import Expectation
from bayesloom.report.charts import Chart
from bayesloom_app.analyses.observe_next import COST, NODE
from bayesloom_app.analyses.questions import QUESTIONS
from bayesloom_resources import EXAMPLES
from support.driver import LEFT


def aim_at(user, name):
    user.select(name)
    user.key("T")
    user.settle()


def click_cell(view, row, column):
    QTest.mouseClick(view.viewport(), LEFT, pos=view.visualRect(view.model().index(row, column)).center())


def copied_script(user, report):
    QApplication.clipboard().clear()
    user.press("Copy as Python", report)
    user.settle()
    return QApplication.clipboard().text()


def test_every_report_opens_and_its_script_reproduces_it(clinic, monkeypatch, capsys):
    monkeypatch.setattr(Chart, "svg", lambda *_: "<svg/>")  # drawing is slow, and tested apart
    findings = {"xray": "yes", "dysp": bl.Likelihood([1, 4]), "asia": bl.Do("yes")}
    network = create_experience(clinic.network, ["lung"], 40)
    clinic.show(network.replace(findings=findings, target="lung", scenarios={"Now": findings}))
    clinic.select("smoke", "bronc")
    for id in (*QUESTIONS, "compare-scenarios", "compare-with-file"):
        if id == "compare-with-file":
            clinic.answer_file_dialog(EXAMPLES[0].network_path)
        clinic.window.commands.by_id[id].trigger()
        report, scope = clinic.report(), {}
        exec(copied_script(clinic, report), scope)
        assert scope["result"].to_json() == report.result.to_json(), id
        assert capsys.readouterr().out == f"{report.result}\n"
        report.close()


def test_a_script_loads_the_file_until_the_model_is_edited(user, tmp_path):
    bl.save(bl.load(EXAMPLES[0].network_path), tmp_path / "clinic.bloom")
    user.open(tmp_path / "clinic.bloom")
    user.observe("xray", "yes")
    user.run("report beliefs")
    assert "bl.load(" in copied_script(user, user.report())
    user.workspace.edit("Edit", lambda network: set_table(network, "smoke", [1, 3]))
    user.press("Refresh", user.report().notice)
    assert "bl.load(" not in copied_script(user, user.report())


def test_options_remake_the_report(clinic):
    clinic.run("report target sensitivity")
    clinic.type("lung\n")  # as the target, which it asks for
    report = clinic.report()
    clinic.activate(report)
    report.options.fields["state"].setFocus()
    clinic.key("Down")
    assert clinic.report().result.probability == pytest.approx(0.945)
    report.options.fields["wanted"].setFocus()
    clinic.type("half\n")
    assert clinic.report().result is None
    clinic.key("Ctrl+A")
    clinic.type("90%\n")
    assert clinic.report().result.wanted == 0.9
    assert "Smoker" in report.report.figures[0].svg(dark=True)


def test_the_ranking_follows_findings_and_costs(clinic):
    panel = clinic.window.observe_next
    clinic.key("Ctrl+8")
    assert "Choose a target" in panel.heading.text()
    aim_at(clinic, "lung")
    assert [row.node for row in panel.ranking.rows[:2]] == ["either", "xray"]
    clinic.observe("either", "yes")
    assert panel.ranking.rows[0].node == "tub"
    click_cell(panel.view, 0, NODE)
    assert clinic.document.selection.nodes == ("tub",)
    clinic.press("Per cost")
    clinic.settle()
    second = panel.ranking.rows[1].node
    click_cell(panel.view, 1, COST)
    clinic.type("2.5\n")
    clinic.settle()
    assert clinic.network.costs == {second: 2.5} and panel.ranking.rows[0].node == second
    clinic.workspace.edit("Delete", lambda network: remove_nodes(network, "lung"))
    clinic.settle()
    assert not panel.ranking.rows


def test_overlays_follow_the_document(clinic):
    chooser, canvas = clinic.window.overlays, clinic.canvas
    chooser.box.setFocus()
    clinic.key("Down")
    clinic.settle()
    assert "Choose a target" in chooser.legend.text()
    aim_at(clinic, "lung")
    clinic.observe("xray", "yes")
    assert set(canvas.overlay.arcs) == {("lung", "either"), ("either", "xray")}
    clinic.run("overlay sensitivity")
    assert canvas.overlay.nodes["dysp"] == 0 < canvas.overlay.nodes["xray"]
    clinic.run("overlay arc strength")
    assert canvas.overlay.arcs["lung", "either"] > canvas.overlay.arcs["asia", "tub"]
    clinic.run("overlay d-separation")
    clinic.observe("xray", "yes")
    clinic.select("asia")
    clinic.settle()
    assert set(canvas.overlay.nodes) == {"tub", "either", "xray", "dysp"}
    clinic.run("overlay none")
    assert not canvas.overlay.nodes and not chooser.legend.isVisible()


def test_whiskers_need_experience_and_follow_findings(clinic):
    clinic.run("whiskers")
    assert "Give some nodes experience" in clinic.notice() and not clinic.window.whiskers.shown
    clinic.workspace.edit("Experience", lambda network: create_experience(network, ["lung"], 40))
    clinic.observe("smoke", "yes")
    without = clinic.monitors.grab().toImage()
    clinic.run("whiskers")
    cards = clinic.window.monitors.list.cards
    low, high = cards.reading(cards.row_of("lung")).interval
    assert (low[0], high[0]) == pytest.approx((0.029, 0.209), abs=0.02)  # Beta(4, 36)
    assert clinic.monitors.grab().toImage() != without
    clinic.observe("smoke", "no")
    assert cards.reading(cards.row_of("lung")).interval[1][0] < 0.1


def test_an_expectation_is_checked_after_each_edit(clinic):
    clinic.workspace.edit("Scenario", lambda network: network.replace(scenarios={"Smoker": {"smoke": "yes"}}))
    clinic.observe("smoke", "yes")
    clinic.select("lung")
    clinic.run("add expectation")
    clinic.type("7\n")
    assert "from 0 to 1" in clinic.notice()
    clinic.key("Ctrl+A")
    clinic.type("5%\n")
    clinic.settle()
    checks = clinic.window.checks
    assert clinic.network.expectations == (Expectation("lung", "yes", ">", 0.05, "Smoker"),)
    assert checks.summary.text() == "All checks pass."
    clinic.window.panels.docks["checks"].close()
    clinic.workspace.edit("Edit", lambda network: set_table(network, "lung", [[0.02, 0.98], [0.01, 0.99]]))
    clinic.settle()
    assert "but it is 0.0200" in clinic.notice("expectations")
    clinic.press("Show Checks")
    assert checks.summary.text() == "1 error."
    checks.list.setCurrentRow(1)
    clinic.key("Del")
    clinic.settle()
    assert (
        clinic.network.expectations == ()
        and clinic.notice("expectations") is None
        and len(clinic.network) == 8
    )


def test_intervening_with_no_other_node_says_so(user):
    user.show(bl.Network([bl.Node("Only", ["a", "b"])], target="Only"))
    user.run("observing and intervening")
    assert any("no node besides the target" in each.text() for each in user.report().findChildren(QLabel))
