"""What to make of each column when there is no network yet, and the defaults for that."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal, get_args

import numpy as np

from bayesloom.data.column import folded
from bayesloom.data.dates import PARTS, DatePart, Part, looks_like_dates
from bayesloom.data.discretising import DEFAULT_BINS, Method
from bayesloom.data.numerals import FEW_NUMBERS
from bayesloom.data.reading import DataSource, as_data
from bayesloom.data.table import Data, InvalidData
from bayesloom.errors import listing
from bayesloom.model.values import Flags, Floats
from bayesloom.progress import Progress, quiet

ColumnKind = Literal["category", "number", "date", "weight", "ignore"]
KINDS: tuple[ColumnKind, ...] = get_args(ColumnKind)

MANY_WORDS = 100

_IDENTIFIER = re.compile(
    r"(?i:(^|[ _.-])(id|idnum|uuid|identifier)$|^id[ _.-]|^(running|serial|row|case|record)[ _]?(number|no)$)"
    r"|[a-z]I[dD]$"
)
_DATED = re.compile(r"\b(date|datum|datetime|timestamp)\b")
# A date is what the title is about: not so in "Sales to date", "Date palms" or "Due date (days)".
_NAMES_DATE = re.compile(
    r"(?!.+ (to|at|on|by|per|of|since|until|till|from|before|after|bis|seit)\b.* (date|datum)\b)"
    rf".*{_DATED.pattern}( (of|and|de[rs]) .+| (\w+ed|time|start|end|from|to|due|birth|death|onset|sold|paid"
    r"|in|out|key|utc|gmt|local|unix|excel|serial|yyyymmdd|\d+))*"
)


@dataclass(frozen=True)
class ColumnPlan:
    """Each kind reads only its own fields.

    A category's `states` come first and in that order. A number is cut at `cuts`, or else into `bins` by
    `method`. A date yields `parts` (see `DatePart` for the zones). `missing` lists texts that mean missing
    in this column alone. `reason` says why a default ignores a column.
    """

    kind: ColumnKind
    states: tuple[str, ...] = ()
    method: Method = "quantiles"
    bins: int = DEFAULT_BINS
    cuts: tuple[float, ...] | None = None
    parts: tuple[Part, ...] | None = None
    time_zone: str | None = None
    recorded_in: str | None = None
    missing: tuple[str, ...] = ()
    reason: str = ""

    def __post_init__(self) -> None:
        if self.kind not in KINDS:
            raise InvalidData(f"There is no column kind {self.kind!r}. Choose {listing(KINDS)}.")
        if strays := set(self.parts or ()) - set(PARTS):
            raise InvalidData(f"A date has no part {min(strays)!r}. Choose {listing(PARTS)}.")
        if self.cuts is not None and not np.isfinite(self.cuts).all():
            raise InvalidData("Cut points must be finite numbers.")


Plans = Mapping[str, ColumnPlan | ColumnKind]


def default_plans(
    data: DataSource, plans: Plans | None = None, target: str | None = None, *, progress: Progress = quiet
) -> dict[str, ColumnPlan]:
    """A plan for every column: the one given, or else the default. The target is never ignored by default."""
    if not isinstance(plans, Mapping | None):
        raise InvalidData("Plans are a mapping from column names, such as {'Notes': 'ignore'}.")
    table = as_data(data, progress)
    given = {
        table.named(name): plan if isinstance(plan, ColumnPlan) else ColumnPlan(plan)
        for name, plan in (plans or {}).items()
    }
    needed = None if target is None else table.find(target)
    made: dict[str, ColumnPlan] = {}
    for position, name in enumerate(table.columns):
        progress("Looking at the columns", position / len(table.columns))
        plan = given.get(name) or _default(table, name, name == needed)
        if plan.kind == "date" and plan.parts is None:
            plan = _with_parts(table, name, plan, {} if name in given else made)
        made[name] = plan
    return made


def _ignored(reason: str) -> ColumnPlan:
    return ColumnPlan("ignore", reason=reason)


def _default(data: Data, name: str, needed: bool) -> ColumnPlan:
    if name == data.weight:
        return ColumnPlan("weight")
    column = data.column(name)
    if column.values.declared:
        return ColumnPlan("category")
    present = (column.counts > 0) & ~data.absent(name)
    distinct, cells = int(present.sum()), int(column.counts[present].sum())
    if distinct < 2 and not needed:
        return _ignored("it has only one value" if distinct else "it is empty")

    measured = present & ~data.absent(name, numeric=True)

    def mostly(flags: Flags) -> bool:
        return bool(column.counts[measured & flags].sum() > 0.8 * column.counts[measured].sum())

    numeric = np.isfinite(column.values.numbers)
    words = " ".join(re.findall(r"[^\W_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name[:200]))).lower()
    dated = _NAMES_DATE.fullmatch(words) if mostly(numeric) else _DATED.search(words)
    if dated and not needed and data.holds_dates(name):
        return ColumnPlan("date")
    if len(np.unique(column.values.numbers[measured & numeric])) > FEW_NUMBERS and mostly(numeric):
        numbers = column.spread(np.where(measured, column.values.numbers, np.nan))
        reason = None if needed else _numbering(data, name, numbers[np.isfinite(numbers)])
        return _ignored(reason) if reason else ColumnPlan("number")
    if needed:
        return ColumnPlan("category")
    digits = (any(map(str.isdigit, text)) for text in column.values.words.values())
    if (
        (numeric.any() or any(digits))
        and mostly(looks_like_dates(column.texts))
        and mostly(data.stamps(name).valid)
    ):
        return ColumnPlan("date")
    named_so = _IDENTIFIER.search(name) and distinct == cells > 2
    crowded = distinct > MANY_WORDS or (distinct > 20 and distinct > cells / 2) or distinct == cells >= 8
    if named_so or (crowded and not mostly(numeric)):
        wordy = np.median(column.texts.filter(present).str.count_matches(" ").to_numpy()) >= 3
        return _ignored(
            f"it looks like {'free text' if wordy else 'an identifier'} ({distinct:,} different values)"
        )
    return ColumnPlan("category")


def _numbering(data: Data, name: str, numbers: Floats) -> str | None:
    """Why these numbers name the rows rather than measure them, if they do."""
    if (numbers % 1).any():
        return None
    distinct = len(np.unique(numbers))
    if distinct == len(numbers) and np.ptp(numbers) == distinct - 1 and numbers.min() in (0, 1):
        leads = name == data.columns[0] and (np.diff(numbers) == 1).all()
        if leads or _IDENTIFIER.search(name):
            return "it numbers the rows"
    long_codes = name.startswith("Column ") and numbers.min() >= 10_000 and distinct > 0.8 * len(numbers)
    if _IDENTIFIER.search(name) or long_codes:
        return f"it looks like an identifier ({distinct:,} different values)"
    return None


def _with_parts(data: Data, name: str, plan: ColumnPlan, earlier: Mapping[str, ColumnPlan]) -> ColumnPlan:
    """The month, weekday and hour, where they vary and the table does not have them already."""
    stamps, column = data.stamps(name), data.column(name)
    for other in (other for other, its in earlier.items() if its.kind == "date"):
        theirs = data.stamps(other)
        if stamps.has_dates and theirs.has_times and not stamps.has_times:
            apart = column.spread(stamps.days.to_numpy()) - data.column(other).spread(theirs.days.to_numpy())
            if not (np.abs(apart) > 1).any():
                return _ignored(f"it repeats the days of {other!r}")
    varying = [
        part
        for part in PARTS[1:]
        if stamps.varies(DatePart(name, part, plan.time_zone, plan.recorded_in), column.counts > 0)
    ]
    titles = set(map(folded, data.columns))
    parts = tuple(part for part in varying if not {part, folded(f"{name} {part}")} & titles)
    if parts:
        return replace(plan, parts=parts)
    if varying:
        return _ignored(f"the table already has its {listing(varying)}")
    return replace(plan, parts=("year",))
