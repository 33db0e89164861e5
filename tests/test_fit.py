"""The W explorer in real JupyterLab, and the measure of fit that every lesson is held to."""

import browser
import fit
from playwright.sync_api import expect

pytestmark = browser.IN_BROWSER

SMALL_PRINT = '<svg width="100" viewBox="0 0 200 99"><text y="50" font-size="16">tiny</text></svg>'


def test_the_w_explorer_follows_its_controls_and_fits_a_projector(lab):
    lab.open(
        [
            "from aisearch import examples, views",
            "views.weight_explorer()",
            "views.weight_explorer(examples.romania())",
        ]
    )
    lab.run_all()
    view = lab.page.locator(fit.VIEWS).first
    expect(view).to_contain_text("W = 2, weighted A*: 142 expanded")
    astar, weighted, curve, _, legend = view.locator("svg").all()
    before = astar.inner_html(), weighted.inner_html()

    view.locator(".noUi-handle").drag_to(view.get_by_text("W", exact=True))
    expect(view).to_contain_text("W = 0, uniform cost")
    assert astar.inner_html() == before[0] and weighted.inner_html() != before[1]
    view.get_by_role("textbox").fill("1.19")
    view.get_by_role("textbox").press("Enter")
    expect(view).to_contain_text("W = 1.19, weighted A*")
    expect(view.get_by_role("textbox")).to_have_value("1.19")

    assert fit.faults(lab, fit.PROJECTOR) == []
    expect(weighted).to_be_visible()
    expect(curve).to_be_visible()
    expect(legend).to_be_visible()


def test_a_view_that_is_too_tall_or_too_small_in_print_is_found(lab):
    page = f'<div style="height:700px">{SMALL_PRINT}</div>'
    lab.open(
        [
            "import ipywidgets\nfrom aisearch import views",
            f"views.View([ipywidgets.HTML({page!r})])",
        ]
    )
    lab.run_all()
    tall, tiny = fit.faults(lab)
    assert "px tall" in tall and "'tiny' at 8.0 px" in tiny
