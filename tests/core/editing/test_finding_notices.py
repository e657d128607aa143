import pytest

import bayesloom as bl
from bayesloom.editing.nodes import remove_nodes, rename_node
from bayesloom.editing.notices import edit_notices
from bayesloom.editing.states import rename_state, set_values

HEAT = bl.Node("T", kind="interval", values=[0, 10, 20, 30], table=[0.2, 0.3, 0.5])
NET = bl.Network([HEAT, bl.Node("C", ["yes", "no"], ["T"])], findings={"T": 25}, scenarios={"hot": {"T": 25}})


@pytest.mark.parametrize("bounds", [[0, 10, 20], [0, 5, 10, 20, 22]])
def test_a_finding_past_the_new_range_is_retracted(bounds):
    after = set_values(NET, "T", bounds)
    assert not after.findings and not after.scenarios["hot"]
    assert [notice.startswith("Retracted") for notice in edit_notices(NET, after)] == [True, True]


@pytest.mark.parametrize(("bounds", "state"), [([0, 5, 10, 15], "10 to 15"), ([0, 10, 30], "10 to 30")])
def test_a_finding_that_stands_for_other_numbers_is_pointed_out(bounds, state):
    assert edit_notices(NET, set_values(NET, "T", bounds)) == [
        f"With the new numbers, the finding reads T = {state}.",
        f"With the new numbers, the finding in the scenario 'hot' reads T = {state}.",
    ]


def test_other_edits_leave_findings_unremarked():
    for after in (
        set_values(NET, "T", [0, 5, 20, 30]),
        rename_state(NET, "T", "20 to 30", "hot"),
        rename_node(NET, "T", "Heat"),
    ):
        assert edit_notices(NET, after) == []


def test_a_scenario_that_loses_a_node_is_named():
    [notice] = edit_notices(NET, remove_nodes(NET, "T"))
    assert notice.endswith("these scenarios: hot.")
