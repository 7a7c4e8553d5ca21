"""Everyday questions: texts in outputs and prompts, what is running, and what an empty answer says."""

import os
import random
import re
import shlex

import pytest

from support import SAMPLES, Agent, column, lines, parse_lines, transcript_call
from terminal import on_terminal

HIGHLIGHT = "\x1b[7m{}\x1b[0m"


@pytest.fixture
def worked(agent):
    agent.prompt("make the PDF sending work")
    agent.claim("python3 app.py", "Traceback\n  File app.py\nImportError: No module named reportlab\n", 1)
    agent.claim("pip install reportlab", "Successfully installed reportlab-4.2.0")
    agent.prompt("yes")
    agent.claim("pytest -q", "E   no module named dotenv", 2)
    agent.prompt("tidy the README")
    agent.claim("wc -l README.md", "7 README.md")
    agent.stop()
    return agent.home


def test_output_is_searched_by_the_rules_of_a_pattern(worked):
    assert worked.commands("--output", "no module named") == ["python3 app.py", "pytest -q"]
    assert worked.commands("--output", "No module named") == ["python3 app.py"]
    assert worked.commands("--output", "named (dot|x)", "--regex") == ["pytest -q"]
    assert worked.commands("pytest", "--output", "no module") == ["pytest -q"]
    assert worked.commands("no", "module", "--output") == ["python3 app.py", "pytest -q"]
    assert "│ ImportError: No module named reportlab\n" in worked.out("query", "--output", "No module")
    assert "no text to look for" in worked.run("query", "--output", status=2).stderr


def test_a_prompt_is_found_also_behind_a_yes(worked):
    assert worked.commands("--prompt", "pdf") == ["python3 app.py", "pip install reportlab", "pytest -q"]
    assert worked.commands("--prompt", "^yes$", "--regex") == ["pytest -q"]
    assert column(worked.records("sessions", "--prompt", "readme"), "commands") == [1]


def test_a_search_of_output_equals_a_plain_scan(home):
    rng = random.Random(15)
    outputs = ["x" + "".join(rng.choices("aAbBéÉ世😀 \"'%_\\\n", k=rng.randrange(200))) + "x" for _ in range(300)]
    home.run("import", "-", stdin=lines(*(record for number, output in enumerate(outputs)
                                          for record in transcript_call(number, f"echo {number}", output))))
    for _ in range(60):
        output = rng.choice(outputs)
        start = rng.randrange(len(output))
        text = output[start:start + rng.randint(1, 12)]
        text = text.lower() if rng.random() < 0.5 else text
        matcher = re.compile(re.escape(text), re.IGNORECASE if text == text.lower() else 0)
        expected = [f"echo {number}" for number, output in enumerate(outputs) if matcher.search(output)]
        assert home.commands(f"--output={text}") == expected, text


def test_verify_notices_a_signature_that_would_hide_an_output(home):
    home.run("import", "-", stdin=lines(*transcript_call(1, "make", "No module named reportlab")))
    home.sql("UPDATE search_outputs SET signature = zeroblob(16)")
    assert home.commands("--output", "reportlab") == []
    assert "wrong about the output of event" in home.run("verify", status=1).stdout
    home.run("rebuild")
    assert home.commands("--output", "reportlab") == ["make"]


def test_a_long_listing_is_whole_and_in_order(home):
    """Other threads describe its calls."""
    home.configure('[[rules]]\nid = "sevens"\nseverity = "high"\npattern = "7$"\nmessage = "ends in 7"\n')
    home.run("import", "-", stdin=lines(*(record for number in range(5000)
                                          for record in transcript_call(number, f"echo {number}"))))
    assert column(home.calls(), "command", "findings") == [
        (f"echo {number}", ["sevens"] if number % 10 == 7 else []) for number in range(5000)]
    assert home.commands("--flagged") == [f"echo {number}" for number in range(7, 5000, 10)]
    assert "ends in 7 (500 times)" in home.out("review")


def test_colours_are_dropped_for_display_and_do_not_hide_a_match(home, agent):
    output = "\x1b[1;31merror\x1b[0m: no such file\x1b]0;title\x07"
    agent.claim("make", output)
    assert "  │ error: no such file\\x1b]0;title\\x07\n" in home.out("show", "last")
    assert "│ error: no such file" in home.out("query", "--output", "error: no")
    assert home.records("show", "last")[0]["output"] == output
    home.run("rebuild")  # which gives the output a signature
    assert home.commands("--output", "error: no") == ["make"]


@pytest.mark.parametrize("words, says", [
    (["no module named"], "Searched the text of 4 commands. 2 outputs hold it: add --output."),
    (["pdf"], "The prompt behind 3 calls holds it: add --prompt."),
    (["--output", "wc -l"], "only the start and the end are kept. 1 command holds it: give the text by itself."),
    (["nowhere"], 'No commands match "nowhere". Searched the text of 4 commands.\n'),
    (["--branch", "mian"], "The recorded branches are: main."),
    (["--host", "nowhere"], f"The recorded hosts are: {os.uname().nodename}."),
])
def test_an_empty_answer_says_what_was_searched_and_where_else_to_look(worked, words, says):
    result = worked.run("query", *words)
    assert result.stdout == "" and says in result.stderr


def test_bare_words_are_one_pattern(worked):
    assert worked.commands("pip", "install") == ["pip install reportlab"]
    assert worked.commands("install", "pip") == []


def test_a_pattern_finds_the_arguments_of_an_mcp_call(home, agent):
    agent.use("mcp__db__query", sql="DELETE FROM invoices")
    assert column(home.calls("--all", "from invoices"), "tool") == ["mcp__db__query"]
    home.run("rebuild")  # which also fills the search index
    assert column(home.calls("--all", "from invoices"), "tool") == ["mcp__db__query"]
    assert "add --all" in home.run("query", "from invoices").stderr
    home.run("verify")


@pytest.mark.parametrize("columns", [60, 80, 120])
def test_a_cut_row_keeps_its_match_in_view(home, agent, columns):
    agent.prompt("words " * 40 + "needle" + " more" * 40)
    agent.claim("cd app && " + "true && " * 40 + "grep needle" + " file" * 40, "noise " * 50 + "needle" + " x" * 90)
    for words in ["needle", "--output needle", "--prompt needle"]:
        shown = on_terminal(home, f"cmdwake query {words}", columns)
        assert shown.count(HIGHLIGHT.format("needle")) == 1 and "cd app" in shown
        assert max(map(len, re.sub(r"\x1b\[\d*m", "", shown).splitlines())) <= columns


def test_by_branch(home, repo, agent):
    agent.claim("echo one")
    repo.git("switch -qc feature")
    agent.claim("echo two")
    assert home.commands("--branch", "feature") == ["echo two"]
    assert home.commands("--branch", "main") == ["echo one"]


def test_the_host_shows_when_there_are_several(home, other):
    Agent(home).claim("echo here")
    assert " on " not in home.out("query")
    Agent(other, session="session-2").claim("echo there")
    export = parse_lines(other.out("export"))
    for event in export:
        event["body"]["host"] = "runner-7"
    home.run("import", "-", stdin=lines(*export))
    assert home.commands("--host", "RUNNER-7") == ["echo there"]
    assert re.findall(r"  on (\S+)", home.out("query")) == [os.uname().nodename, "runner-7"]
    assert "runner-7:" in home.out("sessions")
    assert column(home.records("sessions", "--host", "runner-7"), "session", "host") == [("session-2", "runner-7")]


def test_a_live_session_is_running_and_not_partly_recorded(home, agent):
    agent.claim("echo done")
    agent.send("PreToolUse", **agent.call(command="sleep 100"))
    assert column(home.calls(), "command", "running") == [("echo done", False), ("sleep 100", True)]
    assert home.commands("--running") == ["sleep 100"]
    listing = home.run("query")
    assert "running sleep 100" in listing.stdout and listing.stderr == ""
    assert column(home.records("sessions", "--running"), "running", "partial") == [(True, False)]
    agent.stop()
    assert column(home.calls("sleep"), "running") == [False]
    assert home.records("sessions", "--running") == []


def test_a_call_that_started_long_ago_is_not_said_to_be_running(home):
    home.run("import", "-", stdin=lines(transcript_call(1, "sleep 100", time="2026-01-06T14:30:00Z")[0]))
    assert column(home.calls(), "running") == [None]
    assert "partly recorded" in home.run("query").stderr


def test_show_says_who_was_asked_and_who_refused(home):
    home.run("import", SAMPLES / "claude/interactive/transcripts")
    denied, = home.calls("--outcome", "denied")
    assert (denied["asked"], denied["refused_by"]) == (True, "person")
    shown = home.out("show", denied["id"])
    assert "denied by the person" in shown and "the person was asked" in shown


def test_show_last_and_raw(home, agent):
    assert "none has been recorded" in home.run("show", "last", status=2).stderr
    command = "printf 'a\tb\x1b[2J'\necho two"
    agent.claim(command)
    agent.use("Read", file_path="/etc/hostname")
    assert ": Read\n" in home.out("show", "last")
    assert home.out("show", "last", "--raw") == command + "\n"
    assert on_terminal(home, "cmdwake show last --raw") == "printf 'a\tb\\x1b[2J'\necho two\n"
    assert "runs no command" in home.run("show", home.calls("--all")[-1]["id"], "--raw", status=2).stderr


def test_show_names_the_saved_log_the_end_and_how_to_resume(home, repo):
    session = "0f6c2a52-7d3e-4b1a-9c55-3e1f0a9b8c7d"
    log = home.write("logs/saved.jsonl", lines(*transcript_call(1, "ls", session=session, cwd=str(repo.path))))
    home.run("import", log)
    Agent(home, repo, session).send("SessionEnd", reason="exit")
    shown = home.out("show", "last")
    resume = f"cd {repo.path} && claude --resume {session}"
    assert re.search(rf"ended \w+ .*\nResume with  {resume}\nSaved log    ~/logs/saved.jsonl\n", shown)
    record, = home.records("sessions")
    assert record["resume"] == resume and record["closed"] == record["ended"]
    log.unlink()
    assert "Saved log" not in home.out("show", "last")


def test_sessions_keeps_the_repository_on_a_narrow_terminal(home):
    agent = Agent(home, home.repo("a/long/way/down/to/billing"))
    agent.prompt("make the PDF sending work")
    agent.claim("ls")
    assert re.search(r"billing +make the PDF", on_terminal(home, "cmdwake sessions", 80, NO_COLOR="1"))


@pytest.mark.parametrize("command", ["query", "query --count", "query --format json", "sessions", "packages", "review",
                                     "show HEAD", "show 7"])
def test_a_store_that_does_not_exist_is_named(home, repo, command):
    result = home.run(*command.split(), "--db", "typo.db", cwd=repo.path, status=None)
    assert "There is no store at ~/site/typo.db" in result.stderr


def test_a_hint_keeps_the_filters(home):
    store = home.path / "own.db"
    for session in ["session-1", "session-2"]:
        agent = Agent(home, session=session, options=("--db", store))
        for number in range(12):
            agent.claim(f"twine upload {session}-{number}")
    shown = home.out("review", "--session", "session-2", "--db", store)
    hint = re.search(r"12 calls .* cmdwake (query .*)", shown)[1]
    assert home.commands(*shlex.split(hint)[1:]) == [f"twine upload session-2-{number}" for number in range(12)]
