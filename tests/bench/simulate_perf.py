"""Write a simulated perf.data, which perf itself can read too.

"sched" is like `perf sched record`, with the format files of one of the project's recordings.
"chains" is like `perf record -a -g`, of programs that do not exist and so have no symbols.
"scattered" is the same, but hardly two samples of a thread have the same stack.
"waits" is like `perf sched record -g`.
"mixed" has tracepoints, samples, switch records, losses and user stacks.
"""

from __future__ import annotations

import argparse
import random
import re
import struct
import tarfile
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

TRACEFS = Path(__file__).resolve().parents[1] / "traces/forms-tracefs.tar.gz"
KINDS = ("sched", "chains", "scattered", "waits", "mixed")
N_CPUS = 8
EVENTS_IN_A_ROUND = 5000
N_STACKS = 20_000
STACKS_OF_A_THREAD = 125
WAITS_OF_A_THREAD = 6

MMAP, LOST, COMM, FORK, SAMPLE, SWITCH_CPU_WIDE = 1, 2, 3, 7, 9, 15
ATTR, TRACING_DATA, END_OF_ROUND, FEATURE = 64, 66, 68, 80
# IP, TID, TIME, CPU, PERIOD and IDENTIFIER
COMMON_FIELDS = 0x10187
CHAIN, RAW, USER_STATE = 1 << 5, 1 << 10, 3 << 12
SAMPLE_ID_ALL = 1 << 18
KERNEL, PROGRAM, TEXT_SIZE = 0xFFFFFFFF81000000, 0x400000, 1 << 20
KERNEL_MARKER, USER_MARKER = 2**64 - 128, 2**64 - 512


def pad(content: bytes) -> bytes:
    return content + bytes(-len(content) % 8)


def record(kind: int, misc: int, body: bytes) -> bytes:
    return struct.pack("<IHH", kind, misc, 8 + len(body)) + body


def sized(code: str, content: bytes) -> bytes:
    return struct.pack(code, len(content)) + content


def pack_chain(stack: list[int]) -> bytes:
    return struct.pack(f"<{len(stack) + 1}Q", len(stack), *stack)


def read_tracefs(name: str) -> bytes:
    with tarfile.open(TRACEFS) as archive:
        file = archive.extractfile(next(one for one in archive if one.name.endswith(name)))
        assert file is not None
        return file.read()


class Tracepoint:
    def __init__(self, name: str) -> None:
        self.format = read_tracefs(f"/{name}/format")
        self.id = int(re.findall(rb"ID: (\d+)", self.format)[0])
        found = re.findall(rb"(\w+)(?:\[\d+\])?;\toffset:(\d+);\tsize:(\d+)", self.format)
        self.fields = {name.decode(): (int(at), int(size)) for name, at, size in found}

    def pack(self, **values: int | bytes) -> bytes:
        """Give the payload after its length, padded as the kernel pads it."""
        payload = bytearray(max(at + size for at, size in self.fields.values()))
        values["common_type"] = self.id
        for name, value in values.items():
            at, size = self.fields[name]
            content = value.to_bytes(size, "little") if isinstance(value, int) else value
            payload[at:at + len(content)] = content
        return sized("<I", bytes(payload) + bytes(-(len(payload) + 4) % 8))


def name_of(tid: int) -> bytes:
    return b"worker-%d" % tid if tid else b"swapper"


def pid_of(tid: int) -> int:
    return tid // 8 * 8


class Simulation:
    def __init__(self, kind: str, n_threads: int) -> None:
        self.kind = kind
        self.random = random.Random(1)
        self.switch, self.waking = Tracepoint("sched_switch"), Tracepoint("sched_waking")
        self.time = 10**12
        self.running = [0] * N_CPUS
        self.sleeping = list(range(1000, 1000 + n_threads))
        self.stacks = [self.make_stack() for _ in range(N_STACKS)]

        clock = (1, 0, CHAIN | (USER_STATE if kind == "mixed" else 0))
        fields = RAW | (CHAIN if kind == "waits" else 0)
        tracepoints = [(2, self.switch.id, fields), (2, self.waking.id, fields)]
        self.has_tracepoints = kind not in ("chains", "scattered")
        self.has_clock = kind not in ("sched", "waits")
        self.events = tracepoints * self.has_tracepoints + [clock] * self.has_clock

    def make_stack(self) -> list[int]:
        """Make a chain of two to four frames. Callers vary less than what they call."""
        def frames(base: int, depth: int) -> list[int]:
            places = [TEXT_SIZE // 4, 400, 40, 4][:depth]
            return [base + 4 * self.random.randrange(1, n) for n in places]

        user = [USER_MARKER, *frames(PROGRAM, self.random.randint(2, 4))]
        if self.random.random() < 0.8:
            return user
        return [KERNEL_MARKER, *frames(KERNEL, 2), *user[:2]]

    def pick_stack(self, cpu: int) -> list[int]:
        """As in a real profile, a thread has its own stacks, and a few have most of the samples."""
        if self.kind == "scattered":
            return self.random.choice(self.stacks)
        n = STACKS_OF_A_THREAD if self.has_clock else WAITS_OF_A_THREAD
        return self.stacks[(self.running[cpu] * n + int(n * self.random.random() ** 4)) % N_STACKS]

    def tracepoint(self, index: int, cpu: int, payload: bytes) -> bytes:
        chain = pack_chain(self.pick_stack(cpu)) if self.kind == "waits" else b""
        return self.sample(index, cpu, KERNEL, 1, chain + payload)

    def attr(self, index: int) -> bytes:
        kind, config, fields = self.events[index]
        fields |= COMMON_FIELDS
        start = struct.pack("<IIQQQQQ", kind, 128, config, 1, fields, 0, SAMPLE_ID_ALL)
        registers = struct.pack("<Q", 0x1C0 if fields & USER_STATE else 0)
        return (start.ljust(80, b"\0") + registers).ljust(128, b"\0")

    def side(self, kind: int, misc: int, body: bytes, cpu: int | None = None) -> bytes:
        """Make a record that is not a sample. With no CPU, it is one that perf makes up."""
        if cpu is None:
            return record(kind, misc, pad(body) + bytes(32))
        tid = self.running[cpu]
        trailer = struct.pack("<IIQQQ", pid_of(tid), tid, self.time, cpu, 1)
        return record(kind, misc, pad(body) + trailer)

    def sample(self, index: int, cpu: int, ip: int, period: int, rest: bytes) -> bytes:
        tid = self.running[cpu]
        start = struct.pack("<QQIIQQQ", index + 1, ip, pid_of(tid), tid, self.time, cpu, period)
        return record(SAMPLE, 1 if ip >= KERNEL else 2, start + rest)

    def preamble(self) -> Iterator[bytes]:
        kernel = struct.pack("<iIQQQ", -1, 0, KERNEL, TEXT_SIZE, KERNEL)
        yield self.side(MMAP, 1, kernel + b"[kernel.kallsyms]_text\0")
        for tid in self.sleeping:
            pid = pid_of(tid)
            yield self.side(FORK, 1 << 13, struct.pack("<IIIIQ", pid, 1, tid, 1, 0))
            yield self.side(COMM, 0, struct.pack("<II", pid, tid) + name_of(tid) + b"\0")
            if tid == pid:
                program = struct.pack("<IIQQQ", pid, tid, PROGRAM, TEXT_SIZE, 0)
                yield self.side(MMAP, 2, program + b"/simulated/program\0")

    def take_turn(self, cpu: int) -> Iterator[bytes]:
        """Wake a thread, and switch to it."""
        prev = self.running[cpu]
        woken = self.sleeping.pop(self.random.randrange(len(self.sleeping)))
        if self.has_tracepoints:
            waking = self.waking.pack(common_pid=prev, comm=name_of(woken), pid=woken, prio=120,
                                      target_cpu=cpu)
            yield self.tracepoint(1, cpu, waking)
            self.time += 500
            switch = self.switch.pack(common_pid=prev, prev_comm=name_of(prev), prev_pid=prev,
                                      prev_prio=120, prev_state=int(prev != 0),
                                      next_comm=name_of(woken), next_pid=woken, next_prio=120)
            yield self.tracepoint(0, cpu, switch)
        if self.kind == "mixed":
            yield self.side(SWITCH_CPU_WIDE, 1 << 13, struct.pack("<II", pid_of(woken), woken), cpu)
        if prev:
            self.sleeping.append(prev)
        self.running[cpu] = woken

    def step(self, cpu: int) -> Iterator[bytes]:
        self.time += self.random.randrange(1000, 30_000)
        if self.has_tracepoints or not self.running[cpu] or self.random.random() < 0.1:
            yield from self.take_turn(cpu)
        if not self.has_clock:
            return
        stack = self.pick_stack(cpu)
        rest = pack_chain(stack)
        if self.kind == "mixed":
            rest += struct.pack("<8Q", 2, 0x7008, 0x7000, stack[-1], 16, 0x7010, PROGRAM + 64, 16)
        yield self.sample(len(self.events) - 1, cpu, stack[1], 250_000, rest)
        if self.kind == "mixed" and self.random.random() < 0.2:
            yield self.side(LOST, 0, struct.pack("<QQ", 1, 3), cpu)

    def records(self, n_events: int) -> Iterator[bytes]:
        """Give one CPU's buffer after another, as perf does."""
        yield from self.preamble()
        while n_events > 0:
            buffers: list[list[bytes]] = [[] for _ in range(N_CPUS)]
            until = max(n_events - EVENTS_IN_A_ROUND, 0)
            while n_events > until:
                cpu = self.random.randrange(N_CPUS)
                added = list(self.step(cpu))
                buffers[cpu] += added
                n_events -= len(added)
            yield from map(b"".join, buffers)
            yield record(END_OF_ROUND, 0, b"")

    def tracing_data(self) -> bytes:
        return pad(b"".join([
            b"\x17\x08Dtracing0.6\0\0\x08" + struct.pack("<I", 4096),
            b"header_page\0" + sized("<Q", read_tracefs("/header_page")),
            b"header_event\0" + sized("<Q", read_tracefs("/header_event")),
            struct.pack("<II", 0, 1) + b"sched\0" + struct.pack("<I", 2),
            sized("<Q", self.switch.format) + sized("<Q", self.waking.format) + bytes(16),
        ]))

    def features(self) -> dict[int, bytes]:
        strings = {3: b"simulated", 4: b"6.1.0", 6: b"x86_64"}
        return {
            **({1: self.tracing_data()} if self.has_tracepoints else {}),
            **{number: sized("<I", text.ljust(60, b"\0")) for number, text in strings.items()},
            7: struct.pack("<II", N_CPUS, N_CPUS),
        }

    def write_pipe(self, out: BinaryIO, n_events: int) -> None:
        out.write(b"PERFILE2" + struct.pack("<Q", 16))
        for index in range(len(self.events)):
            out.write(record(ATTR, 0, self.attr(index) + struct.pack("<Q", index + 1)))
        for number, content in self.features().items():
            if number == 1:
                out.write(record(TRACING_DATA, 0, struct.pack("<Q", len(content))) + content)
            else:
                out.write(record(FEATURE, 0, struct.pack("<Q", number) + content))
        out.writelines(self.records(n_events))

    def write_file(self, out: BinaryIO, n_events: int) -> None:
        n = len(self.events)
        out.write(bytes(104) + struct.pack(f"<{n}Q", *range(1, n + 1)))
        attrs = out.tell()
        out.writelines(self.attr(i) + struct.pack("<QQ", 104 + 8 * i, 8) for i in range(n))
        data = out.tell()
        out.writelines(self.records(n_events))
        end = out.tell()

        features = self.features()
        offset = end + 16 * len(features)
        for content in features.values():
            out.write(struct.pack("<QQ", offset, len(content)))
            offset += len(content)
        out.writelines(features.values())
        out.seek(0)
        out.write(b"PERFILE2" + struct.pack("<9Q", 104, 144, attrs, data - attrs, data, end - data,
                                            0, 0, sum(1 << number for number in features)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=KINDS)
    parser.add_argument("events", type=int)
    parser.add_argument("output", type=Path)
    parser.add_argument("--threads", type=int, default=200)
    parser.add_argument("--pipe", action="store_true", help="write what `perf record -o -` does")
    options = parser.parse_args()

    simulation = Simulation(options.kind, max(options.threads, N_CPUS + 1))
    with open(options.output, "wb") as out:
        (simulation.write_pipe if options.pipe else simulation.write_file)(out, options.events)


if __name__ == "__main__":
    main()
