"""The samples of the agents that have a list of true outcomes, by each route and in each order."""

import itertools
import json
import random
import shutil
import sqlite3
from contextlib import closing

import pytest

from support import SAMPLES, Home, column, lines

TRUTH = {line.split()[0]: line.split()[1:] for line in (SAMPLES / "true-outcomes.txt").read_text().splitlines()
         if not line.startswith("#")}
SAVED_IN_FOLDERS = ("site", "session-state", "sessions", "storage", "agent-transcripts")


def database_from(dump, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as database:
        database.executescript(dump.read_text())
    return path


def sources_in(folder, scratch):
    sources = [path for path in sorted(folder.iterdir())
               if path.suffix == ".jsonl" or path.name.startswith("export-") or path.name in SAVED_IN_FOLDERS]
    return sources + [database_from(dump, scratch / "opencode.db") for dump in folder.glob("*.sql")]


def outcome_of(call):
    return call["outcome"] if call["exit_code"] is None else str(call["exit_code"])


def outcomes(home):
    return [outcome_of(call) for call in home.calls("--all")]


def feed(home, source):
    """Gives a source to `hook` as its agent would, or imports it if the agent saves it."""
    if source.name.startswith("stream"):
        pieces = [source.read_bytes()]
    elif source.name.startswith(("hooks", "events")):
        pieces = source.read_bytes().splitlines()
    else:
        home.run("import", source)
        return
    for piece in pieces:
        assert home.hook(piece, "--agent", "claude").stdout == ""  # an unmistakable payload beats that option


def orders_of(sources):
    orders = list(itertools.permutations(sources))
    return orders if len(orders) <= 6 else random.Random(1).sample(orders, 6)


def check(home, name):
    calls = home.calls("--all")
    assert sorted(map(outcome_of, calls)) == sorted(TRUTH[name]), column(calls, "command", "outcome", "sources")
    assert set(column(calls, "agent")) == set(column(home.records("sessions"), "agent")) == {name.split("/")[0]}
    # That client prints its own messages among the stream's lines, and a pipe notes stray text.
    assert home.gaps() == [] or (name == "gemini/v0.30.0" and "skipped 6 lines" in home.gaps()[0])
    home.run("verify")


@pytest.mark.parametrize("name", TRUTH)
def test_each_order_of_import_gives_the_true_outcomes(tmp_path, name):
    for number, order in enumerate(orders_of(sources_in(SAMPLES / name, tmp_path))):
        home = Home(tmp_path / str(number))
        for source in order:
            home.run("import", source)
        check(home, name)
        assert " 0 new events" in home.out("import", *reversed(order))
    if name != "copilot/parallel":  # two equal calls start in the same millisecond
        assert outcomes(home) == TRUTH[name]


@pytest.mark.parametrize("name", TRUTH)
def test_hooks_and_a_pipe_before_or_after_an_import_give_one_row_for_each_call(tmp_path, name):
    sources = sources_in(SAMPLES / name, tmp_path)
    for number, order in enumerate([sources, sources[::-1]]):
        home = Home(tmp_path / str(number))
        for source in order:
            feed(home, source)
        check(home, name)


@pytest.mark.parametrize("source, expected", [
    ("gemini/shell/hooks.jsonl", "0 3 1 127 failed 0 0 0 0 0 0 0 0 0"),
    ("gemini/story/stream.jsonl", "ok unknown unknown unknown ok unknown ok unknown unknown"),
    ("gemini/story/site", "ok 0 0 0 ok 1 ok 0 0"),
    ("copilot/story/hooks-camel.jsonl", "ok 0 0 0 ok 1 ok 0 0"),
    ("copilot/story/hooks-pascal.jsonl", "ok 0 0 0 ok 1 ok 0 0"),
    ("copilot/parallel/stream.jsonl", "0 2 ok 1 0"),
    ("opencode/v1-story/stream.jsonl", "ok 0 0 0 ok 1 ok 0 0"),
    ("opencode/v2-story/stream.jsonl", "ok 0 0 0 ok 1 ok 0 0"),
    ("opencode/v1.1.53/storage", "0 3 interrupted"),
    ("pi/bash-basic/sessions", "0 3 1 143 interrupted 0 0 0 0 denied denied"),
    ("pi/codemode/sessions", "ok 0 3 ok"),
    ("pi/killed/stream.jsonl", "0 0 unknown"),
    ("cursor/constructed-outcomes/hooks.jsonl", "1 failed denied unknown ok"),
    ("cursor/constructed-outcomes/agent-transcripts", "unknown unknown unknown unknown unknown"),
    ("cursor/constructed-story/hooks-via-claude-settings.jsonl", "ok 0 0 0 ok unknown ok 0 0"),
])
def test_one_source_alone_says_unknown_where_it_cannot_tell(home, source, expected):
    home.run("import", SAMPLES / source)
    assert outcomes(home) == expected.split()


@pytest.mark.parametrize("name", [name for name in TRUTH if name.endswith("story")])
def test_a_story_has_its_prompt_and_its_folder_and_keeps_no_file(home, tmp_path, name):
    home.run("import", *sources_in(SAMPLES / name, tmp_path))
    assert set(column(home.calls(), "prompt", "cwd")) == {("make the PDF sending work", "/home/dev/site")}
    assert len(home.records("sessions")) == 1
    assert "Send an invoice to a customer" not in home.out("export")


@pytest.mark.parametrize("name", [name for name in TRUTH if name.endswith("subagent")])
def test_a_sub_agents_calls_are_in_the_session_that_started_it(home, tmp_path, name):
    home.run("import", *sources_in(SAMPLES / name, tmp_path))
    failed, = home.calls("--failed")
    assert failed["subagent"] and failed["prompt"] == "Run the scripted steps."
    assert len(home.records("sessions")) == 1


@pytest.mark.parametrize("name", [name for name in TRUTH if name.endswith("resume-fork")])
def test_a_fork_leaves_the_copied_calls_with_the_session_that_made_them(home, tmp_path, name):
    saved = [source for source in sources_in(SAMPLES / name, tmp_path) if source.suffix != ".jsonl"]
    home.run("import", *saved)
    first, second, third = home.calls()
    assert first["session"] == second["session"] != third["session"]
    assert column([first, second, third], "prompt") == ["first", "second", "third"]


def test_a_bare_import_finds_each_agents_own_folder(home):
    for sample, place in [("gemini/v0.30.0/site", ".gemini/tmp/site"),
                          ("copilot/v1.0.40/session-state", ".copilot/session-state"),
                          ("opencode/v1.1.53/storage", ".local/share/opencode/storage"),
                          ("pi/parallel/sessions", ".pi/agent/sessions/--home-dev-site--"),
                          ("cursor/constructed-outcomes/agent-transcripts", ".cursor/projects/x/agent-transcripts")]:
        shutil.copytree(SAMPLES / sample, home.path / place)
    database_from(SAMPLES / "opencode/v1-to-v2/opencode.sql", home.path / ".local/share/opencode/opencode.db")
    stray = json.dumps({"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "stray"}})
    for place in [".gemini/tmp/site/tool-outputs", ".copilot/session-state/s/files", ".local/share/opencode/log",
                  ".cursor/projects/x/terminals"]:
        home.write(f"{place}/output.jsonl", stray)
    home.repo("site")  # whether the samples' own folder is on this machine must not matter
    said = home.run("import", "--map", "/home/dev/site=site").stderr
    assert said == "Tied to ~/site: the sessions in /home/dev/site.\n"
    agents = column(home.calls("--all"), "agent")
    assert {agent: agents.count(agent) for agent in agents} == {
        "gemini": 2, "copilot": 2, "opencode": 5, "pi": 5, "cursor": 5}


def test_a_stream_of_an_old_pi_has_no_header(home):
    header, *rest = (SAMPLES / "pi/parallel/stream.jsonl").read_text().splitlines(keepends=True)
    assert home.run("import", "-", stdin="".join(rest)).stderr == ""
    assert " 0 new events" in home.out("import", "-", stdin="".join(rest))
    assert sorted(outcomes(home)) == sorted(TRUTH["pi/parallel"])
    assert home.records("sessions")[0]["session"].startswith("run-")


def test_a_fork_keeps_a_copied_call_that_never_ended(home):
    def message(minute, role, content):
        return {"type": "message", "timestamp": f"2026-10-06T14:{minute}:00Z",
                "message": {"role": role, "content": content}}
    call = {"type": "toolCall", "id": "toolu_" + "7" * 24, "name": "bash", "arguments": {"command": "make deploy"}}
    header = {"type": "session", "id": "fork", "cwd": "/a", "timestamp": "2026-10-06T14:30:00Z", "parentSession": "b"}
    home.run("import", "-", stdin=lines(header, message(10, "assistant", [call]), message(31, "user", "go on")))
    assert column(home.calls(), "command", "outcome") == [("make deploy", "unknown")]


def test_a_command_that_another_hook_rewrote_is_one_row_from_the_hooks_alone(home):
    feed(home, SAMPLES / "gemini/hook-replies/hooks.jsonl")
    assert home.commands("rewri") == ["echo rewritten"]
    assert len(home.calls()) == len(TRUTH["gemini/hook-replies"])
    home.run("verify")
