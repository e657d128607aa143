"""GeNIe's submodels and documents. Every file here is made up."""

import numpy as np

from bayesloom.formats.xdsl_reader import read_xdsl

LINK = '<documentation><link title="Manual" path="pump.pdf"/></documentation>'


def node(name, title="", more=""):
    return f'<node id="{name}"><name>{title or name}</name>{more}<position>0 0 80 40</position></node>'


def submodel(name, *content):
    return f'<submodel id="{name}_id"><name>{name}</name>{"".join(content)}</submodel>'


def drawn(names, *content):
    table = '<state id="a"/><state id="b"/><probabilities>0.5 0.5</probabilities>'
    nodes = "".join(f'<cpt id="{name}">{table}</cpt>' for name in names)
    return read_xdsl(
        f"<smile><nodes>{nodes}</nodes><extensions><genie>{''.join(content)}</genie></extensions></smile>"
    )


def test_links_to_documents_are_listed_as_lost():
    _, notices = drawn("AB", LINK, node("A", more=LINK), submodel("Part", LINK, node("B")))
    assert "Not kept: the links to documents of the network, A, Part." in notices


def test_sibling_submodels_stand_side_by_side_under_their_parent():
    trees = submodel("Tree1", node("C")), submodel("Tree2", node("D"))
    network, _ = drawn("ABCDE", node("A"), submodel("Orchard", node("B"), *trees), submodel("Sky", node("E")))
    a, b, c, d, e = map(network.layout.positions.get, "ABCDE")
    assert a == (40, 20) and a[1] < b[1] == e[1] < c[1] == d[1]
    assert c[0] < b[0] < d[0] and d[0] - c[0] > 80 and e[0] - b[0] > 80


def test_many_submodels_fill_a_landscape_screen():
    names = [f"N{number}" for number in range(40)]
    network, _ = drawn(names, *(submodel(f"Part {name}", node(name)) for name in names))
    width, height = np.ptp(list(network.layout.positions.values()), axis=0)
    assert 1 < width / height < 4 and len(set(network.layout.positions.values())) == 40


def test_shared_titles_get_their_submodels_name():
    trees = submodel("Tree1", node("B", "Drought"), node("C", "Dry")), submodel("Tree2", node("D", "Drought"))
    network, notices = drawn(["Drought", *"BCD"], node("Drought"), *trees)
    assert [each.label for each in network] == ["Drought", "Drought (Tree1)", "Dry", "Drought (Tree2)"]
    assert any("submodel's name" in notice and "Drought" in notice for notice in notices)
