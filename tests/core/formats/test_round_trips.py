"""Networks through every format and back, and through other tools' readers. All are made up."""

import warnings

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bayesloom as bl
from bayesloom.formats.files import FORMATS, export_losses, format_of, import_network, write_network
from support.awkward import AWKWARD_NAMES, everything, with_names
from support.strategies import networks

SUFFIXES = [each.suffix for each in FORMATS if each.parse]
texts = st.sampled_from(AWKWARD_NAMES) | st.text(max_size=40).filter(str.strip)


def through(network, path):
    write_network(network, path)
    back, notices = import_network(path)
    assert notices == []
    return back


@pytest.mark.parametrize("suffix", SUFFIXES)
@settings(max_examples=20)
@given(networks(max_nodes=4), st.lists(texts, min_size=6, max_size=6, unique=True), texts)
def test_awkward_names_survive(tmp_path_factory, suffix, plain, names, text):
    named = with_names(plain, names)
    first, *rest = named.nodes
    network = named.replace(
        nodes=[first.replace(title=text, unit=text, description=text), *rest],
        name=text,
        description=text,
        findings={first.name: first.states[-1]},
    )
    back = through(network, tmp_path_factory.getbasetemp() / f"awkward{suffix}")
    assert {node.name: node for node in back} == {node.name: node for node in network}
    assert (back.name, back.description, back.findings) == (text, text, network.findings)


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("name", ["Network1", "unknown", "Unnamed", "Sub0"])
def test_a_tools_default_name_gives_way_to_the_files_unless_it_was_chosen(tmp_path, suffix, name):
    path, network = tmp_path / f"garden{suffix}", bl.Network([bl.Node("A", ["a", "b"])], "Chosen")
    assert through(network.replace(name=name), path).name == name
    write_network(network, path)
    path.write_text(path.read_text().replace("Chosen", name))
    # UAI has no place for a name but our own comment.
    assert bl.load(path).name == (name if suffix in (".bloom", ".uai") else "garden")


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_the_order_of_states_and_tiny_numbers_are_exact(tmp_path, suffix):
    node = bl.Node("dose", ["10", "5", "1"], table=[1.2e-9, 1e-60, 1 - 1.2e-9])
    back = through(bl.Network([node]), tmp_path / f"dose{suffix}")["dose"]
    assert (back.states, back.values) == (("10", "5", "1"), (10, 5, 1))
    assert back.table.tolist() == [1.2e-9, 1e-60, 1 - 1.2e-9]


def entries(array):
    return None if array is None else array.tolist()


ASPECTS = {
    "positions": lambda network: network.layout.positions,
    "colours": lambda network: network.layout.colours,
    "notes": lambda network: network.layout.notes,
    "pinned monitors": lambda network: network.layout.pinned,
    "experience": lambda network: entries(network["Leak"].experience),
    "frozen rows": lambda network: entries(network["Leak"].frozen),
    "gates or trees": lambda network: network["Alarm"].definition,
    "soft findings or interventions on": lambda network: network.findings,
    "costs": lambda network: network.costs,
    "the target": lambda network: network.target,
    "scenarios": lambda network: network.scenarios,
}


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_each_thing_is_either_kept_or_listed_as_lost(tmp_path, suffix):
    network, path = everything(), tmp_path / f"all{suffix}"
    back, lost = through(network, path), "; ".join(export_losses(network, path))
    changed = {what for what, aspect in ASPECTS.items() if aspect(back) != aspect(network)}
    assert changed == {what for what in ASPECTS if what in lost}
    assert (back["Flow"], back.layout.bars) == (network["Flow"], network.layout.bars)
    for node in network:
        assert back[node.name].variable == node.variable
        assert back[node.name].table == pytest.approx(node.table, abs=1e-15)


def test_the_warning_comes_before_anything_is_written(tmp_path):
    with warnings.catch_warnings(action="error"), pytest.raises(bl.LossWarning, match="experience"):
        bl.save(everything(), tmp_path / "all.bif")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("suffix", [".net", ".dne"])
def test_what_was_learned_is_folded_into_one_table_and_one_count(tmp_path, suffix):
    network = bl.Network([bl.Node("Coin", ["heads", "tails"], table=[0.5, 0.5], experience=2, counts=[7, 1])])
    coin = through(network, tmp_path / f"coin{suffix}")["Coin"]
    assert (coin.table.tolist(), coin.experience) == ([0.8, 0.2], 10)
    assert "learned" in export_losses(network, f"coin{suffix}")[0]


def test_a_table_edited_in_another_tool_wins_over_our_expression():
    network = bl.Network([bl.Node("Coin", ["heads", "tails"], table=bl.Expression("weights(1, 3)"))])
    net = format_of("coin.net")
    back, notices = net.imported(net.write(network).replace("0.25 0.75", "0.5 0.5"))
    assert back["Coin"].table.tolist() == [0.5, 0.5]
    assert "changed elsewhere" in notices[0]


def test_old_uai_evidence_is_not_taken_for_a_new_networks(tmp_path):
    assert through(everything(), tmp_path / "all.uai").findings == {"Valve": "true"}
    assert through(everything().replace(findings={}), tmp_path / "all.uai").findings == {}


def test_dot_holds_the_drawing_and_cannot_be_opened(tmp_path):
    network = bl.Network([bl.Node('say "a"', ["x"]), bl.Node("b\\", ["x"], ['say "a"'], title="<b>")])
    with pytest.warns(bl.LossWarning, match="tables"):
        bl.save(network, tmp_path / "two.dot")
    text = (tmp_path / "two.dot").read_text()
    assert r'"say \"a\"" -> "b\\";' in text and 'label="<b>"' in text
    with pytest.raises(bl.FileError, match="only a drawing"):
        bl.load(tmp_path / "two.dot")


@pytest.mark.parametrize("suffix", [".bif", ".net", ".bifxml"])
@settings(max_examples=12)
@given(networks(min_states=2), st.permutations(AWKWARD_NAMES), st.booleans())
def test_pyagrum_reads_our_files_with_the_same_beliefs(tmp_path_factory, suffix, plain, names, rich):
    gum = pytest.importorskip("pyagrum")
    network = everything() if rich else with_names(plain, names)
    path = tmp_path_factory.getbasetemp() / f"peer{suffix}"
    write_network(network, path)
    theirs = gum.LazyPropagation(gum.loadBN(str(path)))
    ours = bl.compile(network).query({})
    for number, node in enumerate(network):
        assert np.allclose(theirs.posterior(number).toarray(), ours[node.name], atol=1e-6)
