#!/usr/bin/env python3
"""Holds bench/replay.py to schedules that can be worked out by hand."""

import sys
import unittest
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parent.parent / "bench"))
from replay import Replay, Solve, Task  # noqa: E402

GIB = 2**30


def solve(*strips, after=(), gib=1, commit=0):
    return Solve(list(after), Task(1e-9, 1e-9, 0), list(strips), Task(1e-9, 1e-9, 0), commit, strip_bytes=gib * GIB)


def serial(seconds):
    return Task(seconds, seconds, 0)


class Schedules(unittest.TestCase):
    def expect(self, seconds, solves, cores, gib=1000, loop_seconds=0, bytes_a_second=1):
        replay = Replay(solves, cores, gib * GIB, loop_seconds, bytes_a_second)
        self.assertAlmostEqual(replay.seconds(), seconds, delta=seconds / 200)

    def test_tables_run_side_by_side(self):
        solves = [solve(serial(1)) for _ in range(8)]
        self.expect(8, solves, 1)
        self.expect(2, solves, 4)
        self.expect(1, solves, 64)

    def test_a_table_waits_for_the_commit_of_those_below(self):
        self.expect(3.5, [solve(serial(1), commit=0.5), solve(serial(2), after=[0])], 64)

    def test_the_memory_cap_holds_tables_and_strips_back(self):
        # Three quarters of the 3 GiB that one leaves hold two more.
        self.expect(2, [solve(serial(1)) for _ in range(6)], 8, gib=4)
        self.expect(2, [solve(*(serial(1) for _ in range(6)))], 8, gib=4)
        with self.assertRaises(ValueError):
            Replay([solve(serial(1))], 1, GIB, 0)

    def test_free_cores_share_a_task_as_far_as_its_critical_path_allows(self):
        self.expect(1 + 9 / 4, [solve(Task(10, 1, 0))], 4)
        self.expect(1 + 9 / 4 + 0.5, [solve(Task(10, 1, 5))], 4, loop_seconds=0.1)
        self.expect(5, [solve(Task(10, 0, 0)), solve(Task(10, 0, 0))], 4)

    def test_tasks_share_the_memory_bandwidth(self):
        solves = [solve(Task(8, 0, 0, moved_bytes=100)) for _ in range(2)]
        self.expect(8, solves, 2, bytes_a_second=50)
        self.expect(4, solves, 16, bytes_a_second=50)
        self.expect(1, solves, 16, bytes_a_second=500)


if __name__ == "__main__":
    unittest.main()
