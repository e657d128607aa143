"""The status bar's figures, and the notices about beliefs that cannot be had."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QStatusBar

from bayesloom.errors import Cancelled, ImpossibleEvidence
from bayesloom.report.numbers import bits_text, counted, number_text, probability_from_log2, tree_size_text
from bayesloom_app.monitors.reading import Reading
from bayesloom_app.theme import font
from bayesloom_app.widgets.activity import Activity
from bayesloom_app.widgets.basics import label, restyle, tooltip
from bayesloom_app.widgets.text import elided
from bayesloom_app.workspace import Notice, Workspace

_TOPIC = "beliefs"
_MOST_OFFERS = 4


class StatusBar(QStatusBar):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.setSizeGripEnabled(False)
        self.setContentsMargins(8, 0, 0, 0)
        self.setFixedHeight(32)
        self.activity = Activity([workspace.disk, workspace.live.jobs, workspace.jobs])
        self.addWidget(self.activity)
        self.engine, self.probability, self.log_loss, self.gain = self._figures = [label() for _ in range(4)]
        self.utility, self.target = label(look="strong"), label(look="strong")
        for figure in (self.engine, self.target, self.utility, *self._figures[1:]):
            figure.setFont(font(12))
            figure.setContentsMargins(8, 0, 10, 0)
            self.addPermanentWidget(figure)
        self.target.setMinimumWidth(1)  # a long name must not widen the window
        self.utility.setToolTip("What the diagram is worth, if every open decision is made in the best way")
        self.utility.hide()
        self.probability.setToolTip("The probability of all the findings together")
        self.log_loss.setToolTip("How surprising the findings are: −log2 P(E)")
        self.gain.setToolTip("Above 0 the findings agree with each other; below 0 they conflict")
        workspace.live.changed.connect(self._refresh)
        workspace.document.changed.connect(self._show_target)
        self._show_target()

    def _show_target(self) -> None:
        """It stays in sight, wherever the canvas and the monitors have gone."""
        network, live = self._workspace.network, self._workspace.live
        self.target.setVisible(network.target is not None)
        if network.target is None:
            return
        reading = Reading.of(node := network[network.target], network, live)
        if node.role == "chance" and node.variable.is_two_valued:
            state = node.variable.true_index
        elif reading.options is not None:
            state = int(np.nan_to_num(reading.options, nan=-np.inf).argmax())
        else:
            state = 0 if reading.belief is None else int(reading.belief.argmax())
        said = elided(node.label, 130, 12, True) + ("" if reading.step is None else f"[{reading.step}]")
        if node.role != "utility":
            said += f" = {elided(node.states[state], 80, 12, True)}"
        self.target.setText(f"{said}  {reading.figure(state)}")
        self.target.setToolTip(tooltip(reading.description))

    def _refresh(self) -> None:
        live, network = self._workspace.live, self._workspace.network
        answer = None if live.pending else live.answer
        figures = ["…" if live.pending else "–"] * 3
        engine = counted(len(network), "node")
        if network.horizon:
            engine += f" · {counted(network.horizon, 'step')}"
        outlook = answer.beliefs.outlook if answer else None
        self.utility.setVisible(not network.is_plain and any(node.role == "utility" for node in network))
        self.utility.setText(
            f"Expected utility  {number_text(outlook.expected_utility) if outlook else figures[0]}"
        )
        if answer:
            log2 = answer.beliefs.log2_probability
            about = "" if answer.beliefs.exact else "≈ "
            figures = [
                about + text
                for text in (
                    probability_from_log2(log2),
                    f"{bits_text(-log2)} bits",
                    f"{bits_text(answer.information_gain)} bits",
                )
            ]
            engine += (
                " · exact"
                if answer.beliefs.exact
                else f" · approximate, ±{answer.beliefs.standard_error:.2%}"
            )
            self.engine.setToolTip(tooltip(engine_summary(self._workspace)))
        elif isinstance(live.error, ImpossibleEvidence):
            figures[0] = "0 (impossible)"
        self.engine.setText(engine)
        restyle(self.engine, "look", "bad" if answer and not answer.beliefs.exact else "quiet")
        for figure, name, text in zip(
            self._figures[1:], ("P(E)", "Log-loss", "Information gain"), figures, strict=True
        ):
            figure.setText(f"{name}  {text}")
        self._show_target()
        self._explain()

    def _explain(self) -> None:
        workspace, live = self._workspace, self._workspace.live
        if live.error is None:
            workspace.withdrawn.emit(_TOPIC)
        elif live.clashing:
            clashing = set(live.clashing)
            latest_first = [name for name in reversed(list(workspace.network.findings)) if name in clashing]
            offers = [
                (f"Retract {workspace.network[name].label}", partial(workspace.set_finding, name, None))
                for name in latest_first[:_MOST_OFFERS]
            ]
            workspace.tell(Notice(str(live.error), True, offers, _TOPIC))
        else:
            text = (
                "Beliefs are not up to date, so none are shown."
                if isinstance(live.error, Cancelled)
                else str(live.error)
            )
            workspace.tell(Notice(text, True, [("Try Again", live.refresh)], _TOPIC))


def engine_summary(workspace: Workspace) -> str:
    if workspace.live.answer is None:
        return "The network is not compiled at the moment."
    engine = workspace.live.answer.engine
    how = "Beliefs are exact." if engine.exact else "That is past the memory budget, so beliefs are sampled."
    return f"{tree_size_text(engine.size)} {how}"
