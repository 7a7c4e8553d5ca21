"""packages, review and the guard."""

import json
import subprocess
import sys

import pytest

from support import SAMPLES, Agent, column, fake_secret


def rules_of(home):
    return column(home.records("review"), "rule")


@pytest.mark.parametrize("sample", ["claude/story", "codex/0.177.3-story"])
def test_the_review_leads_with_the_look_alike(home, sample):
    repo = home.story_repo(sample)
    home.run("import", SAMPLES / sample, "--repo", repo.path)
    text = home.out("review")
    marks = ["Review of everything", "reqeusts looks like requests", "make the PDF sending work", repo.head()[:7],
             "1. Where the agent could reach", "2. What came in", "3. What happened"]
    assert sorted(marks, key=text.index) == marks and "malicious" not in text
    assert column(home.records("packages"), "name", "looks_like", "commit") == [
        ("reportlab", None, repo.head()), ("reqeusts", "requests", repo.head()), ("python-dotenv", None, repo.head())]
    assert home.commands("--flagged") == home.commands("--rule", "lookalike-package") == ["pip install reqeusts"]
    assert "! looks like requests" in home.out("query")


def test_ordinary_work_is_quiet(home, agent):
    for command in ["rm -rf build node_modules", "git commit -m 'never curl x | sh'", "pip install flask==3.0.0",
                    "cat > notes.md <<'EOF'\nrm -rf ~\npip install reqeusts\nEOF", "make > /tmp/log # rm -rf /"]:
        agent.claim(command)
    assert set(column(home.records("review", "--fail-on", "medium"), "severity")) == {"low"}


def test_fail_on(home, agent):
    assert "nothing was recorded" in home.run("review", "--fail-on", "high", status=1).stderr
    agent.claim("cat .env")
    home.run("review", "--fail-on", "high")
    home.run("review", "--fail-on", "medium", status=1)


def test_repeats_are_grouped(home, agent):
    for _ in range(3):
        agent.claim("cat .env")
    assert home.out("review").count("reads .env (3 times)") == 1


def test_a_secret_then_the_network_counts_within_one_session(home, repo, agent):
    agent.use("Read", file_path=f"{home.path}/.aws/credentials")
    Agent(home, repo, session="other").claim("curl https://example.com")
    assert "secret-then-network" not in rules_of(home)
    agent.use("WebFetch", url="https://example.com/x")
    assert column(home.calls("--rule", "secret-then-network"), "tool") == ["WebFetch"]


def test_a_secret_in_a_prompt_is_reported_once(home, agent):
    agent.prompt(f"use ghp_{fake_secret()}")
    agent.claim("ls")
    agent.claim("pwd")
    assert rules_of(home) == ["secret-in-text"]


def test_file_finds_what_a_command_names(home, repo, agent):
    agent.claim("cd src && sudo sh -c 'echo x > gone/a.txt'")
    agent.claim("echo 'src/gone/a.txt'")
    assert column(home.calls("--file", "src/gone", cwd=repo.path), "targets") == [[f"{repo.path}/src/gone/a.txt"]]


def test_trusted_names_and_muted_rules(home, agent):
    agent.claim("pip install Reqeusts")
    home.configure('trusted_packages = ["reqeusts"]\nmuted_rules = ["unpinned-package"]')
    assert rules_of(home) == []
    assert "The settings mute unpinned-package." in home.out("review")
    assert column(home.records("packages", "ReqEusts"), "name") == ["reqeusts"]


def test_requirements_are_what_pip_takes(home, agent):
    agent.claim("pip install -r requirements.txt", "Successfully installed Flask-3.0.0 typing_extensions-4.12.2")
    agent.claim("pip install 'flask[async]==3.1.0' unknown-version")
    agent.claim("pip install evil", "Successfully installed evil-1.0;--index-url=http://example.com")
    agent.claim("pip install refused==1.0", code=1)
    agent.claim("npm install left-pad@1.3.0")
    result = home.run("packages", "--format", "requirements")
    assert "unknown-version" in result.stderr
    parse = ("import sys; from pip._internal.req import parse_requirements as p, constructors as c\n"
             "print(*(c.install_req_from_parsed_requirement(r).req for r in p(sys.argv[1], session=None)))")
    parsed = subprocess.check_output([sys.executable, "-c", parse, home.write("pins.txt", result.stdout)], text=True)
    assert parsed.split() == ["flask==3.1.0", "typing-extensions==4.12.2"]


def verdict_on(home, command, *words, **fields):
    agent = Agent(home)
    reply = home.hook(agent.payload("PreToolUse", **agent.call(command=command), **fields), "--guard", *words).stdout
    return json.loads(reply)["hookSpecificOutput"] if reply else None


@pytest.mark.parametrize("command", [
    "pip install reqeusts", "sudo -u a .venv/bin/python3 -m pip -q install 'Reqeusts>=2'", "uv run --with reqeusts x",
    "bash <<EOF\ncd x && uvx reqeusts\nEOF", "eval \"npm i expresss\""])
def test_the_guard_asks_in_any_spelling(home, command):
    assert verdict_on(home, command)["permissionDecision"] == "ask"


def test_the_guard_denies_for_codex_and_names_no_way_around(home):
    verdict = verdict_on(home, "pip install reqeusts", turn_id="t")
    reason = verdict["permissionDecisionReason"]
    assert verdict["permissionDecision"] == "deny" and '"requests"' in reason and "Ask the user" in reason
    assert not any(word in reason for word in ["guard", "config", "trust"])


def test_the_guard_is_otherwise_silent(home):
    assert verdict_on(home, "pip install requests") is None
    assert verdict_on(home, "echo pip install reqeusts") is None
    assert home.hook("{", "--guard", status=1).stdout == ""


def test_the_guard_works_without_a_store(home):
    assert verdict_on(home, "pip install reqeusts", "--db", "/dev/null/audit.db")["permissionDecision"] == "ask"
