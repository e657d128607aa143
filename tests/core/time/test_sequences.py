import itertools
import pickle
import re
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import polars as pl
import pytest

import bayesloom as bl
from bayesloom.editing.nodes import add_node
from bayesloom.formats.bloom_reader import read_bloom
from bayesloom.formats.bloom_writer import write_bloom
from bayesloom.learning.sequences import fit_sequences
from support.diagrams import umbrella

WORDS = {"y": "yes", "n": "no", "?": None}


def long_table(*sequences, column="Rain"):
    rows = [
        (f"s{number}", step + 7, WORDS[letter])
        for number, text in enumerate(sequences)
        for step, letter in enumerate(text)
    ]
    return pl.DataFrame(rows, ["sequence", "step", column], orient="row")


def test_transitions_are_counted_within_sequences_and_across_steps():
    data = long_table("yynyy", "nn", "y")
    for table in (data, data.reverse(), data.drop("step")):
        fit = fit_sequences(umbrella(), table, experience=0)
        assert fit.method == "counting"
        assert re.search(r"Tables learned +2 of 3", str(fit))
        assert {name: counts.tolist() for name, counts in fit.counts.items()} == {
            "Rain": [[2, 1], [1, 1]],
            "Rain[0]": [2, 1],
        }
    np.testing.assert_allclose(read_bloom(write_bloom(fit.network))["Rain[0]"].table, [2 / 3, 1 / 3])


def test_a_wide_table_gives_the_same_and_a_skipped_step_is_unobserved():
    wide = pl.DataFrame({"Rain[0]": ["yes", "no"], "Rain[1]": [None, "no"], "Rain[2]": ["no", "yes"]})
    first, second = (
        fit_sequences(umbrella(), data, experience=2)
        for data in (wide, long_table("y?n", "nny").drop_nulls())
    )
    np.testing.assert_allclose(first.network["Rain"].table, second.network["Rain"].table)
    assert second.counts["Rain"].sum() == pytest.approx(4)


def test_one_step_of_em_gives_the_counts_of_enumerating_the_hidden_paths():
    network, texts = umbrella(start=(0.3, 0.7), stay=((0.8, 0.2), (0.4, 0.6))), ["yny", "nnyyn", "y?n"]
    start, stay, seen = (network[name].table for name in ("Rain[0]", "Rain", "Umbrella"))
    expected = np.zeros((2, 2))
    for text in texts:
        paths = np.array(list(itertools.product([0, 1], repeat=len(text))))
        chances = start[paths[:, 0]] * stay[paths[:, :-1], paths[:, 1:]].prod(axis=1)
        for step, letter in enumerate(text):
            chances *= 1 if letter == "?" else seen[paths[:, step], "yn".index(letter)]
        np.add.at(expected, (paths[:, :-1], paths[:, 1:]), chances[:, None] / chances.sum())
    data = long_table(*texts, column="Umbrella")
    np.testing.assert_allclose(
        fit_sequences(network, data, experience=0, max_iterations=1).counts["Rain"], expected
    )
    assert (np.diff(fit_sequences(network, data, experience=1, tolerance=1e-9).trace) > -1e-9).all()


def test_hidden_states_that_look_alike_get_restarts_or_a_warning():
    network = umbrella(start=(0.5, 0.5), stay=((0.5, 0.5), (0.5, 0.5)))
    network = network.replace(nodes=[network["Rain"], network["Umbrella"].replace(table=[[0.5, 0.5]] * 2)])
    data = long_table("yyyynnnn", "nnyyy", column="Umbrella")
    assert "the hidden Rain apart" in str(fit_sequences(network, data, experience=0, restarts=0))
    sent = []

    class Elsewhere(ThreadPoolExecutor):
        def submit(self, call):
            sent.append(call)
            return super().submit(pickle.loads(pickle.dumps(call)))

    with Elsewhere(2) as pool:
        here, there = (fit_sequences(network, data, experience=0, executor=each) for each in (None, pool))
    assert here.traces == there.traces and len(sent) == 9 and "apart" not in str(here)


def test_the_kind_of_space_in_a_name_does_not_split_a_sequence():
    data = long_table("yyn").with_columns(sequence=pl.Series(["pump 1", "pump\u00a01", "pump  1"]))
    assert fit_sequences(umbrella(), data, experience=0).cases == 1


def test_without_a_first_table_one_is_made_and_learned():
    network = bl.Network([umbrella()["Rain"].replace(first=())], horizon=3)
    assert fit_sequences(network, long_table("yn", "yy"), experience=0).network["Rain[0]"].table.tolist() == [
        1,
        0,
    ]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda data: data.drop("sequence"), "Rows 1 and 3 are both step 7"),
        (lambda data: data.with_columns(step=pl.col("step") / 2), "row 1: a step must be a whole number"),
        (lambda data: data.with_columns(step=pl.col("step") * 10**9), "steps into its sequence"),
        (lambda data: data.with_columns(Place=pl.col("Rain")), "'Place' is static"),
    ],
)
def test_unclear_sequences_are_refused(change, cause):
    network = add_node(umbrella(), bl.Node("Place", ["yes", "no"], static=True))
    with pytest.raises(bl.BayesloomError, match=cause):
        fit_sequences(network, change(long_table("yn", "nn")), experience=0)
