"""Did an agent install one of these? Lock files, advisories and the lists for scanners."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest

from installs import find_uv, npm_archive, npm_lock, wheel
from support import ROOT, Agent, column, lines, transcript_call

TASK = "make the PDF sending work"
BEFORE = npm_lock("express@5.0.0")
AFTER = npm_lock("express@5.0.0", "pdf-maker@2.0.0 font-tools", "font-tools@1.4.0")


def save(repo, name, text):
    return repo.home.write(repo.path / name, text)


def install(agent, command, path, text):
    """Reports a command that is not run, and that leaves this lock file behind."""
    def execute():
        agent.home.write(path, text)
        return 0, "added 2 packages in 1s"
    agent.report(command, execute)


def matches(home, advisory, *fields, status=1):
    return column(home.records("packages", "--match", "-", stdin=advisory, status=status), *fields)


def notes(home, advisory, status):
    return home.run("packages", "--match", "-", stdin=advisory, status=status).stderr


def check_answer(home, command, commit, evidence="lockfile"):
    """The dependency is a hit, with the call, the task and the commit; another version of it is none."""
    call, = home.calls(command)
    assert call["outcome"] == "ok"
    assert matches(home, "Package,Version\nfont-tools,1.4.0\n", "name", "version", "match", "evidence", "call", "task",
                   "commit") == [("font-tools", "1.4.0", "hit", evidence, call["id"], TASK, commit)]
    table = home.out("packages", "--match", "-", stdin="font-tools@1.4.0", status=1)
    assert all(text in table.splitlines()[1] for text in (str(call["id"]), TASK, commit[:7]))
    assert "0 installs named nothing and had no lock file" in notes(home, "font-tools@1.4.1", 0)


@pytest.fixture
def pdf_maker(home, repo):
    """The archive of a package that depends on another, and a project for the real npm to put it in."""
    folder = home.path / "archives"
    folder.mkdir()
    fonts = npm_archive(folder, "font-tools", "1.4.0", {})
    home.env["PATH"] = f"{Path(shutil.which('npm')).parent}:{home.env['PATH']}"
    home.write(".npmrc", "offline=true\naudit=false\nfund=false\nupdate-notifier=false\n")
    save(repo, "package.json", '{"name": "site"}\n')
    save(repo, ".gitignore", "node_modules\n")
    repo.commit("Project")
    return npm_archive(folder, "pdf-maker", "2.0.0", {"font-tools": f"file:{fonts}"})


@pytest.mark.clients
def test_the_real_npm_install(home, repo, agent, pdf_maker):
    agent.prompt(TASK)
    agent.prompt("yes")
    agent.run(f"npm install {pdf_maker}")
    agent.stop()
    assert (repo.path / "node_modules/font-tools").is_dir()
    check_answer(home, "npm install", repo.commit("Send"))


@pytest.mark.clients
def test_the_real_npm_ci(home, repo, agent, pdf_maker):
    home.shell(f"npm install --package-lock-only {pdf_maker}", cwd=repo.path)
    repo.commit("Lock")
    agent.prompt(TASK)
    agent.run("npm ci")
    agent.stop()
    assert (repo.path / "node_modules/font-tools").is_dir()
    check_answer(home, "npm ci", repo.commit("Send"))


@pytest.mark.clients
@pytest.mark.parametrize("command, evidence", [("uv sync", "output"), ("uv sync --quiet", "lockfile")])
def test_the_real_uv_sync(home, repo, agent, command, evidence):
    folder = home.path / "wheels"
    folder.mkdir()
    wheel(folder, "font-tools", "1.4.0")
    wheel(folder, "pdf-maker", "2.0.0", "font-tools")
    home.env.update(PATH=f"{find_uv().parent}:{home.env['PATH']}", UV_OFFLINE="1", UV_PYTHON=sys.executable)
    save(repo, "pyproject.toml", '[project]\nname = "site"\nversion = "1.0"\ndependencies = ["pdf-maker"]\n'
                                 f'[tool.uv]\nno-index = true\nfind-links = ["{folder}"]\n')
    repo.commit("Project")
    agent.prompt(TASK)
    agent.run(command)
    agent.stop()
    assert list(repo.path.glob(".venv/lib/*/site-packages/font_tools-1.4.0.dist-info"))
    check_answer(home, "uv sync", repo.commit("Send"), evidence)


@pytest.fixture
def installed(repo, agent):
    """An agent added pdf-maker to a project that had express, and nothing is committed yet."""
    lock = save(repo, "package-lock.json", BEFORE)
    repo.commit("Lock")
    agent.prompt(TASK)
    install(agent, "npm install pdf-maker", lock, AFTER)


def test_an_install_brought_in_the_difference(home, repo, installed):
    fields = ("name", "version", "requested", "evidence", "lock_file", "lock_commit")
    for commit in (lambda: None, lambda: repo.commit("Send")):
        where = commit()
        assert column(home.records("packages", "--all"), *fields) == [
            ("pdf-maker", "2.0.0", True, "lockfile", "package-lock.json", where),
            ("font-tools", "1.4.0", False, "lockfile", "package-lock.json", where)]
    assert "Locked already when an agent installed something else" in notes(home, "express@5.0.0", 0)


def test_dependencies_are_counted_until_they_are_searched(home, installed):
    short = home.out("packages")
    assert "pdf-maker" in short and "(1 locked)" in short and "font-tools" not in short
    for pattern in ("font", "font-tools@1.4.0", "font-tools==1.4.0"):
        assert column(home.records("packages", pattern), "name", "version") == [("font-tools", "1.4.0")]
    assert home.records("packages", "font-tools@1.4.1") == []


def test_two_installs_before_one_commit_each_get_their_own(home, repo, agent, installed):
    install(agent, "npm i mailer", repo.path / "package-lock.json", npm_lock(
        "express@5.0.0", "pdf-maker@2.0.0 font-tools", "font-tools@1.4.0", "mailer@1.0.0 mime", "mime@3.0.0"))
    repo.commit("Send")
    first, second = column(home.calls(), "id")
    assert matches(home, "mime\nfont-tools\n", "name", "call") == [("font-tools", first), ("mime", second)]


def test_a_version_that_was_since_replaced_is_found(home, repo, agent, installed):
    bad = repo.commit("Send")
    install(agent, "npm update font-tools", repo.path / "package-lock.json", AFTER.replace("1.4.0", "1.4.1"))
    repo.commit("Update")
    assert matches(home, "font-tools@1.4.0", "version", "commit") == [("1.4.0", bad)]
    components = json.loads(home.out("packages", "--format", "cyclonedx"))["components"]
    assert column(components, "purl") == [
        "pkg:npm/font-tools@1.4.0", "pkg:npm/font-tools@1.4.1", "pkg:npm/pdf-maker@2.0.0"]


@pytest.mark.parametrize("sample, command, package", [
    ("npm3/package-lock.json", "npm ci", "ms@2.1.2"), ("pnpm9/pnpm-lock.yaml", "pnpm install", "ms@2.1.2"),
    ("yarn1/yarn.lock", "yarn", "ms@2.1.2"), ("bun/bun.lock", "bun install", "ms@2.1.2"),
    ("uv/uv.lock", "uv sync -q", "font-tools@1.4.0"), ("poetry/poetry.lock", "poetry install", "font-tools@1.4.0"),
    ("uv/requirements.txt", "pip install -qr requirements.txt", "font-tools@1.4.0"),
    ("cargo/Cargo.lock", "cargo build", "font_tools@1.4.0"),
    ("go/go.mod", "go mod download", "example.com/fork@1.2.1")])
def test_each_lock_file_in_a_subfolder(home, repo, agent, sample, command, package):
    path = f"apps/web/{Path(sample).name}"
    save(repo, path, (ROOT / "tests/lock-files" / sample).read_text())
    repo.commit("Lock")
    agent.claim(f"cd apps/web && {command}")
    commit = repo.commit("Send")
    assert matches(home, package, "match", "lock_file", "commit") == [("hit", path, commit)]


def test_a_requirements_file_brings_in_those_it_includes(home, repo, agent):
    save(repo, "requirements/dev.txt", "-r base.txt\n-r gone.txt\npdf-maker==2.0.0\n")
    save(repo, "requirements/base.txt", "-r dev.txt\nfont-tools==1.4.0\n")
    repo.commit("Pin")
    agent.claim("pip install -qr requirements/dev.txt")
    commit = repo.commit("Send")
    assert matches(home, "font-tools@1.4.0", "match", "lock_file", "commit") == [
        ("hit", "requirements/base.txt", commit)]
    assert "there is no gone.txt, which it includes" in " ".join(notes(home, "font-tools@1.4.0", 1).split())


@pytest.mark.parametrize("in_git", [False, True])
@pytest.mark.parametrize("included", ["../../base.txt", "{}/base.txt"])
def test_an_included_file_may_lie_outside_the_project(home, in_git, included):
    home.write("base.txt", "font-tools==1.4.0\n")
    project = home.write("app/docs/base.txt", f"-r {included.format(home.path)}\n").parent.parent
    if in_git:
        home.shell("git init -q", cwd=project)
    Agent(home, project).claim("pip install -qr docs/base.txt")
    assert matches(home, "font-tools@1.4.0", "match") == ["hit"]


def test_a_member_of_a_monorepo_uses_the_lock_file_above_it(home, repo):
    save(repo, "package-lock.json", AFTER)
    member = save(repo, "apps/web/package.json", "{}").parent
    repo.commit("Lock")
    Agent(home, member).claim("npm ci")
    assert matches(home, "font-tools@1.4.0", "lock_file", "commit") == [("package-lock.json", None)]


@pytest.mark.parametrize("printed", ["", "[main 0123abc] Send"])
def test_an_install_without_a_commit_in_the_clone_is_placed_by_time(home, repo, printed):
    for day, text in (("01", BEFORE), ("05", AFTER), ("30", BEFORE)):
        save(repo, "package-lock.json", text)
        date = f"2026-10-{day}T12:00:00Z"
        repo.commit(f"Day{day}", env={"GIT_AUTHOR_DATE": date, "GIT_COMMITTER_DATE": date,
                                      "GIT_AUTHOR_NAME": f"Dev {day}", "GIT_AUTHOR_EMAIL": f"{day}@example.com"})
    records = transcript_call(1, "npm ci")
    if printed:
        records += transcript_call(2, "git commit -m Send", printed, time="2026-10-06T14:31:00Z")
    home.run("import", home.write("session.jsonl", lines(*records)), "--repo", repo.path)
    assert matches(home, "font-tools@1.4.0", "match", "lock_commit") == [("hit", repo.git("rev-parse HEAD~1"))]
    assert "chosen by time" in notes(home, "font-tools@1.4.0", 1)


def test_a_refused_install_brought_in_nothing(home, repo, agent):
    save(repo, "package-lock.json", AFTER)
    repo.commit("Lock")
    call = agent.call(command="npm ci")
    agent.send("PreToolUse", **call)
    agent.send("PermissionDenied", **call)
    assert column(home.calls(), "outcome") == ["denied"]
    assert matches(home, "font-tools", "name", status=0) == []


@pytest.mark.parametrize("text, cause, status", [("<<<<<<< HEAD\n" + AFTER, "line 1 is not JSON", 1),
                                                 (AFTER + " " * (32 << 20), "it is larger than 32 MB", 3)],
                         ids=["merge", "size"])
def test_a_lock_file_that_cannot_be_read_is_named(home, repo, agent, text, cause, status):
    save(repo, "package-lock.json", text)
    agent.claim("npm ci")
    assert f"package-lock.json: {cause}" in notes(home, "font-tools", status)
    assert "Could not tell" in notes(home, "left-pad", 3)
    notes(home, "pkg:pypi/left-pad", 0)
    repo.commit("Send")
    assert f"package-lock.json: {cause}" in home.run("packages").stderr


def test_a_lock_file_that_is_a_pipe_is_not_waited_for(home, repo, agent):
    os.mkfifo(repo.path / "package-lock.json")
    agent.claim("npm ci")
    assert "package-lock.json: it is no regular file" in notes(home, "font-tools", 3)


def test_what_cannot_be_told_is_said(home, agent):
    agent.claim("npm install")
    agent.claim("npm install -g pdf-maker")
    agent.claim("npm install -g mailer@1.5.0")
    blind, unknown, _ = column(home.calls(), "id")
    advisory = "name,version\npdf-maker,2.0.0\nmailer,<2\n"
    assert matches(home, advisory, "name", "match") == [("pdf-maker", "possible"), ("mailer", "possible")]
    said = notes(home, advisory, 1)
    assert f"1 install named nothing and had no lock file (call {blind})" in said and "--format cyclonedx" in said
    said = home.run("packages", "pdf-maker@2.0.0").stderr
    assert f"Cannot tell for 1 install of that name whose version is not known: {unknown}" in said


def test_several_lists_and_a_folder_of_them(home, installed):
    record = {"id": "MAL-1", "affected": [{"package": {"ecosystem": "npm", "name": "font-tools"},
                                           "ranges": [{"type": "SEMVER", "events": [{"introduced": "0"}]}]}]}
    home.write("lists/osv/MAL-1.json", json.dumps(record))
    home.write("lists/README.md", "express\n")
    home.write("saved.csv",
               "\ufeffAffected packages\r\n\r\nPACKAGE;VERSION\r\nPdf-Maker;= 1.0.0 || = 2.0.0\r\n;1.0\r\n")
    words = ("packages", "--match", "lists", "--match", "saved.csv")
    assert column(home.records(*words, status=1), "name", "match") == [("pdf-maker", "hit"), ("font-tools", "hit")]
    assert "saved.csv, line 5 is not understood" in home.run(*words, status=1).stderr


@pytest.mark.parametrize("content, cause", [
    ("", "it names no package"), ("Package,Version\n", "it names no package"),
    ("Nothing has been published yet\n", "it names no package"), ("<!DOCTYPE html>", "it is a web page"),
    ("font-tools\n".encode("utf-16"), "UTF-16")])
def test_a_list_with_nothing_usable_is_an_error(home, installed, content, cause):
    result = home.run("packages", "--match", home.write("list.csv", content), status=2)
    assert result.stdout == "" and "list.csv" in result.stderr and cause in result.stderr


def test_a_missing_store_is_no_clean_record(home):
    assert "typo.db" in home.run("packages", "--db", "typo.db", "--match", "-", stdin="a@1.0.0", status=2).stderr


def test_the_lists_for_scanners(home, agent):
    agent.claim("pip install Pdf_Maker", "Successfully installed Pdf_Maker-1.0")
    agent.claim("pip install -U pdf-maker", "Successfully installed pdf-maker-2.0")
    agent.claim("pip install ./app", "Processing ./app\nSuccessfully installed private-app-0.1")
    agent.claim("npm install -g @scope/tool@1.0.0 no-version")
    agent.claim("go install example.com/tool@v1.2.0")

    result = home.run("packages", "--format", "requirements")
    header, *_, pin = result.stdout.splitlines()
    assert "pip-audit --no-deps --disable-pip" in header and pin == "pdf-maker==2.0"
    assert "private-app" not in result.stdout and "pdf-maker==1.0" in result.stderr

    result = home.run("packages", "--format", "cyclonedx")
    assert [(component["name"], component.get("purl")) for component in json.loads(result.stdout)["components"]] == [
        ("example.com/tool", "pkg:golang/example.com/tool@v1.2.0"), ("@scope/tool", "pkg:npm/%40scope/tool@1.0.0"),
        ("pdf-maker", "pkg:pypi/pdf-maker@1.0"), ("pdf-maker", "pkg:pypi/pdf-maker@2.0"), ("private-app", None)]
    assert "no-version" in result.stderr


def test_two_names_are_not_taken_for_one(home, installed):
    assert "font-tools" in home.run("packages", "pdf-maker", "font-tools", status=2).stderr


def test_a_go_module_is_found_by_the_end_of_its_path(home, agent):
    agent.claim("go get example.com/dev/pty@v1.1.24")
    found = [len(home.records("packages", asked)) for asked in ("dev/pty@1.1.24", "pty@v1.1.24", "pty@1.1.2")]
    assert found == [1, 1, 0]


def test_a_go_program_is_listed_under_its_module(home, agent):
    agent.claim("go install example.com/dev/tool/cmd/tool@v1.2.3")
    result = home.run("packages", "--format", "cyclonedx")
    assert column(json.loads(result.stdout)["components"], "purl") == [
        "pkg:golang/example.com/dev/tool@v1.2.3#cmd/tool"]
    assert "example.com/dev/tool/cmd/tool" in result.stderr


@pytest.mark.parametrize("tool, command", [
    ("Bash", "P=reqeusts; pip install $P"), ("Bash", "echo 'pip install reqeusts' > a.sh; sh a.sh"),
    ("Bash", "docker exec web pip install reqeusts"), ("PowerShell", r".venv\Scripts\pip.exe install reqeusts"),
    ("mcp__terminal__run", "pip install reqeusts")])
def test_query_and_packages_read_a_command_alike(home, agent, tool, command):
    agent.use(tool, command=command)
    assert "lookalike-package" in home.calls("--all")[0]["findings"]
    assert column(home.records("packages"), "name") == ["reqeusts"]


@pytest.mark.parametrize("command, report", [("pip install mailer", "Successfully installed mailer-3.0 mime-1.8.2\n"),
                                             ("uv pip install mailer", " + mailer==3.0\n + mime==1.8.2\n")])
def test_an_installers_report_outlasts_the_cut_of_its_output(home, other, agent, command, report):
    agent.claim(f"{command} && pytest -v", "Collecting mailer\n" * 900 + report + "test ok ....\n" * 900)
    assert matches(home, "mime==1.8.2", "name", "match", "evidence") == [("mime", "hit", "output")]
    other.run("import", "-", stdin=home.out("export"))
    assert other.records("show", "last")[0]["output"] == home.records("show", "last")[0]["output"]


def test_a_report_that_is_too_long_to_keep_clears_nothing(home, agent):
    agent.claim("uv pip install mailer", "".join(f" + {'part-' * 20}{number}==1.0\n" for number in range(1500)))
    assert "Could not tell" in notes(home, "mime==1.8.2", 3)


def test_requirements_that_git_holds_as_a_link(home, repo, agent):
    save(repo, "pins/live.txt", "mime==1.0\n")
    (repo.path / "requirements.txt").symlink_to("pins/live.txt")
    repo.commit("Link")
    agent.claim("pip install -q -r requirements.txt")
    agent.run("git commit -q --allow-empty -m Work")
    save(repo, "pins/live.txt", "mime==2.0\n")
    os.utime(repo.path / "pins/live.txt", (4e9, 4e9))
    repo.commit("Upgrade")
    assert matches(home, "mime==1.0", "name", "match") == [("mime", "hit")]


@pytest.mark.parametrize("command, status", [
    ("npm ci", 3), ("npm install mailer@1.0.0", 3), ("pip install -q -r here.txt -r gone.txt", 3),
    ("for p in a b; do pip install -q $p; done", 3), ("pip install -q $(cat pins/list)", 3),
    ("pip install -q -r here.txt", 0), ("npm install -g mailer@1.0.0", 0), ("npx tsc", 0)])
def test_a_missing_lock_file_clears_nothing(home, repo, agent, command, status):
    save(repo, "here.txt", "mailer==1.0\n")
    agent.claim(command)
    assert ("Could not tell" in notes(home, "mime@1.8.2", status)) == (status == 3)
    assert "Could not tell" not in notes(home, "pkg:cargo/mime@1.8.2", 0)


@pytest.mark.parametrize("entry, status", [("example.com/mime@1.8.2", 3), ("@acme/mime@1.8.2\nmime.js@1.8.2", 0)])
def test_a_missing_go_mod_matters_only_to_a_list_that_may_name_a_module(home, repo, agent, entry, status):
    agent.claim("go mod download")
    assert ("Could not tell" in notes(home, entry, status)) == (status == 3)


def test_a_variable_may_hold_several_packages(home, agent):
    agent.claim("ALL='flask reqeusts'; pip install $ALL")
    assert column(home.records("packages"), "name") == ["flask", "reqeusts"]
    assert len(home.calls("--rule", "lookalike-package")) == 1


def test_which_packages_have_an_install_script(home, repo, agent):
    lock = json.loads(AFTER)
    lock["packages"]["node_modules/font-tools"]["hasInstallScript"] = True
    install(agent, "npm install pdf-maker", repo.path / "package-lock.json", json.dumps(lock))
    save(repo, "web/node_modules/sharp/package.json", json.dumps({"version": "1.0.0", "scripts": {"install": "make"}}))
    agent.claim("cd web && yarn add sharp@1.0.0 ms@2.0.0")
    agent.claim("pip install psycopg2",
                "Collecting psycopg2\n  Building wheel for psycopg2 (setup.py)\nSuccessfully installed psycopg2-2.9.9")
    found = dict(column(home.records("packages", "--all"), "name", "install_script"))
    names = ("pdf-maker", "font-tools", "sharp", "ms", "psycopg2")
    assert [found[name] for name in names] == [False, True, True, None, True]
    assert "(install script: font-tools)" in home.out("packages")
