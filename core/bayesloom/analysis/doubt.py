"""Drawing whole sets of tables, each row as far from its numbers as its experience allows.

A row that is worth n cases (its experience, and what it has learned) is a Dirichlet distribution with
parameters n·p. A row worth no cases could be any distribution, each as likely as the next. A row's zeros
share half a case, since a few cases prove nothing impossible. Frozen rows, and nodes without experience, are
taken as known. A table is drawn once for all time steps.
"""

import numpy as np

from bayesloom.analysis.inquiry import has_entries
from bayesloom.editing.experience import is_learnable, open_rows
from bayesloom.errors import TooLarge
from bayesloom.inference.derivatives import Circuit
from bayesloom.model.network import Network
from bayesloom.model.node import Node
from bayesloom.model.steps import split_lag, split_step
from bayesloom.model.values import Floats

_FAINTEST = -70.0  # natural log; a drawn entry stays above this, so that the findings stay possible
_UNSEEN_CASES = 0.5


def sources(written: Network, plain: Network) -> list[tuple[Node, int]]:
    """For each node of the plain network, the table that it was made from, and its time step."""
    if written.horizon is None:
        return [(node, 0) for node in plain]
    steps = [split_step(name)[1] or 0 for name in plain.names]
    return [
        (written[written.owner(name)].at(step), step) for name, step in zip(plain.names, steps, strict=True)
    ]


def _parameters(node: Node) -> Floats:
    assert node.experience is not None
    worth = node.experience[..., None] + (
        0 if node.counts is None else node.counts.sum(axis=-1, keepdims=True)
    )
    unseen = node.table == 0
    benefit = _UNSEEN_CASES * unseen / np.maximum(unseen.sum(axis=-1, keepdims=True), 1)
    return np.where(worth > 0, worth * node.table + benefit, 1) * open_rows(node)[..., None]


class Doubt:
    def __init__(self, written: Network, plain: Network, circuit: Circuit) -> None:
        self._known = circuit.tables
        tables: list[Node] = []
        starts: dict[int, int] = {}
        size, taken, given = 0, [np.empty(0, np.intp)], [np.empty(0, np.intp)]
        self._averaged: list[tuple[slice, np.ndarray, tuple[int, ...]]] = []
        for span, node, (table, step) in zip(circuit.spans, plain, sources(written, plain), strict=False):
            if not is_learnable(table) or len(table.states) < 2:
                continue
            if not has_entries(node):
                raise TooLarge(
                    f"The table of {table.name!r} has too many entries to doubt each at every step."
                )
            if id(table) not in starts:
                starts[id(table)], size = size, size + table.table.size
                tables.append(table)
            entries = starts[id(table)] + np.arange(table.table.size)
            lags = [split_lag(parent)[1] if written.horizon else 0 for parent in table.parents]
            if early := tuple(axis for axis, lag in enumerate(lags) if lag > step):
                self._averaged.append((span, entries.reshape(table.table.shape), early))
            else:
                taken.append(entries)
                given.append(np.arange(span.start, span.stop))
        self._taken, self._given = np.concatenate(taken), np.concatenate(given)
        self._in_use = np.concatenate([[], *(table.table.ravel() for table in tables)])
        amounts = np.concatenate([[], *(_parameters(table).ravel() for table in tables)])
        lengths = [length for table in tables for length in [len(table.states)] * table.table[..., 0].size]
        self._places = np.flatnonzero(amounts)
        self._amounts = np.maximum(amounts[self._places], 1e-300)
        rows = np.repeat(np.arange(len(lengths)), lengths)[self._places]
        _, self._starts, self._row = np.unique(rows, return_index=True, return_inverse=True)

    def drawn_tables(self, random: np.random.Generator) -> Floats:
        """Laid out like the circuit's own."""
        # Gamma(a) is Gamma(a + 1)·U^(1/a), and on logarithms that holds for the smallest a.
        logs = np.log(random.standard_gamma(self._amounts + 1))
        logs -= random.standard_exponential(len(logs)) / self._amounts
        weights = np.exp(np.maximum(logs - np.maximum.reduceat(logs, self._starts)[self._row], _FAINTEST))
        drawn, tables = self._in_use.copy(), self._known.copy()
        drawn[self._places] = weights / np.add.reduceat(weights, self._starts)[self._row]
        tables[self._given] = drawn[self._taken]
        for span, entries, early in self._averaged:  # as unrolling does, over parents from before step 0
            tables[span] = drawn[entries].mean(axis=early).ravel()
        return tables
