"""--format markdown, as GitHub's own parser reads it."""

import re
import shlex
import subprocess
from xml.etree import ElementTree

import pytest

from manual import after_the_incident
from support import Agent

HOSTILE = ["[a](http://evil.example)", "![i](http://evil.example/i.png)", "<img src=x onerror=alert(1)>", "@octocat",
           "#12", "GH-12", "www.evil.example", "a@evil.example", "a | b", "a \\| b", "`", "`` x ``", "**bold**",
           "~~gone~~", ":smile:", "&lt;", "$x$", "\n# title\n", "\n```\n<b>", "\n- [ ] item", "<!--", "\\",
           "(@octocat),", "`a` @octocat `", "`a``b` @octocat", "` ` #12", "</details>", "mailto:a@evil.example", "_a_",
           "a/b#12", "deadbeef00", "!(evil.example)", "&#64;octocat"]
OURS = {"document", "heading", "paragraph", "list", "item", "strong", "text", "code", "code_block", "softbreak",
        "table", "table_header", "table_row", "table_cell", "html_block"}
FOLD = ["<details>\n<summary>The calls, and what was checked</summary>\n", "</details>\n"]


def parse(markdown):
    extensions = [word for name in ("table", "autolink", "strikethrough", "tasklist") for word in ("-e", name)]
    xml = subprocess.run(["cmark-gfm", "--to", "xml", *extensions], input=markdown, capture_output=True, text=True,
                         check=True).stdout
    return ElementTree.fromstring(re.sub(r' xmlns="[^"]*"', "", xml))


def texts(tree, tag):
    return [node.text for node in tree.iter(tag)]


def rows(tree):
    return [["".join(node.text for node in cell) for cell in row] for row in tree.iter("table_row")]


COMMANDS = ["query --all", "sessions", "packages", "review", "show last", "show HEAD"]


@pytest.mark.parametrize("command", COMMANDS)
def test_recorded_text_stays_text(home, repo, command):
    everything = " ".join(HOSTILE)
    for number, text in enumerate([*HOSTILE, everything]):
        agent = Agent(home, repo, f"session-{number}")
        agent.prompt(f"look at {text} then END".replace("\n", " " if command in ("sessions", "packages") else "\n"))
        agent.claim(f"pip install reqeusts; rm -rf {shlex.quote('/' + text)}; : {text}", text)
    (repo.path / "a|b @octocat").touch()
    agent.run(f"git add -A; git commit -qm {shlex.quote(everything)}; echo {shlex.quote(everything)}")
    tree = parse(home.out(*command.split(), "--format", "markdown", cwd=repo.path))
    assert {node.tag for node in tree.iter()} <= OURS
    assert texts(tree, "html_block") == (FOLD if command == "review" else [])
    assert not re.search(r"[@#<>&$*~`\[_]|GH-|evil|:smile|deadbeef", " ".join(texts(tree, "text")))
    assert "@octocat" in " ".join(texts(tree, "code") + texts(tree, "code_block"))
    if command in ("sessions", "packages"):
        last_cells = [row[-1] for row in rows(tree) if not row[-1].endswith("…")]
        assert len(last_cells) >= len(HOSTILE) and all(cell.endswith("END") for cell in last_cells)


def test_a_review_has_tasks_commands_packages_and_findings(home):
    repo = after_the_incident(home)
    tree = parse(home.out("review", "--commit", "HEAD", "--format", "markdown", cwd=repo.path))
    prose = " ".join(texts(tree, "text"))
    assert "make the PDF sending work" in prose and "reqeusts looks like requests" in prose
    assert {"pip install reportlab", "python3 -m unittest", repo.head()[:7]} <= set(texts(tree, "code"))
    assert {"reportlab", "reqeusts", "python-dotenv"} <= {row[0] for row in rows(tree)}


def test_a_review_of_nothing_says_so(home):
    assert "nothing could be checked" in home.out("review", "--format", "markdown")


def test_a_command_is_given_exactly(home, agent):
    agent.claim("grep -c 'a\\|b' `ls` | wc -l")
    assert "grep -c 'a\\|b' `ls` | wc -l" in texts(parse(home.out("query", "--format", "markdown")), "code")


@pytest.mark.parametrize("prompt, code", [
    ("Fix login & sign-up, then (maybe) add v2 of the E2E suite: it's 50% done - see 1.2.3 and/or ask!", []),
    ("修复登录，然后运行测试。", []),
    ("rename a_b, c.py and (x.js).", ["a_b", "c.py", "x.js"]),
    ("run `npm test --watch`, then call load().", ["npm test --watch", "load()"])])
def test_prose_stays_prose(home, agent, prompt, code):
    agent.prompt(prompt)
    agent.use("Read", file_path="a")
    task, = next(parse(home.out("review", "--format", "markdown")).iter("list")).iter("paragraph")
    assert texts(task, "code") == code
    assert "".join(node.text for node in task) == f'"{prompt.replace("`", "")}" (1 call)'


def sections(markdown):
    unfolded = markdown.partition("<details>")[0]
    return dict(re.findall(r"(?ms)^### (.*?)\n\n(.*?)\s*(?=^###|\Z)", unfolded))


@pytest.fixture
def pull_request(home, repo, agent):
    agent.prompt(f"Implement the following plan:\n\n# Send invoices from {repo.path}/src\n\nFirst, ...")
    agent.run(f"cd {repo.path} && mkdir src && echo 1 > src/mailer.py && echo 1 > scratch.txt")
    agent.claim(f"pip install reportlab --target {home.path}/lib", "Successfully installed reportlab-4.0.0")
    agent.claim("pytest | tail", "=== 1 passed in 0.1s ===")
    agent.run("rm scratch.txt; git add -A; git commit -qm One")
    agent.prompt("handle empty orders")
    agent.claim(f"pytest {repo.path}/src | tail", "=== 1 failed in 0.1s ===")
    agent.run("echo 2 >> src/mailer.py")
    agent.stop()
    (repo.path / "by-hand.txt").touch()
    repo.git("add -A && git commit -qm Two")
    return lambda *words: home.out("review", *words, "--format", "markdown", cwd=repo.path)


def test_a_pull_requests_summary(home, pull_request):
    markdown = pull_request("--commit", "HEAD~2..HEAD")
    ids = [call["id"] for call in home.calls()]
    found = sections(markdown)
    assert list(found) == ["Tasks", "Files", "Tests", "New packages", "Findings"]
    assert re.findall(r'(?m)^- "(.*)"', found["Tasks"]) == ["Send invoices from `./src`", "handle empty orders"]
    assert found["Files"].startswith(
        f"- `by-hand.txt`: no call wrote it\n- `src/mailer.py`: calls {ids[0]}, {ids[5]}\n\n")
    assert found["Tests"] == (f"The last run with a known result **failed**: `pytest ./src | tail` (call {ids[4]}).\n"
                              "After it, 1 call wrote to the files above.")
    assert "| reportlab | 4.0.0 |" in found["New packages"]
    assert "`cd . && mkdir src" in markdown.partition("<details>")[2] and "--target ~/lib" in markdown
    assert str(home.path) not in markdown


def test_without_commits_the_files_are_those_that_were_written(pull_request):
    assert re.findall(r"(?m)^- `(.*)`", sections(pull_request())["Files"]) == ["scratch.txt", "src/mailer.py"]


@pytest.mark.parametrize("narrower", [["pytest"], ["--limit", "1"], ["--tests", "passed"]])
def test_a_call_that_a_filter_left_out_may_have_written_a_file(pull_request, narrower):
    markdown = pull_request(*narrower, "--commit", "HEAD~2..HEAD")
    assert "no call wrote it" not in markdown and "Left out:" in markdown


def test_a_high_finding_comes_first(home, agent):
    agent.claim("pip install reqeusts")
    assert next(iter(sections(home.out("review", "--format", "markdown")))) == "Findings"
