"""The one progress bar of long work. It is a line of text, and leaves nothing behind."""

import sys
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from html import escape
from typing import Any

QUIET_SECONDS = 2.0  # work shorter than this shows no bar

# A view sets this while it answers a control, to show the bar's HTML among its own widgets.
bar_display: ContextVar[Callable[[str], object] | None] = ContextVar("bar_display", default=None)


def progress_bar(title: str, items: Iterable[Any] | None = None, **looks: Any) -> Any:
    """A tqdm bar, to iterate over or to `update` inside `with`. `looks` are tqdm's options."""
    from tqdm import tqdm

    if show := bar_display.get() or _cell_output():
        looks |= {"file": _Line(show), "position": 0, "ncols": 90, "ascii": False}
    return tqdm(items, title, **{"delay": QUIET_SECONDS, "leave": False, **looks})


class _Line:
    """The file that tqdm writes to. Each write replaces the last, and its final one is blank."""

    def __init__(self, show: Callable[[str], object]) -> None:
        self.show = show

    def write(self, text: str) -> None:
        line = escape(text.strip())
        self.show(line and f'<pre style="line-height:1.5;margin:0">{line}</pre>')

    def flush(self) -> None:
        pass


def _cell_output() -> Callable[[str], object] | None:
    """In a notebook, one output that is rewritten. A widget there would be dead the next day."""
    if "ipykernel" not in sys.modules:
        return None
    from IPython import get_ipython
    from IPython.display import DisplayHandle

    if not hasattr(get_ipython(), "kernel"):
        return None
    handle, shown = DisplayHandle(), False

    def show(html: str) -> None:
        nonlocal shown
        (handle.update if shown else handle.display)({"text/html": html}, raw=True)
        shown = True

    return show
