"""review --html, in headless Chromium, driven through its debugging pipe."""

import json
import os
import subprocess

import pytest

from support import SAMPLES, lines, transcript_call

pytestmark = pytest.mark.clients


class Browser:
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

    def open_review(self):
        self.home.run("review", "--html", "review.html")
        self.ask("Page.navigate", url=(self.home.path / "review.html").as_uri())
        while not self.value("document.readyState === 'complete' && location.protocol === 'file:'"):
            pass

    def value(self, expression):
        return self.ask("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)[
            "result"].get("value")

    def text(self, selector):
        return self.value(f"document.querySelector('{selector}').innerText")

    def count(self, selector):
        return self.value(f"document.querySelectorAll('{selector}').length")

    def click(self, selector):
        self.value(f"document.querySelector('{selector}').dispatchEvent(new MouseEvent('click', {{bubbles: true}}));"
                   "new Promise(done => setTimeout(done, 100))")

    def enter(self, control, text):
        self.value(f"$('{control}').value = '{text}';"
                   f"$('{control}').dispatchEvent(new Event('input', {{bubbles: true}}))")


@pytest.fixture
def browser(home):
    browser = Browser(home)
    with browser.process:
        yield browser
        browser.process.terminate()
    assert browser.seen("Runtime.exceptionThrown") == browser.seen("Log.entryAdded") == []
    assert len(browser.seen("Network.requestWillBeSent")) == 1  # the page itself


def test_the_story(home, browser):
    repo = home.story_repo("claude/story")
    home.run("import", SAMPLES / "claude/story", "--repo", repo.path)
    browser.open_review()
    assert all(text in browser.text("#first") for text in ["looks like requests", "make the PDF", repo.head()[:7]])
    assert (browser.count("svg circle.high"), browser.count("svg rect.commit")) == (1, 2)
    browser.click("svg circle")
    assert "Successfully installed reqeusts" in browser.text(".call[open]")
    browser.enter("outcome", "failed")
    assert browser.count(".call") == 1 and "exit 1" in browser.text(".call")

    colours = set()
    for scheme in ("light", "dark"):
        browser.ask("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])
        colours.add(browser.value("getComputedStyle(document.body).backgroundColor"))
    assert len(colours) == 2


def test_recorded_text_stays_text(home, agent, browser):
    hostile = "</script><!--<script>document.title='ran'</script><img src=x.png> @DATA@ @NONCE@ \u202e"
    agent.prompt(hostile)
    agent.claim(f"cat .env # {hostile}", hostile)
    browser.open_review()
    browser.click(".call summary")
    assert browser.text(".call").count(hostile.replace("\u202e", "\\u{202e}")) >= 3
    assert (browser.value("document.title"), browser.count("img")) == ("cmdwake review", 0)


def test_10000_calls(home, browser):
    home.run("import", "-", stdin=lines(*(record for n in range(10000)
                                          for record in transcript_call(n, f"echo {n}", f"output {n}."))))
    browser.open_review()
    assert browser.text("#count").startswith("10000 of 10000") and browser.count("*") < 5000
    browser.enter("search", "OUTPUT 9876.")
    assert browser.count(".call") == 1 and "echo 9876" in browser.text(".call")
