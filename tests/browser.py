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
from playwright.sync_api import sync_playwright

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "chrome"))), None)
QUIET_CHROMIUM = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
PATIENCE = 300  # seconds
SETTINGS = {
    # Every cell is on the page, not only those in sight.
    "notebook-extension/tracker": {"windowingMode": "none"},
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
}
RUN_ALL = """async () => {
    const app = window.jupyterapp;
    await app.commands.execute("notebook:run-all-cells");
    const cells = app.shell.currentWidget.content.model.toJSON().cells;
    return JSON.stringify(cells.filter(cell => cell.cell_type === "code"));
}"""
KERNEL_IS_IDLE = """() =>
    window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === "idle"
"""


class Lab:
    """A running JupyterLab, and the browser's `page`. It works on copies of notebooks."""

    def __init__(self, page, address, token, folder):
        self.page, self.address, self.token, self.folder = page, address, token, folder

    def open(self, notebook):
        """Open a notebook: a path, or a list of the sources of its cells."""
        name = f"{secrets.token_hex(4)}.ipynb"
        if isinstance(notebook, list):
            content = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, notebook)))
            content.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
            nbformat.write(content, self.folder / name)
        else:
            shutil.copy(notebook, self.folder / name)
        self.page.evaluate("window.jupyterapp?.serviceManager.sessions.shutdownAll()")
        self.page.goto(f"{self.address}/lab/workspaces/{name[:8]}/tree/{name}?token={self.token}")
        self.page.wait_for_function(KERNEL_IS_IDLE)
        self.page.evaluate("window.jupyterapp.shell.collapseLeft()")

    def run_all(self):
        """Run every cell, wait for the widgets, and return the code cells with their outputs."""
        cells = json.loads(self.page.evaluate(RUN_ALL))
        self.page.wait_for_function("!document.body.innerText.includes('Loading widget...')")
        return cells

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
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        home, token = Path(name), secrets.token_hex(16)
        server, port = _start_server(home, token)
        try:
            _wait_for(server, port, home / "log")
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET_CHROMIUM)
                size = {"width": width, "height": height}
                page = browser.new_page(viewport=size, device_scale_factor=scale)
                page.set_default_timeout(1000 * PATIENCE)
                page.on("dialog", lambda dialog: dialog.accept())
                yield Lab(page, f"http://127.0.0.1:{port}", token, home / "notebooks")
        finally:
            with suppress(psutil.NoSuchProcess):
                for process in [*psutil.Process(server.pid).children(recursive=True), server]:
                    with suppress(psutil.NoSuchProcess):
                        process.kill()
            server.wait()


def _start_server(home, token):
    (home / "notebooks").mkdir()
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
        command = [sys.executable, "-m", "jupyterlab", *options]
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
