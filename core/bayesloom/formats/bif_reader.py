"""Read the Bayesian Interchange Format, as bnlearn, JavaBayes, aGrUM and pgmpy write it.

A probability block holds labelled rows in any order, a `default` row for the rest, or one `table` in
which the child varies slowest.
"""

import re

from bayesloom.errors import listing
from bayesloom.formats.assembly import Imported, assembled
from bayesloom.formats.draft import Draft
from bayesloom.formats.labelled_rows import Statements
from bayesloom.formats.node_draft import Household, NodeDraft
from bayesloom.formats.properties import take_network_properties, take_node_properties
from bayesloom.formats.scanner import C_COMMENTS, Scanner, Syntax
from bayesloom.model.definitions.plain import Plain
from bayesloom.progress import Progress, quiet

_SYNTAX = Syntax(C_COMMENTS)
# The commonest statements are taken in one step. The rest go token by token.
_USUAL_VARIABLE = re.compile(r'\s*+(\w++)\s*+{\s*+type discrete \[ (\d++) \] {([^"{};]*+)};\s*+}')
_BRACKET = rf'\s*+\(([^"{{}};)]*+(?:{_SYNTAX.string}[^"{{}};)]*+)*+)\)'
_HEADING = re.compile(_BRACKET + r"\s*+{")
_ROW = re.compile(_BRACKET + '([^"{};(]*+);')
_PROPERTY = re.compile(rf'(?:[^";\n]++|{_SYNTAX.string}|\n(?![ \t]*+}}))*+')


def read_bif(text: str, progress: Progress = quiet) -> Imported:
    return _Reader(text, progress).read()


class _Reader:
    def __init__(self, text: str, progress: Progress) -> None:
        self.scanner = Scanner(text, _SYNTAX, progress)
        self.draft = Draft(len(text), progress, self.scanner.line)
        self.blocks: dict[str, tuple[list[str], int, Statements]] = {}

    def read(self) -> Imported:
        sections = {"network": self._header, "variable": self._variable, "probability": self._probability}
        while keyword := self.scanner.take():
            if keyword.lower() in sections:
                sections[keyword.lower()]()
                self.scanner.report()
            elif keyword != ";":
                raise self.scanner.unexpected(keyword, "'network', 'variable' or 'probability'")
        for child, (parents, position, _) in self.blocks.items():
            node = self.draft.lookup(child, position)
            node.parents, node.table_place = parents, position
        return assembled(self.draft, self._table)

    def _table(self, household: Household) -> Plain:
        _, _, statements = self.blocks.get(household.node.identifier, ([], 0, Statements()))
        wording = *(tuple(parent.states) for parent in household.parents), statements.wording()
        return household.once(wording, lambda: statements.table(self.draft, household, self.scanner.names))

    def _header(self) -> None:
        words, properties = [], []
        while not self.scanner.accept("{"):
            words.append(self.scanner.name("the network's name or '{'"))
        self.draft.name = " ".join(words)
        while not self.scanner.accept("}"):
            self.scanner.expect("property")
            properties.append(self._property())
        take_network_properties(self.draft, properties)

    def _property(self) -> str:
        text = self.scanner.stretch(_PROPERTY)
        self.scanner.expect(";")
        return text

    def _variable(self) -> None:
        scanner = self.scanner
        if usual := scanner.statement(_USUAL_VARIABLE):
            self._states(
                self.draft.add(NodeDraft(usual[1], place=usual.start(1))), usual[2], usual[3], usual.start(3)
            )
            return
        node = self.draft.add(NodeDraft(scanner.name("a variable's name"), place=scanner.start))
        scanner.expect("{")
        properties = []
        while (keyword := scanner.take()) != "}":
            if keyword.lower() == "property":
                properties.append(self._property())
            elif keyword.lower() == "type" and not node.states:
                self._type(node)
            elif keyword != ";":
                raise scanner.unexpected(keyword, "'property' or '}'" if node.states else "'type'")
        if properties:
            with self.draft.at(node.place):
                take_node_properties(node, properties)

    def _type(self, node: NodeDraft) -> None:
        scanner = self.scanner
        kind = scanner.take()
        if kind.lower() == "continuous":
            node.role = "continuous"
            self.draft.refuse_other_roles()
        if kind.lower() != "discrete":
            raise scanner.unexpected(kind, "'discrete'")
        scanner.expect("[")
        count = scanner.up_to("]").strip()
        scanner.expect("{")
        self._states(node, count, scanner.up_to("}"), scanner.start)

    def _states(self, node: NodeDraft, count: str, listed: str, place: int) -> None:
        node.states = states = self.scanner.names(listed)
        if count.lstrip("0") != str(len(states)):
            cause = f"declares {count[:20]} states, but lists {len(states)}: {listing(states)}"
            raise self.draft.fault(f"Node {node.identifier!r} {cause}.", place)

    def _probability(self) -> None:
        scanner = self.scanner
        if not (heading := scanner.statement(_HEADING)):
            raise scanner.fault("Expected (child | parents) and '{' after 'probability'.")
        child, *parents = scanner.names(heading[1]) or [""]
        if child in self.blocks:
            raise scanner.fault(f"Node {child!r} has a second probability block.")
        found = Statements()
        self.blocks[child] = parents, scanner.start, found
        while True:
            while row := _ROW.match(scanner.text, scanner.position):  # inline, as most of a file is rows
                found.rows.append((row[1], row[2], row.start(1)))
                scanner.position = row.end()
            token = scanner.take()
            position, keyword = scanner.start, token.lower()
            if token == "}":
                return
            if token == "(":
                labels, numbers = scanner.up_to(")"), scanner.up_to(";")
                cause = "A ';' is missing after" if "(" in numbers else "Only numbers may stand in"
                raise scanner.fault(f"{cause} the row ({labels[:80]}) of {child!r}.", position)
            if keyword == "table" and not found.whole:
                found.whole = "", scanner.up_to(";"), position
            elif keyword == "default" and not found.default:
                found.default = "", scanner.up_to(";"), position
            elif keyword in ("table", "default"):
                raise scanner.fault(f"Node {child!r} has a second {keyword!r} entry.")
            elif keyword == "property":
                self._property()
                self.draft.drop("properties of the table", child)
            else:
                raise scanner.unexpected(token, "a row, 'table', 'default' or '}'")
