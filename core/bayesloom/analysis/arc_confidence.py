"""How firmly do the data support each arc? The structure is learned again on bootstrap samples."""

from collections import Counter
from collections.abc import Mapping
from concurrent.futures import Executor
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any, Unpack

import numpy as np

from bayesloom.arguments import check_whole
from bayesloom.data.cases import Cases
from bayesloom.data.counting import counts_repeats
from bayesloom.data.encoding import Plans, encode
from bayesloom.data.matching import GivenMapping, cases_for
from bayesloom.data.reading import DataSource
from bayesloom.learning.repeats import run_each
from bayesloom.learning.structure.learner import learn_to_the_end
from bayesloom.learning.structure.settings import Options, Settings
from bayesloom.model.network import Arc, Network
from bayesloom.model.roles import require_plain
from bayesloom.progress import Progress, quiet
from bayesloom.report.picture import network_picture
from bayesloom.report.result import Result
from bayesloom.report.value import Column, Fact, Facts, Paragraph, Report, Role, Section, Table

_LISTED_FROM = 0.1


@dataclass(frozen=True, eq=False, repr=False)
class ArcConfidence(Result):
    """`votes` counts the samples with each arc. One whose direction is undecided gives half to each way."""

    network: Network
    settings: Settings
    samples: int
    votes: Mapping[Arc, float]
    observed: frozenset[str]
    notices: tuple[str, ...]

    def linked(self, first: str, second: str) -> float:
        """The share of samples that link the two, in either direction."""
        return (self.votes.get((first, second), 0) + self.votes.get((second, first), 0)) / self.samples

    def direction(self, parent: str, child: str) -> float | None:
        """Among the samples that link the two, the share that point this way."""
        linked = self.linked(parent, child)
        return self.votes.get((parent, child), 0) / self.samples / linked if linked else None

    @property
    def confidence(self) -> dict[Arc, float]:
        """`linked`, for each of the network's arcs whose ends the data have."""
        return {arc: self.linked(*arc) for arc in self.network.arcs if self.observed.issuperset(arc)}

    def _rows(self) -> list[tuple[str, str, float, float | None, bool]]:
        present = self.confidence
        others = [
            arc
            for arc, votes in sorted(self.votes.items())
            if arc not in present
            and arc[::-1] not in present
            and (votes, arc[::-1]) > (self.votes.get(arc[::-1], 0), arc)
        ]
        rows = [
            (*arc, self.linked(*arc), self.direction(*arc), arc in present) for arc in (*present, *others)
        ]
        return sorted(rows, key=lambda row: -row[2])

    def report(self) -> Report:
        columns = (
            Column("From"),
            Column("To"),
            Column("Confidence", "percent", "The share of samples that link the two.", shows_role=True),
            Column("This way", "percent", "The share of those with this direction. Undecided counts half."),
            Column("In the network"),
        )
        shown = [row for row in self._rows() if row[4] or row[2] >= _LISTED_FROM]
        roles: dict[int, Role] = {
            number: "bad" for number, row in enumerate(shown) if row[4] != (row[2] >= 0.5)
        }
        labels = {node.name: node.label for node in self.network}
        rows = [
            (labels.get(parent, parent), labels.get(child, child), linked, way, "yes" if present else "no")
            for parent, child, linked, way, present in shown
        ]
        table = Table(columns, rows, roles)
        facts = (Fact("Method", self.settings.summary), Fact("Bootstrap samples", self.samples, "count"))
        key = Paragraph(
            f"Links that the network lacks are listed from {_LISTED_FROM:.0%}. "
            "A confidence is marked where most samples disagree with the network.",
            "quiet",
        )
        section = Section("Arcs", (Facts(facts), table, key))
        picture = network_picture(self.network, target=self.network.target)
        return Report("Arc confidence", self.network.name, (section,), table, self.notices, picture)

    def to_dict(self) -> dict[str, Any]:
        keys = ("parent", "child", "confidence", "direction", "in_network")
        return {
            "settings": asdict(self.settings),
            "samples": self.samples,
            "arcs": [dict(zip(keys, row, strict=True)) for row in self._rows()],
            "notices": list(self.notices),
        }


def arc_confidence(
    data: DataSource | Cases,
    network: Network | None = None,
    *,
    samples: int = 100,
    target: str | None = None,
    plans: Plans | None = None,
    mapping: GivenMapping = None,
    progress: Progress = quiet,
    executor: Executor | None = None,
    **options: Unpack[Options],
) -> ArcConfidence:
    """Bootstrap confidence in a network's arcs, or else in those learned from all the data.

    The options are those of `learn`. States and intervals stay the same in every sample.
    """
    check_whole("The number of samples", samples, 1)
    if network is None:
        settings = Settings(target=target, **options)
        cases = encode(data, plans, target, progress=progress)
        network = learn_to_the_end(cases, settings, progress).network
    else:
        require_plain(network, "Arc confidence")
        cases = cases_for(network, data, mapping, progress=progress)
        settings = Settings(
            target=target or (network.target if network.target in cases.names else None), **options
        )
    found = run_each(partial(_sampled, cases, settings), range(samples), "Sample", progress, executor)
    votes = {arc: count / 2 for arc, count in Counter(arc for arcs in found for arc in arcs).items()}
    return ArcConfidence(network, settings, samples, votes, frozenset(cases.names), cases.notices)


def _sampled(cases: Cases, settings: Settings, number: int, progress: Progress) -> list[Arc]:
    """Two votes for each arc: both for its direction, or one for each."""
    random = np.random.default_rng([settings.seed, number])
    if cases.weights is not None and counts_repeats(cases):
        total = cases.weights.sum()
        sample = replace(
            cases, weights=random.multinomial(int(total), cases.weights / total).astype(np.float64)
        )
    else:
        usable = np.arange(len(cases)) if cases.weights is None else np.flatnonzero(cases.weights)
        sample = cases.take(np.sort(random.choice(usable, len(usable))))
    learned = learn_to_the_end(sample, replace(settings, seed=int(random.integers(2**31))), progress)
    arcs = learned.network.arcs
    return arcs + [(arc[1], arc[0]) if arc in learned.undecided else arc for arc in arcs]
