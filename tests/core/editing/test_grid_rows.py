import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bayesloom as bl
from bayesloom.editing.grid_rows import Parent
from bayesloom.editing.grid_text import format_grid, parse_grid, paste_grid

PARENTS = [Parent("a", "Alpha", ("yes", "no")), Parent("b", "Beta", ("yes", "no"))]
TABLE = np.array([[1.0, 9], [2, 8], [3, 7], [4, 6]])


def pasted(text, parents=PARENTS, labels=("on", "off"), row=0):
    return paste_grid(np.zeros((4, 2)), parse_grid(text), row, 0, labels, parents).tolist()


@given(st.permutations(range(4)), st.permutations(range(2)))
def test_rows_and_parents_may_come_in_any_order(rows, parents):
    labels = [[("yes", "no")[divmod(row, 2)[at]] for at in parents] for row in rows]
    corner = [PARENTS[at].title for at in parents]
    text = format_grid(TABLE[rows], column_labels=["on", "off"], row_labels=labels, corner=corner)
    assert pasted(text) == TABLE.tolist()


@pytest.mark.parametrize(
    "text",
    [
        "no\tno\t4\t6\nno\tyes\t3\t7\nyes\tno\t2\t8\nyes\tyes\t1\t9\n",
        "B\tA\toff\ton\nNO\tNo\t6\t4\n\tyes\t8\t2\nyes\tno\t7\t3\n\tyes\t9\t1\n",
        "Notes\tb\ta\ton\toff\nx\tno\tno\t4\t6\ny\tyes\tno\t3\t7\nz\tno\tyes\t2\t8\n\tyes\tyes\t1\t9\n",
        "first\tcase\t1\t9\nsecond\tcase\t2\t8\nthird\tcase\t3\t7\nlast\tcase\t4\t6\n",
    ],
)
def test_labels_as_people_type_them(text):
    assert pasted(text) == TABLE.tolist()


def test_parents_without_headings_are_told_apart_by_their_states():
    parents = [PARENTS[0], Parent("b", "Beta", ("low", "high"))]
    assert pasted("high\tyes\t2\t8\nlow\tno\t3\t7\n", parents, row=2) == [[0, 0], [2, 8], [3, 7], [0, 0]]


def test_numbers_may_be_labels():
    counted = [Parent("n", "n", ("1", "2", "3", "4"))]
    assert pasted("n\ton\toff\n4\t4\t6\n3\t3\t7\n2\t2\t8\n1\t1\t9\n", counted) == TABLE.tolist()
    assert pasted("b\ta\t5\t6\nno\tyes\t2\t8\nno\tno\t4\t6\n", labels=("5", "6"))[1::2] == [[2, 8], [4, 6]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("yes\tyes\t1\t9\nyes\tnoo\t2\t8\n", "Row 2 is labelled 'noo', but the states of Beta are"),
        ("yes\tno\t1\t9\nno\tno\t1\t9\nyes\tno\t2\t8\n", "Rows 1 and 3 have the same labels"),
    ],
)
def test_labels_that_do_not_tell_the_rows_apart_are_refused(text, message):
    with pytest.raises(bl.BayesloomError, match=message):
        pasted(text)
