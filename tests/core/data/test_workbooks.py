"""What only workbooks have: merged cells, and cells that hold dates."""

import zipfile

import openpyxl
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
