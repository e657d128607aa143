"""What a newcomer tries first, and where work could slip away."""

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QObject, QPoint, QPointF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

import bayesloom as bl
from bayesloom_app import document
from bayesloom_app.shell.window import MainWindow
from bayesloom_app.widgets.picker import Picker
from support.driver import LEFT


def draw(user, text, at=None):
    user.double_click(user.canvas, at or user.canvas.rect().center())
    user.type(text + "\n")
    user.settle()


def type_expression(user):
    user.window.tables.prior.kind.setFocus()
    user.key("Down")
    user.type("bernoulli(0.3")


@pytest.mark.parametrize(
    "leave_unfinished", [type_expression, lambda user: user.type("0\t0\t"), lambda user: user.type("1x")]
)
def test_closing_asks_about_what_no_file_can_hold(clinic, tmp_path, leave_unfinished):
    clinic.select("smoke")
    clinic.key("Ctrl+T")
    leave_unfinished(clinic)
    clinic.answer_file_dialog(tmp_path / "saved.bloom")
    clinic.key("Ctrl+S")
    clinic.settle()
    clinic.activate(clinic.window)
    assert not clinic.document.modified
    clinic.answer_question("Cancel")
    assert not clinic.window.close()
    clinic.activate(clinic.window)
    assert list(clinic.window.tables.unentered()) == ["smoke"]
    clinic.answer_question("Discard")
    clinic.key("Ctrl+N")
    assert not len(clinic.network)


def test_learned_counts_weigh_on_the_undo_budget(user, monkeypatch):
    monkeypatch.setattr(document, "MAX_UNDO_BYTES", 2500)
    node = bl.Node("A", range(100))
    user.show(bl.Network([node]))
    for count in range(1, 9):
        node = node.replace(experience=1, counts=np.full(100, count))
        user.document.apply("Learn", bl.Network([node]))
    for name in "BCDEFG":  # these share the counts, and cost nothing
        user.document.apply("Add", bl.Network([*user.network, bl.Node(name, ["yes", "no"])]))
    for _ in range(20):
        user.key("Ctrl+Z")
    assert user.network["A"].counts[0] == 6


def test_an_interval_node_in_one_line(user):
    user.key("Ctrl+N")
    draw(user, "Age: 0 to 60 step 20")
    assert user.network["Age"].states == ("0 to 20", "20 to 40", "40 to 60")
    assert user.network["Age"].kind == "interval"


def test_a_new_nodes_yes_and_no_give_way_to_bounds(user):
    user.key("Ctrl+N")
    draw(user, "Spill")
    user.key("Alt+Return")
    user.window.inspector.kind.setFocus()
    user.key("End")
    user.settle()
    assert user.network["Spill"].states == ("0 to 1", "1 to 2")


def test_a_node_drawn_at_the_edge_is_wholly_in_view(user):
    user.key("Ctrl+N")
    user.settle()
    draw(user, "Storm", QPoint(50, 60))
    assert user.canvas.visible_area().contains(user.box("Storm"))


def test_a_found_node_is_not_left_under_a_floating_control(clinic):
    canvas, chooser = clinic.canvas, clinic.window.overlays
    corner = canvas.to_scene(QPointF(chooser.geometry().center()))
    canvas.look_at(canvas.centre + clinic.box("lung").bottomLeft() - corner)
    assert canvas.visible_area().contains(clinic.box("lung"))
    clinic.key("Ctrl+F")
    clinic.type("lung cancer\n")
    assert canvas.centre == clinic.box("lung").center()


def test_escape_leaves_the_palette_and_titles_outrank_help(clinic):
    clinic.key("Ctrl+K")
    clinic.type("theme")
    clinic.key("Esc")
    assert not any(each.isVisible() for each in clinic.window.findChildren(Picker))
    clinic.run("theme dark")
    assert clinic.window.palette().window().color().lightness() < 128


def test_observing_by_name_reaches_beyond_the_selection(clinic):
    clinic.select("smoke")
    clinic.key("O")
    clinic.type("x-ray yes\n")
    clinic.key("O")
    clinic.type("no\n")
    assert dict(clinic.network.findings) == {"xray": "yes", "smoke": "no"}


def test_the_ranking_asks_for_its_target_and_takes_evidence_keys(clinic):
    clinic.run("what to observe next")
    clinic.type("lung\n")
    clinic.settle()
    view = clinic.window.observe_next.view
    QTest.mouseClick(view.viewport(), LEFT, pos=view.visualRect(view.model().index(1, 0)).center())
    clinic.key("O")
    clinic.type("\n")
    assert (clinic.network.target, dict(clinic.network.findings)) == ("lung", {"xray": "yes"})


def test_t_works_on_a_monitor_and_delete_leaves_the_node(clinic):
    QTest.mouseClick(clinic.monitors, LEFT, pos=clinic.card("lung").header.center().toPoint())
    clinic.key("T")
    clinic.key("Del")
    assert clinic.network.target == "lung"


def test_an_import_goes_by_its_files_name(clinic, tmp_path):
    node = '<cpt id="A"><state id="x"/><state id="y"/><probabilities>0.5 0.5</probabilities></cpt>'
    (tmp_path / "lungs.xdsl").write_text(f'<smile version="1.0" id="Network1"><nodes>{node}</nodes></smile>')
    clinic.open(tmp_path / "lungs.xdsl")
    assert clinic.window.windowTitle().startswith("lungs[*]")
    clinic.run("Model Check")
    assert clinic.report().report.network_name == "lungs"


def test_closing_a_panel_leaves_no_widget_behind(clinic):
    counts = []
    for _ in range(3):
        clinic.key("Ctrl+6")
        clinic.press("Close Table")
        QApplication.processEvents()
        assert not clinic.window.tables.isVisible()
        counts.append(len(clinic.window.findChildren(QWidget)))
    assert len(set(counts)) == 1


@pytest.mark.parametrize(
    ("selected", "field", "typed"), [(["lung"], "name", "smoke"), ([], "horizon", "999999999")]
)
def test_closing_asks_about_a_refused_property(clinic, selected, field, typed):
    clinic.select(*selected)
    clinic.window.show_panel("properties")
    field = getattr(clinic.window.inspector, field)
    field.setFocus()
    clinic.key("Ctrl+A")
    clinic.type(typed)
    clinic.answer_question("Cancel")
    assert not clinic.window.close()
    clinic.activate(clinic.window)
    assert field.box.hasFocus() and field.text == typed
    clinic.key("Esc")
    assert clinic.window.close()


def test_the_dossier_has_the_findings_and_the_nodes_titles(clinic):
    clinic.observe("xray", "yes")
    clinic.run("Model Dossier")
    report = clinic.report()
    sections = {section.title: section for section in report.report.sections}
    assert any(title.startswith("Beliefs") for title in sections)
    table = sections[f"Node: {clinic.network['lung'].label}"].blocks[-1]
    assert table.columns[0].title == "Smoker"


def test_no_part_of_a_window_flashes_up_as_a_window_of_its_own(clinic):
    shown = []

    class Watcher(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Show and isinstance(watched, QWidget) and watched.isWindow():
                shown.append(type(watched).__name__)
            return False

    QApplication.instance().installEventFilter(watcher := Watcher())
    clinic.window.commands.by_id["credible-intervals"].trigger()
    clinic.settle()
    MainWindow().show()
    QApplication.instance().removeEventFilter(watcher)
    assert shown == ["ReportWindow", "MainWindow"]
