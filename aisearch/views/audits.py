"""`audit` and `dominates` as users get them: with reports that draw themselves in a notebook."""

from aisearch.heuristics.auditing import audit, dominates
from aisearch.heuristics.reports import Report, illustrate

__all__ = ["audit", "dominates"]


@illustrate.register
def _draw(report: Report) -> str:
    from aisearch.views.draw.counterexamples import (
        draw_report,  # a script never pays for matplotlib
    )

    return draw_report(report)._repr_html_()
