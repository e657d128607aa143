"""Autosave. Unsaved work is copied to a locked slot, and a slot whose owner has died is offered back."""

import uuid
from collections.abc import Mapping
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from bayesloom.disk import write_atomically
from bayesloom.errors import BayesloomError, FileError
from bayesloom.model.network import Network
from bayesloom_app.settings import data_folder
from bayesloom_app.shell.stamps import Stamp
from bayesloom_app.workspace import Notice, Workspace

_DELAY_MS = 1000


class Slot:
    """A copy of a network, and beside it the document's title, and the path and stamp of its own file."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._label = path.with_suffix(".txt")
        self._lock = QLockFile(str(path.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)  # a lock is stale only when its process is gone

    def claim(self) -> bool:
        return self._lock.isLocked() or self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    def origin(self) -> tuple[str, Path | None, Stamp]:
        head, _, path = self._label.read_text("utf-8", "surrogateescape").partition("\n")
        title, _, stamp = head.partition("\t")
        return title, Path(path) if path else None, stamp or None

    def write(self, network: Network, title: str, origin: Path | None, stamp: Stamp) -> None:
        from bayesloom.formats.files import save

        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise FileError(f"It cannot be made: {error.strerror}.", str(self.path.parent)) from None
        self.claim()
        label = f"{' '.join(title.split())}\t{stamp or ''}\n{origin or ''}"
        write_atomically(self._label, label.encode("utf-8", "surrogateescape"))
        save(network, self.path)

    def discard(self) -> None:
        if self._lock.isLocked():
            self.path.unlink(missing_ok=True)
            self._label.unlink(missing_ok=True)
            self.release()


def _folder() -> Path:
    return data_folder() / "recovery"


def orphaned_slots() -> list[Slot]:
    """Slots that no running window owns, now claimed by the caller."""
    slots = (Slot(path) for path in sorted(_folder().glob("*.bloom")) if path.with_suffix(".txt").exists())
    return [slot for slot in slots if slot.claim()]


class Autosave(QObject):
    def __init__(self, workspace: Workspace, stamps: Mapping[Path, Stamp]) -> None:
        super().__init__(workspace)
        self._workspace, self._stamps = workspace, stamps
        self._slot = Slot(_folder() / f"{uuid.uuid4().hex}.bloom")
        self._failing = False
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(self._keep)
        workspace.document.changed.connect(self._schedule)
        workspace.document.saved.connect(self._schedule)

    def adopt(self, slot: Slot) -> None:
        """Carry on in a recovered slot, so that its work is never without a copy."""
        old, self._slot = self._slot, slot
        self._workspace.disk.start("Autosave", lambda _: old.discard(), self._kept).quiet = True

    def close(self) -> None:
        """For when the disk queue has stopped, and the user has saved or given up the work."""
        self._timer.stop()
        self._slot.discard()

    def _schedule(self) -> None:
        if not self._workspace.document.modified:
            self._timer.stop()
            self._keep()
        elif not self._timer.isActive():
            self._timer.start()

    def _keep(self) -> None:
        document, disk, slot = self._workspace.document, self._workspace.disk, self._slot
        network, title, path, modified = document.network, document.title, document.path, document.modified
        if modified and disk.running:
            self._timer.start()
            return
        job = disk.start(
            "Autosave",
            lambda _: (
                slot.write(network, title, path, self._stamps.get(path) if path else None)
                if modified
                else slot.discard()
            ),
            self._kept,
            self._fail,
        )
        job.quiet = True

    def _kept(self, _: None) -> None:
        self._failing = False
        self._workspace.withdrawn.emit("autosave")

    def _fail(self, error: BayesloomError) -> None:
        if not self._failing:
            self._workspace.tell(
                Notice(f"Autosave is not working, so save often. {error}", True, topic="autosave")
            )
        self._failing = True
