"""Asking for a file. The folder last used is remembered."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QToolButton, QWidget
from shiboken6 import isValid

from bayesloom_app.settings import settings
from bayesloom_app.theme import icon


def ask_to_open(parent: QWidget, title: str, what: str, suffixes: Sequence[str]) -> Path | None:
    dialog = _dialog(parent, title)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.setNameFilters([f"{what} ({' '.join('*' + suffix for suffix in suffixes)})", "All files (*)"])
    return _answer(dialog)


def ask_for_network(parent: QWidget, title: str) -> Path | None:
    from bayesloom.formats.files import FORMATS  # slow, so not before the first paint

    suffixes = [suffix for each in FORMATS if each.parse for suffix in each.suffixes]
    return ask_to_open(parent, title, "Networks", suffixes)


def ask_to_save(parent: QWidget, title: str, stem: str, formats: Mapping[str, str]) -> Path | None:
    """`formats` maps each suffix to its name, the default first."""
    dialog = _dialog(parent, title)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    suffixes = {f"{name} (*{suffix})": suffix for suffix, name in formats.items()}
    dialog.setNameFilters(list(suffixes))
    dialog.setDefaultSuffix(next(iter(formats)))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(suffixes[chosen]))
    plain_stem = "".join(
        character if character.isalnum() or character in " -_" else "_" for character in stem
    )
    dialog.selectFile(plain_stem + next(iter(formats)))
    return _answer(dialog)


def _dialog(parent: QWidget, title: str) -> QFileDialog:
    dialog = QFileDialog(parent, title, str(settings().value("folder", "")))
    for name, picture in (
        ("backButton", "step-back"),
        ("forwardButton", "step-on"),
        ("toParentButton", "up"),
    ):
        if tool := dialog.findChild(
            QToolButton, name
        ):  # in Qt's own dialog, where they are black in every theme
            tool.setIcon(icon(picture))
    return dialog


def _answer(dialog: QFileDialog) -> Path | None:
    path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    if isValid(dialog):  # its window may have been closed meanwhile
        dialog.deleteLater()
    if path:
        settings().setValue("folder", str(path.parent))
    return path
