"""Tampering, and what shows it."""

import hashlib
import re
import sys

import pytest

from support import ROOT, lines, transcript_call


@pytest.fixture
def recorded(home):
    """Events 1 and 2 are the first call, 3 and 4 the second, and so on. All are in the search index."""
    home.run("import", "-", stdin=lines(*(record for n in range(5)
                                          for record in transcript_call(n, f"echo {n}", f"output {n}"))))
    return home


def head_of(home):
    return re.search(r"Head: (\d+:\w{64})", home.out("verify"))[1]


def forge_chain(home):
    previous = bytes(32)
    for seq, key, time, kind, salt, body, output in home.sql(
            "SELECT seq, key, time, kind, salt, body, output FROM journal ORDER BY seq"):
        digests = b"".join(hashlib.sha256(salt + text).digest() for text in (body.encode(), output or b""))
        previous = hashlib.sha256(previous + digests + f"{seq} {key.hex()} {time} {kind}".encode()).digest()
        home.sql("UPDATE journal SET hash = ? WHERE seq = ?", previous, seq)


def independent_check(home):
    """Runs the script that docs/store.md gives."""
    script = (ROOT / "docs/examples/check_chain.py").read_text()
    return home.shell(f"{sys.executable} {home.write('check.py', script)} {home.store}", check=False)


JOURNAL_EDITS = {
    "edited": (["UPDATE journal SET body = replace(body, 'echo 1', 'true') WHERE seq = 3"], "event 3 "),
    "time": (["UPDATE journal SET time = time + 1 WHERE seq = 3"], "event 3 "),
    "removed": (["DELETE FROM journal WHERE seq = 3"], "event 3 is missing"),
    "reordered": (["UPDATE journal SET seq = -seq WHERE seq IN (3, 5)",
                   "UPDATE journal SET seq = 8 + seq WHERE seq < 0"], "event 3 "),
    "inserted": (["UPDATE journal SET seq = -seq - 1 WHERE seq >= 3", "UPDATE journal SET seq = abs(seq)",
                  "INSERT INTO journal SELECT 3, x'01', time, kind, hash, salt, NULL, body, output FROM journal "
                  "WHERE seq = 4"], "event 3 "),
    "output": (["UPDATE journal SET output = (SELECT output FROM journal WHERE seq = 2) WHERE seq = 4"], "event 4 "),
    "blanked": (["UPDATE journal SET body = NULL, salt = NULL WHERE seq = 3"], "event 3 "),
}


@pytest.mark.parametrize("edit", JOURNAL_EDITS)
def test_a_change_to_the_journal_is_named(recorded, edit):
    statements, fault = JOURNAL_EDITS[edit]
    for statement in statements:
        recorded.sql(statement)
    assert fault in recorded.out("verify", status=1)
    assert independent_check(recorded).returncode == 1


def test_an_erasure_that_no_event_lists(recorded):
    (salt, body), = recorded.sql("SELECT salt, body FROM journal WHERE seq = 3")
    digests = hashlib.sha256(salt + body.encode()).digest() + hashlib.sha256(salt).digest()
    recorded.sql("UPDATE journal SET erased_digests = ?, body = NULL, salt = NULL WHERE seq = 3", digests)
    assert "event 3 was changed in a way that no erasure" in recorded.out("verify", status=1)
    assert independent_check(recorded).returncode == 1


@pytest.mark.parametrize("statement", [
    "UPDATE calls SET command = 'true' WHERE id = 3", "DELETE FROM calls WHERE id = 9",
    "UPDATE calls SET kind = 'read' WHERE id = 3", "DELETE FROM sessions", "DROP TABLE gaps",
    "INSERT INTO prompts VALUES (1, 'session-1', 0, NULL, 'do it')",
    "INSERT INTO search (search) VALUES ('delete-all')",
    "INSERT INTO search (search, rowid, text) VALUES ('delete', 3, 'echo 1')", "UPDATE search_extent SET last_id = 999",
    "CREATE TRIGGER t AFTER INSERT ON calls BEGIN DELETE FROM calls; END"])
def test_a_change_to_what_is_derived_is_caught_and_rebuilt(recorded, statement):
    head, calls = head_of(recorded), recorded.calls("echo")
    recorded.sql(statement)
    assert "cmdwake rebuild" in recorded.out("verify", status=1)
    recorded.run("rebuild")
    assert (head_of(recorded), recorded.calls("echo")) == (head, calls)


@pytest.mark.parametrize("statement, fault", [
    ("DELETE FROM journal WHERE seq > 6", "its tail was cut"),
    ("UPDATE journal SET body = replace(body, 'echo 1', 'true')", "it was rewritten")])
def test_a_cut_tail_or_a_new_chain_needs_an_anchor_or_a_copy(recorded, statement, fault):
    head, copy = head_of(recorded), recorded.write("copy", recorded.out("export"))
    recorded.run("verify", "--anchor", head, "--against", copy)
    recorded.sql(statement)
    forge_chain(recorded)
    recorded.run("rebuild")
    assert "Not proved: that the tail was not cut" in recorded.out("verify")
    assert fault in recorded.out("verify", "--anchor", head, status=1)
    assert fault in recorded.out("verify", "--against", copy, status=1)


def test_the_documented_script_agrees_also_after_erasures(recorded):
    head = head_of(recorded)
    assert independent_check(recorded).stdout.strip() == head
    for words, stdin in [(["scrub"], "output 2"), (["prune", "--before", "now", "--output-only"], ""),
                         (["prune", "--before", "now"], "")]:
        recorded.run(*words, "--yes", stdin=stdin)
        assert independent_check(recorded).stdout.strip() == head_of(recorded) != head
        recorded.run("verify", "--anchor", head, "--accept-erasures")
