"""The report on learned tables: prior, data and learned, side by side."""

from collections.abc import Iterable
from itertools import islice, product

from bayesloom.errors import listing
from bayesloom.learning.fit_result import Fit, Flag
from bayesloom.model.network import Network
from bayesloom.report.charts import Line, LineChart
from bayesloom.report.numbers import counted
from bayesloom.report.value import (
    Block,
    Cell,
    Column,
    Fact,
    Facts,
    Paragraph,
    Report,
    Role,
    Section,
    Table,
)

MOST_ENTRIES = 500_000
"""The report lists this many table entries, and says so if there are more."""

_FLAG_WORDS: dict[Flag, str] = {
    "": "",
    "frozen": "frozen",
    "no data": "no data: prior kept",
    "almost no data": "almost no data",
    "zeros": "came out 0",
    "smoothed": "smoothed",
}
_COLUMNS = (
    Column("Node"),
    Column("Given"),
    Column("State"),
    Column("Experience", "number", "How many cases the row's prior is worth."),
    Column("Count", "number", "The cases in this state. Where values are missing, the expected number."),
    Column("Prior", "probability"),
    Column("Data", "probability", "The count's share of its row: what the data alone would say."),
    Column("Learned", "probability", "(Experience × prior + count) ÷ (experience + the row's counts)."),
    Column("Note", shows_role=True),
)


def fit_report(fit: Fit) -> Report:
    summary: list[Block] = [Facts(summary_facts(fit))]
    summary += [Paragraph(text) for text in flag_sentences(fit)]
    if fit.method == "EM":
        lines = [Line("Kept", range(len(fit.trace)), fit.trace)]
        caption = "The log-likelihood, less the penalty for straying from the prior, after each iteration."
        summary.append(LineChart(caption=caption, x_label="Iteration", y_label="Bits", lines=lines))
    table, notices = side_by_side(fit, fit.counts), fit.notices
    if (entries := sum(counts.size for counts in fit.counts.values())) > len(table.rows):
        notices += (f"The report lists the first {len(table.rows):,} of {entries:,} entries; JSON has all.",)
    sections = [Section("Summary", tuple(summary)), Section("Prior, data and learned", (table,))]
    if reasons := fit.not_learned:
        rows = [(fit.network[name].label, reason) for name, reason in reasons.items()]
        sections.append(Section("Not learned", (Table((Column("Node"), Column("Reason")), rows),)))
    if fit.impossible:
        numbers = Table((Column("Row", "count"),), [(row,) for row in fit.impossible])
        sections.append(Section("Impossible cases", (numbers,)))
    return Report("Learned tables", fit.network.name, tuple(sections), table, notices)


def summary_facts(fit: Fit) -> tuple[Fact, ...]:
    facts = [Fact("Cases", fit.cases, "count")]
    if fit.weight != fit.cases:
        facts.append(Fact("Total weight", fit.weight, "number"))
    if fit.missing_cells:
        facts.append(Fact("Missing cells", fit.missing_cells, "count"))
    if fit.hidden:
        facts.append(Fact("Hidden nodes", listing(fit.hidden)))
    method = "Counting" if fit.method == "counting" else f"EM, {counted(fit.iterations, 'iteration')}"
    if len(fit.traces) > 1:
        method += f", best of {len(fit.traces)} starts"
    return (
        *facts,
        Fact("Tables learned", f"{len(fit.counts):,} of {len(fit.counts.keys() | fit.not_learned.keys()):,}"),
        Fact("Method", method),
        Fact("Log-likelihood", fit.log_likelihood, "bits", "log2 of the probability of all the cases."),
        Fact("Log-loss per case", 0.0 - fit.log_likelihood / fit.weight, "bits"),
    )


def flag_sentences(fit: Fit) -> list[str]:
    sentences = []
    if rows := fit.rows_without_data:
        count = sum(map(len, rows.values()))
        sentences.append(f"No data, so the prior is kept: {counted(count, 'row')} of {listing(rows, 4)}.")
    if zeros := fit.zeros:
        count = sum(int(entries.sum()) for entries in zeros.values())
        what = "probability" if count == 1 else "probabilities"
        sentences.append(
            f"{count:,} {what} came out 0, in {listing(zeros, 4)}. "
            "Unless smoothed, what the data happen to lack counts as impossible."
        )
    return sentences


def _row_names(network: Network, name: str, most: int) -> list[str]:
    """Each parent configuration of a node in words."""
    parents = [network[parent] for parent in network[name].parents]
    choices = [[f"{parent.label} = {state}" for state in parent.states] for parent in parents]
    return list(map(", ".join, islice(product(*choices), most)))


def side_by_side(fit: Fit, names: Iterable[str], most: int = MOST_ENTRIES) -> Table:
    """A line for each entry of these nodes' tables, up to `most`."""
    rows: list[tuple[Cell, ...]] = []
    roles: dict[int, Role] = {}
    for name in names:
        node, counts = fit.network[name], fit.counts[name]
        size = len(node.states)
        assert node.experience is not None
        given = _row_names(fit.network, name, (most - len(rows)) // size)
        arrays = (counts, node.prior, node.table, fit.zeros.get(name, counts < 0))
        lists = [entries.reshape(-1, size)[: len(given)].tolist() for entries in arrays]
        for words, experience, flag, *entries in zip(
            given, node.experience.ravel().tolist(), fit.flags(name), *lists, strict=False
        ):
            total = sum(entries[0])
            for state, count, prior, learned, zero in zip(node.states, *entries, strict=True):
                note = "" if flag == "zeros" and not zero else _FLAG_WORDS[flag]
                if note:
                    roles[len(rows)] = "bad" if zero else "quiet"
                share = count / total if total else ""
                rows.append((node.label, words, state, experience, count, prior, share, learned, note))
    return Table(_COLUMNS, rows, roles, grouped=True)
