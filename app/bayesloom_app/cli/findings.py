"""Findings as the command line spells them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

import typer

from bayesloom.errors import InvalidFinding, UnknownName

if TYPE_CHECKING:
    from bayesloom.model.findings import Finding
    from bayesloom.model.network import Network
    from bayesloom.model.variable import Variable


def _assignments(texts: list[str] | None) -> list[str] | None:
    for text in texts or ():
        if "=" not in text:
            raise typer.BadParameter(f"{text!r} needs a node, an equals sign and a value, as in smoke=yes.")
    return texts


def _option(*names: str, metavar: str, help: str) -> object:
    return typer.Option(*names, metavar=metavar, help=help, callback=_assignments, show_default=False)


@dataclass
class FindingOptions:
    evidence: Annotated[
        list[str] | None,
        _option(
            "--evidence",
            "-e",
            metavar="NODE=STATE",
            help="A hard finding. On an interval node, a number selects its interval.",
        ),
    ] = None
    rule_out: Annotated[
        list[str] | None, _option("--rule-out", metavar="NODE=A,B", help="It is none of these states.")
    ] = None
    likelihood: Annotated[
        list[str] | None,
        _option("--likelihood", metavar="NODE=0.8,0.2", help="A weight per state, weighed against all else."),
    ] = None
    distribution: Annotated[
        list[str] | None,
        _option("--distribution", metavar="NODE=0.8,0.2", help="The belief itself, held fixed."),
    ] = None
    mean: Annotated[
        list[str] | None,
        _option("--mean", metavar="NODE=31.5", help="The expected value of a numeric node, held fixed."),
    ] = None
    do: Annotated[
        list[str] | None,
        _option("--do", metavar="NODE=STATE", help="An intervention: set the node from outside."),
    ] = None
    scenario: Annotated[
        str | None, typer.Option("--scenario", metavar="NAME", help="Start from a scenario in the file.")
    ] = None
    saved: Annotated[bool, typer.Option("--saved", help="Start from the findings saved in the file.")] = False

    @property
    def given(self) -> bool:
        return any(vars(self).values())

    def resolve(self, network: "Network") -> "dict[str, Finding]":
        from bayesloom.editing.evidence import recall_scenario

        start = dict(network.findings) if self.saved else {}
        if self.scenario is not None:
            start |= recall_scenario(network, self.scenario).findings
        typed: dict[str, Finding] = {}
        for name, finding in self._typed(network):
            if typed.setdefault(name, finding) != finding:
                raise InvalidFinding(f"Node {name!r} is given two different findings. Keep one.")
        return start | typed

    def _typed(self, network: "Network") -> "Iterator[tuple[str, Finding]]":
        from bayesloom.model.findings import Distribution, Do, Likelihood, Mean, RuledOut, checked_finding

        readers: list[tuple[list[str] | None, Callable[[Variable, str], Finding]]] = [
            (self.evidence, lambda _, text: text),
            (
                self.rule_out,
                lambda variable, text: RuledOut([text] if text in variable.states else text.split(",")),
            ),
            (self.likelihood, lambda _, text: Likelihood([_number(part) for part in text.split(",")])),
            (self.distribution, lambda _, text: Distribution([_number(part) for part in text.split(",")])),
            (self.mean, lambda _, text: Mean(_number(text))),
            (self.do, lambda _, text: Do(text)),
        ]
        for texts, read in readers:
            for text in texts or ():
                name, value = split_assignment(network, text)
                try:
                    finding = read(network[name].variable, value)
                except InvalidFinding as error:
                    raise InvalidFinding(f"{text}: {error}") from None
                yield name, checked_finding(network[name].variable, finding)


def node_named(network: "Network", text: str) -> str:
    """A node by its name, or failing that by its name or title in any letter case. A step may follow."""
    if (owner := network.owner(text.strip())) != text.strip():
        return network[node_named(network, owner) + text.strip()[len(owner) :]].name
    folded = text.strip().casefold()
    near = [node.name for node in network if folded in (node.name.casefold(), node.label.casefold())]
    return near[0] if text not in network and len(near) == 1 else network[text].name


def target_named(network: "Network", text: str | None) -> str | None:
    """The node named, or else the file's target. One that changes over time is taken at the last step."""
    name = network.target if text is None else node_named(network, text)
    return name and network.instances(name)[-1]


def nodes_named(network: "Network", text: str | None) -> list[str] | None:
    if text is None:
        return None
    return [text] if text in network else [node_named(network, part) for part in text.split(",")]


def split_assignment(network: "Network", text: str) -> tuple[str, str]:
    """NODE=VALUE, where either side may itself contain an equals sign."""
    splits = [index for index, character in enumerate(text) if character == "="]
    for index in splits:
        try:
            return node_named(network, text[:index]), text[index + 1 :]
        except UnknownName:
            continue
    return network[text.partition("=")[0]].name, ""


def _number(text: str) -> float:
    try:
        return float(text.strip().removesuffix("%"))
    except ValueError:
        raise InvalidFinding(f"{text!r} is no number.") from None
