"""GeNIe's drawing. Each submodel has a canvas of its own, set under its parent, beside its siblings."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from bayesloom.formats.draft import Draft
from bayesloom.formats.node_draft import NodeDraft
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
_GAP, _LETTER, _LINE = 50, 7, 16
_FEW, _ROW_SHAPE = 3, 3  # a row ends once it has a few submodels, and the rows are thrice as wide as tall


@dataclass
class _Block:
    """A canvas in its own coordinates. `low` and `high` bound it and the shifted blocks `below`."""

    nodes: list[tuple[NodeDraft, Floats]] = field(default_factory=list)
    notes: list[tuple[str, Floats]] = field(default_factory=list)
    below: list[tuple["_Block", Floats]] = field(default_factory=list)
    low: Floats = field(init=False)
    high: Floats = field(init=False)


def take_drawing(draft: Draft, genie: Element) -> None:
    draft.name, draft.description = genie.get("name").strip() or draft.name, _text(genie.first("comment"))
    for comment in genie.all("arccomment"):
        draft.drop("comments on the incoming arcs", comment.get("child"))
    _take_looks(draft, genie)
    _place(draft, _block(draft, genie), np.zeros(2))


def _take_looks(draft: Draft, genie: Element) -> None:
    for canvas in _canvases(genie):
        _list_dropped(draft, canvas, _name(canvas))
        for element in canvas.all("node"):
            _take_look(draft, element)
    uses = Counter(node.title or node.identifier for node in draft.nodes.values())
    for submodel in list(_canvases(genie))[1:]:
        draft.notice("The submodels {} are drawn under the rest of the network.", _name(submodel))
        for node in filter(None, (draft.nodes.get(each.get("id")) for each in submodel.all("node"))):
            if uses[title := node.title or node.identifier] > 1:
                node.title = f"{title} ({_name(submodel)})"
                draft.notice(
                    "Nodes in submodels that share the titles {} have the submodel's name added.", title
                )


def _canvases(canvas: Element) -> Iterator[Element]:
    yield canvas
    for submodel in canvas.all("submodel"):
        yield from _canvases(submodel)


def _name(canvas: Element) -> str:
    return (_text(canvas.first("name")) or canvas.get("id")) if canvas.tag == "submodel" else "the network"


def _block(draft: Draft, canvas: Element) -> _Block:
    block, boxes = _Block(), []
    for element in (each for each in canvas.all("node", "textbox") if each.all("position")):
        box = _box(draft, element)
        if element.tag == "textbox" and (caption := _text(element.first("caption"))):
            block.notes.append((caption, box[0]))
            boxes.append(box)
        elif node := draft.nodes.get(element.get("id")):
            block.nodes.append((node, box.mean(axis=0)))
            boxes += [box, box.mean(axis=0) + np.outer([-0.5, 0.5], _room(node.title or node.identifier))]
    corners = np.concatenate(boxes or [np.zeros((1, 2))])
    if canvas.tag == "submodel":
        caption = "\n".join(filter(None, [_name(canvas), _text(canvas.first("comment"))]))
        corner = corners.min(axis=0) - [0, _room(caption)[1] + _LINE]
        block.notes.insert(0, (caption, corner))
        corners = np.vstack([corners, corner, corner + _room(caption)])
    block.low, block.high = corners.min(axis=0), corners.max(axis=0)
    _set_below(block, [_block(draft, submodel) for submodel in canvas.all("submodel")])
    return block


def _room(text: str) -> Floats:
    """Roughly what a title or a note takes up."""
    lines = text.split("\n")
    return np.array([_LETTER * min(max(map(len, lines)), 40) + 2 * _LINE, _LINE * (len(lines) + 1)], float)


def _set_below(block: _Block, children: list[_Block]) -> None:
    """Centred under the block, in one row unless that would be far wider than a screen's shape."""
    middle, sizes = (block.low[0] + block.high[0]) / 2, [each.high - each.low + _GAP for each in children]
    widest = np.sqrt(_ROW_SHAPE * sum(size.prod() for size in sizes))
    rows: list[list[_Block]] = []
    widths: list[float] = []
    for child, (width, _) in zip(children, sizes, strict=True):
        if not rows or (len(rows[-1]) >= _FEW and widths[-1] + width > widest):
            rows.append([])
            widths.append(-_GAP)
        rows[-1].append(child)
        widths[-1] += width
    for row, width in zip(rows, widths, strict=True):
        corner = np.array([middle - width / 2, block.high[1] + _GAP])
        for child in row:
            shift = corner - child.low
            block.below.append((child, shift))
            block.low, block.high = np.minimum(block.low, corner), np.maximum(block.high, child.high + shift)
            corner = corner + np.array([child.high[0] - child.low[0] + _GAP, 0])


def _place(draft: Draft, block: _Block, shift: Floats) -> None:
    draft.notes += [Note(text, tuple(corner + shift)) for text, corner in block.notes]
    for node, centre in block.nodes:
        node.position = tuple(centre + shift)
    for child, further in block.below:
        _place(draft, child, shift + further)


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
