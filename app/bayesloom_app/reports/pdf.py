"""A report as a paginated A4 document. It needs no display, and may run on any thread."""

from collections.abc import Sequence

from PySide6.QtCore import QBuffer, QByteArray, QMarginsF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPageLayout, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgRenderer

from bayesloom.progress import Progress, quiet
from bayesloom.report.value import BEST_FILL, Block, Facts, Figure, Paragraph, Report, Table, colophon
from bayesloom_app.theme import LIGHT, font, load_fonts
from bayesloom_app.widgets.text import elided

_WRAPPED = Qt.TextFlag.TextWordWrap.value
_ANYWHERE = Qt.TextFlag.TextWrapAnywhere.value
_RIGHT, _CENTRED = Qt.AlignmentFlag.AlignRight.value, Qt.AlignmentFlag.AlignHCenter.value
_FOOT, _PAD_X, _PAD_Y = 34.0, 6.0, 3.0
_NARROWEST_TEXT = 70.0


def render_pdf(report: Report, progress: Progress = quiet) -> bytes:
    load_fonts()
    content = QBuffer()
    content.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(content)
    writer.setTitle(report.heading)
    writer.setCreator("Bayesloom")
    writer.setResolution(96)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF(16, 16, 16, 10), QPageLayout.Unit.Millimeter)
    with QPainter(writer) as painter:
        _Pages(writer, painter, report, progress).write()
    return bytes(content.data().data())


class _Pages:
    def __init__(self, writer: QPdfWriter, painter: QPainter, report: Report, progress: Progress) -> None:
        self.writer, self.painter, self.report, self.progress = writer, painter, report, progress
        self.width, self.bottom = float(writer.width()), writer.height() - _FOOT
        self.y, self.page = 0.0, 1
        self._lead: list[tuple[str, QFont, QColor, float]] = []  # text that stays with what follows it

    def write(self) -> None:
        self._text(self.report.title, font(24, True))
        self._text(self.report.network_name, font(16), LIGHT.muted, after=12)
        for notice, caution in self.report.ranked_notices:
            self._text(notice, font(12, caution), LIGHT.bad if caution else LIGHT.muted)
        if self.report.picture:
            self._figure(self.report.picture)
        for section in self.report.sections:
            self.y += 14
            self._lead.append((section.title, font(15, True), LIGHT.text, 6))
            for block in section.blocks:
                self._block(block)
            self._begin(0)
        self._footer()

    def _block(self, block: Block) -> None:
        match block:
            case Paragraph():
                face = font(12, block.role in ("good", "bad"))
                self._lead.append((block.text, face, LIGHT.role_text(block.role), 6))
            case Facts():
                self._facts(block)
            case Table():
                for column in block.explained:
                    self._lead.append((f"{column.title}: {column.explanation}", font(10), LIGHT.muted, 2))
                self._table(block)
            case Figure():
                self._figure(block)

    def _begin(self, height: float) -> None:
        """Set the waiting heading and paragraphs on a page that has room for this much after them."""
        lead, self._lead = self._lead, []
        taken = sum(_measured(text, face, self.width)[0] + after for text, face, _, after in lead)
        self._room_for(min(taken, self.bottom / 2) + height)
        for text, face, colour, after in lead:
            self._text(text, face, colour, after)

    def _text(
        self, text: str, face: QFont, colour: QColor = LIGHT.text, after: float = 6, side: int = 0
    ) -> None:
        for paragraph in text.split("\n"):
            words = paragraph.split(" ")
            for start in range(0, len(words), 400):  # a piece always fits on a page
                self._row(
                    [(" ".join(words[start : start + 400]), face, colour, side)], [self.width], padded=False
                )
        self.y += after

    def _facts(self, block: Facts) -> None:
        self._begin(60)
        for fact in block.facts:
            cells = [
                (fact.label, font(12), LIGHT.text, 0),
                (fact.text, font(12, True), LIGHT.text, _RIGHT),
                (fact.explanation, font(10), LIGHT.muted, 0),
            ]
            self._row(cells, [self.width * share for share in (0.27, 0.18, 0.55)], ruled=True)
        self.y += 8

    def _table(self, table: Table) -> None:
        rows = list(table.text_rows())
        for columns, widths in self._column_groups(table, rows):
            sides = [0 if table.columns[index].kind == "text" else _RIGHT for index in columns]
            titles = [table.columns[index].title for index in columns]
            header = [
                (title, font(10, True), LIGHT.text, side) for title, side in zip(titles, sides, strict=True)
            ]
            first = [(texts[index], font(11, True), LIGHT.text, 0) for texts in rows[:1] for index in columns]
            opening = sum(self._height(line, widths) + 2 * _PAD_Y for line in (header, first) if line)
            self._begin(max(opening + 4, 80))
            self.y += 4
            self._row(header, widths, fills=[LIGHT.window] * len(columns))
            for number, texts in enumerate(rows):
                if number % 100 == 0:
                    self.progress("Setting the pages", number / len(rows))
                roles = [
                    table.roles.get(number) if table.columns[index].shows_role else None for index in columns
                ]
                cells = [
                    (texts[index], font(11, role not in (None, "quiet")), LIGHT.role_text(role), side)
                    for index, role, side in zip(columns, roles, sides, strict=True)
                ]
                continues = table.continues_group(number)
                shown = [("", *cells[0][1:]), *cells[1:]] if continues else cells
                if self._room_for(self._height(shown, widths) + 2 * _PAD_Y):
                    self._row(header, widths, fills=[LIGHT.window] * len(columns))
                    shown = cells
                fills = [QColor(BEST_FILL) if role == "best" else None for role in roles]
                self._row(shown, widths, ruled=not continues, fills=fills)
            self.y += 10

    def _column_groups(self, table: Table, rows: list[list[str]]) -> list[tuple[list[int], list[float]]]:
        """Columns and their widths. A table too wide for a page is set in parts, each with column one."""
        head, body = QFontMetricsF(font(10, True)), QFontMetricsF(font(11, True))
        natural, least = [], []
        for index, column in enumerate(table.columns):
            longest = sorted({row[index] for row in rows}, key=len)[-20:]
            title = min(max(map(head.horizontalAdvance, column.title.split()), default=0), 120)
            natural.append(max([title, *map(body.horizontalAdvance, longest)]) + 2 * _PAD_X + 2)
            least.append(
                min(natural[-1], max(_NARROWEST_TEXT, title + 14)) if column.kind == "text" else natural[-1]
            )
        groups = [[0]]
        for index in range(1, len(least)):
            if sum(least[each] for each in groups[-1]) + least[index] > self.width:
                groups.append([0])
            groups[-1].append(index)
        sized = []
        for group in groups:
            wanted, floor = sum(natural[index] for index in group), sum(least[index] for index in group)
            share = (self.width - floor) / (wanted - floor) if wanted > max(self.width, floor) else 1.0
            extra = max(self.width - wanted, 0) / len(group)
            sized.append((group, [least[i] + share * (natural[i] - least[i]) + extra for i in group]))
        return sized

    def _figure(self, figure: Figure) -> None:
        renderer = QSvgRenderer(QByteArray(figure.svg().encode()))
        size = renderer.defaultSize()
        scale = min(self.width / size.width(), (self.bottom - 130) / size.height(), 0.85)
        width, height = size.width() * scale, size.height() * scale
        self._begin(height + 30)
        self.painter.setFont(font(12))  # the figure's text inherits its weight
        renderer.render(self.painter, QRectF((self.width - width) / 2, self.y, width, height))
        self.y += height + 2
        self._text(figure.caption, font(10), LIGHT.muted, side=_CENTRED)

    def _height(
        self, cells: Sequence[tuple[str, QFont, QColor, int]], widths: Sequence[float], pad: float = _PAD_X
    ) -> float:
        return max(
            _measured(text, face, width - 2 * pad)[0]
            for (text, face, _, _), width in zip(cells, widths, strict=True)
        )

    def _row(
        self,
        cells: Sequence[tuple[str, QFont, QColor, int]],
        widths: Sequence[float],
        padded: bool = True,
        ruled: bool = False,
        fills: Sequence[QColor | None] = (),
    ) -> None:
        pad_x, pad_y = (_PAD_X, _PAD_Y) if padded else (0, 0)
        height = self._height(cells, widths, pad_x) + 2 * pad_y
        self._room_for(height)
        x = 0.0
        for index, ((text, face, colour, side), width) in enumerate(zip(cells, widths, strict=True)):
            box = QRectF(x, self.y, width, height)
            if fills and (fill := fills[index]):
                self.painter.fillRect(box, fill)
            if text:
                self.painter.setFont(face)
                self.painter.setPen(colour)
                flags = (
                    side | _measured(text, face, width - 2 * pad_x)[1] | Qt.AlignmentFlag.AlignVCenter.value
                )
                self.painter.drawText(box.adjusted(pad_x, 0, -pad_x, 0), flags, text)
            x += width
        if ruled:
            self.painter.fillRect(QRectF(0, self.y, self.width, 0.6), LIGHT.border)
        self.y += height

    def _room_for(self, height: float) -> bool:
        """Start a new page if this much does not fit, and say whether one was started."""
        if self.y + height <= self.bottom or self.y == 0:
            return False
        self._footer()
        self.writer.newPage()
        self.y, self.page = 0.0, self.page + 1
        return True

    def _footer(self) -> None:
        self.painter.setFont(font(9))
        self.painter.setPen(LIGHT.muted)
        line = QRectF(0, self.bottom + 18, self.width, 16)
        self.painter.drawText(line, 0, elided(self.report.heading, int(self.width) - 300, 9))
        self.painter.drawText(line, _RIGHT, f"{colophon()}  Page {self.page}")


def _measured(text: str, face: QFont, width: float) -> tuple[float, int]:
    """The height of text in a column, and how it must wrap to stay inside."""
    metrics = QFontMetricsF(face)
    if metrics.horizontalAdvance(text) <= width and "\n" not in text:
        return metrics.height(), 0
    column = QRectF(0, 0, width, 0)
    wrap = _WRAPPED if metrics.boundingRect(column, _WRAPPED, text).width() <= width else _ANYWHERE
    return metrics.boundingRect(column, wrap, text).height(), wrap
