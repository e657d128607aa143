import math

import numpy as np
import pytest
from numpy.testing import assert_allclose

import bayesloom as bl
from bayesloom.editing import states
from bayesloom.editing.notices import edit_notices
from bayesloom.editing.tables import set_definition, to_plain, to_tree
from bayesloom.model.definitions.expression import Expression
from bayesloom.model.definitions.plain import Plain
from support.random_edits import garden


def depths(**findings):
    depth = bl.Node("Depth", kind="interval", values=[0, 10, 20, 40], table=[0.2, 0.3, 0.5])
    fish = bl.Node("Fish", ["yes", "no"], ["Depth"], [[0.1, 0.9], [0.4, 0.6], [1, 0]], experience=[1, 2, 5])
    return bl.Network([depth, fish], findings=findings)


def test_a_new_state_is_impossible_and_its_rows_are_blank():
    after = states.add_state(garden(), "Rain", "hail", 1)
    assert (after["Rain"].kind, after["Rain"].table.tolist()) == ("labelled", [0.2, 0, 0.8])
    assert after["Sprinkler"].table[1].tolist() == [0.5, 0.5]
    assert after["Sprinkler"].experience.tolist() == [4, 0, 9]
    assert after["Sprinkler"].frozen.tolist() == [True, False, False]
    assert states.set_kind(states.remove_state(after, "Rain", "hail"), "Rain", "boolean") == garden()


@pytest.mark.parametrize("name", ["Rain", "Sprinkler", "Wet", "Slip", "Mowings"])
def test_reordering_permutes_every_kind_of_table(name):
    before = garden()
    after = states.reorder_states(before, name, before[name].states[::-1])
    for node in before:
        axes = [at for at, member in enumerate((*node.parents, node.name)) if member == name]
        assert_allclose(after[node.name].table, np.flip(node.table, axes))
        assert type(after[node.name].definition) is type(node.definition)
    assert states.reorder_states(after, name, before[name].states) == before


def test_renaming_rewrites_expressions_and_findings():
    after = states.rename_state(states.rename_state(garden(), "Wet", "yes", 'so "so"'), "Slip", "no", "never")
    assert after["Growth"].definition.text == 'normal(if(Wet == "so ""so""", 6, 2), 1.5)'
    assert after.findings["Slip"] == "never"
    assert states.rename_state(garden(), "Mowings", "2", "7")["Mowings"].values == (0, 1, 7)


def test_explicit_weights_move_with_their_states():
    network = set_definition(garden(), "Mowings", Expression("weights(1, max(2, 0), (3))"))
    after = states.add_state(states.move_state(network, "Mowings", "2", 0), "Mowings")
    assert after["Mowings"].definition.text == "weights((3), 1, max(2, 0), 0)"
    assert after["Mowings"].values == (2, 0, 1, 3)


@pytest.mark.parametrize("text", ['if(Wet > "yes", 1, 6)', "1 + 5 * index(Wet)"])
def test_an_expression_that_would_change_its_meaning_becomes_numbers(text):
    before = set_definition(garden(), "Growth", Expression(text))
    after = states.move_state(before, "Wet", "no", 0)
    assert isinstance(after["Growth"].definition, Plain)
    assert_allclose(after["Growth"].table, before["Growth"].table[::-1])


def test_removing_a_state_rescales_and_retracts():
    before = bl.Network([bl.Node("A", ["a", "b", "c"], table=[0.2, 0.5, 0.3])], findings={"A": "b"})
    after = states.remove_state(before, "A", "b")
    assert_allclose(after["A"].table, [0.4, 0.6])
    assert "the finding on A" in edit_notices(before, after)[0]
    with pytest.raises(bl.BayesloomError, match="only state"):
        states.remove_state(states.remove_state(after, "A", "a"), "A", "c")


def test_a_preset_pairs_states_by_name_and_then_in_order():
    after = states.set_states(garden(), "Rain", ["NO", "maybe", "rare"])
    assert after["Rain"].table.tolist() == [0.8, 0.2, 0]
    assert after.scenarios["Dry"]["Rain"] == bl.Do("NO")
    assert states.set_states(garden(), "Mowings", ["low", "medium", "high"])["Mowings"].values == (0, 1, 2)


@pytest.mark.parametrize("convert", [to_plain, to_tree])
def test_intervals_split_and_join_by_overlap(convert):
    network = convert(depths(Depth=25), "Fish")
    split = states.add_state(network, "Depth", value=25)
    assert_allclose(split["Depth"].table, [0.2, 0.3, 0.125, 0.375])
    assert_allclose(split["Fish"].table[:, 0], [0.1, 0.4, 1, 1])
    assert split.findings["Depth"] == bl.RuledOut(["0 to 10", "10 to 20"])
    joined = states.remove_state(network, "Depth", "20 to 40")
    assert joined["Depth"].states == ("0 to 10", "10 to 40")
    assert_allclose(joined["Depth"].table, [0.2, 0.8])
    assert_allclose(joined["Fish"].table[:, 0], [0.1, 0.8])
    assert_allclose(joined["Fish"].experience, [1, 4])


def test_moving_bounds_keeps_rows_and_chosen_names():
    named = states.rename_state(depths(), "Depth", "0 to 10", "shallow")
    after = states.set_values(named, "Depth", [0, 100, 200, math.inf])
    assert after["Depth"].states == ("shallow", "100 to 200", "≥ 200")
    assert after["Depth"].table.tolist() == [0.2, 0.3, 0.5]
    assert states.add_state(after, "Depth")["Depth"].values == (0, 100, 200, 300, math.inf)


def test_an_expression_is_generated_again_for_new_bounds():
    after = states.set_values(garden(), "Growth", [-math.inf, 6, math.inf])
    assert_allclose(after["Growth"].table[0], [0.5, 0.5])


def test_kinds():
    assert states.set_kind(depths(), "Depth", "numbered")["Depth"].states == ("5", "15", "30")
    assert states.set_kind(garden(), "Mowings", "interval")["Mowings"].values == (0, 0.5, 1.5, 2.5)
    assert states.set_kind(garden(), "Mowings", "boolean")["Mowings"].states == ("true", "false")
    assert "Mowings" not in states.set_kind(garden(), "Mowings", "labelled").scenarios["Dry"]
    with pytest.raises(bl.BayesloomError, match="low to high"):
        states.move_state(depths(), "Depth", "0 to 10", 1)
