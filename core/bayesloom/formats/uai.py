"""The format of the UAI inference competitions, and its evidence files.

Variables and states have only numbers there. The child is last in each scope and varies fastest. Our writer
puts the names in comments after the last table, where other readers have stopped.
"""

import re

from bayesloom.errors import FileError, InvalidRow
from bayesloom.formats.assembly import Imported, assembled
from bayesloom.formats.dialect import Dialect, hard
from bayesloom.formats.draft import Draft
from bayesloom.formats.export import Export
from bayesloom.formats.names import word
from bayesloom.formats.node_draft import Household, NodeDraft, Stored
from bayesloom.formats.own import OWN_PREFIX
from bayesloom.formats.tables import row_texts
from bayesloom.model.network import Network
from bayesloom.progress import Progress, quiet

UAI = Dialect("UAI", frozenset({"findings"}), word(), word(numbers=True))

_WORD = re.compile(r"\s*+(\S+)")
_OWN = re.compile(rf"^# (network|[0-9]{{1,9}}) ({OWN_PREFIX}\w+) ?(.*)$", re.MULTILINE)

_AGRUM_SCOPE = re.compile(r"^[0-9]++(?: [0-9]++)++   # (.*)", re.MULTILINE)
_RUNS = [(size, re.compile(rf"(?:\s*+\S++){{{size}}}+")) for size in (1000, 30, 1)]


class _Words:
    def __init__(self, text: str) -> None:
        self.text = re.sub(r"#[^\n]*", "", text) if "#" in text else text
        self.position = 0

    def line(self, position: int) -> int:
        return self.text.count("\n", 0, position) + 1

    def fault(self, cause: str) -> FileError:
        return FileError(cause, line=self.line(self.position))

    def take(self, what: str) -> str:
        if not (match := _WORD.match(self.text, self.position)):
            raise self.fault(f"The file ends where {what} should follow.")
        self.position = match.end()
        return match[1]

    def whole(self, what: str, below: int = 10**18) -> int:
        found = self.take(what)
        if not (found.isdecimal() and len(found) < 19 and int(found) < below):
            raise self.fault(f"Expected {what}, but found {found[:40]!r}.")
        return int(found)

    def run(self, count: int) -> str:
        """The text of so many words."""
        start = self.position
        for size, pattern in _RUNS:
            while count >= size and (match := pattern.match(self.text, self.position)):
                self.position, count = match.end(), count - size
        if count:
            raise self.fault("The file ends within a table.")
        return self.text[start : self.position]

    def end(self) -> None:
        if _WORD.match(self.text, self.position):
            raise self.fault(f"Expected the end of the file, but found {self.take('')[:40]!r}.")


def read_uai(text: str, progress: Progress = quiet) -> Imported:
    words = _Words(text)
    draft = Draft(len(text), progress, words.line)
    kind = words.take("'BAYES'")
    if kind.upper() == "MARKOV":
        raise words.fault("This is a Markov network, and Bayesloom reads only Bayesian networks.")
    if kind.upper() != "BAYES":
        raise words.fault(f"Expected 'BAYES', but found {kind[:40]!r}.")
    nodes = []
    for number in range(words.whole("the number of variables")):
        count = len(draft.unnamed_states(words.take("a number of states"), words.position))
        nodes.append(draft.add(NodeDraft(f"X{number}", list(map(str, range(count))), place=words.position)))
    children = [_scope(words, nodes) for _ in range(words.whole("the number of factors"))]
    tables = {}
    for number, child in enumerate(children):
        progress("Reading", number / len(children) / 2)
        count = words.whole("the size of a table")
        child.table_place = words.position
        tables[child] = words.run(count)
    words.end()
    names = _AGRUM_SCOPE.findall(text) if "   # " in text else []
    if names and len(names) == len(children):
        for child, name in zip(children, names, strict=True):
            child.title = name.strip()
        draft.follow_agrum()
    for owner, key, value in _OWN.findall(text) if "#" in text else ():
        if owner == "network":
            draft.own[key] = value
        elif int(owner) < len(nodes):
            nodes[int(owner)].own[key] = value

    def table(household: Household) -> Stored:
        node = household.node
        if node not in tables:
            raise FileError(f"Variable {node.identifier} is the child of no factor.")
        try:
            return household.read(tables[node])
        except InvalidRow as error:
            raise FileError(
                f"{error} The file may have evidence folded into its tables, which scaling would change, "
                "or its tables may not have the child varying fastest."
            ) from None

    return assembled(draft, table)


def _scope(words: _Words, nodes: list[NodeDraft]) -> NodeDraft:
    size = words.whole("the size of a scope", len(nodes) + 1)
    members = [nodes[words.whole(f"a variable below {len(nodes)}", len(nodes))] for _ in range(size)]
    if not members:
        raise words.fault("A factor has no variable.")
    *parents, child = members
    if child.table_place is not None:
        raise words.fault(f"Variable {child.identifier} is the child (the last in the scope) of two factors.")
    child.parents, child.table_place = [parent.identifier for parent in parents], words.position
    return child


def with_evidence(network: Network, text: str) -> Network:
    """An evidence file is a count and that many pairs of variable and state.

    An older form starts with a number of such cases. The first gives the findings, and several are scenarios.
    """
    words = _Words(text)
    numbers = words.text.split()
    single = not numbers or numbers[0] == str((len(numbers) - 1) / 2).removesuffix(".0")
    cases: list[dict[str, str]] = []
    for _ in range(min(len(numbers), 1) if single else words.whole("the number of cases")):
        cases.append({})
        for _ in range(words.whole("the number of findings")):
            node = network.nodes[words.whole(f"a variable below {len(network)}", len(network))]
            state = node.states[words.whole(f"a state below {len(node.states)}", len(node.states))]
            if cases[-1].setdefault(node.name, state) != state:
                raise words.fault(f"Variable {node.name} is given two different states.")
    words.end()
    scenarios = {f"Case {number}": case for number, case in enumerate(cases, 1) if len(cases) > 1}
    return network.replace(findings=cases[0] if cases else {}, scenarios=scenarios)


def write_uai(network: Network) -> str:
    export = Export(network, UAI)
    export.names = {name: f"X{number}" for number, name in enumerate(network.names)}
    export.states = {node.name: list(map(str, range(len(node.states)))) for node in network}
    lines = [
        "BAYES",
        str(len(network)),
        " ".join(str(len(node.states)) for node in network),
        str(len(network)),
    ]
    for node in network:
        scope = [network.index(name) for name in (*node.parents, node.name)]
        lines.append(" ".join(map(str, [len(scope), *scope])))
    for node in export.network:
        lines += ["", str(node.table.size), *row_texts(node.table)]
    lines.append("")
    for owner, own in [("network", export.own_of_network("")), *enumerate(map(export.own, export.network))]:
        lines += [f"# {owner} {key} {value}" for key, value in own.items()]
    return "\n".join(lines) + "\n"


def write_evidence(network: Network) -> str:
    findings = hard(network.findings)
    pairs = [
        f"{network.index(name)} {network[name].variable.index(state)}" for name, state in findings.items()
    ]
    return " ".join([str(len(pairs)), *pairs]) + "\n"
