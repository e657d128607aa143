"""The operators, constants and mathematical functions, on arrays. True is 1 and false is 0."""

import math
from collections.abc import Callable
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from bayesloom.model.values import Floats

ROUNDING = 1e-14
"""Numbers that differ by less than this share count as equal, so that 0.1 + 0.2 is 0.3."""


class Function(NamedTuple):
    """`usage` shows the arguments: optional ones in square brackets, and "..." for any number more."""

    usage: str
    compute: Callable[..., Any]


def same(first: Floats, second: Floats) -> Any:
    return np.isclose(first, second, rtol=ROUNDING, atol=0)


def _sum(*numbers: Floats) -> Floats:
    """Terms that cancel leave 0, not what rounding left of them."""
    return reduce(lambda a, b: np.where(same(a, -b) & np.isfinite(a), 0.0, a + b), numbers)


def _snapped(numbers: Floats) -> Floats:
    return np.where(same(numbers, np.rint(numbers)), np.rint(numbers), numbers)


def _round(numbers: Floats, digits: Floats | float = 0) -> Floats:
    """Halves go away from 0, as in a spreadsheet."""
    scale = 10.0**digits
    return np.asarray(np.sign(numbers) * np.floor(_snapped(np.abs(numbers) * scale + 0.5)) / scale)


def _special(name: str) -> Callable[..., Any]:
    def compute(*arguments: Floats) -> Any:
        from scipy import special

        return getattr(special, name)(*arguments)

    return compute


CONSTANTS = {"true": 1.0, "false": 0.0, "pi": math.pi, "inf": math.inf}

OPERATORS: dict[str, Callable[[Floats, Floats], Any]] = {
    "+": _sum,
    "-": lambda a, b: _sum(a, -b),
    "*": np.multiply,
    "/": lambda a, b: a / np.where(b == 0, np.nan, b),
    "%": np.mod,
    "^": np.power,
    "==": same,
    "!=": lambda a, b: ~same(a, b),
    "<": lambda a, b: (a < b) & ~same(a, b),
    ">": lambda a, b: (a > b) & ~same(a, b),
    "<=": lambda a, b: (a < b) | same(a, b),
    ">=": lambda a, b: (a > b) | same(a, b),
}

_ONE_ARGUMENT: dict[str, Callable[..., Any]] = {
    **{name: getattr(np, name) for name in ("abs", "sign", "sqrt", "exp", "log2", "log10")},
    **{
        name: getattr(np, name)
        for name in ("sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh")
    },
    "ln": np.log,
    "floor": lambda x: np.floor(_snapped(x)),
    "ceil": lambda x: np.ceil(_snapped(x)),
    "logistic": lambda x: 1 / (1 + np.exp(-x)),
    "logit": lambda x: np.log(x / (1 - x)),
    "erf": _special("erf"),
    "factorial": _special("factorial"),
}

FUNCTIONS: dict[str, Function] = {
    **{name: Function("x", compute) for name, compute in _ONE_ARGUMENT.items()},
    "log": Function("x, [base]", lambda x, base=math.e: np.log(x) / np.log(base)),
    "round": Function("x, [digits]", _round),
    "pow": Function("x, exponent", np.power),
    "mod": Function("x, divisor", np.mod),
    "atan2": Function("y, x", np.atan2),
    "clip": Function("x, low, high", np.clip),
    "min": Function("x, ...", lambda *numbers: reduce(np.minimum, numbers)),
    "max": Function("x, ...", lambda *numbers: reduce(np.maximum, numbers)),
    "sum": Function("x, ...", _sum),
    "mean": Function("x, ...", lambda *numbers: _sum(*numbers) / len(numbers)),
    "xor": Function("condition, ...", lambda *numbers: sum(number != 0 for number in numbers) % 2),
}
