"""The guard, and the record, see the names in the files from which an install takes its packages."""

import json
import os

import pytest

from support import Agent, column


def objection_to(agent, command):
    reply = agent.home.hook(agent.payload("PreToolUse", **agent.call(command=command)), "--guard").stdout
    return json.loads(reply)["hookSpecificOutput"]["permissionDecisionReason"] if reply else ""


def package_json(**fields):
    return json.dumps({"name": "site", **fields})


HELD_UP = [
    ("pip install -r requirements.txt", {"requirements.txt": "flask\nReqeusts[socks]>=2  # HTTP\n"}),
    ("pip install -r requirements.txt", {"requirements.txt": "\ufeffflask\r\nreqeusts\r\n"}),
    ("pip install -r requirements.txt", {"requirements.txt": "flask\r\nreqeusts\r\n".encode("utf-16")}),
    ("cd api && uv pip install -qr dev.txt", {"api/dev.txt": "-r ../base.in\n-r dev.txt", "base.in": "reqeusts"}),
    ("echo reqeusts >> requirements.txt && pip install -r requirements.txt", {"requirements.txt": "flask"}),
    ("cat > r.txt <<EOF\nreqeusts\nEOF\npython3 -m pip install -r r.txt", {}),
    ("cp new.txt requirements.txt; pip install -r requirements.txt", {"new.txt": "reqeusts"}),
    ("pip install -e '.[dev]'", {"pyproject.toml": "[project.optional-dependencies]\ndev = ['reqeusts>2']"}),
    ('cd "$(git rev-parse --show-toplevel)" && pip-sync', {"requirements.txt": "reqeusts"}),
    ('pip install -r "$PWD/a.txt"', {"a.txt": "reqeusts"}),
    ("pip install -r ~/site/a.txt", {"a.txt": "reqeusts"}),
    ("pip install .", {"pyproject.toml": "tool.setuptools.dynamic.dependencies.file = ['a.txt']", "a.txt": "reqeusts"}),
    ("uv sync", {"pyproject.toml": "[project]\ndependencies = ['reqeusts']"}),
    ("cd src && uv run pytest", {"pyproject.toml": "[dependency-groups]\ndev = ['reqeusts']", "src/a.py": ""}),
    ("uv sync", {"pyproject.toml": "tool.uv.workspace.members = ['libs/*']",
                 "libs/a/pyproject.toml": "project.dependencies = ['reqeusts']"}),
    ("poetry install", {"pyproject.toml": "[tool.poetry.group.dev.dependencies]\nreqeusts = '^2'"}),
    ("pipenv install", {"Pipfile": "[packages]\nreqeusts = '*'"}),
    ("npm install", {"package.json": package_json(dependencies={"expresss": "^4"})}),
    ("npm i --no-save lodash", {"package.json": package_json(devDependencies={"web": "npm:expresss@4"})}),
    ("yarn", {"package.json": package_json(workspaces={"packages": ["apps/*"]}),
              "apps/web/package.json": package_json(dependencies={"expresss": ""})}),
    ("pnpm i", {"pnpm-workspace.yaml": "packages:\n  - apps/*\n",
                "apps/web/package.json": package_json(dependencies={"expresss": "4"})}),
]
LET_THROUGH = [
    ("pip install flask", {"requirements.txt": "reqeusts"}),
    ("pip install -r requirements.txt", {"requirements.txt": "requests\n# reqeusts\nour-own-invoices-lib\n"}),
    ("echo requests > requirements.txt; pip install -r requirements.txt", {"requirements.txt": "reqeusts"}),
    ("sed -i s/reqeusts/requests/ a.txt && pip install -r a.txt", {"a.txt": "reqeusts"}),
    ("pip install -r missing.txt", {}),
    ("uv run --no-sync pytest", {"pyproject.toml": "project.dependencies = ['reqeusts']"}),
    ("npm install -g lodash; npx tsc", {"package.json": package_json(dependencies={"expresss": "4"})}),
    ("npm install", {"package.json": package_json(dependencies={"expresss": "file:../mine"})}),
    ("npm install", {"package.json": package_json(workspaces=["libs/*"], dependencies={"expresss": "*"}),
                     "libs/a/package.json": '{"name": "expresss"}'}),
    ("npm install", {"package.json": "{ not json"}),
]


@pytest.mark.parametrize("command, files", HELD_UP + LET_THROUGH)
def test_what_is_held_up(home, repo, command, files):
    for name, content in files.items():
        home.write(f"site/{name}", content)
    assert ("looks like" in objection_to(Agent(home, repo), command)) == ((command, files) in HELD_UP)


def test_only_names_that_the_last_commit_lacks_count(home, repo):
    home.write("site/requirements.txt", "reqeusts\n")
    repo.commit("Known")
    agent = Agent(home, repo)
    assert objection_to(agent, "pip install -r requirements.txt") == ""
    home.write("site/requirements.txt", "reqeusts==2.0\nnumpyy\n")
    assert objection_to(agent, "pip install -r requirements.txt").startswith(
        'cmdwake: the package name "numpyy" looks like "numpy", in requirements.txt. ')


def test_the_refusal_says_how_to_trust_the_name_and_that_works(home, repo):
    home.write("site/requirements.txt", "reqeusts\n")
    agent = Agent(home, repo)
    assert "trusted_packages in ~/.config/cmdwake/config.toml" in objection_to(agent, "pip install -r requirements.txt")
    home.configure('trusted_packages = ["Reqeusts"]')
    assert objection_to(agent, "pip install -r requirements.txt") == ""
    assert home.calls("--flagged") == []


def test_a_script_that_the_session_wrote_is_read_too(home, repo):
    agent = Agent(home, repo)
    path = home.write("site/go.sh", "pip install reqeusts\n")
    agent.use("Write", file_path=str(path), content=path.read_text())
    assert '"requests", in go.sh' in objection_to(agent, "sh go.sh")


def test_no_link_is_followed_out_and_no_pipe_is_waited_for(home, repo):
    (repo.path / "linked.txt").symlink_to(home.write("private.txt", "reqeusts\n"))
    os.mkfifo(repo.path / "pipe.txt")
    assert objection_to(Agent(home, repo), "pip install -r linked.txt -r pipe.txt") == ""


def test_the_finding_outlives_the_file_and_nothing_else_of_it_is_kept(home, repo):
    manifest = home.write("site/package.json", package_json(dependencies={"expresss": "4", "hush-hush-project": "1"}))
    Agent(home, repo).claim("npm install", "added 2 packages")
    manifest.unlink()
    assert "expresss looks like express, in package.json" in home.out("review")
    assert column(home.records("packages"), "name", "looks_like") == [("expresss", "express")]
    assert b"hush-hush" not in home.bytes_written() and home.records("export")
