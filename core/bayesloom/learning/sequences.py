"""Learning the tables of a dynamic network from sequences, tied across time steps.

Each length of sequence has an unrolled network of its own, so no step is made up. EM runs on one copy of
each table: it is handed out to every step that uses it, and those steps' expected counts are added up.
"""

from collections.abc import Mapping
from concurrent.futures import Executor

import numpy as np

from bayesloom.data.cases import MISSING, Cases
from bayesloom.data.matching import GivenMapping
from bayesloom.data.reading import DataSource, as_data
from bayesloom.editing.experience import create_experience, is_learnable
from bayesloom.editing.rebuild import chosen_tables
from bayesloom.editing.time import with_every_table
from bayesloom.errors import BayesloomError
from bayesloom.learning.dirichlet import Dirichlet
from bayesloom.learning.em import Estimation, Watch
from bayesloom.learning.fit_result import Fit
from bayesloom.learning.fitting import (
    NothingToLearn,
    best_fit,
    indistinct_hidden,
    restarts_for,
    unused_experience,
)
from bayesloom.learning.sequence_cases import sequence_cases
from bayesloom.learning.starts import MAX_ITERATIONS, TOLERANCE, Starts
from bayesloom.model.network import Network
from bayesloom.model.node import Node
from bayesloom.model.roles import require_plain
from bayesloom.model.steps import at_step, split_step
from bayesloom.model.unrolling import unrolled_nodes
from bayesloom.model.values import Floats
from bayesloom.progress import Progress, quiet


class TiedEstimation(Estimation):
    """`model` holds each table once: under the node's name, or for first steps under the first of them."""

    def __init__(self, network: Network, by_length: Mapping[int, Cases], progress: Progress) -> None:
        self._network = network
        self.parts = [
            Estimation(
                Network(map(self._learnable, unrolled_nodes(network, length, at_step, progress))),
                cases,
                progress,
            )
            for length, cases in sorted(by_length.items())
            if (cases.codes[:, slice(None) if cases.weights is None else cases.weights > 0] != MISSING).any()
        ]
        if not self.parts:
            raise BayesloomError("The data hold no value for any node, so there is nothing to learn from.")
        used = {self._table_name(node.name) for part in self.parts for node in part.model.nodes.values()}
        tables = [table for table in chosen_tables(network, None) if table.name in used]
        if not tables:
            raise NothingToLearn(
                "Nothing would be learned: no table that the data bear on has experience. Say how many cases "
                "the present tables are worth with --experience N (experience=N in Python); 0 lets the data "
                "alone decide."
            )
        self.model = Dirichlet(_side_by_side(tables), [table.name for table in tables])
        spans = {node.name: self.model.spans[variable] for variable, node in self.model.nodes.items()}
        self._ties = []
        for part in self.parts:
            source = np.full(len(part.model.in_use), -1)
            for variable, node in part.model.nodes.items():
                span = spans[self._table_name(node.name)]
                source[part.model.spans[variable]] = np.arange(span.start, span.stop)
            self._ties.append((source >= 0, source[source >= 0]))
        seen = {network.owner(name) for part in self.parts for name in part.observed}
        self.observed = tuple(
            dict.fromkeys(
                [
                    *(name for name in network.names if name in seen),
                    *(name for name in spans if network.owner(name) in seen),
                ]
            )
        )
        self.impossible = tuple(sorted(row for part in self.parts for row in part.impossible))
        self.cases = sum(part.cases for part in self.parts)
        self.weight = sum(part.weight for part in self.parts)
        self.missing_cells = sum(part.missing_cells for part in self.parts)
        self.by_counting = all(part.by_counting for part in self.parts)
        self._counted = np.zeros(len(self.model.in_use))

    def _table_name(self, instance: str) -> str:
        name, step = split_step(instance)
        node = self._network[name]
        start = max(start for start, _ in node.tables if start <= (step or 0))
        return name if node.at(start) is node else at_step(name, start)

    def _learnable(self, instance: Node) -> Node:
        name, step = split_step(instance.name)
        table = self._network[name].at(step or 0)
        if not is_learnable(table):
            return instance
        return instance.replace(table=table.table, experience=table.experience, frozen=table.frozen)

    def _expect(self, tables: Floats, count: bool, progress: Progress) -> tuple[Floats, float]:
        counts, log_likelihood = np.zeros(len(tables)), 0.0
        for part, (tied, source) in zip(self.parts, self._ties, strict=True):
            own = part.model.in_use.copy()
            own[tied] = tables[source]
            found, likelihood = part._expect(own, count, progress)
            counts += np.bincount(source, found[tied], len(tables))
            log_likelihood += likelihood
        return counts, log_likelihood


def _side_by_side(tables: list[Node]) -> Network:
    """A plain network in which each table has roots of its own for parents."""
    nodes = []
    for table in tables:
        roots = [
            Node(f"{table.name}[t-{axis + 1}]", parent.states)
            for axis, parent in enumerate(table.parent_variables)
        ]
        nodes += [*roots, table.replace(parents=[root.name for root in roots], table=table.prior, first=())]
    return Network(nodes)


def fit_sequences(
    network: Network,
    data: DataSource,
    *,
    sequence: str | None = None,
    step: str | None = None,
    mapping: GivenMapping = None,
    max_iterations: int = MAX_ITERATIONS,
    tolerance: float = TOLERANCE,
    restarts: int | None = None,
    seed: int = 0,
    experience: float | None = None,
    progress: Progress = quiet,
    executor: Executor | None = None,
    watch: Watch | None = None,
) -> Fit:
    """Like `fit`, for a dynamic network. A case is a whole sequence, of any length.

    `sequence` names the column that tells sequences apart, and `step` the one that orders their rows. A step
    without a row is unobserved.
    """
    if network.horizon is None:
        raise BayesloomError(
            "This network has no time steps, so it learns from cases and not from sequences."
        )
    require_plain(network, "Learning from sequences", time=True)
    horizon, network = network.horizon, with_every_table(network)
    if (last := max(start for node in network for start, _ in node.tables[-2:-1] or [(0, node)])) >= horizon:
        raise BayesloomError(
            f"A table starts at step {last:,}, past the horizon. Lengthen the horizon first."
        )
    unused = unused_experience(network, experience)
    if experience is not None:
        network = create_experience(network, count=experience)
    by_length = sequence_cases(network, as_data(data, progress), sequence, step, mapping, progress)
    estimation = TiedEstimation(network, by_length, progress)
    alike = dict.fromkeys(map(network.owner, indistinct_hidden(estimation.parts[-1])))
    twins = [name for name in alike if name not in estimation.observed]
    starts = Starts(restarts_for(twins, restarts), max_iterations, tolerance, seed)
    climbs = starts.climbs(estimation, list(estimation.model.nodes), progress, executor, watch)
    remarks = [*next(iter(by_length.values())).notices, "Each case is a whole sequence.", *unused]
    return best_fit(network, estimation, climbs, starts, twins, remarks)
