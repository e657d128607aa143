"""The junction tree's shape and size, worked out before any table is allocated.

Every scope lists its variables in one order, the last to be eliminated first. So a clique begins with the
variables that it shares with its parent, and one table lines up with another without being transposed.
Each output is a leaf without a table: evidence enters there, and beliefs come out.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from bayesloom.inference.factors import Factors, Scope
from bayesloom.inference.triangulation import best_elimination
from bayesloom.progress import Progress

_MOST_CHILDREN = 32
_WORTH_A_STEP = 4  # how many times smaller than its parent an intermediate clique must be
_SMALL = 64
_UNBUILDABLE = 1e15
_MOST_BYTES = 2**35  # messages are indexed with 32 bits
_NONE: list[Any] = []  # the children and tables of every output, so that it costs one object


@dataclass(frozen=True)
class TreeSize:
    """`bytes` is the most that exact inference needs; zeros in the tables make it less.

    Past 10^30 entries the count stops, and the figures are lower bounds.
    """

    cliques: int
    entries: int
    largest_clique: int
    bytes: int


@dataclass(eq=False, slots=True)
class Clique:
    """`separator` is the start of `variables`, and `tables` names the variables whose tables are here."""

    variables: Scope
    separator: Scope
    children: list["Clique"] = field(default_factory=list)
    tables: list[int] = field(default_factory=list)
    output: int | None = None


@dataclass(frozen=True)
class Tree:
    """`cliques` is in breadth-first order from an empty root. It is empty if no machine could hold it."""

    cliques: list[Clique]
    order: list[int]
    size: TreeSize

    def fits(self, memory_budget: int) -> bool:
        return bool(self.cliques) and self.size.bytes <= min(memory_budget, _MOST_BYTES)


def junction_tree(
    factors: Factors, progress: Progress, order: Sequence[int] | None = None, effort: float = 1.0
) -> Tree:
    """A tree from the given elimination order, or else from the best that a search finds."""
    if order is None:
        joint = [scope for scope in factors.scopes + factors.outputs if len(scope) > 1]
        found, entries = best_elimination(factors.sizes, joint, effort, progress)
        if (total := int(entries.sum())) > _UNBUILDABLE:
            return Tree([], [], TreeSize(int((entries > 0).sum()), total, int(entries.max()), 24 * total))
        order = found.tolist()
    place = {variable: -turn for turn, variable in enumerate(order)}
    root = _eliminated(factors, order, place)
    _attach_outputs(root, factors, place)
    cliques = [root]
    for clique in cliques:
        if len(clique.children) > 1:
            _regroup(clique, factors, place)
        cliques += clique.children
    return Tree(cliques, list(order), _size(cliques, factors))


def _in_order(variables: Iterable[int], place: dict[int, int]) -> Scope:
    return tuple(sorted(variables, key=place.__getitem__))


def _eliminated(factors: Factors, order: Sequence[int], place: dict[int, int]) -> Clique:
    tables: list[list[int]] = [[] for _ in order]
    for owner, scope in enumerate(factors.scopes):
        tables[max(scope, key=place.__getitem__)].append(owner)
    # What waits for a variable's turn. On a chain that is one clique at a time.
    below: defaultdict[int, list[Clique]] = defaultdict(list)
    asked: defaultdict[int, set[int]] = defaultdict(set)
    for scope in factors.outputs:
        if len(scope) > 1:
            asked[max(scope, key=place.__getitem__)].update(scope)
    tops: list[Clique] = []
    for variable in order:
        members, children, own = asked.pop(variable, {variable}), below.pop(variable, []), tables[variable]
        for owner in own:
            members.update(factors.scopes[owner])
        for child in children:
            members.update(child.separator)
        variables = _in_order(members, place)
        # A clique that lies within one of its children merges into that child.
        if clique := next((child for child in children if child.separator == variables), None):
            children.remove(clique)
            clique.separator = variables[:-1]
            clique.children += children
            clique.tables += own
        else:
            clique = Clique(variables, variables[:-1], children, own)
        (below[variables[-2]] if clique.separator else tops).append(clique)
    return Clique((), (), tops)


def _attach_outputs(root: Clique, factors: Factors, place: dict[int, int]) -> None:
    cliques = [root]
    for clique in cliques:
        cliques += clique.children
    cliques.sort(key=lambda clique: factors.entries(clique.variables))
    smallest = {variable: clique for clique in reversed(cliques) for variable in clique.variables}
    homes: dict[int, list[Clique]] = {scope[0]: [] for scope in factors.outputs if len(scope) > 1}
    for clique in cliques if homes else ():
        for variable in homes.keys() & clique.variables:
            homes[variable].append(clique)
    for output, scope in enumerate(factors.outputs):
        home, variables = smallest[scope[0]], scope
        if len(scope) > 1:
            home = next(clique for clique in homes[scope[0]] if set(scope).issubset(clique.variables))
            variables = _in_order(scope, place)
        home.children.append(Clique(variables, variables, _NONE, _NONE, output))


def _regroup(clique: Clique, factors: Factors, place: dict[int, int]) -> None:
    """Put children under intermediate cliques, so that a large table is summed onto few separators.

    A crowd of children becomes a balanced tree, which rescales their product as it grows.
    """

    def joined(children: list[Clique]) -> Clique:
        if len(children) == 1:
            return children[0]
        variables = _in_order({variable for child in children for variable in child.separator}, place)
        return Clique(variables, variables, children)

    entries = factors.entries(clique.variables)
    if entries > _SMALL:
        groups: list[tuple[set[int], list[Clique]]] = []
        for child in sorted(clique.children, key=lambda child: -factors.entries(child.separator)):
            best, least = None, entries // _WORTH_A_STEP
            for group in groups[-_MOST_CHILDREN:]:
                union = factors.entries(group[0].union(child.separator))
                if (
                    union <= entries // _WORTH_A_STEP
                    and (growth := union - factors.entries(group[0])) < least
                ):
                    best, least = group, growth
            if best is None:
                groups.append((set(child.separator), [child]))
            else:
                best[0].update(child.separator)
                best[1].append(child)
        clique.children = [joined(children) for _, children in groups]
    while len(crowd := clique.children) > _MOST_CHILDREN:
        starts = range(0, len(crowd), _MOST_CHILDREN)
        clique.children = [joined(crowd[start : start + _MOST_CHILDREN]) for start in starts]


def _size(cliques: list[Clique], factors: Factors) -> TreeSize:
    proper, memory = [], 0
    for clique in cliques:
        entries = factors.entries(clique.variables)
        if len(clique.variables) > len(clique.separator):
            proper.append(entries)
        # An entry is a number and an index for each neighbour; a separator holds two messages.
        memory += entries * (12 + 4 * len(clique.children)) + 16 * factors.entries(clique.separator)
    return TreeSize(len(proper), sum(proper), max(proper, default=0), memory)
