"""The manual's lines for AGENTS.md and its allow rule, as the real clients take them."""

import json
import re

import pytest

from manual import blocks
from support import BINARY, ROOT, Agent, parse_lines, play

MANUAL = ROOT / "docs/commands.md"
LOOK_UPS = re.findall(r"`(cmdwake .*)`", *blocks(MANUAL, "markdown"))
ANSWERS = ["1× ERROR TEXT: no compiler", "apt-get install gcc", "mend the build"]


@pytest.fixture
def earlier(sandboxed_home):
    """A home in which a command has failed before."""
    agent = Agent(sandboxed_home, sandboxed_home.repo())
    agent.prompt("mend the build")
    agent.claim("make", "ERROR TEXT: no compiler", 2)
    agent.claim("apt-get install gcc")
    agent.stop()
    return sandboxed_home


def test_the_look_ups_answer_and_are_no_findings(earlier):
    site = earlier.path / "site"
    for command, answer in zip(LOOK_UPS, ANSWERS, strict=True):
        assert answer in earlier.shell(command.replace("cmdwake", str(BINARY)), cwd=site).stdout
        Agent(earlier, site, "later").claim(command)
    assert earlier.calls("--flagged") == []


@pytest.mark.clients
def test_claude_code_may_look_things_up_and_nothing_else(earlier):
    others = ["cmdwake prune --before 1s --yes", "cmdwake uninstall", "cmdwake review --html a", "cmdwake show ~/a:1",
              "cmdwake query && cmdwake uninstall"]
    settings = json.loads(*blocks(MANUAL, "json"))
    settings["permissions"]["defaultMode"] = "default"
    play(earlier, "claude", [{"tool": "Bash", "input": {"command": command}} for command in LOOK_UPS + others],
         "--settings", earlier.write("rule.json", json.dumps(settings)), "--no-capture", "--path", BINARY.parent)
    stream = parse_lines((earlier.path / "out/stream.jsonl").read_text())
    results = [str(record["message"]) for record in stream if record["type"] == "user"]
    assert all(answer in result for answer, result in zip(ANSWERS, results[:3], strict=True))
    assert [denial["tool_input"]["command"] for denial in stream[-1]["permission_denials"]] == others


@pytest.mark.clients
def test_codex_can_look_things_up_in_its_sandbox(earlier):
    play(earlier, "codex", [{"run": command.replace("cmdwake", str(BINARY))} for command in LOOK_UPS],
         "--sandbox", "workspace-write")
    items = [line["item"] for line in parse_lines((earlier.path / "out/exec.jsonl").read_text())
             if line["type"] == "item.completed" and "command" in line["item"]]
    assert all(answer in item["aggregated_output"] for answer, item in zip(ANSWERS, items, strict=True))
