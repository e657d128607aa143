"""Fields for numbers, and a banner to hold them."""

from PySide6.QtWidgets import QDoubleSpinBox, QFrame, QLabel, QSpinBox, QWidget

from bayesloom_app.widgets.basics import restyle, row


def whole_field(name: str, value: int, least: int = 0, most: int = 999_999) -> QSpinBox:
    field = QSpinBox(minimum=least, maximum=most, value=value)
    field.setKeyboardTracking(False)
    field.setGroupSeparatorShown(True)
    field.setAccessibleName(name)
    field.setMinimumWidth(120)
    return field


class _Amount(QDoubleSpinBox):
    def textFromValue(self, value: float) -> str:
        locale = self.locale()
        return super().textFromValue(value).rstrip(locale.zeroDigit()).removesuffix(locale.decimalPoint())


def amount_field(
    name: str, value: float, prefix: str = "", suffix: str = "", least: float = 0, most: float = 1e9
) -> QDoubleSpinBox:
    """A number that shows only as many decimals as it has."""
    field = _Amount(decimals=4, prefix=prefix, suffix=suffix)
    field.setKeyboardTracking(False)
    field.setRange(least, most)
    field.setValue(value)
    field.setAccessibleName(name)
    field.setFixedWidth(160)
    return field


def banner(text: QLabel, *controls: QWidget, look: str = "info") -> QFrame:
    """Something to know, with what can be done about it."""
    frame, line = QFrame(), row(text, *controls, margin=8)
    line.setContentsMargins(12, 6, 8, 6)
    line.setStretch(0, 1)
    restyle(frame, "look", look)
    frame.setLayout(line)
    return frame
