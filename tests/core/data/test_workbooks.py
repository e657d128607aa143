"""What only workbooks have: merged cells, and cells that hold dates."""

import datetime as dt
import zipfile

import openpyxl
import polars as pl
import pytest

import bayesloom as bl
from bayesloom.data import merges


def workbook(path, rows, merged=(), corner=(1, 1)):
    book = openpyxl.Workbook()
    book.active.merge_cells("B2:B9")
    sheet = book.create_sheet("R&D")
    for row, cells in enumerate(rows, corner[0]):
        for column, cell in enumerate(cells, corner[1]):
            sheet.cell(row, column, cell)
    for cells in merged:
        sheet.merge_cells(cells)
    book.save(path)
    return path


@pytest.mark.parametrize("piece", [7, 2**20])
def test_a_merged_cell_gives_its_value_to_each_row(tmp_path, monkeypatch, piece):
    monkeypatch.setattr(merges, "_PIECE", piece)
    rows = [("site", "n"), ("north", 1), (None, 2), (None, 3), (None, 4), ("south", 5), (None, None)]
    data = bl.read_data(workbook(tmp_path / "m.xlsx", rows, ["AB4:AB6", "AB8:AB9", "A1:A2"], (3, 28)))
    assert data.to_frame().rows() == [("north", 1), ("north", 2), ("north", 3), (None, 4), ("south", 5)]
    assert "merged" in data.notices[-1] and "site" in data.notices[-1]


def test_merges_make_no_cases_of_titles_units_or_empty_rows(tmp_path):
    rows = [
        ("Survey of soils",),
        (),
        ("soil", "depth"),
        (None, "cm"),
        ("clay", 1),
        (),
        ("sand", 2),
        ("clay", 3),
    ]
    data = bl.read_data(workbook(tmp_path / "m.xlsx", rows, ["A1:B2", "A3:A4", "A5:A6", "B5:B6"]))
    assert data.to_frame().rows() == [("clay", 1), ("sand", 2), ("clay", 3)]
    assert not any("merged" in notice for notice in data.notices)


def test_gaps_in_an_opendocument_sheet_may_be_merges(tmp_path):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'.format
    rows = [
        cell("site") + cell("soil"),
        cell("north") + cell("clay"),
        "<table:covered-table-cell/>" + cell("sand"),
    ]
    with zipfile.ZipFile(path := tmp_path / "m.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        table = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
        archive.writestr("content.xml", f'<table:table table:name="S">{table}</table:table>')
    [notice] = bl.read_data(path).notices
    assert "merged" in notice and ".xlsx" in notice


def test_imputing_a_workbook_keeps_its_dates(tmp_path):
    rows = [
        ("day", "moment", "clock", "typed", "a"),
        (
            dt.datetime(2024, 1, 2),
            dt.datetime(2024, 1, 2, 3, 4, 5, 250_000),
            dt.time(10, 30),
            "2024-01-02",
            "yes",
        ),
        ("pending", dt.datetime(2024, 1, 3), dt.time(0, 5), "2024-13-45 00:00:00", None),
    ]
    network = bl.Network([bl.Node("a", ["yes", "no"], table=[0.2, 0.8])])
    bl.write_data(bl.impute(network, workbook(tmp_path / "in.xlsx", rows)).to_frame(), tmp_path / "out.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert list(sheet.values) == [*rows[:2], (*rows[2][:4], "no")]
    assert [cell.number_format for cell in sheet[2][:3]] == ["yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss", "hh:mm:ss"]


def test_a_frames_dates_are_written_as_dates_where_a_sheet_can_hold_them(tmp_path):
    bl.write_data(pl.DataFrame({"day": [dt.date(2024, 1, 2), dt.date(1850, 1, 2)]}), tmp_path / "out.xlsx")
    cells = list(openpyxl.load_workbook(tmp_path / "out.xlsx").active.values)
    assert cells[1:] == [(dt.datetime(2024, 1, 2),), ("1850-01-02",)]
