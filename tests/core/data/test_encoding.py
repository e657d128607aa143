import datetime as dt
from itertools import combinations
from zoneinfo import ZoneInfo

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bayesloom as bl
from bayesloom.data.discretising import METHODS, cut_points, interval_variable
from bayesloom.data.encoding import ColumnPlan, default_plans, encode, fit_encoding
from bayesloom.data.matching import cases_for
from bayesloom.data.reading import as_data, read_data
from bayesloom.data.writing import cases_frame
from support.corpus import shared_path


def network_of(cases):
    return bl.Network(
        bl.Node(each.name, each.states, kind=each.kind, values=each.values) for each in cases.variables
    )


@pytest.mark.parametrize(
    ("cells", "states"),
    [
        (["High", "None", "Low"], ("None", "Low", "High")),
        (["high", "low", "medium"], ("low", "medium", "high")),
        ([1.0, None, 0.0], ("0", "1")),
        (["10", "9", "?"], ("9", "10")),
        (["10-14", "≥ 15", "5-9", "<5"], ("<5", "5-9", "10-14", "≥ 15")),
        (["Wed", "Mon", "Sun"], ("Mon", "Wed", "Sun")),
        (["b10", "b2", "a"], ("a", "b2", "b10")),
        (["Yes", "yes ", "yes", "yes.", "ｙｅｓ", "no"], ("no", "yes")),
        (["AA", "aa", "Aa"], ("AA", "Aa", "aa")),
        (pl.Series(["z", "z"], dtype=pl.Enum(["z", "unseen", "a"])), ("z", "unseen", "a")),
    ],
)
def test_states_of_a_category(cells, states):
    assert encode(pl.DataFrame({"A": cells})).variables[0].states == states


def test_identifiers_and_free_text_are_left_out_and_said_so():
    count = np.arange(3000)
    frame = pl.DataFrame(
        {
            "n": count,
            "key": [f"k{n}" for n in count],
            "patient_id": count * 7 % 2000,
            "note": [f"seen on round {n} of many" for n in count],
            "same": ["x"] * 3000,
            "income": count * 13,
        }
    )
    cases = encode(frame)
    assert cases.names == ("income",)
    assert [notice.split("'")[1] for notice in cases.notices] == frame.columns[:5]
    assert "free text" in cases.notices[3]


def test_a_word_among_numbers_is_refused_until_it_is_called_missing():
    frame = pl.DataFrame({"x": [*map(str, range(20, 60, 2)), "n.d."]})
    with pytest.raises(bl.BayesloomError, match=r"Column 'x', row 21: 'n\.d\.' is no number"):
        encode(frame)
    assert encode(frame, {"x": ColumnPlan("number", missing=("n.d.",))}).codes[0, -1] == -1


def test_an_encoding_knows_only_its_training_rows_and_takes_any_others():
    train = pl.DataFrame({"x": np.linspace(0, 1, 50), "c": ["a", "b"] * 25})
    held_out = pl.DataFrame({"x": [-1e9, 1e9], "c": ["new", "B"]})
    encoding = fit_encoding(as_data(pl.concat([train, held_out])).take(range(50)))
    assert encoding.variables == fit_encoding(train).variables
    cases = encoding.apply(held_out)
    assert cases.codes.tolist() == [[0, 4], [-1, 1]]
    assert "not seen in fitting" in cases.notices[0]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.lists(st.integers(-5, 5) | st.floats(-1e12, 1e12, allow_subnormal=False), min_size=1, max_size=60),
    st.sampled_from(METHODS),
    st.integers(2, 9),
)
def test_no_bin_is_ever_empty(values, method, bins):
    numbers = np.array(values, float)
    cuts = cut_points(numbers, method, bins, classes=(np.arange(len(numbers)) % 3).astype(np.int16))
    counts = np.bincount(np.searchsorted(cuts, numbers, side="right"), minlength=len(cuts) + 1)
    assert counts.min() > 0
    assert min(2, len(set(values))) <= len(interval_variable("x", cuts)) <= bins


@pytest.mark.parametrize("method", METHODS[:3])
def test_labels_are_short_for_mostly_zeros_and_for_tiny_values(method):
    random = np.random.default_rng(0)
    for numbers in (np.append(np.zeros(800), random.uniform(1, 9, 200)), random.uniform(1e-9, 2e-9, 1000)):
        states = interval_variable("x", cut_points(numbers, method)).states
        assert len(states) == 5
        assert max(map(len, states)) <= 22


def test_equal_width_and_quantiles():
    assert cut_points(np.arange(101.0), "width", 4) == (25, 50, 75)
    numbers = np.random.default_rng(1).lognormal(size=10_000)
    shares = np.diff([0, *np.searchsorted(np.sort(numbers), cut_points(numbers)), 10_000]) / 10_000
    assert shares == pytest.approx(0.2, abs=0.021)
    assert cut_points(np.arange(4.0), bins=2, weights=np.array([3.0, 1, 1, 1])) == (1,)


@pytest.mark.parametrize("seed", range(5))
def test_kmeans_equals_brute_force(seed):
    numbers = np.sort(np.random.default_rng(seed).normal(size=14))

    def spread(gaps):
        return sum(part.var() * len(part) for part in np.split(numbers, gaps))

    found = np.searchsorted(numbers, cut_points(numbers, "kmeans", 4))
    assert spread(found) == pytest.approx(min(map(spread, combinations(range(1, 14), 3))))


def test_supervised_cuts_fall_where_the_target_changes():
    x = np.random.default_rng(2).uniform(0, 100, 3000)
    frame = pl.DataFrame({"x": x, "y": (x > 13) & (x < 71)})
    cuts = encode(frame, {"x": ColumnPlan("number", method="supervised")}, "y").variables[0].values[1:-1]
    assert cuts == pytest.approx((13, 71), abs=0.3)
    with pytest.raises(bl.BayesloomError, match="needs a target"):
        encode(frame, {"x": ColumnPlan("number", method="supervised")})


EVERY_PART = ColumnPlan("date", parts=("year", "month", "weekday", "hour"))


@pytest.mark.parametrize(
    "text",
    [
        "2024-03-25 15:04",
        "2024/3/25T15:04:05.123",
        "25.03.2024 15:04",
        "3/25/24 3:04 PM",
        "25-Mar-24 15:04",
        "45376.625",
        "1711379040",
        "Monday, March 25th, 2024 3:04pm",
        "Mon, 25 Mar 2024 15:04:00 +0100",
    ],
)
def test_spellings_of_a_date(text):
    assert cases_frame(encode(pl.DataFrame({"t": [text]}), {"t": EVERY_PART})).row(0) == (
        "2024",
        "Mar",
        "Mon",
        "15",
    )


def test_numbers_are_dates_by_default_only_in_a_column_named_so():
    days = [20240131, 20240201]
    frame = pl.DataFrame({"visit_date": days, "n": days})
    cases = encode(frame)
    assert cases_frame(cases).rows() == [("Jan", "Wed", "20240131"), ("Feb", "Thu", "20240201")]
    assert (cases_for(network_of(cases), frame).codes == cases.codes).all()


def test_dates_that_could_be_swapped_are_refused_until_told(saved):
    path = saved("t\n01/02/2024\n03/04/2024\n")
    with pytest.raises(bl.BayesloomError, match="'01/02/2024', in which the day or the month may come first"):
        encode(path)
    assert cases_frame(encode(read_data(path, day_first=True)))["t month"].to_list() == ["Feb", "Apr"]
    assert cases_frame(encode(read_data(path, day_first=False)))["t month"].to_list() == ["Jan", "Mar"]


@pytest.mark.parametrize(("form", "recorded_in"), [("%Y-%m-%dT%H:%MZ", None), ("%Y-%m-%d %H:%M", "UTC")])
def test_local_time_follows_summer_time_and_a_learned_network_finds_it_again(form, recorded_in):
    times = [dt.datetime(2024, 1, 1, tzinfo=dt.UTC) + dt.timedelta(hours=37 * n) for n in range(240)]
    frame = pl.DataFrame({"t": [time.strftime(form) for time in times]})
    cases = encode(frame, {"t": ColumnPlan("date", time_zone="Australia/Melbourne", recorded_in=recorded_in)})
    local = [time.astimezone(ZoneInfo("Australia/Melbourne")) for time in times]
    assert cases.codes.T.tolist() == [[time.month - 1, time.weekday(), time.hour] for time in local]
    assert (cases_for(network_of(cases), frame).codes == cases.codes).all()


CORPUS = {
    "data/abc_fish_fertility.tsv": (395, 7, 3),
    "data/abc_german_cities.tsv": (83, 13, 3),
    "data/abc_homelessness.tsv": (50, 10, 3),
    "data/abc_professors_salaries.tsv": (51, 9, 3),
    "data/bike_sharing_hourly.csv": (17544, 12, 1),
    "data/breast-cancer-ljubljana.csv": (286, 10, 0),
    "data/breast-cancer-wisconsin.csv": (699, 11, 1),
    "data/city_population.csv": (83, 12, 2),
    "data/city_population_original.csv": (83, 12, 2),
    "data/heart-cleveland.csv": (303, 14, 0),
    "data/horse-colic.csv": (300, 28, 1),
    "data/house-votes-84.csv": (435, 17, 0),
    "data/mushroom.csv": (8124, 23, 1),
    "data/soybean.arff": (683, 36, 0),
    "data/titanic.csv": (891, 15, 0),
    "data/vic_electricity.csv": (52608, 5, 1),
    "wild/cases/mb_cancer_missing.txt": (1000, 5, 0),
    "wild/cases/rnetica_abc.cas": (3, 5, 1),
    "wild/cases/vehicles.cas": (100, 8, 1),
}


@pytest.mark.parametrize("name", CORPUS)
def test_real_files_read_with_defaults_and_match_the_network_made_from_them(name):
    data = read_data(shared_path(f"corpus/{name}"))
    ignored = [plan for plan in default_plans(data).values() if plan.kind == "ignore"]
    assert (len(data), len(data.columns), len(ignored)) == CORPUS[name]
    cases = encode(data)
    states = [state for each in cases.variables for state in each.states]
    assert not {"?", "*", "nan"} & set(states)
    assert all(2 <= len(each) <= 24 for each in cases.variables)
    assert not any(state.startswith("'") or state.endswith(".0") for state in states)
    assert (cases_for(network_of(cases), data).codes == cases.codes).all()


def test_details_of_real_files():
    assert (encode(shared_path("corpus/data/house-votes-84.csv")).codes == -1).sum() == 392
    assert encode(shared_path("corpus/wild/cases/rnetica_abc.cas")).weights.tolist() == [1, 2, 1]
    with pytest.raises(bl.BayesloomError, match="CaMML"):
        read_data(shared_path("corpus/wild/cases/camml_asia.cas"))


DAY_COUNTS = list(range(45_000, 45_400, 7))


@pytest.mark.parametrize(
    "title",
    ["Sales to date", "SalesToDate", "year-to-date", "Balance at due date", "Due date (days)", "Date palms"],
)
def test_amounts_stay_amounts_though_their_title_mentions_a_date(title):
    [variable] = encode(pl.DataFrame({title: DAY_COUNTS})).variables
    assert (variable.name, variable.kind) == (title, "interval")


@pytest.mark.parametrize(
    "title", ["Date", "visit_date", "OrderDate", "Date of birth", "date_admitted", "Timestamp (UTC)", "Datum"]
)
def test_numbers_under_the_name_of_a_date_are_dates_with_a_notice(title):
    cases = encode(pl.DataFrame({title: DAY_COUNTS}))
    assert cases.names == (f"{title} month",)
    [notice] = cases.notices
    assert "were read as dates" in notice and "45000 as 2023-03-15" in notice


def test_written_dates_are_dates_under_any_title():
    cases = encode(pl.DataFrame({"Paid to date": ["2024-01-01", "2024-02-05", "2024-03-04"]}))
    assert (cases.names, cases.notices) == (("Paid to date month",), ())
