"""Learning a network's tables from cases, on top of its priors."""

import math
from collections.abc import Sequence
from concurrent.futures import Executor

import numpy as np

from bayesloom.data.cases import Cases
from bayesloom.data.matching import GivenMapping, cases_for
from bayesloom.data.reading import DataSource
from bayesloom.editing.experience import create_experience, is_learnable, open_rows
from bayesloom.editing.rebuild import with_nodes
from bayesloom.errors import BayesloomError, listing
from bayesloom.learning.em import Climb, Estimation, Watch
from bayesloom.learning.fit_result import Fit
from bayesloom.learning.starts import MAX_ITERATIONS, TOLERANCE, Starts
from bayesloom.model.definitions.tree import Tree
from bayesloom.model.network import Network, check_network
from bayesloom.model.node import Node
from bayesloom.progress import Progress, quiet
from bayesloom.report.value import Caution

SYMMETRY_RESTARTS = 8


class NothingToLearn(BayesloomError):
    """No table that the data bear on has experience."""


def fit(
    network: Network,
    data: DataSource | Cases,
    *,
    max_iterations: int = MAX_ITERATIONS,
    tolerance: float = TOLERANCE,
    restarts: int | None = None,
    seed: int = 0,
    experience: float | None = None,
    mapping: GivenMapping = None,
    progress: Progress = quiet,
    executor: Executor | None = None,
    watch: Watch | None = None,
) -> Fit:
    """Count the cases into the tables that have experience, by EM where values are missing.

    `experience` first gives that count to every node that has no experience table. `restarts` random starts
    are tried after the prior, and the best is kept. Left as None, there are some only where the prior cannot
    tell two states of a hidden node apart. The new counts take the place of any that were learned earlier.
    """
    remarks = unused_experience(network, experience)
    network, cases, estimation = prepared(network, data, experience, progress, mapping)
    twins = indistinct_hidden(estimation)
    starts = Starts(restarts_for(twins, restarts), max_iterations, tolerance, seed)
    climbs = starts.climbs(estimation, _randomised(estimation), progress, executor, watch)
    return best_fit(network, estimation, climbs, starts, twins, [*cases.notices, *remarks])


def unused_experience(network: Network, experience: float | None) -> list[str]:
    """A remark, if the count that was given finds no node without an experience table."""
    if not experience or create_experience(network, count=experience) is not network:
        return []
    return [Caution(f"The experience of {experience:,g} was not used: every node has its own already.")]


def restarts_for(twins: Sequence[str], asked: int | None) -> int:
    """`twins` are the hidden nodes whose states the prior cannot tell apart."""
    return SYMMETRY_RESTARTS * bool(twins) if asked is None else asked


def best_fit(
    network: Network,
    estimation: Estimation,
    climbs: Sequence[Climb],
    starts: Starts,
    twins: Sequence[str],
    remarks: Sequence[str],
) -> Fit:
    """The network with the counts of the best climb in it."""
    scores = [climb.trace[-1] for climb in climbs]
    # The prior's answer stands unless another is better by more than EM's own precision.
    margin = max(starts.tolerance, 1e-12) * abs(scores[0])
    start = int(np.argmax(scores)) if max(scores) - scores[0] > margin else 0
    best, counts, nodes = climbs[start], {}, []
    for name, found in estimation.model.by_node(best.counts).items():
        node, free = network[name], open_rows(network[name])[..., None]
        counts[name] = found * free
        nodes.append(node.replace(counts=np.where(free, found, 0.0 if node.counts is None else node.counts)))

    notices = list(remarks)
    if twins and not starts.restarts:
        notices.append(
            Caution(
                f"The prior cannot tell the states of the hidden {listing(twins)} apart, and so neither "
                "can EM without random restarts."
            )
        )
    if replaced := [name for name in counts if network[name].counts is not None]:
        notices.append(
            f"The counts learned earlier are replaced in {listing(replaced)}. "
            "To add new data to them, accept them as the prior first."
        )
    if regrown := [
        name for name, found in counts.items() if _as_many_as_its_tree(network[name], found.sum())
    ]:
        notices.append(
            Caution(
                f"The trees of {listing(regrown, 4)} are worth as many cases as these. If they came from "
                "these very cases, each now counts twice: reset their experience to 0, and learn again."
            )
        )
    return Fit(
        network=with_nodes(network, nodes),
        counts=counts,
        traces=tuple(climb.trace for climb in climbs),
        start=start,
        log_likelihood=best.log_likelihood,
        converged=best.converged,
        method="counting" if estimation.by_counting else "EM",
        cases=estimation.cases,
        weight=estimation.weight,
        missing_cells=estimation.missing_cells,
        observed=estimation.observed,
        impossible=estimation.impossible,
        remarks=tuple(notices),
    )


def _as_many_as_its_tree(node: Node, cases: float) -> bool:
    return (
        isinstance(node.definition, Tree)
        and cases > 0
        and node.experience is not None
        and math.isclose(node.experience.sum(), cases, rel_tol=0.02)
    )


def prepared(
    network: Network,
    data: DataSource | Cases,
    experience: float | None,
    progress: Progress,
    mapping: GivenMapping = None,
) -> tuple[Network, Cases, Estimation]:
    """What any run of EM starts from, or a refusal if it would learn nothing."""
    check_network(network)
    if experience is not None:
        network = create_experience(network, count=experience)
    if not any(map(is_learnable, network)):
        raise NothingToLearn(
            "Nothing would be learned: no node has an experience table with a row that is not frozen. "
            "Say how many cases the present tables are worth with --experience N (experience=N in Python); "
            "0 lets the data alone decide."
        )
    cases = cases_for(network, data, mapping, progress=progress)
    estimation = Estimation(network, cases, progress)
    if not estimation.model.nodes and any(len(network[name].states) > 1 for name in estimation.observed):
        waiting = listing(node.name for node in network if is_learnable(node))
        raise NothingToLearn(
            "Nothing would be learned: the data say nothing about the nodes that have experience "
            f"({waiting}). Give the others some with --experience N (experience=N in Python)."
        )
    return network, cases, estimation


def indistinct_hidden(estimation: Estimation) -> list[str]:
    """The hidden nodes with two states that make no difference to any child, though one could learn it."""
    model = estimation.model
    factors, tables = model.factors, model.prior_start()
    effects: dict[int, list[np.ndarray]] = {variable: [] for variable in estimation.hidden}
    teachable = set()
    for child, scope in enumerate(factors.scopes):
        table = tables[model.spans[child]].reshape(factors.tables[child].shape)
        for axis, parent in enumerate(scope[:-1]):
            if parent in effects:
                effects[parent].append(np.moveaxis(table, axis, 0).reshape(factors.sizes[parent], -1))
                if child in model.nodes:
                    teachable.add(parent)
    return [
        model.names[variable]
        for variable in sorted(teachable)
        if len(np.unique(np.hstack(effects[variable]).round(9), axis=0)) < factors.sizes[variable]
    ]


def _randomised(estimation: Estimation) -> list[int]:
    """The tables that a restart draws afresh: those around hidden nodes, or else all."""
    model = estimation.model
    around = [v for v in model.nodes if max(model.factors.scopes[v]) >= len(estimation.observed)]
    return around or list(model.nodes)
