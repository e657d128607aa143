"""The panel that ranks what to observe next, again after every finding."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QCheckBox, QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from bayesloom.editing.grid_text import InvalidGrid
from bayesloom.errors import BayesloomError
from bayesloom.model.findings import Findings
from bayesloom.model.network import Network
from bayesloom.progress import Progress
from bayesloom.report.numbers import number_text
from bayesloom_app.analyses.follower import Follower, asked_target
from bayesloom_app.analyses.live_panel import LivePanel
from bayesloom_app.theme import theme
from bayesloom_app.widgets.basics import column, label, row, tooltip
from bayesloom_app.widgets.items import ROOT, Index
from bayesloom_app.widgets.numbers import read_finite
from bayesloom_app.widgets.text import LEFT, RIGHT
from bayesloom_app.workspace import Workspace

if TYPE_CHECKING:
    from bayesloom.analysis.value_of_information import Candidate, ValueOfInformation
    from bayesloom.inference.engine import Engine

NODE, BITS, COST = range(3)
_Role = Qt.ItemDataRole


class _Ranking(QAbstractTableModel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self.rows: Sequence[Candidate] = ()
        self._labels: list[str] = []

    def show(self, result: "ValueOfInformation | None") -> None:
        self.beginResetModel()
        self.rows = result.ranking if result else ()
        self._labels = [result.beliefs.network[row.node].label for row in result.ranking] if result else []
        self.endResetModel()

    def share(self, row: int) -> float:
        """Of the best value. Among nodes with a cost, one without has none to compare."""
        best, own = self.rows[0], self.rows[row]
        if best.bits_per_cost:
            return (own.bits_per_cost or 0) / best.bits_per_cost
        return own.bits / best.bits if best.bits else 0.0

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else 3

    def flags(self, index: Index) -> Qt.ItemFlag:
        return (
            super().flags(index) | Qt.ItemFlag.ItemIsEditable
            if index.column() == COST
            else super().flags(index)
        )

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if role == _Role.TextAlignmentRole:
            return RIGHT if section else LEFT
        return ("Node", "Bits", "Cost")[section] if role == _Role.DisplayRole and section < 3 else None

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        row, name = self.rows[index.row()], self._labels[index.row()]
        if role in (_Role.DisplayRole, _Role.EditRole):
            bits = "<0.001" if 0 < row.bits < 0.0005 else f"{row.bits:.3f}"
            return (name, bits, "" if row.cost is None else f"{row.cost:.10g}")[index.column()]
        if role == _Role.ToolTipRole:
            return tooltip(
                f"{name}\n{number_text(row.bits)} bits, {row.share:.1%} of the target's uncertainty"
            )
        return (RIGHT if index.column() else LEFT) if role == _Role.TextAlignmentRole else None

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        name, text = self.rows[index.row()].node, str(value).strip()

        def priced(network: Network) -> Network:
            try:
                costs = network.costs | {name: read_finite(text)} if text else network.costs.without([name])
            except InvalidGrid:
                raise BayesloomError(f"A cost is a number such as 40 or 2.5, not {text!r}.") from None
            return network if costs == network.costs else network.replace(costs=costs)

        return self._workspace.edit(f"Cost of {self._labels[index.row()]}", priced)


class _BarPainter(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        model, box = index.model(), QRectF(option.rect).adjusted(5, 0, -5, 0)
        assert isinstance(model, _Ranking)
        super().paint(painter, option, index)
        length = box.width() * model.share(index.row())
        painter.fillRect(QRectF(box.left(), box.bottom() - 5, length, 3), theme.colours.bar)


class ObserveNextPanel(LivePanel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.heading = label(look="quiet", wrap=True)
        self.per_cost = QCheckBox("Per cost")
        self.per_cost.setToolTip("Type a cost beside each node that could be observed.")
        self.leaves = QCheckBox("Leaves only")
        self.leaves.setToolTip(
            "Only nodes without children, which in most models are the tests and symptoms."
        )
        self.ranking, self.view = _Ranking(workspace), QTableView()
        view, header = self.view, self.view.horizontalHeader()
        view.setModel(self.ranking)
        view.setAccessibleName("What to observe next")
        view.setItemDelegateForColumn(NODE, _BarPainter(view))
        view.setShowGrid(False)
        view.setWordWrap(False)
        view.setTabKeyNavigation(False)
        view.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        view.verticalHeader().hide()
        view.verticalHeader().setDefaultSectionSize(30)
        header.setDefaultSectionSize(58)
        header.setHighlightSections(False)
        header.setSectionResizeMode(NODE, QHeaderView.ResizeMode.Stretch)
        self.setLayout(column(self.heading, view, row(self.per_cost, self.leaves, None), margin=8))
        self.setFocusProxy(view)
        self._follower = Follower(self, workspace, "Ranking observations", self._inputs, _ranked)
        self._follower.changed.connect(self._show)
        self.visibility_changed.connect(self._follower.follow)
        self.per_cost.toggled.connect(self._follower.follow)
        self.leaves.toggled.connect(self._follower.follow)
        view.clicked.connect(self._reveal)
        view.activated.connect(self._reveal)
        workspace.document.replaced.connect(lambda: self.per_cost.setChecked(bool(workspace.network.costs)))

    def _inputs(self) -> tuple[object, ...] | None:
        network, priced = self._workspace.network, self.per_cost.isChecked()
        return (
            (network.findings, network.costs if priced else None, self.leaves.isChecked(), network.target)
            if self.isVisible()
            else None
        )

    def _show(self) -> None:
        follower, result = self._follower, self._follower.value
        self.view.setColumnHidden(COST, not self.per_cost.isChecked())
        self.view.viewport().setEnabled(not follower.pending)
        if follower.pending:
            self.heading.setText("Ranking…")
            return
        self.ranking.show(result)
        if result is None:
            self.heading.setText(str(follower.error or ""))
        elif self.leaves.isChecked() and not any(result.bits.values()):
            self.heading.setText("No further leaf would tell anything about the target.")
        elif any(result.bits.values()):
            target = result.beliefs.network[result.target].label
            sampled = "" if result.beliefs.exact else " Approximate: from sampling."
            self.heading.setText(f"What each observation would tell about {target}.{sampled}")
        else:
            self.heading.setText("No further observation would tell anything about the target.")

    def _reveal(self, index: QModelIndex) -> None:
        if index.column() != COST:
            self._workspace.reveal(self._workspace.network.owner(self.ranking.rows[index.row()].node))


def _ranked(
    engine: "Engine",
    findings: Findings,
    costs: Mapping[str, float] | None,
    leaves: bool,
    _: object,
    progress: Progress,
) -> "ValueOfInformation":
    from bayesloom.analysis.value_of_information import value_of_information

    network, nodes = engine.network, None
    if leaves:
        # An arc into a utility or a decision makes no node less of an observation.
        causes = {
            network.owner(name) for node in network if node.role == "chance" for name in node.all_parents
        }
        nodes = [node.name for node in network if node.role == "chance" and node.name not in causes]
    return value_of_information(
        engine, findings, asked_target(network), nodes, costs or {}, progress=progress
    )
