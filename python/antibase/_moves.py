"""The numbers that stand for moves in a batch."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

_SQUARES = [file + rank for rank in "12345678" for file in "abcdefgh"]

# By python-chess's piece types, of which 1 is the pawn.
_PROMOTIONS = {0: "", 2: "n", 3: "b", 4: "r", 5: "q", 6: "k"}


def _text_of(move: int) -> str:
    if move <= 0:
        return "0000" if move == 0 else ""
    promotion, target, origin = move // 4096, move // 64 % 64, move % 64
    if promotion not in _PROMOTIONS or origin == target:
        raise ValueError(f"{move} is not the number of a move")
    return _SQUARES[origin] + _SQUARES[target] + _PROMOTIONS[promotion]


def uci(moves: ArrayLike) -> NDArray[np.str_]:
    """Turns the numbers of `best_move_batch` into an array of UCI text. A negative number gives an empty string."""
    import numpy as np

    numbers = np.asarray(moves)
    if numbers.size and numbers.dtype.kind not in "iu":
        raise TypeError(f"the moves must be whole numbers, not {numbers.dtype}")
    distinct, places = np.unique(numbers, return_inverse=True)
    texts = np.array([_text_of(int(move)) for move in distinct], dtype="U5")
    found: NDArray[np.str_] = texts[places.reshape(numbers.shape)]
    return found
