"""What it costs to watch a command: both its hooks, beside one `git status` of the same work tree."""

import json
import statistics
import subprocess
import time
from pathlib import Path

from timing import Words, in_turns, seconds

FILES_IN_A_FOLDER = 10


def make_tree(root: Path, files: int) -> None:
    """As many files again lie in an ignored folder."""
    for top in ("src", "node_modules"):
        for number in range(files):
            folder = number // FILES_IN_A_FOLDER
            path = root / top / f"part{folder // 20}" / f"module{folder}" / f"file{number}.js"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(f"export const value = {number};\n")
    (root / ".gitignore").write_text("node_modules/\n")
    time.sleep(1)  # git reads each file that is as new as its index
    for words in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "Start"]):
        subprocess.run(["git", "-c", "user.name=Dev", "-c", "user.email=dev@example.com", "-c", "gc.auto=0", *words],
                       cwd=root, check=True)


def time_watched_calls(hook: Words, root: Path, rounds: int) -> list[float]:
    """The median times of both hooks of a command that changes one file, and of `git status`."""
    def watched_call(number: int) -> float:
        call = {"session_id": root.name, "cwd": str(root), "tool_use_id": f"toolu_{root.name}_{number:020}",
                "tool_name": "Bash", "tool_input": {"command": "node scripts/generate.js 2>&1 | tail -5"}}
        before = seconds(hook, json.dumps({**call, "hook_event_name": "PreToolUse"}).encode())
        (root / "src/part0/module0/file0.js").write_text(f"export const round = {number};\n")
        end = {**call, "hook_event_name": "PostToolUse", "tool_response": {"stdout": "Wrote 1 file"}}
        return before + seconds(hook, json.dumps(end).encode())

    both = in_turns(rounds, watched_call, lambda _: seconds(["git", "-C", root, "status"]))
    return [statistics.median(times) for times in both]
