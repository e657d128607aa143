"""Adding to the network on the canvas: names and notes are typed in place."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QCursor, QFocusEvent, QKeyEvent, QPainter, QPen
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit

from bayesloom.drawing.geometry import COMPACT_HEIGHT, arc_paths
from bayesloom.editing.arcs import add_arc
from bayesloom.editing.decisions import add_utility
from bayesloom.editing.nodes import add_node, fresh_name, rename_node, replace_node
from bayesloom.editing.placement import set_note, snapped
from bayesloom.editing.time import add_temporal_arc
from bayesloom.errors import BayesloomError, CycleError
from bayesloom.model.definitions.base import Role
from bayesloom.model.definitions.decision import Decision
from bayesloom.model.layout import Note, Point
from bayesloom.model.network import Network
from bayesloom.model.node import Node
from bayesloom_app.canvas.overlay import Overlay
from bayesloom_app.canvas.painting import paint_arcs
from bayesloom_app.inspector.states import FIRST_STATES
from bayesloom_app.settings import flag
from bayesloom_app.theme import font, theme
from bayesloom_app.widgets.basics import PASSING_FOCUS, restyle
from bayesloom_app.widgets.numbers import read_numbers

if TYPE_CHECKING:
    from bayesloom_app.canvas.scene_view import SceneView

_RANGE = re.compile(r"\s*-?\d\S*\s+to\s+\S+\s+(?:step|by)\s+\S+")
_NAME_AND_STATES = re.compile(rf"(.+?):(.+,.+|{_RANGE.pattern})")
_FIELD = QSizeF(230, 32)


class Drawing(QObject):
    """Enter or a click elsewhere keeps what was typed, and Escape drops it."""

    def __init__(self, canvas: "SceneView") -> None:
        super().__init__(canvas)
        self._canvas, self._workspace = canvas, canvas.workspace
        self.editor: QLineEdit | QPlainTextEdit | None = None
        self._keep: Callable[[str], bool] = bool
        self._point = QPointF()
        self._parents: Sequence[str] = ()
        canvas.workspace.refused.connect(self._show_cycle)
        canvas.workspace.document.replaced.connect(self._close)
        canvas.view_changed.connect(self._place)

    def pointer(self) -> QPointF:
        """Where on the canvas the mouse is, or else the middle of the view."""
        canvas = self._canvas
        position = canvas.mapFromGlobal(QCursor.pos())
        return canvas.to_scene(QPointF(position)) if canvas.rect().contains(position) else canvas.centre

    def free_spot(self, near: QPointF) -> QPointF:
        """The first place beside a point where a new node would touch no other."""
        for step in range(400):
            column = (step % 5 + 1) // 2 * (1 if step % 5 % 2 else -1)
            spot = near + QPointF(200 * column, 110 * (step // 5))
            if not self._canvas.scene.nodes_in(QRectF(spot.x() - 96, spot.y() - 46, 192, 92)).size:
                break
        return spot

    def begin_node(self, point: QPointF, parents: Sequence[str], role: Role = "chance") -> None:
        """Ask for a name. `Weather: sun, rain, snow` names the states too, as does a range with a step."""
        network = self._workspace.network
        if any(network[parent].role == "utility" for parent in parents):
            role = "utility"  # no other can follow one
        stem = "Node" if role == "chance" else role.title()
        at = np.array([point.x(), point.y()])
        x, y = (snapped(at) if flag("snap") else at.round()).tolist()

        def keep(text: str) -> bool:
            listed = None if role == "utility" else _NAME_AND_STATES.fullmatch(text)
            name = (listed[1] if listed else text).strip()
            states = listed[2] if listed else ", ".join(FIRST_STATES)
            added = self._workspace.edit(
                f"Add {stem}", lambda net: _with_node(net, name, role, states, parents, (x, y))
            )
            if added:
                self._workspace.document.select_nodes([name])
                self._canvas.nudge_into_view(name)
            return added

        name = fresh_name(network) if role == "chance" else fresh_name(network, f"{stem}1")
        self._open(self._name_field(name), point, keep, parents)

    def begin_rename(self, name: str) -> None:
        """Edit what the node shows: its title if it has one, and else its name."""

        def rename(network: Network, text: str) -> Network:
            node = network[name]
            if text == (node.title or name):
                return network
            return (
                replace_node(network, node.replace(title=text))
                if node.title
                else rename_node(network, name, text)
            )

        self._canvas.reveal(name)
        box = self._canvas.scene.box(self._canvas.scene.index[name])
        self._open(
            self._name_field(self._workspace.network[name].title or name),
            QPointF(box.center().x(), box.top() + COMPACT_HEIGHT / 2),
            lambda text: self._workspace.edit("Rename", lambda network: rename(network, text)),
        )

    def begin_note(self, point: QPointF, index: int | None = None) -> None:
        note = (
            Note("", (point.x(), point.y())) if index is None else self._workspace.network.layout.notes[index]
        )
        editor = QPlainTextEdit(note.text, self._canvas)
        editor.setAccessibleName("Note")
        editor.setPlaceholderText("Type a note. Shift+Enter starts a new line.")
        editor.resize(300, 96)

        def keep(text: str) -> bool:
            typed = replace(note, text=text) if text else None
            return text == note.text or self._workspace.edit(
                "Note", lambda network: set_note(network, index, typed)
            )

        self._open(editor, QPointF(*note.position) + QPointF(150, 48) / self._canvas.zoom, keep)

    def connect_nodes(self, parent: str, child: str) -> None:
        self._workspace.restructure("Add Arc", lambda network, _: add_arc(network, parent, child))

    def connect_over_time(self, parent: str, child: str, lag: int = 1) -> None:
        self._workspace.restructure(
            "Add Temporal Arc", lambda network, _: add_temporal_arc(network, parent, child, lag)
        )

    def paint(self, painter: QPainter) -> None:
        """The arcs into a node that is still being named."""
        scene = self._canvas.scene
        if self.editor and (parents := scene.indices(self._parents)).size:
            centres = np.vstack([scene.centres[parents], [self._point.x(), self._point.y()]])
            sizes = np.vstack(
                [scene.sizes[parents], np.array([_FIELD.width(), _FIELD.height()]) / self._canvas.zoom]
            )
            arcs = np.array([(index, len(parents)) for index in range(len(parents))])
            paint_arcs(painter, arc_paths(centres, sizes, arcs), QPen(theme.colours.accent, 1.8), heads=True)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if watched is not self.editor:
            return False
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            entered = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
            if event.key() == Qt.Key.Key_Escape:
                self._close()
            elif entered and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
                self.finish()
            else:
                return False
            return True
        if isinstance(event, QFocusEvent) and event.lostFocus() and event.reason() not in PASSING_FOCUS:
            self.finish(or_drop=True)
        return False

    def finish(self, or_drop: bool = False) -> None:
        editor = self.editor
        if editor is None:
            return
        text = (editor.text() if isinstance(editor, QLineEdit) else editor.toPlainText()).strip()
        # A click elsewhere, with nothing typed, was a change of mind.
        untouched = or_drop and isinstance(editor, QLineEdit) and not editor.isModified()
        if untouched or self._keep(text) or or_drop:
            self._close()
        else:
            restyle(editor, "invalid", True)

    def _name_field(self, text: str) -> QLineEdit:
        field = QLineEdit(text, self._canvas)
        field.setAccessibleName("Node name")
        field.setToolTip(
            "To name the states too, type such as\nWeather: sun, rain, snow\nAge: 0 to 80 step 20"
        )
        field.setAlignment(Qt.AlignmentFlag.AlignCenter)
        field.resize(_FIELD.toSize())
        return field

    def _open(
        self,
        editor: QLineEdit | QPlainTextEdit,
        point: QPointF,
        keep: Callable[[str], bool],
        parents: Sequence[str] = (),
    ) -> None:
        self.finish(or_drop=True)
        self.editor, self._point, self._keep, self._parents = editor, point, keep, parents
        if not self._canvas.visible_area().adjusted(40, 20, -40, -20).contains(point):
            self._canvas.look_at(point)
        editor.setFont(font(13))
        editor.installEventFilter(self)
        self._place()
        editor.show()
        editor.selectAll()
        editor.setFocus()
        self._canvas.update()

    def _place(self) -> None:
        if self.editor:
            self.editor.move(self._canvas.to_widget(self._point).toPoint() - self.editor.rect().center())

    def _close(self) -> None:
        editor, self.editor = self.editor, None
        if editor:
            if editor.hasFocus():
                self._canvas.setFocus()
            editor.hide()
            editor.deleteLater()
            self._canvas.update()

    def _show_cycle(self, error: BayesloomError) -> None:
        if isinstance(error, CycleError):
            arcs = dict.fromkeys(pairwise(error.cycle), 0.5)
            self._canvas.warning = Overlay(nodes=dict.fromkeys(error.cycle, 0.5), arcs=arcs, alarm=True)
            self._canvas.redraw()


def _with_node(
    network: Network, name: str, role: Role, states: str, parents: Sequence[str], at: Point
) -> Network:
    """A new node shows bars unless most of the others do not."""
    if role == "utility":
        added = add_utility(network, name, at)
        for parent in parents:
            added = add_arc(added, parent, name)
    else:
        table = Decision() if role == "decision" else None
        if _RANGE.fullmatch(states):
            node = Node(name, None, parents, table, kind="interval", values=read_numbers(states))
        else:
            node = Node(name, [state.strip() for state in states.split(",") if state.strip()], parents, table)
        added = add_node(network, node, at)
    if 2 * len(network.layout.bars) < len(network):
        return added
    return added.replace(layout=replace(added.layout, bars=added.layout.bars | {name}))
