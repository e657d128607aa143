"""Keeping the target in sight, and handing the answer on."""

from PySide6.QtTest import QTest

import bayesloom as bl
from support.driver import LEFT, PLAIN


def aim(user, name):
    user.select(name)
    user.key("T")
    user.settle()


def save_scenario(user, name):
    user.run("save scenario")
    user.type(name + "\n")


def test_the_status_bar_follows_the_target(clinic):
    shown = clinic.window.status.target
    assert not shown.isVisible()
    aim(clinic, "lung")
    assert shown.text() == "Lung cancer = yes  5.5%"
    clinic.observe("smoke", "yes")
    assert shown.text() == "Lung cancer = yes  10.0%"


def test_the_status_bar_names_the_step_and_the_best_option(user):
    user.show(bl.Network([bl.Node("Rain", ["yes", "no"], table=[0.2, 0.8])], horizon=3, target="Rain"))
    assert user.window.status.target.text() == "Rain[0] = yes  20.0%"
    choice = bl.Node("Invest", ["yes", "no"], table=bl.Decision())
    diagram = bl.Network([choice, bl.Node("Gain", parents=["Invest"], table=bl.Utility([-50, 10]))])
    for target, text in (("Invest", "Invest = no  10"), ("Gain", "Gain  10")):
        user.show(diagram.replace(target=target))
        assert user.window.status.target.text() == text


def test_evidence_keys_work_after_naming_a_scenario(clinic):
    clinic.observe("smoke", "yes")
    save_scenario(clinic, "Smoker")
    clinic.key("O")
    clinic.type("asia yes\n")
    clinic.settle()
    assert clinic.network.findings == {"smoke": "yes", "asia": "yes"}


def test_saving_a_scenario_selects_it_alone_and_points_out_a_twin(clinic):
    clinic.observe("smoke", "yes")
    save_scenario(clinic, "One")
    save_scenario(clinic, "Two")
    assert clinic.window.scenarios.chosen() == ["Two"]
    clinic.run("save scenario")
    assert clinic.notice() == "These findings were already saved, as One, Two."


def test_moved_most_starts_at_the_top(clinic):
    monitors = clinic.window.monitors
    clinic.observe("dysp", "yes")
    assert monitors.list.verticalScrollBar().value() > 0
    monitors.scope.setFocus()
    clinic.type("M")
    assert monitors.list.verticalScrollBar().value() == 0 and monitors.list.cards.nodes[0].name == "dysp"


def test_the_ranking_keeps_to_leaves(clinic):
    aim(clinic, "lung")
    clinic.key("Ctrl+8")
    clinic.press("Leaves only")
    clinic.settle()
    assert [row.node for row in clinic.window.observe_next.ranking.rows] == ["xray", "dysp"]


def test_several_analyses_are_ticked_in_one_go(clinic):
    clinic.observe("smoke", "yes")
    clinic.run("model dossier")
    report = clinic.report()
    menu = report.options.fields["parts"].menu()
    menu.popup(report.pos())
    for action in (each for each in menu.actions() if each.data() in ("gain", "arcs")):
        QTest.mouseClick(menu, LEFT, PLAIN, menu.actionGeometry(action).center())
        assert menu.isVisible()
    menu.close()
    titles = [part.report().title for part in clinic.report().result.analyses]
    assert titles == ["Model Check", "Beliefs", "Information Gain", "Arc Strength"]


def test_a_network_that_fits_only_far_out_still_shows_its_names(user, tmp_path):
    def painted(title):
        chain = [bl.Node(f"N{at}", ["a", "b"], [f"N{at - 1}"] * (at > 0), title=title) for at in range(22)]
        user.show(bl.Network(chain))
        assert user.canvas.zoom < 0.3
        return user.canvas.grab().toImage()

    assert painted("Rain") != painted("Wind")
