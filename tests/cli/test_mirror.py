"""The mirror. Each test makes its own socket: the system's is never used."""

import json
import os
import shutil
import socket
import tempfile
from pathlib import Path

import pytest

from support import Agent, Process, column, fake_secret, parse_lines, wait_until


@pytest.fixture
def outside():
    """A folder beyond the home, with a path short enough for a socket."""
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


@pytest.fixture
def rsyslog(outside):
    (outside / "conf").write_text(f'module(load="imuxsock" SysSock.Use="off")\n'
                                  f'input(type="imuxsock" Socket="{outside}/socket")\n'
                                  f'action(type="omfile" file="{outside}/log")\n')
    (outside / "log").touch()
    program = shutil.which("rsyslogd", path="/usr/sbin:/sbin:" + os.environ["PATH"])
    with Process([program, "-n", "-f", outside / "conf", "-i", outside / "pid"]) as daemon:
        wait_until((outside / "socket").exists)
        yield f"syslog:{outside}/socket"
        daemon.terminate()


def test_history_outlives_the_home_with_the_command_that_deleted_it(home, other, repo, outside, rsyslog):
    agent = Agent(home, repo, options=("--mirror", rsyslog))
    agent.prompt("tidy up")
    agent.run("touch a && git add -A && git commit -m Work")
    agent.stop()
    agent.send("PreToolUse", **agent.call(command="rm -rf tests/ ~/"))
    shutil.rmtree(home.path)
    wait_until(lambda: "rm -rf" in (outside / "log").read_text())
    other.run("import", outside / "log")
    assert column(other.calls(), "command", "prompt", "outcome") == [
        ("touch a && git add -A && git commit -m Work", "tidy up", "ok"), ("rm -rf tests/ ~/", "tidy up", "unknown")]
    assert column(other.of_type("commit"), "subject") == ["Start", "Work"]


def test_what_exceeds_a_syslog_message_is_cut_and_marked(home, other, outside, rsyslog):
    Agent(home, options=("--mirror", rsyslog)).claim("echo " + '"é\\' * 20000)
    wait_until(lambda: "call_ended" in (outside / "log").read_text())
    other.run("import", outside / "log")
    command, = other.commands()
    assert command.startswith('echo "é\\') and command.endswith("[cmdwake: cut for syslog]")
    home.run("verify", "--against", outside / "log")


def test_a_long_list_of_changes_is_cut_for_syslog_and_the_command_is_not(home, other, repo, outside, rsyslog):
    command = "touch $(seq 300); date >> ~/.bashrc # " + "and a long remark " * 20
    Agent(home, repo, options=("--mirror", rsyslog)).run(command)
    wait_until(lambda: "call_ended" in (outside / "log").read_text())
    other.run("import", outside / "log")
    call, = other.calls("--file", home.path / ".bashrc")
    assert (call["command"], call["changed_count"]) == (command, 301) and len(call["changed"]) < 200
    assert "cut for syslog" not in (outside / "log").read_text()
    home.run("verify", "--against", outside / "log")


def test_a_file_mirror_is_masked_has_no_output_and_shows_a_cut_tail(home, other, outside):
    mirror, secret = outside / "mirror.jsonl", fake_secret()
    home.configure(f'mirror = "{mirror}"')
    agent = Agent(home)
    agent.claim(f"SMTP_PASSWORD={secret} ./send", "the-output")
    agent.stop()
    text = mirror.read_text()
    assert secret not in text and "the-output" not in text
    assert column(parse_lines(text), "kind") == ["call_started", "call_ended", "turn_ended", "head"]
    assert " 0 new events" in home.out("import", mirror)
    other.run("import", "-", stdin=text)  # as `journalctl -o cat` gives it
    assert other.commands() == home.commands()

    home.run("verify", "--against", mirror)
    home.sql("DELETE FROM journal WHERE seq > 1")
    home.run("rebuild")
    assert "the store lacks 2 events" in home.out("verify", "--against", mirror, status=1)


def test_a_dead_mirror_makes_one_gap_for_each_outage(home, outside):
    agent = Agent(home, options=("--mirror", f"syslog:{outside}/socket"))
    for outage in (1, 2):
        agent.claim("ls")
        agent.claim("ls")
        assert len(home.gaps()) == outage
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as daemon:
            daemon.bind(f"{outside}/socket")
            agent.claim("pwd")
            assert b"pwd" in daemon.recv(9000)
        os.unlink(outside / "socket")


@pytest.mark.parametrize("kind", ["socket", "fifo"])
def test_a_mirror_that_never_reads_does_not_hold_the_hook(home, outside, kind):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as daemon:
        daemon.bind(f"{outside}/socket")
        os.mkfifo(outside / "fifo")
        agent = Agent(home, options=("--mirror", f"syslog:{outside}/socket" if kind == "socket" else outside / "fifo"))
        home.hook("".join(json.dumps(agent.finished("ls")) for _ in range(700)), *agent.options)
        agent.claim("ls")
    assert len(home.calls()) == 701 and len(home.gaps()) == 1
