"""What every reader fills in: a `NodeDraft` for each node, under the file's own identifiers."""

import re
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any

from bayesloom.errors import BayesloomError, Cancelled, FileError, listing, suggestion
from bayesloom.formats.node_draft import NodeDraft
from bayesloom.formats.own import OWN_PREFIX
from bayesloom.model.layout import Note
from bayesloom.model.steps import MAX_HORIZON
from bayesloom.progress import Progress

USUAL_HORIZON = 10
MAX_NESTING = 100
MAX_UNNAMED_STATES = 1_000_000

_ROLE_NAMES = {
    "continuous": "continuous nodes without intervals",
    "instance": "instances of other classes",
    "disconnected": "disconnected links of a network fragment",
}


class Draft:
    def __init__(self, size: int, progress: Progress, line_of: Callable[[int], int | None] = int) -> None:
        self.size, self.progress, self._line_of = size, progress, line_of
        self._notices: dict[str, dict[str, None]] = {}
        self._unnamed_states = 0
        self.nodes: dict[str, NodeDraft] = {}
        self.tables: dict[Hashable, Any] = {}  # see Household.once
        self.name = self.description = ""
        self.own: dict[str, str] = {}
        self.notes: list[Note] = []
        self.scenarios: dict[str, dict[tuple[str, int | None], str]] = {}  # by node and step
        self.horizon: int | None = None
        self.decisions_forget = False  # in the file's tool, a decision knows only its parents
        self.target: str | None = None
        self.y_points_up = False

    def fault(self, cause: str, place: int) -> FileError:
        return FileError(cause, line=self._line_of(place))

    @contextmanager
    def at(self, place: int) -> Iterator[None]:
        """Give a line to every refusal that has none."""
        try:
            yield
        except Cancelled:
            raise
        except BayesloomError as error:
            if isinstance(error, FileError) and error.line:
                raise
            raise self.fault(str(error), place) from None

    def notice(self, sentence: str, name: str = "") -> None:
        """The names given with one sentence are listed together, in place of its {}."""
        self._notices.setdefault(sentence, {})[name] = None

    @property
    def notices(self) -> list[str]:
        return [sentence.replace("{}", listing(names)) for sentence, names in self._notices.items()]

    def drop(self, what: str, name: str) -> None:
        self.notice(f"Not kept: the {what} of {{}}.", name)

    def drop_policy(self, decision: NodeDraft, table: str) -> None:
        """A table that holds one number throughout is no policy."""
        entries = set(re.findall(r"[@#\w.]+", table)) - {"@undef"}
        if len(entries) > 1 or any(not entry[0].isdigit() for entry in entries):
            self.notice(
                "The stored policies of {} are not kept: solving finds the best.", decision.identifier
            )

    def add(self, node: NodeDraft) -> NodeDraft:
        if self.nodes.setdefault(node.identifier, node) is not node:
            raise self.fault(f"Node {node.identifier!r} is declared twice.", node.place)
        return node

    def lookup(self, identifier: str, place: int) -> NodeDraft:
        if identifier not in self.nodes:
            hint = suggestion(identifier[:100], self.nodes)
            raise self.fault(f"Node {identifier[:100]!r} is not declared.{hint}", place)
        return self.nodes[identifier]

    def unnamed_states(self, count: str, place: int) -> list[str]:
        """Blank names for states of which the file gives only the number."""
        if not (count.isdecimal() and len(count) < 20):
            raise self.fault(f"Expected a number of states, but found {count[:40]!r}.", place)
        self._unnamed_states += int(count)
        if self._unnamed_states > MAX_UNNAMED_STATES:
            raise self.fault(
                f"The file declares more than the limit of {MAX_UNNAMED_STATES:,} states.", place
            )
        return [""] * int(count)

    def steps(self, count: str, what: str, place: int, least: int = 1) -> int:
        if not (count.isdecimal() and len(count) < 20 and least <= int(count) <= MAX_HORIZON):
            raise self.fault(
                f"Expected {what} from {least} to {MAX_HORIZON:,}, but found {count[:40]!r}.", place
            )
        return int(count)

    @property
    def has_own_horizon(self) -> bool:
        """Whether our writer made the file, from a dynamic network."""
        return f"{OWN_PREFIX}horizon" in self.own

    def run_over_time(self, count: str, place: int) -> None:
        """Make the network dynamic. `count` is the file's own number of steps, if it has one."""
        if not (count := count or self.own.get(f"{OWN_PREFIX}horizon", "")):
            self.notice(f"The file gives no number of time steps, so the horizon is {USUAL_HORIZON}.")
        self.horizon = self.steps(count, "a number of time steps", place) if count else USUAL_HORIZON

    def follow_agrum(self) -> None:
        """aGrUM writes XDSL and UAI tables with the first parent fastest, against both formats."""
        for node in self.nodes.values():
            if len(node.parents) > 1:
                node.parents.reverse()
                self.notice(
                    "aGrUM wrote this file, so the tables of {} were read in its order.", node.identifier
                )

    def refuse_other_roles(self) -> None:
        others: dict[str, list[NodeDraft]] = {}
        for node in self.nodes.values():
            if node.role not in ("chance", "decision", "utility"):
                others.setdefault(_ROLE_NAMES.get(node.role, f"{node.role} nodes"), []).append(node)
        if others:
            kinds = [
                f"{kind} ({listing((n.identifier for n in nodes), 4)})" for kind, nodes in others.items()
            ]
            first = next(iter(others.values()))[0]
            raise self.fault(f"Bayesloom cannot read {' or '.join(kinds)}.", first.place)
