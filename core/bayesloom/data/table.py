"""A table of cases as it was read, before anything is matched or discretised."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray

from bayesloom.data.column import Column, Values, folded
from bayesloom.data.dates import PART_STATES, DatePart, Stamps
from bayesloom.data.numbers import Decimal
from bayesloom.errors import BayesloomError, UnknownName, listing, suggestion
from bayesloom.model.values import Flags, Floats

DEFAULT_MISSING = ("?", "*", "NA", "nan", "N/A", "#N/A", "NULL")

MAX_WEIGHT = 1e100

_NO_NUMBER = ("-", "--", "–", "—", ".")


class InvalidData(BayesloomError):
    """A column or a cell cannot be used as asked."""


@dataclass(frozen=True)
class Reading:
    """How a source was read: each entry is what the caller gave, or else the guess.

    `header_row` counts from 1, and is 0 where there is none. `top` holds the first rows as they stand.
    """

    path: str = ""
    format: str = "frame"
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    separator: str | None = None
    header_row: int | None = None
    decimal: Decimal = "."
    top: tuple[tuple[str, ...], ...] = ()
    encoding: str | None = None


@dataclass(frozen=True, eq=False, repr=False)
class Data:
    """Named columns of text. `rows` numbers each row as a spreadsheet would show it, a frame's from 1.

    `missing` lists the markers that mean missing besides the blank, and `weight` names the column of case
    weights. `day_first` settles dates such as 01/02/2024.
    """

    content: Mapping[str, Column]
    rows: NDArray[np.int64]
    reading: Reading = field(default_factory=Reading)
    missing: tuple[str, ...] = DEFAULT_MISSING
    weight: str | None = None
    day_first: bool | None = None
    notices: tuple[str, ...] = ()
    _stamps: dict[tuple[Values, bool | None], Stamps] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.rows)

    def __repr__(self) -> str:
        return f"<Data: {len(self):,} rows of {listing(self.columns)}>"

    def _repr_html_(self) -> str:
        return self.to_frame()._repr_html_()

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(self.content)

    def take(self, indices: ArrayLike) -> "Data":
        """The rows at these positions, which may repeat."""
        chosen = np.asarray(indices)
        chosen = np.flatnonzero(chosen) if chosen.dtype == bool else chosen.astype(np.intp)
        content = {name: column.take(chosen) for name, column in self.content.items()}
        return replace(self, content=content, rows=self.rows[chosen])

    def select(self, columns: Iterable[str]) -> "Data":
        """Only these columns, and the weights."""
        names = [*map(self.named, columns), *filter(None, [self.weight])]
        return replace(self, content={name: self.content[name] for name in names})

    def with_missing(self, markers: Iterable[str]) -> "Data":
        """With these markers of a missing cell as well."""
        return replace(self, missing=tuple(dict.fromkeys([*self.missing, *markers])))

    def with_weight(self, column: str | None) -> "Data":
        return replace(self, weight=None if column is None else self.named(column))

    def to_frame(self, typed: bool = True) -> pl.DataFrame:
        """A polars frame with nulls for missing cells, or, if not `typed`, each cell's text as it stands."""
        return pl.DataFrame(
            (self._typed(name) if typed else column.texts.replace("", None)).gather(column.codes).rename(name)
            for name, column in self.content.items()
        )

    def _typed(self, name: str) -> pl.Series:
        column = self.content[name]
        present = ~self.absent(name, numeric=True)
        numbers = np.where(present, column.values.numbers, np.nan)
        if not present.any() or np.isnan(numbers[present]).any() or column.values.are_codes:
            return column.texts.clone().scatter(np.flatnonzero(self.absent(name)), None)
        whole = (numbers[present] % 1 == 0).all() and np.abs(numbers[present]).max() < 2**53
        return pl.Series(numbers, nan_to_null=True).cast(pl.Int64 if whole else pl.Float64)

    def find(self, name: str) -> str | None:
        """A column's own name, given one that may differ in letter case and spaces."""
        if isinstance(name, str) and name in self.content:
            return name
        near = [column for column in self.content if folded(column) == folded(str(name))]
        return near[0] if len(near) == 1 else None

    def named(self, name: str) -> str:
        if (found := self.find(name)) is None:
            hint = suggestion(name, self.content) or f" The columns are {listing(self.content)}."
            raise UnknownName(f"The data have no column {name!r}.{hint}")
        return found

    def column(self, name: str) -> Column:
        return self.content[self.named(name)]

    def absent(self, name: str, numeric: bool = False) -> Flags:
        """Which of a column's texts mean missing. Where numbers are wanted, a lone dash or dot does too."""
        return self.column(name).values.among([*self.missing, *_NO_NUMBER * numeric])

    def first_of(self, name: str, texts: Flags) -> str | None:
        """Where the first of the flagged texts stands, as the start of a message."""
        column = self.column(name)
        if not column.counts[texts].any():
            return None
        position = int(column.spread(texts).argmax())
        return f"Column {name!r}, row {self.rows[position]}: {column.cells(position, position + 1)[0][:80]!r}"

    def numbers(self, name: str) -> Floats:
        """A number for each row, NaN where the cell is missing. Any other text is refused."""
        column, absent = self.column(name), self.absent(name, numeric=True)
        if place := self.first_of(name, np.isnan(column.values.numbers) & ~absent):
            raise InvalidData(
                f"{place} is no number. Correct it, or add it to the missing markers (--missing on the "
                "command line). If the whole row holds units or notes, delete it."
            )
        return column.spread(np.where(absent, np.nan, column.values.numbers))

    def weights(self) -> Floats | None:
        """Each row's weight, or None if all are 1."""
        if self.weight is None:
            return None
        column = self.column(self.weight)
        if place := self.first_of(self.weight, ~(column.values.numbers >= 0)):
            raise InvalidData(f"{place} is no case weight, which must be a number that is not negative.")
        if place := self.first_of(self.weight, column.values.numbers > MAX_WEIGHT):
            raise InvalidData(f"{place} is past the limit of {MAX_WEIGHT:g} for a case weight.")
        weights = column.spread(column.values.numbers)
        return None if (weights == 1).all() else weights

    def stamps(self, name: str) -> Stamps:
        """A column's texts as dates. Parsing is slow, so the rows taken from one table share it."""
        key = (self.column(name).values, self.day_first)
        if key not in self._stamps:
            self._stamps[key] = Stamps(key[0].texts, self.day_first)
        return self._stamps[key]

    def holds_dates(self, name: str) -> bool:
        """Whether most texts are dates, or all are numbers that can stand for dates."""
        column, present = self.column(name), ~self.absent(name, numeric=True)
        valid = self.stamps(name).valid[present]
        numeric = np.isfinite(column.values.numbers[present]).all()
        return bool(valid.any() and (valid.all() if numeric else valid.mean() > 0.5))

    def date_part(self, wanted: DatePart) -> Column:
        """The months, hours or the like of a date column, by their state names."""
        column, stamps = self.column(wanted.column), self.stamps(wanted.column)
        if place := self.first_of(wanted.column, ~stamps.valid & ~self.absent(wanted.column, numeric=True)):
            raise InvalidData(f"{place} is no date. Correct it, or add it to the missing markers.")
        if stamps.doubtful is not None and wanted.part in ("month", "weekday"):
            raise InvalidData(
                f"Column {wanted.column!r} has dates such as {column.texts[stamps.doubtful]!r}, in which the "
                "day or the month may come first. Say which: the date order in the wizard, --day-first or "
                "--month-first on the command line, day_first in read_data."
            )
        named = column.respelled(stamps.part(wanted))
        return Column(Values(named.texts, declared=PART_STATES.get(wanted.part, ())), named.codes)

    def with_parts(self, parts: Iterable[DatePart]) -> "Data":
        """With a column for each of these parts of date columns."""
        return replace(self, content={**self.content, **{part.name: self.date_part(part) for part in parts}})
