"""`show FILE:LINE` names the one call that wrote the line."""

import json

import pytest

import logs
from support import Agent, column, fake_secret, lines

BODY = "".join(f"def step_{number}(invoice):\n    return invoice.total * {number} + shipping\n" for number in range(9))


def write(agent, name, content):
    (agent.cwd / name).write_text(content)
    agent.use("Write", file_path=str(agent.cwd / name), content=content)
    return agent.home.calls("--all")[-1]["id"]


def edit(agent, name, old, new):
    path = agent.cwd / name
    path.write_text(path.read_text().replace(old, new, 1))
    agent.use("Edit", file_path=str(path), old_string=old, new_string=new)
    return agent.home.calls("--all")[-1]["id"]


def line(repo, place):
    first, *rest = repo.home.records("show", place, cwd=repo.path)
    assert first["call"] is None or first["call"] in [record.get("id") for record in rest]
    return first


def writers(repo, name):
    count = len((repo.path / name).read_text().splitlines())
    return [line(repo, f"{name}:{number + 1}")["call"] for number in range(count)]


@pytest.mark.parametrize("committed", [True, False])
def test_each_line_has_its_own_call(home, repo, agent, committed):
    agent.prompt("add the totals")
    first = write(agent, "a.py", "total = 0\ncount = 0\n")
    second = edit(agent, "a.py", "count = 0\n", "count = 0\nmean = None\n")
    again = write(agent, "a.py", "total = 0\ncount = 0\nmean = None\nlimit = 9\n")
    agent.run("cat >> a.py <<'EOF'\nprint(total, limit)\nEOF")
    with open(repo.path / "a.py", "a") as file:
        file.write("by_hand = True\n")
    commit = repo.commit("Totals") if committed else None
    assert writers(repo, "a.py") == [first, first, second, again, home.calls()[-1]["id"], None]
    assert line(repo, "a.py:3") == {"type": "line", "path": "a.py", "line": 3, "text": "mean = None",
                                    "commit": commit, "call": second}
    shown = home.out("show", "a.py:3", cwd=repo.path)
    assert f"call {second}\n" in shown and "add the totals" in shown and shown.count("\n") <= 10
    assert (f"show --commit {commit[:7]}" if committed else "not committed yet") in shown
    assert "only the file is known" in home.out("show", "a.py:6", cwd=repo.path)


def test_an_edit_of_a_piece_of_a_line(repo, agent):
    first = write(agent, "a.py", 'send(kind="text/plain", to=customer)\nlog("text/plain")\n')
    second = edit(agent, "a.py", "text/plain", "application/pdf")
    assert writers(repo, "a.py") == [second, first]


@pytest.mark.parametrize("committed", [True, False])
def test_a_rename_before_the_first_commit(repo, agent, committed):
    call = write(agent, "a.py", BODY)
    agent.run("mv a.py b.py")
    if committed:
        repo.commit("Steps")
    assert line(repo, "b.py:2:5")["call"] == call


def test_the_lines_around_tell_equal_lines_apart(repo, agent):
    first = write(agent, "a.go", "func one() {\nreturn nil\n}\n")
    second = edit(agent, "a.go", "}\n", "}\nfunc two() {\nreturn nil\n")
    repo.commit("Both")
    assert writers(repo, "a.go") == [first, first, None, second, second]


@pytest.mark.parametrize("by_hand, place", [
    ("git mv a.py b.py", "b.py:4"),
    ("sed -i 's/ \\* /*/; s/^    /\\t/' a.py", "a.py:4"),
    ("(tail -n +9 a.py; head -8 a.py) > b; mv b a.py", "a.py:14"),
    ("head -8 a.py > b.py; sed -i 1,8d a.py", "b.py:4"),
    ("sed -i 's/shipping/(shipping)/' a.py; git commit -qam Format; git rev-parse HEAD > .git-blame-ignore-revs",
     "a.py:4")])
def test_a_line_is_followed_through_renames_moves_and_reformatting(home, repo, agent, by_hand, place):
    call = write(agent, "a.py", BODY)
    commit = repo.commit("Steps")
    home.shell(f"sleep 1.1; {by_hand}", cwd=repo.path)
    repo.commit("Tidy")
    assert column([line(repo, place)], "call", "commit") == [(call, commit)]


def test_a_line_from_before_has_no_call_though_one_wrote_the_file_again(home, repo, agent):
    home.write("site/a.py", BODY)
    old = repo.commit("Old", env={"GIT_AUTHOR_DATE": "2020-01-01T00:00Z", "GIT_COMMITTER_DATE": "2020-01-01T00:00Z"})
    write(agent, "a.py", BODY + "more = 1\n")
    repo.commit("More")
    assert column([line(repo, "a.py:2")], "call", "commit") == [(None, old)]
    assert "only the commit is known" in home.out("show", "a.py:2", cwd=repo.path)


def test_an_edit_that_failed_wrote_nothing(home, repo, agent):
    call = agent.call("Write", file_path=f"{repo.path}/a.py", content=BODY)
    agent.send("PostToolUseFailure", **call, error="denied")
    home.write("site/a.py", BODY)
    assert line(repo, "a.py:2")["call"] is None


def test_outside_a_repository(home):
    call = write(Agent(home), "notes.txt", "buy more stamps\n")
    assert home.records("show", "notes.txt:1")[0]["call"] == call


PATCH = """*** Begin Patch
*** Add File: new.py
+def send(invoice):
*** Update File: old.py
*** Move to: moved.py
@@
 kept = 'as it was'
-dropped = True
+added = 'by the patch'
*** End Patch"""
CHANGES = {"new.py": {"type": "add", "content": "def send(invoice):\n"},
           "old.py": {"type": "update", "move_path": "moved.py",
                      "unified_diff": "@@ @@\n kept = 'as it was'\n-dropped = True\n+added = 'by the patch'\n"}}


def shell_call(command):
    return logs.rollout_item("function_call", name="exec_command", call_id="call_1",
                             arguments=json.dumps({"cmd": command}))


@pytest.mark.parametrize("record", [
    logs.rollout_item("custom_tool_call", name="apply_patch", call_id="call_1", input=PATCH),
    shell_call(f"apply_patch <<'EOF'\n{PATCH}\nEOF"),
    shell_call(f"apply_patch <<'EOF'\n{PATCH}\nEOF\nmake"),
    logs.rollout_item("custom_tool_call", name="exec", call_id="call_1",
                      input=f"await tools.apply_patch({json.dumps(PATCH)})"),
    {"timestamp": logs.at(1), "type": "event_msg", "payload": {"type": "item_completed", "item": {
        "type": "FileChange", "id": "call_1", "status": "completed", "changes": CHANGES}}},
], ids=["tool", "heredoc", "within a command", "code mode", "item"])
def test_a_patch_of_codex_in_an_imported_log(home, repo, record):
    home.write("site/new.py", "def send(invoice):\n")
    home.write("site/moved.py", "kept = 'as it was'\nadded = 'by the patch'\n")
    repo.commit("Patch", env={"GIT_AUTHOR_DATE": logs.at(30), "GIT_COMMITTER_DATE": logs.at(30)})
    home.run("import", "--repo", repo.path, home.write("rollout.jsonl", lines(logs.rollout_header(), record)))
    call, = column(home.calls("--all"), "id")
    assert writers(repo, "new.py") + writers(repo, "moved.py") == [call, None, call]
    assert b"by the patch" not in home.bytes_written()


@pytest.mark.parametrize("log", [
    [logs.pi_header(), *logs.pi_call("edit", {"path": "@a.py", "edits": [{"oldText": "", "newText": BODY}]})],
    [logs.copilot_event("session.start", 0, sessionId="s", context={"cwd": logs.CWD}),
     *logs.copilot_call("c1", 1, "create", path=f"{logs.CWD}/a.py", file_text=BODY)]], ids=["pi", "copilot"])
def test_an_edit_of_another_agent(home, repo, log):
    home.write("site/a.py", BODY)
    repo.commit("Steps", env={"GIT_AUTHOR_DATE": logs.at(30), "GIT_COMMITTER_DATE": logs.at(30)})
    home.run("import", "--repo", repo.path, home.write("log.jsonl", lines(*log)))
    assert line(repo, "a.py:2")["call"] == home.calls("--all")[0]["id"]


def test_an_import_adds_the_hashes_that_an_earlier_release_did_not_keep(home, other, repo):
    home.write("site/a.py", BODY)
    repo.commit("Steps", env={"GIT_AUTHOR_DATE": logs.at(30), "GIT_COMMITTER_DATE": logs.at(30)})
    log = home.write("log.jsonl", lines(logs.pi_header(), *logs.pi_call("write", {"path": "a.py", "content": BODY})))
    other.run("import", log)
    events = other.records("export")
    for event in events:
        event["body"].pop("lines", None)
    home.run("import", "--repo", repo.path, home.write("old.jsonl", lines(*events)))
    assert line(repo, "a.py:2")["call"] is None
    home.run("import", "--repo", repo.path, log)
    assert [line(repo, "a.py:2")["call"]] == column(home.calls("--all"), "id")


def test_no_hash_helps_to_guess_a_secret(home, repo, agent):
    secrets = [fake_secret(), fake_secret()]
    calls = [write(agent, f"{name}.py", f'SMTP_PASSWORD = "{secret}"\n') for name, secret in zip("ab", secrets)]
    write(agent, ".env", "GREETING=hello there\n")
    hashes = [event["body"]["lines"] for event in home.records("export") if "lines" in event["body"]]
    assert len(hashes) == 2 and hashes[0] == hashes[1]
    found = line(repo, "b.py:1")
    assert found["call"] == calls[1] and secrets[1] not in found["text"]
    assert "hello" not in home.out("show", ".env:1", cwd=repo.path)


def test_a_hostile_line_stays_text(home, repo, agent):
    write(agent, "a.md", "\x1b]0;title\x07 [link](https://example.com)\n")
    for form in ("table", "markdown", "jsonl"):
        assert "\x1b" not in home.out("show", "a.md:1", "--format", form, cwd=repo.path)
