"""The open network, its history and what is selected in it.

Undo is snapshots: the history is a list of immutable networks, which share whatever an edit left alone.
"""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from bayesloom.drawing.arrange import placed
from bayesloom.model.definitions.plain import Plain
from bayesloom.model.definitions.utility import Utility
from bayesloom.model.network import Network
from bayesloom.model.node import Node
from bayesloom.model.steps import at_step
from bayesloom.model.values import Flags, Floats

MAX_UNDO_STEPS = 1000
MAX_UNDO_BYTES = 2**30


@dataclass(frozen=True)
class Selection:
    """Nodes in the order of choosing, arcs as (parent, child), and notes by position.

    The parent of a temporal arc carries its lag, as in "Rain[t-1]".
    """

    nodes: tuple[str, ...] = ()
    arcs: tuple[tuple[str, str], ...] = ()
    notes: tuple[int, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.nodes or self.arcs or self.notes)

    @property
    def current(self) -> str | None:
        """The node that editors follow."""
        return self.nodes[-1] if self.nodes else None

    def within(self, network: Network) -> "Selection":
        return Selection(
            tuple(name for name in self.nodes if name in network),
            tuple(arc for arc in self.arcs if arc[1] in network and arc[0] in network[arc[1]].all_parents),
            tuple(index for index in self.notes if index < len(network.layout.notes)),
        )


class _Step(NamedTuple):
    title: str
    network: Network
    merge: Hashable = None
    table_bytes: int = 0


class Document(QObject):
    changed = Signal(object, object)  # the old network and the new; compare their parts by identity
    replaced = Signal()  # by another document, after `changed`
    saved = Signal()
    selection_changed = Signal()
    time_step_changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._steps = [_Step("", Network())]
        self._at = 0
        self._on_disk: Network | None = self.network
        self.path: Path | None = None
        self._source: Path | None = None
        self.selection = Selection()
        self.time_step = 0  # of a dynamic network: the one that monitors show and findings go to

    @property
    def network(self) -> Network:
        return self._steps[self._at].network

    @property
    def modified(self) -> bool:
        return self.network is not self._on_disk

    @property
    def title(self) -> str:
        if self.path:
            return self.path.name
        return self._source.stem if self._source else self.network.name or "Untitled"

    @property
    def undo_title(self) -> str | None:
        return self._steps[self._at].title if self._at else None

    @property
    def redo_title(self) -> str | None:
        return self._steps[self._at + 1].title if self._at + 1 < len(self._steps) else None

    def reset(
        self, network: Network, path: Path | None = None, modified: bool = False, source: Path | None = None
    ) -> None:
        """Start over with another network, and no history. It is saved to `path`, and came from `source`."""
        old, self._source = self.network, source
        self._steps, self._at = [_Step("", placed(network))], 0
        self._on_disk, self.path = None if modified else self.network, path
        self.time_step = 0
        self._announce(old, Selection())
        self.replaced.emit()

    def apply(self, title: str, network: Network, merge: Hashable = None) -> None:
        """Make one undoable step. Steps in a row with an equal `merge` key become one, as in a drag."""
        old, last = self.network, self._steps[self._at]
        if network is old:
            return
        if merge is not None and merge == last.merge and self._at:
            self._at -= 1
        del self._steps[self._at + 1 :]
        self._steps.append(_Step(title, placed(network), merge, _new_table_bytes(self.network, network)))
        while len(self._steps) > 2 and (
            len(self._steps) > MAX_UNDO_STEPS + 1
            or sum(step.table_bytes for step in self._steps) > MAX_UNDO_BYTES
        ):
            del self._steps[0]
        self._at = len(self._steps) - 1
        self._announce(old, self.selection)

    def undo(self) -> None:
        self._go(max(self._at - 1, 0))

    def redo(self) -> None:
        self._go(min(self._at + 1, len(self._steps) - 1))

    def mark_saved(self, network: Network, path: Path) -> None:
        self._on_disk, self.path = network, path
        self.saved.emit()

    def select(self, selection: Selection) -> None:
        if (selection := selection.within(self.network)) != self.selection:
            self.selection = selection
            self.selection_changed.emit()

    def select_nodes(self, names: Iterable[str]) -> None:
        self.select(Selection(tuple(dict.fromkeys(names))))

    def go_to_time_step(self, step: int) -> None:
        if (step := self._within_horizon(step)) != self.time_step:
            self.time_step = step
            self.time_step_changed.emit()

    def instance(self, name: str) -> str:
        """The name under which a node has its finding and its beliefs at the present time step."""
        network = self.network
        recurs = network.horizon is not None and name in network and not network[name].static
        return at_step(name, self.time_step) if recurs else name

    def _within_horizon(self, step: int) -> int:
        return min(max(step, 0), (self.network.horizon or 1) - 1)

    def _go(self, step: int) -> None:
        old, self._at = self.network, step
        self._announce(old, self.selection)

    def _announce(self, old: Network, selection: Selection) -> None:
        # The selection is made valid first, since those who hear of the change will read it.
        before, self.selection = self.selection, _followed(selection, old, self.network)
        self.time_step = self._within_horizon(self.time_step)
        self.changed.emit(old, self.network)
        if self.selection != before:
            self.selection_changed.emit()


def _followed(selection: Selection, old: Network, new: Network) -> Selection:
    """The selection after an edit. A renamed node stays selected."""
    if old.nodes is not new.nodes and len(old) == len(new):
        renamed = {was: now for was, now in zip(old.names, new.names, strict=True) if was not in new}
        selection = Selection(
            tuple(renamed.get(name, name) for name in selection.nodes), selection.arcs, selection.notes
        )
    return selection.within(new)


def _new_table_bytes(old: Network, new: Network) -> int:
    if old.nodes is new.nodes:
        return 0
    before, after = {id(node) for node in old}, {id(node) for node in new}
    kept = set(map(_place, _arrays(node for node in old if id(node) not in after)))
    fresh = _arrays(node for node in new if id(node) not in before)
    return sum(array.nbytes for array in fresh if _place(array) not in kept)


def _arrays(nodes: Iterable[Node]) -> Iterator[Floats | Flags]:
    for node in nodes:
        yield from (array for array in (node.counts, node.experience, node.frozen) if array is not None)
        yield from _arrays(early.node for early in node.first)
        if isinstance(node.definition, Plain):
            yield node.definition.numbers
        elif isinstance(node.definition, Utility):
            yield node.definition.values


def _place(array: Floats | Flags) -> int:
    """Where the numbers lie in memory, which is the same for a reshaped view of them."""
    return array.ctypes.data
