"""The examples in docs/teams.md, run as GitHub Actions and a dev container would run them."""

import hashlib
import json
import re
import shlex
import tarfile

import pytest
import yaml

from manual import blocks
from support import BINARY, ROOT, SAMPLES, Agent, codex_stream

EXAMPLES = ROOT / "docs/examples"
STORY = (SAMPLES / "codex/0.177.3-story/exec.jsonl").read_text()
TASK = "--make \"it\" $(touch injected) work"


class Job:
    """Runs the workflow's shell steps. `codex` prints the given stream, and `npm` does nothing."""

    def __init__(self, home, stream, agents_status=0, checksum=None):
        self.home, self.repo = home, home.repo()
        self.temp = home.write("temp/summary", "").parent
        home.write("bin/npm", "#!/bin/sh\n").chmod(0o755)
        home.write("bin/codex", f"#!/bin/sh\nprintf '%s\\n' \"$@\" > ~/arguments\ncat {home.write('stream', stream)}\n"
                                f"exit {agents_status}\n").chmod(0o755)
        archive = home.path / "release.tar.gz"
        with tarfile.open(archive, "w:gz", compresslevel=1) as release:
            release.add(BINARY, "cmdwake-2.0.0-Linux/bin/cmdwake")
        self.context = {
            "vars.CMDWAKE_ARCHIVE_URL": archive.as_uri(), "secrets.OPENAI_API_KEY": "dummy", "inputs.task": TASK,
            "vars.CMDWAKE_ARCHIVE_SHA256": checksum or hashlib.sha256(archive.read_bytes()).hexdigest(),
            "runner.temp": str(self.temp)}
        self.failed, self.artifact = [], None
        workflow = yaml.safe_load((EXAMPLES / "agent-job.yml").read_text())
        assert workflow["defaults"]["run"]["shell"] == "bash"
        for step in workflow["jobs"]["agent"]["steps"]:
            if not self.failed or step.get("if") == "always()":
                self.take(step)

    def filled(self, text):
        return re.sub(r"\$\{\{ (\S+) \}\}", lambda match: self.context[match[1]], text)

    def lines_of(self, name):
        (self.temp / name).touch()
        return (self.temp / name).read_text().splitlines()

    def take(self, step):
        if step.get("uses", "").startswith("actions/upload-artifact"):
            self.artifact = self.filled(step["with"]["path"])
        if "run" not in step:
            return
        env = {"RUNNER_TEMP": self.temp, "GITHUB_PATH": self.temp / "path", "GITHUB_ENV": self.temp / "env",
               "GITHUB_STEP_SUMMARY": self.temp / "summary",
               "PATH": ":".join([*self.lines_of("path"), f"{self.home.path}/bin", self.home.env["PATH"]]),
               **dict(line.split("=", 1) for line in self.lines_of("env")),
               **{name: self.filled(value) for name, value in step.get("env", {}).items()}}
        if self.home.shell("set -eo pipefail\n" + step["run"], cwd=self.repo.path, env=env, check=False).returncode:
            self.failed.append(step["name"].split()[0])

    def commands_in_artifact(self):
        self.home.run("import", self.artifact)
        return self.home.commands()


def test_a_good_job_passes_and_leaves_its_artifact(home):
    job = Job(home, codex_stream("pip install requests", "pytest"))
    assert job.commands_in_artifact() == ["pip install requests", "pytest"]
    assert (home.path / "arguments").read_text().splitlines()[-2:] == ["--", TASK]
    assert job.repo.git("status --porcelain") == ""
    assert job.failed == []


def test_a_serious_finding_fails_the_job(home):
    job = Job(home, STORY)
    assert any("reqeusts" in command for command in job.commands_in_artifact())
    assert "Fail" in job.failed


def test_the_review_is_the_jobs_summary(home):
    job = Job(home, STORY)
    summary = (job.temp / "summary").read_text()
    assert job.failed == ["Fail"] and summary.startswith("#") and "reqeusts" in summary


def test_the_record_outlives_a_failed_agent(home):
    job = Job(home, codex_stream("make"), agents_status=1)
    assert job.failed[0] == "Run" and job.commands_in_artifact() == ["make"]


@pytest.mark.parametrize("stream, checksum, step", [("", None, "Fail"), (codex_stream("make"), "0" * 64, "Install")])
def test_no_record_and_a_wrong_download_fail_the_job(home, stream, checksum, step):
    assert step in Job(home, stream, checksum=checksum).failed


def test_a_dev_containers_store_outlives_it(home, other):
    """`home` is the host and `other` the container. A symbolic link stands for the mount."""
    repo, workspace = home.repo(), other.path / "workspace"
    home.shell(f"git clone -q site {workspace}")
    target = other.path / "mounted"
    text = (EXAMPLES / "devcontainer.json").read_text().replace("/var/lib/cmdwake", str(target))
    recipe = json.loads(text.replace("${localWorkspaceFolderBasename}", "site")
                        .replace("${localEnv:HOME}", str(home.path)))
    on_path = {"PATH": f"{BINARY.parent}:{home.env['PATH']}"}

    home.shell(recipe["initializeCommand"])
    mount, = recipe["mounts"]
    other.shell(shlex.join(["ln", "-s", mount["source"], mount["target"]]))
    other.shell(recipe["postCreateCommand"], env={**recipe["containerEnv"], **on_path})
    hook = json.loads((other.path / ".claude/settings.json").read_text())["hooks"]["PostToolUse"][0]["hooks"][0]
    other.write("payload", json.dumps(Agent(other, workspace).finished("make")))
    other.shell(f"{hook['command']} < payload")
    home.shell(f"rm -r {other.path}")

    bring_home = blocks(ROOT / "docs/teams.md", "bash")[0]
    home.shell("set -o pipefail\n" + bring_home, env=on_path)
    assert home.commands("--repo", repo.path) == ["make"]
