"""A report value as widgets: the main table on the right, and all else beside it."""

from PySide6.QtCore import QByteArray, QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QCheckBox, QScrollArea, QSizePolicy, QSplitter, QTabWidget, QWidget

from bayesloom.report.numbers import counted
from bayesloom.report.value import Block, Facts, Figure, Paragraph, Report, Section, Table
from bayesloom_app.reports.table import ReportTable
from bayesloom_app.theme import font, theme
from bayesloom_app.widgets.basics import IconButton, Part, SearchField, column, holder, label, row, tooltip
from bayesloom_app.widgets.notices import NoticeCard
from bayesloom_app.widgets.text import RIGHT
from bayesloom_app.workspace import Notice

_MOST_SECTIONS = 40  # laying out more would hold the window up
_AT_ONCE = 5


class FigureView(QWidget):
    """A figure in the theme's colours, as wide as there is room for."""

    def __init__(self, figure: Figure) -> None:
        super().__init__()
        self._figure = figure
        self._renderer = QSvgRenderer(self)
        self.setAccessibleName(figure.caption)
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self._load()
        theme.changed.connect(self._load)

    def sizeHint(self) -> QSize:
        return self._renderer.defaultSize()

    def heightForWidth(self, width: int) -> int:
        size = self._renderer.defaultSize()
        return round(size.height() * min(width / max(size.width(), 1), 1.4))

    def paintEvent(self, event: QPaintEvent) -> None:
        box = QRectF(self.rect())
        box.setSize(self._renderer.viewBoxF().size().scaled(box.size(), Qt.AspectRatioMode.KeepAspectRatio))
        box.moveCenter(QRectF(self.rect()).center())
        with QPainter(self) as painter:
            self._renderer.render(painter, box)

    def _load(self) -> None:
        self._renderer.load(QByteArray(self._figure.svg(theme.colours.dark).encode()))
        self.update()


class MainTable(QWidget):
    """The main table with its filter."""

    def __init__(self, section: Section, table: Table) -> None:
        super().__init__()
        self.view = ReportTable(table, section.title)
        self.search = SearchField("Filter rows")
        self.best_only = QCheckBox("Best only")
        self._count = label(look="quiet")
        hint = "Double-click a row to enter it as a finding." if table.hypotheses else ""
        self.setLayout(
            column(
                label(section.title, "heading"),
                *(_widget(block, section) for block in section.blocks if isinstance(block, Paragraph)),
                row(self.search, self.best_only, IconButton("copy", "Copy", self.view.copy, labelled=True)),
                self.view,
                row(label(hint, "quiet"), None, self._count),
                margin=14,
            )
        )
        self.best_only.setVisible(table.marks_best)
        self.search.textChanged.connect(self._filter)
        self.best_only.toggled.connect(self._filter)
        self._filter()

    def continue_from(self, other: "MainTable") -> None:
        header = other.view.horizontalHeader()
        self.search.setText(other.search.text())
        self.best_only.setChecked(other.best_only.isChecked())
        self.view.sortByColumn(header.sortIndicatorSection(), header.sortIndicatorOrder())

    def _filter(self) -> None:
        table, best_only, typed = self.view.rows.table, self.best_only.isChecked(), self.search.text()
        words = typed.casefold().split()

        def wanted(number: int) -> bool:
            if best_only and table.roles.get(number) != "best":
                return False
            text = words and " ".join(cell for cell in table.rows[number] if isinstance(cell, str)).casefold()
            return all(word in text for word in words)

        self.view.rows.keep_only(wanted)
        shown, total = len(self.view.rows.order), counted(len(table.rows), "row")
        self._count.setText(total if shown == len(table.rows) else f"{shown:,} of {total}")


class ReportBody(QSplitter):
    hypothesis_chosen = Signal(str, str)

    def __init__(self, report: Report) -> None:
        super().__init__()
        self.main: MainTable | None = None
        cautions = [Notice(text, True) for text, caution in report.ranked_notices if caution]
        remarks = [text for text, caution in report.ranked_notices if not caution]
        if len(report.sections) > _MOST_SECTIONS:
            remarks.append(
                f"Showing {_MOST_SECTIONS} of {len(report.sections):,} sections. An export has them all."
            )
        notices = [*cautions, *[Notice("\n".join(remarks))] * bool(remarks)]
        parts: list[Part] = [NoticeCard(notice, closable=False) for notice in notices]
        self._waiting: list[Section] = []
        for section in report.sections[:_MOST_SECTIONS]:
            blocks = section.blocks
            if report.main and any(block is report.main for block in blocks):
                self.main = MainTable(section, report.main)
                self.main.view.hypothesis_chosen.connect(self.hypothesis_chosen)
                rest = tuple(b for b in blocks if b is not report.main and not isinstance(b, Paragraph))
                self._waiting += [Section("In brief", rest)] * bool(rest)
            elif blocks:
                self._waiting.append(section)
        self._side = column(*[column(*parts, spacing=6)] * bool(parts), None, margin=14, spacing=20)
        self._side.setSizeConstraint(self._side.SizeConstraint.SetMinimumSize)  # grows before it is painted
        alone = self.main is not None and not parts and not self._waiting
        self._add_sections()
        side = QScrollArea(widgetResizable=True)
        side.setAccessibleName("Summary")
        side.setWidget(holder(self._side))
        self.setChildrenCollapsible(False)
        self.addWidget(side)
        if alone:
            side.hide()
        if self.main:
            self.addWidget(self.main)
            least, most = (620, 680) if report.figures else (740, 840)
            wanted = min(max(self.main.view.sizeHint().width() + 28, least), most)
            self.setSizes([1180 - wanted, wanted])

    def as_tabs(self, main_title: str, rest_title: str) -> QTabWidget:
        """For where neither part would have the width that it needs, side by side."""
        tabs, rest = QTabWidget(), self.widget(0)
        assert self.main and rest
        tabs.addTab(self.main, main_title)
        tabs.addTab(rest, rest_title)
        return tabs

    def _add_sections(self) -> None:
        """A few at a time, so that a long report does not hold the window up."""
        for section in self._waiting[:_AT_ONCE]:
            widgets = [_widget(block, section) for block in section.blocks]
            for widget in widgets:
                if isinstance(widget, ReportTable):
                    widget.hypothesis_chosen.connect(self.hypothesis_chosen)
            heading = label(section.title, "heading", wrap=True)
            self._side.insertLayout(self._side.count() - 1, column(heading, *widgets))
        del self._waiting[:_AT_ONCE]
        if self._waiting:
            QTimer.singleShot(20, self, self._add_sections)


def _widget(block: Block, section: Section) -> QWidget:
    match block:
        case Paragraph():
            text = label(block.text, "strong" if block.role == "best" else block.role, wrap=True)
            text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            return text
        case Facts():
            return _facts(block)
        case Table():
            return ReportTable(block, section.title, rows_shown=10)
    return holder(column(FigureView(block), label(block.caption, "quiet", wrap=True), spacing=2))


def _facts(block: Facts) -> QWidget:
    lines = []
    for fact in block.facts:
        words = fact.kind == "text"
        name, value = label(fact.label, wrap=not words), label(fact.text, wrap=words)
        value.setFont(font(13, bold=True))
        value.setAlignment(RIGHT)
        value.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        for part in (name, value):
            part.setToolTip(tooltip(fact.explanation))
        lines.append(line := row(name, value))
        line.setStretch(words, 1)  # the side that can wrap
    return holder(column(*lines, spacing=6))
