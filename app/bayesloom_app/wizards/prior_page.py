"""The Prior Knowledge page: the table editor, on a copy of the network."""

from collections.abc import Callable
from functools import cached_property, partial

from PySide6.QtGui import QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QDoubleSpinBox, QFrame

from bayesloom.data.cases import MISSING
from bayesloom.editing.experience import accept_as_prior, can_have_experience, create_experience, is_learnable
from bayesloom.errors import listing
from bayesloom.model.node import Node
from bayesloom.report.numbers import number_text
from bayesloom_app.tables.editor import TableEditor
from bayesloom_app.widgets.basics import button, column, label, row
from bayesloom_app.widgets.fields import amount_field, banner
from bayesloom_app.wizards.frame import Page
from bayesloom_app.wizards.learning import Learning
from bayesloom_app.wizards.parts import Cell, CellTable, card, set_quietly
from bayesloom_app.workspace import Workspace


class PriorPage(Page):
    title = "Prior Knowledge"
    hint = "Experience says how many cases a row of the prior is worth. With 0, the data alone decide."

    def __init__(self, learning: Learning) -> None:
        super().__init__()
        self._learning = learning
        self._observed: set[str] = set()
        self.scratch = scratch = Workspace()
        self.destroyed.connect(lambda: scratch.close())
        self.destroyed.connect(scratch.deleteLater)  # or its connections keep the wizard and its data alive
        self._editor_place = column(margin=4)
        self.nodes = CellTable("Nodes", stretch=0)
        self.nodes.setFixedWidth(200)
        self.nodes.picked.connect(self._show_picked)
        self.lacking, self.holding = label(wrap=True), label(wrap=True)
        self.count = amount_field("Experience of the new tables", 0, "Worth ", " cases")
        create = button("Create Experience Tables", self._create)
        accept = button("Accept as Prior", lambda: scratch.edit("Accept as Prior", accept_as_prior))
        self._banners: tuple[QFrame, QFrame] = (
            banner(self.lacking, self.count, create),
            banner(self.holding, accept),
        )
        panes = row(self.nodes, card(self._editor_place), spacing=12)
        panes.setStretch(1, 1)
        page = column(*self._banners, panes)
        page.setStretchFactor(panes, 1)
        self.setLayout(page)
        scratch.document.changed.connect(self._show)
        scratch.document.selection_changed.connect(self._show_selection)
        scratch.noticed.connect(lambda notice: self.editor.desk.line.say(notice.text, notice.error))
        for keys, action in (
            (QKeySequence.StandardKey.Undo, scratch.document.undo),
            (QKeySequence.StandardKey.Redo, scratch.document.redo),
        ):
            QShortcut(keys, self).activated.connect(action)

    @cached_property
    def editor(self) -> TableEditor:
        """Built when first needed, since it would double the time that the wizard takes to open."""
        editor = TableEditor(self.scratch)
        editor.show_pane("experience")
        editor.chooser.hide()  # the list of nodes does its job, and the tools need the room
        self._share_count(editor.experience.cases)
        self._editor_place.addWidget(editor)
        return editor

    def _share_count(self, editors: QDoubleSpinBox) -> None:
        """Whichever button creates a table, it takes the number that was typed last."""
        self.count.setDecimals(editors.decimals())
        self.count.setMaximum(editors.maximum())
        self.count.setKeyboardTracking(True)
        self.count.valueChanged.connect(partial(set_quietly, editors))
        editors.valueChanged.connect(partial(set_quietly, self.count))
        self.count.lineEdit().returnPressed.connect(self._create)

    def enter(self) -> None:
        self.editor.show()
        cases = self._learning.cases
        highest = cases.codes.max(axis=1, initial=MISSING)
        owner = self._learning.source().owner
        self._observed = {
            owner(name) for name, code in zip(cases.names, highest, strict=True) if code > MISSING
        }
        self._follow_source()
        self._show()
        self.nodes.setFocus()

    def showEvent(self, event: QShowEvent) -> None:
        self._follow_source()

    def blocked(self) -> str | None:
        if any(is_learnable(node) for node in self.scratch.network):
            return None
        return "Nothing would be learned. Give at least one node an experience table."

    def leave(self, proceed: Callable[[], None]) -> None:
        if self.editor.pane.finish_typing():
            while self.scratch.jobs.running:
                self.scratch.jobs.hurry(self.scratch.jobs.running[0], None)
            self._follow_source()
            proceed()

    def _follow_source(self) -> None:
        learning, network = self._learning, self._learning.source()
        if network.nodes != learning.basis.nodes:
            carried = learning.prior_on(network)
            learning.basis = network
            self.scratch.document.reset(carried.replace(findings={}))

    def _create(self) -> None:
        self.count.interpretText()
        self.scratch.edit(
            "Create Experience", lambda network: create_experience(network, count=self.count.value())
        )

    def _show(self) -> None:
        network = self._learning.prior = self.scratch.network
        self.nodes.fill(("Node", "Experience"), [self._row(node) for node in network])
        lacking = [node.label for node in network if node.experience is None and can_have_experience(node)]
        holding = [node.label for node in network if node.counts is not None]
        self.lacking.setText(f"Without an experience table, and so not learned: {listing(lacking, 6)}.")
        self.holding.setText(
            f"What was learned earlier will be replaced in {listing(holding, 4)}. "
            "To add these cases to it, accept it first."
        )
        for each, names in zip(self._banners, (lacking, holding), strict=True):
            each.setVisible(bool(names))
        self._show_selection()
        self.changed.emit()

    def _row(self, node: Node) -> list[Cell]:
        name = Cell(node.label if node.name in self._observed else f"{node.label} (hidden)")
        if node.experience is None or not is_learnable(node):
            return [name, Cell("none" if node.experience is None else "frozen", "quiet", figure=True)]
        ends = dict.fromkeys(number_text(end) for end in (node.experience.min(), node.experience.max()))
        return [name, Cell(" to ".join(ends), figure=True)]

    def _show_picked(self) -> None:
        if self.nodes.current >= 0:
            self.editor.show_node(self.scratch.network.names[self.nodes.current])

    def _show_selection(self) -> None:
        network, name = self.scratch.network, self.scratch.document.selection.current
        if len(network) and self.nodes.current != (position := network.index(name) if name else 0):
            self.nodes.selectRow(position)
