"""The package's own exceptions. Bad input raises ValueError or TypeError."""

import functools
import sys


class MissingTableError(KeyError):
    """The tables cannot answer: one is not built or is partial, or the position has castling rights or too many men."""

    def __str__(self) -> str:
        # A KeyError would put the message in quotes.
        return Exception.__str__(self)

    def __reduce__(self) -> tuple[type["MissingTableError"], tuple[object, ...]]:
        return MissingTableError, self.args


class TableFileError(OSError):
    """A file of a table or a proof is damaged, cannot be read, or is of a newer format."""


class OutOfReachError(RuntimeError):
    """The tables would need more men, memory or disk than there can be."""


@functools.cache
def _joined_with(other: type[KeyError]) -> type[MissingTableError]:
    return type("MissingTableError", (MissingTableError, other), {"__module__": "antibase"})


def missing_table_error() -> type[MissingTableError]:
    """The class to raise. A program that has imported chess.syzygy may be catching that module's error."""
    syzygy = sys.modules.get("chess.syzygy")
    return _joined_with(syzygy.MissingTableError) if syzygy else MissingTableError
