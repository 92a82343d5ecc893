"""Time the loading of an LTTng trace beside `babeltrace2 -o dummy`, which keeps nothing.

The trace is simulated, in the layout of lttng-modules 2.13.
"""

from __future__ import annotations

import random
import struct
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from bench_interchange import race

if TYPE_CHECKING:
    from bench import Bench

N_EVENTS = 2_000_000
ROUNDS = 5
N_CPUS = 8
THREADS_OF_A_CPU = 40
PACKET_BYTES = 1 << 20
PACKET_HEAD = struct.Struct("<I16sIQ6QI")
TIME_BITS = 27

TASK = "16s:comm i:tid i:prio i:target_cpu"
EVENTS = {
    "sched_switch": "16s:prev_comm i:prev_tid i:prev_prio q:prev_state"
    " 16s:next_comm i:next_tid i:next_prio",
    "sched_waking": TASK,
    "sched_wakeup": TASK,
    "sched_stat_runtime": "16s:comm i:tid Q:runtime Q:vruntime",
    "irq_handler_entry": "i:irq 5s:name",
    "irq_handler_exit": "i:irq i:ret",
    "irq_softirq_entry": "i:vec",
    "irq_softirq_exit": "i:vec",
    "timer_hrtimer_expire_entry": "Q:hrtimer q:now Q:function",
    "timer_hrtimer_expire_exit": "Q:hrtimer",
    "syscall_entry_read": "i:fd Q:count",
    "syscall_exit_read": "q:ret Q:buf",
}
DECLARATIONS = {"16s": "letter _{}[16]", "5s": "string _{}", "i": "s32 _{}", "q": "s64 _{}",
                "Q": "u64 _{}"}
PREAMBLE = """/* CTF 1.8 */
typealias integer { size = 8; align = 8; } := u8;
typealias integer { size = 8; align = 8; encoding = UTF8; } := letter;
typealias integer { size = 32; align = 8; } := u32;
typealias integer { size = 64; align = 8; } := u64;
typealias integer { size = 32; align = 8; signed = true; } := s32;
typealias integer { size = 64; align = 8; signed = true; } := s64;
trace {
  major = 1; minor = 8; byte_order = le;
  packet.header := struct { u32 magic; u8 uuid[16]; u32 stream_id; u64 stream_instance_id; };
};
env {
  domain = "kernel"; sysname = "Linux"; kernel_release = "6.1.0"; tracer_name = "lttng-modules";
  tracer_major = 2; tracer_minor = 13; tracer_patchlevel = 9;
};
clock { name = "monotonic"; freq = 1000000000; offset = 1700000000000000000; };
typealias integer { size = 27; align = 1; map = clock.monotonic.value; } := t27;
typealias integer { size = 64; align = 8; map = clock.monotonic.value; } := t64;
stream {
  id = 0;
  packet.context := struct {
    t64 timestamp_begin; t64 timestamp_end; u64 content_size; u64 packet_size;
    u64 packet_seq_num; u64 events_discarded; u32 cpu_id;
  };
  event.header := struct {
    enum : integer { size = 5; align = 1; } { compact = 0 ... 30, extended = 31 } id;
    variant <id> {
      struct { t27 timestamp; } compact;
      struct { u32 id; t64 timestamp; } extended;
    } v;
  } align(8);
};
"""

Event = tuple[str | bytes | int, ...]


def list_fields(name: str) -> list[list[str]]:
    return [field.split(":") for field in EVENTS[name].split()]


def make_metadata() -> str:
    text = PREAMBLE
    for number, name in enumerate(EVENTS):
        fields = " ".join(DECLARATIONS[code].format(key) + ";" for code, key in list_fields(name))
        text += f'event {{ name = "{name}"; id = {number}; stream_id = 0;'
        text += f" fields := struct {{ {fields} }}; }};\n"
    return text


def simulate(cpu: int, chance: random.Random) -> Iterator[Event]:
    """A timer or a device wakes a thread, which reads, and then sleeps or hands on to another."""
    idle = f"swapper/{cpu}".encode()
    comm, tid = idle, 0
    while True:
        woken = 1000 + cpu * THREADS_OF_A_CPU + chance.randrange(THREADS_OF_A_CPU)
        name = f"worker-{woken}".encode()
        wakeup: list[Event] = [(e, name, woken, 20, cpu) for e in ("sched_waking", "sched_wakeup")]
        if tid != 0 and (woken == tid or chance.random() < 0.5):
            name, woken = idle, 0
        elif tid != 0:
            yield from wakeup
        elif chance.random() < 0.5:
            yield ("timer_hrtimer_expire_entry", 1 << 63, 0, 1 << 63)
            yield from wakeup
            yield ("timer_hrtimer_expire_exit", 1 << 63)
        else:
            yield ("irq_handler_entry", 30, b"eth0")
            yield ("irq_handler_exit", 30, 1)
            yield ("irq_softirq_entry", 3)
            yield from wakeup
            yield ("irq_softirq_exit", 3)
        yield ("sched_switch", comm, tid, 20, int(tid != 0), name, woken, 20)
        comm, tid = name, woken
        if tid != 0:
            yield from [("syscall_exit_read", 64, 1 << 40), ("syscall_entry_read", 3, 4096)]
            yield ("sched_stat_runtime", comm, tid, 9000, 1 << 30)


def make_packet(cpu: int, number: int, begin: int, end: int, events: bytes) -> bytes:
    bits = (PACKET_HEAD.size + len(events)) * 8
    head = PACKET_HEAD.pack(
        0xC1FC1FC1, b"", 0, cpu, begin, end, bits, PACKET_BYTES * 8, number, 0, cpu
    )
    return (head + events).ljust(PACKET_BYTES, b"\0")


def write_stream(path: Path, cpu: int, n_events: int) -> None:
    layouts: dict[object, tuple[int, struct.Struct]] = {
        name: (number, struct.Struct("<I" + "".join(code for code, _ in list_fields(name))))
        for number, name in enumerate(EVENTS)
    }
    chance = random.Random(cpu)
    begin = time = 10**9
    events, n_packets = bytearray(), 0
    with open(path, "wb") as out:
        for left, (name, *values) in zip(reversed(range(n_events)), simulate(cpu, chance)):
            number, layout = layouts[name]
            time += chance.randrange(200, 20_000)
            events += layout.pack(number | time % (1 << TIME_BITS) << 5, *values)
            if left == 0 or len(events) > PACKET_BYTES - 256:
                out.write(make_packet(cpu, n_packets, begin, time, bytes(events)))
                events, n_packets, begin = bytearray(), n_packets + 1, time


def load(bench: Bench) -> None:
    with tempfile.TemporaryDirectory() as work:
        trace = Path(work)
        (trace / "metadata").write_text(make_metadata())
        for cpu in range(N_CPUS):
            write_stream(trace / f"channel0_{cpu}", cpu, N_EVENTS // N_CPUS)
        weft, peer = race([bench.info(trace), ["babeltrace2", "-o", "dummy", trace]], ROUNDS)
    note = (
        f"{weft.seconds:.3f} s against {peer.seconds:.3f} s;"
        f" CPU {weft.cpu_seconds:.3f} s; {weft.peak_bytes / 1e6:.0f} MB"
    )
    bench.report("CTF: time, in babeltrace2s", weft.seconds / peer.seconds, 0.5, note)
