"""What a node is given, checked and put into the form that it keeps. `name` is the node's, for messages."""

import math
from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from bayesloom.errors import InvalidNetwork
from bayesloom.model.definitions.base import table_shape
from bayesloom.model.definitions.utility import UTILITY_STATES
from bayesloom.model.values import Floats, read_only
from bayesloom.model.variable import Kind, Variable


def utility_states(name: str, states: Iterable[object] | None, kind: Kind | None) -> tuple[str, ...]:
    if (states is not None and tuple(states) != UTILITY_STATES) or kind not in (None, "labelled"):
        raise InvalidNetwork(f"{name!r} is a utility, so it has no states.")
    return UTILITY_STATES


def parent_names(name: str, parents: Iterable[str]) -> tuple[str, ...]:
    if not isinstance(parents, Iterable) or (isinstance(parents, set | frozenset) and len(parents) > 1):
        raise InvalidNetwork(
            f"The parents of node {name!r} must be a list, in the order of the table's axes."
        )
    names = (parents,) if isinstance(parents, str) else tuple(parents)
    if not all(isinstance(parent, str) for parent in names):
        raise InvalidNetwork(f"The parents of node {name!r} must be given by name.")
    if len(set(names)) < len(names):
        raise InvalidNetwork(f"Node {name!r} has the parent {Counter(names).most_common(1)[0][0]!r} twice.")
    return names


def per_row(name: str, what: str, entries: ArrayLike | None, dtype: DTypeLike) -> NDArray[Any] | None:
    try:
        return None if entries is None else read_only(np.array(entries, dtype=dtype, order="C"))
    except (TypeError, ValueError):
        raise InvalidNetwork(f"The {what} of node {name!r} must be one number, or one per row.") from None


def amounts_of(name: str, what: str, entries: ArrayLike | None) -> Floats | None:
    amounts = per_row(name, what, entries, np.float64)
    if amounts is not None and not (np.isfinite(amounts) & (amounts >= 0)).all():
        raise InvalidNetwork(f"The {what} of node {name!r} must be finite and not negative.")
    return amounts


def in_every_row(
    variable: Variable, parents: tuple[Variable, ...], what: str, entries: NDArray[Any] | None
) -> NDArray[Any] | None:
    """With an axis for each parent. One entry fills them all."""
    if entries is None:
        return None
    shape = table_shape(variable, parents)[:-1]
    if entries.shape in (shape, (math.prod(shape),)):
        return entries.reshape(shape)
    if entries.ndim == 0:
        return read_only(np.full(shape, entries))
    raise InvalidNetwork(
        f"The {what} of node {variable.name!r} has shape {entries.shape}, but needs {shape}: "
        "an entry per parent configuration."
    )
