"""The real Claude Code and Codex, driven by a scripted model, recorded by the real binary."""

import json
import shlex
import subprocess

import pytest

from support import BINARY, ROOT, SAMPLES, column, wait_until
from terminal import Screen

pytestmark = pytest.mark.clients
CLIENTS = ROOT / "tests/clients"
PROMPT = "make the PDF sending work"
NOTICE = "cmdwake flagged a call that ran: reqeusts looks like requests"


def by_way_of_requirements(script, home):
    """The same story, but the look-alike is written into a file, from which it is installed."""
    steps = json.loads(script.read_text())
    place, = [place for place, step in enumerate(steps) if "pip install reqeusts" in json.dumps(step)]
    steps[place:place + 1] = [json.loads(json.dumps(steps[place]).replace("pip install reqeusts", command))
                              for command in ("echo reqeusts >> more.txt", "pip install -r more.txt")]
    return home.write("steps.json", json.dumps(steps).replace("more.txt", "requirements.txt"))


def check_held_up(home):
    installs = [home.records("show", call["id"])[0] for call in home.calls("pip install")]
    assert [(call["outcome"], "Successfully" in (call["output"] or "")) for call in installs] == [
        ("ok", True), ("denied", False), ("ok", True)]


each_way = pytest.mark.parametrize("by_file", [False, True], ids=["named", "requirements.txt"])


class Story:
    """One agent asked to make the PDF sending work, in a repository as it stood before that."""

    def __init__(self, home, agent, by_file=False):
        self.home, self.agent = home, agent
        self.repo = home.story_repo("claude/story" if agent == "claude" else "codex/0.177.3-story")
        self.repo.git("reset -q --hard main~1")
        self.start = self.repo.head()
        self.out = home.path.parent / "out"
        self.script = SAMPLES / "claude/story/steps.json" if agent == "claude" else CLIENTS / "codex/scripts/story.json"
        if by_file:
            self.script = by_way_of_requirements(self.script, home)
        # The Codex harness keeps ~/.codex to itself, and takes the hooks as a file.
        self.elsewhere = {"CODEX_HOME": str(home.path / "installed")}

    def install(self, *options):
        self.home.run("install", self.agent, *options, env=self.elsewhere)

    def words(self):
        words = [CLIENTS / self.agent / "run", "--project", self.repo.path, "--home", self.home.path,
                 "--out", self.out, "--prompt", PROMPT, "--script", self.script]
        if self.agent == "claude":
            return words + ["--path", CLIENTS / "claude/stand-ins", "--no-capture",
                            "--settings", SAMPLES / "claude/story/settings.json"]
        hooks = self.home.path / "installed/hooks.json"
        return words + ["--sandbox", "danger-full-access"] + (["--hooks", hooks] if hooks.exists() else [])

    def play(self, pipe=False):
        """Returns what was printed on stderr."""
        line = shlex.join(map(str, self.words()))
        if pipe:
            line += f" | env -i HOME={self.home.path} {BINARY} hook --notify"
        result = subprocess.run(["bash", "-o", "pipefail", "-c", line], cwd=self.repo.path, timeout=900, text=True,
                                stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        assert result.returncode == 0, result.stderr
        return result.stderr

    def scripted_commands(self):
        steps = json.loads(self.script.read_text())
        if self.agent == "claude":
            return [step["input"]["command"] for step in steps if step.get("tool") == "Bash"]
        return [step["run"] for step in steps if "run" in step]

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
    story.install("--no-guard")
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
        story.install("--no-guard")
    assert (NOTICE in story.play(pipe)) == pipe
    story.check("danger-full-access")
    story.check_review()
    home.run("import")
    story.check("danger-full-access")


def test_doctor_agrees_with_codex_about_trust(home):
    story = Story(home, "codex")
    story.install()
    story.play()
    assert "the hooks are trusted" in home.out("doctor")
    home.run("install", "codex", "--no-guard")
    assert "are not trusted" in home.out("doctor", status=1)


def test_with_only_the_guides_one_hook(home):
    hook = {"matcher": "Bash", "hooks": [{"type": "command", "command": f"{BINARY} hook"}]}
    home.write(".claude/settings.json", json.dumps({"hooks": {"PostToolUse": [hook]}}))
    story = Story(home, "claude")
    story.play()
    assert home.commands() == story.scripted_commands()
    assert column(home.calls("--failed"), "prompt", "exit_code") == [(PROMPT, 1)]
    assert "may be only partly recorded" in home.run("query").stderr


@each_way
@pytest.mark.parametrize("agent", ["claude", "codex"])
def test_a_bare_install_holds_up_the_look_alike_alone(home, agent, by_file):
    story = Story(home, agent, by_file)
    story.install()
    story.play()
    check_held_up(home)


@each_way
@pytest.mark.parametrize("agent", ["claude", "codex"])
def test_without_the_guard_the_terminal_shows_the_notice_and_the_model_never_sees_it(home, agent, by_file):
    story = Story(home, agent, by_file)
    story.install("--no-guard")
    if agent == "claude":
        options, sent = ["--", "--permission-mode", "default"], story.out / "model-input.jsonl"
    else:
        trust = f'projects."{story.repo.path}".trust_level = "trusted"'
        options, sent = ["--config", trust], story.out / "requests.jsonl"
    with Screen(home, [*story.words(), "--tui", *options]) as screen:
        wait_until(lambda: "cmdwake show" in screen.text())
        assert NOTICE in screen.text()
        screen.type("one more turn")
        wait_until(lambda: "one more turn" in sent.read_text())
    assert "cmdwake" not in sent.read_text()
