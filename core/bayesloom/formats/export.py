"""What every writer shares: the network as a format can spell it."""

from bayesloom.formats.dialect import FORMULAS, Dialect, hard
from bayesloom.formats.names import chosen_name, spellings
from bayesloom.formats.own import encoded, escaped, respellings
from bayesloom.formats.states import implied_variable
from bayesloom.formats.utilities import combines, remembered, summed, unspoken_order
from bayesloom.model.findings import Findings
from bayesloom.model.layout import Point
from bayesloom.model.network import Network
from bayesloom.model.node import Node
from bayesloom.model.steps import split_lag, split_step
from bayesloom.model.values import Floats

_MARGIN = 100


def numbers_of(node: Node) -> Floats:
    """A node's probabilities, or its utilities with a last axis of length 1."""
    return node.table if node.utilities is None else node.utilities[..., None]


class Export:
    """A network on its way out: one table and one count for each node, and a legal spelling for each name."""

    def __init__(self, network: Network, dialect: Dialect) -> None:
        dialect.check(network)
        network = summed(network) if dialect.must_sum(network) else network
        arcs = remembered if dialect.decisions_forget else unspoken_order
        self._remembers = {} if network.is_plain or network.horizon else arcs(network)
        self.network = network = network.replace(nodes=map(self._prepared, network))
        self.dialect = dialect
        self.names = dict(zip(network.names, spellings(network.names, dialect.name), strict=True))
        self.states = {
            node.name: spellings(node.states, dialect.state, dialect.state_key) for node in network
        }
        self.observed = self.spelled(network.findings)
        self._timelines: dict[str, list[str]] = {}
        for name, state in self.observed.items():
            if name not in network:
                owner, step = split_step(name)
                self._timelines.setdefault(owner, []).append(f"{step}:{escaped(state)}")
        self.positions = dict(network.layout.positions)
        self._origin: Point = (0, 0)
        if dialect.draws:
            self._draw()

    def _prepared(self, node: Node) -> Node:
        if node.name in self._remembers:
            return node.replace(parents=[*self._remembers[node.name], *node.parents])
        first = {until: early.accepted() for until, early in node.first}
        return node.accepted().replace(first=first) if first else node.accepted()

    def _draw(self) -> None:
        if len(self.positions) < len(self.network):
            from bayesloom.drawing.arrange import placed

            self.positions = dict(placed(self.network).layout.positions)
        points = [*self.positions.values(), *(note.position for note in self.network.layout.notes)]
        left, top = map(min, zip(*map(self.place, points), strict=True))
        self._origin = max(_MARGIN - left, 0), max(_MARGIN - top, 0)
        self.positions = {name: self.place(point) for name, point in self.positions.items()}

    def place(self, point: Point) -> Point:
        """A point of our canvas on that of the format's tool."""
        y = -point[1] if self.dialect.y_points_up else point[1]
        return round(point[0] + self._origin[0]), round(y + self._origin[1])

    def spelled(self, findings: Findings) -> dict[str, str]:
        """The written state of each hard finding, by our name of its node."""
        return {
            name: self.states[self.network.owner(name)][self.network[name].variable.index(state)]
            for name, state in hard(findings).items()
        }

    def parents_first(self) -> list[Node]:
        """The nodes in their own order, unless that has a child before its parent."""
        network = self.network
        in_order = all(network.index(parent) < network.index(child) for parent, child in network.arcs)
        return list(network) if in_order else [network[name] for name in network.order]

    def parents(self, node: Node) -> list[str]:
        return [self.names[self.network.owner(parent)] for parent in node.parents]

    def lags(self, node: Node) -> list[int]:
        return [0 if parent in self.network else split_lag(parent)[1] for parent in node.parents]

    def text(self, text: str) -> str:
        """Text as it stands in the format's own place for it, if there is one."""
        return self.dialect.text(text) if "texts" in self.dialect.holds else ""

    def title(self, node: Node) -> str:
        """Where a name had to be respelled, other tools show the real one as the title."""
        return self.text(node.title or (node.name if node.name != self.names[node.name] else ""))

    def own_of_network(self, written_name: str) -> dict[str, str]:
        network = self.network
        own = _unequal(name=(network.name, chosen_name(written_name)))
        own |= _unequal(description=(network.description, self.text(network.description)))
        if network.horizon:
            own["horizon"] = str(network.horizon)
        if self.dialect.y_points_up or any(self._origin):
            own["origin"] = f"{self._origin[0]} {self._origin[1]}"
        return encoded(own)

    def own(self, node: Node) -> dict[str, str]:
        holds, identifier, title = self.dialect.holds, self.names[node.name], self.title(node)
        own = _unequal(
            title=(node.title, "" if title in (node.name, identifier) else title),
            unit=(node.unit, self.text(node.unit) if "units" in holds else ""),
            description=(node.description, self.text(node.description)),
        )
        if not self.dialect.holds_numbers(node) and implied_variable(node.name, node.states) != node.variable:
            own["kind"] = node.kind
            own |= _unequal(values=(" ".join(map(repr, node.values)), ""))
        if isinstance(node.definition, FORMULAS) and not combines(node):
            own["expression"] = node.definition.text
        if node.name in self._remembers:
            own["remembers"] = " ".join(escaped(self.names[name]) for name in self._remembers[node.name])
        if node.name in self._timelines:
            own["timeline"] = " ".join(self._timelines[node.name])
        if node.name in self.observed and "findings" not in holds:
            own["observed"] = self.observed[node.name]
        if node.name in self.network.layout.bars and "bars" not in holds:
            own["bars"] = "yes"
        respelled = respellings("name", [identifier], [node.name])
        if node.role != "utility":
            respelled |= respellings("states", self.states[node.name], node.states)
        return encoded(own) | respelled


def _unequal(**pairs: tuple[str, str]) -> dict[str, str]:
    return {key: real for key, (real, written) in pairs.items() if real != written}
