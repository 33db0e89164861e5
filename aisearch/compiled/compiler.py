"""Compiling a kernel: once for each install, with a message, and open to the stop button."""

import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

from numba import njit, typeof
from numba.core import event

MESSAGE = "Compiling {}. This takes a few seconds, once for each install."


class Kernel:
    """A function that numba compiles on its first call. It runs without the GIL.

    Numba keeps the machine code beside the source or, if that is read-only, in the user's cache
    folder. It notices edits only to the function's own file, so keep its helpers there.
    """

    def __init__(self, function: Callable[..., Any], purpose: str, **options: Any) -> None:
        self.purpose = purpose
        try:
            self.compiled = njit(function, cache=True, nogil=True, **options)
        except RuntimeError:  # no folder at all can be written
            self.compiled = njit(function, nogil=True, **options)

    def __call__(self, *arguments: Any) -> Any:
        if not self.compiled.overloads:
            # In a thread, since the compiler neither notices nor survives an interrupt.
            pool = ThreadPoolExecutor(1)
            loading = pool.submit(self._load, tuple(map(typeof, arguments)))
            pool.shutdown(wait=False)
            while not loading.done():
                wait([loading], timeout=0.1)
            loading.result()
        return self.compiled(*arguments)

    def _load(self, types: tuple[Any, ...]) -> None:
        with event.install_listener("numba:compile", _Announcer(self)):
            self.compiled.compile(types)


def kernel(purpose: str, **options: Any) -> Callable[[Callable[..., Any]], Kernel]:
    """Decorate a kernel's entry point. `purpose` completes the message "Compiling ..."."""
    return lambda function: Kernel(function, purpose, **options)


class _Announcer(event.Listener):
    """Numba calls this only when it finds no machine code on disk."""

    def __init__(self, compiling: Kernel) -> None:
        self.kernel = compiling

    def on_start(self, happening: event.Event) -> None:
        if happening.data["dispatcher"] is self.kernel.compiled:
            print(MESSAGE.format(self.kernel.purpose), file=sys.stderr, flush=True)

    def on_end(self, happening: event.Event) -> None:
        pass
