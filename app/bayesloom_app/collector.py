"""Collecting garbage on the GUI thread, since a worker would destroy widgets there, and in short pauses.

Libraries hold most objects and keep them for good, and scanning them all takes 200 ms. So once one has
loaded, everything is set aside. That takes in what is open at the time, such as a wizard and its data, so all
is scanned once more whenever the user has turned to another program.
"""

import gc
import sys

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtWidgets import QApplication

_AWAY_MILLISECONDS = 3000
_LIBRARY_MODULES = 40  # fewer are quick to scan


class Collector(QObject):
    def __init__(self, application: QApplication) -> None:
        super().__init__(application)
        self._modules = 0
        self._often = QTimer(self, interval=250)
        self._often.timeout.connect(self._collect)
        self._away = QTimer(self, singleShot=True, interval=_AWAY_MILLISECONDS)
        self._away.timeout.connect(_collect_everything)
        application.applicationStateChanged.connect(self._follow)
        gc.disable()
        self._often.start()

    def _follow(self, state: Qt.ApplicationState) -> None:
        if state == Qt.ApplicationState.ApplicationActive:
            self._away.stop()
        else:
            self._away.start()

    def _collect(self) -> None:
        if len(sys.modules) >= self._modules + _LIBRARY_MODULES:
            self._modules = len(sys.modules)
            gc.freeze()
        young, middling, old = gc.get_count()
        if young > gc.get_threshold()[0]:
            gc.collect(2 if old >= 30 else 1 if middling >= 2 else 0)


def _collect_everything() -> None:
    gc.unfreeze()
    gc.collect()
    gc.freeze()
