"""A pruned tree as the table of one node of a given network."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from bayesloom.data.cases import MISSING, Cases, Codes
from bayesloom.data.counting import case_weights
from bayesloom.data.matching import GivenMapping, cases_for
from bayesloom.data.reading import DataSource
from bayesloom.editing.rebuild import with_nodes
from bayesloom.errors import BayesloomError, listing
from bayesloom.learning.structure.settings import check_smoothing
from bayesloom.learning.structure.trees import pruned_tree, tree_experience
from bayesloom.model.definitions.branches import Context, Leaf
from bayesloom.model.definitions.tree import Tree
from bayesloom.model.network import Network
from bayesloom.model.node import Node
from bayesloom.model.roles import require_plain
from bayesloom.model.values import Floats
from bayesloom.model.variable import Variable
from bayesloom.progress import Progress, quiet
from bayesloom.report.numbers import counted
from bayesloom.report.result import Result
from bayesloom.report.value import Cell, Column, Fact, Facts, Report, Section, Table


def _leaves(tree: Tree) -> list[tuple[Context, tuple[float, ...]]]:
    return [(context, part.probabilities) for _, context, part in tree.places() if isinstance(part, Leaf)]


def leaf_table(tree: Tree, variable: Variable, label_of: Callable[[str], str] = str) -> Table:
    """A row for each leaf: the tests that lead there, and its distribution."""
    rows: list[tuple[Cell, ...]] = []
    for context, row in _leaves(tree):
        tests = (f"{label_of(name)} = {' or '.join(states)}" for name, states in context.items())
        rows.append((", ".join(tests) or "always", *row))
    return Table(
        (Column("Where"), *(Column(f"P({state})", "probability") for state in variable.states)), rows
    )


def leaves_json(tree: Tree) -> list[dict[str, Any]]:
    return [
        {"where": {name: list(states) for name, states in context.items()}, "probabilities": list(row)}
        for context, row in _leaves(tree)
    ]


@dataclass(frozen=True)
class LearnedTree(Result):
    """`network` has the tree as the node's table. Its arcs are as they were."""

    network: Network
    node: str
    tree: Tree
    description_length: float
    notices: tuple[str, ...]

    @property
    def untested(self) -> tuple[str, ...]:
        return tuple(parent for parent in self.network[self.node].parents if parent not in self.tree.tested)

    def report(self) -> Report:
        node = self.network[self.node]
        table = leaf_table(self.tree, node.variable, lambda name: self.network[name].label)
        facts = (
            Fact("Leaves", len(table.rows), "count"),
            Fact("Rows of the full table", float(math.prod(map(len, node.parent_variables))), "count"),
            Fact("Description length", self.description_length, "bits"),
            Fact("Parents never tested", listing(self.untested, 40) or "none"),
        )
        section = Section(f"The tree of {node.label}", (Facts(facts), table))
        return Report("Tree table", self.network.name, (section,), table, self.notices)

    def to_dict(self) -> dict[str, Any]:
        return {
            "node": self.node,
            "description_length": self.description_length,
            "untested": list(self.untested),
            "leaves": leaves_json(self.tree),
            "notices": list(self.notices),
        }


def learn_tree(
    network: Network,
    node: str,
    data: DataSource | Cases | None = None,
    *,
    mapping: GivenMapping = None,
    smoothing: float = 0.0,
    progress: Progress = quiet,
) -> LearnedTree:
    """Replace a node's table by a pruned tree, from data or else from the counts that it has learned."""
    check_smoothing(smoothing)
    require_plain(network, "Learning a tree")
    old = network[node]
    if data is not None:
        cells, weights, notices = _from_cases(old, cases_for(network, data, mapping, progress=progress))
    elif old.counts is not None and old.counts.any():
        cells, weights, notices = np.argwhere(old.counts).astype(np.int16), old.counts[old.counts > 0], []
    else:
        raise BayesloomError(f"Node {node!r} has learned no counts, so its tree needs data.")
    progress("Growing the tree", None)
    tree, length = pruned_tree((*old.parent_variables, old.variable), cells, weights, smoothing)
    if old.frozen is not None or (old.experience is not None and old.experience.any()):
        notices.append(
            "The tree comes from the data alone, and replaces the prior, its experience and any frozen rows."
        )
    worth = None
    if old.experience is not None:
        counts = np.zeros(old.table.shape)
        np.add.at(counts, tuple(cells.T), weights)
        worth = tree_experience(tree, old.parent_variables, counts, smoothing)
    new = old.replace(table=tree, counts=None, frozen=None, experience=worth)
    return LearnedTree(with_nodes(network, [new]), node, tree, length, tuple(notices))


def _from_cases(node: Node, cases: Cases) -> tuple[Codes, Floats, list[str]]:
    family = (*node.parents, node.name)
    if absent := [name for name in family if name not in cases.names]:
        raise BayesloomError(
            f"The tree of {node.name!r} needs a column for {listing(absent)}. "
            "Or fit the network by EM, and grow the tree from the learned counts."
        )
    cells, weights = cases.codes[[cases.names.index(name) for name in family]].T, case_weights(cases)
    whole = (cells != MISSING).all(axis=1)
    if not (used := whole & (weights > 0)).any():
        raise BayesloomError(f"No case has a value for {node.name!r} and for all its parents.")
    notices = list(cases.notices)
    if gapped := cases.rows[~whole].tolist():
        notices.append(
            f"Left out for lack of the node or a parent: {counted(len(gapped), 'case')} (rows "
            f"{listing(map(str, gapped))}). To use them, fit the network and grow the tree from its counts."
        )
    return cells[used], weights[used], notices
