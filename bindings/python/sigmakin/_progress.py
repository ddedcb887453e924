"""The progress of a long job, and its end on Ctrl-C."""

from __future__ import annotations

import ctypes
import signal
import threading
from collections.abc import Callable
from typing import Any

from ._library import PROGRESS, Error, call

Progress = Callable[[str, float], object]


def run_job(function: Any, *arguments: object, job: Any, progress: Progress | None) -> None:
    """Calls function(*arguments, job), and raises what the progress function or Ctrl-C raised."""
    raised: list[BaseException] = []

    def report(state: Any, _context: object) -> bool:
        try:
            if progress and not raised:
                progress(state.contents.stage.decode(), state.contents.done)
        except BaseException as failure:  # it cannot pass through C
            raised.append(failure)
        return not raised

    # Python's own handler would raise on entering `report`, where ctypes drops the exception.
    takes_signal = (
        threading.current_thread() is threading.main_thread()
        and signal.getsignal(signal.SIGINT) is signal.default_int_handler
    )
    job.progress = PROGRESS(report)
    if takes_signal:
        signal.signal(signal.SIGINT, lambda *_: raised.append(KeyboardInterrupt()))
    try:
        call(function, *arguments, ctypes.byref(job))
    except Error as failure:
        if raised:
            raise raised[0] from failure
        raise
    finally:
        if takes_signal:
            signal.signal(signal.SIGINT, signal.default_int_handler)
    if raised:
        raise raised[0]
