"""What an edit could not keep, in words for the person who made it."""

import numpy as np

from bayesloom.editing.averaging import averages_roughly
from bayesloom.errors import listing
from bayesloom.model.definitions.plain import Plain, Unfilled
from bayesloom.model.definitions.utility import Utility
from bayesloom.model.findings import Finding, Findings
from bayesloom.model.network import Network
from bayesloom.model.node import Node
from bayesloom.model.steps import at_step


def edit_notices(before: Network, after: Network) -> list[str]:
    """Definitions that became plain numbers, and counts and findings that went, on the nodes still there.

    Meant for edits of arcs, nodes and states, where these are side effects.
    """
    kept = [node for node in before if node.name in after]
    expanded = [
        node.name
        for node in kept
        if not isinstance(node.definition, Plain | Unfilled | Utility)
        and isinstance(after[node.name].definition, Plain | Utility)
        and node.role == after[node.name].role
    ]
    notices = (
        [f"Now plain numbers, which alone can hold the result: {listing(expanded)}."] if expanded else []
    )
    rough = [
        node.name
        for node in kept
        if not isinstance(after[node.name].definition, Plain | Unfilled)
        and len(after[node.name].parents) < len(node.parents)
        and averages_roughly(before, node, set(node.parents) - set(after[node.name].parents))
    ]
    if rough:
        notices.append(
            f"To stay compact, {listing(rough)} took the removed parent as independent of the others, "
            "so beliefs may have moved."
        )
    if recast := [node.name for node in kept if _loses_counts(node, after[node.name])]:
        notices.append(
            f"The learned counts of {listing(recast)} were recast to fit, so they are no longer those of "
            "the data. Learn again to count afresh."
        )
    sets = [("", before.findings, after.findings)]
    sets += [
        (f" from the scenario {name!r}", findings, after.scenarios[name])
        for name, findings in before.scenarios.items()
        if name in after.scenarios
    ]
    what = "states" if after.is_plain else "node"
    for where, old, new in sets:
        if lost := [
            name
            for name in old
            if before.owner(name) in after and name not in new and not _moved(before, name, new)
        ]:
            notices.append(
                f"Retracted{where}, as it no longer fits the {what}: the finding on {listing(lost)}."
            )
        if reworded := [
            name for name in old if name in new and _other_numbers(before, after, name, old, new)
        ]:
            now = listing(f"{name} = {new[name]}" for name in reworded)
            notices.append(f"With the new numbers, the finding{where.replace('from', 'in', 1)} reads {now}.")
    stripped = [
        scenario
        for scenario, findings in before.scenarios.items()
        if len(findings) > len(after.scenarios.get(scenario, findings))
        and any(before.owner(name) not in after for name in findings)
    ]
    if stripped:
        notices.append(
            f"The findings on what is gone were taken out of these scenarios: {listing(stripped)}."
        )
    if (dropped := len(before.expectations) - len(after.expectations)) > 0:
        what = "1 expectation" if dropped == 1 else f"{dropped} expectations"
        notices.append(f"Removed {what} about a node or state that is gone.")
    return notices


def _other_numbers(before: Network, after: Network, name: str, old: Findings, new: Findings) -> bool:
    """Whether a hard finding on a numeric node now stands for another number or interval."""
    was, now = _numbers(before[name], old[name]), _numbers(after[name], new[name])
    return bool(was and now) and was != now


def _numbers(node: Node, finding: Finding) -> tuple[float, ...]:
    if not isinstance(finding, str):
        return ()
    at = node.variable.index(finding)
    return node.values[at : at + 1 + (node.kind == "interval")]


def _moved(before: Network, name: str, findings: Findings) -> bool:
    """Whether a finding went to step 0, or came from it."""
    owner = before.owner(name)
    return name in (both := (owner, at_step(owner, 0))) and any(each in findings for each in both)


def _loses_counts(old: Node, new: Node) -> bool:
    """Reordering, renaming and new empty states leave the same counts, merely in other places."""
    if old.counts is None or old is new:
        return False
    was, now = (
        np.empty(0) if counts is None else np.sort(counts[counts > 0]) for counts in (old.counts, new.counts)
    )
    return not np.array_equal(was, now)
