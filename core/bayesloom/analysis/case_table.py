"""What results with a line for each case share."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, overload

import polars as pl

from bayesloom.data.cases import Cases
from bayesloom.data.frames import from_texts
from bayesloom.data.matching import GivenMapping, Match, match
from bayesloom.data.reading import Data, DataSource, as_data
from bayesloom.data.writing import cases_frame
from bayesloom.model.network import Network
from bayesloom.progress import Progress
from bayesloom.report.value import Cell


def matched(network: Network, data: DataSource | Cases, mapping: GivenMapping, progress: Progress) -> Match:
    if isinstance(data, Cases):
        data = replace(as_data(cases_frame(data)), rows=data.rows, missing=())
    return match(network, data, mapping, progress=progress)


def as_given(data: Data, texts: pl.DataFrame) -> pl.DataFrame:
    """The data's columns, from their texts back to the types that they came in with."""
    return pl.DataFrame(
        from_texts(texts[name].rename(""), column.values.dtype).rename(name)  # "^a$" would be a pattern
        for name, column in data.content.items()
    )


class FrameRows(Sequence[tuple[Cell, ...]]):
    """A frame as the rows of a report's table, made only as they are read. A null has nothing to say."""

    def __init__(self, frame: pl.DataFrame) -> None:
        self._frame = frame

    def __len__(self) -> int:
        return self._frame.height

    @overload
    def __getitem__(self, at: int) -> tuple[Cell, ...]: ...
    @overload
    def __getitem__(self, at: slice) -> "FrameRows": ...
    def __getitem__(self, at: int | slice) -> Any:
        return FrameRows(self._frame[at]) if isinstance(at, slice) else _cells(self._frame.row(at))

    def __iter__(self) -> Any:
        return map(_cells, self._frame.iter_rows())


def _cells(values: tuple[Cell, ...]) -> tuple[Cell, ...]:
    return tuple("" if value is None else value for value in values)
