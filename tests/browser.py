"""Real JupyterLab on the loopback address, in headless Chromium."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import nbformat
import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "chrome"))), None)
QUIET_CHROMIUM = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
PATIENCE = 90  # seconds
expect.set_options(timeout=1000 * PATIENCE)
# The marks of a test that uses the fixture `lab`. On CI a missing browser is a failure.
IN_BROWSER = [
    pytest.mark.skipif(not (CHROMIUM or os.environ.get("CI")), reason="needs Chromium"),
    pytest.mark.xdist_group("browser"),
]
SETTINGS = {
    "docmanager-extension/plugin": {"autosave": False},
    # Every cell is on the page, not only those in sight.
    "notebook-extension/tracker": {"windowingMode": "none"},
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
}
# As on a hub, the server cannot import the package. Only the kernel can.
HUB = "import sys; sys.modules['aisearch'] = None; from jupyterlab.labapp import main; main()"
RUN_ALL = """async () => {
    const app = window.jupyterapp;
    await app.commands.execute("notebook:run-all-cells");
    const cells = app.shell.currentWidget.content.model.toJSON().cells;
    return JSON.stringify(cells.filter(cell => cell.cell_type === "code"));
}"""
RUN_CELL = """async index => {
    window.jupyterapp.shell.currentWidget.content.activeCellIndex = index;
    await window.jupyterapp.commands.execute("notebook:run-cell");
}"""
OPEN = """async path => {
    const app = window.jupyterapp;
    await app.restored;
    await app.serviceManager.sessions.shutdownAll();
    for (const open of [...app.shell.widgets("main")]) if (open.context) open.dispose();
    const panel = await app.commands.execute("docmanager:open", {path});
    await panel.revealed;
    app.shell.activateById(panel.id);
    app.shell.collapseLeft();
}"""
KERNEL_IS_IDLE = """() =>
    window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === "idle"
"""


class Lab:
    """A running JupyterLab, and the browser's `page`. It works on copies of notebooks."""

    def __init__(self, page, home):
        self.page, self.home, self.folder = page, home, home / "notebooks"
        self.token, self.screen = secrets.token_hex(16), page.viewport_size

    def start(self):
        self.server, port = _start_server(self.home, self.token)
        self.address = f"http://127.0.0.1:{port}"
        _wait_for(self.server, port, self.home / "log")

    def stop(self):
        """End the server and its kernels."""
        with suppress(psutil.NoSuchProcess):
            for process in [*psutil.Process(self.server.pid).children(recursive=True), self.server]:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
        self.server.wait()

    def restart(self):
        self.page.goto("about:blank")
        self.stop()
        self.start()

    def open(self, notebook):
        """Open a copy of a notebook: a path, a notebook, or a list of the sources of its cells."""
        name = f"{secrets.token_hex(4)}.ipynb"
        if isinstance(notebook, list):
            notebook = nbformat.v4.new_notebook(
                cells=list(map(nbformat.v4.new_code_cell, notebook))
            )
            notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        if isinstance(notebook, dict):
            nbformat.write(notebook, self.folder / name)
        else:
            shutil.copy(notebook, self.folder / name)
        self.reopen(name)
        return name

    def reopen(self, name):
        """Close what is open, with its kernel, and open this file of the server's folder."""
        self.page.set_viewport_size(self.screen)
        if not self.page.url.startswith(self.address):  # loading JupyterLab costs seconds
            self.page.goto(f"{self.address}/lab?reset&token={self.token}")
            self.page.wait_for_function("window.jupyterapp?.restored.then(() => true)")
        self.page.evaluate(OPEN, name)
        self.page.wait_for_function(KERNEL_IS_IDLE)

    def run_all(self):
        """Run every cell, wait for the widgets, and return the code cells with their outputs."""
        cells = json.loads(self.page.evaluate(RUN_ALL))
        self.page.wait_for_function("!document.body.textContent.includes('Loading widget...')")
        return cells

    def run_cell(self, index):
        self.page.evaluate(RUN_CELL, index)

    def save(self):
        self.page.evaluate("window.jupyterapp.shell.currentWidget.context.save()")

    def set_theme(self, theme):
        """The theme is "Light" or "Dark"."""
        name = f"JupyterLab {theme}"
        change = "theme => window.jupyterapp.commands.execute('apputils:change-theme', {theme})"
        self.page.evaluate(change, name)
        self.page.wait_for_selector(f'body[data-jp-theme-name="{name}"]', state="attached")
        self.page.wait_for_selector("#jupyterlab-splash", state="detached")

    def screenshots(self, stem):
        """Save the notebook from top to bottom, a screenful to a file, and return the paths."""
        scroller = self.page.locator(".jp-Notebook .jp-WindowedPanel-outer")
        stride = scroller.evaluate("element => element.clientHeight") - 40
        end = self.page.locator(".jp-Cell").last.evaluate("e => e.offsetTop + e.offsetHeight")
        paths = []
        for number, top in enumerate(range(0, end, stride)):
            scroller.evaluate("(element, top) => element.scrollTo(0, top)", top)
            paths.append(Path(f"{stem}-{number:02}.png"))
            scroller.screenshot(path=paths[-1])
        return paths


@contextmanager
def jupyter_lab(width=1200, height=900, scale=1):
    """Start the server and the browser, and end both afterwards."""
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET_CHROMIUM)
        size = {"width": width, "height": height}
        page = browser.new_page(viewport=size, device_scale_factor=scale)
        page.set_default_timeout(1000 * PATIENCE)
        page.on("dialog", lambda dialog: dialog.accept())
        lab = Lab(page, Path(home))
        try:
            lab.start()
            yield lab
        finally:
            lab.stop()


def _start_server(home, token):
    (home / "notebooks").mkdir(exist_ok=True)
    for plugin, settings in SETTINGS.items():
        file = home / "settings" / "@jupyterlab" / f"{plugin}.jupyterlab-settings"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(settings))
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    folders = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTERLAB_WORKSPACES_DIR", "IPYTHONDIR"]
    env = os.environ | {variable: str(home / variable) for variable in folders}
    env |= {"JUPYTERLAB_SETTINGS_DIR": str(home / "settings"), "JUPYTER_TOKEN": token}
    options = [
        "--no-browser",
        "--allow-root",
        "--expose-app-in-browser",
        "--ip=127.0.0.1",
        f"--port={port}",
        "--ServerApp.port_retries=0",
        "--LabApp.extension_manager=readonly",
    ]
    with (home / "log").open("w") as log:
        command = [sys.executable, "-c", HUB, *options]
        return subprocess.Popen(
            command, cwd=home / "notebooks", env=env, stdout=log, stderr=log
        ), port


def _wait_for(server, port, log):
    deadline = time.monotonic() + PATIENCE
    while server.poll() is None and time.monotonic() < deadline:
        if f"127.0.0.1:{port}/lab" in log.read_text():
            return
        time.sleep(0.2)
    raise RuntimeError(f"JupyterLab did not start:\n{log.read_text()}")
