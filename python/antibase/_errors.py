"""The package's own exceptions. Bad input raises ValueError or TypeError."""

import functools
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._proofs import Proof


class MissingTableError(KeyError):
    """The tables cannot answer: one is not built or is partial, or the position has castling rights or too many men."""

    def __str__(self) -> str:
        # A KeyError would put the message in quotes.
        return Exception.__str__(self)

    def __reduce__(self) -> tuple[object, ...]:
        # Unpickle through a function, so that the receiving process picks the class by whether it uses chess.syzygy.
        return _missing_table, self.args


class TableFileError(OSError):
    """A file of a table or a proof is damaged, cannot be read, or is of a newer format."""


class NotSavedError(OSError):
    """A proof, or the work on one, could not be written. What the search found is in `proof`."""

    proof: "Proof"


class OutOfReachError(RuntimeError):
    """The tables would need more men, memory or disk than there can be."""


@functools.cache
def _joined_with(other: type[KeyError]) -> type[MissingTableError]:
    return type("MissingTableError", (MissingTableError, other), {"__module__": "antibase"})


def missing_table_error() -> type[MissingTableError]:
    """Returns the exception class to raise for a missing table.

    If the program has imported chess.syzygy, it may be catching that module's MissingTableError, so the class then
    derives from that one too.
    """
    syzygy = sys.modules.get("chess.syzygy")
    return _joined_with(syzygy.MissingTableError) if syzygy else MissingTableError


def _missing_table(*arguments: object) -> MissingTableError:
    return missing_table_error()(*arguments)
