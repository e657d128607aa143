"""The soft-evidence editor: one set of numbers, and both readings of it side by side."""

import math
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QFrame, QLineEdit, QWidget

from bayesloom.editing.evidence import set_finding
from bayesloom.errors import BayesloomError, InvalidFinding
from bayesloom.model.findings import Distribution, Finding, Likelihood, Mean
from bayesloom.model.network import Network
from bayesloom.progress import Progress
from bayesloom.report.numbers import percent
from bayesloom_app.jobs import Latest
from bayesloom_app.monitors.weights import WeightRows
from bayesloom_app.widgets.basics import Part, button, column, label, restyle, row
from bayesloom_app.widgets.numbers import read_or_nan
from bayesloom_app.workspace import Workspace

if TYPE_CHECKING:
    from bayesloom.inference.beliefs import Beliefs

_STATES_PREVIEWED = 4


class ReadingCard(QFrame):
    """One way to read the numbers, what the network would then believe, and the button that picks it."""

    def __init__(self, title: str, meaning: str, choose: Callable[[], object], primary: bool) -> None:
        super().__init__()
        self.setProperty("look", "card")
        self.preview = label(wrap=True)
        self.button = button(f"Use as {title}", choose, primary)
        self.setLayout(
            column(
                label(title, "heading"),
                label(meaning, "quiet", wrap=True),
                self.preview,
                None,
                self.button,
                margin=12,
            )
        )

    def say(self, text: str, possible: bool = True) -> None:
        self.preview.setText(text)
        restyle(self.preview, "look", None if possible else "bad")


class SoftEvidenceEditor(QDialog):
    def __init__(self, parent: QWidget, workspace: Workspace, name: str, typed: str = "") -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        name = workspace.document.instance(name)
        self._workspace, self._node = workspace, workspace.network[name]
        node, finding = self._node, workspace.network.findings.get(name)
        self.setWindowTitle(f"Soft Finding on {node.label}")
        start = (
            np.array(finding.weights)
            if isinstance(finding, Likelihood | Distribution)
            else np.full(len(node.states), 1 / len(node.states))
        )
        self.weights = WeightRows(node.states, start)
        self.cards: dict[type[Likelihood | Distribution], ReadingCard] = {
            Likelihood: ReadingCard(
                "Likelihood",
                "“My source points this way, this strongly.” It is weighed against all else "
                "that the network knows, so the belief will differ from your numbers.",
                partial(self._choose, Likelihood),
                primary=not isinstance(finding, Distribution),
            ),
            Distribution: ReadingCard(
                "Distribution",
                "“This is the belief, whatever else is seen.” The node takes exactly your numbers "
                "and keeps them under any other finding.",
                partial(self._choose, Distribution),
                primary=isinstance(finding, Distribution),
            ),
        }
        self.cards[Distribution if isinstance(finding, Distribution) else Likelihood].button.setDefault(True)
        self._jobs = {kind: Latest(workspace.jobs, self) for kind in self.cards}
        self.number = QLineEdit(f"{finding.value:g}" if isinstance(finding, Mean) else "")
        self._number_problem = label(look="bad", wrap=True)
        for part in (self.number, self._number_problem):
            part.setParent(self)
            if not node.variable.is_numeric:
                part.hide()
        hint = label(
            "Drag the bars or type numbers. A locked state keeps its number while the others move.",
            "quiet",
            wrap=True,
        )
        parts: list[Part] = [
            label(node.label, "title", wrap=True),
            *self._number_parts(),
            hint,
            self.weights,
            row(*self.cards.values(), spacing=10),
        ]
        layout = column(*parts, margin=16, spacing=10)
        layout.setStretch(len(parts) - 1, 1)
        self.setLayout(layout)
        self.resize(680, self.weights.maximumHeight() + 325 + 50 * node.variable.is_numeric)
        self.weights.changed.connect(self._preview)
        workspace.document.changed.connect(self._follow)
        self.finished.connect(self._stop)
        self._preview()
        field = (
            self.number
            if node.variable.is_numeric and (typed or isinstance(finding, Mean))
            else self.weights.fields[0]
        )
        self.show()
        field.setFocus()
        field.selectAll()
        if typed:
            field.insert(typed)

    def _number_parts(self) -> list[Part]:
        if not self._node.variable.is_numeric:
            return []
        self.number.setAccessibleName("Number")
        self.number.setPlaceholderText(f"A number{f' in {self._node.unit}' if self._node.unit else ''}")
        self.number.installEventFilter(self)
        self.value_button = button("Observe This Value", partial(self._use_number, float))
        self.mean_button = button("Use as Mean", partial(self._use_number, Mean))
        self.mean_button.setToolTip("Changes the belief as little as it can to give this expected value.")
        self._number_problem.hide()
        return [row(self.number, self.value_button, self.mean_button), self._number_problem]

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        entered = isinstance(event, QKeyEvent) and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if watched is self.number and entered and event.type() == QEvent.Type.KeyPress:
            was_mean = isinstance(self._workspace.network.findings.get(self._node.name), Mean)
            self._use_number(Mean if was_mean else float)
            return True
        return False

    def _use_number(self, kind: Callable[[float], Finding | float]) -> None:
        try:
            number = read_or_nan(self.number.text())
            if math.isnan(number):
                raise InvalidFinding("Type a number, such as 31.5.")
            network = set_finding(self._workspace.network, self._node.name, kind(number))
        except BayesloomError as error:
            self._number_problem.setText(str(error))
            self._number_problem.show()
        else:
            self._workspace.set_finding(self._node.name, network.findings[self._node.name])
            self.accept()

    def _choose(self, kind: type[Likelihood | Distribution]) -> None:
        self._workspace.set_finding(self._node.name, kind(self.weights.numbers))
        self.accept()

    def _preview(self) -> None:
        self._stop()
        workspace, network = self._workspace, self._workspace.network
        for kind, card in self.cards.items():
            try:
                findings = network.findings | {self._node.name: kind(self.weights.numbers)}
            except InvalidFinding:
                card.say("Give every state a number, none negative and not all 0.", possible=False)
                card.button.setEnabled(False)
                continue
            card.button.setEnabled(True)
            card.say("…")
            job = self._jobs[kind].start(
                "Previewing",
                partial(self._query, network.replace(findings=findings)),
                partial(self._describe, card),
                partial(self._refuse, card),
            )
            workspace.jobs.hurry(job)

    def _query(self, network: Network, progress: Progress) -> "Beliefs":
        return self._workspace.live.engine_for(network, progress).query(network.findings, progress)

    def _describe(self, card: ReadingCard, beliefs: "Beliefs") -> None:
        network, lines = beliefs.network, []
        for name in dict.fromkeys(filter(None, (self._node.name, network.target))):
            likeliest = sorted(np.argsort(-beliefs[name], kind="stable")[:_STATES_PREVIEWED].tolist())
            shares = ", ".join(
                f"{network[name].states[index]} {percent(beliefs[name][index])}" for index in likeliest
            )
            more = ", …" * (len(beliefs[name]) > _STATES_PREVIEWED)
            lines.append(f"{network[name].label} becomes {'' if beliefs.exact else 'about '}{shares}{more}")
        card.say("\n".join(lines))

    def _refuse(self, card: ReadingCard, error: BayesloomError) -> None:
        card.say(str(error), possible=False)

    def _follow(self, old: Network, new: Network) -> None:
        name = self._node.name
        same = new.resolves(name) and self._workspace.document.instance(name) == name
        if not same or (new[name].variable, new[name].role) != (self._node.variable, "chance"):
            self.reject()
        elif self.isVisible():
            self._preview()

    def _stop(self) -> None:
        for job in self._jobs.values():
            job.abandon()
