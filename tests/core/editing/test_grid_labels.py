import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bayesloom as bl
from bayesloom.editing.grid_labels import Axis, place_by_labels
from bayesloom.editing.grid_text import format_grid, split_cells

PARENTS = [Axis("a", "Alpha", ("yes", "no")), Axis("b", "Beta", ("yes", "no"))]
TABLE = np.array([[1.0, 9], [2, 8], [3, 7], [4, 6]])


def pasted(text, parents=PARENTS, labels=("on", "off"), turned=False):
    placed = place_by_labels(split_cells(text, None), parents, Axis("own", "Own", labels), turned)
    rows = np.prod([len(parent.states) for parent in parents], dtype=int)
    return placed and placed.pasted(np.zeros((rows, len(labels)))).tolist()


def turned_over(text):
    return "\n".join(map("\t".join, zip(*(line.split("\t") for line in text.splitlines()), strict=True)))


@given(st.permutations(range(4)), st.permutations(range(2)), st.booleans(), st.booleans())
def test_rows_and_parents_may_come_in_any_order_and_either_way_round(rows, parents, over, turned):
    labels = [[("yes", "no")[divmod(row, 2)[at]] for at in parents] for row in rows]
    corner = [PARENTS[at].title for at in parents]
    text = format_grid(TABLE[rows], column_labels=["yes", "no"], row_labels=labels, corner=corner)
    assert pasted(turned_over(text) if over else text, labels=("yes", "no"), turned=turned) == TABLE.tolist()


@pytest.mark.parametrize(
    "text",
    [
        "no\tno\t4\t6\nno\tyes\t3\t7\nyes\tno\t2\t8\nyes\tyes\t1\t9\n",
        "B\tA\toff\ton\nNO\tNo\t6\t4\n\tyes\t8\t2\nyes\tno\t7\t3\n\tyes\t9\t1\n",
        "Notes\tb\ta\ton\toff\nx\tno\tno\t4\t6\ny\tyes\tno\t3\t7\nz\tno\tyes\t2\t8\n\tyes\tyes\t1\t9\n",
        "My table\n\nb\ta?\ton\toff\nyes\tyes\t1\t9\nyes\tno\t3\t7\nno\tyes\t2\t8\nno\tno\t4\t6\n",
        "a\tb\ton\toff\tSum\nyes\tyes\t1\t9\t10\nyes\tno\t2\t8\t10\nno\tyes\t3\t7\t10\nno\tno\t4\t6\t10",
        "w\tno\tno\t4\t6\nx\tno\tyes\t3\t7\ny\tyes\tno\t2\t8\nz\tyes\tyes\t1\t9\n",
    ],
)
def test_labels_as_people_type_them(text):
    assert pasted(text) == TABLE.tolist()


def test_parents_without_headings_are_told_apart_by_their_states():
    parents = [PARENTS[0], Axis("b", "Beta", ("low", "high"))]
    assert pasted("high\tyes\t2\t8\nlow\tno\t3\t7\n", parents) == [[0, 0], [2, 8], [3, 7], [0, 0]]


def test_one_labelled_row_goes_to_its_place():
    assert pasted("no\tno\t4\t6") == [[0, 0], [0, 0], [0, 0], [4, 6]]


@pytest.mark.parametrize("turned", [False, True])
def test_where_labels_fit_either_way_round_the_sums_decide(turned):
    for text in (upright := "Alpha\tyes\tno\nyes\t0.9\t0.1\nno\t0.3\t0.7", turned_over(upright)):
        assert pasted(text, PARENTS[:1], ("yes", "no"), turned) == [[0.9, 0.1], [0.3, 0.7]]


def test_the_titles_of_a_transposed_copy_are_labels():
    parents = [Axis("age", "Age, years", ("< 5", "≥ 5")), PARENTS[1]]
    titles = [f"Beta = {b}, Age, years = {age}" for b in ("yes", "no") for age in ("< 5", "≥ 5")]
    text = format_grid(TABLE[[0, 2, 1, 3]].T, column_labels=titles, row_labels=[["on"], ["off"]])
    assert pasted(text, parents) == TABLE.tolist()


def test_a_payoff_matrix_may_have_either_parent_on_top():
    parents = [Axis("w", "Weather", ("sun", "rain")), Axis("t", "Take", ("umbrella", "nothing"))]
    matrix = "\tsun\train\numbrella\t20\t70\nnothing\t100\t0"
    for text in (matrix, turned_over(matrix)):
        assert pasted(text, parents, ("Utility",)) == [[20], [100], [70], [0]]


def test_numbers_may_be_labels():
    bits = [Axis(name, name, ("0", "1")) for name in "AB"]
    rows = "1\t1\t4\t6\n1\t0\t3\t7\n0\t1\t2\t8\n0\t0\t1\t9\n"
    assert pasted("A\tB\ton\toff\n" + rows, bits) == pasted(rows, bits) == TABLE.tolist()
    assert pasted("A\tB\t1\t0\n" + rows, bits, ("0", "1")) == TABLE[:, ::-1].tolist()
    assert pasted("1\tno\t4\t6\n0\tno\t2\t8", [bits[0], PARENTS[1]])[1::2] == [[2, 8], [4, 6]]
    assert pasted("A\tB\tExperience\n1\t0\t30", bits, ("Experience",)) == [[0], [0], [30], [0]]
    assert pasted("yes\t0\t1\nno\t1\t0", PARENTS[:1], ("0", "1")) == [[0, 1], [1, 0]]


@pytest.mark.parametrize(
    "text", ["0\t1\n1\t0", "on\toff\n0\t1\n1\t0", "first\t1\t9\nsecond\t2\t8", "7", "words"]
)
def test_a_block_without_the_parents_states_is_left_to_go_by_position(text):
    assert pasted(text, [Axis("A", "A", ("0", "1"))]) is None


@pytest.mark.parametrize("parents", [1, 2])
def test_the_nodes_own_states_on_top_are_not_taken_for_a_parents(parents):
    for rows in (1, 2, 4):
        assert pasted("yes\tno" + "\n0.9\t0.1" * rows, PARENTS[:parents], ("yes", "no")) is None


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("yes\tyes\t1\t9\nyes\tnoo\t2\t8\n", "'noo' is no state of Beta"),
        ("\t\toff\tone\nyes\tyes\t1\t9\n", "'one' is no state of Own"),
        ("yes\tno\t1\t9\nno\tno\t1\t9\nyes\tno\t2\t8\n", "Two numbers have the same labels"),
        ("no\t1\t9\nyes\t2\t8\n", "do not give the state of Beta"),
    ],
)
def test_labels_that_do_not_tell_the_rows_apart_are_refused(text, message):
    with pytest.raises(bl.BayesloomError, match=message):
        pasted(text)
