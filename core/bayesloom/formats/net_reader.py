"""Read HUGIN's NET language, also as SamIam, UnBBayes, gRain and bnlearn write it, and a plain class.

A temporal clone stands for its master one step earlier. The clones' own potentials are those of step 0, so
HUGIN's first time slice is step 1.
"""

import html
import re
from functools import partial

import numpy as np

from bayesloom.formats.assembly import Imported, assembled
from bayesloom.formats.blocks import Block, BlockParser
from bayesloom.formats.draft import Draft
from bayesloom.formats.equations import hugin_readings, settled
from bayesloom.formats.node_draft import Household, NodeDraft, Role
from bayesloom.formats.own import OWN_PREFIX
from bayesloom.formats.scanner import Scanner, Syntax
from bayesloom.formats.tables import NO_CASES, counted_numbers, table_in
from bayesloom.model.definitions.base import Definition
from bayesloom.model.definitions.plain import Plain, scaled_rows
from bayesloom.model.definitions.utility import Utility
from bayesloom.model.variable import Kind
from bayesloom.progress import Progress, quiet

_SYNTAX = Syntax(r"%[^\n]*", marks="=:", strings_span_lines=True)
_ROLES: dict[str, Role] = {
    "node": "chance",
    "decision": "decision",
    "utility": "utility",
    "function": "function",
    "continuous": "continuous",
    "instance": "instance",
}
_KINDS: dict[str, Kind] = {"boolean": "boolean", "number": "numbered", "interval": "interval"}
_READ = {"label", "name", "position", "states", "subtype", "state_values", "node_size", "inputs", "outputs"}
_TOOL_SETTINGS = re.compile(
    rf"{OWN_PREFIX}|hr_|hruntime_|dslx|unbbayes_|.*enginegenerator|(id|software|excludepolicy|ismapvariable|diagnosistype)$"
)
_EMPTY = re.compile(r"[\s(),]*")


def read_net(text: str, progress: Progress = quiet) -> Imported:
    scanner = Scanner(text, _SYNTAX, progress)
    draft = Draft(len(text), progress, scanner.line)
    file = BlockParser(scanner, _unescaped).file()
    classes = file.inner("class")
    body = classes[-1] if classes else file  # a class comes after those that it has instances of
    header = next(iter(file.inner("net")), body)
    draft.name = header.text("name") or header.text("label") or (body.name if classes else "")
    draft.description, draft.own = _description(header), header.own()
    # UnBBayes writes the positions of its own screen, and is known by these attributes.
    draft.y_points_up = not any(key.startswith("unbbayes_") or key == "tree" for key in header.fields)
    _drop_attributes(draft, header, "the network")
    for other in classes[:-1]:
        draft.notice("Only the last class was read, and not {}.", other.name)
    if classes and (strays := [block for block in file.blocks if block.keyword != "class"]):
        raise strays[0].fault(f"Expected 'class', but found {strays[0].heading[0][:40]!r}.")
    draft.decisions_forget = True
    for block in body.blocks:
        if block.keyword not in ("net", "potential", "temporal"):
            draft.add(_node(draft, block))
    draft.refuse_other_roles()
    masters = _take_clones(draft, body)
    potentials: dict[NodeDraft, Block] = {}
    for block in body.inner("potential"):
        children, _, parents = block.bracket.partition("|")
        if len(children.split()) != 1:
            raise block.fault("A potential must be that of one node.")
        child, names = children.strip(), scanner.names(parents)
        node = masters[child].first[1] if child in masters else draft.lookup(child, block.position)
        if potentials.setdefault(node, block) is not block:
            raise block.fault(f"Node {node.identifier!r} has a second potential.")
        if child in masters and not masters.keys() >= set(names):
            raise block.fault(f"The temporal clone {child!r} can only have other clones as parents.")
        node.parents = [masters[name].identifier if name in masters else name for name in names]
        node.lags = [int(name in masters and child not in masters) for name in names] if masters else []
        node.table_place = block.position
    # Decisions and utilities begin with the first slice, so nothing is known or earned at step 0.
    idle = {
        node.add_first(1, node.place) for node in draft.nodes.values() if masters and node.role != "chance"
    }

    def definition(household: Household) -> Definition | None:
        node = household.node
        return Utility() if node in idle else _definition(draft, household, potentials.get(node))

    return assembled(draft, definition)


def _take_clones(draft: Draft, body: Block) -> dict[str, NodeDraft]:
    """The master of each temporal clone."""
    masters = {}
    for block in body.inner("temporal"):
        if len(block.heading) != 3 or block.heading[1] in draft.nodes or block.heading[1] in masters:
            raise block.fault("A temporal clone is declared as 'temporal NEW_NAME : NODE'.")
        master = masters[block.heading[1]] = draft.lookup(block.name, block.position)
        if master.first or master.role != "chance":
            raise block.fault(f"Only a chance node can have a temporal clone, and only one ({block.name}).")
        master.add_first(1, block.position)
    if masters or draft.has_own_horizon:
        draft.run_over_time("", body.position)
    return masters


def _unescaped(text: str) -> str:
    return re.sub(r'\\([nt"\\])', lambda found: {"n": "\n", "t": "\t"}.get(found[1], found[1]), text)


def _description(block: Block) -> str:
    marked_up = re.sub(r"(?i)<(br|/p)\b[^<>]*>", "\n", block.text("hr_html_desc"))
    return (block.text("hr_desc") or html.unescape(re.sub(r"<[^<>]*>", "", marked_up))).strip()


def _drop_attributes(draft: Draft, block: Block, owner: str) -> None:
    for key in block.fields:
        if key.startswith("hr_state_") and block.text(key):
            draft.drop("descriptions of the states", owner)
        elif key == "hr_group" and block.text(key) not in ("", "0", "-1"):
            draft.drop("groups", owner)
        elif key not in _READ and not _TOOL_SETTINGS.match(key) and block.text(key):
            draft.drop("user attributes", owner)


def _node(draft: Draft, block: Block) -> NodeDraft:
    words = block.heading[block.keyword == "discrete" :]
    if len(words) < 2 or words[0].lower() not in _ROLES:
        raise block.fault(f"Expected a node or a potential, but found {' '.join(block.heading)[:40]!r}.")
    role = _ROLES[words[0].lower()]
    name = words[1] if role == "instance" else block.name
    kind = _KINDS.get(block.text("subtype").lower())
    states = [state.strip() for state in block.items("states")]
    if len(set(states)) < len(states) and all(states):
        draft.notice("The states of {} repeat their names, so they are numbered.", name)
        states = [f"{state} ({number})" for number, state in enumerate(states, 1)]
    _drop_attributes(draft, block, name)
    return NodeDraft(
        name,
        ["false", "true"] if kind == "boolean" and not (states and all(states)) else states,
        kind=kind,
        values=block.numbers("state_values").tolist() if kind in ("numbered", "interval") else [],
        own=block.own(),
        place=block.position,
        role=role,
        title=block.text("label").strip(),
        description=_description(block),
        position=block.point("position"),
    )


def _definition(draft: Draft, household: Household, potential: Block | None) -> Definition | None:
    if potential is None:
        return None
    node, shape = household.node, household.shape
    if node.role == "decision":
        draft.drop_policy(node, potential.raw("data") + potential.raw("model_data").strip("( )"))
        return None
    if "experience" in potential.fields and node.role == "chance":
        with draft.at(potential.place("experience")):
            what = f"the experience of {node.identifier!r}"
            counts = counted_numbers(potential.raw("experience"), int(np.prod(shape[:-1])), what)
        counts = household.turned(counts.reshape(shape[:-1]))
        node.experience, node.frozen = np.where(np.abs(counts) <= NO_CASES, 0, np.abs(counts)), counts < 0
    for key in potential.fields.keys() - {
        "data",
        "experience",
        "model_nodes",
        "model_data",
        "samples_per_interval",
    }:
        draft.drop("fading" if key == "fading" else "user attributes", node.identifier)
    stored = None
    if not _EMPTY.fullmatch(data := potential.raw("data")):
        with draft.at(potential.place("data")):
            weighted = partial(_weights, household, data)
            stored = household.read(data) if node.role == "utility" else household.once(data, weighted)
    if _EMPTY.fullmatch(potential.raw("model_data")):
        return stored
    names = potential.parser.scanner.names(potential.bracket.partition("|")[2])
    readings = hugin_readings(household, names, potential.items("model_nodes"), potential.raw("model_data"))
    return settled(draft, household, readings, stored)


def _weights(household: Household, data: str) -> Plain:
    """HUGIN scales each row. One that cannot be scaled is left as it is, to be refused by name."""
    table = table_in(data, household.shape, household.node.identifier)
    with np.errstate(all="ignore"):
        scaled = scaled_rows(table)
    sound = (np.isfinite(scaled) & (table >= 0)).all(axis=-1, keepdims=True)
    return household.plain(np.where(sound, scaled, table))
