"""Files with more than one header, and headers that look like data."""

import pytest

import bayesloom as bl

PEOPLE = "name,age,smoker\nAnn,31,yes\nBob,45,no\nCy,27,no\n"
WEATHER = "sky,wind\nsun,calm\nrain,gale\nsun,gale\nrain,calm\n"


@pytest.mark.parametrize(
    ("text", "row"),
    [
        (PEOPLE + "\ncity,people,coast\nBern,134,no\nOslo,709,yes\n", 6),
        (PEOPLE + ",,\n,,\nTable 2,,\ncity,people,\nBern,134,\nOslo,709,\n", 8),
        (PEOPLE + "\ncity,people,area,coast\nBern,134,52,no\n", 6),
        (PEOPLE + "Total,103,\n\nname,2019,2020\nAnn,5,6\n", 7),
        (PEOPLE + "name,smoker,age\nDi,no,50\n", 5),
        (PEOPLE + "city,people,coast\nBern,134,far\nOslo,709,near\nRome,2800,near\n", 5),
        ("a,b\n1,2\n3,4\nc,d\n5,6\n", 4),
        (WEATHER + "\nsoil,crop\nclay,rye\nsand,rye\nclay,oats\n", 7),
        ("1,2\n3,4\n\nc,d\n5,6\n", 4),
    ],
)
def test_a_second_table_is_refused_by_its_row(saved, text, row):
    with pytest.raises(bl.FileError, match=f"Row {row} .*second table"):
        bl.read_data(saved(text))


def test_a_narrow_table_above_a_wide_one_is_not_taken_for_a_title(saved):
    path = saved("x,y\n1,2\n3,4\n5,6\n7,8\n\na,b,c,d,e\n" + "1,2,3,4,5\n" * 9)
    with pytest.raises(bl.FileError, match=r"Row 7 .*second table"):
        bl.read_data(path)
    assert bl.read_data(path, header_row=7).columns == tuple("abcde")


@pytest.mark.parametrize(
    "text",
    [
        PEOPLE + "Di,unknown,once\nEd,50,no\nFay,51,no\n",
        PEOPLE + "Di,<18,never\nEd,50,no\n",
        WEATHER + "snow,breeze\nsun,calm\nsun,calm\n",
        WEATHER + "snow,breeze\nsnow,breeze\nfog,breeze\n",
        "first,last\nAnn,Lee\nBob,Ray\nCy,Orr\nDi,Fox\n",
        "milk,eggs,tea\nmilk,,tea\nmilk,eggs,\n,eggs,tea\n",
    ],
)
def test_an_empty_row_anywhere_in_one_table_changes_nothing(saved, text):
    lines, clean = text.splitlines(keepends=True), bl.read_data(saved(text)).to_frame()
    for spaced in [
        "\n".join(lines),
        *("".join([*lines[:at], "\n", *lines[at:]]) for at in range(len(lines))),
    ]:
        assert bl.read_data(saved(spaced)).to_frame().equals(clean)


@pytest.mark.parametrize(
    "text",
    [
        "Name,2019,2020\nAnn,5,7\nBob,6,8\n",
        "Name,2019,2020\nAnn,1500,2400\nBob,1980,3100\nCy,900,1200\n",
        "Name,2020,2015,2010\nAnn,low,low,high\nBob,high,low,low\n",
        "id,2018,2019,2020,2021,2022\n1,5,7,5,7,5\n2,6,8,6,8,6\n",
        "2019,2020\n5.5,7\n6,8\n",
        "Name,2020-01-01,2020-02-01\nAnn,5,7\nBob,6,8\n",
        "dose,0.5,1,2,4,8\n1,1,2,3,4,5\n2,6,8,6,8,6\n",
    ],
)
@pytest.mark.parametrize("title", ["", "Made-up survey,second wave\n\n"])
def test_years_dates_and_doses_can_be_titles(saved, title, text):
    header, *rows = text.splitlines()
    data = bl.read_data(saved(title * (header.count(",") > 1) + text))
    assert (",".join(data.columns), len(data)) == (header, len(rows))


@pytest.mark.parametrize(
    "text",
    [
        "Name,2019,2020\nAnn,1990,1995\nBob,2001,1984\n",
        "Name,2019\nAnn,5\nBob,6\n",
        "Name,1,2,3\nAnn,5,2,4\nBob,1,1,3\n",
    ],
)
def test_a_row_that_reads_both_ways_is_refused_with_the_option(saved, text):
    with pytest.raises(bl.FileError, match=r"Row 1 .* header or a case.*--header-row"):
        bl.read_data(saved(text))
    assert [len(bl.read_data(saved(text), header_row=row)) for row in (0, 1)] == [3, 2]


@pytest.mark.parametrize(
    "text",
    [
        "Ann,2019\nBob,1984\nCy,2001\n",
        "Ann,2019,5\nBob,2020,7\n",
        "north,2019,2020\nsouth,2001,2004\nnorth,1999,2003\n",
        "Ann,1950,2075\nBob,1500,2400\n",
        "Ann,2020-01-01,2020-02-01\nBob,2021-03-04,2021-05-06\n",
        "Ann,1,2,3\nBob,4,5,6\n",
        "1,2,3\n5,2,4\n",
        "2000,3\n15,4\n7,1\n",
    ],
)
def test_a_first_case_with_years_or_rising_numbers_stays_a_case(saved, text):
    assert len(bl.read_data(saved(text))) == text.count("\n")
