"""What a node can be: its states, and the numbers that they stand for."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from numbers import Real
from typing import Literal, get_args

import numpy as np

from bayesloom.errors import InvalidNetwork, UnknownName, listing
from bayesloom.model.values import Floats, read_only

Kind = Literal["labelled", "boolean", "numbered", "interval"]

_FALSE_WORDS = {"false", "no", "off", "absent", "0", "f", "n"}


@dataclass(frozen=True)
class Variable:
    """A name and its states.

    `values` holds a number per state of a numbered variable, and the n + 1 rising bounds of an interval
    variable. An interval includes its lower bound, and the last one its upper bound too.
    """

    name: str
    states: tuple[str, ...]
    kind: Kind = "labelled"
    values: tuple[float, ...] = ()

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not self.name.strip():
            raise InvalidNetwork(f"A node needs a name, and {self.name!r} is none.")
        if problem := self._state_problem() or self._value_problem():
            raise InvalidNetwork(f"Node {self.name!r} {problem}.")

    def _state_problem(self) -> str | None:
        if not self.states:
            return "needs at least one state"
        if not all(state.strip() for state in self.states):
            return "has a state without a name"
        if len(self.positions) < len(self.states):
            return f"has the state {Counter(self.states).most_common(1)[0][0]!r} more than once"
        return None

    def _value_problem(self) -> str | None:
        count, values = len(self.states), self.values
        if self.kind not in get_args(Kind):
            return f"has the kind {self.kind!r}, which is not one of {listing(get_args(Kind))}"
        if self.kind == "boolean" and count != 2:
            return f"is boolean, so it needs 2 states, not {count}"
        if self.kind == "numbered":
            if len(values) != count or not all(map(math.isfinite, values)):
                return f"is numbered, so it needs a finite number for each of its {count} states"
            if len(set(values)) < count:
                return "gives two states the same number"
        elif self.kind == "interval":
            if len(values) != count + 1:
                return f"has {count} intervals, so it needs {count + 1} bounds, not {len(values)}"
            if not all(low < high for low, high in pairwise(values)):
                return "needs bounds that rise from each to the next"
        elif values:
            return f"is {self.kind}, so its states have no numbers"
        return None

    def __len__(self) -> int:
        return len(self.states)

    def called(self, name: str) -> "Variable":
        return Variable(name, self.states, self.kind, self.values)

    @cached_property
    def positions(self) -> dict[str, int]:
        return {state: index for index, state in enumerate(self.states)}

    @property
    def is_numeric(self) -> bool:
        return self.kind in ("numbered", "interval")

    @property
    def true_index(self) -> int:
        """Which state of a boolean means true: the first, unless it is named like "false" or "no"."""
        return int(self.states[0].casefold() in _FALSE_WORDS)

    @property
    def absent_index(self) -> int:
        """The state in which a cause does nothing: the false one of two, or else the first."""
        return 1 - self.true_index if self.is_two_valued else 0

    @property
    def is_two_valued(self) -> bool:
        """Whether the states read as true and false: a boolean's, or two such as "yes" and "no"."""
        denials = sum(state.casefold() in _FALSE_WORDS for state in self.states)
        return self.kind == "boolean" or (len(self) == 2 and denials == 1)

    def index(self, state: object) -> int:
        """The position of a state, given its name or a number that it stands for. Never an index."""
        if isinstance(state, str) and state in self.positions:
            return self.positions[state]
        found = self._index_by_spelling(str(state))
        if found is None and isinstance(state, bool | np.bool_):
            found = self.true_index ^ (not state) if self.kind == "boolean" else None
        elif found is None and (number := _as_number(state)) is not None:
            found = self.index_of_number(number)
        if found is None:
            raise UnknownName(
                f"Node {self.name!r} has no state {state!r}. Its states are {listing(self.states, 12)}."
            )
        return found

    def order_of(self, labels: Sequence[object]) -> list[int]:
        """Where each state stands among labels that name every state once."""
        indices = [self.index(label) for label in labels]
        if sorted(indices) != list(range(len(self))):
            raise InvalidNetwork(
                f"Node {self.name!r} needs one number for each of {listing(self.states, 12)}, "
                f"but they are given for {listing(map(str, labels), 12)}."
            )
        return sorted(range(len(self)), key=indices.__getitem__)

    def _index_by_spelling(self, text: str) -> int | None:
        folded = text.strip().casefold()
        matches = [index for index, state in enumerate(self.states) if state.strip().casefold() == folded]
        return matches[0] if len(matches) == 1 else None

    def index_of_number(self, number: float) -> int | None:
        if self.kind == "numbered" and number in self.values:
            return self.values.index(number)
        if self.kind == "interval" and self.values[0] <= number <= self.values[-1]:
            return min(int(np.searchsorted(self.values, number, side="right")), len(self)) - 1
        return None

    @cached_property
    def finite_bounds(self) -> Floats:
        """The bounds of an interval variable, with an open end taken to be as wide as its neighbour.

        An interval that holds a single number has no width to lend, and is passed over.
        """
        bounds = np.array(self.values)
        inner = bounds[np.isfinite(bounds)] if np.isfinite(bounds).any() else np.zeros(1)
        widths = np.diff(inner)[np.nextafter(inner[:-1], np.inf) < inner[1:]].tolist() or [1.0]
        closed: Floats = np.clip(bounds, inner[0] - widths[0], inner[-1] + widths[-1])
        return read_only(closed)

    @cached_property
    def points(self) -> Floats:
        """The number that stands for each state of a numeric variable: its value, or its midpoint."""
        if self.kind == "interval":
            return read_only(self.finite_bounds[:-1] / 2 + self.finite_bounds[1:] / 2)
        return read_only(np.array(self.values))

    @property
    def has_mean(self) -> bool:
        """False for words, and for intervals that are all open, which say nothing of the spread."""
        return self.is_numeric and (self.kind != "interval" or sum(map(math.isfinite, self.values)) > 1)

    def has_rough_mean(self, belief: Floats) -> bool:
        """Whether the mean rests on a guess at the width of an open interval."""
        return any(math.isinf(self.values[end]) and belief[end] > 0 for end in (0, -1))

    def moments(self, belief: Floats) -> tuple[float, float]:
        """Mean and standard deviation of a numeric variable. Belief is spread evenly within an interval."""
        mean = float(belief @ self.points)
        spread = (self.points - mean) ** 2
        if self.kind == "interval":
            spread = spread + np.diff(self.finite_bounds) ** 2 / 12
        return mean, math.sqrt(belief @ spread)


def make_variable(
    name: str, states: Iterable[object] | None, kind: Kind | None, values: Iterable[float] | None
) -> Variable:
    """Fill in what follows from the rest: names from numbers, numbers from names, and the kind."""
    if isinstance(states, str | set | frozenset) or not isinstance(states, Iterable | None):
        raise InvalidNetwork(f"The states of node {name!r} must be a list, such as ['yes', 'no'].")
    try:
        numbers = () if values is None else tuple(float(value) for value in values)
    except (TypeError, ValueError):
        raise InvalidNetwork(f"The values of node {name!r} must be a list of numbers.") from None
    if states is not None:
        labels = tuple(str(state) for state in states)
    elif kind == "interval":
        labels = tuple(interval_label(low, high) for low, high in pairwise(numbers))
    else:
        labels = ("true", "false") if kind == "boolean" else tuple(map(number_label, numbers))
    if not numbers and kind in (None, "numbered"):
        spelled = [number for label in labels if (number := _as_number(label)) is not None]
        if len(set(spelled)) == len(labels):
            numbers = tuple(spelled)
    if kind is None:
        kind = "labelled" if not numbers else "interval" if len(numbers) > len(labels) else "numbered"
    return Variable(name, labels, kind, numbers)


def number_label(number: float) -> str:
    return f"{number:.12g}"


def interval_label(low: float, high: float) -> str:
    if math.isinf(low):
        return "any" if math.isinf(high) else f"< {number_label(high)}"
    return f"≥ {number_label(low)}" if math.isinf(high) else f"{number_label(low)} to {number_label(high)}"


def _as_number(value: object) -> float | None:
    # Python reads "1_5" as 15, but as a state's name it means "1 to 5".
    if not isinstance(value, str | Real) or "_" in str(value):
        return None
    try:
        number = float(value)
    except (ValueError, OverflowError):
        return None
    return number if math.isfinite(number) else None
