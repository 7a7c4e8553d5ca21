"""install, uninstall and doctor."""

import json
import shutil

import pytest

from support import BINARY, Agent

SETTINGS = ".claude/settings.json"
THEIRS = {"zebra": 1, "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say done"}]}]},
          "permissions": {"deny": ["Read(.env)"]}}


def settings_of(home, name=SETTINGS):
    return json.loads((home.path / name).read_text())


def with_client(home, version):
    home.write("bin/claude", f"#!/bin/sh\necho '{version} (Claude Code)'\n").chmod(0o755)
    home.env["PATH"] = f"{home.path}/bin:{home.env['PATH']}"


def test_install_keeps_everything_else_and_uninstall_restores_each_byte(home):
    original = json.dumps(THEIRS, indent="\t").replace("\n", "\r\n")
    target = home.write("dotfiles/claude.json", original)
    link = home.path / SETTINGS
    link.parent.mkdir()
    link.symlink_to(target)
    said = home.out("install")
    assert "cmdwake import" in said and "30 days" in said and "/hooks" in said
    merged = settings_of(home)
    assert link.is_symlink() and list(merged) == list(THEIRS)
    assert merged["hooks"]["Stop"][0] == THEIRS["hooks"]["Stop"][0]
    assert (home.path / f"{SETTINGS}.cmdwake-backup").read_bytes().decode() == original
    assert not (home.path / ".codex/config.toml").exists()  # where trust would be granted

    before = target.stat().st_mtime_ns
    assert "nothing changed" in home.out("install", "claude")
    assert target.stat().st_mtime_ns == before
    home.run("uninstall")
    assert link.is_symlink() and target.read_bytes().decode() == original
    assert not (home.path / ".codex/hooks.json").exists()


def test_uninstall_keeps_later_edits(home):
    home.write(SETTINGS, json.dumps(THEIRS))
    home.run("install", "claude")
    home.write(SETTINGS, json.dumps({**settings_of(home), "model": "opus"}))
    home.run("uninstall", "claude")
    assert settings_of(home) == {**THEIRS, "model": "opus"}


@pytest.mark.parametrize("text", ['{"a": 1,}', "// note\n{}", "[]", '{"hooks": []}', '{"hooks": {"Stop": 1}}',
                                  '{"a": 1e999}'])
def test_a_file_that_does_not_parse_is_refused(home, text):
    path = home.write(SETTINGS, text)
    assert "it was not changed" in home.run("install", status=2).stderr
    assert path.read_text() == text and "hooks" in settings_of(home, ".codex/hooks.json")


@pytest.mark.parametrize("version, failure, newer", [
    ("2.0.55", False, False), ("2.0.56", True, False), ("2.1.100", True, False), ("2.1.101", True, True),
    ("unknown", True, False)])
def test_a_client_gets_no_event_that_it_does_not_know(home, version, failure, newer):
    with_client(home, version)
    home.run("install", "claude")
    hooks = settings_of(home)["hooks"]
    assert ("PostToolUseFailure" in hooks, "PermissionDenied" in hooks) == (failure, newer)


def test_the_command_is_one_quoted_string_that_works(home):
    program = home.path / "it's here/cmdwake"
    program.parent.mkdir()
    shutil.copy(BINARY, program)
    home.shell("it*/cmdwake install claude")
    handler = settings_of(home)["hooks"]["PostToolUse"][0]["hooks"][0]
    payload = home.write("payload", json.dumps(Agent(home).finished("ls")))
    home.shell(f"cd / && {handler['command']} < {payload}")
    assert "args" not in handler and home.commands() == ["ls"]


def options_in(home):
    group, = settings_of(home)["hooks"]["PreToolUse"]
    return group["hooks"][0]["command"].removeprefix(f"{BINARY} hook --agent claude ")


def test_the_guard_and_notices_are_on_unless_an_earlier_choice_says_otherwise(home):
    for given, installed in [([], "--guard --notify"), (["--no-guard"], "--no-guard --notify"),
                             (["--no-notify"], "--no-guard --no-notify"), ([], "--no-guard --no-notify"),
                             (["--guard", "--mirror"], "--mirror syslog --guard --no-notify"),
                             (["--notify"], "--mirror syslog --guard --notify")]:
        home.run("install", *given, "claude")
        assert options_in(home) == installed
    assert "with the guard, notices and a mirror to syslog; nothing changed" in home.out("install", "claude")
    assert "opposite" in home.run("install", "--guard", "--no-guard", status=2).stderr


def test_a_released_hook_line_stays_quiet_until_install_is_run_again(home):
    hook = {"hooks": [{"type": "command", "command": f"{BINARY} hook --agent claude"}]}
    home.write(SETTINGS, json.dumps({"hooks": {"PreToolUse": [hook]}}))
    agent = Agent(home, options=["--agent", "claude"])
    agent.claim("pip install reqeusts")
    agent.stop()
    home.run("install", "claude")
    assert options_in(home) == "--guard --notify"


def test_a_mirror_file_that_is_named_like_an_agent_chooses_none(home):
    home.run("install", "claude", "--mirror", "codex")
    assert "codex" in json.dumps(settings_of(home)) and not (home.path / ".codex").exists()


def test_project_dry_run_and_print(home, repo):
    assert "PreToolUse" in home.out("install", "--dry-run")
    assert "PreToolUse" in json.loads(home.out("install", "codex", "--print"))["hooks"]
    home.run("install", "claude", "--project", cwd=repo.path)
    assert "hooks" in settings_of(home, f"site/{SETTINGS}")
    assert not (home.path / ".claude").exists() and not (home.path / ".codex").exists()


@pytest.fixture
def installed(home):
    with_client(home, "2.1.358")
    home.run("install", "claude")
    return home


def test_doctor_with_nothing_installed(home):
    assert "cmdwake install" in home.out("doctor", status=1)


def test_exposure_is_reported_but_is_no_failure(installed):
    report = installed.out("doctor")
    assert all(text in report for text in ["sandbox: off", "can read ~/.ssh", "such as pip install"])
    installed.write(SETTINGS, json.dumps({
        **settings_of(installed), "sandbox": {"enabled": True, "filesystem": {"denyRead": ["~/.ssh"]}},
        "permissions": {"defaultMode": "bypassPermissions", "ask": ["Bash(pip install:*)"]}}))
    installed.write(".codex/config.toml", 'approval_policy = "never"\n[sandbox_workspace_write]\nnetwork_access = true')
    report = installed.out("doctor")
    assert all(text in report for text in ["sandbox: on", "the Read tool", "such as pip3 install", "bypassPermissions",
                                           "approval policy: never", "network_access: on"])


def test_doctor_finds_hooks_switched_off_in_a_project(installed, repo):
    installed.write("site/.claude/settings.local.json", '{"disableAllHooks": true}')
    installed.run("doctor")
    assert "disableAllHooks in ~/site/.claude/settings.local.json" in installed.out("doctor", cwd=repo.path, status=1)


def test_doctor_finds_a_missing_program(installed):
    installed.write(SETTINGS, (installed.path / SETTINGS).read_text().replace(str(BINARY), "/gone/cmdwake"))
    assert "/gone/cmdwake, is missing" in installed.out("doctor", status=1)


def test_doctor_finds_codex_hooks_that_are_not_trusted(home):
    home.write(".codex/config.toml", "")
    home.run("install", "codex")
    assert "are not trusted" in home.out("doctor", status=1)


def test_doctor_reports_the_stores_health(installed):
    installed.write(".claude/projects/-site/new.jsonl", "{}")
    installed.hook("{", status=1)
    installed.store.chmod(0o644)
    report = installed.out("doctor")
    assert all(text in report for text in ["1 transcript newer", "1 gap", "chmod go-rwx"])
    installed.store.write_text("rubbish")
    assert "damaged" in installed.out("doctor", status=1)
