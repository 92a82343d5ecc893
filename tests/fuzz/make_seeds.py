"""Cut the project's own recordings down to seeds for the fuzzers."""

from __future__ import annotations

import gzip
import io
import json
import lzma
import re
import struct
import subprocess
import sys
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TRACES = ROOT / "tests/traces"
PIECE = 3000
PAGE = 4096


def unzstd(path: Path) -> bytes:
    return subprocess.check_output(["zstd", "-dcf", path])


def read_archive(name: str) -> dict[str, bytes]:
    with tarfile.open(TRACES / name) as archive:
        files = {member.name: archive.extractfile(member) for member in archive}
        return {path: file.read() for path, file in files.items() if file is not None}


def pieces(text: bytes) -> Iterator[bytes]:
    for start in sorted({0, len(text) // 2, max(len(text) - PIECE, 0)}):
        yield text[start:start + PIECE]


def logs(archive: str) -> list[bytes]:
    return [text for path, text in read_archive(archive).items() if not path.endswith(".json")]


def exports(cli: str, traces: list[bytes], form: str) -> Iterator[bytes]:
    for trace in traces:
        command = [cli, "export", "-", "--as", form, "-o", "-", "--no-notes"]
        yield subprocess.run(command, input=trace, capture_output=True).stdout


def varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def message(*fields: tuple[int, int | bytes]) -> bytes:
    return b"".join(varint(number << 3) + varint(value) if isinstance(value, int)
                    else varint(number << 3 | 2) + varint(len(value)) + value
                    for number, value in fields)


def android_packets() -> Iterator[bytes]:
    """The packets that no export of the recordings has, each twice with rising values."""
    def payloads(n: int) -> list[tuple[int, bytes]]:
        pair = message((1, 2), (2, n))
        frame = message((1, 1), (2, 7), (3, 8), (4, 9), (5, b"layer"), (9, 64))
        line = message((2, 9), (3, 9), (5, n), (6, b"tag"), (9, message((1, b"n"), (2, n))))
        return [
            (76, message((4, frame) if n == 1 else (5, message((1, 1))))),
            (39, message((1, line))),
            (67, message((1, message((2, 300), (3, n))))),
            (40, message((1, message((1, 2), (2, b"rail"))), (2, pair + message((3, n))))),
            (38, message((1, n), (3, n))),
            (7, message((1, pair), (2, pair), (10, message((1, b"ddr"), (2, n))), (11, n),
                        (14, pair), (15, message((2, n), (3, b"skin"))), (17, n))),
            (9, message((1, message((1, 9), (3, n), (10, n))))),
            (66, message((1, 0), (2, 9), (3, 9), (4, 1), (5, 1), (6, n))),
            (44, message((1, 9), (2, 9), (6, n))),
            (54, message((1, 1), (2, n))),
            (61, message((1, b"/lib"), (3, message((1, 2), (2, message((1, b"inlined"))))))),
            (64, message((3, message((1, b"a"), (2, b"A"), (4, message((1, b"b"), (2, b"B"))))))),
        ]

    interned = message((17, message((1, 1), (2, b"lib"))), (19, message((1, 1), (7, 1))),
                       (6, message((1, 1), (3, 1), (4, 2))), (7, message((1, 1), (2, 1))))
    for timebase in message((2, 100), (4, 1)), message((3, message((1, b"sched/sched_switch")))):
        yield message((1, message((12, interned), (59, message((12, message((1, timebase))))))),
                      *((1, message((8, n), payload)) for n in (1, 2) for payload in payloads(n)))


class Tracefs:
    def __init__(self) -> None:
        files = read_archive("forms-tracefs.tar.gz")
        self.files = {path.split("/", 1)[1]: content for path, content in files.items()}
        self.formats = [text for path, text in self.files.items() if path.endswith("/format")]

    def folders(self) -> Iterator[bytes]:
        """Each kind of event with a page of its own, as weft-fuzz-targets.c takes them."""
        for text in self.formats:
            found = re.search(rb"ID: (\d+)", text)
            assert found is not None
            payload = struct.pack("<HBBi", int(found[1]), 0, 0, 7) + b"\x08\0\x04\0" * 22
            events = (struct.pack("<I", 100 << 5 | len(payload) // 4) + payload) * 2
            page = (struct.pack("<QQ", 10**9, len(events)) + events).ljust(PAGE, b"\0")
            others = [self.files["events/header_page"], b'0x4000800040008 : "%d %s"\n', b"7 a\n"]
            yield b"\n@@@@\n".join([text, *others, b"overrun: 1\n", page])

    def dat(self, names: str) -> bytes:
        def sized(code: str, content: bytes) -> bytes:
            return struct.pack(code, len(content)) + content

        formats = [text for text in self.formats if re.match(f"name: ({names})\n".encode(), text)]
        head = b"".join([
            b"\x17\x08Dtracing6\0\0\x08" + struct.pack("<I", PAGE),
            b"header_page\0" + sized("<Q", self.files["events/header_page"]),
            b"header_event\0" + sized("<Q", self.files["events/header_event"]),
            struct.pack("<II", 0, 1) + b"all\0" + struct.pack("<I", len(formats)),
            *(sized("<Q", text) for text in formats),
            sized("<I", b"ffff0000 T tracing_mark_write\n") + sized("<I", b""),
            sized("<Q", b"7 a\n") + struct.pack("<I", 1),
            b"options  \0\x07\0" + sized("<I", b"5\0") + b"\0\0flyrecord\0",
        ])
        start = (len(head) + 16 + PAGE - 1) // PAGE * PAGE
        page = self.files["per_cpu/cpu0/trace_pipe_raw"][:PAGE]
        return (head + struct.pack("<QQ", start, PAGE)).ljust(start, b"\0") + page

    def dats(self) -> Iterator[bytes]:
        for names in "sched_switch|sched_waking", "print|irq_handler_.*|softirq_.*|cpu_idle":
            with tempfile.TemporaryDirectory() as folder:
                old, new = Path(folder, "6.dat"), Path(folder, "7.dat")
                old.write_bytes(self.dat(names))
                yield old.read_bytes()
                for packing in "none", "zstd":
                    convert = ["trace-cmd", "convert", "--file-version", "7", "--compression"]
                    subprocess.run([*convert, packing, "-i", str(old), "-o", str(new)], check=True)
                    yield new.read_bytes()


def packings(text: bytes) -> Iterator[bytes]:
    zipped, tarred = io.BytesIO(), io.BytesIO()
    with zipfile.ZipFile(zipped, "w") as zip_file:
        zip_file.writestr(zipfile.ZipInfo("a/trace.gz"), gzip.compress(text, mtime=0))
    with tarfile.open(fileobj=tarred, mode="w") as tar_file:
        member = tarfile.TarInfo("trace")
        member.size = len(text)
        tar_file.addfile(member, io.BytesIO(text))
    script = b'<script class="trace-data" type="application/text">\n' + text + b"</script>"
    yield from (zipped.getvalue(), tarred.getvalue()[:PAGE], lzma.compress(text))
    yield from (gzip.compress(text, mtime=0), b"TRACE:\n" + zlib.compress(text))
    yield from (b"<!DOCTYPE html>\n<html>" + script, text.decode().encode("utf-16"))
    yield subprocess.check_output(["zstd", "-c"], input=text)


def perf_files() -> Iterator[bytes]:
    def simulate(*options: str) -> bytes:
        with tempfile.NamedTemporaryFile() as out:
            script = ROOT / "tests/bench/simulate_perf.py"
            subprocess.run([sys.executable, script, "--threads=9", *options, out.name], check=True)
            return out.read()

    for kind in "sched", "chains", "mixed":
        yield simulate(kind, "16")
        yield (pipe := simulate("--pipe", kind, "16"))
        packed = subprocess.check_output(["zstd", "-c", "--no-check"], input=pipe[16:])
        yield pipe[:16] + struct.pack("<IHH", 81, 0, 8 + len(packed)) + packed


def notes() -> Iterator[bytes]:
    rules = [
        'slice "fr*" if duration > 2ms and args ~ a',
        "event sched_* if pid != 8",
        "span sched_waking to sched_switch by pid",
        "sql SELECT * FROM runs WHERE tid = 7 AND end_ns > 5",
        "sql SELECT * FROM why(8, 1000000000, 1030000000)",
    ]
    pins = [
        {"tid": 7, "time_ns": 10**9, "name": "a"},
        {"cpu": 0},
        {"track": "queue", "kind": "counter", "depth": 0, "pid": 7},
        {"track": "a", "event": "cpu_frequency", "field": "state", "split": "cpu_id"},
        {"sql": "SELECT time_ns, state AS value FROM cpu_frequency"},
    ]
    limits = {"budget_ns": 100, "frames": "frame", "period_ns": 10**6, "offset_ns": 5}
    for rule, pin in zip(rules, pins):
        yield json.dumps({
            "format": "weft-notes", "version": 1, "trace": "0" * 32,
            "bookmarks": {"a": {"start_ns": 10**9, "end_ns": 10**9 + 9, "tid": 7, "note": "n"}},
            "rules": {"a": {"match": rule, "title": "t", "color": "red"}},
            "pinned": {"a": pin},
            "settings": {"limits": limits, "hidden": {"kinds": "io-wait"}},
        }).encode()


def excerpts(cli: str, trace: bytes) -> Iterator[bytes]:
    """Unpacked, so that a change reaches the packet of notes."""
    command = [cli, "excerpt", "-", "-o", "-", "--no-notes", "--from", "+0s", "--budget", "1ms"]
    yield gzip.decompress(subprocess.check_output(command, input=trace))
    plain = next(exports(cli, [trace], "perfetto"))
    for text in notes():
        yield message((1, message((1987, b"system kernel Linux\nnotes " + text + b"\n")))) + plain


def found(target: str) -> list[bytes]:
    """For formats with no recording: files that their tests simulate."""
    return [path.read_bytes() for path in sorted(ROOT.glob(f"tests/fuzz/found/{target}-*"))]


def main(cli: str, corpus: Path) -> None:
    tracefs = Tracefs()
    text = [piece for path in sorted(TRACES.glob("*.txt*")) for piece in pieces(unzstd(path))]
    tasks = [piece for log in logs("simulated-ffrt.tar.gz") for piece in pieces(log)]
    dtrace = [piece for log in logs("simulated-dtrace.tar.gz") for piece in pieces(log)]
    early = (TRACES / "early-waking.txt").read_bytes()[:PIECE]
    seeds = {
        "text": text + found("text"),
        "tasks": tasks,
        "dtrace": dtrace,
        "dat": list(tracefs.dats()),
        "pages": list(tracefs.folders()),
        "json": list(exports(cli, text[::6] + tasks + dtrace, "chrome-json")),
        "perfetto": [*exports(cli, text[::3] + tasks + dtrace, "perfetto"), *android_packets(),
                     *excerpts(cli, early)],
        "ctf": found("ctf"),
        "perf": [*perf_files(), *found("perf")],
        "hitrace": found("hitrace"),
        "profiler": found("profiler"),
        "packing": list(packings(early)),
        "symbols": found("symbols"),
        "notes": list(notes()),
        "cache": [b"", b"\x80", b"\0\0\x03\xff", b"\0\xc0\0\xff" * 3],
        "blocks": [bytes([choices, 2]) + bytes(range(255, -1, -1)) * 9 for choices in range(8)],
    }
    for target, inputs in seeds.items():
        (corpus / target).mkdir(parents=True, exist_ok=True)
        for number, content in enumerate(inputs):
            (corpus / target / f"seed-{number}").write_bytes(content)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
