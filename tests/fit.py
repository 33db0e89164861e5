"""Measuring, in the browser, whether each widget fits the screen and can be read.

To try some cells: python tests/fit.py [--projector] [--shots FOLDER] "views.race()" ...
"""

import argparse
from pathlib import Path
from typing import NamedTuple

from browser import jupyter_lab

LAPTOP = {"width": 1366, "height": 768}
PROJECTOR = {"width": 853, "height": 480}  # 1280x720 at 150%
SMALLEST_TEXT = 11
VIEWS = ".jp-OutputArea-output > .aisearch-view"

MEASURE = """view => {
    let smallest = {size: Infinity, words: ""};
    function readText(root) {
        const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
        while (walker.nextNode()) {
            const words = walker.currentNode.data.trim(), owner = walker.currentNode.parentElement;
            if (!words || !owner.checkVisibility({visibilityProperty: true})) continue;
            const ctm = owner.getScreenCTM?.();
            const scale = ctm ? Math.hypot(ctm.a, ctm.b) : 1;
            const size = scale * parseFloat(getComputedStyle(owner).fontSize);
            if (size < smallest.size) smallest = {size, words};
        }
    }
    const measure = async () => {
        readText(view);
        // The text of an SVG image is out of reach, so it is read from a copy of the same size.
        for (const image of view.querySelectorAll("img")) {
            if (!image.checkVisibility()) continue;
            await image.decode().catch(() => {});
            const file = await (await fetch(image.src)).blob();
            if (!file.type.includes("svg")) continue;
            const parsed = new DOMParser().parseFromString(await file.text(), "image/svg+xml");
            const copy = document.body.appendChild(parsed.documentElement);
            copy.style.cssText = `position:fixed;width:${image.width}px;height:${image.height}px`;
            readText(copy);
            copy.remove();
        }
        const cutOff = part => getComputedStyle(part).overflowX !== "visible"
            ? part.scrollWidth - part.clientWidth : 0;
        const parts = [view.parentElement, view, ...view.querySelectorAll("div")];
        return [
            view.closest(".jp-Cell").querySelector(".cm-content").innerText.trim().split("\\n").pop(),
            view.getBoundingClientRect().height,
            view.closest(".jp-WindowedPanel-outer").clientHeight,
            Math.max(...parts.map(cutOff)),
            smallest.size,
            smallest.words,
        ];
    };
    return measure();
}"""
# The kernel answers in order, so this comes back after every change of a control has been shown.
SETTLE = """async () => {
    const kernel = window.jupyterapp.shell.currentWidget.sessionContext.session.kernel;
    for (const _ of [1, 2]) {
        await kernel.requestExecute({code: "", silent: true}).done;
        await new Promise(requestAnimationFrame);
    }
}"""


class Fit(NamedTuple):
    """One view as it stands on the page. All sizes are in CSS pixels."""

    call: str
    height: float
    room: float
    cut_off: float  # sideways
    text_size: float
    smallest_text: str

    def faults(self):
        found = {
            f"is {self.height:.0f} px tall, in {self.room:.0f}": self.height > self.room,
            f"has {self.cut_off:.0f} px cut off at the side": self.cut_off > 4,
            f"shows {self.smallest_text!r} at {self.text_size:.1f} px": (
                round(self.text_size, 1) < SMALLEST_TEXT
            ),
        }
        return [f"{self.call} {fault}" for fault, holds in found.items() if holds]


def measure(lab, screen=LAPTOP, shots=None):
    """Each view of a notebook that has been run: as it opens, and with each slider at its end.

    On the laptop the file browser is open, as when JupyterLab starts; a lecturer has closed it.
    `shots` is a folder for screenshots.
    """
    page, fits = lab.page, []
    page.set_viewport_size(screen)
    sidebar = "activateById('filebrowser')" if screen == LAPTOP else "collapseLeft()"
    page.evaluate(f"window.jupyterapp.shell.{sidebar}")
    for number, view in enumerate(page.locator(VIEWS).all()):
        handles = view.locator(".noUi-handle:visible").all()
        for moved, handle in enumerate([None, *handles[:2]]):
            if handle:
                handle.press("End")
            page.evaluate(SETTLE)
            fits.append(Fit(*view.evaluate(MEASURE)))
            if shots:
                view.evaluate("view => view.scrollIntoView()")
                page.screenshot(path=Path(shots) / f"view-{number:02}-{moved}.png")
    return fits


def faults(lab, screen=LAPTOP):
    """What is wrong with the views of a notebook that has been run, in words."""
    return sorted({fault for fit in measure(lab, screen) for fault in fit.faults()})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cells", nargs="+", help="the sources of cells, or one notebook")
    parser.add_argument("--projector", action="store_true")
    parser.add_argument("--shots", help="a folder for a screenshot of each measurement")
    options = parser.parse_args()
    first = options.cells[0]
    with jupyter_lab(**LAPTOP) as lab:
        imports = "from aisearch import *\nfrom aisearch import examples, views"
        lab.open(Path(first) if first.endswith(".ipynb") else [imports, *options.cells])
        lab.run_all()
        for fit in measure(lab, PROJECTOR if options.projector else LAPTOP, options.shots):
            size = f"{fit.height:.0f} px of {fit.room:.0f}, text {fit.text_size:.1f} px"
            print("\n".join(f"FAULT {f}" for f in fit.faults()) or f"fits  {fit.call}: {size}")


if __name__ == "__main__":
    main()
