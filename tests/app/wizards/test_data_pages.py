import threading

import polars as pl
import pytest
import xlsxwriter
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import bayesloom as bl
from bayesloom_app.cli.data_options import DataOptions
from bayesloom_app.wizards.choice import DataChoice
from bayesloom_app.wizards.data_page import DataPage
from bayesloom_app.wizards.frame import Page, Wizard
from bayesloom_app.wizards.match_page import MatchPage
from bayesloom_app.wizards.parts import ZoneChoice
from bayesloom_app.wizards.plan_page import PlanPage
from support.case_wizards import type_into
from support.driver import LEFT, PLAIN

NETWORK = bl.Network(
    [bl.Node("Rain", ["yes", "no"]), bl.Node("Wet", ["yes", "no"]), bl.Node("Hour", range(24))]
)
MESSY = "Garden log\n\nrain;Soaked;When;n\n"
MESSY += "Yes;yes;2024-01-01T00:00Z;2\nj;no;2024-01-01T05:00Z;1\nx;?;2024-01-01T07:00Z;1\n"
MEASURED = "t,x,colour\n" + "".join(
    f"2024-01-{n % 28 + 1:02}T{n % 24:02}:00Z,{n * 1.01:.2f},{'rgb'[n % 3]}\n" for n in range(100)
)


class Last(Page):
    title = "Result"


class Session:
    def __init__(self, user, tmp_path, text=None, second=PlanPage):
        self.user, self.choice, self.path = user, DataChoice(), tmp_path / "cases.csv"
        if text:
            self.path.write_text(text)
        self.data, self.columns = DataPage(self.choice, self.path if text else None), second(self.choice)
        self.wizard = Wizard(
            user.window, user.workspace, "Learn", [self.data, self.columns, Last()], "Use defaults"
        )
        self.wizard.show()
        user.activate(self.wizard)
        self.settle()

    def settle(self):
        for _ in range(4):
            self.user.settle()

    def press(self, text):
        self.user.press(text, self.wizard)
        self.settle()

    def pick(self, box, text):
        assert box.isVisible()
        QTest.mouseClick(box, LEFT)
        view = box.view()
        index = view.model().index(box.findText(text), 0)
        view.setCurrentIndex(index)
        QTest.keyClick(view, Qt.Key.Key_Return)
        self.user.activate(self.wizard)
        self.settle()

    def enter(self, field, text):
        field.setFocus()
        self.user.key("Ctrl+A")
        self.user.type(text + "\n")
        self.settle()

    def select(self, table, text):
        row = [cells[0].text.strip() for cells in table.cells.rows].index(text)
        QTest.mouseClick(table.viewport(), LEFT, PLAIN, table.visualRect(table.cells.index(row, 0)).center())
        self.settle()

    @property
    def message(self):
        return self.wizard.message.text()


def texts(table):
    return [[cell.text for cell in cells] for cells in table.cells.rows]


@pytest.mark.filterwarnings("ignore:.*QDragEnterEvent:DeprecationWarning")
def test_a_file_is_chosen_or_dropped_and_a_bad_one_blocks(user, tmp_path):
    session = Session(user, tmp_path)
    assert not session.wizard.next_button.isEnabled()
    session.path.write_text("a,b\n1,2\n1,2,3\n4,5\n")
    user.answer_file_dialog(session.path)
    session.press("Choose a file…")
    assert "Row 3 has 3 cells" in session.message
    assert not session.wizard.next_button.isEnabled()

    pl.DataFrame({"a": ["x", "y"]}).write_parquet(other := tmp_path / "other.parquet")
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(other)])
    for kind, point in ((QDragEnterEvent, QPoint(50, 50)), (QDropEvent, QPointF(50, 50))):
        QApplication.sendEvent(session.data, kind(point, Qt.DropAction.CopyAction, mime, LEFT, PLAIN))
    session.settle()
    assert (texts(session.data.as_read), session.message) == ([["x"], ["y"]], "")
    assert session.wizard.next_button.isEnabled()


def test_each_guess_is_corrected_in_the_preview(user, tmp_path):
    session = Session(user, tmp_path, "a;b|c\n1,5;1,250|x\n2,5;-9|y\n")
    page = session.data
    session.pick(page.separator, "Bar")
    assert session.choice.data.columns == ("a;b", "c")
    session.path.write_text("a;b\n1,5;1,250\n2,5;-9\n")
    session.pick(page.separator, "Semicolon")
    assert texts(page.as_read) == [["1.5", "1.25"], ["2.5", "-9"]]
    session.pick(page.decimal, "Point")
    session.enter(page.missing, "-9, NA")
    assert texts(page.as_read) == [["1.5", "1250"], ["2.5", "missing"]]
    session.enter(page.header_row, "2")
    assert (session.choice.data.columns, texts(page.as_read)) == (("1,5", "1,250"), [["2.5", "missing"]])


def test_another_sheet_is_chosen(user, tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "book.xlsx") as book:
        for name in ("One", "Two"):
            pl.DataFrame({name: [1, 2], "b": [3, 4]}).write_excel(book, name)
    session = Session(user, tmp_path)
    session.data.open(path)
    session.settle()
    session.pick(session.data.sheet, "Two")
    assert session.choice.data.columns == ("Two", "b")


@pytest.mark.parametrize("typed", ["Australia/Melbourne", "melb"])
def test_a_typed_time_zone_is_taken_on_tab(user, tmp_path, typed):
    session = Session(user, tmp_path, MEASURED)
    session.press("Next")
    zone = session.columns.editor.findChildren(ZoneChoice)[0]
    QTest.mouseClick(
        zone.window().windowHandle(), LEFT, PLAIN, zone.mapTo(zone.window(), zone.rect().center())
    )
    session.settle()
    user.type(typed)
    QTest.keyClick(zone.completer().popup(), Qt.Key.Key_Tab)
    session.settle()
    session.press("Next")
    assert session.choice.plans["t"].time_zone == "Australia/Melbourne"


def test_what_does_not_match_is_mapped(user, tmp_path):
    user.show(NETWORK)
    session = Session(user, tmp_path, MESSY, MatchPage)
    page = session.columns
    session.press("Use defaults")
    assert session.wizard.page is page
    assert "unmatched values of rain" in session.message
    assert texts(page.values)[0] == ["j", "1", "Unmatched, first in row 5"]
    session.pick(page.state, "yes")
    session.press("Call all unmatched values missing")
    for column, node in (("Soaked", "Wet"), ("n", "Case weight"), ("When hour", "Hour")):
        session.select(page.columns, column)
        session.pick(page.node, node)
    session.enter(page.zone, "Tokyo")
    session.press("Next")
    cases = session.choice.cases
    assert (cases.codes.tolist(), cases.weights.tolist()) == (
        [[0, 0, -1], [0, 1, -1], [9, 14, 16]],
        [2, 1, 1],
    )

    session.press("Back")
    user.workspace.edit("Edit", lambda _: bl.Network([bl.Node("Rain", ["dry", "j", "x", "yes"])]))
    session.settle()
    session.press("Next")
    assert session.choice.cases.codes.tolist() == [[3, 3, 2]]


def test_cut_points_are_dragged_added_and_typed(user, tmp_path):
    session = Session(user, tmp_path, MEASURED)
    session.press("Next")
    page, editor = session.columns, session.columns.editor
    session.select(page.columns, "x")
    session.enter(editor.bins, "2")
    histogram = editor.histogram
    assert histogram.cuts == [50]

    def at(number):
        return QPoint(round(histogram.x_of(number)), 80)

    user.drag(histogram, at(50), at(30))
    session.settle()
    user.double_click(histogram, at(80))
    session.settle()
    assert [cells[0] for cells in texts(editor.table)] == ["< 30", "30 to 80", "≥ 80"]
    histogram.setFocus()
    user.key("Delete")
    session.settle()
    assert (editor.cuts.text(), editor.method.currentText()) == ("80", "My cut points")
    session.enter(editor.cuts, "ten")
    assert editor.cuts.property("invalid")
    session.enter(editor.cuts, "60, 10.5")
    session.press("Next")
    assert session.choice.cases.variables[-2].states == ("< 10.5", "10.5 to 60", "≥ 60")


def test_dates_kinds_order_and_target_are_chosen(user, tmp_path):
    session = Session(user, tmp_path, MEASURED)
    session.press("Next")
    page, editor = session.columns, session.columns.editor
    session.enter(editor.time_zone, "Australia/Melbourne")
    session.press("Weekday")
    session.select(page.columns, "x")
    session.pick(editor.method, "By the target")
    assert "needs a target" in editor.note.text()
    assert not session.wizard.next_button.isEnabled()
    session.pick(page.target, "colour")
    assert session.wizard.next_button.isEnabled()
    session.pick(editor.kind, "Ignore")
    session.select(page.columns, "colour")
    session.select(editor.table, "r")
    session.press("Move up")
    session.press("Next")
    cases = session.choice.cases
    assert (cases.names, session.choice.target) == (("t hour (Melbourne)", "colour"), "colour")
    assert (cases.codes[0, 0], cases.variables[1].states) == (11, ("b", "r", "g"))


def test_words_among_numbers_stop_the_defaults_until_called_missing(user, tmp_path):
    session = Session(user, tmp_path, MEASURED.replace(",1.01,", ",n.d.,"))
    session.press("Use defaults")
    assert "row 3: 'n.d.' is no number" in session.columns.editor.note.text()
    session.press("Call all that is no number missing")
    session.press("Next")
    assert session.choice.cases.codes[-2, 1] == -1
    finished = []
    session.wizard.finished.connect(lambda: finished.append(True))
    session.press("Finish")
    assert finished


def test_running_work_blocks_next_and_can_be_cancelled(user, tmp_path):
    session = Session(user, tmp_path, MEASURED)
    wizard = session.wizard

    def endless(progress):
        while not threading.Event().wait(0.005):
            progress("Counting", 0.5)

    session.data.run("Counting", endless, pytest.fail)
    assert not wizard.next_button.isEnabled()
    user.press("Use defaults", wizard)
    user.qtbot.waitUntil(wizard.activity.isVisible)
    session.press("Cancel")
    assert (session.message, wizard.position) == ("Counting was cancelled.", 0)


def test_command_line_options_match_and_plan(tmp_path):
    (path := tmp_path / "cases.csv").write_text(MESSY)
    options = DataOptions(
        missing=["x"],
        weight="n",
        column=["Soaked=wet", "When hour (Tokyo)=Hour"],
        value=["rain:j=yes", "Soaked:no="],
    )
    cases = options.cases(NETWORK, path)
    assert (cases.codes.tolist(), cases.weights.tolist()) == (
        [[0, 0, -1], [0, -1, -1], [9, 14, 16]],
        [2, 1, 1],
    )
    with pytest.raises(bl.BayesloomError, match="--bins shapes new nodes"):
        DataOptions(bins=["3"]).cases(NETWORK, path)

    path.write_text(MEASURED)
    options = DataOptions(
        ignore=["Colour"], bins=["3"], discretise=["x=width"], time_zone="melbourne", date_parts=["hour"]
    )
    plans = options.plans(options.read(path))
    assert list(plans) == ["t", "x"]
    assert (plans["x"].bins, plans["x"].method) == (3, "width")
    assert (plans["t"].parts, plans["t"].time_zone) == (("hour",), "Australia/Melbourne")


def test_the_next_wizard_reads_and_matches_a_file_as_the_last_did(user, tmp_path):
    user.show(NETWORK)
    text = "Rain,Soaked,n\nyes,yes,2\nj,no,1\n-99,no,3\n"
    first = Session(user, tmp_path, text, MatchPage)
    type_into(user, first.data.missing, "-99")
    first.press("Next")
    first.pick(first.columns.state, "yes")
    for row, node in ((1, "Wet"), (2, "Case weight")):
        first.columns.columns.selectRow(row)
        first.pick(first.columns.node, node)
    first.press("Next")
    first.wizard.close()
    second = Session(user, tmp_path, text, MatchPage)
    second.press("Use defaults")
    assert second.wizard.page.title == "Result" and second.choice.cases.names == ("Rain", "Wet")
    assert second.choice.cases.codes.tolist() == first.choice.cases.codes.tolist()
    assert second.choice.cases.weights.tolist() == [2, 1, 3]


def test_the_encoding_is_chosen_on_the_page_and_on_the_command_line(user, tmp_path):
    session = Session(user, tmp_path)
    session.path.write_text("город,n\nМосква,1\nОмск,2\n", "cp1251")
    user.answer_file_dialog(session.path)
    session.press("Choose a file…")
    page = session.data
    assert "Western" in page.notices.text() and page.encoding.currentText().startswith("Western")
    session.pick(page.encoding, "Cyrillic (1251)")
    assert texts(page.as_read) == [["Москва", "1"], ["Омск", "2"]] and not page.notices.isVisible()
    assert DataOptions(encoding="windows-1251").read(session.path).columns == ("город", "n")


@pytest.mark.parametrize(("typed", "first"), [("1", "Name"), ("0", "Column 1"), (None, "Column 1")])
def test_either_answer_settles_a_doubtful_header(user, tmp_path, typed, first):
    session = Session(user, tmp_path, "Name,1,2,3\nAnn,5,3,8\nBob,7,2,1\nCy,4,9,6\n")
    box = session.data.header_row
    assert "may be the header or a case" in session.message
    if typed:
        QTest.mouseClick(box.lineEdit(), LEFT)
        user.type(typed + "\n")
    else:
        QTest.mouseClick(box, LEFT, PLAIN, QPoint(box.width() - 6, 6))
    session.settle()
    assert (session.message, session.choice.data.columns[0]) == ("", first)
    assert box.text() == ("1" if typed == "1" else "None") and session.wizard.next_button.isEnabled()
