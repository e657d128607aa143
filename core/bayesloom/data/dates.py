"""Dates and times as people write them, and the month, hour and weekday that they yield.

A part of a date column is a column in its own right, with a name that says how to derive it, such as
"Time hour (Melbourne)". A node of that name therefore finds its values again in any file with a column Time.
"""

import re
from dataclasses import dataclass
from functools import cache
from typing import Literal
from zoneinfo import available_timezones

import numpy as np
import polars as pl

from bayesloom.errors import BayesloomError, suggestion
from bayesloom.model.values import Flags

Part = Literal["year", "month", "weekday", "hour"]
PARTS: tuple[Part, ...] = ("year", "month", "weekday", "hour")

MONTH_NAMES = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
WEEKDAY_NAMES = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
PART_STATES: dict[Part, tuple[str, ...]] = {
    "month": tuple(name[:3] for name in MONTH_NAMES),
    "weekday": tuple(name[:3] for name in WEEKDAY_NAMES),
    "hour": tuple(map(str, range(24))),
}

_MONTH = rf"(?:{'|'.join(PART_STATES['month'])})[a-z]*"
_STAMP = (
    rf"(?i)^(?:(?:{'|'.join(PART_STATES['weekday'])})[a-z]*\.?,? )?(?:"
    r"(?P<y1>[0-9]{4})[-/.](?P<m1>[0-9]{1,2})[-/.](?P<d1>[0-9]{1,2})"
    r"|(?P<a>[0-9]{1,2})(?P<mark>[-/.])(?P<b>[0-9]{1,2})[-/.](?P<y2>[0-9]{4}|[0-9]{2})"
    rf"|(?P<d3>[0-9]{{1,2}})(?:st|nd|rd|th|\.)?[- /](?P<m3>{_MONTH})[- /.,]+(?P<y3>[0-9]{{4}}|[0-9]{{2}})"
    rf"|(?P<m4>{_MONTH})\.? (?P<d4>[0-9]{{1,2}})(?:st|nd|rd|th)?,? (?P<y4>[0-9]{{4}})"
    r")?(?:(?:^|[T ,]+)(?P<hour>[0-9]{1,2}):(?P<minute>[0-9]{2})"
    r"(?::[0-9]{2}(?:[.,][0-9]+)?)?\s?(?P<half>[ap]m)?"
    r" ?(?P<zone>Z|UTC|GMT|(?:UTC|GMT)?(?P<sign>[+-])(?P<zh>[0-9]{2}):?(?P<zm>[0-9]{2})?)?)?$"
)
_PART_NAME = re.compile(
    rf"(?P<column>.+)[ _](?P<part>{'|'.join(PARTS)})"
    r"(?: \((?P<zone>[^() ]+)(?: from (?P<origin>[^() ]+))?\))?",
    re.IGNORECASE | re.DOTALL,
)


@cache
def time_zones() -> tuple[str, ...]:
    return tuple(sorted(zone for zone in available_timezones() if "/" in zone or zone == "UTC"))


@cache
def _zones_by_name() -> dict[str, str]:
    by_city = {zone.rpartition("/")[2].casefold(): zone for zone in time_zones()}
    return by_city | {zone.casefold(): zone for zone in time_zones()}


def zone_named(name: str) -> str:
    """An IANA zone, given its full name or its city."""
    if zone := _zones_by_name().get(name.strip().replace(" ", "_").casefold()):
        return zone
    hint = suggestion(name, time_zones()) or " Name it like Australia/Melbourne or UTC."
    raise BayesloomError(f"There is no time zone {name!r}.{hint}")


def _short(name: str) -> str:
    zone = zone_named(name)
    city = zone.rpartition("/")[2]
    return city if zone_named(city) == zone else zone


@dataclass(frozen=True)
class DatePart:
    """A part of a date column on the clock of `time_zone`, or as written if that is None.

    `recorded_in` is the zone of times that carry no offset. Without it, they are taken to be local already.
    """

    column: str
    part: Part
    time_zone: str | None = None
    recorded_in: str | None = None

    @property
    def name(self) -> str:
        if self.time_zone is None:
            return f"{self.column} {self.part}"
        origin = f" from {_short(self.recorded_in)}" if self.recorded_in else ""
        return f"{self.column} {self.part} ({_short(self.time_zone)}{origin})"

    @staticmethod
    def named(name: str) -> "DatePart | None":
        found = _PART_NAME.fullmatch(name)
        if not found:
            return None
        zones = [found["zone"], found["origin"]]
        if any(zone and zone.casefold() not in _zones_by_name() for zone in zones):
            return None
        part = next(part for part in PARTS if part == found["part"].lower())
        return DatePart(found["column"], part, *zones)


def looks_like_dates(texts: pl.Series) -> Flags:
    return (texts.str.contains(_STAMP) & texts.str.contains("[0-9]")).to_numpy()


class Stamps:
    """Texts read as dates or times. `doubtful` is the position of one whose day and month could swap."""

    def __init__(self, texts: pl.Series, day_first: bool | None) -> None:
        self.from_numbers = not looks_like_dates(texts).any()
        if self.from_numbers:
            texts = _from_numbers(texts)
        fields = texts.str.extract_groups(_STAMP).struct.unnest()
        first, second = (fields[name].cast(pl.Int32) for name in "ab")
        self.doubtful: int | None = None
        if day_first is None:
            days_lead, months_lead = (first > 12).any(), (second > 12).any()
            day_first = days_lead or (not months_lead and (fields["mark"] == ".").any())
            if not day_first and not months_lead and (first != second).any():
                self.doubtful = (first != second).fill_null(False).arg_max()
        self._frame = fields.select(
            clock=_clock(day_first),
            offset=pl.when(pl.col("zone").is_not_null()).then(
                (_whole("zh").fill_null(0) * 60 + _whole("zm").fill_null(0))
                * pl.when(pl.col("sign") == "-").then(-1).otherwise(1)
            ),
            dated=pl.coalesce("y1", "y2", "y3", "y4").is_not_null(),
            timed=pl.col("hour").is_not_null(),
        )
        self.valid: Flags = self._frame["clock"].is_not_null().to_numpy()
        self.has_dates = self._frame["dated"].any()
        self.has_offsets = self._frame["offset"].is_not_null().any()
        times = self._frame.filter("timed")["clock"].dt.time().drop_nulls()
        # Spreadsheets write plain dates as midnight.
        self.has_times = bool((times.cast(pl.Int64) > 0).any()) or self.has_offsets

    @property
    def days(self) -> pl.Series:
        return self._frame["clock"].dt.epoch("d")

    def day(self, position: int) -> str:
        return f"{self._frame['clock'][position]:%Y-%m-%d}"

    def part(self, wanted: DatePart) -> pl.Series:
        """The state name for each text, or null where it has no such part."""
        clock = self._local(wanted)
        match wanted.part:
            case "hour":
                return self._frame.select(pl.when("timed").then(clock.dt.hour())).to_series().cast(pl.String)
            case "year":
                named = clock.dt.year().cast(pl.String)
            case "month" | "weekday":
                named = clock.dt.strftime("%b" if wanted.part == "month" else "%a")
        return self._frame.select(pl.when("dated").then(named)).to_series()

    def _local(self, wanted: DatePart) -> pl.Expr:
        clock = pl.col("clock")
        if wanted.time_zone is None or not self.has_times:
            return clock
        instant = (clock - pl.duration(minutes="offset")).dt.replace_time_zone("UTC")
        if wanted.recorded_in:
            recorded = clock.dt.replace_time_zone(
                zone_named(wanted.recorded_in), ambiguous="earliest", non_existent="null"
            )
            instant = pl.coalesce(instant, recorded.dt.convert_time_zone("UTC"))
        moved = instant.dt.convert_time_zone(zone_named(wanted.time_zone)).dt.replace_time_zone(None)
        return pl.coalesce(pl.when(pl.col("timed") & pl.col("dated")).then(moved), clock)

    def varies(self, wanted: DatePart, among: Flags) -> bool:
        return self.part(wanted).filter(np.asarray(among)).drop_nulls().n_unique() > 1


def _from_numbers(texts: pl.Series) -> pl.Series:
    """20240325, a spreadsheet's count of days, or Unix seconds, as the text of that date."""
    number = pl.first().cast(pl.Float64, strict=False)

    def spelled(seconds: pl.Expr, zone: str) -> pl.Expr:
        moment = (
            (seconds * 1000)
            .round()
            .cast(pl.Int64, strict=False)
            .clip(-(2**42), 2**42)
            .cast(pl.Datetime("ms"))
        )
        return moment.dt.strftime(f"%Y-%m-%d %H:%M{zone}")

    read = (
        pl.when(pl.first().str.contains(r"^(18|19|20)[0-9]{6}$"))
        .then(pl.first().str.replace("^(....)(..)", "${1}-${2}-"))
        .when(number.is_between(3654, 73050))  # 1910 to 2099
        .then(spelled((number - 25569) * 86400 + 0.5, ""))
        .when(number.is_between(1e8, 4e9))
        .then(spelled(number, "Z"))
    )
    return texts.to_frame().select(read).to_series()


def _whole(*names: str) -> pl.Expr:
    return pl.coalesce(names).cast(pl.Int32)


def _clock(day_first: bool) -> pl.Expr:
    day_field, month_field = "ab" if day_first else "ba"
    year = _whole("y1", "y2", "y3", "y4")
    year = pl.when(year < 69).then(year + 2000).when(year < 100).then(year + 1900).otherwise(year)
    months = {name.lower(): number for number, name in enumerate(PART_STATES["month"], 1)}
    named = pl.coalesce("m3", "m4").str.slice(0, 3).str.to_lowercase()
    month = pl.coalesce(_whole("m1", month_field), named.replace_strict(months, default=None))
    day = pl.format("{}-{}-{}", year, month, _whole("d1", day_field, "d3", "d4"))
    day = pl.when(year.is_null() & pl.col("hour").is_not_null()).then(pl.lit("2000-1-1")).otherwise(day)
    hour, minute, half = _whole("hour").fill_null(0), _whole("minute").fill_null(0), pl.col("half")
    hour = pl.when(half.is_null()).then(hour).otherwise(hour % 12 + 12 * half.str.contains("[pP]"))
    minutes = pl.when((hour * 60 + minute <= 24 * 60) & (minute < 60)).then(hour * 60 + minute)
    return day.str.to_date("%Y-%m-%d", strict=False).cast(pl.Datetime("us")) + pl.duration(minutes=minutes)
