"""The examples in the manual, and a home in which they work."""

import re
import shutil

from support import BINARY, ROOT, SAMPLES

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", page.read_text(), re.MULTILINE | re.DOTALL)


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
