#!/usr/bin/env python3
"""Times the Python package: a single probe beside python-chess's own prober, and a batch beside the C API."""

import argparse
import random
import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import antibase
import chess
import chess.syzygy
import chess.variant

ROUNDS = 5


def random_boards(materials: list[str], size: int) -> list[chess.variant.GiveawayBoard]:
    chance = random.Random(size)
    boards = []
    for _ in range(size):
        white, black = chance.choice(materials).split("v")
        board = chess.variant.GiveawayBoard(None)
        for letter in white + black.lower():
            squares = ~chess.BB_BACKRANKS if letter in "Pp" else chess.BB_ALL
            free = list(chess.SquareSet(squares & chess.BB_ALL & ~board.occupied))
            board.set_piece_at(chance.choice(free), chess.Piece.from_symbol(letter))
        board.turn = chance.random() < 0.5
        boards.append(board)
    return boards


def seconds_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def report(timers: dict[str, Callable[[], float]], positions: int) -> None:
    """Runs the timers in turn for several rounds, and prints each one's median time and its ratio to the first."""
    rounds = [[timer() for timer in timers.values()] for _ in range(ROUNDS)]
    for place, name in enumerate(timers):
        each = statistics.median(times[place] for times in rounds) / positions
        ratio = statistics.median(times[place] / times[0] for times in rounds)
        print(f"{name:<32}{each * 1e6:9.2f} µs{ratio:9.3f}")


def compare_single(tables: antibase.Tablebase, folder: Path) -> None:
    theirs = chess.syzygy.open_tablebase(str(folder), VariantBoard=chess.variant.GiveawayBoard, max_fds=None)
    materials = sorted({path.stem for path in folder.glob("*.[gs]tbw")})
    boards = random_boards(materials, 5000)
    if [theirs.probe_wdl(board) for board in boards] != [tables.probe_wdl(board) for board in boards]:
        raise SystemExit("the two probers disagree")
    print(f"One board at a time, across {len(materials)} tables")
    for name in ("probe_wdl", "probe_dtz"):
        def timer(prober: object, method: str = name) -> Callable[[], float]:
            return lambda: seconds_of(lambda: list(map(getattr(prober, method), boards)))

        report({f"chess.syzygy {name}": timer(theirs), f"antibase {name}": timer(tables)}, len(boards))


def compare_batch(tables: antibase.Tablebase, folder: Path, program: str) -> None:
    materials = sorted(path.stem for path in folder.glob("antichess/plain/*.wdl") if len(path.stem) <= 5)
    boards = random_boards(materials, 200_000)
    fens = [board.fen() for board in boards]
    packed = antibase.pack(boards)
    total = int(tables.probe_wdl_batch(packed).sum())

    def in_c() -> float:
        output = subprocess.run([program, str(folder)], input=packed.tobytes(), capture_output=True, check=True).stdout
        if int(output.split()[1]) != total:
            raise SystemExit("the batch and the C API disagree")
        return float(output.split()[0])

    print(f"A batch, across {len(materials)} tables")
    report({
        "C API": in_c,
        "packed": lambda: seconds_of(lambda: tables.probe_wdl_batch(packed)),
        "a list of boards": lambda: seconds_of(lambda: tables.probe_wdl_batch(boards)),
        "a list of FENs": lambda: seconds_of(lambda: tables.probe_wdl_batch(fens, rules="giveaway")),
    }, len(boards))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", type=Path, help="a folder with all tables to four men")
    parser.add_argument("--syzygy", type=Path, help="a folder of Syzygy's giveaway tables, with all that they lead to")
    parser.add_argument("--c-api", help="the path of bench_batch")
    options = parser.parse_args()
    if not options.syzygy and not options.c_api:
        parser.error("give --syzygy, --c-api or both")
    with antibase.open_tablebase(options.tables) as tables:
        if options.syzygy:
            compare_single(tables, options.syzygy)
        if options.c_api:
            compare_batch(tables, options.tables, options.c_api)


if __name__ == "__main__":
    main()
