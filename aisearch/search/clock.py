"""Stopping a search's clock."""

from collections.abc import Iterator
from contextlib import contextmanager

from aisearch.search.budget import Budget


@contextmanager
def off_the_clock(budget: Budget) -> Iterator[None]:
    """The compiler's time counts neither in a result's seconds nor against a timeout."""
    before = budget.seconds
    yield
    waited = budget.seconds - before
    budget.started += waited
    budget.next_look += waited
