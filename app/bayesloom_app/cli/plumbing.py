"""What subcommands share: groups of options, the file argument, output and progress."""

import inspect
import os
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, is_dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bayesloom.errors import BayesloomError

if TYPE_CHECKING:
    from bayesloom.report.result import Result

application = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

NetworkFile = Annotated[Path, typer.Argument(metavar="FILE", help="The network.", show_default=False)]
Nodes = Annotated[str | None, typer.Option("--nodes", metavar="A,B", help="List only these nodes.")]

REPORT_HELP = "Write a .html, .pdf, .xlsx or .csv report."

_DESTINATIONS = {"out", "output", "destination", "write"}


def command(name: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Register a subcommand. A parameter whose type is a dataclass stands for that group of options."""

    def register(function: Callable[..., None]) -> Callable[..., None]:
        own = inspect.signature(function).parameters
        groups: dict[str, Any] = {
            key: each.annotation for key, each in own.items() if is_dataclass(each.annotation)
        }
        members = {key: inspect.signature(group).parameters for key, group in groups.items()}

        @wraps(function)
        def run(**values: Any) -> None:
            _check_destinations({key: value for key, value in values.items() if isinstance(value, Path)})
            built = {
                key: groups[key](**{field: values.pop(field) for field in members[key]}) for key in groups
            }
            function(**values, **built)

        flat = [member for key, each in own.items() for member in members.get(key, {key: each}).values()]
        run.__signature__ = inspect.Signature([each.replace(kind=each.KEYWORD_ONLY) for each in flat])  # type: ignore[attr-defined]
        run.__annotations__ = {each.name: each.annotation for each in flat}
        application.command(name)(run)
        return function

    return register


def _check_destinations(paths: dict[str, Path]) -> None:
    """Only a .bloom file, which holds everything, may be written over the file that it came from."""
    for key in _DESTINATIONS & paths.keys():
        path = paths[key]
        others = [other for name, other in paths.items() if name != key]
        if path.suffix.lower() != ".bloom" and any(_same_file(path, other) for other in others):
            raise BayesloomError(
                f"{path} is named twice, so writing it would lose what it holds. Choose another output."
            )


def _same_file(first: Path, second: Path) -> bool:
    try:
        return first.samefile(second)
    except OSError:
        return os.path.realpath(first) == os.path.realpath(second)


def require_qt() -> None:
    """For output that Qt paints, with no window."""
    from bayesloom_app.system_libraries import advice, missing_libraries

    if missing := missing_libraries(for_x11=False):
        raise BayesloomError(advice(missing))


@dataclass
class Output:
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON in place of a table.")] = False
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="REPORT", help=REPORT_HELP),
    ] = None

    def __post_init__(self) -> None:
        """Refuse a report that cannot be written before doing the work for it."""
        if self.output is None:
            return
        from bayesloom.report.export import report_suffix

        if report_suffix(self.output) == ".pdf":
            require_qt()

    def deliver(self, result: "Result") -> None:
        if self.output:
            result.save(self.output, progress)
        progress.clear()
        if self.as_json:
            print(result.to_json())
        elif not self.output:
            print(result, end="")


class TerminalProgress:
    """One line on a terminal, for work that lasts. Ctrl+C cancels."""

    def __init__(self) -> None:
        self._due = time.monotonic() + 1
        self._shown = False

    def __call__(self, stage: str, done: float | None) -> None:
        if time.monotonic() >= self._due and sys.stderr.isatty():
            self._due, self._shown = time.monotonic() + 0.1, True
            print(
                f"\r{stage}… {'' if done is None else f'{done:.0%}'}"[:78].ljust(78), end="", file=sys.stderr
            )

    def clear(self) -> None:
        if self._shown:
            print("\r" + " " * 78 + "\r", end="", file=sys.stderr)
        self._shown = False


progress = TerminalProgress()


def say(message: str) -> None:
    """On standard error, so that what is printed stays the result alone."""
    from bayesloom.report.text import printable

    progress.clear()
    print("\n".join(map(printable, message.split("\n"))), file=sys.stderr)
