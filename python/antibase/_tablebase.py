"""Probing, with the same interface as chess.syzygy."""

from __future__ import annotations

import errno
import os
import warnings
import weakref
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple, cast

from . import _native
from ._positions import Position, bytes_of_packed, game_and_rules, packed
from ._settings import DTW, DTZ, WDL, Folders, bytes_of, folders_of, whole_number

if TYPE_CHECKING:
    import chess
    import numpy as np
    from numpy.typing import NDArray

    Batch = Iterable[Position] | NDArray[np.void]
    Values = NDArray[np.int16]

_open_tablebases: weakref.WeakSet[Tablebase] = weakref.WeakSet()


class RankedMove(NamedTuple):
    """A legal move. Its values are for the side that makes it, and its distances include the move itself."""

    uci: str
    wdl: int
    """The result, taking the position's halfmove clock and the game's history into account."""
    dtz: int
    dtw: int | None
    """None if the dtw files are missing."""
    zeroing: bool
    drawn_by_repetition: bool


class Answer(NamedTuple):
    """What is certain about a position, for the side to move. A distance that is not known is None."""

    wdl: int
    """The result, taking the position's halfmove clock and the game's history into account."""
    source: Literal["rules", "table", "partial", "proof"]
    move: str | None
    """A best move in UCI, or None. It is certain to make progress only if dtz or dtz_at_most is known."""
    dtz: int | None
    dtw: int | None
    dtz_at_most: int | None
    """An upper bound on the distance, with the same sign. It is set only if the exact distance is unknown."""
    dtw_at_most: int | None
    may_repeat: bool
    """A position has occurred twice. The wdl is then certain only if best play does not meet it again."""


class Tablebase:
    """The tables and proofs of some folders. It starts with none. Any number of threads may share it.

    A board is probed by its own variant, and a FEN by `rules`. The `rules` of a call override both. `max_fds` is
    accepted for programs written for chess.syzygy: no file is kept open.
    """

    def __init__(
        self,
        *,
        rules: str | None = None,
        cache_bytes: int = 256 << 20,
        max_fds: int | None = None,
        VariantBoard: type[chess.Board] | None = None,
    ) -> None:
        if rules is None:
            rules = str(VariantBoard.uci_variant) if VariantBoard else "antichess"
        self._rules = _native.rules_of("", rules, "antichess")
        self._cache_bytes = bytes_of("cache_bytes", cache_bytes)
        self._use([])
        _open_tablebases.add(self)

    def _use(self, folders: list[Path]) -> None:
        self._folders = folders
        self._tables = _native.Tables(folders, self._cache_bytes)

    def add_directory(self, directory: Folders, *, load_wdl: bool = True, load_dtz: bool = True) -> int:
        """Adds a folder, and returns the number of table files in it. No file is read until a probe needs it."""
        folders = folders_of(directory)
        for folder in folders:
            if not folder.is_dir():
                cause = errno.ENOTDIR if folder.exists() else errno.ENOENT
                raise OSError(cause, os.strerror(cause), str(folder))
        files = sum(map(_native.count_files, folders))
        if files == 0 and (note := _native.note_on_syzygy_files(folders)):
            warnings.warn(os.fsdecode(note), RuntimeWarning, stacklevel=2)
        self._use(self._folders + folders)
        return files

    def rescan(self) -> None:
        """Looks again for tables and proofs that were missing. `generate` and `prove` do this by themselves."""
        self._tables.rescan()

    def close(self) -> None:
        """Frees the cache, and forgets the folders."""
        self._use([])

    def __reduce__(self) -> tuple[object, ...]:
        # Only the settings are pickled. The receiving process opens the same folders again.
        return _opened, (self._folders, self._rules, self._cache_bytes)

    def __enter__(self) -> Tablebase:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def probe(self, board: Position, *, rules: str | None = None) -> Answer:
        """Returns all that the rules, the tables and the stored proofs say about the position.

        It looks at every move, so it also answers many positions whose own table is missing. The other probes are
        faster, but read only the tables. Raises MissingTableError if the result is unknown.
        """
        return cast(Answer, self._answer(board, rules, must_answer=True))

    def get(self, board: Position, default: Answer | None = None, *, rules: str | None = None) -> Answer | None:
        """As `probe`, but it gives `default` in place of MissingTableError."""
        return self._answer(board, rules, must_answer=False) or default

    def _answer(self, board: Position, rules: str | None, *, must_answer: bool) -> Answer | None:
        if _native.is_of_another_game(board, rules):
            # Let an ordinary probe raise its usual error for such a board, if an answer is required.
            self._tables.probe(WDL, board, rules, self._rules, must_answer)
            return None
        fields = self._tables.answer(*game_and_rules(board, rules, self._rules), must_answer)
        return Answer(*fields) if fields else None

    def probe_wdl(self, board: Position, *, rules: str | None = None) -> int:
        """Returns the result for the side to move, as if the halfmove clock were 0.

        2 is a win, 0 a draw and -2 a loss. 1 and -1 are a win and a loss that the fifty-move rule turns into a draw.
        Raises MissingTableError if the tables cannot answer.
        """
        return cast(int, self._tables.probe(WDL, board, rules, self._rules, True))

    def probe_dtz(self, board: Position, *, rules: str | None = None) -> int:
        """The plies to the next zeroing move or the end: negative for a loss, and 0 only for a draw.

        As in chess.syzygy, a game that is already won has 1, and one that is lost -1.
        """
        return cast(int, self._tables.probe(DTZ, board, rules, self._rules, True))

    def probe_dtw(self, board: Position, *, rules: str | None = None) -> int:
        """Returns the plies to the end of the game, ignoring the fifty-move rule.

        The value is negative for a loss. It is 0 for a draw, and for a game that is already over.
        """
        return cast(int, self._tables.probe(DTW, board, rules, self._rules, True))

    def get_wdl(self, board: Position, default: int | None = None, *, rules: str | None = None) -> int | None:
        """As `probe_wdl`, but it gives `default` in place of MissingTableError."""
        return self._get(WDL, board, default, rules)

    def get_dtz(self, board: Position, default: int | None = None, *, rules: str | None = None) -> int | None:
        return self._get(DTZ, board, default, rules)

    def get_dtw(self, board: Position, default: int | None = None, *, rules: str | None = None) -> int | None:
        return self._get(DTW, board, default, rules)

    def _get(self, metric: int, board: Position, default: int | None, rules: str | None) -> int | None:
        value = self._tables.probe(metric, board, rules, self._rules, False)
        return default if value is None else value

    def rank_moves(self, board: Position, *, rules: str | None = None) -> list[RankedMove]:
        """Returns the legal moves, best first.

        Always playing the first move achieves the position's result, at any halfmove clock.
        """
        return [RankedMove(*move) for move in self._tables.rank_moves(*game_and_rules(board, rules, self._rules))]

    def probe_wdl_batch(self, boards: Batch, default: int | None = None, *, rules: str | None = None) -> Values:
        """Returns `probe_wdl` of each position as a NumPy array, and releases the GIL while it probes.

        A position that the tables cannot answer gets `default`. If that is None, it raises MissingTableError.
        """
        return self._batch(WDL, boards, default, rules)

    def probe_dtz_batch(self, boards: Batch, default: int | None = None, *, rules: str | None = None) -> Values:
        return self._batch(DTZ, boards, default, rules)

    def probe_dtw_batch(self, boards: Batch, default: int | None = None, *, rules: str | None = None) -> Values:
        return self._batch(DTW, boards, default, rules)

    def best_move_batch(self, boards: Batch, default: int | None = None, *, rules: str | None = None) -> Values:
        """Returns the first of `rank_moves` for each position, given its halfmove clock but no earlier positions.

        A move is the number from_square + 64 * to_square + 4096 * promotion, with python-chess's squares and piece
        types, and 0 for no promotion. A pass is 0, and a game that is over gets -1. `antibase.uci` turns these into
        text. `default` is as for `probe_wdl_batch`.
        """
        return self._batch(None, boards, default, rules)

    def _batch(self, metric: int | None, boards: Batch, default: int | None, rules: str | None) -> Values:
        """With no metric, it finds the best moves."""
        import numpy as np

        if default is not None:
            default = whole_number("default", default, -(1 << 15), (1 << 15) - 1)
        if not (isinstance(boards, np.ndarray) and boards.dtype.names):
            boards = packed(cast(Iterable[Position], boards), rules, self._rules)
        elif rules is not None:
            raise ValueError("packed positions hold their rules; give those to antibase.pack")
        values = np.empty(boards.size, dtype=np.int16)
        if metric is None:
            self._tables.best_move_batch(bytes_of_packed(boards), values, default, self._rules)
        else:
            self._tables.probe_batch(metric, bytes_of_packed(boards), values, default, self._rules)
        return values.reshape(boards.shape)


def _opened(folders: list[Path], rules: str, cache_bytes: int) -> Tablebase:
    tables = Tablebase(rules=rules, cache_bytes=cache_bytes)
    tables._use(folders)
    return tables


def open_tablebase(
    directory: Folders | None = None,
    *,
    rules: str | None = None,
    cache_bytes: int = 256 << 20,
    load_wdl: bool = True,
    load_dtz: bool = True,
    max_fds: int | None = None,
    VariantBoard: type[chess.Board] | None = None,
) -> Tablebase:
    """Opens a folder of tables, or several. Without one it takes the usual folder, which need not exist yet."""
    tables = Tablebase(rules=rules, cache_bytes=cache_bytes, VariantBoard=VariantBoard)
    if directory is None:
        tables._use(folders_of(None))
    else:
        tables.add_directory(directory)
    return tables


def rescan_all() -> None:
    for tables in list(_open_tablebases):
        tables.rescan()
