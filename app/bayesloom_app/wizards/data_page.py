"""The Data page: choose a file, see how it was read, and correct any guess."""

import csv
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QMimeData, QSignalBlocker, Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QLineEdit, QStackedLayout, QTabWidget, QWidget

from bayesloom.data.dates import looks_like_dates
from bayesloom.data.delimited import SEPARATORS
from bayesloom.data.reading import DATA_SUFFIXES, Data, read_data
from bayesloom.errors import BayesloomError
from bayesloom.model.variable import number_label
from bayesloom.progress import Progress
from bayesloom.report.numbers import counted
from bayesloom_app.widgets.basics import button, column, holder, label, row, tooltip
from bayesloom_app.widgets.file_dialogs import ask_to_open
from bayesloom_app.wizards.choice import DataChoice
from bayesloom_app.wizards.frame import Page
from bayesloom_app.wizards.known_data import known_corrections
from bayesloom_app.wizards.parts import (
    Cell,
    CellTable,
    Choice,
    captioned,
    card,
    spin_box,
    stretching,
)

_PREVIEW_ROWS, _PREVIEW_COLUMNS = 200, 300
_DECIMALS = {".": "point", ",": "comma"}
_ENCODINGS = {
    "UTF-8": "utf-8",
    "UTF-16": "utf-16",
    "Western (1252)": "cp1252",
    "Arabic (1256)": "cp1256",
    "Baltic (1257)": "cp1257",
    "Central European (1250)": "cp1250",
    "Central European (ISO-8859-2)": "iso8859-2",
    "Chinese, simplified (GB18030)": "gb18030",
    "Chinese, traditional (Big5)": "cp950",
    "Cyrillic (1251)": "cp1251",
    "Cyrillic (KOI8-R)": "koi8-r",
    "Greek (1253)": "cp1253",
    "Hebrew (1255)": "cp1255",
    "Japanese (Shift-JIS)": "cp932",
    "Japanese (EUC-JP)": "euc-jp",
    "Korean (949)": "cp949",
    "Thai (874)": "cp874",
    "Turkish (1254)": "cp1254",
    "Vietnamese (1258)": "cp1258",
    "Western (DOS)": "cp850",
    "Western (Mac)": "mac-roman",
}
_LISTED_AS = {"latin-1": "cp1252", "utf-16le": "utf-16", "utf-16be": "utf-16"}
_NO_PARSING = {"missing", "day_first"}


@dataclass(frozen=True)
class _Preview:
    data: Data
    as_read: list[tuple[Cell, ...]]
    as_saved: list[list[Cell]]
    has_dates: bool


def _preview(path: Path, options: dict[str, Any], parsed: Data | None, progress: Progress) -> _Preview:
    if parsed is None:
        data = read_data(path, **options, progress=progress)
    else:
        data = replace(parsed, **{name: options[name] for name in _NO_PARSING & options.keys()})
    head = data.take(np.arange(min(len(data), _PREVIEW_ROWS)))
    columns, has_dates = [], False
    for name in data.columns[:_PREVIEW_COLUMNS]:
        progress("Reading", 1)
        shown = head.column(name).compacted()
        absent, numbers = shown.values.among(data.missing), shown.values.numbers
        figures = bool(2 * np.isfinite(numbers[~absent]).sum() > (~absent).sum())
        as_numbers = figures and not data.column(name).values.are_codes
        cells = [
            Cell("missing", "quiet", figures)
            if gone
            else Cell(number_label(number) if as_numbers and np.isfinite(number) else text, figure=figures)
            for text, number, gone in zip(shown.texts, numbers, absent, strict=True)
        ]
        columns.append([cells[code] for code in shown.codes])
        has_dates |= bool(looks_like_dates(shown.texts).any())
    used, header = set(head.rows.tolist()), data.reading.header_row
    as_saved = [
        [
            Cell(text, None if number in used or number == header else "quiet", strong=number == header)
            for text in texts[:_PREVIEW_COLUMNS]
        ]
        for number, texts in enumerate(data.reading.top, 1)
    ]
    return _Preview(data, list(zip(*columns, strict=True)), as_saved, has_dates)


class DataPage(Page):
    title = "Data"
    hint = "A row for each case and a column for each variable. Correct anything that was guessed wrongly."

    def __init__(self, choice: DataChoice, path: Path | None = None, *offers: QWidget) -> None:
        """`offers` are other ways to start, shown until a file is chosen."""
        super().__init__()
        self.choice, self.path = choice, path
        self._options: dict[str, Any] = {}
        self.setAcceptDrops(True)
        self.sheet = Choice("Sheet", partial(self._set, "sheet"))
        self.encoding = Choice("Encoding", partial(self._set, "encoding"), _ENCODINGS.items())
        self.encoding.view().setMinimumWidth(self.encoding.view().sizeHintForColumn(0) + 40)
        separators = [(name.capitalize(), mark) for mark, name in SEPARATORS.items()]
        self.separator = Choice("Separator", partial(self._set, "separator"), separators)
        decimals = [(name.capitalize(), mark) for mark, name in _DECIMALS.items()]
        self.decimal = Choice("Decimal mark", partial(self._set, "decimal"), decimals)
        orders = [("As the dates show", None), ("Day first", True), ("Month first", False)]
        self.date_order = Choice("Date order", partial(self._set, "day_first"), orders)
        self.header_row = spin_box("Header row", 0, 1_000_000, partial(self._set, "header_row"))
        self.missing = QLineEdit()
        self.missing.setAccessibleName("Missing markers")
        self.missing.setToolTip(tooltip("Separated by commas. A blank cell is always missing."))
        self.missing.editingFinished.connect(self._take_markers)
        controls = (
            self.sheet,
            self.encoding,
            self.separator,
            self.header_row,
            self.decimal,
            self.date_order,
            self.missing,
        )
        self._boxes: dict[QWidget, QWidget] = {
            each: captioned(each.accessibleName(), each) for each in controls
        }
        self.as_read, self.as_saved = CellTable("The data as read"), CellTable("The rows of the file")
        self.as_saved.doubleClicked.connect(lambda index: self.header_row.setValue(index.row() + 1))
        self.tabs = QTabWidget()
        self.tabs.addTab(self.as_read, "As read")
        self.tabs.addTab(self.as_saved, "As in the file")
        self.tabs.setTabToolTip(1, tooltip("Double-click a row to make it the header."))
        self._name, self.summary = label(look="heading"), label(look="quiet")
        self.notices = label(look="quiet", wrap=True)
        self._lay_out(offers)

    def _lay_out(self, offers: tuple[QWidget, ...]) -> None:
        words = [
            label("Drop a data file here", "heading"),
            label("CSV, TSV, Excel, Parquet, ARFF, Netica .cas or HUGIN .dat", "quiet"),
        ]
        self._choose = button("Choose a file…", self._ask, primary=True)
        invitation = column(None, *words, self._choose, *offers, None, spacing=12)
        for widget in (*words, self._choose, *offers):
            invitation.setAlignment(widget, Qt.AlignmentFlag.AlignHCenter)
        controls = row(*self._boxes.values(), spacing=12)
        controls.setStretchFactor(self._boxes[self.missing], 1)
        top = row(self._name, self.summary, None, button("Choose another file…", self._ask), spacing=12)
        self._views = QStackedLayout(self)
        self._views.addWidget(card(invitation))
        self._views.addWidget(holder(stretching(column(top, controls, self.tabs, self.notices), self.tabs)))

    def enter(self) -> None:
        if self.path:
            self.open(self.path)
        else:
            self._choose.setFocus()

    def blocked(self) -> str | None:
        if self.choice.data is not None:
            return None
        return "The file has not been read." if self.path else "Choose a data file to go on."

    def open(self, path: Path) -> None:
        self.path, self._options = path, dict(known_corrections(self.workspace.document, path).options)
        self._name.setText(path.name[:60])
        self._name.setToolTip(tooltip(str(path)))
        for control, box in self._boxes.items():
            box.setVisible(control not in (self.sheet, self.date_order))
        self.encoding.show_value(self._options.get("encoding"))
        self.separator.show_value(None)
        self.decimal.show_value(None)
        self.date_order.show_value(self._options.get("day_first"))
        self.as_saved.fill((), ())
        self._clear()
        self._views.setCurrentIndex(1)
        self.as_read.setFocus()
        self._read(None)

    def refuse(self, error: BayesloomError) -> None:
        self._clear()
        super().refuse(error)

    def _clear(self) -> None:
        self.as_read.fill((), ())
        self.summary.clear()
        self.notices.hide()
        self._show_header_row(self._options.get("header_row"))

    def _show_header_row(self, number: int | None) -> None:
        """Blank until a row is found or chosen, so that every choice is a change."""
        with QSignalBlocker(self.header_row):
            self.header_row.setMinimum(-1 if number is None else 0)
            self.header_row.setSpecialValueText(" " if number is None else "None")
            self.header_row.setValue(-1 if number is None else number)

    def _ask(self) -> None:
        if path := ask_to_open(self, "Choose a data file", "Data", DATA_SUFFIXES):
            self.open(path)

    def _set(self, option: str, value: Any) -> None:
        if option == "sheet":
            self._options.pop("header_row", None)
        elif option == "header_row":
            self._show_header_row(value)
        self._options[option] = value
        self._read(self.choice.data if option in _NO_PARSING else None)

    def _take_markers(self) -> None:
        if self.missing.isModified():
            self.missing.setModified(False)
            markers = next(csv.reader([" ".join(self.missing.text().split())], skipinitialspace=True))
            self._set("missing", tuple(filter(None, map(str.strip, markers))))

    def _read(self, parsed: Data | None) -> None:
        assert self.path
        self.choice.data, self.choice.options = None, dict(self._options)
        self.run("Reading", partial(_preview, self.path, dict(self._options), parsed), self._show)

    def _show(self, preview: _Preview) -> None:
        data = self.choice.data = preview.data
        reading = data.reading
        self.summary.setText(f"{counted(len(data), 'row')}, {counted(len(data.columns), 'column')}")
        self.sheet.offer((name, name) for name in reading.sheets)
        self.sheet.show_value(reading.sheet)
        self.encoding.show_value(_LISTED_AS.get(reading.encoding or "", reading.encoding))
        self.separator.show_value(reading.separator)
        self.decimal.show_value(reading.decimal)
        self._show_header_row(reading.header_row or 0)
        if not self.missing.isModified():
            self.missing.setText(
                ", ".join(f'"{marker}"' if "," in marker else marker for marker in data.missing)
            )
        gridded = reading.header_row is not None
        shown: dict[QWidget, bool] = {
            self.sheet: len(reading.sheets) > 1,
            self.encoding: bool(reading.encoding),
            self.separator: bool(reading.separator),
            self.header_row: gridded,
            self.decimal: gridded,
            self.date_order: preview.has_dates,
        }
        for control, visible in shown.items():
            self._boxes[control].setVisible(visible)
        self.as_read.fill(
            data.columns[:_PREVIEW_COLUMNS], preview.as_read, data.rows[:_PREVIEW_ROWS].tolist()
        )
        width = len(preview.as_saved[0]) if preview.as_saved else 0
        numbers = list(range(1, len(preview.as_saved) + 1))
        self.as_saved.fill([str(position + 1) for position in range(width)], preview.as_saved, numbers)
        self.tabs.setTabVisible(1, gridded)
        partly = len(data) > _PREVIEW_ROWS or len(data.columns) > _PREVIEW_COLUMNS
        told = [*data.notices, *["The preview shows the start of the table."] * partly]
        self.notices.setText(" ".join(told))
        self.notices.setVisible(bool(told))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if path := _dropped(event.mimeData()):
            event.acceptProposedAction()
            self.open(path)


def _dropped(mime: QMimeData) -> Path | None:
    return next((Path(url.toLocalFile()) for url in mime.urls() if url.isLocalFile()), None)
