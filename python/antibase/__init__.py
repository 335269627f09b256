"""Endgame tablebases for antichess.

    import antibase
    fen = "8/8/8/3K4/8/8/8/5r2 b"
    antibase.generate(fen)
    with antibase.open_tablebase() as tables:
        print(tables.probe_wdl(fen), tables.rank_moves(fen)[0])

A position is a python-chess board or a FEN. Values are for the side to move, and distances are in plies.
"""

from . import _native
from ._errors import MissingTableError, NotSavedError, OutOfReachError, TableFileError
from ._generation import Build, generate
from ._long_calls import Progress
from ._moves import uci
from ._positions import pack, unpack
from ._proofs import Proof, prove
from ._sampling import sample
from ._settings import default_folder
from ._tablebase import Answer, RankedMove, Tablebase, open_tablebase

__version__ = _native.VERSION

__all__ = [
    "Answer",
    "Build",
    "MissingTableError",
    "NotSavedError",
    "OutOfReachError",
    "Progress",
    "Proof",
    "RankedMove",
    "TableFileError",
    "Tablebase",
    "default_folder",
    "generate",
    "open_tablebase",
    "pack",
    "prove",
    "sample",
    "uci",
    "unpack",
]
