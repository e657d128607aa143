"""The Edit menu."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QApplication

from bayesloom.editing.arcs import remove_arcs
from bayesloom.editing.clipboard import copy_nodes, duplicate_nodes, paste_nodes
from bayesloom.editing.nodes import remove_nodes
from bayesloom.editing.placement import set_note
from bayesloom.editing.time import remove_temporal_arc
from bayesloom.errors import listing
from bayesloom.model.network import Network
from bayesloom.model.steps import split_lag
from bayesloom.progress import Progress
from bayesloom_app.commands.command import Command, anytime, needs_document, needs_nodes, needs_selected
from bayesloom_app.document import Selection
from bayesloom_app.widgets.picker import Choice, Picker

if TYPE_CHECKING:
    from bayesloom_app.shell.window import MainWindow

_FRAGMENT = "application/x-bayesloom-nodes"


def _delete(window: "MainWindow", title: str = "Delete", *losses: str) -> None:
    selection = window.selection

    def delete(network: Network, progress: Progress) -> Network:
        for index in sorted(selection.notes, reverse=True):
            network = set_note(network, index, None)
        within_a_step = [arc for arc in selection.arcs if arc[0] in network]
        for parent, child in selection.arcs:
            if parent not in network:
                source, lag = split_lag(parent)
                network = remove_temporal_arc(network, source, child, lag, progress)
        return remove_nodes(remove_arcs(network, within_a_step, progress), selection.nodes, progress)

    window.workspace.document.select(Selection())
    window.workspace.restructure(title, delete, *losses)


def _copy(window: "MainWindow") -> None:
    from bayesloom.formats.files import format_of

    content = QMimeData()
    content.setData(
        _FRAGMENT,
        format_of("fragment.bloom").write(copy_nodes(window.network, window.selection.nodes)).encode(),
    )
    content.setText("\n".join(window.selection.nodes))
    QApplication.clipboard().setMimeData(content)


def _cut(window: "MainWindow") -> None:
    network, cut = window.network, set(window.selection.nodes)
    left = [
        node.label
        for node in network
        if node.name not in cut and cut & set(map(network.owner, node.all_parents))
    ]
    loss = f"The arcs to {listing(left)} are gone, and their tables averaged. Pasting restores neither."
    _copy(window)
    _delete(window, "Cut", *[loss] * bool(left))


def _paste(window: "MainWindow") -> None:
    from bayesloom.formats.files import format_of

    content = QApplication.clipboard().mimeData()
    if content is None or not content.hasFormat(_FRAGMENT):
        window.workspace.tell("There are no nodes to paste. Select some and copy them first.")
        return
    text = bytes(content.data(_FRAGMENT).data()).decode(errors="replace")
    at = window.canvas.drawing.free_spot(window.canvas.drawing.pointer())
    read = format_of("fragment.bloom").read
    _add_nodes(
        window,
        "Paste",
        lambda network, progress: paste_nodes(network, read(text), (at.x(), at.y()), progress).network,
    )


def _duplicate(window: "MainWindow") -> None:
    names = window.selection.nodes
    _add_nodes(window, "Duplicate", lambda network, _: duplicate_nodes(network, names).network)


def _add_nodes(window: "MainWindow", title: str, change: Callable[[Network, Progress], Network]) -> None:
    def select_new(before: Network) -> None:
        window.workspace.document.select_nodes(name for name in window.network.names if name not in before)

    window.workspace.edit_in_background(title, change, select_new)


def _select_all(window: "MainWindow") -> None:
    scene = window.canvas.scene
    window.workspace.document.select(Selection(tuple(scene.index), (), tuple(range(len(scene.notes)))))


def pick_node(
    window: "MainWindow",
    prompt: str,
    run: Callable[[str], object],
    obstacle: Callable[[str], str | None] = lambda _: None,
) -> None:
    choices = [
        Choice(
            node.label,
            partial(run, node.name),
            node.name if node.title else "",
            node.description[:200],
            obstacle(node.name),
        )
        for node in window.network
    ]
    Picker(window, prompt, choices)


def _find(window: "MainWindow") -> None:
    window.canvas.setFocus()
    pick_node(window, "Find a node", window.workspace.reveal)


COMMANDS = (
    Command(
        "undo",
        "Undo",
        "Edit",
        lambda w: w.workspace.document.undo(),
        "Take back the last change or finding.",
        "Ctrl+Z",
        "undo",
        lambda w: None if w.workspace.document.undo_title else "There is nothing to undo.",
    ),
    Command(
        "redo",
        "Redo",
        "Edit",
        lambda w: w.workspace.document.redo(),
        "Make the undone change again.",
        "Ctrl+Shift+Z Ctrl+Y",
        "redo",
        lambda w: None if w.workspace.document.redo_title else "There is nothing to redo.",
    ),
    Command(
        "cut",
        "Cut",
        "Edit",
        _cut,
        "Copy the selected nodes and delete them.",
        "Ctrl+X",
        obstacle=needs_selected(),
        starts_group=True,
        local=True,
    ),
    Command(
        "copy",
        "Copy",
        "Edit",
        _copy,
        "Copy the selected nodes with their tables.",
        "Ctrl+C",
        obstacle=needs_selected(),
        local=True,
    ),
    Command(
        "paste",
        "Paste",
        "Edit",
        _paste,
        "Add the copied nodes, from this window or another.",
        "Ctrl+V",
        obstacle=needs_document,
        local=True,
    ),
    Command(
        "duplicate",
        "Duplicate",
        "Edit",
        _duplicate,
        "Add copies of the selected nodes, with the same parents.",
        "Ctrl+D",
        obstacle=needs_selected(),
        local=True,
    ),
    Command(
        "delete",
        "Delete",
        "Edit",
        _delete,
        "Remove the selected nodes, arcs and notes.",
        "Del Backspace",
        obstacle=lambda w: None if w.selection else "Select something first.",
        local=True,
    ),
    Command(
        "select-all",
        "Select All",
        "Edit",
        _select_all,
        "Select every node and note.",
        "Ctrl+A",
        obstacle=needs_nodes,
        starts_group=True,
        local=True,
    ),
    Command(
        "find",
        "Find Node…",
        "Edit",
        _find,
        "Go to a node by typing part of its name.",
        "Ctrl+F",
        obstacle=needs_nodes,
    ),
    Command(
        "palette",
        "Command Palette…",
        "Edit",
        lambda w: Picker(w, "Type a command", w.commands.choices()),
        "Run any command by typing its name.",
        "Ctrl+K",
        obstacle=anytime,
    ),
)
