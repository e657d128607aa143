"""The report: sections of text, facts, tables and figures, with raw numbers and no styling.

The window, HTML, PDF, XLSX, CSV and the terminal are all renderers of this one value.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

from bayesloom.report import numbers

Cell = str | float | None
"""None is an undefined number. An empty string is a cell with nothing to say."""

Kind = Literal["text", "bits", "probability", "log2 probability", "percent", "number", "decimal", "count"]
Role = Literal["best", "good", "bad", "quiet"]

BEST_FILL, BEST_TEXT = "#FFF176", "#1F2430"

_SPELLINGS: dict[Kind, Callable[[float], str]] = {
    "text": str,
    "bits": numbers.bits_text,
    "probability": numbers.probability_text,
    "log2 probability": numbers.probability_from_log2,
    "percent": numbers.percent,
    "number": numbers.number_text,
    "decimal": numbers.decimal_text,
    "count": "{:,.0f}".format,
}


def cell_text(cell: Cell, kind: Kind) -> str:
    if isinstance(cell, str):
        return cell
    return numbers.UNDEFINED if cell is None or math.isnan(cell) else _SPELLINGS[kind](cell)


def cell_number(cell: Cell, kind: Kind) -> Cell:
    """What a spreadsheet holds. A probability too small for a float stays text."""
    if isinstance(cell, str) or cell is None:
        return cell
    if kind == "log2 probability":
        return cell_text(cell, kind) if -math.inf < cell <= -1000 else float(2**cell)
    return None if math.isnan(cell) else cell


@dataclass(frozen=True)
class Column:
    """`shows_role` marks the columns that wear their row's role, such as the yellow of the best."""

    title: str
    kind: Kind = "text"
    explanation: str = ""
    shows_role: bool = False


@dataclass(frozen=True)
class Table:
    """`roles` is keyed by row number. `hypotheses` gives each row's (node, state), if it is about one.

    With `grouped`, runs of rows share their first cell, which a page need not repeat.
    """

    columns: tuple[Column, ...]
    rows: Sequence[tuple[Cell, ...]]
    roles: Mapping[int, Role] = field(default_factory=dict)
    hypotheses: Sequence[tuple[str, str]] = ()
    grouped: bool = False
    marks_best: bool = False

    def text_rows(self) -> Iterator[list[str]]:
        kinds = [column.kind for column in self.columns]
        return (list(map(cell_text, row, kinds)) for row in self.rows)

    def number_rows(self) -> Iterator[list[Cell]]:
        kinds = [column.kind for column in self.columns]
        return (list(map(cell_number, row, kinds)) for row in self.rows)

    def continues_group(self, row: int) -> bool:
        if not self.grouped or row == 0:
            return False
        keys = self.hypotheses or self.rows
        return keys[row][0] == keys[row - 1][0]

    @property
    def explained(self) -> list[Column]:
        return [column for column in self.columns if column.explanation]


@dataclass(frozen=True)
class Fact:
    label: str
    value: Cell
    kind: Kind = "text"
    explanation: str = ""

    @property
    def text(self) -> str:
        bits = self.kind == "bits" and self.value is not None
        return cell_text(self.value, self.kind) + (" bits" if bits else "")


@dataclass(frozen=True)
class Facts:
    facts: tuple[Fact, ...]


@dataclass(frozen=True)
class Paragraph:
    text: str
    role: Role | None = None


class Figure(ABC):
    """A picture or a chart, drawn only when a renderer asks. Tables beside it hold its numbers."""

    caption: str

    @abstractmethod
    def svg(self, dark: bool = False) -> str:
        """A self-contained SVG document."""


Block = Paragraph | Facts | Table | Figure


@dataclass(frozen=True)
class Section:
    title: str
    blocks: tuple[Block, ...]


def colophon() -> str:
    today = date.today()
    return f"Made with Bayesloom on {today.day} {today:%B %Y}."


class Caution(str):
    """A notice that the numbers may mislead. Only these look alarming; the rest say what was done."""


@dataclass(frozen=True)
class Report:
    """`main` is the table that a data frame, a CSV file and the window put first.

    `notices` say what a reader must know before trusting the numbers. `picture` heads HTML and PDF.
    """

    title: str
    network_name: str
    sections: tuple[Section, ...]
    main: Table | None = None
    notices: tuple[str, ...] = ()
    picture: Figure | None = None

    @property
    def ranked_notices(self) -> list[tuple[str, bool]]:
        """Each notice and whether it is a `Caution`, those first."""
        return sorted(((text, isinstance(text, Caution)) for text in self.notices), key=lambda n: not n[1])

    @property
    def figures(self) -> list[Figure]:
        return [block for section in self.sections for block in section.blocks if isinstance(block, Figure)]

    @property
    def heading(self) -> str:
        return f"{self.title}: {self.network_name}" if self.network_name else self.title
