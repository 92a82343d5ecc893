"""Make up the large inputs that no recording gives: an FFRT trace and a DTrace log.

    make_inputs.py tasks N_TASKS | dtrace N_LINES

The same arguments always give the same text, on standard output.
"""

from __future__ import annotations

import heapq
import random
import sys
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

N_CPUS = 4
PID = 1200
LABELS = [f"{verb}_{noun}" for verb in ("load", "decode", "draw") for noun in "abcdefgh"]
REASONS = ["mtx", "chd", "slp", "fd", "cnd"]
CALLS = [
    "OpenGL\tglDrawArrays",
    "Metal\t-[MTLBuffer newTextureWithDescriptor:offset:]",
    "mach_kernel\tvm_fault",
    "igfx\tBindRenderTarget",
    "app\t_ZN5Scene6renderEv",
    "OpenGL\tCGLFlushDrawable",
]
FRAMES = ["kernel`thread_block_reason+0xaf", "Demo`Pool::acquire()+0x5c", "Demo`main+0x31"]
DRAIN_NS = 100_000_000


class Ffrt:
    """A main thread submits tasks, and a worker on each other CPU runs them."""

    def __init__(self) -> None:
        self.random = random.Random(1)
        self.time = 0
        self.ready: deque[tuple[int, int]] = deque()  # the gid, and how often it is yet to block
        self.blocked: deque[tuple[int, int]] = deque()

    def line(self, cpu: int, event: str) -> str:
        self.time += self.random.randint(1, 4)
        name = f"OS_FFRT_2_{cpu}" if cpu else "app"
        seconds = f"{100 + self.time // 10**6}.{self.time % 10**6:06}"
        return f"{name:>16}-{PID + cpu} ({PID}) [{cpu:03}] .... {seconds}: {event}\n"

    def mark(self, cpu: int, letter: str, text: str = "") -> str:
        return self.line(cpu, f"tracing_mark_write: {letter}|{PID}{text and '|H:'}{text}|I13")

    def switch(self, cpu: int, old: int, new: int) -> str:
        names = {PID: "app", PID + cpu: f"OS_FFRT_2_{cpu}" if cpu else "app"}
        return self.line(
            cpu,
            f"sched_switch: prev_comm={names.get(old, 'audio')} prev_pid={old} prev_prio=120 "
            f"prev_state=R ==> next_comm={names.get(new, 'audio')} next_pid={new} next_prio=120",
        )

    def run(self, cpu: int) -> Iterator[str]:
        gid, blocks = self.ready.popleft()
        yield self.mark(cpu, "B", f"FFRT{LABELS[gid % len(LABELS)]}|{gid}")
        yield self.mark(cpu, "B", "work")
        if self.random.random() < 0.2:
            yield self.switch(cpu, PID + cpu, 700 + cpu) + self.switch(cpu, 700 + cpu, PID + cpu)
        if len(self.blocked) > 8:
            self.ready.append(self.blocked.popleft())
            woken = self.ready[-1][0]
            yield self.mark(cpu, "B", f"FFWK|{woken}") + self.mark(cpu, "E")
            yield self.mark(cpu, "F", f"R|{woken}")
        yield self.mark(cpu, "E")
        if blocks:
            yield self.mark(cpu, "B", f"FFBK{self.random.choice(REASONS)}|{gid}")
            yield self.mark(cpu, "E")
            self.blocked.append((gid, blocks - 1))
        yield self.mark(cpu, "F", f"{'B' if blocks else 'F'}|{gid}") + self.mark(cpu, "E")

    def write(self, n_tasks: int) -> Iterator[str]:
        yield from (self.switch(cpu, 700 + cpu, PID + cpu) for cpu in range(N_CPUS))
        for gid in range(1, n_tasks + 1):
            yield self.mark(0, "B", f"P {gid}") + self.mark(0, "E") + self.mark(0, "F", f"R|{gid}")
            self.ready.append((gid, self.random.choice([0, 0, 1, 2])))
            while len(self.ready) > 4:
                yield from self.run(self.random.randrange(1, N_CPUS))


@dataclass
class Thread:
    pid: int
    tid: int
    calls: list[str] = field(default_factory=list)

    @property
    def ids(self) -> str:
        return f"{self.pid:x}\t{self.tid:x}"

    @property
    def name(self) -> str:
        return f"Demo App {self.pid}"


class Dtrace:
    """Threads take turns on the CPUs, whose buffers are printed one after another."""

    def __init__(self) -> None:
        self.random = random.Random(1)
        threads = [Thread(300 + i // 4, 0x21A600 + i) for i in range(24)]
        self.running, self.waiting = threads[:N_CPUS], deque(threads[N_CPUS:])
        self.stamp = 0

    def switch(self, cpu: int) -> Iterator[str]:
        old, new = self.running[cpu], self.waiting.popleft()
        if self.random.random() < 0.35:
            address = 0xFFFFFF8000000000 + self.random.getrandbits(24)
            yield f"wkp\t{old.ids}\t{old.name}\t{cpu}\t{new.name}\t{new.ids}\t1\t{address:x}"
        if self.random.random() < 0.12:
            yield f"ustack\t{old.ids}:\n" + "".join(f"{'':14}{frame}\n" for frame in FRAMES)
        yield f"off\t{cpu}\t{old.tid:x}\t1f\t{old.name}\t{new.tid:x}\t1f\t{new.name}"
        self.running[cpu] = new
        self.waiting.append(old)

    def call(self, thread: Thread) -> Iterator[str]:
        if self.random.randrange(5) < len(thread.calls):
            yield f"r\t{thread.ids}\t{thread.calls.pop()}"
            return
        thread.calls.append(self.random.choice(CALLS))
        yield f"e\t{thread.ids}\t{thread.calls[-1]}"
        if self.random.random() < 0.25:
            first, second = self.random.randrange(4096), self.random.getrandbits(32)
            yield f"args\t{thread.ids}\t{first}\t{second}"

    def submit(self, thread: Thread) -> Iterator[str]:
        self.stamp += 1
        context, job = f"{thread.ids}\t{thread.pid:x}", f"{self.stamp % 3}\t1\t{self.stamp:x}"
        yield f"dtHookPrepareQueueKMD\t{context}\t1\t{job}"
        yield f"dtHookSubmitQueueKMD\t{context}\t1\t{job}\t{self.stamp:x}\t7"
        yield f"dtHookSubmitToRing\t{context}\t{job}"
        if self.random.random() < 0.7:
            yield f"dtHookCompleteExecute\t{thread.ids}\t{job}"
        if self.stamp % 8 == 0:
            yield f"dtHookDidFlip\t{thread.ids}\t0"

    def act(self, cpu: int) -> Iterator[str]:
        thread, dice = self.running[cpu], self.random.random()
        if dice < 0.34:
            yield from self.switch(cpu)
        elif dice < 0.84:
            yield from self.call(thread)
        elif dice < 0.93:
            yield from self.submit(thread)
        elif dice < 0.97:
            handler = f"{thread.ids}\t{thread.name}\t{cpu}\tIOPCIFamily\t_ZN3VTD9interruptEv"
            yield from (f"ie\t{handler}", f"ir\t{handler}")
        else:
            yield from (f"io\t{thread.ids}\t{verb}\t??/tile.png" for verb in ("open", "close"))

    def write(self, n_lines: int) -> Iterator[str]:
        time = 0x2F3A00000000
        buffered: list[tuple[int, int, int, str]] = []
        while n_lines > 0:
            cpu = self.random.randrange(N_CPUS)
            for record in self.act(cpu):
                time += self.random.randint(1000, 200_000)
                heapq.heappush(buffered, (time // DRAIN_NS, cpu, time, record))
                n_lines -= 1 + record.count("\n")
            while buffered and (n_lines <= 0 or buffered[0][0] < time // DRAIN_NS):
                _, _, when, record = heapq.heappop(buffered)
                yield f"{when:x}\t{record}\n"


if __name__ == "__main__":
    maker: Ffrt | Dtrace = Ffrt() if sys.argv[1] == "tasks" else Dtrace()
    sys.stdout.writelines(maker.write(int(sys.argv[2])))
