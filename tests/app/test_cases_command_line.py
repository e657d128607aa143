"""The subcommands on cases, with the two-dice example."""

import json

import numpy as np
import polars as pl
import pytest

import bayesloom as bl
from bayesloom_resources import EXAMPLES
from support.command_line import run

CLINIC = EXAMPLES[0].network_path
[EXAMPLE] = [example for example in EXAMPLES if example.stem == "two-dice"]
DICE, THROWS = EXAMPLE.network_path, EXAMPLE.data_path


def test_fit_accept_and_fit_again(tmp_path):
    learned, accepted = tmp_path / "learned.bloom", tmp_path / "accepted.bloom"
    status, out, _ = run("fit", DICE, THROWS, "-o", learned)
    assert status == 0 and "no experience table" in out and "Prior, data and learned" not in out
    assert bl.load(learned)["Red"].table[5] == pytest.approx(1 / 3)

    def six(network):
        return json.loads(run("fit", network, THROWS, "--json")[1])["tables"]["Red"]["learned"][0][5]

    assert run("accept", learned, "-o", accepted)[0] == 0
    assert (six(learned), six(accepted)) == pytest.approx((1 / 3, 7 / 18))
    assert run("accept", accepted, "-o", learned)[0] == 1
    assert run("forget", learned, "-o", accepted)[0] == 0
    assert bl.load(accepted)["Red"].table[5] == pytest.approx(1 / 6)


def test_fit_with_nothing_to_learn_points_to_the_option(tmp_path):
    data, out = tmp_path / "cases.csv", tmp_path / "out.bloom"
    data.write_text("smoke;lung\nY;no\nY;no\nno;\n")
    status, _, message = run("fit", CLINIC, data, "-o", out, "--value", "smoke:Y=yes")
    assert status == 1 and "--experience N" in message and not out.exists()
    options = "--value", "smoke:Y=yes", "--experience", "0", "--smooth", "1", "--accept"
    assert run("fit", CLINIC, data, "-o", out, *options, "--report", tmp_path / "r.html")[0] == 0
    lung = bl.load(out)["lung"]
    np.testing.assert_allclose(lung.prior[0], [0.25, 0.75])
    assert lung.counts is None and "smoothed" in (tmp_path / "r.html").read_text()


def test_robustness_and_adapt(tmp_path):
    assert json.loads(run("robustness", DICE, THROWS, "--json")[1])["unstable"] == []
    assert run("adapt", DICE, "-e", "Total=12", "--fading", "0.5", "-o", tmp_path / "a.bloom")[0] == 0
    assert bl.load(tmp_path / "a.bloom")["Red"].table[5] == pytest.approx((500 / 6 + 1) / 501)


def test_simulate_score_and_impute(tmp_path):
    drawn, scored, filled = (tmp_path / name for name in ("drawn.csv", "scored.csv", "filled.xlsx"))
    assert run("simulate", DICE, "-e", "Total=11", "-n", "200", "--missing", "0.2", "-o", drawn)[0] == 0
    assert set(pl.read_csv(drawn, null_values="?")["Red"]) == {5, 6, None}
    status, out, _ = run("score", DICE, drawn, "--nodes", "Blue", "--write", scored)
    table = pl.read_csv(scored, null_values="?").drop_nulls(["Red", "Total"])
    assert status == 0 and "Predictions" in out
    assert (table["Blue die: most likely"] == 11 - table["Red"]).all()
    assert run("impute", DICE, drawn, "-o", filled)[0] == 0
    table = pl.read_excel(filled)
    assert table.height == 200 and (table["Red"] + table["Blue"] == table["Total"]).sum() == 200


def test_a_wrong_suffix_is_refused_before_any_work(tmp_path):
    for arguments in (("fit", DICE, "absent.csv"), ("impute", DICE, "absent.csv"), ("simulate", DICE)):
        status, _, message = run(*arguments, "-o", tmp_path / "out.doc")
        assert status == 1 and "out.doc" in message
