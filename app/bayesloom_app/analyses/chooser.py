"""The overlay chooser, which floats in the canvas's corner with the legend beside it."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QComboBox, QFrame

from bayesloom.progress import Progress
from bayesloom_app.analyses.follower import Follower
from bayesloom_app.analyses.overlays import OVERLAYS, OverlayKind
from bayesloom_app.canvas.overlay import Overlay
from bayesloom_app.canvas.view import Canvas
from bayesloom_app.widgets.basics import label, restyle, row

if TYPE_CHECKING:
    from bayesloom.inference.engine import Engine

_MARGIN = 10


class OverlayChooser(QFrame):
    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas)
        self._canvas, workspace = canvas, canvas.workspace
        self._kinds = list(OVERLAYS)
        self.box = QComboBox()
        self.box.setAccessibleName("Overlay")
        self.box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.box.addItems(["No overlay", *(kind.title for kind in OVERLAYS)])
        self.box.setMaxVisibleItems(self.box.count())
        for number, kind in enumerate(OVERLAYS, start=1):
            self.box.setItemData(number, kind.help, Qt.ItemDataRole.ToolTipRole)
        self.legend = label(look="quiet", wrap=True)
        self.legend.setContentsMargins(0, 2, 4, 2)
        self._row = row(self.box, self.legend, margin=4)
        self._row.setStretch(1, 1)
        self.setLayout(self._row)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self._follower = Follower(self, workspace, "Drawing the overlay", self._inputs, _made)
        self._follower.changed.connect(self._show)
        self.box.currentIndexChanged.connect(self._follower.follow)
        workspace.document.selection_changed.connect(self._follower.follow)
        workspace.document.changed.connect(self._place)
        workspace.document.replaced.connect(self._forget)
        canvas.installEventFilter(self)
        self._show()

    @property
    def kind(self) -> OverlayKind | None:
        return (None, *self._kinds)[self.box.currentIndex()]

    def choose(self, id: str | None) -> None:
        self.box.setCurrentIndex([None, *(kind.id for kind in OVERLAYS)].index(id))

    def supply(self, id: str, make: Callable[..., Overlay]) -> None:
        """Draw an overlay from more than the network holds, until the document is replaced."""
        self._kinds = [replace(kind, make=make) if kind.id == id else kind for kind in self._kinds]
        self._follower.follow()

    def _forget(self) -> None:
        self._kinds = list(OVERLAYS)
        self.choose(None)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _inputs(self) -> tuple[object, ...] | None:
        kind, document = self.kind, self._canvas.workspace.document
        selected = document.selection.nodes if kind and kind.follows_selection else ()
        return (kind, selected, document.network.findings, document.network.target) if kind else None

    def _show(self) -> None:
        follower = self._follower
        overlay = follower.value or Overlay("Working…" if follower.pending else str(follower.error or ""))
        self._canvas.set_overlay(overlay)
        self._canvas.minimap.renew()
        self.legend.setText(overlay.legend)
        self.legend.setVisible(bool(overlay.legend))
        restyle(self, "look", "card" if overlay.legend else None)
        self._place()

    def _place(self) -> None:
        canvas, text = self._canvas, self.legend.text()
        self.setVisible(len(canvas.workspace.network) > 1 or self.kind is not None)
        least = self.box.sizeHint().width() + 10
        room = max(
            canvas.width() - canvas.minimap.width() - 3 * _MARGIN, min(canvas.width() - 2 * _MARGIN, 400)
        )
        width = min(least + (self.legend.fontMetrics().horizontalAdvance(text) + 20 if text else 0), room)
        height = max(self._row.totalHeightForWidth(width), self.box.sizeHint().height() + 10)
        self.setGeometry(_MARGIN, canvas.height() - height - _MARGIN, width, height)


def _made(
    engine: "Engine", kind: OverlayKind, selected: tuple[str, ...], *_: object, progress: Progress
) -> Overlay:
    return kind.make(engine, selected, progress)
