"""The information gain result in words and tables."""

from typing import TYPE_CHECKING

from bayesloom.analysis.context import evidence_facts, findings_block, sampling_notices
from bayesloom.analysis.inquiry import Hypothesis
from bayesloom.model.findings import describe_finding
from bayesloom.report.numbers import percent
from bayesloom.report.picture import network_picture
from bayesloom.report.value import Block, Cell, Column, Fact, Facts, Paragraph, Report, Role, Section, Table

if TYPE_CHECKING:
    from bayesloom.analysis.information_gain import InformationGain, Reference

_VERDICTS = {
    "consistent": Paragraph(
        "The findings are consistent: they occur together more often than they would by chance.", "good"
    ),
    "in conflict": Paragraph(
        "The findings are in conflict: they occur together less often than they would by chance.", "bad"
    ),
    "independent": Paragraph("The findings are independent: none makes the others more or less likely."),
}
_EFFECT_ROLES: dict[str, Role] = {"confirms": "good", "contradicts": "bad", "neutral": "quiet"}

_GAIN_COLUMNS = (
    Column("Node"),
    Column("State"),
    Column(
        "Local Information Gain",
        "bits",
        "How strongly the findings support the state, in bits: log2(posterior / prior). "
        "Each node's best state is marked.",
        shows_role=True,
    ),
    Column(
        "Hypothetical Information Gain",
        "bits",
        "What the information gain would become if the state were observed too.",
    ),
    Column("Prior", "probability", "The state's probability without the findings."),
    Column("Posterior", "probability", "The state's probability given the findings."),
    Column("Note"),
)
_EFFECT_COLUMNS = (
    Column("Node"),
    Column("Finding"),
    Column(
        "Alone",
        "bits",
        "How much the finding by itself raises or lowers the probability of the reference evidence, in bits. "
        "Its sign gives the verdict.",
    ),
    Column("Verdict", shows_role=True),
    Column("In context", "bits", "The same effect when all the other findings are already known."),
)


def gain_report(result: "InformationGain") -> Report:
    network, findings = result.posterior.network, result.posterior.findings
    straw = Fact(
        "Straw model log-loss",
        result.straw_log_loss,
        "bits",
        "The log-loss if the findings had nothing to do with each other.",
    )
    gain = Fact(
        "Information gain",
        result.information_gain,
        "bits",
        "Straw model log-loss minus log-loss. Above 0 the findings agree; below 0 they conflict.",
    )
    table = _gain_table(result)
    sections = [
        *_target_section(result),
        Section(
            "Analysis context",
            (findings_block(network, findings), Facts((*evidence_facts(result.log2_probability), straw))),
        ),
        Section("Information gain", (Facts((gain,)), _VERDICTS[result.verdict])),
        Section("Evidence analysis", (*_scope(result), table)),
    ]
    if result.reference:
        sections.append(_reference_section(result, result.reference))
    return Report(
        "Information Gain",
        network.name,
        tuple(sections),
        main=table,
        notices=sampling_notices(result.prior, result.posterior),
        picture=network_picture(network, findings, result.target),
    )


def _target_section(result: "InformationGain") -> list[Section]:
    """What a client asks first. A target with a finding gets the reference section instead."""
    if result.target is None or result.target in result.posterior.findings:
        return []
    node = result.posterior.network[result.target]
    before, after = result.prior[node.name], result.posterior[node.name]
    at = (
        Hypothesis.of(result.posterior.network, node.name).index
        if len(before) == 2
        else int((after - before).argmax())
    )
    subject = f"{node.label} = {node.states[at]}{f' {node.unit}' if node.unit else ''}"
    was, now = percent(before[at]), percent(after[at])
    cause = "With the interventions in place, the other findings" if result.prior.findings else "The findings"
    if was == now:
        text = f"{cause} leave {subject} at {now}."
    else:
        text = f"{cause} {'raise' if after[at] > before[at] else 'lower'} {subject} from {was} to {now}."
    columns = Column("State"), Column("Before", "percent"), Column("After", "percent")
    table = Table(columns, list(zip(node.states, before.tolist(), after.tolist(), strict=True)))
    return [Section(f"The target: {node.label}", (Paragraph(text), *[table] * (len(before) > 2)))]


def _scope(result: "InformationGain") -> tuple[Block, ...]:
    which = "selected node" if result.restricted else "node"
    if not result.rows:
        return (Paragraph(f"Every {which} has a finding, so there is no hypothesis to weigh."),)
    if result.restricted:
        return (Paragraph("Only the selected nodes are listed. All findings are in force.", "quiet"),)
    return ()


def _gain_table(result: "InformationGain") -> Table:
    labels = {node.name: node.label for node in result.posterior.network}
    rows: list[tuple[Cell, ...]] = [
        (
            labels[row.node],
            row.state,
            row.local_gain,
            row.hypothetical_gain,
            row.prior,
            row.posterior,
            "unaffected" if row.unaffected else "",
        )
        for row in result.rows
    ]
    roles: dict[int, Role] = {
        number: "best" if row.best else "quiet"
        for number, row in enumerate(result.rows)
        if row.best or row.unaffected
    }
    hypotheses = [(row.node, row.state) for row in result.rows]
    return Table(_GAIN_COLUMNS, rows, roles, hypotheses, grouped=True, marks_best=True)


def _reference_section(result: "InformationGain", reference: "Reference") -> Section:
    network, findings = result.posterior.network, result.posterior.findings

    def said(name: str) -> tuple[str, str]:
        return network[name].label, describe_finding(network[name].variable, findings[name])

    label, finding = said(reference.node)
    rows = [
        (*said(effect.node), effect.alone, effect.verdict, effect.in_context) for effect in reference.findings
    ]
    roles = {number: _EFFECT_ROLES[effect.verdict] for number, effect in enumerate(reference.findings)}
    body = Table(_EFFECT_COLUMNS, rows, roles) if rows else Paragraph("There is no other finding to weigh.")
    return Section(
        f"Evidence analysis with respect to {label}",
        (Paragraph(f"The reference evidence is {label}: {finding}."), body),
    )
