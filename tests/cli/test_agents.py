"""Installing for the agents other than Claude Code and Codex, their doctor, their guard, and unknown agents."""

import json
import sqlite3
from contextlib import closing

import pytest

from support import BINARY, SAMPLES, column, fake_secret, parse_lines
from test_agent_samples import database_from

FILES = {"gemini": ".gemini/settings.json", "copilot": ".copilot/hooks/cmdwake.json", "cursor": ".cursor/hooks.json",
         "opencode": ".config/opencode/plugins/cmdwake.js", "pi": ".pi/agent/extensions/cmdwake.js"}


def words(text):
    return " ".join(text.split())


def payloads(sample):
    return parse_lines((SAMPLES / sample).read_text())


def test_a_bare_install_adds_the_agents_that_are_here_and_names_the_rest(home):
    (home.path / ".gemini").mkdir()
    home.write("bin/opencode", "#!/bin/sh\n").chmod(0o755)
    said = words(home.out("install", env={"PATH": f"{home.path}/bin"}))
    assert [agent for agent, name in FILES.items() if (home.path / name).exists()] == ["gemini", "opencode"]
    assert "Gemini CLI: installed" in said and "Not found on this machine: copilot, pi, cursor." in said
    assert "Cursor" not in home.out("uninstall")
    assert not any((home.path / name).exists() for name in FILES.values())


@pytest.mark.parametrize("agent", FILES)
def test_a_second_install_changes_nothing_and_keeps_the_guard(home, agent):
    home.run("install", agent, "--guard")
    first = (home.path / FILES[agent]).read_bytes()
    assert "nothing changed" in words(home.out("install", agent))
    assert (home.path / FILES[agent]).read_bytes() == first and b"--guard" in first
    assert "with the guard" in words(home.out("doctor"))


@pytest.mark.parametrize("original", [
    "", "{}", '\ufeff{\r\n\t"a": "//" // why\r\n}\r\n', '/* { */ {"hooks": {"BeforeTool": [/* none */]}}',
    '{"hooks": {"AfterTool": [{"hooks": [{"command": "lint"}]}]}, "b": [1, {"c": "]\\""}]}'])
def test_settings_with_comments_come_back_to_the_byte(home, original):
    path = home.write(FILES["gemini"], original)
    home.run("install", "gemini")
    installed = path.read_bytes().decode()
    assert installed.count("|| true") == 7 and all(word in installed for word in original.split() if word.isalpha())
    home.run("doctor")
    home.run("uninstall")
    assert path.read_bytes().decode() == original and len(list(path.parent.iterdir())) == 1


def test_uninstall_keeps_what_was_changed_in_between(home):
    path = home.write(FILES["gemini"], '{\n  "a": 1\n}\n')
    home.run("install", "gemini")
    path.write_text(path.read_text().replace('"a": 1', '"a": 1 // mine'))
    home.run("uninstall")
    assert path.read_text() == '{\n  "a": 1 // mine\n}\n'


@pytest.mark.parametrize("content", [b'{"a": 1,}', b"[]", b'{"hooks": []}', b'{"hooks": {"BeforeTool": 1}}', b"{} /*",
                                     "{}".encode("utf-16")])
def test_settings_that_make_no_sense_are_left_alone(home, content):
    path = home.write(FILES["gemini"], content)
    assert "it was not changed" in words(home.run("install", "gemini", status=2).stderr)
    assert path.read_bytes() == content


@pytest.mark.parametrize("agent, name, content, complaint", [
    ("gemini", "site/.gemini/settings.json", {"hooksConfig": {"enabled": False}}, "hooksConfig.enabled"),
    ("gemini", "site/.gemini/settings.json", {"hooksConfig": {"disabled": ["cmdwake"]}}, "hooksConfig.disabled"),
    ("copilot", "site/.claude/settings.json", {"disableAllHooks": True}, "disableAllHooks"),
    ("pi", ".pi/agent/settings.json", {"extensions": ["-extensions/cmdwake.js"]}, "switches ours off"),
])
def test_doctor_finds_a_setting_that_stops_the_hooks(home, repo, agent, name, content, complaint):
    home.run("install", agent)
    home.run("doctor", cwd=repo.path)
    home.write(name, json.dumps(content))
    assert complaint in words(home.out("doctor", cwd=repo.path, status=1))


@pytest.mark.parametrize("agent, old, new, status, complaint", [
    ("copilot", "{", "// mine\n{", 1, "is damaged"), ("gemini", "10000", "10000,", 1, "is damaged"),
    ("gemini", " || true", "", 0, "every call is refused"), ("cursor", '"stop"', '"other"', 0, "no hook for stop"),
    ("pi", "export default", "export", 0, "was edited"), ("opencode", str(BINARY), "/gone/cmdwake", 1, "is missing"),
])
def test_doctor_finds_an_edit_that_harms_the_hooks(home, agent, old, new, status, complaint):
    home.run("install", agent)
    path = home.path / FILES[agent]
    path.write_text(path.read_text().replace(old, new))
    assert complaint in words(home.out("doctor", status=status))


def test_doctor_knows_which_folders_gemini_trusts(home, repo):
    home.run("install", "gemini")
    assert "this folder is not trusted" in words(home.out("doctor", cwd=repo.path))
    home.write(".gemini/trustedFolders.json", json.dumps({str(home.path / "x"): "TRUST_PARENT"}))
    assert "this folder is not trusted" not in words(home.out("doctor", cwd=repo.path))


def test_cursors_guard_asks_where_it_can_and_refuses_where_it_cannot(home):
    before_tool, before_shell = payloads("cursor/constructed-desktop/hooks.jsonl")[2:4]
    assert json.loads(home.hook(before_tool, "--agent", "claude", "--guard").stdout)["permission"] == "deny"
    home.run("install", "cursor", "--guard")
    assert home.hook(before_tool, "--guard").stdout == ""
    assert json.loads(home.hook(before_shell, "--guard").stdout)["permission"] == "ask"
    assert column(home.calls(), "agent", "sandbox") == [("cursor", "on")]


def test_no_users_address_is_kept(home):
    for payload in payloads("cursor/constructed-desktop/hooks.jsonl"):
        home.hook({**payload, "user_email": "someone@example.org"})
    assert len(home.calls("--all")) == 6 and b"someone@" not in home.bytes_written()


QWEN = {"hook_event_name": "PostToolUse", "session_id": "q", "timestamp": "2026-10-06T14:30:00.000Z", "cwd": "/a",
        "transcript_path": "/home/dev/.qwen/projects/-a/chats/q.jsonl", "tool_use_id": "call_" + "a" * 24,
        "tool_name": "run_shell_command", "tool_input": {"command": "make"}, "tool_response": {"llmContent": "no"}}
VS_CODE = {"hookEventName": "PreToolUse", "sessionId": "v", "timestamp": "2026-10-06T14:30:00.000Z", "cwd": "/a",
           "tool_use_id": "toolu_" + "b" * 24, "tool_name": "run_in_terminal", "tool_input": {"command": "make"}}
OTHER = {"hook_event_name": "PreToolUse", "session_id": "o", "tool_name": "Execute", "tool_input": {"command": "make"}}


@pytest.mark.parametrize("payload", [QWEN, VS_CODE, OTHER])
@pytest.mark.parametrize("options", [(), ("--agent", "claude"), ("--agent", "copilot")])
def test_an_unknown_agents_command_is_kept_under_unknown(home, payload, options):
    home.hook(payload, *options)
    assert column(home.calls(), "agent", "command", "outcome") == [("unknown", "make", "unknown")]


def test_opencodes_database_is_only_read_and_only_for_its_sessions(home):
    path = database_from(SAMPLES / "opencode/v1-parallel/opencode.sql", home.path / "data/opencode.db")
    token = fake_secret()
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("PRAGMA journal_mode = WAL")
        database.execute("CREATE TABLE account (data)")
        database.execute("INSERT INTO account VALUES (?)", [json.dumps({**OTHER, "tool_input": {"command": token}})])
    before = path.read_bytes()
    home.run("import", path)
    assert len(home.calls("--all")) == 5 and token.encode() not in home.bytes_written()
    assert path.read_bytes() == before and list(path.parent.iterdir()) == [path]


def test_rows_that_opencode_has_only_just_written_are_imported(home):
    path = database_from(SAMPLES / "opencode/v1-killed/opencode.sql", home.path / "opencode.db")
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA journal_mode = WAL")
        home.run("import", path)
        assert column(home.calls(), "exit_code") == [0, None]
        with database:
            database.execute("UPDATE part SET data = json_set(data, '$.state.status', 'completed', "
                             "'$.state.metadata.exit', 4) WHERE json_extract(data, '$.state.status') = 'running'")
        home.run("import", path)
    assert column(home.calls(), "exit_code") == [0, 4]


def test_a_damaged_row_or_database_is_reported(home):
    path = database_from(SAMPLES / "opencode/v1-parallel/opencode.sql", home.path / "opencode.db")
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("UPDATE part SET data = substr(data, 1, 60) WHERE data LIKE '%exit 4%'")
    assert "1 unreadable" in words(home.out("import", path))
    assert len(home.calls("--all")) == 4 and len(home.gaps()) == 1
    cut = home.write("cut.db", path.read_bytes()[:5000])
    assert "cannot read" in home.run("import", cut, status=2).stderr


def test_a_damaged_database_keeps_no_other_from_being_caught_up_with(home):
    path = database_from(SAMPLES / "opencode/v1-parallel/opencode.sql",
                         home.path / ".local/share/opencode/opencode.db")
    home.write(path.with_name("opencode-beta.db"), path.read_bytes()[:5000])
    with closing(sqlite3.connect(path)) as database:
        session, = database.execute("SELECT id FROM session").fetchone()
    idle = {"type": "session.idle", "properties": {"sessionID": session}}
    home.hook({"hook": "event", "at": 1_800_000_000_000, "input": {"event": idle}}, "--agent", "opencode")
    assert len(home.calls("--all")) == 5


def test_an_old_gemini_session_gets_its_folder_from_the_paths_in_it(home):
    session, = (SAMPLES / "gemini/v0.30.0/site/chats").iterdir()
    document = json.loads(session.read_text())
    document["messages"][1]["toolCalls"][1].update(name="read_file", args={"absolute_path": "/home/dev/site/a/b"})
    home.run("import", "-", stdin=json.dumps(document))
    assert column(home.calls(), "cwd") == ["/home/dev/site"]


def test_a_cursor_transcript_gets_its_folder_and_its_time(home):
    project = home.repo("my.web-site").path
    sample, = (SAMPLES / "cursor/constructed-story/agent-transcripts").glob("*/*.jsonl")
    dashed = "-".join("".join(c if c.isalnum() else " " for c in str(project)).split())
    home.write(f".cursor/projects/{dashed}/agent-transcripts/{sample.stem}/{sample.name}",
               sample.read_text().replace("(UTC)", "(UTC+5:30)"))
    home.run("import")
    assert {(call["repo"], call["time"][:16], call["time_estimated"]) for call in home.calls()} == {
        (str(project), "2026-12-25T10:42", True)}


def messages_of_doctor(home, agent, topic, status, env=None):
    checks = map(json.loads, home.out("doctor", "--format", "jsonl", status=None, env=env).splitlines())
    return [check["message"] for check in checks
            if (check["agent"], check["topic"], check["status"]) == (agent, topic, status)]


@pytest.mark.parametrize("variable, value",
                         [("GEMINI_RESTRICTED_MODE", "true"), ("GEMINI_CLI_TRUST_WORKSPACE", "false"),
                          ("GEMINI_CLI_TRUSTED_FOLDERS_PATH", "distrust.json")])
def test_doctor_follows_the_variables_by_which_gemini_distrusts_a_folder(home, variable, value):
    home.run("install", "gemini")
    home.write(".gemini/trustedFolders.json", json.dumps({str(home.path): "TRUST_FOLDER"}))
    home.write("distrust.json", json.dumps({str(home.path): "DO_NOT_TRUST"}))
    assert messages_of_doctor(home, "gemini", "recording", "broken") == []
    message, = messages_of_doctor(home, "gemini", "recording", "broken", {variable: value})
    assert "no hook runs" in message


@pytest.mark.parametrize("users, projects, asks", [
    ({"*": "allow", "bash": "ask"}, {}, True), ({"bash": "ask", "*": "allow"}, {}, False),
    ({"bash": {"*": "ask"}, "ba*": "allow"}, {}, False), ({"bash": "ask"}, {"edit": "deny"}, True),
    ({"bash": "ask"}, {"*": "allow"}, False)])
def test_doctor_takes_the_last_of_opencodes_permissions_that_matches(home, users, projects, asks):
    home.write(".config/opencode/opencode.json", json.dumps({"permission": users}))
    home.write("opencode.json", json.dumps({"permission": projects}))
    home.run("install", "opencode")
    assert bool(messages_of_doctor(home, "opencode", "exposure", "ok")) == asks
