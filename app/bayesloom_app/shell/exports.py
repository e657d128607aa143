"""Writing the window's network for other programs: in their formats, or as a picture."""

from typing import TYPE_CHECKING

from bayesloom.disk import write_atomically
from bayesloom_app.canvas.export import for_export, picture_bytes
from bayesloom_app.shell.files import OWN_SUFFIX
from bayesloom_app.widgets.file_dialogs import ask_to_save
from bayesloom_app.workspace import Notice

if TYPE_CHECKING:
    from bayesloom_app.shell.window import MainWindow


def export_network(window: "MainWindow") -> None:
    from bayesloom.formats.files import FORMATS, export_losses, write_network

    workspace, network = window.workspace, window.network
    others = {each.suffix: each.title for each in FORMATS if each.suffix != OWN_SUFFIX}
    if (path := ask_to_save(window, "Export the Network", _stem(window), others)) is None:
        return

    def write() -> None:
        workspace.withdrawn.emit("message")
        window.files.export(path, lambda _: write_network(network, path))

    def confirm(losses: list[str]) -> None:
        if losses:
            text = f"{path.name} will not keep: {'; '.join(losses)}."
            workspace.tell(Notice(text, actions=[("Export Anyway", write)]))
        else:
            write()

    workspace.disk.start("Checking the export", lambda _: export_losses(network, path), confirm)


def export_picture(window: "MainWindow") -> None:
    from bayesloom.report.lent import PICTURE_FORMATS, picture_suffix

    if path := ask_to_save(window, "Export a Picture", stem := _stem(window), PICTURE_FORMATS):
        painting = for_export(window.canvas.painting())
        window.files.export(
            path, lambda _: write_atomically(path, picture_bytes(painting, stem, picture_suffix(path)))
        )


def _stem(window: "MainWindow") -> str:
    return window.workspace.document.title.removesuffix(OWN_SUFFIX)
