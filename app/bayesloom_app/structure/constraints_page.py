"""The Constraints page: what is known about the arcs before the data speak."""

from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QTableView, QWidget

from bayesloom.errors import BayesloomError, listing
from bayesloom.learning.structure.constraints import constraints_on
from bayesloom.learning.structure.settings import Options
from bayesloom.model.network import Arc
from bayesloom_app.structure.study import Study
from bayesloom_app.widgets.basics import button, column, label, row
from bayesloom_app.widgets.fields import whole_field
from bayesloom_app.wizards.frame import Page
from bayesloom_app.wizards.parts import Cell, CellTable, Choice, card, stretching

_ANY = "Any node"
_LEAST_TIERS = 9


class _Ends(NamedTuple):
    """None stands for every other node."""

    parent: str | None
    child: str | None


class ConstraintsPage(Page):
    title = "Constraints"
    hint = "Say what you know about the arcs, or go straight on. The search keeps to all of it."

    def __init__(self, study: Study) -> None:
        super().__init__()
        self._study = study
        self._names: tuple[str, ...] = ()
        self._rules: dict[_Ends, bool] = {}  # True where required, False where forbidden
        self._tiers: dict[str, int] = {}
        self._problem: str | None = None
        self.source = Choice("From", lambda _: self._enable())
        self.sink = Choice("To", lambda _: self._enable())
        self._require = button("Require", lambda: self._add(True))
        self._forbid = button("Forbid", lambda: self._add(False))
        self._remove = button("Remove", self._remove_rule)
        self.rules = CellTable("Arcs", stretch=0)
        self.rules.picked.connect(self._enable)
        self.nodes = CellTable("Tiers", stretch=0)
        self.nodes.setSelectionMode(QTableView.SelectionMode.ExtendedSelection)
        self.nodes.picked.connect(self._show_tier)
        self.tier = Choice("Tier of the selected nodes", self._set_tier)
        self.limit = whole_field("Most parents of a node", -1, least=-1, most=99)
        self.limit.setSpecialValueText("No limit")
        self.limit.valueChanged.connect(self._show)
        self.aside = label(look="quiet", wrap=True)
        _on_key(self.rules, "Del").activated.connect(self._remove_rule)
        for keys, tier in (("Del", 0), *((str(digit), digit) for digit in range(10))):
            _on_key(self.nodes, keys).activated.connect(lambda tier=tier: self._set_tier(tier))
        self._lay_out()

    def _lay_out(self) -> None:
        ends = row(self.source, label("→"), self.sink)
        ends.setStretch(0, 1)
        ends.setStretch(2, 1)
        arcs = column(
            label("Required and forbidden arcs", "heading"),
            label("Forbidding one direction leaves the other open.", "quiet", wrap=True),
            ends,
            row(self._require, self._forbid, None, self._remove),
            self.rules,
            margin=12,
        )
        tiers = column(
            label("Time tiers", "heading"),
            label("No arc goes back to an earlier tier. Select nodes, and type a digit.", "quiet", wrap=True),
            row(label(self.tier.accessibleName()), self.tier, None),
            self.nodes,
            margin=12,
        )
        panes = row(card(stretching(arcs, self.rules)), card(stretching(tiers, self.nodes)), spacing=12)
        panes.setStretch(0, 1)
        panes.setStretch(1, 1)
        page = column(panes, row(label(self.limit.accessibleName()), self.limit, None), self.aside)
        page.setStretch(0, 1)
        self.setLayout(page)

    def enter(self) -> None:
        cases = self._study.choice.cases
        assert cases is not None
        if cases.names != self._names:
            self._names = names = cases.names
            for box, start in ((self.source, 0), (self.sink, min(1, len(names) - 1))):
                box.offer([*((name, name) for name in names), (_ANY, None)])
                box.setCurrentIndex(start)
            most = max(len(names), _LEAST_TIERS, *self._tiers.values())
            self.tier.offer([("None", 0), *((str(tier), tier) for tier in range(1, most + 1))])
        self._show()
        if self.nodes.current < 0:
            self.nodes.selectRow(0)
        self.source.setFocus()

    def blocked(self) -> str | None:
        return self._problem

    @property
    def _ends(self) -> _Ends:
        choices = (*self._names, None)
        return _Ends(choices[self.source.currentIndex()], choices[self.sink.currentIndex()])

    def _add(self, required: bool) -> None:
        self._rules[self._ends] = required
        self._show()

    def _remove_rule(self) -> None:
        if (position := self.rules.current) >= 0:
            del self._rules[list(self._rules)[position]]
            self._show()
            self.rules.selectRow(min(position, len(self._rules) - 1))

    def _set_tier(self, tier: int) -> None:
        for index in self.nodes.selectionModel().selectedRows():
            self._tiers[self._names[index.row()]] = tier
        self._show()

    def _in_use(self, ends: _Ends) -> bool:
        return all(end is None or end in self._names for end in ends)

    def _arcs(self, required: bool) -> list[Arc]:
        """An arc that is required by name is an exception to a ban on any node."""
        names = self._names
        return [
            (parent, child)
            for ends, kind in self._rules.items()
            if kind == required and self._in_use(ends)
            for parent in ([ends.parent] if ends.parent else names)
            for child in ([ends.child] if ends.child else names)
            if parent != child and (required or not self._rules.get(_Ends(parent, child)))
        ]

    def _show(self) -> None:
        names, tiers = self._names, self._tiers
        times = sorted({tiers.get(name, 0) for name in names} - {0})
        given = self._study.constraints = Options(
            required=self._arcs(True),
            forbidden=self._arcs(False),
            tiers=[[name for name in names if tiers.get(name) == time] for time in times],
            max_parents=None if self.limit.value() < 0 else self.limit.value(),
        )
        try:
            constraints_on(names, given["required"], given["forbidden"], given["tiers"], given["max_parents"])
            self._problem = None
        except BayesloomError as error:
            self._problem = str(error)
        self.rules.fill(("Arc", "Rule"), [self._row(*rule) for rule in self._rules.items()])
        marks = (Cell(f"Tier {tiers[name]}", strong=True) if tiers.get(name) else None for name in names)
        self.nodes.fill(
            ("Node", "Time tier"),
            [
                [Cell(name), mark or Cell("any time", "quiet")]
                for name, mark in zip(names, marks, strict=True)
            ],
        )
        named = [*(name for name in tiers if tiers[name]), *(end for ends in self._rules for end in ends)]
        gone = [name for name in dict.fromkeys(named) if name and name not in names]
        self.aside.setText(f"No longer a node, so its constraints are set aside: {listing(gone)}.")
        self.aside.setVisible(bool(gone))
        self._show_tier()
        self._enable()
        self.changed.emit()

    def _row(self, ends: _Ends, required: bool) -> list[Cell]:
        arc = " → ".join(end or _ANY for end in ends)
        if not self._in_use(ends):
            return [Cell(arc, "quiet"), Cell("set aside", "quiet")]
        return [Cell(arc), Cell("required", "good") if required else Cell("forbidden", "bad")]

    def _show_tier(self) -> None:
        if self.nodes.current >= 0:
            self.tier.show_value(self._tiers.get(self._names[self.nodes.current], 0))

    def _enable(self) -> None:
        ends = self._ends
        self._forbid.setEnabled(ends.parent != ends.child)
        self._require.setEnabled(ends.parent != ends.child and None not in ends)
        self._remove.setEnabled(self.rules.current >= 0)


def _on_key(widget: QWidget, keys: str) -> QShortcut:
    shortcut = QShortcut(QKeySequence(keys), widget)
    shortcut.setContext(Qt.ShortcutContext.WidgetShortcut)
    return shortcut
