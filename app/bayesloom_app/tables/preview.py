"""The table in use, as it follows from a definition or from learning, worked out off the GUI thread."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedLayout, QWidget

from bayesloom.editing.tables import preview_definition
from bayesloom.errors import BayesloomError, TooLarge
from bayesloom.model.definitions.base import MAX_TABLE_PARENTS, entry_count
from bayesloom.model.definitions.expression import Expression
from bayesloom.model.node import Node
from bayesloom.progress import Progress
from bayesloom.report.numbers import number_text
from bayesloom_app.jobs import Latest
from bayesloom_app.tables.desk import Desk
from bayesloom_app.tables.grid import Grid
from bayesloom_app.tables.operations import Operations
from bayesloom_app.tables.rows import Configurations
from bayesloom_app.tables.sheet import Generated, Sheet
from bayesloom_app.tables.utility_sheets import Utilities
from bayesloom_app.widgets.basics import column, label

MAX_PREVIEW_ENTRIES = 2**22


class Preview(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._job = Latest(desk.workspace.jobs, self)
        self._asked: tuple[Node, Configurations] | None = None
        self.grid = Grid(desk, "Generated table")
        Operations(self.grid)
        self.caption = label(look="quiet")
        self.caption.setMinimumWidth(1)
        self.note = label(look="quiet", wrap=True)
        self.note.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.note.setMargin(12)
        self._pages = QStackedLayout()
        self.setLayout(column(self.caption, self._pages, spacing=4))
        self._pages.addWidget(self.note)  # only now, or it would be shown as a window of its own
        self._pages.addWidget(self.grid)
        self.caption.setIndent(6)

    def show_node(self, node: Node) -> None:
        network, jobs = self._desk.workspace.network, self._desk.workspace.jobs
        rows, before = Configurations.of(network, node), self._asked
        if before and before[0] is node and before[1] == rows:
            if self.grid.isVisible():
                self.grid.show_sheet(self.grid.sheet)
            return
        self._asked = node, rows
        if not before or before[0].name != node.name:
            self._explain("Generating the table…")

        def generate(_: Progress) -> Sheet:
            _check_size(node)
            # A copy of the node, so that the undo history does not hold on to each generated table.
            copy = preview_definition(network, node.name, node.definition)
            if node.role != "utility":
                return Generated(self._desk, copy, rows)
            if copy.utilities is None:
                raise BayesloomError(f"{node.label} combines other utilities, so it has no table of its own.")
            return Utilities(self._desk, copy, rows, editable=False)

        job = self._job.start("Generating the table", generate, self._show, self._explain)
        job.quiet = True
        jobs.hurry(job)

    def _show(self, sheet: Sheet) -> None:
        definition = sheet.node.definition
        points = definition.points_per_row if isinstance(definition, Expression) else 1
        averaged = f", each row averaged over {points:,} points" if points > 1 else ""
        counts = sheet.node.counts
        learned = "" if counts is None else f": this prior and {number_text(counts.sum())} learned cases"
        self.caption.setText(f"The table in use{learned or averaged}")
        self.grid.show_sheet(sheet)
        self._pages.setCurrentWidget(self.grid)

    def _explain(self, reason: object) -> None:
        self.caption.clear()
        self.note.setText(str(reason))
        self._pages.setCurrentWidget(self.note)


def _check_size(node: Node) -> None:
    entries = entry_count(node.variable, node.parent_variables)
    if entries > MAX_PREVIEW_ENTRIES or len(node.parents) > MAX_TABLE_PARENTS:
        amount = f"{entries:,}" if entries < 10**15 else f"over 10^{len(str(entries)) - 1}"
        raise TooLarge(
            f"With {len(node.parents)} parents the full table has {amount} entries, and a preview shows "
            f"up to {MAX_PREVIEW_ENTRIES:,}. Beliefs do not depend on the preview."
        )
