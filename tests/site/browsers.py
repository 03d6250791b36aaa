"""Starts the browsers that are installed, headless and offline."""

import contextlib
import json
import re
import shutil
import socket
import subprocess
import time
import types

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
_CHROMIUM_OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]
PLAIN = (
    "--animation-duration-scale=0",
    "--disable-gpu",
    "--disable-software-rasterizer",
    "--enable-low-end-device-mode",
    "--force-prefers-reduced-motion",
    "--kiosk",
    "--wm-window-animations-disabled",
)
"""Spares Chromium the work on its own window. The benchmark times an ordinary one."""
_FIREFOX_SETTINGS = {"marionette.port": 0, "network.dns.disabled": True}
_PATIENCE = 90

UNCOVERED = """element => {
  const { left, top } = element.getBoundingClientRect();
  return element.contains(document.elementFromPoint(left + 12, top + 8));
}"""

_SEARCH = """async (query) => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const [box] = all("#search-input");
  box.value = query;
  box.dispatchEvent(new Event("input"));
  const [note] = all("#search-note");
  while (/^Loading/.test(note.textContent)) await new Promise((f) => setTimeout(f));
  return {
    note: note.textContent,
    advice: all("#search-advice p").map((each) => each.textContent),
    texts: all("[role=option]").map((each) => each.textContent),
    addresses: all("[role=option]").map((a) => a.href.split("/").slice(-2).join("/")),
  };
}"""


@contextlib.contextmanager
def chromium(give_up, options=()):
    """Playwright's handle on it. Without one, `give_up` is called with the reason."""
    from playwright.sync_api import sync_playwright

    if CHROMIUM is None:
        give_up("there is no chromium on PATH")
    with sync_playwright() as playwright:
        launch = playwright.chromium.launch
        yield launch(executable_path=CHROMIUM, args=[*_CHROMIUM_OFFLINE, *options])


def search(page, query):
    """All that the box shows for it, in one exchange with the browser."""
    return types.SimpleNamespace(**page.evaluate(_SEARCH, query))


def expect_address(page, ending):
    page.wait_for_url(lambda url: _ends_in(url, ending))


def _ends_in(url, ending):
    """Without the query, in which the switch keeps the way back."""
    return re.sub(r"\?[^#]*", "", url).endswith(f"/{ending}")


@contextlib.contextmanager
def firefox(profile, give_up):
    path = shutil.which("firefox-esr") or shutil.which("firefox")
    if path is None:
        give_up("there is no firefox on PATH")
    lines = (f"user_pref({json.dumps(p)[1:-1]});\n" for p in _FIREFOX_SETTINGS.items())
    (profile / "user.js").write_text("".join(lines))
    command = path, "--headless", "--marionette", "--no-remote", "--profile", profile
    with subprocess.Popen(command) as process:
        try:
            announced = profile / "MarionetteActivePort"
            port = int(_until(lambda: announced.exists() and announced.read_text()))
            with socket.create_connection(("127.0.0.1", port), _PATIENCE) as connection:
                yield Firefox(connection.makefile("rwb"))
        finally:
            process.terminate()


def _until(condition):
    deadline = time.monotonic() + _PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, "Firefox never got there"
        time.sleep(0.05)
    return found


class Firefox:
    """Speaks Marionette, since Playwright cannot drive the Firefox that Debian has."""

    ENTER = "\ue007"

    def __init__(self, stream):
        self._stream = stream
        self._receive()
        self._send("NewSession")
        self._send("SetTimeouts", implicit=_PATIENCE * 500)

    def _receive(self):
        digits = iter(lambda: self._stream.read(1) or b":", b":")
        return json.loads(self._stream.read(int(b"".join(digits))))

    def _send(self, command, **arguments):
        text = json.dumps([0, 0, f"WebDriver:{command}", arguments])
        self._stream.write(f"{len(text)}:{text}".encode())
        self._stream.flush()
        *_, error, result = self._receive()
        assert error is None, error
        return (result or {}).get("value")

    def _find(self, selector):
        [key] = self._send("FindElement", using="css selector", value=selector).values()
        return key

    def open(self, url):
        self._send("Navigate", url=url)

    def reload(self):
        self._send("Refresh")

    def click(self, selector):
        self._send("ElementClick", id=self._find(selector))

    def type(self, selector, keys):
        self._send("ElementSendKeys", id=self._find(selector), text=keys)

    def text(self, selector):
        return self._send("GetElementText", id=self._find(selector))

    def run(self, script):
        return self._send("ExecuteScript", script=script, args=[])

    def expect_address(self, ending):
        _until(lambda: _ends_in(self._send("GetCurrentURL"), ending))
        _until(lambda: self.run("return document.readyState") == "complete")
