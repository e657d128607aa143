"""What stands among the cases in real files, and frames as analysts really have them."""

import pandas as pd
import polars as pl
import pytest

import bayesloom as bl

TABLE = "Depth,Soil\n1.5,clay\n2,sand\n4,clay\n"
ROWS = [(1.5, "clay"), (2, "sand"), (4, "clay")]
COIN = bl.Network([bl.Node("A", ["1", "0"], experience=0), bl.Node("B", ["lo", "very hi"], experience=0)])


@pytest.mark.parametrize(
    "text",
    [
        f"```csv\n{TABLE}```\n",
        f"Sure, here it is:\n\n```\n{TABLE}```\nAnything else, just ask\n",
        "| Depth | Soil |\n|---:|:---|\n| 1.5 | clay |\n| 2 | sand |\n| 4 | clay |\n",
        f"# Site 4, north field\n# made up\n{TABLE}",
        TABLE.replace("2,", "# probe was changed\n2,"),
        TABLE + "\x1a",
        TABLE.replace("Soil\n", "Soil\n-,\n"),
        TABLE.replace("Soil\n", "Soil\ncm,\n"),
        TABLE.replace("Soil\n", "Soil\n[fathoms],(type)\n"),
    ],
)
def test_rows_that_are_no_cases_are_skipped_with_a_notice(saved, text):
    data = bl.read_data(saved(text))
    assert (data.columns, data.to_frame().rows()) == (("Depth", "Soil"), ROWS)
    assert data.notices


@pytest.mark.parametrize("first", ["unknown,loam", "(5),", "cm,clay", "<0.5,", "-,m", "#4,"])
def test_an_odd_first_case_is_kept(saved, first):
    assert len(bl.read_data(saved(TABLE.replace("Soil\n", f"Soil\n{first}\n")))) == 4


def test_full_width_digits_are_numbers(saved):
    assert bl.read_data(saved(TABLE.replace("1.5", "１．５"))).to_frame().rows() == ROWS


def test_a_header_may_start_with_a_hash(saved):
    data = bl.read_data(saved("# A,B\n1,lo\n0,lo\n"))
    assert bl.cases_for(COIN, data).codes.tolist() == [[0, 1], [0, 0]]


def test_a_row_of_unknown_units_is_refused_with_the_way_on(saved):
    text = "Depth,Mass\nfathoms,stone\n" + "".join(f"{n % 17}.5,{n % 19}\n" for n in range(40))
    with pytest.raises(bl.InvalidData, match=r"row 2: 'fathoms'.*units or notes, delete it"):
        bl.encode(saved(text))


@pytest.mark.parametrize("finding", ["{lo,hi}", "{lo 0.2, hi 0.8}", "~{lo}", "[0, 10]", "5+-2", ">4.5"])
def test_neticas_uncertain_findings_are_refused_by_name(saved, finding):
    with pytest.raises(bl.FileError, match=r"line 4: .* uncertain findings") as refusal:
        bl.read_data(saved(f"// ~->[CASE-1]->~\nA B\n1 lo\n0 {finding}\n", "cases.cas"))
    assert finding in str(refusal.value)


@pytest.mark.parametrize("header", ["#,A,B", "# A B", "#A,B", "# A, B"])
@pytest.mark.parametrize("cases", ['2.5,1,"very hi"\n1,#1,N/A\n', '2.5 1 "very hi"\n1 #1 N/A\n'])
def test_hugins_commas_are_optional(saved, header, cases):
    found = bl.cases_for(COIN, saved(f"{header}\n{cases}", "cases.dat"))
    assert (found.codes.tolist(), found.weights.tolist()) == ([[0, 1], [1, -1]], [2.5, 1])


def test_a_frame_takes_weights_and_markers():
    frame = pd.DataFrame({"A": [1, 0, -99], "count": [3, 1, 2]})
    cases = bl.cases_for(COIN, bl.read_data(frame, weight="count", missing=-99))
    assert (cases.codes.tolist(), cases.weights.tolist()) == ([[0, 1, -1]], [3, 1, 2])


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame({"A": [True, False], "tags": [["x"], {}]}),
        pl.DataFrame({"A": [True, False], "^x.*$": [1, 2], "*": [1, 2]}),
    ],
)
def test_truths_match_0_and_1_whatever_the_other_columns_hold(frame):
    assert bl.cases_for(COIN, frame).codes.tolist() == [[0, 1]]


def test_a_pandas_frame_is_written(tmp_path):
    bl.write_data(pd.DataFrame(ROWS, columns=["Depth", "Soil"]), tmp_path / "out.csv")
    assert bl.read_data(tmp_path / "out.csv").to_frame().rows() == ROWS


@pytest.mark.parametrize("last", ["Average,2.5,", "MEAN:,2.5,#DIV/0!", "Total,5,\nAvg.,2.5,-"])
def test_a_last_row_of_means_is_skipped(saved, last):
    data = bl.read_data(saved(f"Site,Depth,Soil\nA,1,clay\nB,4,sand\n{last}\n"))
    assert len(data) == 2 and "a total or a note" in data.notices[0]


@pytest.mark.parametrize(
    "text",
    ["Rating,Days\nGood,1\nPoor,3\nAverage,2\n", "Build,Age,Sex\nSlim,31,f\nStout,40,m\nAverage,35,f\n"],
)
def test_a_last_case_may_be_average(saved, text):
    assert len(bl.read_data(saved(text))) == 3
