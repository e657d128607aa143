"""The wizards that start from a data file and the open network."""

from typing import TYPE_CHECKING

from bayesloom.model.definitions.tree import Tree
from bayesloom_app.cases.pages import ImputePage, PredictPage, ScorePage
from bayesloom_app.cases.stepper import Stepper
from bayesloom_app.wizards.choice import DataChoice
from bayesloom_app.wizards.data_page import DataPage
from bayesloom_app.wizards.em_wizard import EmWizard
from bayesloom_app.wizards.frame import Page, Wizard
from bayesloom_app.wizards.known_data import known_data
from bayesloom_app.wizards.match_page import MatchPage

if TYPE_CHECKING:
    from bayesloom_app.shell.window import MainWindow


def learn_tables(window: "MainWindow") -> None:
    # Trees that were grown from the last file hold its cases already.
    grown = any(
        isinstance(node.definition, Tree) and node.experience is not None and node.experience.any()
        for node in window.network
    )
    path = None if grown else known_data(window.workspace.document)
    EmWizard(window, window.workspace, path).show_beside(window.guide)


def step_through(window: "MainWindow") -> None:
    choice = DataChoice()
    _show(window, "Step Through Cases", choice).finished.connect(lambda: _show_case(window, choice, 0))


def score_cases(window: "MainWindow") -> None:
    choice, predict = DataChoice(), PredictPage()
    scores = ScorePage(choice, predict, lambda position: _show_case(window, choice, position))
    _show(window, "Score Cases", choice, predict, scores)


def impute_cells(window: "MainWindow") -> None:
    choice = DataChoice()
    _show(window, "Impute Missing Cells", choice, ImputePage(choice))


def _show(window: "MainWindow", title: str, choice: DataChoice, *pages: Page) -> Wizard:
    first = DataPage(choice, known_data(window.workspace.document)), MatchPage(choice)
    wizard = Wizard(window, window.workspace, title, (*first, *pages))
    window.workspace.document.replaced.connect(wizard.close)
    wizard.show()
    return wizard


def _show_case(window: "MainWindow", choice: DataChoice, position: int) -> None:
    assert choice.cases is not None
    Stepper(window.panels, window.workspace, choice.cases, choice.path.name).go_to(position)
    window.raise_()
    window.activateWindow()
