"""The Columns page for an open network: columns to nodes, and values to states."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent

from bayesloom.data.cases import MISSING, Cases
from bayesloom.data.dates import PARTS, DatePart, looks_like_dates
from bayesloom.data.matching import MAX_LISTED_VALUES, DataMapping, Match, match
from bayesloom.data.table import Data
from bayesloom.errors import listing
from bayesloom.model.network import Network
from bayesloom.progress import Progress
from bayesloom.report.numbers import counted
from bayesloom_app.widgets.basics import button, column, label, row
from bayesloom_app.wizards.choice import Corrections, DataChoice
from bayesloom_app.wizards.frame import Page
from bayesloom_app.wizards.known_data import known_corrections, remember_data
from bayesloom_app.wizards.parts import (
    Cell,
    CellTable,
    Choice,
    ZoneChoice,
    captioned,
    card,
    stretching,
)

_WEIGHT = ("case weight",)  # no node's name can equal it


@dataclass(frozen=True)
class _Survey:
    match: Match
    names: list[str]
    cells: dict[str, tuple[int, int]]
    """For each matched column, how many cells are missing and how many do not match."""


def _survey(
    network: Network, data: Data, mapping: DataMapping, zone: str | None, progress: Progress
) -> _Survey:
    matched = match(network, data, mapping, progress=progress)
    derived = [part for name in matched.data.columns[len(data.columns) :] if (part := DatePart.named(name))]
    names = []
    for name in data.columns:
        names.append(name)
        if looks_like_dates(data.column(name).texts.head(20)).mean() > 0.5:
            used = {part.part: part for part in derived if part.column == name}
            offered = [used.get(part, DatePart(name, part, zone)).name for part in PARTS]
            names += [each for each in offered if each not in data.columns]
    cells = {}
    for node, name in matched.columns.items():
        counts, codes = matched.data.column(name).counts, matched.codes[node]
        cells[name] = int(counts[codes == MISSING].sum()), int(counts[codes < MISSING].sum())
    return _Survey(matched, list(dict.fromkeys([*names, *matched.columns.values()])), cells)


class MatchPage(Page):
    title = "Columns"
    hint = "Columns match nodes, and values match states, by name. Map whatever did not match."

    def __init__(self, choice: DataChoice) -> None:
        super().__init__()
        self.choice = choice
        self._data: Data | None = None
        self._mapping = DataMapping()
        self._zone: str | None = None
        self._survey: _Survey | None = None
        self._current = False  # whether the survey is of the present choices
        self._cases: Cases | None = None
        self._nodes: dict[str, str] = {}
        self._listed: tuple[tuple[object, ...], list[int]] = ((), [])
        self.columns = CellTable("Columns", stretch=2)
        self.columns.picked.connect(self._show_column)
        self.node = Choice("Node", self._choose_node)
        self.zone = ZoneChoice("Time zone", "As written", self._choose_zone)
        self._zone_box = captioned("Time zone", self.zone)
        self.values = CellTable("Values", stretch=0)
        self.values.picked.connect(self._show_value)
        self.state = Choice("State", self._choose_state)
        self.state.setPlaceholderText("Choose a state")
        self._state_box = captioned("The selected value means", self.state)
        self.rest_button = button("Call all unmatched values missing", self._call_rest_missing)
        self._name, self.hidden = label(look="heading"), label(look="quiet", wrap=True)
        self._name.setMinimumWidth(1)
        pickers = row(captioned("Node", self.node), self._zone_box)
        detail = column(self._name, pickers, self.values, self._state_box, self.rest_button, margin=14)
        self._detail = card(stretching(detail, self.values))
        panes = row(self.columns, self._detail, spacing=12)
        panes.setStretch(0, 5)
        panes.setStretch(1, 4)
        self.setLayout(column(panes, self.hidden))

    def network(self) -> Network:
        """The one whose nodes the columns match."""
        return self.workspace.network

    def other_use(self, name: str) -> str | None:
        """What a column without a node is for."""
        assert self._data is not None
        return "Case weight" if name == self._data.weight else None

    def enter(self) -> None:
        data = self.choice.data
        assert data is not None
        if data is not self._data:
            if self._data is None or data.columns != self._data.columns:
                known = known_corrections(self.workspace.document, self.choice.path)
                known = known if known.columns == data.columns else Corrections()
                self._mapping, self._nodes, self._survey = known.mapping, dict(known.nodes), None
                data = self.choice.data = data.with_weight(known.weight) if known.weight else data
            self._data, self._current = data, False
        self._detail.setEnabled(self._survey is not None)
        self.workspace.document.changed.connect(self.follow_network, Qt.ConnectionType.UniqueConnection)
        self.follow_network()
        self.columns.setFocus()

    def showEvent(self, event: QShowEvent) -> None:
        if self._data is self.choice.data and not self.busy:
            self.follow_network()

    def follow_network(self) -> None:
        """Match again if the network's nodes are no longer those that were matched."""
        if self.wizard.page is not self:
            return
        network, survey = self.network(), self._survey
        if not (self._current and survey and survey.match.network.nodes is network.nodes):
            self._set(_still_valid(self._mapping, network, self._nodes))

    def blocked(self) -> str | None:
        if not self._current or self._survey is None:
            return "The columns have not been matched. Go back, or change a choice."
        matched = self._survey.match
        if not matched.columns:
            return "No column matches a node. Give at least one column its node."
        if matched.unmatched_values:
            names = dict.fromkeys(value.column for value in matched.unmatched_values)
            return f"Map the unmatched values of {listing(names, 3)}, or call them missing."
        return None

    def leave(self, proceed: Callable[[], None]) -> None:
        def take(cases: Cases) -> None:
            self._cases = self.choice.cases = cases
            self.choice.mapping, self.choice.nodes, self.choice.data = self._mapping, self._nodes, self._data
            remember_data(self.workspace.document, self.choice)
            proceed()

        assert self._survey
        matched = self._survey.match
        if self._cases is None:
            self.run("Matching", lambda _: matched.cases(), take)
        else:
            take(self._cases)

    def _set(self, mapping: DataMapping) -> None:
        assert self._data is not None
        self._mapping, self._cases, self._current = mapping, None, False
        self.run("Matching", partial(_survey, self.network(), self._data, mapping, self._zone), self._show)

    @property
    def _column(self) -> str:
        assert self._survey
        return self._survey.names[max(self.columns.current, 0)]

    def _choose_node(self, node: str | tuple[str] | None) -> None:
        assert self._data is not None
        name, mapping = self._column, self._mapping
        if node == _WEIGHT or name == self._data.weight:
            self._data = self._data.with_weight(name if node == _WEIGHT else None)
        chosen = node if isinstance(node, str) else None
        columns = {each: None if its == chosen else its for each, its in mapping.columns.items()} | {
            name: chosen
        }
        if node is None and name not in self._data.columns and name not in self._nodes:
            del columns[name]
        # States chosen for another node mean nothing to this one.
        stale = {name, *(each for each, its in self._nodes.items() if its == chosen)}
        values = {each: its for each, its in mapping.values.items() if each not in stale}
        self._set(DataMapping(columns, values, mapping.rest_missing - stale))

    def _choose_zone(self, zone: str | None) -> None:
        """Move every part of a date that has a node to this zone."""
        assert self._data is not None
        self._zone = zone
        parts = {name: DatePart.named(name) for name in self._nodes if name not in self._data.columns}
        moved = {name: replace(part, time_zone=zone).name for name, part in parts.items() if part}
        columns = {name: node for name, node in self._mapping.columns.items() if name not in moved}
        self._set(
            DataMapping(
                columns | {new: self._nodes[old] for old, new in moved.items()},
                {moved.get(name, name): values for name, values in self._mapping.values.items()},
                frozenset(moved.get(name, name) for name in self._mapping.rest_missing),
            )
        )

    def _choose_state(self, state: str | None) -> None:
        assert self._survey
        name, values = self._column, self._mapping.values
        text = self._survey.match.data.column(name).texts[self._listed[1][self.values.current]]
        self._set(replace(self._mapping, values={**values, name: {**values.get(name, {}), text: state}}))

    def _call_rest_missing(self) -> None:
        self._set(replace(self._mapping, rest_missing=self._mapping.rest_missing | {self._column}))

    def _show(self, survey: _Survey) -> None:
        self._survey, self._current, matched = survey, True, survey.match
        self._detail.setEnabled(True)
        self._nodes = {name: node for node, name in matched.columns.items()}
        self.columns.fill(
            ("Column", "Node", "Values"), [self._column_row(survey, name) for name in survey.names]
        )
        hidden = listing(matched.network[name].label for name in matched.unmatched_nodes)
        self.hidden.setText(f"Nodes without a column, which count as hidden: {hidden}." if hidden else "")
        self.hidden.setVisible(bool(hidden))
        if self.columns.current < 0:
            troubled = [value.column for value in matched.unmatched_values]
            self.columns.selectRow(survey.names.index(troubled[0]) if troubled else 0)
        self._show_column()

    def _column_row(self, survey: _Survey, name: str) -> list[Cell]:
        assert self._data is not None
        title = Cell(name if name in self._data.columns else f"    {name}")
        if name not in self._nodes:
            use = self.other_use(name)
            return [title, Cell(use) if use else Cell("Not used", "quiet"), Cell("")]
        missing, unmatched = survey.cells[name]
        status = Cell(f"All match, {missing:,} missing" if missing else "All match", "good")
        if unmatched:
            status = Cell(f"{counted(unmatched, 'cell')} unmatched", "bad", strong=True)
        return [title, Cell(survey.match.network[self._nodes[name]].label), status]

    def _show_column(self) -> None:
        if self._survey is None or self._data is None:
            return
        matched, name = self._survey.match, self._column
        node, part = self._nodes.get(name), None if name in self._data.columns else DatePart.named(name)
        self._name.setText(name)
        others: list[tuple[str, object]] = [("Not used", None), *[("Case weight", _WEIGHT)] * (part is None)]
        self.node.offer([*others, *((each.label, each.name) for each in matched.network)])
        self.node.show_value(_WEIGHT if name == self._data.weight else node)
        self._zone_box.setVisible(part is not None)
        self.zone.show_value(part.time_zone if part else None)
        self.rest_button.setVisible(bool(node and self._survey.cells[name][1]))
        self._state_box.setVisible(node is not None)
        if name not in matched.data.columns:
            self.values.fill(("Value",), [])
            return
        held = matched.data.column(name)
        present = np.flatnonzero(held.counts)
        codes = matched.codes[node] if node else np.zeros(len(held.texts), np.int16)
        fresh = self._listed[0] != (self._data, name, node)
        if fresh:  # the order then stays while the user works down the list
            order = np.concatenate([present[codes[present] < MISSING], present[codes[present] >= MISSING]])
            self._listed = (self._data, name, node), order[:MAX_LISTED_VALUES].tolist()
        firsts = {each.value: each.first_row for each in matched.unmatched_values if each.column == name}
        states = matched.network[node].states if node else ()
        rows = []
        for position in self._listed[1]:
            text, code = held.texts[position], codes[position]
            meaning = Cell("Missing", "quiet") if code == MISSING else Cell("")
            if code < MISSING:
                meaning = Cell(f"Unmatched, first in row {firsts.get(text, '')}", "bad")
            elif states and code != MISSING:
                meaning = Cell(states[code])
            count = Cell(f"{held.counts[position]:,}", figure=True)
            rows.append([Cell(text) if text else Cell("(blank)", "quiet"), count, meaning])
        self.values.fill(("Value", "Rows", "State" if node else ""), rows)
        self.state.offer([("Missing", None), *((state, state) for state in states)])
        if fresh or self.values.current < 0:
            self.values.selectRow(0)
        self._show_value()

    def _show_value(self) -> None:
        node = self._nodes.get(self._column) if self._survey else None
        if self._survey and node and self.values.current >= 0:
            matched = self._survey.match
            code = matched.codes[node][self._listed[1][self.values.current]]
            self.state.setCurrentIndex(max(int(code) + 1, -1))


def _still_valid(mapping: DataMapping, network: Network, nodes: dict[str, str]) -> DataMapping:
    """Without the choices that name a node or a state which the network has lost."""
    columns = {name: node for name, node in mapping.columns.items() if node is None or node in network}
    values = {
        name: {text: state for text, state in its.items() if state in (None, *network[nodes[name]].states)}
        for name, its in mapping.values.items()
        if nodes.get(name) in network
    }
    return DataMapping(
        columns, values, frozenset(name for name in mapping.rest_missing if nodes.get(name) in network)
    )
