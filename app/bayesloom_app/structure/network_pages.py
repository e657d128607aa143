"""Pages that put data to work on the open network: bootstrap confidence, and a tree for one table."""

from collections.abc import Callable

from bayesloom.analysis.arc_confidence import ArcConfidence, arc_confidence
from bayesloom.editing.rebuild import with_nodes
from bayesloom.errors import BayesloomError
from bayesloom.learning.structure.node_tree import LearnedTree, learn_tree
from bayesloom.learning.structure.settings import Options
from bayesloom.model.node import Node
from bayesloom_app.reports.body import ReportBody
from bayesloom_app.structure.search_bar import SearchBar
from bayesloom_app.structure.study import Study
from bayesloom_app.widgets.basics import Part
from bayesloom_app.widgets.fields import amount_field, whole_field
from bayesloom_app.wizards.choice import DataChoice
from bayesloom_app.wizards.parts import captioned
from bayesloom_app.wizards.report_page import Analysis, ReportPage


class ConfidencePage(ReportPage[ArcConfidence]):
    """The search is at first the one of `study`, from which the network came."""

    title = "Arc Confidence"
    hint = "The structure is learned again on resamples of the cases. A firm arc turns up in nearly all."
    next_text = "Show on Canvas"
    working = "Bootstrapping"

    def __init__(self, choice: DataChoice, study: Study | None) -> None:
        super().__init__()
        self._choice, self._study = choice, study
        self._constraints = Options()
        self.bar = SearchBar(study.options if study else None)
        self.bar.changed.connect(self.start)
        self.samples = whole_field("Samples", 100, least=1, most=10_000)
        self.samples.setFixedWidth(84)
        self.samples.valueChanged.connect(self.start)
        self.lay_out(self.bar, captioned("Samples", self.samples))

    def enter(self) -> None:
        cases, study, network = self._choice.cases, self._study, self.workspace.network
        assert cases is not None
        kept = study and set(study.network.names) <= set(cases.names)
        self._constraints = study.constraints if study and kept else Options()
        self.bar.offer(network.target in cases.names)
        super().enter()
        self.bar.method.setFocus()

    def analysis(self) -> Analysis[ArcConfidence]:
        cases, network, samples = self._choice.cases, self.workspace.network, self.samples.value()
        options = self.bar.options | self._constraints
        return lambda progress: arc_confidence(cases, network, samples=samples, progress=progress, **options)

    def finish(self, result: ArcConfidence, body: ReportBody) -> None:
        if any(self._constraints.values()):
            self.told.setText("The search keeps to the constraints that the network was learned with.")
        super().finish(result, body)


class TreePage(ReportPage[LearnedTree]):
    """Without `choice`, the tree grows from the node's learned counts. Finishing is one undo step."""

    title = "Tree"
    next_text = "Use This Tree"
    working = "Growing the tree"

    def __init__(self, name: str, choice: DataChoice | None, *controls: Part) -> None:
        super().__init__()
        self._name, self._choice = name, choice
        self._basis: Node | None = None
        source = "the cases" if choice else "the counts that the node has learned"
        self.hint = f"The tree is grown from {source}, and pruned to the tests that pay for themselves."
        self.smoothing = amount_field("Smoothing", 0, "Add ", " to each count")
        self.smoothing.valueChanged.connect(self.start)
        self.lay_out(self.smoothing, *controls)

    def enter(self) -> None:
        super().enter()
        self.smoothing.setFocus()

    def analysis(self) -> Analysis[LearnedTree] | str:
        network, name, smoothing = self.workspace.network, self._name, self.smoothing.value()
        if name not in network:
            return f"{name} is no longer in the network."
        self._basis, cases = network[name], self._choice.cases if self._choice else None
        return lambda progress: learn_tree(network, name, cases, smoothing=smoothing, progress=progress)

    def leave(self, proceed: Callable[[], None]) -> None:
        assert self.result and self._basis
        name, network, node = self._name, self.workspace.network, self.result.network[self._name]
        if name not in network or (network[name], network[name].parent_variables) != (
            self._basis,
            self._basis.parent_variables,
        ):
            self.start()
            self.refuse(BayesloomError("The node has been edited meanwhile, so this is a new tree."))
        elif self.workspace.edit("Learn Tree Table", lambda network: with_nodes(network, [node])):
            proceed()
