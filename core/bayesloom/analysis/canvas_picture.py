"""The network with its beliefs, as the window's canvas shows it, in a picture file."""

from bayesloom.analysis.context import Model, compiled
from bayesloom.arguments import check_whole
from bayesloom.disk import StrPath, write_atomically
from bayesloom.drawing.arrange import placed, spread
from bayesloom.editing.placement import show_bars
from bayesloom.errors import BayesloomError
from bayesloom.model.findings import GivenFindings
from bayesloom.progress import Progress, quiet
from bayesloom.report.lent import lent_renderer, picture_suffix


def save_picture(
    network: Model,
    path: StrPath,
    findings: GivenFindings | None = None,
    *,
    bars: bool | None = None,
    step: int = 0,
    progress: Progress = quiet,
) -> None:
    """Write a .png, .svg or .pdf. `bars` shows or hides every node's beliefs; `step` is a time step."""
    suffix = picture_suffix(path)
    check_whole("The time step", step, 0)
    engine = compiled(network, progress)
    drawn = placed(engine.network.replace(findings=engine.network.checked(findings or {})))
    if step >= (steps := drawn.horizon or 1):
        reach = f"its last is {steps - 1:,}" if drawn.horizon else "it has no time steps"
        raise BayesloomError(f"The network has no step {step:,}: {reach}.")
    drawn = spread(drawn if bars is None else show_bars(drawn, drawn.names, bars))
    beliefs = engine.query(drawn.findings, progress)
    progress("Painting", None)
    write_atomically(path, lent_renderer("picture")(drawn, beliefs, step, suffix))
