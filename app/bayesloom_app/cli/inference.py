"""Subcommands that ask a network about findings."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import bayesloom as bl
from bayesloom_app.cli.findings import FindingOptions, nodes_named, target_named
from bayesloom_app.cli.options import Seed
from bayesloom_app.cli.plumbing import NetworkFile, Nodes, Output, command, progress, require_qt

if TYPE_CHECKING:
    from bayesloom.inference.engine import Engine
    from bayesloom.model.network import Network


@dataclass
class EngineOptions:
    memory: Annotated[
        float | None,
        typer.Option(
            "--memory",
            metavar="GIB",
            min=0,
            max=1e6,
            help="Sample where exact inference would need more than this.",
        ),
    ] = None
    seed: Seed = 0

    def compile(self, network: "Network") -> "Engine":
        from bayesloom.inference.engine import DEFAULT_MEMORY_BUDGET

        budget = DEFAULT_MEMORY_BUDGET if self.memory is None else int(self.memory * 2**30)
        return bl.compile(network, memory_budget=budget, seed=self.seed, progress=progress)


@command("infer")
def infer(
    file: NetworkFile, findings: FindingOptions, output: Output, engine: EngineOptions, nodes: Nodes = None
) -> None:
    """Print the beliefs under some findings."""
    network = bl.load(file)
    given, names = findings.resolve(network), nodes_named(network, nodes)
    output.deliver(bl.posteriors(engine.compile(network), given, names, progress=progress))


@command("gain")
def gain(
    file: NetworkFile,
    findings: FindingOptions,
    output: Output,
    engine: EngineOptions,
    target: Annotated[
        str | None,
        typer.Option(
            metavar="NODE",
            help="The target, if not the one in the file. With a finding, the others are weighed against it.",
        ),
    ] = None,
    nodes: Nodes = None,
) -> None:
    """Print the information gain report."""
    network = bl.load(file)
    given, names = findings.resolve(network), nodes_named(network, nodes)
    target = target_named(network, target)
    output.deliver(bl.information_gain(engine.compile(network), given, target, names, progress=progress))


@command("scenarios")
def scenarios(
    file: NetworkFile,
    output: Output,
    engine: EngineOptions,
    scenario: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Compare only these. Repeat it for each.")
    ] = None,
    nodes: Nodes = None,
) -> None:
    """Compare the file's saved scenarios side by side."""
    network = bl.load(file)
    output.deliver(
        bl.compare_scenarios(
            engine.compile(network), scenario or None, nodes_named(network, nodes), progress=progress
        )
    )


@command("picture")
def picture(
    file: NetworkFile,
    findings: FindingOptions,
    engine: EngineOptions,
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="PICTURE", help="The .png, .svg or .pdf file to write."),
    ],
    bars: Annotated[
        bool | None,
        typer.Option("--bars/--no-bars", help="Show or hide the beliefs of every node.", show_default=False),
    ] = None,
    step: Annotated[int, typer.Option(min=0, help="The time step of a dynamic network.")] = 0,
) -> None:
    """Draw the network and its beliefs, as the canvas shows them."""
    require_qt()
    network = bl.load(file)
    given = findings.resolve(network)
    bl.save_picture(engine.compile(network), output, given, bars=bars, step=step, progress=progress)
    progress.clear()


@command("size")
def size(
    file: NetworkFile, as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False
) -> None:
    """Print what exact inference would take, without doing it."""
    from bayesloom.report.numbers import tree_size_text

    found = bl.tree_size(bl.load(file), progress)
    progress.clear()
    print(json.dumps(asdict(found)) if as_json else tree_size_text(found))
