"""Positions in the forms that the extension module takes."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, TypeAlias

from . import _native

if TYPE_CHECKING:
    import chess
    import numpy as np
    from numpy.typing import NDArray

Position: TypeAlias = "str | chess.Board"

_SETS = "white black kings queens rooks bishops knights pawns holes upgrades destroys spawns castling_rooks"
_NUMBERS = "rules black_to_move en_passant halfmove_clock"

# antibase_position, as NumPy writes a structure.
FIELDS = [(name, "=u8") for name in _SETS.split()] + [(name, "=i4") for name in _NUMBERS.split()]


def pack(positions: Iterable[Position], *, rules: str | None = None) -> NDArray[np.void]:
    """The positions as a NumPy array with the fields of the C API's antibase_position, which a batch probes fastest.

    Without `rules`, a FEN that names none has -1 for them, and is probed by those of the tables.
    """
    return packed(positions, rules, None)


def packed(positions: Iterable[Position], rules: str | None, usual_rules: str | None) -> NDArray[np.void]:
    import numpy as np

    if isinstance(positions, str) or not isinstance(positions, Iterable):
        raise TypeError(f"a batch must be a list of positions, not {type(positions).__name__}")
    return np.frombuffer(_native.pack(positions, rules, usual_rules), dtype=np.dtype(FIELDS))


def game_and_rules(position: Position, rules: str | None, usual_rules: str = "antichess") -> tuple[str, str]:
    """As a FEN, with the moves after it that a repetition could involve."""
    rules = _native.rules_of(position, rules, usual_rules)
    if isinstance(position, str):
        return position, rules
    start = position.copy(stack=position.halfmove_clock)
    moves: list[chess.Move] = []
    # python-chess's null move is no move of the game.
    while start.move_stack and start.peek():
        moves.insert(0, start.pop())
    text = " ".join([start.fen(), "moves", *(move.uci() for move in moves)])
    for move in moves:
        start.push(move)
    # A board whose turn or clock has been set keeps moves that no longer lead to it.
    return text if moves and start.fen() == position.fen() else position.fen(), rules
