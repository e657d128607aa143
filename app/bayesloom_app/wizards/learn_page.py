"""The Learn page: EM at work, with its log-likelihood curve."""

from functools import partial
from typing import Any

from PySide6.QtCore import QTimer

from bayesloom.data.cases import Cases
from bayesloom.errors import BayesloomError
from bayesloom.learning.fit_result import Fit
from bayesloom.learning.starts import MAX_ITERATIONS, TOLERANCE
from bayesloom.model.network import Network
from bayesloom.progress import Progress
from bayesloom.report.numbers import bits_text, counted
from bayesloom_app.widgets.basics import button, column, label, row, tooltip
from bayesloom_app.widgets.fields import whole_field
from bayesloom_app.wizards.frame import Page
from bayesloom_app.wizards.learning import Learning
from bayesloom_app.wizards.learning_curve import LearningCurve
from bayesloom_app.wizards.parts import Choice, captioned, stretching

_TOLERANCES = (1e-3, 1e-4, 1e-5, 1e-6, 1e-8)


def _fit(network: Network, cases: Cases, **options: Any) -> Fit:
    from bayesloom.learning.fitting import fit  # its compiler is slow to import

    return fit(network, cases, **options)


class LearnPage(Page):
    title = "Learn"
    hint = "Complete cases are counted. Missing cells and hidden nodes are worked out by EM, step by step."

    def __init__(self, learning: Learning) -> None:
        super().__init__()
        self._learning = learning
        self._traces: dict[int, list[float]] = {}
        self._inputs: tuple[object, ...] = ()
        self.iterations = whole_field("Most iterations", MAX_ITERATIONS, least=1)
        choices = [(f"{tolerance:.8f}".rstrip("0"), tolerance) for tolerance in _TOLERANCES]
        self.tolerance = Choice("Stop at a relative change of", lambda _: self.start(), choices)
        self.tolerance.show_value(TOLERANCE)
        self.restarts = whole_field("Random restarts", -1, least=-1, most=1000)
        self.restarts.setSpecialValueText("Automatic")
        self.restarts.setToolTip(
            tooltip(
                "Further runs from random tables, of which the best is kept. A hidden node may need them."
            )
        )
        self.seed = whole_field("Seed", 0)
        for field in (self.iterations, self.restarts, self.seed):
            field.valueChanged.connect(self.start)
        self.curve, self.status = LearningCurve(), label(look="strong", wrap=True)
        self.start_button = button("Learn", self._start_or_cancel)
        fields = self.iterations, self.tolerance, self.restarts, self.seed
        options = row(*(captioned(field.accessibleName(), field) for field in fields), None, spacing=12)
        progress = row(self.status, self.start_button)
        progress.setStretch(0, 1)
        self.setLayout(stretching(column(options, self.curve, progress, spacing=12), self.curve))
        self._timer = QTimer(self, interval=60)
        self._timer.timeout.connect(self._show)

    @property
    def _options(self) -> dict[str, Any]:
        return {
            "max_iterations": self.iterations.value(),
            "tolerance": _TOLERANCES[self.tolerance.currentIndex()],
            "restarts": None if self.restarts.value() < 0 else self.restarts.value(),
            "seed": self.seed.value(),
        }

    def fitting(self) -> "partial[Fit]":
        """The work with its inputs. It takes this page's options too."""
        return partial(_fit, self._learning.prior, self._learning.cases)

    def enter(self) -> None:
        fit = self.fitting()
        if self._learning.fit is None or self._inputs != (fit.args, fit.keywords):
            self.start()
        self.iterations.setFocus()

    def blocked(self) -> str | None:
        return None if self._learning.fit else "Press Learn to go on."

    def start(self) -> None:
        learning, traces = self._learning, dict[int, list[float]]()
        fit, options = self.fitting(), self._options
        learning.fit, learning.options = None, options
        self._traces, self._inputs = traces, (fit.args, fit.keywords)

        def work(progress: Progress) -> Fit:
            progress("Preparing to learn", None)

            def watch(start: int, value: float) -> None:
                traces.setdefault(start, []).append(value)

            return fit(**options, progress=progress, watch=watch)

        self.run("Learning", work, self._finish)
        self._timer.start()
        self._show()

    def refuse(self, error: BayesloomError) -> None:
        super().refuse(error)
        self._show()

    def _start_or_cancel(self) -> None:
        if self.job and self.busy:
            self.job.cancel()
        else:
            self.start()

    def _finish(self, fit: Fit) -> None:
        self._learning.fit = fit
        self._show()
        self.changed.emit()

    def _show(self) -> None:
        fit = self._learning.fit
        if fit and fit.method == "counting":
            self.curve.show_traces([], -1, "Done in one pass. The settings above matter only to EM.")
        else:
            traces = [list(trace) for trace in list(self._traces.values())]
            self.curve.show_traces(
                traces, fit.start if fit else -1, "The log-likelihood appears here as learning goes on."
            )
        self.start_button.setText("Cancel" if self.busy else "Learn")
        if fit and self.start_button.hasFocus():
            self.iterations.setFocus()
        self.start_button.setVisible(fit is None)
        if self.job and self.busy:
            self.status.setText(f"{self.job.stage}…")
            return
        self._timer.stop()
        self.status.setText(_outcome(fit) if fit else "Nothing was learned.")


def _outcome(fit: Fit) -> str:
    steps = counted(fit.iterations, "iteration")
    if fit.method == "counting":
        text = "No table to be learned has a missing cell, so counting was enough."
    elif fit.converged:
        text = f"EM settled after {steps}."
    else:
        text = f"EM was still improving at its limit of {steps}. Allow more."
    if len(fit.traces) > 1:
        text += f" The best of {len(fit.traces)} starts was kept."
    return f"{text} The log-likelihood is {bits_text(fit.log_likelihood)} bits."
