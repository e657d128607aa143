"""The search for an elimination order with small cliques.

One trial eliminates greedily, by the fill-in that a variable would cause or by its clique's size, each
score scaled by a random handicap. Fill-in is kept up to date edge by edge, at the cost of the smaller of
the two degrees, so chains and stars take linear time. The search tries each rule, then keeps redrawing a
few handicaps of the best trial. It is seeded, and its effort is counted in steps and never by the clock,
so a structure always gets the same order.
"""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numba import uint64

from bayesloom.inference.compiled import kernel, step
from bayesloom.inference.factors import Integers, Scope
from bayesloom.model.values import Floats
from bayesloom.progress import Progress

HOPELESS = 1e30
"""A trial stops at a clique of this many entries."""

_FILL, _WEIGHTED_FILL, _FILL_AND_SIZE, _SIZE = _RULES = range(4)
_STEPS_PER_ENTRY = 8
_MOST_STEPS = 1.5e8
_OUT_OF_REACH = 1e13


class Elimination(NamedTuple):
    """An order, and the entries of the clique that each variable forms (0 past a hopeless one)."""

    order: Integers
    cliques: Floats


def best_elimination(
    sizes: Sequence[int], scopes: Sequence[Scope], effort: float, progress: Progress
) -> Elimination:
    """The best order found. `effort` is 1 for a tree that will answer many queries, and less for one."""
    count = len(sizes)
    states = np.array(sizes, dtype=np.float64)
    members = np.fromiter(chain.from_iterable(scopes), np.int64)
    ends = np.cumsum([0, *map(len, scopes)], dtype=np.int64)
    random = np.random.default_rng(0)
    room, spent = 8 * len(members) + 64, 0

    def trial(rule: int, handicaps: Floats, bound: float) -> tuple[float, Elimination]:
        nonlocal room, spent
        weights = np.ones(count) if rule == _FILL else states
        while True:
            result = Elimination(np.zeros(count, np.int64), np.zeros(count))
            links, tallies = np.empty((room, 2), np.int64), np.zeros((6, 2 * count + 2))
            linked = np.zeros(2 << room.bit_length(), np.int64)
            steps = _eliminate(
                states, weights, handicaps, members, ends, rule, bound, linked, links, tallies,
                np.full((3, 2 * count + 2), -1), *result,
            )  # fmt: skip
            if steps >= 0:
                spent += steps + 20_000
                return float(result.cliques.sum()), result
            room *= 4

    handicaps, best_rule = np.ones(count), _WEIGHTED_FILL
    cost, best = trial(best_rule, handicaps, np.inf)
    tried = 0
    while spent < (allowed := effort * min(_STEPS_PER_ENTRY * cost, _MOST_STEPS)):
        if cost < 32 * states.sum() or (cost > _OUT_OF_REACH and tried >= 2 * len(_RULES)):
            break
        progress("Arranging the junction tree", spent / allowed)
        if tried < len(_RULES) or spent < allowed / 5:
            rule = tried % len(_RULES)
            drawn = np.exp(random.normal(0, 0.01 if tried < len(_RULES) else 0.2, count))
        else:
            rule, heavy = best_rule, best.cliques**0.3
            chosen = random.random(count) * heavy.sum() < heavy * random.integers(2, 24)
            drawn = np.where(chosen, np.exp(random.normal(0, 0.6, count)), handicaps)
        new_cost, result = trial(rule, drawn, cost)
        if new_cost <= cost and (result.cliques.all() or not best.cliques.all()):
            cost, best, best_rule, handicaps = new_cost, result, rule, drawn
        tried += 1
    return best


@kernel
def _eliminate(
    states: Floats,
    weights: Floats,
    handicaps: Floats,
    members: Integers,
    ends: Integers,
    rule: int,
    bound: float,
    linked: Integers,
    links: Integers,
    tallies: Floats,
    lists: Integers,
    order: Integers,
    cliques: Floats,
) -> int:
    """One trial, given up past `bound`. Returns the steps taken, or -1 if `links` is too short."""
    count, scopes = len(states), len(ends) - 1
    fill, around, bits, degree, scores, stale = (
        tallies[0], tallies[1], tallies[2], tallies[3], tallies[4], tallies[5],
    )  # fmt: skip
    heads, winners, group = lists[0], lists[1], lists[2]
    used, steps, total, waiting = 0, 0, 0.0, count
    # Variables whose scores are stale queue in the upper half of `group`.
    for variable in range(count):
        bits[variable] = np.log2(states[variable])
        group[count + variable] = variable
        stale[variable] = 1
    for turn in range(scopes + count):
        chosen, size = -1, 0
        if turn < scopes:
            for place in range(ends[turn], ends[turn + 1]):
                group[size] = members[place]
                size += 1
        else:
            for place in range(waiting):
                variable = group[count + place]
                stale[variable] = 0
                if cliques[variable] > 0:
                    score = np.inf
                elif fill[variable] < 0.5:
                    score = -1.0
                elif rule == _SIZE:
                    score = bits[variable] + np.log2(handicaps[variable]) + 64
                elif rule == _FILL_AND_SIZE:
                    score = fill[variable] * handicaps[variable] * bits[variable] / states[variable]
                else:
                    score = fill[variable] * handicaps[variable]
                scores[variable] = score
                # A knock-out tournament keeps the lowest score at place 1.
                match = count + variable
                winners[match] = variable
                while match > 1:
                    winner, rival = winners[match], winners[match ^ 1]
                    if rival >= 0 and scores[rival] < scores[winner]:
                        winner = rival
                    match >>= 1
                    if winners[match] == winner and winner != variable:
                        break
                    winners[match] = winner
                    steps += 1
            chosen, waiting = winners[1], 1
            order[turn - scopes] = group[count] = chosen
            stale[chosen] = 1
            entries, link = states[chosen], heads[chosen]
            while link >= 0:
                if cliques[links[link, 0]] == 0:
                    group[size] = links[link, 0]
                    entries = min(entries * states[group[size]], HOPELESS)
                    size += 1
                link = links[link, 1]
            total += entries
            if total > bound or entries >= HOPELESS:
                cliques[chosen] = entries
                break
        if used + size * size > len(links):
            steps = -1
            break
        for first in range(size):
            for second in range(first):
                a, b = group[first], group[second]
                steps += 1
                slot = _slot(linked, a, b)
                if linked[slot]:
                    continue
                linked[slot] = _pair(a, b)
                if degree[a] > degree[b]:
                    a, b = b, a
                shared, link, previous = 0.0, heads[a], -1
                while link >= 0:
                    other, following = links[link, 0], links[link, 1]
                    steps += 1
                    if cliques[other] > 0 and previous >= 0:
                        links[previous, 1] = following
                    else:
                        previous = link
                        if cliques[other] == 0 and linked[_slot(linked, b, other)]:
                            shared += weights[other]
                            fill[other] -= weights[a] * weights[b]
                            if stale[other] == 0:
                                stale[other], group[count + waiting] = 1, other
                                waiting += 1
                    link = following
                for _ in range(2):
                    fill[a] += weights[b] * (around[a] - shared)
                    around[a] += weights[b]
                    bits[a] += np.log2(states[b])
                    degree[a] += 1
                    links[used, 0], links[used, 1], heads[a] = b, heads[a], used
                    used += 1
                    a, b = b, a
        if chosen >= 0:
            cliques[chosen] = entries
            for place in range(size):
                other = group[place]
                around[other] -= weights[chosen]
                fill[other] -= weights[chosen] * (around[other] - around[chosen] + weights[other])
                bits[other] -= np.log2(states[chosen])
                degree[other] -= 1
                if stale[other] == 0:
                    stale[other], group[count + waiting] = 1, other
                    waiting += 1
    return steps if steps < 0 else steps + 10 * used


@step
def _pair(a: int, b: int) -> int:
    return max(a, b) << 32 | min(a, b)


@step
def _slot(linked: Integers, a: int, b: int) -> int:
    """Where an edge is, or would go, in the hash table of edges. Its length is a power of 2."""
    pair, mask = _pair(a, b), uint64(len(linked) - 1)
    slot = uint64(pair) * uint64(0x9E3779B97F4A7C15) >> uint64(36) & mask
    while linked[slot] and linked[slot] != pair:
        slot = slot + uint64(1) & mask
    return int(slot)
