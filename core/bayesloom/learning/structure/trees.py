"""Tree tables from data, by description length.

A tree is grown in full, each place testing the parent that gives the shortest description after one step,
with a branch per state. It is then pruned from the leaves. Its description takes

    1 bit per place, and log2(parents not yet tested) per test
    + ½·log2(N) per free parameter + N·H(node | leaf)

A branch that no case reaches takes the distribution of the place that it hangs from.
"""

import math
from collections.abc import Sequence

import numpy as np

from bayesloom.data.cases import Cases, Codes
from bayesloom.data.counting import case_weights, table_entries
from bayesloom.inference.factors import Integers
from bayesloom.learning.structure import tree_kernels as kernels
from bayesloom.learning.structure.scores import Parents, Scorer, bic_penalty
from bayesloom.learning.structure.tree_kernels import ABOVE, LOW, TEST, VIA
from bayesloom.model.definitions.branches import Leaf, Split, Subtree
from bayesloom.model.definitions.tree import Tree
from bayesloom.model.values import Floats
from bayesloom.model.variable import Variable


def _grown(cells: Codes, weights: Floats, sizes: list[int], total: float) -> tuple[float, Integers]:
    most = 2 + min(2 * math.prod(sizes[:-1]), 2 * len(cells))
    places = np.empty((most, 6), np.int64)
    leaf_bits = 1 + bic_penalty(total) * (sizes[-1] - 1)
    return kernels.grow(cells, weights, np.array(sizes), leaf_bits, places), places


def pruned_tree(
    family: Sequence[Variable], cells: Codes, weights: Floats, smoothing: float = 0.0
) -> tuple[Tree, float]:
    """The tree for the family's last member, and its description length. `cells[n]` has a state of each."""
    sizes = [len(variable) for variable in family]
    length, places = _grown(np.array(cells, np.int16, order="C"), weights, sizes, float(weights.sum()))
    places = places[: np.argmax(places[:, LOW] < 0)]
    kept = 1 + np.flatnonzero(places[places[1:, ABOVE], TEST] >= 0)
    below = {(above, via): place for place, above, via in np.c_[kept, places[kept][:, [ABOVE, VIA]]].tolist()}

    def subtree(place: int, held: Integers) -> Subtree:
        counts = np.bincount(cells[held, -1], weights[held], sizes[-1]) + smoothing
        leaf, test = Leaf(counts / counts.sum()), int(places[place, TEST])
        if test < 0:
            return leaf
        branches = [
            (
                state,
                subtree(below[place, via], held[cells[held, test] == via]) if (place, via) in below else leaf,
            )
            for via, state in enumerate(family[test].states)
        ]
        return Split(family[test].name, branches)

    return Tree(subtree(0, np.arange(len(cells)))), length


def tree_experience(tree: Tree, parents: Sequence[Variable], counts: Floats, smoothing: float) -> Floats:
    """What each row of a grown tree is worth. `counts` is shaped like the full table.

    A leaf's cases go half to the rows that they fell in, and half evenly to all that share its estimate.
    """
    seen = counts.sum(axis=-1, keepdims=True)
    worth: Floats = np.empty_like(seen)
    for _, context, part in tree.places():
        if isinstance(part, Leaf):
            states = (
                [axis.positions[each] for each in context.get(axis.name, axis.states)] for axis in parents
            )
            rows = np.ix_(*states, [0])
            worth[rows] = (seen[rows] + seen[rows].mean()) / 2 + smoothing * counts.shape[-1] / seen[
                rows
            ].size
    return worth[..., 0]


class TreeScorer(Scorer):
    """Scores each family by minus the description length of its pruned tree."""

    def __init__(self, cases: Cases) -> None:
        super().__init__(cases)
        self._weights, self._codes = case_weights(cases), np.array(cases.codes, np.int16, order="C")

    def _cells(self, members: list[int]) -> tuple[Codes, Floats, Integers]:
        """The combinations of states that occur, their weights, and which one each case has."""
        shape = self.sizes[members].tolist()
        places = table_entries(self.cases.codes, members, shape)
        sums = np.bincount(places, self._weights).astype(np.float64)
        occurring, numbers = np.flatnonzero(sums > 0), np.zeros(len(sums), np.int64)
        numbers[occurring] = np.arange(len(occurring))
        cells, rest = np.empty((len(occurring), len(shape)), np.int16), occurring.astype(np.uint32)
        for axis in reversed(range(len(shape))):  # several times quicker than np.unravel_index
            quotient = rest // shape[axis]
            cells[:, axis], rest = rest - quotient * shape[axis], quotient
        return cells, sums[occurring], numbers[places]

    def _alone(self, child: int, parents: Parents) -> float:
        cells, weights, _ = self._cells([*parents, child])
        sizes = self.sizes[[*parents, child]].tolist()
        return -_grown(cells, weights, sizes, self.total)[0]

    def _added(self, child: int, parents: Parents, candidates: Integers) -> Floats:
        cells, _, owners = self._cells([*parents, child])
        most = min(len(owners), len(cells) * int(self.sizes[candidates].max()))
        wider, sums = np.empty((most, len(parents) + 2), np.int16), np.empty(most)
        sizes, scores = self.sizes[[*parents, child]].tolist(), []
        for candidate in candidates.tolist():
            size, at = int(self.sizes[candidate]), sum(parent < candidate for parent in parents)
            made = kernels.with_candidate(
                cells, owners, self._codes[candidate], size, at, self._weights, wider, sums
            )
            scores.append(-_grown(wider[:made], sums[:made], [*sizes[:at], size, *sizes[at:]], self.total)[0])
        return np.array(scores)

    def tree(self, child: int, parents: Parents, smoothing: float) -> Tree:
        cells, weights, _ = self._cells([*parents, child])
        family = [self.cases.variables[member] for member in (*parents, child)]
        return pruned_tree(family, cells, weights, smoothing)[0]
