"""Measure Weft beside its yardsticks. docs/dev/performance.md describes the method."""

from __future__ import annotations

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import bench_ctf
import bench_perf
import bench_tasks

HERE = Path(__file__).resolve().parent
ROUNDS = 11
MEGABYTE = 1_000_000
# Long enough for a virtual machine to hand freed memory back to its host.
REST_SECONDS = 4
HUGE_TRACE_GB = 9
HUGE_HISTORY_GB = 14

Command = Sequence[str | Path]


@dataclass
class Run:
    seconds: float
    peak_bytes: int
    output: str
    seconds_to_answer: float = 0


def run(command: Command, environment: Mapping[str, str] | None = None) -> Run:
    start = time.monotonic()
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=environment
    ) as process:
        assert process.stdout is not None
        output = process.stdout.read(1)
        answered = time.monotonic()
        output += process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"failed: {' '.join(map(str, command))}")
    return Run(time.monotonic() - start, usage.ru_maxrss * 1024, output.decode(), answered - start)


def run_warm(command: Command) -> Run:
    """Time the second of two runs, so that no command pays for what ran before it."""
    run(command)
    return run(command)


def run_cold(command: Command) -> Run:
    time.sleep(REST_SECONDS)
    return run(command)


def race(
    *commands: Command, rounds: int = ROUNDS, timer: Callable[[Command], Run] = run_warm
) -> list[Run]:
    """Run the commands in turn, and give their medians."""
    results = [[timer(command) for command in commands] for _ in range(rounds)]
    return [
        Run(
            statistics.median(one.seconds for one in runs),
            max(one.peak_bytes for one in runs),
            runs[0].output,
        )
        for runs in zip(*results)
    ]


def count_events(info: Run) -> int:
    return int(json.loads(info.output)["events"])


class Bench:
    def __init__(self, build: Path) -> None:
        self.build = build
        self.work = Path(os.environ.get("WEFT_BENCH_DIR", build / "bench-traces"))
        self.missed = 0

    def make(self, name: str, command: Callable[[Path], Command], to_stdout: bool = True) -> Path:
        path = self.work / name
        if not path.exists():
            print(f"making {path}", file=sys.stderr)
            self.work.mkdir(parents=True, exist_ok=True)
            partial = path.with_suffix(".partial")
            with open(partial if to_stdout else os.devnull, "wb") as out:
                subprocess.run(command(partial), stdout=out, check=True)
            partial.rename(path)
        return path

    def binary(self, times: int) -> Path:
        once = self.make("bench.dat", lambda _: ["zstd", "-dc", HERE / "bench.dat.zst"])
        if times == 1:
            return once
        tile: Command = [sys.executable, HERE / "tile_trace.py", once, str(times)]
        return self.make(f"bench{times}.dat", lambda out: [*tile, out], to_stdout=False)

    def text(self, times: int) -> Path:
        name = self.binary(times).with_suffix(".txt").name
        return self.make(name, lambda _: ["trace-cmd", "report", "-N", self.binary(times)])

    def version_7(self) -> Path:
        convert = ["trace-cmd", "convert", "--file-version", "7", "--compression", "zstd", "-i"]
        source = self.binary(10)
        return self.make("bench10-v7.dat", lambda out: [*convert, source, "-o", out], False)

    def spread(self, cpus: int) -> Path:
        spread: Command = [sys.executable, HERE / "spread_trace.py", self.binary(1), str(cpus)]
        return self.make(f"bench-{cpus}-cpus.dat", lambda out: [*spread, out], to_stdout=False)

    def info(self, trace: Path) -> Command:
        return [self.build / "src/weft-cli", "info", "--no-cache", "--format", "json", trace]

    def program(self, name: str) -> Path:
        return self.build / "tests/bench" / name

    def report(self, what: str, value: float, limit: float, note: str = "") -> None:
        self.missed += value > limit
        verdict = "MISSED" if value > limit else "ok"
        print(f"{what:<44}{value:8.2f}  limit {limit:6.2f}  {verdict:<7}{note}", flush=True)

    def load_text(self) -> None:
        trace = self.text(1)
        grep, weft = race(["grep", "-c", "sched_switch", trace], self.info(trace))
        events = count_events(weft)
        note = f"{weft.seconds:.3f} s against {grep.seconds:.3f} s"
        self.report("text: time, in greps", weft.seconds / grep.seconds, 1.8, note)
        allowed = 24 * events / MEGABYTE + 32
        self.report("text: peak memory, MB", weft.peak_bytes / MEGABYTE, allowed)

    def load_binary(self) -> None:
        once, tenfold = self.binary(1), self.binary(10)
        kshark = [self.program("bench-kshark"), tenfold]
        peer, weft, small, wide, packed = race(
            kshark,
            self.info(tenfold),
            self.info(once),
            self.info(self.spread(256)),
            self.info(self.version_7()),
            rounds=7,
        )
        events = count_events(weft)
        if int(peer.output) != events:
            sys.exit(f"KernelShark read {peer.output.strip()} events, and Weft {events}")

        note = f"{weft.seconds:.2f} s against {peer.seconds:.2f} s"
        self.report("trace.dat: time, in KernelSharks", weft.seconds / peer.seconds, 1 / 5, note)
        note = f"KernelShark {peer.peak_bytes / events:.0f}"
        self.report("trace.dat: peak bytes an event", weft.peak_bytes / events, 24, note)
        self.report("trace.dat: time at 10 times, ratio", weft.seconds / small.seconds, 11)
        self.report("trace.dat: memory at 10 times, ratio", weft.peak_bytes / small.peak_bytes, 11)
        self.report("trace.dat: time, 256 CPUs to 8", wide.seconds / small.seconds, 1.4)
        self.report("trace.dat: time, version 7 zstd to 6", packed.seconds / weft.seconds, 2)

        peer, weft = race(kshark, self.info(tenfold), rounds=5, timer=run_cold)
        note = f"{weft.seconds:.2f} s against {peer.seconds:.2f} s"
        self.report("trace.dat: KernelSharks after a rest", weft.seconds / peer.seconds, 0.4, note)

    def stages(self) -> None:
        for trace in self.binary(10), self.text(1):
            runs = [run([self.program("bench-stages"), trace]).output.split() for _ in range(5)]
            times = [statistics.median(map(float, x)) for x in zip(*runs)]
            claim, _, _, commit, _, publish = times
            share = (claim + commit + publish) / sum(times)
            # The stages overlap, so the longest of those that go in order sets the pace.
            speedup = min(16, sum(times) / max(claim, commit, publish))
            print(f"stages of {trace.name}, ms: {times}")
            print(f"  serial share {share:.2f}; at most {speedup:.1f} times as fast on 16 cores")

    def interchange(self) -> None:
        folder = os.environ.get("WEFT_BENCH_INTERCHANGE")
        if folder is None:
            print("interchange: skipped, since WEFT_BENCH_INTERCHANGE names no folder of traces")
            return
        script: Command = [sys.executable, HERE / "bench_interchange.py", folder]
        self.missed += subprocess.run([*script, "--cli", self.build / "src/weft-cli"]).returncode

    def markers(self) -> None:
        for trace in self.binary(1), self.binary(10):
            runs = [run([self.program("bench-markers"), trace]).output.split() for _ in range(5)]
            load, find, told, why, life = (statistics.median(map(float, x)) for x in zip(*runs))
            self.report(f"detectors on {trace.name}, in loads", find / load, 0.5, f"{find} ms")
            what = f"incidents of {trace.name} with their markers, in loads"
            self.report(what, (find + told) / load, 1, f"{told} ms more")
            note = f"a whole life {life} ms"
            self.report(f"why of any finding in {trace.name}, ms", why, 50, note)

    def sql(self) -> None:
        runs = [run([self.program("bench-sql"), self.text(1)]).output.split() for _ in range(5)]
        load, states, grouped = (statistics.median(map(float, x)) for x in zip(*runs))
        self.report("SQL: a thread's states in 10 ms, ms", states, 5)
        self.report("SQL: GROUP BY over all runs, in loads", grouped / load, 1, f"{grouped} ms")

        trace = self.binary(10)
        select = "SELECT count(*) FROM sched_switch WHERE prev_prio < 100"
        query: Command = [self.build / "src/weft-cli", "query", "--no-cache", trace, select]
        loaded, asked = race(self.info(trace), query, rounds=5)
        ratio, note = asked.seconds / loaded.seconds, f"{asked.seconds:.2f} s"
        self.report("SQL: a load and one field, in loads", ratio, 2, note)

    def cancel(self) -> None:
        for trace in self.binary(10), self.text(1):
            for line in run([self.program("bench-cancel"), trace]).output.splitlines():
                stage, delay = line.split()
                self.report(f"cancel of {stage} on {trace.name}, ms", float(delay), 100)

    def cache(self) -> None:
        trace = self.binary(10)
        load = run_warm(self.info(trace))
        with tempfile.TemporaryDirectory(dir=self.work) as home:
            environment = {**os.environ, "XDG_CACHE_HOME": home}
            command = [word for word in self.info(trace) if word != "--no-cache"]
            first, *again = (run(command, environment) for _ in range(1 + ROUNDS))
        if any(one.output != load.output for one in again):
            sys.exit("the cache gave another answer")
        seconds = statistics.median(one.seconds for one in again)
        note = f"{seconds * 1000:.0f} ms; {load.seconds:.2f} s, or {first.seconds:.2f} s to keep it"
        self.report("cache: reopening, in loads", seconds / load.seconds, 0.1, note)

    def huge(self) -> None:
        tenfold = self.binary(10)
        needed = HUGE_HISTORY_GB + HUGE_TRACE_GB * (not (self.work / "bench100.dat").exists())
        if shutil.disk_usage(self.work).free < needed * 1000 * MEGABYTE:
            sys.exit(f"this needs {needed} GB free in {self.work}")
        capped = ["sh", "-c", 'ulimit -d 524288 && exec "$@"', "sh"]
        with tempfile.TemporaryDirectory(dir=self.work) as home:
            environment = {**os.environ, "XDG_CACHE_HOME": home}
            trace = self.binary(100)
            os.sync()
            rounds = [
                (run([*capped, *self.info(trace)], environment), run_warm(self.info(tenfold)))
                for _ in range(3)
            ]
            painted = run([*capped, self.program("bench-paint"), trace], environment).output.split()
        # Deleting the history at exit is the file system's time, and only --no-cache does it.
        large, small = (statistics.median(x.seconds_to_answer for x in xs) for xs in zip(*rounds))
        ratio = large / small * count_events(rounds[0][1]) / count_events(rounds[0][0])
        with_exit = statistics.median(huge.seconds for huge, _ in rounds)
        note = f"{large:.1f} s against {small:.2f} s; {with_exit:.1f} s with its exit"
        self.report("100 times in 512 MiB: time for an event, ratio", ratio, 2, note)
        self.report("100 times in 512 MiB: paint, ms", float(painted[1]), 8, f"median {painted[0]}")

    def many_cpus(self) -> None:
        wide, usual = race(self.info(self.spread(1024)), self.info(self.binary(1)), rounds=5)
        note = f"{wide.seconds:.2f} s, {wide.peak_bytes / MEGABYTE:.0f} MB"
        self.report("1,024 CPUs: time, against 8", wide.seconds / usual.seconds, 4, note)
        painted = run([self.program("bench-paint"), self.spread(1024)]).output.split()
        self.report("1,024 CPUs: paint, ms", float(painted[1]), 8, f"median {painted[0]} ms")

    def paint(self) -> None:
        def measure(*traces: Path) -> list[list[float]]:
            lines = run([self.program("bench-paint"), *traces]).output.splitlines()
            return [[float(word) for word in line.split()] for line in lines]

        once, tenfold = measure(self.text(1), self.text(10))
        self.report("paint: 99th percentile, ms", once[1], 8, f"median {once[0]} ms")
        self.report("paint: the same at 10 times, ratio", tenfold[1] / once[1], 1.3)
        self.report("paint: scrolling 10,000 threads, ms", measure()[0][1], 8)

    def window_environment(self, home: Path) -> dict[str, str]:
        """Keep the user's preferences, notes and recent files out of it, and unchanged."""
        folders = ("cache", "config", "data", "state")
        return {
            **os.environ,
            **{f"XDG_{name.upper()}_HOME": str(home / name) for name in folders},
            "GSETTINGS_BACKEND": "memory",
            "GSETTINGS_SCHEMA_DIR": str(self.build.resolve() / "data/schemas"),
        }

    def first_picture(self) -> None:
        def measure(trace: Path, home: Path) -> float:
            start = time.monotonic()
            drawn = run([self.program("bench-open"), trace], self.window_environment(home))
            return (int(drawn.output) / 1e6 - start) * 1000

        for trace in self.text(1), self.text(10):
            with tempfile.TemporaryDirectory() as home:
                median = statistics.median(measure(trace, Path(home)) for _ in range(ROUNDS))
            self.report(f"first picture of {trace.name}, ms", median, 300)


def main(build: str, names: list[str]) -> int:
    os.environ["LC_ALL"] = "C"
    bench = Bench(Path(build))
    parts: dict[str, Callable[[], None]] = {
        "text": bench.load_text,
        "binary": bench.load_binary,
        "stages": bench.stages,
        "interchange": bench.interchange,
        "perf": lambda: bench_perf.load(bench),
        "flame": lambda: bench_perf.draw_flames(bench),
        "markers": bench.markers,
        "sql": bench.sql,
        "cancel": bench.cancel,
        "cache": bench.cache,
        "cpus": bench.many_cpus,
        "huge": bench.huge,
        "paint": bench.paint,
        "open": bench.first_picture,
        "dtrace": lambda: bench_tasks.load_dtrace(bench),
        "tasks": lambda: bench_tasks.paint_tasks(bench),
        "ctf": lambda: bench_ctf.load(bench),
    }
    if not set(names) <= set(parts):
        sys.exit(f"usage: tests/bench/run [{'|'.join(parts)}]...")
    for name in names or [name for name in parts if name != "huge"]:
        parts[name]()
    return 1 if bench.missed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], sys.argv[2:]))
