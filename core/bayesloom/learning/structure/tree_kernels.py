"""The compiled loops that grow and prune a tree table. `trees.py` gives the theory."""

import math

import numpy as np
from numba import uint64

from bayesloom.data.cases import Codes
from bayesloom.inference.compiled import kernel, step
from bayesloom.inference.factors import Integers
from bayesloom.model.values import Floats

# A place's row in `places`. It holds the cells from LOW up to HIGH, and hangs from ABOVE by the state VIA.
# TEST is the parent that it tests, or -1 at a leaf.
LOW, HIGH, ABOVE, VIA, TEST, DEPTH = range(6)

_TERMS = np.arange(1024.0) * np.log2(np.maximum(np.arange(1024.0), 1))


@step
def _term(count: float) -> float:
    """n·log2(n). Most counts are small whole numbers, which are looked up."""
    if count < len(_TERMS) and count == int(count):
        return float(_TERMS[uint64(count)])
    return count * math.log2(count)


@step
def _entropy_bits(counts: Floats, start: int, states: int) -> float:
    """N times the entropy of one row of counts, or -1 if it is empty."""
    total = bits = 0.0
    for slot in range(start, start + states):
        total += counts[uint64(slot)]
        bits -= _term(counts[uint64(slot)])
    return bits + _term(total) if total > 0 else -1.0


@kernel
def grow(cells: Codes, weights: Floats, sizes: Integers, leaf_bits: float, places: Integers) -> float:
    """The description length of the pruned tree, whose places that hold cases are written parents first.

    `cells[n]` is a state of each parent and then of the node, and `sizes` counts their states. The places
    end with a row whose LOW is -1. Those below a leaf were pruned.
    """
    parents, states = len(sizes) - 1, sizes[-1]
    most, fewest, starts = 0, np.inf, np.zeros(len(sizes), np.int64)
    for parent in range(parents):
        most, fewest = max(most, sizes[parent]), min(fewest, sizes[parent])
        starts[parent + 1] = starts[parent] + sizes[parent] * states
    order, spare = np.empty(len(weights), np.int64), np.empty(len(weights), np.int64)
    for at in range(len(order)):
        order[at] = at
    as_leaf, as_split = np.empty(len(places)), np.empty(len(places))
    counts, ends = np.empty(starts[-1] + states), np.empty(most, np.int64)
    untested, tested_above = np.empty(parents, np.int64), np.zeros(parents, np.int64)
    places[0, LOW], places[0, HIGH], places[0, ABOVE], places[0, DEPTH] = 0, len(weights), -1, 0
    place, made = -1, 1
    while place + 1 < made:
        place += 1
        low, high, depth = places[place, LOW], places[place, HIGH], places[place, DEPTH]
        for state in range(states):
            counts[starts[-1] + state] = 0.0
        for at in range(low, high):
            cell = uint64(order[uint64(at)])
            counts[uint64(starts[-1] + cells[cell, uint64(parents)])] += weights[cell]
        own_bits = max(_entropy_bits(counts, starts[-1], states), 0.0)
        as_leaf[place], as_split[place], places[place, TEST] = leaf_bits + own_bits, np.inf, -1
        # Where perfect leaves would be no shorter, whatever grew would be pruned.
        if depth == parents or as_leaf[place] <= 1 + fewest * leaf_bits:
            continue
        above, left = places[place, ABOVE], 0
        while above >= 0:
            tested_above[places[above, TEST]], above = place, places[above, ABOVE]
        for parent in range(parents):
            if tested_above[parent] != place or not depth:
                untested[left], left = parent, left + 1
        for slot in range(starts[-1]):
            counts[slot] = 0.0
        for at in range(low, high):
            cell = uint64(order[uint64(at)])
            state, weight = cells[cell, uint64(parents)], weights[cell]
            for index in range(left):
                column = uint64(untested[index])
                counts[uint64(starts[column] + cells[cell, column] * states + state)] += weight
        test, shortest = -1, np.inf
        for index in range(left):
            parent = untested[index]
            length, reached = sizes[parent] * leaf_bits, 0
            for via in range(sizes[parent]):
                bits = _entropy_bits(counts, starts[parent] + via * states, states)
                length, reached = length + max(bits, 0.0), reached + (bits > -1)
            if reached > 1 and length < shortest - 1e-9:
                test, shortest = parent, length
        places[place, TEST] = test
        if test < 0:
            continue
        as_split[place] = 1 + math.log2(parents - depth)
        for via in range(sizes[test]):
            ends[via] = 0
        for at in range(low, high):
            spare[uint64(at)] = cell = uint64(order[uint64(at)])
            ends[uint64(cells[cell, uint64(test)])] += 1
        start = low
        for via in range(sizes[test]):
            if ends[via]:
                places[made, LOW], places[made, HIGH], places[made, ABOVE] = start, start + ends[via], place
                places[made, VIA], places[made, DEPTH] = via, depth + 1
                made += 1
            else:
                as_split[place] += leaf_bits
            ends[via], start = start, start + ends[via]
        for at in range(low, high):
            cell = uint64(spare[uint64(at)])
            branch = uint64(cells[cell, uint64(test)])
            order[uint64(ends[branch])] = cell
            ends[branch] += 1
    places[made, LOW] = -1
    for place in range(made - 1, -1, -1):
        if as_split[place] < as_leaf[place] - 1e-9:
            as_leaf[place] = as_split[place]
        else:
            places[place, TEST] = -1
        if place:
            as_split[places[place, ABOVE]] += as_leaf[place]
    return float(as_leaf[0])


@kernel
def with_candidate(
    cells: Codes,
    owners: Integers,
    column: Codes,
    size: int,
    at: int,
    weights: Floats,
    wider: Codes,
    sums: Floats,
) -> int:
    """Split cells by a further parent, which is column `at` of `wider`. Case n lies in cell `owners[n]`."""
    table = np.zeros((len(cells), size))
    for case in range(len(owners)):
        table[uint64(owners[case]), uint64(column[case])] += weights[case]
    made = 0
    for cell in range(len(cells)):
        for state in range(size):
            if table[cell, state] > 0:
                wider[made, at], sums[made] = state, table[cell, state]
                for member in range(cells.shape[1]):
                    wider[made, member + (member >= at)] = cells[cell, member]
                made += 1
    return made
