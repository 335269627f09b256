"""Positions in the forms that the extension module takes."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, TypeAlias, overload

from . import _native

if TYPE_CHECKING:
    import chess
    import numpy as np
    from numpy.typing import NDArray

Position: TypeAlias = "str | chess.Board"

_SETS = "white black kings queens rooks bishops knights pawns holes upgrades destroys spawns castling_rooks"
_NUMBERS = "rules black_to_move en_passant halfmove_clock"

# The fields of the C API's antibase_position, as a NumPy structured dtype.
FIELDS = [(name, "=u8") for name in _SETS.split()] + [(name, "=i4") for name in _NUMBERS.split()]


def pack(positions: Iterable[Position], *, rules: str | None = None) -> NDArray[np.void]:
    """The positions as a NumPy array with the fields of the C API's antibase_position, which a batch probes fastest.

    If neither `rules` nor a FEN names the rules, its `rules` field is -1, and it takes those of the Tablebase that
    probes it.
    """
    return packed(positions, rules, None)


def packed(positions: Iterable[Position], rules: str | None, usual_rules: str | None) -> NDArray[np.void]:
    import numpy as np

    if isinstance(positions, str) or not isinstance(positions, Iterable):
        raise TypeError(f"a batch must be a list of positions, not {type(positions).__name__}")
    return np.frombuffer(_native.pack(positions, rules, usual_rules), dtype=np.dtype(FIELDS))


@overload
def unpack(positions: np.void) -> str: ...


@overload
def unpack(positions: NDArray[np.void]) -> list[str]: ...


def unpack(positions: np.void | NDArray[np.void]) -> str | list[str]:
    """Returns the FENs of packed positions as a flat list, or the FEN of one element of such an array.

    A FEN has the board's holes and power-ups, but does not name the rules.
    """
    import numpy as np

    if not isinstance(positions, (np.ndarray, np.void)):
        raise TypeError(f"unpack takes an array from antibase.pack or antibase.sample, not {type(positions).__name__}")
    fens = _native.unpack(bytes_of_packed(np.asarray(positions)))
    return fens[0] if isinstance(positions, np.void) else fens


def bytes_of_packed(positions: NDArray[np.void]) -> NDArray[np.uint8]:
    import numpy as np

    if positions.dtype != np.dtype(FIELDS):
        raise TypeError("the array's fields are not those that antibase.pack gives")
    return positions.ravel().view(np.uint8)


def game_and_rules(position: Position, rules: str | None, usual_rules: str = "antichess") -> tuple[str, str]:
    """Returns the position as text, and the name of its rules.

    A board becomes a FEN followed by its recent moves, so that repetitions can be detected.
    """
    rules = _native.rules_of(position, rules, usual_rules)
    if isinstance(position, str):
        return position, rules
    start = position.copy(stack=position.halfmove_clock)
    moves: list[chess.Move] = []
    # Stop at a null move, which python-chess allows but the game does not.
    while start.move_stack and start.peek():
        moves.insert(0, start.pop())
    text = " ".join([start.fen(), "moves", *(move.uci() for move in moves)])
    for move in moves:
        start.push(move)
    # If the board's turn or clock was set directly, its moves no longer lead to it, so only its FEN is used.
    return text if moves and start.fen() == position.fen() else position.fen(), rules
