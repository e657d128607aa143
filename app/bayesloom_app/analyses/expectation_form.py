"""The form that adds an expectation to a scenario."""

from collections.abc import Iterable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QComboBox, QFormLayout, QFrame

from bayesloom.model.expectation import RELATIONS, Expectation
from bayesloom.model.network import Network
from bayesloom_app.widgets.basics import button, column, row
from bayesloom_app.widgets.choosers import choice_box, instance_choices, offer
from bayesloom_app.widgets.numbers import NumberField
from bayesloom_app.workspace import Workspace


class ExpectationForm(QFrame):
    closed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.setProperty("look", "card")
        self.scenario, self.node, self.state, self.relation = map(
            choice_box, ("Scenario", "Node", "State", "Relation")
        )
        offer(self.relation, zip(("above", "at least", "below", "at most"), RELATIONS, strict=True))
        self.probability = NumberField("Probability", 0.5)
        form = QFormLayout()
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for box in (self.scenario, self.node, self.state):
            form.addRow(box.accessibleName(), box)
        form.addRow("Belief", row(self.relation, self.probability, spacing=4))
        buttons = row(None, button("Cancel", self._close), button("Add", self._add, primary=True))
        self.setLayout(column(form, buttons, margin=8))
        self.node.currentIndexChanged.connect(self._offer_states)
        workspace.document.changed.connect(self._follow)
        self.hide()

    def open(self) -> None:
        """Start from the selected node, and the scenario that the findings match."""
        network, document = self._workspace.network, self._workspace.document
        self.show()
        self._follow()
        matching = (name for name, findings in network.scenarios.items() if findings == network.findings)
        _pick(self.scenario, matching)
        _pick(
            self.node,
            (network.instances(name)[-1] for name in (document.selection.current, network.target) if name),
        )
        self.probability.setFocus()
        self.probability.selectAll()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._add()
        elif event.key() == Qt.Key.Key_Escape:
            self._close()
        else:
            super().keyPressEvent(event)

    def _follow(self) -> None:
        if not self.isHidden():
            network = self._workspace.network
            offer(self.scenario, [("No findings", None), *((name, name) for name in network.scenarios)])
            offer(self.node, instance_choices(network, network.names))
            self._offer_states()

    def _offer_states(self) -> None:
        name = self.node.currentData()
        offer(
            self.state, ((state, state) for state in (self._workspace.network[name].states if name else ()))
        )

    def _add(self) -> None:
        def added(network: Network) -> Network:
            node, state, relation = (box.currentData() for box in (self.node, self.state, self.relation))
            expected = Expectation(
                node, state, relation, self.probability.required(), self.scenario.currentData()
            )
            return network.replace(expectations=[*network.expectations, expected])

        if self.node.count() and self._workspace.edit("Add Expectation", added):
            self._close()

    def _close(self) -> None:
        self.hide()
        self.closed.emit()


def _pick(box: QComboBox, values: Iterable[str]) -> None:
    box.setCurrentIndex(max(box.findData(next(iter(values), None)), 0))
