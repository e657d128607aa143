"""A sheet of an Excel or OpenDocument workbook, as a grid of cells."""

import io
import zipfile

import fastexcel
import polars as pl

from bayesloom.data.column import Column, folded
from bayesloom.data.frames import as_texts
from bayesloom.data.grid import Grid
from bayesloom.data.merges import Merge, merges_in
from bayesloom.errors import FileError, listing
from bayesloom.progress import Progress

_MAX_UNPACKED_BYTES = 2 * 2**30


def read_sheet(content: bytes, sheet: str | None, progress: Progress) -> tuple[Grid, tuple[str, ...], str]:
    """The grid, every sheet's name, and the name of the one read: by default the first that holds a table."""
    try:
        _check_unpacked_size(content)
        book = fastexcel.read_excel(content)
        names = tuple(book.sheet_names)
        name = _first_table(book, progress) if sheet is None else _sheet_named(sheet, names)
        progress("Reading", 0.3)
        loaded = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
        texts, merges = loaded.to_polars(), _merges(content, loaded)
        progress("Reading", 0.6)
        numbers = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="float").to_polars()
    except (fastexcel.FastExcelError, zipfile.BadZipFile) as error:
        cause = str(error).partition("\n")[0]
        raise FileError(f"It is no workbook that can be read, or it has a password ({cause}).") from None
    columns = [Column.joined([Column.of(_exact(*pair))]) for pair in zip(texts, numbers, strict=True)]
    return Grid(columns, merges=merges), names, name


def _merges(content: bytes, sheet: fastexcel.ExcelSheet) -> list[Merge] | None:
    """By the grid's columns, which start at the first that is used."""
    if not content.startswith(b"PK"):
        return None
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if (merges := merges_in(archive, sheet.name)) is None:
            return None
    places = {column.absolute_index: place for place, column in enumerate(sheet.selected_columns)}
    return [merge._replace(column=places[merge.column]) for merge in merges if merge.column in places]


def _check_unpacked_size(content: bytes) -> None:
    if content.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > _MAX_UNPACKED_BYTES:
                raise FileError(f"It unpacks to more than the limit of {_MAX_UNPACKED_BYTES >> 30} GiB.")


def _exact(texts: pl.Series, numbers: pl.Series) -> pl.Series:
    """Asked for text, the reader rounds numbers to nine decimals."""
    shown = texts.cast(pl.Float64, strict=False)
    return as_texts(numbers).zip_with((shown != numbers).fill_null(False), texts)


def _sheet_named(sheet: str, names: tuple[str, ...]) -> str:
    near = [name for name in names if folded(name) == folded(sheet)]
    if near:
        return near[0]
    if sheet in map(str, range(1, len(names) + 1)):
        return names[int(sheet) - 1]
    raise FileError(f"It has no sheet {sheet!r}. Its sheets are {listing(names)}.")


def _first_table(book: fastexcel.ExcelReader, progress: Progress) -> str:
    if len(book.sheet_names) == 1:
        return book.sheet_names[0]
    merits = {}
    for name in book.sheet_names:
        progress("Looking for the table", None)
        sheet = book.load_sheet(name, header_row=None, dtypes="string")
        if sheet.visible == "visible" and sheet.width > 1 and sheet.height > 10:
            return name
        merits[name] = (sheet.visible == "visible", sheet.width > 1 and sheet.height > 2, sheet.height > 1)
    return max(merits, key=merits.__getitem__)
