"""The one way to show widgets: live with a kernel, and as a picture without one."""

import gc
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import ipywidgets as widgets
from IPython.display import display

from aisearch.support.progress import bar_display
from aisearch.support.validation import one_of
from aisearch.views.draw.palette import FILL, INK
from aisearch.views.markup import Picture, image, paragraph, plain, row
from aisearch.views.saving import moved, save_gif, slider_html, web_page

if TYPE_CHECKING:
    from matplotlib.figure import Figure

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
DISPLAYS = (widgets.HTML, widgets.HTMLMath, widgets.Label, widgets.Image, widgets.FloatProgress)
SLIDERS = (widgets.IntSlider, widgets.FloatSlider, widgets.SelectionSlider)
FILE_KINDS = (".png", ".svg", ".pdf", ".gif", ".html")
NOTE = "This is a picture. For the controls, run the cells from the top down to this one."
NOTE_HTML = f'<div style="font-size:12px;font-style:italic">{NOTE}</div>'
# JupyterLab shows a saved widget whose kernel has gone as an error, and ignores its still. So a
# second output holds a hidden copy of the still, which stands in for a widget that is not live.
STAND_IN = """<style>
.jp-NotebookPanel .aisearch-still { display: block !important }
.jp-NotebookPanel .jp-OutputArea-child:has(+ * .aisearch-still):not(:has(.aisearch-view)),
.jp-OutputArea-child:has(.aisearch-view) + :has(.aisearch-still) { display: none }
</style><div class="aisearch-still jp-RenderedHTMLCommon" style="display:none">"""


@contextmanager
def collector_paused() -> Iterator[None]:
    """For work on traces. They have no cycles, yet each full collection reads them all."""
    running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        _count_as_old()
        if running:
            gc.enable()


def _count_as_old() -> None:
    """Move all objects to the collector's oldest generation, and so start its counts from zero."""
    gc.freeze()
    gc.unfreeze()


class View:
    """Stock widgets, one above another, in `widget`. It shows as the value of a cell.

    A list among the children is a row. A `Canvas` is shown anew after each update, and is the
    figure. A reader with no kernel sees that, or else the HTML, with the slider at `still_at`.

    >>> slider, square = widgets.IntSlider(3, description="n"), widgets.HTML()
    >>> view = View([slider, square])
    >>> view.watch(lambda: setattr(square, "value", str(slider.value**2)), slider)
    >>> view.control("n").value = 12
    >>> view.html()
    '144'
    """

    def __init__(
        self,
        children: Iterable[Any],
        *,
        figure: Callable[[], "Figure"] | None = None,
        slider: widgets.Widget | None = None,
        still_at: Any = None,
    ) -> None:
        if figure is not None and not callable(figure):
            raise ValueError("figure must be a function that returns a matplotlib Figure.")
        self._figure, self._slider, self.still_at = figure, slider, still_at
        self._status, self._doing = widgets.HTML(), ""
        self._screens: dict[Any, widgets.HTML] = {}  # of the canvases
        parts = map(self._as_widget, children if isinstance(children, Iterable) else [children])
        self.widget = widgets.VBox([self._status, *parts]).add_class("aisearch-view")

    @property
    def figure(self) -> "Figure":
        """The present frame, as a matplotlib figure."""
        if self._figure is None:
            raise ValueError("This view has no figure. It can be saved as .html.")
        return self._figure()

    @property
    def main_slider(self) -> Any:
        """The slider that a saved GIF or page runs through: the first, unless one was named."""
        sliders = (control for control in self.controls() if isinstance(control, SLIDERS))
        return self._slider or next(sliders, None)

    def watch(self, update: Callable[[], object], *controls: widgets.Widget) -> None:
        """Call `update` now, and whenever one of the controls is changed or clicked.

        While it runs, the browser holds back all but a control's newest value. So a slider
        that is dragged fast leaves no queue of stale work.
        """
        self._update(update)
        for control in controls:
            if isinstance(control, widgets.Button):
                self.on_click(control, update)
            else:
                control.observe(lambda change: self._run(update), "value")

    def on_click(self, button: widgets.Button, action: Callable[[], object]) -> None:
        button.on_click(lambda button: self._run(action))

    @contextmanager
    def busy(self, words: str) -> Iterator[None]:
        """Say what is going on, for as long as the block lasts."""
        self._status.value = self._doing = paragraph(words)
        try:
            yield
        finally:
            self._status.value = self._doing = ""

    def controls(self) -> list[widgets.Widget]:
        """Every widget that a reader can set or click."""
        leaves = _leaves(self.widget)
        return [leaf for leaf in leaves if not isinstance(leaf, (*DISPLAYS, widgets.IntProgress))]

    def control(self, description: str) -> Any:
        """The control with this description."""
        for control in self.controls():
            if control.description == description:
                return control
        raise ValueError(f"This view has no control called {description!r}.")

    def html(self) -> str:
        """What the view shows now, without its controls."""
        return _html(self.widget)

    def page(self) -> str:
        """`html()` under a copy of the main slider, which works in a browser with no Python."""
        return slider_html(self.main_slider, self.html)

    def save(self, path: str | PathLike[str]) -> None:
        """Write this frame as .png, .svg or .pdf, or the main slider's frames as .gif or .html."""
        from aisearch.views.draw.figures import save_figure

        if not isinstance(path, str | PathLike):
            raise ValueError('save takes the name of a file, such as "search.gif".')
        path = Path(path)
        kind = one_of(path.suffix.lower(), FILE_KINDS, "The file's ending")
        if kind == ".html":
            path.write_text(web_page(plain(path.stem), self.page()), encoding="utf-8")
        elif kind != ".gif":
            save_figure(self.figure, path)
        elif self.main_slider is None:
            raise ValueError("This view has no slider to make a GIF of. Save it as .png.")
        else:
            save_gif(self.main_slider, lambda: self.figure, path)

    def _as_widget(self, child: Any) -> widgets.Widget:
        if isinstance(child, list):
            return widgets.HBox([*map(self._as_widget, child)], layout={"flex_flow": "row wrap"})
        if hasattr(child, "svg"):
            self._figure = self._figure or (lambda: child)
            return self._screens.setdefault(child, widgets.HTML())
        if not isinstance(child, widgets.Widget):
            raise ValueError("A View takes a list of widgets.")
        return child

    def _update(self, callback: Callable[[], object]) -> None:
        gc.collect(1)  # what the last frame left
        _count_as_old()  # or frames would add up to a full collection: 0.5 s with a long trace
        with self._unseen():  # one update may set off another
            callback()
        for canvas, screen in self._screens.items():
            screen.value = canvas.svg()

    @contextmanager
    def _unseen(self) -> Iterator[None]:
        """Changes to the canvases do not reach the page."""
        screens, self._screens = self._screens, {}
        try:
            yield
        finally:
            self._screens = screens

    def _run(self, callback: Callable[[], object]) -> None:
        """Jupyter sends a callback's bars and errors to a log that no student looks at."""
        self._status.value = self._doing
        token = bar_display.set(lambda bar: setattr(self._status, "value", bar or self._doing))
        try:
            self._update(callback)
        except KeyboardInterrupt:
            self._status.value = paragraph("Stopped.")
            raise
        except Exception as error:
            style = f"background-color:{FILL['bad']};color:{INK};padding:2px 10px;border-radius:6px"
            words = paragraph(f"{type(error).__name__}: {error}")
            self._status.value = f'<div role="alert" style="{style}">{words}</div>'
            raise
        finally:
            bar_display.reset(token)

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        # Written out, because the widgets of ipywidgets 7 do not offer their bundle.
        live = {"version_major": 2, "version_minor": 0, "model_id": self.widget.model_id}
        with self._unseen(), moved(self.main_slider, self.still_at):
            picture = Picture(self.figure if self._figure else self.html())
            still, metadata = picture._repr_mimebundle_()
        return {WIDGET_VIEW: live, "text/plain": repr(self), **still}, metadata

    def _ipython_display_(self) -> None:
        data, metadata = self._repr_mimebundle_()
        display(data, metadata=metadata, raw=True)
        still = image(data["image/png"], **metadata["image/png"]) if metadata else data["text/html"]
        # As a script, which exports and other front ends pass over.
        html = json.dumps(f"{STAND_IN}{still}{NOTE_HTML}</div>").replace("<", r"\u003c")
        script = f'if (typeof element === "object") element.innerHTML = {html};'
        display({"application/javascript": script, "text/plain": NOTE}, raw=True)

    def __repr__(self) -> str:
        return "<interactive view>"


def controls_row(*controls: widgets.Widget) -> widgets.HBox:
    """Widgets side by side, as far as the page is wide, with no description cut short."""
    for control in controls:
        if hasattr(getattr(control, "style", None), "description_width"):
            control.style.description_width = "initial"
        control.layout.margin = "2px 16px 2px 0"
    return widgets.HBox(controls, layout={"flex_flow": "row wrap"})


def _leaves(widget: widgets.Widget) -> Iterator[widgets.Widget]:
    if isinstance(widget, widgets.Box):
        for child in widget.children:
            yield from _leaves(child)
    else:
        yield widget


def _html(widget: widgets.Widget) -> str:
    if isinstance(widget, widgets.Box):
        parts = [html for child in widget.children if (html := _html(child))]
        return row(*parts) if parts and isinstance(widget, widgets.HBox) else "".join(parts)
    if isinstance(widget, widgets.Image) and widget.value:
        return image(bytes(widget.value), float(widget.width) if widget.width.isdigit() else None)
    return widget.value if isinstance(widget, widgets.HTML | widgets.HTMLMath) else ""
