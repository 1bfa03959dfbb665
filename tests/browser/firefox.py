"""A stock Firefox, driven over WebDriver BiDi. Playwright drives only builds of its own.

`Page` has the few methods of Playwright's page that the tests use.
"""

import contextlib
import itertools
import json
import re
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import websocket
from lab_driver import PATIENCE

KEYS = {"PageUp": "\ue00e", "PageDown": "\ue00f", "ArrowLeft": "\ue012", "ArrowRight": "\ue014"}
KEYS |= {"ArrowDown": "\ue015", "Space": " "}


def find_firefox():
    return shutil.which("firefox-esr") or shutil.which("firefox")


@contextlib.contextmanager
def firefox_page():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        # Firefox would otherwise call on Mozilla's servers as it starts.
        Path(profile, "user.js").write_text('user_pref("network.dns.disabled", true);')
        options = ["--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0"]
        streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
        with subprocess.Popen([find_firefox(), *options], **streams) as app:
            try:
                address = next(filter(None, (re.search(r"ws://\S+", x) for x in app.stderr)))[0]
                socket = websocket.create_connection(
                    f"{address}/session", PATIENCE, suppress_origin=True
                )
                with contextlib.closing(socket):
                    yield Page(socket)
            finally:
                app.terminate()


class Page:
    def __init__(self, socket):
        self.socket, self.ids = socket, itertools.count()
        self.keyboard = self.mouse = self
        self.send("session.new", capabilities={})
        self.context = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **params):
        self.socket.send(json.dumps({"id": next(self.ids), "method": method, "params": params}))
        reply = json.loads(self.socket.recv())
        assert reply["type"] == "success", reply
        return reply["result"]

    def goto(self, url):
        self.send("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def set_viewport_size(self, size):
        self.send("browsingContext.setViewport", context=self.context, viewport=size)

    def evaluate(self, script, argument=None):
        call = f"typeof x === 'function' ? x({json.dumps(argument)}) : x"
        whole = f"(async x => JSON.stringify((await ({call})) ?? null))(\n{script}\n)"
        target = {"context": self.context}
        reply = self.send("script.evaluate", expression=whole, target=target, awaitPromise=True)
        assert reply["type"] == "success", reply
        return json.loads(reply["result"]["value"])

    def wait_for_function(self, script):
        deadline = time.monotonic() + 30
        while not self.evaluate(script):
            assert time.monotonic() < deadline, f"Never true: {script}"
            time.sleep(0.05)

    def press(self, key):
        self._act("key", [{"type": t, "value": KEYS.get(key, key)} for t in ("keyDown", "keyUp")])

    def click(self, x, y):
        buttons = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._act("pointer", [{"type": "pointerMove", "x": round(x), "y": round(y)}, *buttons])

    def _act(self, kind, actions):
        source = {"type": kind, "id": kind, "actions": actions}
        self.send("input.performActions", context=self.context, actions=[source])
