"""Runs the extension's long work on another thread, so that this one can show progress and notice Ctrl-C."""

import atexit
import contextlib
import sys
import threading
import time
from collections.abc import Callable
from concurrent import futures
from typing import NamedTuple, TypeVar

from . import _native

Answer = TypeVar("Answer")


class Progress(NamedTuple):
    """How far a long call has come."""

    seconds: float
    share_done: float | None
    """From 0 to 1, or None if the length of the work is unknown, as for a proof."""
    text: str


Observer = bool | Callable[[Progress], object]


class _Display:
    """A live line on a terminal or in a notebook, and elsewhere a line now and then."""

    def __init__(self) -> None:
        self._is_live = sys.stderr is not None and (sys.stderr.isatty() or "ipykernel" in sys.modules)
        self._due = 0.3 if self._is_live else 2.0
        self._width = 0

    def __call__(self, progress: Progress) -> None:
        if progress.seconds < self._due or sys.stderr is None:
            return
        share = "" if progress.share_done is None else f"{progress.share_done:4.0%}  "
        line = f"{progress.seconds:.0f} s  {share}{progress.text}"
        if self._is_live:
            self._replace(line[:79])
        else:
            print(line, file=sys.stderr, flush=True)
            self._due = 2 + 1.05 * progress.seconds

    def clear(self) -> None:
        if self._width:
            self._replace("")

    def _replace(self, line: str) -> None:
        print(f"\r{line:<{self._width}}\r", end="", file=sys.stderr, flush=True)
        self._width = len(line)


def tell(note: Progress, progress: Observer) -> None:
    """Passes a note to the observer. The usual one prints its text on a line that stays."""
    if callable(progress):
        progress(note)
    elif progress and sys.stderr is not None:
        print(note.text, file=sys.stderr, flush=True)


_under_way: dict[threading.Thread, _native.LongCall] = {}


@atexit.register
def _stop_all() -> None:
    """Stops the calls that daemon threads still have running when the program exits."""
    for thread, call in list(_under_way.items()):
        call.stop()
        if thread.is_alive():
            thread.join()


def run(work: Callable[[_native.LongCall], Answer], progress: Observer) -> tuple[Answer, float]:
    """Runs `work` on another thread, and returns its answer and the seconds that it took.

    The work has always stopped by the time that this returns or raises, even after Ctrl-C.
    """
    if not isinstance(progress, bool) and not callable(progress):
        raise TypeError(f"progress must be a bool or a function, not {type(progress).__name__}")
    display = _Display()
    observer = display if progress is True else progress
    call = _native.LongCall()
    answer: futures.Future[Answer] = futures.Future()

    def do_work() -> None:
        try:
            answer.set_result(work(call))
        except BaseException as error:
            answer.set_exception(error)

    # An executor's thread would hold up the program's exit.
    thread = threading.Thread(target=do_work, daemon=True)
    _under_way[thread] = call
    start = time.monotonic()
    try:
        thread.start()
        while not futures.wait([answer], timeout=0.1).done:
            if observer:
                observer(Progress(time.monotonic() - start, *call.state()))
    finally:
        call.stop()
        while thread.ident is not None and not answer.done():
            with contextlib.suppress(KeyboardInterrupt):
                time.sleep(0.01)
        del _under_way[thread]
        display.clear()
    return answer.result(), time.monotonic() - start
