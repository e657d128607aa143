"""The junction tree's numbers, laid out so that a query is one call into compiled code.

Each clique holds P(its variables | its separator) before any evidence. So a branch without evidence sends
a message of all ones, which is never computed, and collecting only follows the paths from the findings to
the root. Entries and separator states that can never occur are left out. The rest are stored in blocks.
A block's record holds its size and then, for the parent and for each child, where to find the indices of
its entries in that neighbour's message, and a base to add to them. Blocks of a dense table share indices.
Before a clique's records stand its guards, one for each slowly changing variable: where its weights are,
its number of states, and for how many dense blocks it keeps a state. They skip what findings rule out.

Nothing here is allowed to underflow unnoticed. Building checks every product. A query multiplies the
least positive entries of a clique and of its messages, and gives up if that bound is too small.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

import numpy as np

from bayesloom.inference import kernels
from bayesloom.inference.factors import Factors, Integers
from bayesloom.inference.kernels import (
    BLOCK,
    CHILDREN,
    COUNT,
    DENSE,
    LENGTH,
    MESSAGE,
    OUTPUT,
    RECORDS,
    VALUES,
    VARIABLES,
)
from bayesloom.inference.tree import Tree
from bayesloom.model.values import Floats
from bayesloom.progress import Progress

_ENTRIES_PER_CALL = 5_000_000


class Underflow(Exception):
    """A product of the network's own numbers is too small for float64."""


class Tables:
    def __init__(self, factors: Factors, tree: Tree, progress: Progress) -> None:
        layout, source = _described(factors, tree)
        count = len(tree.cliques)
        self._layout = layout
        self._numbers = np.empty(0), np.empty(0, np.int64), np.empty(0, np.uint32), np.zeros(count)
        self._spare_work: list[Floats] = []

        def walk(spans: list[tuple[int, int]], emit: bool) -> None:
            for done, (first, last) in enumerate(spans):
                progress("Filling the junction tree", (emit + done / len(spans)) / 2)
                if not kernels.build(first, last, emit, source, layout, *self._numbers):
                    raise Underflow

        spans = list(_spans([factors.entries(clique.variables) for clique in tree.cliques]))
        walk(spans[::-1], emit=False)
        self._allocate(np.diff(source.shapes[:, VARIABLES]))
        source.ranks[0] = layout[0, MESSAGE] = BLOCK // 2 + len(source.product) + 2 * count
        layout[0, LENGTH] = 1
        walk(spans, emit=True)
        self._work_size = int(layout[0, MESSAGE] + 2 * layout[:, LENGTH].sum())

    def _allocate(self, variables: Integers) -> None:
        layout = self._layout
        counts = layout[:-1, COUNT]
        neighbours = np.diff(layout[:, CHILDREN]) + 1
        layout[1:, VALUES] = np.cumsum(counts)
        layout[1:, RECORDS] = np.cumsum(
            3 * variables + (counts // (BLOCK // 2) + 1) * (kernels.LINKS + 2 * neighbours)
        )
        values, records = np.empty(layout[-1, VALUES]), np.empty(layout[-1, RECORDS], np.int64)
        self._numbers = values, records, np.empty(counts @ neighbours, np.uint32), self._numbers[-1]

    def propagate(self, weights: Floats, distribute: bool) -> float:
        """See `kernels.propagate`. Each thread borrows its own room to work in."""
        try:
            work = self._spare_work.pop()
        except IndexError:
            work = np.empty(self._work_size)
        found: float = kernels.propagate(self._layout, *self._numbers, work, weights, distribute)
        self._spare_work.append(work)
        return found


def _spans(entries: list[int]) -> Iterator[tuple[int, int]]:
    """Runs of cliques that are short enough to report progress between."""
    breaks = np.flatnonzero(np.diff(np.cumsum(entries) // _ENTRIES_PER_CALL)) + 1
    return pairwise([0, *breaks.tolist(), len(entries)])


def _described(factors: Factors, tree: Tree) -> tuple[Integers, kernels.Source]:
    """The messages and then the tables are numbered as operands, and lie in `pool` in that order."""
    cliques, count = tree.cliques, len(tree.cliques)
    owners = [owner for clique in cliques for owner in clique.tables]
    tables = [factors.tables[owner] for owner in owners]
    # An output keeps the order of axes that was asked for.
    scopes = [each.variables if each.output is None else factors.outputs[each.output] for each in cliques]
    scopes += [factors.scopes[owner] for owner in owners]
    axes = [clique.separator for clique in cliques] + scopes[count:]
    starts, places = _starts(map(len, scopes)), _starts(map(factors.entries, axes))
    operands = np.column_stack([places[:-1], starts[:-1], starts[:-1] + _integers(map(len, axes))])

    children, held = _integers(len(c.children) for c in cliques), _integers(len(c.tables) for c in cliques)
    own = np.arange(count)
    users = np.concatenate([own, own.repeat(children), own.repeat(held)])
    used = np.concatenate([own, np.arange(1, len(operands))])[np.argsort(users, kind="stable")]
    shapes = np.column_stack([_starts(1 + children + held), starts[: count + 1], places[: count + 1]])

    layout = np.zeros((count + 1, LENGTH + 1), np.int64)
    layout[:, CHILDREN] = 1 + _starts(children)
    layout[:-1, OUTPUT] = [-1 if each.output is None else factors.starts[each.output] for each in cliques]
    pool = np.empty(places[-1])
    pool[: places[count]] = (layout[:-1, OUTPUT] >= 0).repeat(np.diff(shapes[:, DENSE]))
    for table, start in zip(tables, places[count:].tolist(), strict=False):
        pool[start : start + table.size] = table.ravel()
    most_factors, most_variables, _ = np.diff(shapes, axis=0).max(axis=0)
    widest = max([BLOCK, *factors.sizes])
    return layout, kernels.Source(
        shapes=shapes,
        factors=operands[used],
        members=_integers(chain.from_iterable(scopes)),
        sizes=_integers(factors.sizes),
        outputs=_integers(factors.starts[n] for n, scope in enumerate(factors.outputs) if scope == (n,)),
        pool=pool,
        ranks=np.zeros(places[count], np.uint32),
        strides=np.empty((most_factors, most_variables), np.int64),
        offsets=np.empty(most_factors, np.int64),
        maps=np.empty((most_factors, widest), np.int64),
        product=np.empty(widest),
    )


def _integers(numbers: Iterable[int]) -> Integers:
    return np.fromiter(numbers, np.int64)


def _starts(lengths: Iterable[int]) -> Integers:
    """Where runs of these lengths start, and where the last one ends."""
    return _integers(chain([0], lengths)).cumsum()
