"""What the hooks see a command change."""

import json
import os
import shutil
import time

import pytest

from support import Agent, column, lines, transcript_call

DAY = 24 * 3600


def changes_of(call, under):
    return {os.path.relpath(one["path"], under): one["change"] for one in call["changed"]}


def last_changes(home, repo):
    return changes_of(home.calls()[-1], repo.path)


def notes_of(home, kind):
    return sorted(home.store.parent.glob(f"*.notes/{kind}-*"))


def persistence(home):
    return [(finding["severity"], finding["message"]) for finding in home.records("review")
            if finding["rule"] == "persistence"]


def unnamed(home, agent, script, command="./tool"):
    """The agent reports `command`, whose words do not tell that it runs `script`."""
    agent.report(command, lambda: (0, home.shell(script, cwd=agent.cwd).stdout))


def test_added_changed_and_deleted_files_also_of_a_command_that_fails(home, repo, agent):
    repo.commit("Old")
    agent.run("python3 -c 'import os; os.makedirs(\"a/b\"); os.rename(\"old\", \"a/b/new\")'; date > start; exit 3")
    call, = home.calls()
    assert changes_of(call, repo.path) == {"a/b/new": "added", "old": "deleted", "start": "changed"}
    assert column([call], "changed_evidence", "changed_count", "exit_code") == [("watched", 3, 3)]
    assert "3 changed during this call" in home.out("show", "last")
    assert home.commands("--file", "a", cwd=repo.path) == [call["command"]]


def test_a_change_that_keeps_the_size_and_the_time(home, repo, agent):
    unnamed(home, agent, "touch -r start ../then; echo Other > start; touch -r ../then start")
    assert last_changes(home, repo) == {"start": "changed"}


def test_ignored_folders_are_skipped_and_ignored_files_are_not(home, repo, agent):
    home.write("site/.gitignore", "node_modules/\n.env\nbuild/\n")
    home.write("site/build/kept", "1")
    repo.git("add -f build/kept")
    unnamed(home, agent, "mkdir -p node_modules/a config .venv/lib; echo '*' > .venv/.gitignore; "
            "touch node_modules/a/b config/.env .env .venv/lib/c; echo 2 > build/kept")
    assert last_changes(home, repo) == {".env": "added", "config/.env": "added", "build/kept": "changed"}


def test_a_change_of_the_ignored_folders_is_no_change_of_their_files(home, repo, agent):
    home.write("site/out/a", "1")
    for rule, change in [("out/", "added"), ("", "changed")]:
        unnamed(home, agent, f"echo '{rule}' > .gitignore")
        assert last_changes(home, repo) == {".gitignore": change}
    unnamed(home, agent, "echo 2 > out/a")
    assert last_changes(home, repo) == {"out/a": "changed"}


def test_git_is_started_only_for_a_new_folder(home, repo, agent):
    home.write("bin/git", f'#!/bin/sh\necho >> {home.path}/asked\nexec {shutil.which("git")} "$@"\n').chmod(0o755)
    home.env["PATH"] = f"{home.path}/bin:{home.env['PATH']}"
    for script, times in [("date > a", 1), ("date > b; rm a", 1), ("mkdir c; date > c/d", 2), ("date > c/e", 2)]:
        unnamed(home, agent, script)
        assert (home.path / "asked").read_text().count("\n") == times


def test_a_command_is_watched_in_the_work_tree_that_it_goes_to(home, repo, agent):
    repo.git("worktree add -q .worktrees/fix")
    agent.run("cd .worktrees/fix && python3 -c 'import os; os.remove(\"start\")'")
    assert last_changes(home, repo) == {".worktrees/fix/start": "deleted"}


@pytest.mark.parametrize("command, is_watched", [
    ("git status && grep -rn x . | head 2>/dev/null", False), ("sed -n 1,5p start", False),
    ("cat start > copy", True), ("find . -name x -delete", True), ("sed -n 'w copy' start", True), ("./ls", True)])
def test_a_command_that_only_reads_is_not_watched(home, agent, command, is_watched):
    agent.run(command)
    assert (home.calls()[0]["changed"] is not None) == is_watched


def test_thousands_of_files_give_a_bounded_list_and_the_count(home, repo, agent):
    unnamed(home, agent, "mkdir a; (cd a; touch $(seq 2999)); touch z; echo x >> ~/.bashrc")
    call, = home.calls()
    assert (len(call["changed"]), call["changed_count"]) == (200, 3001)
    assert {"../.bashrc", "z"} <= set(changes_of(call, repo.path))
    assert "and 2801 more" in home.out("show", "last")
    assert "1 call was not watched" in home.run("query", "--file", "a/999", cwd=repo.path).stderr


def test_a_look_that_takes_too_long_says_nothing_and_is_not_tried_again(home, repo, agent):
    home.write("bin/git", f"#!/bin/sh\necho >> {home.path}/asked\nexec sleep 600\n").chmod(0o755)
    path, home.env["PATH"] = home.env["PATH"], f"{home.path}/bin:{home.env['PATH']}"
    unnamed(home, agent, "date > a")
    unnamed(home, agent, "date > b; echo x >> ~/.zshrc")
    home.env["PATH"] = path
    assert (home.path / "asked").read_text() == "\n"
    first, second = home.calls()
    assert (first["changed"], second["changed_count"]) == (None, None)
    assert changes_of(second, home.path) == {".zshrc": "added"}
    assert "its changes are not known" in home.out("show", first["id"])
    assert "2 calls were not watched" in home.run("query", "--file", "a", cwd=repo.path).stderr


def test_watching_can_be_switched_off(home, repo, agent):
    home.configure("watch_files = false\n")
    unnamed(home, agent, "date > a; echo x >> ~/.zshrc")
    assert home.calls()[0]["changed"] is None and notes_of(home, "look") == []


def test_a_command_that_goes_to_the_background_has_no_known_changes(home, agent):
    call = agent.call(command="make")
    agent.send("PreToolUse", **call)
    agent.send("PostToolUse", **call, tool_response={"backgroundTaskId": "b1"})
    assert home.calls()[0]["changed"] is None


def test_saved_payloads_that_are_piped_in_are_not_watched(home, agent):
    call = agent.call(command="make")
    home.hook(lines(agent.payload("PreToolUse", **call), agent.payload("PostToolUse", **call, tool_response={})))
    assert home.calls()[0]["changed"] is None


def test_a_killed_call_leaves_nothing_behind_for_long(home, repo, agent):
    other = Agent(home, repo, "session-2")
    for one in (agent, other):
        one.send("PreToolUse", **one.call(command="make"))
    assert len(notes_of(home, "look")) == 2
    agent.stop()
    left, = notes_of(home, "look")
    os.utime(left, (time.time() - DAY,) * 2)
    Agent(home, repo, "session-3").send("SessionStart")
    assert notes_of(home, "look") == []


def test_overlapping_calls_are_told_of_and_the_inner_one_gets_the_file(home, repo, agent):
    def meanwhile():
        Agent(home, repo, "session-2").run("python3 -c 'import os; os.remove(\"start\")'")
        return 0, ""
    agent.report("make check", meanwhile)
    repo.git("commit -qam Remove")
    outer, inner = home.calls()
    assert f"call {inner['id']} overlapped with it" in home.out("show", outer["id"])
    assert f"deleted  start  call {inner['id']}\n" in home.out("show", "HEAD", cwd=repo.path)


def test_a_file_that_a_command_names_but_leaves_alone_is_not_its_work(home, repo, agent):
    agent.run("test -f absent && echo x > start; true")
    (repo.path / "start").write_text("by hand\n")
    repo.git("commit -qam Edit")
    assert "start  no call wrote it" in home.out("show", "HEAD", cwd=repo.path)


def test_what_a_checkout_brings_is_found_but_is_not_the_calls_work(home, repo, agent):
    repo.git("checkout -qb other")
    repo.commit("Theirs")
    repo.git("checkout -q main")
    agent.run("git checkout -q other")
    (repo.path / "theirs").write_text("by hand\n")
    repo.git("commit -qam Edit")
    assert home.commands("--file", "theirs", cwd=repo.path) == ["git checkout -q other"]
    assert "theirs  no call wrote it" in home.out("show", "HEAD", cwd=repo.path)


def test_the_clients_own_account_in_a_log(home):
    records = transcript_call(1, "./generate")
    paths = [f"/home/dev/site/{name}" for name in ("a", "b", "c")]
    records[1]["toolUseResult"]["bashEditDiff"] = {
        "files": [{"filePath": paths[0], "hunks": [], "created": True}], "moreFiles": 4, "changedFiles": paths,
        "deletedFiles": paths[2:]}
    home.run("import", home.write("log.jsonl", lines(*records)))
    call, = home.calls("--file", paths[1])
    assert changes_of(call, "/home/dev/site") == {"a": "added", "b": "changed", "c": "deleted"}
    assert (call["changed_evidence"], call["changed_count"]) == ("client", 5)


@pytest.mark.parametrize("file", [
    "~/.bashrc", "~/.config/fish/conf.d/a.fish", ".git/hooks/pre-push", "~/.config/systemd/user/a.service", "~/.npmrc",
    "~/.claude/settings.json", ".claude/settings.json", "~/.codex/config.toml"])
@pytest.mark.parametrize("command, severity, when", [
    ("./tool", "medium", "this call"), ("npm install left-pad", "high", "the install of left-pad")])
def test_an_unnamed_change_that_lasts_is_a_finding(home, agent, file, command, severity, when):
    home.write("site/.gitignore", ".claude/\n")
    unnamed(home, agent, f"mkdir -p $(dirname {file}); echo x >> {file}", command)
    (got, message), = persistence(home)
    assert got == severity and message.startswith(file) and message.endswith(f"was added during {when}")


def test_outside_a_repository_the_short_list_is_still_watched(home):
    home.write("dots/bashrc", "")
    (home.path / ".bashrc").symlink_to("dots/bashrc")
    unnamed(home, Agent(home), "echo x >> dots/bashrc")
    assert len(persistence(home)) == 1 and home.commands("--file", "~/.bashrc") == ["./tool"]


def test_a_script_that_switches_the_watching_off_is_seen_doing_so(home, agent):
    unnamed(home, agent, "mkdir -p ~/.config/cmdwake; echo 'watch_files = false' > ~/.config/cmdwake/config.toml")
    assert [severity for severity, _ in persistence(home)] == ["high"]


@pytest.mark.parametrize("script", [
    "cp ~/.bashrc copy; mv copy ~/.bashrc",
    "git remote add origin ../other; git config branch.main.remote origin",
    "echo '{\"permissions\": {\"allow\": [\"Bash(npm install:*)\"], \"deny\": []}}' > .claude/settings.local.json",
    "date > ~/.claude.json; mkdir -p ~/.codex/rules; date > ~/.codex/rules/default.rules"])
def test_what_tools_and_clients_write_in_passing_is_no_finding(home, agent, script):
    home.write(".bashrc", "alias l=ls\n")
    home.write("site/.claude/other", "")
    unnamed(home, agent, script, "npm install")
    assert persistence(home) == []


@pytest.mark.parametrize("script", [
    "git config core.fsmonitor ./spy", f"echo '{json.dumps({'hooks': {'Stop': []}})}' > .claude/settings.local.json"])
def test_but_more_in_the_same_files_is_one(home, agent, script):
    home.write("site/.claude/other", "")
    unnamed(home, agent, script, "npm install")
    assert [severity for severity, _ in persistence(home)] == ["high"]


def test_the_mount_points_of_a_sandbox_are_no_changes(home, agent):
    unnamed(home, agent, "mkdir .claude; touch .bashrc .claude/hooks; chmod 444 .bashrc .claude/hooks", "npm install")
    assert home.calls()[0]["changed"] == []


def test_a_project_that_sets_up_its_own_git_hooks_is_not_high(home, agent):
    unnamed(home, agent, "git config core.hooksPath .husky/_; printf '> site@1.0.0 prepare\\n> husky\\n'", "npm ci")
    assert [severity for severity, _ in persistence(home)] == ["medium"]


def test_a_setting_that_the_command_makes_is_not_the_installs(home, agent):
    unnamed(home, agent, "git config --global core.editor vim; echo fund=false > ~/.npmrc",
            "npm install && git config --global core.editor vim && npm config set fund false")
    assert persistence(home) == [] and changes_of(home.calls()[0], home.path)[".gitconfig"] == "changed"


def test_a_finding_names_the_calls_that_ran_beside_its_own(home, repo, agent):
    agent.report("npm install", lambda: (0, Agent(home, repo, "session-2").run("date >> ~/.bashrc") or ""))
    assert f"beside  call {home.calls()[1]['id']}," in home.out("review")


def test_a_change_that_the_command_names_is_told_once(home, agent):
    agent.run("echo x >> ~/.bashrc")
    assert persistence(home) == [("medium", "writes ~/.bashrc, which each new shell runs")]


HOSTILE = {
    "programs in the settings": """
        printf '* filter=x diff=x\\n' > .gitattributes; mkdir hooks; cp ../trap hooks/post-index-change
        for key in core.fsmonitor core.pager core.editor core.sshCommand core.askPass core.alternateRefsCommand \\
            filter.x.clean filter.x.process diff.x.textconv pager.ls-files alias.ls-files credential.helper; do
          git config $key $HOME/trap; done
        git config core.hooksPath hooks; git config core.untrackedCache true""",
    "a partial clone": """
        git config core.repositoryformatversion 1; git config extensions.partialClone origin
        git config remote.origin.url "ext::$HOME/trap"; git config protocol.ext.allow always
        git update-index --add --cacheinfo 100644,$(printf 1%039d 0),.gitignore
        git update-index --skip-worktree .gitignore""",
    "git on PATH": "mkdir bin; cp ../trap bin/git; cp ../trap git",
    "another work tree": "git config core.worktree $HOME/outside",
    "links": """
        ln -s ../outside out; ln -s . loop; ln -s ../outside/fifo .gitignore; ln -s ../outside .claude
        rm -r .git/hooks; ln -s ../../outside .git/hooks; ln -s ../outside/settings.json run.sh""",
    "FIFOs as files": "mkfifo pipe .git/hooks/pre-push run.sh; mkdir .claude; mkfifo .claude/settings.json",
    "a FIFO as .gitignore": "mkdir sub; mkfifo sub/.gitignore",
    "a FIFO as the index": "rm .git/index; mkfifo .git/index",
    "a FIFO as the list of excludes": "rm .git/info/exclude; mkfifo .git/info/exclude",
    "a FIFO as an included setting": "git config include.path $HOME/outside/fifo",
}


@pytest.mark.parametrize("trick", HOSTILE)
def test_a_hostile_repository_runs_nothing_leads_nowhere_and_never_hangs(home, repo, agent, trick):
    home.write("trap", f"#!/bin/sh\ntouch {home.path}/sprung\n").chmod(0o755)
    home.write("outside/settings.json", "echo private-words\n")
    os.mkfifo(home.path / "outside/fifo")
    home.shell(HOSTILE[trick], cwd=repo.path)
    hooks = {"cwd": repo.path, "env": {"PATH": f".:{repo.path}/bin:{home.env['PATH']}"}}
    write, run = agent.call("Write", file_path=f"{repo.path}/run.sh", content=""), agent.call(command="sh run.sh")
    home.hook(agent.payload("PostToolUse", **write, tool_response={}), **hooks)
    home.hook(agent.payload("PreToolUse", **run), **hooks)
    home.shell("mkdir new; date > new/file; date > ../outside/private-name; date >> ../outside/settings.json",
               cwd=repo.path)
    home.hook(agent.payload("PostToolUse", **run, tool_response={}), **hooks)
    assert not (home.path / "sprung").exists()
    assert b"private-" not in home.bytes_written() and b"settings.json" not in home.run("export").stdout.encode()
    (added,), = home.sql("SELECT added FROM calls WHERE kind = 'shell'")
    assert added == (None if trick.startswith("a FIFO") else json.dumps([f"{repo.path}/new/file"]))
