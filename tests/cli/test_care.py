"""export, prune and scrub."""

import fcntl
import socket

import pytest

from support import Agent, column, fake_secret, lines, transcript_call
from terminal import on_terminal

OLD_AND_NEW = lines(*transcript_call(1, "echo old-command", "old-output", time="2020-01-01T00:00:00Z"),
                    *transcript_call(2, "echo new-command", "new-output", time="2024-01-01T00:00:00Z"))


def test_an_export_is_pooled_on_another_machine_with_its_host(home, other, agent):
    agent.prompt("work")
    agent.claim("make", "built", code=2)
    Agent(other, session="own").claim("ls")
    exported = home.out("export").replace(f'"host":"{socket.gethostname()}"', '"host":"ci-7"')
    assert len(home.records("export")) == len(exported.splitlines())
    other.run("import", "-", stdin=exported)
    call, = other.calls("make")
    assert (call["host"], call["prompt"], call["exit_code"]) == ("ci-7", "work", 2)
    assert other.records("show", call["id"])[0]["output"] == "built"
    assert " 0 new events" in other.out("import", "-", stdin=exported)
    other.run("verify")
    assert column(home.records("export", "--after", 2), "seq") == [3, 4]


def test_a_copy_of_a_live_store_is_whole_and_private(home, agent):
    agent.claim("ls")
    home.run("export", "--sqlite", "copy.db")
    assert (home.path / "copy.db").stat().st_mode & 0o777 == 0o600
    assert home.out("verify", "--db", "copy.db") == home.out("verify")
    assert "exists already" in home.run("export", "--sqlite", "copy.db", status=2).stderr


def test_prune(home):
    home.run("import", "-", stdin=OLD_AND_NEW)
    assert "Out of reach" in home.out("prune", "--before", "2022-01-01", "--yes")
    home.run("import", "-", stdin=OLD_AND_NEW)
    home.run("import", "-", stdin=OLD_AND_NEW.replace("sessionId", "session_id"))  # by another route
    assert home.commands() == ["echo new-command"] and b"old-" not in home.bytes_written()
    assert "prune of events before 2022-01-01" in home.out("verify")
    home.records("export")


def test_prune_of_output_alone(home):
    home.run("import", "-", stdin=OLD_AND_NEW)
    home.run("prune", "--before", "2022-01-01", "--output-only", "--yes")
    home.run("import", "-", stdin=OLD_AND_NEW.replace("sessionId", "session_id"))
    assert [home.records("show", call["id"])[0]["output"] for call in home.calls()] == [None, "new-output"]
    home.run("verify")


@pytest.mark.parametrize("answer, left", [("n", 2), ("y", 1)])
def test_it_asks_first(home, answer, left):
    home.run("import", "-", stdin=OLD_AND_NEW)
    assert "--yes" in home.run("prune", "--before", "2022-01-01", status=2).stderr
    assert "This erases 2 events" in on_terminal(home, "cmdwake prune --before 2022-01-01", typed=answer + "\n")
    assert len(home.calls()) == left


def test_scrub_reaches_every_file_and_the_secret_stays_out(home, agent):
    secret = "жщю" + fake_secret(20).lower()  # no other text has its first trigram
    log = lines(*transcript_call(1, f"login {secret}", f"hello {secret}"))
    home.run("import", "-", stdin=log)
    agent.prompt(f"use {secret}")
    agent.use("mcp__mail__send", text=secret)
    with open(f"{home.store}.lock") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        agent.claim(f"spooled {secret}")

    result = home.run("scrub", "--yes", stdin=secret + "\n")
    assert "Out of reach" in result.stdout and secret not in result.stdout + result.stderr
    home.run("import", "-", stdin=log + lines(*transcript_call(2, f"again {secret}")))
    agent.claim("cat key", secret)
    assert "щю".encode() not in home.bytes_written() and secret[3:].encode() not in home.bytes_written()
    assert secret not in home.out("export")
    assert len(home.calls("redacted:scrubbed")) == 3
    assert "scrub of a secret" in home.out("verify")


def test_prune_does_not_take_minutes_for_months(home):
    home.run("import", "-", stdin=OLD_AND_NEW)
    assert "months" in home.run("prune", "--before", "3m", "--yes", status=2).stderr
    assert len(home.calls()) == 2


def test_the_views_say_what_was_pruned(home):
    home.run("import", "-", stdin=OLD_AND_NEW)
    home.run("prune", "--before", "2022-01-01", "--output-only", "--yes")
    assert "Output from before 2022-01-01 00:00 was pruned" in home.out("review")
    home.run("prune", "--before", "now", "--yes")
    home.run("import", "-", stdin=lines(Agent(home).finished("echo old-command")))  # saved without its time
    assert "were pruned" in home.run("query").stderr


def test_a_page_never_replaces_a_record(home, agent):
    agent.claim("ls")
    for path in (home.store, f"{home.store}-wal", home.write("export", home.out("export"))):
        assert "it was not changed" in home.run("review", "--html", path, status=2).stderr
    home.run("verify", "--against", "export")
