"""Random use for a long time: `python tests/benchmarks/endurance.py [STEPS] [SEED]`. It needs Linux.

The first half loads the libraries and fills the caches, which takes some 10,000 steps. Growth is measured
over the second.
"""

import faulthandler
import gc
import resource
import sys
import tempfile
import threading
import time
import traceback
from collections import Counter
from pathlib import Path

from desktop import start
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QMenu
from timing import Targets

import bayesloom as bl
from bayesloom_app.allocator import TRIM_SECONDS
from bayesloom_app.widgets.picker import Picker
from support.monkey import Monkey

steps, seed = (int(text) for text in [*sys.argv[1:], *("20000", "0")[len(sys.argv) - 1 :]])
user, faults, targets = start(), Counter(), Targets()
monkey = Monkey(user, Path(tempfile.mkdtemp()), seed)


def note_fault(kind, error, trace):
    text = "".join(traceback.format_exception(kind, error, trace, limit=-7))
    if not faults[text]:
        print(f"After {list(monkey.log)}:\n{text}", flush=True)
    faults[text] += 1


def at_rest():
    """Resident megabytes, Python's blocks of memory, and the widgets, with an empty document alone open."""
    faulthandler.cancel_dump_traceback_later()
    user.window.files.when_safe = lambda then: then()
    for window in monkey.other_windows():
        window.close()
    user.show(bl.Network())
    del user.window.files.when_safe
    for picker in user.window.findChildren(Picker):
        picker.close()
    user.canvas.setFocus()
    for topic in list(user.window.notices.cards):
        user.window.notices.withdraw(topic)
    user.settle()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    rested = time.monotonic() + TRIM_SECONDS + 1
    user.qtbot.waitUntil(lambda: time.monotonic() > rested)
    pages = int(Path("/proc/self/statm").read_text().split()[1])
    resident, blocks = pages * resource.getpagesize() / 1e6, sys.getallocatedblocks()
    print(f"At rest: {resident:.0f} MB resident, {blocks:,} blocks, {len(sys.modules):,} modules")
    # A menu keeps the submenus that it last showed.
    widgets = (each for each in QApplication.allWidgets() if not isinstance(each.parentWidget(), QMenu))
    return resident, blocks, Counter(map(lineage, widgets))


def lineage(widget):
    name = widget.objectName() or widget.metaObject().className()
    return f"{lineage(parent)} > {name}" if (parent := widget.parentWidget()) else name


sys.excepthook = note_fault
monkey.after_step = lambda: faulthandler.dump_traceback_later(3)  # shows where a slow step is
monkey.run(steps // 2)
memory, blocks, widgets = at_rest()
monkey.run(steps - steps // 2)
memory_after, blocks_after, widgets_after = at_rest()
user.window.files.when_safe = lambda then: then()
user.window.close()
QApplication.clipboard().clear()  # offscreen, Qt would free copied nodes after Python has ended
print(f"{steps:,} steps, seed {seed}")
targets.at_most("exceptions", faults.total(), 0)
targets.at_most(
    "growth of the resident size over the second half", 100 * (memory_after / memory - 1), 10, "%"
)
targets.at_most("growth of Python's blocks", 100 * (blocks_after / blocks - 1), 2, "%")
print("The slowest step took {:.1f} s, after {}".format(*monkey.slowest))
targets.at_most(f"more widgets {dict(widgets_after - widgets)}", widgets_after.total() - widgets.total(), 0)
targets.at_most("threads left after closing", threading.active_count() - 1, 0)
targets.exit()
