#!/usr/bin/env python3
"""Checks that python-chess, reading exported files, agrees with Antibase reading its own.

It probes random positions of the exported tables. It also plays out each side's longest win and longest loss, and
probes every position within one move of those lines. It needs the antibase package and python-chess.
"""

import argparse
import json
import random
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import chess
import chess.syzygy
import chess.variant

import antibase

BOARDS: dict[str, type[chess.Board]] = {"antichess": chess.variant.AntichessBoard,
                                        "suicide": chess.variant.SuicideBoard}
WDL_ENDINGS = {"antichess": ".gtbw", "suicide": ".stbw"}


def is_within_rounding(theirs: int, ours: int) -> bool:
    """A file may round a dtz down by one ply. And a reader takes an offer for the quickest win, and a stalemate for a
    zeroing move, so it may give 2 for 1, and one ply earlier 3 for 2, whatever the file holds."""
    if theirs * ours <= 0:
        return theirs == ours
    return abs(ours) - abs(theirs) in (0, 1) or (abs(theirs), abs(ours)) in ((2, 1), (3, 2), (102, 101), (103, 102))


@dataclass(frozen=True)
class Comparison:
    program: Path
    tables: Path
    exported: Path
    rules: str

    def materials(self) -> list[str]:
        return sorted(file.stem for file in self.exported.glob("*" + WDL_ENDINGS[self.rules]))

    def random_board(self, material: str, chance: random.Random) -> chess.Board:
        white, black = material.split("v")
        board = BOARDS[self.rules](None)
        for letter in white + black.lower():
            squares = range(8, 56) if letter in "Pp" else range(64)
            board.set_piece_at(chance.choice([s for s in squares if not board.piece_at(s)]),
                               chess.Piece.from_symbol(letter))
        board.turn = chance.random() < 0.5
        return board.mirror() if chance.random() < 0.5 else board

    def random_boards(self, materials: Sequence[str], count: int, seed: int) -> Iterator[chess.Board]:
        """The files hold no position with a capture, so every second board is drawn again until it has none."""
        chance = random.Random(seed)
        for number in range(count):
            material = chance.choice(materials)
            board = self.random_board(material, chance)
            while number % 2 == 1 and any(board.generate_pseudo_legal_captures()):
                board = self.random_board(material, chance)
            yield board

    def longest(self, material: str) -> list[chess.Board]:
        command = [str(self.program), "stats", material, "--rules", self.rules, "--dir", str(self.tables), "--json"]
        report = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
        records = (report[side]["dtz"][kind] for side in ("white", "black") for kind in ("longest_win", "longest_loss"))
        return [BOARDS[self.rules](record["fen"]) for record in records if record]

    def along_longest(self, materials: Sequence[str]) -> Iterator[chess.Board]:
        with antibase.open_tablebase(self.tables) as ours:
            for board in (board for material in materials for board in self.longest(material)):
                yield board
                while moves := ours.rank_moves(board):
                    for move in moves:
                        board.push_uci(move.uci)
                        yield board
                        board.pop()
                    if moves[0].zeroing:
                        break
                    board.push_uci(moves[0].uci)
                    board.halfmove_clock = 0
                    board.clear_stack()

    def disagreements(self, boards: Iterable[chess.Board]) -> tuple[int, list[str]]:
        """Returns the number of boards too."""
        count, found = 0, []
        theirs = chess.syzygy.open_tablebase(str(self.exported), max_fds=None, VariantBoard=BOARDS[self.rules])
        with theirs, antibase.open_tablebase(self.tables) as ours:
            for count, board in enumerate(boards, 1):
                read = theirs.probe_wdl(board), theirs.probe_dtz(board)
                true = ours.probe_wdl(board), ours.probe_dtz(board)
                if read[0] != true[0] or not is_within_rounding(read[1], true[1]):
                    found.append(f"{board.fen()}: python-chess has wdl and dtz {read}, and Antibase {true}")
        return count, found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program", type=Path, help="antibase itself")
    parser.add_argument("tables", type=Path)
    parser.add_argument("exported", type=Path)
    parser.add_argument("materials", nargs="*", help="default: all that are exported")
    parser.add_argument("--rules", choices=BOARDS, default="antichess")
    parser.add_argument("--positions", type=int, default=100_000, help="how many random ones")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    comparison = Comparison(options.program, options.tables, options.exported, options.rules)
    materials = options.materials or comparison.materials()
    agrees = True
    for name, boards in (("random positions", comparison.random_boards(materials, options.positions, options.seed)),
                         ("positions along the longest lines", comparison.along_longest(materials))):
        count, found = comparison.disagreements(boards)
        print(*found[:20], f"{len(materials)} tables: {len(found)} of {count} {name} disagree", sep="\n", flush=True)
        agrees &= not found
    sys.exit(0 if agrees else 1)


if __name__ == "__main__":
    main()
