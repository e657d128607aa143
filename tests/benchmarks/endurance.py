"""Random use for a long time: `python tests/benchmarks/endurance.py [STEPS] [SEED]`. It needs Linux.

Memory is read at rest after each tenth. It steps up whenever a feature is first used and loads its library or
kernel, whereas a leak would show in every tenth. So the median growth is judged, and the whole is printed.
"""

import gc
import resource
import sys
import tempfile
import threading
import traceback
from collections import Counter
from itertools import pairwise
from pathlib import Path
from statistics import median

from desktop import start
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QMenu
from timing import Targets

import bayesloom as bl
from bayesloom_app.widgets.picker import Picker
from support.monkey import Monkey

steps, seed = (int(text) for text in [*sys.argv[1:], *("10000", "0")[len(sys.argv) - 1 :]])
user, faults, targets = start(), Counter(), Targets()
monkey = Monkey(user, Path(tempfile.mkdtemp()), seed)


def note_fault(kind, error, trace):
    text = "".join(traceback.format_exception(kind, error, trace, limit=-7))
    if not faults[text]:
        print(f"After {list(monkey.log)}:\n{text}", flush=True)
    faults[text] += 1


def at_rest():
    """Resident megabytes, Python's blocks of memory, and the widgets, with an empty document alone open."""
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
    pages = int(Path("/proc/self/statm").read_text().split()[1])
    resident, blocks = pages * resource.getpagesize() / 1e6, sys.getallocatedblocks()
    print(f"At rest: {resident:.0f} MB resident, {blocks:,} blocks", flush=True)
    # A menu keeps the submenus that it last showed.
    widgets = (each for each in QApplication.allWidgets() if not isinstance(each.parentWidget(), QMenu))
    return resident, blocks, Counter(map(lineage, widgets))


def lineage(widget):
    name = widget.objectName() or widget.metaObject().className()
    return f"{lineage(parent)} > {name}" if (parent := widget.parentWidget()) else name


sys.excepthook = note_fault
readings = []
for _ in range(10):
    monkey.run(steps // 10)
    readings.append(at_rest())
memory, blocks, widgets = zip(*readings, strict=True)
more_widgets = widgets[-1] - widgets[4]
user.window.files.when_safe = lambda then: then()
user.window.close()
QApplication.clipboard().clear()  # offscreen, Qt would free copied nodes after Python has ended
print(f"{steps:,} steps, seed {seed}")
targets.at_most("exceptions", faults.total(), 0)
for what, figures, limit in (("resident size", memory, 0.5), ("Python's blocks", blocks, 0.1)):
    growth = median(100 * (after / before - 1) for before, after in pairwise(figures))
    targets.at_most(f"median growth in a tenth, {what}", growth, limit, "%")
    print(f"Over the second half it grew by {figures[-1] / figures[4] - 1:.1%}.")
print("The slowest step took {:.1f} s, after {}".format(*monkey.slowest))
targets.at_most(f"more widgets {dict(more_widgets)}", widgets[-1].total() - widgets[4].total(), 0)
targets.at_most("threads left after closing", threading.active_count() - 1, 0)
targets.exit()
