"""Every feature in the window, on the command line and in Python, as one Markdown table.

    python tests/benchmarks/features.py [PART OF A FEATURE'S NAME ...]

The window is timed from the command to the painted result, with the file open. Its small input comes first,
and so pays for the imports. The command line is a whole process, which also starts and reads its files.
Python is one call, which compiles the network, with the files read and the libraries imported.
"""

import gc
import os
import subprocess
import sys
import tempfile
import time
import warnings
from contextlib import chdir
from functools import cached_property, partial
from itertools import pairwise
from pathlib import Path
from unittest.mock import patch

from desktop import start
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QDialog
from timing import Targets, best_seconds

import bayesloom as bl
from bayesloom_app.widgets import file_dialogs
from bayesloom_app.wizards.frame import Wizard

INPUTS = {
    "network": "child; munin3 (1,041 nodes), each with findings and experience",
    "diagram": "made-up influence diagrams of 2 and 5 decisions",
    "dynamic": "smile_tutorial6_dynamic over 10 and 500 steps",
    "data": "house-votes-84 (435 rows); bike_sharing_hourly (17,379 rows)",
    "cases": "1,000 cases of child; 10,000 of win95pts, each with 10% of cells missing",
    "objects": "40 made-up objects with 6 cues; 200 with 10",
}


class Input:
    """Files of one kind and size, and what the features ask about them."""

    def __init__(self, kind, size):
        self.file, self.bif, self.csv, self.earlier = (
            Path(f"{kind}-{size}{suffix}") for suffix in (".bloom", ".bif", ".csv", ".earlier.bloom")
        )
        self.net = bl.load(self.file) if self.file.exists() else bl.Network()
        self.asked, self.target = (self.net, self.net.findings), self.net.target
        self.pair = (self.target, self.net[self.target].parents[0]) if self.target else ()

    @cached_property
    def data(self):
        return bl.read_data(self.csv)

    @cached_property
    def gain(self):
        return bl.information_gain(*self.asked)


def command(id, path=None, select=False):
    """A command of the window, with its file dialog answered. Like those below, it gives the work to time."""

    def prepare(given):
        user.document.select_nodes(given.pair if select else [])
        answer.return_value = getattr(given, path, Path(path)) if path else None
        return user.window.commands.by_id[id].trigger

    return prepare


def export_report(suffix):
    def prepare(given):
        command("information-gain", f"out{suffix}")(given)()
        return partial(user.report().export, suffix)

    return prepare


def export_network(given):
    command("export-network", "out.xdsl")(given)()
    user.settle()
    asked = [action for _, action in user.window.notices.cards["message"].notice.actions]
    return asked[0]


def simulation(given):
    command("simulate", "out.csv")(given)()
    user.settle()
    user.window.findChildren(QDialog)[-1].count.setValue(100_000)
    return partial(user.press, "Save…")


def wizard(id, last):
    """From opening the wizard to the page of this number, with every choice left as it stands."""

    def walk(given):
        command(id)(given)()
        user.settle()
        [opened] = [each for each in user.window.findChildren(Wizard) if each.isVisible()]
        opened.page.open(given.csv)
        user.settle()
        opened.go_to(last)
        user.qtbot.waitUntil(lambda: opened.page.error or (opened.position == last and not opened.page.busy))
        assert not opened.page.error, opened.page.error

    return lambda given: partial(walk, given)


def report(id, subcommand, call, select=False):
    return command(id, select=select), f"{subcommand} {{0.file}} --saved", call


# fmt: off
FEATURES = {
    "network": {
        "Open": (command("open", "bif"), None, lambda i: bl.load(i.bif)),
        "Save": (command("save-as", "out.bloom"), "convert {0.bif} out.bloom",
                 lambda i: bl.save(i.net, "out.bloom")),
        "Export a network": (export_network, "convert {0.file} out.xdsl",
                             lambda i: bl.save(i.net, "out.xdsl")),
        "Export a picture": (command("export-picture", "out.svg"), "picture {0.file} --saved -o out.svg",
                             lambda i: bl.save_picture(i.net, "out.svg", i.net.findings)),
        "Beliefs": report("beliefs", "infer", lambda i: bl.posteriors(*i.asked)),
        "Information gain": report("information-gain", "gain", lambda i: bl.information_gain(*i.asked)),
        **{
            f"Export it as {suffix}": (export_report(suffix), f"gain {{0.file}} --saved -o out{suffix}",
                                       lambda i, suffix=suffix: i.gain.save(f"out{suffix}"))
            for suffix in (".html", ".pdf", ".xlsx", ".csv")
        },
        "Scenario comparison": (command("compare-scenarios"), "scenarios {0.file}",
                                lambda i: bl.compare_scenarios(i.net)),
        "Value of information": report("value-of-information", "next",
                                       lambda i: bl.value_of_information(*i.asked, i.target)),
        "Effects of the findings": report("effects", "explain", lambda i: bl.explain(*i.asked, i.target)),
        "Conflict": report("conflict", "conflict", lambda i: bl.conflict(*i.asked)),
        "Most probable explanation": report("explanation", "mpe", lambda i: bl.most_probable(*i.asked)),
        "Sensitivity": report("sensitivity", "sensitivity", lambda i: bl.sensitivity(*i.asked, i.target)),
        "Credible intervals": report("credible-intervals", "intervals",
                                     lambda i: bl.credible_intervals(*i.asked)),
        "Intervening": report("intervention", "intervene --driver {0.pair[1]}",
                              lambda i: bl.intervention_effects(*i.asked, *i.pair)),
        "Arc strength": report("arc-strength", "arcs", lambda i: bl.arc_strength(*i.asked)),
        "D-separation": report("d-separation", "separation --nodes {0.pair[0]},{0.pair[1]}",
                               lambda i: bl.d_separation(*i.asked, i.pair), select=True),
        "Joint table": report("joint-table", "joint --nodes {0.pair[0]},{0.pair[1]}",
                              lambda i: bl.joint_table(*i.asked, i.pair), select=True),
        "Model check": (command("model-check"), "check {0.file}", lambda i: bl.check_model(i.net)),
        "Differences": (command("compare-with-file", "earlier"), "diff {0.earlier} {0.file}",
                        lambda i: bl.compare_networks(i.net, bl.load(i.earlier))),
        "Dossier": (command("dossier"), "dossier {0.file} -o out.html",
                    lambda i: bl.dossier(i.net).save("out.html")),
    },
    "diagram": {"Solve": report("solve", "solve", lambda i: bl.solve(i.net))},
    "dynamic": {"Timeline": report("timeline-report", "timeline", lambda i: bl.timeline(i.net))},
    "data": {
        "Read data": (wizard("learn-from-data", 0), None, lambda i: bl.read_data(i.csv)),
        "Learn": (wizard("learn-from-data", 6), "learn {0.csv} -o out.bloom", lambda i: bl.learn(i.data)),
    },
    "cases": {
        "Fit": (wizard("em-wizard", 4), "fit {0.file} {0.csv} -o out.bloom", lambda i: bl.fit(i.net, i.data)),
        "Validate": (wizard("validate", 2), "validate {0.csv} --network {0.file} --target {0.target}",
                     lambda i: bl.validate(i.data, i.target, network=i.net)),
        "Simulate 100,000 cases": (simulation, "simulate {0.file} -n 100000 -o out.csv",
                                   lambda i: bl.write_data(bl.simulate(i.net, 100_000), "out.csv")),
        "Score": (wizard("score-cases", 3), "score {0.file} {0.csv}", lambda i: bl.score(i.net, i.data)),
        "Impute": (wizard("impute", 2), "impute {0.file} {0.csv} -o out.csv",
                   lambda i: bl.impute(i.net, i.data)),
    },
    "objects": {
        "Compare pairs": (wizard("paired-comparison", 2), "compare {0.csv} --criterion Score",
                          lambda i: bl.compare_pairs(i.data, "Score")),
    },
}
# fmt: on


def in_window(given, prepare):
    """The seconds that it took, and the longest that the window went without an event."""
    if user.document.path != given.file.resolve():
        user.window.files.open(given.file) if given.net.nodes else user.window.files.new()
        user.settle()
    work, ticks = prepare(given), []
    timer = QTimer(interval=1, timeout=lambda: ticks.append(time.perf_counter()))
    timer.start()
    timer.timeout.emit()
    work()
    user.settle()
    timer.timeout.emit()
    timer.stop()
    if shown := user.report():
        assert shown.result, "the report was refused"
        shown.close()
    for each in user.window.findChildren(Wizard):
        each.close()
    return ticks[-1] - ticks[0], max(after - before for before, after in pairwise(ticks))


def on_command_line(given, line):
    arguments = [sys.executable, "-m", "bayesloom_app", *line.format(given).split()]
    return best_seconds(lambda: subprocess.run(arguments, capture_output=True, check=True), repeats=1)


def in_python(given, call):
    gc.enable()  # the window collects by a timer
    seconds = best_seconds(partial(call, given), repeats=2, enough=0.5)
    gc.collect()
    gc.disable()
    return seconds


def text(seconds):
    return f"{seconds:.1f} s" if seconds >= 0.9995 else f"{max(1000 * seconds, 1):.0f} ms"


def main(wanted):
    print("Each cell is small input / large input.\n")
    print("| Feature | Input | Window | Longest stall | Command line | Python |\n|" + " --- |" * 6)
    longest = 0
    for kind, features in FEATURES.items():
        inputs = [Input(kind, size) for size in ("small", "large")]
        for name, (prepare, line, call) in features.items():
            if wanted and not any(part.lower() in name.lower() for part in wanted):
                continue
            window, stalls = zip(*(in_window(each, prepare) for each in inputs), strict=True)
            lines = [on_command_line(each, line) for each in inputs if line]
            python = [in_python(each, call) for each in inputs]
            cells = (" / ".join(map(text, each)) or "–" for each in (window, stalls, lines, python))
            print(f"| {name} | {kind} | {' | '.join(cells)} |", flush=True)
            longest = max(longest, *stalls)
    print("", *(f"- {kind}: {what}" for kind, what in INPUTS.items()), "", sep="\n")
    return longest


if __name__ == "__main__":
    warnings.simplefilter("ignore", bl.LossWarning)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with (
        tempfile.TemporaryDirectory() as folder,
        patch.object(file_dialogs, "_dialog"),
        patch.object(file_dialogs, "_answer") as answer,
    ):
        subprocess.run([sys.executable, Path(__file__).with_name("feature_inputs.py"), folder], check=True)
        user, targets = start(), Targets()
        user.window.files.when_safe = lambda then: then()
        with chdir(folder):
            targets.at_most("The longest stall", 1000 * main(sys.argv[1:]), 100, " ms")
        user.window.close()
    targets.exit()
