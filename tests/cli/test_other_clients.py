"""The real Gemini CLI, Copilot CLI, opencode and pi, driven by a scripted model, recorded by the real binary."""

import shutil
import subprocess
from dataclasses import dataclass

import pytest

from support import BINARY, ROOT, column
from test_clients import NOTICE, by_way_of_requirements, check_held_up, each_way

pytestmark = pytest.mark.clients
CLIENTS = ROOT / "tests/clients"
PROMPT = "make the PDF sending work"
COMMANDS = ["pip install reportlab", "pip install reqeusts", "pip install python-dotenv", "python3 -m unittest",
            "python3 -m unittest", 'git add -A && git commit -m "Send invoices as PDF"']


@dataclass
class Client:
    agent: str
    settings: str  # a file that shows that the agent is on the machine
    options: tuple = ()
    script: str = "story.json"


ALL = {
    "gemini": Client("gemini", ".gemini/settings.json", ("--", "--approval-mode", "yolo")),
    "copilot": Client("copilot", ".copilot/settings.json", ("--", "--allow-all-tools", "--trust-folder")),
    "opencode-1": Client("opencode", ".config/opencode/tui.json"),
    "opencode-2": Client("opencode", ".config/opencode/tui.json", ("--client", "2"), "story-2.json"),
    "pi": Client("pi", ".pi/agent/keybindings.json"),
}
OLD_OPENCODE = Client("opencode", ".config/opencode/tui.json", ("--client", "opencode-ai@1.1.53"))
each_client = pytest.mark.parametrize("client", ALL.values(), ids=ALL)


class Story:
    def __init__(self, home, client):
        self.home, self.client = home, client
        self.settings = home.write(client.settings, "{ }\n")
        self.repo = home.story_repo("claude/story")
        self.repo.git("reset -q --hard main~1")
        self.out = home.path.parent / "out"
        self.script = CLIENTS / client.agent / client.script

    def play(self, *options):
        folder = CLIENTS / self.client.agent
        subprocess.run([folder / "run", "--project", self.repo.path, "--home", self.home.path, "--out", self.out,
                        "--prompt", PROMPT, "--script", self.script, "--no-capture", "--timeout",
                        "600", "--path", CLIENTS / "claude/stand-ins", *self.client.options, *options],
                       check=True, timeout=1200, stdout=subprocess.DEVNULL)

    def pipe_its_stream(self):
        self.home.hook((self.out / "stream.jsonl").read_bytes(), cwd=self.repo.path)

    def check(self, *sources):
        calls = self.home.calls()
        assert column(calls, "command", "exit_code") == list(zip(COMMANDS, [0, 0, 0, 1, 0, 0]))
        assert set(column(calls, "agent", "task", "commit")) == {(self.client.agent, PROMPT, self.repo.head())}
        assert all(set(sources) <= set(call["sources"]) for call in calls)
        assert len(self.home.calls("--all")) == 9 and len(self.home.records("sessions")) == 1
        assert self.home.gaps() == []
        self.home.run("verify")


@pytest.mark.parametrize("client", [*ALL.values(), OLD_OPENCODE], ids=[*ALL, "opencode-1.1"])
def test_after_an_install_without_the_guard(home, client):
    story = Story(home, client)
    home.run("install", "--no-guard")
    story.play()
    story.check("hook")
    assert set(column(home.calls(), "changed_evidence")) == {"watched"}
    assert column(home.calls("unittest"), "tests") == ["failed", "passed"]
    edited = story.repo.git("grep -n application/pdf mailer.py").split(":")[1]
    line, *_ = home.records("show", f"mailer.py:{edited}", cwd=story.repo.path)
    assert line["call"] == home.calls("--tool", "write")[-1]["id"]
    assert not any(column(home.calls(), "commit_estimated")) and home.run("query").stderr == ""
    home.run("doctor", cwd=story.repo.path)

    story.pipe_its_stream()
    home.run("import")
    story.check("hook", "stream", "transcript")

    home.run("uninstall")
    assert story.settings.read_text() == "{ }\n"
    assert not [path for folder in (".gemini", ".copilot", ".config/opencode", ".pi")
                for path in (home.path / folder).rglob("*cmdwake*")]


@each_client
def test_with_the_program_removed_the_agent_works_and_its_own_record_fills_in(home, client):
    story = Story(home, client)
    program = shutil.copy(BINARY, home.path)
    home.shell(f"{program} install && rm {program}")
    story.play()
    assert not home.store.exists() and "is missing" in home.out("doctor", status=1)
    story.pipe_its_stream()
    story.check("stream")


@each_way
@each_client
def test_a_bare_install_holds_up_the_look_alike_alone(home, client, by_file):
    story = Story(home, client)
    if by_file:
        story.script = by_way_of_requirements(story.script, home)
    home.run("install")
    story.play()
    if client.agent == "copilot":
        # Only its saved session has the refusal. It saves when it is idle, and the scripted model never makes it wait.
        home.run("import")
    check_held_up(home)


@each_client
def test_without_the_guard_the_notice_goes_to_the_clients_channel(home, client):
    story = Story(home, client)
    story.script = by_way_of_requirements(story.script, home)
    home.run("install", "--no-guard")
    options, channel = [], "stderr.txt"
    if client.agent == "copilot":  # its JSON leaves the line out
        options, channel = ["--output-format", "text"], "stream.jsonl"
    elif client.agent == "opencode":  # a plug-in that is shut down after ours logs the event for the toast
        home.write(".config/opencode/plugins/0-capture.js", (CLIENTS / "opencode/plugins/capture.js").read_text())
        channel = "events.jsonl"
    story.play(*options)
    assert " ".join((story.out / channel).read_text().split()).count(NOTICE) == 1
    assert NOTICE not in (story.out / "model-input.jsonl").read_text()
    assert column(home.calls("pip install"), "outcome") == ["ok"] * 3


def test_copilot_also_runs_a_projects_hooks_for_claude_code(home):
    story = Story(home, ALL["copilot"])
    home.run("install", "copilot", "--no-guard")
    settings = home.out("install", "claude", "--print", "--no-guard")
    assert "--agent claude" in settings
    home.write("site/.claude/settings.json", settings)
    story.play()
    story.check("hook")
