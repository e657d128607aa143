"""XML files in the encodings that they declare, and in those that GeNIe and JavaBayes really write."""

import pytest

import bayesloom as bl

BODIES = {
    ".xml": "<BIF><NETWORK><VARIABLE><NAME>{0}</NAME><OUTCOME>a</OUTCOME><OUTCOME>b</OUTCOME></VARIABLE>"
    "<DEFINITION><FOR>{0}</FOR><TABLE>.2 .8</TABLE></DEFINITION></NETWORK></BIF>",
    ".xdsl": '<smile><nodes><cpt id="A"><state id="a"/><state id="b"/><probabilities>.2 .8</probabilities>'
    '</cpt></nodes><extensions><genie><node id="A"><name>{0}</name></node></genie></extensions></smile>',
}


@pytest.mark.parametrize("suffix", BODIES)
@pytest.mark.parametrize(
    ("declared", "real", "title"),
    [
        ("ISO-8859-2", "iso-8859-2", "Ciśnienie"),
        ("windows-1251", "cp1251", "Давление"),
        ("Shift_JIS", "shift_jis", "血圧"),
        ("ISO-8859-1", "cp1252", "“Coût” en €"),
        ("ISO-8859-1", "utf-8", "Ciśnienie"),
        ("US-ASCII", "cp1252", "año niño"),
        ("UTF-16", "utf-16", "Давление"),
    ],
)
def test_the_text_is_read_as_it_was_written(tmp_path, suffix, declared, real, title):
    path = tmp_path / f"net{suffix}"
    path.write_text(f'<?xml version="1.0" encoding="{declared}"?>\n{BODIES[suffix].format(title)}', real)
    [node], notices = bl.import_network(path)
    assert (node.label, notices) == (title, [])


def test_an_undeclared_encoding_is_told(tmp_path):
    (path := tmp_path / "net.xml").write_text(BODIES[".xml"].format("Zürich"), "cp1252")
    [notice] = bl.import_network(path).notices
    assert "does not declare its encoding" in notice
