#!/usr/bin/env python3
"""Counts the random positions that `antibase probe` answers with the tables of one man fewer."""

import argparse
import json
import random
import subprocess

from random_endings import random_ending


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("tables")
    parser.add_argument("--men", type=int, default=5)
    parser.add_argument("--positions", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    random.seed(options.seed)
    boards = [random_ending(options.men) for _ in range(options.positions)]
    command = [options.program, "probe", "-", "--json", "--dir", options.tables]
    lines = subprocess.run(command, input="\n".join(board.fen() for board in boards), capture_output=True, text=True)
    known = [json.loads(line)["category"] != "unknown" for line in lines.stdout.splitlines()]
    quiet = [answer for answer, board in zip(known, boards, strict=True) if not any(board.generate_legal_captures())]
    for name, answers in (("positions", known), ("positions with no capture", quiet)):
        print(f"{sum(answers)} of {len(answers)} {name}: {sum(answers) / len(answers):.1%}")


if __name__ == "__main__":
    main()
