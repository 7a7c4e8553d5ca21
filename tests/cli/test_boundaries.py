"""Which commit each call belongs to. Nothing here sleeps, so many commits share one second."""

import shutil

import pytest

from support import Agent, column, lines, transcript_call


def story(home, *words, **options):
    """The timeline in short: a command's last word, or a commit's subject in brackets."""
    return " ".join(record["command"].split()[-1] if record["type"] == "call" else
                    f"[{record['subject']}{'' if record['reachable'] is not False else '!'}]"
                    for record in home.records("query", *words, **options))


def commit(subject, options=""):
    return f"echo x >> {subject}.txt && git add -A && git commit {options} -m {subject}"


def test_a_persons_commit(home, repo, agent):
    agent.run("touch a")
    made = repo.commit("Mine")
    assert story(home) == "[Start] a [Mine]"
    agent.run("touch b")
    assert story(home) == "[Start] a [Mine] b"
    assert column(home.calls(), "commit", "commit_estimated") == [(made, False), (None, False)]
    assert column(home.of_type("commit"), "made_by", "author") == [(None, "Dev")] * 2


@pytest.mark.parametrize("options", ["", "-q"])
def test_several_commits_in_one_second(home, repo, agent, options):
    for name in "ABC":
        agent.run(f"touch {name.lower()}")
        agent.run(commit(name, options))
    assert story(home) == "[Start] a A [A] b B [B] c C [C]"
    assert column(home.of_type("commit"), "made_by") == [None, *column(home.calls("git"), "id")]
    assert not any(column(home.calls(), "commit_estimated"))


@pytest.mark.parametrize("options", ["", "-q"])
def test_two_commits_in_one_command(home, repo, agent, options):
    agent.run(commit("A", options) + " && " + commit("B", options))
    call, = home.calls()
    assert story(home) == "[Start] B [A] [B]"
    assert call["commit"] == repo.git("rev-parse HEAD~1")
    assert column(home.of_type("commit"), "made_by") == [None, call["id"], call["id"]]
    assert home.calls("--commit", "HEAD", cwd=repo.path) == [call]


def test_a_commit_that_fails_makes_no_boundary(home, agent):
    agent.run("git commit -m Nothing")
    agent.run("echo '[main 1234567] Fake'")
    assert story(home) == "[Start] Nothing Fake'"


def test_a_forged_date_does_not_move_a_commit(home, repo, agent):
    agent.run("touch a")
    repo.commit("Past", env={"GIT_COMMITTER_DATE": "2001-01-01T00:00:00Z"})
    agent.run("touch b")
    repo.commit("Future", env={"GIT_COMMITTER_DATE": "2090-01-01T00:00:00Z"})
    agent.run("touch c")
    assert story(home) == "[Start] a [Past] b [Future] c"


def test_amend(home, repo, agent):
    agent.run(commit("A"))
    agent.run("touch b")
    agent.run(commit("B", "--amend"))
    assert story(home) == "[Start] A [A!] b B [B]"
    assert story(home, "--commit", "HEAD", cwd=repo.path) == story(home)
    assert "rewritten or dropped" in home.out("query")


def test_rebase(home, repo, agent):
    repo.git("branch base && git checkout -q base")
    repo.commit("Base")
    repo.git("checkout -q main")
    agent.run("touch a")
    agent.run(commit("A"))
    agent.run("git rebase base")
    agent.run("touch b")
    assert story(home).endswith("a A [A!] base b")
    assert home.commands("--commit", "HEAD", cwd=repo.path) == ["touch a", commit("A")]


def test_a_squashed_commit_says_that_it_cannot_be_traced(home, repo, agent):
    agent.run(commit("A"))
    squashed = repo.git("commit-tree -m Squashed HEAD^{tree}")
    assert "cannot be traced" in home.run("query", "--commit", squashed, cwd=repo.path).stderr


def test_reset(home, repo, agent):
    agent.run(commit("A"))
    agent.run("git reset --hard HEAD~1")
    agent.run(commit("B"))
    assert story(home) == "[Start] A [A!] HEAD~1 B [B]"


def test_a_branch_switch_is_no_boundary(home, repo, agent):
    agent.run("git checkout -b side")
    agent.run(commit("A"))
    agent.run("git checkout main")
    agent.run(commit("B"))
    assert story(home) == "[Start] side A [A] main B [B]"
    assert column(home.calls(), "branch") == ["main", "side", "side", "main"]


def test_commits_that_a_pull_brought_are_no_boundaries(home, repo):
    repo.git("clone -q . ../clone")
    agent = Agent(home, home.path / "clone")
    agent.run("touch a")
    repo.commit("Theirs")
    agent.run("git pull -q origin")
    agent.run(commit("Ours"))
    assert story(home) == "[Start] a origin Ours [Ours]"


def test_a_linked_work_tree(home, repo, agent):
    repo.git("worktree add -q ../linked && git pack-refs --all")
    linked = Agent(home, home.path / "linked", "session-2")
    linked.run("touch l")
    agent.run(commit("M"))
    linked.run(commit("L"))
    assert story(home, "--repo", linked.cwd) == "[Start] l L [L]"
    assert story(home, "--repo", repo.path) == "[Start] M [M]"
    assert column(home.calls(), "branch") == ["linked", "main", "linked"]


def test_a_subdirectory(home, repo):
    (repo.path / "a/b").mkdir(parents=True)
    agent = Agent(home, repo.path / "a/b")
    agent.run(commit("A"))
    assert column(home.calls(), "repo", "commit") == [(str(repo.path), repo.head())]
    assert story(home, "--commit", "HEAD", cwd=agent.cwd) == "[Start] A [A]"


def test_two_repositories_at_once(home, repo, agent):
    second = home.repo("second", "Begin")
    neighbour = Agent(home, second, "session-2")
    agent.run("touch a")
    neighbour.run("touch b")
    agent.run(commit("A"))
    neighbour.run(commit("B"))
    assert column(home.calls(), "commit") == [repo.head(), second.head()] * 2
    assert story(home, "--repo", second.path) == "[Begin] b B [B]"


def test_no_commits_yet(home):
    agent = Agent(home, home.repo(commit=None))
    agent.run("touch a")
    assert story(home) == "a" and column(home.calls(), "branch", "commit") == [("main", None)]
    agent.run(commit("A"))
    assert story(home) == "a A [A]"


def test_no_repository(home):
    Agent(home).run("touch a")
    assert story(home) == "a" and column(home.calls(), "repo", "commit") == [(None, None)]
    assert "not in a git work tree" in home.run("query", "--commit", "HEAD", status=2).stderr


def test_a_deleted_repository(home, repo, agent):
    agent.run("touch a")
    agent.run(commit("A"))
    made = repo.head()
    shutil.rmtree(repo.path)
    assert story(home) == "[Start] a A [A]"
    assert column(home.of_type("commit"), "reachable") == [None, None]
    assert len(home.calls("--commit", made[:8])) == len(home.calls("--repo", repo.path)) == 2


def test_a_repository_without_a_reflog(home, repo, agent):
    repo.git("config core.logAllRefUpdates false && rm -r .git/logs")
    agent.run("touch a")
    agent.run(commit("A", "-q"))
    agent.run("touch b")
    assert story(home) == "[Start] a A [A] b"


def test_with_clocks_alone_the_commit_is_estimated(home):
    repo = home.repo(commit=None)
    for subject, clock in [("Before", "14:00"), ("After", "15:00")]:
        repo.commit(subject, env={"GIT_COMMITTER_DATE": f"2026-10-06T{clock}:00Z"})
    home.run("import", "-", stdin=lines(*transcript_call(1, "touch a", cwd=str(repo.path))))
    assert story(home) == "[Before] a [After]"
    assert column(home.calls(), "commit_estimated") == [True]


def test_a_range_of_commits(home, repo, agent):
    for name in "ABC":
        agent.run(commit(name))
    assert story(home, "--commit", "HEAD~2..HEAD", "--repo", repo.path) == "[A] B [B] C [C]"


def test_show_a_commit_or_a_line(home, repo, agent):
    Agent(home, repo, "onlooker").claim("ls")
    agent.prompt("write the mailer")
    agent.run("echo hello > mailer.py")
    repo.commit("Mailer")
    shown = home.out("show", "HEAD", cwd=repo.path)
    assert home.records("show", "mailer.py:1", cwd=repo.path)[1:] == home.records("show", "HEAD", cwd=repo.path)
    assert shown.index("write the mailer") < shown.index("onlooker") and "wrote mailer.py" in shown
    assert column(home.records("show", "HEAD", cwd=repo.path), "type") == ["commit", "call", "call"]


def test_the_repositorys_config_starts_no_program_and_nothing_is_written(home, repo, agent):
    agent.run(commit("A"))
    trap = home.write("trap", f"#!/bin/sh\ntouch {home.path}/sprung\n")
    trap.chmod(0o755)
    (repo.path / ".git/info/attributes").write_text("* diff=x filter=x\n")
    for key in ("core.pager core.fsmonitor diff.external diff.x.textconv diff.x.command filter.x.clean "
                "filter.x.process gpg.program pager.log pager.blame").split():
        repo.git(f"config {key} {trap}")
    repo.git("config log.showSignature true")
    (repo.path / "A.txt").write_text("x\nchanged\n")
    before = {path: path.stat().st_mtime_ns for path in repo.path.rglob("*")}
    for words in (["query"], ["show", "HEAD"], ["show", "A.txt:1"], ["review", "--full"],
                  ["query", "--commit", "HEAD~1..HEAD"]):
        assert "A" in home.out(*words, cwd=repo.path)
    assert not (home.path / "sprung").exists()
    assert before == {path: path.stat().st_mtime_ns for path in repo.path.rglob("*")}


def test_a_clone_opens_with_the_commit_on_which_work_began(home, repo):
    home.shell("git clone -q site clone")
    repo.commit("Before")
    home.shell("git -C clone pull -q")
    agent = Agent(home, home.path / "clone")
    agent.run("touch a")
    repo.commit("During")
    agent.run("git pull")
    agent.run("touch b")
    assert story(home) == "[Before] a pull b"


@pytest.mark.parametrize("squash", ["GIT_SEQUENCE_EDITOR='sed -i 2s/pick/fixup/' git rebase -i HEAD~2",
                                    "git reset --soft HEAD~2 && git commit -m Both"])
def test_a_local_squash_keeps_the_calls_of_all_its_parts(home, repo, agent, squash):
    agent.run(commit("A"))
    agent.run("touch b")
    agent.run(commit("B"))
    home.shell(squash, cwd=repo.path)
    assert home.commands("--commit", "HEAD", cwd=repo.path) == [commit("A"), "touch b", commit("B")]


@pytest.mark.parametrize("command", ["cd ../lib && git commit --allow-empty -m A",
                                     "git -C ../lib commit -q --allow-empty -m A"])
def test_a_commit_in_another_repository_belongs_there(home, repo, agent, command):
    lib = home.repo("lib")
    agent.run(command)
    repo.commit("Mine")
    assert column(home.calls(), "repo", "commit") == [(str(lib.path), lib.head())]
