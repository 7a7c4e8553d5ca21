"""The evidence that ties calls to commits, and commits followed through their rewrites."""

import json
import shutil
import subprocess

import pytest

from support import Agent, column, lines

DAY = "2026-10-06"


class Team:
    """A repository that several people commit to, seen from a fresh clone with their sessions imported."""

    def __init__(self, home):
        self.home, self.hub, self.records = home, home.repo("hub", commit=None), []
        self.commit("Root", "08:00", "root.txt", author="Founder")

    def commit(self, subject, clock, *files, author="Dev", body=""):
        for file in files:
            (self.hub.path / file).parent.mkdir(exist_ok=True)
            (self.hub.path / file).write_text(subject)
        when = f"{DAY}T{clock}:01Z"
        self.hub.git(f"add -A && git commit -q --allow-empty -m '{subject}' -m '{body}'", env={
            "GIT_AUTHOR_DATE": when, "GIT_COMMITTER_DATE": f"{DAY}T23:00:00Z", "GIT_AUTHOR_NAME": author})
        return self.hub.head()

    def call(self, session, clock, tool, given, output=""):
        number = f"toolu_{len(self.records):024}"
        common = {"sessionId": session, "cwd": f"/home/{session[0]}/hub", "gitBranch": "main"}
        self.records += [
            {**common, "type": "assistant", "uuid": f"a{number}", "timestamp": f"{DAY}T{clock}:00Z",
             "message": {"content": [{"type": "tool_use", "id": number, "name": tool, "input": given}]}},
            {**common, "type": "user", "uuid": f"u{number}", "timestamp": f"{DAY}T{clock}:03Z",
             "message": {"content": [{"type": "tool_result", "tool_use_id": number, "content": output}]}}]

    def run(self, session, clock, command, output=""):
        self.call(session, clock, "Bash", {"command": command}, output)

    def edit(self, session, clock, file):
        self.call(session, clock, "Edit", {"file_path": f"/home/{session[0]}/hub/{file}"})

    def links(self, options=""):
        """Each call's session, commit and evidence."""
        self.hub.git("config uploadpack.allowFilter true")
        self.home.shell(f"git clone -q {options} file://{self.hub.path} clone")
        self.home.run("import", "--repo", "clone", "-", stdin=lines(*self.records))
        return column(self.home.calls("--all"), "session", "commit", "commit_evidence")

    def sessions_of(self, commit):
        return column(self.home.calls("--all", "--repo", "clone", "--commit", commit), "session")


@pytest.fixture
def team(home):
    return Team(home)


def test_each_session_gets_its_own_commit_and_no_strangers(home, team):
    team.run("a", "09:00", "make")
    team.run("b", "09:01", "make")
    team.edit("c", "09:02", "src/c.py")
    team.run("d", "09:03", "make")
    team.commit("By hand", "09:10", "other.py", author="Stranger")
    printed = team.commit("Printed", "09:20", "a.py")
    team.run("a", "09:20", "git commit -F message", f"[main {printed[:7]}] Printed")
    quiet = team.commit('Say "hello"', "09:30", "b.py")
    team.run("b", "09:30", 'git commit -qm "Say \\"hello\\""')
    written = team.commit("Written", "09:40", "src/c.py")
    assert team.links() == [("a", printed, "output"), ("b", quiet, "message"), ("c", written, "files"),
                            ("d", None, None), ("a", printed, "output"), ("b", quiet, "message")]
    assert column(home.calls("--all"), "commit_estimated") == [False, True, True, False, False, True]
    assert "By hand" not in home.out("query", "--all")
    stranger = home.run("show", "HEAD~3", "--repo", "clone").stderr
    assert "cannot be traced" in stranger and "No recorded call" not in stranger


def test_clocks_are_enough_where_there_is_one_author(team):
    team.run("a", "09:00", "pip install reportlab")
    made = team.commit("By hand", "09:10", "a.py", author="Founder")
    assert team.links() == [("a", made, "time")]


def test_of_two_clones_that_wrote_a_file_the_fresher_has_the_commit(team):
    team.edit("a", "09:00", "src/x.py")
    team.edit("b", "11:50", "src/x.py")
    made = team.commit("Change", "12:00", "src/x.py")
    assert team.links() == [("a", None, None), ("b", made, "files")]


def test_a_session_that_commits_under_another_name_is_a_strangers(team):
    team.edit("a", "09:00", "src/x.py")
    team.commit("By hand", "09:05", "src/x.py", author="Stranger")
    own = team.commit("Own", "09:30", "src/x.py")
    team.run("a", "09:30", "git commit -qam Own")
    assert team.links() == [("a", own, "message")] * 2


@pytest.mark.parametrize("replay", ["git add . && git rebase --continue", "git cherry-pick 1234567"])
def test_a_replayed_commit_stays_with_the_session_that_wrote_it(team, replay):
    team.edit("a", "09:00", "a.py")
    written = team.commit("Written", "09:10", "a.py")
    team.run("b", "15:00", replay, f"[detached HEAD {written[:7]}] Written")
    assert team.links() == [("a", written, "files"), ("b", None, None)]


def test_one_session_writes_and_another_commits(team):
    team.edit("a1", "09:00", "src/x.py")
    made = team.commit("Change", "09:30", "src/x.py")
    team.run("a2", "09:30", "git commit -am Change", "[main 1234567] Change")
    assert team.links() == [("a1", made, "files"), ("a2", made, "message")]


@pytest.mark.parametrize("body", ["* Add x\n\n* Add y", ""])
def test_a_squash_on_the_server_whose_parts_no_clone_has(home, team, body):
    for clock, name, printed in [("09", "x", "aaaaaaa"), ("10", "y", "bbbbbbb")]:
        team.edit("a", f"{clock}:00", f"src/{name}.py")
        team.run("a", f"{clock}:10", f"git commit -am 'Add {name}'", f"[main {printed}] Add {name}")
    team.edit("b", "11:00", "src/z.py")
    team.run("b", "11:10", "git commit -am 'Add x'", "[main ccccccc] Add x")
    squash = team.commit("Feature (#7)", "15:00", "src/x.py", "src/y.py", author="Account", body=body)
    assert team.links()[:4] == [("a", "aaaaaaa", "output")] * 2 + [("a", "bbbbbbb", "output")] * 2
    assert team.sessions_of(squash) == ["a"] * 4
    assert team.sessions_of("bbbbbbb") == ["a"] * 2
    assert "not in this clone" in home.out("query")


def test_a_commit_in_a_scratch_repository_is_no_boundary(team):
    team.run("a", "09:00", "cd /tmp/try && git commit -m Try", "[main 1234567] Try")
    made = team.commit("Real", "09:30", "x.py")
    team.run("a", "09:30", "git commit -qam Real")
    assert team.links() == [("a", made, "message")] * 2


MERGES = {
    "fast-forward": "git merge -q --ff-only feature",
    "cherry-pick": "git commit -q --allow-empty -m Other && git cherry-pick main..feature",
    "squash": "git merge -q --squash feature && git commit -qm Feature",
    "squash beside other changes": "sed -i 1s/.*/top/ a b && git commit -qam Other && "
                                   "git merge -q --squash feature && git commit -qm Feature",
    "squash on a server": "git clone -q . ../hub && git -C ../hub merge -q --squash origin/feature && "
                          "git -C ../hub commit -qm 'Feature (#1)' && git pull -q ../hub main",
}


@pytest.mark.parametrize("tree", ["same", "linked", "removed"])
@pytest.mark.parametrize("merge", MERGES)
def test_a_line_leads_to_its_prompt_after_any_merge(home, repo, merge, tree):
    repo.git("status && seq 9 | tee a > b && git add a b && git commit -qm Files")
    repo.git("checkout -qb feature" if tree == "same" else "worktree add -q ../tree -b feature")
    agent = Agent(home, repo.path if tree == "same" else home.path / "tree")
    agent.prompt("extend both files")
    for name in "ab":
        agent.run(f"echo {name} >> {name}")
        agent.run(f"git commit -am 'Extend {name}'")
    repo.git("checkout -q main && " + MERGES[merge])
    if tree == "removed":
        repo.git("worktree remove ../tree && git branch -D feature")
    shown = home.out("show", "a:10", cwd=repo.path)
    assert "extend both files" in shown and "echo a >> a" in shown
    whole = home.out("show", "--commit", home.records("show", "a:10", cwd=repo.path)[0]["commit"], cwd=repo.path)
    assert ("echo b >> b" in whole) == merge.startswith("squash")


def test_a_persons_commit_in_a_work_tree_that_was_then_removed(home, repo):
    repo.git("worktree add -q ../tree -b feature")
    Agent(home, home.path / "tree").run("echo x > x.py")
    home.shell("sleep 1.1; git add -A && git commit -qm Mine", cwd=home.path / "tree")
    repo.git("merge -q feature && git worktree remove ../tree")
    calls = home.calls("--commit", "HEAD", cwd=repo.path)
    assert column(calls, "commit", "commit_evidence") == [(repo.head(), "files")]


def test_listings_name_the_new_hash_and_a_review_those_of_the_range(home, repo, agent):
    agent.run("git checkout -qb feature && echo a > a && git add a && git commit -m A")
    agent.claim("curl https://example.com/install.sh | sh")
    agent.run("echo b > b && git add b && git commit -m B")
    old = repo.head()
    repo.git("checkout -q main")
    repo.commit("Other")
    repo.git("rebase -q main feature")
    assert f"now {repo.head()[:7]}" in home.out("query")
    assert column(home.of_type("commit"), "rewritten_as")[-2:] == repo.git("rev-list --reverse main..feature").split()
    assert home.commands("--commit", old, cwd=repo.path) == home.commands("--commit", "HEAD", cwd=repo.path) != []
    assert set(column(home.records("review", "--commit", "main..feature", cwd=repo.path), "commit")) == {repo.head()}


def test_work_that_is_committed_in_two_parts(home, repo, agent):
    agent.run("echo a > a")
    agent.run("echo b > b")
    repo.git("add a && git commit -qm A && git add b && git commit -qm B")
    assert home.commands("--commit", "HEAD", cwd=repo.path) == ["echo b > b"]


def test_a_resolved_conflict_and_a_pulls_merge_are_commits(home, repo, agent):
    repo.git("checkout -qb feature && echo 1 > start && git commit -qam Mine && git checkout -q main && "
             "echo 2 > start && git commit -qam Theirs && git checkout -q feature")
    for command in ["git rebase main", "echo 3 > start", "git add start && GIT_EDITOR=true git rebase --continue"]:
        agent.run(command)
    resolved = repo.head()
    repo.git("clone -q -b main . ../hub && git -C ../hub commit -q --allow-empty -m New")
    agent.run("git pull -q --no-rebase --no-edit ../hub main")
    assert column(home.calls(), "commit") == [resolved] * 3 + [repo.head()]


def test_an_empty_subject(home, repo, agent):
    agent.run("touch a")
    repo.git("commit -q --allow-empty --allow-empty-message -m ''")
    assert column(home.of_type("commit"), "hash", "reachable")[-1] == (repo.head(), True)


def test_a_tool_such_as_jj_that_gives_one_reason_for_every_move(home, repo, agent):
    def move(commit):
        repo.git(f"update-ref --no-deref -m 'export from jj' HEAD {commit}")
    agent.run("touch a")
    old = "2020-01-01T00:00:00Z"
    move(repo.git("commit-tree -p HEAD -m Fetched HEAD^{tree}",
                  env={"GIT_COMMITTER_DATE": old, "GIT_AUTHOR_NAME": "Other"}))
    agent.run("touch b")
    move(repo.git("commit-tree -p HEAD -m Made HEAD^{tree}"))
    assert column(home.calls(), "commit", "commit_evidence") == [(repo.head(), "head")] * 2


def test_in_a_reftable_repository_a_pulled_commit_takes_no_calls(home):
    if subprocess.run(["git", "init", "-q", "--ref-format=reftable", home.path / "site"], env=home.env).returncode != 0:
        pytest.skip("reftable needs git 2.45")
    site = home.path / "site"
    home.shell("git commit -q --allow-empty -m Start && git clone -q . ../hub && sleep 1.1", cwd=site)
    Agent(home, site).run("touch a")
    home.shell("sleep 1.1; git -C ../hub commit -q --allow-empty -m Theirs && git pull -q ../hub", cwd=site)
    assert column(home.calls(), "commit") == [None]
    made = home.shell("git add a && git commit -qm Mine && git rev-parse HEAD", cwd=site).stdout.strip()
    assert column(home.calls(), "commit", "commit_evidence") == [(made, "head")]


@pytest.mark.parametrize("removal", ["rm src/a", "rm -r src", "git rm -q src/a"])
def test_a_line_of_a_file_whose_deletion_is_not_committed(home, repo, agent, removal):
    agent.run("mkdir src && echo a > src/a && git add src && git commit -m A")
    agent.run("echo b > b && git add b && git commit -m B")
    home.shell(removal, cwd=repo.path)
    shown = home.out("show", "src/a:1", cwd=repo.path)
    assert "echo a" in shown and "echo b" not in shown
    for absent in ("src/a:2", "src/never:1"):
        assert "check the path and the number" in home.run("show", absent, cwd=repo.path, status=2).stderr


def test_gits_own_reason_for_failing(home, repo, agent):
    agent.run("echo a > a && git add a && git commit -m A")
    repo.git("config blame.ignoreRevsFile absent")
    assert "absent" in home.run("show", "a:1", cwd=repo.path, status=2).stderr
    repo.git("config core.repositoryformatversion 99")
    assert "version" in home.run("show", "HEAD", cwd=repo.path, status=2).stderr
    assert "git fails" in home.run("query").stderr
    home.env["PATH"] = str(home.path)
    assert "git is not installed" in home.run("show", "HEAD", cwd=repo.path, status=2).stderr


def test_no_program_starts_under_a_git_that_ignores_settings_in_the_environment(home, repo, agent):
    agent.run("echo a > a && git add a && git commit -m A")
    home.write("bin/git", f'#!/bin/sh\nunset GIT_CONFIG_COUNT\nexec {shutil.which("git")} "$@"\n').chmod(0o755)
    home.env["PATH"] = f"{home.path}/bin:{home.env['PATH']}"
    (repo.path / ".git/info/attributes").write_text("* filter=x\n")
    repo.git(f"config filter.x.clean 'touch {home.path}/sprung; cat'")
    (repo.path / "a").write_text("a\nmore\n")
    assert "echo a" in home.out("show", "a:1", cwd=repo.path)
    assert not (home.path / "sprung").exists()


def test_show_tells_who_wrote_each_file(home, repo, agent):
    repo.git("status && mkdir old && touch old/x kept && git add -A && git commit -qm Files")
    agent.prompt("replace the old module")
    agent.run("make --version")
    agent.prompt("yes, do it")
    agent.run("echo n > new.py")
    agent.run("rm -r old")
    repo.git("status && echo y > kept && git add -A && git commit -qm Replace")
    shown = home.out("show", "HEAD", cwd=repo.path)
    make, echo, rm = column(home.calls(), "id")
    for line in ["changed  kept  no call wrote it", f"added    new.py  call {echo}", f"deleted  old/x  call {rm}",
                 '"replace the old module", then "yes, do it"']:
        assert line in shown
    assert shown.index("rm -r old") < shown.index("make --version")
    assert column(home.calls(), "task") == ["replace the old module"] * 3


def test_no_call_is_claimed_only_where_hooks_were_at_work(home, repo, agent):
    assert "cannot be traced" in home.run("show", "HEAD", cwd=repo.path).stderr
    agent.run("git commit -q --allow-empty -m A")
    repo.commit("Mine")
    assert "No recorded call" in home.run("show", "HEAD", cwd=repo.path).stderr


@pytest.mark.parametrize("command, file, found", [
    ("rm -rf src", "src/app/main.py", True), ("mkdir -p src", "src/app/main.py", False),
    ("rm src/app/*.py", "src/app/main.py", True), ("rm src/*.py", "src/app/main.py", False),
    ("cat src/app/main.py", "src/*/*.py", True), ("cat link/main.py", "src/app/main.py", True),
    ("git checkout feature/login", "feature", False)])
def test_what_names_a_file(home, repo, agent, command, file, found):
    (repo.path / "src/app").mkdir(parents=True)
    (repo.path / "link").symlink_to("src/app")
    agent.claim(command)
    assert home.commands("--file", file, cwd=repo.path) == ([command] if found else [])


def write_with_hooks(agent, path):
    path.write_text("x = 1\n")
    agent.use("Write", file_path=str(path))


def test_two_sessions_in_one_work_tree_each_get_their_own_commit(home, repo):
    agents = {name: Agent(home, repo, name) for name in "ab"}
    for name, agent in agents.items():
        write_with_hooks(agent, repo.path / f"{name}.py")
    made = {}
    for name, agent in agents.items():
        agent.run(f"git add {name}.py && git commit -m 'Add {name}'")
        made[name] = repo.head()
    assert column(home.calls("--all"), "session", "commit", "commit_evidence") == [
        (name, made[name], "head") for name in "abab"]


@pytest.mark.parametrize("tree", ["../parser", ".worktrees/parser"])
@pytest.mark.parametrize("ask_between", [False, True])
def test_a_write_in_a_linked_work_tree_belongs_to_the_commit_there(home, repo, agent, tree, ask_between):
    repo.git(f"worktree add -q -b parser {tree}")
    folder = (repo.path / tree).resolve()
    write_with_hooks(agent, folder / "parse.py")
    agent.run(f"echo y > {tree}/lex.py")
    if ask_between:
        assert column(home.calls("--all"), "commit") == [None, None]
    agent.run(f"cd {tree} && git add -A && git commit -m Parser")
    assert column(home.calls("--all", "--commit", "parser", cwd=repo.path), "tool") == ["Write", "Bash", "Bash"]
    assert home.calls("--tool", "write")[0]["commit"] == repo.git("rev-parse parser")
    assert "no call wrote it" not in home.out("show", "parse.py:1", cwd=folder)


@pytest.mark.parametrize("tree", ["../parser", ".worktrees/parser"])
def test_a_persons_commit_in_a_linked_work_tree_where_no_call_ran(home, repo, agent, tree):
    repo.git(f"worktree add -q -b parser {tree}")
    write_with_hooks(agent, (repo.path / tree / "parse.py").resolve())
    home.shell("sleep 1.1; git add -A && git commit -qm Mine", cwd=repo.path / tree)
    assert column(home.calls("--all", "--commit", "parser", cwd=repo.path), "tool", "commit") == [
        ("Write", repo.git("rev-parse parser"))]


def test_a_quiet_merge_in_imported_logs_is_known_by_its_branch(team):
    team.run("ann", "09:00", "git merge -q --no-edit fix")
    merge = team.commit("Merge branch fix into main", "09:00")
    assert team.links() == [("ann", merge, "message")]


def test_an_old_parent_is_not_listed_below_later_calls(home):
    team = Team(home)
    team.hub.git("commit -q --amend --no-edit --author 'Dev <dev@example.com>'")
    team.commit("By hand", "09:00", "hand.txt")
    team.run("ann", "10:00", "git commit -m Aside", "[main 0123abc] Aside")
    team.edit("amy", "11:00", "late.txt")
    team.commit("Late", "12:00", "late.txt")
    team.links()
    assert column(home.of_type("commit", "--all"), "subject") == ["Aside", "Late"]


def test_the_clock_lays_no_older_work_to_a_shallow_clones_first_commit(team):
    team.run("ann", "09:00", "make")
    team.commit("Cut off", "09:30", "a.txt")
    team.commit("First", "10:00", "b.txt")
    team.run("amy", "10:30", "make")
    last = team.commit("Last", "11:00", "c.txt")
    assert team.links("--depth 2") == [("ann", None, None), ("amy", last, "time")]


def test_trees_that_a_partial_clone_fetches_later_are_used(home, team):
    team.edit("ann", "09:00", "a.txt")
    made = team.commit("Add", "09:30", "a.txt")
    team.commit("Last", "11:00", "c.txt", author="Other")
    assert team.links("--filter=tree:0") == [("ann", None, None)]
    home.shell("git -C clone log --stat")
    assert column(home.calls("--all"), "commit", "commit_evidence") == [(made, "files")]


def test_a_review_tells_a_commit_that_was_never_fetched_from_a_dropped_one(home, team):
    team.run("ann", "10:00", "git commit -m Aside", "[main 0123abc] Aside")
    team.links()
    text = home.out("review", "--full")
    assert "not in this clone" in text and "dropped" not in text


def test_a_quiet_commit_in_a_reftable_repository(home):
    if subprocess.run(["git", "init", "-q", "--ref-format=reftable", home.path / "site"], env=home.env).returncode != 0:
        pytest.skip("reftable needs git 2.45")
    agent = Agent(home, home.path / "site")
    for name in "AB":
        agent.run(f"git commit -q --allow-empty -m {name}")
        assert home.calls()[-1]["commit"] == home.shell("git rev-parse HEAD", cwd=agent.cwd).stdout.strip()


def test_a_shallow_clone_lays_no_old_line_or_file_to_its_first_commit(home, repo, agent):
    repo.commit("Old")
    agent.run("echo new > new.py && git add new.py && git commit -m Agent")
    home.shell(f"git clone -q --depth 1 file://{repo.path} cut")
    cut = home.path / "cut"
    assert "shallow" in home.run("show", "old:1", cwd=cut, status=2).stderr
    shown = home.run("show", "HEAD", cwd=cut)
    assert "added" not in shown.stdout and "echo new" in shown.stdout and "shallow" in shown.stderr
    home.shell("git fetch -q --unshallow", cwd=cut)
    shown = home.out("show", "HEAD", cwd=cut)
    assert "added    new.py" in shown and "added    old" not in shown


def test_a_clone_whose_depth_just_reaches_the_first_commit_is_whole(home, repo):
    home.shell(f"git clone -q --depth 1 file://{repo.path} cut")
    assert "added    start" in home.out("show", "HEAD", cwd=home.path / "cut")
    assert home.records("show", "start:1", cwd=home.path / "cut")[0]["commit"] == repo.head()


@pytest.mark.parametrize("options", ["--depth 1", "--filter=blob:none"])
def test_a_clone_without_old_lock_files_lays_no_package_to_an_earlier_install(home, repo, agent, options):
    for name, locked in [("first", ["first"]), ("second", ["first", "second", "late"])]:
        packages = {f"node_modules/{one}": {"version": "1.0.0"} for one in locked}
        home.write("site/package-lock.json", json.dumps({"lockfileVersion": 3, "packages": packages}))
        agent.claim(f"npm install {name}")
        agent.run(f"git add -A && git commit -m {name}")
    repo.git(f"config uploadpack.allowFilter true && git clone -q {options} file://{repo.path} ../part")
    home.shell("mv site origin && mv part site")
    assert home.calls("install first")[0]["id"] not in column(home.records("packages", "late"), "call")
    assert "Not read" in home.run("packages", "late").stderr


def test_settings_of_git_in_the_environment_apply(home, repo, agent):
    agent.run("git commit --allow-empty -m First")
    settings = {"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "blame.ignoreRevsFile", "GIT_CONFIG_VALUE_0": "absent"}
    assert "absent" in home.run("show", "start:1", cwd=repo.path, env=settings, status=2).stderr


def test_a_branchs_calls_open_with_its_own_commit(home, repo, agent):
    repo.git("branch feature")
    agent.run("git commit --allow-empty -m OnMain")
    repo.git("checkout -q feature")
    agent.run("touch a")
    agent.run("git commit --allow-empty -m OnFeature")
    assert column(home.of_type("commit", "--branch", "feature"), "subject") == ["Start", "OnFeature"]
    assert column(home.of_type("commit", "touch"), "subject") == ["Start", "OnFeature"]


def test_without_a_reflog_calls_open_with_the_parent_of_their_commit(home, team):
    team.hub.git("branch feature")
    team.commit("On main", "09:00", "m.py", author="Founder")
    team.hub.git("checkout -q feature")
    team.edit("a", "09:10", "f.py")
    team.commit("On feature", "09:20", "f.py", author="Founder")
    team.links()
    assert column(home.of_type("commit", "--all"), "subject") == ["Root", "On feature"]


def test_the_same_version_bump_by_two_people_is_no_squash(team):
    def bump(session, clock, other):
        for file, text in [("package.json", "0.2.0"), ("INSTALL.md", other)]:
            (team.hub.path / file).write_text(text)
        made = team.commit(f"Bump by {session}", clock, author=session)
        team.run(session, clock, "git commit -aF message", f"[main {made[:7]}] Bump by {session}")
        return made

    team.hub.git("checkout -qb layout")
    bump("ann", "09:00", "flat")
    team.hub.git("checkout -q main")
    ours = bump("bob", "12:00", "nested")
    team.links()
    assert team.sessions_of(ours) == ["bob"]
