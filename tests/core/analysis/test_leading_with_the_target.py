import bayesloom as bl
from bayesloom_resources import EXAMPLES

CLINIC, OIL = (bl.load(EXAMPLES[at].network_path) for at in (0, 3))


def test_the_gain_report_opens_with_the_target():
    def opening(findings, target="lung"):
        return bl.information_gain(CLINIC, findings, target).report().sections[0]

    assert (
        opening({"smoke": "yes"}).blocks[0].text == "The findings raise Lung cancer = yes from 5.5% to 10.0%."
    )
    assert (
        opening({"smoke": "no"}).blocks[0].text == "The findings lower Lung cancer = yes from 5.5% to 1.0%."
    )
    assert opening({"asia": "yes"}).blocks[0].text == "The findings leave Lung cancer = yes at 5.5%."
    assert opening({"smoke": bl.Do("yes"), "asia": "yes"}).blocks[0].text.startswith("With the interventions")
    assert opening({"lung": "yes"}).title == opening({"smoke": "yes"}, None).title == "Analysis context"


def test_a_comparison_opens_with_the_target_and_names_what_it_leaves_out():
    report = bl.compare_scenarios(CLINIC, ["Back from Asia"]).report()
    assert list(report.sections[0].blocks[0].text_rows()) == [
        ["No findings", "5.5%", "94.5%"],
        ["Back from Asia", "9.3%", "90.7%"],
    ]
    assert report.notices == ("Not in this comparison: Breathless smoker.",)
    assert bl.compare_scenarios(CLINIC).report().notices == ()


def test_scenarios_of_a_diagram_have_their_expected_utility():
    test = next(node.name for node in OIL if node.role == "decision" and not node.parents)
    report = bl.compare_scenarios(OIL, {"test": {test: "yes"}, "skip": {test: "no"}}).report()
    [table] = next(section for section in report.sections if section.title == "Scenarios").blocks
    assert [row[-1] for row in table.text_rows()] == ["22.5", "20"]


def test_a_dossier_has_its_analyses_before_its_tables():
    titles = [section.title for section in bl.dossier(OIL, [bl.solve(OIL)]).report().sections]
    assert titles.index("Decisions: Options") < titles.index("Nodes") < titles.index("Node: Oil")
