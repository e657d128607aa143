import gc
import weakref

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QTabBar

import bayesloom as bl
from bayesloom.drawing.geometry import curve_points
from bayesloom_app.wizards.frame import Wizard
from support.driver import LEFT, PLAIN, SHIFT


def click_cell(user, row, step, modifier=PLAIN):
    grid = user.window.timeline.grid
    grid.scrollTo(index := grid.cells.index(row, step))
    QTest.mouseClick(grid.viewport(), LEFT, modifier, grid.visualRect(index).center())
    user.settle()


def filtered(network, seen):
    """P(Wear at the last of these steps | their vibration), by the forward algorithm."""
    wear = network["Wear"]
    joint = network["Duty"].table[:, None] * wear.at(0).table
    for step, state in enumerate(seen):
        joint = np.einsum("dw,dwx->dx", joint, wear.table) if step else joint
        joint = joint * network["Vibration"].table[:, network["Vibration"].states.index(state)]
    return joint.sum(axis=0) / joint.sum()


def test_findings_are_typed_along_the_timeline(pump, reading):
    click_cell(pump, 1, 0)
    pump.type("lllhh")
    assert pump.network.findings == pump.network.scenarios["Rising vibration"]
    click_cell(pump, 0, 4)
    expected = filtered(pump.network, ["low"] * 3 + ["high"] * 2)
    assert (reading("Wear").step, reading("Vibration").finding) == (4, "high")
    assert reading("Wear").belief == pytest.approx(expected)
    chart = pump.window.timeline.chart
    assert (chart.last_finding, chart.lines[4]) == (4, pytest.approx(expected))
    click_cell(pump, 1, 1)
    click_cell(pump, 1, 3, SHIFT)
    pump.key("Del")
    assert list(pump.network.findings) == ["Vibration[0]", "Vibration[4]"]
    click_cell(pump, 2, 6)
    pump.type("\nhot\n")
    pump.settle()
    assert pump.network.findings["Heat[6]"] == "hot"


def test_a_series_is_pasted_and_copied(pump, paste):
    click_cell(pump, 1, 2)
    paste("LOW\r\n\r\nhigh \r\n")
    assert pump.network.findings == {"Vibration[2]": "low", "Vibration[4]": "high"}
    click_cell(pump, 1, 4, SHIFT)
    pump.key("Ctrl+C")
    assert QApplication.clipboard().text() == "low\t\thigh\n"
    before = pump.network
    for text, cause in (("low\tloud", "Step 3"), ("low\n" * 11, "horizon of 13"), ("a\tb\n" * 3, "3 rows")):
        paste(text)
        assert cause in pump.notice()
        assert pump.network is before


def test_monitors_take_findings_for_the_present_step(pump, reading):
    pump.key("Alt+Right")
    pump.press("Next Step", pump.window.monitors)
    pump.observe("Heat", "hot")
    pump.observe("Duty", "heavy")
    assert pump.network.findings == {"Heat[2]": "hot", "Duty": "heavy"}
    chart = pump.window.timeline.chart
    QTest.mouseClick(chart, LEFT, PLAIN, QPoint(round(chart.x_of(7)), 50))
    assert (reading("Heat").step, reading("Heat").finding, reading("Duty").step) == (7, None, None)
    pump.select("Heat")
    pump.key("S")
    pump.activate(editor := pump.window.findChild(QDialog))
    pump.type("80")
    pump.settle()
    assert "Heat[7] becomes" in editor.cards[bl.Likelihood].preview.text()
    pump.type("\n")
    assert pump.network.findings["Heat[7]"] == bl.Likelihood([0.8, 0.2])
    pump.activate(pump.window)
    pump.select("Heat")
    pump.key("X")
    assert list(pump.network.findings) == ["Duty"]


def test_a_clash_over_time_is_marked_at_its_steps(pump, reading):
    click_cell(pump, 0, 1)
    pump.type("fg")
    assert not reading("Wear").clashing
    pump.key("Left")
    assert reading("Wear").clashing
    pump.press("Retract Bearing wear[2]")
    assert pump.network.findings == {"Wear[1]": "failing"}


def test_temporal_arcs_are_drawn_selected_and_deleted(user):
    user.show(bl.Network([bl.Node("Rain", ["yes", "no"]), bl.Node("Wet", ["yes", "no"], ["Rain"])]))
    assert not user.window.timeline.isVisible()
    user.drag(user.canvas, user.rim("Rain"), user.header("Rain"), modifier=SHIFT)
    user.settle()
    assert user.window.timeline.isVisible()
    user.canvas.fit()
    user.select("Wet")
    user.key("L")
    user.type("Rain\n")
    user.type("2\n")
    user.settle()
    assert user.network.temporal_arcs == [("Rain", "Rain", 1), ("Wet", "Rain", 2)]
    for parent in ("Wet[t-2]", "Rain[t-1]"):
        middle = curve_points(user.canvas.scene.paths[-1:], 3)[0, 1]
        QTest.mouseClick(user.canvas, LEFT, PLAIN, user.on_canvas(QPointF(*middle)))
        assert user.document.selection.arcs == ((parent, "Rain"),)
        user.key("Del")
        user.settle()
    assert (user.network.temporal_arcs, user.network["Rain"].first) == ([], ())
    assert user.network.arcs == [("Rain", "Wet")]


def test_first_steps_have_tables_of_their_own(pump, open_table, choose):
    editor, later = open_table("Wear"), pump.network["Wear"].table
    choose(editor.steps.chooser, "Step 0")
    editor.setFocus()
    pump.type("50\t25\t25\n")
    assert pump.belief("Wear[0]") == pytest.approx([0.5, 0.25, 0.25])
    assert np.array_equal(pump.network["Wear"].table, later)
    open_table("Heat")
    QTest.mouseClick(editor.steps.add, LEFT)
    pump.settle()
    assert (editor.steps.chooser.currentText(), editor.pane.grid.sheet.node.name) == ("Step 0", "Heat[0]")
    QTest.mouseClick(editor.steps.remove, LEFT)
    pump.settle()
    assert (editor.steps.chooser.currentText(), pump.network["Heat"].first) == ("Every step", ())


def test_the_horizon_and_static_nodes_are_set(pump):
    click_cell(pump, 2, 9)
    pump.type("h")
    pump.window.timeline.horizon.setFocus()
    pump.key("Ctrl+A")
    pump.type("5\n")
    pump.settle()
    assert (pump.network.horizon, pump.document.time_step) == (5, 4)
    assert "Heat[9]" in pump.notice()
    pump.window.show_panel("properties")
    pump.press("Static", pump.window.inspector)
    pump.settle()
    assert pump.network["Heat"].static
    assert [node.name for node in pump.window.timeline.grid.cells.nodes] == ["Wear", "Vibration"]


def test_unrolling_keeps_the_beliefs_and_can_be_undone(pump):
    pump.observe("Vibration", "high")
    before = pump.belief("Wear[11]")
    pump.press("Unroll")
    pump.settle()
    assert (pump.network.is_plain, len(pump.network)) == (True, 37)
    assert pump.belief("Wear[11]") == pytest.approx(before)
    assert not pump.window.timeline.isVisible()
    pump.press("Undo", pump.window.notices)
    assert pump.network.horizon == 12


def test_the_report_follows_every_step(pump):
    pump.observe("Vibration", "high")
    pump.press("Report")
    assert pump.report().result["Wear"][0] == pytest.approx(filtered(pump.network, ["high"]))


def learning_noise(pump, path):
    first = bl.Node("Noise", ["low", "high"])
    pump.show(bl.Network([bl.Node("Noise", ["low", "high"], ["Noise[t-1]"], first={1: first})], horizon=4))
    pump.run("learn from sequences")
    pump.activate(wizard := pump.window.findChild(Wizard))
    wizard.page.open(path)
    pump.settle()
    return wizard


def test_tables_are_learned_from_sequences(pump, tmp_path, choose):
    rows = [("a", 2, "high"), ("a", 1, "low"), ("b", 1, "low"), ("b", 2, "low"), ("b", 3, "low")]
    rows += [("c", 1, "high"), ("c", 2, "high")]
    path = tmp_path / "pumps.csv"
    path.write_text("pump,month,Noise\n" + "".join(f"{p},{m},{v}\n" for p, m, v in rows))
    wizard = learning_noise(pump, path)
    pump.press("Next", wizard)
    pump.settle()
    choose(wizard.page.choosers["sequence"], "pump")
    choose(wizard.page.choosers["step"], "month")
    for text in ("Next", "Next", "Create Experience Tables", "Next", "Next", "Finish"):
        pump.press(text, wizard)
        pump.settle()
    assert pump.notice() == "Learned 2 tables from 3 sequences."
    assert pump.network["Noise[0]"].table == pytest.approx([2 / 3, 1 / 3])
    assert pump.network["Noise"].table == pytest.approx(np.array([[2 / 3, 1 / 3], [0, 1]]))


def test_tables_are_learned_from_a_row_per_sequence(pump, tmp_path):
    path = tmp_path / "pumps.csv"
    path.write_text("Noise[0],Noise[1],Noise[2]\nlow,high,\nlow,low,low\nhigh,high,\n")
    wizard = learning_noise(pump, path)
    for text in ("Next", "Next", "Next", "Create Experience Tables", "Next", "Next", "Finish"):
        pump.press(text, wizard)
        pump.settle()
    assert pump.network["Noise[0]"].table == pytest.approx([2 / 3, 1 / 3])
    assert pump.network["Noise"].table == pytest.approx(np.array([[2 / 3, 1 / 3], [0, 1]]), abs=0.01)


def test_no_stray_tab_bar_lies_over_the_panels(pump, open_table):
    panels = pump.window.panels
    pump.run("reset panels")
    pump.key("Ctrl+Shift+T")
    open_table("Wear")
    bars = [bar for bar in panels.findChildren(QTabBar) if bar.parent() is panels]
    shown = [bar.tabText(0) for bar in bars if bar.isVisible() and bar.x() >= 0]
    assert sorted(shown) == ["Nodes", "Table"]


def test_the_joint_table_is_of_the_step_that_is_shown(pump):
    pump.document.select_nodes(["Duty", "Wear"])
    pump.document.go_to_time_step(2)
    pump.run("Joint Table")
    assert list(pump.report().result.to_dict()["states"]) == ["Duty", "Wear[2]"]


def test_drivers_are_offered_at_every_step_but_for_the_target_itself(pump):
    pump.workspace.edit("Target", lambda network: network.replace(target="Wear"))
    pump.run("Observing and Intervening")
    pump.settle()
    box, network = pump.report().options.fields["driver"], pump.network
    names = [each for node in network for each in network.instances(node.name) if each != "Wear[11]"]
    assert sorted(map(box.itemText, range(box.count()))) == sorted(network[name].label for name in names)


def test_the_hidden_chart_lets_go_of_a_closed_networks_engine(pump):
    assert pump.window.timeline.chart.lines is not None
    answer = weakref.ref(pump.workspace.live.answer)
    pump.show(bl.Network([bl.Node("Rain", ["yes", "no"])]))
    gc.collect()
    assert answer() is None
