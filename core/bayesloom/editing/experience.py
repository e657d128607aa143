"""Experience tables: how many cases each row of a prior is worth, and which rows learning must leave.

A row with probabilities p and experience a is a Dirichlet prior with parameters a·p, under which each single
probability follows Beta(a·p, a·(1 − p)).
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from bayesloom.editing.rebuild import Names, chosen_tables, with_nodes
from bayesloom.errors import InvalidNetwork
from bayesloom.model.definitions.base import fits_dense, table_shape
from bayesloom.model.network import Network
from bayesloom.model.node import Node
from bayesloom.model.values import Flags, Floats


def can_have_experience(node: Node) -> bool:
    """False for a decision, a utility, or a compact node with too many rows to hold a count for each."""
    return node.role == "chance" and fits_dense(node.variable, node.parent_variables)


def is_learnable(node: Node) -> bool:
    return node.experience is not None and (node.frozen is None or not node.frozen.all())


def open_rows(node: Node) -> Flags:
    """Which rows of a learnable node are not frozen."""
    return np.ones(node.table.shape[:-1], np.bool_) if node.frozen is None else np.asarray(~node.frozen)


def create_experience(network: Network, names: Names = None, count: float = 0) -> Network:
    """Give a table to nodes that lack one. Of all nodes (None), those that cannot have one are left."""
    nodes = [node for node in chosen_tables(network, names) if names is not None or can_have_experience(node)]
    return with_nodes(network, [node.replace(experience=count) for node in nodes if node.experience is None])


def delete_experience(network: Network, names: Names = None) -> Network:
    """The nodes are no longer learned, so they have no frozen rows either. A learned table stays in use."""
    return with_nodes(
        network,
        [node.accepted().replace(experience=None, frozen=None) for node in chosen_tables(network, names)],
    )


def reset_experience(network: Network, names: Names = None, count: float = 0) -> Network:
    """Put one count in every row of the experience tables that exist."""
    nodes = [node for node in chosen_tables(network, names) if node.experience is not None]
    return with_nodes(network, [node.replace(experience=count) for node in nodes])


def set_experience(
    network: Network, name: str, counts: ArrayLike, rows: Iterable[int] | None = None
) -> Network:
    """Set one count, or one each, in some rows or all. A missing table is created with 0 in the others."""
    node = network[name]
    if rows is not None:
        picked, given = _row_list(node, rows), node.replace(experience=counts).experience
        if given is None or given.shape not in ((), (len(picked),)):
            raise InvalidNetwork(f"Give one count, or one for each of the {len(picked)} rows.")
        merged = np.zeros(_row_count(node)) if node.experience is None else node.experience.flatten()
        merged[picked] = given
        counts = merged
    return with_nodes(network, [node.replace(experience=counts)])


def freeze_rows(
    network: Network, name: str, rows: Iterable[int] | None = None, frozen: bool = True
) -> Network:
    """Keep learning away from some rows or all, or (frozen=False) let it back in."""
    node = network[name]
    flags: Flags = np.zeros(_row_count(node), dtype=bool) if node.frozen is None else node.frozen.flatten()
    flags[slice(None) if rows is None else _row_list(node, rows)] = frozen
    return with_nodes(network, [node.replace(frozen=flags)])


def accept_as_prior(network: Network, names: Names = None) -> Network:
    """Fold what was learned into the priors and their experience, ready for the next batch of cases."""
    return with_nodes(network, [node.accepted() for node in _with_first_steps(network, names)])


def forget_counts(network: Network, names: Names = None) -> Network:
    """Drop what was learned, so that the priors are in use again."""
    return with_nodes(network, [node.replace(counts=None) for node in _with_first_steps(network, names)])


def credible_interval(
    probabilities: ArrayLike, count: ArrayLike, level: float = 0.95
) -> tuple[Floats, Floats]:
    """The central range in which the prior puts each probability. With no experience it is 0 to 1."""
    from scipy.special import betaincinv

    if not 0 < level < 1:
        raise InvalidNetwork(f"The level of an interval lies between 0 and 1, not at {level:g}.")
    chance, cases = np.asarray(probabilities, dtype=np.float64), np.asarray(count, dtype=np.float64)

    def quantile(share: float, without_experience: float) -> Floats:
        beta = betaincinv(cases * chance, cases * (1 - chance), share)
        return np.where(cases > 0, np.where((chance > 0) & (chance < 1), beta, chance), without_experience)

    return quantile((1 - level) / 2, 0), quantile((1 + level) / 2, 1)


def _with_first_steps(network: Network, names: Names) -> list[Node]:
    """What was learned goes for a whole node, so here its name stands for all its tables."""
    tables = {node.name: node for node in chosen_tables(network, names)}
    early = (node for node in chosen_tables(network, None) if network.owner(node.name) in tables)
    return list((tables | {node.name: node for node in early}).values())


def _row_count(node: Node) -> int:
    return int(np.prod(table_shape(node.variable, node.parent_variables)[:-1]))


def _row_list(node: Node, rows: Iterable[int]) -> list[int]:
    picked, count = list(rows), _row_count(node)
    for row in picked:
        if not 0 <= row < count:
            raise InvalidNetwork(f"Node {node.name!r} has rows 0 to {count - 1}, and no row {row}.")
    return picked
