"""The result of validation, and its report."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from bayesloom.analysis.validation_measures import Predictions
from bayesloom.model.network import Network
from bayesloom.model.variable import Variable
from bayesloom.report.charts import Line, LineChart
from bayesloom.report.numbers import bits_text, counted, percent
from bayesloom.report.picture import network_picture
from bayesloom.report.result import Result
from bayesloom.report.value import Cell, Column, Fact, Facts, Paragraph, Report, Role, Section, Table

MODELS = {"network": "Network", "naive_bayes": "Naive Bayes", "majority_class": "Majority class"}
_RIVALS = {"naive_bayes": "naive Bayes", "majority_class": "the majority class"}
_MEASURES = ("accuracy", "log_loss", "brier", "auc")
_COLUMNS = (
    Column("Accuracy", "percent", "The share of cases whose most likely state is the true one."),
    Column("Log-loss", "bits", "The mean surprise at the true state, in bits. Lower is better."),
    Column(
        "Brier score", "number", "The squared error, summed over the states: 0 is perfect and 2 the worst."
    ),
    Column("AUC", "probability", "The area under the ROC curve, averaged over the states: 0.5 is chance."),
)
_CURVE_POINTS = 400


def _measures(found: Predictions) -> dict[str, float | None]:
    return {measure: getattr(found, measure) for measure in _MEASURES}


@dataclass(frozen=True, eq=False, repr=False)
class Validation(Result):
    """`fit`, `holdout` (all folds pooled) and each of `folds` are keyed like MODELS.

    `network` was learned from all the cases. `state` is the one that the charts are about.
    `giveaways` has the variables that alone tell the target, each with the share of cases in which it does.
    """

    network: Network
    target: Variable
    state: str
    learning: str
    smoothing: float
    fit: Mapping[str, Predictions]
    holdout: Mapping[str, Predictions]
    folds: tuple[Mapping[str, Predictions], ...]
    independent_cases: float
    giveaways: Mapping[str, float]
    notices: tuple[str, ...]

    @property
    def verdict(self) -> Paragraph:
        """The network against the better rival by each measure. It is good only if it leads beyond doubt."""
        own, rivals = self.holdout["network"], {title: self.holdout[name] for name, title in _RIVALS.items()}
        surest = min(rivals, key=lambda title: rivals[title].log_loss)
        rightest = max(rivals, key=lambda title: rivals[title].accuracy)
        loss, accuracy = rivals[surest].log_loss, rivals[rightest].accuracy
        level = own.log_loss == loss or abs(own.log_loss - loss) < 0.0005
        word = "the same as" if level else "lower than" if own.log_loss < loss else "higher than"
        low, high = own.accuracy_interval(self.independent_cases)
        doubt = ", which is within the network's 95% interval" if low <= accuracy <= high else ""
        role: Role | None = "bad" if own.log_loss > loss else "good" if accuracy < low else None
        return Paragraph(
            f"On held-out cases the network's log-loss is {word} that of {surest}, the better rival by it: "
            f"{bits_text(own.log_loss)} against {bits_text(loss)} bits. "
            f"Its accuracy is {percent(own.accuracy)} against {percent(accuracy)} for {rightest}{doubt}.",
            None if level or self.giveaways else role,
        )

    def _confusion(self) -> Table:
        matrix = self.holdout["network"].confusion
        heads = [f"Predicted {state}" for state in self.target.states] + ["No answer"] * bool(
            matrix[:, -1].any()
        )
        columns = (
            Column("Actual"),
            *(Column(head, "number" if (matrix % 1).any() else "count") for head in heads),
            Column("Recall", "percent", "The share of this state's cases that were predicted to be in it."),
            Column("Precision", "percent", "The share of the predictions of this state that were right."),
        )
        rows: list[tuple[Cell, ...]] = [
            (state, *row[: len(heads)], *(row[at] / total if total else None for total in (sum(row), said)))
            for at, (state, row, said) in enumerate(
                zip(self.target.states, matrix.tolist(), matrix.sum(axis=0).tolist(), strict=False)
            )
        ]
        return Table(columns, rows)

    def _charts(self) -> tuple[LineChart, ...]:
        at, about = self.target.index(self.state), f"{self.target.name} = {self.state}"
        curves, calibrations = [], []
        for name, title in MODELS.items():
            if curve := self.holdout[name].roc(at):
                kept = np.unique(np.searchsorted(curve[0] + curve[1], np.linspace(0, 2, _CURVE_POINTS)))
                curves.append(Line(title, curve[0][kept].tolist(), curve[1][kept].tolist()))
            said, seen, _ = self.holdout[name].calibration(at)
            calibrations.append(Line(title, said.tolist(), seen.tolist()))
        roc = LineChart(
            caption=f"ROC curves for {about}, on held-out cases. The diagonal is chance.",
            x_label="False positive rate",
            y_label="True positive rate",
            lines=curves,
            diagonal=True,
        )
        calibration = LineChart(
            caption=f"Calibration for {about}, on held-out cases. The dashed line is perfect.",
            x_label="Predicted probability",
            y_label="Observed share",
            lines=calibrations,
            diagonal=True,
        )
        return (roc, calibration) if curves else (calibration,)

    def report(self) -> Report:
        held = self.holdout["network"]
        low, high = held.accuracy_interval(self.independent_cases)
        facts = (
            Fact("Target", self.network[self.target.name].label),
            Fact("Network", self.learning),
            Fact("Test", counted(len(self.folds), "fold") if len(self.folds) > 1 else "One hold-out"),
            Fact("Cases held out", float(held.weights.sum()), "count"),
            Fact("Held-out accuracy, 95% interval", f"{percent(low)} to {percent(high)}"),
        )
        rows = [
            (title, cases, *_measures(found[name]).values())
            for name, title in MODELS.items()
            for cases, found in (("held out", self.holdout), ("fitted", self.fit))
        ]
        cases = Column(
            "Cases", "text", "Fitted figures are on the cases learned from, and so flatter a model."
        )
        table = Table((Column("Model"), cases, *_COLUMNS), rows, grouped=True)
        sections = [
            Section("Summary", (self.verdict, Facts(facts), table)),
            Section("Confusion matrix of the network, held out", (self._confusion(),)),
            Section("ROC and calibration", self._charts()),
        ]
        if len(self.folds) > 1:
            each = [(str(at), *_measures(fold["network"]).values()) for at, fold in enumerate(self.folds, 1)]
            plain = (Column(column.title, column.kind) for column in _COLUMNS)
            sections.append(Section("The network in each fold", (Table((Column("Fold"), *plain), each),)))
        picture = network_picture(self.network, target=self.target.name)
        return Report("Validation", self.network.name, tuple(sections), table, self.notices, picture)

    def to_dict(self) -> dict[str, Any]:
        def laid_out(found: Mapping[str, Predictions]) -> dict[str, Any]:
            return {
                name: {**_measures(each), "confusion": each.confusion.tolist()}
                for name, each in found.items()
            }

        held, at = self.holdout["network"], self.target.index(self.state)
        return {
            "target": self.target.name,
            "states": list(self.target.states),
            "learning": self.learning,
            "smoothing": self.smoothing,
            "fit": laid_out(self.fit),
            "holdout": laid_out(self.holdout),
            "accuracy_interval": list(held.accuracy_interval(self.independent_cases)),
            "folds": [{name: _measures(each) for name, each in fold.items()} for fold in self.folds],
            "state": self.state,
            "roc": dict(
                zip(
                    ("false_positive_rate", "true_positive_rate"),
                    (part.tolist() for part in held.roc(at) or ()),
                    strict=False,
                )
            ),
            "calibration": dict(
                zip(
                    ("predicted", "observed", "weight"),
                    (part.tolist() for part in held.calibration(at)),
                    strict=True,
                )
            ),
            "giveaways": dict(self.giveaways),
            "notices": list(self.notices),
        }
