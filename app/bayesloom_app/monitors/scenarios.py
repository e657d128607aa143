"""Named sets of findings: save, recall, rename, delete and compare."""

from collections.abc import Callable
from itertools import islice

from PySide6.QtCore import QItemSelectionModel, QSize, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from bayesloom.editing.evidence import delete_scenario, recall_scenario, rename_scenario, save_scenario
from bayesloom.editing.rebuild import unused_name
from bayesloom.errors import listing
from bayesloom.model.findings import describe_finding
from bayesloom.model.network import Network
from bayesloom_app.theme import icon, theme
from bayesloom_app.widgets.basics import IconButton, column, label, row, tooltip
from bayesloom_app.workspace import Workspace

_NAME = Qt.ItemDataRole.UserRole
_FINDINGS_LISTED = 40


class ScenarioPanel(QWidget):
    def __init__(self, workspace: Workspace, compare: Callable[[], object]) -> None:
        super().__init__()
        self._workspace = workspace
        self.list = QListWidget()
        self.list.setAccessibleName("Scenarios")
        self.list.setProperty("bare", True)
        self.list.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.list.setEditTriggers(QListWidget.EditTrigger.EditKeyPressed)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.save_button = IconButton("add", "Save the findings as a new scenario", self.save_new)
        self.update_button = IconButton(
            "save", "Replace the scenario's findings with the present ones", self._update
        )
        self.delete_button = IconButton("remove", "Delete the scenario", self._delete)
        self.compare_button = IconButton("report", "Compare", compare)
        self.compare_button.setToolTip("Compare the selected scenarios, or all")
        self._hint = label(look="quiet", wrap=True)
        tools = row(
            self.save_button, self.update_button, self.delete_button, None, self.compare_button, spacing=0
        )
        self.setLayout(column(tools, self._hint, self.list, margin=8))
        self.setFocusProxy(self.list)
        self.list.itemDoubleClicked.connect(self._recall)
        self.list.itemActivated.connect(self._recall)
        self.list.itemChanged.connect(self._rename)
        self.list.itemSelectionChanged.connect(self._enable)
        workspace.document.changed.connect(self._follow)
        self._enable()

    def sizeHint(self) -> QSize:
        return QSize(190, 400)

    def chosen(self) -> list[str]:
        return [item.data(_NAME) for item in sorted(self.list.selectedItems(), key=self.list.row)]

    def save_new(self) -> None:
        before = self._workspace.network
        name = unused_name("Scenario 1", before.scenarios)
        self._workspace.edit("Save Scenario", lambda network: save_scenario(network, name))
        if twins := [other for other, findings in before.scenarios.items() if findings == before.findings]:
            self._workspace.tell_with_undo(f"These findings were already saved, as {listing(twins)}.")
        self.list.setCurrentRow(self.list.count() - 1, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self.list.editItem(self.list.currentItem())

    def _follow(self, old: Network, new: Network) -> None:
        if old.scenarios is not new.scenarios or old.findings is not new.findings:
            self._fill()

    def _fill(self) -> None:
        network = self._workspace.network
        self.list.blockSignals(True)
        while self.list.count() > len(network.scenarios):
            self.list.takeItem(self.list.count() - 1)
        for number, (name, findings) in enumerate(network.scenarios.items()):
            item = self.list.item(number) or QListWidgetItem(self.list)
            item.setText(name)
            item.setData(_NAME, name)
            item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
            in_force = findings == network.findings
            item.setIcon(
                icon("finding-hard", theme.colours.accent) if in_force else icon("dot", theme.colours.line)
            )
            said = (
                f"{network[node].label}: {describe_finding(network[node].variable, f)}"
                for node, f in islice(findings.items(), _FINDINGS_LISTED)
            )
            item.setToolTip(
                tooltip("\n".join(said) + "\n…" * (len(findings) > _FINDINGS_LISTED) or "No findings")
            )
        self.list.blockSignals(False)
        self._enable()

    def _enable(self) -> None:
        chosen, any_saved = len(self.list.selectedItems()), self.list.count() > 0
        self.update_button.setEnabled(chosen == 1)
        self.delete_button.setEnabled(chosen > 0)
        self.compare_button.setEnabled(any_saved)
        self._hint.setText(
            "Double-click to recall, F2 to rename."
            if any_saved
            else "Press + to keep the present findings under a name."
        )

    def _recall(self, item: QListWidgetItem) -> None:
        self._workspace.edit("Recall Scenario", lambda network: recall_scenario(network, item.data(_NAME)))

    def _rename(self, item: QListWidgetItem) -> None:
        old, new = item.data(_NAME), item.text().strip()
        if old == new or not self._workspace.edit(
            "Rename Scenario", lambda net: rename_scenario(net, old, new)
        ):
            self._fill()

    def _update(self) -> None:
        self._workspace.edit("Save Scenario", lambda network: save_scenario(network, self.chosen()[0]))

    def _delete(self) -> None:
        def without_chosen(network: Network) -> Network:
            for name in self.chosen():
                network = delete_scenario(network, name)
            return network

        self._workspace.edit("Delete Scenario", without_chosen)
