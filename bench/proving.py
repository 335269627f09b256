#!/usr/bin/env python3
"""Times `antibase prove` on the replies to 1.e3, beside a peer, on two threads, and on a file of positions."""

import argparse
import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

REPLIES = {"d5": "d7d5", "Na6": "b8a6", "g6": "g7g6", "Nf6": "g8f6", "e5": "e7e5", "h6": "h7h6", "f5": "f7f5",
           "h5": "h7h5", "a6": "a7a6", "f6": "f7f6", "a5": "a7a5"}


@dataclass
class Answer:
    proved: bool
    seconds: float
    nodes: int

    def __str__(self) -> str:
        return f"{f'{self.seconds:.2f} s' if self.proved else '-':>9}{self.nodes / 1e6:7.1f}M"


def answers_of(command: list[str], seconds: float, text: str = "") -> list[Answer]:
    finished = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    if finished.returncode not in (0, 1) or not finished.stdout:
        raise SystemExit(finished.stderr)
    lines = [json.loads(line) for line in finished.stdout.splitlines()]
    return [Answer(line["category"] != "unknown" and line["seconds"] <= seconds, line["seconds"], line["nodes"])
            for line in lines]


def prove(options: argparse.Namespace, positions: str, seconds: float, threads: int) -> list[Answer]:
    return answers_of([options.program, "prove", "-", "--json", "--dir", options.tables, "--time", str(seconds),
                       "--threads", str(threads)], seconds, positions)


def compare(name: str, first: list[Answer], second: list[Answer], seconds: float) -> None:
    """Compares total times on the replies that `second` proved. Where `first` failed, it counts the full limit."""
    pairs = [(a.seconds if a.proved else seconds, b.seconds) for a, b in zip(first, second, strict=True) if b.proved]
    ours, theirs = sum(a for a, _ in pairs), sum(b for _, b in pairs)
    print(f"{name}: {ours:.1f} s over {theirs:.1f} s is {ours / theirs:.2f}, on {len(pairs)} replies")


def run_replies(options: argparse.Namespace) -> None:
    columns: dict[str, list[Answer]] = {"one thread": [], "two threads": []}
    if options.peer:
        columns["peer"] = []
    print("1.e3" + "".join(f"{name:>17}" for name in columns))
    for reply, move in REPLIES.items():
        for threads, name in enumerate(("one thread", "two threads"), 1):
            columns[name] += prove(options, f"startpos moves e2e3 {move}", options.seconds, threads)
        if options.peer:
            columns["peer"] += answers_of([options.peer, options.tables, str(options.seconds), "e2e3", move],
                                          options.seconds)
        print(f"{reply:<4}" + "".join(str(answers[-1]) for answers in columns.values()), flush=True)
    print("all " + "".join(f"{sum(answer.proved for answer in answers):>17}" for answers in columns.values()))
    compare("one thread over two", columns["one thread"], columns["two threads"], options.seconds)
    if options.peer:
        compare("one thread over the peer", columns["one thread"], columns["peer"], options.seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the path of antibase")
    parser.add_argument("tables", help="a folder with the tables to four men, and no proofs")
    parser.add_argument("--seconds", type=float, default=30, help="for each reply")
    parser.add_argument("--peer", help="a program that takes TABLES SECONDS MOVE..., and prints JSON as prove does")
    parser.add_argument("--positions", type=Path, help="prove this file's positions in a second each, and no replies")
    options = parser.parse_args()
    if (Path(options.tables) / "proofs").exists():
        raise SystemExit(f"{options.tables} has proofs, which would give the answers away")
    if options.positions:
        answers = prove(options, options.positions.read_text(), 1, 1)
        for limit in (0.01, 0.1, 1):
            print(f"{sum(a.proved and a.seconds <= limit for a in answers)} of {len(answers)} proved in {limit} s each")
    else:
        run_replies(options)


if __name__ == "__main__":
    main()
