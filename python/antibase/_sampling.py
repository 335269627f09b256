"""Even samples of the tables' positions."""

from __future__ import annotations

import os
import random
import warnings
from collections.abc import Iterable
from typing import TYPE_CHECKING, TypeAlias

from . import _long_calls, _native
from ._positions import FIELDS
from ._settings import Folders, folders_of, text_of, threads_of, whole_number

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Plies: TypeAlias = "int | tuple[int, int | None] | str"

_MOST_PLIES = (1 << 31) - 1


def _texts_of(name: str, value: str | Iterable[str]) -> list[str]:
    items = value if isinstance(value, Iterable) and not isinstance(value, (str, bytes)) else [value]
    return [text_of(name, item) for item in items]


def _text_of_range(name: str, plies: Plies | None) -> str | None:
    if plies is None or isinstance(plies, str):
        return plies and text_of(name, plies)
    if not isinstance(plies, (tuple, list)):
        return str(whole_number(name, plies, 1, _MOST_PLIES))
    if len(plies) != 2:
        raise ValueError(f"{name} must be a pair of the least and the most plies, and {plies} is not")
    least = whole_number(f"the least {name}", plies[0], 0, _MOST_PLIES)
    most = "" if plies[1] is None else whole_number(f"the most {name}", plies[1], max(least, 1), _MOST_PLIES)
    return f"{least}-{most}"


def sample(
    n: int,
    *tables: str,
    seed: int | None = None,
    men: int | None = None,
    pawnless: bool = False,
    result: str | Iterable[str] | None = None,
    turn: str | bool | None = None,
    dtz: Plies | None = None,
    dtw: Plies | None = None,
    on: str | Iterable[str] = (),
    no_capture: bool = False,
    only_move: bool = False,
    underpromotion: bool = False,
    zugzwang: bool = False,
    rules: str | None = None,
    board: str | None = None,
    folder: Folders | None = None,
    threads: int | None = None,
    progress: _long_calls.Observer = True,
) -> NDArray[np.void]:
    """Returns `n` different positions, packed and in random order. Every position that matches is equally likely.

    If fewer match, it returns them all, with a RuntimeWarning. A seed gives the same positions as `antibase find
    --sample` does. Without a seed it chooses one, and reports it as it reports progress.

    Each of `tables` is a material, as in "KRvKN", or a pattern, as in "K*vKR". White has the men before the "v", so
    "*v*" gives every table in both colourings. `men` adds every table of at most that many men, or with patterns, is
    their limit. With neither, it takes the whole folder, or the part that `rules` and `board` name.

    The conditions are those of `antibase find`. `result` is any of "win", "cursed-win", "draw", "blessed-loss" and
    "loss". `turn` is "white", "black" or a colour of python-chess. `dtz` and `dtw` are plies, as in 30, (1, 30) or
    (30, None), with both ends included. `on` puts men on squares, as in "Ke1,pa7,e4".
    """
    import numpy as np

    if isinstance(n, str):
        raise TypeError('the number of positions comes first, as in sample(1000, "KRvKN")')
    n = whole_number("n", n, 0, _native.LARGEST_SAMPLE)
    if isinstance(turn, bool):
        turn = "white" if turn else "black"
    conditions = _native.conditions(
        None if result is None else _texts_of("result", result),
        None if turn is None else text_of("turn", turn),
        _text_of_range("dtz", dtz),
        _text_of_range("dtw", dtw),
        _texts_of("on", on),
        bool(no_capture),
        bool(only_move),
        bool(underpromotion),
        bool(zugzwang),
    )
    # The random module's own generator is left as the program seeded it.
    used_seed = random.SystemRandom().getrandbits(32) if seed is None else whole_number("seed", seed, 0, (1 << 64) - 1)
    arguments = (
        n,
        used_seed,
        [text_of("each material or pattern", table) for table in tables],
        None if men is None else whole_number("men", men, 2, 7),
        bool(pawnless),
        conditions,
        None if rules is None else _native.rules_of("", rules, "antichess"),
        None if board is None else text_of("board", board),
        folders_of(folder),
        threads_of(threads),
    )
    (packed, missing, faults), seconds = _long_calls.run(lambda call: _native.sample(call, *arguments), progress)
    if seed is None:
        _long_calls.tell(_long_calls.Progress(seconds, 1.0, f"seed={used_seed} draws this sample again"), progress)
    positions = np.frombuffer(packed, dtype=np.dtype(FIELDS))
    notes = [os.fsdecode(fault) for fault in faults]
    if missing and men is not None:
        notes.append(f"the sample leaves out the tables that are not built: {missing} of those chosen")
    if len(positions) < n:
        notes.append(f"the sample has every position that matches, which is {len(positions)} and not {n}")
    for note in notes:
        warnings.warn(note, RuntimeWarning, stacklevel=2)
    return positions
