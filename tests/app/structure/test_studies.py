"""Validation, bootstrap, trees, blankets, comparison and paired comparison, through clicks and keys."""

import polars as pl
import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import bayesloom as bl
from bayesloom.analysis.pairs import compare_pairs
from bayesloom.analysis.validation import validate
from bayesloom.editing.tables import set_table
from bayesloom.learning.structure.node_tree import learn_tree
from bayesloom.model.definitions.tree import Tree
from bayesloom_app.structure.wizards import PAIRS_EXAMPLE
from bayesloom_app.widgets.notices import NoticeCard
from support.case_wizards import forward, start_wizard, type_into
from support.driver import LEFT, PLAIN
from support.structure_wizards import at_newest_window, hurry, pick, wizard_titled


@pytest.fixture
def gardener(user, garden):
    user.show(garden)
    return user


def copied_result(user):
    user.press("Copy as Python", user.report())
    user.settle()
    exec(QApplication.clipboard().text(), scope := {})
    return scope["result"]


def test_the_open_network_is_validated(gardener, garden, garden_csv, tmp_path):
    gardener.show(garden.replace(target="Wet"))
    wizard = start_wizard(gardener, "Validate", garden_csv)
    hurry(gardener, wizard, "Skip to Validation", "Validation")
    page = wizard.page
    assert len(page.result.folds) == 5 and page.relearn.count() == 2
    pick(gardener, page.test, "Hold out 30%")
    pick(gardener, page.relearn, "Nothing")
    pick(gardener, page.state, "no")
    expected = validate(garden_csv, "Wet", network=garden, refit=False, holdout=0.3, state="no")
    assert page.result.to_dict() == expected.to_dict()
    gardener.answer_file_dialog(tmp_path / "report.html")
    gardener.press("Export Report…", wizard)
    gardener.settle()
    assert "Majority class" in (tmp_path / "report.html").read_text("utf-8")


def test_the_target_of_a_validation_goes_to_a_network_without_one(gardener, garden, garden_csv):
    gardener.show(garden.replace(target=None))
    wizard = start_wizard(gardener, "Validate", garden_csv)
    hurry(gardener, wizard, "Skip to Validation", "Validation")
    pick(gardener, wizard.page.target, "Wet")
    pick(gardener, wizard.page.target, "Slip")
    assert gardener.network.target == "Wet" and wizard.page.result.to_dict()["target"] == "Slip"


def test_a_network_just_learned_is_validated_with_its_arcs_learned_again(user, garden_csv):
    wizard = start_wizard(user, "Learn from Data", garden_csv)
    hurry(user, wizard, "Learn Now", "Result")
    user.press("Open Network", wizard)
    user.settle()
    user.select("Slip")
    user.key("T")
    wizard = start_wizard(user, "Validate")
    hurry(user, wizard, "Skip to Validation", "Validation")
    assert wizard.page.result.to_dict() == validate(garden_csv, "Slip").to_dict()


@pytest.fixture
def leaky_csv(garden_csv, tmp_path):
    pl.read_csv(garden_csv).with_columns(Dry=pl.col("Wet") == "no").write_csv(tmp_path / "leaky.csv")
    return tmp_path / "leaky.csv"


def test_a_giveaway_is_left_out_on_the_columns_page(user, leaky_csv):
    wizard = start_wizard(user, "Learn from Data", leaky_csv)
    forward(user, wizard, "Columns")
    page = wizard.page
    pick(user, page.target, "Rain")
    assert not page.warning.isVisible()
    pick(user, page.target, "Wet")
    assert page.warning.isVisible() and "given away by “Dry”" in page.warning.text()
    user.press("Leave Out", wizard)
    user.settle()
    assert not page.warning.isVisible()
    forward(user, wizard, "Constraints")
    assert "Dry" not in page.choice.cases.names


def test_a_giveaway_is_left_out_of_validation_with_its_constraints(user, leaky_csv, garden_csv):
    wizard = start_wizard(user, "Learn from Data", leaky_csv)
    forward(user, wizard, "Constraints")
    pick(user, wizard.page.source, "Dry")
    user.press("Forbid", wizard)
    hurry(user, wizard, "Learn Now", "Result")
    user.press("Validate…", wizard)
    page = wizard_titled(user, "Validation").page
    pick(user, page.target, "Wet")
    assert [card.notice.error for card in page.findChildren(NoticeCard)] == [True, False]
    user.press("Leave out what gives the target away: Dry", page)
    user.settle()
    assert page.result.to_dict()["holdout"] == validate(garden_csv, "Wet").to_dict()["holdout"]
    pick(user, page.target, "Slip")
    assert not page.leave_out.isVisible() and "Dry" in page.result.network


def test_a_giveaway_is_hidden_from_a_given_network(user, leaky_csv):
    user.show(bl.learn(leaky_csv, target="Wet").network)
    wizard = start_wizard(user, "Validate", leaky_csv)
    hurry(user, wizard, "Skip to Validation", "Validation")
    assert wizard.page.result.holdout["network"].accuracy == 1
    user.press("Leave out what gives the target away: Dry", wizard)
    user.settle()
    assert wizard.page.result.holdout["network"].accuracy < 0.95


def test_the_file_last_used_is_opened_until_the_document_is_replaced(gardener, garden, garden_csv):
    wizard = start_wizard(gardener, "Score Cases", garden_csv)
    forward(gardener, wizard, "Predict")
    gardener.press("Close", wizard)
    assert start_wizard(gardener, "Impute").page.path == garden_csv
    gardener.show(garden)
    assert start_wizard(gardener, "Impute").page.path is None


def test_a_false_arc_gets_no_confidence(user, garden, garden_csv):
    hose = bl.Node("Hose", ["yes", "no"], ["Cloud"])
    user.show(garden.replace(nodes=[hose if node.name == "Hose" else node for node in garden]))
    wizard = start_wizard(user, "Bootstrap the Arcs", garden_csv)
    forward(user, wizard, "Arc Confidence")
    type_into(user, wizard.page.samples, "20")
    user.press("Show on Canvas", wizard)
    user.settle()
    overlay = user.canvas.overlay
    assert overlay.dashed == {("Cloud", "Hose")} and overlay.arc_labels["Wet", "Slip"] == "100%"
    assert "20 bootstrap samples" in overlay.legend


def test_a_tree_is_learned_from_a_file_as_one_undo_step(gardener, garden_csv):
    gardener.select("Wet")
    wizard = start_wizard(gardener, "Learn Tree", garden_csv)
    forward(gardener, wizard, "Tree")
    gardener.workspace.edit("Edit", lambda net: set_table(net, "Wet", [[[0.5, 0.5]] * 2] * 2))
    before = gardener.network
    gardener.press("Use This Tree", wizard)
    gardener.settle()
    assert "edited meanwhile" in wizard.message.text() and gardener.network is before
    gardener.press("Use This Tree", wizard)
    wet = gardener.network["Wet"]
    assert isinstance(wet.definition, Tree) and (wet.table[0, 0] == wet.table[0, 1]).all()
    assert gardener.window.tables.isVisible()
    gardener.activate(gardener.window)
    gardener.key("Ctrl+Z")
    assert gardener.network is before


def test_a_tree_is_learned_from_counts_without_a_file(user, garden, garden_csv):
    user.show(bl.fit(garden, garden_csv, experience=0).network)
    user.select("Wet")
    wizard = start_wizard(user, "Learn Tree")
    assert wizard.page.result.tree == learn_tree(garden, "Wet", garden_csv).tree
    user.press("Use a Data File Instead…", wizard)
    assert wizard_titled(user, "Learn Tree Table").page.title == "Data"


def test_a_blanket_is_highlighted_and_follows_the_selection(gardener):
    gardener.select("Hose")
    gardener.run("Show Markov Blanket")
    assert gardener.report().result.irrelevant == ("Cloud", "Slip")
    assert gardener.canvas.overlay.nodes.keys() == {"Wet", "Rain"}
    assert gardener.report().body.widget(0).isHidden()
    assert copied_result(gardener).irrelevant == ("Cloud", "Slip")
    gardener.select("Slip")
    gardener.settle()
    assert gardener.canvas.overlay.legend.endswith("Irrelevant given it: Cloud, Rain, Hose.")


def test_any_networks_undecided_arcs_are_marked(gardener):
    gardener.run("Undecided")
    assert gardener.canvas.overlay.dashed == {("Cloud", "Rain")}


def test_structures_are_compared_with_a_file(gardener, garden, tmp_path):
    alone = bl.Node("Slip", ["yes", "no"], table=[0.5, 0.5])
    bl.save(garden.replace(nodes=[*garden.nodes[:-1], alone]), tmp_path / "other.bif")
    gardener.answer_file_dialog(tmp_path / "other.bif")
    gardener.run("Compare Structures")
    assert gardener.report().result.arcs("only in first") == [("Wet", "Slip")]
    assert copied_result(gardener).arcs("only in first") == [("Wet", "Slip")]


def test_the_lakes_are_studied_asked_about_and_shown_on_the_canvas(clinic):
    before, wizard = clinic.network, start_wizard(clinic, "Paired-Comparison")
    hurry(clinic, wizard, "Try the made-up lakes", "Study")
    study = wizard.page.result
    assert study.fit == compare_pairs(PAIRS_EXAMPLE, "Birds", repeats=0).fit and len(study.curve) == 5
    clinic.press("Open Network", wizard)
    assert at_newest_window(clinic).network.nodes == study.network.nodes and clinic.network is before

    clinic.press("Ask About a Pair", wizard)
    page = wizard.page
    type_into(clinic, page.sides[0].lineEdit(), "10010")
    assert page.result is None and "needs one for each of the 9 cues" in wizard.message.text()
    type_into(clinic, page.sides[0].lineEdit(), "100101010")
    type_into(clinic, page.sides[1].lineEdit(), "011000011")
    clinic.press("Swap", wizard)
    clinic.settle()
    assert page.result == study.answer("011000011", "100101010")
    clinic.press("Show on Canvas", wizard)
    chance = page.result.answers["network_with_trees"].probability
    assert at_newest_window(clinic).belief("Outcome")[0] == pytest.approx(chance)


def test_criterion_and_cues_are_chosen(user):
    wizard = start_wizard(user, "Paired-Comparison", PAIRS_EXAMPLE)
    forward(user, wizard, "Cues")
    page = wizard.page
    pick(user, page.criterion, "Altitude")

    def toggle(position):
        box = page.cues.visualItemRect(page.cues.topLevelItem(position))
        box.setWidth(24)
        QTest.mouseClick(page.cues.viewport(), LEFT, PLAIN, box.center())
        user.settle()

    toggle(0)
    assert "'Lake' is no cue" in wizard.message.text() and not wizard.next_button.isEnabled()
    toggle(0)
    toggle(1)
    type_into(user, page.repeats, "0")
    forward(user, wizard, "Study")
    objects = wizard.page.result.objects
    assert (objects.criterion, objects.cues[0], len(objects.cues)) == ("Altitude", "Area", 8)
    assert not wizard.page.result.holdout
