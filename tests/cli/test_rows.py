"""What a row keeps when it cannot have all, and a commit on one screen."""

import re

from support import Agent, lines, transcript_call
from terminal import on_terminal


def test_a_path_is_given_from_the_work_tree(home, repo):
    (repo.path / "web").mkdir()
    agent = Agent(home, repo.path / "web")
    for path in "web/app.js", "api/main.go":
        agent.use("Edit", file_path=f"{repo.path}/{path}")
    assert re.findall(r"Edit (\S+)", home.out("query", "--all")) == ["web/app.js", "api/main.go"]


def test_the_files_name_is_not_what_gets_cut(home, repo, agent):
    agent.use("Edit", file_path=f"{repo.path}/{'folder/' * 20}invoice.py")
    command = f"cd {repo.path} && cat {repo.path}/mailer.py {repo.path}2"
    agent.claim(command)
    shown = on_terminal(home, "cmdwake query --all", 70, NO_COLOR="1")
    assert re.search(r"(?m)Edit …\S*folder/invoice.py$", shown) and "cd … && cat …/mailer.py /" in shown
    assert max(map(len, shown.splitlines())) <= 70
    assert command in home.out("query")


def test_a_commit_fits_a_screen_and_says_how_to_list_the_rest(home, repo, agent):
    agent.prompt("add the invoices")
    agent.claim("pip install reqeusts")
    agent.claim("pytest", "=== 1 passed in 0.1s ===")
    for number in range(30):
        agent.run(f"echo {number} > file{number}.txt")
        agent.claim(f"make step{number}")
    agent.stop()
    (repo.path / "z-by-hand.txt").touch()
    repo.git("add -A && git commit -qm Invoices")

    shown = on_terminal(home, "cmdwake show HEAD", 80, cwd=repo.path, NO_COLOR="1")
    assert len(shown.splitlines()) <= 44 and len(home.out("show", "HEAD", cwd=repo.path).splitlines()) <= 44
    for text in "reqeusts", "[tests passed]", "add the invoices", "z-by-hand.txt", "and 15 more":
        assert text in shown
    rows = len(re.findall(r"(?m)^ +\d+  \d\d:", shown))
    assert f"Not shown: {62 - rows} more calls." in shown
    for hint in re.findall(r"`cmdwake (.*)`", shown):
        assert len(re.findall(r"(?m)^ +\d+  \d\d:", home.out(*hint.split(), cwd=repo.path))) == 62
    assert home.out("show", "HEAD", "--full", cwd=repo.path).count("added ") == 31


def test_files_without_a_call_do_not_crowd_out_the_others(home, repo, agent):
    agent.run("touch z.py")
    repo.git("add z.py && touch $(seq 20) && git add -A && git commit -qm All")
    shown = home.out("show", "HEAD", cwd=repo.path)
    assert shown.count("no call wrote it") == 15 and "z.py  call" in shown


def test_git_mv_writes_both_names(home, repo):
    repo.git("status && echo 1 > a.py && git add -A && git commit -qm A")
    command = "git mv a.py b.py && git commit -m Rename"
    printed = home.shell(command, cwd=repo.path).stdout
    time = repo.git("log -1 --format=%cI").strip()
    home.run("import", "-", stdin=lines(*transcript_call(1, command, printed, time=time, cwd=str(repo.path))))
    assert re.findall(r"(\S+)  call 1", home.out("show", "HEAD", cwd=repo.path))[-2:] == ["a.py", "b.py"]


def test_a_merge_points_to_what_it_brought_in(home, repo, agent):
    agent.prompt("add the invoices")
    agent.run("git checkout -qb topic && touch a && git add -A && git commit -qm A")
    repo.git("checkout -q - && git merge -q --no-ff -m Merge topic")
    hint, = re.findall(r"`cmdwake (review .*)`", home.run("show", "HEAD", cwd=repo.path).stderr)
    assert "add the invoices" in home.out(*hint.split(), "--format", "markdown", cwd=repo.path)
