"""The extension module, whose source is in python/native."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray

VERSION: str
LARGEST_SAMPLE: int

_Source = Literal["rules", "table", "partial", "proof"]
_AnswerFields = tuple[int, _Source, str | None, int | None, int | None, int | None, int | None, bool]

def default_folder() -> Path: ...
def folders_named(text: str, /) -> list[Path]: ...
def default_threads() -> int: ...
def usable_memory() -> int: ...
def count_files(folder: Path, /) -> int: ...
def note_on_syzygy_files(folders: Sequence[Path], /) -> bytes: ...
def pack(positions: Iterable[object], rules: str | None, usual_rules: str | None, /) -> bytearray: ...
def unpack(positions: NDArray[np.uint8], /) -> list[str]: ...
def is_of_another_game(position: object, rules: str | None, /) -> bool: ...
def rules_of(position: object, rules: str | None, usual_rules: str, /) -> str: ...

class Tables:
    def __init__(self, folders: Sequence[Path], cache_bytes: int, /) -> None: ...
    def rescan(self) -> None: ...
    def probe(
        self, metric: int, position: object, rules: str | None, usual_rules: str, must_answer: bool, /
    ) -> int | None: ...
    def probe_batch(
        self,
        metric: int,
        positions: NDArray[np.uint8],
        values: NDArray[np.int16],
        missing: int | None,
        usual_rules: str,
        /,
    ) -> None: ...
    def best_move_batch(
        self, positions: NDArray[np.uint8], values: NDArray[np.int16], missing: int | None, usual_rules: str, /
    ) -> None: ...
    def answer(self, text: str, rules: str, must_answer: bool, /) -> _AnswerFields | None: ...
    def rank_moves(self, text: str, rules: str, /) -> list[tuple[str, int, int, int | None, bool, bool]]: ...

class Conditions: ...

class LongCall:
    def stop(self) -> None: ...
    def state(self) -> tuple[float | None, str]: ...

def generate(
    call: LongCall,
    wanted: Sequence[tuple[str, str]],
    rules: str,
    board: str,
    men: int | None,
    folders: Sequence[Path],
    metrics: Sequence[int],
    partial: bool,
    threads: int,
    memory: int,
    scratch: Path | None,
    /,
) -> tuple[int, int]: ...
def conditions(
    results: Sequence[str] | None,
    turn: str | None,
    dtz: str | None,
    dtw: str | None,
    men_on_squares: Sequence[str],
    no_capture: bool,
    only_move: bool,
    underpromotion: bool,
    zugzwang: bool,
    /,
) -> Conditions: ...
def sample(
    call: LongCall,
    size: int,
    seed: int,
    tables: Sequence[str],
    men: int | None,
    pawnless: bool,
    conditions: Conditions,
    rules: str | None,
    board: str | None,
    folders: Sequence[Path],
    threads: int,
    /,
) -> tuple[bytearray, int, list[bytes]]: ...
def prove(
    call: LongCall,
    text: str,
    rules: str,
    board: str,
    folders: Sequence[Path],
    seconds: float | None,
    save: bool,
    threads: int,
    memory: int | None,
    /,
) -> tuple[
    Literal["win", "loss", "draw", "unknown"],
    list[str],
    str | None,
    int,
    int,
    Path | None,
    list[bytes],
    tuple[int, bytes] | None,
]: ...
