"""Scoring and imputing tables of cases."""

import datetime as dt
import json
import math
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest

import bayesloom as bl
from bayesloom.analysis.case_scores import score
from bayesloom.analysis.imputation import impute
from bayesloom.learning.simulation import simulate
from bayesloom_resources import EXAMPLES

CLINIC = bl.load(EXAMPLES[0].network_path)
PATIENTS = pl.DataFrame(
    {
        "Id": ["007", "008", "009", "010"],
        "xray": ["yes", "yes", "yes", None],
        "dysp": ["yes", "no", "yes", None],
        "smoke": ["Yes", None, "Yes", None],
        "lung": [None, None, "yes", "yes"],
        "either": [None, None, None, "no"],
    }
)


def test_each_case_gets_the_figures_of_the_information_gain_report():
    scores = score(CLINIC, PATIENTS)
    np.testing.assert_allclose(scores.log_loss[:2], [4.170870, 4.657630], atol=1e-6)
    np.testing.assert_allclose(scores.information_gain[:3], [1.207453, -0.650846, 4.925369], atol=1e-6)
    assert (scores.log_loss[3], scores.information_gain[3], scores.impossible) == (math.inf, -math.inf, [4])
    assert scores.report().main.roles == {1: "bad", 3: "bad"}
    assert "the case in row 4" in str(scores)
    assert json.loads(scores.to_json())["information_gain"][3] == "-inf"


def test_the_target_is_predicted_without_its_own_value():
    scores, expected = (
        score(CLINIC, PATIENTS),
        bl.compile(CLINIC).query(dict.fromkeys(["xray", "dysp", "smoke"], "yes")),
    )
    np.testing.assert_allclose(scores.posteriors["lung"][[0, 2]], [expected["lung"]] * 2)
    np.testing.assert_allclose(
        scores.node_log_loss["lung"], [np.nan, np.nan, -expected.log2("lung")[0], np.inf]
    )
    assert scores.accuracy("lung") == 0.5
    table = scores.beside_data()
    assert table["Id"].to_list() == PATIENTS["Id"].to_list()
    assert table["Lung cancer: most likely"].to_list() == ["yes", "no", "yes", "no"]


def test_a_posterior_too_small_for_a_float_has_a_finite_log_loss():
    signs = [bl.Node(name, ["a", "b"], ["T"], [[1e-200, 1], [1, 1e-200]]) for name in "XY"]
    network = bl.Network([bl.Node("T", ["a", "b"]), *signs])
    scores = score(network, pl.DataFrame({"T": ["a"], "X": ["a"], "Y": ["a"]}), ["T"])
    assert scores.node_log_loss["T"][0] == pytest.approx(400 * math.log2(10))


def test_imputing_fills_gaps_in_the_files_own_spelling_and_changes_nothing_else():
    result = impute(CLINIC, PATIENTS)
    assert result.to_frame().rows() == [
        ("007", "yes", "yes", "Yes", "yes", "yes"),
        ("008", "yes", "no", "Yes", "no", "no"),
        ("009", "yes", "yes", "Yes", "yes", "yes"),
        ("010", None, None, None, "yes", "no"),
    ]
    assert result.impossible == [4] and "row 4" in str(result)
    assert result.to_dict()["cells"][0] == {
        "row": 1, "column": "lung", "state": "yes", "probability": pytest.approx(0.7237, abs=1e-4)
    }  # fmt: skip


def test_an_interval_in_a_column_of_numbers_is_filled_with_its_middle():
    network = bl.Network([bl.Node("Age", kind="interval", values=[0, 20, 65], table=[0.3, 0.7])])
    assert impute(network, pl.DataFrame({"Age": [3.5, None]})).to_frame()["Age"].to_list() == [3.5, 42.5]


def test_sampled_imputation_keeps_the_shares_that_the_likeliest_state_distorts():
    gappy = simulate(CLINIC, 5000, missing=0.7)

    def share(method):
        return (impute(CLINIC, gappy, method=method).to_frame()["xray"] == "yes").mean()

    assert share("sample") == pytest.approx(0.1103, abs=0.015) and share("likeliest") < 0.08


TYPED = bl.Network(
    [
        bl.Node("Wet", ["yes", "no"], table=[0.2, 0.8]),
        bl.Node("Age", kind="interval", values=[0, 20, 65], table=[0.3, 0.7]),
        bl.Node("Size", ["small", "large"], values=[1, 2], table=[0.3, 0.7]),
        bl.Node("Soil", ["clay", "sand"], table=[0.3, 0.7]),
    ]
)


def test_imputing_keeps_each_columns_type(tmp_path):
    noon = dt.datetime(2024, 3, 1, 12, 0, 0, 250)
    frame = pl.DataFrame(
        {
            "Wet": [True, None],
            "Age": pl.Series([3, None], dtype=pl.Int16),
            "Size": pl.Series([1, None], dtype=pl.Float32),
            "Soil": pl.Series(["clay", None], dtype=pl.Enum(["Sand", "clay"])),
            "Paid": [False, None],
            "Code": ["1", "2"],
            "Kind": pl.Series(["a", None], dtype=pl.Categorical),
            "Day": [noon.date(), None],
            "Clock": [noon.time(), None],
            "When": pl.Series([noon, None]).dt.replace_time_zone("Europe/Paris"),
            "Took": [dt.timedelta(hours=5, microseconds=7), None],
            "Price": [Decimal("1.50"), None],
            "^no.*$": pl.Series([None, None], dtype=pl.Boolean),
        }
    )
    frame.write_parquet(tmp_path / "typed.parquet")
    for source in (frame, tmp_path / "typed.parquet"):
        filled = impute(TYPED, source).to_frame()
        assert filled.schema == frame.schema
        assert filled.rows() == [frame.row(0), (False, 42, 2, "Sand", *frame.row(1)[4:])]
        assert score(TYPED, source).beside_data()[:, : frame.width].equals(frame)


def test_imputing_keeps_the_types_of_pandas_and_of_a_workbook(tmp_path):
    frame = pd.DataFrame(
        {
            "Wet": [True, None],
            "Age": pd.array([3, None], "Int64"),
            "Size": [1.0, None],
            "Paid": [True, False],
            "Code": ["1", "2"],
            "When": pd.to_datetime(["2024-03-01 12:00", None]),
        }
    )
    filled = impute(TYPED, frame).to_frame()
    assert filled.dtypes == [pl.Boolean, pl.Int64, pl.Float64, pl.Boolean, pl.String, pl.Datetime]
    assert filled.row(1) == (False, 42, 2, False, "2", None)
    bl.write_data(pl.DataFrame({"Wet": [True, None], "Paid": [True, False]}), tmp_path / "truths.xlsx")
    assert impute(TYPED, tmp_path / "truths.xlsx").to_frame().rows() == [(True, True), (False, False)]


def test_a_type_that_cannot_hold_the_filling_gives_way():
    network = bl.Network([bl.Node("X", [0.5, 1], table=[0.9, 0.1]), TYPED["Soil"]])
    frame = pl.DataFrame({"X": [1, None], "Soil": pl.Series(["clay", None], dtype=pl.Enum(["clay"]))})
    assert impute(network, frame).to_frame().rows() == [(1, "clay"), (0.5, "sand")]
