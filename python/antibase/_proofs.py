"""Proving positions beyond the tables."""

from __future__ import annotations

import os
import warnings
from pathlib import Path
from typing import Literal, NamedTuple

from . import _long_calls, _native
from ._errors import NotSavedError
from ._positions import Position, game_and_rules
from ._settings import Folders, bytes_of, folders_of, text_of, threads_of
from ._tablebase import rescan_all


class Proof(NamedTuple):
    """The outcome of `prove`.

    The category is for the side to move, and takes the halfmove clock into account. Any category other than "unknown"
    is certain.
    """

    category: Literal["win", "loss", "draw", "unknown"]
    move: str | None
    """A move that keeps the result, in UCI."""
    line: list[str]
    source: str | None
    """One of search, table, proof (a stored one) and rules (a finished game)."""
    proof_positions: int
    nodes: int
    seconds: float
    saved: Path | None


def prove(
    position: Position,
    *,
    time: float | None = None,
    rules: str | None = None,
    board: str = "plain",
    folder: Folders | None = None,
    save: bool = False,
    threads: int | None = None,
    memory: int | None = None,
    progress: _long_calls.Observer = True,
) -> Proof:
    """Searches until it has a proof, until `time` seconds are up, or until Ctrl-C.

    It uses the tables and proofs of the folder, and needs none. `save` stores the proof there, or else the work, which
    the same call goes on with. `board` is for "startpos". `memory` is in bytes, and by default half of what is free.
    """
    if time is not None and not hasattr(time, "__float__"):
        raise TypeError(f"time must be a number of seconds, not {type(time).__name__}")
    if time is not None and not 0 <= time <= 1e9:
        raise ValueError(f"time must be a number of seconds, as in 0.5 or 60, and {time} is not")
    arguments = (
        *game_and_rules(position, rules),
        text_of("board", board),
        folders_of(folder),
        None if time is None else float(time),
        bool(save),
        threads_of(threads),
        None if memory is None else bytes_of("memory", memory),
    )
    answer, seconds = _long_calls.run(lambda call: _native.prove(call, *arguments), progress)
    category, line, source, positions, nodes, saved, passed_over, save_error = answer
    if saved:
        rescan_all()
    for fault in passed_over:
        warnings.warn(os.fsdecode(fault), RuntimeWarning, stacklevel=2)
    proof = Proof(category, line[0] if line else None, line, source, positions, nodes, seconds, saved)
    if save_error:
        error = NotSavedError(save_error[0], f"{os.fsdecode(save_error[1])}; the result is {category}")
        error.proof = proof
        raise error
    return proof
