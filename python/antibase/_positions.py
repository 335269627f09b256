"""Positions in the forms that the extension module takes."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, TypeAlias

from . import _native
from ._settings import text_of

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
    """The positions as a NumPy array with the fields of the C API's antibase_position, which a batch probes fastest."""
    return packed(positions, rules, "antichess")


def packed(positions: Iterable[Position], rules: str | None, usual_rules: str) -> NDArray[np.void]:
    import numpy as np

    if isinstance(positions, str) or not isinstance(positions, Iterable):
        raise TypeError(f"a batch must be a list of positions, not {type(positions).__name__}")
    return np.frombuffer(_native.pack(positions, rules, usual_rules), dtype=np.dtype(FIELDS))


def game_and_rules(position: Position, rules: str | None, usual_rules: str = "antichess") -> tuple[str, str]:
    """As a FEN, with the moves after it that a repetition could involve."""
    if isinstance(position, str):
        return text_of("the position", position), text_of("rules", usual_rules if rules is None else rules)
    # This refuses what is no board of these rules.
    _native.pack([position], rules, usual_rules)
    start = position.copy(stack=position.halfmove_clock)
    moves: list[str] = []
    # python-chess's null move is no move of the game.
    while start.move_stack and start.peek():
        moves.append(start.pop().uci())
    text = " ".join([start.fen(), "moves", *reversed(moves)]) if moves else start.fen()
    return text, rules or str(position.uci_variant)
