"""A table of sequences, as cases of the unrolled network: one set for each length of sequence.

The table is long, with a row per time step, or wide, with a row per sequence and columns such as `Rain[3]`.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from bayesloom.data.cases import MISSING, Cases
from bayesloom.data.matching import GivenMapping, cases_for
from bayesloom.data.table import Data, InvalidData
from bayesloom.errors import TooLarge
from bayesloom.model.network import Network
from bayesloom.model.steps import MAX_HORIZON, at_step, split_step
from bayesloom.model.unrolling import unrolled_nodes
from bayesloom.progress import Progress

MAX_CELLS = 2**30

Positions = NDArray[np.intp]


def sequence_cases(
    network: Network,
    data: Data,
    sequence: str | None,
    step: str | None,
    mapping: GivenMapping,
    progress: Progress,
) -> dict[int, Cases]:
    """By length. Without names, the columns "sequence" and "step" are used where there are such."""
    if not len(data):
        raise InvalidData("The data have no rows, so there is nothing to learn from.")
    nodes = {name.casefold() for name in network.names}
    if (length := wide_length(network, data)) and sequence is None and step is None:
        if (first := min(_titled_steps(network, data))) >= (network.horizon or 0):
            raise InvalidData(f"The columns start at step {first:,}, past the horizon. Number them from 0.")
        return {length: cases_for(over_steps(network, length, progress), data, mapping, progress=progress)}
    sequence, step = (_column(data, nodes, *pair) for pair in ((sequence, "sequence"), (step, "step")))
    cases = cases_for(
        network,
        data.select([c for c in data.columns if c not in (sequence, step, data.weight)]),
        mapping,
        progress=progress,
    )
    owners = _owners(data, sequence)
    steps = _steps(data, step, owners)
    if sequence is None:
        remark = "No column says which sequence a row belongs to, so all rows are read as one sequence."
        cases = replace(cases, notices=(*cases.notices, remark))
    lengths = np.zeros(owners.max() + 1, np.intp)
    np.maximum.at(lengths, owners, steps + 1)
    if (cells := int(lengths.sum()) * len(cases.variables)) > MAX_CELLS:
        raise TooLarge(f"With their gaps the sequences have {cells:,} cells, and the limit is {MAX_CELLS:,}.")
    return dict(_by_length(network, cases, owners, steps, lengths))


def wide_length(network: Network, data: Data) -> int:
    """How many steps the columns such as `Rain[3]` cover. 0 if there are none."""
    return max(_titled_steps(network, data), default=-1) + 1


def _titled_steps(network: Network, data: Data) -> list[int]:
    nodes = {name.casefold() for name in network.names}
    return [at for name, at in map(split_step, data.columns) if at is not None and name.casefold() in nodes]


def over_steps(network: Network, length: int, progress: Progress) -> Network:
    """The nodes that the columns of a wide table match."""
    return Network(unrolled_nodes(network, length, at_step, progress))


def _column(data: Data, nodes: set[str], given: str | None, usual: str) -> str | None:
    return data.named(given) if given is not None else None if usual in nodes else data.find(usual)


def _owners(data: Data, sequence: str | None) -> Positions:
    if sequence is None:
        return np.zeros(len(data), np.intp)
    column = data.column(sequence)
    if place := data.first_of(sequence, (column.texts == "").to_numpy()):
        raise InvalidData(f"{place} names no sequence. Every row needs one.")
    spaced = column.texts.str.replace_all(r"\s+", " ").rank("dense").to_numpy()
    return np.unique(column.spread(spaced), return_inverse=True)[1]


def _steps(data: Data, step: str | None, owners: Positions) -> Positions:
    """Counted from each sequence's earliest row. Without a column, the rows are in order."""
    numbers = np.arange(len(data), dtype=np.float64) if step is None else data.numbers(step)
    if not (whole := np.isfinite(numbers) & (numbers == np.round(numbers))).all():
        raise InvalidData(f"Column {step!r}, row {data.rows[whole.argmin()]}: a step must be a whole number.")
    order = np.lexsort((numbers, owners))
    if step is None:
        numbers[order] = np.arange(len(data))
    if (twice := (np.diff(owners[order]) == 0) & (np.diff(numbers[order]) == 0)).any():
        first, second = order[twice.argmax() :][:2]
        raise InvalidData(
            f"Rows {data.rows[first]} and {data.rows[second]} are both step {numbers[first]:.0f} of one "
            "sequence. Say which column tells the sequences apart (--sequence COLUMN)."
        )
    earliest = np.full(owners.max() + 1, np.inf)
    np.minimum.at(earliest, owners, numbers)
    if (steps := numbers - earliest[owners]).max() >= MAX_HORIZON:
        raise TooLarge(
            f"Row {data.rows[steps.argmax()]} lies {steps.max():,.0f} steps into its sequence, and the limit "
            f"is {MAX_HORIZON:,}."
        )
    return np.asarray(steps, dtype=np.intp)


def _by_length(
    network: Network, cases: Cases, owners: Positions, steps: Positions, lengths: Positions
) -> Iterator[tuple[int, Cases]]:
    for length in np.unique(lengths).tolist():
        rows = np.flatnonzero(lengths[owners] == length)
        _, firsts, members = np.unique(owners[rows], return_index=True, return_inverse=True)
        variables, blocks = [], []
        for variable, codes in zip(cases.variables, cases.codes[:, rows], strict=True):
            static = network[variable.name].static
            block = np.full((1 if static else length, len(firsts)), MISSING, np.int16)
            np.maximum.at(block, (np.zeros_like(members) if static else steps[rows], members), codes)
            if static and (changes := (codes != MISSING) & (codes != block[0, members])).any():
                raise InvalidData(
                    f"Row {cases.rows[rows[changes.argmax()]]}: {variable.name!r} is static, but it has more "
                    "than one value in this sequence."
                )
            variables += (
                [variable] if static else [variable.called(at_step(variable.name, t)) for t in range(length)]
            )
            blocks.append(block)
        weights = None if cases.weights is None else cases.weights[rows[firsts]]
        if (
            cases.weights is not None
            and weights is not None
            and (uneven := cases.weights[rows] != weights[members]).any()
        ):
            raise InvalidData(
                f"Row {cases.rows[rows[uneven.argmax()]]}: the rows of a sequence need one weight."
            )
        yield (
            length,
            Cases(tuple(variables), np.vstack(blocks), weights, cases.rows[rows[firsts]], cases.notices),
        )
