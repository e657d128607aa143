"""The EM Learning Wizard, which learns the tables of the open network."""

from pathlib import Path

from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QWidget

from bayesloom.errors import BayesloomError
from bayesloom.model.network import Network
from bayesloom.report.numbers import counted
from bayesloom_app.wizards.choice import DataChoice
from bayesloom_app.wizards.data_page import DataPage
from bayesloom_app.wizards.frame import Wizard
from bayesloom_app.wizards.learn_page import LearnPage
from bayesloom_app.wizards.learning import Learning
from bayesloom_app.wizards.match_page import MatchPage
from bayesloom_app.wizards.prior_page import PriorPage
from bayesloom_app.wizards.result_page import ResultPage
from bayesloom_app.workspace import Notice, Workspace


class EmWizard(Wizard):
    """The document is left alone until Finish, which is one undo step."""

    def __init__(self, parent: QWidget, workspace: Workspace, path: Path | None = None) -> None:
        choice = DataChoice()
        self._learning = learning = Learning(choice, lambda: workspace.network)
        self._settled = False
        pages = (
            DataPage(choice, path),
            MatchPage(choice),
            PriorPage(learning),
            LearnPage(learning),
            ResultPage(learning, self._apply),
        )
        super().__init__(parent, workspace, "EM Learning Wizard", pages, shortcut="Skip to Result")
        workspace.document.replaced.connect(self._give_up)

    def _apply(self, learned: Network) -> None:
        workspace, fit = self.workspace, self._learning.fit
        assert fit
        if workspace.network.nodes != self._learning.basis.nodes:
            raise BayesloomError(
                "The network has been edited meanwhile. Go back to Prior Knowledge, and learn again."
            )
        before, self._settled = workspace.network, True
        if learned.nodes == before.nodes:
            workspace.tell("The tables already held these cases, so nothing has changed.")
            return
        workspace.document.apply("Learn Tables", before.replace(nodes=learned.nodes))
        text = f"Learned {counted(len(fit.counts), 'table')} from {counted(fit.cases, 'case')}."
        workspace.tell_with_undo(text)

    def _give_up(self) -> None:
        self._settled = True
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        learning, workspace = self._learning, self.workspace
        if not self._settled and learning.prior.nodes != learning.basis.nodes:
            keep = "Keep Them", lambda: workspace.edit("Edit Priors", learning.prior_on)
            workspace.tell(Notice("The wizard was closed with changes to the priors.", actions=[keep]))
        super().closeEvent(event)
