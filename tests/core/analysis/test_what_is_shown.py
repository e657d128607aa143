import math

import bayesloom as bl
from bayesloom.editing.nodes import remove_nodes


def fares(*bounds):
    return bl.posteriors(bl.Network([bl.Node("Fare", kind="interval", values=bounds)]), {})


def test_a_mean_over_open_intervals_is_called_rough_or_left_out():
    assert fares(-math.inf, 50, math.inf).moments == {}
    assert "Rough for Fare" in str(fares(0, 50, math.inf))
    assert fares(0, 50, 100).moments["Fare"][0] == 50 and "Rough" not in str(fares(0, 50, 100))


def test_nodes_that_share_a_title_are_told_apart_for_as_long_as_they_do():
    titles = {"a": "Dry", "b": "Dry", "c": "Wet", "d": "e", "e": ""}
    net = bl.Network([bl.Node(name, ["yes", "no"], title=title) for name, title in titles.items()])
    assert [node.label for node in net] == ["Dry (a)", "Dry (b)", "Wet", "e (d)", "e"]
    assert bl.posteriors(net, {}).to_frame()["Node"].n_unique() == 5
    assert remove_nodes(net, "b")["a"].label == net["a"].title == "Dry"
