"""polars and pandas frames as data."""

from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from bayesloom.data.column import Column
from bayesloom.data.grid import unique_names
from bayesloom.data.table import Data, InvalidData
from bayesloom.progress import Progress


def as_texts(series: pl.Series) -> pl.Series:
    """Each value as the text that reads back as it."""
    kind = series.dtype
    if _is_opaque(kind):
        return pl.Series(
            [None if value is None else str(value) for value in series.to_list()], dtype=pl.String
        )
    if kind.is_float():
        return series.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    if kind == pl.Duration:
        return as_texts(series.dt.total_microseconds() / 1e6)
    return series.dt.to_string("%T%.f") if kind == pl.Time else series.cast(pl.String)


def from_texts(texts: pl.Series, dtype: pl.DataType | None) -> pl.Series:
    """The inverse of `as_texts`. If `dtype` cannot hold every text, the type changes no spelling."""
    if dtype is not None and (typed := _parsed(texts, dtype)).null_count() == texts.null_count():
        return typed
    distinct = texts.unique().drop_nulls()
    for plain in (pl.Int64(), pl.Float64(), pl.Boolean()):
        if (
            _parsed(distinct, plain)
            .cast(pl.String)
            .str.strip_suffix(".0")
            .equals(distinct.str.strip_suffix(".0"))
        ):
            return _parsed(texts, plain)
    return texts


def _parsed(texts: pl.Series, dtype: pl.DataType) -> pl.Series:
    """Null where a text is no value of the type."""
    if dtype == pl.Boolean:
        return texts.str.to_lowercase().replace_strict({"true": True, "false": False}, default=None)
    if isinstance(dtype, pl.Datetime):
        zone = dtype.time_zone
        form = "%F %T%.f" + "%:z" * bool(zone)
        return texts.str.to_datetime(form, time_unit=dtype.time_unit, time_zone=zone, strict=False)
    if dtype == pl.Date:
        return texts.str.to_date("%F", strict=False)
    if dtype == pl.Time:
        return texts.str.to_time("%T%.f", strict=False)
    if dtype == pl.Duration:
        microseconds = (texts.cast(pl.Float64, strict=False) * 1e6).round().cast(pl.Int64)
        return microseconds.cast(pl.Duration("us")).cast(dtype)
    return texts if _is_opaque(dtype) else texts.cast(dtype, strict=False)


def _is_opaque(dtype: pl.DataType) -> bool:
    return dtype.is_nested() or dtype in (pl.Binary, pl.Object)


def from_polars(frame: pl.DataFrame, progress: Progress) -> Data:
    columns = []
    for position, series in enumerate(frame):
        progress("Reading", position / frame.width)
        declared = series.dtype.categories if isinstance(series.dtype, pl.Enum) else ()
        texts = as_texts(series.rename(""))  # polars takes "^a$" for a pattern
        columns.append(_column(texts, list(declared), series.dtype))
    return _data(frame.columns, columns, frame.height)


def from_pandas(frame: Any, progress: Progress) -> Data:
    """Column by column through numpy, since polars' own conversion needs pyarrow."""
    if any(frame.index.names) or frame.index.dtype.kind == "M":
        frame = frame.reset_index(drop=not set(frame.index.names).isdisjoint(frame.columns))
    columns = []
    for position, (_, series) in enumerate(frame.items()):
        progress("Reading", position / frame.shape[1])
        try:
            codes, distinct = series.factorize()
        except TypeError:  # cells that hold lists or dictionaries
            codes, distinct = series.map(str, na_action="ignore").factorize()
        declared = list(series.cat.categories) if series.dtype.name == "category" else []
        texts = pl.concat([_pandas_texts(distinct), pl.Series([""])])  # code -1 is a missing cell
        listed = _column(texts, list(_pandas_texts(declared)), _pandas_type(distinct))
        columns.append(listed.take(codes).compacted())
    return _data([str(name) for name in frame.columns], columns, len(frame))


def _pandas_texts(values: Any) -> pl.Series:
    array = np.asarray(values) if hasattr(values, "dtype") else np.array(values, object)
    if array.dtype.kind in "iuf":
        return as_texts(pl.Series(array))
    return pl.Series([str(value) for value in values], dtype=pl.String)


def _pandas_type(distinct: Any) -> pl.DataType | None:
    if distinct.dtype.name == "category":
        listed = distinct.categories
        return pl.Enum(listed.tolist()) if listed.inferred_type == "string" else _pandas_type(listed)
    if distinct.dtype.kind in "iuf":
        return pl.Series(np.asarray(distinct[:0])).dtype
    if distinct.dtype.kind == "M":
        return pl.Datetime(time_zone=getattr(distinct.tz, "key", distinct.tz and "UTC"))
    return {"boolean": pl.Boolean(), "string": pl.String(), "date": pl.Date()}.get(distinct.inferred_type)


def _column(texts: pl.Series, declared: list[str], dtype: pl.DataType | None) -> Column:
    column = Column.joined([Column.of(texts)])
    states = tuple(dict.fromkeys(filter(None, map(str.strip, declared))))
    return Column(replace(column.values, declared=states, dtype=dtype), column.codes)


def _data(titles: list[str], columns: list[Column], height: int) -> Data:
    if not columns or not height:
        raise InvalidData("The data have no rows.")
    return Data(
        dict(zip(unique_names(titles), columns, strict=True)), np.arange(1, height + 1, dtype=np.int64)
    )
