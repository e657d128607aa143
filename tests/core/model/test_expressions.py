import contextlib
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import integrate, stats

import bayesloom as bl
from bayesloom.model.definitions import expression
from bayesloom.model.definitions.expression import Expression, ExpressionError

INF = math.inf
BOUNDS = [-INF, 0.2, 1, 2.5, 4, 30, INF]
PARENTS = [
    bl.Node("Rain", ["no", "yes"]),
    bl.Node("Risk level", ["low", "mid", "high"]),
    bl.Node("N", [0, 1, 4]),
    bl.Node("X", kind="interval", values=[0, 10, 30]),
    bl.Node("Z", kind="interval", values=[0, 10]),
]


def table(text, parents=(), states=None, values=BOUNDS):
    kind = {} if states else {"kind": "interval", "values": values}
    return bl.Network([*PARENTS, bl.Node("Y", states, parents, Expression(text), **kind)])["Y"].table


@pytest.mark.parametrize(
    ("text", "peer"),
    [
        ("Normal(1, 2)", stats.norm(1, 2)),
        ("LogNormal(0.5, 0.7)", stats.lognorm(0.7, scale=math.exp(0.5))),
        ("beta(2, 3)", stats.beta(2, 3)),
        ("beta(2, 3, 1, 5)", stats.beta(2, 3, 1, 4)),
        ("gamma(2, 1.5)", stats.gamma(2, scale=1.5)),
        ("exponential(4)", stats.expon(scale=0.25)),
        ("weibull(1.5, 2)", stats.weibull_min(1.5, scale=2)),
        ("uniform(0, 3)", stats.uniform(0, 3)),
        ("triangular(0, 2, 5)", stats.triang(0.4, 0, 5)),
        ("triangular(1, 1, 5)", stats.triang(0, 1, 4)),
        ("triangular(0, 4, 4)", stats.triang(1, 0, 4)),
        ("pert(0, 1, 5)", stats.beta(1.8, 4.2, 0, 5)),
        ("truncate(normal(1, 2), 0, 3)", stats.truncnorm(-0.5, 1, 1, 2)),
        ("truncate(normal(-20, 2), 0)", stats.truncnorm(10, INF, -20, 2)),
        ("bernoulli(0.3)", stats.bernoulli(0.3)),
        ("binomial(5, 0.3)", stats.binom(5, 0.3)),
        ("binomial(3, 1)", stats.binom(3, 1)),
        ("poisson(2.5)", stats.poisson(2.5)),
        ("poisson(0)", stats.poisson(0)),
        ("geometric(0.3)", stats.geom(0.3, loc=-1)),
        ("NegativeBinomial(2.5, 0.4)", stats.nbinom(2.5, 0.4)),
    ],
)
def test_distributions_agree_with_scipy(text, peer):
    assert_allclose(table(text), np.diff(peer.cdf(np.array(BOUNDS) - 1e-13)), atol=1e-11)


def test_far_tails_keep_their_digits():
    assert table("normal(0, 1)")[-1] == pytest.approx(stats.norm.sf(30), rel=1e-10, abs=0)


def test_counts_on_numbered_states_in_any_order():
    assert_allclose(table("binomial(2, 0.1)", states=[2, 0, 1]), [0.01, 0.81, 0.18])
    assert_allclose(table("truncate(poisson(1))", states=[0, 2]), [2 / 3, 1 / 3])
    assert_allclose(table("truncate(poisson(1), 1, 2)", states=[0, 1, 2]), [0, 2 / 3, 1 / 3])
    assert_allclose(table("censor(geometric(0.5))", states=[0, 1, 2]), [0.5, 0.25, 0.25])
    assert_allclose(table("binomial(2, 0.5)", values=[0, 1, 2]), [0.25, 0.75])


@pytest.mark.parametrize(
    "text",
    [
        "1 + 2 * 3 == 7 and 2 ^ 3 ** 2 = 512 && -2 ^ 2 == -4 and 8 / 4 / 2 == 1 and 5 - 2 - 1 == 2",
        "0.1 + 0.2 == 0.3 and 1 - 0.9 - 0.1 == 0 and floor(0.3 / 0.1) == 3 and round(-2.5) == -3",
        "1 + -0.9 + -0.1 == 0 and -0.3 + 0.1 + 0.2 == 0 and sum(0.1, 0.2, -0.3) == 0 and -inf + 1 < 0",
        "mean(0.1, 0.2, -0.3) == 0",
        "NOT 1 > 2 and 1 < 2 ≤ 2 and !(1 <> 1) and 3 in (1, 3) and -7 % 3 == 2  # a comment",
        "true or 1 / 0 > 0",
        "if(false, sqrt(-1), false, 5, 6) == 6 and xor(true, true, true)",
        "log(8, 2) == 3 and ln(exp(2)) == 2 and max(1, 5, 2) == 5 and factorial(4) == 24 and cos(pi) == -1",
    ],
)
def test_true_statements(text):
    assert table(text, states=["no", "yes"]).tolist() == [0, 1]


@pytest.mark.parametrize("text", ["0.3 - 0.1 - 0.2", "0.3 + (-0.1) + (-0.2)", "sum(0.3, -0.1, -0.2)"])
def test_a_sum_on_an_edge_falls_in_one_state_however_it_is_written(text):
    assert table(text, values=[-1, 0, 1]).tolist() == [0, 1]


def test_states_as_conditions_and_results():
    text = 'if(Rain and `Risk level` >= mid, "bad", `Risk level` in ("low"), good, weights(1, 3))'
    rows = table(text, ["Rain", "Risk level", "N"], ["good", "bad"])
    assert rows[:, :, 1, 1].tolist() == [[0, 0.75, 0.75], [0, 1, 1]]
    assert table("`Risk level`", ["Risk level"], ["high", "mid", "low"]).tolist() == np.eye(3)[::-1].tolist()
    assert_allclose(table("mixture(N, yes, 1, bernoulli(0.5))", ["N"], ["no", "yes"])[:, 1], [0.5, 0.75, 0.9])


def test_interval_parents_are_integrated_over():
    assert_allclose(table("X > 3", ["X"], ["yes", "no"])[:, 0], [0.7, 1])
    exact = integrate.quad(lambda x: stats.norm.cdf(4, x / 2, 1), 0, 10)[0] / 10
    assert table("normal(X / 2, 1)", ["X"], values=[-INF, 4, INF])[0, 0] == pytest.approx(exact, abs=1e-8)
    # The sum of two uniform numbers is triangular.
    assert_allclose(table("X + Z", ["X", "Z"], values=[0, 5, 10, 40])[0, 0], [0.125, 0.375, 0.5], atol=2e-3)


@pytest.mark.parametrize(
    ("text", "position", "message"),
    [
        ("", 0, "empty"),
        ("1 + * 2", 4, "not expected"),
        ("normal(1, 2", 11, "closing bracket"),
        ("1 + `Risk", 4, "never closed"),
        ("Risk level", 5, "backquotes"),
        ("__import__('os').x", 16, "no meaning"),
        ("2 * rain", 4, "Did you mean 'Rain'"),
        ("1 + nromal(1, 2)", 4, "Did you mean 'normal'"),
        ("normal(0,5, 1)", 0, r"Write normal\(mean, sd\)"),
        ("1 + normal(0, 1)", 4, "can only be the result"),
        ('if(Rain == "maybe", 1, 2)', 11, "not a state of 'Rain'"),
        ("1 + `Risk level`", 4, "not numbers"),
        ("4 / N", 2, "Where N = 0: 4 / 0 has no value"),
        ("if(N, 1, 2)", 3, "condition is needed"),
        ("normal(1, N)", 0, "sd > 0"),
        ("2 * N", 0, "Where N = 4: the result 8 is in no state"),
        ("normal(0, 1)", 0, "50% of normal"),
        ("truncate(uniform(7, 8))", 0, "Nothing is left"),
        ("weights(1)", 0, "a number for each"),
        ("weights(N, 0)", 0, "not all 0"),
        ("(" * 5000 + "1" + ")" * 5000, 100, "nested"),
        ("1+" * 30_000, 50_000, "characters at most"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_errors_point_at_the_character(text, position, message):
    with pytest.raises(ExpressionError, match=message) as refusal:
        table(text, ["Rain", "Risk level", "N"], values=[0, 1, 5])
    assert (refusal.value.position, refusal.value.node) == (position, "Y")


def test_the_deepest_nesting_and_a_long_sum_work():
    assert table("if(false, 0, " * 98 + "1" + ")" * 98, states=[0, 1])[1] == 1
    assert table("abs(" * 98 + "1" + ")" * 98, states=[0, 1])[1] == 1
    assert table("+".join(["1"] * 2000), states=[0, 2000])[1] == 1


def test_a_table_is_generated_once(monkeypatch):
    network = bl.Network([*PARENTS, bl.Node("Y", ["yes", "no"], ["X", "N"], Expression("X > 3"))])
    monkeypatch.delattr(expression, "tabulate")
    edited = network.replace(nodes=[*PARENTS, network["Y"].replace(title="Deep", experience=3)])
    assert edited["Y"].table[0, 0, 0] == pytest.approx(0.7)
    assert edited["Y"].families[0].parents == ("X",)


ATOMS = st.sampled_from(["N", "Rain", "X", "0", "1", "0.5", "inf", "1e308", '"yes"', "no"])
FORMS = [
    "({} + {})",
    "({} - {})",
    "({} ^ {})",
    "({} < {})",
    "({} or {})",
    "if(Rain, {}, {})",
    "normal({}, {})",
]
FORMS += ["binomial({}, {})", "beta({}, {})", "truncate({}, {})", "censor(gamma({}, {}))", "weights({}, {})"]
FORMS += ["mixture({}, {})", "round({}, {})", "uniform(-{}, {})", "negative_binomial({}, {})"]


@settings(max_examples=150)
@given(
    st.recursive(
        ATOMS, lambda inner: st.builds(str.format, st.sampled_from(FORMS), inner, inner), max_leaves=4
    ),
    st.sampled_from([None, ["yes", "no"], [0, 1], ["a", "b"]]),
)
def test_any_expression_gives_a_proper_table_or_a_refusal(text, states):
    with contextlib.suppress(ExpressionError):
        rows = table(text, ["N", "Rain", "X"], states, [-INF, 0.5, INF])
        assert rows.min() >= 0
        assert_allclose(rows.sum(axis=-1), 1)


@pytest.mark.parametrize("point", [0.0, 5.0, -0.3])
@pytest.mark.parametrize("reach", [10, INF])
def test_an_interval_that_holds_one_number_equals_it_and_its_neighbours_do_not(point, reach):
    bounds = [point - reach, point, math.nextafter(point, INF), point + reach]
    x = bl.Node("X", ["below", "at", "above"], kind="interval", values=bounds)
    for sign, expected in (("<", [1, 0, 0]), ("==", [0, 1, 0]), (">", [0, 0, 1])):
        network = bl.Network([x, bl.Node("Y", ["yes", "no"], ["X"], Expression(f"X {sign} {point}"))])
        assert network["Y"].table[:, 0].tolist() == expected
