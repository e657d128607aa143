"""Subcommands that learn tables and work on cases in bulk."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import bayesloom as bl
from bayesloom.errors import BayesloomError
from bayesloom_app.cli.data_options import DataFile, DataOptions
from bayesloom_app.cli.findings import FindingOptions, nodes_named
from bayesloom_app.cli.options import NETWORK_OUT, NetworkOut, Seed, SideReport
from bayesloom_app.cli.plumbing import NetworkFile, Output, command, progress

if TYPE_CHECKING:
    import polars

    from bayesloom.model.network import Network
    from bayesloom.report.result import Result

_DATA_OUT = typer.Option("--output", "-o", metavar="OUT", help="The .csv, .tsv, .xlsx or .parquet to write.")


@dataclass
class LearningOptions:
    experience: Annotated[
        float | None,
        typer.Option(
            "--experience",
            metavar="N",
            min=0,
            help="How many cases the table is worth, for each node without experience. 0: data alone decide.",
        ),
    ] = None
    restarts: Annotated[
        int | None, typer.Option("--restarts", metavar="N", min=0, help="Random starts besides the prior.")
    ] = None
    max_iterations: Annotated[
        int | None, typer.Option("--max-iterations", metavar="N", min=1, help="The most steps of EM.")
    ] = None
    tolerance: Annotated[
        float | None, typer.Option("--tolerance", metavar="X", help="Stop EM at this relative change.")
    ] = None
    seed: Seed = 0

    @property
    def given(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value is not None}


OnlyNodes = Annotated[str | None, typer.Option("--nodes", metavar="A,B", help="Only these nodes.")]


@command("fit")
def fit(
    file: NetworkFile,
    data: DataFile,
    learning: LearningOptions,
    reading: DataOptions,
    output: SideReport,
    out: NetworkOut = None,
    smooth: Annotated[
        float | None,
        typer.Option("--smooth", metavar="N", help="Add N to each count of a row in which one came out 0."),
    ] = None,
    accept: Annotated[bool, typer.Option("--accept", help="Write the learned tables as the prior.")] = False,
) -> None:
    """Learn the tables from cases, on top of their priors."""
    from bayesloom.editing.experience import accept_as_prior
    from bayesloom.learning import fitting

    if accept and not out:
        raise typer.BadParameter("--accept needs -o OUT, the network file to write.")
    network = bl.load(file)
    result = fitting.fit(network, reading.cases(network, data), progress=progress, **learning.given)
    if smooth is not None:
        result = result.smoothed(smooth)
    if out:
        bl.save(accept_as_prior(result.network) if accept else result.network, out)
    _deliver(result, output, in_brief=out is not None)


@command("robustness")
def robustness(
    file: NetworkFile, data: DataFile, learning: LearningOptions, reading: DataOptions, output: Output
) -> None:
    """Rerun EM from random starts, and show which tables depend on the start."""
    from bayesloom.learning.robustness import robustness

    network = bl.load(file)
    output.deliver(robustness(network, reading.cases(network, data), progress=progress, **learning.given))


@command("forget")
def forget(file: NetworkFile, out: Annotated[Path, NETWORK_OUT], nodes: OnlyNodes = None) -> None:
    """Drop the learned counts, so that the priors are in use again."""
    _recount(bl.forget_counts, "forget", file, out, nodes)


@command("accept")
def accept(file: NetworkFile, out: Annotated[Path, NETWORK_OUT], nodes: OnlyNodes = None) -> None:
    """Accept the learned tables as the prior, ready for the next batch of cases."""
    _recount(bl.accept_as_prior, "accept", file, out, nodes)


def _recount(change: "Callable[..., Network]", verb: str, file: Path, out: Path, nodes: str | None) -> None:
    network = bl.load(file)
    changed = change(network, nodes_named(network, nodes))
    if changed is network:
        raise BayesloomError(f"There are no learned counts to {verb}. Only a .bloom file keeps them apart.")
    bl.save(changed, out)


@command("adapt")
def adapt(
    file: NetworkFile,
    findings: FindingOptions,
    out: Annotated[Path, NETWORK_OUT],
    fading: Annotated[
        float, typer.Option("--fading", metavar="Q", help="The share of earlier experience that is kept.")
    ] = 1.0,
) -> None:
    """Learn from the findings as one more case."""
    from bayesloom.learning.adaptation import adapt

    network = bl.load(file)
    bl.save(adapt(network, findings.resolve(network), fading=fading, progress=progress), out)
    progress.clear()


@command("simulate")
def simulate(
    file: NetworkFile,
    findings: FindingOptions,
    out: Annotated[Path, _DATA_OUT],
    count: Annotated[int, typer.Option("--cases", "-n", metavar="N", min=1, help="How many cases.")] = 1000,
    missing: Annotated[
        float, typer.Option("--missing", metavar="SHARE", help="The share of cells to leave blank, as 0.2.")
    ] = 0.0,
    seed: Seed = 0,
) -> None:
    """Draw cases from the network, given any findings."""
    from bayesloom.learning.simulation import simulate

    _check_data_file(out)
    network = bl.load(file)
    frame = simulate(network, count, findings.resolve(network), missing=missing, seed=seed, progress=progress)
    _write(frame, out)


@command("score")
def score(
    file: NetworkFile,
    data: DataFile,
    reading: DataOptions,
    output: Output,
    nodes: Annotated[
        str | None, typer.Option("--nodes", metavar="A,B", help="Predict these, in place of the target.")
    ] = None,
    write: Annotated[
        Path | None,
        typer.Option("--write", metavar="OUT", help="Write the data with the scores as further columns."),
    ] = None,
) -> None:
    """Give each case its log-loss and information gain, and predict chosen nodes."""
    from bayesloom.analysis.case_scores import score

    _check_data_file(write)
    network, table = bl.load(file), reading.read(data)
    mapping = reading.mapping(network, table)
    result = score(network, table, nodes_named(network, nodes), mapping=mapping, progress=progress)
    if write:
        _write(result.beside_data(), write)
    _deliver(result, output, in_brief=write is not None)


@command("impute")
def impute(
    file: NetworkFile,
    data: DataFile,
    reading: DataOptions,
    output: SideReport,
    out: Annotated[Path | None, _DATA_OUT] = None,
    sample: Annotated[
        bool, typer.Option("--sample", help="Draw from the posterior, in place of the most likely state.")
    ] = False,
    seed: Seed = 0,
) -> None:
    """Fill in missing cells from the rest of each case."""
    from bayesloom.analysis.imputation import Method, impute

    _check_data_file(out)
    network, table = bl.load(file), reading.read(data)
    method: Method = "sample" if sample else "likeliest"
    mapping = reading.mapping(network, table)
    result = impute(network, table, method=method, seed=seed, mapping=mapping, progress=progress)
    if out:
        _write(result.to_frame(), out)
    _deliver(result, output, in_brief=out is not None)


def _check_data_file(path: Path | None) -> None:
    from bayesloom.data.writing import data_suffix

    if path:
        data_suffix(path)


def _write(frame: "polars.DataFrame", path: Path) -> None:
    from bayesloom.data.writing import write_data

    write_data(frame, path, progress)
    progress.clear()


def _deliver(result: "Result", output: Output, in_brief: bool) -> None:
    """In brief, the long table is left out, since a file has just taken it."""
    from bayesloom.report.text import render_text

    if not in_brief or output.as_json or output.output:
        output.deliver(result)
        return
    report = result.report()
    sections = (part for part in report.sections if not any(block is report.main for block in part.blocks))
    progress.clear()
    print(render_text(replace(report, sections=tuple(sections))), end="")
