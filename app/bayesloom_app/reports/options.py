"""The bar of options above a report. Changing one makes the report again."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QComboBox, QMenu, QPushButton, QWidget

from bayesloom.model.network import Network
from bayesloom_app.widgets.basics import label, row
from bayesloom_app.widgets.choosers import choice_box, offer
from bayesloom_app.widgets.numbers import NumberField

Choices = Sequence[tuple[str, object]]
"""Texts and the values that they stand for, the usual one first."""


class Choice(NamedTuple):
    """`offer` gives the choices for a network and its selected nodes."""

    key: str
    title: str
    offer: Callable[[Network, tuple[str, ...]], Choices]


class Number(NamedTuple):
    """A probability that may be left empty."""

    key: str
    title: str


class Several(NamedTuple):
    key: str
    title: str
    titles: Mapping[str, str]
    usual: tuple[str, ...]


Option = Choice | Number | Several


class _TickList(QMenu):
    """A menu that stays open, so that several items can be ticked."""

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if action := self.actionAt(event.position().toPoint()):
            action.toggle()
        else:
            super().mouseReleaseEvent(event)


class OptionBar(QWidget):
    changed = Signal()

    def __init__(self, options: Sequence[Option]) -> None:
        super().__init__()
        self._options = options
        self.fields: dict[str, QWidget] = {option.key: self._field(option) for option in options}
        line = row()
        for option in options:
            if not isinstance(option, Several):
                line.addWidget(label(option.title, "quiet"))
            line.addWidget(self.fields[option.key])
            line.addSpacing(12)
        line.addStretch(1)
        self.setLayout(line)

    def values(self, network: Network, selected: tuple[str, ...]) -> dict[str, Any]:
        """What is chosen, once the choices are brought up to date."""
        values: dict[str, Any] = {}
        for option in self._options:
            match option, self.fields[option.key]:
                case Choice() as choice, QComboBox() as box:
                    choices = choice.offer(network, selected)
                    offer(box, ((text, None) for text, _ in choices))
                    box.setMinimumContentsLength(min(max((len(text) for text, _ in choices), default=0), 20))
                    values[option.key] = choices[box.currentIndex()][1] if choices else None
                case _, NumberField() as field:
                    values[option.key] = field.required() if field.text().strip() else None
                case _, QPushButton() as menu_button:
                    values[option.key] = [
                        each.data() for each in menu_button.menu().actions() if each.isChecked()
                    ]
        return values

    def _field(self, option: Option) -> QWidget:
        if isinstance(option, Choice):
            box = choice_box(option.title)
            box.currentIndexChanged.connect(self.changed)
            return box
        if isinstance(option, Number):
            field = NumberField(option.title)
            field.editingFinished.connect(self.changed)
            return field
        menu_button = QPushButton(f"{option.title}    ")
        menu = _TickList(menu_button)
        for key, title in option.titles.items():
            action = menu.addAction(title)
            action.setData(key)
            action.setCheckable(True)
            action.setChecked(key in option.usual)
            action.toggled.connect(self.changed)
        menu_button.setMenu(menu)
        return menu_button
