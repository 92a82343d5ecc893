"""The parts of bench.py whose inputs are made up: a long DTrace log, and many FFRT tasks."""

from __future__ import annotations

import subprocess
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from bench_interchange import race

if TYPE_CHECKING:
    from bench import Bench

ROUNDS = 11
MAKE_INPUTS = Path(__file__).resolve().parent / "make_inputs.py"


def make(bench: Bench, kind: str, size: int) -> Path:
    command = [sys.executable, str(MAKE_INPUTS), kind, str(size)]
    return bench.make(f"{kind}-{size}.txt", lambda _: command)


def load_dtrace(bench: Bench) -> None:
    log = make(bench, "dtrace", 1_000_000)
    weft, md5sum = race([bench.info(log), ["md5sum", log]], ROUNDS)
    note = f"{weft.seconds:.3f} s against {md5sum.seconds:.3f} s; CPU {weft.cpu_seconds:.3f} s"
    bench.report("DTrace: a million lines, in md5sums", weft.seconds / md5sum.seconds, 4, note)


def paint_tasks(bench: Bench) -> None:
    trace = make(bench, "tasks", 100_000)
    for what, arguments in ("zooming", [str(trace)]), ("scrolling", ["--scroll", str(trace)]):
        output = subprocess.check_output([bench.program("bench-paint"), *arguments], text=True)
        median, percentile, _ = map(float, output.split())
        bench.report(f"paint: {what} 100,000 tasks, ms", percentile, 8, f"median {median} ms")
