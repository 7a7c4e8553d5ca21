"""A call with a command is kept, or leaves a gap, wherever an agent puts it."""

import json
import os
import resource
import sqlite3
from contextlib import closing

import pytest

from logs import (CWD, at, copilot_call, copilot_event, pi_call, pi_header, pi_message, rollout_header, rollout_item)
from support import SANITIZED, Agent, codex_stream, column, lines, transcript_call, wait_until

SESSION = "11111111-2222-4333-8444-555555555555"
UNKNOWN_CALL = {"id": "call_new", "name": "terminal", "input": {"command": "make site"}}


def test_a_sub_agents_calls_in_progress_records_are_read_once(home):
    own = transcript_call(1, "git push --force", "refused", error=True)
    wrapped = [{"type": "progress", "uuid": f"p{record['uuid']}", "sessionId": "session-1", "cwd": CWD,
                "data": {"type": "agent_progress", "agentId": "helper", "message": record}} for record in own]
    for records in (wrapped, [{**record, "isSidechain": True, "agentId": "helper"} for record in own]):
        home.run("import", "-", stdin=lines(*records))
        assert column(home.calls(), "command", "subagent", "outcome", "cwd") == [
            ("git push --force", "helper", "failed", CWD)]


def test_a_sub_agents_calls_in_the_result_of_a_pi_extension_are_read(home):
    inner = column(pi_call("bash", {"command": "make site"}, call="call_" + "b" * 24), "message")
    home.run("import", "-",
             stdin=lines(pi_header(), *pi_call("subagent", {}, details={"results": [{"messages": inner}]})))
    assert column(home.calls(), "command", "outcome") == [("make site", "ok")]


def test_the_tools_of_copilot_in_an_editor(home):
    home.run("import", "-", stdin=lines(
        copilot_event("session.start", 0, sessionId=SESSION),
        *copilot_call("a", 1, "run_in_terminal", command="make site"),
        *copilot_call("b", 2, "read_file", filePath="/site/.env"),
        *copilot_call("c", 3, "multi_replace_string_in_file", replacements=[{"filePath": "/site/a.py"}]),
        *copilot_call("d", 4, "fetch_webpage", urls=["https://example.com/"])))
    assert column(home.calls("--all"), "kind", "command", "targets", "outcome") == [
        ("shell", "make site", [], "unknown"), ("read", None, ["/site/.env"], "ok"),
        ("write", None, ["/site/a.py"], "ok"), ("web", None, ["https://example.com/"], "ok")]


@pytest.mark.parametrize("arguments, kind, command", [
    ({"command": "make site"}, "shell", "make site"), ({"cmd": ["sh", "-c", "make site"]}, "shell", "make site"),
    ({"commands": ["make", "make site"]}, "shell", "make\nmake site"),
    ({"url": "https://example.com/"}, "web", None), ({"command": "view", "path": "a.py"}, "other", None)])
def test_a_tool_that_no_table_has_is_told_by_its_arguments(home, arguments, kind, command):
    home.run("import", "-", stdin=lines(pi_header(), *pi_call("novel", arguments),
                                        copilot_event("session.start", 4, sessionId=SESSION),
                                        *copilot_call("a", 5, "novel", **arguments), rollout_header(),
                                        rollout_item("function_call", name="novel", call_id="b",
                                                     arguments=json.dumps(arguments))))
    assert column(home.calls("--all"), "kind", "command") == [(kind, command)] * 3


def test_a_command_in_arguments_that_do_not_parse_is_kept_as_it_was_written(home):
    written = r'{"cmd": "grep \d notes"}'
    start, end = transcript_call(1, "", "<tool_use_error>InputValidationError</tool_use_error>", error=True)
    start["message"]["content"][0]["input"] = written
    home.run("import", "-", stdin=lines(
        start, end, rollout_header(),
        rollout_item("function_call", name="exec_command", call_id="a", arguments=written),
        rollout_item("function_call_output", call_id="a", output="failed to parse function arguments: invalid escape")))
    assert column(home.calls(), "command", "outcome") == [(written, "denied")] * 2


@pytest.mark.parametrize("tool", ["Bash", "terminal"])
def test_a_command_under_an_unknown_hook_event_is_kept(home, agent, tool):
    agent.send("ToolWillRun", **agent.call(tool, command="make site"))
    assert column(home.calls(), "command", "outcome") == [("make site", "unknown")]


@pytest.mark.parametrize("log", [
    lines(*transcript_call(1, "ls"), {"type": "novel", "uuid": "n", "sessionId": "session-1", "call": UNKNOWN_CALL}),
    lines(rollout_header(), rollout_item("shell_call", call_id="a", action={"commands": ["make site"]})),
    codex_stream("ls") + lines({"type": "item.completed",
                                "item": {"id": "item_9", "type": "novel", "command": "make"}}),
    lines(copilot_event("session.start", 0, sessionId=SESSION), copilot_event("tool.novel", 1, call=UNKNOWN_CALL)),
    lines(pi_header(), pi_message(1, role="assistant", content=[{"type": "novel", **UNKNOWN_CALL}])),
    lines({"cursor_version": "1", "conversation_id": SESSION, "hook_event_name": "novel", "command": "make"})],
    ids=["claude", "rollout", "codex stream", "copilot", "pi", "cursor"])
def test_a_command_in_an_unknown_kind_of_record_leaves_a_gap(home, log):
    assert "1 unreadable" in home.out("import", "-", stdin=log)
    gap, = home.gaps()
    assert "a command stands in a kind of record that cmdwake does not know" in gap


def test_a_record_that_repeats_a_call_or_names_a_hook_leaves_none(home):
    start, end = transcript_call(1, "ls")
    common = {"uuid": "n", "sessionId": "session-1"}
    assert "0 unreadable" in home.out("import", "-", stdin=lines(
        start, {"type": "novel", **common, "call": start["message"]["content"][0]}, end,
        {"type": "progress", **common, "data": {"type": "hook_progress", "command": "lint"}}))


def copilot_stream():
    return lines(copilot_event("user.message", 0, content="tidy the site"),
                 *(event for number, call in enumerate(["call_0", "call_1", "call_" + "a" * 24], 1)
                   for event in copilot_call(call, number, "bash", "<exited with exit code 0>",
                                             command=f"echo {number}")))


def test_a_piped_copilot_stream_is_stored_as_it_comes(home):
    with home.start("hook") as hook:
        hook.stdin.write(copilot_stream().encode())
        hook.stdin.flush()
        wait_until(lambda: column(home.calls("echo 3"), "outcome") == ["ok"])
        hook.kill()
    assert column(home.calls(), "command", "prompt") == [(f"echo {number}", "tidy the site") for number in (1, 2, 3)]


def test_a_piped_copilot_stream_ends_up_under_its_own_name_alone(home):
    stream = copilot_stream() + lines({"type": "result", "timestamp": at(9), "sessionId": SESSION, "exitCode": 0})
    for words in (["hook"], ["import", "-"], ["rebuild"]):
        home.run(*words, stdin=stream)
        assert column(home.calls(), "command", "prompt", "session") == [
            (f"echo {number}", "tidy the site", SESSION) for number in (1, 2, 3)]
        assert column(home.records("sessions"), "session") == [SESSION]
        home.run("verify")


@pytest.mark.skipif(SANITIZED, reason="the sanitizers need memory of their own")
@pytest.mark.parametrize("item", ["1", "[]", '{"a":1}'])
def test_a_record_of_many_small_values_takes_a_few_times_its_size(home, item):
    size = 60_000_000
    payload = json.dumps({**Agent(home).finished("make"), "tool_response": "@"})
    payload = payload.replace('"@"', f"[{(item + ',') * (size // (len(item) + 1))}{item}]")
    home.hook(payload, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (8 * size, 8 * size)))
    assert home.commands() == ["make"]


def test_a_number_beyond_a_double_costs_no_call(home, agent):
    agent.use("mcp__maths__factor", n=10 ** 320)
    assert column(home.calls("--all"), "tool") == ["mcp__maths__factor"] and home.gaps() == []


def test_a_script_that_computes_its_command_has_that_commands_outcome(home):
    result = {"type": "input_text", "text": json.dumps({"chunk_id": "a", "exit_code": 2, "output": "no rule"})}
    home.run("import", "-", stdin=lines(
        rollout_header(), rollout_item("custom_tool_call", name="exec", call_id="a", input="tools.exec_command({cmd})"),
        rollout_item("custom_tool_call_output", call_id="a", output=[result])))
    assert column(home.calls(), "outcome", "exit_code") == [("failed", 2)]


def test_a_payload_from_windows_with_a_loggers_time_is_claude_codes(home, agent):
    home.run("import", "-", stdin=json.dumps(agent.payload(
        "PostToolUseFailure", **agent.call(command="make"), error="Exit code 2", timestamp=at(0),
        transcript_path=rf"C:\Users\dev\.claude\projects\site\{SESSION}.jsonl")))
    assert column(home.calls(), "agent", "exit_code") == [("claude", 2)]


@pytest.mark.parametrize("path", ["@a b.py", f"file://{CWD}/a%20b.py"])
def test_a_path_is_read_as_pi_reads_it(home, path):
    home.run("import", "-", stdin=lines(pi_header(), *pi_call("write", {"path": path})))
    assert column(home.calls("--all"), "targets") == [[f"{CWD}/a b.py"]]


def test_a_cursor_transcript_with_a_bare_prompt_and_a_late_date(home):
    def turn(content, command):
        use = {"type": "tool_use", "name": "Shell", "input": {"command": command}}
        return [{"role": "user", "message": {"content": content}}, {"role": "assistant", "message": {"content": [use]}}]
    dated = "<timestamp>Tuesday, May 19, 2026, 4:12 PM (UTC)</timestamp><user_query>test it</user_query>"
    home.write(f".cursor/projects/site/agent-transcripts/{SESSION}/transcript.jsonl",
               lines(*turn("build it", "make"), *turn([{"type": "text", "text": dated}], "make test")))
    assert "0 unreadable" in home.out("import")
    assert column(home.calls("--until", "2026-05-20"), "command", "prompt", "session") == [
        ("make", "build it", SESSION), ("make test", "test it", SESSION)]


@pytest.mark.parametrize("path", [".cache/.gemini/tmp/site/chats/session-1.json",
                                  f".gemini/tmp/site/chats/{SESSION}/helper.json"])
def test_import_finds_each_kind_of_gemini_session(home, path):
    output = '<untrusted_context source="shell">\nOutput: done\nProcess Group PGID: 5\n</untrusted_context>'
    call = {"id": "c1", "name": "run_shell_command", "args": {"command": "curl example.com"}, "status": "success",
            "timestamp": at(2), "result": [{"functionResponse": {"response": {"output": output}}}]}
    home.write(path, json.dumps({"sessionId": SESSION, "projectHash": "0", "messages": [
        {"id": "m1", "timestamp": at(1), "type": "gemini", "content": "", "toolCalls": [call]}]}))
    home.run("import")
    assert column(home.records("show", "last")[:1], "command", "output") == [("curl example.com", "done")]


def opencode_part(session, number, output=""):
    state = {"status": "completed", "input": {"command": f"echo {session} {number}"}, "output": output,
             "metadata": {"exit": 0}, "time": {"start": 1790000000000 + number, "end": 1790000000001 + number}}
    return {"type": "tool", "tool": "bash", "callID": f"call_{session}{number:024}", "state": state}


def test_a_damaged_page_of_opencodes_database_costs_one_session(home):
    path = home.path / "sessions.db"
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript("""
            PRAGMA page_size = 4096;
            CREATE TABLE session (id TEXT PRIMARY KEY, parent_id, directory, time_created);
            CREATE TABLE message (id TEXT PRIMARY KEY, session_id, time_created, time_updated, data);
            CREATE TABLE part (id TEXT PRIMARY KEY, message_id, time_updated, data);
            CREATE INDEX by_message ON part (message_id);""")
        for session in "abc":
            database.execute("INSERT INTO session VALUES (?, NULL, ?, 1)", (f"ses_{session}", CWD))
            database.execute("INSERT INTO message VALUES (?, ?, 1, 1, '{}')", (f"msg_{session}", f"ses_{session}"))
            database.execute("INSERT INTO part VALUES (?, ?, 1, ?)",
                             (f"prt_{session}", f"msg_{session}", json.dumps(opencode_part(session, 1, "x" * 3000))))
    with path.open("r+b") as file:
        file.seek(file.read().rindex(b"echo a 1") // 4096 * 4096)
        file.write(bytes(4096))
    home.run("import", env={"OPENCODE_DB": os.fspath(path)})
    assert home.commands() == ["echo b 1", "echo c 1"]
    assert "ses_a could not be read in full" in home.gaps()[0]


def test_what_opencode_adds_to_its_storage_folder_is_found(home):
    def save(path, **record):
        home.write(f".local/share/opencode/storage/{path}.json",
                   json.dumps({"id": path.split("/")[-1], "sessionID": "ses_1", **record}))
    save("session/site/ses_1", directory=CWD)
    for number, text in enumerate([{"text": "build it"}, {"text": "Context pruned", "ignored": True}], 1):
        save(f"message/ses_1/msg_{number}a", role="user", time={"created": 1790000000000 + number})
        save(f"part/msg_{number}a/prt_{number}a", type="text", **text)
        save(f"message/ses_1/msg_{number}b", role="assistant")
        save(f"part/msg_{number}b/prt_{number}b", **opencode_part("a", number))
        home.run("import")
        assert column(home.calls(), "prompt") == ["build it"] * number
