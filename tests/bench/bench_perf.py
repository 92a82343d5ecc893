"""Time the loading of perf.data beside `perf script` and `perf report --stdio`.

The inputs are simulated: tracepoints, and samples with call chains.
"""

from __future__ import annotations

import subprocess
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from bench_interchange import race

if TYPE_CHECKING:
    from bench import Bench

SIMULATOR = Path(__file__).with_name("simulate_perf.py")
N_EVENTS = 1_000_000
ROUNDS = 3


def make(bench: Bench, kind: str) -> Path:
    command = [sys.executable, str(SIMULATOR), kind, str(N_EVENTS)]
    return bench.make(f"{kind}.data", lambda out: [*command, str(out)], to_stdout=False)


def measure(bench: Bench, trace: Path) -> None:
    weft, script, summary = race(
        [
            bench.info(trace),
            ["perf", "script", "-i", trace],
            ["perf", "report", "--stdio", "-i", trace],
        ],
        ROUNDS,
    )
    for name, peer, limit in ("script", script, 1 / 5), ("report", summary, 1):
        note = (
            f"{weft.seconds:.3f} s against {peer.seconds:.3f} s;"
            f" CPU {weft.cpu_seconds:.3f} s against {peer.cpu_seconds:.3f} s"
        )
        ratio = weft.seconds / peer.seconds
        bench.report(f"{trace.name}: time, in perf {name}s", ratio, limit, note)

    least = min(script.peak_bytes, summary.peak_bytes)
    note = f"{weft.peak_bytes / 1e6:.0f} MB against {least / 1e6:.0f} MB"
    bench.report(f"{trace.name}: peak memory, in perf's", weft.peak_bytes / least, 1, note)


def load(bench: Bench) -> None:
    for kind in "sched", "chains":
        measure(bench, make(bench, kind))


def draw_flames(bench: Bench) -> None:
    for kind, view in ("chains", 0), ("scattered", 0), ("waits", 1):
        output = subprocess.check_output([bench.program("bench-flame"), make(bench, kind)])
        shown, whole = map(float, output.splitlines()[view].split())
        bench.report(f"flame graph of {kind}.data, ms", shown, 100, f"every stack: {whole:.0f} ms")
