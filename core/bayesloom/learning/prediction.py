"""Predicting one node from the other values of each case.

Given its Markov blanket, a node's distribution is proportional to its own table entry times each child's.
"""

from collections.abc import Sequence

import numpy as np

from bayesloom.data.cases import MISSING, Cases, Codes
from bayesloom.data.counting import table_entries
from bayesloom.inference.factors import log2
from bayesloom.learning.scoring import batch_posteriors, without
from bayesloom.model.blanket import blanket_of
from bayesloom.model.definitions.base import fits_dense
from bayesloom.model.network import Network
from bayesloom.model.node import Node
from bayesloom.model.values import Floats
from bayesloom.progress import Progress, quiet


def predictions(network: Network, cases: Cases, target: str, progress: Progress = quiet) -> Floats:
    """The target's posterior [case, state] given each case's other values; NaN where those are impossible.

    Where a case has the whole blanket, nothing outside it is looked at.
    """
    blanket, columns = blanket_of(network, target), dict(zip(cases.names, cases.codes, strict=True))
    nodes = [network[name] for name in (target, *blanket.children)]
    local = np.full(len(cases), all(fits_dense(node.variable, node.parent_variables) for node in nodes))
    for name in blanket.members:
        local &= name in columns and columns[name] != MISSING
    beliefs = np.empty((len(cases), len(network[target].states)))
    if local.any():
        known = cases.codes if local.all() else cases.codes.compress(local, axis=1)
        logs = sum(_log2_by_state(node, target, cases.names, known) for node in nodes)
        with np.errstate(invalid="ignore"):
            weights = np.exp2(logs - np.max(logs, axis=0))
        beliefs[local] = (weights / weights.sum(axis=0)).T
    if not local.all():
        gapped = without(cases.take(np.flatnonzero(~local)), [target])
        beliefs[~local] = batch_posteriors(network, gapped, [target], progress=progress)[0][target]
    return beliefs


def _log2_by_state(node: Node, target: str, names: Sequence[str], codes: Codes) -> Floats:
    """[state of the target, case]: the node's table entry, given the rest of its family."""
    family = [*node.parents, node.name]
    logs = np.moveaxis(log2(node.table), family.index(target), 0)
    if not (others := [names.index(name) for name in family if name != target]):
        return np.broadcast_to(logs[:, None], (len(logs), codes.shape[1]))
    return logs.reshape(len(logs), -1).take(table_entries(codes, others, logs.shape[1:]), axis=1)
