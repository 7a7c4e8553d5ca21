"""What a session and a task are called, and the week's digest."""

import json
import re
import sqlite3
from contextlib import closing

import pytest

from logs import CWD, at, copilot_call, copilot_event, pi_call, pi_header, pi_prompt, rollout_header, rollout_item
from support import SAMPLES, fake_secret, lines, transcript_call
from terminal import on_terminal

PLAN = "Implement the following plan:\n\n# Send invoices as PDF\n\n## Context\n\n" + "Customers ask for it. " * 200


def prompt(text, number=0, time="2026-10-06T14:29:00Z", session="session-1"):
    return {"type": "user", "uuid": f"p{number}", "sessionId": session, "timestamp": time, "cwd": CWD,
            "message": {"role": "user", "content": text}}


def claude(*more):
    return [prompt("first prompt"), *transcript_call(1, "ls"), *more]


def made_up(title):
    return {"type": "ai-title", "aiTitle": title, "sessionId": "session-1"}


def codex(*more):
    call = rollout_item("function_call", name="exec_command", call_id="c", arguments='{"cmd": "ls"}')
    return [rollout_header(), call, *more]


def titles(home):
    return [session["title"] for session in home.records("sessions")]


def import_log(home, records):
    home.run("import", home.write("log.jsonl", lines(*records)))


@pytest.mark.parametrize("command", ["query", "sessions", "packages", "review", "review --full", "show HEAD"])
def test_every_table_calls_a_plan_by_its_heading(home, repo, agent, command):
    agent.prompt(PLAN)
    agent.claim("pip install reqeusts")
    agent.run("touch a; git add -A; git commit -qm Send")
    shown = home.out(*command.split(), cwd=repo.path)
    assert "Send invoices as PDF" in shown and "Implement" not in shown and "Customers" not in shown


def test_json_and_show_keep_the_whole_prompt(home, agent):
    agent.prompt(PLAN)
    agent.claim("ls")
    assert [(one["title"], one["prompt"]) for one in home.records("sessions")] == [("Send invoices as PDF", PLAN)]
    assert home.calls()[0]["task"] == PLAN and home.out("show", "last").count("Customers") == 200


@pytest.mark.parametrize("command", ["query", "query --prompt needle", "sessions", "packages"])
def test_a_pipe_cuts_prompts_but_not_commands(home, agent, command):
    agent.prompt("look here " * 100 + "needle")
    agent.claim("pip install flask # " + "x" * 500)
    shown = home.out(*command.split())
    assert max(len(line) for line in shown.splitlines() if "look here" in line) < 240
    assert ("x" * 500 in shown) == command.startswith("query")
    assert ("needle" in shown) == ("needle" in command)


@pytest.mark.parametrize("records, title", [
    (claude(made_up("Old"), made_up("New")), "New"),
    (claude({"type": "custom-title", "customTitle": "Mine", "sessionId": "session-1"}, made_up("Later")), "Mine"),
    ([{"type": "summary", "summary": "Of this one", "leafUuid": "u1"}, *claude()], "Of this one"),
    ([{"type": "summary", "summary": "Of another session", "leafUuid": "elsewhere"}, *claude()], "first prompt"),
    (codex({"timestamp": at(2), "type": "event_msg",
            "payload": {"type": "thread_name_updated", "thread_name": "Named"}}), "Named"),
    ([pi_header(), pi_prompt("first prompt"), *pi_call("bash", {"command": "ls"}),
      {"type": "session_info", "id": "i", "timestamp": at(4), "name": "Named"}], "Named"),
    ([pi_header(), pi_prompt("first prompt"),
      {"type": "session_info", "id": "i", "timestamp": at(4), "name": "subagent-worker-1"}], "first prompt"),
    ([copilot_event("session.start", 0, sessionId="s"), *copilot_call("c", 1, "bash", command="ls"),
      copilot_event("session.title_changed", 2, title="Named")], "Named"),
    ([{"sessionId": "s", "projectHash": "0" * 64, "startTime": at(0)},
      {"id": "m", "timestamp": at(1), "type": "user", "content": "first prompt"},
      {"$set": {"summary": "Named"}}], "Named"),
])
def test_the_title_that_the_client_saved(home, records, title):
    import_log(home, records)
    assert titles(home) == [title]


def test_codex_keeps_names_in_an_index(home):
    home.write(".codex/sessions/2026/10/06/rollout-a.jsonl", lines(*codex()))
    home.write(".codex/session_index.jsonl", lines(
        *({"id": thread, "thread_name": name, "updated_at": at(second)}
          for second, (thread, name) in enumerate([("thread-1", "Old"), ("thread-1", "New"), ("unsaved", "Other")]))))
    home.run("import")
    assert titles(home) == ["New"]
    assert "rollout-a.jsonl" in home.out("show", "last")


def test_opencode_has_a_placeholder_until_it_has_a_title(home):
    path = home.path / "opencode.db"
    with closing(sqlite3.connect(path)) as database:
        database.executescript((SAMPLES / "opencode/v1-to-v2/opencode.sql").read_text())
    for saved in "New session - 2026-10-06T10:00:00.000Z", "**PDFs**":
        with closing(sqlite3.connect(path)) as database, database:
            for table in "session", "session_v2":
                database.execute(f"UPDATE {table} SET title = ?", (saved,))
        home.run("import", path)
        assert titles(home) == ["PDFs" if "PDFs" in saved else home.records("sessions")[0]["prompt"]]


def test_a_new_title_is_stored_once_and_travels(home, other):
    for names in ["A"], ["A", "B"], ["A", "B", "B"]:
        import_log(home, claude(*map(made_up, names)))
    assert home.sql("SELECT count(*) FROM journal WHERE kind = 'title'") == [(2,)]
    other.run("import", "-", stdin=home.out("export"))
    assert titles(home) == titles(other) == ["B"]
    assert home.records("sessions")[0]["ended"] == "2026-10-06T14:30:00.000Z"
    home.run("verify")


def test_a_hook_learns_the_title_when_the_turn_ends(home, agent):
    agent.claim("ls")
    log = home.write(".claude/projects/-site/session-1.jsonl", lines(*claude(made_up("Named"))))
    agent.send("Stop", transcript_path=str(log))
    assert titles(home) == ["Named"]


def test_a_title_is_masked_scrubbed_and_pruned(home):
    token = "ghp_" + fake_secret()
    records = claude(made_up(f"Use {token} and marzipan"))
    import_log(home, records)
    home.run("scrub", "--yes", stdin="marzipan")
    import_log(home, records + [{"type": "tag", "sessionId": "session-1"}])
    assert re.fullmatch(r"Use \[redacted:github-token\] and \[redacted:.*\]", *titles(home))
    assert token.encode() not in home.bytes_written().replace(json.dumps(records[-1]).encode(), b"")
    home.run("prune", "--before", "2026-10-07", "--yes")
    import_log(home, records)
    assert home.sql("SELECT count(*) FROM titles") == [(0,)]


@pytest.mark.parametrize("first, title", [("/login", "fix the build"), ("yes", "fix the build"), ("why?", "why?")])
def test_the_title_is_that_of_the_first_request(home, first, title):
    import_log(home, [prompt(first), prompt("fix the build", 1, "2026-10-06T14:29:30Z"), *transcript_call(1, "ls")])
    assert titles(home) == [title]


def test_a_slash_command_that_led_to_calls_is_a_title(home):
    import_log(home, [prompt("/review 158"), *transcript_call(1, "ls"),
                      prompt("fix the build", 1, "2026-10-06T15:00:00Z")])
    assert titles(home) == ["/review 158"]


def test_the_digest_of_a_week(home):
    records = []
    for number, (day, text, commands) in enumerate([("05", PLAN, 2), ("05", "what is this?", 0), ("06", "tidy up", 1)]):
        session = f"session-{number}"
        records.append(prompt(text, number, f"2026-10-{day}T09:00:00Z", session))
        for call in range(commands):
            records += transcript_call(10 * number + call, "make", session=session, time=f"2026-10-{day}T09:01:00Z")
        records.append(prompt("[Request interrupted by user]", 10 + number, f"2026-10-{day}T09:02:00Z", session))
    import_log(home, records)
    assert on_terminal(home, "cmdwake sessions --since 2026-10-05", 80, NO_COLOR="1") == (
        "  SESSION    START  FLAGGED  COMMITS  TITLE\n"
        "Mon 05 Oct 2026 (UTC)\n"
        "  session-0  09:00  0        0        Send invoices as PDF\n"
        "Tue 06 Oct 2026 (UTC)\n"
        "  session-2  09:00  0        0        tidy up\n"
        "2 sessions in /home/dev/site: 3 commands (0 failed), 0 flagged calls, 0 commits.\n"
        "Left out: 1 session that made no call here; --format jsonl has all.\n")
    assert len(home.records("sessions")) == 3
