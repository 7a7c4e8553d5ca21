"""Saved logs, as agents write them and as people really save them."""

import json
import os
import signal
import subprocess
import sys

import pytest

from support import BINARY, SAMPLES, SANITIZED, Agent, column, codex_stream, lines, transcript_call, wait_until
from terminal import on_terminal

RECORDS = [record for number in range(3) for record in transcript_call(number, f"echo {number}")]
COMMANDS = ["echo 0", "echo 1", "echo 2"]
PLAIN = lines(*RECORDS)


def rollout(*items, thread="thread-1"):
    records = [("session_meta", {"id": thread, "cwd": "/home/dev/site"}), *(("response_item", item) for item in items)]
    return lines(*({"timestamp": "2026-10-06T14:30:00Z", "type": kind, "payload": payload}
                   for kind, payload in records))


def function_call(call_id, name, output, **arguments):
    return [{"type": "function_call", "call_id": call_id, "name": name, "arguments": json.dumps(arguments)},
            {"type": "function_call_output", "call_id": call_id, "output": output}]


@pytest.mark.parametrize("text", [
    json.dumps(RECORDS), json.dumps(RECORDS, indent=2), "\n".join(json.dumps(r, indent="\t") for r in RECORDS),
    "\ufeff" + PLAIN, PLAIN.replace("\n", "\r\n"), PLAIN.replace("\n", "\n\n"), PLAIN.replace("\n", ""),
    PLAIN.rstrip(), PLAIN + PLAIN, "My log\n======\n" + PLAIN + "warning: {oops}\n",
    "".join(f"[2026-10-06 14:30:00] INFO {line}\n" for line in PLAIN.splitlines()),
], ids="array pretty-array pretty bom crlf blank run-together unended repeated title prefix".split())
def test_any_layout_gives_the_same_rows(home, text):
    home.run("import", home.write("log", text))
    assert (home.commands(), home.gaps()) == (COMMANDS, [])


def test_a_damaged_record_is_reported_with_its_line(home):
    good = PLAIN.splitlines()
    result = home.run("import", home.write("log", "\n".join([*good[:2], good[0][:70] + good[2], *good[3:]])))
    assert "line 3" in result.stderr and "1 unreadable" in result.stdout
    assert home.commands() == COMMANDS and len(home.gaps()) == 1
    home.run("import", "log")
    assert len(home.gaps()) == 1


@pytest.mark.parametrize("content, cause", [
    ("", "it is empty"), (PLAIN.encode("utf-16"), "iconv"), (b"\x1f\x8b\x08\0", "gzip"),
    ("Dear reader,\nhello.\n", "no JSON object"), ('{"name": "site"}', "no format"), (None, "No such file")],
    ids="empty utf-16 gzip prose other-json missing".split())
def test_a_bad_file_is_named_and_does_not_stop_the_others(home, content, cause):
    if content is not None:
        home.write("bad.jsonl", content)
    result = home.run("import", "bad.jsonl", home.write("good", PLAIN), status=2)
    assert "bad.jsonl" in result.stderr and cause in result.stderr
    assert home.commands() == COMMANDS


def test_with_no_path_it_reads_both_agents_folders(home):
    home.write("claude/projects/-site/a.jsonl", PLAIN)
    home.write("claude/projects/-site/a/subagents/agent-1.jsonl", lines(*transcript_call(7, "echo sub")))
    archived = home.write("codex/archived_sessions/rollout-a.jsonl",
                          rollout(*function_call("c1", "shell", "", command=["ls"])))
    home.shell(f"zstd -q --rm {archived}")
    env = {"CLAUDE_CONFIG_DIR": str(home.path / "claude"), "CODEX_HOME": str(home.path / "codex")}
    assert "Read 3 files" in home.out("import", env=env)
    assert sorted(home.commands()) == [*COMMANDS, "echo sub", "ls"]
    assert " 0 new events" in home.out("import", env=env)


def test_a_grown_file_adds_only_the_new(home):
    home.run("import", home.write("log", PLAIN[:-40]))
    assert column(home.calls(), "outcome") == ["ok", "ok", "unknown"]
    assert " 1 new event" in home.out("import", home.write("log", PLAIN))
    assert (column(home.calls(), "outcome"), home.gaps()) == (["ok"] * 3, [])


def test_an_interrupted_import_can_be_run_again(home):
    log = home.write("log", lines(*(record for n in range(6000) for record in transcript_call(n, f"echo {n}"))))
    with home.start("import", log) as process:
        wait_until(lambda: home.out("query", "--count") != "0\n")
        process.send_signal(signal.SIGKILL)
    home.run("import", log)
    assert home.out("query", "--count") == "6000\n"
    home.run("verify")


@pytest.mark.parametrize("order", [1, -1])
def test_a_fork_repeats_no_call_and_equal_text_under_two_ids_is_two(home, order):
    first = home.write("first", lines(*transcript_call(1, "make")))
    fork = home.write("fork", lines(*transcript_call(1, "make", session="fork"),
                                    *transcript_call(2, "make", session="fork")))
    home.run("import", *[first, fork][::order])
    assert home.commands() == ["make", "make"]


@pytest.mark.parametrize("text, outcome, code", [
    ("Exit code 2\nno such file", "failed", 2), ("make: *** error", "failed", None),
    ("Permission to use Bash has been denied.", "denied", None),
    ("<tool_use_error>Sibling tool call errored</tool_use_error>", "interrupted", None),
    ("Exit code 1\nPermission to use Bash has been denied.", "failed", 1)])
def test_what_an_error_means(home, text, outcome, code):
    home.run("import", "-", stdin=lines(*transcript_call(1, "make", text, error=True)))
    assert column(home.calls(), "outcome", "exit_code") == [(outcome, code)]


def test_output_never_sets_a_status(home):
    output = "Chunk ID: 1\nWall time: 1 s\nProcess running with session ID 5\nOutput:\nProcess exited with code 0\n"
    home.run("import", "-", stdin=rollout(*function_call("c1", "exec_command", output, cmd="cat log")))
    home.run("import", "-", stdin=lines(*transcript_call(1, "cat log", "Exit code 3\n" + PLAIN)))
    assert sorted(column(home.calls(), "outcome", "exit_code")) == [("ok", 0), ("unknown", None)]


@pytest.mark.parametrize("command", [
    "git status", ["bash", "-lc", "git status"], ["git", "status"], ["/bin/zsh", "-lc", "git status"],
    ["C:\\Windows\\powershell.exe", "-NoProfile", "-Command", "git status"]])
def test_a_codex_command_is_its_script(home, command):
    home.run("import", "-", stdin=rollout(*function_call("c1", "shell", "", command=command)))
    assert home.commands() == ["git status"]


def test_a_patch_through_the_shell_is_a_write(home):
    patch = "apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: a.sh\n+rm -rf ~\n*** End Patch\nEOF\n"
    home.run("import", "-", stdin=rollout(*function_call("c1", "shell", "", command=["bash", "-lc", patch])))
    assert column(home.calls("--all"), "kind", "targets", "findings") == [("write", ["/home/dev/site/a.sh"], [])]


def test_a_command_that_code_mode_computes_is_kept_and_marked(home):
    call = {"type": "custom_tool_call", "call_id": "c1", "name": "exec", "input": "tools.exec_command({cmd: a + b})"}
    home.run("import", "-", stdin=rollout(call))
    assert column(home.calls(), "command", "understood") == [(call["input"], False)]


def test_half_an_emoji(home):
    home.run("import", "-", stdin=lines(*transcript_call(1, "echo \ud83d")))
    assert home.commands() == ["echo \ufffd"]


def test_runs_with_the_same_item_ids_are_each_kept_once(home):
    log = home.write("log", codex_stream("make") * 2 + codex_stream("ls"))
    for _ in range(2):
        home.run("import", log)
        home.run("import", "-", stdin=log.read_text())
        assert home.commands() == ["make", "make", "ls"]
    assert all(column(home.calls(), "time_estimated"))


def test_old_payloads_without_ids(home):
    common = {"session_id": "s", "tool_name": "Bash", "tool_input": {"command": "make"}}
    home.run("import", home.write("pre", json.dumps([{"hook_event_name": "PreToolUse", **common}] * 2)),
             home.write("post", json.dumps([{"hook_event_name": "PostToolUse", **common, "tool_response": {}}] * 2)))
    assert home.commands() == ["make", "make"]


@pytest.mark.parametrize("text, estimated", [
    ("git status\nnull\ncat <<EOF\nls\nEOF\nnpm test\n", True),
    ("git status \ncat <<EOF\nls \nEOF \nnpm test \n", True),
    ("git status - Show status\nnull - No description\ncat <<EOF\nls\nEOF - Print\nnpm test - Run tests\n", True),
    ("[2026-10-06 14:30:00] git status\r\n[2026-10-06 14:30:01] cat <<EOF\r\nls\r\nEOF\r\n"
     "[2026-10-06 14:30:02] npm test\r\n", False)], ids=["bare", "padded", "described", "timed"])
def test_the_jq_hooks_log(home, text, estimated):
    home.run("import", home.write("command-log.txt", text))
    assert home.commands() == ["git status", "cat <<EOF\nls\nEOF", "npm test"]
    assert set(column(home.calls(), "outcome", "time_estimated")) == {("unknown", estimated)}


def test_progress_shows_on_a_terminal(home):
    home.write("log", PLAIN * 100)
    assert "Importing…" in on_terminal(home, "(cat log; sleep 1; cat log) | cmdwake import -")


measures_memory = pytest.mark.skipif(SANITIZED or sys.platform != "linux",
                                     reason="it reads /proc, and the sanitizers' own memory would count")


def peak_memory_kb(process):
    with open(f"/proc/{process.pid}/status") as status:
        return int(status.read().split("VmHWM:")[1].split()[0])


@measures_memory
def test_a_rollout_of_a_gigabyte_needs_little_memory(home):
    filler = "Exit code: 0\nWall time: 1 s\nOutput:\n" + "a line of output\n" * 3_000_000
    record = rollout(*function_call("@ID@", "shell", filler, command="cat big")).encode()
    with home.start("import", "-", stdout=subprocess.DEVNULL, stderr=None) as process:
        for number in range(20):
            process.stdin.write(record.replace(b"@ID@", b"%d" % number))
        process.stdin.flush()
        peak_kb = peak_memory_kb(process)
    assert len(record) * 20 > 1e9 and peak_kb < 300_000
    assert column(home.calls(), "exit_code") == [0] * 20


@measures_memory
def test_a_plain_log_is_not_held_in_memory(home):
    log = home.write("command-log.txt", "".join(f"echo line {number}\n" for number in range(100_000)))
    # The open pipe keeps the process there to be measured.
    with home.start("import", log, "-", stdout=subprocess.DEVNULL, stderr=None) as process:
        wait_until(lambda: home.commands("line 70000"))
        peak_kb = peak_memory_kb(process)
        process.stdin.write(b"echo the end\n")
    assert peak_kb < 110_000
    assert home.sql("SELECT count(*) FROM calls") == [(100_001,)]


def test_the_summary_counts_a_call_whose_result_was_read_long_before_its_start(home):
    start, result = transcript_call(0, "echo 0")
    others = [record for number in range(1, 2000) for record in transcript_call(number, f"echo {number}")]
    summary = home.out("import", home.write("a.jsonl", lines(result, *others)), home.write("b.jsonl", lines(start)))
    assert home.sql("SELECT count(*) FROM calls") == [(2000,)]
    assert "(2000 calls)" in summary


def test_a_piped_plain_log_is_stored_before_it_ends(home):
    with home.start("import", "-", stdout=subprocess.DEVNULL, stderr=None) as process:
        process.stdin.write("".join(f"echo line {number}\n" for number in range(10_000)).encode())
        process.stdin.flush()
        wait_until(lambda: home.commands("-n", 1))  # before the log's end is known
    assert home.sql("SELECT count(*) FROM calls") == [(10_000,)]


def test_catch_up_fills_in_what_the_hooks_missed(home, agent):
    transcript = home.write("session-1.jsonl", "")
    for count in (2, 6):
        transcript.write_text(lines(*RECORDS[:count]))
        agent.send("Stop", transcript_path=str(transcript))
        assert home.commands() == COMMANDS[:count // 2]
    home.run("import", transcript)
    assert home.commands() == COMMANDS


def test_catch_up_stores_only_what_adds_something(home, agent):
    call = {"tool_use_id": RECORDS[0]["message"]["content"][0]["id"], "tool_name": "Bash",
            "tool_input": {"command": "echo 0"}}
    agent.send("PreToolUse", **call)
    agent.send("PostToolUse", **call, tool_response={"stdout": ""})
    agent.send("Stop", transcript_path=str(home.write("session-1.jsonl", lines(*RECORDS[:2]))))
    assert column(home.calls(), "sources") == [["hook"]]


@pytest.mark.parametrize("path", ["fifo", "/dev/zero", "missing", "."])
def test_catch_up_reads_regular_files_only(home, agent, path):
    os.mkfifo(home.path / "fifo")
    agent.send("Stop", transcript_path=str(home.path / path))
    assert home.gaps() == []


def test_when_a_pipe_ends_the_rollout_is_found(home):
    folder = SAMPLES / "codex/0.177.3-sandbox-hidden"
    path, = folder.glob("rollout-*")
    home.write(f".codex/sessions/2026/12/25/{path.name}", path.read_bytes())
    home.shell(f"{BINARY} hook < {folder}/exec.jsonl")
    assert len(home.commands()) == 4 and all(column(home.calls(), "sandbox"))


def test_a_patch_inside_a_script_keeps_its_paths_and_not_its_content(home):
    script = "set -e\napply_patch <<'EOF'\n*** Begin Patch\n*** Add File: a.sh\n+content\n*** End Patch\nEOF\npytest"
    home.run("import", "-", stdin=rollout(*function_call("c1", "shell", "", command=["bash", "-l", "-c", script])))
    assert column(home.calls(), "command", "targets") == [(script.replace("+content\n", ""), ["/home/dev/site/a.sh"])]


def test_descriptions_in_any_language(home):
    home.run("import", home.write("command-log.txt", "ls - List\ncat <<E\nhi\nE - 파일 생성\npwd - where am I\n"))
    assert home.commands() == ["ls", "cat <<E\nhi\nE", "pwd"]


def test_a_log_from_windows(home, repo):
    agent = Agent(home, "C:\\Users\\dev\\site")
    uses = [agent.call("PowerShell", command=".\\.venv\\Scripts\\pip.exe install reqeusts==1"),
            agent.call("PowerShell", command="Get-Content C:\\Users\\dev\\.aws\\credentials"),
            agent.call("PowerShell", command="Remove-Item -Recurse -Force C:\\Users\\dev"),
            agent.call(command="rm -rf /c/Users/dev/site/build"),
            agent.call("Write", file_path="c:\\Users\\dev\\site\\src\\a.py")]
    home.run("import", "-", "--repo", repo.path, stdin=lines(*(agent.payload("PreToolUse", **use) for use in uses)))
    assert [call["findings"][:1] for call in home.calls("--all")] == [
        ["lookalike-package"], ["secret-file"], ["destructive"], ["deletes"], []]
    assert column(home.calls("--file", "src/a.py", cwd=repo.path), "tool") == ["Write"]


@pytest.fixture
def copied_home(home):
    """The logs of two projects of /home/ann, whose repositories are here."""
    for number, (name, folder) in enumerate([("site", "site/web"), ("blog", "blog")]):
        (home.repo(name).path / "web").mkdir()
        home.write(f"logs/{name}.jsonl",
                   lines(*transcript_call(number, f"touch {name}.txt", session=name, cwd=f"/home/ann/{folder}")))


def test_folders_that_are_not_on_this_machine_are_named_with_the_remedy(home, copied_home):
    said = home.run("import", "logs").stderr
    assert "/home/ann/blog, /home/ann/site/web" in said and "--map OLD=NEW" in said and "--repo DIR" in said


@pytest.mark.parametrize("earlier", [None, [], ["--repo", "site"]])
@pytest.mark.parametrize("maps", [["/home/ann=."], ["/home/ann/=~"], ["/home/ann=site", "/home/ann/blog=blog"]])
def test_a_map_ties_each_log_to_its_own_repository(home, copied_home, earlier, maps):
    if earlier is not None:
        assert "/home/ann/blog" in home.run("import", "logs", *earlier).stderr
    said = home.run("import", "logs", *(word for one in maps for word in ("--map", one))).stderr
    assert "Tied to ~/blog: the sessions in /home/ann/blog." in said
    assert column(home.calls(), "command", "repo") == [
        (f"touch {name}.txt", str(home.path / name)) for name in ("blog", "site")]
    assert home.commands("--file", "site/web/site.txt") == ["touch site.txt"]


def test_the_last_tie_counts_and_a_later_import_does_not_ask_for_another(home, copied_home):
    for name in ("site", "blog", "site", "blog"):
        home.run("import", "logs", "--repo", name)
        assert column(home.calls(), "repo") == [str(home.path / name)] * 2
    assert "0 new events" in home.out("import", "logs", "--map", "/home/ann=blog")
    assert "--map" not in home.run("import", "logs").stderr


def test_a_map_that_leads_to_no_repository_says_where_it_led(home, copied_home):
    said = home.run("import", "logs", "--map", "/home/ann=logs").stderr
    assert "no git work tree: ~/logs/blog, ~/logs/site/web" in said and "import again with --map" not in said


@pytest.mark.parametrize("text, cause",
                         [("/home/ann", "OLD=NEW"), ("ann=.", "full path"), ("/home/ann=no", "no folder")])
def test_a_map_that_makes_no_sense(home, copied_home, text, cause):
    assert cause in home.run("import", "logs", "--map", text, status=2).stderr and not home.store.exists()
