"""The rules for decisions, utilities and time, and the refusal of code that knows none of them."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from bayesloom.errors import BayesloomError, InvalidFinding, InvalidNetwork, listing
from bayesloom.model.findings import Do, Finding, RuledOut
from bayesloom.model.node import Node
from bayesloom.model.steps import MAX_HORIZON

if TYPE_CHECKING:
    from bayesloom.model.network import Network


class Unsupported(BayesloomError):
    """The work is only defined for ordinary networks."""


def require_plain(network: "Network", work: str, *, decisions: bool = False, time: bool = False) -> None:
    """Refuse what `work`, such as "A BIF file", cannot take. `decisions` and `time` say what it can."""
    if network.is_plain:
        return
    if network.horizon is not None and not time:
        linked = listing(dict.fromkeys(child for _, child, _ in network.temporal_arcs))
        raise Unsupported(
            f"{work} cannot take a dynamic network, and this one runs over {network.horizon:,} time steps"
            f"{linked and f' with temporal arcs into {linked}'}. Unroll it first."
        )
    if not decisions and (others := [node for node in network if node.role != "chance"]):
        raise Unsupported(
            f"{work} takes chance nodes only, and this network has "
            f"{listing(f'the {node.role} {node.name!r}' for node in others)}."
        )


def undecided(nodes: Iterable[Node]) -> Iterator[Node]:
    """Chance nodes only: every decision is a toss of a coin, and the utilities are left out."""
    for node in nodes:
        if node.role != "utility":
            yield node.replace(parents=(), table=None) if node.role == "decision" else node


def check_finding(node: Node, finding: Finding) -> None:
    if node.role == "utility":
        raise InvalidFinding(f"{node.name!r} is a utility, which is never observed.")
    if node.role == "decision":
        if not isinstance(finding, str | Do | RuledOut):
            raise InvalidFinding(f"{node.name!r} is a decision: choose an option, or rule some out.")
        if isinstance(finding, RuledOut) and len(finding.states) == len(node.states):
            raise InvalidFinding(f"Every option of the decision {node.name!r} is ruled out. Leave one open.")


def check_horizon(horizon: object) -> None:
    if horizon is not None and (type(horizon) is not int or not 1 <= horizon <= MAX_HORIZON):
        raise InvalidNetwork(
            f"The horizon is a whole number of time steps from 1 to {MAX_HORIZON:,}, not {horizon!r}."
        )
