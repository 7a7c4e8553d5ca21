"""What `show` says to do about a look-alike, or about a package that an advisory names."""

import json
import os
import re
import time

import pytest

from installs import find_uv, npm_archive, npm_lock, wheel
from support import Agent, column, lines, transcript_call
from test_doctor import pretend_claude_is


def steps_for(home, pattern, *options):
    """By label, the lines under the title."""
    shown = home.out("show", home.calls(pattern)[0]["id"], *options)
    steps = {}
    for label, text in re.findall(r"(?m)^(.{13})(.*)$", shown.partition("\nWhat to do now\n")[2]):
        if label.strip():
            current = steps.setdefault(label.strip(), [])
        current.append(text)
    return steps


def test_an_ordinary_install_gets_none(home, repo):
    Agent(home, repo).claim("pip install requests")
    assert steps_for(home, "pip") == {}
    assert "not known to have installed it" in home.run("show", "last", "--package", "flask", status=2).stderr


def test_where_the_project_has_it_and_in_which_commits(home, repo):
    Agent(home, repo).claim("pip install reqeusts")
    assert steps_for(home, "pip")["Commits"] == ["none lists it in the manifests or lock files of that folder"]
    home.write("site/requirements.txt", "flask\nreqeusts==1.0\n")
    added = repo.commit("Add")
    home.write("site/requirements.txt", "flask\nreqeusts==1.1\n")
    repo.commit("Bump")
    steps = steps_for(home, "pip")
    assert steps["Still there"][-1] == "listed in requirements.txt"
    assert steps["Commits"] == [f"{added[:7]} added it to requirements.txt",
                                "HEAD still has it, so a fresh install brings it back"]
    assert steps["To remove"][1:] == [f"cd {repo.path} && pip uninstall -y reqeusts", "take it out of requirements.txt"]
    home.write("site/requirements.txt", "flask\n")
    removed = repo.commit("Drop")
    steps = steps_for(home, "pip")
    assert steps["Still there"][-1] == "not listed in requirements.txt"
    assert steps["Commits"][1:] == [f"{removed[:7]} took it out of requirements.txt"]


@pytest.mark.parametrize("command, removal", [
    ("uv add reqeusts", "uv remove reqeusts"), ("uv tool install reqeusts", "uv tool uninstall reqeusts"),
    ("uvx reqeusts", "uv cache clean reqeusts"), ("npm i -g expresss", "npm uninstall -g --ignore-scripts expresss"),
    ("uv add --dev reqeusts", "uv remove reqeusts --dev"),
    ("npm i expresss -w 'a {}'", "npm uninstall --ignore-scripts expresss -w 'a {}'"),
    ("pip install --target lib reqeusts", "no command is known that would reach it, and run none of its scripts")])
def test_the_command_fits_the_installer(home, command, removal):
    Agent(home).claim(command)
    assert steps_for(home, "s")["To remove"] == [removal]


@pytest.mark.parametrize("lock, option", [("# yarn lockfile v1\n", "--ignore-scripts"),
                                          ("__metadata:\n  version: 8\n", "--mode=skip-build")])
def test_each_yarn_gets_the_option_that_it_obeys(home, lock, option):
    home.write("yarn.lock", lock)
    Agent(home).claim("yarn add expresss")
    assert steps_for(home, "yarn")["To remove"] == [f"yarn remove {option} expresss"]


@pytest.mark.clients
def test_an_advisorys_hit_and_npms_real_removal_which_runs_no_script(home):
    repo = home.repo("my $(shop)")
    archive = npm_archive(home.path, "demo-spinner", "1.2.3", {})
    scripts = dict.fromkeys(["preuninstall", "uninstall", "postuninstall", "dependencies"], "touch ran")
    (repo.path / "package.json").write_text(json.dumps({"name": "shop", "scripts": scripts}))
    (repo.path / ".gitignore").write_text("node_modules\n")
    offline = {"PATH": os.environ["PATH"], "npm_config_offline": "true", "npm_config_audit": "false"}
    home.shell(f"npm install --ignore-scripts {archive}", cwd=repo.path, env=offline)
    Agent(home, repo).claim("npm ci", "added 1 package")
    added = repo.commit("Spin")

    told = home.run("packages", "--match", home.write("advisory.csv", "demo-spinner,1.2.3\n"), status=1).stderr
    steps = steps_for(home, "npm", *re.search(r"cmdwake show \d+ (.*)", told)[1].split())
    assert steps["Still there"] == ["installed in ~/my $(shop)/node_modules/demo-spinner",
                                    "listed in package-lock.json"]
    assert steps["Commits"][0] == f"{added[:7]} added it to package-lock.json"
    home.shell(steps["To remove"][-1], env=offline)
    assert not (repo.path / "node_modules/demo-spinner").exists() and not (repo.path / "ran").exists()


def test_a_dependency_counts_only_in_the_version_that_came_in(home, repo):
    home.write("site/package.json", '{"dependencies": {"ora": "8"}}')
    home.write("site/package-lock.json", npm_lock("ora@8.2.0 log", "log@1.0.0 chalk ora", "chalk@5.6.1"))
    repo.commit("Spin")
    Agent(home, repo).claim("npm ci")
    why, removal = steps_for(home, "npm", "--package", "chalk")["To remove"]
    assert why.startswith("it is there for ora") and removal.endswith(" && npm uninstall --ignore-scripts ora")
    repo.commit("Work")
    lock = home.write("site/package-lock.json", npm_lock("ora@8.2.0 chalk", "chalk@5.6.2"))
    os.utime(lock, (0, time.time() + 60))
    mended = repo.commit("Update")
    steps = steps_for(home, "npm", "--package", "chalk@5.6.1")
    assert steps["Commits"][-1] == f"{mended[:7]} took it out of package-lock.json"
    assert not any("npm uninstall" in line for line in steps.get("To remove", []))


@pytest.mark.clients
def test_uvs_real_removal_does_not_run_the_packages_start_up_file(home, repo):
    wheel(home.path, "demo-mailer", "1.0")
    uv = find_uv()
    home.shell(f"{uv} venv -p /usr/bin/python3 && {uv} pip install --no-index -f {home.path} demo-mailer",
               cwd=repo.path)
    packages, = repo.path.glob(".venv/lib/*/site-packages")
    (packages / "demo.pth").write_text(f"import os; os.makedirs('{home.path}/ran', exist_ok=True)\n")
    with (packages / "demo_mailer-1.0.dist-info/RECORD").open("a") as record:
        record.write("demo.pth,,\n")
    Agent(home, repo).claim("uv pip install demo-mailer")
    home.shell(steps_for(home, "uv", "--package", "demo_mailer")["To remove"][0],
               env={"PATH": f"{uv.parent}:/usr/bin:/bin"})
    assert not list(packages.glob("demo*")) and not (home.path / "ran").exists()


def test_what_changed_during_the_install(home, repo):
    def install():
        home.write(".ssh/authorized_keys", "a stranger's")
        home.write("site/dropped.py", "")
        return 0, ""
    Agent(home, repo).report("pip install reqeusts", install)
    assert steps_for(home, "pip")["Changed"][:2] == ["outside the work tree: ~/.ssh/authorized_keys", "dropped.py"]


def import_install(home, repo, sandboxed):
    use, result = transcript_call(1, "pip install reqeusts", cwd=str(repo.path))
    home.write(".claude/projects/-site/session-1.jsonl", lines(use, {**result, "sandboxed": sandboxed}))
    home.run("import")


@pytest.mark.parametrize("sandboxed, settings_are_older, in_reach", [
    (False, True, "~/.netrc, ~/.npmrc, ~/.ssh/id_ed25519, ~/site/.env"),
    (True, True, "~/.npmrc, ~/site/.env"),
    (True, False, "~/.netrc, ~/.npmrc, ~/site/.env")])
def test_the_credentials_in_reach_are_never_opened(home, repo, sandboxed, settings_are_older, in_reach):
    pretend_claude_is(home, "2.1.358")
    home.write(".ssh/id_ed25519.pub", "")
    for name in ".ssh/id_ed25519", ".netrc", ".npmrc", "site/.env":
        os.mkfifo(home.path / name)  # to open it would be to wait for ever
    settings = home.write(".claude/settings.json", '{"permissions": {"deny": ["Read(~/.netrc)"]}}')
    os.utime(settings, (0, 0 if settings_are_older else time.time() + 10 ** 9))
    import_install(home, repo, sandboxed)
    assert steps_for(home, "pip")["In reach"][0] == in_reach


def test_nothing_of_this_machine_is_taken_for_anothers(home):
    home.write(".netrc", "")
    home.run("import", home.write("theirs.jsonl", lines(*transcript_call(1, "pip install reqeusts"))))
    steps = steps_for(home, "pip")
    assert steps["Still there"][0].startswith("not known") and steps["In reach"][0].startswith("not known")


def test_after_an_uninstall_the_finding_says_so(home, repo):
    def messages():
        return ["python-dateutl " + mark for mark in re.findall("! (.*)", home.out("query"))]

    Agent(home, repo).claim("pip install python-dateutl")
    later = Agent(home, repo, session="later")
    later.claim("pip uninstall -y python-dateutl", code=1)
    later.claim("pip uninstall -y python-dateutl", "WARNING: Skipping python-dateutl as it is not installed.")
    later.claim("echo pip uninstall python-dateutl; npm rm python-dateutl")
    Agent(home, home.repo("other"), session="elsewhere").claim("pip uninstall -y python-dateutl")
    found = "python-dateutl looks like python-dateutil"
    assert messages() == [found]

    later.claim("python3 -m pip uninstall -y Python_Dateutl")
    uninstall = column(home.calls("Python_Dateutl"), "id")[0]
    assert f"{found}; call {uninstall} uninstalled it" in home.out("review")
    steps = steps_for(home, "pip install")
    assert steps["Still there"][0] == f"call {uninstall} uninstalled it" and "To remove" not in steps
    later.claim("pip install python-dateutl")
    assert messages() == [f"{found}; call {uninstall} uninstalled it", found]


@pytest.mark.parametrize("install, removal, counts", [
    ("cd a && npm i expresss", "cd a && npm rm expresss", True),
    ("cd a && npm i expresss", "cd b && npm rm expresss", False),
    ("npm i -g expresss", "npm rm expresss", False), ("npm i -g expresss", "cd b && npm rm -g expresss", True),
    ("cd a && pip install reqeusts", "uv pip uninstall reqeusts", True),
    ("uv add reqeusts", "uv remove reqeusts", True)])
def test_an_uninstall_counts_only_in_the_same_place(home, repo, install, removal, counts):
    agent = Agent(home, repo)
    agent.claim(install)
    agent.claim(removal)
    assert ("uninstalled it" in home.out("query")) == counts


def test_a_folder_that_is_not_checked_out_is_still_looked_up_in_git(home, repo):
    home.write("site/web/package.json", '{"dependencies": {"ora": "8"}}')
    home.write("site/web/package-lock.json", npm_lock("ora@8.2.0 chalk", "chalk@5.6.1"))
    added = repo.commit("Spin")
    Agent(home, repo).claim("cd web && npm ci")
    repo.commit("Work")
    home.shell("rm -r site/web")
    steps = steps_for(home, "npm", "--package", "chalk")
    assert steps["Commits"][0] == f"{added[:7]} added it to web/package-lock.json"
    assert steps["To remove"][-1].endswith("npm uninstall --ignore-scripts ora")


def test_a_file_that_cannot_be_read_or_has_only_the_name_does_not_pass_for_clean(home, repo):
    Agent(home, repo).claim("npm install chalk@5.6.1 expresss")
    home.write("site/package.json", '{"dependencies": {"chalk": "^5"}}')
    home.write("site/package-lock.json", "<html>")
    repo.commit("Break")
    shown = " ".join(home.out("show", home.calls("npm")[0]["id"], "--package", "chalk").split())
    assert "named in package.json, but with another version or none" in shown
    assert "none that could be read lists this version" in shown
    assert "not listed in package.json could not read" in shown and "not listed in package.json, " not in shown
