"""Is a dynamic network's time linear in its horizon? The peer is forward-backward in numpy."""

import sys
from functools import partial
from pathlib import Path

import numpy as np
from timing import Targets, best_seconds

import bayesloom as bl

sys.path.append(str(Path(__file__).parents[1]))
from support.diagrams import forward_backward, umbrella


def per_step(horizon):
    """Microseconds to compile, to query, and for the peer."""
    network = umbrella(horizon)
    seen = np.random.default_rng(0).integers(0, 2, horizon)
    findings = {f"Umbrella[{step}]": ("yes", "no")[state] for step, state in enumerate(seen)}
    start, stay, emission = (network[name].table for name in ("Rain[0]", "Rain", "Umbrella"))
    works = (
        partial(bl.compile, network),
        partial(bl.compile(network).query, findings),
        partial(forward_backward, start, stay, emission.T[seen]),
    )
    return np.array([best_seconds(work, enough=5) for work in works]) / horizon * 1e6


def main():
    targets, times = Targets(), {horizon: per_step(horizon) for horizon in (1_000, 10_000, 40_000)}
    for horizon, (compiling, querying, peer) in times.items():
        print(
            f"{horizon:>6,} steps, µs each: compile {compiling:.0f}, query {querying:.2f}, numpy {peer:.2f}"
        )
    growth = times[40_000] / times[1_000]
    targets.at_most("Compiling, per step, at 40,000 steps against 1,000", growth[0], 2, "×")
    targets.at_most("A query, per step, at 40,000 steps against 1,000", growth[1], 2, "×")
    targets.at_most(
        "A query against forward-backward at 10,000 steps", times[10_000][1] / times[10_000][2], 1, "×"
    )
    targets.exit()


if __name__ == "__main__":
    main()
