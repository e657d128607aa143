"""How to read a table of cases, as the command line spells it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

import typer

from bayesloom.errors import BayesloomError, UnknownName
from bayesloom_app.cli.findings import node_named
from bayesloom_app.cli.options import Text, Texts, option
from bayesloom_app.cli.plumbing import progress

if TYPE_CHECKING:
    from bayesloom.data.cases import Cases
    from bayesloom.data.matching import DataMapping
    from bayesloom.data.plans import ColumnPlan
    from bayesloom.data.table import Data
    from bayesloom.model.network import Network

DataFile = Annotated[
    Path,
    typer.Argument(
        metavar="DATA", help="The cases: CSV, TSV, XLSX, Parquet, ARFF, .cas or .dat.", show_default=False
    ),
]

MATCHING = ("column", "value")
SHAPING = ("kind", "bins", "discretise", "cuts", "date_parts", "time_zone", "recorded_in")


@dataclass
class DataOptions:
    sheet: Annotated[Text, option("--sheet", "NAME", "The sheet of a workbook, by name or number.")] = None
    separator: Annotated[
        Text, option("--separator", "MARK", "One character, or comma, semicolon, tab, bar or space.")
    ] = None
    header_row: Annotated[
        int | None, option("--header-row", "N", "The row of column names, or 0 for none.")
    ] = None
    decimal: Annotated[Text, option("--decimal", "MARK", "The decimal mark: point or comma.")] = None
    encoding: Annotated[
        Text, option("--encoding", "NAME", "The encoding of a text file, such as windows-1251 or cp932.")
    ] = None
    missing: Annotated[
        Texts, option("--missing", "MARKER", "Another marker of a missing cell. Repeat it for more.")
    ] = None
    not_missing: Annotated[
        Texts, option("--not-missing", "MARKER", "A default marker, such as NA, that is a value here.")
    ] = None
    weight: Annotated[Text, option("--weight", "COLUMN", "The column of case weights.")] = None
    ignore: Annotated[Texts, option("--ignore", "A,B", "Leave these columns out.")] = None
    day_first: Annotated[
        bool | None,
        typer.Option("--day-first/--month-first", help="How to read 01/02/2024.", show_default=False),
    ] = None
    column: Annotated[
        Texts, option("--column", "COLUMN=NODE", "For a given network: match a column to a node.")
    ] = None
    value: Annotated[
        Texts,
        option("--value", "COLUMN:VALUE=STATE", "For a given network: map a value. No state means missing."),
    ] = None
    kind: Annotated[
        Texts, option("--kind", "COLUMN=KIND", "For new nodes: category, number, date, weight or ignore.")
    ] = None
    bins: Annotated[
        Texts, option("--bins", "[COLUMN=]N", "For new nodes: intervals per number column (default 5).")
    ] = None
    discretise: Annotated[
        Texts,
        option(
            "--discretise",
            "[COLUMN=]METHOD",
            "For new nodes: quantiles (default), width, kmeans or supervised.",
        ),
    ] = None
    cuts: Annotated[Texts, option("--cuts", "COLUMN=10,20", "For new nodes: cut at these points.")] = None
    date_parts: Annotated[
        Texts, option("--date-parts", "[COLUMN=]A,B", "For new nodes: any of year, month, weekday and hour.")
    ] = None
    time_zone: Annotated[
        Text, option("--time-zone", "ZONE", "For new nodes: the local clock, such as Australia/Melbourne.")
    ] = None
    recorded_in: Annotated[
        Text, option("--recorded-in", "ZONE", "With --time-zone: the zone of times that name none.")
    ] = None

    def read(self, path: Path) -> "Data":
        """The table, without the ignored columns."""
        from bayesloom.data.reading import DEFAULT_MISSING, read_data

        values = {marker.casefold() for marker in self.not_missing or ()}
        data = read_data(
            path,
            sheet=self.sheet,
            separator=self.separator,
            header_row=self.header_row,
            decimal=cast(Any, {"point": ".", "comma": ","}.get(self.decimal or "", self.decimal)),
            missing=[marker for marker in DEFAULT_MISSING if marker.casefold() not in values],
            weight=self.weight,
            day_first=self.day_first,
            encoding=self.encoding,
            progress=progress,
        ).with_missing(self.missing or ())
        ignored = {
            data.named(name)
            for text in self.ignore or ()
            for name in ([text] if data.find(text) else text.split(","))
        }
        if data.weight in ignored:
            data = data.with_weight(None)
        return data.select(name for name in data.columns if name not in ignored)

    def cases(self, network: "Network", source: "Path | Data") -> "Cases":
        from bayesloom.data.matching import cases_for

        data = self.read(source) if isinstance(source, Path) else source
        return cases_for(network, data, self.mapping(network, data), progress=progress)

    def mapping(self, network: "Network", data: "Data") -> "DataMapping":
        from bayesloom.data.matching import DataMapping, match

        self._refuse(
            SHAPING,
            "shapes new nodes, but here the network's own nodes are used. To feed a node from a date, "
            "write --column 'Time hour (Melbourne)=NODE'.",
        )
        columns: dict[str, str | None] = {}
        for text in self.column or ():
            column, node = _split(text, "=", "--column", lambda _, node: _is_node(network, node))
            columns[column] = node_named(network, node)
        if not self.value:
            return DataMapping(columns)
        matched = match(network, data, columns, progress=progress)
        nodes = {column: network[node] for node, column in matched.columns.items()}
        values: dict[str, dict[str, str | None]] = {}
        for text in self.value:
            column, change = _split(text, ":", "--value", lambda name, _: matched.data.find(name))
            column = matched.data.named(column)
            if column not in nodes:
                raise BayesloomError(f"--value {text}: column {column!r} matches no node.")
            states = nodes[column].states
            value, state = _split(change, "=", "--value", lambda _, state, states=states: state in states)  # type: ignore[misc]
            values.setdefault(column, {})[value] = state or None
        return DataMapping(columns, values)

    def plans(self, data: "Data", target: str | None = None) -> "dict[str, ColumnPlan]":
        """A plan for every column."""
        from bayesloom.data.dates import zone_named
        from bayesloom.data.plans import default_plans

        self._refuse(MATCHING, "matches data to a given network, and here there is none.")
        if self.recorded_in and not self.time_zone:
            raise BayesloomError("--recorded-in needs --time-zone, the zone to convert the times to.")
        settings: list[tuple[str, str, dict[str | None, Any]]] = [
            ("number", "bins", _by_column(data, "--bins", self.bins, int)),
            ("number", "method", _by_column(data, "--discretise", self.discretise, str.lower)),
            (
                "number",
                "cuts",
                _by_column(data, "--cuts", self.cuts, lambda text: tuple(map(float, text.split(",")))),
            ),
            (
                "date",
                "parts",
                _by_column(
                    data,
                    "--date-parts",
                    self.date_parts,
                    lambda text: tuple(text.lower().replace(" ", "").split(",")),
                ),
            ),
            ("date", "time_zone", {None: zone_named(self.time_zone)} if self.time_zone else {}),
            ("date", "recorded_in", {None: zone_named(self.recorded_in)} if self.recorded_in else {}),
        ]
        kinds: dict[str | None, str] = {name: kind for kind, _, given in settings for name in given if name}
        kinds |= _by_column(data, "--kind", self.kind, str.lower)
        plans = default_plans(data, cast(Any, kinds), target, progress=progress)
        for kind, field, given in settings:
            for name, plan in plans.items():
                if plan.kind == kind and (name in given or None in given):
                    plans[name] = replace(plan, **{field: given[name if name in given else None]})
        if self.time_zone and not any(plan.kind == "date" for plan in plans.values()):
            raise BayesloomError("--time-zone applies to date columns, and none is used. See --kind.")
        return plans

    def first_given(self, *fields: str) -> str | None:
        """The first of these options that was typed, as it is spelled."""
        return next((f"--{field.replace('_', '-')}" for field in fields if getattr(self, field)), None)

    def _refuse(self, fields: tuple[str, ...], why: str) -> None:
        if given := self.first_given(*fields):
            raise BayesloomError(f"{given} {why}")


def _is_node(network: "Network", text: str) -> bool:
    try:
        return bool(node_named(network, text))
    except UnknownName:
        return False


def _split(text: str, mark: str, flag: str, fits: Callable[[str, str], object]) -> tuple[str, str]:
    """The two sides of a mark, where either may itself contain the mark."""
    splits = [(text[:at], text[at + 1 :]) for at, character in enumerate(text) if character == mark]
    if not splits:
        raise BayesloomError(f"{flag} {text}: a {mark!r} is missing. See --help for the form.")
    return next((sides for sides in splits if fits(*sides)), splits[-1])


def _by_column(data: "Data", flag: str, texts: Texts, read: Callable[[str], Any]) -> dict[str | None, Any]:
    """What each COLUMN=VALUE says. A bare value, which is for every column, stands under None."""
    given: dict[str | None, Any] = {}
    for text in texts or ():
        column, _, value = text.rpartition("=")
        if not column and flag in ("--kind", "--cuts"):
            raise BayesloomError(f"{flag} {text}: name the column, as in COLUMN={text}.")
        try:
            given[data.named(column) if column else None] = read(value)
        except ValueError:
            raise BayesloomError(f"{flag} {text}: {value!r} is not the number that it takes.") from None
    return given
