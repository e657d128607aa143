"""From cases to a fitted network: choose the search, complete the cases where it needs that, and fit.

Missing cells go through structural EM. Each round fits the present graph by EM, draws several completions of
every case from its posterior, and searches on those, with each completion weighing its share of the case.
Completions from a graph without arcs would drown the links of a variable that is mostly missing, so the first
round completes from a forest that is learned on the values at hand.
"""

from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import replace
from typing import Unpack

import numpy as np

from bayesloom.data.cases import MISSING, Cases
from bayesloom.data.counting import case_weights, joint_counts, without_weightless
from bayesloom.data.encoding import Plans, encode
from bayesloom.data.reading import DataSource
from bayesloom.errors import BayesloomError, Cancelled, TooLarge
from bayesloom.learning.fitting import fit
from bayesloom.learning.scoring import sampled_completion
from bayesloom.learning.starts import MAX_ITERATIONS
from bayesloom.learning.structure.branchings import chow_liu, first_guess, naive_bayes, tree_augmented
from bayesloom.learning.structure.climbing import climb, tabu_search
from bayesloom.learning.structure.constraints import position_of
from bayesloom.learning.structure.orders import order_search
from bayesloom.learning.structure.result import Learned
from bayesloom.learning.structure.scores import MAX_FAMILY_ENTRIES, Graph, Scorer, TableScorer, fits, without
from bayesloom.learning.structure.settings import Method, Options, Search, Settings
from bayesloom.learning.structure.trees import TreeScorer, tree_experience
from bayesloom.model.blanket import blanket_of
from bayesloom.model.network import Network
from bayesloom.model.node import Node
from bayesloom.progress import Progress, quiet

MAX_VARIABLES = 2000
_ROUNDS = 6
_ROUGH_ITERATIONS = 10
_COMPLETED_CASES = 40_000

_SEARCHES: dict[Method, Callable[[Scorer, Search], None]] = {
    "order": order_search,
    "greedy": climb,
    "tabu": tabu_search,
    "chow_liu": chow_liu,
    "naive_bayes": naive_bayes,
    "tan": tree_augmented,
    "markov_blanket": order_search,
}


def learn(
    data: DataSource | Cases,
    *,
    target: str | None = None,
    plans: Plans | None = None,
    progress: Progress = quiet,
    executor: Executor | None = None,
    **options: Unpack[Options],
) -> Learned:
    """Learn arcs and tables from data. `Settings` lists the options, and `plans` say what the columns are.

    Cancelling the search returns the best network so far, marked as cancelled.
    """
    settings = Settings(target=target, **options)
    return learn_cases(encode(data, plans, target, progress=progress), settings, progress, executor)


def learn_to_the_end(cases: Cases, settings: Settings, progress: Progress) -> Learned:
    """For studies, in which a search that was cut short must not count."""
    learned = learn_cases(cases, settings, progress)
    if learned.cancelled:
        raise Cancelled
    return learned


def naive_network(cases: Cases, target: str, smoothing: float, progress: Progress) -> Network:
    """Naive Bayes without a score for its arcs, which would need the missing cells completed."""
    cases = _usable(cases)
    search = _prepared(cases, Settings(method="naive_bayes", target=target), progress, None)
    naive_bayes(None, search)
    return _fitted(cases, search.best, smoothing, MAX_ITERATIONS, progress)


def learn_cases(
    cases: Cases, settings: Settings, progress: Progress = quiet, executor: Executor | None = None
) -> Learned:
    """`learn`, for settings that are already gathered."""
    cases = _usable(cases)
    search = _prepared(cases, settings, progress, executor)
    scorer, cancelled = None, False
    try:
        scorer = _searched(cases, search)
    except Cancelled:
        cancelled = True
    if settings.method == "markov_blanket":
        search.best = _around_target(cases, search)
    scorer = scorer or _scorer(cases, search.best, settings, quiet)
    if isinstance(scorer, TreeScorer):
        network = _with_trees(scorer, search)
    else:
        try:
            iterations, watcher = (_ROUGH_ITERATIONS, quiet) if cancelled else (MAX_ITERATIONS, progress)
            network = _fitted(cases, search.best, settings.smoothing, iterations, watcher)
        except Cancelled:
            network, cancelled = (
                _fitted(cases, search.best, settings.smoothing, _ROUGH_ITERATIONS, quiet),
                True,
            )
    graph, names = search.best, cases.names
    return Learned(
        network=network.replace(target=None if search.target is None else names[search.target]),
        settings=settings,
        score=scorer.graph(graph),
        strengths={
            (names[parent], names[child]): scorer.family(child, parents)
            - scorer.family(child, without(parents, parent))
            for child, parents in enumerate(graph)
            for parent in parents
        },
        cases=len(cases),
        weight=float(case_weights(cases).sum()),
        missing_cells=int(np.count_nonzero(cases.codes == MISSING)),
        cancelled=cancelled,
        remarks=(*cases.notices, *search.notices),
    )


def _usable(cases: Cases) -> Cases:
    cases = without_weightless(cases)
    if not cases.codes.size or cases.codes.max() == MISSING:
        raise BayesloomError("The data hold no values to learn from.")
    if len(cases.variables) > MAX_VARIABLES:
        raise TooLarge(
            f"Structure is learned among at most {MAX_VARIABLES:,} columns, and the data have "
            f"{len(cases.variables):,}. Ignore some."
        )
    return cases


def _prepared(cases: Cases, settings: Settings, progress: Progress, executor: Executor | None) -> Search:
    constraints = settings.constraints(cases.names)
    least = constraints.least
    for child, parents in enumerate(least):
        if not fits(cases, (child, *parents)):
            raise TooLarge(
                f"With its required parents, the table of {cases.names[child]!r} would pass the limit of "
                f"{MAX_FAMILY_ENTRIES:,} entries."
            )
    target = None if settings.target is None else position_of(settings.target, cases.names)
    return Search(settings, constraints, target, least, progress, executor)


def _searched(cases: Cases, search: Search) -> Scorer:
    """Leaves the graph in `search.best`."""
    if search.settings.method == "pc":
        from bayesloom.learning.structure.pc import pc_search  # it alone needs scipy

        pc_search(cases, search)
        return _scorer(cases, search.best, search.settings, search.progress)
    gapped = cases.codes.min() == MISSING
    graph = first_guess(cases, search.progress) if gapped else search.best
    met: set[Graph] = set()
    while graph not in met and len(met) < (_ROUNDS if gapped else 1):
        scorer = _scorer(cases, graph, search.settings, search.progress)
        _SEARCHES[search.settings.method](scorer, search)
        met.add(graph)
        graph = search.best
    return scorer


def _scorer(cases: Cases, graph: Graph, settings: Settings, progress: Progress) -> Scorer:
    """The graph serves to complete the cases."""
    if cases.codes.min() == MISSING:
        # A little smoothing keeps a zero of one round from ruling a value out in all the later ones.
        network = _fitted(cases, graph, 0.1, _ROUGH_ITERATIONS, progress)
        draws = min(max(_COMPLETED_CASES // len(cases), 2), 10)
        copies = cases.take(np.tile(np.arange(len(cases)), draws))
        copies = replace(copies, weights=case_weights(copies) / draws)
        cases = sampled_completion(network, copies, seed=settings.seed, progress=progress)
    return (
        TreeScorer(cases)
        if settings.trees
        else TableScorer(cases, settings.score, settings.equivalent_sample_size)
    )


def _network(cases: Cases, graph: Graph, smoothing: float = 0.0, counted: bool = False) -> Network:
    names = cases.names
    return Network(
        Node(
            variable.name,
            variable.states,
            [names[parent] for parent in parents],
            experience=smoothing * len(variable),
            counts=joint_counts(cases, [*parents, child]) if counted else None,
            kind=variable.kind,
            values=variable.values,
        )
        for child, (variable, parents) in enumerate(zip(cases.variables, graph, strict=True))
    )


def _fitted(cases: Cases, graph: Graph, smoothing: float, iterations: int, progress: Progress) -> Network:
    if cases.codes.min() != MISSING:
        return _network(cases, graph, smoothing, counted=True)
    try:
        network = _network(cases, graph, smoothing)
        return fit(network, cases, max_iterations=iterations, restarts=0, progress=progress).network
    except TooLarge:
        raise TooLarge(
            "Missing cells need exact inference, and the learned network is too densely connected for that. "
            "Set a parent limit such as 2, or use fewer columns or states."
        ) from None


def _with_trees(scorer: TreeScorer, search: Search) -> Network:
    """Also takes out of `search.best` the arcs that no tree tests and no constraint requires."""
    names, smoothing = scorer.cases.names, search.settings.smoothing
    graph, trees = [], []
    for child, parents in enumerate(search.best):
        trees.append(scorer.tree(child, parents, smoothing))
        required = search.constraints.required[:, child]
        graph.append(tuple(each for each in parents if required[each] or names[each] in trees[-1].tested))
    search.best = tuple(graph)
    plain = _network(scorer.cases, search.best, counted=True)
    nodes = []
    for node, tree in zip(plain, trees, strict=True):
        assert node.counts is not None
        worth = tree_experience(tree, node.parent_variables, node.counts, smoothing)
        nodes.append(node.replace(table=tree, experience=worth, counts=None))
    return plain.replace(nodes=nodes)


def _around_target(cases: Cases, search: Search) -> Graph:
    """The arcs among the target and its blanket, and the required ones."""
    assert search.target is not None
    network, target = _network(cases, search.best), cases.names[search.target]
    kept = set(map(network.index, (target, *blanket_of(network, target).members)))
    return tuple(
        tuple(each for each in parents if {each, child} <= kept or search.constraints.required[each, child])
        for child, parents in enumerate(search.best)
    )
