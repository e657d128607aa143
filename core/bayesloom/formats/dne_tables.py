"""The numbers in a Netica node. Any entry may be undefined (`@undef`, `*`) or impossible (`@imposs`)."""

import math
import re

import numpy as np

from bayesloom.errors import FileError
from bayesloom.formats.blocks import Block
from bayesloom.formats.draft import Draft
from bayesloom.formats.node_draft import Household, Stored
from bayesloom.formats.tables import NO_CASES, certain_rows, counted_numbers, table_in
from bayesloom.model.definitions.plain import Plain
from bayesloom.model.values import Flags, Floats

_UNDEFINED = re.compile(r"@\w+|\*")
_STATE_NUMBER = re.compile(r"#([0-9]{1,9})")
_PENALTY = 1000


def stored_table(draft: Draft, household: Household, block: Block) -> Stored | None:
    if household.node.role == "utility":
        with draft.at(block.place("functable")):
            return _utilities(draft, household, block)
    with draft.at(block.place("numcases")):
        impossible = _experience(draft, household, block)
    with draft.at(block.place("probs" if "probs" in block.fields else "functable")):
        return _probabilities(draft, household, block, impossible)


def _utilities(draft: Draft, household: Household, block: Block) -> Stored | None:
    name = household.node.identifier
    if not (text := block.raw("functable")).strip("( )"):
        if block.raw("probs").strip("( )"):
            raise FileError(f"Bayesloom cannot read utilities that are given as probabilities ({name}).")
        return None
    values = table_in(_UNDEFINED.sub("nan", text.replace("@imposs", "-inf")), household.shape, name)
    if np.isnan(values).any():
        draft.notice("The undefined utilities of {} are 0.", name)
    penalty = -_PENALTY * float(np.abs(values[np.isfinite(values)]).max(initial=1))
    if np.isneginf(values).any():
        draft.notice(f"The impossible entries of {{}} are worth {penalty:g}, so decisions avoid them.", name)
    return household.stored(np.nan_to_num(values, nan=0, neginf=penalty, posinf=math.inf))


def _experience(draft: Draft, household: Household, block: Block) -> Flags:
    """Sets the node's experience, and gives the rows that Netica marks as impossible, in its order."""
    node, shape = household.node, household.shape[:-1]
    text = _UNDEFINED.sub(str(NO_CASES), block.raw("numcases"))
    if not text:
        return np.array(False)
    count = math.prod(shape) if "," in text else 1
    counts = counted_numbers(text, count, f"the experience of {node.identifier!r}")
    counts = np.broadcast_to(counts.reshape(shape if count > 1 else ()), shape)
    ours = household.turned(counts)
    node.experience, node.frozen = np.where(ours == NO_CASES, 0, ours), ours == 0
    if (counts == 0).any():
        draft.notice("Rows of {} that are marked as impossible are now frozen.", node.identifier)
    return np.asarray(counts == 0)


def _spelled_out(probabilities: str, shape: tuple[int, ...]) -> str:
    """`#2` stands for a whole row that is sure of the third state."""
    size = shape[-1]
    if "#" in probabilities and probabilities.count("#") <= math.prod(shape[:-1]):
        probabilities = _STATE_NUMBER.sub(
            lambda found: " ".join(str(int(state == int(found[1]))) for state in range(size)), probabilities
        )
    undefined = "@" in probabilities or "*" in probabilities
    return _UNDEFINED.sub("nan", probabilities) if undefined else probabilities


def _probabilities(draft: Draft, household: Household, block: Block, impossible: Flags) -> Plain | None:
    node, shape = household.node, household.shape

    def filled(table: Floats, undefined: Flags) -> tuple[Plain, bool]:
        if gaps := bool(undefined.any()):
            table = np.where(undefined[..., None], 1 / shape[-1], table)
        return household.plain(table), gaps

    def from_numbers() -> tuple[Plain, bool]:
        table = table_in(_spelled_out(probabilities, shape), shape, node.identifier)
        return filled(table, np.isnan(table).all(axis=-1) | (impossible & ~table.any(axis=-1)))

    if (probabilities := block.raw("probs")).strip("( )"):
        plain, gaps = household.once((probabilities, impossible.tobytes()), from_numbers)
    elif entries := block.items("functable"):
        index = {entry: -1 if _UNDEFINED.fullmatch(entry) else node.index(entry) for entry in set(entries)}
        table = certain_rows([index[entry] for entry in entries], shape, node.identifier)
        table = table[..., ::-1] if node.descending else table  # back into the file's order
        plain, gaps = filled(table, np.asarray(~table.any(axis=-1)))
    else:
        return None
    if gaps:
        draft.notice("In undefined or impossible rows of {}, all states are equally likely.", node.identifier)
    return plain
