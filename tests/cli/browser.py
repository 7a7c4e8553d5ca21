"""Headless browsers, driven with the keys and clicks that a person would give them."""

import base64
import json
import os
import socket
import subprocess

import pytest

from support import wait_until


class Browser:
    """What tests do in any browser. A subclass talks to one."""

    def of(self, selector, expression):
        return self.value(f"document.querySelector({json.dumps(selector)}).{expression}")

    def text(self, selector):
        return self.of(selector, "innerText")

    def texts(self, selector):
        return self.value(f"[...document.querySelectorAll({json.dumps(selector)})].map(node => node.innerText)")

    def count(self, selector):
        return len(self.texts(selector))

    def top(self, selector):
        return round(self.of(selector, "getBoundingClientRect().top"))

    def is_in_view(self, selector):
        """Whether the start of it is on the screen, with nothing over it."""
        return self.value(f"""{{ const node = document.querySelector({json.dumps(selector)});
                                 const box = node.getClientRects()[0];
                                 node.contains(document.elementFromPoint(box.x + 3, box.y + box.height / 2)); }}""")

    def has_focus(self, selector):
        return self.value(f"document.activeElement.matches({json.dumps(selector)})")

    def open(self, address):
        """Loads it afresh, as in another tab."""
        self.navigate("about:blank")
        self.navigate(address)

    def open_review(self, *words, **options):
        self.home.run("review", "--html", "review.html", *words, **options)
        self.open((self.home.path / "review.html").as_uri())

    def go(self, steps):
        """Back or Forward."""
        self.value(f"""window.arrived = false; addEventListener('popstate', () => window.arrived = true);
                       history.go({steps})""")
        wait_until(lambda: self.value("window.arrived"))

    def click(self, selector):
        if not self.is_in_view(selector):
            self.of(selector, "scrollIntoView({block: 'center'})")
        box = self.of(selector, "getClientRects()[0].toJSON()")
        self.click_at(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    def type(self, selector, text):
        """Replaces what the box holds, a letter at a time."""
        self.click(selector)
        self.of(selector, "select()")
        for letter in text:
            self.press(letter)

    def choose(self, selector, value):
        self.of(selector, f"value = {json.dumps(value)}")
        self.of(selector, "dispatchEvent(new Event('input', {bubbles: true}))")

    def printed_text(self):
        text = subprocess.check_output(["pdftotext", "-layout", "-", "-"], input=base64.b64decode(self.pdf()))
        return " ".join(text.decode().split())


class Chromium(Browser):
    """Through its debugging pipe."""

    def __init__(self, home):
        flags = ("--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
                 "--disable-component-update --disable-sync --remote-debugging-pipe")
        flags += " --no-sandbox" if os.geteuid() == 0 else ""
        self.process = subprocess.Popen(f"exec chromium {flags} --user-data-dir=profile 3<&0 4>&1 >/dev/null 2>&1",
                                        shell=True, cwd=home.path, env=home.env, stdin=subprocess.PIPE,
                                        stdout=subprocess.PIPE)
        self.home, self.unread, self.events, self.session = home, b"", [], {}
        target = self.ask("Target.createTarget", url="about:blank")
        self.session = self.ask("Target.attachToTarget", **target, flatten=True)
        for domain in ("Page", "Runtime", "Network", "Log"):
            self.ask(f"{domain}.enable")

    def receive(self):
        while b"\0" not in self.unread:
            piece = self.process.stdout.read1()
            assert piece, "Chromium has gone"
            self.unread += piece
        message, self.unread = self.unread.split(b"\0", 1)
        self.events.append(json.loads(message))
        return self.events[-1]

    def ask(self, method, **params):
        request = {"id": 1, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        self.process.stdin.flush()
        while "id" not in (message := self.receive()):
            pass
        return message["result"]

    def seen(self, method):
        return [event["params"] for event in self.events if event.get("method") == method]

    def value(self, expression):
        answer = self.ask("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in answer, (expression, answer["result"])
        return answer["result"].get("value")

    def resize(self, width, height=800):
        self.ask("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False)

    def load(self, method, **params):
        loads = len(self.seen("Page.loadEventFired"))
        self.ask(method, **params)
        while len(self.seen("Page.loadEventFired")) == loads:
            self.receive()

    def navigate(self, address):
        self.load("Page.navigate", url=address)

    def reload(self):
        self.load("Page.reload")

    def click_at(self, x, y):
        for kind in ("mousePressed", "mouseReleased"):
            self.ask("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, x=x, y=y)

    def press(self, key):
        code, text = {"Enter": (13, "\r"), "Tab": (9, "")}.get(key, (0, key))
        self.ask("Input.dispatchKeyEvent", type="keyDown", key=key, windowsVirtualKeyCode=code, text=text)
        self.ask("Input.dispatchKeyEvent", type="keyUp", key=key, windowsVirtualKeyCode=code)

    def pdf(self):
        return self.ask("Page.printToPDF")["data"]

    def check(self):
        """That no script failed, and that nothing but the page was requested."""
        assert self.seen("Runtime.exceptionThrown") == self.seen("Log.entryAdded") == []
        requests = {event["request"]["url"].split("#")[0] for event in self.seen("Network.requestWillBeSent")}
        assert requests == {(self.home.path / "review.html").as_uri()}


class Firefox(Browser):
    """Through Marionette, on a port of its choice. It looks up no host."""

    def __init__(self, home):
        settings = {"marionette.port": 0, "network.dns.disabled": True, "network.proxy.type": 0,
                    "network.captive-portal-service.enabled": False, "network.connectivity-service.enabled": False}
        profile = home.write("profile/user.js", "".join(
            f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in settings.items())).parent
        self.home = home
        self.process = subprocess.Popen(["firefox-esr", "--headless", "--marionette", "--profile", profile],
                                        env=home.env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        port = profile / "MarionetteActivePort"
        while not (port.exists() and port.read_text()):
            with pytest.raises(subprocess.TimeoutExpired):
                self.process.wait(0.1)
        with socket.create_connection(("127.0.0.1", int(port.read_text()))) as connection:
            self.stream = connection.makefile("rwb")
        self.receive()
        self.ask("NewSession")

    def receive(self):
        size = b"".join(iter(lambda: self.stream.read(1).strip(b":"), b""))
        assert size, "Firefox has gone"
        return json.loads(self.stream.read(int(size)))

    def ask(self, command, **params):
        request = json.dumps([0, 1, f"WebDriver:{command}", params]).encode()
        self.stream.write(b"%d:%s" % (len(request), request))
        self.stream.flush()
        _, _, error, result = self.receive()
        assert error is None, (params, error)
        return result.get("value")

    def value(self, expression):
        """The page's policy forbids `eval`, so all but the last statement run before it."""
        first, _, last = expression.strip("{}; ").rpartition(";\n")
        return self.ask("ExecuteScript", script=f"{first}; return {last.strip()}")

    def resize(self, width, height=800):
        self.ask("SetWindowRect", width=width, height=height)

    def navigate(self, address):
        self.ask("Navigate", url=address)

    def reload(self):
        self.ask("Refresh")

    def click_at(self, x, y):
        steps = [{"type": "pointerMove", "x": int(x), "y": int(y)}, {"type": "pointerDown", "button": 0},
                 {"type": "pointerUp", "button": 0}]
        self.ask("PerformActions", actions=[{"type": "pointer", "id": "mouse", "actions": steps}])

    def press(self, key):
        value = {"Enter": "\ue007", "Tab": "\ue004"}.get(key, key)
        steps = [{"type": kind, "value": value} for kind in ("keyDown", "keyUp")]
        self.ask("PerformActions", actions=[{"type": "key", "id": "keyboard", "actions": steps}])

    def pdf(self):
        return self.ask("Print")

    def check(self):
        self.stream.close()
