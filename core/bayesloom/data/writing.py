"""Writing tables of cases, so that they read back the same and a spreadsheet runs nothing in them."""

import codecs
import io
from collections.abc import Callable
from datetime import date, datetime

import numpy as np
import polars as pl

from bayesloom.data.cases import Cases
from bayesloom.data.delimited import FORMULA_START
from bayesloom.data.frames import as_texts
from bayesloom.data.grid import unique_names
from bayesloom.data.reading import DataSource, as_data
from bayesloom.disk import StrPath, as_path, write_atomically
from bayesloom.errors import FileError, listing
from bayesloom.progress import Progress, quiet

DATA_FORMATS = {".csv": "CSV", ".tsv": "Tab-separated text", ".xlsx": "Excel workbook", ".parquet": "Parquet"}

_SHEET_ROWS, _SHEET_COLUMNS, _CELL_CHARACTERS = 1_048_575, 16_384, 32_767
_DAY_ZERO = date(1899, 12, 31)  # on which a sheet's plain times of day fall


def cases_frame(cases: Cases) -> pl.DataFrame:
    """State names, with nulls for missing cells. Weights go in a column NumCases, as in Netica."""
    columns = [
        pl.Series(variable.name, [None, *variable.states], pl.Enum(variable.states)).gather(
            codes + np.int32(1)
        )
        for variable, codes in zip(cases.variables, cases.codes, strict=True)
    ]
    if cases.weights is not None:
        columns.append(pl.Series(unique_names([*cases.names, "NumCases"])[-1], cases.weights))
    return pl.DataFrame(columns)


def data_suffix(path: StrPath) -> str:
    """The format that a path asks for. Call it before long work, to refuse early."""
    suffix = as_path(path).suffix.lower()
    if suffix not in DATA_FORMATS:
        raise FileError(
            f"Data are written as {listing(DATA_FORMATS)}. End the name in one of these.", str(path)
        )
    return suffix


def write_data(table: DataSource | Cases, path: StrPath, progress: Progress = quiet) -> None:
    suffix = data_suffix(path)
    if isinstance(table, Cases):
        table = cases_frame(table)
    frame = table if isinstance(table, pl.DataFrame) else as_data(table, progress).to_frame()
    progress("Writing", None)
    content = io.BytesIO()
    if suffix == ".parquet":
        frame.write_parquet(content)
    elif suffix == ".xlsx":
        _write_workbook(_without_empty_rows(frame), content, str(path), progress)
    else:
        _guarded(_without_empty_rows(frame)).write_csv(content, separator="," if suffix == ".csv" else "\t")
    progress("Writing", 1)
    written = content.getvalue()
    # Without the mark, Excel shows the ≥ of an interval's name as three other characters.
    marked = suffix in (".csv", ".tsv") and not written.isascii()
    write_atomically(path, codecs.BOM_UTF8 + written if marked else written)


def _without_empty_rows(frame: pl.DataFrame) -> pl.DataFrame:
    """A case with every cell missing gets a question mark, since an empty row is no case."""
    if not frame.width or not all(series.has_nulls() for series in frame):
        return frame
    empty = frame.select(pl.all_horizontal(pl.all().is_null())).to_series()
    if not empty.any():
        return frame
    return frame.with_columns(as_texts(frame.to_series()).scatter(empty.arg_true(), "?"))


def _guarded(frame: pl.DataFrame) -> pl.DataFrame:
    def guard(texts: pl.Series) -> pl.Series:
        runs = texts.str.contains(rf"^\s*{FORMULA_START}") & ~texts.str.contains(
            r"^[+-]\d+\.?\d*([eE][+-]?\d+)?$"
        )
        return (
            ("'" + texts.str.strip_chars_start()).zip_with(runs.fill_null(False), texts)
            if runs.any()
            else texts
        )

    def guarded(series: pl.Series) -> pl.Series:
        if isinstance(series.dtype, pl.Enum):
            states = series.dtype.categories
            return series if guard(states).equals(states) else guard(states).gather(series.to_physical())
        return series if series.dtype.is_numeric() else guard(as_texts(series))

    titles = guard(pl.Series(frame.columns, dtype=pl.String))
    return pl.DataFrame(guarded(series).rename(title) for series, title in zip(frame, titles, strict=True))


def _moments(series: pl.Series) -> tuple[dict[str, datetime], str]:
    """The texts that become date cells, and their format. A workbook's own dates are read as such texts."""
    if series.dtype.is_numeric() or series.dtype == pl.Boolean:
        return {}, ""
    texts = as_texts(series).unique()
    moments = texts.str.to_datetime("%F" if series.dtype == pl.Date else "%F %T%.f", strict=False)
    timeless = moments.dt.date() == _DAY_ZERO
    fits = ((moments.dt.date() >= date(1900, 3, 1)) | timeless).fill_null(False)
    moments = moments.filter(fits)
    clock = " hh:mm:ss" if (moments != moments.dt.truncate("1d")).any() else ""
    form = "hh:mm:ss" if timeless.filter(fits).all() else f"yyyy-mm-dd{clock}"
    return dict(zip(texts.filter(fits), moments, strict=True)), form


def _write_workbook(frame: pl.DataFrame, content: io.BytesIO, path: str, progress: Progress) -> None:
    import xlsxwriter

    if frame.height > _SHEET_ROWS or frame.width > _SHEET_COLUMNS:
        raise FileError(f"A sheet holds {_SHEET_ROWS:,} rows of {_SHEET_COLUMNS:,} cells. Write CSV.", path)
    plain = pl.DataFrame(
        series
        if series.dtype.is_numeric() or series.dtype == pl.Boolean
        else as_texts(series).rename(series.name)
        for series in frame
    )
    with xlsxwriter.Workbook(content, {"constant_memory": True}) as workbook:
        sheet = workbook.add_worksheet("Cases")
        sheet.freeze_panes(1, 0)
        bold = workbook.add_format({"bold": True})
        moments, forms = zip(*map(_moments, frame), strict=True) if frame.width else ((), ())
        looks = {form: workbook.add_format({"num_format": form}) for form in dict.fromkeys(forms)}
        for position, name in enumerate(frame.columns):
            sheet.set_column(position, position, min(max(len(name) + 3, len(forms[position]) + 2, 12), 40))
            sheet.write_string(0, position, name, bold)
        write_text: Callable[[int, int, str], int] = sheet.write_string
        for row, cells in enumerate(plain.iter_rows(), 1):
            if row % 500 == 0:
                progress("Writing", row / frame.height)
            for position, cell in enumerate(cells):
                if cell is None or cell != cell:
                    continue
                if isinstance(cell, bool):
                    sheet.write_boolean(row, position, cell)
                elif not isinstance(cell, str) and abs(cell) != np.inf:
                    sheet.write_number(row, position, cell)
                elif cell in moments[position]:
                    sheet.write_datetime(row, position, moments[position][cell], looks[forms[position]])
                elif write_text(row, position, str(cell)):
                    raise FileError(
                        f"Row {row} has more than the {_CELL_CHARACTERS:,} characters of a cell.", path
                    )
