"""Showing the package's own source, so that no lesson holds a copy of it."""

import inspect
import textwrap
from typing import Any

from IPython.display import Markdown


class Source(Markdown):
    def __repr__(self) -> str:
        """Where Markdown is not shown, the source is."""
        return "\n".join(str(self.data).split("\n")[1:-1])


def show_source(*functions: Any) -> Markdown:
    """The source of functions or classes, highlighted in the colours of the notebook's theme."""
    try:
        sources = [textwrap.dedent(inspect.getsource(function)) for function in functions]
    except (TypeError, OSError) as error:
        raise ValueError(f"There is no Python source to show: {error}.") from None
    return Source("````python\n" + "\n\n".join(sources) + "````")
