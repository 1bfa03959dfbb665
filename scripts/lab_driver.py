"""Drive the real `rosim lab` in Chromium, for the browser tests and check_slides.py."""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SCREEN = {"width": 1280, "height": 720}
PATIENCE = 180
"""Seconds to wait for anything. Only a failure waits this long."""

PANEL = "jupyterapp.shell.currentWidget"
# With no graphics card, a spinner takes a whole core for as long as it turns.
NO_ANIMATION = """document.adoptedStyleSheets = [new CSSStyleSheet()]
document.adoptedStyleSheets[0].replaceSync(
  "*, ::before, ::after { animation: none !important; transition: none !important }")"""


def find_chromium():
    names = [os.environ.get("ROSIM_CHROMIUM"), "chromium", "chromium-browser", "google-chrome"]
    return next(filter(None, (shutil.which(name) for name in names if name)), None)


@contextlib.contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        only_local = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1"
        browser = playwright.chromium.launch(
            executable_path=find_chromium(), args=["--disable-gpu", only_local]
        )
        yield browser
        browser.close()


class Lab:
    """`rosim lab FOLDER`, running. Jupyter's own folders are put under `home`."""

    def __init__(self, folder, home):
        self.folder, self.home, self.requests = folder, home, []
        places = {f"JUPYTER_{kind.upper()}_DIR": str(home / kind) for kind in ("config", "runtime")}
        options = ["--no-browser", "--port", "0", "--expose-app-in-browser"]
        with (home / "log").open("w") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-m", "rosim", "lab", str(folder), *options],
                env=os.environ | places | {"JUPYTER_DATA_DIR": str(home / "data")},
                stdout=log,
                stderr=log,
            )

    def info(self):
        """The address and token that the server writes down, once it is listening."""
        deadline = time.monotonic() + PATIENCE
        while self.process.poll() is None and time.monotonic() < deadline:
            for file in self.home.glob("runtime/jpserver-*.json"):
                with contextlib.suppress(json.JSONDecodeError, OSError):
                    info = json.loads(file.read_text())
                    socket.create_connection(("localhost", info["port"])).close()
                    return info
            time.sleep(0.1)
        raise RuntimeError(f"JupyterLab did not start:\n{(self.home / 'log').read_text()}")

    def visit(self, browser):
        """A new page at the server's front door."""
        info = self.info()
        page = browser.new_page(viewport=SCREEN)
        page.set_default_timeout(PATIENCE * 1000)
        page.add_init_script(NO_ANIMATION)
        page.add_locator_handler(page.locator(".jp-Dialog"), dismiss)
        page.on("request", lambda request: self.requests.append(request.url))
        page.goto(f"{info['url']}?token={info['token']}")
        page.wait_for_function(f"window.jupyterapp && {PANEL}?.context?.isReady")
        page.wait_for_selector("#jupyterlab-splash", state="detached")
        return page


def dismiss(dialog):
    print(f"Dismissed JupyterLab's dialog: {dialog.inner_text()!r}", flush=True)
    dialog.press("Escape")


@contextlib.contextmanager
def running_lab():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        lab = Lab(Path(home) / "course", Path(home))
        try:
            yield lab
        finally:
            lab.process.terminate()
            lab.process.wait()


def command(page, name, **arguments):
    script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }"
    page.evaluate(script, [name, arguments])


def open_notebook(page, name):
    command(page, "docmanager:open", path=name)
    page.wait_for_function(f"name => {PANEL}?.context?.path === name", arg=name)
    page.evaluate(f"async () => {{ await {PANEL}.revealed }}")


def close_notebook(page):
    """Close the notebook on show without saving it, and stop its kernel."""
    page.evaluate(
        f"""async () => {{
          const panel = {PANEL}
          await panel.sessionContext.ready
          await panel.sessionContext.shutdown()
          panel.dispose()
        }}"""
    )


def use_dark_theme(page):
    command(page, "apputils:change-theme", theme="JupyterLab Dark")
    page.wait_for_selector("body[data-jp-theme-light=false]", state="attached")
    page.wait_for_selector("#jupyterlab-splash", state="detached")


def wait_until_idle(page):
    page.wait_for_function(f"{PANEL}.sessionContext.session?.kernel?.status === 'idle'")


def run_all(page):
    wait_until_idle(page)
    command(page, "notebook:clear-all-cell-outputs")
    command(page, "notebook:run-all-cells")


def cells(page):
    return page.evaluate(f"{PANEL}.model.toJSON().cells")


def go_to_cell(page, index):
    page.evaluate(f"index => {{ {PANEL}.content.activeCellIndex = index }}", index)
    page.evaluate(f"index => {PANEL}.content.scrollToItem(index, 'center')", index)
