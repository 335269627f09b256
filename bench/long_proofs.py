#!/usr/bin/env python3
"""Times `antibase prove --save` on known openings and in several processes, and a probe beside many proofs."""

import argparse
import json
import random
import statistics
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

OPENINGS = ["d4", "e4", "d3", "Nc3", "Nf3", "f4", "h4",
            *(f"e3 {reply}" for reply in "d6 d5 g6 Na6 Nf6 e5 h6 f5 h5 a6 a5 f6".split())]


def run(command: list[str], text: str = "") -> tuple[float, str]:
    start = time.perf_counter()
    finished = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    if finished.returncode not in (0, 1) or not finished.stdout:
        raise SystemExit(finished.stderr)
    return time.perf_counter() - start, finished.stdout


def prove_in_processes(program: str, tables: str, arguments: list[str], processes: int) -> tuple[float, int]:
    """Proves a position in an empty folder, with one thread in each process. Returns the seconds and the nodes."""
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(processes) as pool:
        command = [program, "prove", *arguments, "--save", "--json", "--threads", "1", "--dir", f"{folder}:{tables}"]
        runs = list(pool.map(run, [command] * processes))
    answers = [json.loads(output) for _, output in runs]
    if any(answer["category"] == "unknown" for answer in answers):
        raise SystemExit(f"{program} did not prove {' '.join(arguments)}")
    return max(seconds for seconds, _ in runs), sum(answer["nodes"] for answer in answers)


def time_openings(options: argparse.Namespace) -> None:
    programs = [(options.program, options.tables), *([options.other] if options.other else [])]

    def time_all(program: tuple[str, str]) -> list[tuple[float, int]]:
        return [prove_in_processes(*program, [f"startpos moves {moves}"], 1) for moves in OPENINGS]

    with ThreadPoolExecutor(len(programs)) as pool:
        columns = list(pool.map(time_all, programs))
    for moves, *row in zip(OPENINGS, *columns, strict=True):
        print(f"{moves:<8}" + "".join(f"{seconds:9.2f} s{nodes:13,}" for seconds, nodes in row))
    totals = [sum(seconds for seconds, _ in column) for column in columns]
    print("all     " + "".join(f"{total:9.2f} s{'':13}" for total in totals) + f"ratio {totals[0] / totals[-1]:.2f}")


def time_processes(options: argparse.Namespace) -> None:
    times = []
    for processes in (1, 2):
        seconds, nodes = prove_in_processes(options.program, options.tables, options.prove, processes)
        print(f"{processes} at once: {seconds:.1f} s, {nodes:,} nodes", flush=True)
        times.append(seconds)
    print(f"two are {times[0] / times[1]:.2f} times as fast as one")


def random_game(program: str, seed: int, plies: int) -> str:
    chooser = random.Random(seed)
    game = "startpos moves"
    for _ in range(plies):
        moves = [line.split()[0] for line in run([program, "perft", game, "1", "--divide"])[1].splitlines()[:-1]]
        game += " " + chooser.choice(moves) if moves else ""
    return game


def time_probes(options: argparse.Namespace) -> None:
    """Stores proofs of random openings, and probes other random openings with and without them."""
    with tempfile.TemporaryDirectory() as full, tempfile.TemporaryDirectory() as empty:
        seed = 0
        while (stored := len(list(Path(full).rglob("*.proof")))) < options.proofs:
            games = [random_game(options.program, seed + number, 6) for number in range(options.proofs - stored)]
            seed += len(games)
            quick = ["prove", "-", "--json", "--threads", "1", "--dir", f"{full}:{options.tables}"]
            answers = run([options.program, *quick, "--time", "0.02"], "\n".join(games))[1].splitlines()
            won = [game for game, line in zip(games, answers, strict=True) if json.loads(line)["category"] != "unknown"]
            if won:
                run([options.program, *quick, "--save"], "\n".join(won))
        asked = [random_game(options.program, -1 - number, 6) for number in range(200)]
        for name, batches in (("one probe", [[game] for game in asked]), ("a batch of 4,000", [asked * 20] * 5)):
            pairs = [[run([options.program, "probe", "-", "--json", "--dir", f"{folder}:{options.tables}"],
                          "\n".join(batch))[0] for folder in (empty, full)] for batch in batches]
            without, beside = (statistics.median(times) for times in zip(*pairs, strict=True))
            print(f"{name}: {1000 * without:.1f} ms with no proofs, and {1000 * beside:.1f} ms with {stored:,}, "
                  f"which is {beside / without:.2f} times as long")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the path of antibase")
    parser.add_argument("tables", help="a folder with the tables to four men, and no proofs")
    modes = parser.add_subparsers(required=True)
    openings = modes.add_parser("openings", help="the 19 easiest openings, on one thread")
    openings.add_argument("--other", nargs=2, metavar=("PROGRAM", "TABLES"), help="another build, which runs alongside")
    openings.set_defaults(action=time_openings)
    processes = modes.add_parser("processes", help="one process against two")
    processes.add_argument("prove", nargs=argparse.REMAINDER, help="the position, and any options of prove")
    processes.set_defaults(action=time_processes)
    probes = modes.add_parser("probes", help="a probe with many stored proofs, against one with none")
    probes.add_argument("--proofs", type=int, default=1000)
    probes.set_defaults(action=time_probes)
    options = parser.parse_args()
    if (Path(options.tables) / "proofs").exists():
        raise SystemExit(f"{options.tables} has proofs, which would give the answers away")
    options.action(options)


if __name__ == "__main__":
    main()
