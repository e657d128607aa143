"""The engine: a network compiled once, and then queried any number of times from any thread."""

import copy
import gc
import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from numbers import Real
from typing import Any, NamedTuple, NoReturn

from bayesloom.arguments import check_seed
from bayesloom.errors import BayesloomError, TooLarge
from bayesloom.inference.beliefs import Beliefs
from bayesloom.inference.clashes import refusal
from bayesloom.inference.exact import ExactSolver
from bayesloom.inference.factors import Evidence, Factors, Solver, factors_of, log2
from bayesloom.inference.sampler import Sampler
from bayesloom.inference.targets import Fit, Target, fit
from bayesloom.inference.tree import Tree, TreeSize, junction_tree
from bayesloom.model.definitions.base import table_shape
from bayesloom.model.findings import Distribution, Do, Findings, GivenFindings, Mean, finding_weights
from bayesloom.model.network import Network, check_network
from bayesloom.model.node import Node
from bayesloom.model.roles import require_plain
from bayesloom.model.unrolling import unroll
from bayesloom.model.values import Floats, FrozenMap, read_only
from bayesloom.progress import Progress, quiet

DEFAULT_MEMORY_BUDGET = 4 * 2**30


class _Question(NamedTuple):
    """Findings as a solver takes them. An intervention is a uniform node, cut loose and observed."""

    evidence: Evidence
    targets: dict[int, Target]
    cut: frozenset[int]


@contextmanager
def _without_collector() -> Iterator[None]:
    """Compiling makes many objects and no garbage. Rescanning them doubles the time on large networks."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


class Engine:
    """Answers queries on one network. Made by `compile`; no query changes its answers."""

    def __init__(
        self,
        network: Network,
        factors: Factors,
        tree: Tree,
        memory_budget: int,
        seed: int,
        progress: Progress,
    ) -> None:
        self._factors, self._tree = factors, tree
        self._memory_budget, self._seed = memory_budget, seed
        self._take_names(network)
        self._solver = self._new_solver(factors, tree, progress)
        self._latest_cut: tuple[frozenset[int], Solver] = (frozenset(), self._solver)

    def _take_names(self, network: Network) -> None:
        self._network = network
        self._spans = {name: self._factors.span(position) for position, name in enumerate(network.names)}
        alike = {node.states: node.variable.positions for node in network}
        self._places = {
            name: (span.start, alike[node.states])
            for node, (name, span) in zip(network, self._spans.items(), strict=True)
        }

    @property
    def network(self) -> Network:
        return self._network

    @property
    def factors(self) -> Factors:
        return self._factors

    @property
    def tree(self) -> Tree:
        return self._tree

    @property
    def size(self) -> TreeSize:
        return self._tree.size

    @property
    def exact(self) -> bool:
        """False where the junction tree would pass the memory budget, so that beliefs are sampled."""
        return self._tree.fits(self._memory_budget)

    @_without_collector()
    def updated(self, network: Network, progress: Progress = quiet) -> "Engine":
        """An engine for an edited network, which keeps whatever the edit has left valid."""
        check_network(network)
        if not network.is_plain:
            return self._compiled(network, progress)
        engine = copy.copy(self)
        if network.nodes is self._network.nodes:
            engine._network = network
            return engine
        factors = factors_of(network)
        same_structure = factors.same_structure(self._factors)
        if same_structure and factors.same_numbers(self._factors):
            engine._take_names(network)
            return engine
        tree = self._tree if same_structure else junction_tree(factors, progress)
        return Engine(network, factors, tree, self._memory_budget, self._seed, progress)

    def _compiled(self, network: Network, progress: Progress) -> "Engine":
        return compile(network, memory_budget=self._memory_budget, seed=self._seed, progress=progress)

    def plain(self, findings: GivenFindings | None = None, progress: Progress = quiet) -> "Engine":
        """An engine with chance nodes only: unrolled, with the best policies for the findings as tables."""
        return self

    def query(self, findings: GivenFindings | None = None, progress: Progress = quiet) -> Beliefs:
        """Every node's beliefs. Raises `ImpossibleEvidence` if the findings cannot all hold."""
        if type(findings) is dict or type(findings) is FrozenMap:
            given: dict[str, Any] = dict(findings if type(findings) is dict else findings.items())
            solver = self._solver
            if isinstance(solver, ExactSolver) and (solution := solver.observe(given, self._places)):
                return Beliefs(self._network, given, self._spans, solution)
        checked = self._checked(findings)
        solution, fitted = self._answer(checked, progress) or self._refuse(checked, progress)
        return Beliefs(self._network, checked, self._spans, solution, fitted)

    def log2_probability(self, findings: GivenFindings | None, progress: Progress = quiet) -> float:
        """log2 P(E), which is minus infinity if the findings cannot all hold."""
        checked = self._checked(findings)
        evidence, targets, cut = self._question(checked)
        if targets:
            answer = self._answer(checked, progress)
            return answer.solution.log2_probability if answer else -math.inf
        found = self._solver_for(cut, progress).log2_probability(evidence, progress)
        return self._without_interventions(found, checked, cut)

    def family(self, name: str, findings: GivenFindings | None = None, progress: Progress = quiet) -> Floats:
        """The joint posterior of a node and its parents, shaped like its table."""
        node, checked = self._network[name], self._checked(findings)
        shape = table_shape(node.variable, node.parent_variables)
        evidence, targets, cut = self._question(checked)
        if targets:
            evidence = {
                **evidence,
                **(self._answer(checked, progress) or self._refuse(checked, progress)).weights,
            }
        members = [self._network.index(member) for member in (*node.parents, name)]
        members = [member for member in members if self._factors.sizes[member] > 1] or members[-1:]
        factors, numbers = self._factors.cut(cut).ancestral([*evidence, *members])
        factors = replace(factors, outputs=(*factors.outputs, tuple(numbers[member] for member in members)))
        # The order that suits the whole network suits any part of it that needs no new clique.
        reusable = self.exact and set(members) <= set(self._factors.scopes[members[-1]])
        order = [numbers[variable] for variable in self._tree.order if variable in numbers]
        tree = junction_tree(factors, progress, order if reusable else None)
        if self.exact and not reusable and not tree.fits(self._memory_budget):
            raise TooLarge(f"The joint beliefs of {name!r} and its parents would pass the memory budget.")
        solver = (
            ExactSolver(factors, tree, progress) if self.exact else self._new_solver(factors, tree, progress)
        )
        solution = solver.solve({numbers[variable]: logs for variable, logs in evidence.items()}, progress)
        joint = (solution or self._refuse(checked, progress)).beliefs[factors.starts[-2] :]
        return read_only(joint.reshape(shape))

    def _checked(self, findings: GivenFindings | None) -> Findings:
        return self._network.checked({} if findings is None else findings)

    def _question(self, findings: Findings) -> _Question:
        evidence, targets, cut = {}, {}, set()
        for name, finding in findings.items():
            position = self._network.index(name)
            variable = self._network.nodes[position].variable
            if isinstance(finding, Distribution | Mean):
                targets[position] = Target.of(variable, finding)
                continue
            evidence[position] = log2(finding_weights(variable, finding))
            if isinstance(finding, Do):
                cut.add(position)
        return _Question(evidence, targets, frozenset(cut))

    def _answer(self, findings: Findings, progress: Progress) -> Fit | None:
        evidence, targets, cut = self._question(findings)
        solver = self._solver_for(cut, progress)
        if targets:
            answer = fit(solver, evidence, targets, progress)
        else:
            solution = solver.solve(evidence, progress)
            answer = None if solution is None else Fit(solution, {})
        if answer is None:
            return None
        found = self._without_interventions(answer.solution.log2_probability, findings, cut)
        return Fit(answer.solution._replace(log2_probability=found), answer.weights)

    def _without_interventions(self, found: float, findings: Findings, cut: frozenset[int]) -> float:
        if len(cut) == len(findings):
            return 0.0
        return min(found + sum(math.log2(self._factors.sizes[variable]) for variable in cut), 0.0)

    def _refuse(self, findings: Findings, progress: Progress) -> NoReturn:
        def clash(some: Findings) -> bool:
            progress("Looking for the findings that clash", None)
            evidence, targets, cut = self._question(some)
            if targets:
                return self._answer(some, progress) is None
            return not self._solver_for(cut, progress).possible(evidence, progress)

        # Observations that are impossible by themselves are the plainer fault, and quicker to pin down.
        plain = {name: f for name, f in findings.items() if not isinstance(f, Distribution | Mean)}
        raise refusal(self._network, plain if clash(plain) else findings, clash)

    def _solver_for(self, cut: frozenset[int], progress: Progress) -> Solver:
        if not cut:
            return self._solver
        latest = self._latest_cut
        if latest[0] != cut:
            room_for_both = 2 * self.size.bytes <= self._memory_budget
            solver = self._new_solver(self._factors.cut(cut), self._tree, progress, room_for_both)
            latest = self._latest_cut = cut, solver
        return latest[1]

    def _new_solver(self, factors: Factors, tree: Tree, progress: Progress, tabulate: bool = True) -> Solver:
        if not tree.fits(self._memory_budget):
            return Sampler(factors, self._seed, self._memory_budget)
        return ExactSolver(factors, tree, progress, tabulate)


@_without_collector()
def compile(
    network: Network, *, memory_budget: int = DEFAULT_MEMORY_BUDGET, seed: int = 0, progress: Progress = quiet
) -> Engine:
    """An engine that is exact if it can be within `memory_budget` bytes, and else samples from `seed`."""
    check_network(network)
    if not isinstance(memory_budget, Real) or not memory_budget >= 0:
        raise BayesloomError(f"The memory budget is a number of bytes, not {memory_budget!r}.")
    check_seed(seed)
    if network.horizon is not None:
        from bayesloom.inference.dynamic import DynamicEngine

        unrolled = unroll(network, progress)
        return DynamicEngine(
            network, compile(unrolled, memory_budget=memory_budget, seed=seed, progress=progress)
        )
    if not network.is_plain:
        from bayesloom.inference.decisions.engine import DecisionEngine

        return DecisionEngine(network, memory_budget, seed, progress)
    factors = factors_of(network)
    return Engine(network, factors, junction_tree(factors, progress), memory_budget, seed, progress)


def tree_size(network: Network, progress: Progress = quiet) -> TreeSize:
    """What exact inference would take. No table is allocated."""
    check_network(network)
    require_plain(network, "Sizing a junction tree", time=True)
    if network.horizon is not None:
        network = unroll(network, progress)
    return junction_tree(factors_of(network), progress).size


def warm_up() -> None:
    """Load the kernels of exact inference, or compile them if this is the first time ever."""
    compile(Network([Node("Coin", ["heads", "tails"])])).query({"Coin": "heads"})
