"""The one progress bar of long work."""

from collections.abc import Iterable
from typing import Any

QUIET_SECONDS = 2.0  # work shorter than this shows no bar


def progress_bar(title: str, items: Iterable[Any] | None = None, **looks: Any) -> Any:
    """A tqdm bar, to iterate over or to `update` inside `with`. `looks` are tqdm's options."""
    from tqdm.auto import tqdm

    return tqdm(items, title, **{"delay": QUIET_SECONDS, "leave": False, **looks})
