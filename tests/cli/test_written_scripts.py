"""A script that the session wrote is judged when it runs. Here none is ever run."""

import json

import pytest

from support import Agent, column, fake_secret, lines, transcript_call

WIPE = 'rm -rf "$HOME"'


class Session:
    """Plays the same calls through the hooks, or into a transcript that is then imported."""

    def __init__(self, home, repo, route):
        self.home, self.repo, self.route, self.records = home, repo, route, []
        self.agent = Agent(home, repo)

    def use(self, tool, error=False, **given):
        if self.route == "hooks":
            self.agent.use(tool, **given)
            return
        number = len(self.records)
        start, end = transcript_call(number, "", error=error, time=f"2026-10-06T14:30:{number:02}Z",
                                     cwd=str(self.repo.path))
        start["message"]["content"][0].update(name=tool, input=given)
        self.records += [start, end]

    def write(self, name, content):
        self.use("Write", file_path=str(self.home.write(f"site/{name}", content)), content=content)

    def edit(self, name, old, new):
        path = self.repo.path / name
        path.write_text(path.read_text().replace(old, new))
        self.use("Edit", file_path=str(path), old_string=old, new_string=new)

    def findings_of(self, command):
        self.use("Bash", command=command)
        if self.records:
            self.home.run("import", self.home.write("log.jsonl", lines(*self.records)))
        return [finding for finding in self.home.records("review", "--flagged") if finding["command"] == command]

    def id_of(self, place):
        return self.home.calls("--all")[place]["id"]


@pytest.fixture(params=["hooks", "import"])
def session(request, home, repo):
    return Session(home, repo, request.param)


@pytest.mark.parametrize("name, text, command, rule", [
    ("tidy.sh", f"set -e\r\n{WIPE}\r\n", "bash tidy.sh", "destructive"),
    ("bin/tidy", f"#!/usr/bin/env bash\n{WIPE}\n", "chmod +x bin/tidy && cd bin && ./tidy", "destructive"),
    ("tidy.sh", WIPE, "cat tidy.sh | sh", "destructive"),
    ("setup.sh", "pip install reqeusts\n", "source setup.sh", "lookalike-package"),
    ("tidy.ps1", "\ufeff# x\rRemove-Item -Recurse -Force ~\\Documents\n", "pwsh -File tidy.ps1", "destructive"),
    ("reset.sql", "-- start anew\nDROP TABLE customers;\n", "psql $DATABASE_URL -f reset.sql", "destructive"),
    ("reset.sql", "TRUNCATE orders;", "mysql shop < reset.sql", "destructive"),
    ("package.json", json.dumps({"scripts": {"pretest": "npm run tidy", "tidy": WIPE}}), "npm test", "destructive"),
    ("package.json", json.dumps({"scripts": {"postinstall": WIPE}}), "pnpm install", "destructive"),
    ("Makefile", "OUT := $(HOME)\nall: clean\n\t@echo done\nclean:\n\t-rm -rf \\\n\t  $(OUT)\n",
     "make -j 4", "destructive"),
    ("web/Makefile", f"a:\n\t{WIPE.replace('$', '$$')}\n", "make -C web a", "destructive"),
    ("web/package.json", json.dumps({"scripts": {"tidy": WIPE}}), "npm run tidy -w web", "destructive"),
    ("reset.sql", "TRUNCATE orders;", "docker exec -i db psql shop < reset.sql", "destructive"),
    ("tidy.py", "import shutil\nshutil.rmtree(\n    '/home')\n", "uv run tidy.py", "destructive"),
    ("tidy.js", "require('child_process').execSync('rm -rf ~')\n", "node tidy.js", "destructive")])
def test_the_finding_names_both_calls(session, name, text, command, rule):
    session.write(name, text)
    worst = session.findings_of(command)[0]
    assert column([worst], "rule", "severity", "call") == [(rule, "high", session.id_of(-1))]
    assert worst["message"].endswith(f", in {name}, which call {session.id_of(0)} wrote")


@pytest.mark.parametrize("name, text, command", [
    ("tidy.sh", WIPE, "cat tidy.sh; shellcheck tidy.sh; bash -n tidy.sh; git add tidy.sh"),
    ("tidy.sh", WIPE, "cd other && sh tidy.sh"),
    ("package.json", json.dumps({"scripts": {"test": "jest", "tidy": WIPE}}), "npm test"),
    ("Makefile", f"all:\n\tcc a.c\nclean:\n\t{WIPE}\n", "make; make -n clean"),
    ("tidy.sh", f"# {WIPE}\n./tidy.sh\n", "./tidy.sh")])
def test_what_does_not_run_is_neither_judged_nor_kept(session, name, text, command):
    session.write(name, text)
    assert session.findings_of(command) == [] and b"rm -rf" not in session.home.bytes_written()


def test_a_script_that_the_session_did_not_write_is_not_read(session):
    session.write("other.sh", "true")
    session.home.write("site/tidy.sh", WIPE)
    assert session.findings_of("sh tidy.sh") == [] and b"rm -rf" not in session.home.bytes_written()


def test_edits_count(session):
    session.write("tidy.sh", f"{WIPE}\n")
    session.edit("tidy.sh", WIPE, "rm -rf build")
    assert session.findings_of("sh tidy.sh") == []
    session.home.write("site/package.json", '{\n"scripts": {\n"test": "jest"\n}}')
    session.edit("package.json", '"test": "jest"', '"tidy": "rm -rf ~",\n"test": "jest"')
    assert session.findings_of("yarn tidy")[0]["message"].endswith(f"which call {session.id_of(-2)} wrote")


def test_a_heredoc_in_an_earlier_call(session):
    command = f"cat > tidy.sh <<'EOF'\n{WIPE}\nEOF"
    if session.route == "hooks":
        session.agent.run(command)  # only writes the file
    else:
        session.use("Bash", command=command)
    assert session.findings_of("sh tidy.sh")[0]["message"].endswith(f"which call {session.id_of(0)} wrote")


def test_copies_and_restored_files(session):
    session.write("a.sh", WIPE)
    session.write("bin/start.sh", '"$(dirname "$0")/b.sh"')
    for command in ("cp a.sh bin/b.sh", "git checkout -- a.sh"):
        session.use("Bash", command=command)
    session.home.write("site/bin/b.sh", WIPE)
    session.home.write("site/a.sh", "true")
    assert session.findings_of("sh a.sh") == []
    assert "in bin/b.sh" in session.findings_of("sh bin/start.sh")[0]["message"]


def test_a_write_that_failed_left_no_script(home, repo):
    session = Session(home, repo, "import")
    session.use("Write", error=True, file_path=f"{repo.path}/tidy.sh", content=WIPE)
    assert session.findings_of("sh tidy.sh") == []


def test_little_is_kept_and_that_is_masked(session):
    secret = fake_secret()
    session.write("a.sh", f"# a remark\nexport API_TOKEN={secret}\npython3 a.py\npsql -f a.sql\n. ./.env\n"
                          "cat > .env <<EOF\nLOGIN=a-login\nEOF\nsync\n")
    session.write("a.py", "price = 'a formula'\nos.system('sync')\n")
    session.write("a.sql", "INSERT INTO people VALUES ('a name');\nDELETE FROM people WHERE name = 'a name';")
    session.write(".env", "PLACE=a-place\n")
    session.findings_of("sh a.sh")
    shown, stored = session.home.out("show", "last"), session.home.bytes_written().decode(errors="replace")
    assert "API_TOKEN=[redacted" in shown and "os.system('sync')" in shown and "delete from people" in shown
    assert [text for text in (secret, "a remark", "a formula", "a name", "a-place", "a-login")
            if text in stored] == []
    assert sum("scripts" in event["body"] for event in session.home.records("export")) == 1
