import csv
import datetime as dt
import io

import numpy as np
import openpyxl
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bayesloom.data import delimited
from bayesloom.data.numbers import parse_numbers
from bayesloom.data.reading import as_data, read_data
from bayesloom.errors import BayesloomError, Cancelled, FileError
from bayesloom.progress import quiet

CLEAN = "city,cost,risk\nZürich,1.5,low\nNew York,1200.25,high\nBern,,low\nBern,-3,≥ 5\n"
ROWS = [("Zürich", 1.5, "low"), ("New York", 1200.25, "high"), ("Bern", None, "low"), ("Bern", -3, "≥ 5")]

SAVED_OTHERWISE = {
    "clean": CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.strip(),
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "thousands": CLEAN.replace("1200.25", '"1,200.25"'),
    "continental thousands": CLEAN.replace(",", ";").replace("1.5", "1,5").replace("1200.25", "1.200,25"),
    "bars": CLEAN.replace(",", "|"),
    "padding": CLEAN.replace(",", " , "),
    "space before a quote": CLEAN.replace(",high", ', "high"'),
    "title": "Survey of 2024, second wave\n\n" + CLEAN,
    "padded title": "Survey,,\n,,\n" + CLEAN,
    "preamble": "Exported by,Ann\n" + CLEAN,
    "declared separator": "sep=;\n" + CLEAN.replace(",", ";"),
    "empty rows": CLEAN.replace("\n", "\n\n") + ",,\n",
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "empty first column": "".join(f",{line}\n" for line in CLEAN.splitlines()),
    "total": CLEAN + "Total,1198.75,\n",
    "footnote": CLEAN + "\nSource: our survey\n",
    "joined files": CLEAN.replace("Bern,,", "city,cost,risk\nBern,,"),
    "markers": CLEAN.replace(",,", ",NaN,"),
    "error cell": CLEAN.replace(",,", ",#DIV/0!,"),
    "trailing minus": CLEAN.replace("-3", "3.0-"),
    "accounting": CLEAN.replace("-3", "($3.00)"),
}


@pytest.mark.parametrize("how", SAVED_OTHERWISE)
def test_a_file_reads_the_same_however_it_was_saved(saved, how):
    data = read_data(saved(SAVED_OTHERWISE[how]))
    assert data.columns == ("city", "cost", "risk")
    assert data.to_frame().rows() == ROWS


def test_text_in_the_windows_code_page(saved):
    assert read_data(saved("a,b\nZürich,€\n".encode("cp1252"))).to_frame().rows() == [("Zürich", "€")]


def test_rows_keep_their_numbers_and_every_skipped_row_is_told(saved):
    data = read_data(saved('Title\n\na,b\n"x\ny",1\n\nz,2\nTotal,3\n'))
    assert (data.reading.header_row, data.rows.tolist()) == (3, [4, 6])
    assert [notice[-6:] for notice in data.notices] == ["row 1.", "row 7.", "row 5."]
    assert data.take([1, 1, 0]).rows.tolist() == [6, 6, 4]


def test_every_guess_can_be_corrected(saved):
    path = saved("1;2,3\n4;NA,6\n7;-99,9\n")
    data = read_data(path, separator="semicolon", header_row=1, decimal=",", missing=["NA,6"])
    assert data.to_frame().to_dict(as_series=False) == {"1": [4, 7], "2,3": [None, -99.9]}
    assert read_data(path, separator=",", header_row=0).columns == ("Column 1", "Column 2")


@pytest.mark.parametrize(
    ("text", "columns", "rows"),
    [
        ("1,2\n3,4\n", ("Column 1", "Column 2"), 2),
        ("yes,low\nno,low\nyes,high\n", ("Column 1", "Column 2"), 3),
        ("Smoker,Cancer\nsmoker,cancer\nnone,none\nsmoker,none\n", ("Smoker", "Cancer"), 3),
        ("a,,c\n1,2,3\n4,5,6\n", ("a", "Column 2", "c"), 2),
        (",a\n0,x\n1,y\n", ("Column 1", "a"), 2),
        ('"a","b"\n"1",5,"x"\n"2",6,"y"\n', ("Column 1", "a", "b"), 2),
        ("a,a\nx,y\n", ("a", "a (2)"), 1),
        ("Town\nNew York\nSan Diego\n", ("Town",), 2),
        ("x\na\nb; c\n", ("x",), 2),
        ("x\n1,5\n2,25\n", ("x",), 2),
        ('size,n\n5" disk,1\n3" disk,2\n', ("size", "n"), 2),
    ],
)
def test_the_header_is_found(saved, text, columns, rows):
    data = read_data(saved(text))
    assert (data.columns, len(data)) == (columns, rows)


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("", "a.csv", "holds no data"),
        ("a,b\n", "a.csv", "no rows of data"),
        ("a,b\n1,2\n1,2,3\n4,5\n", "a.csv", "Row 3 has 3 cells"),
        ('a,b\n1,2\n"x,2\n4,5\n', "a.csv", "Row 3 has a quote that is never closed"),
        ("a\tb\nx\t1,234\n", "a.tsv", "row 2: '1,234' may have a decimal mark"),
        (bytes(range(256)), "a.csv", "not text"),
        (b"PK\x03\x04 cut short", "a.xlsx", "no workbook"),
        (b"PAR1 cut short", "a.parquet", "no Parquet"),
        ("a," * 30_000, "a.csv", "the limit is 20,000"),
        ("@attribute a {x,y}\n@attribute b real\n@data\nx\n", "a.arff", "line 4: The row has 1 values"),
    ],
    ids=range(10),
)
def test_refusals_name_the_file_and_the_cause(saved, content, name, message):
    with pytest.raises(FileError, match=f"{name}.*{message}"):
        read_data(saved(content, name))


def test_short_rows_are_kept_and_told(saved):
    data = read_data(saved("a,b,c\n1,2,3\n4,5\n6,7,8\n"))
    assert data.to_frame()["c"].to_list() == [3, None, 8]
    assert "Too few cells in row 3" in data.notices[0]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(st.lists(st.text('ab,;"\né', max_size=4), min_size=3, max_size=3), min_size=1, max_size=12),
    st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
    st.integers(1, 80),
)
def test_any_cells_split_back_wherever_the_text_is_cut(rows, quoting, piece):
    text = io.StringIO()
    csv.writer(text, quoting=quoting, lineterminator="\n").writerows(rows)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(delimited, "_PIECE", piece)
        grid = delimited.split_text(text.getvalue(), ",", quiet)
    assert [column.cells(0, 99) for column in grid.columns] == [
        [cell.strip() for cell in cells] for cells in zip(*rows, strict=True)
    ]


def test_numbers_as_people_write_them():
    texts = [
        "1,234.5",
        "1 234",
        "12%",
        "−5",
        "1e-9",
        "12,34,567",
        "1,5",
        "1_5",
        "1-5",
        "inf",
        "1.2.3",
        "",
        "$",
    ]
    expected = [1234.5, 1234, 12, -5, 1e-9, 1234567, 1.5, *[np.nan] * 6]
    np.testing.assert_array_equal(parse_numbers(pl.Series(texts), "."), expected)


def test_a_workbook_gives_its_table_sheet_with_exact_numbers(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["About this survey"])
    sheet = book.create_sheet("Cases")
    for row in ([], [None, "Title"], [None, "x", "when", "ok"]):
        sheet.append(row)
    sheet.append([None, 1.23456789e-12, dt.datetime(2024, 2, 1, 13, 30), True])
    sheet.append([None, "#N/A", dt.date(2024, 3, 1), False])
    sheet.append([None, 7, None, True])
    book.save(path := tmp_path / "book.xlsx")
    data = read_data(path)
    assert (data.reading.sheet, data.reading.sheets, data.rows.tolist()) == (
        "Cases",
        ("Sheet", "Cases"),
        [4, 5, 6],
    )
    assert data.to_frame().rows() == [
        (1.23456789e-12, "2024-02-01 13:30:00", "true"),
        (None, "2024-03-01 00:00:00", "false"),
        (7, None, "true"),
    ]
    assert read_data(path, sheet=2).columns == read_data(path, sheet="cases").columns == data.columns
    with pytest.raises(FileError, match=r"no sheet 'x'\. Its sheets are Sheet, Cases"):
        read_data(path, sheet="x")


def test_arff_with_quotes_sparse_rows_and_weights(saved):
    text = (
        "% note\n@RELATION r\n@attribute 'the sky' {sun, 'it\\'s, wet', NA}\n@attribute t numeric\n@data\n"
        "'it\\'s, wet', 3 % note\n?, 4, {2.5}\n{1 7}\nNA,?\n"
    )
    data = read_data(saved(text, "a.arff"))
    assert data.to_frame().select("the sky", "t").rows() == [
        ("it's, wet", 3),
        (None, 4),
        ("sun", 7),
        ("NA", None),
    ]
    assert (data.weights().tolist(), data.rows.tolist()) == ([1, 2.5, 1, 1], [6, 7, 8, 9])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.cas", "// ~->[CASE-1]->~\n/* two\nlines */\nNumCases  A\t\tB\n2  yes\t * // note\n3 no   5\n"),
        ("a.dat", '% note\n#,A,B\n2,"yes",N/A\n3,"no",5\n'),
        ("a.dat", '# A B\n2 "yes" <EMPTY>\n3 "no" 5\n'),
    ],
)
def test_netica_and_hugin_case_files(saved, name, text):
    data = read_data(saved(text, name))
    assert data.to_frame().select("A", "B").rows() == [("yes", None), ("no", 5)]
    assert data.weights().tolist() == [2, 3]


def test_frames_keep_every_row():
    data = as_data(pl.DataFrame({"a": [1.0, float("nan"), None], "b": ["x", None, "None"]}).lazy())
    assert data.to_frame().rows() == [(1, "x"), (None, None), (None, "None")]
    with pytest.raises(BayesloomError, match="not a list"):
        as_data([1])


def test_pandas_frames():
    pd = pytest.importorskip("pandas")
    frame = pd.DataFrame(
        {
            "n": pd.array([1, None, 3], "Int64"),
            "x": [0.1, np.nan, 2.0],
            "c": pd.Categorical(["lo", None, "lo"], ["lo", "hi"]),
            5: ["a", None, 1],
            "t": pd.to_datetime(["2024-01-01 10:00", None, "2024-07-01 10:00"]).tz_localize("Europe/Paris"),
        },
        index=[7, 7, 9],
    )
    data = as_data(frame)
    assert data.to_frame().rows() == [
        (1, 0.1, "lo", "a", "2024-01-01 10:00:00+01:00"),
        (None,) * 5,
        (3, 2, "lo", "1", "2024-07-01 10:00:00+02:00"),
    ]
    assert data.column("c").values.declared == ("lo", "hi")


def test_reading_can_be_cancelled(saved):
    def stop(stage, done):
        if done is not None:
            raise Cancelled("Stopped.")

    with pytest.raises(Cancelled):
        read_data(saved(CLEAN), progress=stop)


@pytest.mark.parametrize(("encoding", "word"), [("windows-1251", "Москва"), ("Shift-JIS", "東京")])
def test_another_encoding_can_be_given_and_the_western_guess_is_told(saved, encoding, word):
    path = saved(f"city,n\n{word},1\n{word},2\n".encode(encoding))
    [notice] = read_data(path).notices
    assert "Western" in notice and "--encoding" in notice
    data = read_data(path, encoding=encoding)
    assert (data.to_frame()["city"][0], data.notices, data.reading.encoding) == (word, (), encoding)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_needs_no_notice(saved, encoding):
    path = saved(CLEAN.encode(encoding))
    for data in (read_data(path), read_data(path, encoding=encoding.removesuffix("-sig"))):
        assert (data.columns[0], data.to_frame().rows(), data.notices) == ("city", ROWS, ())


@pytest.mark.parametrize(
    ("encoding", "message"),
    [("utf-8", "line 2: It is not text in utf-8"), ("klingon", "no encoding"), ("hex", "no encoding")],
)
def test_a_wrong_encoding_is_refused(saved, encoding, message):
    with pytest.raises(FileError, match=message):
        read_data(saved("a,b\nZürich,1\n".encode("cp1252")), encoding=encoding)
