"""`doctor --fix`."""

import json

import pytest
import tomllib

from support import ROOT, fake_secret, parse_lines, play
from terminal import on_terminal
from test_doctor import checks_in, pretend_claude_is, said

CLAUDE, CODEX, RULES = ".claude/settings.json", ".codex/config.toml", ".codex/rules/cmdwake.rules"
FULL = 'sandbox_mode = "danger-full-access"\n'


def pretend_sandbox(home, bwrap="exit 0"):
    pretend_claude_is(home, "2.1.358")
    for name, script in ("bwrap", bwrap), ("socat", "exit 0"):
        home.write(f".local/bin/{name}", f"#!/bin/sh\n{script}\n").chmod(0o755)


@pytest.fixture(autouse=True)
def machine(home):
    pretend_sandbox(home)


def warnings_in(home):
    return said(checks_in(home.out("doctor", "--format", "json", status=None), topic="exposure", status="warning"))


def files_in(home):
    return {path: path.read_bytes() for folder in (".claude", ".codex") for path in (home.path / folder).rglob("*")
            if path.is_file()}


def fixed(home, name, text):
    path = home.write(name, text)
    home.run("doctor", "--fix", "--yes")
    return (json.loads if name == CLAUDE else tomllib.loads)(path.read_text(encoding="utf-8-sig"))


def test_it_mends_the_warnings_keeps_all_else_and_then_has_nothing_to_do(home):
    claude = '{\n\t"model": "sonnet",\n\t"permissions": {"allow": ["Bash(make *)"], "deny": ["Read(~/.aws/**)"]}\n}\n'
    codex = f'# was {FULL}model = "m"\n{FULL[:-1]}  # for now\n[mcp_servers.a]\ncommand = "danger-full-access"\n'
    home.write(CLAUDE, claude)
    home.write(CODEX, codex)
    home.run("install")
    installed = json.loads((home.path / CLAUDE).read_text())
    assert "doctor --fix" in warnings_in(home)
    home.run("doctor", "--fix", "--yes")
    assert warnings_in(home) == ""

    now = json.loads((home.path / CLAUDE).read_text())
    assert (now["model"], now["hooks"], now["permissions"]["allow"]) == ("sonnet", installed["hooks"], ["Bash(make *)"])
    assert now["sandbox"] == {"enabled": True, "autoAllowBashIfSandboxed": False}
    assert now["permissions"]["deny"].count("Read(~/.aws/**)") == 1
    assert codex.replace('"danger-full-access"  #', '"workspace-write"  #') in (home.path / CODEX).read_text()
    assert json.loads((home.path / f"{CLAUDE}.cmdwake-before-fix").read_text()) == installed
    assert (home.path / f"{CODEX}.cmdwake-before-fix").read_text() == codex
    assert (home.path / f"{CLAUDE}.cmdwake-backup").read_text() == claude

    before = files_in(home)
    assert "Nothing changed" in home.out("doctor", "--fix", "--yes") and files_in(home) == before


def test_it_shows_the_difference_and_asks(home):
    token = "ghp_" + fake_secret()
    home.write(CLAUDE, json.dumps({"sandbox": {"enabled": False}, "env": {"GH_TOKEN": token}}, indent=2))
    before = files_in(home)
    assert "--yes" in home.run("doctor", "--fix", status=2).stderr
    shown = on_terminal(home, "cmdwake doctor --fix", typed="n\n", NO_COLOR="1")
    difference = shown.partition("Make these changes?")[0]
    assert '-     "enabled": false\n  +     "enabled": true,\n' in difference and "GH_TOKEN" in difference
    assert token not in shown and files_in(home) == before
    on_terminal(home, "cmdwake doctor --fix", typed="y\n")
    assert warnings_in(home) == ""


@pytest.mark.parametrize("config, extends", [
    ("", ":read-only"), ('sandbox_mode = "read-only"', ":read-only"), ("sandbox_mode='workspace-write'", ":workspace"),
    ('default_permissions = ":danger-full-access"', ":workspace"),
    ('default_permissions = "mine"\n[permissions.mine]\nextends = ":read-only"', "mine"),
    ('\ufeffmodel = "m"\r\nsandbox_mode = "read-only"\r\n', ":read-only")])
def test_codexs_profile_extends_what_was_in_force(home, config, extends):
    now = fixed(home, CODEX, config)
    assert now["permissions"][now["default_permissions"]]["extends"] == extends and warnings_in(home) == ""
    assert (b"\r\n" in (home.path / CODEX).read_bytes()[-9:]) == ("\r" in config)


def test_codexs_profile_keeps_the_older_settings(home):
    profile = fixed(home, CODEX, 'sandbox_mode = "workspace-write"\n[sandbox_workspace_write]\nnetwork_access = true\n'
                                 'exclude_slash_tmp = true\nwritable_roots = ["/data"]')["permissions"]["cmdwake"]
    assert profile["network"] == {"enabled": True}
    assert {"/data": "write", ":slash_tmp": "read", "~/.ssh": "deny"}.items() <= profile["filesystem"].items()


def test_a_mode_that_differs_by_folder_is_left_to_the_person(home):
    config = '[projects."/site"]\ntrust_level = "trusted"\n'
    assert fixed(home, CODEX, config) == tomllib.loads(config)
    assert "one mode for all folders" in warnings_in(home)


def test_nothing_is_loosened(home):
    home.write(".codex/rules/default.rules", "prefix_rule(\n  pattern = ['pip'],\n  decision = 'forbidden',\n)\n")
    strict = {"sandbox": {"enabled": True, "allowUnsandboxedCommands": False},
              "permissions": {"defaultMode": "plan", "deny": ["Bash(pip install:*)", "Read(~/**)"]}}
    now = fixed(home, CLAUDE, json.dumps(strict))
    assert "Bash(pip install *)" not in now["permissions"].pop("ask") and now == strict
    assert fixed(home, CODEX, 'approval_policy = "never"')["approval_policy"] == "never"
    rules = (home.path / RULES).read_text()
    assert '["pip", "install"]' not in rules and '["pip3", "install"]' in rules


def test_the_sandbox_ends_no_question(home, repo):
    dormant = '{"sandbox": {"autoAllowBashIfSandboxed": true}}'
    assert fixed(home, CLAUDE, dormant)["sandbox"] == {"autoAllowBashIfSandboxed": False, "enabled": True}
    home.write(f"site/{CLAUDE}", dormant)
    assert "commands in the sandbox run unasked" in home.out("doctor", "--fix", "--yes", cwd=repo.path)


def test_it_says_what_the_changes_cost(home):
    home.write(CODEX, "")
    told = home.out("doctor", "--fix", "--yes")
    assert "stays read-only" in told and "`git push`" in told and (home.path / ".config").is_dir()
    assert "cmdwake, on top of :read-only" in home.out("doctor", status=None)


def test_a_sandbox_that_cannot_start_is_not_switched_on(home):
    pretend_sandbox(home, "echo 'bwrap: No permissions to create new namespace' >&2; exit 1")
    assert fixed(home, CODEX, FULL) == tomllib.loads(FULL)
    now = fixed(home, CLAUDE, "{}")
    assert "sandbox" not in now and "Read(~/.ssh/**)" in now["permissions"]["deny"]
    assert "cannot start here: bwrap: No permissions" in warnings_in(home)


@pytest.mark.parametrize("name, text", [(CLAUDE, '{"model": '), (CLAUDE, '{"permissions": {"deny": "Bash"}}'),
                                        (CLAUDE, "{}".encode("utf-16")), (CODEX, "model = "),
                                        (CODEX, FULL + "permissions = { a = { extends = ':workspace' } }")])
def test_a_bad_file_is_left_alone_and_the_other_agent_is_mended(home, name, text):
    home.write(CLAUDE, "{}")
    home.write(CODEX, FULL)
    bad = home.write(name, text).read_bytes()
    assert name in home.run("doctor", "--fix", "--yes", status=2).stderr
    assert (home.path / name).read_bytes() == bad and len(list(home.path.glob(".c*/*before-fix"))) == 1


def test_a_rule_for_some_files_closes_no_folder(home):
    home.write(CLAUDE, '{"sandbox": {"enabled": true}, "permissions": {"deny": ["Read(~/.ssh/*.pem)"]}}')
    assert "the Read tool, which no sandbox holds, can read ~/.ssh" in warnings_in(home)


def test_agents_that_are_not_on_the_machine_take_one_line(home):
    home.run("install")
    absent = [line for line in home.out("doctor").splitlines() if "Codex" in line or "Cursor" in line]
    assert absent == ["Not found on this machine: Codex, Gemini CLI, Copilot CLI, opencode, pi, Cursor."]


@pytest.fixture
def real(sandboxed_home):
    home = sandboxed_home
    home.repo()
    home.write(".ssh/id_test", "a scratch key")
    home.write(".netrc", "a scratch key")
    home.write("probe", "cat ~/.ssh/id_test ~/.netrc; touch ~/outside inside; true")
    return home


def fix_for_good(home):
    home.run("doctor", "--fix", "--yes")
    before = files_in(home)
    home.run("doctor", "--fix", "--yes")
    assert warnings_in(home) == "" and files_in(home) == before


@pytest.mark.clients
@pytest.mark.parametrize("permissions", [{"allow": ["Bash", "Read"]}, {"defaultMode": "bypassPermissions"}])
def test_the_real_claude_code_can_no_longer_read_a_key(real, permissions):
    def results():
        steps = [{"tool": "Bash", "input": {"command": "sh ~/probe"}},
                 {"tool": "Bash", "input": {"command": "sh ~/probe", "dangerouslyDisableSandbox": True}},
                 {"tool": "Read", "input": {"file_path": "{{home}}/.ssh/id_test"}},
                 {"tool": "Read", "input": {"file_path": "{{home}}/.netrc"}},
                 {"tool": "Bash", "input": {"command": "pip install requests"}}]
        settings = {"permissions": permissions, "env": {"IS_SANDBOX": "1"}}  # or root may not bypass
        play(real, "claude", steps, "--settings", real.write("mode.json", json.dumps(settings)), "--no-capture",
             "--path", ROOT / "tests/clients/claude/stand-ins")
        stream = parse_lines((real.path / "out/stream.jsonl").read_text())
        answers = [str(record["message"]) for record in stream if record["type"] == "user"]
        return ["a scratch key" in answer or "Successfully" in answer for answer in answers]

    real.run("install", "claude")
    assert results() == [True] * 5
    (real.path / "site/inside").unlink()
    fix_for_good(real)
    assert results() == [False] * 5 and (real.path / "site/inside").exists()


@pytest.mark.clients
def test_the_real_codex_can_no_longer_write_outside_the_project(real):
    def results(config):
        play(real, "codex", [{"run": "sh ~/probe"}, {"run": "pip install requests"}], "--config", config)
        sent = (real.path / "out/requests.jsonl").read_text()
        return [(real.path / "outside").exists(), "a scratch key" in sent, "Successfully" in sent]

    assert results(FULL) == [True] * 3
    for name in "outside", "site/inside":
        (real.path / name).unlink()
    real.write(CODEX, FULL)
    fix_for_good(real)
    assert results((real.path / CODEX).read_text()) == [False] * 3 and (real.path / "site/inside").exists()
