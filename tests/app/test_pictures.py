import pytest
from pypdf import PdfReader
from PySide6.QtGui import QImage

import bayesloom as bl
from bayesloom_resources import EXAMPLES
from support.command_line import run

CLINIC = EXAMPLES[0].network_path


def test_the_command_line_paints_what_the_window_exports(user, tmp_path):
    user.show(bl.load(CLINIC))
    user.observe("smoke", "yes")
    user.answer_file_dialog(tmp_path / "window.png")
    user.run("export picture")
    assert run("picture", CLINIC, "-e", "smoke=yes", "-o", tmp_path / "command.png").status == 0
    assert run("picture", CLINIC, "-o", tmp_path / "prior.png").status == 0
    window, command, prior = (
        QImage(str(tmp_path / f"{name}.png")) for name in ("window", "command", "prior")
    )
    assert window == command != prior


def test_bars_can_be_shown_and_hidden(qapp, tmp_path):
    net = bl.load(CLINIC)
    bl.save_picture(net, tmp_path / "bars.pdf", {"smoke": "yes"}, bars=True)
    bl.save_picture(net, tmp_path / "shapes.svg", {"smoke": "yes"}, bars=False)
    assert "10.0%" in PdfReader(tmp_path / "bars.pdf").pages[0].extract_text()
    shapes = (tmp_path / "shapes.svg").read_text("utf-8")
    assert "Bronchitis" in shapes and "10.0%" not in shapes


def test_a_dynamic_network_is_shown_at_a_step(qapp, tmp_path):
    [net] = [net for each in EXAMPLES if (net := bl.load(each.network_path)).horizon]
    name = next(node.name for node in net if node.name + "[t-1]" in node.all_parents)
    bl.save_picture(net, tmp_path / "late.svg", bars=True, step=3)
    assert f"{bl.compile(net).query({})[name + '[3]'][0]:.1%}" in (tmp_path / "late.svg").read_text("utf-8")
    with pytest.raises(bl.BayesloomError, match=f"its last is {net.horizon - 1}"):
        bl.save_picture(net, tmp_path / "never.svg", step=net.horizon)


def test_sampled_beliefs_are_marked(qapp, tmp_path):
    for name, options in (("exact.svg", ()), ("sampled.svg", ("--memory", 0))):
        assert run("picture", CLINIC, *options, "-o", tmp_path / name).status == 0
        assert ("Approximate" in (tmp_path / name).read_text("utf-8")) == bool(options)


def test_another_suffix_is_refused(qapp, tmp_path):
    outcome = run("picture", CLINIC, "-o", tmp_path / "picture.jpg")
    assert outcome.status == 1 and ".png" in outcome.error and not (tmp_path / "picture.jpg").exists()
