"""Credible intervals where tables rest on few cases, on trees, or serve many time steps."""

import numpy as np
import polars as pl
import pytest
from scipy.stats import beta

import bayesloom as bl
from bayesloom_resources import EXAMPLES

CLINIC = bl.load(EXAMPLES[0].network_path)
ENDS = [0.025, 0.975]


def interval(network, name, findings=None):
    found = bl.credible_intervals(network, findings, draws=6000)
    return [found.low[name][0], found.high[name][0]]


def test_three_cases_prove_nothing_impossible():
    learned = bl.Network([bl.Node("Harm", ["yes", "no"], experience=0, counts=[0, 3])])
    for network in (learned, bl.accept_as_prior(learned), bl.learn_tree(learned, "Harm").network):
        assert interval(network, "Harm") == pytest.approx([0, beta.ppf(0.975, 0.5, 3)], abs=0.03)
    certain = bl.Node("Harm", ["yes", "no"], table=[0, 1], experience=3, frozen=True)
    assert interval(bl.Network([certain, bl.Node("Other", ["a", "b"], experience=1)]), "Harm") == [0, 0]


def test_a_dynamic_table_is_drawn_once_for_all_steps():
    """Starting in "on", the chance to be there still after 3 steps is θ³, with θ from Beta(8, 2)."""
    start = bl.Node("S", ["on", "off"], table=[1, 0])
    chain = bl.Node(
        "S",
        ["on", "off"],
        ["S[t-1]"],
        [[0.8, 0.2], [0, 1]],
        experience=10,
        frozen=[False, True],
        first={1: start},
    )
    assert interval(bl.Network([chain], horizon=4), "S[3]") == pytest.approx(
        beta.ppf(ENDS, 8, 2) ** 3, abs=0.02
    )
    # With no table of its own, step 0 is the mean of the two rows.
    assert interval(bl.Network([chain.replace(first=())], horizon=4), "S[0]") == pytest.approx(
        beta.ppf(ENDS, 8, 2) / 2, abs=0.01
    )


@pytest.mark.parametrize("alone", [False, True])
def test_a_learned_tree_is_worth_its_cases(alone):
    cases = bl.simulate(CLINIC, 3000, seed=1)
    full = bl.fit(CLINIC, cases, experience=0).network
    grown = bl.learn_tree(full, "dysp").network if alone else bl.learn(cases, trees=True).network
    assert isinstance(grown["dysp"].definition, bl.Tree)
    assert grown["dysp"].experience.sum() == pytest.approx(3000)
    assert any("counts twice" in notice for notice in bl.fit(grown, cases).notices)
    assert not any("counts twice" in notice for notice in bl.fit(grown, cases[:500]).notices)
    before = bl.compile(grown).query({})["dysp"][0]
    after = bl.compile(bl.adapt(grown, dict(zip(cases.columns, cases.row(0), strict=True)))).query({})[
        "dysp"
    ][0]
    assert after == pytest.approx(before, abs=0.002)
    assert 0.9 < np.ptp(interval(grown, "dysp")) / np.ptp(interval(full, "dysp")) < 1.5


def test_fit_takes_a_mapping_and_says_when_an_experience_finds_no_node():
    coin = bl.Network([bl.Node("Coin", ["heads", "tails"], experience=0)])
    fit = bl.fit(
        coin, pl.DataFrame({"toss": ["heads"] * 3 + ["tails"]}), mapping={"toss": "Coin"}, experience=1000
    )
    assert fit.network["Coin"].table.tolist() == [0.75, 0.25]
    assert "The experience of 1,000 was not used: every node has its own already." in fit.notices
    assert bl.forget_counts(fit.network) == coin


def test_a_dynamic_nodes_name_stands_for_its_first_steps_too():
    start = bl.Node("S", ["on", "off"], experience=0, counts=[3, 1])
    net = bl.Network([bl.Node("S", ["on", "off"], ["S[t-1]"], first={1: start})], horizon=3)
    assert bl.forget_counts(net, "S")["S[0]"].table.tolist() == [0.5, 0.5]
    assert bl.accept_as_prior(net, "S")["S[0]"].experience == 4
    with pytest.raises(bl.InvalidData, match="start at step 2,019"):
        bl.fit_sequences(net, pl.DataFrame({"S[2019]": ["on"], "S[2020]": ["off"]}))
