"""What the Learning Wizard's pages hand on, and how a learned network becomes a document."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from bayesloom.analysis.arc_confidence import ArcConfidence
from bayesloom.learning.structure.result import Learned
from bayesloom.learning.structure.settings import Options
from bayesloom.model.network import Network
from bayesloom_app.wizards.choice import DataChoice
from bayesloom_app.wizards.known_data import remember_data

if TYPE_CHECKING:
    from bayesloom_app.shell.window import MainWindow


@dataclass
class Study:
    """`ConstraintsPage` sets `constraints`, and `SearchPage` the rest. `options` include the constraints.

    The network in `learned` is laid out, and has no numbers yet.
    """

    choice: DataChoice = field(default_factory=DataChoice)
    constraints: Options = field(default_factory=Options)
    options: Options = field(default_factory=Options)
    learned: Learned | None = None
    confidence: ArcConfidence | None = None

    @property
    def network(self) -> Network:
        assert self.learned
        return self.learned.network

    def made(self, network: Network) -> bool:
        """Whether the network still has the states and the arcs that were learned."""
        return self.learned is not None and _shape(network) == _shape(self.network)


def _shape(network: Network) -> object:
    return {node.variable for node in network}, set(network.arcs)


_origins: "WeakKeyDictionary[MainWindow, Study]" = WeakKeyDictionary()


def origin(window: "MainWindow") -> Study | None:
    """The study from which the window's document came."""
    return _origins.get(window)


def open_document(window: "MainWindow", network: Network, study: Study | None = None) -> "MainWindow":
    """Show a network as an unsaved document: in this window if it is empty, and else in a new one."""
    window.finish_typing()
    if window.network.nodes or window.workspace.document.modified:
        window = type(window)()
        window.show()
    document = window.workspace.document
    document.reset(network, modified=True)
    if study:
        _origins[window] = study
        remember_data(document, study.choice)
        document.replaced.connect(lambda: _origins.pop(window, None))
    window.raise_()
    window.activateWindow()
    return window
