"""What earlier releases wrote, and the upgrade of their stores."""

import hashlib
import itertools
import json
import os
import shutil
import sqlite3
from contextlib import closing

import pytest

from support import BINARY, ROOT, Agent, column, parse_lines, wait_until

FORMAT_1 = ROOT / "tests/format-1"
FORMAT_2 = ROOT / "tests/format-2"
DROPPED = ["pip install reqeusts", "make", "rm -rf build"]

only_format_1 = pytest.mark.parametrize("released", [FORMAT_1], ids=["format-1"])


@pytest.fixture(params=[FORMAT_1, FORMAT_2], ids=["format-1", "format-2"])
def released(request):
    return request.param


@pytest.fixture
def upgraded(home, monkeypatch, released):
    monkeypatch.setattr(Agent, "numbers", itertools.count(1_000_000))  # the store has the first call ids already
    shutil.copytree(released / "store", home.store.parent)
    return home


def calls_of(released):
    """As that release printed them, less the file that it showed as a part of one prompt."""
    attachment = r'<file name=\"/home/dev/site/notes.txt\">\nnotes\n</file>\n'
    return parse_lines((released / "calls.jsonl").read_text().replace(attachment, ""))


def as_released(calls, released):
    """With the fields of that release. Its repository is not here, so what only git can tell is left out."""
    fields = calls_of(released)[0].keys() - ({"commit", "commit_evidence"} if released == FORMAT_2 else set())
    return [{field: call[field] for field in fields} for call in calls]


def sha256(*parts):
    return hashlib.sha256(b"".join(parts)).digest()


def grow(home, count):
    """Appends commands to the journal of format 1, by the chain's definition in docs/store.md."""
    with closing(sqlite3.connect(home.store)) as database, database:
        last, chain, time = database.execute("SELECT seq, hash, time FROM journal ORDER BY seq DESC").fetchone()
        for seq in range(last + 1, last + 1 + count):
            key, salt = os.urandom(16), os.urandom(16)
            body = json.dumps({"agent": "claude", "route": "hook", "session": f"s{seq // 100}", "tool": "Bash",
                               "call": f"toolu_grown{seq:019}", "tool_kind": "shell", "command": f"echo {seq}"})
            header = f"{seq} {key.hex()} {time} call_ended".encode()
            chain = sha256(chain, sha256(salt, body.encode()), sha256(salt), header)
            database.execute("INSERT INTO journal (seq, key, time, kind, hash, salt, body) "
                             "VALUES (?, ?, ?, 'call_ended', ?, ?, ?)", (seq, key, time, chain, salt, body))


def test_a_store_opens_whole_with_its_ids(upgraded, released):
    assert as_released(upgraded.calls("--all"), released) == as_released(calls_of(released), released)
    install, = upgraded.calls("reportlab")
    assert upgraded.records("show", install["id"])[0]["output"] == "Successfully installed reportlab-4.2.0"
    assert upgraded.sql("SELECT count(*) FROM gaps") == [(1 if released == FORMAT_2 else 0,)]


@pytest.mark.parametrize("proof", ["head.txt", "export.jsonl", "mirror.jsonl"])
def test_what_was_kept_elsewhere_still_verifies(upgraded, released, proof):
    Agent(upgraded).claim("ls")
    words = {"head.txt": ["--anchor", (released / proof).read_text().strip()],
             "export.jsonl": ["--against", released / proof],
             "mirror.jsonl": ["--against", released / proof, "--accept-erasures"]}  # it has what was scrubbed
    assert "OK: " in upgraded.out("verify", *words[proof])


@pytest.mark.parametrize("name", ["export.jsonl", "mirror.jsonl"])
def test_an_export_and_a_mirror_open_whole(home, released, name):
    home.run("import", released / name)
    fields = ("session", "tool", "outcome", "prompt")
    assert column(home.calls("--all", "--since", "2021-01-01"), *fields) == column(calls_of(released), *fields)


@only_format_1
def test_importing_again_adds_what_was_dropped_and_doubles_nothing(upgraded, released):
    before = calls_of(released)
    for _ in range(2):
        for log in sorted((released / "logs").iterdir()):
            upgraded.run("import", "-", stdin=log.read_text())
        calls = as_released(upgraded.calls("--all"), released)
        assert sorted(call["command"] for call in calls if call not in before) == sorted(DROPPED)
        assert len(calls) == len(before) + len(DROPPED)
    assert upgraded.sql("SELECT count(*) FROM journal WHERE kind = 'prompt'") == [(2,)]
    upgraded.run("review", "--fail-on", "high", status=1)
    upgraded.run("verify")


@pytest.mark.parametrize("released", [FORMAT_2], ids=["format-2"])
def test_importing_again_adds_the_commands_that_were_missed_and_doubles_nothing(upgraded, released):
    before = calls_of(released)
    editors, = [call["id"] for call in before if call["tool"] == "run_in_terminal"]
    unchanged = [(call["id"], call["command"]) for call in before if call["id"] != editors]
    for _ in range(2):
        upgraded.run("import", released / "logs")
        calls = upgraded.calls("--all")
        others = [call for call in calls if (call["id"], call["command"]) not in unchanged]
        assert column(others, "command", "outcome") == [("git push --force origin main", "ok"),
                                                        ("make client", "unknown")]
        assert others[1]["id"] == editors and len(calls) == len(before) + 1
    assert upgraded.sql("SELECT count(*) FROM prompts WHERE text = 'sum up'") == [(1,)]
    upgraded.run("verify")


def test_what_was_scrubbed_stays_masked(upgraded):
    Agent(upgraded).claim("echo hunter-two-horses")
    assert upgraded.commands("echo")[-1:] == ["echo [redacted:scrubbed]"]


@pytest.mark.parametrize("name, agent", [("claude-settings.json", "claude"), ("codex-hooks.json", "codex")])
def test_installed_hook_lines_keep_working(upgraded, released, name, agent):
    line = json.loads((released / name).read_text())["hooks"]["PostToolUse"][0]["hooks"][0]["command"]
    line = line.replace("/usr/local/bin/cmdwake", str(BINARY)).replace("/home/dev", str(upgraded.path))
    payload = upgraded.write("payload", json.dumps(Agent(upgraded).finished("make again")))
    assert upgraded.shell(f"{line} < {payload}").stdout == ""
    assert column(upgraded.calls("again"), "command", "agent") == [("make again", agent)]


@only_format_1
def test_a_hook_leaves_a_large_upgrade_to_a_reading_command(upgraded, released):
    grow(upgraded, 5000)
    Agent(upgraded).claim("make again")
    assert upgraded.sql("PRAGMA user_version") == [(1,)]
    assert upgraded.commands("again") == ["make again"]
    assert len(upgraded.calls("--all")) == len(calls_of(released)) + 5000 + 1


def derived_through(home):
    try:
        return home.sql("SELECT through FROM derivation")[0][0]
    except sqlite3.OperationalError:  # the first step has not made the table yet
        return None


@only_format_1
def test_an_upgrade_that_is_killed_midway_loses_nothing(upgraded, released):
    count = 100_000
    grow(upgraded, count)
    with upgraded.start("sessions") as reader:
        wait_until(lambda: derived_through(upgraded))
        reader.kill()
    assert 0 < derived_through(upgraded) < count
    Agent(upgraded).claim("make again")
    assert upgraded.commands("again") == ["make again"]
    assert upgraded.sql("SELECT count(*) FROM calls") == [(len(calls_of(released)) + count + 1,)]
    upgraded.run("verify", "--anchor", (released / "head.txt").read_text().strip())
