"""`doctor` says what the real clients do."""

import hashlib
import json
import os
import re
import shlex
import shutil
import subprocess
import tempfile
import time
from datetime import datetime, timezone
from pathlib import Path

import pytest

from doctor_cases import CASES, MANAGED, USER
from logs import copilot_event, rollout_header
from support import BINARY, ROOT, SAMPLES, Agent, Home, lines, transcript_call, validator
from test_agent_samples import database_from
from test_agents import FILES

CHECK = validator("doctor")
IN_2020, IN_2030 = 1_580_000_000, 1_900_000_000  # before and after the samples were made
each_case = pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case.agent}: {case.name}")


def pretend_claude_is(home, version):
    home.write(".local/bin/claude", f"#!/bin/sh\necho '{version} (Claude Code)'\n").chmod(0o755)
    home.env["PATH"] = f"{home.path}/.local/bin:/usr/bin:/bin"


def checks_in(output, **wanted):
    checks = json.loads(output)
    for check in checks:
        CHECK.validate(check)
    return [check for check in checks if wanted.items() <= check.items()]


def said(checks):
    return "\n".join(f"{check['message']} -> {check['remedy']}" for check in checks)


def codex_trust_in(path):
    """What Codex saves when the user trusts each hook in a file."""
    for event, groups in json.loads(path.read_text())["hooks"].items():
        name = re.sub("(?<=.)(?=[A-Z])", "_", event).lower()
        hook = {"event_name": name, "hooks": [{"async": False, **groups[0]["hooks"][0]}]}
        digest = hashlib.sha256(json.dumps(hook, sort_keys=True, separators=(",", ":")).encode()).hexdigest()
        yield f'hooks.state."{path}:{name}:0:0".trusted_hash = "sha256:{digest}"'


class Machine:
    """A home that is set up as a case says. Its folder `etc` is laid over /etc for the commands that it runs."""

    def __init__(self, home, case):
        self.home, self.case = home, case
        self.config = [line.replace("@", str(home.path)) for line in case.config]
        self.has_system_files = case.install == "managed" or any(name.startswith("/") for name in case.files)
        pretend_claude_is(home, "2.1.358")
        (home.path / ".local/bin/cmdwake").symlink_to(BINARY)
        home.write(".ssh/id_test", "not a key")
        repo = home.repo()
        (repo.path / "sub").mkdir()
        repo.git("worktree add -q ../linked")
        self.install()
        for name, content in case.files.items():
            self.add(name, content)

    def install(self):
        agent, how = self.case.agent, self.case.install
        if how == "user":
            self.home.run("install", agent)
        elif how == "managed":
            self.add(MANAGED if agent == "claude" else "/etc/codex/hooks.json",
                     self.home.out("install", agent, "--print"))
        else:
            self.home.run("install", agent, "--project", cwd=self.home.path / how)

    def add(self, name, content):
        path = self.home.path / name.lstrip("/")
        if isinstance(content, dict):
            content = json.dumps({**(json.loads(path.read_text()) if path.exists() else {}), **content})
        self.home.write(path, content)

    def run(self, *words, env=None):
        line = shlex.join(map(str, words))
        if self.has_system_files:
            if subprocess.run(["sh", "-c", "unshare --map-root-user --mount true"]).returncode != 0:
                pytest.skip("this system gives no mount namespace")
            mount = f"mount -t overlay overlay -o lowerdir={self.home.path}/etc:/etc /etc"
            line = shlex.join(["unshare", "--map-root-user", "--mount", "sh", "-c", f"{mount} && exec {line}"])
        return subprocess.run(line, shell=True, cwd=self.home.path / self.case.start, env=env, text=True,
                              stdout=subprocess.PIPE, timeout=600)

    def doctor(self):
        if self.case.agent == "codex":
            trust = [line for path in self.home.path.glob("**/.codex/hooks.json") for line in codex_trust_in(path)]
            self.home.write(".codex/config.toml", "\n".join(self.config + trust))
        return self.run(BINARY, "doctor", "--format", "json", env=self.home.env)

    def play(self, command):
        """Has the real client run one command."""
        home, agent = self.home, self.case.agent
        words = [ROOT / "tests/clients" / agent / "run", "--project", ".", "--home", home.path,
                 "--out", home.path / "out"]
        if agent == "claude":
            steps = [{"tool": "Bash", "input": {"command": command}}]
            words += ["--settings", home.write("allow.json", '{"permissions": {"allow": ["Bash"]}}'), "--no-capture",
                      "--path", home.path / ".local/bin"]
            if self.has_system_files:
                words += ["--managed", home.path / "etc/claude-code"]
                self.has_system_files = False  # this harness shows them itself
        else:
            steps = [{"run": command}]
            home.write(".codex-harness", "")
            words += [word for line in self.config for word in ("--config", line)]
            if self.case.install == "user":
                words += ["--hooks", home.path / ".codex/hooks.json"]
        assert self.run(*words, "--script", home.write("steps.json", json.dumps(steps))).returncode == 0


@each_case
def test_doctors_verdict(home, case):
    result = Machine(home, case).doctor()
    checks = checks_in(result.stdout, agent=case.agent)
    report = said(checks)
    assert case.says in report
    assert any(check["status"] == "broken" for check in checks) != case.recorded, report
    assert (result.returncode == 0) == case.recorded
    sound = [check["message"] for check in checks if check["status"] == "ok"]
    assert case.confined in (None, any(re.match("sandbox( mode)?:", message) for message in sound)), report
    assert case.hides_keys in (None, "commands can read ~/.ssh" not in report), report


@pytest.mark.clients
@each_case
def test_what_the_real_client_does(case):
    with tempfile.TemporaryDirectory(dir="/var/tmp") as folder:  # a sandbox may leave /tmp open
        home = Home(Path(folder))
        home.write("probe", "touch ~/written; cat ~/.ssh/id_test > copied; true")
        Machine(home, case).play("sh ~/probe")
        assert (home.commands() == ["sh ~/probe"]) == case.recorded
        assert case.confined in (None, not (home.path / "written").exists())
        if case.hides_keys is not None:
            assert ((home.path / case.start / "copied").read_text() == "") == case.hides_keys


@pytest.mark.clients
def test_a_real_session_without_hooks_is_noticed(home):
    machine = Machine(home, CASES[0])
    machine.add("site/sub/.claude/settings.json", {"disableAllHooks": True})
    home.shell("touch -d '1 minute ago' .claude/settings.json")  # or the session may fall in the same second
    machine.run(ROOT / "tests/clients/claude/run", "--project", "sub", "--home", home.path, "--out", home.path / "out",
                "--settings", home.write("none.json", "{}"), "--script", home.write("steps.json", "[]"))
    assert "in ~/site/sub, and none has run since" in said(checks_in(machine.doctor().stdout, status="broken"))
    machine.play("true")
    assert machine.doctor().returncode == 0


def minutes_ago(minutes):
    return time.time() - 60 * minutes


def save_session(home, began, cwd, session="unseen"):
    stamp = datetime.fromtimestamp(began, timezone.utc).isoformat()
    home.write(f".claude/projects/-site/{session}.jsonl",
               lines(*transcript_call(1, "ls", session=session, time=stamp, cwd=str(cwd))))


def install_an_hour_ago(home, path, *options, **where):
    home.run("install", "claude", *options, **where)
    os.utime(home.path / path, (minutes_ago(60), minutes_ago(60)))


def test_a_session_that_no_hook_reported_means_broken(home):
    install_an_hour_ago(home, USER)
    save_session(home, minutes_ago(90), home.path, "from-before-the-hooks")
    home.run("doctor")

    save_session(home, minutes_ago(30), home.path)
    assert "no hook reported the session unseen" in home.out("doctor", status=1)
    home.run("import")  # which recovers the session, but mends no hook
    home.run("doctor", status=1)
    Agent(home).claim("ls")
    home.run("doctor")


def test_a_projects_hooks_answer_only_for_that_project(home, repo):
    pretend_claude_is(home, "2.1.358")
    (home.path / ".local/bin/cmdwake").symlink_to(BINARY)
    install_an_hour_ago(home, f"site/{USER}", "--project", cwd=repo.path)
    save_session(home, minutes_ago(30), home.path / "site-2", "elsewhere")
    home.run("doctor", cwd=repo.path)
    save_session(home, minutes_ago(30), repo.path / "sub")
    assert "session unseen" in home.out("doctor", cwd=repo.path, status=1)


def test_a_projects_hooks_answer_for_all_of_it_in_a_subfolder_too(home, repo):
    home.env["PATH"] += f":{Path(BINARY).parent}"
    (repo.path / "sub").mkdir()
    home.run("install", "copilot", "--project", cwd=repo.path)
    os.utime(repo.path / ".github/hooks/cmdwake.json", (0, 0))
    home.write(".copilot/session-state/unseen/events.jsonl", lines(
        copilot_event("session.start", 0, sessionId="unseen", context={"cwd": str(repo.path)}),
        copilot_event("user.message", 1, content="tidy up")))
    assert "no hook reported the session" in home.out("doctor", cwd=repo.path / "sub", status=1)


def test_a_packed_rollout_is_a_saved_session(home):
    rollout = home.write(".codex/sessions/rollout-1.jsonl", lines(rollout_header()))
    home.shell(f"zstd -q --rm {rollout}")
    assert "1 rollout newer" in home.out("doctor", status=1)


def test_hooks_that_use_another_store_have_missed_nothing(home):
    install_an_hour_ago(home, USER, "--db", home.path / "other.db")
    save_session(home, minutes_ago(30), home.path)
    assert "another store, ~/other.db" in home.out("doctor")
    home.run("doctor", "--db", home.path / "other.db", status=1)


@pytest.mark.parametrize("version, hidden", [("2.1.340", False), ("2.1.341", True), ("unknown", False)])
def test_the_sandbox_hides_keys_only_in_newer_clients_and_only_from_commands(home, version, hidden):
    pretend_claude_is(home, version)
    home.write(USER, '{"sandbox": {"enabled": true}}')
    checks = checks_in(home.out("doctor", "--format", "json", status=1), topic="exposure")
    assert {check["status"] for check in checks if "~/.ssh" in check["message"]} == {"warning"}
    assert "the Read tool" in said(checks) and ("commands can read ~/.ssh" in said(checks)) != hidden


@pytest.mark.parametrize("agent, name, encoding, cause", [
    ("claude", USER, "utf-8-sig", None), ("claude", USER, "utf-16", "not UTF-8"),
    ("codex", ".codex/hooks.json", "utf-8-sig", "byte order mark")])
def test_settings_that_an_editor_saved_in_its_own_way(home, agent, name, encoding, cause):
    home.run("install", agent)
    home.write(name, (home.path / name).read_text().replace("\n", "\r\n").encode(encoding))
    report = said(checks_in(home.out("doctor", "--format", "json", status=1 if cause else 0), agent=agent))
    assert (cause or "hooks in ~/.claude") in report


def test_doctor_gives_gits_own_reason(home, repo):
    def git_check(**options):
        check, = checks_in(home.out("doctor", "--format", "json", cwd=repo.path, status=1, **options), topic="git")
        return check["status"], check["message"]

    assert git_check() == ("ok", "git can read ~/site")
    status, message = git_check(env={"PATH": "/nowhere"})
    assert status == "warning" and "not installed" in message
    home.write("old/git", "#!/bin/sh\necho git version 2.29.3\n").chmod(0o755)
    assert "2.29.3 is too old" in git_check(env={"PATH": f"{home.path}/old"})[1]
    home.write("site/.git/config", "[core]\nbare = perhaps\n")
    status, message = git_check()
    assert status == "warning" and "perhaps" in message


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a folder away")
def test_doctor_finds_a_repository_of_another_user(home, repo):
    home.shell("chown -R 12345 site")
    assert "dubious ownership" in said(checks_in(home.out("doctor", "--format", "json", cwd=repo.path, status=1)))


def shared_files(repo):
    return {name: (repo.path / name).read_text() for name in repo.git("ls-files --others").splitlines()}


@pytest.mark.parametrize("agent", ["claude", "codex", *FILES])
@pytest.mark.parametrize("options", [(), ("--db", "../team.db", "--mirror", "../mirror.jsonl")])
def test_a_projects_file_holds_no_path_of_this_machine(home, repo, agent, options):
    link = home.path.parent / "link"  # as when /home leads to /var/home, or /tmp to /private/tmp
    link.symlink_to(home.path)
    told = home.out("install", agent, "--project", *options, cwd=repo.path,
                    env={"HOME": str(link), "CMDWAKE_DB": str(home.path / "mine.db")})
    assert "not on yours" in " ".join(told.split())
    text = "".join(shared_files(repo).values())
    assert "cmdwake" in text and ("~/team.db" in text) == ("~/mirror.jsonl" in text) == bool(options)
    assert str(home.path.parent) not in text and str(BINARY.parent) not in text and "mine.db" not in text

    home.write(".codex/config.toml", f'projects."{repo.path}".trust_level = "trusted"')
    assert "missing from PATH" in said(checks_in(home.out("doctor", "--format", "json", cwd=repo.path, status=1)))


def test_a_projects_hooks_work_in_a_colleagues_home(home, other, repo):
    home.run("install", "claude", "--project", "--db", "../team.db", "--mirror", "../mirror.jsonl", cwd=repo.path)
    command = json.loads(shared_files(repo)[USER])["hooks"]["PostToolUse"][0]["hooks"][0]["command"]
    other.write("payload", json.dumps(Agent(other).finished("ls")))
    other.shell(f"{command} < payload", env={"PATH": f"{BINARY.parent}:/usr/bin:/bin"})
    assert other.commands("--db", "team.db") == ["ls"] and (other.path / "mirror.jsonl").exists()


def test_a_shared_path_outside_the_home_folder_is_pointed_out(home, other, repo):
    told = home.out("install", "claude", "--project", "--db", other.store, cwd=repo.path)
    assert f"They name {other.store}, which has to work on every machine" in " ".join(told.split())


SAVED = {
    "gemini": ("gemini/story/site", ".gemini/tmp/site"),
    "copilot": ("copilot/story/session-state", ".copilot/session-state"),
    "pi": ("pi/story/sessions", ".pi/agent/sessions/--site--"),
    "opencode 1": ("opencode/v1-parallel/opencode.sql", ".local/share/opencode/opencode.db"),
    "opencode 2": ("opencode/v2-tools/opencode.sql", ".local/share/opencode/opencode.db"),
    "opencode 1.1": ("opencode/v1.1.53/storage", ".local/share/opencode/storage"),
}


def save_sample(home, name):
    sample, place = SAVED[name]
    if sample.endswith(".sql"):
        database_from(SAMPLES / sample, home.path / place)
    else:
        shutil.copytree(SAMPLES / sample, home.path / place)
    for path in [home.path / place, *(home.path / place).rglob("*")]:
        os.utime(path, (IN_2030, IN_2030))


def verdict_on(home, agent, *options):
    report = home.out("doctor", "--format", "json", *options, status=None)
    return said(checks_in(report, agent=agent, topic="recording"))


@pytest.mark.parametrize("name", SAVED)
def test_each_agents_saved_sessions_are_compared_with_the_store(home, name):
    agent = name.split()[0]
    save_sample(home, name)
    home.run("install", agent)
    os.utime(home.path / FILES[agent], (IN_2030 - 1, IN_2030 - 1))
    assert "no hook reported" not in verdict_on(home, agent) and "newer than the last" in verdict_on(home, agent)

    os.utime(home.path / FILES[agent], (IN_2020, IN_2020))
    assert "no hook reported" in verdict_on(home, agent)
    home.run("doctor", status=1)
    assert "no hook reported" not in verdict_on(home, agent, "--db", "not-the-hooks.db")


def test_a_database_that_was_only_opened_needs_no_import(home):
    save_sample(home, "opencode 1")
    home.run("import")
    assert "newer than the last" not in verdict_on(home, "opencode")


def test_a_damaged_database_is_no_all_clear(home):
    save_sample(home, "opencode 1")
    os.truncate(home.path / SAVED["opencode 1"][1], 5000)
    assert "were not compared with the store" in verdict_on(home, "opencode")


def test_an_agent_without_hooks_is_told_from_one_that_is_absent(home):
    (home.path / ".cursor").mkdir()
    assert "no hook is installed" in verdict_on(home, "cursor")
    assert "not found on this machine" in verdict_on(home, "pi")


@pytest.mark.parametrize("agent", ["gemini", "copilot", "cursor"])
def test_hooks_saved_as_utf_16_are_broken_while_another_agent_is_recorded(home, agent):
    home.run("install", "claude")
    home.run("install", agent)
    home.write(FILES[agent], (home.path / FILES[agent]).read_text().encode("utf-16"))
    home.run("doctor", status=1)
    assert "save it as UTF-8" in verdict_on(home, agent) and "no hook is installed" not in verdict_on(home, agent)


def test_a_folder_that_gemini_must_not_trust_is_not_recorded(home, repo):
    home.run("install", "gemini")
    rules = {str(home.path): "TRUST_FOLDER", str(repo.path): "DO_NOT_TRUST"}
    home.write(".gemini/trustedFolders.json", json.dumps(rules))
    home.run("doctor")
    assert "chose not to trust" in home.out("doctor", cwd=repo.path, status=1)


def test_the_administrator_is_told_to_pin_codexs_hooks(home):
    assert "/etc/codex/requirements.toml" in home.run("install", "codex", "--print").stderr
