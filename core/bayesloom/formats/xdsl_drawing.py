"""GeNIe's drawing. Each submodel has a canvas of its own, which is put under the rest with its name."""

import re
from collections.abc import Iterator

import numpy as np

from bayesloom.formats.draft import Draft
from bayesloom.formats.tables import counted_numbers
from bayesloom.formats.xml_tree import Element
from bayesloom.model.layout import Note
from bayesloom.model.values import Floats

USUAL_COLOUR = "e5f6f7"

_DROPPED = {
    "state": "notes on the states",
    "question": "diagnostic questions",
    "link": "links to documents",
    "documentation": "links to documents",
    "defcomment": "comments in the table",
}
_GAP = 70


def take_drawing(draft: Draft, genie: Element) -> None:
    draft.name, draft.description = genie.get("name").strip() or draft.name, _text(genie.first("comment"))
    for comment in genie.all("arccomment"):
        draft.drop("comments on the incoming arcs", comment.get("child"))
    left, bottom = 0.0, 0.0
    for canvas in _canvases(genie):
        boxes = [(each, _box(draft, each)) for each in canvas.all("node", "textbox") if each.all("position")]
        corners = np.array([box for _, box in boxes]).reshape(-1, 2) if boxes else np.zeros((1, 2))
        shift = np.zeros(2)
        if canvas is genie:
            left, name = corners[:, 0].min(), "the network"
        else:
            name = canvas.first("name").text or canvas.get("id")
            draft.notice("The submodels {} are drawn under the rest of the network.", name)
            caption = "\n".join(filter(None, [name, _text(canvas.first("comment"))]))
            draft.notes.append(Note(caption, (left, bottom + _GAP / 2)))
            shift = np.array([left, bottom + _GAP + 16 * caption.count("\n")]) - corners.min(axis=0)
        _list_dropped(draft, canvas, name)
        bottom = corners[:, 1].max() + shift[1]
        for element, box in boxes:
            if element.tag == "textbox" and (caption := _text(element.first("caption"))):
                draft.notes.append(Note(caption, tuple(box[0] + shift)))
            elif element.get("id") in draft.nodes:
                draft.nodes[element.get("id")].position = tuple(box.mean(axis=0) + shift)
        for element in canvas.all("node"):
            _take_look(draft, element)


def _canvases(canvas: Element) -> Iterator[Element]:
    yield canvas
    for submodel in canvas.all("submodel"):
        yield from _canvases(submodel)


def _box(draft: Draft, element: Element) -> Floats:
    position = element.first("position")
    with draft.at(position.line):
        corners = counted_numbers(position.text, 4, "a position").reshape(2, 2)
        Note("", tuple(np.abs(corners).max(axis=0)))  # refuses what lies off any canvas
    return corners


def _text(element: Element) -> str:
    """GeNIe writes a line's end as backslash and n."""
    return element.text.replace("\\n", "\n").strip()


def _take_look(draft: Draft, element: Element) -> None:
    if not (node := draft.nodes.get(element.get("id"))):
        return
    node.title, node.description = _text(element.first("name")), _text(element.first("comment"))
    colour = element.first("interior").get("color").lower()
    node.colour = f"#{colour}" if colour != USUAL_COLOUR and re.fullmatch("[0-9a-f]{6}", colour) else ""
    node.bars = element.first("barchart").get("active") == "true"
    _list_dropped(draft, element, node.identifier)


def _list_dropped(draft: Draft, element: Element, owner: str) -> None:
    for each in element.all(*_DROPPED):
        if each.tag not in ("state", "documentation") or each.children or each.get("faultname"):
            draft.drop(_DROPPED[each.tag], owner)
