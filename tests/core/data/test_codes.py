"""Codes that look like numbers, and numbers that are spelled in several ways."""

import polars as pl
import pytest

import bayesloom as bl
from bayesloom.data.matching import DataMapping, match


def table(*cells):
    return pl.DataFrame({"x": cells})


@pytest.mark.parametrize("plans", [None, {"x": "category"}])
@pytest.mark.parametrize(
    "codes", [("1.1", "1.2", "1.10", "1.20"), ("1,1", "1,2", "1,10"), ("01234", "1234", "2139")]
)
def test_codes_stay_apart(codes, plans):
    cases = bl.encode(table(*codes, *codes), plans)
    assert cases.variables[0].states == codes
    assert cases.codes.tolist() == [2 * list(range(len(codes)))]
    assert "holds codes" in cases.notices[0]


@pytest.mark.parametrize(
    ("cells", "states"),
    [
        (("1", "1", "1.0", "2"), ("1", "2")),
        (("0.5", "0.50", "1", "1", "1.0"), ("0.5", "1")),
        (("1", "1", "1.0", "many"), ("1", "many")),
        (("00000", "000000", "1", "1", "1.0"), ("0", "1")),
        (("1", "1", "1.0", "1.1", "1.10"), ("1", "1.1", "1.10")),
    ],
)
def test_spellings_of_one_number_merge_with_a_notice(cells, states):
    cases = bl.encode(table(*cells))
    assert cases.variables[0].states == states and cases.codes.min() == 0
    assert "'1.0' as '1'" in cases.notices[-1]


def test_a_later_file_matches_codes_as_they_are_written():
    network = bl.learn(table(*["1", "1.1", "1.10", "1.2"] * 2)).network
    assert network["x"].states == ("1", "1.1", "1.2", "1.10")
    assert bl.cases_for(network, table("1.10", "1.0", "1.2", "1,10")).codes.tolist() == [[3, 0, 2, 3]]
    later = table("1.2", "1.20", "1.1")
    assert [each.value for each in match(network, later).unmatched_values] == ["1.20"]
    mapping = DataMapping(values={"x": {"1.20": None}})
    assert bl.cases_for(network, later, mapping).codes.tolist() == [[2, -1, 1]]


def test_a_frame_keeps_codes_as_text_and_measurements_as_numbers():
    assert bl.read_data(table("1.1", "1.10")).to_frame()["x"].to_list() == ["1.1", "1.10"]
    assert bl.read_data(table("1.50", *(f"{n}.5" for n in range(20)))).to_frame()["x"].dtype == pl.Float64
