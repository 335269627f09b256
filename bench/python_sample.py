#!/usr/bin/env python3
"""Times the manual's five lines of training data, on one thread, and checks some moves against rank_moves."""

import argparse
import time
from pathlib import Path

import antibase


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", type=Path, help="a folder with all tables to that many men")
    parser.add_argument("--men", type=int, default=4)
    parser.add_argument("--positions", type=int, default=1_000_000)
    parser.add_argument("--checked", type=int, default=20_000, help="how many moves to check")
    options = parser.parse_args()

    times = [time.process_time()]
    positions = antibase.sample(options.positions, "*v*", men=options.men, seed=1, folder=options.tables, threads=1)
    times.append(time.process_time())
    tables = antibase.open_tablebase(options.tables)
    tables.probe_wdl_batch(positions)
    times.append(time.process_time())
    moves = tables.best_move_batch(positions)
    times.append(time.process_time())
    for name, start, end in zip(("sample", "probe_wdl_batch", "best_move_batch"), times, times[1:]):
        print(f"{name:<18}{end - start:7.2f} s of CPU")
    print(f"{'the whole process':<18}{times[-1]:7.2f} s of CPU")

    for fen, move in zip(antibase.unpack(positions[:options.checked]), antibase.uci(moves)):
        if tables.rank_moves(fen)[0].uci != move:
            raise SystemExit(f"the batch and rank_moves disagree on {fen}")


if __name__ == "__main__":
    main()
