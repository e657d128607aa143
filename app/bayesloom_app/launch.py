"""Starting the application."""

import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from types import TracebackType

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from bayesloom.model.network import Network
from bayesloom.progress import Progress
from bayesloom_app.allocator import return_freed_memory
from bayesloom_app.collector import Collector
from bayesloom_app.settings import data_folder
from bayesloom_app.shell.window import MainWindow
from bayesloom_app.theme import theme
from bayesloom_app.workspace import Notice
from bayesloom_resources import icon_path


def prepare(application: QApplication) -> None:
    """Look and behaviour that every window relies on."""
    application.setApplicationName("Bayesloom")
    application.setDesktopFileName("bayesloom")
    application.setWindowIcon(QIcon(str(icon_path("bayesloom"))))
    application.setStyle("Fusion")
    theme.apply()
    application.styleHints().colorSchemeChanged.connect(theme.apply)
    # Painting takes the interpreter's lock back many times a frame, and would wait 5 ms for it each time.
    sys.setswitchinterval(0.0002)
    Collector(application)
    return_freed_memory(application)


def run(path: Path | None, with_findings: Callable[[Network], Network]) -> int:
    application = QApplication(sys.argv[:1])
    prepare(application)
    sys.excepthook = report_unexpected
    window = MainWindow()
    if window.height() > window.screen().availableSize().height() - 60:
        window.showMaximized()  # or its frame would push the status bar off the screen
    else:
        window.show()
    application.processEvents()  # the first paint comes before any slow import
    window.files.offer_recovery()
    if path:
        window.files.open(path, with_findings)
    window.workspace.live.jobs.start("Preparing the engine", _warm_up, lambda _: None)
    return application.exec()


def report_unexpected(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    """Keep running, write the details down, and say where."""
    if issubclass(kind, KeyboardInterrupt):
        QApplication.closeAllWindows()
        return
    details = "".join(traceback.format_exception(kind, error, trace))
    print(details, file=sys.stderr)
    log, where = data_folder() / "errors.log", ""
    with suppress(OSError):
        log.parent.mkdir(parents=True, exist_ok=True)
        with log.open("a", encoding="utf-8") as file:
            file.write(f"{datetime.now().isoformat(timespec='seconds')}\n{details}\n")
        where = f" The details are in {log}."
    for window in MainWindow.open_windows:
        window.workspace.tell(
            Notice(f"Something unexpected went wrong. Your network is unharmed.{where}", True, topic="fault")
        )


def _warm_up(progress: Progress) -> None:
    from bayesloom.inference.engine import warm_up

    warm_up()
