"""Commands for influence diagrams and dynamic networks, but for drawing them."""

from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, get_args

from bayesloom.drawing.arrange import placed
from bayesloom.editing.decisions import set_role
from bayesloom.editing.time import set_static
from bayesloom.model.definitions.base import Role
from bayesloom.model.network import Network
from bayesloom.model.unrolling import unroll
from bayesloom.report.numbers import counted
from bayesloom_app.commands.command import Command, needs_nodes, needs_one_node

if TYPE_CHECKING:
    from bayesloom.analysis.script import Call
    from bayesloom_app.reports.window import Question
    from bayesloom_app.shell.window import MainWindow


def _needs_utility(window: "MainWindow") -> str | None:
    if not window.network.is_plain and any(node.role == "utility" for node in window.network):
        return None
    return needs_nodes(window) or "Say what the outcomes are worth first, with Network > Add Utility."


def _needs_time(window: "MainWindow") -> str | None:
    return needs_nodes(window) or (
        None
        if window.network.horizon
        else "Add a temporal arc first, or give the network time steps in its Properties."
    )


def _role(role: Role) -> Command:
    def run(window: "MainWindow") -> None:
        [name] = window.selection.nodes
        window.finish_typing()
        window.workspace.restructure("Change Role", lambda net, progress: set_role(net, name, role, progress))

    return Command(
        f"role-{role}",
        role.title(),
        "Network/Role",
        run,
        f"Make the selected node a {role} node. It keeps its parents, but not its numbers.",
        obstacle=needs_one_node,
        checked=lambda w: w.selection.current is not None and w.network[w.selection.current].role == role,
        starts_group=role == "chance",
    )


def _is_static(window: "MainWindow") -> bool:
    return window.selection.current is not None and window.network[window.selection.current].static


def _toggle_static(window: "MainWindow") -> None:
    [name], static = window.selection.nodes, not _is_static(window)
    window.workspace.restructure("Static", lambda network, _: set_static(network, name, static))


def _move_in_time(steps: int, window: "MainWindow") -> None:
    document = window.workspace.document
    document.go_to_time_step(document.time_step + steps)


def _unroll(window: "MainWindow") -> None:
    workspace = window.workspace

    def tell(before: Network) -> None:
        window.canvas.show_everything()
        text = f"Unrolled into a plain network of {counted(len(window.network), 'node')}."
        workspace.tell_with_undo(text)

    window.finish_typing()
    workspace.edit_in_background("Unroll", lambda network, progress: placed(unroll(network, progress)), tell)


def _learn_from_sequences(window: "MainWindow") -> None:
    from bayesloom_app.timeline.learning import sequence_wizard  # reading data takes heavy libraries
    from bayesloom_app.wizards.known_data import known_data

    window.finish_typing()
    sequence_wizard(window, window.workspace, known_data(window.workspace.document)).show_beside(window.guide)


def _report(title: str, analysis: str, roles: tuple[Role, ...], window: "MainWindow") -> None:
    """`analysis` names a module and its function, which are slow to import.

    Selected nodes narrow the report, if they have one of the `roles`.
    """

    def call(ask: "Question") -> "Call":
        from bayesloom.analysis.script import Call

        module, _, name = analysis.partition(":")
        function = getattr(import_module(f"bayesloom.analysis.{module}"), name)
        if nodes := tuple(each for each in ask.nodes or () if ask.network[each].role in roles):
            return Call(function, findings=ask.network.findings, nodes=nodes)
        return Call(function, findings=ask.network.findings)

    window.show_report(title, call, restrictable=bool(roles))


COMMANDS = (
    *map(_role, get_args(Role)),
    Command(
        "static",
        "Static",
        "Network/Time",
        _toggle_static,
        "Give the selected node one value for all time steps.",
        obstacle=lambda w: _needs_time(w) or needs_one_node(w),
        checked=_is_static,
    ),
    *(
        Command(
            f"{which.lower()}-step",
            f"{which} Step",
            "Network/Time",
            partial(_move_in_time, steps),
            f"Show the {which.lower()} time step on the monitors and the canvas.",
            keys,
            obstacle=_needs_time,
        )
        for which, steps, keys in (("Previous", -1, "Alt+Left"), ("Next", 1, "Alt+Right"))
    ),
    Command(
        "unroll",
        "Unroll",
        "Network/Time",
        _unroll,
        "Turn the network into a plain one, with a copy of each node for each step.",
        obstacle=_needs_time,
    ),
    Command(
        "learn-sequences",
        "Learn from Sequences…",
        "Data",
        _learn_from_sequences,
        "Learn a dynamic network's tables from a file with a row for each time step.",
        obstacle=_needs_time,
        starts_group=True,
        explains=True,
        imports="bayesloom_app.cases.wizards",
    ),
    Command(
        "solve",
        "Best Policies",
        "Analysis",
        partial(_report, "Best Policies", "decisions:solve", ()),
        "Solve the diagram: what should be decided, and how is the utility then distributed?",
        obstacle=_needs_utility,
        starts_group=True,
        explains=True,
    ),
    Command(
        "perfect-information",
        "Value of Perfect Information",
        "Analysis",
        partial(
            _report, "Value of Perfect Information", "perfect_information:perfect_information", ("chance",)
        ),
        "What would it be worth to know a chance node before deciding?",
        obstacle=_needs_utility,
        explains=True,
    ),
    Command(
        "timeline-report",
        "Beliefs over Time",
        "Analysis",
        partial(_report, "Beliefs over Time", "timeline:timeline", ("chance", "decision")),
        "Chart and list the smoothed beliefs and the forecast at every time step.",
        obstacle=_needs_time,
        explains=True,
    ),
)
