"""Building tables."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from . import _long_calls, _native
from ._positions import Position, game_and_rules
from ._settings import (
    METRICS,
    Folder,
    Folders,
    bytes_of,
    folders_of,
    one_folder,
    text_of,
    threads_of,
    whole_number,
)
from ._tablebase import rescan_all


class Build(NamedTuple):
    """How many tables were built, how many were already there, and how long it took."""

    built: int
    skipped: int
    seconds: float


def _metric_numbers(metrics: str | Iterable[str]) -> list[int]:
    is_list = isinstance(metrics, Iterable) and not isinstance(metrics, str)
    names = list(metrics) if is_list else str(metrics).replace(",", " ").split()
    if not names or not all(str(name).lower() in METRICS for name in names):
        raise ValueError(f"metrics must be some of wdl, dtz and dtw, and {names} is not")
    return [METRICS.index(name.lower()) for name in names]


def generate(
    *tables: Position,
    men: int | None = None,
    rules: str | None = None,
    board: str = "plain",
    folder: Folders | None = None,
    metrics: str | Iterable[str] | None = None,
    partial: bool = False,
    threads: int | None = None,
    memory: int | None = None,
    scratch: Folder | None = None,
    progress: _long_calls.Observer = True,
) -> Build:
    """Builds tables, and every table that they lead to. It skips those that are there.

    Each of `tables` is a material, as in "KRvKN", a pattern, as in "K*vKR", or a position. `men` adds every table
    of at most that many men, or with patterns, is their limit. `memory` is in bytes. Work that does not fit it
    goes to the folder `scratch`, or else to that of the tables. `progress` may be False, or a function that is given
    a Progress ten times a second. After Ctrl-C, the finished tables are kept.
    """
    if men is not None:
        men = whole_number("men", men, 2, 7)
    if not all(isinstance(table, str) or hasattr(table, "fen") for table in tables):
        raise TypeError('give each material, pattern or position by itself, as in generate("KvR", "KvN"), or men=4')
    wanted = [game_and_rules(table, rules) for table in tables]
    if any(not text.strip() for text, _ in wanted) or (not wanted and men is None):
        raise ValueError('nothing to generate; give a material, as in "KRvKN", a pattern or a position, or men=')
    arguments = (
        wanted,
        _native.rules_of("", rules, "antichess"),
        text_of("board", board),
        men,
        folders_of(folder),
        [] if metrics is None else _metric_numbers(metrics),
        bool(partial),
        threads_of(threads),
        _native.usable_memory() if memory is None else bytes_of("memory", memory),
        None if scratch is None else one_folder(scratch),
    )
    try:
        (built, skipped), seconds = _long_calls.run(lambda call: _native.generate(call, *arguments), progress)
    finally:
        rescan_all()
    return Build(built, skipped, seconds)
