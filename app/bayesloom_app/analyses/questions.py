"""Each report of the Analysis menu as a call of one core function, and the options above it."""

from collections.abc import Callable
from pathlib import Path

from bayesloom.analysis.arc_strength import arc_strength
from bayesloom.analysis.conflict import conflict
from bayesloom.analysis.credible_intervals import credible_intervals
from bayesloom.analysis.difference import compare_networks
from bayesloom.analysis.dossier_parts import dossier_call
from bayesloom.analysis.explanation import explain
from bayesloom.analysis.information_gain import information_gain
from bayesloom.analysis.inquiry import Hypothesis
from bayesloom.analysis.intervention import intervention_effects
from bayesloom.analysis.joint import joint_table
from bayesloom.analysis.most_probable import most_probable
from bayesloom.analysis.posteriors import posteriors
from bayesloom.analysis.relevance import d_separation
from bayesloom.analysis.scenarios import compare_scenarios
from bayesloom.analysis.script import Call
from bayesloom.analysis.sensitivity import sensitivity
from bayesloom.analysis.soundness import check_model
from bayesloom.analysis.value_of_information import value_of_information
from bayesloom.errors import BayesloomError
from bayesloom.model.network import Network
from bayesloom.report.result import Result
from bayesloom_app.analyses.follower import asked_target
from bayesloom_app.reports.options import Choice, Choices, Number, Several
from bayesloom_app.reports.window import Analysis, Question, WithOptions
from bayesloom_app.widgets.choosers import instance_choices


def _states(network: Network, selected: tuple[str, ...]) -> Choices:
    if network.target is None:
        return []
    usual = Hypothesis.of(network, network.target)
    return [(state, state) for state in dict.fromkeys([usual.state, *usual.node.states])]


def _drivers(network: Network, selected: tuple[str, ...]) -> Choices:
    """The selection comes first, and then the target's parents."""
    parents = network[network.target].parents if network.target else ()
    nodes = dict.fromkeys(name for name in (*selected[::-1], *parents, *network.names) if name in network)
    target = network.target and asked_target(network)
    return [(label, name) for label, name in instance_choices(network, nodes) if name != target]


def _fixed(*choices: tuple[str, object]) -> Callable[[Network, tuple[str, ...]], Choices]:
    return lambda network, selected: choices


def _on_target(function: Callable[..., Result]) -> Analysis:
    """The options are passed on under their own names."""
    return lambda ask: Call(
        function, findings=ask.network.findings, target=asked_target(ask.network), **ask.options
    )


def _on_nodes(function: Callable[..., Result]) -> Analysis:
    return lambda ask: Call(function, findings=ask.network.findings, nodes=ask.nodes, **ask.options)


def _on_selection(function: Callable[..., Result]) -> Analysis:
    return lambda ask: Call(function, findings=ask.network.findings, nodes=ask.chosen, **ask.options)


def _on_target_and_nodes(function: Callable[..., Result]) -> Analysis:
    def call(ask: Question) -> Call:
        # The target is often still selected from being chosen, which is no wish to narrow the report.
        nodes = None if ask.nodes == (ask.network.target,) else ask.nodes
        return Call(
            function,
            findings=ask.network.findings,
            target=asked_target(ask.network),
            nodes=nodes,
            **ask.options,
        )

    return call


def _joint_table(ask: Question) -> Call:
    """Nodes that change over time are tabulated at the step that is shown."""
    nodes = [names[min(ask.step, len(names) - 1)] for names in map(ask.network.instances, ask.chosen)]
    return Call(joint_table, findings=ask.network.findings, nodes=nodes)


def _intervention(ask: Question) -> Result | Call:
    if ask.options["driver"] is None:
        raise BayesloomError("There is no node besides the target to intervene on.")
    return _on_target(intervention_effects)(ask)


def _dossier(ask: Question) -> Call:
    network = ask.network
    # With no findings, the list of nodes already gives the beliefs.
    parts = [part for part in ask.options["parts"] if part != "infer" or network.findings]
    return dossier_call(parts, network.findings, network.target and asked_target(network))


def scenario_comparison(scenarios: list[str] | None) -> Analysis:
    return lambda ask: Call(compare_scenarios, scenarios=scenarios, nodes=ask.nodes)


def differences_from(path: Path) -> Analysis:
    return lambda ask: Call(compare_networks, before=path)


_STATE = Choice("state", "Target's state", _states)
_COUNT = Choice("count", "Explanations", _fixed(*((str(count), count) for count in (5, 1, 10, 25, 100))))
_SPREAD = Choice("spread", "Move entries by", _fixed(*((f"{n}%", n / 100) for n in (10, 5, 20, 50))))
_LEVEL = Choice("level", "Level", _fixed(*((f"{n}%", n / 100) for n in (95, 50, 80, 90, 99))))
_COSTS = Choice(
    "costs", "Rank by", lambda network, _: [("Bits per cost", None)] * bool(network.costs) + [("Bits", {})]
)
_PARTS = {
    "check": "Model Check",
    "scenarios": "Scenario Comparison",
    "infer": "Beliefs under the Findings",
    "solve": "Best Policies",
    "gain": "Information Gain",
    "conflict": "Conflict",
    "explain": "Effects of the Findings",
    "mpe": "Most Probable Explanation",
    "next": "Value of Information",
    "sensitivity": "Sensitivity",
    "intervals": "Credible Intervals",
    "arcs": "Arc Strength",
}

QUESTIONS: dict[str, Analysis] = {
    "information-gain": lambda ask: Call(
        information_gain,
        findings=ask.network.findings,
        target=ask.network.target and asked_target(ask.network),
        nodes=ask.nodes,
    ),
    "conflict": lambda ask: Call(conflict, findings=ask.network.findings),
    "explanation": WithOptions(
        lambda ask: Call(most_probable, findings=ask.network.findings, **ask.options), _COUNT
    ),
    "map": WithOptions(_on_selection(most_probable), _COUNT),
    "value-of-information": WithOptions(_on_target_and_nodes(value_of_information), _COSTS),
    "effects": WithOptions(_on_target(explain), _STATE),
    "sensitivity": WithOptions(
        _on_target_and_nodes(sensitivity), _STATE, _SPREAD, Number("wanted", "Wanted belief")
    ),
    "intervention": WithOptions(_intervention, Choice("driver", "Driver", _drivers), _STATE),
    "arc-strength": _on_nodes(arc_strength),
    "d-separation": _on_selection(d_separation),
    "model-check": lambda ask: Call(check_model),
    "beliefs": _on_nodes(posteriors),
    "credible-intervals": WithOptions(_on_nodes(credible_intervals), _LEVEL),
    "joint-table": _joint_table,
    "dossier": WithOptions(_dossier, Several("parts", "Analyses to include", _PARTS, ("check", "infer"))),
}
