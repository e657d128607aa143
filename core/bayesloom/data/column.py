"""A column as its distinct texts and, for each row, which of them stands there.

Parsing, matching and discretising work on the distinct texts alone, so they cost little however many rows
there are. Whether a text means "missing" is not settled here, since that depends on the node that takes it.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from bayesloom.data.numbers import Decimal, parse_numbers
from bayesloom.data.numerals import FEW_NUMBERS, clashing_codes, numbers_among
from bayesloom.model.values import Flags, Floats, read_only

Positions = NDArray[np.integer[Any]]
_Entry = TypeVar("_Entry", bound=np.generic)

_FEW = 1000
_SHEET_ERRORS = ("#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!")


def folded(text: str) -> str:
    """What is left of a text when letter case and stray spaces do not count."""
    return " ".join(text.casefold().split())


@dataclass(frozen=True, eq=False)
class Values:
    """Distinct texts, the blank among them. `declared` lists the states that the source itself gives.

    `dtype` is the type that the column had in a frame.
    """

    texts: pl.Series
    decimal: Decimal = "."
    declared: tuple[str, ...] = ()
    dtype: pl.DataType | None = None

    @cached_property
    def numbers(self) -> Floats:
        return parse_numbers(self.texts, self.decimal)

    @cached_property
    def words(self) -> dict[int, str]:
        """The texts that are no numbers, by position. For a few texts, Python is far quicker than polars."""
        rest = np.flatnonzero(np.isnan(self.numbers))
        texts = self.texts if len(rest) == len(self.texts) else self.texts.gather(rest)
        return dict(zip(rest.tolist(), texts.to_list(), strict=True))

    @cached_property
    def are_codes(self) -> bool:
        """Whether there are few numbers, and as numbers some codes would merge."""
        numbers = self.numbers[np.isfinite(self.numbers)]
        if not 0 < len(np.unique(numbers)) < min(len(numbers), FEW_NUMBERS + 1):
            return False
        return clashing_codes(numbers_among(self.texts.to_list(), self.decimal)) is not None

    @cached_property
    def _flagged(self) -> dict[tuple[str, ...], Flags]:
        return {}

    def among(self, markers: Iterable[str]) -> Flags:
        """Which texts are blank, a spreadsheet's error, or a marker in any case or spelling of a number."""
        given = tuple(marker.strip() for marker in markers)
        if given not in self._flagged:
            spared = {*self.declared, *["Na"] * ("Na" not in given)}  # sodium
            marks, flags = {"", *_SHEET_ERRORS, *map(str.lower, given)}, np.zeros(len(self.texts), np.bool_)
            flags[[at for at, text in self.words.items() if text.lower() in marks and text not in spared]] = (
                True
            )
            if numeric := [marker for marker in given if any(map(str.isdigit, marker))]:
                flags = flags | np.isin(self.numbers, parse_numbers(pl.Series(numeric), self.decimal))
            self._flagged[given] = read_only(flags)
        return self._flagged[given]


@dataclass(frozen=True, eq=False)
class Column:
    values: Values
    codes: Positions

    @staticmethod
    def of(texts: pl.Series) -> "Column":
        texts = texts.fill_null("")
        distinct = texts.unique(maintain_order=True)
        if len(distinct) > _FEW:  # a cast is quicker for few, but keeps other threads waiting
            places = pl.int_range(len(distinct), dtype=pl.UInt32, eager=True)
            return _coded(distinct, texts.replace_strict(distinct, places).to_numpy())
        return _coded(distinct, texts.cast(pl.Enum(distinct)).to_physical().to_numpy())

    @staticmethod
    def joined(parts: Sequence["Column"]) -> "Column":
        """One column from its pieces, with the spaces around each text removed."""
        merged = Column.of(pl.concat([part.texts for part in parts]).str.strip_chars())
        ends = np.cumsum([len(part.texts) for part in parts])
        tables = np.split(merged.codes, ends[:-1])
        codes = [part.spread(table) for part, table in zip(parts, tables, strict=True)]
        return Column(merged.values, np.concatenate(codes))

    def __len__(self) -> int:
        return len(self.codes)

    @property
    def texts(self) -> pl.Series:
        return self.values.texts

    @cached_property
    def counts(self) -> NDArray[np.intp]:
        """How many rows hold each text. After `take`, some are 0."""
        return np.bincount(self.codes, minlength=len(self.texts))

    @cached_property
    def filled(self) -> Flags:
        return self.spread((self.texts != "").to_numpy())

    def spread(self, per_text: NDArray[_Entry]) -> NDArray[_Entry]:
        """An entry for each row, from an entry for each text."""
        return per_text.take(self.codes)

    def cells(self, start: int, stop: int) -> list[str]:
        return self.texts.gather(self.codes[start:stop]).to_list()

    def take(self, rows: Positions) -> "Column":
        return Column(self.values, self.codes[rows])

    def compacted(self) -> "Column":
        """Without the texts that no row holds."""
        used = self.counts > 0
        tidy = _coded(self.texts.filter(used), np.maximum(np.cumsum(used) - 1, 0))
        return Column(replace(self.values, texts=tidy.texts), self.spread(tidy.codes))

    def respelled(self, texts: pl.Series) -> "Column":
        """With another text in the place of each. Equal ones merge."""
        merged = Column.of(texts)
        return Column(replace(self.values, texts=merged.texts), self.spread(merged.codes))


def _coded(texts: pl.Series, codes: Positions) -> Column:
    return Column(Values(texts.rename("")), codes.astype(np.min_scalar_type(len(texts)), copy=False))
