"""What the Data and Columns pages have settled, for the pages after them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from bayesloom.data.cases import Cases
from bayesloom.data.matching import DataMapping
from bayesloom.data.plans import ColumnPlan
from bayesloom.data.table import Data


@dataclass(frozen=True)
class Corrections:
    """What the user said about a file. All but `options` hold only while it has these `columns`."""

    options: Mapping[str, Any] = field(default_factory=dict)
    columns: tuple[str, ...] = ()
    weight: str | None = None
    mapping: DataMapping = field(default_factory=DataMapping)
    nodes: Mapping[str, str] = field(default_factory=dict)


@dataclass
class DataChoice:
    """`DataPage` sets `data`, and the `options` of `read_data` that the user chose. On Next, `MatchPage` sets
    `mapping`, each column's node in `nodes` and `cases`, and may set the weight column of `data`.
    `PlanPage` sets `plans`, `target` and `cases`, which stays one object until a choice changes.
    """

    data: Data | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    nodes: Mapping[str, str] = field(default_factory=dict)
    mapping: DataMapping = field(default_factory=DataMapping)
    plans: dict[str, ColumnPlan] = field(default_factory=dict)
    target: str | None = None
    cases: Cases | None = None

    @property
    def path(self) -> Path:
        assert self.data is not None
        return Path(self.data.reading.path)

    def corrections(self) -> Corrections:
        assert self.data is not None
        weight = next((name for name, plan in self.plans.items() if plan.kind == "weight"), self.data.weight)
        return Corrections(self.options, self.data.columns, weight, self.mapping, self.nodes)
