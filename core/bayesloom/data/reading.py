"""Reading cases from files and frames. Whatever the caller leaves open is guessed, and the guess is kept."""

import csv
import io
import os
import re
from collections.abc import Iterable
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import Any

import polars as pl

from bayesloom.data.arff import read_arff
from bayesloom.data.column import Column
from bayesloom.data.delimited import guess_separator, separator_named, split_text
from bayesloom.data.frames import from_pandas, from_polars
from bayesloom.data.grid import Grid, find_table, top_rows
from bayesloom.data.numbers import Decimal, evident_decimal
from bayesloom.data.table import DEFAULT_MISSING, Data, InvalidData, Reading
from bayesloom.data.workbook import read_sheet
from bayesloom.disk import as_path, decode_as, decode_text, read_bytes
from bayesloom.errors import FileError, listing
from bayesloom.progress import Progress, quiet

__all__ = ["DATA_SUFFIXES", "DEFAULT_MISSING", "Data", "DataSource", "as_data", "read_data"]

DataSource = Any
"""A `Data`, a path, or a polars or pandas frame."""

_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
DATA_SUFFIXES = (".csv", ".tsv", ".txt", *_WORKBOOKS, ".parquet", ".arff", ".cas", ".dat")

_READ_AS_WESTERN = (
    "The file is not UTF-8 or UTF-16, so it was read as Western text. If letters look wrong, give its "
    "encoding: in the wizard, with --encoding on the command line, or with encoding in read_data."
)
_COMMENTS = {
    "netica": re.compile(r'("[^"\n]*")|//.*|/\*(?s:.*?)(?:\*/|\Z)'),
    "hugin": re.compile(r'("[^"\n]*")|(?<![^\s,])%.*'),
}
_UNCERTAIN = re.compile(
    r'"[^"\n]*"|(?<![^\s,])(~?[{\[][^}\]\n]{0,80}[}\]]?|[<>]=? ?[-#.\w]+|[-.\deE]{1,40}\+-[-.\deE]+)'
)


def read_data(
    path: DataSource,
    *,
    sheet: str | int | None = None,
    separator: str | None = None,
    header_row: int | None = None,
    decimal: Decimal | None = None,
    missing: Iterable[str] | None = None,
    weight: str | None = None,
    day_first: bool | None = None,
    encoding: str | None = None,
    progress: Progress = quiet,
) -> Data:
    """Read a table of cases. `data.reading` tells what was guessed, and `data.notices` what was skipped.

    `sheet` is a name or a number from 1. `header_row` counts from 1, and 0 says that there is none. `missing`
    replaces the default markers; a blank is always missing. `weight` names a column of case weights.
    `encoding` is Python's name for that of a text file, such as "windows-1251".
    In place of a path, a frame can be given its weights, markers, decimal mark and date order.
    """
    if decimal not in (None, ".", ","):
        raise InvalidData(f"The decimal mark is a point or a comma, not {decimal!r}.")
    if header_row is not None and not (isinstance(header_row, Integral) and header_row >= 0):
        raise InvalidData(f"The header row counts from 1, with 0 for none, so it cannot be {header_row!r}.")
    if isinstance(path, str | os.PathLike):
        try:
            data = _read(
                as_path(path),
                None if sheet is None else str(sheet),
                separator,
                header_row,
                encoding,
                progress,
            )
        except FileError as error:
            raise FileError(error.cause, str(path), error.line) from None
        data = _with_decimal(replace(data, reading=replace(data.reading, path=str(path))), decimal)
    elif (sheet, separator, header_row, encoding) != (None, None, None, None):
        raise InvalidData("Only a file has a sheet, a separator, a header row or an encoding.")
    else:
        data = as_data(path, progress)
        data = _with_decimal(data, decimal) if decimal else data
    if day_first is not None:
        data = replace(data, day_first=day_first)
    if missing is not None:
        several = isinstance(missing, Iterable) and not isinstance(missing, str)
        data = replace(data, missing=tuple(map(str, missing if several else [missing])))
    return data if weight is None else data.with_weight(weight)


def as_data(source: DataSource, progress: Progress = quiet) -> Data:
    if isinstance(source, Data):
        return source
    if isinstance(source, str | os.PathLike):
        return read_data(source, progress=progress)
    if isinstance(source, pl.DataFrame | pl.LazyFrame):
        return _with_netica_weights(from_polars(source.lazy().collect(), progress))
    if hasattr(source, "iloc") and hasattr(source, "columns"):
        return _with_netica_weights(from_pandas(source, progress))
    raise InvalidData(f"Data must be a path, or a polars or pandas frame, not a {type(source).__name__}.")


def _read(
    path: Path,
    sheet: str | None,
    separator: str | None,
    header_row: int | None,
    encoding: str | None,
    progress: Progress,
) -> Data:
    progress("Reading", None)
    content, suffix = read_bytes(path), path.suffix.lower()
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        grid, sheets, name = read_sheet(content, sheet, progress)
        data = _from_grid(grid, header_row, Reading(format="workbook", sheets=sheets, sheet=name))
        if sheet is None and len(sheets) > 1:
            told = f"Read the sheet {name!r}. The workbook has the sheets {listing(sheets)}."
            return replace(data, notices=(told, *data.notices))
        return data
    if sheet is not None:
        raise FileError(f"It is no workbook, so it has no sheet {sheet!r}.")
    if suffix == ".parquet" or content.startswith(b"PAR1\x15"):
        return _read_parquet(content, progress)
    text, used, assumed = decode_text(content) if encoding is None else decode_as(content, encoding)
    del content
    data = _read_text(text, suffix, separator, header_row, progress)
    notices = (*[_READ_AS_WESTERN] * assumed, *data.notices)
    return replace(data, reading=replace(data.reading, encoding=used), notices=notices)


def _read_text(
    text: str, suffix: str, separator: str | None, header_row: int | None, progress: Progress
) -> Data:
    if suffix == ".arff":
        return read_arff(text, progress)
    form = (
        "netica" if suffix == ".cas" or "~->[CASE" in text[:200] else "hugin" if suffix == ".dat" else "text"
    )
    if form == "netica" and re.match(r"\s*\d+\s*(%.*)?\n", text):
        raise FileError("It starts with a count, as CaMML's case files do. Only Netica's .cas can be read.")
    if form in _COMMENTS:
        text = _COMMENTS[form].sub(lambda found: found[1] or "\n" * found[0].count("\n"), text)
    if form == "netica":
        _refuse_uncertain_findings(text)
    chosen = (
        guess_separator(text, suffix not in (".csv", ".tsv"))
        if separator is None
        else separator_named(separator)
    )
    if separator is None and form == "netica" and chosen == "\t" and '"' not in text:
        chosen = " "  # Netica lines its columns up with any mix of tabs and spaces
    if separator is None and form == "hugin":
        text, chosen = _with_one_separator(text, chosen)
    data = _from_grid(split_text(text, chosen, progress), header_row, Reading(format=form, separator=chosen))
    if form == "hugin":
        data = data.with_missing(["<EMPTY>"])
        return data.with_weight(data.columns[0]) if data.columns[0] in ("#", "##") else data
    return data


def _refuse_uncertain_findings(text: str) -> None:
    if not any(mark in text for mark in ("{", "[", "<", ">", "+-")):
        return
    if found := next((found for found in _UNCERTAIN.finditer(text) if found[1]), None):
        raise FileError(
            f"{found[1]!r} is one of Netica's uncertain findings, which cannot be read. "
            "Put a single value in its place, or * for missing.",
            line=text.count("\n", 0, found.start()) + 1,
        )


def _with_one_separator(text: str, separator: str) -> tuple[str, str]:
    """HUGIN's grammar lets commas be left out, so a header may have spaces where the cases have commas."""
    header = re.search(r"\S.*", text)
    if not header or not re.fullmatch(r"(#[\s,]*)?[A-Za-z_][\w.]*([\s,]+[A-Za-z_][\w.]*)*\s*", header[0]):
        return text, separator
    names = re.findall(r"#|[\w.]+", header[0])
    first_case = text[header.end() : header.end() + 2**18].lstrip("\n").partition("\n")[0]
    if (
        len(names) != len(next(csv.reader([first_case[:100_000]], delimiter=separator), ()))
        and separator != " "
    ):
        if len(names) != len(re.findall(r'"[^"]*"|\S+', first_case)) or "," in first_case:
            return text, separator
        separator = " "
    return text[: header.start()] + separator.join(names) + text[header.end() :], separator


def _read_parquet(content: bytes, progress: Progress) -> Data:
    try:
        frame = pl.read_parquet(io.BytesIO(content))
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise FileError(f"It is no Parquet file that can be read ({str(error).splitlines()[0]}).") from None
    return _with_netica_weights(replace(from_polars(frame, progress), reading=Reading(format="parquet")))


def _from_grid(grid: Grid, header_row: int | None, reading: Reading) -> Data:
    found = find_table(grid, header_row)
    reading = replace(reading, header_row=found.header_row, top=top_rows(grid))
    return _with_netica_weights(Data(found.content, found.rows, reading, notices=found.notices))


def _with_netica_weights(data: Data) -> Data:
    return data.with_weight(data.find("NumCases"))


def _with_decimal(data: Data, given: Decimal | None) -> Data:
    """Each column takes the mark that its own numbers show, or else the one that the file's others do."""
    separator = data.reading.separator
    if given is None and data.reading.header_row is None:
        return data
    shown = {name: given or evident_decimal(column.texts) for name, column in data.content.items()}
    marks = [mark for mark in shown.values() if mark]
    usual: Decimal = "," if separator == ";" else "."
    if not marks:
        data = _without_doubt(data)
    elif given or separator:  # a workbook's own numbers always come with a point
        usual = max(marks, key=marks.count)
    content = {
        name: Column(replace(column.values, decimal=shown[name] or usual), column.codes)
        for name, column in data.content.items()
    }
    return replace(data, content=content, reading=replace(data.reading, decimal=usual))


def _without_doubt(data: Data) -> Data:
    """Where no number shows the decimal mark, 1,234 is refused unless the separator settles it."""
    doubtful = rf"^-?[1-9]\d{{0,2}}[{'.,' if data.reading.separator == ';' else ','}]\d{{3}}$"
    for name, column in data.content.items():
        if not (place := data.first_of(name, column.texts.str.contains(doubtful).to_numpy())):
            continue
        if data.reading.separator != ",":
            raise FileError(
                f"{place} may have a decimal mark or a thousands mark. Say which is the decimal mark: "
                "in the wizard, with --decimal on the command line, or with decimal in read_data.",
                data.reading.path,
            )
        data = replace(data, notices=(*data.notices, f"In column {name!r}, commas mark thousands."))
    return data
