"""A scratch home in which to run the binary, repositories, and a stand-in for an agent."""

import itertools
import json
import os
import random
import sqlite3
import string
import subprocess
import time
from contextlib import closing
from pathlib import Path

import jsonschema
import pytest

ROOT = Path(__file__).resolve().parents[2]
SAMPLES = ROOT / "tests/samples"
BINARY = Path(os.environ.get("CMDWAKE", ROOT / "build/cmdwake")).resolve()
SANITIZED = os.environ.get("CMDWAKE_SANITIZED") == "ON"


def validator(name):
    return jsonschema.Draft202012Validator(json.loads((ROOT / f"schema/{name}.schema.json").read_text()))


SCHEMAS = {name: validator(name) for name in ("query", "sessions", "packages", "review", "export")}


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def parse_lines(text):
    return [json.loads(line) for line in text.split("\n") if line]


def fake_secret(length=36, seed=None):
    """Made at run time, so that no scanner finds a secret in the repository."""
    return "".join(random.Random(seed).choices(string.ascii_letters + string.digits, k=length - 2)) + "9Z"


def column(records, *names):
    return [record[names[0]] if len(names) == 1 else tuple(record[name] for name in names) for record in records]


def wait_until(condition):
    give_up = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < give_up, "it never happened"
        time.sleep(0.01)


class Process(subprocess.Popen):
    """Is killed when its `with` block fails, where Popen would wait for it without a deadline."""

    def __exit__(self, failure, *details):
        if failure:
            self.kill()
        super().__exit__(failure, *details)


class Home:
    def __init__(self, path):
        self.path = path
        path.mkdir(exist_ok=True)
        self.store = path / ".local/share/cmdwake/audit.db"
        self.env = {
            "HOME": str(path), "PATH": "/usr/bin:/bin", "TZ": "UTC", "LANG": "C.UTF-8", "GIT_CONFIG_NOSYSTEM": "1",
            "ASAN_OPTIONS": "exitcode=99", "UBSAN_OPTIONS": "exitcode=99:print_stacktrace=1",
        }
        self.write(".gitconfig", "[user]\nname = Dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n")

    def write(self, name, content):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def configure(self, text):
        self.write(".config/cmdwake/config.toml", text)

    def start(self, *words, cwd=None, env=None, **streams):
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **streams}
        return Process([BINARY, *map(str, words)], cwd=cwd or self.path, env={**self.env, **(env or {})}, **streams)

    def run(self, *words, stdin="", status=0, **options):
        with self.start(*words, start_new_session=True, **options) as process:
            out, err = process.communicate(stdin.encode() if isinstance(stdin, str) else stdin, timeout=300)
        result = subprocess.CompletedProcess(words, process.returncode, out.decode(), err.decode())
        assert status in (None, result.returncode), result
        return result

    def out(self, *words, **options):
        return self.run(*words, **options).stdout

    def hook(self, payload, *words, **options):
        return self.run("hook", *words, stdin=json.dumps(payload) if isinstance(payload, dict) else payload, **options)

    def records(self, command, *words, **options):
        """What a command prints as JSON Lines, held to its schema."""
        records = parse_lines(self.out(command, *words, *(() if command == "export" else ("--format", "jsonl")),
                                       **options))
        for record in records[:100]:
            SCHEMAS["query" if command == "show" else command].validate(record)
        return records

    def of_type(self, kind, *words, **options):
        return [record for record in self.records("query", *words, **options) if record["type"] == kind]

    def calls(self, *words, **options):
        return self.of_type("call", *words, **options)

    def commands(self, *words, **options):
        return column(self.calls(*words, **options), "command")

    def gaps(self):
        return column(self.of_type("gap"), "reason")

    def sql(self, statement, *values):
        with closing(sqlite3.connect(self.store)) as database, database:
            return database.execute(statement, values).fetchall()

    def shell(self, command, cwd=None, check=True, env=None):
        return subprocess.run(["bash", "-c", command], cwd=cwd or self.path, env={**self.env, **(env or {})},
                              check=check, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)

    def repo(self, name="site", commit="Start"):
        repo = Repo(self, self.path / name)
        repo.path.mkdir(parents=True)
        repo.git("init -q")
        if commit:
            repo.commit(commit)
        return repo

    def story_repo(self, sample):
        """The repository of a story sample, at its last commit."""
        repo = self.repo(commit=None)
        repo.git(f"fast-import --quiet < '{SAMPLES / sample}/repo.fast-export' && git reset -q --hard main")
        return repo

    def bytes_written(self):
        return b"".join(path.read_bytes() for path in self.store.parent.rglob("*") if path.is_file())


class Repo:
    def __init__(self, home, path):
        self.home, self.path = home, path

    def git(self, words, **options):
        return self.home.shell(f"git {words}", cwd=self.path, **options).stdout.strip()

    def commit(self, subject, **options):
        (self.path / subject.lower()).write_text(subject + "\n")
        self.git(f"add -A && git commit -qm '{subject}'", **options)
        return self.head()

    def head(self):
        return self.git("rev-parse HEAD")


class Agent:
    """Sends what Claude Code sends to its hooks."""

    numbers = itertools.count(1)

    def __init__(self, home, cwd=None, session="session-1", options=()):
        self.home, self.session, self.options = home, session, options
        self.cwd = getattr(cwd, "path", cwd) or home.path

    def payload(self, event, **fields):
        return {"hook_event_name": event, "session_id": self.session, "cwd": str(self.cwd), **fields}

    def send(self, event, **fields):
        result = self.home.hook(self.payload(event, **fields), *self.options)
        assert (result.stdout, result.stderr) == ("", "")

    def call(self, tool="Bash", **tool_input):
        return {"tool_use_id": f"toolu_{next(self.numbers):024}", "tool_name": tool, "tool_input": tool_input}

    def finished(self, command, output=""):
        return self.payload("PostToolUse", **self.call(command=command), tool_response={"stdout": output})

    def prompt(self, text):
        self.send("UserPromptSubmit", prompt=text)

    def stop(self):
        self.send("Stop")

    def use(self, tool, **tool_input):
        call = self.call(tool, **tool_input)
        self.send("PreToolUse", **call)
        self.send("PostToolUse", **call, tool_response={})

    def claim(self, command, output="", code=0):
        """Reports a command without running it."""
        self.report(command, lambda: (code, output))

    def run(self, command):
        def execute():
            result = self.home.shell(command, cwd=self.cwd, check=False)
            return result.returncode, result.stdout
        self.report(command, execute)

    def report(self, command, execute):
        call = self.call(command=command)
        self.send("PreToolUse", **call)
        code, output = execute()
        if code == 0:
            self.send("PostToolUse", **call, tool_response={"stdout": output})
        else:
            self.send("PostToolUseFailure", **call, error=f"Exit code {code}\n{output}")


def play(home, agent, steps, *options):
    """Has a real client take these steps in ~/site."""
    subprocess.run([ROOT / "tests/clients" / agent / "run", "--project", home.path / "site", "--home", home.path,
                    "--out", home.path / "out", "--script", home.write("steps.json", json.dumps(steps)), *options],
                   check=True, timeout=600, stdout=subprocess.DEVNULL)


def in_namespace(home, script):
    """Runs a script that may mount things of its own, with `hook N` to record a command."""
    if subprocess.run(["unshare", "--map-root-user", "--mount", "true"]).returncode != 0:
        pytest.skip("this system gives no mount namespace")
    payload = json.dumps(Agent(home).finished("@")).replace("toolu_", "@")
    prelude = f"cmdwake={BINARY}; hook() {{ echo '{payload}' | sed \"s/@/$1/g\" | $cmdwake hook; }}\n"
    return home.shell(f"unshare --map-root-user --mount bash {home.write('script', prelude + script)}").stdout


def codex_item(number, command, code=0, output=""):
    """The two lines of `codex exec --json` for one command."""
    item = {"id": f"item_{number}", "type": "command_execution", "command": command}
    return [{"type": "item.started", "item": {**item, "status": "in_progress"}},
            {"type": "item.completed", "item": {**item, "aggregated_output": output, "exit_code": code,
                                                "status": "failed" if code else "completed"}}]


def codex_stream(*commands, thread="thread-1"):
    items = [line for number, command in enumerate(commands) for line in codex_item(number, command)]
    return lines({"type": "thread.started", "thread_id": thread}, *items, {"type": "turn.completed"})


def transcript_call(number, command, result="", error=False, session="session-1", time="2026-10-06T14:30:00Z",
                    cwd="/home/dev/site"):
    """The two records of a Claude Code transcript for one command."""
    common = {"sessionId": session, "timestamp": time, "cwd": cwd}
    use = {"type": "tool_use", "id": f"toolu_t{number:023}", "name": "Bash", "input": {"command": command}}
    answer = {"type": "tool_result", "tool_use_id": use["id"], "content": result, "is_error": error}
    return [{"type": "assistant", "uuid": f"a{number}", **common, "message": {"content": [use]}},
            {"type": "user", "uuid": f"u{number}", **common, "message": {"content": [answer]},
             "toolUseResult": result if error else {"stdout": result}}]
