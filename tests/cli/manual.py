"""The examples in the manual, and a home in which they work."""

import re
import shutil

from installs import npm_lock
from support import BINARY, ROOT, SAMPLES, lines, transcript_call

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks_in(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", text, re.MULTILINE | re.DOTALL)


def blocks(page, language):
    return blocks_in(page.read_text(), language)


def after_the_incident(home):
    """Returns the repository. Claude Code's story is recorded, and `codex` prints a stream of its own."""
    repo = home.story_repo("claude/story")
    projects = home.path / ".claude/projects/-site"
    shutil.copytree(SAMPLES / "claude/story/transcripts", projects)
    for transcript in projects.glob("*.jsonl"):
        transcript.write_text(transcript.read_text().replace("/home/dev", str(home.path)))
    home.write("bin/codex", f"#!/bin/sh\ncat '{SAMPLES}/codex/0.177.3-story/exec.jsonl'\n").chmod(0o755)
    home.env["PATH"] = f"{BINARY.parent}:{home.path}/bin:{home.env['PATH']}"
    home.env["TMPDIR"] = str(home.path)
    home.run("import")
    return repo


def on_advisory_morning(home):
    """Returns the repository. An agent's three installs are recorded, and a vendor's list is at hand."""
    repo = home.repo("shop", commit=None)

    def commit(subject, time):
        date = {"GIT_AUTHOR_DATE": time, "GIT_COMMITTER_DATE": time}
        return repo.git(f"add -A && git commit -m '{subject}'", env=date)

    home.write("shop/package-lock.json", npm_lock("express@5.1.0 debug", "debug@4.4.1"))
    commit("Start the shop", "2026-12-21T09:00:00Z")
    home.write("shop/package-lock.json", npm_lock(
        "express@5.1.0 debug", "debug@4.4.1", "ora@8.2.0 chalk cli-spinners", "chalk@5.6.1", "cli-spinners@2.9.2"))
    printed = commit("Show a spinner", "2026-12-22T14:05:00Z")

    steps = [("14:00", "add a spinner", None),
             ("14:01", "npm install ora", "added 3 packages in 1s"),
             ("14:05", "git commit -am 'Show a spinner'", printed),
             ("15:00", "try the demo", None),
             ("15:01", "npm install -g debug", "added 2 packages in 1s"),
             ("15:02", "cd ~/demo && npm install", "added 41 packages in 2s")]
    records = []
    for number, (clock, text, output) in enumerate(steps):
        time = f"2026-12-22T{clock}:00Z"
        if output is None:
            records.append({"type": "user", "uuid": f"p{number}", "sessionId": "session-1", "timestamp": time,
                            "cwd": str(repo.path), "message": {"role": "user", "content": text}})
        else:
            records += transcript_call(number, text, output, time=time, cwd=str(repo.path))
    home.write(".claude/projects/-shop/session-1.jsonl", lines(*records))
    home.write("shop/advisory.csv", "Package,Version\nansi-styles,6.2.2\nchalk,5.6.1\ndebug,4.4.2\n")
    home.env["PATH"] = f"{BINARY.parent}:{home.env['PATH']}"
    home.run("import")
    return repo


def scenes(page):
    """The parts of a page, each with the function that makes the home for its examples."""
    first, _, second = page.read_text().partition("\n## An advisory\n")
    return [(after_the_incident, first), (on_advisory_morning, second)]
