"""The File menu."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QApplication

from bayesloom_app.commands.command import Command, anytime, needs_nodes
from bayesloom_app.settings import recent_files
from bayesloom_app.shell.exports import export_network, export_picture
from bayesloom_app.widgets.picker import Choice, Picker
from bayesloom_resources import EXAMPLES, Example

if TYPE_CHECKING:
    from bayesloom_app.shell.window import MainWindow


def _open_recent(window: "MainWindow") -> None:
    choices = [
        Choice(path.name, partial(window.files.open, path), path.parent.name, str(path))
        for path in recent_files()
    ]
    Picker(window, "Open a recent file", choices)


def _example(example: Example) -> Command:
    return Command(
        f"example-{example.stem}",
        example.title,
        "File/Examples",
        lambda w: w.files.open_example(example),
        example.summary,
        obstacle=anytime,
    )


COMMANDS = (
    Command(
        "new",
        "New",
        "File",
        lambda w: w.files.new(),
        "Draw a network on an empty canvas.",
        "Ctrl+N",
        "new",
        anytime,
    ),
    Command(
        "new-window",
        "New Window",
        "File",
        lambda w: type(w)().show(),
        "Work on a second network beside this one.",
        "Ctrl+Shift+N",
        obstacle=anytime,
    ),
    Command(
        "open",
        "Open…",
        "File",
        lambda w: w.files.ask_to_open(),
        "Open a network file, or drop one on this window.",
        "Ctrl+O",
        "open",
        anytime,
    ),
    Command(
        "open-recent",
        "Open Recent…",
        "File",
        _open_recent,
        "Choose among the files used last.",
        "Ctrl+Shift+O",
        obstacle=lambda _: None if recent_files() else "No file has been opened yet.",
    ),
    *map(_example, EXAMPLES),
    Command(
        "save",
        "Save",
        "File",
        lambda w: w.files.save(),
        "Save everything as a .bloom file.",
        "Ctrl+S",
        "save",
        starts_group=True,
    ),
    Command(
        "save-as", "Save As…", "File", lambda w: w.files.save_as(), "Save under another name.", "Ctrl+Shift+S"
    ),
    Command(
        "export-network",
        "Network…",
        "File/Export",
        export_network,
        "Write the network for another tool.",
        obstacle=needs_nodes,
    ),
    Command(
        "export-picture",
        "Picture…",
        "File/Export",
        export_picture,
        "Write the canvas as PNG, SVG or PDF.",
        obstacle=needs_nodes,
    ),
    Command(
        "close",
        "Close Window",
        "File",
        lambda w: w.close(),
        "Close this window.",
        "Ctrl+W",
        obstacle=anytime,
        starts_group=True,
    ),
    Command(
        "quit",
        "Quit",
        "File",
        lambda _: QApplication.closeAllWindows(),
        "Close every window.",
        "Ctrl+Q",
        obstacle=anytime,
    ),
)
