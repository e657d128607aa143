"""The Evidence menu."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF

from bayesloom.editing.evidence import (
    absorb_virtual_node,
    is_virtual_node,
    recall_scenario,
    retract_findings,
    set_target,
    show_as_virtual_node,
)
from bayesloom.editing.placement import move_nodes, pin_monitors
from bayesloom.model.findings import Do, Likelihood
from bayesloom.model.network import Network
from bayesloom.report.numbers import counted
from bayesloom_app.commands.command import Command, needs_nodes, needs_one_node, needs_selected
from bayesloom_app.widgets.picker import Choice, Picker

if TYPE_CHECKING:
    from bayesloom_app.shell.window import MainWindow


def _pick_state(window: "MainWindow", intervene: bool) -> None:
    """The selected nodes' states come first."""
    network = window.network

    def enter(name: str, state: str) -> None:
        window.workspace.set_finding(name, Do(state) if intervene else state)
        window.monitors.show_finding(network.owner(name))

    names = dict.fromkeys((*window.selection.nodes, *network.names))
    choices = [
        Choice(f"{network[name].label} = {state}", partial(enter, name, state))
        for name in map(window.workspace.document.instance, names)
        if network[name].role != "utility"
        for state in network[name].states
    ]
    Picker(window, "Set a node from outside" if intervene else "Observe a state", choices)


def with_target(window: "MainWindow", then: Callable[[], object]) -> None:
    """Go on once there is a target, and ask for one if need be."""

    def aim(name: str) -> None:
        if window.workspace.edit("Set Target", lambda network: set_target(network, name)):
            then()

    network = window.network
    if network.target:
        then()
        return
    nodes = (network[name] for name in dict.fromkeys((*window.selection.nodes[::-1], *network.names)))
    choices = [Choice(node.label, partial(aim, node.name)) for node in nodes if node.role != "utility"]
    Picker(window, "Choose the target: the node that you want to know about", choices)


def _needs_belief(window: "MainWindow") -> str | None:
    name = window.selection.current
    utility = name is not None and window.network[name].role == "utility" and not _is_target(window)
    return needs_one_node(window) or ("A utility has no beliefs. Select another node." if utility else None)


def _needs_chance(window: "MainWindow") -> str | None:
    name = window.selection.current
    other = name is not None and window.network[name].role != "chance"
    return needs_one_node(window) or ("Only a chance node takes a soft finding." if other else None)


def _is_target(window: "MainWindow") -> bool:
    return window.network.target is not None and window.selection.current == window.network.target


def _toggle_target(window: "MainWindow") -> None:
    target = None if _is_target(window) else window.selection.current
    window.workspace.edit(
        "Set Target" if target else "Clear Target", lambda network: set_target(network, target)
    )


def _is_pinned(window: "MainWindow") -> bool:
    return bool(window.selection.nodes) and window.network.layout.pinned.issuperset(window.selection.nodes)


def _toggle_pin(window: "MainWindow") -> None:
    pinned = not _is_pinned(window)
    window.workspace.edit(
        "Pin" if pinned else "Unpin", lambda network: pin_monitors(network, window.selection.nodes, pinned)
    )


def _is_virtual(window: "MainWindow") -> bool:
    return len(window.selection.nodes) == 1 and is_virtual_node(window.network, window.selection.nodes[0])


def _needs_likelihood(window: "MainWindow") -> str | None:
    if window.network.horizon:
        return "A virtual node would recur at every time step. Unroll the network first."
    has_one = isinstance(window.network.findings.get(window.selection.current or ""), Likelihood)
    return None if has_one or _is_virtual(window) else "Select a node with a likelihood, or a virtual node."


def _toggle_virtual(window: "MainWindow") -> None:
    workspace, name = window.workspace, window.selection.nodes[-1]
    if _is_virtual(window):
        parent = window.network[name].parents[0]
        if workspace.edit("Absorb Virtual Node", lambda network: absorb_virtual_node(network, name)):
            workspace.reveal(parent)
        return
    box = (
        window.canvas.scene.box(window.canvas.scene.index[name])
        if name in window.canvas.scene.index
        else None
    )
    spot = box and window.canvas.drawing.free_spot(QPointF(box.center().x(), box.bottom() + 80))

    def show(network: Network) -> Network:
        network = show_as_virtual_node(network, name)
        return move_nodes(network, {network.names[-1]: (spot.x(), spot.y())}) if spot else network

    if workspace.edit("Show as Virtual Node", show):
        workspace.reveal(window.network.names[-1])


def _instances(window: "MainWindow") -> Iterator[str]:
    return (each for name in window.selection.nodes for each in window.network.instances(name))


def _save_scenario(window: "MainWindow") -> None:
    window.show_panel("scenarios")
    window.scenarios.save_new()


def _recall_scenario(window: "MainWindow") -> None:
    choices = [
        Choice(
            name,
            partial(window.workspace.edit, "Recall Scenario", partial(recall_scenario, scenario=name)),
            counted(len(findings), "finding"),
        )
        for name, findings in window.network.scenarios.items()
    ]
    Picker(window, "Recall a scenario", choices)


def needs_scenarios(window: "MainWindow") -> str | None:
    return (
        None
        if window.network.scenarios
        else "Enter findings and save them with Evidence > Save Scenario first."
    )


COMMANDS = (
    Command(
        "observe",
        "Observe…",
        "Evidence",
        partial(_pick_state, intervene=False),
        "Enter a hard finding by typing a node and its state.",
        "O",
        obstacle=needs_nodes,
        local=True,
    ),
    Command(
        "soft-finding",
        "Soft Finding…",
        "Evidence",
        lambda w: w.edit_soft_finding(w.selection.nodes[0]),
        "Enter a likelihood, a distribution, a value or a mean.",
        "S",
        "sliders",
        _needs_chance,
        local=True,
    ),
    Command(
        "intervene",
        "Intervene…",
        "Evidence",
        partial(_pick_state, intervene=True),
        "Set a node from outside, which says nothing about its causes.",
        obstacle=needs_nodes,
    ),
    Command(
        "virtual-node",
        "Show as Virtual Node",
        "Evidence",
        _toggle_virtual,
        "Draw a likelihood as the observed child that it stands for, or absorb that child again.",
        obstacle=_needs_likelihood,
        checked=_is_virtual,
    ),
    Command(
        "retract",
        "Retract",
        "Evidence",
        lambda w: w.workspace.edit("Retract", lambda network: retract_findings(network, w.selection.nodes)),
        "Remove the selected nodes' findings, at every time step.",
        "X",
        obstacle=lambda w: (
            None
            if any(map(w.network.findings.__contains__, _instances(w)))
            else "Select a node with a finding."
        ),
        starts_group=True,
        local=True,
    ),
    Command(
        "retract-all",
        "Retract All",
        "Evidence",
        lambda w: w.workspace.edit("Retract All", retract_findings),
        "Remove every finding.",
        "Ctrl+R",
        "retract",
        lambda w: None if w.network.findings else "There are no findings.",
    ),
    Command(
        "target",
        "Target",
        "Evidence",
        _toggle_target,
        "Make the selected node the one that reports are about.",
        "T",
        "target",
        _needs_belief,
        _is_target,
        starts_group=True,
        local=True,
    ),
    Command(
        "pin",
        "Pin Monitor",
        "Evidence",
        _toggle_pin,
        "Keep the selected nodes' monitors at the top, whatever the filter.",
        "P",
        obstacle=needs_selected(),
        checked=_is_pinned,
        local=True,
    ),
    Command(
        "save-scenario",
        "Save Scenario",
        "Evidence",
        _save_scenario,
        "Keep the present findings under a name.",
        "Ctrl+Alt+S",
        obstacle=needs_nodes,
        starts_group=True,
    ),
    Command(
        "recall-scenario",
        "Recall Scenario…",
        "Evidence",
        _recall_scenario,
        "Replace the findings with a saved scenario's.",
        obstacle=needs_scenarios,
    ),
)
