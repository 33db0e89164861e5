"""Compiling a kernel: once for each install, with a notice, and open to the stop button."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

from numba import njit, typeof

from aisearch.support.progress import progress_bar

NOTICE = "Compiling {}. This takes a few seconds, once for each install."
LOAD_SECONDS = 0.8  # machine code that is on disk loads sooner, and needs no notice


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
            loading = pool.submit(self.compiled.compile, tuple(map(typeof, arguments)))
            pool.shutdown(wait=False)
            if wait([loading], LOAD_SECONDS).not_done:
                with progress_bar(NOTICE.format(self.purpose), delay=0, bar_format="{desc}"):
                    while not loading.done():
                        wait([loading], timeout=0.1)
            loading.result()
        return self.compiled(*arguments)


def kernel(purpose: str, **options: Any) -> Callable[[Callable[..., Any]], Kernel]:
    """Decorate a kernel's entry point. `purpose` completes the notice "Compiling ..."."""
    return lambda function: Kernel(function, purpose, **options)
