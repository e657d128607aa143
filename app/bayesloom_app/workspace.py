"""All that a panel needs: the document, its live beliefs, background jobs, and a way to tell the user."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject, Signal

from bayesloom.editing.notices import edit_notices
from bayesloom.errors import BayesloomError
from bayesloom.model.findings import Finding, Findings
from bayesloom.model.network import Network
from bayesloom.model.steps import split_step
from bayesloom.progress import Progress
from bayesloom_app.document import Document
from bayesloom_app.jobs import Jobs
from bayesloom_app.live import LiveBeliefs


@dataclass(frozen=True)
class Notice:
    """A message over the canvas. It takes the place of an earlier one on the same topic."""

    text: str
    error: bool = False
    actions: Sequence[tuple[str, Callable[[], object]]] = ()
    topic: str = "message"


class Workspace(QObject):
    noticed = Signal(object)
    withdrawn = Signal(str)  # a notice's topic
    refused = Signal(object)
    reveal_requested = Signal(str)  # a node to bring into view

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.document = Document(self)
        self.live = LiveBeliefs(self.document, self)
        self.jobs = Jobs(3, self)
        self.disk = Jobs(1, self)  # reads and writes files in the order asked
        self.jobs.failed.connect(self.refuse)
        self.disk.failed.connect(self.refuse)
        self.document.replaced.connect(self._drop_jobs)
        self.document.changed.connect(lambda: self.withdrawn.emit("message"))

    @property
    def network(self) -> Network:
        return self.document.network

    def edit(self, title: str, change: Callable[[Network], Network], merge: Hashable = None) -> bool:
        """Apply a quick edit as one undo step. A refusal is shown, and changes nothing."""
        try:
            network = change(self.network)
        except BayesloomError as error:
            self.refuse(error)
            return False
        self.document.apply(title, network, merge)
        return True

    def edit_in_background(
        self,
        title: str,
        change: Callable[[Network, Progress], Network],
        then: Callable[[Network], object] = lambda _: None,
    ) -> None:
        """Apply an edit that may take long, and call `then` with the network from before it.

        If the document moves on meanwhile, the edit is made again on the newer network.
        """
        snapshot = self.network

        def finish(network: Network) -> None:
            if self.network is snapshot:
                self.document.apply(title, network)
                then(snapshot)
            else:
                self.edit_in_background(title, change, then)

        job = self.jobs.start(title, partial(change, snapshot), finish)
        self.jobs.hurry(job, 0.04)

    def restructure(
        self, title: str, change: Callable[[Network, Progress], Network], *known_losses: str
    ) -> None:
        """Apply an edit of nodes, arcs or states, and say what it could not keep."""

        def tell_losses(before: Network) -> None:
            if losses := [*known_losses, *edit_notices(before, self.network)]:
                self.tell_with_undo(" ".join(losses))

        self.edit_in_background(title, change, tell_losses)

    def finding(self, name: str) -> Finding | None:
        return self.network.findings.get(self.document.instance(name))

    def nodes_with_findings(self) -> set[str]:
        """At any time step."""
        return set(map(self.network.owner, self.network.findings))

    def set_finding(self, name: str, finding: Finding | None, merge: Hashable = None) -> None:
        """Enter a finding on a node, or retract it. A name without a time step means the present one."""
        findings, name = self.network.findings, self.document.instance(name)
        if self.network.resolves(name):
            changed = findings.without([name]) if finding is None else findings | {name: finding}
            title = f"{'Retract' if finding is None else 'Finding on'} {self.network[name].label}"
            self.set_findings(title, changed, merge)

    def set_findings(self, title: str, findings: Findings, merge: Hashable = None) -> None:
        if findings != self.network.findings:
            self.edit(title, lambda network: network.replace(findings=findings), merge)

    def reveal(self, name: str) -> None:
        if self.network.resolves(name):
            if name not in self.network and (step := split_step(name)[1]) is not None:
                self.document.go_to_time_step(step)
            name = self.network.owner(name)
            self.document.select_nodes([name])
            self.reveal_requested.emit(name)

    def tell(self, notice: Notice | str) -> None:
        self.noticed.emit(Notice(notice) if isinstance(notice, str) else notice)

    def tell_with_undo(self, text: str) -> None:
        self.tell(Notice(text, actions=[("Undo", self.document.undo)]))

    def refuse(self, error: BayesloomError) -> None:
        self.tell(Notice(str(error), error=True))
        self.refused.emit(error)

    def _drop_jobs(self) -> None:
        for job in self.jobs.running:
            job.abandon()

    def close(self) -> None:
        for job in self.live.jobs.running:
            job.abandon()  # first, since a long job may be waiting for its compilation
        self.disk.close()
        self.jobs.close()
        self.live.jobs.close()
