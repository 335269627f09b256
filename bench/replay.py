#!/usr/bin/env python3
"""Predicts how long a build would take on more cores, from the trace of a real one.

It follows the scheduler's rules, with each task's measured work and critical path, and an estimate of the bytes that
it moves to and from memory.
"""

import argparse
import bisect
import heapq
import json
import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

MIB = 2**20

# These constants copy those in generator/plan/plan.cpp and generator/schedule/scheduler.cpp.
PROCESS_BYTES = 16 * MIB
THREAD_BYTES = 3 * MIB
SHARE_OF_SPARE_MEMORY = 0.75
MOST_AWAITING_COMMIT = 16
MOST_TRIED = 64


@dataclass(frozen=True)
class Task:
    work: float
    span: float
    loops: int
    moved_bytes: float = 0

    def seconds(self, cores: float, loop_seconds: float) -> float:
        """The time on this many cores: Brent's bound, plus the wait for helpers at each loop on the critical path."""
        shared = self.span + (self.work - self.span) / cores + self.loops * loop_seconds * min(cores - 1, 1)
        return min(shared, self.work)


@dataclass
class Solve:
    after: list[int] = field(default_factory=list)
    load: Task = Task(0, 0, 0)
    strips: list[Task] = field(default_factory=list)
    finish: Task = Task(0, 0, 0)
    commit_seconds: float = 0
    loading_bytes: int = 0
    table_bytes: int = 0
    strip_bytes: int = 0
    waiting_bytes: int = 0

    def bytes_with(self, strips: int) -> int:
        waiting = self.waiting_bytes if strips > 1 else 0
        return max(self.loading_bytes, self.table_bytes + strips * self.strip_bytes + waiting)


@dataclass(frozen=True)
class Trace:
    solves: list[Solve]
    threads: int
    seconds: float


def read_trace(path: Path) -> Trace:
    trace = json.loads(path.read_bytes())
    events = [event for event in trace["traceEvents"] if event["cat"] != "help"]
    events.sort(key=lambda event: float(event["ts"]))
    loads = [event["args"] for event in events if event["cat"] == "load"]
    solves = [Solve() for _ in loads]
    bytes_of_solve = {load["solve"]: load["moved_bytes"] for load in loads}
    work_of_solve = [0.0] * len(solves)
    for event in events:
        work_of_solve[event["args"]["solve"]] += 0 if event["cat"] == "commit" else max(event["args"]["work"], 1)
    for event in events:
        details = event["args"]
        number, work = details["solve"], max(details["work"], 1)
        solve = solves[number]
        moved_bytes = bytes_of_solve[number] * work / work_of_solve[number]
        task = Task(work / 1e6, details["span"] / 1e6, details["loops"], moved_bytes)
        if event["cat"] == "load":
            solve.load, solve.after = task, details["after"]
            solve.loading_bytes, solve.table_bytes = details["loading_bytes"], details["table_bytes"]
            solve.strip_bytes, solve.waiting_bytes = details["strip_bytes"], details["waiting_bytes"]
        elif event["cat"] == "solve":
            solve.strips.append(task)
        elif event["cat"] == "finish":
            solve.finish = task
        else:
            solve.commit_seconds = event["dur"] / 1e6
    end = max((event["ts"] + event["dur"] for event in events), default=0)
    return Trace(solves, trace["otherData"]["threads"], end / 1e6)


@dataclass
class Running:
    solve: int
    task: Task
    share_left: float = 1


class Replay:
    """Simulates the scheduler. Each running task has one thread, and idle threads help with its parallel loops."""

    def __init__(self, solves: Sequence[Solve], cores: int, memory_bytes: float, loop_seconds: float,
                 bytes_a_second: float = math.inf) -> None:
        self.solves, self.cores, self.loop_seconds, self.bytes_a_second = solves, cores, loop_seconds, bytes_a_second
        least = max(solve.bytes_with(1) for solve in solves)
        spare = memory_bytes - least - PROCESS_BYTES - cores * THREAD_BYTES
        if spare < 0:
            raise ValueError(f"{cores} threads need {(memory_bytes - spare) / 2**30:.1f} GiB")
        self.room = least + SHARE_OF_SPARE_MEMORY * spare
        self.awaited = [len(solve.after) for solve in solves]
        self.later: list[list[int]] = [[] for _ in solves]
        for number, solve in enumerate(solves):
            for earlier in solve.after:
                self.later[earlier].append(number)
        self.ready = [number for number, awaited in enumerate(self.awaited) if awaited == 0]
        self.strips_left: dict[int, deque[Task]] = {}
        self.threads = [0] * len(solves)
        self.reserved: dict[int, int] = {}
        self.running: list[Running] = []
        self.commits: list[tuple[float, int]] = []
        self.committers_free = [0.0] * (1 + cores // 4)
        self.under_way = 0
        self.now = 0.0

    def seconds(self) -> float:
        self.assign()
        while self.running or self.commits:
            self.advance()
            while self.commits and self.commits[0][0] <= self.now:
                self.commit(heapq.heappop(self.commits)[1])
            self.assign()
        return self.now

    def advance(self) -> None:
        cores = self.cores_for_each()
        lengths = [running.task.seconds(cores, self.loop_seconds) for running in self.running]
        # If the tasks together need more than the memory's bandwidth, all those that move bytes slow down equally.
        wanted = sum(running.task.moved_bytes / length for running, length in zip(self.running, lengths))
        slowed = max(wanted / self.bytes_a_second, 1)
        lengths = [length * (slowed if running.task.moved_bytes else 1)
                   for running, length in zip(self.running, lengths)]
        steps = [running.share_left * length for running, length in zip(self.running, lengths)]
        step = min(steps, default=float("inf"))
        if self.commits and self.commits[0][0] - self.now <= step:
            step, self.now = self.commits[0][0] - self.now, self.commits[0][0]
        else:
            self.now += step
        ended = [running for running, needed in zip(self.running, steps) if needed <= step]
        for running, length in zip(self.running, lengths):
            running.share_left -= step / length
        self.running = [running for running, needed in zip(self.running, steps) if needed > step]
        for running in ended:
            self.end(running)

    def cores_for_each(self) -> float:
        """Returns how many cores each task can use in its parallel loops.

        This can be more than an equal share, because between its loops a task leaves its helpers to the other tasks.
        """
        low, high = 1.0, float(self.cores - len(self.running) + 1)

        def fits(cores: float) -> bool:
            tasks = (running.task for running in self.running)
            return sum(task.work / task.seconds(cores, self.loop_seconds) for task in tasks) <= self.cores

        if high == low or fits(high):
            return high
        while high > 1.002 * low:
            middle = (low * high) ** 0.5
            low, high = (middle, high) if fits(middle) else (low, middle)
        return low

    def assign(self) -> None:
        while len(self.running) < self.cores:
            tried = self.ready[:MOST_TRIED] if self.under_way < self.cores + MOST_AWAITING_COMMIT else []
            if (number := self.first_that_fits(tried)) is not None:
                self.ready.remove(number)
                self.under_way += 1
                self.running.append(Running(number, self.solves[number].load))
            elif (number := self.first_that_fits(sorted(self.strips_left))) is not None:
                self.start_strip(number)
            else:
                return

    def first_that_fits(self, numbers: Sequence[int]) -> int | None:
        """Finds the first solve that has the memory for one more thread, reserves both, and returns its number."""
        taken = sum(self.reserved.values())
        for number in numbers:
            need = self.solves[number].bytes_with(self.threads[number] + 1)
            if taken - self.reserved.get(number, 0) + need <= self.room:
                self.reserved[number] = need
                self.threads[number] += 1
                return number
        return None

    def start_strip(self, number: int) -> None:
        self.running.append(Running(number, self.strips_left[number].popleft()))
        if not self.strips_left[number]:
            del self.strips_left[number]

    def end(self, running: Running) -> None:
        number, solve = running.solve, self.solves[running.solve]
        if running.task is solve.load and solve.strips:
            self.strips_left[number] = deque(solve.strips)
        if running.task is solve.finish:
            del self.reserved[number]
            done = max(self.now, self.committers_free[0]) + solve.commit_seconds
            heapq.heapreplace(self.committers_free, done)
            heapq.heappush(self.commits, (done, number))
        elif number in self.strips_left:
            self.start_strip(number)
        elif self.threads[number] == 1:
            self.running.append(Running(number, solve.finish))
        else:
            self.threads[number] -= 1
            self.reserved[number] -= solve.strip_bytes

    def commit(self, number: int) -> None:
        self.under_way -= 1
        for later in self.later[number]:
            self.awaited[later] -= 1
            if self.awaited[later] == 0:
                bisect.insort(self.ready, later)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("trace", type=Path, help="from antibase generate --trace")
    parser.add_argument("--cores", type=int, nargs="+", default=[2, 16, 64, 256])
    parser.add_argument("--memory", type=float, default=128, help="the cap, in GiB (default: 128)")
    parser.add_argument("--loop-wait", type=float, default=50, help="for the helpers of one loop, in µs (default: 50)")
    parser.add_argument("--bandwidth", type=float, default=200, help="of the memory, in GB/s (default: 200)")
    options = parser.parse_args()
    if not (min(options.cores) >= 1 and options.memory > 0 and options.bandwidth > 0 and options.loop_wait >= 0):
        parser.error("--cores, --memory and --bandwidth must be positive, and --loop-wait cannot be negative")
    try:
        trace = read_trace(options.trace)
    except (OSError, ValueError, LookupError, TypeError) as error:
        parser.error(f"{options.trace} is not the trace of a finished build: {error}")
    if not trace.solves:
        parser.error(f"{options.trace} has no tasks")
    print(f"measured on {trace.threads}: {trace.seconds:.3f} s\ncores    seconds  speed-up")
    alone = 0.0
    for cores in sorted({1, *options.cores}):
        try:
            seconds = Replay(trace.solves, cores, options.memory * 2**30, options.loop_wait / 1e6,
                             options.bandwidth * 1e9).seconds()
        except ValueError as error:
            parser.error(f"{error}; raise --memory")
        alone = alone or seconds
        print(f"{cores:5} {seconds:10.3f} {alone / seconds:9.2f}", flush=True)


if __name__ == "__main__":
    main()
