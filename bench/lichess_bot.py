#!/usr/bin/env python3
"""Plays random endings with lichess-bot's own tablebase code, and this package in place of chess.syzygy.

It fails if any move changes the result. Only the bot's functions for Syzygy's tables are run, so nothing connects.
"""

import argparse
import ast
import logging
import math
import operator
import random
import sys
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import antibase
import chess
import chess.syzygy
from random_endings import random_ending

FUNCTIONS = {"get_syzygy", "dtz_scorer", "dtz_to_wdl", "score_syzygy_moves", "piecewise_function"}


def bots_code(checkout: Path) -> dict[str, Any]:
    module = ast.parse((checkout / "lib" / "engine_wrapper.py").read_text())
    module.body = [
        node for node in module.body
        if (isinstance(node, ast.FunctionDef) and node.name in FUNCTIONS)
        or (isinstance(node, ast.ImportFrom) and node.module == "__future__")
    ]
    names = {"chess": chess, "math": math, "random": random, "itemgetter": operator.itemgetter, "logger": logging}
    exec(compile(module, "engine_wrapper.py", "exec"), names)
    return names


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", help="a folder with all wdl and dtz tables to four men")
    parser.add_argument("checkout", type=Path, help="of lichess-bot")
    parser.add_argument("--positions", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    random.seed(options.seed)
    setattr(chess.syzygy, "open_tablebase", antibase.open_tablebase)
    choose = bots_code(options.checkout)["get_syzygy"]
    config = SimpleNamespace(enabled=True, max_pieces=4, move_quality="best", paths=[options.tables])
    tables = antibase.open_tablebase(options.tables)
    moves = spoilt = 0
    for _ in range(options.positions):
        board = random_ending(4)
        start, mover, wdl = board.fen(), board.turn, tables.probe_wdl(board)
        while not board.is_game_over() and board.halfmove_clock < 100:
            board.push(choose(board, SimpleNamespace(id=""), config)[0])
            moves += 1
        outcome = board.outcome()
        if (outcome.winner if outcome else None) != {2: mover, -2: not mover}.get(wdl):
            spoilt += 1
            print(f"{start} ended {board.result()}")
    print(f"{options.positions - spoilt} of {options.positions} endings kept their result, over {moves} moves.")
    sys.exit(spoilt > 0)


if __name__ == "__main__":
    main()
