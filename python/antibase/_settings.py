"""Checks the arguments that several functions share, and gives their defaults."""

import os
from collections.abc import Iterable
from pathlib import Path

from . import _native

Folder = str | os.PathLike[str]
Folders = Folder | Iterable[Folder]

METRICS = ("wdl", "dtz", "dtw")
WDL, DTZ, DTW = range(len(METRICS))


def default_folder() -> str:
    """The usual folder of tables, as for the command line: $ANTIBASE_DIR, or else ~/.local/share/antibase."""
    folder = _native.default_folder()
    if folder == Path():
        raise ValueError("there is no usual folder of tables, since HOME is not set; name one")
    return str(folder)


def folders_of(folder: Folders | None) -> list[Path]:
    """Returns the folders as absolute paths, because the program may later change its working directory.

    `folder` is one folder, a list of them, or several joined as in $ANTIBASE_DIR.
    """
    if folder is None:
        folder = default_folder()
    names = folder if isinstance(folder, Iterable) and not isinstance(folder, (str, bytes)) else [folder]
    folders = [path.absolute() for name in names for path in _native.folders_named(_checked_name(name))]
    if not folders:
        raise ValueError("the list of folders is empty")
    return folders


def one_folder(folder: Folder) -> Path:
    return Path(_checked_name(folder)).absolute()


def _checked_name(folder: Folder) -> str:
    name = os.path.expanduser(os.fsdecode(folder))
    if not name or "\0" in name:
        raise ValueError(f"the name of the folder {'holds a NUL character' if name else 'is empty'}")
    return name


def whole_number(name: str, value: int, least: int, most: int) -> int:
    if not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be an int, not {type(value).__name__}")
    if not least <= value <= most:
        raise ValueError(f"{name} must be from {least} to {most}, and {value} is not")
    return int(value)


def bytes_of(name: str, value: int) -> int:
    return whole_number(f"{name}, in bytes,", value, 1 << 20, 1 << 62)


def threads_of(threads: int | None) -> int:
    return _native.default_threads() if threads is None else whole_number("threads", threads, 1, 1024)


def text_of(name: str, value: str) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{name} must be a str, not {type(value).__name__}")
    # Raise here for a lone surrogate, because the extension's own error would not say what is wrong.
    value.encode()
    return value
