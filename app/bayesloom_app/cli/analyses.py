"""Subcommands for the analyst's further questions."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import bayesloom as bl
from bayesloom.errors import BayesloomError
from bayesloom_app.cli.findings import FindingOptions, node_named, nodes_named, split_assignment, target_named
from bayesloom_app.cli.inference import EngineOptions
from bayesloom_app.cli.plumbing import NetworkFile, Nodes, Output, command, progress

if TYPE_CHECKING:
    from bayesloom.model.network import Network

Target = Annotated[str | None, typer.Option(metavar="NODE", help="The target, if not the one in the file.")]
ChosenNodes = Annotated[str, typer.Option("--nodes", metavar="A,B", help="The nodes to ask about.")]


@dataclass
class TargetState:
    target: Target = None
    state: Annotated[
        str | None,
        typer.Option("--state", metavar="STATE", help="The target's state. By default its true, or first."),
    ] = None


def _target(network: "Network", text: str | None) -> str:
    if (name := target_named(network, text)) is None:
        raise BayesloomError("The file names no target. Choose one with --target NODE.")
    return name


def _cost(network: "Network", text: str) -> tuple[str, float]:
    name, value = split_assignment(network, text)
    try:
        return name, float(value)
    except ValueError:
        raise BayesloomError(f"{text!r} needs a node, an equals sign and a number, as in xray=40.") from None


@command("next")
def observe_next(
    file: NetworkFile,
    findings: FindingOptions,
    output: Output,
    engine: EngineOptions,
    target: Target = None,
    cost: Annotated[
        list[str] | None, typer.Option(metavar="NODE=40", help="What observing a node costs. Repeat it.")
    ] = None,
    nodes: Nodes = None,
) -> None:
    """Rank what to observe next by its value of information."""
    from bayesloom.analysis.value_of_information import value_of_information

    network = bl.load(file)
    costs = network.costs | dict(_cost(network, text) for text in cost or ())
    asked = findings.resolve(network), _target(network, target), nodes_named(network, nodes), costs
    output.deliver(value_of_information(engine.compile(network), *asked, progress=progress))


@command("explain")
def explain(
    file: NetworkFile, findings: FindingOptions, output: Output, engine: EngineOptions, about: TargetState
) -> None:
    """Share the move of the target among the findings."""
    from bayesloom.analysis.explanation import explain

    network = bl.load(file)
    asked = findings.resolve(network), _target(network, about.target), about.state
    output.deliver(explain(engine.compile(network), *asked, seed=engine.seed, progress=progress))


@command("conflict")
def conflict(file: NetworkFile, findings: FindingOptions, output: Output, engine: EngineOptions) -> None:
    """Find the findings that clash, and what would explain them."""
    from bayesloom.analysis.conflict import conflict

    network = bl.load(file)
    given = findings.resolve(network)
    output.deliver(conflict(engine.compile(network), given, progress=progress))


@command("mpe")
def mpe(
    file: NetworkFile,
    findings: FindingOptions,
    output: Output,
    engine: EngineOptions,
    nodes: Annotated[
        str | None, typer.Option("--nodes", metavar="A,B", help="Only these, summing over the rest (MAP).")
    ] = None,
    count: Annotated[int, typer.Option(help="How many explanations to rank.")] = 5,
) -> None:
    """Find the most probable explanation and the next best."""
    from bayesloom.analysis.most_probable import most_probable

    network = bl.load(file)
    asked = findings.resolve(network), nodes_named(network, nodes)
    output.deliver(most_probable(engine.compile(network), *asked, count=count, progress=progress))


@command("sensitivity")
def sensitivity(
    file: NetworkFile,
    findings: FindingOptions,
    output: Output,
    engine: EngineOptions,
    about: TargetState,
    spread: Annotated[float, typer.Option(help="The share by which each entry is moved.")] = 0.1,
    wanted: Annotated[
        float | None, typer.Option(metavar="P", help="List the smallest changes that reach this belief.")
    ] = None,
    nodes: Nodes = None,
) -> None:
    """Find the table entries that a belief depends on most."""
    from bayesloom.analysis.sensitivity import sensitivity

    network = bl.load(file)
    asked = (
        findings.resolve(network),
        _target(network, about.target),
        about.state,
        nodes_named(network, nodes),
    )
    output.deliver(
        sensitivity(engine.compile(network), *asked, spread=spread, wanted=wanted, progress=progress)
    )


@command("intervals")
def intervals(
    file: NetworkFile,
    findings: FindingOptions,
    output: Output,
    engine: EngineOptions,
    level: Annotated[float, typer.Option(help="The probability that an interval holds.")] = 0.95,
    draws: Annotated[int | None, typer.Option(metavar="N", help="How many sets of tables to draw.")] = None,
    nodes: Nodes = None,
) -> None:
    """Give each belief a credible interval, from the experience."""
    from bayesloom.analysis.credible_intervals import credible_intervals

    network = bl.load(file)
    asked = findings.resolve(network), nodes_named(network, nodes)
    output.deliver(
        credible_intervals(
            engine.compile(network), *asked, level=level, draws=draws, seed=engine.seed, progress=progress
        )
    )


@command("intervene")
def intervene(
    file: NetworkFile,
    findings: FindingOptions,
    output: Output,
    engine: EngineOptions,
    about: TargetState,
    driver: Annotated[str, typer.Option(metavar="NODE", help="The node to act on.")],
) -> None:
    """Compare observing a driver with setting it."""
    from bayesloom.analysis.intervention import intervention_effects

    network = bl.load(file)
    asked = (
        findings.resolve(network),
        _target(network, about.target),
        node_named(network, driver),
        about.state,
    )
    output.deliver(intervention_effects(engine.compile(network), *asked, progress=progress))


@command("arcs")
def arcs(
    file: NetworkFile, findings: FindingOptions, output: Output, engine: EngineOptions, nodes: Nodes = None
) -> None:
    """Rank the arcs by strength."""
    from bayesloom.analysis.arc_strength import arc_strength

    network = bl.load(file)
    asked = findings.resolve(network), nodes_named(network, nodes)
    output.deliver(arc_strength(engine.compile(network), *asked, progress=progress))


@command("separation")
def separation(file: NetworkFile, findings: FindingOptions, output: Output, nodes: ChosenNodes) -> None:
    """List the nodes that are d-separated from some nodes."""
    from bayesloom.analysis.relevance import d_separation

    network = bl.load(file)
    output.deliver(d_separation(network, findings.resolve(network), nodes_named(network, nodes) or ()))


@command("joint")
def joint(
    file: NetworkFile, findings: FindingOptions, output: Output, engine: EngineOptions, nodes: ChosenNodes
) -> None:
    """Print the joint table of a few nodes."""
    from bayesloom.analysis.joint import joint_table

    network = bl.load(file)
    asked = findings.resolve(network), nodes_named(network, nodes) or ()
    output.deliver(joint_table(engine.compile(network), *asked, progress=progress))


@command("check")
def check(
    file: NetworkFile,
    output: Output,
    engine: EngineOptions,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")] = False,
) -> None:
    """Check the model and its expectations. Exits with 1 on an error."""
    from bayesloom.analysis.soundness import check_model

    result = check_model(engine.compile(bl.load(file)), progress=progress)
    output.deliver(result)
    if not result.passed or (strict and result.problems):
        raise BayesloomError(f"{file} fails the check: {result.summary}")


@command("diff")
def diff(
    before: Annotated[Path, typer.Argument(metavar="BEFORE", help="The earlier network.")],
    after: Annotated[Path, typer.Argument(metavar="AFTER", help="The later network.")],
    output: Output,
    engine: EngineOptions,
) -> None:
    """List what changed between two networks."""
    from bayesloom.analysis.difference import compare_networks

    first, second = bl.load(before), bl.load(after)
    output.deliver(compare_networks(engine.compile(second), engine.compile(first), progress=progress))


@command("dossier")
def dossier(
    file: NetworkFile,
    findings: FindingOptions,
    output: Output,
    engine: EngineOptions,
    about: TargetState,
    include: Annotated[
        str | None,
        typer.Option(
            metavar="A,B",
            help="Analyses to add, by subcommand: check, scenarios, infer, solve, gain, conflict, mpe, "
            "next, explain, sensitivity, intervals, arcs. By default check, and infer if there are findings.",
        ),
    ] = None,
) -> None:
    """Put the whole model and chosen analyses in one report."""
    from bayesloom.analysis.dossier_parts import dossier_call

    network = bl.load(file)
    target = target_named(network, about.target)
    if include is None:
        include = "check,infer" if findings.given else "check"
    parts = [part.strip() for part in include.split(",") if part.strip()]
    call = dossier_call(parts, findings.resolve(network), target, about.state)
    output.deliver(call.run(engine.compile(network), progress))
