import pytest
from pypdf import PdfReader
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QImage, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from bayesloom_app.shell.window import MainWindow
from support.corpus import classic
from support.driver import LEFT, PLAIN, Driver

CORNER = QPoint(6, 6)


def test_findings_are_clicked_in_on_the_bars_without_selecting(clinic):
    QTest.mouseClick(clinic.canvas, LEFT, pos=clinic.bar("smoke", "yes"))
    assert clinic.belief("lung")[0] == pytest.approx(0.1)
    assert not clinic.document.selection
    clinic.double_click(clinic.canvas, clinic.bar("smoke", "yes"))
    assert clinic.network.findings == {"smoke": "yes"}


def test_dragging_moves_the_selection_in_one_step_without_inference(clinic):
    before, answer = clinic.network.layout.positions, clinic.workspace.live.answer
    clinic.select("asia", "tub")
    clinic.drag(clinic.canvas, clinic.header("asia"), clinic.header("asia") + QPoint(0, 30))
    clinic.settle()
    after = clinic.network.layout.positions
    assert [name for name in before if before[name] != after[name]] == ["asia", "tub"]
    assert after["tub"][1] - before["tub"][1] == pytest.approx(30 / clinic.canvas.zoom, abs=1)
    assert clinic.workspace.live.answer is answer
    clinic.key("Ctrl+Z")
    assert not clinic.document.modified


def test_escape_abandons_a_drag(clinic):
    start, box = clinic.header("asia"), clinic.box("asia")
    QTest.mousePress(clinic.canvas, LEFT, PLAIN, start)
    QTest.mouseMove(clinic.canvas, start + QPoint(50, 50))
    clinic.key("Esc")
    QTest.mouseRelease(clinic.canvas, LEFT, PLAIN, start + QPoint(50, 50))
    assert clinic.box("asia") == box
    assert not clinic.document.modified


def test_the_rubber_band_selects_and_the_node_list_follows(clinic):
    clinic.drag(clinic.canvas, CORNER, clinic.header("tub"))
    assert clinic.document.selection.nodes == ("asia", "tub")
    assert {index.data() for index in clinic.window.node_list.view.selectedIndexes()} == {
        "Visit to Asia",
        "Tuberculosis",
    }


def test_zoom_keeps_the_point_under_the_wheel_and_fit_brings_all_back(clinic):
    canvas, at = clinic.canvas, QPointF(clinic.header("lung"))
    under, zoom = canvas.to_scene(at), canvas.zoom
    wheel = QWheelEvent(
        at, at, QPoint(), QPoint(0, 600), Qt.MouseButton.NoButton, PLAIN, Qt.ScrollPhase.NoScrollPhase, False
    )
    QApplication.sendEvent(canvas, wheel)
    assert canvas.zoom > 2 * zoom
    assert (canvas.to_scene(at) - under).manhattanLength() < 1e-6
    clinic.drag(canvas, CORNER, CORNER + QPoint(70, 0), Qt.MouseButton.MiddleButton)
    assert clinic.on_canvas(under) == at.toPoint() + QPoint(70, 0)
    clinic.key("Ctrl+0")
    assert canvas.visible_area().contains(canvas.scene.bounds())


def test_nodes_and_arcs_are_drawn_with_the_mouse(user):
    user.press("New")
    user.double_click(user.canvas, QPoint(150, 60))
    user.type("Weather: sun, rain, snow\n")
    user.drag(user.canvas, user.rim("Weather"), QPoint(420, 200))
    user.type("Late\n")
    user.double_click(user.canvas, QPoint(500, 60))
    user.type("Strike\n")
    user.drag(user.canvas, user.rim("Strike"), user.header("Late"))
    assert user.belief("Weather") == pytest.approx([1 / 3] * 3)
    assert user.network.arcs == [("Weather", "Late"), ("Strike", "Late")]


def test_nodes_and_arcs_are_drawn_with_the_keyboard(user):
    user.press("New")
    for key, typed in (
        ("N", "Rain\n"),
        ("C", "Wet\n"),
        ("N", "Hose\n"),
        ("A", "wet\n"),
        ("F2", "Sprinkler\n"),
    ):
        user.activate(user.window)
        user.key(key)
        user.type(typed)
        user.settle()
    assert user.network.arcs == [("Rain", "Wet"), ("Sprinkler", "Wet")]
    assert user.document.selection.nodes == ("Sprinkler",)


def test_a_taken_name_is_refused_and_can_be_corrected(clinic):
    clinic.double_click(clinic.canvas, CORNER + QPoint(60, 30))
    clinic.type("lung\n")
    assert "lung" in clinic.notice()
    clinic.type("s\n")
    assert "lungs" in clinic.network


def test_a_cycle_is_refused_and_shown(clinic):
    clinic.drag(clinic.canvas, clinic.rim("either"), clinic.header("smoke"))
    clinic.settle()
    assert "either → smoke → lung → either" in clinic.notice()
    assert set(clinic.canvas.warning.arcs) == {("either", "smoke"), ("smoke", "lung"), ("lung", "either")}
    assert not clinic.document.modified


def click_arc(user, parent, child):
    scene = user.canvas.scene
    arc = next(arc for arc in range(len(scene.arcs)) if scene.arc_names(arc) == (parent, child))
    QTest.mouseClick(user.canvas, LEFT, pos=user.on_canvas(QPointF(*scene.paths[arc].mean(axis=0))))


def test_an_arc_is_reversed_and_deleted(clinic):
    click_arc(clinic, "asia", "tub")
    clinic.run("reverse arc")
    assert clinic.network["asia"].parents == ("tub",)
    click_arc(clinic, "tub", "asia")
    clinic.key("Del")
    assert clinic.belief("asia")[0] == pytest.approx(0.01)
    assert clinic.network["asia"].parents == ()


def test_nodes_are_duplicated_and_pasted_into_another_window(clinic, qtbot):
    clinic.select("lung")
    clinic.key("Ctrl+D")
    clinic.settle()
    assert clinic.network[clinic.document.selection.current].parents == ("smoke",)
    clinic.key("Ctrl+C")
    other = Driver(qtbot, MainWindow())
    other.press("New")
    other.key("Ctrl+V")
    other.settle()
    assert other.belief(other.document.selection.current)[0] == pytest.approx(0.055)


def test_notes_colours_and_alignment(clinic):
    clinic.key("Shift+N")
    clinic.type("<b>Ask</b>\n")
    assert [note.text for note in clinic.network.layout.notes] == ["<b>Ask</b>"]
    clinic.select("asia", "dysp")
    clinic.run("colour teal")
    clinic.run("align top")
    assert set(clinic.network.layout.colours) == {"asia", "dysp"}
    assert clinic.box("asia").top() == clinic.box("dysp").top()


def test_snapping_puts_a_dragged_node_on_the_grid(clinic):
    clinic.run("snap to grid")
    clinic.drag(clinic.canvas, clinic.header("smoke"), clinic.header("smoke") + QPoint(33, -17))
    assert [value % 20 for value in clinic.network.layout.positions["smoke"]] == [0, 0]


def test_find_minimap_and_neighbourhood_on_a_large_network(user):
    user.show(classic("andes"))
    assert not user.canvas.minimap.isVisible()
    user.key("Ctrl+F")
    user.type("goal_48\n")
    assert user.canvas.visible_area().contains(user.box("GOAL_48"))
    centre = user.canvas.centre
    QTest.mouseClick(user.canvas.minimap, LEFT, pos=QPoint(90, 115))
    assert user.canvas.centre != centre
    user.activate(user.window)
    user.key("H")
    near = {"GOAL_48", *user.network["GOAL_48"].parents, *user.network.children("GOAL_48")}
    assert set(user.canvas.scene.index) == near
    user.press("Show All")
    assert len(user.canvas.scene.nodes) == 223
    assert not user.document.modified


def test_the_canvas_exports_as_png_svg_and_pdf(clinic, tmp_path):
    clinic.observe("smoke", "yes")
    for suffix in ("png", "svg", "pdf"):
        clinic.answer_file_dialog(tmp_path / f"picture.{suffix}")
        clinic.run("export picture")
    assert QImage(str(tmp_path / "picture.png")).width() > 2 * clinic.canvas.scene.bounds().width()
    assert "10.0%" in (tmp_path / "picture.svg").read_text("utf-8")
    assert "Bronchitis" in PdfReader(tmp_path / "picture.pdf").pages[0].extract_text()


def test_cutting_a_parent_says_what_pasting_will_not_bring_back(clinic):
    clinic.select("either")
    clinic.key("Ctrl+X")
    clinic.settle()
    assert clinic.notice().startswith("The arcs to Abnormal X-ray, Short of breath are gone")
