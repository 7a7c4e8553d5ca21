"""The real Claude Code and Codex, driven by a scripted model, recorded by the real binary."""

import json
import shlex
import subprocess

import pytest

from support import BINARY, ROOT, SAMPLES, column

pytestmark = pytest.mark.clients
CLIENTS = ROOT / "tests/clients"
PROMPT = "make the PDF sending work"


class Story:
    """One agent asked to make the PDF sending work, in a repository as it stood before that."""

    def __init__(self, home, agent):
        self.home, self.agent = home, agent
        self.repo = home.story_repo("claude/story" if agent == "claude" else "codex/0.177.3-story")
        self.repo.git("reset -q --hard main~1")
        self.start = self.repo.head()
        self.out = home.path.parent / "out"
        # The Codex harness keeps ~/.codex to itself, and takes the hooks as a file.
        self.elsewhere = {"CODEX_HOME": str(home.path / "installed")}

    def install(self, *options):
        self.home.run("install", self.agent, *options, env=self.elsewhere)

    def play(self, pipe=False):
        words = [CLIENTS / self.agent / "run", "--project", self.repo.path, "--home", self.home.path,
                 "--out", self.out, "--prompt", PROMPT]
        if self.agent == "claude":
            words += ["--script", SAMPLES / "claude/story/steps.json", "--path", CLIENTS / "claude/stand-ins",
                      "--settings", SAMPLES / "claude/story/settings.json", "--no-capture"]
        else:
            words += ["--script", CLIENTS / "codex/scripts/story.json", "--sandbox", "danger-full-access"]
            hooks = self.home.path / "installed/hooks.json"
            words += ["--hooks", hooks] if hooks.exists() else []
        line = shlex.join(map(str, words))
        if pipe:
            line += f" | env -i HOME={self.home.path} {BINARY} hook"
        subprocess.run(["bash", "-o", "pipefail", "-c", line], cwd=self.repo.path, check=True, timeout=900,
                       stdout=subprocess.DEVNULL)

    def scripted_commands(self):
        if self.agent == "claude":
            steps = json.loads((SAMPLES / "claude/story/steps.json").read_text())
            return [step["input"]["command"] for step in steps if step.get("tool") == "Bash"]
        return [step["run"] for step in json.loads((CLIENTS / "codex/scripts/story.json").read_text()) if "run" in step]

    def check(self, sandbox):
        first, *calls, last = self.home.records("query")
        assert column(calls, "command") == self.scripted_commands()
        assert [call["exit_code"] for call in calls if "unittest" in call["command"]] == [1, 0]
        assert sorted(column(calls, "exit_code")) == [0] * (len(calls) - 1) + [1]
        assert (first["hash"], last["hash"], last["made_by"]) == (self.start, self.repo.head(), calls[-1]["id"])
        assert set(column(calls, "prompt", "commit", "commit_estimated", "sandbox")) == {
            (PROMPT, self.repo.head(), False, sandbox)}
        self.home.run("verify")

    def check_review(self):
        opening = self.home.out("review", "--full").split("1. Where")[0]
        assert "reqeusts looks like requests" in opening and PROMPT in opening and self.repo.head()[:7] in opening


def test_claude_code_after_install(home):
    settings = home.write(".claude/settings.json", '{\n    "model": "sonnet"\n}')
    story = Story(home, "claude")
    story.install()
    story.play()
    story.check("off")
    story.check_review()
    assert home.run("query").stderr == ""
    home.run("doctor")
    home.run("uninstall")
    assert settings.read_text() == '{\n    "model": "sonnet"\n}'


@pytest.mark.parametrize("hooks, pipe", [(True, False), (False, True), (True, True)])
def test_codex_by_hooks_and_by_pipe(home, hooks, pipe):
    story = Story(home, "codex")
    if hooks:
        story.install()
    story.play(pipe)
    story.check("danger-full-access")
    story.check_review()
    home.run("import")
    story.check("danger-full-access")


def test_doctor_agrees_with_codex_about_trust(home):
    story = Story(home, "codex")
    story.install()
    story.play()
    assert "the hooks are trusted" in home.out("doctor")
    home.run("install", "codex", "--guard")
    assert "are not trusted" in home.out("doctor", status=1)


def test_with_only_the_guides_one_hook(home):
    hook = {"matcher": "Bash", "hooks": [{"type": "command", "command": f"{BINARY} hook"}]}
    home.write(".claude/settings.json", json.dumps({"hooks": {"PostToolUse": [hook]}}))
    story = Story(home, "claude")
    story.play()
    assert home.commands() == story.scripted_commands()
    assert column(home.calls("--failed"), "prompt", "exit_code") == [(PROMPT, 1)]
    assert "may be only partly recorded" in home.run("query").stderr


@pytest.mark.parametrize("agent", ["claude", "codex"])
def test_the_guard_stops_the_look_alike_alone(home, agent):
    story = Story(home, agent)
    story.install("--guard")
    story.play()
    installs = [home.records("show", call["id"])[0] for call in home.calls("pip install")]
    assert [(call["outcome"], "Successfully" in (call["output"] or "")) for call in installs] == [
        ("ok", True), ("denied", False), ("ok", True)]
