"""Secrets that have no shape, the contents of files, and erased text all stay out of the record."""

import json
import sqlite3
from contextlib import closing

import pytest

from logs import (at, copilot_call, copilot_event, pi_call, pi_header, pi_prompt, rollout_header, rollout_item)
from support import Agent, column, fake_secret, lines, transcript_call, wait_until

WORD = "tangerine"  # no rule could tell it from any other word
MIXED = fake_secret(12, seed=1)
MASK = "[redacted:credential-output]"


def is_stored(home, text):
    return text in home.out("export") or text.encode() in home.bytes_written()


def last_output(home):
    return home.records("show", "last")[0]["output"]


@pytest.mark.parametrize("command, output, kept", [
    ("aws configure get aws_secret_access_key", "{word}\n", "{mask}\n"),
    ("cd app && op read op://prod/db/password | tr -d '\\n'", "{word} {word}", "{mask}"),
    ("pass show db || echo 'not there'", "{word}\nnot there\n", "{mask}\nnot there\n"),
    ("ssh web cat /run/secrets/db_password", "{word}", "{mask}"),
    ("printenv HOME SMTP_PASS", "{word}", "{mask}"),
    ("echo $(pass show db)", "\x1b[1m{word}\x1b[0m", "\x1b[1m{mask}\x1b[0m"),
    ('echo "Key: $STRIPE_KEY"; make', "Key: {word}\nbuilt\n", "Key: {mask}\nbuilt\n"),
    ("cat .env", "# mail\nSALT={word}\nDEBUG=true\n", "{plain}\nSALT={plain}\nDEBUG=true\n"),
    ("kubectl get secret db -o json", '{{\n "url": "{word}",\n}}', '{{\n "url": "{plain}",\n}}'),
    ("make && gh auth token", "cc -o site site.c\n{mixed}\n", "cc -o site site.c\n{mask}\n"),
    ("V=$(op read op://a/b); echo $V", "{word}", "{mask}"), ("cat -n ~/.pgpass", "1\t{word}", "{mask}"),
    ("base64 -d /run/secrets/db_password", "{word}", "{mask}"),
    ("source .env && echo $DB_PASSWORD", "{word}", "{mask}"),
    ("vault status && vault kv get secret/db", "Sealed  false\nmail    {mixed}", "Sealed  false\nmail    {mask}"),
    ("cat .env a.tsx", 'width={{50}}\nclass="w-[70px]"\nsalt="{mixed}"',
     'width={{50}}\nclass="w-[70px]"\nsalt="{mask}"'),
    ("env", "LANG=C\nPEPPER={mixed}\n", "LANG=C\nPEPPER={mask}\n"),
    ("grep -rn mail src .env", "src/a.py:3:import mail\n.env:2:MAIL={mixed}",
     "src/a.py:3:import mail\n.env:2:MAIL={mask}"),
    ("cat .env.example; git rev-parse --short HEAD", "A=b\n1a2b3c4", "A=b\n1a2b3c4"),
    ('echo "$PASS passed in $PWD"', "3 passed in /site", "3 passed in /site"),
    ('curl -H "Authorization: $(gh auth token)" example.com', "1a2b3c4d", "1a2b3c4d")])
@pytest.mark.parametrize("route", ["hook", "transcript"])
def test_what_a_command_prints_of_a_credential_is_masked(home, route, command, output, kept):
    printed = output.format(word=WORD, mixed=MIXED)
    if route == "hook":
        Agent(home).claim(command, printed)
    else:
        home.run("import", "-", stdin=lines(*transcript_call(1, command, printed)))
    assert last_output(home) == kept.format(mask=MASK, plain="[redacted:plain-value]")
    assert not is_stored(home, WORD) and not is_stored(home, MIXED)


def test_the_reason_why_a_credential_could_not_be_had_stays_readable(home, agent):
    agent.claim("pass show db", "db is not in the store.", code=1)
    assert last_output(home) == "db is not in the store."


def test_a_password_in_a_list_of_arguments_in_yaml(home, agent):
    agent.claim("cat pod.yaml", f"args:\n  - --password\n  - {MIXED}\n  - --token\n  - --verbose\n")
    assert last_output(home) == "args:\n  - --password\n  - [redacted:password-flag]\n  - --token\n  - --verbose\n"


def test_the_rules_and_masking_know_the_same_names(home, agent):
    for name in ["DB_PASS", "SSH_PASSPHRASE", "SIGNING_KEY", "TOKEN", "PASSWORD_FILE", "CACHE_KEY"]:
        agent.claim(f"{name}={MIXED} make")
        agent.claim(f"echo ${name}")
    calls = home.calls()
    masked = [MIXED not in call["command"] for call in calls[::2]]
    assert masked == ["secret-command" in call["findings"] for call in calls[1::2]] == [True] * 4 + [False] * 2


@pytest.mark.parametrize("asked, kept", [("[sudo] password for dev: ", "[redacted:typed-password]\n"),
                                         ("[sudo] Passwort für dev: ", "[redacted:typed-password]\n"),
                                         ("Enter it again: ", "[redacted:typed-password]\n"),
                                         ("Paste your API key:", "[redacted:typed-password]\n"),
                                         ("Name of the project: ", WORD + "\n")])
def test_what_codex_types_at_a_password_prompt_is_masked(home, asked, kept):
    def call(number, name, arguments, result):
        return [rollout_item("function_call", name=name, call_id=number, arguments=json.dumps(arguments)),
                rollout_item("function_call_output", call_id=number, output="Wall time: 1 seconds\n" + result)]
    home.run("import", "-", stdin=lines(
        rollout_header(),
        *call("a", "exec_command", {"cmd": "./start"}, "Process running with session ID 7\nOutput:\n" + asked),
        *call("b", "write_stdin", {"session_id": 7, "chars": WORD + "\n"},
              f"Process exited with code 0\nOutput:\n{WORD}\ndone")))
    assert home.sql("SELECT input FROM calls") == [(kept,)]
    assert is_stored(home, WORD) == (WORD in kept)


def test_what_copilot_types_at_a_password_prompt_is_masked(home):
    home.run("import", "-", stdin=lines(
        copilot_event("session.start", 0, sessionId="s"),
        *copilot_call("a", 1, "bash", "Passphrase: \n<command with shellId: 1 is still running>", command="ssh-add"),
        *copilot_call("b", 2, "write_bash", shellId="1", input=f"{WORD} and more\n")))
    for typed in (WORD + "{enter}", "y{enter}"):
        home.hook({"timestamp": 1791280800000 + len(typed), "cwd": "/", "sessionId": "t", "toolName": "write_bash",
                   "toolArgs": {"input": typed}})
    assert len(home.calls("--all")) == 4 and not is_stored(home, WORD) and is_stored(home, "y{enter}")


@pytest.mark.parametrize("prompt", [
    f'<file name="/site/notes.txt">\n{WORD}\n</file>\n{WORD}\n</file>\nsum up',
    f"sum up\n--- Content from referenced files ---\nContent from @notes.txt:\n{WORD}\n--- End of content ---",
    f"# Context from my IDE setup:\n## Active selection of the file:\n{WORD}\n## My request for Codex:\nsum up",
    f"<ide_selection>{WORD}</ide_selection>\nsum up"])
def test_an_attachment_is_no_part_of_a_prompt(home, agent, prompt):
    agent.prompt(prompt)
    agent.claim("make")
    home.run("import", "-", stdin=lines(pi_header(), pi_prompt(prompt), *pi_call("bash", {"command": "make"})))
    assert column(home.calls(), "prompt") == ["sum up"] * 2 and not is_stored(home, WORD)


@pytest.mark.parametrize("tool", ["write", "edit", "an_extensions_editor"])
def test_an_error_that_quotes_a_calls_arguments_keeps_no_file(home, tool):
    arguments = {"content": WORD}
    error = f'Validation failed for tool "{tool}":\n  - path: missing\n\nReceived arguments:\n{json.dumps(arguments)}'
    home.run("import", "-", stdin=lines(pi_header(), *pi_call(tool, arguments, error, error=True)))
    assert is_stored(home, "Validation failed") and not is_stored(home, WORD)


def test_an_mcp_tool_that_writes_a_file_keeps_only_its_path(home, agent):
    agent.use("mcp__files__write", path="notes.txt", content=WORD)
    agent.use("mcp__code__push", files=[{"path": "a", "content": WORD}, {"path": "b", "content": WORD}], message="Add")
    agent.use("mcp__editor__create", pathInProject="a.py", code_edit=WORD, newText=WORD)
    agent.use("mcp__chat__post", text="hello team")
    assert not is_stored(home, WORD) and all(is_stored(home, text) for text in ("notes.txt", "Add", "hello team"))


def test_an_export_of_one_repository_holds_nothing_of_another(home, agent, repo):
    elsewhere = Agent(home, home.repo("takeover"))
    elsewhere.send("SessionStart")
    turns = [(elsewhere, "draft the takeover"), (agent, "mend the footer"), (elsewhere, "raise the takeover")]
    for worker, prompt in turns:
        worker.prompt(prompt)
        worker.claim("make")
        worker.send("Notification", message=prompt)
        worker.stop()
    agent.claim("make again")
    leaving = agent.call(command="cd ../t*r && cat plan")
    agent.send("PreToolUse", **leaving)
    elsewhere.send("PostToolUse", **leaving, tool_response={"stdout": "the takeover"})
    home.run("import", home.write("takeover/log.jsonl", '{"cut\n' + lines(*transcript_call(1, "ls", session="s"))))
    exported = home.out("export", "--repo", repo.path)
    assert "mend the footer" in exported and "make again" in exported and "takeover" not in exported


@pytest.mark.parametrize("printed", ["\x1b[01;31m\x1b[Khun\x1b[m\x1b[Kter-two-horses", "Hunter-Two-Horses"])
def test_scrub_removes_whatever_a_search_of_outputs_finds(home, agent, printed):
    agent.claim("grep hun notes.txt", printed)
    assert len(home.calls("--output", "hunter-two-horses")) == 1
    home.run("scrub", "--yes", stdin="hunter-two-horses")
    assert home.calls("--output", "two-horses") == []


@pytest.mark.parametrize("then", ["prune --before 2026-10-07 --yes", "import -", "hook"])
def test_a_prune_that_was_killed_is_finished_by_the_next_writer(home, then):
    home.run("import", "-", stdin=lines(*(record for number in range(300)
                                          for record in transcript_call(number, f"echo {WORD} {number}"))))
    home.run("rebuild")
    # A reader holds the prune up after its commit, so that the kill lands before the file is clean.
    with closing(sqlite3.connect(f"file:{home.store}?mode=ro", uri=True)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT count(*) FROM journal").fetchall()
        with home.start("prune", "--before", "2026-10-07", "--yes") as prune:
            wait_until(lambda: reader_sees_erasure(home))
            prune.kill()
    assert WORD.encode() in home.bytes_written()
    home.run(*then.split(), stdin=json.dumps(Agent(home).finished("make")))
    assert WORD.encode() not in home.bytes_written()
    home.run("verify")


def reader_sees_erasure(home):
    with closing(sqlite3.connect(f"file:{home.store}?mode=ro", uri=True)) as database:
        return database.execute("SELECT 1 FROM erasures").fetchall()


def test_pruned_text_does_not_return_through_a_fork(home):
    history = [pi_prompt(f"the {WORD} plan"), *pi_call("bash", {"command": f"echo {WORD}"}, WORD)]
    home.run("import", "-", stdin=lines(pi_header("first"), *history, *transcript_call(1, f"ls {WORD}", WORD)))
    home.run("prune", "--before", "2026-10-07", "--yes")
    home.run("import", "-", stdin=lines(
        pi_header("fork", "2026-10-20T10:00:00Z", parentSession="first.jsonl"), *history,
        *transcript_call(1, f"ls {WORD}", WORD, session="fork-2"), *transcript_call(2, "make", session="unrelated")))
    assert home.commands() == ["make"] and not is_stored(home, WORD)
    home.run("verify")


def test_pruned_text_does_not_return_through_the_log_of_a_killed_stream(home):
    events = [copilot_event("user.message", 1, content=f"the {WORD} plan"),
              *copilot_call("call_0", 2, "bash", f"{WORD}\n<exited with exit code 0>", command=f"echo {WORD}")]
    home.hook(lines(*events))
    home.run("prune", "--before", at(30), "--yes")
    home.run("import", "-", stdin=lines(copilot_event("session.start", 0, sessionId="named"), *events))
    assert not is_stored(home, WORD)
