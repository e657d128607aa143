"""The derivative of P(E) by every table entry and every weight, from one pass up the tree and one down.

P(E) is linear in each entry, and collecting evidence computes it by sums and products alone, so running
that backwards gives all derivatives at once (Darwiche's differential approach). Nothing is divided, so
entries that are 0 get their true derivative, which the engine's sparse tables cannot give. A variable that
is observed, or is no ancestor of any evidence, shrinks to one state, and most cliques shrink with it.
"""

import math
from collections.abc import Collection, Mapping
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np
from numba import uint64

from bayesloom.inference.compiled import kernel, step
from bayesloom.inference.factors import Factors, Integers
from bayesloom.inference.tree import Tree
from bayesloom.model.values import Floats
from bayesloom.model.walks import reached

_BLOCK = 256


class Gradient(NamedTuple):
    """Derivatives of P(E), in units of 2^`log2_unit`. That unit is P(E) itself if it is `possible`."""

    log2_unit: float
    possible: bool
    by_entry: Floats
    by_weight: Floats


class Circuit:
    """`tables` holds all tables end to end, at `spans`, and weights lie end to end from `starts`.

    Operands are numbered: the tables, the weights, and then each clique's message to its parent.
    """

    def __init__(self, factors: Factors, tree: Tree) -> None:
        self.factors, count = factors, len(factors.sizes)
        (self.tables, self.spans), self.row_lengths = factors.flat_tables(), factors.row_lengths()
        self.starts = list(accumulate(factors.sizes, initial=0))
        cliques = [clique for clique in tree.cliques if clique.output is None]
        messages = {clique: 2 * count + number for number, clique in enumerate(cliques)}
        # A weight goes where its variable's clique is smallest, and tables come before the other operands.
        by_size = sorted(cliques, key=lambda clique: -factors.entries(clique.variables))
        homes = {variable: clique for clique in by_size for variable in clique.variables}
        operands = [
            [
                *clique.tables,
                *(count + variable for variable in clique.variables if homes[variable] is clique),
            ]
            + [messages[child] for child in clique.children if child in messages]
            for clique in cliques
        ]
        scopes = [*factors.scopes, *zip(range(count)), *(clique.separator for clique in cliques)]
        # One ragged array: each operand's variables, each clique's variables, and each clique's operands.
        rows = [*scopes, *(clique.variables for clique in cliques), *operands]
        self._bounds = np.cumsum([0, *map(len, rows)], dtype=np.int64)
        self._items = np.fromiter(chain.from_iterable(rows), np.int64)
        self._sizes = np.array(factors.sizes, np.int64)
        entries = len(self.tables)
        self._places = np.array(
            [*(span.start for span in self.spans), *(entries + at for at in self.starts[:-1])], np.int64
        )
        self._given = entries + self.starts[-1]
        self._room = self._given + sum(factors.entries(clique.separator) for clique in cliques)
        self._counts = len(cliques), max(map(len, operands)) + 1, max(len(c.variables) for c in cliques) + 1

    def gradient(
        self,
        weights: Mapping[int, Floats],
        cut: Collection[int] = (),
        *,
        everything: bool = False,
        tables: Floats | None = None,
        by_entry: bool = True,
    ) -> Gradient:
        """`cut` variables lose their tables. Only with `everything` are all tables and weights covered.

        Without it, a table that is no ancestor of the evidence gets 0: its rows sum to 1 whatever they hold.
        `tables` takes the place of the network's own numbers. Without `by_entry`, those derivatives stay 0.
        """
        count, entries, (cliques, operands, variables) = len(self._sizes), len(self.tables), self._counts
        pool, slopes = np.zeros(self._room), np.zeros(self._room)
        pool[:entries] = self.tables if tables is None else tables
        pool[entries : self._given] = 1.0
        places = np.full(2 * count + cliques, -1)
        used = slice(2 * count) if everything else self._ancestors(weights, cut)
        places[used] = self._places[used]
        for variable, given in weights.items():
            places[count + variable] = start = entries + self.starts[variable]
            pool[start : start + len(given)] = given
        for variable in cut:
            places[variable] = -1
        width = max(_BLOCK, *self.factors.sizes)
        log2_unit, possible = _differentiate(
            self._bounds, self._items, self._sizes, places, self._given, by_entry, pool, slopes,
            np.empty((2, count), np.int64), np.empty((operands, variables + 2), np.int64),
            np.empty(variables, np.int64), np.empty((operands, width), np.int64),
            np.empty((operands, width)), np.empty(cliques),
        )  # fmt: skip
        return Gradient(log2_unit, possible, slopes[:entries], slopes[entries : self._given])

    def _ancestors(self, variables: Collection[int], cut: Collection[int]) -> Integers:
        scopes = self.factors.scopes
        return np.array(reached(variables, lambda v: () if v in cut else scopes[v]), np.int64)


@kernel
def _differentiate(
    bounds: Integers,
    items: Integers,
    sizes: Integers,
    places: Integers,
    free: int,
    by_entry: bool,
    pool: Floats,
    slopes: Floats,
    ranges: Integers,
    strides: Integers,
    axes: Integers,
    maps: Integers,
    products: Floats,
    peaks: Floats,
) -> tuple[float, bool]:
    """An operand whose place is -1 takes no part. Row 0 of `strides` and `maps` is the clique's own message.

    The last two columns of `strides` hold an operand's number, and its offset in the current block.
    """
    count, cliques = len(sizes), len(peaks)
    extents, firsts = ranges[0], ranges[1]
    for variable in range(count):
        start, alive, last = places[count + variable], 0, 0
        for state in range(sizes[variable] * (start >= 0)):
            if pool[start + state] > 0:
                alive, last = alive + 1, state
        extents[variable], firsts[variable] = sizes[variable], 0
        if alive == 1 or (start < 0 and places[variable] < 0):
            extents[variable], firsts[variable] = 1, last
    log2_unit, possible = 0.0, True
    for turn in range(2 * cliques):
        down = turn >= cliques
        clique = turn - cliques if down else cliques - 1 - turn
        message, used, unwanted, rank = 2 * count + clique, 1, 0, 0
        strides[0, -2] = message
        for at in range(bounds[message + 2 * cliques], bounds[message + 2 * cliques + 1]):
            if places[items[at]] >= 0:
                strides[used, -2], used = items[at], used + 1
                unwanted += items[at] < count and not by_entry
        if used == 1:
            continue
        if not down:
            places[message], length = free, 1
            for at in range(bounds[message], bounds[message + 1]):
                length *= extents[items[at]]
            free += length
        elif clique == 0:
            slopes[places[message]] = 1.0
        for at in range(bounds[message + cliques + 1] - 1, bounds[message + cliques] - 1, -1):
            if extents[items[at]] > 1:
                axes[rank], rank = items[at], rank + 1
        split, inner, outer = 0, 1, 1
        for axis in range(rank):
            if outer == 1 and (inner == 1 or inner * extents[axes[axis]] <= _BLOCK):
                split, inner = axis + 1, inner * extents[axes[axis]]
            else:
                outer *= extents[axes[axis]]
        for row in range(used):
            operand, stride, filled = strides[row, -2], 1, 1
            strides[row, -1], maps[row, 0] = places[operand], 0
            for axis in range(rank):
                strides[row, axis] = 0
            for at in range(bounds[operand + 1] - 1, bounds[operand] - 1, -1):
                for axis in range(rank):
                    if axes[axis] == items[at]:
                        strides[row, axis] = stride
                # Messages hold only the states that take part, and tables hold all.
                if operand < 2 * count:
                    strides[row, -1] += stride * firsts[items[at]]
                stride *= sizes[items[at]] if operand < 2 * count else extents[items[at]]
            for axis in range(split):
                shift = strides[row, axis]
                for entry in range(filled, filled * extents[axes[axis]]):
                    maps[row, uint64(entry)] = maps[row, uint64(entry - filled)] + shift
                filled *= extents[axes[axis]]
        for position in range(outer):
            if down:
                _block_down(used, unwanted, inner, 1 / peaks[clique], strides, maps, pool, slopes, products)
            else:
                _block_up(used, inner, strides, maps, pool, products)
            rest = position + 1
            for axis in range(split, rank):
                size = extents[axes[axis]]
                for row in range(used):
                    strides[row, -1] += strides[row, axis] * (1 if rest % size else 1 - size)
                if rest % size:
                    break
                rest //= size
        if not down:
            peak = 0.0
            for at in range(places[message], free):
                peak = max(peak, pool[uint64(at)])
            possible &= peak > 0
            peaks[clique] = peak = peak if peak > 0 else 1.0
            log2_unit += math.log2(peak)
            for at in range(places[message], free):
                pool[uint64(at)] /= peak
    return log2_unit, possible


@step
def _block_up(
    used: int, inner: int, strides: Integers, maps: Integers, pool: Floats, products: Floats
) -> None:
    """Add the product of a block's operands to the clique's message."""
    for entry in range(inner):
        products[0, entry] = pool[uint64(strides[1, -1] + maps[1, entry])]
    for row in range(2, used):
        offset = strides[row, -1]
        for entry in range(inner):
            products[0, entry] *= pool[uint64(offset + maps[row, entry])]
    home = strides[0, -1]
    for entry in range(inner):
        pool[uint64(home + maps[0, entry])] += products[0, entry]


@step
def _block_down(
    used: int,
    unwanted: int,
    inner: int,
    scale: float,
    strides: Integers,
    maps: Integers,
    pool: Floats,
    slopes: Floats,
    products: Floats,
) -> None:
    """Add to each operand's slopes the product of the others, except for the first `unwanted` operands."""
    if unwanted == used - 1:
        return
    home, alive = strides[0, -1], False
    for entry in range(inner):
        products[1, entry] = slope = slopes[uint64(home + maps[0, entry])] * scale
        alive |= slope > 0
    if not alive:
        return
    # A row of `products` gets the product of the operands before it, and row 0 that of those after.
    for row in range(1, used - 1):
        offset = strides[row, -1]
        for entry in range(inner):
            products[row + 1, entry] = products[row, entry] * pool[uint64(offset + maps[row, entry])]
    for entry in range(inner):
        products[0, entry] = 1.0
    for row in range(used - 1, unwanted, -1):
        offset = strides[row, -1]
        for entry in range(inner):
            place = uint64(offset + maps[row, entry])
            slopes[place] += products[row, entry] * products[0, entry]
            products[0, entry] *= pool[place]
