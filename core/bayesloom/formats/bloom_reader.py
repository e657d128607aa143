"""Read a .bloom file. Broken JSON is refused with its line, and wrong content with its JSON path."""

import json
import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from bayesloom.errors import BayesloomError, FileError, InvalidNetwork, listing
from bayesloom.formats import bloom_schema as schema
from bayesloom.model.definitions.base import Definition, table_shape
from bayesloom.model.definitions.branches import check_size
from bayesloom.model.definitions.decision import Decision
from bayesloom.model.definitions.expression import Expression
from bayesloom.model.definitions.noisy import NoisyMax
from bayesloom.model.definitions.tree import Leaf, Split, Tree
from bayesloom.model.definitions.utility import Utility, WeightedUtility
from bayesloom.model.definitions.utility_expression import UtilityExpression
from bayesloom.model.expectation import Expectation
from bayesloom.model.findings import Distribution, Do, Finding, Likelihood, Mean, RuledOut
from bayesloom.model.layout import Layout, Note
from bayesloom.model.network import Network
from bayesloom.model.node import Node
from bayesloom.model.steps import split_lag
from bayesloom.model.variable import Variable

_FINDINGS: dict[str, Callable[[Any], Finding]] = {
    "ruled_out": RuledOut,
    "likelihood": Likelihood,
    "distribution": Distribution,
    "mean": Mean,
    "do": Do,
}


def read_bloom(text: str) -> Network:
    document = _document(text)
    variables = {}
    for index, record in enumerate(document.nodes):
        with _at(f"nodes[{index}]"):
            if record.name in variables:
                raise InvalidNetwork(f"Two nodes are named {record.name!r}.")
            values = tuple(map(float, record.values))
            variables[record.name] = Variable(record.name, tuple(record.states), record.kind, values)
    if document.horizon is not None:
        tables: list[schema.NodeRecord | schema.FirstStepsRecord] = [*document.nodes]
        tables += (early for record in document.nodes for early in record.first)
        lagged = {parent: split_lag(parent)[0] for table in tables for parent in table.parents}
        variables = {
            name: variables[of].called(name) for name, of in lagged.items() if of in variables
        } | variables
    nodes = []
    for index, record in enumerate(document.nodes):
        with _at(f"nodes[{index}]"):
            nodes.append(_node(record, variables))
    with _at("nodes"):
        network = Network(nodes, document.name, description=document.description, horizon=document.horizon)
    with _at("layout"):
        network = network.replace(layout=_layout(document.layout))
    with _at("target"):
        network = network.replace(target=document.target)
    findings = _findings(network, document.findings, "findings")
    scenarios = {
        name: _findings(network, saved, f"scenarios.{name}") for name, saved in document.scenarios.items()
    }
    with _at("scenarios"):
        network = network.replace(findings=findings, scenarios=scenarios)
    with _at("costs"):
        network = network.replace(costs=document.costs)
    with _at("expectations"):
        records = map(msgspec.structs.asdict, document.expectations)
        return network.replace(expectations=[Expectation(**fields) for fields in records])


@contextmanager
def _at(path: str) -> Iterator[None]:
    try:
        yield
    except BayesloomError as error:
        raise FileError(f"At $.{path}: {error}") from None


def _document(text: str) -> schema.Document:
    try:
        content = json.loads(text, object_pairs_hook=_without_repeats)
        if not isinstance(content, dict) or content.get("format") != schema.FORMAT:
            raise FileError(f'This is no Bayesloom file: it lacks "format": "{schema.FORMAT}".')
        version = content.get("version")
        if type(version) is not int or version < 1:
            raise FileError("At $.version: The format's version must be a whole number from 1.")
        if version > schema.VERSION:
            raise FileError(
                f"It was saved by a newer Bayesloom, in format version {version}. This one reads up to "
                f"version {schema.VERSION}: update Bayesloom to open it."
            )
        return msgspec.convert(content, schema.Document)
    except json.JSONDecodeError as error:
        cut_short = error.pos >= len(text.rstrip())
        cause = (
            "The file ends too soon."
            if cut_short
            else f"This is not JSON: {error.msg} (column {error.colno})."
        )
        raise FileError(cause, line=error.lineno) from None
    except msgspec.ValidationError as error:
        cause, _, path = str(error).partition(" - at ")
        raise FileError(f"At {path.strip('`') or '$'}: {cause}.") from None
    except RecursionError:
        raise FileError("It is nested far deeper than any network needs.") from None
    except (ValueError, OverflowError) as error:
        raise FileError(f"It holds a value that cannot be read: {error}.") from None


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        repeated = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise FileError(f"The field {repeated!r} is given twice, in the object with {listing(fields)}.")
    return fields


def _node(record: schema.NodeRecord, variables: Mapping[str, Variable]) -> Node:
    if strays := [parent for parent in record.parents if parent not in variables]:
        raise InvalidNetwork(f"Node {record.name!r} has the parent {strays[0]!r}, which is no node.")
    variable, parents = variables[record.name], tuple(variables[parent] for parent in record.parents)
    frozen = None
    if record.frozen_rows:
        frozen = np.zeros(math.prod(table_shape(variable, parents)[:-1]), dtype=bool)
        if not all(0 <= row < len(frozen) for row in record.frozen_rows):
            raise InvalidNetwork(
                f"The frozen rows of node {record.name!r} must be from 0 to {len(frozen) - 1}."
            )
        frozen[record.frozen_rows] = True
    node = Node(
        record.name,
        record.states,
        record.parents,
        _table(record, variable),
        experience=record.experience,
        frozen=frozen,
        counts=_counts(record, variable, parents),
        kind=record.kind,
        values=variable.values,
        title=record.title,
        unit=record.unit,
        description=record.description,
        static=record.static,
        first=_first_steps(record, variables),
    )
    return node.bound(parents)


def _first_steps(record: schema.NodeRecord, variables: Mapping[str, Variable]) -> dict[int, Node]:
    first = {}
    for early in record.first:
        fields = msgspec.structs.asdict(early)
        del fields["until"]
        first[early.until] = _node(msgspec.structs.replace(record, first=[], **fields), variables)
    if len(first) < len(record.first):
        raise InvalidNetwork(f"Two first tables of node {record.name!r} end at the same step.")
    return first


def _counts(record: schema.NodeRecord, variable: Variable, parents: tuple[Variable, ...]) -> ArrayLike | None:
    if record.counts is None:
        return None
    shape = table_shape(variable, parents)
    rows = math.prod(shape[:-1])
    if len(record.counts) != rows or any(len(row) != shape[-1] for row in record.counts):
        raise InvalidNetwork(f"The counts of node {record.name!r} need {rows:,} rows of {shape[-1]} numbers.")
    return np.reshape(record.counts, shape)


def _table(record: schema.NodeRecord, variable: Variable) -> ArrayLike | Definition | None:
    match table := record.table:
        case schema.PlainTable():
            return table.rows
        case schema.ExpressionTable():
            return Expression(table.text)
        case schema.NoisyMaxTable():
            if table.effects.keys() != set(record.parents):
                raise InvalidNetwork(
                    f"The gate of node {record.name!r} needs effects for its parents, and no others: "
                    f"{listing(record.parents)}."
                )
            effects = [table.effects[parent] for parent in record.parents]
            return NoisyMax(effects, table.leak, map(variable.index, table.order))
        case schema.DecisionTable():
            return Decision()
        case schema.UtilityTable():
            return Utility(table.values)
        case schema.UtilityWeightsTable():
            return WeightedUtility(table.weights)
        case schema.UtilityExpressionTable():
            return UtilityExpression(table.text)
        case schema.TreeTable():
            return Tree(_subtree(table.root, 0))
    return None


def _subtree(part: schema.TreePart, depth: int) -> Leaf | Split:
    check_size(0, depth)
    if bool(part.when) == bool(depth):
        if part.probabilities is not None and part.test is None and not part.branches:
            return Leaf(part.probabilities)
        if part.probabilities is None and part.test is not None:
            return Split(part.test, [(branch.when, _subtree(branch, depth + 1)) for branch in part.branches])
    raise InvalidNetwork(
        'Each part of a tree has either "probabilities", or "test" and "branches". '
        'All but the root have "when".'
    )


def _layout(record: schema.LayoutRecord) -> Layout:
    notes = tuple(Note(note.text, note.position) for note in record.notes)
    return Layout(
        positions=record.positions,
        colours=record.colours,
        bars=frozenset(record.bars),
        pinned=frozenset(record.pinned),
        notes=notes,
        automatic=record.automatic,
    )


def _findings(
    network: Network, records: Mapping[str, str | schema.FindingRecord], path: str
) -> dict[str, Finding]:
    findings: dict[str, Finding] = {}
    for name, record in records.items():
        with _at(f"{path}.{name}"):
            findings.update(network.checked({name: _finding(record)}))
    return findings


def _finding(record: str | schema.FindingRecord) -> Finding:
    if isinstance(record, str):
        return record
    given = [make(value) for kind, make in _FINDINGS.items() if (value := getattr(record, kind)) is not None]
    if len(given) != 1:
        raise InvalidNetwork(f"A finding is a state's name, or has exactly one of {listing(_FINDINGS)}.")
    return given[0]
