"""Time the loading of Chrome JSON and Perfetto protobuf beside md5sum.

The two traces are other people's, so they are not in the project. FOLDER holds
pytorch.json.gz and chrome-gzipped.pftrace. The status is 1 if a target is missed.
"""

from __future__ import annotations

import argparse
import gzip
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Case:
    name: str
    most_time: float  # as a multiple of md5sum's
    most_memory: float | None  # as a multiple of the unpacked file
    padding: bytes  # may follow a trace any number of times, and holds no event


PADDING_BYTES = 200_000_000
MOST_GROWTH = 1.1
CASES = [
    Case("pytorch.json.gz", 4.5, 3.5, b'{"unknown":"' + b"x" * 10_000 + b'"}\n'),
    # A packet of 125 bytes, whose field 2047 means nothing.
    Case("chrome-gzipped.pftrace", 11.6, None, b"\x0a\x7d\xfa\x7f\x7a" + b"x" * 122),
]


@dataclass
class Run:
    seconds: float
    cpu_seconds: float
    peak_bytes: int


def run(command: Sequence[str | Path]) -> Run:
    start = time.monotonic()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"failed: {' '.join(map(str, command))}")
    return Run(time.monotonic() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024)


def race(commands: Sequence[Sequence[str | Path]], rounds: int) -> list[Run]:
    """Run the commands in turn, and give their medians. A first round warms the caches."""
    results = [[run(command) for command in commands] for _ in range(rounds + 1)][1:]
    return [
        Run(
            statistics.median(one.seconds for one in runs),
            statistics.median(one.cpu_seconds for one in runs),
            max(one.peak_bytes for one in runs),
        )
        for runs in zip(*results)
    ]


def measure_padded(case: Case, cli: Path, trace: Path) -> Run:
    padded = Path(shutil.copyfile(trace, trace.with_name("padded")))
    with open(padded, "ab") as out:
        out.writelines(case.padding for _ in range(PADDING_BYTES // len(case.padding)))
    return run([cli, "info", "--no-cache", padded])


def measure(case: Case, cli: Path, trace: Path, rounds: int) -> bool:
    weft, md5sum = race([[cli, "info", "--no-cache", trace], ["md5sum", trace]], rounds)
    ratio = weft.seconds / md5sum.seconds
    memory = weft.peak_bytes / trace.stat().st_size
    growth = measure_padded(case, cli, trace).peak_bytes / weft.peak_bytes
    met = ratio <= case.most_time and (case.most_memory is None or memory <= case.most_memory)
    met &= growth <= MOST_GROWTH

    print(f"{case.name}, {trace.stat().st_size / 1e6:.1f} MB unpacked: {'ok' if met else 'MISSED'}")
    print(f"  time    {weft.seconds:.3f} s, {ratio:.1f} times md5sum (at most {case.most_time})")
    print(
        f"  CPU     {weft.cpu_seconds:.3f} s,"
        f" {weft.cpu_seconds / md5sum.cpu_seconds:.1f} times md5sum"
    )
    print(
        f"  memory  {weft.peak_bytes / 1e6:.0f} MB, {memory:.1f} times the file"
        + (f" (at most {case.most_memory})" if case.most_memory is not None else "")
    )
    print(
        f"  with {PADDING_BYTES / 1e6:.0f} MB more that hold no event,"
        f" {growth:.2f} times that memory (at most {MOST_GROWTH})"
    )
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--cli", type=Path, default=Path("_build/release/src/weft-cli"))
    parser.add_argument("--rounds", type=int, default=11)
    options = parser.parse_args()

    for path in [options.cli, *(options.folder / case.name for case in CASES)]:
        if not path.is_file():
            parser.error(f"{path} is missing")

    all_met = True
    with tempfile.TemporaryDirectory() as work:
        for case in CASES:
            trace = Path(work) / "trace"
            with gzip.open(options.folder / case.name) as packed, open(trace, "wb") as unpacked:
                shutil.copyfileobj(packed, unpacked)
            all_met &= measure(case, options.cli.resolve(), trace, options.rounds)
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
