"""The analyses that a dossier can take in by name, each named as its subcommand is."""

from collections.abc import Iterable

from bayesloom.analysis.arc_strength import arc_strength
from bayesloom.analysis.conflict import conflict
from bayesloom.analysis.credible_intervals import credible_intervals
from bayesloom.analysis.decisions import solve
from bayesloom.analysis.dossier import dossier
from bayesloom.analysis.explanation import explain
from bayesloom.analysis.information_gain import information_gain
from bayesloom.analysis.most_probable import most_probable
from bayesloom.analysis.posteriors import posteriors
from bayesloom.analysis.scenarios import compare_scenarios
from bayesloom.analysis.script import Call
from bayesloom.analysis.sensitivity import sensitivity
from bayesloom.analysis.soundness import check_model
from bayesloom.analysis.value_of_information import value_of_information
from bayesloom.errors import BayesloomError, UnknownName, listing
from bayesloom.model.findings import Findings


def dossier_call(
    parts: Iterable[str], findings: Findings, target: str | None, state: str | None = None
) -> Call:
    calls = {
        "check": Call(check_model),
        "scenarios": Call(compare_scenarios),
        "infer": Call(posteriors, findings=findings),
        "solve": Call(solve, findings=findings),
        "gain": Call(information_gain, findings=findings, target=target),
        "conflict": Call(conflict, findings=findings),
        "mpe": Call(most_probable, findings=findings),
        "next": Call(value_of_information, findings=findings, target=target),
        "explain": Call(explain, findings=findings, target=target, state=state),
        "sensitivity": Call(sensitivity, findings=findings, target=target, state=state),
        "intervals": Call(credible_intervals, findings=findings),
        "arcs": Call(arc_strength, findings=findings),
    }
    chosen = list(dict.fromkeys(parts))
    for part in chosen:
        if part not in calls:
            raise UnknownName(f"A dossier can include {listing(calls, 20)}, but not {part!r}.")
        if target is None and part in ("next", "explain", "sensitivity"):
            raise BayesloomError(f"The analysis {part!r} needs a target. Choose one, or leave it out.")
    return Call(dossier, analyses=[calls[part] for part in chosen])
