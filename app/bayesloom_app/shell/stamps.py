"""Noticing that another program has written a file since this window read or wrote it."""

from pathlib import Path

from bayesloom.errors import BayesloomError

Stamp = str | None


class ChangedOnDisk(BayesloomError):
    pass


def stamp_of(path: Path) -> Stamp:
    """When a file was written, and its size. None if it is not there."""
    try:
        status = path.stat()
    except OSError:
        return None
    return f"{status.st_mtime_ns} {status.st_size}"


def require_unchanged(path: Path, known: Stamp) -> None:
    if stamp_of(path) not in (None, known):
        raise ChangedOnDisk(f"{path.name} has been changed outside this window.")
