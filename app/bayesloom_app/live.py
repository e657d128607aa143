"""Beliefs that follow the document. The latest request wins, and older answers are never shown as current."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from bayesloom.errors import BayesloomError
from bayesloom.model.network import Network
from bayesloom.model.node import Node
from bayesloom.model.values import Floats
from bayesloom.progress import Progress
from bayesloom_app.document import Document
from bayesloom_app.jobs import Jobs, Latest

if TYPE_CHECKING:
    from bayesloom.inference.beliefs import Beliefs
    from bayesloom.inference.engine import Engine


@dataclass(frozen=True)
class Answer:
    engine: "Engine"
    beliefs: "Beliefs"
    prior: "Beliefs"
    information_gain: float


class LiveBeliefs(QObject):
    """`answer` is for the document as it stands, unless `pending`. With an `error` there is no answer."""

    changed = Signal()

    def __init__(self, document: Document, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.jobs = Jobs(1, self)
        self.answer: Answer | None = None
        self.error: BayesloomError | None = None
        self.intervals: Mapping[str, tuple[Floats, Floats]] = {}  # credible ones, while whiskers are on
        self._document = document
        self._previous: Beliefs | None = None
        self._query = Latest(self.jobs, self)
        self._engine: Engine | None = None
        self._compiling = threading.Lock()
        self._compilation = Latest(self.jobs, self)
        document.changed.connect(self._follow)
        document.replaced.connect(self._forget)
        document.time_step_changed.connect(self.changed)

    @property
    def pending(self) -> bool:
        return self._query.pending

    @property
    def clashing(self) -> tuple[str, ...]:
        """The findings that cannot all hold, or that cannot be known yet."""
        return getattr(self.error, "findings", ())

    def instance(self, node: Node) -> str:
        return self._document.instance(node.name)

    def belief(self, node: Node, instance: str | None = None) -> Floats | None:
        """At the present time step, unless `instance` names another."""
        return belief_in(self.answer.beliefs if self.answer else None, node, instance or self.instance(node))

    def previous_belief(self, node: Node) -> Floats | None:
        """The belief before the last change."""
        return belief_in(self._previous, node, self.instance(node))

    def engine_for(self, network: Network, progress: Progress) -> "Engine":
        """An engine for any snapshot, compiled only as far as it differs. For worker threads."""
        if self._engine is None:
            progress("Preparing the engine", None)
        from bayesloom.inference.engine import compile  # slow, so not before the first paint

        while not self._compiling.acquire(timeout=0.05):
            progress("Waiting for the network to compile", None)
        try:
            known = self._engine
            self._engine = known.updated(network, progress) if known else compile(network, progress=progress)
            return self._engine
        finally:
            self._compiling.release()

    def refresh(self) -> None:
        work = partial(self._compute, self._document.network, self.answer)
        self.error = None
        self.jobs.hurry(self._query.start("Updating beliefs", work, self._succeed, self._fail))
        if self.pending:
            self.changed.emit()

    def _follow(self, old: Network, new: Network) -> None:
        if old.nodes is not new.nodes:
            # Compiling is a job of its own, so that a click meanwhile does not start it again.
            self._compilation.start(
                "Compiling", partial(self.engine_for, new), lambda _: None, lambda _: None
            )
        if old.nodes is not new.nodes or old.findings is not new.findings:
            self.refresh()

    def _forget(self) -> None:
        self._previous = None
        if self.pending:
            self.answer = None
        self.changed.emit()

    def _compute(self, network: Network, last: Answer | None, progress: Progress) -> Answer:
        engine = self.engine_for(network, progress)
        from bayesloom.analysis.context import interventions
        from bayesloom.analysis.information_gain import straw_log_loss

        beliefs = engine.query(network.findings, progress)
        setting = interventions(network.findings)
        # The prior keeps the policies that are best for the findings, or a decision made would be impossible.
        if len(setting) == len(network.findings):
            prior = beliefs
        elif last and last.prior.network.nodes is beliefs.network.nodes and last.prior.findings == setting:
            prior = last.prior
        else:
            prior = engine.plain(network.findings, progress).query(setting, progress)
        return Answer(engine, beliefs, prior, straw_log_loss(prior, beliefs) + beliefs.log2_probability)

    def _succeed(self, answer: Answer) -> None:
        self._previous = self.answer.beliefs if self.answer else self._previous
        self.answer = answer
        self.changed.emit()

    def _fail(self, error: BayesloomError) -> None:
        self._previous = self.answer.beliefs if self.answer else self._previous
        self.answer, self.error = None, error
        self.changed.emit()


def belief_in(beliefs: "Beliefs | None", node: Node, name: str) -> Floats | None:
    if beliefs is None or name not in beliefs.network or beliefs.network[name].states != node.states:
        return None
    return beliefs[name]
