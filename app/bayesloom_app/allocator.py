"""Handing freed memory back to the system, which glibc does not do by itself.

It gives every worker a heap of its own, each of which keeps up to 64 MB, and it returns nothing that lies
below a block in use. So one large picture or simulation would stay resident for good.
"""

import ctypes
import sys

from PySide6.QtCore import QObject, QTimer

TRIM_SECONDS = 10
_M_ARENA_MAX = -8


def return_freed_memory(owner: QObject) -> None:
    if sys.platform == "linux" and hasattr(library := ctypes.CDLL(None), "malloc_trim"):
        library.mallopt(_M_ARENA_MAX, 1)
        timer = QTimer(owner, interval=1000 * TRIM_SECONDS)
        timer.timeout.connect(lambda: library.malloc_trim(0))
        timer.start()
