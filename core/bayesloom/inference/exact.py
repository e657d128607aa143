"""Exact inference: on the compiled tables, and on logarithms whenever those might underflow."""

import math
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from bayesloom.inference.factors import Evidence, Factors, Solution
from bayesloom.inference.kernels import TINY, UNDERFLOW
from bayesloom.inference.logarithmic import LogPropagation
from bayesloom.inference.tables import Tables, Underflow
from bayesloom.inference.tree import Tree
from bayesloom.model.values import Floats
from bayesloom.progress import Progress

Places = Mapping[str, tuple[int, Mapping[str, int]]]
"""For each node, where it starts in the flat beliefs, and the position of each of its states."""


class ExactSolver:
    """Without `tabulate`, it keeps no tables and answers every query on logarithms."""

    def __init__(self, factors: Factors, tree: Tree, progress: Progress, tabulate: bool = True) -> None:
        self.factors, self._tree = factors, tree
        self._tables: Tables | None = None
        if tabulate:
            with suppress(Underflow):
                self._tables = Tables(factors, tree, progress)
        self._no_weights = np.zeros(factors.starts[-1])
        self._no_weights[factors.starts[:-1]] = -1

    def observe(self, states: Mapping[str, Any], places: Places) -> Solution | None:
        """A short cut for findings that are the exact names of states, or None if it takes `solve`."""
        if self._tables is None:
            return None
        weights = self._no_weights.copy()
        cells: Any = weights.data  # quicker to set one by one than the array
        try:
            for name, state in states.items():
                start, positions = places[name]
                cells[start] = 0.0
                cells[start + positions[state]] = 1.0
        except (KeyError, TypeError):
            return None
        found = self._tables.propagate(weights, True)
        return Solution(found, weights) if -math.inf < found <= 0 else None

    def solve(self, evidence: Evidence, progress: Progress) -> Solution | None:
        if answer := self._on_tables(evidence, distribute=True):
            return Solution(*answer) if answer[0] > -math.inf else None
        return LogPropagation(self.factors, self._tree, evidence, progress).solution()

    def log2_probability(self, evidence: Evidence, progress: Progress) -> float:
        if answer := self._on_tables(evidence, distribute=False):
            return answer[0]
        return LogPropagation(self.factors, self._tree, evidence, progress).log2_probability

    def possible(self, evidence: Evidence, progress: Progress) -> bool:
        return self.log2_probability(evidence, progress) > -math.inf

    def _on_tables(self, evidence: Evidence, distribute: bool) -> tuple[float, Floats] | None:
        if self._tables is None:
            return None
        weights = self._no_weights.copy()
        if evidence:
            logs = np.concatenate(list(evidence.values()))
            if ((logs < math.log2(TINY)) & (logs > -np.inf)).any():
                return None
            for variable, given in evidence.items():
                np.exp2(given, out=weights[self.factors.span(variable)])
        found = self._tables.propagate(weights, distribute)
        return None if found == UNDERFLOW else (found, weights)
