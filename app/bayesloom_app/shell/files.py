"""Opening and saving the window's document. Nothing unsaved goes without a question."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakSet

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox

from bayesloom.drawing.arrange import placed, spread
from bayesloom.errors import BayesloomError
from bayesloom.model.network import Network
from bayesloom.progress import Progress
from bayesloom_app.jobs import Job
from bayesloom_app.settings import remember_file
from bayesloom_app.shell.recovery import Autosave, Slot, orphaned_slots
from bayesloom_app.shell.stamps import ChangedOnDisk, Stamp, require_unchanged, stamp_of
from bayesloom_app.widgets.file_dialogs import ask_for_network, ask_to_save
from bayesloom_app.workspace import Notice
from bayesloom_resources import Example

if TYPE_CHECKING:
    from bayesloom_app.shell.window import MainWindow

OWN_SUFFIX = ".bloom"
_IMPORT_TOPIC = "import"  # its own, so that the first click does not take the notice away
_Button = QMessageBox.StandardButton


class Files:
    def __init__(self, window: "MainWindow") -> None:
        self._window, self._workspace, self._document = window, window.workspace, window.workspace.document
        self._offered: list[Slot] = []
        self._stamps: dict[Path, Stamp] = {}  # of files as this window's document knows them
        self.autosave = Autosave(window.workspace, self._stamps)
        self._writing: WeakSet[Job] = WeakSet()
        self._document.replaced.connect(partial(self._workspace.withdrawn.emit, _IMPORT_TOPIC))

    def new(self) -> None:
        self.replace_with(Network())

    def replace_with(self, network: Network, modified: bool = False) -> None:
        self.when_safe(partial(self._document.reset, network, None, modified))

    def ask_to_open(self) -> None:
        if path := ask_for_network(self._window, "Open a Network"):
            self.open(path)

    def open(self, path: Path, prepare: Callable[[Network], Network] = lambda network: network) -> None:
        stamp = stamp_of(path)

        def show(network: Network) -> None:
            if self._stamps.get(path.resolve()) == stamp_of(path) != stamp:  # saved here since it was read
                self.open(path, prepare)
                return
            self._stamps[path.resolve()] = stamp
            # Another tool's file is imported: Save will not write over it.
            own = path.suffix.lower() == OWN_SUFFIX
            self._document.reset(network, path.resolve() if own else None, source=path)
            remember_file(path)

        self._load(path, show, prepare)

    def open_example(self, example: Example) -> None:
        def show(network: Network) -> None:
            self._document.reset(network)
            self._window.show_guide(example)

        self._load(example.network_path, show)

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        if self._document.path:
            self._write(self._document.path, then, over_changes=False)
        else:
            self.save_as(then)

    def save_as(self, then: Callable[[], object] = lambda: None) -> None:
        stem = self._document.path.stem if self._document.path else self._document.title
        path = ask_to_save(self._window, "Save the Network", stem, {OWN_SUFFIX: "Bayesloom network"})
        if path and path.suffix.lower() != OWN_SUFFIX:
            self._workspace.refuse(
                BayesloomError(
                    f"Nothing was saved: the name must end in {OWN_SUFFIX}. For other formats, export."
                )
            )
        elif path:
            self._write(path, then, over_changes=True)  # the dialog has asked

    def export(self, path: Path, work: Callable[[Progress], None]) -> None:
        """Write some other file. Closing waits for it."""
        tell = self._workspace.tell
        self._writing.add(
            self._workspace.disk.start(f"Exporting {path.name}", work, lambda _: tell(f"Exported to {path}."))
        )

    def when_safe(self, then: Callable[[], object]) -> None:
        """Go on once the document is saved, or its changes are given up."""
        self._window.finish_typing()
        window, network = self._window, self._document.network
        tables, fields = window.tables.unentered(), window.inspector.refused_fields()
        listed = [f"The field {field.box.accessibleName()} has text that was refused." for field in fields]
        listed += [f"{network[name].label} has {what}." for name, what in tables.items()]
        text = "\n".join([*listed[:8], "", "A file cannot hold that. Give it up?"])
        if (
            not listed
            or self._ask("Unfinished Entry", text, _Button.Cancel, _Button.Discard) == _Button.Discard
        ):
            self._when_saved(then)
        elif fields:
            window.show_panel("properties")
            fields[0].setFocus()
        else:
            self._workspace.reveal(next(iter(tables)))
            window.edit_table()

    def _when_saved(self, then: Callable[[], object]) -> None:
        self._window.finish_typing()
        # A save that ended after the document was replaced would lend its path to the next one.
        for job in [job for job in self._writing if job in self._workspace.disk.running]:
            self._workspace.disk.hurry(job, None)
        if not self._document.modified:
            then()
            return
        question = f"Save the changes to {self._document.title}?"
        answer = self._ask("Unsaved Changes", question, _Button.Save, _Button.Discard | _Button.Cancel)
        if answer == _Button.Save:
            self.save(partial(self._when_saved, then))  # it may be edited again while a long save runs
        elif answer == _Button.Discard:
            then()

    def _ask(self, title: str, text: str, default: _Button, others: _Button) -> int:
        box = QMessageBox(QMessageBox.Icon.NoIcon, title, "", default | others, self._window)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setText(text)
        box.setDefaultButton(default)
        answer = box.exec()
        box.deleteLater()
        return answer

    def offer_recovery(self) -> None:
        self._offered = orphaned_slots()
        for slot in self._offered:
            when = datetime.fromtimestamp(slot.path.stat().st_mtime).strftime("%d %B at %H:%M")
            text = f"Bayesloom stopped on {when} with unsaved changes to {slot.origin()[0]}."
            actions = [("Recover", partial(self._recover, slot)), ("Discard", partial(self._give_up, slot))]
            self._workspace.tell(Notice(text, actions=actions, topic=slot.path.name))

    def close(self) -> None:
        self.autosave.close()
        for slot in self._offered:
            slot.release()  # to be offered again next time

    def _recover(self, slot: Slot) -> None:
        def show(network: Network) -> None:
            if slot in self._offered:
                self._settle(slot)
                self.autosave.adopt(slot)
                _, path, stamp = slot.origin()
                if path:
                    self._stamps[path] = stamp
                self._document.reset(network, path, modified=True)

        self._load(slot.path, show)

    def _give_up(self, slot: Slot) -> None:
        self._settle(slot)
        slot.discard()

    def _settle(self, slot: Slot) -> None:
        self._offered.remove(slot)
        self._workspace.withdrawn.emit(slot.path.name)

    def _load(
        self,
        path: Path,
        show: Callable[[Network], None],
        prepare: Callable[[Network], Network] = lambda network: network,
    ) -> None:
        """Read first and ask afterwards, so that a broken file leaves the open document alone."""

        def read(progress: Progress) -> tuple[Network, list[str]]:
            from bayesloom.formats.files import import_network

            network, notices = import_network(path, lambda _, done: progress(f"Opening {path.name}", done))
            network = placed(prepare(network))
            if path.suffix.lower() != OWN_SUFFIX and not network.layout.automatic:
                network = spread(network)  # our nodes are larger than other tools'
            progress(f"Opening {path.name}", 1.0)
            return network, notices

        def finish(network: Network, notices: list[str]) -> None:
            show(network)
            if notices:
                self._workspace.tell(Notice("\n".join(notices), topic=_IMPORT_TOPIC))
                self._window.canvas.fit(covered=self._window.notices.height())

        self._workspace.disk.start(
            f"Opening {path.name}", read, lambda opened: self.when_safe(partial(finish, *opened))
        )

    def _write(self, path: Path, then: Callable[[], object], over_changes: bool) -> None:
        from bayesloom.formats.files import save

        self._window.finish_typing()
        if not self._document.network.name:
            self._workspace.edit("Name the Network", lambda network: network.replace(name=path.stem))
        network = self._document.network

        def write(_: Progress) -> None:
            if not over_changes:
                require_unchanged(path, self._stamps.get(path))
            save(network, path)
            self._stamps[path.resolve()] = stamp_of(path)

        def finish(_: None) -> None:
            self._document.mark_saved(network, path.resolve())
            self._workspace.withdrawn.emit("message")
            remember_file(path)
            then()

        def fail(error: BayesloomError) -> None:
            actions: list[tuple[str, Callable[[], object]]] = [("Save As…", self.save_as)]
            if isinstance(error, ChangedOnDisk):
                actions += [
                    ("Open It", partial(self._open_beside, path)),
                    ("Overwrite", partial(self._write, path, then, over_changes=True)),
                ]
            self._workspace.tell(Notice(f"Not saved. {error}", True, actions))

        disk = self._workspace.disk
        job = disk.start(f"Saving {path.name}", write, finish, fail)
        self._writing.add(job)
        disk.hurry(job)

    def _open_beside(self, path: Path) -> None:
        window = type(self._window)()
        window.show()
        window.files.open(path)
