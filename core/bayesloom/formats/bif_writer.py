"""Write the Bayesian Interchange Format, in the dialect that most tools read."""

from collections.abc import Iterator
from itertools import product

from bayesloom.formats.dialect import Dialect
from bayesloom.formats.export import Export
from bayesloom.formats.names import word
from bayesloom.formats.properties import node_properties
from bayesloom.formats.tables import row_texts
from bayesloom.model.network import Network
from bayesloom.model.node import Node

_KEYWORDS = {"network", "variable", "probability", "property", "type", "discrete", "table", "default"}
BIF = Dialect("BIF", frozenset({"positions", "findings"}), word(_KEYWORDS), word(_KEYWORDS, numbers=True))


def write_bif(network: Network) -> str:
    export = Export(network, BIF)
    title = BIF.name(network.name or "unknown")
    own = export.own_of_network(title)
    lines = [f"network {title} {{", *_properties(own), "}"]
    for node in export.network:
        states = export.states[node.name]
        lines.append(f"variable {export.names[node.name]} {{")
        lines.append(f"  type discrete [ {len(states)} ] {{ {', '.join(states)} }};")
        lines += [*_properties(node_properties(export, node)), "}"]
    for node in export.network:
        lines += _probability(export, node)
    return "\n".join(lines) + "\n"


def _probability(export: Export, node: Node) -> Iterator[str]:
    given = " | " + ", ".join(export.parents(node)) if node.parents else ""
    yield f"probability ( {export.names[node.name]}{given} ) {{"
    configurations = product(*(export.states[parent] for parent in node.parents))
    for labels, row in zip(configurations, row_texts(node.table, ", "), strict=True):
        lead = f"({', '.join(labels)})" if labels else "table"
        yield f"  {lead} {row};"
    yield "}"


def _properties(properties: dict[str, str]) -> list[str]:
    return [f'  property {key} = "{text}";' for key, text in properties.items()]
