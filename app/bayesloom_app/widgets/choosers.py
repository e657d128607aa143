"""Drop-down lists."""

from collections.abc import Iterable

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QComboBox

from bayesloom.model.network import Network


class Chooser(QComboBox):
    def __init__(self, name: str) -> None:
        super().__init__(maxVisibleItems=20)
        self.setAccessibleName(name)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling past it must not change the network


def choice_box(name: str) -> QComboBox:
    box = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumContentsLength(5)
    box.setAccessibleName(name)
    return box


def instance_choices(network: Network, names: Iterable[str]) -> list[tuple[str, str]]:
    """The label and the name of each of these nodes that has states, at each of its time steps."""
    nodes = (node for node in map(network.__getitem__, names) if node.role != "utility")
    return [
        (node.label + instance.removeprefix(node.name), instance)
        for node in nodes
        for instance in network.instances(node.name)
    ]


def offer(box: QComboBox, choices: Iterable[tuple[str, object]]) -> None:
    """Replace the choices, and keep the current one if it is among them."""
    with QSignalBlocker(box):
        current = box.currentText()
        box.clear()
        for text, value in choices:
            box.addItem(text, value)
        box.setCurrentIndex(max(box.findText(current), 0))
