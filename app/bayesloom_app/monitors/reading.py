"""All that the window shows about one node, as a value and in words."""

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtGui import QColor

from bayesloom.model.findings import (
    Finding,
    describe_finding,
    kind_of,
)
from bayesloom.model.network import Network
from bayesloom.model.node import Node
from bayesloom.model.steps import split_step
from bayesloom.model.values import Floats
from bayesloom.report.numbers import number_text, percent
from bayesloom_app.live import LiveBeliefs, belief_in
from bayesloom_app.theme import Colours

if TYPE_CHECKING:
    from bayesloom.inference.beliefs import Beliefs


@dataclass(frozen=True)
class Reading:
    """All that is shown about one node."""

    node: Node
    finding: Finding | None = None
    belief: Floats | None = None
    previous: Floats | None = None
    error: float | None = None  # the largest standard error, where beliefs are sampled
    stale: bool = False
    target: bool = False
    clashing: bool = False
    interval: tuple[Floats, Floats] | None = None  # each belief's credible range
    step: int | None = None  # where the node recurs in time
    options: Floats | None = None  # a decision's expected utilities, NaN for an option that is closed
    best: tuple[int, ...] = ()
    worth: float | None = None  # the expected value of a utility, or of the diagram for a decision

    @staticmethod
    def of(node: Node, network: Network, live: LiveBeliefs) -> "Reading":
        name = live.instance(node)
        reading = Reading.under(node, name, network, live.answer.beliefs if live.answer else None)
        return replace(
            reading,
            previous=live.previous_belief(node),
            stale=live.pending,
            clashing=name in live.clashing,
            interval=_interval(node, live) if reading.options is None else None,
        )

    @staticmethod
    def under(node: Node, name: str, network: Network, beliefs: "Beliefs | None") -> "Reading":
        """`name` is the node's at the time step that is shown."""
        belief = belief_in(beliefs, node, name)
        sampled = beliefs if beliefs is not None and not beliefs.exact and belief is not None else None
        reading = Reading(
            node,
            network.findings.get(name),
            belief,
            error=None if sampled is None else float(sampled.error(name).max()),
            target=node.name == network.target,
            step=None if name == node.name else split_step(name)[1],
        )
        if node.role == "chance" or beliefs is None or (outlook := beliefs.outlook) is None:
            return reading
        if node.role == "utility":
            return replace(reading, worth=outlook.utilities.get(name))
        if belief is None or name not in outlook.options:
            return reading
        options = outlook.options[name]
        best = tuple(outlook.best(name)) if np.isfinite(options).sum() > 1 else ()
        return replace(reading, options=options, best=best, worth=outlook.expected_utility)

    def colour(self, colours: Colours) -> QColor | None:
        """The colour of its finding, if it has one."""
        if self.clashing:
            return colours.bad
        return colours.finding(kind_of(self.finding)) if self.finding else None

    @property
    def summary(self) -> str:
        """Mean and spread of a numeric node, and the error of sampled beliefs."""
        parts = []
        if self.node.role == "decision":
            parts.append(self._decision_text())
        elif self.node.variable.has_mean and self.belief is not None and not self.stale:
            mean, deviation = self.node.variable.moments(self.belief)
            about = "≈ " * self.node.variable.has_rough_mean(self.belief)
            figures = f"mean {about}{number_text(mean)}, sd {about}{number_text(deviation)}"
            parts.append(f"{figures} {self.node.unit}".strip())
        if self.error is not None:
            parts.append(f"approximate, ±{self.error:.2%}")
        return " · ".join(parts)

    def _decision_text(self) -> str:
        if self.options is None or self.worth is None:
            return "" if self.belief is None else "how often the best policy takes each option"
        now, later = number_text(np.nanmax(self.options)), number_text(self.worth)
        return (
            "expected utility"
            if self.stale or now == later
            else f"if chosen now; deciding later gives {later}"
        )

    def figure(self, state: int) -> str:
        """What stands at the end of a row."""
        if self.stale:
            return "…"
        if self.options is not None:
            return "–" if math.isnan(self.options[state]) else number_text(self.options[state])
        if self.node.role == "utility":
            return "–" if self.worth is None else number_text(self.worth)
        return "–" if self.belief is None else percent(self.belief[state])

    @property
    def description(self) -> str:
        """The reading in words, for tooltips and screen readers."""
        node = self.node
        lines = [
            f"{node.title} ({node.name})" if node.title not in ("", node.name) else node.name,
            node.description,
        ]
        lines += ["The target"] * self.target + [
            "Its finding clashes with others, or cannot be known yet"
        ] * self.clashing
        lines += [f"At step {self.step}"] * (self.step is not None)
        if node.role == "utility":
            lines.append(f"Expected utility: {self.figure(0)} {node.unit}".strip())
        if self.finding:
            lines.append(f"Finding: {describe_finding(node.variable, self.finding)}")
        if self.belief is not None and not self.stale:
            lines += [
                f"{state}: {self.figure(at)}{self._range_text(at)}{' (best)' * (at in self.best)}"
                for at, state in enumerate(node.states[:12])
            ]
        return "\n".join(line for line in [*lines, self.summary] if line)

    def _range_text(self, state: int) -> str:
        ends = [percent(end[state]) for end in self.interval or ()]
        return f" (95% credible: {' to '.join(ends)})" if ends else ""


def _interval(node: Node, live: LiveBeliefs) -> tuple[Floats, Floats] | None:
    interval = live.intervals.get(live.instance(node))
    current = interval and not live.pending and len(interval[0]) == len(node.states)
    return interval if current else None


def finding_icon(finding: Finding) -> str:
    return "finding-" + kind_of(finding).replace(" ", "-")
