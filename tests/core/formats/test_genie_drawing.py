"""GeNIe's submodels and documents. Every file here is made up."""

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
