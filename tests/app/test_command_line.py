import json
import os
import subprocess
import sys

import pytest
from pypdf import PdfReader

import bayesloom as bl
from bayesloom_app import system_libraries
from bayesloom_resources import EXAMPLES
from support.command_line import run
from support.corpus import classic_path

CLINIC, CITY = EXAMPLES[0].network_path, EXAMPLES[1].network_path


def test_gain_as_json():
    status, out, _ = run(
        "gain",
        CLINIC,
        "-e",
        "xray=yes",
        "-e",
        "smoke=no",
        "-e",
        "lung=yes",
        "--target",
        "lung",
        "--nodes",
        "either,tub",
        "--json",
    )
    answer = json.loads(out)
    assert status == 0
    assert answer["log_loss"] == -answer["log2_probability"] == pytest.approx(7.673003)
    assert [(row["node"], row["local_gain"] == "-inf") for row in answer["rows"]] == [("tub", False)] * 2 + [
        ("either", False),
        ("either", True),
    ]
    assert answer["reference"]["findings"][0] == {
        "node": "xray",
        "alone": pytest.approx(3.151479),
        "in_context": pytest.approx(3.830724),
        "verdict": "confirms",
    }


@pytest.mark.parametrize(
    ("options", "lung"),
    [
        (["--likelihood", "xray=0.8,0.2"], 0.162826),
        (["--distribution", "xray=80%,20%"], 0.391216),
        (["--rule-out", "smoke=no"], 0.1),
        (["--do", "xray=yes"], 0.055),
        (["-e", "SMOKER=Yes"], 0.1),
        (["--scenario", "Breathless smoker"], 0.723714),
    ],
)
def test_every_kind_of_finding(options, lung):
    assert json.loads(run("infer", CLINIC, *options, "--json").out)["beliefs"]["lung"][
        "yes"
    ] == pytest.approx(lung, abs=1e-6)


def test_numbers_on_an_interval_node():
    answer = json.loads(run("infer", CITY, "--mean", "Demand=800", "-e", "Temperature=31.5", "--json").out)
    assert answer["moments"]["Demand"]["mean"] == pytest.approx(800)
    assert answer["beliefs"]["Temperature"]["great heat"] == 1


def test_a_state_may_contain_an_equals_sign():
    answer = json.loads(run("infer", classic_path("child"), "-e", "CO2Report=>=7.5", "--json").out)
    assert answer["beliefs"]["CO2Report"] == {"<7.5": 0, ">=7.5": 1}


def test_findings_saved_in_a_file_enter_only_when_asked(tmp_path):
    bl.save(bl.load(CLINIC).replace(findings={"smoke": "yes"}), tmp_path / "case.bloom")
    assert "0.0550" in run("infer", tmp_path / "case.bloom", "--nodes", "lung").out
    assert "0.1000" in run("infer", tmp_path / "case.bloom", "--nodes", "lung", "--saved").out


def test_sampling_is_labelled():
    answer = json.loads(run("infer", CLINIC, "-e", "xray=yes", "--memory", "0", "--json").out)
    assert answer["exact"] is False
    assert 0 < answer["standard_error"] < 0.003


def test_size_and_scenarios():
    assert json.loads(run("size", CLINIC, "--json").out)["largest_clique"] == 8
    assert "“Back from Asia”" in run("scenarios", CLINIC).out


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["gain", CLINIC], 1, "at least one finding"),
        (["infer", CLINIC, "-e", "smok=yes"], 1, "Did you mean 'smoke'"),
        (["infer", CLINIC, "-e", "smoke=often"], 1, "Its states are yes, no"),
        (["infer", CLINIC, "-e", "smoke=yes", "--do", "smoke=no"], 1, "two different findings"),
        (["infer", CLINIC, "--likelihood", "xray=-1,2"], 1, "xray=-1,2: A likelihood needs"),
        (["infer", CLINIC, "--likelihood", "xray=0,8,0,2"], 1, "2 states"),
        (["infer", CLINIC, "-e", "lung=yes", "-e", "either=no"], 1, "impossible"),
        (["infer", "absent.bif"], 1, "absent.bif: It cannot be read"),
        (["infer", CLINIC, "-o", "report.doc"], 1, "must end in"),
        (["infer", CLINIC, "-e", "smoke"], 2, "equals sign"),
        (["infer"], 2, "FILE"),
        (["gian"], 2, "neither a file nor a subcommand"),
    ],
)
def test_refusals(arguments, status, message):
    result = run(*arguments)
    assert (result.status, result.out) == (status, "")
    assert message in result.error
    assert status == 2 or result.error.count("\n") == 1


def process(*arguments):
    headless = {
        key: value
        for key, value in os.environ.items()
        if key not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    }
    return subprocess.run(
        [sys.executable, *map(str, arguments)], env=headless, capture_output=True, text=True
    )


def test_pdf_needs_no_display(tmp_path):
    assert (
        process(
            "-m", "bayesloom_app", "gain", CLINIC, "-e", "xray=yes", "-e", "dysp=no", "-o", tmp_path / "r.pdf"
        ).returncode
        == 0
    )
    assert "conflict:" in PdfReader(tmp_path / "r.pdf").pages[0].extract_text().split()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_the_window_without_a_display_says_so():
    result = process("-m", "bayesloom_app")
    assert (result.returncode, "no display" in result.stderr) == (1, True)


@pytest.mark.parametrize(
    ("module", "unwanted"),
    [
        ("bayesloom_app.cli.main", {"numpy", "PySide6"}),
        ("bayesloom_app.launch", {"numba", "scipy", "polars", "matplotlib", "networkx", "jinja2"}),
    ],
)
def test_slow_libraries_wait_until_they_are_needed(module, unwanted):
    loaded = process("-c", f"import sys, {module}; print(*sys.modules)").stdout.split()
    assert module in loaded
    assert not unwanted.intersection(loaded)


def test_missing_libraries_are_named_with_the_command(monkeypatch):
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setattr(system_libraries, "_loads", lambda library: "icccm" not in library)
    monkeypatch.setattr(system_libraries.shutil, "which", lambda name: name == "apt-get")
    assert system_libraries.advice(system_libraries.missing_libraries(for_x11=True)).endswith(
        "sudo apt-get install -y libxcb-icccm4"
    )


def test_gain_takes_the_files_target_unless_another_is_named():
    target = bl.load(CLINIC)[bl.load(CLINIC).target]
    assert f"The target: {target.label}" in run("gain", CLINIC, "-e", "xray=yes")[1]
    assert "The target: Bronchitis" in run("gain", CLINIC, "-e", "xray=yes", "--target", "bronc")[1]


@pytest.mark.parametrize(
    ("option", "label"),
    [((), "Bearing wear[11]"), (("--target", "Heat"), "Heat[11]"), (("--target", "Heat[3]"), "Heat[3]")],
)
def test_gain_takes_a_target_that_changes_over_time_at_the_last_step(tmp_path, option, label):
    [pump] = [each.network_path for each in EXAMPLES if "pump" in each.network_path.name]
    bl.save(bl.load(pump).replace(target="Wear"), path := tmp_path / "pump.bloom")
    assert f"The target: {label}" in run("gain", path, "-e", "Vibration[2]=high", *option)[1]
